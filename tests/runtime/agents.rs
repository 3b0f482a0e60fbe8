use ronwood::{AgentId, Entity, ErrorKind, Runtime, Signature, Spawn, Status, Tasks};

use crate::kennel::{DT, Kennel, Yard, tasks, tree};

#[test]
fn agents_run_in_spawn_order_whatever_has_been_despawned() {
    let (mut runtime, mut game, tree) =
        (Runtime::new(tasks()), Kennel::default(), tree("Tree(root: Bark)"));
    let spawn = |runtime: &mut Runtime<_>, id| {
        runtime.spawn(&tree, Spawn::new().entity(Entity(id))).unwrap()
    };
    let first: Vec<_> = (1..=5).map(|id| spawn(&mut runtime, id)).collect();
    for index in [0, 3, 1] {
        runtime.despawn(first[index], &mut game).unwrap();
    }
    spawn(&mut runtime, 6);
    runtime.tick(DT, &mut game).unwrap();
    assert_eq!(game.calls, ["3: bark 1", "5: bark 1", "6: bark 1"]);
    for stale in [first[0], first[1], first[3], AgentId::from_bits(0), AgentId::from_bits(u64::MAX)]
    {
        assert_eq!(runtime.despawn(stale, &mut game).unwrap_err().kind(), ErrorKind::Stale);
    }
    assert_eq!(runtime.agents().count(), 3);
}

#[test]
fn despawning_halts_tasks_and_runs_cleanups() {
    let mut yard = Yard::new("Tree(root: Finally(Parallel([Dig(9), Fetch((1, 0, 0))]), Bark))");
    yard.tick(1);
    yard.runtime.despawn(yard.dog, &mut yard.game).unwrap();
    assert_eq!(yard.tick(2), ["halt dig 1", "halt fetch", "bark 1"]);
    assert_eq!(yard.runtime.trees().count(), 0);
}

#[test]
fn a_reset_halts_and_forgets() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"n": Int(4)}, root: Sequence([Once(Bark), Set("n", 9), Cooldown(60, Fetch((1, 0, 0)))]))"#,
    );
    let first = yard.tick(1);
    yard.runtime.reset(yard.dog, &mut yard.game).unwrap();
    assert_eq!((yard.tick(0), yard.get::<i64>("n")), (vec!["halt fetch".to_owned()], 4));
    assert_eq!(yard.runtime.status(yard.dog).unwrap(), None);
    assert_eq!(yard.tick(1), first);
    assert_eq!(yard.runtime.status(yard.dog).unwrap(), Some(Status::Running));
    assert!(!yard.runtime.is_running(yard.game.tickets[0]));
}

#[test]
fn a_tree_needs_the_tasks_that_it_was_checked_against() {
    let tree = tree("Tree(root: Sequence([Wait(1), Bark]))");
    let missing = Runtime::new(Tasks::<()>::new()).spawn(&tree, Spawn::new()).unwrap_err();
    assert_eq!(missing.message(), "<tree>:1:31: task `Bark` is not among the runtime's tasks");
    let mut other = Tasks::<()>::new();
    other.instant(Signature::new("Bark"), |_, ()| true);
    assert_eq!(
        Runtime::new(other).spawn(&tree, Spawn::new()).unwrap_err().kind(),
        ErrorKind::Unbound
    );
}

#[test]
fn a_refused_spawn_leaves_no_trace() {
    let mut yard = Yard::new("Tree(root: Idle)");
    let before = yard.runtime.state_hash();
    assert!(yard.runtime.spawn(&yard.tree, Spawn::new().key("nothing", 1)).is_err());
    assert_eq!((yard.runtime.state_hash(), yard.runtime.agents().count()), (before, 1));
}

/// Recordings depend on these.
#[test]
fn random_draws_are_pinned() {
    let text = r#"Tree(blackboard: {"heads": Int, "scent": Float}, root: Sequence([
        Sniff(1, "scent"), Set("heads", "heads * 2"), Chance(0.5), Set("heads", "heads + 1")]))"#;
    let mut yard = Yard::new(text);
    let seeded = yard.runtime.spawn(&yard.tree, Spawn::new().seed(42)).unwrap();
    yard.tick(32);
    let drawn = |agent| {
        (
            yard.runtime.get::<i64>(agent, "heads").unwrap(),
            yard.runtime.get::<f32>(agent, "scent").unwrap(),
        )
    };
    assert_eq!(
        [drawn(yard.dog), drawn(seeded)],
        [(508_465_829, 0.424_426_9), (1_639_562_555, 0.917_621_43)]
    );
}

#[test]
fn an_observer_sees_why_a_node_failed() {
    let mut yard = Yard::new(r#"Tree(blackboard: {"bone": Vec3}, root: Fetch("bone"))"#);
    yard.runtime.observe(yard.dog, true).unwrap();
    yard.tick(1);
    let seen: Vec<String> = yard.runtime.observations().map(|seen| seen.to_string()).collect();
    assert_eq!(seen, ["<tree>:1:40: Fetch started", "<tree>:1:40: Fetch failed: `bone` is unset"]);
}

#[test]
fn an_observer_sees_no_write_to_an_events_count_or_payload() {
    let mut yard =
        Yard::new(r#"Tree(events: {"Ping": On(payload: Int, run: Success)}, root: Idle)"#);
    yard.tick(1);
    yard.runtime.observe(yard.dog, true).unwrap();
    yard.runtime.send(yard.dog, "Ping", 7).unwrap();
    yard.tick(1);
    let seen: Vec<String> = yard.runtime.observations().map(|seen| seen.to_string()).collect();
    let handler = ["<tree>:1:45: Success started", "<tree>:1:45: Success succeeded"];
    assert_eq!(seen, [["the game sent `Ping`", "handling `Ping`"], handler].concat());
}

#[test]
fn a_profile_counts_each_nodes_calls() {
    let mut yard = Yard::new("Tree(root: Sequence([Bark, Dig(3), Idle]))");
    yard.runtime.set_profiling(true);
    yard.tick(10);
    let profile = yard.runtime.profile();
    let mut calls: Vec<_> = profile.iter().map(|node| (node.name(), node.calls())).collect();
    calls.sort_unstable();
    assert_eq!(calls, [("Bark", 1), ("Dig", 3), ("Idle", 1), ("Sequence", 3)]);
    yard.runtime.set_profiling(false);
    assert!(yard.runtime.profile().is_empty());
}

#[test]
fn a_runtime_can_be_shared_between_threads() {
    let yard = Yard::new("Tree(root: Idle)");
    let count =
        std::thread::scope(|scope| scope.spawn(|| yard.runtime.agents().count()).join().unwrap());
    assert_eq!(std::thread::spawn(move || yard.runtime.agents().count()).join().unwrap(), count);
}
