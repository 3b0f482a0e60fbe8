//! Errors and warnings that point into a file.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Mention, Probe, Source, Span};

/// Whether a [`Diagnostic`] stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but probably does not do what its author meant.
    Warning,
}

/// A mistake in a file. `Display` shows it as rustc would, with the source line. Without
/// the default feature `excerpts`, it gives the place, the message and the help.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    pub(super) source: Source,
    pub(super) span: Span,
    message: String,
    help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(source: &Source, span: Span, message: impl Into<String>) -> Self {
        let (source, message) = (source.clone(), message.into());
        Self { severity: Severity::Error, source, span, message, help: None }
    }

    pub(crate) fn warning(source: &Source, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(source, span, message) }
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file, by the path that it was loaded with.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line(self.span.start).0
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.source.line_column(self.span.start).1
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write in its place.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// As `Display`, with ANSI colours if the feature `excerpts` is on.
    pub fn colored(&self) -> String {
        self.render(true)
    }

    pub(crate) fn one_line(&self) -> String {
        format!("{}: {}", self.source.place(self.span.start), self.message)
    }

    #[cfg(not(feature = "excerpts"))]
    fn render(&self, _colored: bool) -> String {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let help = self.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        without_codes(&format!("{severity}: {}{help}", self.one_line()))
    }
}

/// Text that cannot steer a terminal.
pub(super) fn without_codes(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// The file and the span that a diagnostic points at.
#[cfg(feature = "unstable-tools")]
pub fn place_of(diagnostic: &Diagnostic) -> (&Source, Span) {
    (&diagnostic.source, diagnostic.span)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Collects the diagnostics of one load, each once however often its place is expanded.
#[derive(Default)]
pub struct Report {
    /// Is told of each name that the checker meets. A game has none.
    pub listener: Option<Listener>,
    /// Is told what the checker would accept at one place. A game has none.
    pub probe: Option<Probe>,
    found: Vec<Diagnostic>,
    seen: HashSet<(PathBuf, Span, String)>,
    errors: usize,
    warnings: usize,
}

type Listener = Box<dyn FnMut(Mention<'_>)>;

impl Report {
    /// How many errors, and how many warnings, one load reports.
    pub const LIMIT: usize = 1000;

    /// Adds an error.
    pub fn error(
        &mut self,
        source: &Source,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        self.add(Diagnostic { help, ..Diagnostic::error(source, span, message) });
    }

    /// Adds a warning.
    pub fn warning(
        &mut self,
        source: &Source,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        let severity = Severity::Warning;
        self.add(Diagnostic { severity, help, ..Diagnostic::error(source, span, message) });
    }

    /// Adds a diagnostic from another load.
    pub fn add(&mut self, mut diagnostic: Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        let Diagnostic { source, span, message, .. } = &diagnostic;
        if *count >= Self::LIMIT
            || !self.seen.insert((source.path().into(), *span, message.clone()))
        {
            return;
        }
        *count += 1;
        if *count == Self::LIMIT {
            diagnostic.help = Some(format!("the report stops at the limit of {}", Self::LIMIT));
        }
        self.found.push(diagnostic);
    }

    /// The number of errors so far.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The errors and warnings, in file order.
    pub(crate) fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|a, b| (a.path(), a.span.start).cmp(&(b.path(), b.span.start)));
        self.found
    }
}
