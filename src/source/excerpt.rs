//! A diagnostic as rustc would show it, with its line of the file.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::diagnostic::{Diagnostic, Severity, without_codes};

/// Longer lines are shown without an excerpt: drawing one costs time in proportion to the line.
const LONGEST_EXCERPT: usize = 4096;

impl Diagnostic {
    pub(super) fn render(&self, colored: bool) -> String {
        let text = self.source.text();
        let (line, line_start) = self.source.line(self.span.start);
        let excerpt = text[line_start..].split('\n').next().unwrap_or_default();
        let within =
            |offset: u32| excerpt.floor_char_boundary((offset as usize).saturating_sub(line_start));
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(self.message());
        let path = self.path().to_string_lossy();
        let mut group = if excerpt.is_empty() || excerpt.len() > LONGEST_EXCERPT {
            let origin = annotate_snippets::Origin::path(path);
            title.element(origin.line(line).char_column(self.column()))
        } else {
            let (start, end) = (within(self.span.start), within(self.span.end));
            let mark = AnnotationKind::Primary.span(start..end.max(start));
            title.element(Snippet::source(excerpt).line_start(line).path(path).annotation(mark))
        };
        if let Some(help) = self.help() {
            // The library lets escape codes through in anything but a title or an excerpt.
            group = group.element(Level::HELP.message(without_codes(help)));
        }
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}
