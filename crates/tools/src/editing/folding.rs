//! The parts of a file that can be folded away.

use std::ops::Range;
use std::path::Path;

use super::elements::bytes;
use crate::analysis::Project;
use crate::syntax::SyntaxKind as Kind;

/// Text of several lines, of which the first stays in sight.
#[derive(Debug, PartialEq, Eq)]
pub struct Fold {
    /// From an opening bracket to the end of what the brackets hold, or a run of comments.
    pub range: Range<usize>,
    /// Whether it is comments.
    pub is_comment: bool,
}

/// In the order of the text. Of those that begin in one line, only the first is given.
pub fn folds(project: &mut Project, path: &Path) -> Vec<Fold> {
    let Some(file) = project.file(path) else { return Vec::new() };
    let breaks: Vec<_> = file.text.match_indices(['\n', '\r']).map(|(at, _)| at).collect();
    let line = |offset: usize| breaks.partition_point(|&at| at < offset);
    let mut folds = Vec::<Fold>::new();
    for token in file.syntax.descendants_with_tokens().filter_map(|it| it.into_token()) {
        let Range { start, end } = bytes(token.text_range());
        match (token.kind(), token.parent()) {
            (Kind::Opener, Some(node))
                if matches!(node.kind(), Kind::Call | Kind::List | Kind::Map) =>
            {
                // A last line that holds only closing brackets stays in sight too.
                let inside =
                    file.text[end..bytes(node.text_range()).end].trim_end_matches([')', ']', '}']);
                folds.push(Fold { range: start..end + inside.trim_end().len(), is_comment: false });
            }
            (Kind::Comment, _) => {
                let before = file.text[..start].trim_end_matches([' ', '\t']);
                let above = before.strip_suffix("\r\n").or(before.strip_suffix(['\n', '\r']));
                match folds.last_mut() {
                    Some(run) if run.is_comment && above.map(str::len) == Some(run.range.end) => {
                        run.range.end = end
                    }
                    _ if above.is_some()
                        || matches!(before, "" | "\u{feff}")
                        || token.text().starts_with("/*") =>
                    {
                        folds.push(Fold { range: start..end, is_comment: true })
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    folds.retain(|fold| line(fold.range.start) < line(fold.range.end));
    folds.dedup_by_key(|fold| line(fold.range.start));
    folds
}
