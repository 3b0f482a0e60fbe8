//! Checking a tree's keys and events against those that the arena and the scene use.

use std::collections::BTreeMap;

use ronwood::tools::{
    Form, KeyId, KeyRole, Reader, Referent, Role, Source, Span, Syntax, model_of,
};
use ronwood::{Tree, Type};
use strum::VariantArray;

use crate::config::{BoundTree, Sense, TRIGGER, TreeEvent};

/// Reports each of the arena's names that the tree declares with another type, or shares though
/// each actor has its own. `named_at` is where the scene names the tree.
pub(super) fn bind(tree: Tree, reader: &mut Reader<'_>, named_at: Span) -> BoundTree {
    let mut refuse = |role: KeyRole, name: &str, message: String, help: &str| {
        let (source, span) =
            declaration(&tree, role, name).unwrap_or_else(|| (reader.source.clone(), named_at));
        reader.report.error(&source, span, message, Some(help.into()));
    };
    let shared = model_of(&tree).keys.iter().filter(|key| key.shared);
    let shared: BTreeMap<_, _> = shared.map(|key| (key.name.clone(), key.ty.clone())).collect();
    for name in shared.keys() {
        if name.parse::<Sense>().is_ok_and(|sense| !sense.can_be_shared()) {
            let message = format!("in the arena, each actor has its own `{name}`");
            let help = "declare it in `blackboard`, and `Set` a shared key of another name from it";
            refuse(KeyRole::Public, name, message, help);
        }
    }
    let mut check = |role: KeyRole, what: &str, name: &str, found: &Type, wanted: Type| {
        if *found != wanted {
            let message = format!("in the arena, {what} `{name}` is of type {wanted}, not {found}");
            let help = "declare it so, or give it a name that the arena does not use";
            refuse(role, name, message, help);
        }
    };
    let (mut senses, mut states, mut has_trigger) = (Vec::new(), Vec::new(), false);
    for (name, ty) in tree.keys() {
        if let Ok(sense) = name.parse::<Sense>() {
            check(KeyRole::Public, "the key", name, ty, sense.ty());
            senses.push(sense);
        } else if name == TRIGGER {
            check(KeyRole::Public, "the key", name, ty, Type::Bool);
            has_trigger = true;
        } else if let Type::Enum(variants) = ty {
            states.push((name.into(), variants.clone()));
        }
    }
    let events = TreeEvent::VARIANTS.iter().map(|&event| {
        let event: &str = event.into();
        let (_, payload) = tree.events().find(|&(name, _)| name == event)?;
        payload.inspect(|ty| check(KeyRole::Count, "the payload of", event, ty, Type::Vec3));
        Some(payload.is_some())
    });
    let events: Vec<_> = events.collect();
    let written = senses.iter().map(|sense| (sense.key(), Role::Write));
    for (name, role) in written.chain(has_trigger.then_some((TRIGGER, Role::Read))) {
        let file = declaring_file(&tree, KeyRole::Public, name).path();
        reader.imply(named_at, role, Referent::Key(file, name));
    }
    for (&event, _) in TreeEvent::VARIANTS.iter().zip(&events).filter(|(_, has)| has.is_some()) {
        let file = declaring_file(&tree, KeyRole::Count, event.into()).path();
        reader.imply(named_at, Role::Refer, Referent::Event(file, event.into()));
    }
    BoundTree { tree, senses, events, has_trigger, states, shared }
}

/// The type of a key that the scene writes at `span`.
pub(super) fn key_type<'t>(
    bound: &'t BoundTree,
    reader: &mut Reader<'_>,
    span: Span,
    name: &str,
) -> Option<&'t Type> {
    if bound.senses.iter().any(|sense| sense.key() == name) {
        reader.warning(span, format!("the arena overwrites `{name}`"), None);
    }
    let file = declaring_file(&bound.tree, KeyRole::Public, name).path();
    reader.mention(span, Role::Write, Referent::Key(file, name));
    let found = bound.tree.keys().find(|&(key, _)| key == name).map(|(_, ty)| ty);
    let known = || bound.tree.keys().map(|(key, _)| key).collect::<Vec<_>>();
    found.or_else(|| reader.unknown(span, "key", name, known()))
}

/// The payload of an event that the scene sends at `span`.
pub(super) fn payload_type<'t>(
    bound: &'t BoundTree,
    reader: &mut Reader<'_>,
    span: Span,
    name: &str,
) -> Option<Option<&'t Type>> {
    let file = declaring_file(&bound.tree, KeyRole::Count, name).path();
    reader.mention(span, Role::Refer, Referent::Event(file, name));
    let found = bound.tree.events().find(|&(event, _)| event == name).map(|(_, ty)| ty);
    let known = || bound.tree.events().map(|(event, _)| event).collect::<Vec<_>>();
    found.or_else(|| reader.unknown(span, "event", name, known()))
}

/// The file that declares a key or an event, or else the tree's own.
fn declaring_file<'t>(tree: &'t Tree, role: KeyRole, name: &str) -> &'t Source {
    let model = model_of(tree);
    let key = model.keys.iter().position(|key| key.role == role && key.name == name);
    key.map_or(&model.sources[0], |key| model.source_of(key as KeyId))
}

/// Where the type of a key or a payload is written. A loaded tree does not keep that.
fn declaration(tree: &Tree, role: KeyRole, name: &str) -> Option<(Source, Span)> {
    let source = declaring_file(tree, role, name).clone();
    let file = Syntax::parse(&source).ok()?;
    let sections: &[_] =
        if role == KeyRole::Count { &["events"] } else { &["blackboard", "shared"] };
    let (_, value) = sections.iter().find_map(|section| {
        let Form::Map(entries) = &file.field(section)?.form else { return None };
        entries.iter().find(|(key, _)| key.as_text() == Some(name))
    })?;
    Some((source, value.field("payload").unwrap_or(value).span))
}
