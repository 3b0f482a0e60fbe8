//! Reading `tasks.ron`: a game's signatures, for tools that do not have its code.

use std::path::Path;

use super::{declare, limits};
use crate::error::{Error, ErrorKind, Result};
use crate::signature::{Signature, Signatures};
use crate::source::{Referent, Report, Role, Source};
use crate::syntax::{NamedValue, Reader, Syntax};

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
        read(&Source::decode(Path::new("<tasks>"), text.as_bytes(), Source::RON_LIMIT)?)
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
    let tasks = read_tasks(&mut Reader::new(source, &mut report), &syntax);
    report.finish().map(|_| tasks)
}

/// The tasks of a tasks file. One with an error may be left out or incomplete.
pub fn read_tasks(reader: &mut Reader<'_>, syntax: &Syntax) -> Signatures {
    let mut tasks = Signatures::new();
    if reader.version(syntax)
        && let Some([Some(map), _]) =
            reader.record(syntax, "Tasks", [("tasks", true), ("version", false)])
    {
        tasks.extend(
            reader.entries(map, "task").into_iter().filter_map(|entry| task(reader, entry)),
        );
    }
    tasks
}

fn task(reader: &mut Reader<'_>, entry: NamedValue<'_>) -> Option<Signature> {
    reader.mention(entry.span, Role::Declare, Referent::Task(entry.name));
    limits::NAME.check(entry.name.len(), reader, entry.span)?;
    let parameters = [("doc", false), ("instant", false), ("ports", false)];
    let [doc, instant, ports] = reader.record(entry.value, "Task", parameters)?;
    let doc = doc.and_then(|doc| reader.text(doc)).unwrap_or_default();
    let mut task = Signature::new(entry.name).with_doc(doc);
    task.instant = instant.and_then(|instant| reader.bool(instant)).unwrap_or_default();
    let ports = ports.map(|ports| declare::ports(reader, ports)).unwrap_or_default();
    for (port, span) in ports {
        reader.mention(span, Role::Declare, Referent::Port(entry.name, port.name()));
        task.ports.push(port);
    }
    Some(task)
}
