//! Keys that a group shares.

use ronwood::{ErrorKind, Spawn};

use crate::cost::assert_linear;
use crate::kennel::tree;
use crate::pack::Pack;

const SHARER: &str = r#"Tree(
    shared: {"n": Int(1), "seen": List(Int)},
    blackboard: {"at_once": Int},
    events: {
        "Write": On(payload: Int, run: Sequence([Set("n", "event"), Set("at_once", "n")])),
        "WriteAndUndo": On(run: Sequence([Set("n", 99), Set("n", 1)])),
        "Push": On(payload: Int, run: Push("seen", "event")),
    },
    root: Finally(Idle, If("at_once == 7", Set("n", -7))),
)"#;

const OTHER_TYPE: &str = r#"Tree(shared: {"n": Text}, root: WaitUntil("n == 'go'"))"#;

#[test]
fn the_last_change_in_spawn_order_reaches_the_group_and_no_other() {
    let mut pack = Pack::new(SHARER, &[5, 5, 5, 0]);
    pack.send(1, "Write", 3);
    pack.send(0, "Write", 2);
    pack.send(2, "Write", 1);
    pack.tick(1);
    assert_eq!(pack.all::<i64>("at_once"), [2, 3, 1, 0]);
    assert_eq!(pack.all::<i64>("n"), [3, 3, 3, 1]);
    assert_eq!(pack.runtime.get_shared::<i64>(5, "n").unwrap(), 3);
}

#[test]
fn a_change_back_to_the_old_value_still_wins() {
    let mut pack = Pack::new(SHARER, &[0, 0]);
    pack.send(0, "Write", 2);
    pack.send(1, "WriteAndUndo", ());
    pack.tick(1);
    assert_eq!(pack.all::<i64>("n"), [1, 1]);
}

#[test]
fn the_order_in_which_the_game_ticks_agents_does_not_matter() {
    let mut pack = Pack::new(SHARER, &[0, 0]);
    pack.send(0, "Write", 2);
    pack.send(1, "Write", 3);
    pack.tick_only(&[1, 0]);
    assert_eq!(pack.all::<i64>("n"), [2, 3]);
    pack.save_and_load();
    pack.tick_only(&[]);
    assert_eq!(pack.all::<i64>("n"), [3, 3]);
}

#[test]
fn the_games_later_write_wins_even_with_the_value_that_the_group_had() {
    let mut pack = Pack::new(SHARER, &[0, 0]);
    pack.send(1, "Write", 3);
    pack.tick_only(&[0, 1]);
    pack.set(0, "n", 1);
    assert_eq!(pack.all::<i64>("n"), [1, 1]);
    pack.tick(1);
    assert_eq!(pack.all::<i64>("n"), [1, 1]);
}

#[test]
fn an_edited_list_and_a_polled_tasks_output_are_shared() {
    let mut pack = Pack::new(SHARER, &[0, 0]);
    pack.send(0, "Push", 4);
    pack.tick(1);
    assert_eq!(pack.all::<Vec<i64>>("seen"), [[4], [4]]);

    let digger = tree(r#"Tree(shared: {"n": Int}, root: Dig(9, "n"))"#);
    pack.runtime.spawn(&digger, Spawn::new()).unwrap();
    pack.tick(5);
    assert_eq!(pack.all::<i64>("n"), [5, 5]);
}

#[test]
fn a_key_lasts_until_its_group_is_empty() {
    let mut pack = Pack::new(SHARER, &[5]);
    let bystander = pack.runtime.spawn(&tree("Tree(root: Idle)"), Spawn::new().group(5)).unwrap();
    pack.set(0, "n", 8);
    pack.despawn(0);
    pack.save_and_load_with(&[pack.runtime.tree(bystander).unwrap().clone()]);
    pack.spawn(5);
    assert_eq!(pack.all::<i64>("n"), [8]);

    pack.despawn(0);
    pack.runtime.set_group(bystander, 6).unwrap();
    assert_eq!(pack.runtime.get_shared::<i64>(5, "n").unwrap_err().kind(), ErrorKind::UnknownName);
    pack.spawn(5);
    assert_eq!(pack.all::<i64>("n"), [1]);
}

#[test]
fn whoever_joins_takes_the_groups_values_and_brings_none() {
    let mut pack = Pack::new(SHARER, &[5, 6, 7]);
    pack.runtime.set_shared(5, "n", 50).unwrap();
    pack.runtime.set_shared(7, "n", 70).unwrap();
    pack.runtime.set_group(pack.dogs[1], 5).unwrap();
    pack.runtime.set_group(pack.dogs[2], 8).unwrap();
    assert_eq!(pack.all::<i64>("n"), [50, 50, 1]);
    assert_eq!(pack.runtime.group(pack.dogs[2]).unwrap(), 8);

    pack.runtime.spawn(&pack.tree, Spawn::new().group(5).key("n", 51)).unwrap();
    assert_eq!(pack.all::<i64>("n"), [51, 51, 1]);
}

#[test]
fn a_reset_and_a_restore_of_one_agent_leave_shared_keys_alone() {
    let mut pack = Pack::new(SHARER, &[0, 0]);
    let saved = pack.runtime.snapshot_agent(pack.dogs[0]).unwrap();
    pack.set(1, "n", 4);
    pack.runtime.reset(pack.dogs[0], &mut pack.game).unwrap();
    assert_eq!(pack.all::<i64>("n"), [4, 4]);
    pack.runtime.restore_agent(pack.dogs[0], &saved).unwrap();
    assert_eq!(pack.all::<i64>("n"), [4, 4]);
}

#[test]
fn a_despawned_agents_cleanup_reaches_its_group() {
    let mut pack = Pack::new(SHARER, &[3, 3]);
    pack.send(0, "Write", 7);
    pack.tick(1);
    pack.despawn(0);
    pack.save_and_load();
    pack.tick(1);
    assert_eq!(pack.all::<i64>("n"), [-7]);
}

#[test]
fn a_second_type_is_refused_and_nothing_changes() {
    let mut pack = Pack::new(SHARER, &[1, 1]);
    let other = tree(OTHER_TYPE);
    let stranger = pack.runtime.spawn(&other, Spawn::new().group(2)).unwrap();
    let hash = pack.runtime.state_hash();
    let errors = [
        pack.runtime.spawn(&other, Spawn::new().group(1)).unwrap_err(),
        pack.runtime.set_group(stranger, 1).unwrap_err(),
        pack.runtime.reload_agent(pack.dogs[0], &other, &mut pack.game).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::WrongType);
        assert!(
            error.message().contains("shares `n` as Text, but group 1 has it as Int"),
            "{error}"
        );
    }
    assert_eq!(pack.runtime.state_hash(), hash);
}

#[test]
fn a_restore_onto_trees_that_now_disagree_is_refused() {
    let load = |path: &str, ty: &str| {
        let text = format!(r#"Tree(shared: {{"n": {ty}}}, root: Log("{{n}} {path}"))"#);
        ronwood::Tree::load_from(path, &ronwood::Signatures::new(), |_| Ok(text.clone().into()))
            .unwrap()
    };
    let mut pack = Pack::of(load("a.ron", "Int"), &[0]);
    pack.runtime.spawn(&load("b.ron", "Int"), Spawn::new()).unwrap();
    let (snapshot, hash) = (pack.runtime.snapshot().unwrap(), pack.runtime.state_hash());
    let error = pack.runtime.restore(&snapshot, &[load("b.ron", "Bool")]).unwrap_err();
    assert_eq!((error.kind(), pack.runtime.state_hash()), (ErrorKind::WrongType, hash));
}

#[test]
fn a_reload_of_all_members_can_retune_a_key_or_change_its_type() {
    let mut pack = Pack::new(SHARER, &[1, 1, 2]);
    pack.set(2, "n", 4);
    pack.reload(&SHARER.replace("Int(1)", "Int(2)")).unwrap();
    assert_eq!(pack.all::<i64>("n"), [2, 2, 4]);
    pack.reload(OTHER_TYPE).unwrap();
    pack.set(0, "n", "go");
    assert_eq!(pack.all::<String>("n"), ["go", "go", ""]);
}

#[test]
fn the_games_mistakes_name_the_key() {
    let mut pack = Pack::new(SHARER, &[1]);
    let error = pack.runtime.set_shared(1, "sen", 1).unwrap_err();
    assert_eq!(error.message(), "no agent of group 1 shares `sen`; did you mean `seen`?");
    assert_eq!(pack.runtime.set_shared(1, "n", true).unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(pack.runtime.get_shared::<bool>(1, "n").unwrap_err().kind(), ErrorKind::WrongType);
}

#[test]
fn the_cost_of_a_write_does_not_grow_with_other_groups_or_other_trees() {
    assert_linear(200, |size, meter| {
        let groups: Vec<u64> = (0..size as u64).collect();
        let mut pack = Pack::new(SHARER, &groups);
        let bystander = tree("Tree(root: Idle)");
        (0..size).for_each(|_| _ = pack.runtime.spawn(&bystander, Spawn::new()).unwrap());
        pack.tick(1);
        meter.measure(|| (0..size as i64).for_each(|value| pack.set(0, "n", value)));
    });
}

#[test]
fn a_write_that_will_lose_is_seen_until_the_settling_also_after_a_reload_or_a_restore() {
    let text = r#"Tree(shared: {"n": Int}, events: {"Say": On(payload: Int, run: Set("n", "event"))}, root: Idle)"#;
    let mut pack = Pack::new(text, &[0, 0]);
    let earlier = pack.runtime.snapshot_agent(pack.dogs[0]).unwrap();
    pack.send(0, "Say", 1);
    pack.send(1, "Say", 2);
    pack.tick_only(&[0, 1]);
    pack.reload(text).unwrap();
    pack.runtime.restore_agent(pack.dogs[0], &earlier).unwrap();
    assert_eq!(pack.all::<i64>("n"), [1, 2]);
    pack.tick(1);
    assert_eq!(pack.all::<i64>("n"), [2, 2]);
}
