use serde_json::json;

use crate::{MAP, Project};

#[test]
fn a_map_is_listed_as_text_and_as_json() {
    let project = Project::with(&[("m.xml", MAP)]);
    project.exits(0, "map m.xml").says("track \"east\": 2 waypoints\n   0  (10, 0, 4)");
    let expected = json!({
        "rebirths": [[2.0, 0.0, 0.1]],
        "tracks": [{"name": "east", "waypoints": [[10.0, 0.0, 4.0], [18.0, 0.0, 4.0]]}],
        "floors": [[[0.0, 0.0], [30.0, 0.0], [30.0, 20.0]]],
        "blocked": [],
    });
    assert_eq!(project.exits(0, "map m.xml --json").json(), expected);
}

#[test]
fn a_maps_warnings_and_errors_stay_out_of_its_json() {
    let project = Project::with(&[("odd.xml", &MAP.replace("Rebirth", "Rebirt"))]);
    assert_eq!(
        project.exits(0, "map odd.xml --json").says("warning").json()["rebirths"],
        json!([])
    );
    project.write("bad.xml", MAP.replace("10 0 4", "10 0"));
    assert_eq!(project.exits(1, "map bad.xml --json").says("bad.xml:3:").out, "");
}

#[test]
fn nodes_lists_built_in_nodes_and_standard_tasks_with_their_ports() {
    Project::with(&[])
        .exits(0, "nodes")
        .says("Wait(seconds, jitter?)")
        .says("MoveTo(")
        .says("speed");
}

#[test]
fn nodes_lists_a_games_task_in_place_of_the_node_that_it_hides() {
    let tasks = r#"Tasks({"Wait": Task(doc: "Queues.", ports: [In("turns", Int(2))])})"#;
    let listed = Project::with(&[("tasks.ron", tasks)]).exits(0, "nodes Wait --json").json();
    let port = json!({
        "name": "turns", "direction": "In", "type": "Int(2)", "required": false, "key": null, "doc": "",
    });
    assert_eq!(listed.as_array().unwrap().len(), 1);
    assert_eq!([&listed[0]["doc"], &listed[0]["ports"][0]], [&json!("Queues."), &port]);
}

#[test]
fn nodes_suggests_our_name_for_another_librarys() {
    Project::with(&[]).exits(2, "nodes Fallback").says("`Selector([a, b])`");
}

#[test]
fn completions_cover_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::with(&[]).exits(0, &format!("completions {shell}")).says("deny-warnings");
    }
}
