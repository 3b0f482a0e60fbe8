//! Nodes, checked once where they are written.

use std::collections::HashMap;

use super::expression::{Compiler, Payload, Usage};
use super::files::Files;
use super::outline::Outline;
use super::ports::{self, Call};
use super::{find_built_in, limits, operation, shape, tasks_file};
use crate::model::{Binding, BuiltIn, Op, Takes, TaskCall};
use crate::signature::{Signature, Signatures};
use crate::source::{Report, Source, Span};
use crate::syntax::{Form, Reader, Syntax};
use crate::value::Text;

pub(super) type DraftId = usize;

pub(super) struct Draft<'s> {
    pub file: usize,
    pub syntax: &'s Syntax,
    pub name: Text,
    pub kind: Kind<'s>,
    /// One entry for each parameter or port.
    pub given: Vec<Option<&'s Syntax>>,
    /// The child of a `Branch` or a `Subtree` is what it calls, unless that is missing.
    pub children: Vec<DraftId>,
    pub arguments: Vec<(Text, Span)>,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'s> {
    Unknown,
    BuiltIn(&'static BuiltIn),
    /// With its index in `Drafts::tasks`.
    Task(&'s Signature, u32),
    Branch(&'s str),
    /// The index of the called file.
    Subtree(usize),
}

/// What a node's value arguments came to. Its keys are its own file's.
#[derive(Clone)]
pub(super) enum Body {
    /// A `Branch`, or a node with an error.
    None,
    /// It reads `event`, and is checked for each handler that reaches it.
    Deferred,
    Plain(Op),
    /// A `Subtree`: a binding for each parameter.
    With(Vec<Binding>),
}

/// A file's outline, with the drafts of its parts.
pub(super) struct Sheet<'s> {
    pub source: &'s Source,
    pub outline: Outline<'s>,
    pub usage: Usage,
    pub root: Option<DraftId>,
    pub handlers: Vec<Option<DraftId>>,
    /// Each with whether anything calls it.
    pub branches: Vec<(DraftId, bool)>,
}

pub(super) struct Drafts<'s> {
    files: &'s Files,
    signatures: &'s Signatures,
    pub sheets: Vec<Sheet<'s>>,
    pub all: Vec<Draft<'s>>,
    /// The tasks that are named anywhere.
    pub tasks: Vec<&'s Signature>,
    /// An index into `tasks`, or what is wrong with the signature.
    task_index: HashMap<&'s str, Result<u32, String>>,
    /// The nodes that must be instant, each with the words for its place.
    pub instant: Vec<(DraftId, String)>,
}

impl<'s> Drafts<'s> {
    /// `None` if there is too much to go on.
    pub(super) fn of(
        files: &'s Files,
        signatures: &'s Signatures,
        report: &mut Report,
    ) -> Option<Self> {
        let mut drafts = Self {
            files,
            signatures,
            sheets: Vec::new(),
            all: Vec::new(),
            tasks: Vec::new(),
            task_index: HashMap::new(),
            instant: Vec::new(),
        };
        for (index, file) in files.all.iter().enumerate() {
            let outline = Outline::read(&mut Reader::new(&file.source, report), &file.syntax)?;
            let root = outline.root.map(|root| drafts.add(index, root));
            let handlers =
                outline.handlers.iter().map(|handler| Some(drafts.add(index, handler.run?)));
            let handlers: Vec<_> = handlers.collect();
            drafts
                .instant
                .extend(handlers.iter().flatten().map(|&run| (run, "an event's handler".into())));
            let branches = outline
                .branches
                .iter()
                .map(|entry| (drafts.add(index, entry.value), false))
                .collect();
            let (source, usage) = (&file.source, Usage::default());
            drafts.sheets.push(Sheet { source, outline, usage, root, handlers, branches });
        }
        let has_payloads = drafts.sheets[0].outline.has_payloads();
        // Checking a node adds its children to the end.
        let mut id = 0;
        while let Some(file) = drafts.all.get(id).map(|draft| draft.file) {
            let reader = &mut Reader::new(&files.all[file].source, report);
            drafts.shape(id, reader)?;
            let payload = if file == 0 && has_payloads { Payload::Later } else { Payload::Absent };
            drafts.all[id].body = drafts.body(id, payload, reader);
            if reader.is_full() || drafts.sheets[file].usage.is_spent() {
                return None;
            }
            id += 1;
        }
        Some(drafts)
    }

    pub(super) fn source(&self, id: DraftId) -> &'s Source {
        self.sheets[self.all[id].file].source
    }

    fn add(&mut self, file: usize, syntax: &'s Syntax) -> DraftId {
        self.all.push(Draft {
            file,
            syntax,
            name: syntax.name().unwrap_or_default().into(),
            kind: Kind::Unknown,
            given: Vec::new(),
            children: Vec::new(),
            arguments: Vec::new(),
            body: Body::None,
        });
        self.all.len() - 1
    }

    /// Finds what a node is, which argument is which, and its children.
    fn shape(&mut self, id: DraftId, reader: &mut Reader<'_>) -> Option<()> {
        let syntax = self.all[id].syntax;
        let name = syntax.name().unwrap_or_default();
        let children = if let Some(task) = self.signatures.get(name).filter(|_| !name.is_empty()) {
            self.task(id, task, reader);
            Vec::new()
        } else if let Some(node) = find_built_in(name) {
            self.built_in(id, node, reader)
        } else {
            let outline = &self.sheets[self.all[id].file].outline;
            match shape::unknown(syntax, outline, self.signatures, reader) {
                Some(meant) => self.built_in(id, meant, reader),
                None => {
                    shape::likely_nodes(syntax, self.signatures).map(|part| (part, None)).collect()
                }
            }
        };
        limits::WRITTEN_NODES.check(self.all.len() + children.len(), reader, syntax.head())?;
        for (child, instant) in children {
            let child = self.add(self.all[id].file, child);
            self.all[id].children.push(child);
            self.instant.extend(instant.map(|place| (child, place)));
        }
        Some(())
    }

    fn task(&mut self, id: DraftId, task: &'s Signature, reader: &mut Reader<'_>) {
        let index = self.task_index.entry(task.name()).or_insert_with(|| {
            tasks_file::fault(task).map_or(Ok(()), Err)?;
            self.tasks.push(task);
            Ok(self.tasks.len() as u32 - 1)
        });
        let draft = &mut self.all[id];
        match index {
            Ok(index) => draft.kind = Kind::Task(task, *index),
            Err(fault) => {
                let help = "mend the task's signature in the game's code";
                return reader.error(draft.syntax.head(), &*fault, Some(help.into()));
            }
        }
        draft.given = reader.bind(draft.syntax, task.name(), &ports::parameters(task.ports()));
        draft.note_arguments(task.ports().iter().map(|port| port.name()));
    }

    fn built_in(
        &mut self,
        id: DraftId,
        node: &'static BuiltIn,
        reader: &mut Reader<'_>,
    ) -> Children<'s> {
        let draft = &mut self.all[id];
        let given = shape::bind(node, draft.syntax, reader);
        let mut children = Vec::new();
        for (parameter, syntax) in node.parameters.iter().zip(&given) {
            let Some(syntax) = *syntax else { continue };
            let mut note =
                |name: &str, part: &Syntax| draft.arguments.push((name.into(), part.span));
            match parameter.takes {
                Takes::Node => children.push((syntax, None)),
                Takes::Instant => {
                    children
                        .push((syntax, Some(format!("a `{}`'s `{}`", node.name, parameter.name))));
                }
                Takes::Nodes | Takes::Cases | Takes::Options => {
                    for (label, child) in shape::members(node, parameter.takes, syntax, reader) {
                        label.into_iter().for_each(|(name, part)| note(name, part));
                        children.push((child, None));
                    }
                }
                Takes::With => {}
                _ => note(parameter.name, syntax),
            }
        }
        match node.name {
            "Branch" => drop(self.branch(id, given[0], reader)),
            "Subtree" => drop(self.subtree(id, &given, reader)),
            _ => (draft.kind, draft.given) = (Kind::BuiltIn(node), given),
        }
        children
    }

    fn branch(
        &mut self,
        id: DraftId,
        name: Option<&'s Syntax>,
        reader: &mut Reader<'_>,
    ) -> Option<()> {
        let (span, name) = (name?.span, reader.text(name?)?);
        let draft = &mut self.all[id];
        let Sheet { outline, branches, .. } = &mut self.sheets[draft.file];
        let Some(&index) = outline.branch_index.get(name) else {
            return reader.unknown(
                span,
                "branch",
                name,
                outline.branches.iter().map(|entry| entry.name),
            );
        };
        branches[index].1 = true;
        (draft.kind, draft.name) = (Kind::Branch(name), name.into());
        draft.children.push(branches[index].0);
        Some(())
    }

    fn subtree(
        &mut self,
        id: DraftId,
        given: &[Option<&'s Syntax>],
        reader: &mut Reader<'_>,
    ) -> Option<()> {
        let (span, path) = (given[0]?.span, reader.text(given[0]?)?);
        let file = match self.files.find(reader.source, path) {
            Ok(file) => file,
            Err(fault) => {
                return reader.fail(span, fault?, Some("the path is relative to this file".into()));
            }
        };
        let Sheet { outline, root, .. } =
            Some(&self.sheets[file]).filter(|sheet| sheet.outline.is_tree)?;
        // A file with `params` has said this itself.
        if !outline.handlers.is_empty() && outline.params.is_none() {
            let help = "handle the events in the calling tree, and pass keys in";
            reader.error(
                span,
                format!("`{path}` has `events`, so it cannot be a subtree"),
                Some(help.into()),
            );
        }
        let ports = outline.params.as_deref().unwrap_or_default();
        let with = given[1].map(|with| reader.entries(with, "argument")).unwrap_or_default();
        let draft = &mut self.all[id];
        if given[1].is_none_or(|with| matches!(with.form, Form::Map(_))) {
            draft.given = reader.bind_parts(span, &[], with, path, &ports::parameters(ports));
            draft.note_arguments(ports.iter().map(|port| port.name()));
        }
        draft.kind = Kind::Subtree(file);
        draft.children.extend(*root);
        Some(())
    }

    /// Checks a node's value arguments.
    pub(super) fn body(&mut self, id: DraftId, payload: Payload, reader: &mut Reader<'_>) -> Body {
        let Draft { file, syntax, kind, ref given, .. } = self.all[id];
        let mut usage = std::mem::take(&mut self.sheets[file].usage);
        let names = &self.sheets[file].outline.names;
        let compiler = &mut Compiler { reader, names, payload, usage: &mut usage };
        let at = syntax.head();
        let body = match kind {
            Kind::Unknown | Kind::Branch(_) => None,
            Kind::BuiltIn(node) => operation::build(compiler, node, given),
            Kind::Task(signature, task) => {
                let call = Call {
                    owner: signature.name(),
                    at,
                    ports: signature.ports(),
                    is_subtree: false,
                };
                let (ports, lasting) = (call.connect(compiler, given), !signature.is_instant());
                ports.map(|ports| Body::Plain(Op::Task { call: TaskCall { task, lasting, ports } }))
            }
            Kind::Subtree(called) => {
                let Sheet { source, outline, .. } = &self.sheets[called];
                let owner = &source.path().file_name().unwrap_or_default().to_string_lossy();
                let ports = outline.params.as_deref().unwrap_or_default();
                Call { owner, at, ports, is_subtree: true }.connect(compiler, given).map(Body::With)
            }
        };
        let deferred = std::mem::take(&mut usage.deferred);
        self.sheets[file].usage = usage;
        if deferred { Body::Deferred } else { body.unwrap_or(Body::None) }
    }
}

/// Each child, with the words for its place if it must be instant.
type Children<'s> = Vec<(&'s Syntax, Option<String>)>;

impl Draft<'_> {
    fn note_arguments<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let written =
            names.zip(&self.given).filter_map(|(name, given)| Some((name.into(), (*given)?.span)));
        self.arguments.extend(written);
    }

    /// The node's operation, if it is known and has no errors.
    pub(super) fn op(&self) -> Option<&Op> {
        if let Body::Plain(op) = &self.body { Some(op) } else { None }
    }
}
