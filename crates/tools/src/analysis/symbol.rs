//! Names, and the places where they occur.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use ronwood::tools::{Mention, Referent, Role, Source, Span};
use ronwood::{Port, Text};

/// One named thing. Occurrences with equal symbols are renamed together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    /// What it is.
    pub kind: SymbolKind,
    /// Its name. For a file, that is without its folder.
    pub name: String,
    /// The file that declares it, or would have to; for a file, the file itself. `None` for a
    /// variant, for the event of a `Tell`, and for a task or a port that is not in a tasks file.
    pub file: Option<Rc<Path>>,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SymbolKind {
    /// A key of the blackboard, a parameter, or a test file's second name for a parameter.
    Key,
    /// A branch, or a parameter that is a node.
    Branch,
    /// An event.
    Event,
    /// A variant, with all those of its enum, sorted. Enums with the same variants are one type.
    Variant(Rc<[Text]>),
    /// A task.
    Task,
    /// A port, with the name of its task.
    Port(String),
    /// A tree or a map that another file names.
    File,
}

/// A declaration or a use of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// What is named.
    pub symbol: Symbol,
    /// What is done with it.
    pub role: Role,
    /// The file that it is in.
    pub path: Rc<Path>,
    /// The name as written, without its quotes or `r#`.
    pub range: Range<usize>,
    /// Whether the name is not written: a port's default key, whether the tree has it or not, a
    /// variant that a task's output needs, or a key or an event that a scene's arena uses. `range`
    /// is then the task's name, the key's or the tree's path.
    pub is_implied: bool,
}

impl Occurrence {
    /// Whether it declares the name.
    pub fn is_declaration(&self) -> bool {
        self.role.declares()
    }
}

/// A port that a call leaves to its default key.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftOutPort {
    /// The name of the call.
    pub call: Range<usize>,
    /// The port.
    pub port: Port,
    /// Its position among a task's ports. `None` for a subtree's parameter.
    pub position: Option<usize>,
}

/// What the checker says of a place that holds no name.
pub(super) enum Note {
    Expression,
    LeftOut(Box<Port>, Option<usize>),
}

/// A [`Mention`] that can be kept.
pub(super) struct OwnedMention {
    pub symbol: Symbol,
    pub role: Role,
    pub source: Source,
    /// As the checker gave it, which is also where it puts an error about the name.
    pub span: Span,
    pub is_implied: bool,
}

/// Keeps what the checker mentions. Each path and each enum is stored once.
#[derive(Default)]
pub(super) struct Mentions {
    pub all: Vec<OwnedMention>,
    pub notes: Vec<(Source, Span, Note)>,
    paths: HashMap<Box<std::ffi::OsStr>, Rc<Path>>,
    enums: HashMap<Box<[Text]>, Rc<[Text]>>,
}

impl Mentions {
    pub fn add(&mut self, Mention { source, span, referent, role, is_implied }: Mention<'_>) {
        let (kind, name, file) = match referent {
            Referent::Key(file, name) => (SymbolKind::Key, name.into(), Some(file)),
            Referent::Branch(file, name) => (SymbolKind::Branch, name.into(), Some(file)),
            Referent::Event(file, name) => (SymbolKind::Event, name.into(), Some(file)),
            Referent::Told(name) => (SymbolKind::Event, name.into(), None),
            Referent::Expression => {
                return self.notes.push((source.clone(), span, Note::Expression));
            }
            Referent::LeftOut(port, position) => {
                let note = Note::LeftOut(port.clone().into(), position);
                return self.notes.push((source.clone(), span, note));
            }
            Referent::Variant(all, name) => {
                (SymbolKind::Variant(self.sorted(all)), name.into(), None)
            }
            Referent::Task(name) => (SymbolKind::Task, name.into(), None),
            Referent::Port(task, name) => (SymbolKind::Port(task.into()), name.into(), None),
            Referent::File(file) => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                (SymbolKind::File, name.into(), Some(file))
            }
        };
        let symbol = Symbol { kind, name, file: file.map(|file| self.shared(file)) };
        self.all.push(OwnedMention { symbol, role, source: source.clone(), span, is_implied });
    }

    fn shared(&mut self, path: &Path) -> Rc<Path> {
        if let Some(known) = self.paths.get(path.as_os_str()) {
            return known.clone();
        }
        self.paths.entry(path.as_os_str().into()).or_insert(path.into()).clone()
    }

    fn sorted(&mut self, variants: &[Text]) -> Rc<[Text]> {
        if let Some(known) = self.enums.get(variants) {
            return known.clone();
        }
        let mut sorted = variants.to_vec();
        sorted.sort();
        self.enums.entry(variants.into()).or_insert(sorted.into()).clone()
    }
}

impl Symbol {
    /// The task that this is, or is a port of.
    pub(super) fn task(&self) -> Option<&str> {
        match &self.kind {
            SymbolKind::Task => Some(&self.name),
            SymbolKind::Port(task) => Some(task),
            _ => None,
        }
    }
}

impl OwnedMention {
    /// The span of the name itself.
    pub fn name_span(&self) -> Span {
        let written = self.source.slice(self.span);
        let mut range = match written.find(['"', '\'']).zip(written.rfind(['"', '\''])) {
            // In an expression, the quote itself may be written as an escape.
            Some((open, close)) if written.starts_with('\\') => open + 1..close.max(open + 2) - 1,
            Some((open, close)) if open < close => open + 1..close,
            _ => (if written.starts_with("r#") { "r#".len() } else { 0 })..written.len(),
        };
        // A step of a test has a word before the task: "start MoveTo".
        if self.symbol.kind == SymbolKind::Task
            && let Some(before) = written[range.clone()].trim_end().strip_suffix(&self.symbol.name)
        {
            range.start += before.len();
            range.end = range.start + self.symbol.name.len();
        }
        let start = self.span.start as usize;
        (start + range.start..start + range.end).into()
    }
}
