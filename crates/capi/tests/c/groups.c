// Groups: shared keys, telling and claims.
#include "check.h"

#define SQUAD                                                                                       \
    "Tree(shared: {\"threat\": Int}, blackboard: {\"post\": Int, \"hails\": Int},"                  \
    "     events: {\"Hail\": On(run: Set(\"hails\", \"hails + 1\"))},"                              \
    "     root: When(\"threat > 0\", Claim(\"post\", [1, 2], Sequence([Tell(\"Hail\"), Idle]), \"post\")))"

static rw_agent join(uint64_t group) {
    rw_agent joined;
    OK(rw_spawn(runtime, tree, &(rw_spawn_desc){.size = sizeof(rw_spawn_desc), .group = group}, &joined));
    return joined;
}

static int64_t number(rw_agent of, const char *key) {
    rw_value value;
    OK(rw_get(runtime, of, key, &value));
    return value.as.integer;
}

static void a_group_shares_tells_and_takes_turns(void) {
    start(SQUAD);
    rw_agent first = join(5), second = join(5), third = join(5);
    OK(rw_set_shared(runtime, 5, "threat", rw_value_int(9)));
    tick(3);
    CHECK(number(first, "post") == 1 && number(second, "post") == 2 && number(third, "post") == 0);
    CHECK(number(first, "hails") == 1 && number(third, "hails") == 2);
    CHECK(number(agent, "threat") == 0 && number(agent, "hails") == 0);

    OK(rw_set_group(runtime, first, 0));
    tick(1);
    CHECK(number(third, "post") == 1 && number(first, "threat") == 0);
    uint64_t group;
    OK(rw_agent_group(runtime, third, &group));
    rw_value threat;
    OK(rw_get_shared(runtime, group, "threat", &threat));
    CHECK(group == 5 && threat.as.integer == 9);
}

static void a_program_that_knows_no_groups_spawns_into_the_default(void) {
    start(SQUAD);
    rw_spawn_desc old = {.size = offsetof(rw_spawn_desc, group), .group = 5};
    OK(rw_spawn(runtime, tree, &old, &agent));
    uint64_t group = 1;
    OK(rw_agent_group(runtime, agent, &group));
    CHECK(group == 0);
}

static void mistakes_are_refused(void) {
    start(SQUAD);
    rw_value value;
    FAILS(rw_get_shared(runtime, 3, "threat", &value), RW_ERROR_UNKNOWN_NAME, "group 3");
    FAILS(rw_set_shared(runtime, 0, "threat", rw_value_bool(true)), RW_ERROR_WRONG_TYPE, "expected Int");
    FAILS(rw_get_shared(runtime, 0, NULL, &value), RW_ERROR_NULL, "key");
}

int main(void) {
    RUN(a_group_shares_tells_and_takes_turns);
    RUN(a_program_that_knows_no_groups_spawns_into_the_default);
    RUN(mistakes_are_refused);
}
