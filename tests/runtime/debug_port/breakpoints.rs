use std::panic::{AssertUnwindSafe, catch_unwind};

use ronwood::Spawn;
use ronwood::tools::debug::{NodeEvent, Request, Scope, Trigger, text_hash};

use super::rig::{PATH, Rig, load, replayed};
use crate::kennel::{DT, Kennel};

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool, "noise": Bool, "dug": Int, "bones": List(Int)},
    root: Priority([
        When("noise", Clear("noise")),
        When("cat", Idle),
        Forever(Sequence([Wait(0.5), Dig(ticks: 3, dug: "dug"), Push("bones", 1)])),
    ]),
)"#;

pub fn node(texts: &[&str], name: &str, on: NodeEvent) -> Trigger {
    let place = |text: &&str| (text_hash(text), text.find(name).unwrap() as u32);
    Trigger::Node { places: texts.iter().map(place).collect(), on }
}

fn everyone() -> Scope {
    Scope::Tree(PATH.into())
}

fn with(trigger: Trigger) -> Rig {
    let mut rig = Rig::new(DOG);
    assert_eq!(rig.break_on(&[(everyone(), trigger)]), [""; 0]);
    rig
}

/// The ticks at which the game is held, in its first 16.
fn holds(trigger: Trigger) -> Vec<u64> {
    let (mut rig, mut held_at) = (with(trigger), Vec::new());
    while rig.frames(1) < 16 {
        if rig.serve() {
            held_at.push(rig.yard.runtime.ticks());
            assert_eq!(rig.hits(), [(0, rig.yard.dog, rig.yard.runtime.ticks())]);
            rig.say(&Request::Resume);
        }
    }
    held_at
}

#[test]
fn the_game_holds_at_the_end_of_the_tick_of_a_hit() {
    assert_eq!(holds(node(&[DOG], "Dig", NodeEvent::Starts)), [6, 13]);
    assert_eq!(holds(node(&[DOG], "Dig", NodeEvent::Ends)), [8, 15]);
    assert_eq!(holds(node(&[DOG], "Dig", NodeEvent::IsHalted)), [0; 0]);
    assert_eq!(holds(Trigger::Key("dug".into())), [6, 7, 8, 13, 14, 15]);
    assert_eq!(holds(Trigger::Key("bones".into())), [8, 15]);
    assert_eq!(holds(Trigger::Condition("dug >= 2".into())), [7, 14]);
    assert_eq!(holds(Trigger::Condition("dug == 0".into())), [1]);
}

#[test]
fn a_halt_is_a_hit() {
    let mut rig = with(node(&[DOG], "Wait", NodeEvent::IsHalted));
    rig.frames(2);
    rig.yard.set("cat", true);
    assert_eq!((rig.frames(9), rig.hits()), (3, vec![(0, rig.yard.dog, 3)]));
}

#[test]
fn a_write_of_the_games_holds_after_the_tick_that_sees_it_even_if_that_undoes_it() {
    let mut rig = with(Trigger::Key("noise".into()));
    rig.yard.set("noise", false);
    assert_eq!(rig.frames(2), 2);
    rig.yard.set("noise", true);
    assert_eq!((rig.frames(9), rig.hits()), (3, vec![(0, rig.yard.dog, 3)]));
    assert!(!rig.yard.get::<bool>("noise"));
}

#[test]
fn a_breakpoint_is_for_its_agent_or_for_its_tree() {
    let mut rig = Rig::new(DOG);
    let (first, second) = (rig.yard.dog, rig.spawn());
    let other = ronwood::Tree::parse(DOG, rig.yard.runtime.signatures()).unwrap();
    rig.yard.runtime.spawn(&other, Spawn::new()).unwrap();
    let starts = || node(&[DOG], "Priority", NodeEvent::Starts);
    rig.break_on(&[(Scope::Agent(second), starts()), (everyone(), starts())]);
    rig.frames(3);
    assert_eq!(rig.hits(), [(1, first, 1), (0, second, 1), (1, second, 1)]);

    rig.say(&Request::Resume);
    rig.serve();
    let late = rig.spawn();
    rig.yard.tick(1);
    assert_eq!((rig.serve(), rig.hits()), (true, vec![(1, late, 2)]));
}

#[test]
fn the_agent_of_a_hit_has_a_past() {
    let mut rig = with(Trigger::Condition("len(bones) == 2".into()));
    assert_eq!(rig.frames(30), 15);
    rig.watch(rig.yard.dog);
    assert_eq!(replayed(&rig.trace(rig.yard.dog)).ticks(), 15);
    assert!(rig.yard.runtime.dump(rig.yard.dog, ronwood::Destination::writer(Vec::new())).is_err());
}

#[test]
fn a_condition_that_still_holds_is_not_hit_again_when_another_breakpoint_is_set() {
    let condition = (everyone(), Trigger::Condition("!cat".into()));
    let mut rig = with(condition.1.clone());
    assert_eq!(rig.frames(3), 1);
    rig.break_on(&[condition, (everyone(), Trigger::Key("cat".into()))]);
    rig.say(&Request::Resume);
    assert_eq!(rig.frames(3), 4);
}

#[test]
fn a_breakpoint_outlasts_a_reload_and_a_rollback_of_its_agents_despawn() {
    let edited = DOG.replace("Wait(0.5)", "Wait(0.2), Bark");
    let mut rig = with(node(&[DOG, &edited], "Dig", NodeEvent::Starts));
    let (dog, yard) = (rig.yard.dog, &mut rig.yard);
    yard.runtime.reload(&yard.tree, &load(&edited), &mut yard.game).unwrap();
    let checkpoint = yard.runtime.checkpoint().unwrap();
    yard.runtime.despawn(dog, &mut yard.game).unwrap();
    yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!((rig.frames(9), rig.hits()), (3, vec![(0, dog, 3)]));
}

#[test]
fn a_hit_on_another_thread_or_in_a_turn_of_the_games_choosing_counts() {
    for trigger in [node(&[DOG], "Wait", NodeEvent::Starts), Trigger::Condition("!cat".into())] {
        let mut rig = with(trigger.clone());
        let second = rig.spawn();
        rig.yard.runtime.tick_parallel(DT, &mut [Kennel::default(), Kennel::default()]).unwrap();
        assert!(rig.serve() && rig.hits().contains(&(0, second, 1)));

        let mut rig = with(trigger);
        rig.yard.runtime.advance(DT).unwrap();
        rig.yard.runtime.tick_agent(rig.yard.dog, &mut rig.yard.game).unwrap();
        assert_eq!((rig.serve(), rig.hits()), (true, vec![(0, rig.yard.dog, 1)]));
    }
}

#[test]
fn a_breakpoint_that_cannot_be_hit_says_why() {
    let mut rig = Rig::new(DOG);
    let key = |name: &str| Trigger::Key(name.into());
    let problems = rig.break_on(&[
        (everyone(), key("cot")),
        (everyone(), Trigger::Condition("cot".into())),
        (everyone(), Trigger::Condition("dug + 1".into())),
        (everyone(), node(&[&format!("{DOG} ")], "Dig", NodeEvent::Starts)),
        (Scope::Tree("cat.ron".into()), key("cat")),
        (Scope::Agent(ronwood::AgentId::from_bits(9)), key("cat")),
    ]);
    let causes = [
        "did you mean `cat`?",
        "did you mean `cat`?",
        "Bool",
        "no such node",
        "no agent runs",
        "agent 9",
    ];
    assert_eq!(problems.len(), causes.len());
    problems.iter().zip(causes).for_each(|(it, cause)| assert!(it.contains(cause), "{it}"));
    assert_eq!(rig.frames(20), 20);
}

#[test]
fn breakpoints_go_with_their_debugger() {
    let mut rig = with(Trigger::Key("dug".into()));
    rig.break_on(&[]);
    assert_eq!(rig.frames(7), 7);
    rig.break_on(&[(everyone(), Trigger::Key("dug".into()))]);
    rig.port = super::rig::open();
    rig.wire = super::rig::Wire::to(&mut rig.port, &super::rig::hello());
    assert_eq!(rig.frames(20), 27);
}

#[test]
fn going_back_is_no_change_and_what_it_undoes_is_no_hit() {
    for restores in [false, true] {
        let mut rig = with(Trigger::Key("cat".into()));
        rig.frames(2);
        let runtime = &rig.yard.runtime;
        let (checkpoint, snapshot) = (runtime.checkpoint().unwrap(), runtime.snapshot().unwrap());
        let go_back = |rig: &mut Rig| match restores {
            true => drop(rig.yard.runtime.restore(&snapshot, &[]).unwrap()),
            false => rig.yard.runtime.rollback(&checkpoint).unwrap(),
        };
        rig.yard.set("cat", true);
        assert_eq!((rig.frames(9), rig.hits()), (3, vec![(0, rig.yard.dog, 3)]));
        rig.say(&Request::Resume);
        go_back(&mut rig);
        assert_eq!((rig.frames(3), rig.hits()), (5, vec![]));

        rig.yard.set("cat", true);
        go_back(&mut rig);
        assert_eq!((rig.frames(3), rig.hits()), (5, vec![]));
        rig.yard.set("cat", true);
        assert_eq!((rig.frames(9), rig.hits()), (6, vec![(0, rig.yard.dog, 6)]));
    }
}

#[test]
fn a_condition_that_held_at_a_checkpoint_is_not_hit_by_the_rollback() {
    let mut rig = with(Trigger::Condition("!cat".into()));
    assert_eq!((rig.frames(3), rig.hits().len()), (1, 1));
    let checkpoint = rig.yard.runtime.checkpoint().unwrap();
    rig.say(&Request::Resume);
    rig.yard.set("cat", true);
    rig.frames(3);
    rig.yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!((rig.frames(3), rig.hits()), (4, vec![]));
}

#[test]
fn a_reset_counts_as_part_of_the_next_tick() {
    let text = r#"Tree(blackboard: {"up": Bool}, root: Sequence([Set("up", true), Idle]))"#;
    // The next tick gives the key the value that it had before.
    for trigger in [node(&[text], "Idle", NodeEvent::IsHalted), Trigger::Key("up".into())] {
        let mut rig = Rig::new(text);
        rig.frames(2);
        rig.break_on(&[(everyone(), trigger)]);
        rig.yard.runtime.reset(rig.yard.dog, &mut rig.yard.game).unwrap();
        assert_eq!((rig.frames(9), rig.hits()), (3, vec![(0, rig.yard.dog, 3)]));
    }
}

#[test]
fn a_write_just_before_a_turn_of_the_games_choosing_is_part_of_that_tick() {
    let mut rig = with(Trigger::Key("cat".into()));
    rig.yard.runtime.advance(DT).unwrap();
    rig.yard.set("cat", true);
    rig.yard.runtime.tick_agent(rig.yard.dog, &mut rig.yard.game).unwrap();
    assert_eq!((rig.serve(), rig.hits()), (true, vec![(0, rig.yard.dog, 1)]));
}

#[test]
fn a_pause_halts_a_task_and_starts_it_again() {
    let text = r#"Tree(blackboard: {"cat": Bool}, root: Pause("cat", Idle, Dig(99)))"#;
    let mut rig = Rig::new(text);
    rig.frames(2);
    let on = |event| (everyone(), node(&[text], "Dig", event));
    rig.break_on(&[on(NodeEvent::IsHalted), on(NodeEvent::Starts)]);
    for (breakpoint, cat, tick) in [(0, true, 3), (1, false, 4)] {
        rig.yard.set("cat", cat);
        assert_eq!((rig.frames(9), rig.hits()), (tick, vec![(breakpoint, rig.yard.dog, tick)]));
        rig.say(&Request::Resume);
    }
}

#[test]
fn a_claim_that_is_revoked_starts_again() {
    let text = r#"Tree(root: Claim(pool: "bed", from: "[7]", child: Idle))"#;
    let mut rig = Rig::new(text);
    rig.frames(3);
    rig.break_on(&[(everyone(), node(&[text], "Claim", NodeEvent::Starts))]);
    let snapshot = rig.yard.runtime.snapshot_agent(rig.yard.dog).unwrap();
    let second = rig.spawn();
    // The first still holds the element.
    rig.yard.runtime.restore_agent(second, &snapshot).unwrap();
    assert_eq!((rig.frames(9), rig.hits()), (4, vec![(0, second, 4)]));
}

#[test]
fn many_hits_of_the_next_tick_do_not_hide_one_of_this_tick() {
    let mut rig = Rig::new(r#"Tree(shared: {"alarm": Bool}, root: Idle)"#);
    (0..40).for_each(|_| _ = rig.spawn());
    let crier = r#"Tree(shared: {"alarm": Bool}, root: Set("alarm", true))"#;
    let crier = crate::kennel::tree(crier);
    let condition = Trigger::Condition("alarm".into());
    let dog = rig.yard.dog;
    rig.break_on(&[(everyone(), Trigger::Key("alarm".into())), (Scope::Agent(dog), condition)]);
    rig.yard.runtime.spawn(&crier, Spawn::new()).unwrap();
    assert_eq!((rig.frames(9), rig.hits()), (1, vec![(1, dog, 1)]));
}

#[test]
fn a_breakpoint_that_is_set_after_a_panic_keeps_no_state_from_mid_tick() {
    let text = r#"Tree(blackboard: {"cat": Bool}, root: Parallel([Dig(99), Forever(Sequence([Wait(0.2), When("cat", Explode)]))]))"#;
    let mut rig = Rig::new(text);
    let (dog, checkpoint) = (rig.yard.dog, rig.yard.runtime.checkpoint().unwrap());
    rig.yard.set("cat", true);
    assert!(catch_unwind(AssertUnwindSafe(|| rig.yard.tick(9))).is_err());
    rig.ask(&Request::List { id: 1, search: String::new() }).unwrap();
    rig.break_on(&[(everyone(), node(&[text], "Dig", NodeEvent::Starts))]);
    rig.yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!((rig.frames(9), rig.hits()), (1, vec![(0, dog, 1)]));
    rig.watch(dog);
    let trace = rig.trace(dog);
    assert_eq!((replayed(&trace).ticks(), trace.matches("\nState(").count()), (1, 1));
}
