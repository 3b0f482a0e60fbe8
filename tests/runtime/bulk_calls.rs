//! Writing a key of many agents, and listing those whose key has changed.

use ronwood::{ErrorKind, Key, KeyTracker, Spawn, Value};

use crate::cost::heap::count;
use crate::kennel::tree;
use crate::pack::Pack;

const TREE: &str = r#"Tree(
    blackboard: {"cat": Bool, "mood": Enum(["Calm", "Cross"]), "n": Int},
    shared: {"hungry": Bool},
    root: Forever(Priority([
        When("cat", Sequence([Set("mood", "Cross"), Idle])),
        Sequence([Set("mood", "Calm"), Idle]),
    ])),
)"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mood {
    Calm,
    Cross,
}

ronwood::impl_enum!(Mood { Calm, Cross });

/// Each dog by its place in the pack.
fn changes(pack: &Pack, tracker: &mut KeyTracker<Mood>) -> Vec<(usize, Mood)> {
    let place = |agent| pack.dogs.iter().position(|&dog| dog == agent).unwrap();
    pack.runtime
        .changes(tracker)
        .unwrap()
        .iter()
        .map(|&(agent, mood)| (place(agent), mood))
        .collect()
}

#[test]
fn set_each_does_what_set_does_for_each() {
    let other = tree(
        r#"Tree(blackboard: {"n": Int, "cat": Bool(true)}, shared: {"hungry": Bool}, root: Idle)"#,
    );
    let hashes = [true, false].map(|in_bulk| {
        let mut pack = Pack::new(TREE, &[0; 70]);
        pack.dogs.insert(9, pack.runtime.spawn(&other, Spawn::new()).unwrap());
        let round = |round: usize| {
            for key in ["cat", "hungry"] {
                let writes =
                    pack.dogs.iter().enumerate().map(|(at, &dog)| (dog, at % (round / 2 + 2) == 0));
                match in_bulk {
                    true => pack.runtime.set_each(key, writes).unwrap(),
                    false => writes.for_each(|(dog, on)| pack.runtime.set(dog, key, on).unwrap()),
                }
            }
            pack.tick(1);
            pack.runtime.state_hash()
        };
        (0..8).map(round).collect::<Vec<_>>()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn set_each_gives_the_first_refusal_and_makes_the_other_writes() {
    let mut pack = Pack::new(TREE, &[0; 4]);
    let writes: Vec<_> = pack.dogs.iter().map(|&dog| (dog, 7)).collect();
    pack.despawn(1);
    assert_eq!(pack.runtime.set_each("n", writes.clone()).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(pack.all::<i64>("n"), [7; 3]);
    assert_eq!(
        pack.runtime.set_each("cat", writes.clone()).unwrap_err().kind(),
        ErrorKind::WrongType
    );
    assert_eq!(pack.runtime.set_each("m", writes).unwrap_err().kind(), ErrorKind::UnknownName);
}

#[test]
fn a_write_of_the_declared_value_still_counts_as_a_write() {
    let mut pack = Pack::new(TREE, &[0; 3]);
    pack.runtime.set_each("n", pack.dogs[..2].iter().map(|&dog| (dog, 0))).unwrap();
    pack.reload(&TREE.replace(r#""n": Int"#, r#""n": Int(5)"#)).unwrap();
    assert_eq!(pack.all::<i64>("n"), [0, 0, 5]);
}

#[test]
fn a_write_of_the_same_bytes_with_another_type_is_refused() {
    let mut pack = Pack::new(TREE, &[0; 2]);
    (0..2).for_each(|dog| pack.set(dog, "n", 0));
    let writes = pack.dogs.iter().zip([Value::Int(0), Value::Bool(false)]);
    let refused = pack.runtime.set_each("n", writes.map(|(&dog, value)| (dog, value)));
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(pack.runtime.set(pack.dogs[0], "n", 0.0).unwrap_err().kind(), ErrorKind::WrongType);
}

#[test]
fn the_last_write_to_an_agent_stands() {
    let mut pack = Pack::new(r#"Tree(blackboard: {"n": Int, "name": Text}, root: Idle)"#, &[0; 20]);
    let thrice = || (0..3).flat_map(|round| pack.dogs.iter().map(move |&dog| (dog, round % 2)));
    let (numbers, names) = (thrice(), thrice().map(|(dog, it)| (dog, ["even", "odd"][it])));
    pack.runtime.set_each("n", numbers).unwrap();
    pack.runtime.set_each("name", names).unwrap();
    assert_eq!(pack.all::<i64>("n"), [0; 20]);
    assert_eq!(pack.all::<String>("name"), ["even"; 20]);
}

#[test]
fn a_tracker_lists_each_change_once_whatever_made_it() {
    let (mut pack, mut moods) = (Pack::new(TREE, &[0; 2]), KeyTracker::new(Key::new("mood")));
    pack.runtime.spawn(&tree("Tree(root: Idle)"), Spawn::new()).unwrap();
    assert_eq!(changes(&pack, &mut moods), [(0, Mood::Calm), (1, Mood::Calm)]);
    pack.tick(1);
    let calm = pack.runtime.checkpoint().unwrap();
    pack.set(1, "cat", true);
    assert_eq!(changes(&pack, &mut moods), []);
    pack.tick(1);
    assert_eq!(changes(&pack, &mut moods), [(1, Mood::Cross)]);
    assert_eq!(changes(&pack, &mut moods), []);

    pack.runtime.rollback(&calm).unwrap();
    pack.set(0, "mood", Mood::Cross);
    assert_eq!(changes(&pack, &mut moods), [(0, Mood::Cross), (1, Mood::Calm)]);
    pack.despawn(1);
    pack.spawn(0);
    pack.save_and_load_with(&pack.runtime.trees().cloned().collect::<Vec<_>>());
    assert_eq!(changes(&pack, &mut moods), [(1, Mood::Calm)]);
}

#[test]
fn an_agent_that_a_rollback_brings_back_or_lets_spawn_again_is_new_to_a_tracker() {
    let (mut pack, mut moods) = (Pack::new(TREE, &[0; 2]), KeyTracker::new(Key::new("mood")));
    let (two, dogs) = (pack.runtime.checkpoint().unwrap(), pack.dogs.clone());
    pack.spawn(0);
    assert_eq!(changes(&pack, &mut moods).len(), 3);
    pack.despawn(1);
    assert_eq!(changes(&pack, &mut moods), []);

    pack.runtime.rollback(&two).unwrap();
    pack.dogs = dogs;
    assert_eq!(changes(&pack, &mut moods), [(1, Mood::Calm)]);
    pack.spawn(0);
    assert_eq!(changes(&pack, &mut moods), [(2, Mood::Calm)]);
}

#[test]
fn a_value_that_does_not_fit_is_an_error_and_no_change_is_lost() {
    let mut pack = Pack::new(&TREE.replace(r#""Cross"])"#, r#""Cross", "Odd"])"#), &[0; 2]);
    let mut moods = KeyTracker::new(Key::new("mood"));
    pack.set(1, "mood", "Odd");
    assert!(pack.runtime.changes(&mut moods).unwrap_err().message().contains("Odd"));
    pack.set(1, "mood", Mood::Cross);
    assert_eq!(changes(&pack, &mut moods), [(0, Mood::Calm), (1, Mood::Cross)]);
}

#[test]
fn a_frame_with_a_tracker_and_a_hash_allocates_nothing() {
    let mut pack = Pack::new(&TREE.replace(r#"shared: {"hungry": Bool},"#, ""), &[0; 9]);
    let mut moods = KeyTracker::<Mood>::new(Key::new("mood"));
    let mut frame = |cat| {
        pack.runtime.set_each("cat", pack.dogs.iter().map(|&dog| (dog, cat))).unwrap();
        pack.tick(1);
        pack.runtime.state_hash();
        assert_eq!(pack.runtime.changes(&mut moods).unwrap().len(), 9);
    };
    [true, false].into_iter().for_each(&mut frame);
    assert_eq!(count(|| frame(true)).calls, 0);
}
