//! A tree file's fields: its declarations, and where its nodes are.

use std::collections::HashMap;

use super::names::{Local, Names, is_identifier};
use super::{declare, limits};
use crate::expr::KeyId;
use crate::model::KeyRole;
use crate::signature::{Direction, Port};
use crate::source::Span;
use crate::syntax::{Entry, Reader, Syntax};
use crate::value::Type;

#[derive(Default)]
pub(super) struct Outline<'s> {
    pub names: Names,
    /// The first of `names.locals`. `None` if the file has no such field.
    pub params: Option<Vec<Port>>,
    pub handlers: Vec<Handler<'s>>,
    pub branches: Vec<Entry<'s>>,
    pub branch_index: HashMap<&'s str, usize>,
    pub root: Option<&'s Syntax>,
    /// False if the file is not a tree that this release reads.
    pub is_tree: bool,
}

pub(super) struct Handler<'s> {
    pub name: &'s str,
    pub count: KeyId,
    pub payload: Option<KeyId>,
    pub run: Option<&'s Syntax>,
}

const FIELDS: [(&str, bool); 6] = [
    ("root", true),
    ("blackboard", false),
    ("events", false),
    ("branches", false),
    ("params", false),
    ("version", false),
];

impl<'s> Outline<'s> {
    /// `None` if the file declares too much to go on.
    pub(super) fn read(reader: &mut Reader<'_>, file: &'s Syntax) -> Option<Self> {
        let mut outline = Self::default();
        if !reader.version(file) {
            return Some(outline);
        }
        let Some([root, keys, events, branches, params, _]) = reader.record(file, "Tree", FIELDS)
        else {
            return Some(outline);
        };
        (outline.root, outline.is_tree) = (root, true);
        if let Some(params) = params {
            outline.read_params(reader, params);
        }
        let mut entries =
            |map: Option<_>, what| map.map(|map| reader.entries(map, what)).unwrap_or_default();
        let (keys, events) = (entries(keys, "key"), entries(events, "event"));
        outline.branches = entries(branches, "branch");
        limits::KEYS.check(keys.len() + events.len(), reader, file.head())?;
        limits::WRITTEN_NODES.check(outline.branches.len(), reader, file.head())?;
        outline.branch_index = outline.branches.iter().map(|entry| entry.name).zip(0..).collect();
        for Entry { name, span, value } in keys {
            limits::NAME.check(name.len(), reader, span)?;
            let declared = declare::key(reader, value);
            match outline.names.keys.get(name) {
                Some(&first) => reader.twice(span, outline.names.local(first).span, "key", name),
                None => drop(outline.names.add(Local::new(name, span, KeyRole::Public, declared))),
            }
        }
        if let (Some(_), Some(event)) = (params, events.first()) {
            let help = "handle it in the calling tree, and pass a key in";
            let message = "a file with `params` is a subtree, and cannot have `events`";
            reader.error(event.span, message, Some(help.into()));
        }
        for event in events {
            limits::NAME.check(event.name.len(), reader, event.span)?;
            outline.read_event(reader, event);
        }
        outline.check_key_names(reader);
        Some(outline)
    }

    fn read_params(&mut self, reader: &mut Reader<'_>, params: &Syntax) {
        let ports = self.params.insert(Vec::new());
        for (mut port, span) in declare::ports(reader, params) {
            if matches!(port.ty, Some(Type::EnumWith(_))) {
                let help = "declare all its variants with `Enum`";
                reader.error(span, "only a task's output can be an `EnumWith`", Some(help.into()));
                port.ty = None;
            }
            let declared = port.ty.clone().map(|ty| (ty, port.default.clone()));
            let local = Local::new(port.name(), span, KeyRole::Public, declared);
            self.names.add(Local { writable: port.direction != Direction::In, ..local });
            ports.push(port);
        }
    }

    fn read_event(&mut self, reader: &mut Reader<'_>, Entry { name, span, value }: Entry<'s>) {
        let count = self.names.add(Local::new(name, span, KeyRole::Count, Some((Type::Int, None))));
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
            self.names.add(Local::new(name, span, KeyRole::Payload, declared))
        });
        self.handlers.push(Handler { name, count, payload, run });
    }

    pub(super) fn has_payloads(&self) -> bool {
        self.handlers.iter().any(|handler| handler.payload.is_some())
    }

    fn check_key_names(&self, reader: &mut Reader<'_>) {
        for Local { name, span, .. } in &self.names.locals[..self.names.keys.len()] {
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

    /// The place of each key that can be named, and whether it is a parameter.
    pub(super) fn declared(&self) -> impl Iterator<Item = (&str, Span, bool)> {
        let params = self.params.as_ref().map_or(0, Vec::len);
        let named = self.names.locals[..self.names.keys.len()].iter().enumerate();
        named.map(move |(index, local)| (local.name.as_str(), local.span, index < params))
    }
}
