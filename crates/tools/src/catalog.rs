//! The nodes and tasks that a tree may use, with their documentation.

use ronwood::tools::{BUILT_INS, BuiltIn, port_type, task_usage};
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
        r#type: parameter.takes().into(),
        required: parameter.required,
        key: None,
        doc: parameter.doc,
    });
    let kind = format!("{:?}", node.group).to_lowercase();
    NodeDoc { name: node.name, kind, usage: node.usage(), doc: node.doc, ports: ports.collect() }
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
        required: !port.is_optional() && port.default_value().is_none() && key.is_none(),
        key,
        doc: port.doc(),
    }
}
