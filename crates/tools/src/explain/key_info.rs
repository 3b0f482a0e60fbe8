//! A tree's keys as people read them.

use std::collections::HashMap;

use ronwood::Value;
use ronwood::tools::{KeyId, KeyRole, Model, Op};
use serde::Serialize;

use super::captions::called_file;
use super::wording::{self, bounded};

/// A key of a tree.
#[derive(Serialize)]
pub struct KeyInfo {
    /// As an expression names it. A subtree's key that shares its name with another is
    /// `file.key`, or `file#2.key` in the second call of that file.
    pub name: String,
    /// Its type as declared.
    pub ty: String,
    /// The `Subtree` node that it is private to.
    pub owner: Option<u32>,
    /// False for an event's count and payload.
    pub declared: bool,
    /// Whether the agent's group has one value for it.
    pub shared: bool,
    /// What it starts as.
    pub initial: String,
}

pub(super) fn describe_keys(model: &Model) -> Vec<KeyInfo> {
    let is_declared = |role| matches!(role, KeyRole::Public | KeyRole::Private(_));
    let (mut uses, mut qualified) = (HashMap::<&str, u32>::new(), HashMap::<String, u32>::new());
    for key in model.keys.iter().filter(|key| is_declared(key.role)) {
        *uses.entry(&key.name).or_default() += 1;
    }
    let keys = model.keys.iter().map(|key| KeyInfo {
        name: bounded(|out| match key.role {
            KeyRole::Count => write!(out, "count({})", key.name),
            KeyRole::Payload => out.write_str("event"),
            KeyRole::Private(owner) if uses[&*key.name] > 1 => {
                let file = called_file(model, owner).unwrap_or_default();
                let calls = qualified.entry(format!("{file}.{}", key.name)).or_default();
                *calls += 1;
                match *calls {
                    1 => write!(out, "{file}.{}", key.name),
                    call => write!(out, "{file}#{call}.{}", key.name),
                }
            }
            KeyRole::Public | KeyRole::Private(_) => out.write_str(&key.name),
        }),
        ty: bounded(|out| write!(out, "{}", key.ty)),
        owner: if let KeyRole::Private(owner) = key.role { Some(owner) } else { None },
        declared: is_declared(key.role),
        shared: key.shared,
        initial: wording::value(&key.initial),
    });
    keys.collect()
}

/// The first public enum key that the tree writes or switches on.
pub(super) fn state_key(model: &Model) -> Option<KeyId> {
    let mut used = Vec::new();
    for node in &model.nodes {
        node.op.each_written_key(|key| used.push(key));
        if let Op::Switch { value, .. } = &node.op {
            value.each_key(&mut |key| used.push(key));
        }
    }
    let is_enum = |&key: &KeyId| {
        let key = &model.keys[key as usize];
        key.role == KeyRole::Public && matches!(key.initial, Value::Enum(_))
    };
    used.into_iter().filter(is_enum).min()
}
