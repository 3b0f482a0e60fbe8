//! `ronwood sim --live`, with a plain TCP client for a debugger.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Output, Stdio};
use std::time::Duration;

use ronwood::tools::debug::{
    AgentRow, Breakpoint, FromGame, Hello, Message, Request, Scope, Trigger, VERSION, line,
};
use serde_json::Value;
use tempfile::TempDir;

const TOKEN: &str = "test-token";
const TREE: &str =
    r#"Tree(blackboard: {"note": Int, "calm": Bool(true)}, root: When("calm && note < 9", Idle))"#;

/// The script leaves a client two seconds in which to attach.
const SCENE: &str = r#"Scene(mode: TeamFrags, seconds: 2.5, respawn_delay: 0.1,
    actors: [Bot("bot.ron", (2, 0, 2), "ann"), Bot("bot.ron", (3, 0, 2), "bob"), Player(at: (9, 0, 9))],
    script: [At(0.05, "bob", Suicide), At(2.2, "ann", Set("note", 7))],
    expect: [Always("bots", "calm"), Within(2.4, "ann", "note == 7")],
)"#;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bot.ron"), TREE).unwrap();
    fs::write(folder.path().join("scene.ron"), SCENE).unwrap();
    folder
}

fn sim(folder: &TempDir, options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ronwood"));
    command.args(["sim", "scene.ron"]).args(options.split_whitespace()).current_dir(folder);
    command.env_remove("CLICOLOR_FORCE");
    command
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// A live run, and a debugger that has attached to it and holds it.
struct Run {
    game: Child,
    errors: BufReader<ChildStderr>,
    socket: BufReader<TcpStream>,
    /// The lines of traces so far.
    traced: Vec<String>,
}

impl Run {
    fn attach(folder: &TempDir, options: &str) -> Self {
        let mut command = sim(folder, &format!("--live={TOKEN}@0 {options}"));
        let mut game = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut errors, mut said) = (BufReader::new(game.stderr.take().unwrap()), String::new());
        errors.read_line(&mut said).unwrap();
        let port = said.strip_prefix(&format!("Attach with: ronwood studio --attach {TOKEN}@"));
        let port: u16 = port.expect(&said).trim().parse().unwrap();
        let mut socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        socket
            .write_all(line(&Hello { version: VERSION, token: TOKEN.into() }).as_bytes())
            .unwrap();
        let mut run = Self { game, errors, socket: BufReader::new(socket), traced: Vec::new() };
        run.send(Request::Hold);
        run.held_at();
        run
    }

    fn send(&mut self, request: Request) {
        self.socket.get_mut().write_all(line(&request).as_bytes()).unwrap();
    }

    fn until<T>(&mut self, pick: impl Fn(Message) -> Option<T>) -> T {
        loop {
            let mut said = String::new();
            self.socket.read_line(&mut said).unwrap();
            match FromGame::parse(&said).unwrap() {
                FromGame::Trace(_, rest) => self.traced.push(rest.into()),
                FromGame::Message(Message::Failed { reason, .. }) => panic!("{reason}"),
                FromGame::Message(message) => match pick(message) {
                    Some(picked) => return picked,
                    None => self.send(Request::Ping),
                },
            }
        }
    }

    fn held_at(&mut self) -> u64 {
        self.until(|it| match it {
            Message::Status { tick, is_held: true, .. } => Some(tick),
            _ => None,
        })
    }

    fn agents(&mut self) -> Vec<AgentRow> {
        self.send(Request::List { id: 1, search: String::new() });
        self.until(|it| if let Message::Listed { agents, .. } = it { Some(agents) } else { None })
    }

    fn done(&mut self, request: Request) {
        self.send(request);
        self.until(|it| matches!(it, Message::Done { .. }).then_some(()));
    }

    /// Leaves, and gives what the game has printed once it has ended well.
    fn leave(mut self) -> String {
        self.socket.get_ref().shutdown(std::net::Shutdown::Both).unwrap();
        let mut printed = String::new();
        self.game.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        assert!(self.game.wait().unwrap().success(), "{printed}");
        printed
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.game.kill().and_then(|()| self.game.wait()).unwrap();
    }
}

#[test]
fn a_run_that_is_watched_held_and_stepped_reports_what_a_plain_one_does() {
    let folder = folder();
    let mut run = Run::attach(&folder, "");
    let agents = run.agents();
    assert_eq!(agents.iter().map(|it| &it.name).collect::<Vec<_>>(), ["ann", "bob"]);
    let (scope, trigger) = (Scope::Agent(agents[0].agent), Trigger::Key("note".into()));
    run.send(Request::Break { id: 2, breakpoints: vec![Breakpoint { id: 1, scope, trigger }] });
    run.send(Request::Resume);
    assert_eq!(run.held_at(), 44);
    run.send(Request::Step);
    assert_eq!(run.held_at(), 45);

    // Bob has died and come back by now, and his flight recorder has all of it.
    assert_eq!(run.agents()[1].name, "bob");
    run.done(Request::Watch { id: 3, agent: agents[1].agent });
    run.send(Request::Step);
    assert_eq!(run.held_at(), 46);
    assert!(run.traced.iter().any(|it| it.contains("Reset")), "{:#?}", run.traced);
    assert_eq!(run.leave(), text(&sim(&folder, "").output().unwrap().stdout));
}

#[test]
fn a_run_that_has_ended_stays_for_its_debugger_with_its_traces_written() {
    let folder = folder();
    let mut run = Run::attach(&folder, "--record traces");
    run.send(Request::Resume);
    run.until(|it| matches!(it, Message::Status { tick: 50, .. }).then_some(()));
    let mut said = String::new();
    run.errors.read_line(&mut said).unwrap();
    assert!(said.starts_with("The run has ended."), "{said}");
    assert!(folder.path().join("traces/bob.trace.ron").exists());
    assert_eq!(run.agents().len(), 2);
    assert!(run.leave().contains("Recorded 2 traces"));
}

#[test]
fn expectations_follow_a_debuggers_edit_or_are_left_open() {
    let folder = folder();
    let mut run = Run::attach(&folder, "--json --view run.html");
    let tree = run.agents().remove(0).tree;
    let edited =
        r#"Tree(blackboard: {"a": Text, "b": Vec3, "note": Int}, root: Sequence([Wait(9)]))"#;
    run.done(Request::Reload { id: 2, files: vec![(tree.clone(), edited.into())], tree });
    let report: Value = serde_json::from_str(&run.leave()).unwrap();
    let [calm, note] = [0, 1].map(|index| &report["expectations"][index]);
    assert_eq!([&calm["status"], &note["status"]], ["open", "held"]);
    assert!(calm["warning"].as_str().unwrap().contains("does not fit the edited tree"));
    assert!(folder.path().join("run.html").exists());
}

#[test]
fn with_nobody_attached_it_ends_by_itself() {
    let folder = folder();
    let printed = |options: &str| sim(&folder, options).output().unwrap().stdout;
    let live = printed(&format!("--seconds 0.3 --json --live={TOKEN}@0"));
    assert_eq!(text(&live), text(&printed("--seconds 0.3 --json")));
    assert!(text(&live).contains("hash"));
}

#[test]
fn many_seeds_a_bad_address_and_a_port_in_use_are_refused() {
    let (folder, taken) = (folder(), TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = format!("--live={TOKEN}@{}", taken.local_addr().unwrap().port());
    for (options, code, words) in [
        (&*format!("--live={TOKEN}@0 --seeds 2"), 2, "cannot be used with"),
        (&*format!("--live={TOKEN}@seven"), 2, "[TOKEN@][HOST:]PORT"),
        (&taken, 1, "cannot open a debug port"),
    ] {
        let Output { status, stdout, stderr } = sim(&folder, options).output().unwrap();
        assert_eq!((status.code(), text(&stdout)), (Some(code), ""), "{options}");
        assert!(text(&stderr).contains(words), "{}", text(&stderr));
    }
}
