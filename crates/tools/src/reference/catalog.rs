//! The nodes and tasks that a tree may use, with their documentation.

use ronwood::tools::{BUILT_INS, BuiltIn, Group, Parameter, Takes, is_required, port_type};
use ronwood::{Port, Signature, Signatures};
use serde::Serialize;

/// A built-in node or a task. `ronwood nodes --json` prints these fields.
#[derive(Serialize)]
pub struct NodeDoc<'a> {
    /// As a tree writes it.
    pub name: &'a str,
    /// `composite`, `decorator`, `leaf`, `instant task` or `lasting task`.
    pub kind: String,
    /// `MoveTo(target, speed?)`.
    pub usage: String,
    /// What it does.
    pub doc: &'a str,
    /// Its parameters or ports.
    pub ports: Vec<ArgumentDoc<'a>>,
}

/// A parameter of a built-in node, or a port of a task.
#[derive(Serialize)]
pub struct ArgumentDoc<'a> {
    /// As a tree writes it.
    pub name: &'a str,
    /// Only a task's ports have one.
    pub direction: Option<String>,
    /// What it takes.
    pub r#type: String,
    /// Whether every call must give it.
    pub required: bool,
    /// The key that the port uses when it is left out.
    pub key: Option<&'a str>,
    /// What it means.
    pub doc: &'a str,
}

/// The built-in nodes and then `tasks`. A task hides a built-in node of the same name.
pub fn nodes(tasks: &Signatures) -> Vec<NodeDoc<'_>> {
    let visible = BUILT_INS.iter().filter(|node| tasks.get(node.name).is_none());
    visible.map(built_in).chain(tasks.iter().map(task)).collect()
}

fn built_in(node: &BuiltIn) -> NodeDoc<'_> {
    let ports = node.parameters.iter().map(|parameter| ArgumentDoc {
        name: parameter.name,
        direction: None,
        r#type: takes_text(parameter).into(),
        required: parameter.required,
        key: None,
        doc: parameter.doc,
    });
    let kind = group_name(node.group).into();
    NodeDoc {
        name: node.name,
        kind,
        usage: built_in_usage(node),
        doc: node.doc,
        ports: ports.collect(),
    }
}

fn task(task: &Signature) -> NodeDoc<'_> {
    let kind = if task.is_instant() { "instant task" } else { "lasting task" }.into();
    let ports = task.ports().iter().map(port).collect();
    NodeDoc { name: task.name(), kind, usage: task_usage(task), doc: task.doc(), ports }
}

fn port(port: &Port) -> ArgumentDoc<'_> {
    let key = port.default_key();
    ArgumentDoc {
        name: port.name(),
        direction: Some(format!("{:?}", port.direction())),
        r#type: port_type(port),
        required: is_required(port),
        key,
        doc: port.doc(),
    }
}

/// `Wait(seconds, jitter?)`.
pub fn built_in_usage(node: &BuiltIn) -> String {
    usage(node.name, node.parameters.iter().map(|each| (each.name, each.required)))
}

/// `MoveTo(target, speed?)`.
pub(super) fn task_usage(task: &Signature) -> String {
    usage(task.name(), task.ports().iter().map(|port| (port.name(), is_required(port))))
}

fn usage<'a>(name: &str, parameters: impl Iterator<Item = (&'a str, bool)>) -> String {
    let show = |(name, required)| format!("{name}{}", if required { "" } else { "?" });
    let parameters: Vec<_> = parameters.map(show).collect();
    if parameters.is_empty() { name.into() } else { format!("{name}({})", parameters.join(", ")) }
}

/// What is written for a parameter, in a word or two.
pub fn takes_text(parameter: &Parameter) -> &'static str {
    match parameter.takes {
        Takes::Node => "node",
        Takes::Instant => "instant node",
        Takes::Lasting => "lasting node",
        Takes::Nodes => "[node, ...]",
        Takes::Cases => "{case: node, ...}",
        Takes::Options => "[(Float, node), ...]",
        Takes::Bool | Takes::Condition => "Bool",
        Takes::Count | Takes::ChildCount => "Int",
        Takes::Float | Takes::Margin | Takes::KeyRate => "Float",
        Takes::KeyNumber => "number",
        Takes::Entity => "Entity",
        Takes::Text | Takes::Template => "Text",
        Takes::Weights => "List(Float)",
        Takes::Any | Takes::AnyOrUndefined | Takes::KeyValue | Takes::KeyElement => "any value",
        Takes::KeyValues => "any list",
        Takes::Key => "key",
        Takes::Name => "string",
        Takes::With => "{name: value, ...}",
    }
}

/// `composite`, `decorator` or `leaf`.
pub(crate) fn group_name(group: Group) -> &'static str {
    match group {
        Group::Composite => "composite",
        Group::Decorator => "decorator",
        Group::Leaf => "leaf",
    }
}
