// One key of many agents in one call.
#include "check.h"

#define DOG                                                                            \
    "Tree(blackboard: {\"cat\": Bool, \"mood\": Enum([\"Calm\", \"Cross\"])},"         \
    "     root: When(\"cat\", Sequence([Set(\"mood\", \"Cross\"), Idle])))"

static void a_tracker_lists_what_a_write_to_many_has_changed(void) {
    start(DOG);
    rw_agent second;
    OK(rw_spawn(runtime, tree, NULL, &second));
    rw_tracker moods;
    OK(rw_tracker_create("mood", &moods));
    const rw_agent_value *changes;
    size_t count;
    OK(rw_changes(runtime, moods, &changes, &count));
    CHECK(count == 2 && SAME(changes[0].value.as.text, "Calm"));

    rw_agent_value sights[] = {{agent, rw_value_bool(false)}, {second, rw_value_bool(true)}};
    OK(rw_set_each(runtime, "cat", sights, COUNT(sights)));
    OK(rw_set_each(runtime, "cat", NULL, 0));
    tick(1);
    OK(rw_changes(runtime, moods, &changes, &count));
    CHECK(count == 1 && changes[0].agent.id == second.id && SAME(changes[0].value.as.text, "Cross"));
    OK(rw_changes(runtime, moods, &changes, &count));
    CHECK(count == 0);

    FAILS(rw_changes(runtime, moods, NULL, &count), RW_ERROR_NULL, "changes");
    OK(rw_tracker_destroy(moods));
    FAILS(rw_changes(runtime, moods, &changes, &count), RW_ERROR_STALE, "rw_tracker");
}

static void a_refused_write_does_not_stop_the_others(void) {
    start(DOG);
    rw_agent_value wrong[] = {{agent, rw_value_int(1)}, {agent, rw_value_bool(true)}};
    FAILS(rw_set_each(runtime, "cat", wrong, 2), RW_ERROR_WRONG_TYPE, "expected Bool");
    CHECK(get("cat").as.boolean);
    rw_agent_value malformed[] = {{agent, rw_value_text(NULL)}, {agent, rw_value_bool(false)}};
    FAILS(rw_set_each(runtime, "cat", malformed, 2), RW_ERROR_NULL, "as.text");
    CHECK(!get("cat").as.boolean);
    FAILS(rw_set_each(runtime, "cat", NULL, 1), RW_ERROR_NULL, "writes");
}

int main(void) {
    RUN(a_tracker_lists_what_a_write_to_many_has_changed);
    RUN(a_refused_write_does_not_stop_the_others);
}
