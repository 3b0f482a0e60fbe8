//! Tiled maps, wherever the command takes a map.

use serde_json::json;

use crate::{Project, tests};

const LEVEL: &str = r#"<map tilewidth="10" tileheight="10"><objectgroup>
  <object template="start.tx" x="20" y="30"/>
  <object name="east" type="Track"><polyline points="10,10 50,10"/></object>
</objectgroup></map>"#;

const START: &str = r#"<template><object type="Rebirth"><point/>
  <properties><property name="team" value="red"/></properties>
</object></template>"#;

fn project() -> Project {
    Project::with(&[
        ("maps/a.tmx", LEVEL),
        ("maps/start.tx", START),
        ("dog.ron", "Tree(root: Idle)"),
    ])
}

#[test]
fn a_tiled_map_is_listed_with_its_properties() {
    let project = project();
    project.exits(0, "map maps/a.tmx").says("(2, 0, 3)  team=\"red\"\n");
    let own = json!([{"of": "rebirth", "track": null, "id": 0, "values": {"team": "red"}}]);
    assert_eq!(project.exits(0, "map maps/a.tmx --json").json()["properties"], own);
}

#[test]
fn scenes_tests_and_views_take_a_tiled_map() {
    let project = project();
    let scene = r#"Scene(map: "maps/a.tmx", seconds: 1, actors: [Bot("dog.ron", (1, 0, 1))])"#;
    project.write("scene.ron", scene);
    let file = tests("dog.ron", "Tick(1), ExpectRoot(Running)")
        .replace("cases", r#"map: "maps/a.tmx", cases"#);
    project.write("dog.test.ron", file);
    let commands = [
        "sim scene.ron",
        "test .",
        "view dog.ron --map maps/a.tmx -o a.html",
        "view maps -o b.html",
    ];
    commands.iter().for_each(|command| drop(project.exits(0, command)));
    assert!(project.read("a.html").len() > 1000);
    project.exits(2, "view maps/a.tmx -o maps/start.tx").says("never replaced");
    project.exits(2, "view dog.ron -o maps/a.tmx").says("never replaced");

    project.write("maps/start.tx", "<template/>");
    for command in commands {
        let said = project.command(command).output().unwrap();
        let text = String::from_utf8([said.stdout, said.stderr].concat()).unwrap();
        assert!(!said.status.success() && text.contains("a.tmx:2:"), "{command}: {text}");
    }
}

#[test]
fn a_folders_unmarked_maps_are_passed_over_unless_they_are_named_or_misspelt() {
    let project = project();
    let menu =
        r#"<map tilewidth="8" tileheight="8"><objectgroup name="ui"><object/></objectgroup></map>"#;
    project.write("maps/menu.TMX", menu);
    assert_eq!(project.exits(0, "check maps --json").json()["files"], 1);
    project.exits(1, "check maps/menu.TMX").says("1 point with no class in the layer `ui`");
    project.write("maps/menu.TMX", menu.replace("ui", "Rebirths"));
    project.exits(1, "check maps").says("did you mean `Rebirth`?");
}

#[test]
fn a_scene_points_at_the_object_that_stands_in_a_wall() {
    let project = project();
    let wall = r#"<object type="Blocked" x="10" y="20" width="20" height="20"/></objectgroup>"#;
    project.write("maps/a.tmx", LEVEL.replace("</objectgroup>", wall));
    project.write("scene.ron", r#"Scene(map: "maps/a.tmx", actors: [Bot("dog.ron", (9, 0, 9))])"#);
    project.exits(1, "check scene.ron").says("rebirth point").says("a.tmx:2:3");
}
