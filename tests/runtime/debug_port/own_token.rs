//! The token in the user's home folder. The game is a child process, which has a home of its own.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use ronwood::DebugPort;
use ronwood::tools::debug::{Hello, Request, VERSION, line};

use crate::kennel::{DT, Yard};

const IS_GAME: &str = "RONWOOD_TEST_IS_GAME";
const NAME: &str = "debug_port::own_token::the_users_token_is_made_once_and_lets_a_debugger_in";

fn play() {
    let mut port = match DebugPort::open("0") {
        Ok(port) => port,
        Err(error) => return eprintln!("{error}"),
    };
    eprintln!("{}", port.address());
    let mut yard = Yard::new("Tree(root: Idle)");
    // It ends by itself if the test has been killed.
    for _ in 0..60_000 {
        if !port.serve(&mut yard.runtime, &mut yard.game) {
            yard.runtime.tick(DT, &mut yard.game).unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

struct Game {
    process: Child,
    /// Its address, or why it has none.
    said: String,
}

impl Game {
    fn start(home: &Path) -> Self {
        let mut process = Command::new(env::current_exe().unwrap())
            .args([NAME, "--exact", "--nocapture"])
            .envs([(IS_GAME, home), ("HOME", home), ("USERPROFILE", home)])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let said = BufReader::new(process.stderr.as_mut().unwrap()).lines().next();
        Self { process, said: said.unwrap().unwrap() }
    }

    /// The first line that it answers with.
    fn greet(&self, token: &str) -> String {
        let port: u16 = self.said.parse().unwrap();
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        let hello = line(&Hello { version: VERSION, token: token.into() });
        stream.write_all((hello + &line(&Request::Ping)).as_bytes()).unwrap();
        BufReader::new(stream).lines().next().unwrap().unwrap()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

#[test]
fn the_users_token_is_made_once_and_lets_a_debugger_in() {
    if env::var_os(IS_GAME).is_some() {
        return play();
    }
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let games = homes.each_ref().map(|home| Game::start(home.path()));
    let files = homes.each_ref().map(|home| home.path().join(".ronwood-token"));
    let [own, other] = files.each_ref().map(|it| fs::read_to_string(it).unwrap().trim().to_owned());
    assert_eq!((own.len(), fs::read_dir(&homes[0]).unwrap().count()), (32, 1));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&files[0].metadata().unwrap()) & 0o077, 0);
    assert_eq!(games[0].greet(&other), "Refused(\"the token is wrong\")");
    assert_eq!(games[0].greet(&own), "Welcome(version: 1)");
    assert_eq!(Game::start(homes[0].path()).greet(&own), "Welcome(version: 1)");
}

#[test]
fn a_token_file_can_be_written_by_hand_and_a_bad_one_is_named() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join(".ronwood-token");
    fs::write(&file, "\u{feff}written-by-hand\r\n").unwrap();
    assert_eq!(Game::start(home.path()).greet("written-by-hand"), "Welcome(version: 1)");

    fs::write(&file, "").unwrap();
    let said = &Game::start(home.path()).said;
    assert!(said.contains(".ronwood-token must be 8 to 128"), "{said}");
    let said = &Game::start(&home.path().join("missing")).said;
    assert!(said.contains("cannot write") && said.contains(".ronwood-token"), "{said}");
}
