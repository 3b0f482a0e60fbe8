//! A save game after the game has been patched.

use std::path::Path;

use ronwood::{
    Context, Entity, Patch, Progress, Runtime, Signature, Snapshot, Spawn, Task, Tasks, Tree, Value,
};

use crate::kennel::{DT, NOTHING, Yard, tasks, tree};
use crate::pack::Pack;

const OLD: &str =
    r#"Tree(blackboard: {"bone": Vec3, "age": Int}, root: Sequence([Fetch("bone"), Bark, Idle]))"#;

fn at(path: &str, text: &str) -> Tree {
    Tree::load_from(path, tasks().signatures(), |_: &Path| Ok(text.into())).unwrap()
}

/// A dog of `dog.ron` that is fetching.
fn saved(text: &str, key: &str) -> (Yard, Snapshot) {
    let mut yard = Yard::of(at("dog.ron", text));
    yard.set(key, [1.0, 0.0, 0.0]);
    yard.set("age", 7);
    yard.tick(1);
    let snapshot = yard.runtime.snapshot().unwrap();
    yard.runtime = Runtime::new(tasks());
    (yard, snapshot)
}

#[test]
fn a_restore_reports_stopped_tickets_and_lost_values() {
    let (mut yard, snapshot) = saved(OLD, "bone");
    let new = at("dog.ron", &OLD.replace("bone", "toy"));
    let kept = yard.runtime.restore(&snapshot, &[new]).unwrap().remove(0);
    assert_eq!(kept.stopped_tickets(), yard.game.tickets);
    assert_eq!(kept.lost_values(), [("bone".into(), Value::Vec3([1.0, 0.0, 0.0]))]);
    assert!(!yard.runtime.is_running(yard.game.tickets[0]) && !kept.is_skipped());
}

#[test]
fn a_renamed_key_keeps_its_value_and_its_nodes_in_saves_from_before_and_after() {
    let renamed = OLD.replace("bone", "toy");
    let new = at("dog.ron", &renamed.replace("Bark", "Bark(2)"));
    let patch = Patch::new().rename_key(&new, "bone", "toy");
    for (mut yard, snapshot) in [saved(OLD, "bone"), saved(&renamed, "toy")] {
        let kept = yard
            .runtime
            .restore_with(&snapshot, std::slice::from_ref(&new), &patch)
            .unwrap()
            .remove(0);
        assert!(kept.lost_values().is_empty() && kept.stopped().is_empty(), "{kept}");
        assert_eq!(yard.get::<[f32; 3]>("toy"), [1.0, 0.0, 0.0]);
        assert_eq!(yard.tick(1), NOTHING);
        yard.runtime.finish(yard.game.tickets[0], true).unwrap();
        assert_eq!(yard.tick(1), ["bark 2"]);
    }
}

#[test]
fn one_list_of_renames_serves_saves_of_every_age() {
    let text = |keys: &[&str]| {
        let declared =
            keys.iter().map(|key| format!("{key:?}: Int")).collect::<Vec<_>>().join(", ");
        format!(r#"Tree(blackboard: {{{declared}}}, root: Dig("{} + 9"))"#, keys[0])
    };
    // `gold` became `purse` and then `bank`, and then a new `gold` was added.
    let today = at("dog.ron", &text(&["bank", "gold"]).replace("9", "8"));
    let patch =
        Patch::new().rename_key(&today, "gold", "purse").rename_key(&today, "purse", "bank");
    for keys in [&["gold"][..], &["purse"], &["bank"]] {
        let mut yard = Yard::of(at("dog.ron", &text(keys)));
        yard.set(keys[0], 500);
        let snapshot = yard.runtime.snapshot().unwrap();
        // A second load of the file is the same tree to a patch.
        let trees = [at("dog.ron", &text(&["bank", "gold"]))];
        let kept = yard.runtime.restore_with(&snapshot, &trees, &patch).unwrap().remove(0);
        assert_eq!(
            (yard.get::<i64>("bank"), yard.get::<i64>("gold"), kept.lost_values().len()),
            (500, 0, 0)
        );
    }

    let mut yard = Yard::of(at("dog.ron", &text(&["bank", "gold"])));
    yard.set("bank", 500);
    yard.set("gold", 3);
    let snapshot = yard.runtime.snapshot_agent(yard.dog).unwrap();
    yard.runtime.reload_agent(yard.dog, &today, &mut yard.game).unwrap();
    yard.runtime.restore_agent_with(yard.dog, &snapshot, &patch).unwrap();
    assert_eq!((yard.get::<i64>("bank"), yard.get::<i64>("gold")), (500, 3));
}

#[test]
fn a_key_of_a_snapshot_of_version_1_is_renamed() {
    let text = std::fs::read_to_string("tests/formats/v1/dog.ron").unwrap();
    let snapshot: Snapshot =
        serde_json::from_slice(&std::fs::read("tests/formats/v1/snapshot.json").unwrap()).unwrap();
    let read = |path: &Path| Ok(std::fs::read_to_string(path)?.replace("bone", "toy").into());
    let today = Tree::load_from("tests/formats/v1/dog.ron", tasks().signatures(), read).unwrap();
    let patch = Patch::new().rename_key(&today, "bone", "toy");
    let kept = Runtime::new(tasks()).restore_with(&snapshot, &[today], &patch).unwrap().remove(0);
    assert!(
        text.contains("bone") && kept.stopped().is_empty() && kept.lost_values().is_empty(),
        "{kept}"
    );
}

#[test]
fn a_value_that_the_groups_replaces_is_lost_and_so_is_an_event_without_a_handler() {
    let old = r#"Tree(blackboard: {"a": Int}, events: {"Paid": On(payload: Int, run: Success)}, root: Idle)"#;
    let new = at("dog.ron", &old.replace("blackboard", "shared").replace("Paid", "Tipped"));
    for is_reload in [true, false] {
        let mut pack = Pack::of(at("dog.ron", old), &[0, 0]);
        pack.set(0, "a", 1);
        pack.set(1, "a", 2);
        pack.send(1, "Paid", 500);
        let report = match is_reload {
            true => pack.runtime.reload(&pack.tree, &new, &mut pack.game),
            false => {
                pack.runtime.restore(&pack.runtime.snapshot().unwrap(), std::slice::from_ref(&new))
            }
        };
        let report = report.unwrap();
        assert_eq!((pack.all::<i64>("a"), report[0].lost_values().len()), (vec![1, 1], 0));
        assert_eq!(
            report[1].lost_values(),
            [("Paid".into(), Value::Int(500)), ("a".into(), Value::Int(2))]
        );
        assert!(report[1].keys().is_empty() && report[1].to_string().ends_with("lost Paid, a"));
    }
}

#[test]
fn a_patch_with_a_slip_is_refused_and_changes_nothing() {
    let (mut yard, snapshot) = saved(OLD, "bone");
    let new = at("dog.ron", &OLD.replace("bone", "ball"));
    let hash = yard.runtime.state_hash();
    let mut refusal = |patch| {
        yard.runtime.restore_with(&snapshot, std::slice::from_ref(&new), &patch).unwrap_err()
    };
    assert_eq!(
        refusal(Patch::new().rename_key(&new, "bone", "bal")).message(),
        "cannot rename `bone` to `bal` in dog.ron: it has no such key; did you mean `ball`?"
    );
    assert_eq!(yard.runtime.state_hash(), hash);
}

#[test]
fn a_renamed_tree_takes_its_agents() {
    let (mut yard, snapshot) = saved(OLD, "bone");
    let hound = at("hound.ron", &OLD.replace("Bark", "Nap"));
    assert!(yard.runtime.restore(&snapshot, std::slice::from_ref(&hound)).is_err());
    yard.runtime
        .restore_with(&snapshot, &[], &Patch::new().rename_tree("dog.ron", &hound))
        .unwrap();
    assert!(
        *yard.runtime.tree(yard.dog).unwrap() == hound
            && yard.runtime.is_running(yard.game.tickets[0])
    );
}

#[test]
fn agents_whose_tree_is_gone_can_be_skipped() {
    let mut yard = Yard::of(at("dog.ron", OLD));
    let cat_tree = at("cat.ron", "Tree(root: Nap)");
    let cat = yard.runtime.spawn(&cat_tree, Spawn::new()).unwrap();
    yard.set("bone", [1.0, 0.0, 0.0]);
    yard.tick(1);
    let snapshot = yard.runtime.snapshot().unwrap();
    yard.runtime = Runtime::new(tasks());
    let trees = [cat_tree];
    let report =
        yard.runtime.restore_with(&snapshot, &trees, &Patch::new().skip_missing_trees()).unwrap();
    assert_eq!(report.iter().map(|it| it.is_skipped()).collect::<Vec<_>>(), [true, false]);
    assert_eq!(
        (report[0].stopped_tickets(), report[0].lost_values().len()),
        (&yard.game.tickets[..], 1)
    );
    assert_eq!(yard.runtime.agents().collect::<Vec<_>>(), [cat]);

    let kitten = yard.runtime.spawn(&trees[0], Spawn::new()).unwrap();
    assert!(kitten != yard.dog && yard.runtime.inspect(yard.dog).is_err());
    yard.runtime.restore(&yard.runtime.snapshot().unwrap(), &trees).unwrap();
}

#[test]
fn entities_get_their_new_ids_in_keys_events_claims_and_groups() {
    let text = r#"Tree(
        blackboard: {"friends": List(Entity), "guarded": Entity, "heard": Entity},
        shared: {"leader": Entity},
        events: {"Call": On(payload: Entity, run: Set("heard", "event"))},
        root: Claim("ward", "friends", Idle, "guarded"),
    )"#;
    let mut pack = Pack::of(at("dog.ron", text), &[3, 3]);
    pack.set(0, "friends", vec![Entity(2), Entity(9)]);
    pack.set(0, "leader", Entity(1));
    pack.tick(2);
    pack.send(1, "Call", Entity(1));
    let snapshot = pack.runtime.snapshot().unwrap();

    let new = at("dog.ron", &text.replace("leader", "chief"));
    let patch = Patch::new().map_entities([(Entity(1), Entity(2)), (Entity(2), Entity(20))]);
    pack.runtime
        .restore_with(
            &snapshot,
            std::slice::from_ref(&new),
            &patch.rename_key(&new, "leader", "chief"),
        )
        .unwrap();
    pack.set(1, "friends", vec![Entity(20), Entity(9)]);
    pack.tick(2);
    assert_eq!(pack.runtime.entity(pack.dogs[1]).unwrap(), Entity(20));
    assert_eq!(pack.all::<Entity>("guarded"), [Entity(20), Entity(9)]);
    assert_eq!(pack.all::<Entity>("chief"), [Entity(2); 2]);
    assert_eq!(pack.all::<Option<Entity>>("heard"), [None, Some(Entity(2))]);
}

#[test]
fn entities_get_their_new_ids_in_a_tasks_state() {
    struct Follow;

    impl Task<Vec<Entity>> for Follow {
        type State = Option<Entity>;

        fn update(
            &self,
            whom: &mut Option<Entity>,
            _: &mut Context<'_>,
            seen: &mut Vec<Entity>,
        ) -> Progress {
            seen.push(*whom.get_or_insert(Entity(5)));
            Progress::Running
        }
    }

    let (mut tasks, mut seen) = (Tasks::new(), Vec::new());
    tasks.lasting(Signature::new("Follow"), Follow);
    let mut runtime = Runtime::new(tasks);
    runtime
        .spawn(&Tree::parse("Tree(root: Follow)", runtime.signatures()).unwrap(), Spawn::new())
        .unwrap();
    runtime.tick(DT, &mut seen).unwrap();
    let snapshot = runtime.snapshot().unwrap();
    let pair = Patch::new().map_entities([(Entity(5), Entity(6))]);
    let others = |patch: Patch| patch.map_other_entities(|old| Entity(old.0 + 100));
    for patch in [pair.clone(), others(pair), others(Patch::new()), Patch::new()] {
        runtime.restore_with(&snapshot, &[], &patch).unwrap();
        runtime.tick(DT, &mut seen).unwrap();
    }
    assert_eq!(seen, [5, 6, 6, 105, 5].map(Entity));
}

#[test]
fn a_reload_reports_the_tickets_that_it_halted() {
    let mut yard = Yard::of(tree(OLD));
    yard.set("bone", [1.0, 0.0, 0.0]);
    yard.tick(1);
    assert_eq!(yard.reload("Tree(root: Nap)").stopped_tickets(), yard.game.tickets);
}
