//! Who gets in.

use std::collections::VecDeque;
use std::io;
use std::net::TcpListener;

use super::address::Address;
use super::connection::{Close, Connection, Stream};
use super::pace::Pace;
use super::protocol::{Hello, VERSION};

/// The most connections that have yet to give the token. The oldest makes room for another.
const WAITING_LIMIT: usize = 8;

/// In bytes.
const HELLO_LIMIT: usize = 1024;

pub(super) struct Listener {
    socket: TcpListener,
    token: String,
    waiting: VecDeque<Connection>,
    /// Asking for a connection when there is none can take 25 µs.
    pace: Pace<40>,
}

impl Listener {
    /// Gives `address` its port, if that is 0.
    pub(super) fn open(address: &mut Address) -> io::Result<Self> {
        let socket = TcpListener::bind(address.socket)?;
        socket.set_nonblocking(true)?;
        address.socket = socket.local_addr()?;
        let token = address.token.clone();
        Ok(Self { socket, token, waiting: VecDeque::new(), pace: Pace::default() })
    }

    pub(super) fn add(&mut self, stream: Box<dyn Stream>) {
        if self.waiting.len() == WAITING_LIMIT {
            self.waiting.pop_front();
        }
        self.waiting.push_back(Connection::new(stream, HELLO_LIMIT));
    }

    /// A connection that has given the token.
    #[inline]
    pub(super) fn poll(&mut self) -> Option<Connection> {
        if self.pace.is_due() {
            self.accept();
        }
        for _ in 0..self.waiting.len() {
            let mut connection = self.waiting.pop_front()?;
            match self.greet(&mut connection) {
                Ok(true) => return Some(connection),
                Ok(false) => self.waiting.push_back(connection),
                Err(close) => connection.close(close),
            }
        }
        None
    }

    fn accept(&mut self) {
        for _ in 0..WAITING_LIMIT {
            let Ok((stream, _)) = self.socket.accept() else { return };
            if stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).is_ok() {
                self.add(Box::new(stream));
            }
        }
    }

    /// False while its first line is not whole.
    fn greet(&self, connection: &mut Connection) -> Result<bool, Close> {
        connection.receive()?;
        match connection.next()? {
            None => connection.send().map(|()| false),
            Some(Hello { token, .. }) if !is_same(&token, &self.token) => {
                Err(Close::because("the token is wrong"))
            }
            Some(Hello { version: VERSION, .. }) => Ok(true),
            Some(Hello { version, .. }) => Err(Close::because(format!(
                "the game speaks version {VERSION} of the protocol, and the debugger version {version}: use the `ronwood` command of the game's release"
            ))),
        }
    }
}

/// Its time does not tell how much of a token is right.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | a ^ b) == 0
}
