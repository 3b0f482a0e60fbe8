//! Everything that the command prints goes through here, never through `println!`, which panics
//! on a closed pipe or a full disk.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use ronwood::Diagnostic;

use crate::stop::Stop;

/// The command's palette.
pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const BAD: Style = AnsiColor::Red.on_default().bold();
    pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
}

/// A buffered stream on which users' text cannot act as terminal codes.
pub struct Output {
    stream: BufWriter<Box<dyn Write>>,
    colored: bool,
}

impl Output {
    pub fn stdout() -> Self {
        let colored = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { stream: BufWriter::new(Box::new(AutoStream::always(io::stdout()))), colored }
    }

    pub fn stderr() -> Self {
        let colored = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        Self { stream: BufWriter::new(Box::new(AutoStream::always(io::stderr()))), colored }
    }

    /// Writes `text` and ends the line.
    pub fn line(&mut self, text: impl Display) -> Result<(), Stop> {
        self.styled(style::PLAIN, text)?;
        self.raw("\n")
    }

    /// Writes a part of a line. The style shows only on a terminal.
    pub fn styled(&mut self, style: Style, text: impl Display) -> Result<(), Stop> {
        let style = if self.colored { style } else { style::PLAIN };
        self.raw(format_args!("{style}{}{style:#}", harmless(&text.to_string())))
    }

    /// Writes a line that starts with a styled label.
    pub fn labelled(
        &mut self,
        style: Style,
        label: impl Display,
        text: impl Display,
    ) -> Result<(), Stop> {
        self.styled(style, label)?;
        self.line(text)
    }

    /// Writes one file's line in a list of results.
    pub fn mark(&mut self, well: bool, text: impl Display) -> Result<(), Stop> {
        let (style, word) = if well { (style::GOOD, "ok    ") } else { (style::BAD, "FAIL  ") };
        self.labelled(style, word, text)
    }

    /// Writes the last line of a report.
    pub fn verdict(&mut self, well: bool, summary: impl Display) -> Result<(), Stop> {
        let (style, word) = if well { (style::GOOD, "ok") } else { (style::BAD, "FAILED") };
        self.labelled(style, word, format_args!(": {summary}"))
    }

    /// Writes an error or a warning with its source line.
    pub fn excerpt(&mut self, diagnostic: &Diagnostic) -> Result<(), Stop> {
        let plain = diagnostic.to_string();
        // Once coloured, our codes cannot be told from any in the user's text.
        if self.colored && !plain.contains(is_code) {
            self.raw(format_args!("{}\n", diagnostic.colored()))
        } else {
            self.line(plain)
        }
    }

    /// As [`Output::excerpt`], with an empty line after it.
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) -> Result<(), Stop> {
        self.excerpt(diagnostic)?;
        self.line("")
    }

    /// Writes an error's diagnostics, or its message if it has none.
    pub fn error(&mut self, error: &ronwood::Error) -> Result<(), Stop> {
        match error.diagnostics() {
            [] => self.labelled(style::BAD, "error: ", error),
            all => all.iter().try_for_each(|diagnostic| self.diagnostic(diagnostic)),
        }
    }

    /// Writes a value as one line of JSON.
    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<(), Stop> {
        let json = serde_json::to_string(value)
            .map_err(|cause| Stop::Problem(format!("cannot write JSON: {cause}")))?;
        // serde_json leaves the control characters above 0x1f as they are.
        let json = escape_codes(&json, |out, code| write!(out, "\\u{:04x}", code as u32));
        self.raw(format_args!("{json}\n"))
    }

    /// Writes a file's `bytes` to standard output as they are, or its `text` if that is a terminal.
    pub fn file(&mut self, text: &str, bytes: &[u8]) -> Result<(), Stop> {
        if io::stdout().is_terminal() {
            return text.lines().try_for_each(|line| self.line(line));
        }
        self.flush()?;
        let mut stdout = io::stdout();
        stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(stop)
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.stream.flush().map_err(stop)
    }

    fn raw(&mut self, text: impl Display) -> Result<(), Stop> {
        write!(self.stream, "{text}").map_err(stop)
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn stop(cause: io::Error) -> Stop {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => Stop::ClosedPipe,
        _ => Stop::Problem(format!("cannot write the output: {cause}")),
    }
}

/// Control characters, and those that reorder the text around them.
fn is_code(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (c.is_control() && c != '\n' && c != '\t')
}

fn harmless(text: &str) -> String {
    escape_codes(text, |out, code| write!(out, "{}", code.escape_unicode()))
}

fn escape_codes(text: &str, escape: impl Fn(&mut String, char) -> std::fmt::Result) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if !is_code(c) || escape(&mut out, c).is_err() {
            out.push(c);
        }
    }
    out
}
