//! Help for a node name that we do not have.

mod table;

use super::BUILT_INS;
use crate::signature::Signatures;
use crate::source::nearest;

pub use table::{Advice, LIBRARIES, Library};

enum Suggestion<'a> {
    /// A misspelling of this node or task.
    Ours(&'a str),
    /// Another library's node. There is at least one row.
    Theirs(Vec<&'static Advice>),
}

impl Library {
    fn without_prefix<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.prefixes.iter().find_map(|prefix| name.strip_prefix(prefix))
    }

    fn rows_for(&self, name: &str) -> Option<Suggestion<'static>> {
        let is_for = |row: &&Advice| row.names.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        let rows: Vec<_> = self.rows.iter().filter(is_for).collect();
        (!rows.is_empty()).then_some(Suggestion::Theirs(rows))
    }
}

fn look_up<'a>(name: &str, tasks: &'a Signatures) -> Option<Suggestion<'a>> {
    let ours =
        || BUILT_INS.iter().map(|node| node.name).chain(tasks.iter().map(|task| task.name()));
    let near = nearest(name, ours());
    if let Some(same) = near.filter(|near| near.eq_ignore_ascii_case(name)) {
        return Some(Suggestion::Ours(same));
    }
    // A prefix tells the library, and libraries mean different things by one name.
    if let Some((library, bare)) =
        LIBRARIES.iter().find_map(|library| Some((library, library.without_prefix(name)?)))
    {
        let misspelt = || near.or_else(|| nearest(bare, ours())).map(Suggestion::Ours);
        return library.rows_for(bare).or_else(misspelt);
    }
    LIBRARIES.iter().find_map(|library| library.rows_for(name)).or(near.map(Suggestion::Ours))
}

/// The one node or task that an unknown name most likely means.
pub(super) fn meant<'a>(name: &str, tasks: &'a Signatures) -> Option<&'a str> {
    match look_up(name, tasks)? {
        Suggestion::Ours(name) => Some(name),
        Suggestion::Theirs(rows) => {
            let (node, arguments) = rows[0].form.split_once('(')?;
            (!arguments.contains('(')).then_some(node)
        }
    }
}

/// What to suggest in place of an unknown node: our form of another library's node, or else the
/// nearest node or task.
pub fn node_help(name: &str, tasks: &Signatures) -> Option<String> {
    let line = |row: &Advice| {
        let case = if row.case.is_empty() { "in Ronwood" } else { row.case };
        let stop = if row.note.is_empty() { "" } else { ". " };
        format!("{case}, write `{}`{stop}{}", row.form, row.note)
    };
    look_up(name, tasks).map(|meant| match meant {
        Suggestion::Ours(ours) => format!("did you mean `{ours}`?"),
        Suggestion::Theirs(rows) => rows.into_iter().map(line).collect::<Vec<_>>().join("\n"),
    })
}
