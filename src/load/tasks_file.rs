//! `tasks.ron`: a game's signatures, for tools that do not have its code.

use std::fmt;
use std::path::Path;

use super::{declare, limits};
use crate::error::{Error, ErrorKind, Result};
use crate::files::replace_file;
use crate::signature::{Port, Signature, Signatures};
use crate::source::{Report, Source};
use crate::syntax::{Entry, Reader, Syntax};
use crate::value::{Type, Value};

impl Signatures {
    /// Reads a tasks file. The standard tasks are not added.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has mistakes. [`Error::diagnostics`] then holds all of them.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        read(&Source::read(path.as_ref())?)
    }

    /// Reads the text of a tasks file, such as `Display` writes. Messages call it `<tasks>`.
    ///
    /// ```
    /// let tasks = ronwood::Signatures::parse(r#"Tasks({"Dig": Task(ports: [In("depth", Float)])})"#)?;
    /// assert_eq!(tasks.get("Dig").unwrap().ports()[0].name(), "depth");
    /// # Ok::<(), ronwood::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Signatures::load`].
    pub fn parse(text: &str) -> Result<Self> {
        read(&Source::decode(Path::new("<tasks>"), text.as_bytes(), Source::RON_LIMIT, None)?)
    }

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

impl Signature {
    /// Finds now what would otherwise be an error in a tree that uses the task, or in a tasks file.
    ///
    /// # Errors
    ///
    /// If a name is not allowed, or a port is repeated, has no type, or has a type or a default
    /// that does not suit it.
    pub fn check(&self) -> Result<()> {
        let unreadable = || {
            let mut alone = Signatures::new();
            alone.extend([self.clone()]);
            let error = Signatures::parse(&alone.one_line()).err()?;
            Some(
                error
                    .diagnostics()
                    .first()
                    .map_or(error.message(), |first| first.message())
                    .to_owned(),
            )
        };
        fault(self)
            .or_else(unreadable)
            .map_or(Ok(()), |fault| Err(Error::new(ErrorKind::Usage, fault)))
    }
}

/// Why a signature that was built in Rust cannot be used.
pub(super) fn fault(task: &Signature) -> Option<String> {
    if task.ports().len() > limits::PORTS.most {
        return Some(format!("task `{}`: {}", task.name(), limits::PORTS.message()));
    }
    task.fault()
}

fn read(source: &Source) -> Result<Signatures> {
    let syntax = Syntax::parse(source)?;
    let mut report = Report::default();
    let reader = &mut Reader::new(source, &mut report);
    let mut tasks = Signatures::new();
    if reader.version(&syntax)
        && let Some([Some(map), _]) =
            reader.record(&syntax, "Tasks", [("tasks", true), ("version", false)])
    {
        tasks.extend(
            reader.entries(map, "task").into_iter().filter_map(|entry| task(reader, entry)),
        );
    }
    report.finish().map(|_| tasks)
}

fn task(reader: &mut Reader<'_>, entry: Entry<'_>) -> Option<Signature> {
    limits::NAME.check(entry.name.len(), reader, entry.span)?;
    let parameters = [("doc", false), ("instant", false), ("ports", false)];
    let [doc, instant, ports] = reader.record(entry.value, "Task", parameters)?;
    let doc = doc.and_then(|doc| reader.text(doc)).unwrap_or_default();
    let mut task = Signature::new(entry.name).with_doc(doc);
    task.instant = instant.and_then(|instant| reader.bool(instant)).unwrap_or_default();
    let ports = ports.map(|ports| declare::ports(reader, ports)).unwrap_or_default();
    task.ports = ports.into_iter().map(|(port, _)| port).collect();
    Some(task)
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
    if key.is_empty() && doc.is_empty() {
        return format!("{direction:?}({name:?}, {ty})");
    }
    format!("{direction:?}(name: {name:?}, type: {ty}{key}{doc})")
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
