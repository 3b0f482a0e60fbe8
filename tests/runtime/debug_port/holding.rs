use ronwood::tools::debug::{Message, Request, SILENCE_LIMIT};

use super::rig::Rig;

fn held() -> Rig {
    let mut rig = Rig::new("Tree(root: Idle)");
    rig.frames(3);
    rig.say(&Request::Hold);
    assert_eq!(rig.frames(5), 3);
    rig
}

#[test]
fn a_step_is_one_tick() {
    let mut rig = held();
    rig.say(&Request::Step);
    assert_eq!(rig.frames(5), 4);
    let status = rig.messages.last();
    assert!(matches!(status, Some(Message::Status { tick: 4, ns: 400_000_000, is_held: true })));
    rig.say(&Request::Resume);
    assert_eq!(rig.frames(5), 9);
}

#[test]
fn steps_add_up_in_a_game_whose_frames_are_quicker_than_its_ticks() {
    let mut rig = held();
    for _ in 0..3 {
        rig.say(&Request::Step);
        assert!(!rig.serve());
    }
    assert_eq!(rig.frames(9), 6);
}

#[test]
fn the_game_goes_on_when_the_debugger_leaves() {
    let mut rig = held();
    rig.wire.ends().is_closed = true;
    assert_eq!((rig.frames(2), rig.port.is_attached()), (5, false));
}

#[test]
fn the_game_goes_on_when_the_debugger_falls_silent() {
    let (mut silent, mut alive) = (held(), held());
    // The game itself stood still meanwhile, so it has not read what came.
    alive.say(&Request::Ping);
    std::thread::sleep(SILENCE_LIMIT);
    assert_eq!((silent.serve(), alive.serve()), (false, true));
}
