// Listing a tree, and looking inside an agent.
#include "check.h"

#define DOG                                                                                     \
    "Tree(blackboard: {\"cat\": Bool, \"moods\": List(Enum([\"Calm\", \"Cross\"])), \"bone\": Vec3},\n" \
    "shared: {\"bowls\": List(Int)}, events: {\"Boo\": On(payload: Float, run: Success)},\n"     \
    "branches: {\"rest\": Claim(\"bed\", [4], Nap)},\n"                                         \
    "root: Pause(\"cat\", Emit(\"Far\", \"bone.x\"), Branch(\"rest\")))"

static rw_ticket napping;

static rw_progress nap(rw_call *call) {
    napping = call->ticket;
    return RW_PARK;
}

static void start_dog(void) {
    OK(add((rw_task_desc){.name = "Nap", .update = nap}));
    start(DOG);
}

static const rw_node *node(rw_node_index index) {
    const rw_node *found;
    OK(rw_tree_node(tree, (size_t)index, &found));
    return found;
}

static void a_tree_lists_its_nodes_keys_events_and_files(void) {
    start_dog();
    CHECK(SAME(node(0)->name, "Pause") && node(0)->parent == RW_NO_NODE && !node(0)->is_task);
    CHECK(SAME(node(0)->file, "test.ron") && node(0)->line == 4 && node(0)->column == 7);
    CHECK(node(2)->parent == 0 && SAME(node(2)->branches.as.list.items[0].as.text, "rest"));
    CHECK(node(2)->text_size == 22 && memcmp(node(2)->text, "Claim(\"bed\", [4], Nap)", 22) == 0);
    CHECK(!node(99) && !node(RW_NO_NODE));

    const rw_declaration *found;
    OK(rw_tree_key(tree, 1, &found));
    CHECK(SAME(found->name, "moods") && found->kind == RW_ENUM && found->is_list);
    CHECK(found->variants.as.list.count == 2 && SAME(found->variants.as.list.items[1].as.text, "Cross"));
    OK(rw_tree_key(tree, 4, &found));
    CHECK(!found);
    OK(rw_tree_event(tree, 0, &found));
    CHECK(SAME(found->name, "Boo") && found->kind == RW_FLOAT);

    rw_tree same;
    const char *file;
    OK(rw_agent_tree(runtime, agent, &same));
    OK(rw_tree_file(same, 0, &file));
    CHECK(SAME(file, "test.ron"));
    OK(rw_tree_destroy(same));
    FAILS(rw_tree_file(same, 0, &file), RW_ERROR_STALE, "rw_tree");
    FAILS(rw_tree_node(tree, 0, NULL), RW_ERROR_NULL, "node");
}

static void an_agent_shows_its_nodes_tickets_keys_and_claims(void) {
    start_dog();
    tick(2);
    const rw_inspection *dog;
    OK(rw_inspect(runtime, agent, &dog));
    CHECK(dog->running_count == 3 && SAME(node(dog->running[2].node)->name, "Nap"));
    CHECK(dog->running[2].ticket.run == napping.run && dog->running[1].ticket.run == 0);
    CHECK(dog->key_count == 4 && SAME(dog->keys[3].name, "bowls") && dog->keys[3].is_shared);
    CHECK(dog->keys[0].value.kind == RW_BOOL && dog->keys[0].subtree == RW_NO_NODE);
    CHECK(dog->claim_count == 1 && SAME(dog->claims[0].pool, "bed") && dog->claims[0].element.as.integer == 4);
    bool is_running = false;
    OK(rw_ticket_is_running(runtime, napping, &is_running));
    CHECK(is_running);

    OK(rw_set(runtime, agent, "cat", rw_value_bool(true)));
    tick(1);
    OK(rw_inspect(runtime, agent, &dog));
    CHECK(dog->running[0].activity == RW_ACTIVE && dog->running[2].activity == RW_SET_ASIDE);
    OK(rw_ticket_is_running(runtime, napping, &is_running));
    CHECK(!is_running && dog->running[2].ticket.run == 0);
    FAILS(rw_inspect(runtime, (rw_agent){99}, &dog), RW_ERROR_STALE, "does not exist");
}

static const rw_observation *next_of_kind(rw_observed kind) {
    const rw_observation *seen;
    do OK(rw_next_observation(runtime, &seen));
    while (seen && seen->kind != kind);
    return seen;
}

static void an_observation_is_data_and_text(void) {
    start_dog();
    OK(rw_observe(runtime, agent, true));
    OK(rw_set(runtime, agent, "cat", rw_value_bool(true)));
    tick(1);
    const rw_observation *seen = next_of_kind(RW_OBSERVED_WROTE);
    CHECK(seen->node == RW_NO_NODE && SAME(seen->name, "cat") && seen->value.as.boolean && seen->agent.id == agent.id);
    seen = next_of_kind(RW_OBSERVED_FAILED);
    CHECK(SAME(node(seen->node)->name, "Emit") && seen->reason == RW_REASON_UNSET && SAME(seen->name, "bone"));
    CHECK(seen->tick == 1 && seen->time == 1 && strstr(seen->text, "Emit failed: `bone` is unset"));
    CHECK(!next_of_kind(RW_OBSERVED_FAILED));
}

static void the_profile_counts_calls(void) {
    start("Tree(root: Emit(\"Tick\"))");
    OK(rw_set_profiling(runtime, true));
    tick(3);
    const rw_node_cost *costs;
    size_t count;
    OK(rw_profile(runtime, &costs, &count));
    CHECK(count == 1 && costs[0].calls == 3 && SAME(costs[0].place, "test.ron:1:12"));
}

static void the_library_has_a_version(void) {
    int major, minor, patch;
    CHECK(sscanf(rw_version(), "%d.%d.%d", &major, &minor, &patch) == 3);
}

int main(void) {
    RUN(a_tree_lists_its_nodes_keys_events_and_files);
    RUN(an_agent_shows_its_nodes_tickets_keys_and_claims);
    RUN(an_observation_is_data_and_text);
    RUN(the_profile_counts_calls);
    RUN(the_library_has_a_version);
}
