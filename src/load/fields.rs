//! The fields of one tree file as written, and those of the files that it includes.

use std::collections::HashSet;

use super::files::Files;
use super::limits;
use crate::source::{Referent, Report, Role, Span};
use crate::syntax::{NamedValue, Reader, Syntax};

/// The fields of a tree file. They can be given by position, so a new one goes last.
pub const TREE_FIELDS: [&str; 8] =
    ["root", "blackboard", "events", "branches", "params", "version", "shared", "include"];

/// A field of a file that has not been checked.
pub(super) fn field<'s>(file: &'s Syntax, name: &str) -> Option<&'s Syntax> {
    file.field(name)
        .or_else(|| file.positional()?.get(TREE_FIELDS.iter().position(|it| *it == name)?))
}

pub(super) struct Fields<'s> {
    /// An index into `Files::all`.
    pub source: usize,
    /// For an included file, the entry of the top file's `include` that leads to it.
    pub via: Option<Span>,
    pub root: Option<&'s Syntax>,
    pub params: Option<&'s Syntax>,
    pub blackboard: Vec<NamedValue<'s>>,
    pub shared: Vec<NamedValue<'s>>,
    pub events: Vec<NamedValue<'s>>,
    pub branches: Vec<NamedValue<'s>>,
    /// The entries of its `include` that are still to be followed.
    include: std::slice::Iter<'s, Syntax>,
}

impl<'s> Fields<'s> {
    /// `None` if the file is not a tree that this release reads.
    pub(super) fn read(
        files: &'s Files,
        source: usize,
        needs_root: bool,
        report: &mut Report,
    ) -> Option<Self> {
        let file = &files.all[source];
        let reader = &mut Reader::new(&file.source, report);
        reader.version(&file.syntax).then_some(())?;
        let names = TREE_FIELDS.map(|name| (name, needs_root && name == "root"));
        let [root, blackboard, events, branches, params, _, shared, include] =
            reader.record(&file.syntax, "Tree", names)?;
        let include = match include {
            Some(path) if path.as_text().is_some() => {
                let help = "put it in square brackets: `include: [\"senses.ron\"]`";
                reader.error(path.span, "`include` is a list of paths", Some(help.into()));
                std::slice::from_ref(path)
            }
            list => list.and_then(|list| reader.list(list)).unwrap_or_default(),
        };
        let mut entries =
            |map: Option<_>, what| map.map(|map| reader.entries(map, what)).unwrap_or_default();
        Some(Self {
            source,
            via: None,
            root,
            params,
            blackboard: entries(blackboard, "key"),
            shared: entries(shared, "key"),
            events: entries(events, "event"),
            branches: entries(branches, "branch"),
            include: include.iter(),
        })
    }
}

/// A file and all that it includes.
pub(super) struct Merged<'s> {
    /// Each file once, after those that it includes. So the top file is the last.
    pub all: Vec<Fields<'s>>,
    /// False if an included file could not be read whole, which has been reported.
    pub is_whole: bool,
}

impl<'s> Merged<'s> {
    /// `bytes` counts the included text of the whole tree. `None` if that is too much.
    pub(super) fn of(
        files: &'s Files,
        top: Fields<'s>,
        bytes: &mut usize,
        report: &mut Report,
    ) -> Option<Self> {
        let mut merged = Self { all: Vec::new(), is_whole: true };
        let mut seen = HashSet::from([top.source]);
        let mut open = vec![top];
        while let Some(including) = open.last_mut() {
            let Some(entry) = including.include.next() else {
                merged.all.extend(open.pop());
                continue;
            };
            let via = including.via.or(Some(entry.span));
            let reader = &mut Reader::new(&files.all[including.source].source, report);
            let Some(source) = locate(files, entry, reader) else {
                merged.is_whole = false;
                continue;
            };
            if !seen.insert(source) {
                continue;
            }
            *bytes += files.all[source].source.text().len();
            limits::INCLUDED_BYTES.check(*bytes, reader, entry.span)?;
            let fields = Fields::read(files, source, false, reader.report).filter(|fields| {
                if fields.params.is_some() {
                    let path = entry.as_text().unwrap_or_default();
                    let message = format!("`{path}` has `params`, so it cannot be included");
                    reader.error(entry.span, message, Some("run it with `Subtree`".into()));
                }
                fields.params.is_none()
            });
            merged.is_whole &= fields.is_some() && !files.is_damaged(source);
            open.extend(fields.map(|fields| Fields { via, ..fields }));
        }
        Some(merged)
    }
}

/// The file that a path in `include` or in a `Subtree` names, as an index into `Files::all`.
pub(super) fn locate(files: &Files, path: &Syntax, reader: &mut Reader<'_>) -> Option<usize> {
    let found = files.links.beside(reader.source.path(), reader.text(path)?);
    reader.mention(path.span, Role::Refer, Referent::File(&found));
    match files.find(&found) {
        Ok(source) => Some(source),
        Err(fault) => {
            reader.fail(path.span, fault?, Some("the path is relative to this file".into()))
        }
    }
}
