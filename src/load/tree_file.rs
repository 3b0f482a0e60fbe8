//! A tree file's declarations, together with those of the files that it includes.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::{Fields, Merged};
use super::files::Files;
use super::names::{Local, Names, is_identifier};
use super::{declare, limits};
use crate::expr::KeyId;
use crate::model::KeyRole;
use crate::signature::{Direction, Port};
use crate::source::{Referent, Report, Role, Source, Span};
use crate::syntax::{NamedValue, Reader, Syntax};
use crate::value::Type;

#[derive(Default)]
pub(super) struct TreeFile<'s> {
    pub names: Names,
    /// The first of `names.locals`. `None` if the file has no such field.
    pub params: Option<Vec<Port>>,
    /// The parameters that are nodes.
    pub node_params: Vec<(String, Span)>,
    pub handlers: Vec<Handler<'s>>,
    /// Each with the file that it is written in.
    pub branches: Vec<(usize, NamedValue<'s>)>,
    pub branch_index: HashMap<&'s str, usize>,
    pub root: Option<&'s Syntax>,
    /// What it has that a subtree cannot have, each with the help for that.
    pub not_for_subtrees: Vec<(&'static str, String)>,
    /// False if the file is not a tree that this release reads.
    pub is_tree: bool,
}

pub(super) struct Handler<'s> {
    pub name: &'s str,
    pub source: usize,
    pub count: KeyId,
    pub payload: Option<KeyId>,
    pub run: Option<&'s Syntax>,
}

/// Reads the files of one tree.
pub(super) struct TreeFileReader<'s> {
    files: &'s Files,
    sources: Arc<[Source]>,
    included_bytes: usize,
}

impl<'s> TreeFileReader<'s> {
    pub(super) fn new(files: &'s Files) -> Self {
        let sources = files.all.iter().map(|file| file.source.clone()).collect();
        Self { files, sources, included_bytes: 0 }
    }

    /// `is_part` is for a file that others include. `None` if there is too much to go on.
    pub(super) fn read(
        &mut self,
        source: usize,
        is_part: bool,
        report: &mut Report,
    ) -> Option<TreeFile<'s>> {
        let mut file =
            TreeFile { names: Names::new(self.sources.clone(), source), ..TreeFile::default() };
        let Some(top) = Fields::read(self.files, source, !is_part, report) else {
            return Some(file);
        };
        (file.root, file.is_tree) = (top.root, true);
        let sources = &self.sources;
        if let Some(params) = top.params {
            file.read_params(&mut Reader::new(&sources[source], report), params);
        }
        let Merged { all, is_whole } =
            Merged::of(self.files, top, &mut self.included_bytes, report)?;
        file.names.is_partial = is_part || !is_whole;

        let reader = &mut Reader::new(&sources[source], report);
        let at = self.files.all[source].syntax.head();
        let keys = all.iter().map(|it| it.blackboard.len() + it.shared.len() + it.events.len());
        limits::KEYS.check(keys.sum(), reader, at)?;
        limits::WRITTEN_NODES.check(all.iter().map(|it| it.branches.len()).sum(), reader, at)?;
        file.note_what_a_subtree_cannot_have(&all, reader);
        for fields in &all {
            let reader = &mut Reader::new(&sources[fields.source], report);
            fields.branches.iter().for_each(|&it| file.read_branch(reader, fields.source, it));
            for (keys, shared) in [(&fields.blackboard, false), (&fields.shared, true)] {
                keys.iter().try_for_each(|&it| file.read_key(reader, fields.source, it, shared))?;
            }
        }
        // The events' hidden keys come after all those that can be named.
        for fields in &all {
            let reader = &mut Reader::new(&sources[fields.source], report);
            fields.events.iter().try_for_each(|&it| file.read_event(reader, fields.source, it))?;
        }
        file.check_key_names(report);
        Some(file)
    }
}

impl<'s> TreeFile<'s> {
    fn read_params(&mut self, reader: &mut Reader<'_>, params: &Syntax) {
        let (source, declared) = (self.names.top, declare::params(reader, params));
        let ports = self.params.insert(Vec::new());
        for (mut port, span) in declared.ports {
            let key = Referent::Key(reader.source.path(), port.name());
            reader.mention(span, Role::DeclareParameter, key);
            if matches!(port.ty, Some(Type::EnumWith(_))) {
                let help = "declare all its variants with `Enum`";
                reader.error(span, "only a task's output can be an `EnumWith`", Some(help.into()));
                port.ty = None;
            }
            let declared = port.ty.clone().map(|ty| (ty, port.default.clone()));
            let local = Local::new(port.name(), (source, span), KeyRole::Public, declared);
            self.names.add(Local { writable: port.direction != Direction::In, ..local });
            ports.push(port);
        }
        for (name, span) in &declared.nodes {
            let branch = Referent::Branch(reader.source.path(), name);
            reader.mention(*span, Role::DeclareParameter, branch);
        }
        self.node_params = declared.nodes;
    }

    /// A file with `params` is a subtree for sure, and is told here. Any other is told at its calls.
    fn note_what_a_subtree_cannot_have(&mut self, all: &[Fields<'s>], reader: &mut Reader<'_>) {
        let first = |of: for<'f> fn(&'f Fields<'s>) -> &'f [NamedValue<'s>]| {
            all.iter().rev().find_map(|fields| Some((fields, *of(fields).first()?)))
        };
        for (found, what, help) in [
            (
                first(|it| &it.events),
                "`events`",
                "handle them in the calling tree, and pass keys in",
            ),
            (
                first(|it| &it.shared),
                "`shared` keys",
                "declare them in the calling tree, and let the subtree take them as parameters",
            ),
        ] {
            let Some((fields, entry)) = found else { continue };
            let help = match fields.via {
                None => help.into(),
                Some(_) => {
                    let path = self.names.sources[fields.source].path().display();
                    format!("they come from {path}: {help}")
                }
            };
            if self.params.is_some() {
                let message = format!("a file with `params` is a subtree, and cannot have {what}");
                reader.error(fields.via.unwrap_or(entry.span), message, Some(help));
            } else {
                self.not_for_subtrees.push((what, help));
            }
        }
    }

    /// Reports a name that `source` declares `again`, and that is declared at `first` already.
    fn twice(
        &self,
        reader: &mut Reader<'_>,
        (source, again): (usize, NamedValue<'_>),
        (first_source, first): (usize, Span),
        what: &str,
    ) {
        let NamedValue { name, span, .. } = again;
        if source == first_source {
            return reader.twice(span.max(first), span.min(first), what, name);
        }
        if reader.is_full() {
            return;
        }
        let place = self.names.sources[first_source].place(first.start);
        let help = match [source, first_source].contains(&self.names.top) {
            true => format!("the other is at {place}"),
            false => format!(
                "the other is at {place}, and {} includes both",
                self.names.file().display()
            ),
        };
        reader.error(span, format!("{what} `{name}` is declared twice"), Some(help));
    }

    fn read_branch(&mut self, reader: &mut Reader<'_>, source: usize, entry: NamedValue<'s>) {
        let NamedValue { name, span, .. } = entry;
        reader.mention(span, Role::Declare, Referent::Branch(reader.source.path(), name));
        let parameter =
            self.node_param(name).map(|index| (self.names.top, self.node_params[index].1));
        let branch = self.branch_index.get(name).map(|&index| self.branches[index]);
        match parameter.or(branch.map(|(source, first)| (source, first.span))) {
            Some(first) => self.twice(reader, (source, entry), first, "branch"),
            None => {
                self.branch_index.insert(name, self.branches.len());
                self.branches.push((source, entry));
            }
        }
    }

    fn read_key(
        &mut self,
        reader: &mut Reader<'_>,
        source: usize,
        entry: NamedValue<'s>,
        shared: bool,
    ) -> Option<()> {
        let NamedValue { name, span, value } = entry;
        reader.mention(span, Role::Declare, Referent::Key(reader.source.path(), name));
        limits::NAME.check(name.len(), reader, span)?;
        let local = Local::new(name, (source, span), KeyRole::Public, declare::key(reader, value));
        match self.names.keys.get(name).map(|&first| self.names.local(first)) {
            Some(first) => self.twice(reader, (source, entry), (first.source, first.span), "key"),
            None => drop(self.names.add(Local { shared, ..local })),
        }
        Some(())
    }

    fn read_event(
        &mut self,
        reader: &mut Reader<'_>,
        source: usize,
        entry: NamedValue<'s>,
    ) -> Option<()> {
        let NamedValue { name, span, value } = entry;
        reader.mention(span, Role::Declare, Referent::Event(reader.source.path(), name));
        limits::NAME.check(name.len(), reader, span)?;
        if let Some(first) = self.names.counts.get(name).map(|&first| self.names.local(first)) {
            self.twice(reader, (source, entry), (first.source, first.span), "event");
            return Some(());
        }
        let at = (source, span);
        let count = self.names.add(Local::new(name, at, KeyRole::Count, Some((Type::Int, None))));
        let arguments = match (value.name(), value.positional()) {
            (Some("On"), Some([_])) => reader.fail(
                value.head(),
                "`On` is missing `run`",
                Some("write `On(run: ...)`".into()),
            ),
            _ => reader.record(value, "On", [("payload", false), ("run", true)]),
        };
        let [payload, run] = arguments.unwrap_or_default();
        let payload = payload.map(|payload| {
            let declared = declare::key(reader, payload);
            if let Some((_, Some(_))) = declared {
                reader.error(payload.span, "a payload takes no initial value", None);
            }
            self.names.add(Local::new(name, at, KeyRole::Payload, declared))
        });
        self.handlers.push(Handler { name, source, count, payload, run });
        Some(())
    }

    pub(super) fn has_payloads(&self) -> bool {
        self.handlers.iter().any(|handler| handler.payload.is_some())
    }

    pub(super) fn node_param(&self, name: &str) -> Option<usize> {
        self.node_params.iter().position(|(known, _)| known == name)
    }

    /// All that a `Branch` can name.
    pub(super) fn branch_names(&self) -> impl Iterator<Item = &str> + Clone {
        let params = self.node_params.iter().map(|(name, _)| name.as_str());
        params.chain(self.branches.iter().map(|(_, entry)| entry.name))
    }

    fn check_key_names(&self, report: &mut Report) {
        for Local { name, source, span, .. } in self.names.named() {
            let reader = &mut Reader::new(&self.names.sources[*source], report);
            let rename = || Some("give the key another name".into());
            if matches!(name.as_str(), "self" | "true" | "false")
                || (*name == "event" && self.has_payloads())
            {
                reader.error(
                    *span,
                    format!("`{name}` already has a meaning in expressions"),
                    rename(),
                );
            } else if self.names.variants.contains(name) {
                reader.error(
                    *span,
                    format!("key `{name}` has the same name as a variant"),
                    rename(),
                );
            } else if !is_identifier(name) {
                let help = "use letters, digits and `_`, and do not begin with a digit";
                reader.warning(
                    *span,
                    format!("no expression can read the key `{name}`"),
                    Some(help.into()),
                );
            }
        }
    }
}
