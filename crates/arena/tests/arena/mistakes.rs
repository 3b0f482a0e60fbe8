//! Each mistake in a scene is reported at its place.

use std::fs;

use ronwood::{Diagnostic, Severity};
use ronwood_arena::{EventKind, Scene};

use crate::play::{Play, hall, load, repository};

pub fn line(found: &Diagnostic) -> String {
    let file = found.path().file_name().unwrap().display();
    let help = found.help().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("{file}:{}:{}: {}{help}", found.line(), found.column(), found.message())
}

pub fn errors(scene: &str, files: &[(&str, &str)]) -> Vec<String> {
    let error = load(scene, files).err().unwrap_or_else(|| panic!("it loads: {scene}"));
    let errors = error.diagnostics().iter().filter(|found| found.severity() == Severity::Error);
    errors.map(line).collect()
}

/// `^` stands before the place of the only error.
fn check(fields: &str, message: &str) {
    let scene = format!("Scene(map: \"hall.xml\",\n{fields})");
    let place = format!("scene.ron:2:{}: ", fields.find('^').unwrap() + 1);
    let found = errors(&scene.replace('^', ""), &[]);
    let is_right =
        matches!(&found[..], [only] if only.starts_with(&place) && only.contains(message));
    assert!(is_right, "{fields}\nwanted {place}{message}\nfound {found:#?}");
}

fn check_actor(actor: &str, message: &str) {
    check(&format!("actors: [{actor}]"), message);
}

pub fn check_with_actors(fields: &str, message: &str) {
    check(
        &format!(r#"actors: [Player(count: 2), Bot("probe.ron"), Vehicle()], {fields}"#),
        message,
    );
}

fn check_cue(cue: &str, message: &str) {
    check_with_actors(&format!("script: [{cue}]"), message);
}

#[test]
fn an_unknown_name_is_an_error_that_suggests_the_nearest() {
    check_actor(r#"Bot(^"gaurd.ron")"#, "cannot load the tree");
    check_actor(
        r#"Bot(tree: "guard.ron", keys: {"track": ^"lop"})"#,
        "unknown track `lop` (did you mean `loop`?)",
    );
    check_actor(
        r#"Bot(tree: "guard.ron", keys: {^"aim_tim": 1})"#,
        "unknown key `aim_tim` (did you mean `aim_time`?)",
    );
    check_actor(r#"Bot(tree: "guard.ron", keys: {"state": ^Idel})"#, "unknown variant `Idel`");
    check_actor(
        r#"Bot(tree: "probe.ron", keys: {"friends": [^"nobody"]})"#,
        "unknown actor `nobody`",
    );
    check_actor(
        r#"Player(weapon: (bullet: ^"bulet"))"#,
        "unknown bullet `bulet` (did you mean `bullet`?)",
    );
    check_actor("Player(^helth: 5)", "did you mean `health`?");
    check_actor("^Robot()", "unknown kind of actor `Robot`");
    check_with_actors(
        "mode: ^DeathMatch",
        "unknown mode `DeathMatch` (did you mean `Deathmatch`?)",
    );
    check_with_actors(r#"entities: [Flag(^"red", (5, 0, 5))]"#, "unknown team `red`");
    check_cue(r#"At(1, ^"prob", Stop)"#, "unknown actor `prob` (did you mean `probe`?)");
    check_cue(r#"At(1, "probe", ^Wlak((5, 0, 5)))"#, "unknown action `Wlak`");
    check_cue(r#"At(1, "probe", Send(^"Sund", (5, 0, 5)))"#, "unknown event `Sund`");
    check_cue(r#"At(1, "probe", Set("track", ^"east"))"#, "unknown track `east`");
    check_cue(r#"At(1, "probe", Vote(Mode(^Tag)))"#, "unknown mode `Tag`");
}

#[test]
fn a_point_inside_a_wall_is_an_error() {
    check_actor(
        "Player(at: ^(20.02, 0, 5))",
        "the point (20, 0, 5) is inside a wall or off the floor",
    );
    check_with_actors("entities: [Health(^(45, 0, 5))]", "inside a wall");
    check_cue(r#"At(1, "probe", Walk([(5, 0, 5), ^(-3, 0, 5)]))"#, "inside a wall");
    let map = "<Logic>\n<Blocked points='0 0, 9 0, 9 9, 0 9'/>\n<Waypoint pos='4 0 4'/>\n<Rebirth pos='5 0 5'/>\n</Logic>";
    let found = errors(r#"Scene(map: "bad.xml", actors: [])"#, &[("bad.xml", map)]);
    assert!(
        found[0].starts_with("bad.xml:3:")
            && found[0].contains("the waypoint (4, 0, 4) is inside a wall")
    );
    assert!(
        found[1].starts_with("bad.xml:4:") && found[1].contains("the rebirth point"),
        "{found:?}"
    );
}

#[test]
fn an_odd_number_is_an_error_that_names_the_limit() {
    check_with_actors("step: ^0", "`step` must be at least 0.001");
    check_with_actors("step: ^-0.1", "`step` must be at least 0.001");
    check_with_actors("step: ^5", "`step` is above the limit of 1");
    check_with_actors("seconds: ^1e30", "`seconds` is above the limit of 86400");
    check_with_actors("seconds: ^NaN", "expected a finite number");
    check_with_actors("frag_limit: ^2.5", "expected a whole number");
    check_with_actors("seed: ^-1", "cannot be negative");
    check_with_actors(r#"bullets: {"still": Bullet(speed: ^0)}"#, "`speed` must be at least");
    check_actor("Player(count: ^0)", "`count` must be at least 1");
    check_actor("Player(count: ^99999999999)", "above the limit of 1000000");
    check_actor("Player(count: 30000), Player(count: ^30000)", "limit of 50000 actors");
    check_actor("Player(at: ^(1e9, 0, 0))", "past the limit of 10000 m");
    check_cue(r#"Every(^0, "probe", Stop)"#, "`seconds` must be at least 0.001");
    check_cue(r#"At(^-1, "probe", Stop)"#, "`time` must be at least 0");
    let teams: String = (0..32).map(|team| format!(r#"Player(team: "t{team}"), "#)).collect();
    check_actor(&format!("{teams}^Player()"), "limit of 32 teams");
    let lights = "Light((5, 0, 5)), ".repeat(1000);
    check_with_actors(&format!("entities: [{lights}^Light((5, 0, 5))]"), "limit of 1000 entities");
}

#[test]
fn parts_that_do_not_fit_together_are_errors() {
    check_with_actors("mode: ^CaptureTheFlag", "needs two flags");
    check_with_actors("mode: ^Horde", "needs a team named `horde`");
    check("actors: [Player()], mode: ^TeamFrags", "needs two teams");
    check_with_actors(
        r#"entities: [Flag("bots", (5, 0, 5)), ^Flag("bots", (9, 0, 5))]"#,
        "has a flag already",
    );
    check_actor(r#"Player("a-1"), Player(name: ^"a", count: 2)"#, "two actors are named `a-1`");
    check_actor(r#"Player(^" ")"#, "is not empty");
    check_actor(
        r#"Bot(tree: "guard.ron", keys: {"aim_time": ^"long"})"#,
        "expected a finite number",
    );
    check_cue(r#"At(1, "probe", ^Send("Sound"))"#, "needs a payload of type Vec3");
    check_cue(r#"At(1, "probe", Send("Alarm", ^5))"#, "has no payload");
    check_cue(r#"At(1, "player", Send(^"Alarm"))"#, "there is no tree to take this");
    check_cue(r#"At(1, "probe", Shoot(^"player"))"#, "this names 2 actors");
    check_cue(r#"At(1, "probe", Board(^"player-1"))"#, "`player-1` is not a vehicle");
    check_cue(r#"^Every(1, "probe", Vote(TimeLeft(9)))"#, "a vote cannot be repeated");
    assert!(errors("Scene(actors: [Player()])", &[])[0].contains("nowhere to start"));
}

#[test]
fn a_sense_of_the_wrong_type_is_an_error_in_the_tree() {
    let tree = "Tree(root: Idle,\nblackboard: {\"health\": Int},\nevents: {\"Sound\": On(payload: Float, run: Success)})";
    let found = errors(r#"Scene(actors: [Bot("odd.ron", (0, 0, 0))])"#, &[("odd.ron", tree)]);
    assert!(
        found[0]
            .starts_with("odd.ron:2:24: in the arena, the key `health` is of type Float, not Int")
    );
    assert!(
        found[1].starts_with("odd.ron:3:31: in the arena, the payload of `Sound`"),
        "{found:?}"
    );
}

fn errors_with_a_games_tasks(tasks: &str, root: &str) -> Vec<String> {
    let tree = format!("Tree(root: {root})");
    let files = [("tasks.ron", tasks), ("smith.ron", &tree), ("part.ron", "Tree(root: Forge)")];
    errors(r#"Scene(actors: [Bot("smith.ron", (0, 0, 0))])"#, &files)
}

const SMITHS: &str = r#"Tasks({"Forge": Task(), "Shout": Task(), "Sleep": Task(),
    "MoveTo": Task(ports: [In("room", Int)])})"#;

#[test]
fn a_tree_with_a_games_task_is_blamed_only_for_its_own_mistakes() {
    let found = errors_with_a_games_tasks(SMITHS, "Sequence([Forge, Forje])");
    assert_eq!(found, ["smith.ron:1:29: unknown node `Forje` (did you mean `Forge`?)"]);
    let found = errors_with_a_games_tasks(r#"Tasks({"Forge": 1})"#, "Forge");
    assert!(matches!(&found[..], [only] if only.starts_with("tasks.ron:1:")), "{found:?}");
}

#[test]
fn one_run_reports_every_mistake_and_none_twice() {
    let scene = r#"Scene(map: "lost.xml", step: 0,
        actors: [Bot(tree: "broken.ron", keys: {"any": 1}), Bot("broken.ron")],
        script: [At(1, "broken", Send("Any"))])"#;
    let found = errors(scene, &[("broken.ron", "Tree(root: Idel)")]);
    assert_eq!(found.len(), 3, "{found:#?}");
    assert!(found[0].starts_with("broken.ron:1:12") && found[1].contains("cannot load the map"));
}

#[test]
fn a_file_of_another_kind_or_a_later_version_is_refused_as_that() {
    assert_eq!(
        errors("Tree(root: Idle)", &[]),
        ["scene.ron:1:1: expected `Scene(...)`, found `Tree(...)`"]
    );
    let found = errors("Scene(version: 2, weather: Rain)", &[]);
    assert!(found.len() == 1 && found[0].contains("version 2"), "{found:?}");
}

#[test]
fn setting_a_key_that_the_arena_writes_is_a_warning() {
    let play = hall(r#"actors: [Bot(tree: "guard.ron", keys: {"sees_player": true})]"#);
    let warnings: Vec<_> = play.simulation.scene().warnings().iter().map(line).collect();
    assert_eq!(warnings, ["scene.ron:1:63: the arena overwrites `sees_player`"]);
}

#[test]
fn a_cue_that_repeats_faster_than_the_step_acts_once_a_step() {
    let mut play = hall(r#"step: 1, actors: [Player()], script: [Every(0.001, "player", Noise)]"#);
    assert_eq!(play.until(5.0).told(EventKind::Sound).len(), 5);
}

#[test]
fn a_scene_with_any_one_digit_changed_is_refused_or_runs() {
    let path = repository().join("examples/scenes/heist.ron");
    let text = fs::read_to_string(&path).unwrap();
    let numbers = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
    let (mut refused, mut ran) = (0, 0);
    for (at, odd) in numbers.zip(["0", "-0.0", "1e38", "[]", "None", "-7", "\"\""].iter().cycle()) {
        match Scene::parse(&path, &format!("{}{odd}{}", &text[..at], &text[at + 1..])) {
            Ok(scene) => ran += usize::from(Play::new(&scene, 0).until(4.0).now() > 0.0),
            Err(error) => refused += usize::from(!error.diagnostics().is_empty()),
        }
    }
    assert!(refused > 10 && ran > 10, "{refused} refused, {ran} ran");
}
