//! A team is a group: shared keys, told events and claims.

use ronwood::Replay;
use ronwood_arena::EventKind::{Claim, Emit, Heard, Problem, Release};

use crate::mistakes::{errors, line};
use crate::play::{Play, hall_with, load};
use crate::traces::record;

/// Holds the one seat if it can. `Shout` makes it tell the others, and `Poke` the actor `mate`.
const MEMBER: &str = r#"Tree(
    shared: {"plan": Int(1), "last_seen": Vec3},
    blackboard: {"own": Int, "mate": Entity},
    events: {
        "Shout": On(run: Tell("News", "own")),
        "Poke": On(run: Tell("News", 9, "mate")),
        "News": On(payload: Int, run: Emit("Got", "event")),
        "Change": On(payload: Int, run: Set("plan", "event")),
    },
    root: Claim("seat", [1], Idle),
)"#;

const TRIO: &str = r#"mode: TeamFrags, respawn_delay: 2, actors: [
    Bot(tree: "member.ron", name: "ann", team: "red", at: (2, 0, 5), keys: {"plan": 5, "own": 3, "mate": "bob"}),
    Bot(tree: "member.ron", name: "bob", team: "red", at: (30, 0, 5)),
    Bot(tree: "member.ron", name: "cy", team: "blue", at: (8, 0, 5)),
]"#;

fn trio(script: &str) -> Play {
    hall_with(&format!("{TRIO}, script: [{script}]"), &[("member.ron", MEMBER)])
}

fn plans(play: &Play) -> [i64; 3] {
    ["ann", "bob", "cy"].map(|name| play.key(name, "plan"))
}

#[test]
fn keys_events_and_pools_are_the_teams_own() {
    let mut play = trio(r#"At(1, "bob", Set("plan", 6)), At(2, "ann", Send("Shout"))"#);
    assert_eq!(plans(&play), [5, 5, 1]);
    assert_eq!(plans(play.until(3.0)), [6, 6, 1]);
    assert_eq!(play.told(Heard), ["2.05 bob News 3"]);
    assert_eq!(play.told(Emit), ["2.05 bob Got 3"]);
    assert_eq!(play.told(Claim), ["0.1 ann seat 1", "0.1 cy seat 1"]);
}

#[test]
fn a_shared_last_seen_is_where_any_member_saw_an_enemy() {
    assert_eq!(trio("").until(1.0).key::<[f32; 3]>("bob", "last_seen"), [8.0, 0.0, 5.0]);
}

#[test]
fn deaths_leave_the_teams_keys_alone_and_renew_an_actors_own() {
    let mut play = trio(
        r#"At(1, "bob", Send("Change", 7)), At(1, "ann", Set("own", 4)), At(2, "red", Suicide)"#,
    );
    assert_eq!(plans(play.until(5.0)), [7, 7, 1]);
    assert_eq!(play.key::<i64>("ann", "own"), 3);
}

#[test]
fn a_change_of_team_is_a_change_of_group() {
    let mut play =
        trio(r#"At(1, "ann", ChangeTeam("blue")), At(2, "ann", Send("Shout")), At(3, "cy", Kick)"#);
    assert_eq!(plans(play.until(4.0)), [1, 5, 1]);
    assert_eq!(play.told(Heard), ["2.05 cy News 3"]);
    assert_eq!(play.told(Release), ["1 ann seat 1", "3 cy seat 1"]);
    assert_eq!(play.told(Claim)[2..], ["1 bob seat 1", "3 ann seat 1"]);
}

#[test]
fn the_dead_are_neither_served_nor_told_and_their_traces_replay() {
    let mut play = trio(
        r#"At(1, "bob", Suicide), At(1.5, "ann", Send("Shout")), At(2, "ann", Send("Poke")),
        At(2.5, "ann", Send("Change", 8)), At(2.7, "ann", Suicide), At(3.5, "bob", ChangeTeam("blue"))"#,
    );
    let folder = tempfile::tempdir().unwrap();
    for trace in record(&mut play, 6.0, folder.path()) {
        Replay::new(trace).recorded().run().unwrap();
    }
    assert_eq!([play.told(Heard), play.told(Emit)], [[""; 0]; 2]);
    assert_eq!(play.history("bob", Claim), [(3.05, "seat 1")]);
    assert_eq!(plans(&play), [8, 1, 1]);
}

/// Tells 50 times in every tick.
const CHATTER: &str = r#"Tree(
    blackboard: {"word": Int, "words": List(Int, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10])},
    events: {"News": On(run: Success)},
    root: Each("words", "word", Sequence([Tell("News"), Tell("News"), Tell("News"), Tell("News"), Tell("News")])),
)"#;

#[test]
fn told_events_do_not_pile_up_for_the_dead_and_too_many_for_the_living_are_a_problem() {
    let problems = |count, seconds| {
        let fields = format!(
            r#"actors: [Bot(tree: "chatter.ron", count: {count})], script: [At(0, "chatter-1", Suicide)]"#
        );
        hall_with(&fields, &[("chatter.ron", CHATTER)]).until(seconds).told(Problem)
    };
    assert_eq!(problems(2, 5.0), [""; 0]);
    let found = problems(84, 0.1);
    assert!(
        found.iter().any(|it| it.starts_with("0.1 chatter-2 dropped the told event `News`")),
        "{found:?}"
    );
}

#[test]
fn a_dead_bystander_changes_nothing_for_a_group() {
    let counter = r#"Tree(
        shared: {"light": Enum(["Red", "Green"])},
        root: Claim("turn", [1], Sequence([Wait(0.2), Set("light", "if(light == Red, Green, Red)")])),
    )"#;
    let events = |script: &str| {
        let fields = format!(
            r#"actors: [Bot(tree: "counter.ron", at: (2, 0, 5), count: 3), Bot("probe.ron", (30, 0, 5))],
            script: [{script}]"#
        );
        let mut play = hall_with(&fields, &[("counter.ron", counter)]);
        play.until(3.0).events.retain(|event| event.actor != Some(3));
        play.events
    };
    assert!(events("").len() > 40);
    assert_eq!(events(""), events(r#"At(0, "probe", Suicide)"#));
}

const FILES: [(&str, &str); 2] = [
    ("whole.ron", r#"Tree(shared: {"plan": Int}, root: Check("plan > 0"))"#),
    ("real.ron", r#"Tree(shared: {"plan": Float}, root: Check("plan > 0"))"#),
];

#[test]
fn two_types_for_a_shared_key_on_one_team_are_an_error() {
    let scene = |team: &str, cue: &str| {
        format!(
            "Scene(map: \"hall.xml\", actors: [Bot(\"whole.ron\"),\n\
            Bot(tree: \"real.ron\", team: \"{team}\")], script: [\n{cue}])"
        )
    };
    assert!(load(&scene("blue", ""), &FILES).is_ok());
    let joining = scene("blue", r#"At(1, "real", ChangeTeam("bots"))"#);
    for (scene, place) in [(scene("bots", ""), "scene.ron:2:11: "), (joining, "scene.ron:3:26: ")] {
        let [error] = &errors(&scene, &FILES)[..] else { panic!("{scene}") };
        assert!(
            error.starts_with(place) && error.contains("real.ron shares `plan` as Float"),
            "{error}"
        );
        assert!(error.contains("whole.ron on the same team shares it as Int"), "{error}");
    }
}

#[test]
fn two_first_values_for_a_shared_key_get_a_warning() {
    let warnings = |team: &str, plan: i64| {
        let scene = format!(
            r#"Scene(map: "hall.xml", actors: [Bot(tree: "whole.ron", keys: {{"plan": 1}}),
Bot(tree: "whole.ron", team: "{team}", keys: {{"plan": {plan}}})])"#
        );
        Vec::from_iter(load(&scene, &FILES).unwrap().warnings().iter().map(line))
    };
    assert_eq!([warnings("bots", 1), warnings("blue", 2)], [[""; 0]; 2]);
    assert_eq!(
        warnings("bots", 2),
        [
            "scene.ron:2:45: `plan` is shared, so this replaces the team's 1 (give it to one member only)"
        ]
    );
}

#[test]
fn a_sense_that_each_actor_has_for_itself_cannot_be_shared() {
    let tree = r#"Tree(shared: {"base": Vec3, "here": Vec3}, root: Check("here == base"))"#;
    let found = errors(r#"Scene(actors: [Bot("all.ron", (0, 0, 0))])"#, &[("all.ron", tree)]);
    let [error] = &found[..] else { panic!("{found:?}") };
    assert!(
        error.starts_with("all.ron:1:37: in the arena, each actor has its own `here`"),
        "{error}"
    );
}
