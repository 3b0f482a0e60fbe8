//! A test file's `inputs`: what the game may write and send.

use super::read_step::StepReader;
use super::read_task::all;
use crate::Tree;
use crate::expr::KeyId;
use crate::source::{Referent, Role};
use crate::syntax::{Form, NamedValue, Syntax};
use crate::value::{Text, Type, Value};

pub(super) struct Input {
    pub name: Text,
    pub is_event: bool,
    /// The key, or the hidden key of the event's payload if it has one.
    pub key: Option<KeyId>,
    pub domain: Domain,
}

/// The values that an input can have.
pub(super) enum Domain {
    Any,
    /// Two numbers, or two corners of a box. Both are included.
    Range(Value, Value),
    /// Never empty.
    OneOf(Vec<Value>),
}

pub(super) fn read_inputs(
    steps: &mut StepReader<'_, '_>,
    tree: &Tree,
    map: &Syntax,
) -> Option<Vec<Input>> {
    let entries = steps.reader.entries(map, "input").into_iter();
    Some(all(entries.map(|entry| read(steps, tree, entry)))?.into_iter().flatten().collect())
}

/// A name that both a key and an event have stands for both.
fn read(steps: &mut StepReader<'_, '_>, tree: &Tree, entry: NamedValue<'_>) -> Option<Vec<Input>> {
    let (NamedValue { name, span, value }, model) = (entry, tree.model());
    let mut found = Vec::new();
    if steps.scope.has_key(name) {
        let key = steps.scope.key(steps.reader, &Syntax { span, form: Form::Text(name.into()) })?;
        found.push((model.keys[key as usize].name.clone(), false, Some(key)));
    }
    if let Some(event) = tree.event(name).map(|event| &model.events[event as usize]) {
        let file = model.source_of(event.count).path();
        steps.reader.mention(span, Role::Refer, Referent::Event(file, name));
        found.push((event.name.clone(), true, event.payload));
    }
    if found.is_empty() {
        steps.reader.mention(span, Role::Write, Referent::Key(tree.path(), name));
        let known = tree.keys().map(|key| key.0).chain(tree.events().map(|event| event.0));
        return steps.reader.unknown(span, "key or event", name, known.collect::<Vec<_>>());
    }
    all(found.into_iter().map(|(name, is_event, key)| {
        let ty = key.map(|key| &model.keys[key as usize].ty);
        Some(Input { domain: domain(steps, value, &name, ty, is_event)?, name, is_event, key })
    }))
}

fn domain(
    steps: &mut StepReader<'_, '_>,
    written: &Syntax,
    name: &str,
    ty: Option<&Type>,
    is_event: bool,
) -> Option<Domain> {
    let choice = steps.reader.choice(written, "kind of input", &["Any", "Range", "OneOf"])?;
    match (choice, ty) {
        (0, _) => {
            let [] = steps.reader.arguments(written, "Any", []);
            Some(Domain::Any)
        }
        (_, None) => {
            let message = format!("the event `{name}` has no payload");
            steps.reader.fail(written.span, message, Some("write `Any`".into()))
        }
        (1, Some(ty @ (Type::Int | Type::Float | Type::Vec3))) => {
            let ends = steps.reader.arguments(written, "Range", [("min", true), ("max", true)]);
            let [min, max] = ends.map(|end| constant(steps, end?, ty, false));
            let (min, max) = (min?, max?);
            let is_ordered = match (&min, &max) {
                (Value::Int(min), Value::Int(max)) => min <= max,
                (Value::Vec3(min), Value::Vec3(max)) => min.iter().zip(max).all(|(a, b)| a <= b),
                _ => min.number() <= max.number(),
            };
            if !is_ordered {
                let message = format!("this range is empty: {min} is above {max}");
                return steps.reader.fail(written.span, message, None);
            }
            Some(Domain::Range(min, max))
        }
        (1, Some(ty)) => {
            let message = format!("a `Range` is of numbers or points, but `{name}` is {ty}");
            steps.reader.fail(written.head(), message, Some("write `Any` or `OneOf([...])`".into()))
        }
        (_, Some(ty)) => {
            let [list] = steps.reader.arguments(written, "OneOf", [("values", true)]);
            let values = steps.reader.list(list?)?;
            if values.is_empty() {
                return steps.reader.fail(list?.span, "`OneOf` needs at least one value", None);
            }
            all(values.iter().map(|value| constant(steps, value, ty, !is_event))).map(Domain::OneOf)
        }
    }
}

fn constant(
    steps: &mut StepReader<'_, '_>,
    written: &Syntax,
    ty: &Type,
    may_be_unset: bool,
) -> Option<Value> {
    let expr = steps.tasks().argument(written, ty)?;
    let Some(value) = expr.as_constant() else {
        return steps.reader.fail(written.span, "the value of an input must be a constant", None);
    };
    let value = ty.admit(value.clone()).ok().filter(|value| may_be_unset || value.is_set());
    value.or_else(|| steps.reader.fail(written.span, "a defined value is needed here", None))
}
