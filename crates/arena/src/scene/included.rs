//! Reporting on the files that a scene names.

use ronwood::tools::{Reader, Span};
use ronwood::{Diagnostic, Error};

/// Adds the diagnostics of a file that the scene names at `span`.
pub(super) fn report_loaded<T>(
    reader: &mut Reader<'_>,
    span: Span,
    what: &str,
    loaded: Result<T, Error>,
    warnings: impl Fn(&T) -> &[Diagnostic],
) -> Option<T> {
    let found = loaded.as_ref().map_or_else(Error::diagnostics, warnings);
    found.iter().for_each(|diagnostic| reader.report.add(diagnostic.clone()));
    if let Err(error) = &loaded
        && found.is_empty()
    {
        let help = "a path starts from the folder of the scene file".to_owned();
        reader.error(span, format!("cannot load the {what}: {error}"), Some(help));
    }
    loaded.ok()
}
