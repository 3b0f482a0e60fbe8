// The debug port, with a plain TCP client for a debugger. With -DNO_DEBUG_PORT, a library that lacks it.
#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

#define TOKEN "test-token"
#define IDLE "Tree(root: Idle)"

static bool serve(void) {
    bool is_held = true;
    OK(rw_debug_serve(runtime, &is_held));
    return is_held;
}

static bool is_attached(void) {
    bool answer = true;
    OK(rw_debug_is_attached(runtime, &answer));
    return answer;
}

static const char *address(void) {
    const char *text = "";
    OK(rw_debug_address(runtime, &text));
    return text;
}

static rw_tree edited(rw_tree old) {
    rw_tree version = old;
    OK(rw_debug_edited(runtime, old, &version));
    return version;
}

static void with_no_port_the_calls_do_nothing(void) {
    start(IDLE);
    OK(rw_debug_set_name(runtime, agent, "porter"));
    CHECK(!serve() && !is_attached() && !address() && !edited(tree).id);
    OK(rw_debug_close(runtime));
}

static void mistakes_are_refused_in_every_build(void) {
    start(IDLE);
    FAILS(rw_debug_open(runtime, NULL), RW_ERROR_NULL, "address");
    FAILS(rw_debug_serve(runtime, NULL), RW_ERROR_NULL, "is_held");
    FAILS(rw_debug_set_name(runtime, agent, "\xff"), RW_ERROR_UTF8, "name");
    OK(rw_despawn(runtime, agent));
    CHECK(rw_debug_set_name(runtime, agent, "porter") == RW_ERROR_STALE);
}

#ifdef NO_DEBUG_PORT

static void the_port_cannot_be_opened(void) {
    start(IDLE);
    FAILS(rw_debug_open(runtime, TOKEN "@0"), RW_ERROR_UNSUPPORTED, "--features debug-port");
    CHECK(!serve() && !address());
}

#else

static int client;

// Sends a line, and runs frames of a game until `answer` has come.
static void ask(const char *request, const char *answer) {
    static char heard[1 << 16];
    size_t size = 0;
    heard[0] = 0;
    CHECK(dprintf(client, "%s\n", request) > 0);
    for (time_t began = time(NULL); !strstr(heard, answer);) {
        CHECK(time(NULL) - began < 60);
        if (!serve()) tick(1);
        if (poll(&(struct pollfd){.fd = client, .events = POLLIN}, 1, 5) > 0) {
            ssize_t count = read(client, heard + size, sizeof heard - size - 1);
            CHECK(count > 0);
            heard[size += (size_t)count] = 0;
        }
    }
}

static void attach(void) {
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    OK(rw_debug_open(runtime, TOKEN "@0"));
    CHECK(strncmp(address(), TOKEN "@", sizeof TOKEN) == 0);
    to.sin_port = htons((uint16_t)atoi(address() + sizeof TOKEN));
    client = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(client, (struct sockaddr *)&to, sizeof to) == 0);
    ask("(version: 1, token: \"" TOKEN "\")", "Welcome");
}

static uint64_t ticks(void) {
    const rw_stats *stats;
    OK(rw_runtime_stats(runtime, &stats));
    return stats->ticks;
}

static void a_debugger_lists_holds_and_steps_until_the_port_is_closed(void) {
    start(IDLE);
    attach();
    OK(rw_debug_set_name(runtime, agent, "porter"));
    ask("List(id: 1, search: \"port\")", "\"porter\"");
    ask("Hold", "is_held: true");
    uint64_t held_at = ticks();
    ask("Step", "is_held: true");
    CHECK(serve() && is_attached() && ticks() == held_at + 1);
    OK(rw_debug_close(runtime));
    CHECK(!serve() && !is_attached() && !address());
    close(client);
}

static void a_bad_address_and_a_port_in_use_are_refused(void) {
    start(IDLE);
    FAILS(rw_debug_open(runtime, TOKEN "@seven"), RW_ERROR_USAGE, "[TOKEN@][HOST:]PORT");
    OK(rw_debug_open(runtime, TOKEN "@0"));
    FAILS(rw_debug_open(runtime, TOKEN "@0"), RW_ERROR_USAGE, "open already");
    rw_runtime second;
    OK(rw_runtime_create(tasks, NULL, &second));
    FAILS(rw_debug_open(second, address()), RW_ERROR_IO, "cannot open a debug port");
    OK(rw_runtime_destroy(second));
}

static int halts;

static rw_progress work(rw_call *call) {
    (void)call;
    return RW_RUNNING;
}

static void stop_work(rw_call *call) {
    (void)call;
    halts++;
}

// The name in `listed` of an agent's innermost running node.
static const char *running(rw_agent whose, rw_tree listed) {
    const rw_inspection *inspection;
    const rw_node *node;
    OK(rw_inspect(runtime, whose, &inspection));
    OK(rw_tree_node(listed, (size_t)inspection->running[inspection->running_count - 1].node, &node));
    return node ? node->name : "";
}

static void the_games_tree_handle_stands_for_a_debuggers_edit(void) {
    OK(add((rw_task_desc){.name = "Work", .update = work, .halt = stop_work}));
    start("Tree(root: Work)");
    tick(1);
    attach();
    ask("Reload(id: 1, tree: \"test.ron\", files: [(\"test.ron\", "
        "\"Tree(root: Sequence([Wait(0), Idle]))\")])", "Done");
    rw_tree version = edited(tree), reloaded;
    rw_agent later;
    OK(rw_spawn(runtime, tree, NULL, &later));
    tick(3);
    CHECK(halts == 1 && !edited(version).id);
    CHECK(SAME(running(agent, version), "Idle") && SAME(running(later, version), "Idle"));

    OK(parse("Tree(root: Work)", &reloaded));
    OK(rw_reload(runtime, tree, reloaded));
    tick(1);
    CHECK(SAME(running(later, reloaded), "Work") && !edited(reloaded).id);
    OK(rw_tree_destroy(version));
    OK(rw_tree_destroy(reloaded));
    close(client);
}

#endif

int main(void) {
    RUN(with_no_port_the_calls_do_nothing);
    RUN(mistakes_are_refused_in_every_build);
#ifdef NO_DEBUG_PORT
    RUN(the_port_cannot_be_opened);
#else
    RUN(a_debugger_lists_holds_and_steps_until_the_port_is_closed);
    RUN(a_bad_address_and_a_port_in_use_are_refused);
    RUN(the_games_tree_handle_stands_for_a_debuggers_edit);
#endif
    return 0;
}
