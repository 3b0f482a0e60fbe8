use std::time::Duration;

use ronwood::{Entity, ErrorKind, Runtime, Snapshot, Spawn, Ticket, Value};
use serde_json::Value as Json;

use crate::kennel::{DT, Kennel, NOTHING, Yard, tasks, tree};

const BUSY: &str = r#"Tree(
    blackboard: {"dug": Int},
    root: Parallel([Dig(ticks: 5, dug: "dug"), Sequence([Wait(1.0), Bark]), Sequence([Fetch((1, 0, 0)), Bark(7)])]),
)"#;

fn busy_yard() -> Yard {
    let mut yard = Yard::new(BUSY);
    yard.tick(3);
    yard
}

#[test]
fn a_save_game_goes_on_in_another_runtime() {
    let mut yard = busy_yard();
    let bytes = postcard::to_stdvec(&yard.runtime.snapshot().unwrap()).unwrap();
    let mut loaded = Yard::new("Tree(root: Idle)");
    loaded.runtime.restore(&postcard::from_bytes(&bytes).unwrap(), &[tree(BUSY)]).unwrap();
    assert_eq!(loaded.runtime.state_hash(), yard.runtime.state_hash());
    loaded.runtime.finish(yard.game.tickets[0], true).unwrap();
    yard.runtime.finish(yard.game.tickets[0], true).unwrap();
    let calls = loaded.tick(8);
    assert_eq!(calls, ["dig 4", "bark 7", "dig 5", "bark 1"]);
    assert_eq!(calls, yard.tick(8));
}

#[test]
fn a_save_game_survives_a_patch_and_calls_no_task() {
    let snapshot = busy_yard().runtime.snapshot().unwrap();
    let mut patched = Yard::new("Tree(root: Idle)");
    let kept = patched
        .runtime
        .restore(&snapshot, &[tree(&BUSY.replace("(1, 0, 0)", "(2, 0, 0)"))])
        .unwrap();
    assert_eq!((kept[0].stopped(), kept[0].keys()), (&["Fetch".into()][..], &["dug".into()][..]));
    assert_eq!(patched.tick(1), ["dig 4", "fetch [2.0, 0.0, 0.0]"]);
}

#[test]
fn one_agent_keeps_what_its_timers_had_left_on_another_clock() {
    let mut early = Yard::new("Tree(root: Sequence([Wait(1.0), Bark, Idle]))");
    early.tick(7);
    let mut late = Yard::of(early.tree.clone());
    late.tick(500);
    late.runtime
        .restore_agent(late.dog, &early.runtime.snapshot_agent(early.dog).unwrap())
        .unwrap();
    assert_eq!(late.tick(3), NOTHING);
    assert_eq!(late.tick(1), ["bark 1"]);
}

#[test]
fn ids_after_a_restore_are_those_that_there_would_have_been() {
    let mut yard = Yard::new("Tree(root: Idle)");
    let others: Vec<_> =
        (0..4).map(|_| yard.runtime.spawn(&yard.tree, Spawn::new()).unwrap()).collect();
    [2, 0]
        .into_iter()
        .for_each(|index| yard.runtime.despawn(others[index], &mut yard.game).unwrap());
    let mut twin = Runtime::new(tasks());
    twin.restore(&yard.runtime.snapshot().unwrap(), &[yard.tree.clone()]).unwrap();
    for _ in 0..3 {
        assert_eq!(
            twin.spawn(&yard.tree, Spawn::new()).unwrap(),
            yard.runtime.spawn(&yard.tree, Spawn::new()).unwrap()
        );
    }
    assert_eq!(twin.state_hash(), yard.runtime.state_hash());
}

#[test]
fn no_flipped_bit_restores_as_something_else() {
    let mut yard = busy_yard();
    let (snapshot, hash) = (yard.runtime.snapshot().unwrap(), yard.runtime.state_hash());
    let bytes = postcard::to_stdvec(&snapshot).unwrap();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Some(read) =
            postcard::from_bytes::<Snapshot>(&damaged).ok().filter(|read| *read != snapshot)
        {
            assert_eq!(
                yard.runtime.restore(&read, &[]).unwrap_err().kind(),
                ErrorKind::Format,
                "bit {bit}"
            );
        }
    }
    assert_eq!(yard.runtime.state_hash(), hash);
}

#[test]
fn a_newer_snapshot_says_so() {
    let text = serde_json::to_string(&busy_yard().runtime.snapshot().unwrap()).unwrap();
    let error = serde_json::from_str::<Snapshot>(&text.replace("\"version\":2", "\"version\":3"))
        .unwrap_err();
    assert!(error.to_string().contains("version 3, from a newer Ronwood"), "{error}");
}

#[test]
fn a_restore_that_lacks_a_tree_or_has_the_wrong_kind_of_snapshot_is_refused() {
    let mut yard = busy_yard();
    let (whole, one) =
        (yard.runtime.snapshot().unwrap(), yard.runtime.snapshot_agent(yard.dog).unwrap());
    let missing = Runtime::new(tasks()).restore(&whole, &[]).unwrap_err();
    assert_eq!(
        missing.message(),
        "the snapshot needs the tree <tree>, which was not given; `Patch` can rename it or skip its agents"
    );
    assert_eq!(yard.runtime.restore(&one, &[]).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(yard.runtime.restore_agent(yard.dog, &whole).unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_rollback_undoes_ticks_spawns_and_reloads() {
    let mut yard = busy_yard();
    let (checkpoint, hash) = (yard.runtime.checkpoint().unwrap(), yard.runtime.state_hash());
    let first = yard.tick(9);
    assert_ne!(yard.runtime.state_hash(), hash);
    let late = yard.runtime.spawn(&yard.tree, Spawn::new()).unwrap();
    yard.reload("Tree(root: Idle)");
    yard.tick(1);
    yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!((yard.runtime.state_hash(), yard.runtime.contains(late)), (hash, false));
    assert_eq!(yard.tick(9), first);

    let mut stranger = Runtime::new(tasks());
    assert_eq!(stranger.rollback(&checkpoint).unwrap_err().kind(), ErrorKind::Usage);
    stranger.tick(DT, &mut Kennel::default()).unwrap();
}

#[test]
fn a_computed_cooldown_tag_picks_its_timer_also_after_a_restore() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"whom": Text("cat"), "sulk": Bool}, root: Priority([
            When("sulk", Cooldown(seconds: 9, tag: "postman", child: AlwaysFail(Bark(0)))),
            Cooldown(seconds: 1, tag: Expr("whom"), child: Sequence([Bark(1), Wait(0.2), Failure])),
            Idle,
        ]))"#,
    );
    let mut tick = |count, change: Option<(&str, Value)>| {
        change.into_iter().for_each(|(key, value)| yard.set(key, value));
        let (snapshot, hash) = (yard.runtime.snapshot().unwrap(), yard.runtime.state_hash());
        yard.runtime.restore(&snapshot, &[]).unwrap();
        assert_eq!(yard.runtime.state_hash(), hash);
        yard.tick(count)
    };
    assert_eq!(tick(1, None), ["bark 1"]);
    // The run that began for the cat cools the cat's timer, until 1.3 s, and leaves the gate open.
    assert_eq!(tick(2, Some(("whom", "crow".into()))), NOTHING);
    assert_eq!(tick(9, Some(("whom", "cat".into()))), NOTHING);
    assert_eq!(tick(3, None), ["bark 1"]);
    assert_eq!(tick(3, Some(("whom", "crow".into()))), ["bark 1"]);
    // A constant tag of the same name is the same timer.
    assert_eq!(tick(1, Some(("sulk", true.into()))), ["bark 0"]);
    assert_eq!(tick(50, Some(("whom", "postman".into()))), NOTHING);
}

/// What `JSON.stringify(JSON.parse(text))` makes of a value: every number is a 64-bit float, and a
/// whole one has no sign if it is zero.
fn through_javascript(json: &mut Json) {
    match json {
        Json::Number(number) => {
            let float = number.as_f64().unwrap();
            *json = if float.fract() == 0.0 && float.abs() < 1e21 {
                serde_json::from_str(&format!("{}", float + 0.0)).unwrap()
            } else {
                float.into()
            };
        }
        Json::Array(items) => items.iter_mut().for_each(through_javascript),
        Json::Object(fields) => fields.values_mut().for_each(through_javascript),
        _ => {}
    }
}

#[test]
fn a_snapshot_and_a_ticket_survive_toml_and_javascript() {
    let mut yard = Yard::new(&BUSY.replace(
        r#""dug": Int"#,
        r#""dug": Int, "big": List(Int), "who": Entity, "at": Vec3, "small": Float(1.0)"#,
    ));
    yard.runtime.spawn(&yard.tree, Spawn::new().entity(Entity(u64::MAX))).unwrap();
    yard.runtime.advance(Duration::from_nanos((1 << 60) + 1)).unwrap();
    yard.set("big", Value::List([i64::MIN, 3, (1 << 53) + 1].into_iter().collect()));
    yard.set("who", Entity(u64::MAX - 1));
    yard.set("at", [7.038531e-26, 0.1, f32::MAX]);
    yard.set("small", -0.0);
    yard.tick(3);

    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct SaveGame {
        ticket: Ticket,
        agents: Snapshot,
    }
    let save = SaveGame { ticket: yard.game.tickets[0], agents: yard.runtime.snapshot().unwrap() };
    let mut json: Json = serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
    through_javascript(&mut json);
    let copies: [SaveGame; 3] = [
        toml::from_str(&toml::to_string(&save).unwrap()).unwrap(),
        serde_json::from_str(&json.to_string()).unwrap(),
        ron::from_str(&ron::to_string(&save).unwrap()).unwrap(),
    ];
    for copy in copies {
        let mut loaded = Runtime::new(tasks());
        loaded.restore(&copy.agents, &[yard.tree.clone()]).unwrap();
        assert_eq!(loaded.state_hash(), yard.runtime.state_hash());
        assert!(loaded.is_running(copy.ticket));
    }
}
