//! Checking a tree's keys and events against those that the arena and the scene use.

use ronwood::tools::{
    Form, KeyId, KeyRole, Reader, Referent, Role, Source, Span, Syntax, model_of,
};
use ronwood::{Tree, Type};
use strum::VariantArray;

use crate::config::{BoundTree, TRIGGER, TreeEvent};

/// Reports each mismatch. `named_at` is where the scene names the tree.
pub(super) fn bind(tree: Tree, reader: &mut Reader<'_>, named_at: Span) -> BoundTree {
    let (bound, mismatches) = BoundTree::new(tree);
    let BoundTree { tree, senses, events, has_trigger, .. } = &bound;
    for it in mismatches {
        let place = declaration(tree, it.role, &it.name);
        let (source, span) = place.unwrap_or_else(|| (reader.source.clone(), named_at));
        reader.report.error(&source, span, it.message, Some(it.help.into()));
    }
    let written = senses.iter().map(|sense| (sense.key(), Role::Write));
    for (name, role) in written.chain(has_trigger.then_some((TRIGGER, Role::Read))) {
        let file = declaring_file(tree, KeyRole::Public, name).path();
        reader.imply(named_at, role, Referent::Key(file, name));
    }
    for (&event, _) in TreeEvent::VARIANTS.iter().zip(events).filter(|(_, has)| has.is_some()) {
        let file = declaring_file(tree, KeyRole::Count, event.into()).path();
        reader.imply(named_at, Role::Refer, Referent::Event(file, event.into()));
    }
    bound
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
