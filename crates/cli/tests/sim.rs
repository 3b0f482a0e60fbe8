//! `ronwood sim`, run as a user runs it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// What the command printed, standard output first.
#[track_caller]
fn ronwood(folder: &Path, arguments: &str, code: i32) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ronwood"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("CLICOLOR_FORCE");
    let output = command.output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
    assert_eq!(output.status.code(), Some(code), "{arguments}: {said:#?}");
    said
}

#[track_caller]
fn stock(scene_and_options: &str) -> String {
    let [out, err] = ronwood(&repository(), &format!("sim examples/scenes/{scene_and_options}"), 0);
    assert_eq!(err, "");
    out
}

#[track_caller]
fn stock_json(scene_and_options: &str) -> Value {
    serde_json::from_str(&stock(&format!("{scene_and_options} --json"))).unwrap()
}

fn keys(object: &Value) -> BTreeSet<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn json_has_the_outcome_the_ticks_the_hash_and_the_events() {
    let run = stock_json("heist.ron --seconds 4");
    assert_eq!(
        keys(&run),
        ["outcome", "ticks", "hash", "events", "expectations", "unstubbed"].into()
    );
    assert_eq!((&run["outcome"], &run["ticks"]), (&json!("not caught"), &json!(80)));
    let events = run["events"].as_array().unwrap();
    assert!(events.iter().all(|event| keys(event) == ["time", "actor", "kind", "detail"].into()));
    let state = json!({"time": 3.0, "actor": "porter", "kind": "state", "detail": "Investigate"});
    assert!(events.contains(&state));
}

#[test]
fn the_text_is_a_timeline_and_then_a_scoreboard() {
    let scene = r#"Scene(mode: TeamFrags, frag_limit: 1,
        actors: [Player(name: "ann", team: "red", at: (0, 0, 0)), Player("bob", (6, 0, 0)), Player("cy", (0, 0, 9))],
        script: [At(1, "ann", Trigger(true)), At(2, "players", Noise(5, (1, 0, 1))), At(2, "cy", Leave)])"#;
    let [out, _] = ronwood(folder_with(&[("duel.ron", scene)]).path(), "sim duel.ron --seed 3", 0);
    let expected = "    \
    0.00  ann    spawns, as do bob and cy
    1.00  ann    opens fire
    2.00  bob    makes a noise at (1, 0, 1), as does cy
    2.00  cy     is refused: it is not in a vehicle
    2.70  ann    frags bob
    2.70  match  ends: red wins

Actor  Team     At the end  Frags  Deaths
ann    red      alive           1       0
cy     players  alive           0       0
bob    players  dead            0       1

Team     Frags  Deaths
red          1       0
players      0       1

Outcome: red wins after 2.70 s (54 ticks, seed 3, hash ";
    assert!(out.starts_with(expected), "{out}");
}

#[test]
fn the_timeline_shows_claims_and_told_events_but_not_releases_or_repeats() {
    let tree = r#"Tree(
        blackboard: {"n": Int},
        events: {"Hi": On(payload: Int, run: Success)},
        root: Claim("stage", ["'mic'"], Sequence([Set("n", "n + 1"), Tell("Hi", "n"), Wait(0.25)])),
    )"#;
    let scene = r#"Scene(seconds: 5, actors: [Bot(tree: "host.ron", at: (0, 0, 0), count: 2)])"#;
    let folder = folder_with(&[("host.ron", tree), ("show.ron", scene)]);
    let [out, _] = ronwood(folder.path(), "sim show.ron", 0);
    let expected = "    \
    0.00  host-1  spawns, as does host-2
    0.10  host-1  claims stage \"mic\"
    0.15  host-2  is told Hi 1
    0.40  host-2  claims stage \"mic\"
    0.45  host-1  is told Hi 1
    5.00  match   ends: not caught
";
    assert!(out.starts_with(expected), "{out}");
    let [json, _] = ronwood(folder.path(), "sim show.ron --json", 0);
    let counts =
        ["claim", "release", "heard"].map(|kind| json.matches(&format!(":\"{kind}\"")).count());
    assert_eq!(counts, [17, 16, 17]);
}

/// The suite runs in debug and in release builds, so this also shows that the two agree. A change
/// to the arena, the stock trees or these scenes renews the hashes.
#[test]
fn each_stock_scene_ends_in_its_pinned_hash() {
    let pinned = [
        ("heist.ron", "9dc59d37eb73ebd2"),
        ("zombies.ron", "e0d8c53be7600a42"),
        ("ctf.ron --seconds 40", "718b61c05f38ff87"),
        ("deathmatch.ron --seconds 40", "2d791a81044b169b"),
        ("horde.ron --seconds 3", "db3eea026becebc4"),
        ("squad.ron", "1c6488eb82b5e190"),
        ("village.ron", "6f0fb8a3c26b2658"),
        ("boss.ron", "46102a080f257ca7"),
        ("sentry.ron", "42a855a2912be48d"),
    ];
    let found = pinned.map(|(run, _)| (run, stock_json(run)["hash"].as_str().unwrap().to_owned()));
    assert_eq!(found, pinned.map(|(run, hash)| (run, hash.to_owned())));
}

#[test]
fn many_seeds_are_the_single_runs_summed_up() {
    let summary = stock_json("zombies.ron --seconds 12 --seed 5 --seeds 3");
    assert_eq!(summary["outcomes"], json!({"survivors win": 3}));
    let single = stock_json("zombies.ron --seconds 12 --seed 6");
    assert_eq!(
        (&summary["runs"][1]["seed"], &summary["runs"][1]["hash"]),
        (&json!(6), &single["hash"])
    );
    assert_ne!(summary["runs"][0]["hash"], single["hash"]);
    let states =
        summary["states"].as_array().unwrap().iter().filter(|s| s["key"] == "current_action");
    let total = |field| states.clone().map(|state| state[field].as_f64().unwrap()).sum::<f64>();
    assert!((total("seconds") - 6.0 * 12.0).abs() < 1e-6 && (total("share") - 1.0).abs() < 1e-6);

    let text = stock("zombies.ron --seconds 12 --seeds 3");
    assert!(
        text.starts_with("3 matches, on seeds 0 to 2") && text.contains("current_action  Charge")
    );
}

#[test]
fn the_profile_names_each_node_and_stays_out_of_the_json() {
    let text = stock("heist.ron --seconds 5 --profile");
    assert!(
        text.lines().any(|line| line.starts_with("MoveTo") && line.contains("guard.ron:")),
        "{text}"
    );
    let [out, err] =
        ronwood(&repository(), "sim examples/scenes/heist.ron --seconds 5 --profile --json", 0);
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap(), stock_json("heist.ron --seconds 5"));
    assert!(err.contains("Calls"));
}

#[test]
fn a_bad_scene_exits_1_with_its_place_and_bad_options_exit_2() {
    let folder = folder_with(&[("bad.ron", "Scene(\n  mode: Tag, actors: [])")]);
    for command in ["sim bad.ron", "check bad.ron"] {
        let said = ronwood(folder.path(), command, 1).concat();
        assert!(said.contains("unknown mode `Tag`") && said.contains("bad.ron:2:9"), "{said}");
    }
    assert!(ronwood(folder.path(), "sim lost.ron", 1)[1].contains("cannot read lost.ron"));
    let options = [
        "--seconds 0",
        "--seconds -1",
        "--seconds NaN",
        "--seconds 1e9",
        "--seeds 0",
        "--seeds 100001",
    ];
    for option in options {
        let [_, err] = ronwood(folder.path(), &format!("sim bad.ron {option}"), 2);
        assert!(err.contains(option.split(' ').next().unwrap()), "{err}");
    }
}

const IDLER: (&str, &str) = ("idler.ron", "Tree(root: Idle)");

fn files_in(folder: &Path) -> BTreeSet<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).collect()
}

#[test]
fn record_writes_a_trace_for_each_agent_under_a_safe_name_of_its_own() {
    let names = ["../up", "a b", "a:b", "A B", "nul", "Zoë", "--"];
    let bots = names.map(|name| format!(r#"Bot("idler.ron", (0, 0, 0), "{name}")"#)).join(",");
    let scene = format!("Scene(seconds: 1, actors: [Player(at: (5, 0, 5)), {bots}])");
    let folder = folder_with(&[IDLER, ("scene.ron", &scene)]);
    let [out, _] = ronwood(folder.path(), "sim scene.ron --record new/traces", 0);
    assert!(out.ends_with("Recorded 7 traces in new/traces\n"), "{out}");
    let stems = ["___up", "a_b", "a_b~2", "A_B~3", "nul_", "Zoë", "_"];
    let expected = stems.map(|stem| format!("{stem}.trace.ron"));
    assert_eq!(files_in(&folder.path().join("new/traces")), expected.into());
    ronwood(folder.path(), "replay new/traces", 0);

    ronwood(folder.path(), "sim scene.ron --record many --seed 4 --seeds 2", 0);
    assert_eq!(
        files_in(&folder.path().join("many")),
        ["seed-4", "seed-5"].map(String::from).into()
    );
    assert!(
        ronwood(folder.path(), "sim scene.ron --record scene.ron", 1)[1].contains("cannot write")
    );
}

#[test]
#[cfg(unix)]
fn record_raises_a_low_limit_of_open_files_or_says_that_it_cannot() {
    let scene = r#"Scene(seconds: 1, actors: [Bot(tree: "idler.ron", at: (0, 0, 0), count: 100)])"#;
    let folder = folder_with(&[IDLER, ("scene.ron", scene)]);
    let under = |limit: &str| {
        let line = format!("ulimit {limit} && \"$0\" sim scene.ron --record traces");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_ronwood")]).current_dir(folder.path());
        shell.output().unwrap()
    };
    assert!(String::from_utf8_lossy(&under("-n 50").stderr).contains("limit of open files is 50"));
    assert!(!folder.path().join("traces").exists());
    assert!(under("-S -n 50").status.success());
    assert_eq!(files_in(&folder.path().join("traces")).len(), 100);
}
