//! Writing signatures as a tasks file.

use std::fmt;
use std::path::Path;

use crate::error::Result;
use crate::files::replace_file;
use crate::signature::{Port, Signature, Signatures};
use crate::value::{Type, Value};

impl Signatures {
    /// Writes a tasks file. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or a task has a port that no tree could use.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.iter().try_for_each(Signature::check)?;
        replace_file(path.as_ref(), |file| file.write_all(self.to_string().as_bytes()))
    }

    /// The tasks file on one line and without docs.
    pub(crate) fn one_line(&self) -> String {
        let task = |task: &Signature| {
            let ports: Vec<_> = task.ports().iter().map(|port| port_text(port, "")).collect();
            let (name, instant) = (task.name(), task.is_instant());
            format!("{name:?}: Task(instant: {instant}, ports: [{}])", ports.join(", "))
        };
        format!("Tasks({{{}}})", self.iter().map(task).collect::<Vec<_>>().join(", "))
    }
}

/// A tasks file.
impl fmt::Display for Signatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Tasks({{")?;
        for task in self.iter() {
            let mut body = String::new();
            if !task.doc().is_empty() {
                body += &format!("\n        doc: {:?},", task.doc());
            }
            if task.is_instant() {
                body += "\n        instant: true,";
            }
            if !task.ports().is_empty() {
                body += "\n        ports: [";
                for port in task.ports() {
                    body += &format!("\n            {},", port_text(port, port.doc()));
                }
                body += "\n        ],";
            }
            let end = if body.is_empty() { "" } else { "\n    " };
            writeln!(f, "    {:?}: Task({body}{end}),", task.name())?;
        }
        writeln!(f, "}})")
    }
}

fn port_text(port: &Port, doc: &str) -> String {
    let (direction, name, ty) = (port.direction(), port.name(), port_type(port));
    let key = port.default_key().map(|key| format!(", key: {key:?}")).unwrap_or_default();
    let doc = if doc.is_empty() { String::new() } else { format!(", doc: {doc:?}") };
    let range = port.range.map(|range| format!(", range: {range:?}")).unwrap_or_default();
    if key.is_empty() && doc.is_empty() && range.is_empty() {
        return format!("{direction:?}({name:?}, {ty})");
    }
    format!("{direction:?}(name: {name:?}, type: {ty}{key}{doc}{range})")
}

/// A port's type and default as a tasks file has them: `Float(1.0)`, `Optional(Vec3)`.
pub fn port_type(port: &Port) -> String {
    let declared = match (port.value_type(), port.default_value()) {
        (ty, None) => ty.to_string(),
        (Type::Vec3, Some(point @ Value::Vec3(_))) => format!("Vec3{}", value_text(point)),
        (Type::Entity, Some(entity @ Value::Entity(_))) => value_text(entity),
        (Type::List(element), Some(value)) => format!("List({element}, {})", value_text(value)),
        (Type::Enum(all), Some(value)) => format!("Enum({:?}, {})", all.names(), value_text(value)),
        (ty, Some(value)) => format!("{ty}({})", value_text(value)),
    };
    if port.is_optional() { format!("Optional({declared})") } else { declared }
}

fn value_text(value: &Value) -> String {
    match value {
        Value::Unset => "None".into(),
        Value::Enum(variant) => format!("{variant:?}"),
        Value::Vec3([x, y, z]) => format!("({x:?}, {y:?}, {z:?})"),
        Value::List(items) => {
            format!("[{}]", items.iter().map(value_text).collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_line_form_reads_back_as_the_same_tasks_without_docs() {
        let file = |doc: &str| {
            let port = format!(r#"In("a\nb", Optional(Text("\n")), "key", "{doc}")"#);
            Signatures::parse(&format!(
                r#"Tasks({{"A": Task("{doc}", true, [{port}]), "B": Task()}})"#
            ))
        };
        let line = file("A doc.").unwrap().one_line();
        assert!(!line.contains('\n'));
        assert_eq!(Signatures::parse(&line).unwrap(), file("").unwrap());
    }
}
