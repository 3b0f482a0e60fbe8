//! What a debug port adds to a frame. `benches/README.md` gives the method.

#[expect(dead_code, reason = "it serves the other benchmarks")]
#[path = "workloads/mod.rs"]
mod workloads;

use std::io::{self, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use ronwood::tools::debug::{Address, Breakpoint, Hello, Request, Scope, Trigger, VERSION, line};
use ronwood::{AgentId, DebugPort};
use workloads::frame::{Game, Minds, News, Ronwood, SETTLED, State};
use workloads::museum::Frame;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// `cargo test --benches` runs it once, unoptimised, so there they are few.
const GUARDS: usize = if cfg!(debug_assertions) { 100 } else { 10_000 };
const ROUNDS: usize = if cfg!(debug_assertions) { 1 } else { 301 };
/// A second of the game, in which the studio lists the agents once.
const FRAMES: u32 = 60;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    NoPort,
    NobodyAttached,
    OneWatched,
    Searching,
    BreakpointOnAll,
}

const CONTENDERS: [(&str, Use); 6] = [
    ("No port", Use::NoPort),
    ("No port, again", Use::NoPort),
    ("Nobody attached", Use::NobodyAttached),
    ("One guard watched", Use::OneWatched),
    ("And a search of all", Use::Searching),
    ("And a breakpoint on all", Use::BreakpointOnAll),
];

struct Served {
    guards: Ronwood,
    watched: AgentId,
    port: DebugPort,
    is_served: bool,
    in_serve: Duration,
}

impl Minds for Served {
    fn sense(&mut self, sees: &[bool]) {
        self.guards.sense(sees);
    }

    /// So the watched guard's trace has a line in every frame.
    fn inform(&mut self, news: &News) {
        self.guards.inform(news);
        self.guards.runtime.set(self.watched, "last_seen", news.player).unwrap();
    }

    fn tick(&mut self, frame: &mut Frame<'_>) {
        let start = Instant::now();
        assert!(!(self.is_served && self.port.serve(&mut self.guards.runtime, frame)));
        self.in_serve += start.elapsed();
        self.guards.tick(frame);
    }

    fn read(&mut self, states: &mut [State]) {
        self.guards.read(states);
    }
}

/// Connects as the studio does. A thread reads all that the game sends.
fn attach(game: &mut Game<Served>, usage: Use) -> io::Result<TcpStream> {
    let Address { socket, token, .. } = Address::parse(game.minds.port.address()).unwrap();
    let mut stream = TcpStream::connect(socket)?;
    stream.set_nodelay(true)?;
    let mut text = line(&Hello { version: VERSION, token });
    text += &line(&Request::Watch { id: 0, agent: game.minds.watched });
    if usage == Use::BreakpointOnAll {
        let tree = game.minds.guards.runtime.trees().next().unwrap().path();
        let scope = Scope::Tree(tree.to_string_lossy().replace('\\', "/"));
        let trigger = Trigger::Key("track".into());
        text += &line(&Request::Break {
            id: 0,
            breakpoints: vec![Breakpoint { id: 0, scope, trigger }],
        });
    }
    stream.write_all(text.as_bytes())?;
    let mut reading = stream.try_clone()?;
    thread::spawn(move || io::copy(&mut reading, &mut io::sink()));
    while !game.minds.port.is_attached() {
        game.frame();
    }
    Ok(stream)
}

/// The seconds of a frame, and of its call of `serve`.
fn turn(game: &mut Game<Served>, usage: Use) -> io::Result<[f64; 2]> {
    game.minds.is_served = usage != Use::NoPort;
    let is_attached = !matches!(usage, Use::NoPort | Use::NobodyAttached);
    let mut stream = is_attached.then(|| attach(game, usage)).transpose()?;
    (0..FRAMES / 2).for_each(|_| game.frame());
    if let Some(stream) = &mut stream {
        let search = if usage == Use::Searching { "guard engage" } else { "" };
        stream.write_all(line(&Request::List { id: 0, search: search.into() }).as_bytes())?;
    }
    game.minds.in_serve = Duration::ZERO;
    let start = Instant::now();
    (0..FRAMES).for_each(|_| game.frame());
    let times = [start.elapsed(), game.minds.in_serve].map(|it| (it / FRAMES).as_secs_f64());
    assert_eq!(game.minds.port.is_attached(), is_attached);
    stream.map_or(Ok(()), |stream| stream.shutdown(std::net::Shutdown::Both))?;
    while game.minds.port.is_attached() {
        game.frame();
    }
    Ok(times)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> io::Result<()> {
    let mut game = Game::new(GUARDS, |count, map| {
        let guards = Ronwood::with_bulk_calls(count, map);
        let watched = guards.runtime.agents().nth(count / 2).unwrap();
        let port = DebugPort::open("benchmark@0").unwrap();
        Served { guards, watched, port, is_served: false, in_serve: Duration::ZERO }
    })
    .after(SETTLED);
    let mut rounds = [[[0.0; 2]; CONTENDERS.len()]; ROUNDS];
    for (number, round) in rounds.iter_mut().enumerate() {
        // Each has each place in the order equally often.
        for at in (0..CONTENDERS.len()).map(|at| (at + number) % CONTENDERS.len()) {
            round[at] = turn(&mut game, CONTENDERS[at].1)?;
        }
    }
    println!("{GUARDS} guards; medians of {ROUNDS} rounds");
    println!("{:24} {:>10} {:>10} {:>14}", "", "frame, µs", "serve, µs", "over no port");
    for (at, (name, _)) in CONTENDERS.iter().enumerate() {
        let [frame, serve] = [0, 1].map(|part| 1e6 * median(rounds.iter().map(|it| it[at][part])));
        let more = 100.0 * (median(rounds.iter().map(|it| it[at][0] / it[0][0])) - 1.0);
        println!("{name:24} {frame:10.1} {serve:10.2} {more:+13.1}%");
    }
    Ok(())
}
