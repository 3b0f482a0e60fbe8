use std::io::Read;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ronwood::{Runtime, Spawn, Tasks, Tree};
use serde_json::{Value, json};

use crate::replay::recorded;
use crate::{DOG, MAP, Project, tests};

fn manifest(project: &Project) -> Value {
    let page = project.read("out.html");
    let data = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn unpack(packed: &Value) -> Value {
    let (bytes, mut json) = (STANDARD.decode(packed.as_str().unwrap()).unwrap(), String::new());
    flate2::read::ZlibDecoder::new(&bytes[..]).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn a_games_trace_is_viewed_as_it_was_recorded_even_without_its_tree() {
    let project = recorded();
    std::fs::remove_file(project.path("dog.ron")).unwrap();
    project.write("yard.xml", MAP);
    project.exits(0, "view traces --map yard.xml -o out.html").says("wrote out.html");
    let manifest = manifest(&project);
    assert_eq!(manifest["ground"]["tracks"][0]["points"], json!([[10.0, 4.0], [18.0, 4.0]]));
    assert_eq!(manifest["lanes"][0]["name"], "dog");
    let record = unpack(&manifest["lanes"][0]["record"]);
    assert_eq!(record["periods"][0]["series"]["key 0"][0], json!([0, 6]));
}

#[test]
fn explain_prints_the_reasons_and_then_how_the_tree_stands() {
    let project = recorded();
    let halt = "dog.ron:3:67: `Idle` halted at 0.6 s: `cat` became true, which opened the `When` at line 3";
    project.exits(0, "replay traces --explain").says(halt).says("1 agreed");
    project.write("dog.ron", project.read("dog.ron").replace(r#"("cat""#, r#"("cat && 1 > 2""#));
    let said = project.exits(1, "replay traces --explain");
    said.says("at the end, on tick 16:")
        .says("the `When` at line 3 not running: the value is always false");
}

#[test]
fn explain_gives_payloads_arguments_and_the_value_that_was_read() {
    let tree = r#"Tree(blackboard: {"coal": Int},
        events: {"Cart": On(payload: Int, run: Set("coal", "event"))},
        root: Priority([When("coal > 2", PlayAnimationToEnd("stoke")), Idle]))"#;
    let scene = r#"Scene(seconds: 1.5, actors: [Bot("smith.ron", (1, 0, 1))],
        script: [At(1, "smith", Send("Cart", 5)), At(1, "smith", Send("Cart", 9))])"#;
    let project = Project::with(&[("smith.ron", tree), ("town.ron", scene)]);
    project.exits(0, "sim town.ron --record traces");
    let said = project.exits(0, "replay traces --explain");
    said.says("`Cart` arrived with 5\n").says("`Cart` arrived with 9\n");
    said.says(
        r#"`coal` became 9, which opened the `When` at line 3; it was given `name` = "stoke""#,
    );
}

#[test]
fn a_diverged_replay_is_told_up_to_the_difference_and_its_view_names_the_node() {
    let tree =
        |first: &str| format!("Tree(root: Sequence([Wait(0.2), Selector([{first}, Idle])]))");
    let scene = r#"Scene(seconds: 1, actors: [Bot("smith.ron", (1, 0, 1))])"#;
    let project = Project::with(&[("smith.ron", &tree("MoveTo((9, 0, 9))")), ("town.ron", scene)]);
    project.exits(0, "sim town.ron --record traces");
    project.write("smith.ron", tree("FaceTowards((9, 0, 9))"));
    project
        .exits(1, "replay traces --explain --view out.html")
        .says("`FaceTowards` started at 0.25 s");
    let lane = &manifest(&project)["lanes"][0];
    assert_eq!([&lane["fault"]["tick"], &lane["fault"]["node"]], [5, 3]);
    let record = unpack(&lane["record"]);
    assert!(!record["strings"].to_string().contains("failure"), "{}", record["strings"]);
    assert_eq!(record["periods"][0]["series"].get("did 4"), None);
}

#[test]
fn a_failed_replay_or_test_writes_a_view_with_its_tick_and_a_passed_one_writes_none() {
    let project = recorded();
    project.exits(0, "replay traces --view out.html").says("out.html was not written");
    assert!(!project.path("out.html").exists());
    project.write("dog.ron", project.read("dog.ron").replace("Wait(1)", "Wait(0.5)"));
    for command in ["replay", "test"] {
        project.exits(1, &format!("{command} traces --view out.html"));
        assert_eq!(manifest(&project)["lanes"][0]["fault"]["tick"], 11);
    }

    let project = Project::with(&[
        ("dog.ron", DOG),
        ("a.test.ron", &tests("dog.ron", r#"Tick(4), Expect("cat")"#)),
    ]);
    project.exits(1, "test . --view out.html");
    let lane = &manifest(&project)["lanes"][0];
    assert_eq!((&lane["name"], &lane["fault"]["tick"]), (&json!("a: the case"), &json!(4)));
}

#[test]
fn a_view_drops_what_a_rollback_undid_and_has_a_period_for_each_tree() {
    let project = Project::with(&[("dog.ron", DOG)]);
    let mut runtime = Runtime::new(Tasks::<()>::new());
    let load = |runtime: &Runtime<()>| Tree::load(project.path("dog.ron"), runtime.signatures());
    let old = load(&runtime).unwrap();
    let dog = runtime.spawn(&old, Spawn::new()).unwrap();
    let run = |runtime: &mut Runtime<()>, cat: bool| {
        runtime.set(dog, "cat", cat).unwrap();
        (0..5).for_each(|_| runtime.tick(Duration::from_millis(100), &mut ()).unwrap());
    };
    run(&mut runtime, false);
    runtime.record(dog, project.path("dog.trace.ron")).unwrap();
    run(&mut runtime, false);
    let checkpoint = runtime.checkpoint().unwrap();
    run(&mut runtime, true);
    runtime.rollback(&checkpoint).unwrap();
    run(&mut runtime, false);
    run(&mut runtime, true);
    project.write("dog.ron", DOG.replace("Wait(1)", "Wait(2)"));
    runtime.reload(&old, &load(&runtime).unwrap(), &mut ()).unwrap();
    run(&mut runtime, true);
    runtime.stop_recording(dog).unwrap();

    project.exits(0, "view dog.trace.ron -o out.html");
    let manifest = manifest(&project);
    assert_eq!(manifest["lanes"][0]["trees"], json!([0, 1]));
    let periods = &unpack(&manifest["lanes"][0]["record"])["periods"];
    assert_eq!((&periods[0]["from"], &periods[1]["from"]), (&json!(5), &json!(20)));
    // As differences: `cat` is known from tick 5, and changes on tick 16 alone.
    assert_eq!(periods[0]["series"]["key 0"][0], json!([5, 11]));
}

#[test]
fn a_trace_that_was_cut_short_is_shown_and_a_damaged_one_leaves_the_old_page() {
    let project = recorded();
    let whole = project.read("traces/dog.trace.ron");
    project.write("cut.trace.ron", &whole[..whole.rfind("End").unwrap()]);
    project.exits(0, "view cut.trace.ron -o out.html");
    assert!(manifest(&project)["lanes"][0]["fault"]["message"].to_string().contains("cut short"));

    let page = project.read("out.html");
    project.write("bad.trace.ron", whole.replacen("Tick(", "Tock(", 1));
    project.exits(1, "view bad.trace.ron -o out.html").says("bad.trace.ron:");
    assert_eq!(project.read("out.html"), page);
}

#[test]
fn wrong_requests_are_refused_with_what_to_do() {
    let scene = "Scene(actors: [Player(at: (0, 0, 0))])";
    let project =
        Project::with(&[("dog.ron", DOG), ("a.xml", MAP), ("b.xml", MAP), ("scene.ron", scene)]);
    project.exits(2, "view dog.ron").says("-o OUT.html");
    project.exits(2, "view a.xml -o dog.ron").says("never replaced");
    project.exits(2, "sim scene.ron --view dog.ron").says("never replaced");
    project.exits(2, "view scene.ron -o out.html").says("ronwood sim SCENE --view");
    project.exits(2, "view a.xml b.xml -o out.html").says("one map");
    project.exits(2, "view a.xml --format dot").says("one tree");
    project.exits(1, "view dog.ron -o missing/out.html").says("missing/out.html");
    assert_eq!(project.read("dog.ron"), DOG);
}

#[test]
fn making_a_view_does_not_change_the_run() {
    let scene = r#"Scene(actors: [Bot(tree: "dog.ron", at: (0, 0, 0)), Player(at: (5, 0, 0))])"#;
    let project = Project::with(&[("dog.ron", DOG), ("scene.ron", scene)]);
    let plain = project.exits(0, "sim scene.ron --seconds 2 --json").json();
    assert_eq!(project.exits(0, "sim scene.ron --seconds 2 --json --view out.html").json(), plain);
    assert_eq!(manifest(&project)["lanes"].as_array().unwrap().len(), 2);
}

#[test]
fn diagrams_show_every_node_and_keep_names_as_text() {
    let tree = r##"Tree(
        blackboard: {"word": Text},
        root: Switch("word", {"a\"|b": Branch("\"];<b>\\N&lt;`#\nx")}, Wait(1)),
        branches: {"\"];<b>\\N&lt;`#\nx": Idle},
    )"##;
    let project = Project::with(&[("t.ron", tree)]);
    let dot = project.exits(0, "view t.ron --format dot");
    dot.says(r#"  n1 [label="\"];<b>\\N&#38;lt;`# x: Idle", style=rounded];"#);
    dot.says(r#"  n0 -> n1 [label="\"a\\\"|b\""];"#).says(r#"n2 [label="Wait\n1""#);
    project.exits(0, "view t.ron --format mermaid -o t.mmd");
    let expected = r##"flowchart LR
  n0["Switch<br>word"]
  n1("#34;#93;#59;#60;b#62;#92;N#38;lt#59;#96;#35; x#58; Idle")
  n0 ---|"#34;a#92;#34;#124;b#34;"| n1
  n2("Wait<br>1")
  n0 ---|"default"| n2
"##;
    assert_eq!(project.read("t.mmd"), expected);
}
