//! Nodes, checked once where they are written.

use std::collections::{HashMap, HashSet};

use super::expression::{Compiler, Payload, Usage};
use super::files::Files;
use super::ports::{self, CallSite};
use super::tree_file::{TreeFile, TreeFileReader};
use super::{find_built_in, limits, operation, shape, tasks_file};
use crate::model::{Binding, BuiltIn, Op, Takes, TaskCall};
use crate::signature::{Signature, Signatures};
use crate::source::{Referent, Report, Role, Source, Span, Wanted};
use crate::syntax::{Reader, Syntax};
use crate::value::Text;

pub(super) type WrittenId = usize;

pub(super) struct WrittenNode<'s> {
    /// The file whose names it uses, as an index into `NodeGraph::files`.
    pub file: usize,
    /// The file that it is written in, which that one may include, as an index into `Files::all`.
    pub source: usize,
    pub syntax: &'s Syntax,
    pub name: Text,
    pub kind: NodeKind<'s>,
    /// One entry for each parameter or port.
    pub given: Vec<Option<&'s Syntax>>,
    /// The child of a `Branch` or a `Subtree` is what it calls, unless that is missing.
    pub children: Vec<WrittenId>,
    /// For a `Subtree`, the node that it gives for each `Node` parameter, unless that is missing.
    pub passed: Vec<Option<WrittenId>>,
    pub arguments: Vec<(Text, Span)>,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(super) enum NodeKind<'s> {
    Unknown,
    BuiltIn(&'static BuiltIn),
    /// With its index in `NodeGraph::tasks`.
    Task(&'s Signature, u32),
    /// With the file that declares the branch, as an index into `Files::all`.
    Branch(usize),
    /// A `Branch` that names the `Node` parameter at this index.
    Parameter(usize),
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

/// A file's declarations, with the nodes of its parts.
pub(super) struct GraphFile<'s> {
    pub source: &'s Source,
    pub fields: TreeFile<'s>,
    pub usage: Usage,
    pub root: Option<WrittenId>,
    pub handlers: Vec<Option<WrittenId>>,
    /// Each with whether anything calls it.
    pub branches: Vec<(WrittenId, bool)>,
    /// The `Node` parameters that anything calls.
    pub called_params: HashSet<usize>,
}

pub(super) struct NodeGraph<'s> {
    pub parsed: &'s Files,
    signatures: &'s Signatures,
    /// One for each of `Files::trees`.
    pub files: Vec<GraphFile<'s>>,
    pub all: Vec<WrittenNode<'s>>,
    /// The tasks that are named anywhere.
    pub tasks: Vec<&'s Signature>,
    /// An index into `tasks`, or what is wrong with the signature.
    task_index: HashMap<&'s str, Result<u32, String>>,
    /// The nodes that must be instant, each with a description of its place.
    pub instant: Vec<(WrittenId, String)>,
}

impl<'s> NodeGraph<'s> {
    /// `is_part` is for a file that others include. `None` if there is too much to go on.
    pub(super) fn of(
        files: &'s Files,
        signatures: &'s Signatures,
        is_part: bool,
        report: &mut Report,
    ) -> Option<Self> {
        let mut graph = Self {
            parsed: files,
            signatures,
            files: Vec::new(),
            all: Vec::new(),
            tasks: Vec::new(),
            task_index: HashMap::new(),
            instant: Vec::new(),
        };
        let mut reader = TreeFileReader::new(files);
        for (file, &top) in files.trees.iter().enumerate() {
            let fields = reader.read(top, is_part && file == 0, report)?;
            let root = fields.root.map(|root| graph.add(file, top, root));
            let handlers =
                fields.handlers.iter().map(|on| Some(graph.add(file, on.source, on.run?)));
            let handlers: Vec<_> = handlers.collect();
            graph
                .instant
                .extend(handlers.iter().flatten().map(|&run| (run, "an event's handler".into())));
            let branches = fields.branches.iter();
            let branches = branches.map(|(source, it)| (graph.add(file, *source, it.value), false));
            let (branches, source) = (branches.collect(), &files.all[top].source);
            let (usage, called_params) = Default::default();
            graph.files.push(GraphFile {
                source,
                fields,
                usage,
                root,
                handlers,
                branches,
                called_params,
            });
            let at = files.all[top].syntax.head();
            limits::WRITTEN_NODES.check(graph.all.len(), &mut Reader::new(source, report), at)?;
        }
        let top = &graph.files[0].fields;
        let has_payloads = top.has_payloads() || top.names.is_partial;
        // Checking a node adds its children to the end.
        let mut id = 0;
        while let Some(file) = graph.all.get(id).map(|written| written.file) {
            let reader = &mut Reader::new(graph.source(id), report);
            graph.shape(id, reader)?;
            let payload = if file == 0 && has_payloads { Payload::Later } else { Payload::Absent };
            graph.all[id].body = graph.body(id, payload, reader);
            if reader.is_full() || graph.files[file].usage.is_spent() {
                return None;
            }
            id += 1;
        }
        Some(graph)
    }

    pub(super) fn source(&self, id: WrittenId) -> &'s Source {
        &self.parsed.all[self.all[id].source].source
    }

    fn add(&mut self, file: usize, source: usize, syntax: &'s Syntax) -> WrittenId {
        self.all.push(WrittenNode {
            file,
            source,
            syntax,
            name: syntax.name().unwrap_or_default().into(),
            kind: NodeKind::Unknown,
            given: Vec::new(),
            children: Vec::new(),
            passed: Vec::new(),
            arguments: Vec::new(),
            body: Body::None,
        });
        self.all.len() - 1
    }

    /// Adds a node that is written inside `outer`.
    fn add_inside(&mut self, outer: WrittenId, syntax: &'s Syntax) -> WrittenId {
        self.add(self.all[outer].file, self.all[outer].source, syntax)
    }

    /// Finds what a node is, which argument is which, and its children.
    fn shape(&mut self, id: WrittenId, reader: &mut Reader<'_>) -> Option<()> {
        let syntax = self.all[id].syntax;
        let name = syntax.name().unwrap_or_default();
        let children = if let Some(task) = self.signatures.get(name).filter(|_| !name.is_empty()) {
            self.task(id, task, reader);
            Vec::new()
        } else if let Some(node) = find_built_in(name) {
            self.built_in(id, node, reader)
        } else {
            if !name.is_empty() {
                reader.mention(syntax.head(), Role::Refer, Referent::Task(name));
            }
            reader.want(syntax.head(), || Wanted::Node);
            let fields = &self.files[self.all[id].file].fields;
            match shape::unknown(syntax, fields, self.signatures, reader) {
                Some(meant) => self.built_in(id, meant, reader),
                None => {
                    shape::likely_nodes(syntax, self.signatures).map(|part| (part, None)).collect()
                }
            }
        };
        limits::WRITTEN_NODES.check(self.all.len() + children.len(), reader, syntax.head())?;
        for (child, instant) in children {
            let child = self.add_inside(id, child);
            self.all[id].children.push(child);
            self.instant.extend(instant.map(|place| (child, place)));
        }
        Some(())
    }

    fn task(&mut self, id: WrittenId, task: &'s Signature, reader: &mut Reader<'_>) {
        let index = self.task_index.entry(task.name()).or_insert_with(|| {
            tasks_file::fault(task).map_or(Ok(()), Err)?;
            self.tasks.push(task);
            Ok(self.tasks.len() as u32 - 1)
        });
        let written = &mut self.all[id];
        reader.mention(written.syntax.head(), Role::Refer, Referent::Task(task.name()));
        for (port, _) in written.syntax.fields() {
            reader.mention(port.span, Role::Refer, Referent::Port(task.name(), &port.text));
        }
        match index {
            Ok(index) => written.kind = NodeKind::Task(task, *index),
            Err(fault) => {
                let help = "mend the task's signature in the game's code";
                return reader.error(written.syntax.head(), &*fault, Some(help.into()));
            }
        }
        written.given = reader.bind(written.syntax, task.name(), &ports::parameters(task.ports()));
        written.note_arguments(task.ports().iter().map(|port| port.name()));
    }

    fn built_in(
        &mut self,
        id: WrittenId,
        node: &'static BuiltIn,
        reader: &mut Reader<'_>,
    ) -> ChildList<'s> {
        let written = &mut self.all[id];
        let given = shape::bind(node, written.syntax, reader);
        let mut children = Vec::new();
        for (parameter, syntax) in node.parameters.iter().zip(&given) {
            let Some(syntax) = *syntax else { continue };
            let mut note =
                |name: &str, part: &Syntax| written.arguments.push((name.into(), part.span));
            match parameter.takes {
                Takes::Node | Takes::Lasting => children.push((syntax, None)),
                Takes::Instant => {
                    let article =
                        if node.name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
                    let place = format!("{article} `{}`'s `{}`", node.name, parameter.name);
                    children.push((syntax, Some(place)));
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
            "Subtree" => {
                let nodes = self.subtree(id, &given, reader).unwrap_or_default().into_iter();
                self.all[id].passed = nodes.map(|node| Some(self.add_inside(id, node?))).collect();
            }
            _ => (written.kind, written.given) = (NodeKind::BuiltIn(node), given),
        }
        children
    }

    /// Checks a node's value arguments.
    pub(super) fn body(
        &mut self,
        id: WrittenId,
        payload: Payload,
        reader: &mut Reader<'_>,
    ) -> Body {
        let WrittenNode { file, syntax, kind, ref given, .. } = self.all[id];
        let mut usage = std::mem::take(&mut self.files[file].usage);
        let names = &self.files[file].fields.names;
        let compiler = &mut Compiler::new(reader, names, payload, &mut usage);
        let at = syntax.head();
        let body = match kind {
            NodeKind::Unknown if syntax.name().and_then(find_built_in).is_none() => {
                compiler.mention_keys_of_unknown(syntax);
                None
            }
            NodeKind::Unknown | NodeKind::Branch(_) | NodeKind::Parameter(_) => None,
            NodeKind::BuiltIn(node) => operation::build(compiler, node, given),
            NodeKind::Task(signature, task) => {
                let call = CallSite {
                    owner: signature.name(),
                    at,
                    ports: signature.ports(),
                    is_subtree: false,
                };
                let (ports, lasting) = (call.connect(compiler, given), !signature.is_instant());
                ports.map(|ports| Body::Plain(Op::Task { call: TaskCall { task, lasting, ports } }))
            }
            NodeKind::Subtree(called) => {
                let GraphFile { source, fields, .. } = &self.files[called];
                let owner = &source.path().file_name().unwrap_or_default().to_string_lossy();
                let ports = fields.params.as_deref().unwrap_or_default();
                CallSite { owner, at, ports, is_subtree: true }
                    .connect(compiler, given)
                    .map(Body::With)
            }
        };
        let deferred = std::mem::take(&mut usage.deferred);
        self.files[file].usage = usage;
        if deferred { Body::Deferred } else { body.unwrap_or(Body::None) }
    }
}

/// Each child, with a description of its place if it must be instant.
type ChildList<'s> = Vec<(&'s Syntax, Option<String>)>;

impl WrittenNode<'_> {
    pub(super) fn note_arguments<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let written =
            names.zip(&self.given).filter_map(|(name, given)| Some((name.into(), (*given)?.span)));
        self.arguments.extend(written);
    }

    /// Whether it is the built-in node of that name.
    pub(super) fn is(&self, name: &str) -> bool {
        matches!(self.kind, NodeKind::BuiltIn(node) if node.name == name)
    }

    /// False for a `Branch` that has a branch to stand for.
    pub(super) fn is_node(&self) -> bool {
        !matches!(self.kind, NodeKind::Branch(_)) || self.children.is_empty()
    }

    /// The node's operation, if it is known and has no errors.
    pub(super) fn op(&self) -> Option<&Op> {
        if let Body::Plain(op) = &self.body { Some(op) } else { None }
    }
}
