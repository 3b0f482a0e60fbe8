use std::fs;

use ronwood::tools::debug::{Message, Reload, Request};
use ronwood::{Tree, Watcher};

use super::rig::{PATH, Rig, load, replayed};
use crate::kennel::{Yard, tasks};

fn barks(volume: u32) -> String {
    format!("Tree(root: Bark({volume}))")
}

fn push(rig: &mut Rig, text: &str) -> Result<(), String> {
    let tree = rig.yard.tree.path().to_str().unwrap().replace('\\', "/");
    rig.ask(&Request::Reload { id: 1, tree, files: vec![("dog.ron".into(), text.into())] })
        .map(drop)
}

fn reports(rig: &mut Rig) -> Vec<Reload> {
    rig.serve();
    let report = |it| if let Message::Reloaded(report) = it { Some(report) } else { None };
    rig.messages.drain(..).filter_map(report).collect()
}

#[test]
fn the_debugger_hears_what_carried_over() {
    let old = r#"Tree(blackboard: {"a": Int, "b": Int}, root: Parallel([Nap, Dig(99)]))"#;
    let new =
        r#"Tree(blackboard: {"a": Int}, root: Parallel([Nap, Subtree("../parts/wait.ron")]))"#;
    let mut rig = Rig::new(old);
    (0..30).for_each(|_| _ = rig.spawn());
    let last = rig.spawn();
    rig.watch(last);
    ["a", "b"].into_iter().for_each(|key| rig.yard.runtime.set(last, key, 1).unwrap());
    rig.frames(2);
    let files = [("dog.ron", new), ("../parts/wait.ron", "Tree(root: Idle)")];
    let files = files.map(|(path, text)| (path.into(), text.into())).into();
    rig.ask(&Request::Reload { id: 1, tree: PATH.into(), files }).unwrap();

    let [Reload { agents, disturbed, details, tick, .. }] = &reports(&mut rig)[..] else {
        panic!()
    };
    assert_eq!((*agents, *disturbed, details.len(), *tick), (32, 32, 21, 2));
    let own = details.last().unwrap();
    assert_eq!((own.agent, &*own.keys[0], &*own.lost_values[0].0), (last, "a", "b"));
    assert!(own.stopped.contains(&"Dig".into()));
    rig.frames(3);
    assert_eq!(replayed(&rig.trace(last)).ticks(), 5);
}

#[test]
fn a_tree_that_does_not_load_is_refused_and_the_old_one_runs_on() {
    let mut rig = Rig::new(&barks(1));
    assert!(push(&mut rig, "Tree(root: Howl)").unwrap_err().starts_with("ai/dog.ron:1:12"));
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/trees/guard.ron");
    assert!(push(&mut rig, &format!("Tree(root: Subtree({on_disk:?}))")).is_err());
    push(&mut rig, &barks(1)).unwrap();
    assert_eq!((reports(&mut rig).len(), rig.yard.tick(1)), (0, vec!["bark 1".into()]));

    let mut parsed = Rig::of(Yard::new(&barks(1)));
    assert!(push(&mut parsed, &barks(2)).unwrap_err().contains("has no file"));
}

#[test]
fn spawns_rollbacks_and_reloads_of_the_old_tree_follow_the_edits() {
    let mut rig = Rig::new(&barks(1));
    let checkpoint = rig.yard.runtime.checkpoint().unwrap();
    [2, 3].into_iter().for_each(|volume| push(&mut rig, &barks(volume)).unwrap());
    rig.spawn();
    assert_eq!(rig.yard.tick(1), ["bark 3", "bark 3"]);
    assert_eq!(rig.yard.runtime.edited(&rig.yard.tree), rig.yard.runtime.trees().next());

    rig.wire.ends().is_closed = true;
    rig.yard.runtime.rollback(&checkpoint).unwrap();
    rig.serve();
    assert_eq!(rig.yard.tick(1), ["bark 3"]);

    let yard = &mut rig.yard;
    assert_eq!(yard.runtime.reload(&yard.tree, &load(&barks(4)), &mut yard.game).unwrap().len(), 1);
    rig.serve();
    assert_eq!(rig.yard.tick(1), ["bark 4"]);
    assert_eq!(rig.yard.runtime.edited(&rig.yard.tree), None);
}

#[test]
fn a_watcher_keeps_the_agents_that_the_debugger_has_moved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dog.ron");
    fs::write(&path, barks(1)).unwrap();
    let mut rig = Rig::of(Yard::of(Tree::load(&path, tasks().signatures()).unwrap()));
    let mut watcher = Watcher::new().unwrap();
    watcher.watch(&rig.yard.tree).unwrap();

    push(&mut rig, &barks(2)).unwrap();
    for volume in [2, 3] {
        fs::write(&path, barks(volume)).unwrap();
        crate::watching::next_reload(&mut watcher, &mut rig.yard).unwrap();
        assert_eq!(
            (reports(&mut rig).len(), rig.yard.tick(1)),
            (1, vec![format!("bark {volume}")])
        );
    }
}

#[test]
fn a_game_that_switches_between_two_trees_keeps_their_edits() {
    let mut rig = Rig::new(&barks(1));
    let cat = Tree::load_from("cat.ron", tasks().signatures(), |_| Ok(barks(9).into())).unwrap();
    push(&mut rig, &barks(2)).unwrap();
    let (dog, tree, yard) = (rig.yard.dog, rig.yard.tree.clone(), &mut rig.yard);
    for _ in 0..2 {
        yard.runtime.reload(&tree, &cat, &mut yard.game).unwrap();
        assert_eq!(yard.tick(1), ["bark 9"]);
        yard.runtime.reload(&cat, &tree, &mut yard.game).unwrap();
        assert_eq!(yard.tick(1), ["bark 2"]);
    }
    yard.runtime.reload_agent(dog, &cat, &mut yard.game).unwrap();
    yard.runtime.reload_agent(dog, &tree, &mut yard.game).unwrap();
    assert_eq!(yard.tick(1), ["bark 2"]);
}

#[test]
fn a_game_that_is_saved_after_an_edit_is_restored_onto_that_edit() {
    let mut rig = Rig::new("Tree(root: Idle)");
    push(&mut rig, r#"Tree(blackboard: {"bones": Int}, root: Dig(99))"#).unwrap();
    let yard = &mut rig.yard;
    yard.set("bones", 3);
    yard.tick(2);
    let snapshot = yard.runtime.snapshot().unwrap();
    yard.runtime.restore(&snapshot, std::slice::from_ref(&yard.tree)).unwrap();
    rig.serve();
    assert_eq!((rig.yard.get::<i64>("bones"), rig.yard.tick(1)), (3, vec!["dig 3".into()]));
}

#[test]
fn a_rollback_to_an_edit_that_the_game_has_replaced_leaves_no_agent_on_it() {
    let mut rig = Rig::new(&barks(1));
    push(&mut rig, &barks(2)).unwrap();
    let checkpoint = rig.yard.runtime.checkpoint().unwrap();
    for volume in [3, 4] {
        let yard = &mut rig.yard;
        let old = std::mem::replace(&mut yard.tree, load(&barks(volume)));
        yard.runtime.reload(&old, &yard.tree, &mut yard.game).unwrap();
        yard.runtime.rollback(&checkpoint).unwrap();
        rig.serve();
        assert_eq!(rig.yard.tick(1), [format!("bark {volume}")]);
    }
}
