//! Errors and warnings that point into a file.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Mention, Source, Span};

/// Whether a [`Diagnostic`] stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but probably does not do what its author meant.
    Warning,
}

/// A mistake in a file. `Display` shows it as rustc would, with the source line.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    source: Source,
    span: Span,
    message: String,
    help: Option<String>,
}

/// Longer lines are shown without an excerpt: drawing one costs time in proportion to the line.
const LONGEST_EXCERPT: usize = 4096;

impl Diagnostic {
    pub(crate) fn error(source: &Source, span: Span, message: impl Into<String>) -> Self {
        let (source, message) = (source.clone(), message.into());
        Self { severity: Severity::Error, source, span, message, help: None }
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

    /// As `Display`, with ANSI colours.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    pub(crate) fn one_line(&self) -> String {
        format!("{}: {}", self.source.place(self.span.start), self.message)
    }

    fn render(&self, renderer: &Renderer) -> String {
        let text = self.source.text();
        let (line, line_start) = self.source.line(self.span.start);
        let excerpt = text[line_start..].split('\n').next().unwrap_or_default();
        let within =
            |offset: u32| excerpt.floor_char_boundary((offset as usize).saturating_sub(line_start));
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(&self.message);
        let path = self.path().to_string_lossy();
        let mut group = if excerpt.is_empty() || excerpt.len() > LONGEST_EXCERPT {
            let origin = annotate_snippets::Origin::path(path);
            title.element(origin.line(line).char_column(self.column()))
        } else {
            let (start, end) = (within(self.span.start), within(self.span.end));
            let mark = AnnotationKind::Primary.span(start..end.max(start));
            title.element(Snippet::source(excerpt).line_start(line).path(path).annotation(mark))
        };
        if let Some(help) = &self.help {
            // The library lets escape codes through in anything but a title or an excerpt.
            let is_code = |c: char| c.is_control() && c != '\n';
            group = group.element(Level::HELP.message(help.replace(is_code, "\u{fffd}")));
        }
        renderer.render(&[group])
    }
}

/// The file and the span that a diagnostic points at.
#[cfg(feature = "unstable-tools")]
pub fn place_of(diagnostic: &Diagnostic) -> (&Source, Span) {
    (&diagnostic.source, diagnostic.span)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Collects the diagnostics of one load, each once however often its place is expanded.
#[derive(Default)]
pub struct Report {
    /// Is told of each name that the checker meets. A game has none.
    pub listener: Option<Listener>,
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
