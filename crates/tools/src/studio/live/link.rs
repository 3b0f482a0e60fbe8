//! Staying connected to a game.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use ronwood::tools::debug::{Address, FromGame, Hello, Message, Request, VERSION, line};

use super::session::{ANSWER_TIME, Session};

const RETRY: Duration = Duration::from_millis(400);
const PING: Duration = Duration::from_secs(1);

/// The longest lines that are taken: the first, and then one with a tree of the largest size.
const FIRST_LINE_LIMIT: u64 = 4096;
const LINE_LIMIT: u64 = 33 << 20;

/// A socket.
pub struct Connection {
    /// It blocks until there is something to read.
    pub reader: Box<dyn Read + Send>,
    /// Each write is sent at once.
    pub writer: Box<dyn Write + Send>,
    /// Ends both, also while they block.
    pub close: Box<dyn Fn() + Send>,
}

/// Connects, or fails within a few seconds.
pub type Dial = fn(SocketAddr) -> io::Result<Connection>;

/// The studio's debugger. Clones share it.
#[derive(Clone)]
pub struct Live {
    session: Arc<Mutex<Session>>,
    dial: Dial,
}

impl Live {
    pub fn new(dial: Dial) -> Self {
        Self { session: Arc::default(), dial }
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Connects to `address`, and does so again whenever the connection is lost.
    pub fn attach(&self, address: Address) {
        let (live, number) = (self.clone(), self.session().attach(Some(address.clone())));
        thread::spawn(move || {
            let mut has_been_up = false;
            loop {
                let reason = live.talk(&address, number, &mut has_been_up);
                match live.session_of(number) {
                    Some(mut session) => session.disconnect(reason),
                    None => return,
                }
                thread::sleep(RETRY);
            }
        });
    }

    /// `None` once the user has detached, or attached anew.
    fn session_of(&self, attachment: u64) -> Option<MutexGuard<'_, Session>> {
        Some(self.session()).filter(|it| it.attachment == attachment)
    }

    /// Gives the reason why the connection has ended.
    fn talk(&self, address: &Address, attachment: u64, has_been_up: &mut bool) -> String {
        let socket = address.socket;
        if self.session_of(attachment).is_none() {
            return String::new();
        }
        let gone = "the game has stopped";
        let Connection { reader, writer, close } = match (self.dial)(socket) {
            Ok(connection) => connection,
            Err(cause) if cause.kind() != io::ErrorKind::ConnectionRefused => {
                return format!("cannot connect to {socket}: {cause}");
            }
            Err(_) if *has_been_up => return gone.into(),
            Err(_) => return format!("no game listens at {socket} yet"),
        };
        // The writer closes the socket once nobody can send it anything.
        let ((sender, lines), (greeted, greeting)) = (mpsc::channel(), mpsc::channel());
        let hello = line(&Hello { version: VERSION, token: address.token.clone() });
        thread::spawn(move || {
            drop(write(writer, &hello, &greeting, &lines));
            close();
        });

        let (mut reader, asked) = (BufReader::new(reader), Instant::now());
        let first = read_line(&mut reader, FIRST_LINE_LIMIT);
        match first.as_ref().map(|line| line.as_deref().map(FromGame::parse)) {
            Ok(Some(Ok(FromGame::Message(Message::Welcome { version: VERSION })))) => {}
            Ok(Some(Ok(FromGame::Message(Message::Welcome { version })))) => {
                return format!(
                    "the game speaks version {version} of the protocol, and the studio version {VERSION}"
                );
            }
            Ok(Some(Ok(FromGame::Message(Message::Refused(reason))))) => {
                return format!("the game refuses: {reason}");
            }
            Ok(None) if asked.elapsed() >= ANSWER_TIME => {
                return format!(
                    "{socket} does not answer: does the game serve its port in each frame?"
                );
            }
            Ok(None) if *has_been_up => return gone.into(),
            _ => return format!("what listens at {socket} is not a game's debug port"),
        }
        match (self.session_of(attachment), greeted.send(())) {
            (Some(mut session), Ok(())) => session.connect(sender),
            _ => return gone.into(),
        }
        *has_been_up = true;
        self.listen(reader, attachment).unwrap_or_else(|| gone.into())
    }

    /// Gives a reason, unless the connection has only ended.
    fn listen(&self, mut reader: impl BufRead, attachment: u64) -> Option<String> {
        let malformed =
            |cause: &str| Some(format!("the game has sent a malformed line: {cause:.200}"));
        loop {
            let line = match read_line(&mut reader, LINE_LIMIT) {
                Ok(line) => line?,
                Err(cause) => return malformed(cause),
            };
            let news = match FromGame::parse(&line) {
                Ok(FromGame::Message(Message::Refused(reason))) => {
                    return Some(format!("the game has closed the connection: {reason}"));
                }
                Ok(line) => self.session_of(attachment)?.take(line),
                Err(cause) => return malformed(&cause),
            };
            // This can wait for the agent's thread, so the session is not locked.
            news.into_iter().for_each(|(feed, news)| drop(feed.send(news)));
        }
    }
}

/// `None` if the connection ends before the line does.
fn read_line(reader: &mut impl BufRead, limit: u64) -> Result<Option<String>, &'static str> {
    let mut bytes = Vec::new();
    drop(reader.take(limit).read_until(b'\n', &mut bytes));
    match bytes.pop_if(|last| *last == b'\n') {
        Some(_) => String::from_utf8(bytes).map(Some).map_err(|_| "it is not UTF-8"),
        None if bytes.len() as u64 == limit => Err("it is too long"),
        None => Ok(None),
    }
}

fn write(
    mut writer: Box<dyn Write + Send>,
    hello: &str,
    greeting: &Receiver<()>,
    lines: &Receiver<String>,
) -> io::Result<()> {
    writer.write_all(hello.as_bytes())?;
    greeting.recv_timeout(ANSWER_TIME).map_err(io::Error::other)?;
    loop {
        let line = match lines.recv_timeout(PING) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => line(&Request::Ping),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        writer.write_all(line.as_bytes())?;
    }
}
