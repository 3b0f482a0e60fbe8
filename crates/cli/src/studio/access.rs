//! Who is let in: only a page that has the token, and has come by the studio's own address.

use std::io;

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN, UPGRADE};
use subtle::ConstantTimeEq;

pub struct Access {
    port: u16,
    /// The first part of every path. A cookie would also go to every other port of this host.
    token: String,
}

impl Access {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn allows(&self, path: &str, headers: &HeaderMap) -> bool {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // Another name for this machine may be one that another site has pointed at it.
        let is_ours = |host: &&str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
        };
        let Some(host) = header(HOST).filter(is_ours) else { return false };
        // A browser leaves the origin out when it loads a page, but never for a socket.
        let is_same_origin = match header(ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => !headers.contains_key(UPGRADE),
        };
        let token = path.split('/').nth(1).unwrap_or_default();
        is_same_origin && bool::from(token.as_bytes().ct_eq(self.token.as_bytes()))
    }
}
