//! What a debugger sends. A form feed ends a frame's bytes. An input of odd length follows a good
//! first line. The game must never panic, and must send only lines of the protocol and traces that replay.
#![no_main]

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, LazyLock, Mutex};

use ronwood::tools::debug::{FromGame, Hello, Message, VERSION, connect, line};
use ronwood::{DebugPort, Entity, Replay, Spawn, Tree};
use ronwood_fuzz::game::{self, Game};

const TOKEN: &str = "fuzzing-token";

static TREE: LazyLock<Tree> = LazyLock::new(|| {
    let text = include_bytes!("../seeds/debugged.ron");
    Tree::load_from("dog.ron", game::signatures(), |_| Ok(text.into())).unwrap()
});

/// What the game has yet to read, and what it has written.
#[derive(Clone, Default)]
struct Wire(Arc<Mutex<(VecDeque<u8>, Vec<u8>)>>);

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.lock().unwrap().0.read(buffer)?;
        if count == 0 { Err(ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn check(sent: &str) {
    let (mut traces, mut latest) = (Vec::<String>::new(), BTreeMap::new());
    for line in sent.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
        match FromGame::parse(line).unwrap() {
            FromGame::Trace(agent, line) => traces[latest[&agent]] += line,
            FromGame::Message(Message::Watching(row)) => {
                latest.insert(row.agent, traces.len());
                traces.push(String::new());
            }
            FromGame::Message(_) => {}
        }
    }
    for trace in traces.iter().filter(|trace| trace.contains("\nState(")) {
        Replay::from_reader("t", trace.as_bytes()).unwrap().recorded().partial().run().unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut runtime, mut game) = (game::runtime(), Game::new(input.len()));
    for entity in 1..=2 {
        runtime.spawn(&TREE, Spawn::new().entity(Entity(entity))).unwrap();
    }
    let (mut port, wire) = (DebugPort::open(&format!("{TOKEN}@0")).unwrap(), Wire::default());
    connect(&mut port, wire.clone());
    let say = |bytes: &[u8]| wire.0.lock().unwrap().0.extend(bytes);
    if input.len() % 2 == 1 {
        say(line(&Hello { version: VERSION, token: TOKEN.into() }).as_bytes());
    }
    for bytes in input.split(|&byte| byte == b'\x0c').take(16).chain([&b""[..]; 2]) {
        say(bytes);
        if !port.serve(&mut runtime, &mut game) {
            game.play(&mut runtime, 1);
        }
    }
    check(str::from_utf8(&wire.0.lock().unwrap().1).unwrap());
});
