use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::thread;

use ronwood::tools::debug::{Address, Hello, Request, VERSION, line};
use ronwood::{DebugPort, ErrorKind, Runtime};

use super::rig::{Rig, TOKEN, Wire, hello, open};
use crate::kennel::{Yard, tasks};

const IDLE: &str = "Tree(root: Idle)";

/// What a connection is told before it is closed, while the debugger stays attached.
#[track_caller]
fn refusal(first_line: &str) -> String {
    let mut rig = Rig::new(IDLE);
    let other = Wire::to(&mut rig.port, first_line);
    rig.frames(3);
    assert!(other.is_dropped() && rig.port.is_attached() && !rig.wire.is_dropped());
    other.heard()
}

#[test]
fn a_debugger_connects_over_loopback() {
    let (mut port, mut yard) = (open(), Yard::new(IDLE));
    let address = Address::parse(port.address()).unwrap();
    assert_eq!((address.socket.ip(), &*address.token), (Ipv4Addr::LOCALHOST.into(), TOKEN));
    let debugger = thread::spawn(move || {
        let mut stream = TcpStream::connect(address.socket).unwrap();
        stream.write_all((hello() + &line(&Request::Hold)).as_bytes()).unwrap();
        let lines = BufReader::new(stream).lines().map(Result::unwrap);
        lines.take_while(|line| !line.contains("is_held: true")).next()
    });
    while !debugger.is_finished() {
        let _ = port.serve(&mut yard.runtime, &mut yard.game);
    }
    assert_eq!(debugger.join().unwrap().unwrap(), "Welcome(version: 1)");
    while port.is_attached() {
        let _ = port.serve(&mut yard.runtime, &mut yard.game);
    }
    assert!(!port.serve(&mut yard.runtime, &mut yard.game));
}

#[test]
fn a_bad_first_line_closes_only_its_own_connection() {
    let greeting = |version, token: &str| line(&Hello { version, token: token.into() });
    for token in ["", "a-token-for-test", "a-token-for-testz"] {
        assert_eq!(refusal(&greeting(VERSION, token)), "Refused(\"the token is wrong\")\n");
    }
    assert!(
        refusal(&greeting(2, TOKEN))
            .contains("version 1 of the protocol, and the debugger version 2")
    );
    assert!(
        refusal(&format!("(version: 2, token: {TOKEN:?}, more: 1)\n"))
            .contains("debugger version 2")
    );
    assert!(refusal("Hold\n").contains("a line is malformed"));
    assert!(refusal("POST / HTTP/1.1\r\n\r\n").contains("a line is malformed"));
    assert!(refusal(&"x".repeat(2000)).contains("the limit of 1024 bytes"));
    assert!(refusal(&hello()).contains("another debugger is attached"));
}

#[test]
fn a_bad_request_closes_the_connection_and_the_game_goes_on() {
    let too_deep = format!("List(id: 1, search: \"\", more: {})\n", "[".repeat(100_000));
    for (text, cause) in [
        ("Explode\n".to_owned(), "malformed"),
        (too_deep, "malformed"),
        ("x".repeat((32 << 20) + 1), "the limit of 33554432 bytes"),
    ] {
        let mut rig = Rig::new(IDLE);
        rig.say(&Request::Hold);
        rig.wire.say(&text);
        assert!(rig.frames(40) > 0 && rig.wire.is_dropped());
        assert!(format!("{:?}", rig.messages.last()).contains(cause), "{:?}", rig.messages);
        rig.wire = Wire::to(&mut rig.port, &hello());
        rig.serve();
        assert!(rig.port.is_attached());
    }
}

#[test]
fn connections_that_say_nothing_keep_no_debugger_out() {
    let (mut port, mut yard) = (open(), Yard::new(IDLE));
    let silent: Vec<_> = (0..50).map(|_| Wire::to(&mut port, "")).collect();
    let _debugger = Wire::to(&mut port, &hello());
    assert!(!port.serve(&mut yard.runtime, &mut yard.game) && port.is_attached());
    assert_eq!(silent.iter().filter(|wire| !wire.is_dropped()).count(), 7);
}

#[test]
fn a_request_can_come_a_byte_at_a_time() {
    let mut rig = Rig::new(IDLE);
    let held = "Hold\r\n".chars().map(|letter| {
        rig.wire.say(&letter.to_string());
        rig.serve()
    });
    assert_eq!(held.collect::<Vec<_>>(), [false, false, false, false, false, true]);
}

#[test]
fn a_new_runtime_closes_the_connection() {
    let mut rig = Rig::new(IDLE);
    rig.say(&Request::Hold);
    assert!(rig.serve());
    rig.yard.runtime = Runtime::new(tasks());
    assert!(!rig.serve() && rig.wire.is_dropped());
}

#[test]
fn a_bad_address_is_refused_without_showing_its_token() {
    for (address, cause) in [
        ("secret-token@", "write `[TOKEN@][HOST:]PORT`"),
        ("secret-token@70000", "a port up to 65535"),
        ("secret-token@127.0.0.1:port", "invalid port"),
        ("secret@0", "8 to 128"),
        ("secret token@0", "8 to 128"),
        ("@0", "8 to 128"),
        ("0.0.0.0:0", "begins with `TOKEN@`"),
    ] {
        let error = DebugPort::open(address).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(error.message().contains(cause) && !error.message().contains("secret"), "{error}");
    }
    let taken = open();
    let error = DebugPort::open(taken.address()).unwrap_err();
    assert!(error.message().starts_with("cannot open a debug port at 127.0.0.1:"), "{error}");
    assert!(!format!("{taken:?}").contains(TOKEN));
}
