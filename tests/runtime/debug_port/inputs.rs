use ronwood::tools::debug::Request;

use super::rig::{Rig, replayed};

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool, "volume": Float, "bone": Vec3},
    events: {"Call": On(payload: Float, run: Bark("event")), "Whistle": On(run: Bark)},
    root: Idle,
)"#;

fn set(rig: &mut Rig, key: &str, value: Option<&str>) -> Result<(), String> {
    let (agent, key, value) = (rig.yard.dog, key.into(), value.map(Into::into));
    rig.ask(&Request::Set { id: 1, agent, key, value }).map(drop)
}

fn send(rig: &mut Rig, event: &str, payload: Option<&str>) -> Result<(), String> {
    let (agent, event, payload) = (rig.yard.dog, event.into(), payload.map(Into::into));
    rig.ask(&Request::Send { id: 1, agent, event, payload }).map(drop)
}

#[test]
fn writes_and_events_are_recorded_like_the_games_own() {
    let (mut rig, folder) = (Rig::new(DOG), tempfile::tempdir().unwrap());
    let (dog, path) = (rig.yard.dog, folder.path().join("dog.trace.ron"));
    rig.yard.runtime.record(dog, &path).unwrap();
    rig.watch(dog);
    set(&mut rig, "volume", Some("2")).unwrap();
    set(&mut rig, "bone", Some("(1, 0, 2)")).unwrap();
    set(&mut rig, "bone", None).unwrap();
    send(&mut rig, "Call", Some(r#""volume * 2""#)).unwrap();
    assert_eq!(rig.yard.tick(1), ["bark 4"]);
    rig.yard.runtime.stop_recording(dog).unwrap();
    for trace in [rig.trace(dog), std::fs::read_to_string(path).unwrap()] {
        let inputs = trace.lines().filter(|line| line.starts_with("Se"));
        assert_eq!((inputs.count(), replayed(&trace).ticks()), (4, 1));
    }
}

#[test]
fn a_bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let mut rig = Rig::new(DOG);
    let before = rig.yard.runtime.state_hash();
    for (refused, cause) in [
        (set(&mut rig, "cot", Some("true")), "did you mean `cat`?"),
        (set(&mut rig, "cat", Some("3")), "Bool"),
        (set(&mut rig, "cat", Some("(")), "closed"),
        (set(&mut rig, "volume", Some(r#""1 / volume""#)), "undefined"),
        (set(&mut rig, "volume", Some(&" ".repeat(70_000))), "the limit of 65536 bytes"),
        (send(&mut rig, "Cal", Some("1")), "did you mean `Call`?"),
        (send(&mut rig, "Call", None), "expected Float"),
        (send(&mut rig, "Whistle", Some("1")), "has no payload"),
    ] {
        assert!(refused.as_ref().unwrap_err().contains(cause), "{refused:?}");
    }
    assert_eq!(rig.yard.runtime.state_hash(), before);
}
