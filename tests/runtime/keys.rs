use ronwood::{Entity, ErrorKind, Key, Output, Text, Value};

use crate::kennel::{NOTHING, Yard};
use crate::pack::Pack;

const KEYS: &str = r#"Tree(
    blackboard: {"cat": Bool, "n": Int, "speed": Float(2.5), "name": Text, "mood": Enum(["Calm", "Cross"]),
        "bone": Vec3, "friend": Entity, "pack": List(Entity), "marks": List(Float)},
    events: {"Ping": On(run: Set("n", "n + 1")), "Thrown": On(payload: Vec3, run: Set("bone", "event"))},
    root: Priority([When("cat", Sequence([Bark, Idle])), Idle]),
)"#;

#[test]
fn every_type_is_written_and_read_back() {
    const SPEED: Key<f32> = Key::new("speed");
    let mut yard = Yard::new(KEYS);
    assert_eq!(yard.runtime.get(yard.dog, SPEED).unwrap(), 2.5);
    yard.set("speed", 3);
    yard.set("name", "Rex");
    yard.set("mood", "Cross");
    yard.set("bone", [1.0, 0.0, 2.0]);
    yard.set("friend", Entity(u64::MAX));
    yard.set("pack", vec![Entity(1), Entity(2)]);
    yard.set("marks", vec![1, 2]);
    assert_eq!(yard.runtime.get(yard.dog, SPEED).unwrap(), 3.0);
    assert_eq!(yard.get::<String>("name"), "Rex");
    assert_eq!(yard.get::<Value>("mood"), Value::Enum("Cross".into()));
    assert_eq!(yard.get::<[f32; 3]>("bone"), [1.0, 0.0, 2.0]);
    assert_eq!(yard.get::<Entity>("friend"), Entity(u64::MAX));
    assert_eq!(yard.get::<Vec<Entity>>("pack"), [Entity(1), Entity(2)]);
    assert_eq!(yard.get::<Value>("marks"), vec![1.0, 2.0].into());

    for key in ["bone", "speed", "mood"] {
        yard.runtime.clear(yard.dog, key).unwrap();
    }
    assert_eq!(yard.get::<Option<[f32; 3]>>("bone"), None);
    assert_eq!((yard.get::<f32>("speed"), yard.get::<Text>("mood")), (0.0, "Calm".into()));
}

#[test]
fn a_refused_write_names_its_cause_and_changes_nothing() {
    let mut yard = Yard::new(KEYS);
    let before = yard.runtime.state_hash();
    let refused: [(&str, Value, &str); 8] = [
        ("sped", 1.0.into(), "has no key `sped`; did you mean `speed`?"),
        ("speed", true.into(), "cannot write `speed`: expected Float, found true"),
        ("speed", f32::NAN.into(), "NaN is not finite"),
        ("bone", [0.0, f32::INFINITY, 0.0].into(), "is not finite"),
        ("n", 1.5.into(), "expected Int, found 1.5"),
        ("mood", "Happy".into(), "\"Happy\" is not a variant"),
        ("pack", vec![None::<Entity>].into(), "cannot be unset"),
        ("pack", vec![Entity(1); 65_536].into(), "at most 65535 elements"),
    ];
    for (key, value, message) in refused {
        let error = yard.runtime.set(yard.dog, key, value).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
    assert_eq!(yard.runtime.state_hash(), before);
    let unset = yard.runtime.get::<Entity>(yard.dog, "friend").unwrap_err();
    assert!(unset.message().ends_with("it is unset; read it as an `Option`"), "{unset}");
}

#[test]
fn only_a_change_to_a_watched_key_wakes_an_agent() {
    let mut yard = Yard::new(KEYS);
    yard.tick(1);
    yard.set("cat", false);
    yard.set("speed", 9.0);
    assert_eq!(yard.runtime.awake(), 0);
    yard.set("cat", true);
    assert_eq!(yard.runtime.awake(), 1);
    assert_eq!(yard.tick(1), ["bark 1"]);
    assert_eq!(yard.runtime.awake(), 0);
}

#[test]
fn a_root_that_fails_without_doing_anything_sleeps() {
    let mut yard = Yard::new(r#"Tree(blackboard: {"cat": Bool}, root: When("cat", Bark))"#);
    assert_eq!(yard.tick(3), NOTHING);
    assert_eq!(yard.runtime.awake(), 0);
    yard.set("cat", true);
    assert_eq!(yard.tick(2), ["bark 1", "bark 1"]);
}

#[test]
fn events_are_checked_and_limited() {
    let Yard { mut runtime, mut game, dog, .. } = Yard::new(KEYS);
    assert_eq!(runtime.send(dog, "Pong", ()).unwrap_err().kind(), ErrorKind::UnknownName);
    assert_eq!(runtime.send(dog, "Ping", 1).unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(runtime.send(dog, "Thrown", "far").unwrap_err().kind(), ErrorKind::WrongType);
    (0..4096).for_each(|_| runtime.send(dog, "Ping", ()).unwrap());
    assert_eq!(runtime.send(dog, "Ping", ()).unwrap_err().kind(), ErrorKind::Limit);
    runtime.tick(crate::kennel::DT, &mut game).unwrap();
    assert_eq!(runtime.get::<i64>(dog, "n").unwrap(), 4096);
}

#[test]
fn emits_and_logs_are_drained_in_order() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"name": Text("Rex"), "bone": Vec3},
            root: Sequence([Emit("Hello", "1 + 2"), Log("{name} has {bone}"), Idle]))"#,
    );
    yard.tick(2);
    let outputs: Vec<_> = yard.runtime.drain().collect();
    assert!(
        matches!(&outputs[..], [Output::Emit { name, value: Value::Int(3), .. }, Output::Log { text, .. }]
        if *name == "Hello" && *text == "Rex has unset"),
        "{outputs:?}"
    );
    assert_eq!(yard.runtime.drain().count(), 0);
}

/// A tree that emits the name of each key that has its `test`.
fn one_test_for_each(keys: &[(String, &str, &str)]) -> String {
    let declared = keys.iter().map(|(name, ty, _)| format!("{name:?}: {ty},"));
    let tests = keys.iter().map(|(name, _, test)| {
        format!(r#"AlwaysSucceed(Sequence([Check("{name}{test}"), Emit("{name}")])),"#)
    });
    let (declared, tests): (String, String) = (declared.collect(), tests.collect());
    format!("Tree(blackboard: {{{declared}}}, root: Sequence([{tests} Yield]))")
}

#[test]
fn keys_stay_apart_however_many_there_are_of_each_size() {
    let large = format!("Enum({:?})", (0..300).map(|it| format!("V{it}")).collect::<Vec<_>>());
    let kinds: [(&str, &str, Value); 5] = [
        ("Bool", "", true.into()),
        (r#"Enum(["A", "B"])"#, " == B", Value::Enum("B".into())),
        (&large, " == V256", Value::Enum("V256".into())),
        ("Float", " < 0", (-1.5).into()),
        ("Int", " < 0", (-1).into()),
    ];
    for bools in 0..18 {
        for others in [&[1, 2, 3, 3, 4][..], &[4, 4], &[]] {
            let picked: Vec<_> =
                others.iter().chain(&[0; 18][..=bools]).map(|&it| &kinds[it]).collect();
            let keys: Vec<_> = picked
                .iter()
                .enumerate()
                .map(|(at, kind)| (format!("k{at}"), kind.0, kind.1))
                .collect();
            let mut pack = Pack::new(&one_test_for_each(&keys), &vec![0; keys.len()]);
            for (dog, (name, ..)) in keys.iter().enumerate() {
                pack.set(dog, name, picked[dog].2.clone());
            }
            pack.save_and_load();
            pack.tick(1);
            let name = |output| match output {
                Output::Emit { name, .. } => name,
                other => panic!("{other:?}"),
            };
            let emitted: Vec<_> = pack.runtime.drain().map(name).collect();
            assert_eq!(emitted.len(), keys.len(), "{emitted:?}");
            for (dog, (name, ..)) in keys.iter().enumerate() {
                assert_eq!(emitted[dog].as_str(), name);
                assert_eq!(pack.all::<Value>(name)[dog], picked[dog].2);
            }
        }
    }
}
