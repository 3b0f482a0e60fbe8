//! Copying written nodes into the flat tree, once for each place that calls them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::expression::Payload;
use super::graph::{Body, NodeGraph, NodeKind, WrittenId};
use super::limits::{ALIASES, EVENT_BYTES, EXPRESSION_LEVELS, KEYS, NAME, TERMS};
use super::names::Local;
use super::rebind::KeyBindings;
use crate::expr::{Expr, KeyId, Term};
use crate::model::{
    Binding, EventDef, KeyDef, KeyRole, Model, Node, NodeId, Op, Structure, TaskCall,
};
use crate::source::Report;
use crate::syntax::Reader;
use crate::value::{Text, Type, Value};

struct Expansion<'a, 's> {
    graph: &'a mut NodeGraph<'s>,
    report: &'a mut Report,
    model: Model,
    /// The payload of the handler that is being expanded.
    payload: Option<KeyId>,
    /// The deferred nodes that have been checked for that handler.
    checked: HashMap<WrittenId, Body>,
    /// From an index into `NodeGraph::tasks` to one into `Model::tasks`.
    tasks: HashMap<u32, u32>,
    terms: usize,
    /// The terms written in `with`, which are work even if the subtree never reads them.
    passed: usize,
    event_bytes: usize,
    /// How many keys are payloads, which the limit counts with their events.
    payloads: usize,
    /// The calls that have been reported for nesting a `filter` or a `rank`.
    nesting_calls: HashSet<WrittenId>,
}

/// Nodes with errors are expanded too, as stand-ins, to find the errors that depend on the caller.
/// `None` if there is no root, or the tree is too large.
pub(super) fn expand(graph: &mut NodeGraph<'_>, report: &mut Report) -> Option<Model> {
    let file = &graph.files[0];
    let mut model = Model {
        sources: file.fields.names.sources.to_vec(),
        keys: file.fields.names.locals.iter().map(|local| key(local, local.role)).collect(),
        ..Model::default()
    };
    let root = file.root?;
    if let Some(params) = &file.fields.params {
        let keys = params.len() as KeyId..file.fields.names.keys.len() as KeyId;
        let (name, span) = ("Subtree".into(), graph.all[root].syntax.span);
        let (children, arguments, labels) = Default::default();
        model.nodes.push(Node {
            op: Op::Subtree { file: Structure, with: keys },
            children,
            name,
            source: 0,
            span,
            arguments,
            labels,
            called: Some(0),
        });
    }
    let wrapper = (!model.nodes.is_empty()).then_some(0);
    let payloads = model.keys.iter().filter(|key| key.role == KeyRole::Payload).count();
    let (checked, tasks) = Default::default();
    let mut expansion = Expansion {
        graph,
        report,
        model,
        payload: None,
        checked,
        tasks,
        terms: 0,
        passed: 0,
        event_bytes: 0,
        payloads,
        nesting_calls: HashSet::new(),
    };
    expansion.tree(root, wrapper)?;
    for index in 0..expansion.graph.files[0].handlers.len() {
        let file = &expansion.graph.files[0];
        let (Some(run), on) = (file.handlers[index], &file.fields.handlers[index]) else {
            continue;
        };
        let handler = expansion.model.nodes.len() as NodeId;
        let (count, payload) = (on.count, on.payload);
        expansion.model.events.push(EventDef { name: on.name.into(), count, payload, handler });
        (expansion.payload, expansion.checked) = (payload, HashMap::new());
        expansion.tree(run, None)?;
    }
    Some(expansion.model)
}

fn key(local: &Local, role: KeyRole) -> KeyDef {
    let ty = local.ty.clone().unwrap_or(Type::Bool);
    let shared = local.shared && role == KeyRole::Public;
    KeyDef {
        name: local.name.clone(),
        ty,
        initial: local.initial.clone(),
        role,
        shared,
        source: local.source as u32,
    }
}

impl Expansion<'_, '_> {
    fn reader(&mut self, id: WrittenId) -> Reader<'_> {
        Reader::new(self.graph.source(id), self.report)
    }

    fn tree(&mut self, top: WrittenId, parent: Option<NodeId>) -> Option<()> {
        // The keys of the tree's own file have the same ids in the tree, and so need no bindings.
        let mut pending: Vec<(WrittenId, Option<NodeId>, Option<Rc<KeyBindings>>)> =
            vec![(top, parent, None)];
        while let Some((mut id, parent, mut bound)) = pending.pop() {
            let labels = self.follow_branches(&mut id, &mut bound)?;
            let node = self.model.nodes.len() as NodeId;
            let body = self.body(id)?;
            let mut called = None;
            let op = if let NodeKind::Subtree(file) = self.graph.all[id].kind {
                called = Some(self.graph.parsed.trees[file] as u32);
                let first = self.model.keys.len() as KeyId;
                bound = Some(Rc::new(self.call(id, node, file, &body, bound)?));
                Op::Subtree { file: Structure, with: first..self.model.keys.len() as KeyId }
            } else {
                self.operation(id, body, bound.as_deref())?
            };
            let written = &self.graph.all[id];
            let name = match written.kind {
                NodeKind::Parameter(_) => Node::STAND_IN.into(),
                _ => written.name.clone(),
            };
            let arguments = written.arguments.clone();
            let (source, span) = (written.source as u32, written.syntax.span);
            self.model.nodes.push(Node {
                op,
                children: Vec::new(),
                name,
                source,
                span,
                arguments,
                labels,
                called,
            });
            if let Some(parent) = parent {
                self.model.nodes[parent as usize].children.push(node);
            }
            pending.extend(
                written.children.iter().rev().map(|&child| (child, Some(node), bound.clone())),
            );
        }
        Some(())
    }

    /// Goes from a `Branch` to the node that it stands for, and gives the names on the way.
    fn follow_branches(
        &mut self,
        id: &mut WrittenId,
        bound: &mut Option<Rc<KeyBindings>>,
    ) -> Option<Vec<Text>> {
        let (first, mut labels) = (*id, Vec::new());
        loop {
            let written = &self.graph.all[*id];
            let (next, source) = match (written.kind, &*written.children) {
                (NodeKind::Branch(source), &[called]) => (Some(called), source),
                (NodeKind::Parameter(index), _) => {
                    let passed =
                        bound.as_ref().and_then(|it| self.graph.all[it.call].passed[index]);
                    // A node that is passed sees the keys of the file that passes it.
                    *bound = bound.as_ref().and_then(|it| it.caller.clone());
                    (passed, self.graph.parsed.trees[written.file])
                }
                _ => return Some(labels),
            };
            labels.push(written.name.clone());
            self.model.branches.insert((written.name.clone(), source as u32));
            let Some(next) = next else { return Some(labels) };
            let at = self.graph.all[first].syntax.head();
            ALIASES.check(labels.len(), &mut self.reader(first), at)?;
            *id = next;
        }
    }

    fn body(&mut self, id: WrittenId) -> Option<Body> {
        let written = &self.graph.all[id];
        if !matches!(written.body, Body::Deferred) {
            return Some(written.body.clone());
        }
        if let Some(body) = self.checked.get(&id) {
            return Some(body.clone());
        }
        let reader = &mut Reader::new(self.graph.source(id), self.report);
        self.event_bytes +=
            written.arguments.iter().map(|(_, span)| span.range().len()).sum::<usize>();
        EVENT_BYTES.check(self.event_bytes, reader, written.syntax.head())?;
        let body = self.graph.body(id, self.payload.map_or(Payload::Absent, Payload::Key), reader);
        match body {
            // One report of its error is enough.
            Body::None => self.graph.all[id].body = Body::None,
            _ => drop(self.checked.insert(id, body.clone())),
        }
        Some(body)
    }

    fn operation(&mut self, id: WrittenId, body: Body, bound: Option<&KeyBindings>) -> Option<Op> {
        let mut op = match body {
            Body::Plain(op) => op,
            // No caller has given a node.
            _ if matches!(self.graph.all[id].kind, NodeKind::Parameter(_)) => Op::Success {},
            _ => {
                assert!(self.report.errors() > 0, "a node without a body has been reported");
                Op::Success {}
            }
        };
        if let Some(bound) = bound {
            bound.rebind(&mut op);
        }
        if let Op::Task { call: TaskCall { task, .. } } = &mut op {
            *task = *self.tasks.entry(*task).or_insert_with(|| {
                self.model.tasks.push(self.graph.tasks[*task as usize].clone());
                self.model.tasks.len() as u32 - 1
            });
        }
        if let Some(tag) = op.constant_tag() {
            let at = self.graph.all[id].syntax.head();
            NAME.check(tag.len(), &mut self.reader(id), at)?;
        }
        let (mut terms, mut levels) = (0_usize, 0);
        op.each_argument(|_, _, expr| {
            terms = terms.saturating_add(size(expr));
            levels = levels.max(expr.levels());
            self.check_loops(id, expr, bound);
        });
        if let Op::Task { call: TaskCall { ports, .. } } = &op {
            self.terms += ports.iter().filter(|port| port.read.is_none()).count();
        }
        self.terms = self.terms.saturating_add(terms);
        self.within_limits(id, self.terms, levels)?;
        Some(op)
    }

    fn within_limits(&mut self, id: WrittenId, terms: usize, levels: u32) -> Option<()> {
        let at = self.graph.all[id].syntax.head();
        TERMS.check(terms, &mut self.reader(id), at)?;
        EXPRESSION_LEVELS.check(levels as usize, &mut self.reader(id), at)
    }

    /// As written, no `filter` or `rank` is nested. An argument that is put in can make it so.
    fn check_loops(&mut self, id: WrittenId, expr: &Expr, bound: Option<&KeyBindings>) {
        let Some(call) = bound.map(|bound| bound.call).filter(|_| expr.has_nested_loops()) else {
            return;
        };
        if self.reader(call).is_full() || !self.nesting_calls.insert(call) {
            return;
        }
        let message = "this passes a `filter` or a `rank` into the last argument of another";
        let place = self.graph.source(id).place(self.graph.all[id].syntax.span.start);
        let help = format!("it is read at {place}: `Set` a key to it first, and pass that key");
        let at = self.graph.all[call].syntax.head();
        self.reader(call).error(at, message, Some(help));
    }

    /// An expression of `id`'s file that is not left in the tree as an argument.
    fn pass(&mut self, id: WrittenId, expr: &Expr, bound: Option<&KeyBindings>) -> Option<Expr> {
        self.passed += size(expr);
        let expr = bound.map_or_else(|| expr.clone(), |bound| bound.expr(expr));
        self.check_loops(id, &expr, bound);
        self.within_limits(id, self.passed.max(size(&expr)), expr.levels())?;
        Some(expr)
    }

    /// Makes the called file's own keys, and says what each of its names stands for.
    fn call(
        &mut self,
        id: WrittenId,
        node: NodeId,
        file: usize,
        body: &Body,
        caller: Option<Rc<KeyBindings>>,
    ) -> Option<KeyBindings> {
        let bindings: &[Binding] = if let Body::With(bindings) = body { bindings } else { &[] };
        let mut bound = KeyBindings::new(id, caller.clone());
        for index in 0..self.graph.files[file].fields.names.locals.len() {
            let local = &self.graph.files[file].fields.names.locals[index];
            let ty = local.ty.clone().unwrap_or(Type::Bool);
            let read = match bindings.get(index) {
                Some(&Binding { write: Some(key), .. }) => Expr::new(Term::Key(key), ty),
                Some(Binding { read: Some(read), .. }) => read.clone(),
                _ if !local.writable => Expr::constant(Value::Unset, ty),
                // An optional output that was left out is one more key of the subtree's own.
                _ => {
                    bound.push(Expr::new(Term::Key(self.model.keys.len() as KeyId), ty));
                    self.model.keys.push(key(local, KeyRole::Private(node)));
                    continue;
                }
            };
            bound.push(self.pass(id, &read, caller.as_deref())?);
        }
        let (keys, at) = (self.model.keys.len() - self.payloads, self.graph.all[id].syntax.head());
        KEYS.check(keys, &mut self.reader(id), at)?;
        Some(bound)
    }
}

fn size(expr: &Expr) -> usize {
    usize::try_from(expr.terms()).unwrap_or(usize::MAX)
}
