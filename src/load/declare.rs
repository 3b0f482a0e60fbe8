//! Declarations: the types of keys, and the ports of tasks and subtrees.

use std::collections::HashMap;

use super::limits;
use crate::signature::{Direction, Port};
use crate::source::{Referent, Role, Span, Wanted};
use crate::syntax::{Form, Reader, Syntax};
use crate::value::{Entity, List, Type, Value, Variants};

/// A type, with the value that the declaration gives it, if any.
pub(super) type Declared = (Type, Option<Value>);

const KEY_TYPES: &[&str] = &["Bool", "Int", "Float", "Text", "Enum", "Vec3", "Entity", "List"];
const PORT_ONLY: &[&str] = &["Place", "EnumWith", "Optional"];

/// The declaration of a key or a payload.
pub(super) fn key(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<Declared> {
    if let Some(name) = syntax.name().filter(|name| PORT_ONLY.contains(name)) {
        let help = "a `Vec3` or an `Entity` can be unset, and `Enum` declares variants";
        return reader.fail(
            syntax.head(),
            format!("only a port can be `{name}`"),
            Some(help.into()),
        );
    }
    declaration(reader, syntax)
}

fn declaration(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<Declared> {
    let Some(name) = syntax.name() else { return not_a_type(reader, syntax) };
    let (ty, value) = match name {
        "Enum" | "EnumWith" => {
            let [names, value] =
                reader.arguments(syntax, name, [("variants", true), ("value", false)]);
            let names = variants(reader, names?)?;
            (if name == "Enum" { Type::Enum(names) } else { Type::EnumWith(names) }, value)
        }
        "List" => {
            let [of, value] = reader.arguments(syntax, name, [("type", true), ("value", false)]);
            (Type::List(Box::new(element(reader, of?)?)), value)
        }
        "Vec3" if syntax.positional().is_some_and(|parts| parts.len() > 1) => {
            (Type::Vec3, Some(syntax))
        }
        _ => {
            let ty = match name {
                "Bool" => Type::Bool,
                "Int" => Type::Int,
                "Float" => Type::Float,
                "Text" => Type::Text,
                "Vec3" => Type::Vec3,
                "Entity" => Type::Entity,
                "Place" => Type::Place,
                _ => return not_a_type(reader, syntax),
            };
            let [value] = reader.arguments(syntax, name, [("value", false)]);
            // `Vec3(None)` gives a port the default of being unset.
            let unset =
                syntax.positional().and_then(<[_]>::first).filter(|_| !ty.start_value().is_set());
            (ty, value.or(unset))
        }
    };
    // The type is kept even if its value is wrong, so that the key's uses are still checked.
    let value = value.map(|value| constant(reader, value, &ty).unwrap_or_else(|| ty.start_value()));
    Some((ty, value))
}

fn not_a_type<T>(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<T> {
    let ours = match (syntax.name(), &syntax.form) {
        (Some("String" | "Str" | "str" | "string" | "Name"), _) | (_, Form::Text(_)) => "Text",
        (Some("f32" | "f64" | "Double" | "double" | "Number"), _) | (_, Form::Float(..)) => "Float",
        (Some("i32" | "i64" | "u32" | "Integer"), _) | (_, Form::Int(_)) => "Int",
        (Some("Boolean"), _) | (_, Form::Bool(_)) => "Bool",
        (Some("Vector" | "Vector3"), _) | (_, Form::Tuple(_)) => "Vec3",
        (Some("Object" | "Actor"), _) => "Entity",
        (Some("Vec" | "Array"), _) | (_, Form::List(_)) => "List",
        (Some(name), _) => {
            return reader.unknown(syntax.head(), "type", name, KEY_TYPES.iter().copied());
        }
        _ => return reader.expected("a type", syntax),
    };
    let help = match ours {
        "List" => "write `List(Int)`, or `List(Int, [1, 2])` with its initial value".into(),
        _ => format!("write `{ours}`, or `{ours}(...)` with its initial value"),
    };
    let message = format!("expected a type, found {}", syntax.describe());
    reader.fail(syntax.head(), message, Some(help))
}

fn element(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<Type> {
    if syntax.name() == Some("List") {
        return reader.fail(syntax.head(), "a list cannot hold lists", None);
    }
    let (ty, value) = key(reader, syntax)?;
    if value.is_some() {
        let help = "to start with elements, write `List(Int, [1, 2])`";
        reader.error(
            syntax.span,
            "the type of a list's elements takes no value",
            Some(help.into()),
        );
    }
    Some(ty)
}

/// A name that lacks its quotes is still taken, so that its uses are not errors too.
fn name<'s>(reader: &mut Reader<'_>, syntax: &'s Syntax) -> Option<&'s str> {
    let name = reader.text(syntax).or(syntax.as_word())?;
    limits::NAME.check(name.len(), reader, syntax.span).map(|()| name)
}

fn variants(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<Variants> {
    let written = reader.list(syntax)?;
    limits::VARIANTS.check(written.len(), reader, syntax.span)?;
    if written.is_empty() {
        return reader.fail(syntax.span, "an enum needs at least one variant", None);
    }
    let mut seen = HashMap::new();
    let mut names = Vec::new();
    for item in written {
        let Some(name) = name(reader, item) else { continue };
        match seen.insert(name, item.span) {
            Some(first) => reader.twice(item.span, first, "variant", name),
            None => names.push(name),
        }
    }
    let all = (!names.is_empty()).then(|| Variants::new(names))?;
    for (name, span) in seen {
        reader.mention(span, Role::Declare, Referent::Variant(all.names(), name));
    }
    Some(all)
}

/// A value written out, in which a string is text or a variant and never an expression.
fn constant(reader: &mut Reader<'_>, syntax: &Syntax, ty: &Type) -> Option<Value> {
    Some(match ty {
        Type::Vec3 | Type::Entity | Type::Place if syntax.is_none() => Value::Unset,
        Type::Bool => Value::Bool(reader.bool(syntax)?),
        Type::Int => Value::Int(reader.int(syntax)?),
        Type::Float => Value::Float(reader.f32(syntax)?),
        Type::Text => reader.text(syntax)?.into(),
        Type::Entity => Value::Entity(entity(reader, syntax)?),
        Type::Place if syntax.name() == Some("Entity") => Value::Entity(entity(reader, syntax)?),
        Type::Vec3 | Type::Place => Value::Vec3(reader.vec3(syntax)?),
        Type::Enum(all) | Type::EnumWith(all) => variant(reader, syntax, all)?,
        Type::List(element) => {
            let items = reader.list(syntax)?;
            limits::ELEMENTS.check(items.len(), reader, syntax.span)?;
            let mut read = |item: &Syntax| match item.is_none() {
                true => reader.fail(item.span, "an element of a list cannot be unset", None),
                false => constant(reader, item, element),
            };
            let items: Vec<_> = items.iter().map(&mut read).collect();
            Value::List(items.into_iter().collect::<Option<List>>()?)
        }
    })
}

/// `Entity(7)`, or the `7` in it.
pub(super) fn entity(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<Entity> {
    let id = match syntax.name() {
        Some("Entity") => reader.arguments(syntax, "Entity", [("id", true)])[0]?,
        _ => syntax,
    };
    reader.int(id).map(Entity)
}

/// `"Calm"` or `Calm`.
pub(super) fn variant(reader: &mut Reader<'_>, syntax: &Syntax, all: &Variants) -> Option<Value> {
    let name = syntax.as_word().or_else(|| reader.text(syntax))?;
    reader.mention(syntax.span, Role::Refer, Referent::Variant(all.names(), name));
    all.value_of(name).or_else(|| {
        reader.unknown(syntax.span, "variant", name, all.names().iter().map(|name| name.as_str()))
    })
}

/// Ports or parameters, each with the place of its name.
#[derive(Default)]
pub(super) struct Params {
    /// One whose type is wrong is kept without a type, so that its uses are not errors too.
    pub ports: Vec<(Port, Span)>,
    pub nodes: Vec<(String, Span)>,
}

const KINDS: [&str; 4] = ["In", "Out", "InOut", "Node"];
const NODE: usize = 3;

/// A task's `ports`.
pub(super) fn ports(reader: &mut Reader<'_>, syntax: &Syntax) -> Vec<(Port, Span)> {
    of_kinds(reader, syntax, &KINDS[..NODE]).ports
}

/// A subtree's `params`.
pub(super) fn params(reader: &mut Reader<'_>, syntax: &Syntax) -> Params {
    of_kinds(reader, syntax, &KINDS)
}

fn of_kinds(reader: &mut Reader<'_>, syntax: &Syntax, kinds: &[&str]) -> Params {
    let written = reader.list(syntax).unwrap_or_default();
    limits::PORTS.check(written.len(), reader, syntax.span);
    let (mut params, mut seen) = (Params::default(), HashMap::new());
    for syntax in written.iter().take(limits::PORTS.most) {
        let kind = reader.choice(syntax, "kind of port", kinds);
        let is_node = kind == Some(NODE);
        let of_task = kinds.len() == NODE;
        let read = if is_node { node(reader, syntax) } else { port(reader, syntax, kind, of_task) };
        let Some((port, span)) = read else { continue };
        match *seen.entry(port.name().to_owned()).or_insert(span) {
            first if first != span => reader.twice(span, first, "port", port.name()),
            _ if is_node => params.nodes.push((port.name().into(), span)),
            _ => params.ports.push((port, span)),
        }
    }
    params
}

fn node(reader: &mut Reader<'_>, syntax: &Syntax) -> Option<(Port, Span)> {
    let [name, doc] = reader.arguments(syntax, "Node", [("name", true), ("doc", false)]);
    if let Some(doc) = doc {
        reader.text(doc);
    }
    Some((Port::new(self::name(reader, name?)?), name?.span))
}

fn port(
    reader: &mut Reader<'_>,
    syntax: &Syntax,
    kind: Option<usize>,
    of_task: bool,
) -> Option<(Port, Span)> {
    let parameters =
        [("name", true), ("type", true), ("key", false), ("doc", false), ("range", false)];
    let [name, ty, key, doc, range] = reader.arguments(syntax, syntax.name()?, parameters);
    let name = name?;
    let mut port = Port::new(self::name(reader, name)?);
    if let Some(key) = key.and_then(|key| self::name(reader, key)) {
        port = port.with_key(key);
    }
    if let Some(doc) = doc.and_then(|doc| reader.text(doc)) {
        port = port.with_doc(doc);
    }
    port.range = range.and_then(|range| self::range(reader, range, of_task));
    if let Some(ty) = ty {
        let written = ty.name().unwrap_or_default();
        reader.want(ty.head(), || Wanted::name("type", written, PORT_ONLY.iter().copied()));
    }
    let mut ty = ty;
    if let Some(optional) = ty.filter(|ty| ty.name() == Some("Optional")) {
        port.optional = true;
        [ty] = reader.arguments(optional, "Optional", [("type", true)]);
    }
    if let Some(written) = ty
        && let Some((ty, default)) = declaration(reader, written)
        && let Some(kind) = kind
    {
        port.direction = [Direction::In, Direction::Out, Direction::InOut][kind];
        (port.ty, port.default) = (Some(ty), default);
        if let Some(fault) = port.fault() {
            reader.error(written.span, fault, None);
            port.ty = None;
        }
    }
    if port.ty.is_none() {
        (port.direction, port.optional) = (Direction::InOut, true);
    }
    Some((port, name.span))
}

fn range(reader: &mut Reader<'_>, syntax: &Syntax, of_task: bool) -> Option<(i64, i64)> {
    match &syntax.form {
        _ if !of_task => reader.fail(syntax.span, "only a task's port can have a range", None),
        Form::Tuple(ends) if let [min, max] = &**ends => reader.int(min).zip(reader.int(max)),
        _ => reader.expected("a range, `(min, max)`", syntax),
    }
}
