use ronwood::tools::debug::{Message, Request};

use super::rig::{Rig, replayed};

#[test]
fn a_debugger_that_does_not_read_gets_a_gap_and_then_a_new_trace() {
    let mut rig = Rig::new(r#"Tree(blackboard: {"note": Text}, root: Idle)"#);
    let dog = rig.yard.dog;
    rig.watch(dog);
    rig.wire.ends().is_stuck = true;
    for frame in 0..60 {
        rig.yard.set("note", format!("{frame}{}", "x".repeat(500_000)));
        rig.say(&Request::Ping);
        rig.frames(1);
    }
    assert_eq!((rig.yard.runtime.ticks(), rig.yard.runtime.drain().count()), (60, 0));

    rig.wire.ends().is_stuck = false;
    rig.frames(25);
    let gaps =
        rig.messages.iter().filter(|it| matches!(it, Message::Gap { agent } if *agent == dog));
    assert_eq!(gaps.count(), 1);
    let [before, after] = &rig.traces[&dog][..] else { panic!("there are two traces") };
    assert!((16 << 20..20 << 20).contains(&before.len()), "{}", before.len());
    assert!(before.ends_with('\n') && after.contains("\"59x"));
    assert!(replayed(&rig.trace(dog)).ticks() > 0);
}

#[test]
fn requests_are_not_answered_without_bound() {
    let mut rig = Rig::new(&format!("Tree(root: Idle) // {}\n", "x".repeat(1 << 20)));
    rig.wire.ends().is_stuck = true;
    (0..40).for_each(|id| rig.say(&Request::Watch { id, agent: rig.yard.dog }));
    rig.frames(5);
    rig.say(&Request::Hold);
    assert_eq!(rig.frames(5), 10);
    assert!(!rig.wire.ends().to_game.is_empty());
}

/// Each write takes a few bytes in the flight recorder, and over 256 in a trace.
fn with_a_long_past(agents: usize, writes: usize) -> (Rig, Vec<ronwood::AgentId>) {
    let key = "k".repeat(256);
    let mut rig = Rig::new(&format!("Tree(blackboard: {{{key:?}: Bool}}, root: Idle)"));
    let agents: Vec<_> = (0..agents).map(|_| rig.spawn()).collect();
    for &agent in &agents {
        let runtime = &mut rig.yard.runtime;
        runtime.record_last(agent, std::time::Duration::from_secs(60)).unwrap();
        (0..writes).for_each(|count| runtime.set(agent, &key, count % 2 == 0).unwrap());
    }
    (rig, agents)
}

#[test]
fn a_past_that_fills_the_backlog_is_not_sent_again_and_again() {
    let (mut rig, agents) = with_a_long_past(1, 80_000);
    rig.say(&Request::Watch { id: 2, agent: agents[0] });
    rig.frames(200);
    assert_eq!(rig.traces[&agents[0]].len(), 2);
    assert!(replayed(&rig.trace(agents[0])).ticks() > 0);
}

#[test]
fn long_pasts_are_written_in_a_frame_each() {
    let (mut rig, agents) = with_a_long_past(3, 4200);
    rig.wire.ends().is_stuck = true;
    agents.iter().for_each(|&agent| rig.say(&Request::Watch { id: 2, agent }));
    rig.say(&Request::Hold);
    assert_eq!([(); 4].map(|()| rig.serve()), [false, false, false, true]);
}
