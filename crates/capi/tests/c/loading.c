// Trees, maps and tasks.ron.
#include "check.h"

static bool store(void *reads, const char *path, const void **data, size_t *size) {
    ++*(int *)reads;
    if (SAME(path, "ai/dog.ron")) return read_text("Tree(root: Subtree(\"../nap.ron\"))", path, data, size);
    if (SAME(path, "ai/cat.ron")) return read_text("Tree(root: Subtree(\"lost.ron\"))", path, data, size);
    if (SAME(path, "nap.ron")) return read_text("Tree(root: Wait(60))", path, data, size);
    if (SAME(path, "maps/yard.tmx"))
        return read_text("<map tilewidth='10' tileheight='10'><objectgroup>"
                         "<object template='../room.tx' x='10' y='20' name='hall'/></objectgroup></map>",
                         path, data, size);
    if (SAME(path, "room.tx"))
        return read_text("<template><object type='Floor' width='40' height='30'><properties>"
                         "<property name='light' type='float' value='0.5'/></properties></object></template>",
                         path, data, size);
    *size = 5;
    return SAME(path, "null.ron");
}

static void subtrees_come_through_the_read_callback(void) {
    int reads = 0;
    OK(rw_tree_load_from(tasks, "ai/dog.ron", store, &reads, &tree));
    CHECK(reads == 2);
    FAILS(rw_tree_load_from(tasks, "ai/cat.ron", store, &reads, &tree), RW_ERROR_INVALID, "lost.ron");
    FAILS(rw_tree_load_from(tasks, "no.ron", store, &reads, &tree), RW_ERROR_IO, "no such file");
    FAILS(rw_tree_load_from(tasks, "null.ron", store, &reads, &tree), RW_ERROR_IO, "`data` is null");
}

static void a_mistake_has_its_file_line_and_column(void) {
    write_file("caf\xc3\xa9 1.ron", "Tree(\n  root: Wiat(1),\n)");
    FAILS(rw_tree_load(tasks, "caf\xc3\xa9 1.ron", &tree), RW_ERROR_INVALID, "1.ron:2:9");
    const rw_diagnostic *first = rw_error_diagnostic(0);
    CHECK(SAME(first->file, "caf\xc3\xa9 1.ron") && first->line == 2 && first->column == 9);
    CHECK(!first->is_warning && SAME(first->help, "did you mean `Wait`?"));
    CHECK(!rw_error_diagnostic(1) && tree.id == 0);
    FAILS(rw_tree_load(tasks, "absent.ron", &tree), RW_ERROR_IO, "absent.ron");
    CHECK(!rw_error_diagnostic(0));
}

static void a_tree_keeps_its_warnings(void) {
    OK(parse("Tree(root: Idle,\nbranches: {\"spare\": Idle})", &tree));
    const rw_diagnostic *warning;
    OK(rw_tree_warning(tree, 0, &warning));
    CHECK(warning->is_warning && warning->line == 2 && strstr(warning->message, "spare"));
    OK(rw_tree_warning(tree, 1, &warning));
    CHECK(!warning);
}

static bool succeed(rw_call *call) {
    return call != NULL;
}

static void tasks_are_exported_as_ron(void) {
    rw_port port = {.name = "volume", .kind = RW_FLOAT, .default_value = rw_value_int(2)};
    OK(add((rw_task_desc){.name = "Bark", .doc = "Once.", .ports = &port, .port_count = 1, .run = succeed}));
    rw_bytes ron;
    OK(rw_tasks_export(tasks, &ron));
    const char *text = (const char *)ron.data;
    CHECK(strlen(text) == ron.size && strstr(text, "Float(2.0)") && strstr(text, "Once."));

    OK(rw_tasks_save(tasks, "tasks.ron"));
    char saved[512] = "";
    FILE *file = fopen("tasks.ron", "rb");
    CHECK(file && fread(saved, 1, sizeof saved - 1, file) == ron.size && SAME(saved, text));
    fclose(file);
    OK(rw_bytes_destroy(ron));
}

static void a_constant_outside_a_ports_range_is_refused(void) {
    rw_port port = {.name = "coins", .kind = RW_INT, .max = 9};
    OK(add((rw_task_desc){.name = "Pay", .ports = &port, .port_count = 1, .run = succeed}));
    rw_tree refused;
    CHECK(parse("Tree(root: Pay(10))", &refused) != RW_OK && strstr(rw_error_message(), "from 0 to 9"));
    start("Tree(root: Sequence([Pay(0), Pay(9)]))");
}

static void a_map_answers_queries(void) {
    const char *xml = "<Logic><Rebirth pos='1 2 3'/><Rebirht pos='0 0 0'/>"
                      "<Track name='a'><Waypoint pos='0 0 0'/><Waypoint pos='9 0 4'/></Track>"
                      "<Floor points='0 0, 9 0, 9 8, 0 8'/><Blocked points='1 1, 2 1, 2 3'/></Logic>";
    rw_map map;
    OK(rw_map_from_bytes("m.xml", xml, strlen(xml), &map));
    const rw_map_counts *counts;
    OK(rw_map_count(map, &counts));
    CHECK(counts->tracks == 1 && counts->floors == 1 && counts->blocked == 1);

    const rw_diagnostic *warning;
    OK(rw_map_warning(map, 0, &warning));
    CHECK(warning && strstr(warning->rendered, "Rebirht"));

    const char *name;
    const rw_vec3 *points;
    const rw_corner *corners;
    size_t count, id;
    OK(rw_map_rebirths(map, &points, &count));
    CHECK(count == 1 && points[0].z == 3);
    OK(rw_map_track_name(map, 0, &name));
    OK(rw_map_waypoints(map, name, &points, &count));
    CHECK(SAME(name, "a") && count == 2 && points[1].x == 9 && points[1].z == 4);
    OK(rw_map_closest_waypoint(map, "a", (rw_vec3){7, 0, 0}, &id));
    CHECK(id == 1);
    OK(rw_map_floor(map, 0, &corners, &count));
    CHECK(count == 4 && corners[2].x == 9 && corners[2].z == 8);
    OK(rw_map_blocked(map, 0, &corners, &count));
    CHECK(count == 3 && corners[2].z == 3);

    FAILS(rw_map_waypoints(map, "b", &points, &count), RW_ERROR_UNKNOWN_NAME, "no track `b`");
    FAILS(rw_map_track_name(map, 1, &name), RW_ERROR_ARGUMENT, "no track 1");
    FAILS(rw_map_floor(map, 1, &corners, &count), RW_ERROR_ARGUMENT, "no floor 1");
    FAILS(rw_map_closest_waypoint(map, "a", (rw_vec3){NAN, 0, 0}, &id), RW_ERROR_ARGUMENT, "finite");
    OK(rw_map_destroy(map));
    FAILS(rw_map_count(map, &counts), RW_ERROR_STALE, "rw_map");
    FAILS(rw_map_from_bytes("m.xml", xml, 20, &map), RW_ERROR_INVALID, "m.xml:1:");
}

static void a_tiled_map_has_its_templates_zones_and_properties(void) {
    int reads = 0;
    rw_map map;
    OK(rw_map_load_from("maps/yard.tmx", store, &reads, &map));
    CHECK(reads == 2);

    rw_item hall = {RW_ITEM_FLOOR, 0, 0};
    const rw_property *own;
    size_t count;
    OK(rw_map_properties(map, hall, &own, &count));
    CHECK(count == 2 && SAME(own[0].name, "light") && SAME(own[0].value, "0.5") && SAME(own[1].value, "hall"));

    bool inside;
    OK(rw_map_contains(map, hall, (rw_vec3){5, 9, 3}, &inside));
    CHECK(inside);
    OK(rw_map_contains(map, hall, (rw_vec3){3, 0, 1}, &inside));
    CHECK(!inside);

    rw_vec3 origin = {0, 0, 0};
    FAILS(rw_map_contains(map, hall, (rw_vec3){NAN, 0, 0}, &inside), RW_ERROR_ARGUMENT, "finite");
    FAILS(rw_map_contains(map, (rw_item){RW_ITEM_BLOCKED, 0, 0}, origin, &inside), RW_ERROR_ARGUMENT, "zone 0");
    FAILS(rw_map_contains(map, (rw_item){RW_ITEM_TRACK, 0, 0}, origin, &inside), RW_ERROR_ARGUMENT, "zone.kind");
    OK(rw_map_destroy(map));
    FAILS(rw_map_load_from("no.tmx", store, &reads, &map), RW_ERROR_IO, "no such file");
    FAILS(rw_map_load_from("no.tmx", NULL, NULL, &map), RW_ERROR_NULL, "`read`");
}

static void properties_last_as_long_as_their_map(void) {
    const char *xml = "<Logic><Rebirth pos='1 2 3'/><Track name='a'/>"
                      "<Track name='b' pace='slow'><Waypoint pos='0 0 0' wait='2'/></Track></Logic>";
    rw_map map;
    OK(rw_map_from_bytes("m.xml", xml, strlen(xml), &map));
    const rw_property *track, *waypoint, *none;
    size_t count;
    OK(rw_map_properties(map, (rw_item){RW_ITEM_TRACK, 1, 0}, &track, &count));
    OK(rw_map_properties(map, (rw_item){RW_ITEM_WAYPOINT, 0, 1}, &waypoint, &count));
    OK(rw_map_properties(map, (rw_item){RW_ITEM_REBIRTH, 0, 0}, &none, &count));
    CHECK(count == 0 && SAME(track->value, "slow") && SAME(waypoint->name, "wait"));
    FAILS(rw_map_properties(map, (rw_item){RW_ITEM_WAYPOINT, 0, 0}, &none, &count), RW_ERROR_ARGUMENT, "no waypoint 0");
    FAILS(rw_map_properties(map, (rw_item){RW_ITEM_WAYPOINT, 0, 2}, &none, &count), RW_ERROR_ARGUMENT, "no track 2");
    FAILS(rw_map_properties(map, (rw_item){9, 0, 0}, &none, &count), RW_ERROR_ARGUMENT, "rw_item_kind");
    OK(rw_map_destroy(map));
}

int main(void) {
    RUN(subtrees_come_through_the_read_callback);
    RUN(a_mistake_has_its_file_line_and_column);
    RUN(a_tree_keeps_its_warnings);
    RUN(tasks_are_exported_as_ron);
    RUN(a_constant_outside_a_ports_range_is_refused);
    RUN(a_map_answers_queries);
    RUN(a_tiled_map_has_its_templates_zones_and_properties);
    RUN(properties_last_as_long_as_their_map);
}
