// Checkpoints, time scales, and save games after a patch.
#include "check.h"

#define COUNTER "Tree(blackboard: {\"n\": Int}, root: Forever(Sequence([Set(\"n\", \"n + 1\"), Emit(\"Counted\"), Wait(1)])))"
#define FOLLOWER(key) "Tree(blackboard: {\"" key "\": Entity}, root: When(\"has(" key ")\", Follow(\"" key "\")))"

static uint64_t hash(void) {
    uint64_t number;
    OK(rw_agent_hash(runtime, agent, &number));
    return number;
}

static void a_rollback_undoes_ticks_and_their_outputs(void) {
    start(COUNTER);
    rw_checkpoint earlier;
    OK(rw_checkpoint_create(runtime, &earlier));
    tick(1);
    CHECK(next_output() && !next_output());
    OK(rw_checkpoint_update(runtime, earlier));
    uint64_t then = hash();
    tick(3);
    CHECK(get("n").as.integer == 4 && hash() != then);
    OK(rw_despawn(runtime, agent));
    OK(rw_rollback(runtime, earlier));
    CHECK(get("n").as.integer == 1 && hash() == then && !next_output());

    rw_tasks others;
    rw_runtime other;
    OK(rw_tasks_create(&others));
    OK(rw_runtime_create(others, NULL, &other));
    FAILS(rw_rollback(other, earlier), RW_ERROR_USAGE, "other tasks");
    OK(rw_runtime_destroy(other));
    OK(rw_tasks_destroy(others));
    OK(rw_checkpoint_destroy(earlier));
    FAILS(rw_rollback(runtime, earlier), RW_ERROR_STALE, "rw_checkpoint");
}

static void an_agent_is_paused_and_slowed(void) {
    start(COUNTER);
    tick(1);
    OK(rw_set_time_scale(runtime, agent, 0));
    tick(5);
    OK(rw_set_time_scale(runtime, agent, 0.5));
    tick(4);
    FAILS(rw_set_time_scale(runtime, agent, -1), RW_ERROR_WRONG_TYPE, "time scale");
    float scale;
    OK(rw_agent_time_scale(runtime, agent, &scale));
    CHECK(get("n").as.integer == 3 && scale == 0.5);
}

static rw_ticket following;

static rw_progress follow(rw_call *call) {
    following = call->ticket;
    return RW_PARK;
}

static void a_patch_renames_maps_and_skips_and_a_loss_is_data(void) {
    rw_port whom = {.name = "whom", .kind = RW_ENTITY};
    OK(add((rw_task_desc){.name = "Follow", .ports = &whom, .port_count = 1, .update = follow}));
    start(FOLLOWER("friend"));
    OK(rw_set(runtime, agent, "friend", rw_value_entity(3)));
    tick(1);
    rw_bytes whole, alone;
    OK(rw_snapshot(runtime, &whole));
    OK(rw_snapshot_agent(runtime, agent, &alone));
    rw_tree today;
    OK(rw_tree_load_from(tasks, "new.ron", read_text, FOLLOWER("pal"), &today));

    OK(rw_reload_agent(runtime, agent, today));
    const rw_output *loss = next_output();
    CHECK(loss->kind == RW_OUTPUT_LOSS && !loss->is_skipped);
    CHECK(loss->stopped_ticket_count == 1 && loss->stopped_tickets[0].run == following.run);
    CHECK(loss->lost_value_count == 1 && SAME(loss->lost_values[0].name, "friend") && loss->lost_values[0].value.as.entity == 3);

    rw_renamed_key key = {today, "friend", "pal"};
    rw_patch_desc patch = {.size = sizeof patch, .keys = &key, .key_count = 1};
    OK(rw_restore_agent_with(runtime, agent, alone.data, alone.size, &patch));
    CHECK(get("pal").as.entity == 3 && !next_output());

    patch.skip_missing_trees = true;
    OK(rw_restore_with(runtime, whole.data, whole.size, NULL, 0, &patch));
    CHECK(next_output()->is_skipped);

    patch.trees = &(rw_renamed_tree){"test.ron", today};
    patch.entities = &(rw_mapped_entity){3, 30};
    patch.tree_count = patch.entity_count = 1;
    OK(rw_restore_with(runtime, whole.data, whole.size, NULL, 0, &patch));
    CHECK(get("pal").as.entity == 30 && !next_output());

    key.new_name = NULL;
    FAILS(rw_restore_with(runtime, whole.data, whole.size, NULL, 0, &patch), RW_ERROR_NULL, "new_name");
    OK(rw_tree_destroy(today));
    OK(rw_bytes_destroy(whole));
    OK(rw_bytes_destroy(alone));
}

int main(void) {
    RUN(a_rollback_undoes_ticks_and_their_outputs);
    RUN(an_agent_is_paused_and_slowed);
    RUN(a_patch_renames_maps_and_skips_and_a_loss_is_data);
}
