//! A game with a debug port, and a debugger whose connection is in memory, so that no test waits.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use ronwood::tools::debug::{
    Breakpoint, FromGame, Hello, Message, Request, Scope, Trigger, VERSION, connect, line,
};
use ronwood::{AgentId, DebugPort, Replay, Replayed, Spawn, Tree};

use crate::kennel::{DT, Yard, tasks};

pub const TOKEN: &str = "a-token-for-tests";
pub const PATH: &str = "ai/dog.ron";

#[derive(Default)]
pub struct Ends {
    pub to_game: VecDeque<u8>,
    pub from_game: Vec<u8>,
    /// The debugger does not read.
    pub is_stuck: bool,
    pub is_closed: bool,
}

#[derive(Clone, Default)]
pub struct Wire(Arc<Mutex<Ends>>);

impl Wire {
    pub fn to(port: &mut DebugPort, first_line: &str) -> Self {
        let wire = Self::default();
        wire.say(first_line);
        connect(port, wire.clone());
        wire
    }

    pub fn ends(&self) -> MutexGuard<'_, Ends> {
        self.0.lock().unwrap()
    }

    pub fn say(&self, text: &str) {
        self.ends().to_game.extend(text.as_bytes());
    }

    /// The whole lines that have come since the last call.
    pub fn heard(&self) -> String {
        let bytes = &mut self.ends().from_game;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        String::from_utf8(bytes.drain(..whole).collect()).unwrap()
    }

    pub fn is_dropped(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut ends = self.ends();
        match ends.to_game.is_empty() && !ends.is_closed {
            true => Err(ErrorKind::WouldBlock.into()),
            false => ends.to_game.read(buffer),
        }
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut ends = self.ends();
        if ends.is_stuck { Err(ErrorKind::WouldBlock.into()) } else { ends.from_game.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn hello() -> String {
    line(&Hello { version: VERSION, token: TOKEN.into() })
}

pub fn open() -> DebugPort {
    DebugPort::open(&format!("{TOKEN}@0")).unwrap()
}

pub fn load(text: &str) -> Tree {
    Tree::load_from(PATH, tasks().signatures(), |_| Ok(text.into())).unwrap()
}

pub struct Rig {
    pub yard: Yard,
    pub port: DebugPort,
    pub wire: Wire,
    pub messages: Vec<Message>,
    /// Each agent's traces.
    pub traces: BTreeMap<AgentId, Vec<String>>,
}

impl Rig {
    pub fn new(text: &str) -> Self {
        Self::of(Yard::of(load(text)))
    }

    pub fn of(yard: Yard) -> Self {
        let mut port = open();
        let wire = Wire::to(&mut port, &hello());
        let mut rig = Self { yard, port, wire, messages: Vec::new(), traces: BTreeMap::new() };
        rig.serve();
        assert!(matches!(rig.messages[0], Message::Welcome { version: VERSION }));
        rig
    }

    pub fn spawn(&mut self) -> AgentId {
        self.yard.runtime.spawn(&self.yard.tree, Spawn::new()).unwrap()
    }

    /// Gives whether the game is held.
    pub fn serve(&mut self) -> bool {
        let is_held = self.port.serve(&mut self.yard.runtime, &mut self.yard.game);
        for line in self.wire.heard().lines() {
            match FromGame::parse(line).unwrap() {
                FromGame::Trace(agent, line) => {
                    *self.traces.get_mut(&agent).unwrap().last_mut().unwrap() +=
                        &format!("{line}\n");
                }
                FromGame::Message(Message::Watching(row)) => {
                    self.traces.entry(row.agent).or_default().push(String::new());
                }
                FromGame::Message(message) => self.messages.push(message),
            }
        }
        is_held
    }

    /// Plays that many frames, as a game would. Gives the tick that it has got to.
    pub fn frames(&mut self, count: usize) -> u64 {
        for _ in 0..count {
            if !self.serve() {
                self.yard.runtime.tick(DT, &mut self.yard.game).unwrap();
            }
        }
        self.yard.runtime.ticks()
    }

    pub fn say(&self, request: &Request) {
        self.wire.say(&line(request));
    }

    /// For a request with the id 1. No tick passes.
    pub fn ask(&mut self, request: &Request) -> Result<Message, String> {
        self.say(request);
        for _ in 0..1000 {
            self.serve();
            let is_answer = |it: &Message| {
                use Message::{Checked, Done, Failed, Listed};
                matches!(
                    it,
                    Done { id: 1 }
                        | Failed { id: 1, .. }
                        | Checked { id: 1, .. }
                        | Listed { id: 1, .. }
                )
            };
            match self.messages.iter().position(is_answer).map(|at| self.messages.remove(at)) {
                Some(Message::Failed { reason, .. }) => return Err(reason),
                Some(answer) => return Ok(answer),
                None => {}
            }
        }
        panic!("{request:?} got no answer");
    }

    pub fn watch(&mut self, agent: AgentId) {
        self.ask(&Request::Watch { id: 1, agent }).unwrap();
    }

    /// They are numbered from 0. Gives the reasons of those that cannot be hit.
    pub fn break_on(&mut self, all: &[(Scope, Trigger)]) -> Vec<String> {
        let numbered = (0..).zip(all.iter().cloned());
        let breakpoints = numbered.map(|(id, (scope, trigger))| Breakpoint { id, scope, trigger });
        match self.ask(&Request::Break { id: 1, breakpoints: breakpoints.collect() }) {
            Ok(Message::Checked { problems, .. }) => problems.into_iter().map(|it| it.1).collect(),
            other => panic!("{other:?}"),
        }
    }

    /// The breakpoint, the agent and the tick of each hit since the last call.
    pub fn hits(&mut self) -> Vec<(u64, AgentId, u64)> {
        let hits = self.messages.drain(..).filter_map(|it| match it {
            Message::Hits(hits) => Some(hits),
            _ => None,
        });
        hits.flatten().map(|hit| (hit.breakpoint, hit.agent, hit.tick)).collect()
    }

    /// An agent's latest trace, up to now. It holds the game.
    pub fn trace(&mut self, agent: AgentId) -> String {
        self.say(&Request::Hold);
        assert!(self.serve());
        self.traces[&agent].last().unwrap().clone()
    }
}

pub fn replayed(trace: &str) -> Replayed {
    Replay::from_reader("seen.trace.ron", trace.as_bytes())
        .unwrap()
        .recorded()
        .partial()
        .run()
        .unwrap()
}
