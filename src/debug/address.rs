//! Where a debug port is, and its token.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use super::token::own_token;
use crate::error::{Error, ErrorKind, Result};

const TOKEN_LENGTHS: std::ops::RangeInclusive<usize> = 8..=128;

/// `[TOKEN@][HOST:]PORT`, which a game and its debugger are both given.
#[derive(Clone)]
pub struct Address {
    /// On 127.0.0.1 if there is no `HOST`.
    pub socket: SocketAddr,
    /// The user's own if there is no `TOKEN`.
    pub token: String,
    has_token: bool,
}

impl Address {
    /// It makes the user's own token if that is needed, and there is none yet.
    pub fn parse(text: &str) -> Result<Self> {
        let (token, place) = match text.trim().rsplit_once('@') {
            Some((token, place)) => (Some(token), place),
            None => (None, text.trim()),
        };
        let bad = |cause: &str| {
            Error::new(
                ErrorKind::Usage,
                format!("`{place}` is no address of a debug port: {cause}"),
            )
        };
        let socket = match place.parse() {
            Ok(port) => SocketAddr::from((Ipv4Addr::LOCALHOST, port)),
            Err(_) if !place.contains(':') => {
                return Err(bad("write `[TOKEN@][HOST:]PORT`, with a port up to 65535"));
            }
            Err(_) => {
                let found = place.to_socket_addrs().map_err(|cause| bad(&cause.to_string()))?;
                // So that `localhost` is where a game with no `HOST` listens.
                found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| bad("the host is unknown"))?
            }
        };
        let has_token = token.is_some();
        let token = match token {
            Some(token) => token.to_owned(),
            None if socket.ip().is_loopback() => own_token()?,
            None => return Err(bad("one that other machines can reach begins with `TOKEN@`")),
        };
        if !TOKEN_LENGTHS.contains(&token.len()) || !token.bytes().all(|it| it.is_ascii_graphic()) {
            let (least, most) = TOKEN_LENGTHS.into_inner();
            let which = if has_token { "its token" } else { "the token in ~/.ronwood-token" };
            return Err(bad(&format!(
                "{which} must be {least} to {most} ASCII letters, digits or signs"
            )));
        }
        Ok(Self { socket, token, has_token })
    }
}

/// It leaves out the user's own token.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_token {
            write!(f, "{}@", self.token)?;
        }
        match self.socket.ip() == Ipv4Addr::LOCALHOST {
            true => self.socket.port().fmt(f),
            false => self.socket.fmt(f),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.socket.fmt(f)
    }
}
