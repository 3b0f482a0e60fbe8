//! Messages on standard input and output.
//!
//! `lsp_server`'s own reader stops at the first message that it cannot take, and allocates any
//! length that a header claims. This one goes on to the next message.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A map of 64 MiB fits, with its escapes.
const LONGEST_MESSAGE: u64 = 256 << 20;
const LONGEST_HEADER: u64 = 1024;

/// The next message, or why it cannot be read. `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a message with a wrong length, the rest of that message comes before the name.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
            if length.is_none_or(|length| length > LONGEST_MESSAGE) {
                let most = LONGEST_MESSAGE >> 20;
                return Some(Err(format!("`Content-Length` is not a number up to {most} MiB")));
            }
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            break length;
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let body = String::from_utf8_lossy(&body);
    let message = serde_json::from_str(&body)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)));
    Some(message.map_err(|cause| format!("this is not a message of the protocol: {cause}")))
}

/// An editor's text may hold half of a UTF-16 pair. U+FFFD has the same length in UTF-16.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut clean, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (escape.ceil_char_boundary(2), false),
        };
        clean += &rest[..at];
        clean += if is_lone { "\\ufffd" } else { &escape[..length] };
        rest = &escape[length..];
    }
    clean + rest
}

/// A client that has stopped reading also closes the server's input, which ends the server. So a
/// failure to write needs no handling of its own.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.into(), params));
}

/// Answers a message that could not be read. `Message` cannot hold the `null` that is its id.
pub fn refuse(message: String) {
    let error = error(ErrorCode::ParseError, message);
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len());
    let _ = output.flush();
}

pub fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

pub fn params<P: DeserializeOwned>(params: Value) -> Result<P, ResponseError> {
    serde_json::from_value(params).map_err(|it| error(ErrorCode::InvalidParams, it.to_string()))
}

pub fn refusal(message: impl Into<String>) -> ResponseError {
    error(ErrorCode::RequestFailed, message)
}

/// The answer to a request that made the server panic.
pub fn fault() -> ResponseError {
    error(ErrorCode::InternalError, "this is a fault in Ronwood: see the server's log")
}
