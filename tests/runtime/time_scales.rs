//! Pausing one agent, and scaling its time.

use ronwood::{ErrorKind, replay};

use crate::kennel::{NOTHING, Yard};
use crate::pack::Pack;
use crate::replaying::Studio;

const BARKER: &str = "Tree(root: Forever(Sequence([Wait(1), Bark])))";

fn scale(pack: &mut Pack, dog: usize, scale: f32) {
    pack.runtime.set_time_scale(pack.dogs[dog], scale).unwrap();
}

#[test]
fn timers_follow_the_agents_own_clock_also_after_a_save() {
    let mut pack = Pack::new(BARKER, &[0, 0, 0]);
    pack.tick(1);
    scale(&mut pack, 0, 2.0);
    scale(&mut pack, 1, 0.5);
    assert_eq!(pack.tick(4), NOTHING);
    pack.save_and_load();
    assert_eq!(pack.runtime.time_scale(pack.dogs[1]).unwrap(), 0.5);
    assert_eq!(pack.tick(1), ["1: bark 1"]);
    scale(&mut pack, 0, 0.0);
    assert_eq!(pack.tick(14), ["3: bark 1"]);
    assert_eq!(pack.tick(1), ["2: bark 1", "3: bark 1"]);
}

#[test]
fn a_paused_agent_has_no_turn_and_then_takes_what_has_waited() {
    let text = r#"Tree(events: {"Boo": On(run: Bark(5))}, root: Parallel([Dig(99), Sequence([Fetch((1, 0, 0)), Bark])]))"#;
    let mut yard = Yard::new(text);
    yard.tick(1);
    yard.runtime.set_time_scale(yard.dog, 0.0).unwrap();
    yard.runtime.send(yard.dog, "Boo", ()).unwrap();
    yard.runtime.finish(yard.game.tickets[0], true).unwrap();
    yard.runtime.tick_agent(yard.dog, &mut yard.game).unwrap();
    assert_eq!(yard.tick(50), NOTHING);
    yard.runtime.set_time_scale(yard.dog, 1.0).unwrap();
    assert_eq!(yard.tick(1), ["bark 5", "dig 2", "bark 1"]);
}

#[test]
fn a_pool_passes_over_a_paused_agent_which_keeps_its_place() {
    let mut pack = Pack::new(
        r#"Tree(root: Sequence([Claim("bowl", [1], Sequence([Bark, Wait(1)])), Idle]))"#,
        &[0; 4],
    );
    assert_eq!(pack.tick(3), ["1: bark 1"]);
    scale(&mut pack, 1, 0.0);
    assert_eq!(pack.tick(12), ["3: bark 1"]);
    scale(&mut pack, 1, 1.0);
    assert_eq!(pack.tick(12), ["2: bark 1"]);
}

#[test]
fn a_scaled_agents_trace_replays() {
    let mut studio = Studio::new();
    let (trace, yard) = (studio.trace(), &mut studio.yard);
    yard.runtime.record(yard.dog, &trace).unwrap();
    yard.set("cat", true);
    let calls = [0.25, 0.0, 3.0].map(|scale| {
        yard.runtime.set_time_scale(yard.dog, scale).unwrap();
        yard.tick(10).len()
    });
    yard.runtime.stop_recording(yard.dog).unwrap();
    assert_eq!((calls, replay(&trace).unwrap().ticks()), ([0, 0, 1], 20));
}

#[test]
fn a_scale_that_is_out_of_range_is_refused() {
    let mut yard = Yard::new(BARKER);
    for scale in [-1.0, f32::NAN, 1001.0] {
        assert_eq!(
            yard.runtime.set_time_scale(yard.dog, scale).unwrap_err().kind(),
            ErrorKind::WrongType
        );
    }
    assert_eq!(yard.runtime.time_scale(yard.dog).unwrap(), 1.0);
    yard.runtime.set_time_scale(yard.dog, 1000.0).unwrap();
    yard.tick(3);
    yard.runtime.restore(&yard.runtime.snapshot().unwrap(), &[]).unwrap();
}
