//! A tree file's fields: its declarations, and where its nodes are.

use std::collections::HashMap;

use super::names::{Local, Names, is_identifier};
use super::{declare, limits};
use crate::expr::KeyId;
use crate::model::KeyRole;
use crate::signature::{Direction, Port};
use crate::source::{Referent, Role, Span};
use crate::syntax::{NamedValue, Reader, Syntax};
use crate::value::Type;

#[derive(Default)]
pub(super) struct TreeFile<'s> {
    pub names: Names,
    /// The first of `names.locals`. `None` if the file has no such field.
    pub params: Option<Vec<Port>>,
    pub handlers: Vec<Handler<'s>>,
    pub branches: Vec<NamedValue<'s>>,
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

const FIELDS: [(&str, bool); 7] = [
    ("root", true),
    ("blackboard", false),
    ("events", false),
    ("branches", false),
    ("params", false),
    ("version", false),
    ("shared", false),
];

impl<'s> TreeFile<'s> {
    /// `None` if the file declares too much to go on.
    pub(super) fn read(reader: &mut Reader<'_>, file: &'s Syntax) -> Option<Self> {
        let (mut fields, path) = (Self::default(), reader.source.path());
        fields.names.file = path.into();
        if !reader.version(file) {
            return Some(fields);
        }
        let Some([root, keys, events, branches, params, _, shared]) =
            reader.record(file, "Tree", FIELDS)
        else {
            return Some(fields);
        };
        (fields.root, fields.is_tree) = (root, true);
        if let Some(params) = params {
            fields.read_params(reader, params);
        }
        let mut entries =
            |map: Option<_>, what| map.map(|map| reader.entries(map, what)).unwrap_or_default();
        let (keys, events) = (entries(keys, "key"), entries(events, "event"));
        let shared = entries(shared, "key");
        fields.branches = entries(branches, "branch");
        limits::KEYS.check(keys.len() + shared.len() + events.len(), reader, file.head())?;
        limits::WRITTEN_NODES.check(fields.branches.len(), reader, file.head())?;
        fields.branch_index = fields.branches.iter().map(|entry| entry.name).zip(0..).collect();
        for branch in &fields.branches {
            reader.mention(branch.span, Role::Declare, Referent::Branch(path, branch.name));
        }
        if let (Some(_), Some(key)) = (params, shared.first()) {
            let help = "declare it in the calling tree, and take it as an `InOut` parameter here";
            let message = "a file with `params` is a subtree, and cannot have `shared` keys";
            reader.error(key.span, message, Some(help.into()));
        }
        let keys = keys.into_iter().map(|key| (key, false));
        for (NamedValue { name, span, value }, shared) in
            keys.chain(shared.into_iter().map(|key| (key, true)))
        {
            reader.mention(span, Role::Declare, Referent::Key(path, name));
            limits::NAME.check(name.len(), reader, span)?;
            let local = Local::new(name, span, KeyRole::Public, declare::key(reader, value));
            match fields.names.keys.get(name) {
                Some(&first) => {
                    let other = fields.names.local(first).span;
                    reader.twice(span.max(other), span.min(other), "key", name);
                }
                None => drop(fields.names.add(Local { shared, ..local })),
            }
        }
        if let (Some(_), Some(event)) = (params, events.first()) {
            let help = "handle it in the calling tree, and pass a key in";
            let message = "a file with `params` is a subtree, and cannot have `events`";
            reader.error(event.span, message, Some(help.into()));
        }
        for event in events {
            reader.mention(event.span, Role::Declare, Referent::Event(path, event.name));
            limits::NAME.check(event.name.len(), reader, event.span)?;
            fields.read_event(reader, event);
        }
        fields.check_key_names(reader);
        Some(fields)
    }

    fn read_params(&mut self, reader: &mut Reader<'_>, params: &Syntax) {
        let ports = self.params.insert(Vec::new());
        for (mut port, span) in declare::ports(reader, params) {
            let key = Referent::Key(&self.names.file, port.name());
            reader.mention(span, Role::DeclareParameter, key);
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

    fn read_event(
        &mut self,
        reader: &mut Reader<'_>,
        NamedValue { name, span, value }: NamedValue<'s>,
    ) {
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
