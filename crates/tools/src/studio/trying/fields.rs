//! What the user can give a value: a key, a payload or an output.

use ronwood::tools::Model;
use ronwood::{Type, Value};
use serde_json::{Value as Json, json};

pub fn field(name: &str, ty: &Type, value: &Value) -> Json {
    let (ty, choices) = match ty {
        Type::Bool => (ty.to_string(), vec!["false", "true"]),
        Type::Enum(all) | Type::EnumWith(all) => {
            ("Enum".into(), all.names().iter().map(|it| it.as_str()).collect())
        }
        _ => (ty.to_string(), Vec::new()),
    };
    let value = match value {
        Value::Unset => String::new(),
        Value::Text(text) | Value::Enum(text) => text.to_string(),
        _ => value.to_string(),
    };
    json!({"name": name, "type": ty, "choices": choices, "value": value})
}

/// A tree's events, each with its payload.
pub fn events(model: &Model) -> Json {
    let described = model.events.iter().map(|event| {
        let payload = event.payload.map(|key| &model.keys[key as usize].ty);
        let payload = payload.map(|ty| field("payload", ty, &Value::Unset));
        json!({"name": event.name.as_str(), "payload": payload})
    });
    described.collect()
}
