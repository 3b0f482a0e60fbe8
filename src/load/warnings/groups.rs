//! Uses of shared keys and of `Tell` that go wrong in a group.

use std::collections::HashMap;

use super::warn_at;
use crate::expr::{Expr, KeyId};
use crate::load::expression::{brief, fit};
use crate::model::{EventDef, Model, Node, Op, Part};
use crate::source::Report;
use crate::value::{Type, Value};

pub(super) fn warn(model: &Model, report: &mut Report) {
    let events: HashMap<_, _> = model.events.iter().map(|it| (it.name.as_str(), it)).collect();
    for node in &model.nodes {
        node.op.each_part(|name, part| match part {
            Part::Write(key) if model.keys[key as usize].shared => {
                shared_write(model, node, name, key, report);
            }
            _ => {}
        });
        // One that is addressed may be meant for another tree.
        if let Op::Tell { event, payload, to: None, .. } = &node.op
            && let Some(Value::Text(name)) = event.as_constant()
            && let Some(event) = events.get(name.as_str())
        {
            told_payload(model, node, event, payload.as_ref(), report);
        }
    }
}

/// `argument` is the one that names the key.
fn shared_write(model: &Model, node: &Node, argument: &str, key: KeyId, report: &mut Report) {
    let name = &model.keys[key as usize].name;
    let mut is_from_itself = node.op.built_in().reads_its_key();
    if let Op::Set { value, .. } = &node.op {
        value.each_key(&mut |read| is_from_itself |= read == key);
    }
    if argument == "item" {
        let message = format!("the `item` `{name}` is shared, so the other members overwrite it");
        warn_at(model, node, &message, "use a key of the `blackboard`", report);
    } else if is_from_itself {
        let message = format!(
            "this changes the shared key `{name}` from its own value, so one of two such writes in a tick is lost"
        );
        let help = "keep it in the `blackboard`, and `Tell` the others of each change";
        warn_at(model, node, &message, help, report);
    }
}

fn told_payload(
    model: &Model,
    node: &Node,
    event: &EventDef,
    payload: Option<&Expr>,
    report: &mut Report,
) {
    let wanted = event.payload.map(|key| &model.keys[key as usize].ty);
    let help = match wanted {
        Some(wanted) if can_fit(payload, wanted) => return,
        Some(wanted) => format!("give it a payload of type {}", brief(wanted)),
        None if payload.is_none() => return,
        None => "leave the payload out, or declare one: `On(payload: ..., run: ...)`".into(),
    };
    let message = format!(
        "no agent with this tree gets this `{}`, since the payload does not fit",
        event.name
    );
    warn_at(model, node, &message, &help, report);
}

/// Whether the payload has any value that `wanted` admits.
fn can_fit(payload: Option<&Expr>, wanted: &Type) -> bool {
    let Some(payload) = payload else { return !wanted.start_value().is_set() };
    match (payload.ty(), wanted) {
        (Type::Text | Type::Enum(_), Type::Enum(all)) => match payload.as_constant() {
            Some(Value::Text(name) | Value::Enum(name)) => all.index_of(name).is_some(),
            _ => true,
        },
        (Type::List(_), Type::List(_)) | (Type::Place, Type::Vec3 | Type::Entity) => true,
        _ => fit(payload.clone(), wanted).is_ok(),
    }
}
