// Every mistake that can be seen gives a code and a message.
#include "check.h"

#define PLAIN "Tree(blackboard: {\"t\": Text}, root: Idle)"
#define IS_NULL(call) FAILS(call, RW_ERROR_NULL, "is null")

static bool succeed(rw_call *call) {
    return call != NULL;
}

static rw_result add_with(rw_port port) {
    return add((rw_task_desc){.name = "Bad", .ports = &port, .port_count = 1, .run = succeed});
}

static void a_null_pointer_is_refused(void) {
    start(PLAIN);
    rw_map map;
    rw_value value;
    size_t count;
    const rw_vec3 *points;
    IS_NULL(rw_tasks_create(NULL));
    IS_NULL(rw_tasks_add(tasks, NULL));
    IS_NULL(rw_tasks_add_standard(tasks, NULL));
    IS_NULL(rw_tasks_save(tasks, NULL));
    IS_NULL(rw_tasks_export(tasks, NULL));
    IS_NULL(add((rw_task_desc){.run = succeed}));
    IS_NULL(add((rw_task_desc){.name = "Bad"}));
    IS_NULL(add((rw_task_desc){.name = "Bad", .run = succeed, .port_count = 1}));
    IS_NULL(add_with((rw_port){.kind = RW_INT}));
    IS_NULL(add_with((rw_port){.name = "p", .kind = RW_ENUM, .variant_count = 1}));
    IS_NULL(rw_tree_load(tasks, NULL, &tree));
    IS_NULL(rw_tree_load_from(tasks, "a.ron", NULL, NULL, &tree));
    IS_NULL(parse(PLAIN, NULL));
    IS_NULL(rw_tree_warning(tree, 0, NULL));
    IS_NULL(rw_runtime_create(tasks, NULL, NULL));
    IS_NULL(rw_runtime_stats(runtime, NULL));
    IS_NULL(rw_runtime_agents(runtime, NULL, &count));
    IS_NULL(rw_spawn(runtime, tree, NULL, NULL));
    IS_NULL(rw_agent_entity(runtime, agent, NULL));
    IS_NULL(rw_agent_status(runtime, agent, NULL));
    IS_NULL(rw_agent_branches(runtime, agent, NULL));
    IS_NULL(rw_set(runtime, agent, NULL, rw_value_int(1)));
    IS_NULL(rw_set(runtime, agent, "t", rw_value_text(NULL)));
    IS_NULL(rw_set(runtime, agent, "t", rw_value_list(NULL, 1)));
    IS_NULL(rw_get(runtime, agent, NULL, &value));
    IS_NULL(rw_get(runtime, agent, "t", NULL));
    IS_NULL(rw_clear(runtime, agent, NULL));
    IS_NULL(rw_send(runtime, agent, NULL, rw_value_unset()));
    IS_NULL(rw_finish(runtime, (rw_ticket){agent, 1}, true, NULL, 1));
    IS_NULL(rw_next_output(runtime, NULL));
    IS_NULL(rw_snapshot(runtime, NULL));
    IS_NULL(rw_snapshot_agent(runtime, agent, NULL));
    IS_NULL(rw_restore(runtime, NULL, 9, NULL, 0));
    IS_NULL(rw_restore(runtime, "x", 1, NULL, 1));
    IS_NULL(rw_restore_agent(runtime, agent, NULL, 9));
    IS_NULL(rw_state_hash(runtime, NULL));
    IS_NULL(rw_record(runtime, agent, NULL));
    IS_NULL(rw_dump(runtime, agent, &(rw_trace_desc){.size = sizeof(rw_trace_desc)}));
    IS_NULL(rw_replay(NULL));
    IS_NULL(rw_map_load(NULL, &map));
    IS_NULL(rw_map_from_bytes("m.xml", NULL, 9, &map));
    const char *xml = "<Logic><Rebirth pos='1 2 3'/></Logic>";
    OK(rw_map_from_bytes("m.xml", xml, strlen(xml), &map));
    IS_NULL(rw_map_count(map, NULL));
    IS_NULL(rw_map_rebirths(map, &points, NULL));
    IS_NULL(rw_map_waypoints(map, NULL, &points, &count));
    OK(rw_map_destroy(map));

    const rw_agent *agents;
    OK(rw_runtime_agents(runtime, &agents, &count));
    CHECK(count == 1);
}

static void a_stale_handle_is_refused_though_another_has_taken_its_place(void) {
    start(PLAIN);
    rw_agent gone = agent;
    OK(rw_despawn(runtime, agent));
    OK(rw_spawn(runtime, tree, NULL, &agent));
    FAILS(rw_clear(runtime, gone, "t"), RW_ERROR_STALE, "does not exist");
    FAILS(rw_clear(runtime, (rw_agent){0}, "t"), RW_ERROR_STALE, "does not exist");
    FAILS(rw_wake(runtime, (rw_ticket){{UINT64_MAX}, UINT64_MAX}), RW_ERROR_STALE, "does not exist");

    rw_bytes bytes;
    OK(rw_snapshot(runtime, &bytes));
    OK(rw_bytes_destroy(bytes));
    FAILS(rw_bytes_destroy(bytes), RW_ERROR_STALE, "rw_bytes");

    rw_runtime old_runtime = runtime;
    rw_tree old_tree = tree;
    rw_tasks old_tasks = tasks;
    end();
    OK(rw_tasks_create(&tasks));
    start(PLAIN);
    FAILS(rw_tick(old_runtime, 1), RW_ERROR_STALE, "rw_runtime has been destroyed");
    FAILS(rw_runtime_destroy(old_runtime), RW_ERROR_STALE, "rw_runtime");
    FAILS(rw_spawn(runtime, old_tree, NULL, &gone), RW_ERROR_STALE, "rw_tree");
    FAILS(rw_tree_load(old_tasks, "a.ron", &old_tree), RW_ERROR_STALE, "rw_tasks");
    FAILS(rw_tick((rw_runtime){0}, 1), RW_ERROR_STALE, "is zero");
    FAILS(rw_tick((rw_runtime){tree.id}, 1), RW_ERROR_STALE, "is not one");
}

static void bad_utf8_is_refused(void) {
    start(PLAIN);
    FAILS(rw_set(runtime, agent, "t", rw_value_text("caf\xe9")), RW_ERROR_UTF8, "from byte 3");
    FAILS(rw_clear(runtime, agent, "\xff"), RW_ERROR_UTF8, "`key`");
    FAILS(rw_tree_load(tasks, "\xc3.ron", &tree), RW_ERROR_UTF8, "`path`");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_INT, .doc = "\x80"}), RW_ERROR_UTF8, "port 0: `doc`");
}

static void a_number_out_of_range_is_refused(void) {
    start(PLAIN);
    FAILS(rw_set(runtime, agent, "t", (rw_value){.kind = 99}), RW_ERROR_ARGUMENT, "`kind` is 99");
    FAILS(rw_set(runtime, agent, "t", (rw_value){.kind = RW_PLACE}), RW_ERROR_ARGUMENT, "of a value");
    FAILS(add_with((rw_port){.name = "p", .kind = -1}), RW_ERROR_ARGUMENT, "`kind` is -1");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_INT, .direction = 3}), RW_ERROR_ARGUMENT, "`direction` is 3");
    FAILS(rw_tick(runtime, -1), RW_ERROR_ARGUMENT, "`dt`");
    FAILS(rw_tick(runtime, NAN), RW_ERROR_ARGUMENT, "`dt`");
    FAILS(rw_record_last(runtime, agent, INFINITY), RW_ERROR_ARGUMENT, "`seconds`");
    FAILS(rw_set_interval(runtime, agent, 65536), RW_ERROR_LIMIT, "65535");
    rw_value loop = rw_value_list(&loop, 1);
    FAILS(rw_set(runtime, agent, "t", loop), RW_ERROR_WRONG_TYPE, "cannot hold lists");
    FAILS(rw_set(runtime, agent, "t", rw_value_list(&loop, SIZE_MAX)), RW_ERROR_ARGUMENT, "elements");
}

static void a_task_that_no_tree_could_use_is_refused_at_once(void) {
    FAILS(add_with((rw_port){.name = "p", .kind = RW_ENUM}), RW_ERROR_ARGUMENT, "variant");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_INT, .min = 1}), RW_ERROR_ARGUMENT, "range is empty");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_FLOAT, .max = 1}), RW_ERROR_ARGUMENT, "can have a range");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_PLACE, .direction = RW_OUT}), RW_ERROR_ARGUMENT, "Place");
    FAILS(add_with((rw_port){.name = "p", .kind = RW_INT, .default_value = rw_value_text("x")}),
          RW_ERROR_ARGUMENT, "task `Bad`");
    FAILS(add((rw_task_desc){.name = "Bad", .run = succeed, .state_size = 4}), RW_ERROR_ARGUMENT, "instant");
    FAILS(add((rw_task_desc){.name = "Bad", .run = succeed, .state_size = SIZE_MAX}), RW_ERROR_LIMIT, "65536");
}

static rw_context kept;
static int meddled;

static rw_progress meddle(rw_call *call) {
    rw_value value;
    FAILS(rw_tick(runtime, 1), RW_ERROR_BUSY, "its own callbacks");
    FAILS(rw_get(runtime, agent, "n", &value), RW_ERROR_BUSY, "its own callbacks");
    FAILS(rw_despawn(runtime, agent), RW_ERROR_BUSY, "its own callbacks");
    FAILS(rw_runtime_destroy(runtime), RW_ERROR_BUSY, "its own callbacks");
    FAILS(rw_context_get(kept, 0, &value), RW_ERROR_STALE, "outside the callback");
    FAILS(rw_context_get(call->context, 0, &value), RW_ERROR_ARGUMENT, "no input at index 0");
    FAILS(rw_context_set(call->context, 1, rw_value_int(1)), RW_ERROR_ARGUMENT, "no output at index 1");
    IS_NULL(rw_context_random(call->context, NULL));
    OK(rw_tree_destroy(tree));
    tree.id = 0;
    FAILS(rw_context_set(call->context, 0, rw_value_text("three")), RW_ERROR_WRONG_TYPE, "test.ron:1:");
    kept = call->context;
    call->sleep = NAN;
    return (rw_progress[]){RW_RUNNING, 77, RW_SLEEP}[meddled++];
}

static void a_callback_cannot_harm_its_runtime(void) {
    rw_port port = {.name = "n", .kind = RW_INT, .direction = RW_OUT};
    OK(add((rw_task_desc){.name = "Meddle", .ports = &port, .port_count = 1, .update = meddle}));
    start("Tree(blackboard: {\"n\": Int}, root: Meddle(\"n\"))");
    tick(1);
    CHECK(!next_output() && status() == RW_RUNNING);
    FAILS(rw_context_set(kept, 0, rw_value_int(1)), RW_ERROR_STALE, "outside the callback");
    tick(2);
    CHECK(is_problem(next_output(), RW_ERROR_ARGUMENT, "`Meddle`: `answer` is 77"));
    CHECK(is_problem(next_output(), RW_ERROR_ARGUMENT, "`sleep` is NaN") && status() == RW_FAILURE);
}

// On the heap and no longer than it says, so that valgrind sees a read past its end.
static void *cut(const void *whole, size_t size) {
    return memcpy(malloc(size), whole, size);
}

static void an_older_and_smaller_struct_gets_the_defaults(void) {
    struct old_port {
        const char *name;
        rw_kind kind;
        rw_direction direction;
    } two[] = {{"a", RW_INT, RW_IN}, {"b", RW_TEXT, RW_OUT}};
    rw_port *ports = cut(two, sizeof two);
    rw_task_desc whole = {.size = offsetof(rw_task_desc, start), .name = "Old", .ports = ports,
                          .port_count = 2, .port_size = sizeof *two, .run = succeed};
    rw_task_desc *task = cut(&whole, whole.size);
    OK(rw_tasks_add(tasks, task));
    start("Tree(blackboard: {\"t\": Text}, root: Old(1, \"t\"))");

    rw_named_value key = {"t", rw_value_text("given")};
    rw_spawn_desc spawn = {.size = offsetof(rw_spawn_desc, interval), .keys = &key, .key_count = 1};
    rw_spawn_desc *old = cut(&spawn, spawn.size);
    OK(rw_spawn(runtime, tree, old, &agent));
    tick(1);
    rw_entity entity;
    OK(rw_agent_entity(runtime, agent, &entity));
    CHECK(status() == RW_SUCCESS && SAME(get("t").as.text, "given") && entity == 0);
    free(ports), free(task), free(old);
}

static void a_newer_struct_is_refused_only_if_it_uses_what_is_new(void) {
    start(PLAIN);
    struct {
        rw_spawn_desc desc;
        uint64_t team;
    } newer = {.desc.size = sizeof newer};
    OK(rw_spawn(runtime, tree, &newer.desc, &agent));
    newer.team = 2;
    FAILS(rw_spawn(runtime, tree, &newer.desc, &agent), RW_ERROR_ARGUMENT, "newer Ronwood");
    size_t wrong[] = {0, sizeof(size_t) + 1, 1 << 20};
    for (size_t index = 0; index < COUNT(wrong); index++) {
        newer.desc.size = wrong[index];
        FAILS(rw_spawn(runtime, tree, &newer.desc, &agent), RW_ERROR_ARGUMENT, "sizeof");
    }
}

// Programs that are already built depend on these. A struct of options may only grow at its end,
// and must end without padding, which an older program would leave uninitialised.
static void the_layouts_are_as_released(void) {
    if (sizeof(void *) != 8) return;
#define ENDS_WITH(type, field) (offsetof(type, field) + sizeof((type *)0)->field == sizeof(type))
    CHECK(sizeof(rw_value) == 24 && sizeof(rw_named_value) == 32);
    CHECK(sizeof(rw_ticket) == 16 && sizeof(rw_bytes) == 24);
    CHECK(offsetof(rw_port, doc) == 72 && offsetof(rw_port, min) == 80 && ENDS_WITH(rw_port, max));
    CHECK(offsetof(rw_task_desc, state_size) == 88 && ENDS_WITH(rw_task_desc, state_size));
    CHECK(offsetof(rw_abilities_desc, stop_striking) == 128 && ENDS_WITH(rw_abilities_desc, stop_striking));
    CHECK(offsetof(rw_runtime_desc, seed) == 16 && ENDS_WITH(rw_runtime_desc, seed));
    CHECK(offsetof(rw_spawn_desc, seed) == 48 && offsetof(rw_spawn_desc, group) == 56);
    CHECK(ENDS_WITH(rw_spawn_desc, group));
    CHECK(offsetof(rw_trace_desc, tree_file) == 32 && ENDS_WITH(rw_trace_desc, tree_file));
    CHECK(offsetof(rw_call, sleep) == 80 && offsetof(rw_output, value) == 24);
}

int main(void) {
    CHECK(SAME(rw_error_message(), ""));
    RUN(a_null_pointer_is_refused);
    RUN(a_stale_handle_is_refused_though_another_has_taken_its_place);
    RUN(bad_utf8_is_refused);
    RUN(a_number_out_of_range_is_refused);
    RUN(a_task_that_no_tree_could_use_is_refused_at_once);
    RUN(a_callback_cannot_harm_its_runtime);
    RUN(an_older_and_smaller_struct_gets_the_defaults);
    RUN(a_newer_struct_is_refused_only_if_it_uses_what_is_new);
    RUN(the_layouts_are_as_released);
}
