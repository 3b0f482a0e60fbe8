//! The debugger, on a game that does what no scene does. The browser's tests have the rest.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ronwood::{AgentId, DebugPort, Runtime, Spawn, Tasks, Tree};
use ronwood_tools::studio::Connection;
use serde_json::{Value, json};

use super::Studio;

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool, "barks": Int, "hunger": Float},
    events: {"Whistle": On(payload: Int, run: Success)},
    root: Drift("hunger", 1, 0, 100000, Priority([
        When("cat", Branch("bark")),
        Branch("doze"),
    ])),
    branches: {
        "bark": Forever(Sequence([Set("barks", "barks + 1"), Wait(3, 1)])),
        "doze": Idle,
    },
)
"#;

pub fn dial(game: SocketAddr) -> io::Result<Connection> {
    let stream = TcpStream::connect(game)?;
    let (reader, writer) = (Box::new(stream.try_clone()?), Box::new(stream.try_clone()?));
    let close = Box::new(move || drop(stream.shutdown(Shutdown::Both)));
    Ok(Connection { reader, writer, close })
}

/// A game with one agent, which a studio watches. Each tick is a second.
struct Game {
    studio: Studio,
    runtime: Runtime<()>,
    port: DebugPort,
    dog: AgentId,
    watch: Value,
}

impl Game {
    fn start() -> Self {
        let (studio, mut runtime) =
            (Studio::start(&[("dog.ron", DOG)]), Runtime::new(Tasks::new()));
        let tree = Tree::load(studio.folder.path().join("dog.ron"), runtime.signatures()).unwrap();
        let dog = runtime.spawn(&tree, Spawn::new()).unwrap();
        let port = DebugPort::open("token-of-the-test@0").unwrap();
        studio.ask("open", json!({"path": "dog.ron"})).unwrap();
        studio.ask("live/attach", json!({"address": port.address()})).unwrap();
        let mut game = Self { studio, runtime, port, dog, watch: Value::Null };
        game.until(|look| look["all"] == 1);
        game.watch =
            game.studio.ask("live/watch", json!({"agent": dog.to_bits().to_string()})).unwrap();
        game.until(|look| look["agent"]["tick"] == 0);
        game
    }

    fn look(&self, tick: Option<u64>) -> Value {
        let params =
            json!({"watch": self.watch, "tick": tick, "file": "dog.ron", "is_copy": false});
        self.studio.ask("live/look", params).unwrap()
    }

    fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            assert!(!self.port.serve(&mut self.runtime, &mut ()));
            let look = self.look(None);
            if holds(&look) {
                return look;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "{look:#}");
            sleep(Duration::from_millis(2));
        }
    }

    /// Gives what the studio shows of the last tick.
    fn run(&mut self, ticks: u64) -> Value {
        for _ in 0..ticks {
            self.runtime.tick(Duration::from_secs(1), &mut ()).unwrap();
            assert!(!self.port.serve(&mut self.runtime, &mut ()));
        }
        let last = self.runtime.ticks();
        self.until(|look| look["agent"]["tick"] == last)
    }

    /// Gives the ticks that a saved trace spans, after it has passed a replay.
    fn save(&self, name: &str) -> Value {
        let saved =
            self.studio.ask("live/save", json!({"watch": self.watch, "name": name})).unwrap();
        ronwood::replay(self.studio.folder.path().join(name)).unwrap();
        saved["span"].clone()
    }
}

fn key<'a>(look: &'a Value, name: &str) -> &'a Value {
    let keys = look["agent"]["keys"].as_array().unwrap();
    &keys.iter().find(|key| key["name"] == name).unwrap()["value"]
}

fn happened(look: &Value) -> String {
    look["agent"]["lines"].to_string()
}

#[test]
fn a_rollback_takes_back_its_ticks_and_keeps_the_earlier_reasons() {
    let mut game = Game::start();
    game.run(5);
    let checkpoint = game.runtime.checkpoint().unwrap();
    game.runtime.set(game.dog, "cat", true).unwrap();
    assert!(happened(&game.run(10)).contains("`bark` started"));

    game.runtime.rollback(&checkpoint).unwrap();
    let look = game.run(3);
    assert_eq!((&look["agent"]["branches"], key(&look, "barks")), (&json!(["doze"]), &json!("0")));
    assert_eq!(look["lanes"][0]["jumps"], json!([[5, "rollback"]]));
    assert!(
        happened(&look).contains("rolled back from tick 15")
            && !happened(&look).contains("`bark` started")
    );
    assert!(look["marks"]["reasons"].to_string().contains("started on tick 1:"), "{look:#}");
    assert_eq!(game.look(Some(12))["agent"], Value::Null);
    assert_eq!(game.save("dog.trace.ron"), json!([0, 8]));
}

#[test]
fn a_reset_and_a_despawn_show_and_a_rollback_undoes_the_despawn() {
    let mut game = Game::start();
    game.runtime.set(game.dog, "cat", true).unwrap();
    game.run(2);
    game.runtime.reset(game.dog, &mut ()).unwrap();
    let look = game.run(2);
    assert_eq!(
        (&look["lanes"][0]["jumps"], key(&look, "cat")),
        (&json!([[2, "reset"]]), &json!("false"))
    );
    assert_eq!(key(&game.look(Some(1)), "barks"), "1");

    let checkpoint = game.runtime.checkpoint().unwrap();
    game.run(2);
    game.runtime.despawn(game.dog, &mut ()).unwrap();
    let look = game.until(|look| look["lanes"][0]["is_despawned"] == true);
    assert_eq!(look["agent"]["branches"], json!([]));
    assert_eq!(game.save("despawned.trace.ron"), json!([0, 6]));

    game.runtime.rollback(&checkpoint).unwrap();
    let look = game.run(5);
    assert_eq!(
        (&look["lanes"][0]["is_despawned"], &look["agent"]["branches"]),
        (&json!(false), &json!(["doze"]))
    );
    assert_eq!(game.save("back.trace.ron")[1], 9);
}

#[test]
fn a_saved_trace_spans_a_reload_of_the_same_text() {
    let mut game = Game::start();
    game.run(2);
    let old = game.runtime.tree(game.dog).unwrap().clone();
    let new = Tree::load(old.path(), game.runtime.signatures()).unwrap();
    game.runtime.reload(&old, &new, &mut ()).unwrap();
    assert_eq!(game.run(3)["lanes"][0]["jumps"], json!([[2, "reload"]]));
    assert_eq!(game.save("dog.trace.ron"), json!([0, 5]));
}

#[test]
fn a_paused_game_may_go_on_writing_keys_and_sending_events() {
    let mut game = Game::start();
    game.run(1);
    game.runtime.send(game.dog, "Whistle", 1).unwrap();
    for barks in 1..=10_000 {
        game.runtime.set(game.dog, "barks", barks).unwrap();
    }
    game.runtime.send(game.dog, "Whistle", 2).unwrap();
    let sent = |look: &Value| look["agent"]["sent"].as_array().unwrap().clone();
    let look = game.until(|look| sent(look).len() > 1);
    assert_eq!(sent(&look), ["Whistle 1", "Whistle 2"]);
    assert_eq!(key(&look, "barks"), "10000");

    let look = game.run(1);
    assert_eq!((key(&look, "barks"), sent(&look).len()), (&json!("10000"), 0));
    game.runtime.set(game.dog, "barks", 3).unwrap();
    game.until(|look| key(look, "barks") == "3");
    assert_eq!(game.save("dog.trace.ron"), json!([0, 2]));
}

#[test]
fn any_of_the_last_ten_minutes_can_be_looked_at_and_saved_and_older_ones_are_dropped() {
    let mut game = Game::start();
    game.runtime.set(game.dog, "cat", true).unwrap();
    let mut then = game.run(1500)["agent"].clone();
    // Only the values of now can be edited.
    let exact = then["keys"].as_array_mut().unwrap().iter_mut().map(|key| key["exact"].take());
    assert_eq!(exact.collect::<Vec<_>>()[2], "1499.0");
    let look = game.run(500);
    let first = look["kept"][0].as_u64().unwrap();
    assert!((1100..=1400).contains(&first), "{first}");
    assert_eq!(game.look(Some(first - 1))["agent"], Value::Null);
    let past = game.look(Some(1500));
    for field in ["keys", "lines", "seconds", "branches"] {
        assert_eq!(past["agent"][field], then[field]);
    }
    assert_eq!(key(&past, "hunger"), "1499.0");
    let span = game.save("dog.trace.ron");
    assert!((1300..=1400).contains(&span[0].as_u64().unwrap()) && span[1] == 2000, "{span}");
}

#[test]
fn a_saved_trace_follows_its_tree_through_a_rename_however_it_is_encoded() {
    let mut game = Game::start();
    game.run(3);
    game.save("traces/a.trace.ron");
    let (studio, path) = (&game.studio, |name| game.studio.folder.path().join(name));
    let text = format!("\u{feff}{}", studio.read("traces/a.trace.ron").unwrap());
    let utf16 = |text: &str| {
        text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()
    };
    std::fs::write(path("traces/b.trace.ron"), utf16(&text)).unwrap();
    let traces = ["traces/a.trace.ron", "traces/b.trace.ron"];
    let users = |name| studio.ask("file/users", json!({"path": name})).unwrap();
    assert_eq!((users("dog.ron"), users("sentry.ron")), (json!(traces), json!([])));

    let done = studio.ask("file/rename", json!({"path": "dog.ron", "to": "ai/犬.ron"})).unwrap();
    assert_eq!(done, json!({"changed": traces, "unsaved": [], "stale": []}));
    let corrected = text.replacen("../dog.ron", "../ai/犬.ron", 1);
    assert_eq!(std::fs::read(path(traces[1])).unwrap(), utf16(&corrected));
    for trace in traces {
        ronwood::replay(path(trace)).unwrap();
    }
}
