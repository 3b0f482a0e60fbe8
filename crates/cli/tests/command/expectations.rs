//! Scenes with `stubs` and `expect`, in `sim`, `test` and `check`.

use serde_json::{Value, json};

use crate::{DOG, Project, tests};

const TASKS: &str = r#"Tasks({"Greet": Task(ports: [Out("whom", Entity)]), "Sweep": Task()})"#;

const HOST: &str = r#"Tree(
    blackboard: {"guest": Entity, "lucky": Bool},
    root: Sequence([Selector([Sequence([Chance(0.5), Set("lucky", true)]), Success]), Greet("guest"), Sweep, Emit("swept")]),
)"#;

fn scene(expect: &str) -> String {
    format!(
        r#"Scene(seconds: 3, actors: [Player("ann", (90, 0, 0)), Bot("host.ron", (0, 0, 0), "a"), Bot("host.ron", (1, 0, 0), "b")],
stubs: [Stub("Greet", Success, {{"whom": "ann"}}, 1)],
expect: [{expect}])"#
    )
}

const HOLDS: &str = r#"Within(2, "bots", "has(guest)")"#;
const BREAKS: &str = r#"Always("b", "!has(guest)")"#;

fn inn(expect: &str) -> Project {
    Project::with(&[("tasks.ron", TASKS), ("host.ron", HOST), ("inn.ron", &scene(expect))])
}

/// The part of a page that is not packed.
fn manifest(project: &Project) -> Value {
    let page = project.read("out.html");
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_broken_expectation_exits_with_1_and_names_the_time_the_actor_and_the_values() {
    let said = inn(HOLDS).exits(0, "sim inn.ron");
    said.says("Without a stub: Sweep (2 runs)").says("ok: 1 expectation held, 0 broke");
    let said = inn(&format!("{HOLDS}, {BREAKS}")).exits(1, "sim inn.ron");
    said.says("inn.ron:3:43").says("21, at 1.05 s").says("b: false, with guest = ann");
    said.says("Outcome: not caught after 3.00 s").says("FAILED: 1 expectation held, 1 broke");
}

#[test]
fn json_has_each_expectation_and_the_tasks_without_a_stub() {
    let run = inn(&format!(r#"{BREAKS}, Outcome("caught")"#))
        .exits(1, "sim inn.ron --json --seconds 2")
        .json();
    let broken = json!({
        "expectation": BREAKS, "line": 3, "status": "broken", "warning": null,
        "tick": 21, "time": 1.05, "happened": "it does not hold for b",
        "actors": [{"actor": "b", "reading": "false", "values": {"guest": "ann"}}],
    });
    assert_eq!(run["expectations"][0], broken);
    assert_eq!(run["expectations"][1]["status"], "open");
    assert_eq!(run["unstubbed"], json!([{"task": "Sweep", "runs": 2}]));
}

#[test]
fn what_is_open_or_untried_is_said_and_is_no_failure() {
    let project = inn(r#"Outcome("not caught"), AtMost(1, "bots", "guest == self")"#);
    let warning = "the condition never held for anyone";
    project.exits(0, "sim inn.ron --seconds 1").says("1 open: --seconds ended").says(warning);
    project
        .exits(0, "sim inn.ron --seconds 1 --seeds 2")
        .says("in 2 matches, --seconds")
        .says(warning);
    project.exits(0, "test .").says("warning: this expectation held, but").says(warning);
}

#[test]
fn many_seeds_give_the_share_that_broke_and_the_first_such_seed() {
    let project = inn(&format!(r#"{HOLDS}, Always("a", "!lucky")"#));
    let is_broken = |seed: &u64| {
        let run = project.command(&format!("sim inn.ron --seed {seed}")).output().unwrap();
        run.status.code() == Some(1)
    };
    let broken: Vec<_> = (3..11).filter(is_broken).collect();
    assert!((1..8).contains(&broken.len()));
    let share = json!({"matches": broken.len(), "share": broken.len() as f64 / 8.0, "first_seed": broken[0]});
    let summary = project.exits(1, "sim inn.ron --seed 3 --seeds 8 --json").json();
    assert_eq!([&summary["broken"], &summary["expectations"][1]["broken"]], [&share; 2]);
    assert_eq!(summary["expectations"][0]["broken"]["first_seed"], Value::Null);
    assert_eq!(summary["unstubbed"], json!([{"task": "Sweep", "runs": 16}]));
    let said = project.exits(1, "sim inn.ron --seed 3 --seeds 8");
    said.says(&format!("first with --seed {}", broken[0])).says("a: false, with lucky = true");
    inn(HOLDS).exits(0, "sim inn.ron --seeds 2").says("no expectation broke in 2 matches");
}

#[test]
fn a_page_opens_on_the_earliest_break() {
    let project = inn(&format!(r#"Outcome("caught"), {BREAKS}"#));
    for command in ["sim", "test"] {
        project.exits(1, &format!("{command} inn.ron --view out.html"));
        let page = manifest(&project);
        let ticks = [1, 2].map(|lane| page["lanes"][lane]["fault"]["tick"].as_u64().unwrap());
        assert_eq!((&page["opening"], ticks), (&json!(2), [60, 21]));
        assert!(page["level"].is_string());
        std::fs::remove_file(project.path("out.html")).unwrap();
    }
    project.write("dog.ron", DOG);
    project.write("dog.test.ron", tests("dog.ron", r#"Tick(1), Expect("cat")"#));
    project.exits(1, "test . --view out.html").says("0 passed, 2 failed");
    let page = manifest(&project);
    let names: Vec<_> = page["lanes"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["dog: the case", "inn: a", "inn: b"]);
}

#[test]
fn test_runs_only_the_scenes_that_expect_something() {
    let project = inn(HOLDS);
    project.write("plain.ron", r#"Scene(actors: [Bot("lost.ron")])"#);
    project
        .exits(0, "test .")
        .says("inn.ron (1 expectation; without a stub: Sweep (2 runs))")
        .says("1 passed");
    project.write("plain.ron", "Scene(actors: [])");
    project.exits(1, "test plain.ron").says("no expectation to test");
    project.write("bar.ron", scene(BREAKS));
    project.exits(1, "test .").says("b: false, with guest = ann").says("1 passed, 1 failed");
    project.exits(0, "test . --filter inn");
    for damaged in [scene(HOLDS).replace("expect", "expcet"), scene("(")] {
        project.write("bar.ron", damaged);
        project.exits(1, "test .").says("bar.ron (did not load)");
    }
}

#[test]
fn a_scene_counts_in_coverage() {
    let project = inn(HOLDS);
    project.write(
        "host.ron",
        r#"Tree(blackboard: {"guest": Entity}, root: Sequence([Greet("guest"), Sweep, Idle]))"#,
    );
    project.exits(1, "test . --fail-under 100").says("3 of 4 nodes ran").says("never ran: Idle");
}

#[test]
fn traces_of_a_stubbed_scene_replay_even_if_it_broke() {
    let project = inn(BREAKS);
    project.exits(1, "sim inn.ron --record traces");
    project.exits(0, "replay traces");
    project.exits(0, "test traces").says("2 passed");
}

#[test]
fn the_games_tasks_can_be_given_and_two_trees_must_agree_on_them() {
    let project =
        Project::with(&[("game/own.ron", TASKS), ("host.ron", HOST), ("inn.ron", &scene(HOLDS))]);
    for command in ["check", "sim", "test"] {
        project.exits(1, &format!("{command} inn.ron")).says("unknown node `Greet`");
        project.exits(0, &format!("{command} inn.ron --tasks game/own.ron"));
    }
    project.write("tasks.ron", TASKS);
    project.write("game/tasks.ron", r#"Tasks({"Sweep": Task(instant: true)})"#);
    project.write("game/maid.ron", "Tree(root: Sweep)");
    project.write("inn.ron", scene(HOLDS).replace(r#""host.ron", (1"#, r#""game/maid.ron", (1"#));
    project.exits(1, "check inn.ron").says("task `Sweep` differs from that of host.ron");
}
