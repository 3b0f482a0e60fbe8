//! The nodes of a file as they are written: which argument is which, and where the children are.
//!
//! A node's id is its path: `root`, a branch or an event, and then for each level the name of a
//! slot, with a position if the slot holds many.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ronwood::tools::{BuiltIn, Links, Takes, find_built_in, is_required};
use ronwood::{Port, Signatures};

use super::declarations::{self, Declaration, Item, NODE, Section, step};
use super::values::is_call;
use crate::analysis::Project;
use crate::editing::elements::{elements, head, label, string};
use crate::editing::text::arguments::{bind, is_none, value_of};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

pub(super) const ROOT: &str = "root";

/// What is written for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Value,
    Node,
    Nodes,
    Cases,
    Options,
}

impl Holds {
    pub fn of(takes: Takes) -> Self {
        match takes {
            Takes::Node | Takes::Instant | Takes::Lasting => Self::Node,
            Takes::Nodes => Self::Nodes,
            Takes::Cases => Self::Cases,
            Takes::Options => Self::Options,
            _ => Self::Value,
        }
    }

    /// For an argument that no parameter describes.
    fn guess(value: &SyntaxNode) -> Self {
        match value.kind() {
            Kind::List if elements(value).any(|element| is_call(&element)) => Self::Nodes,
            _ if is_call(value) && !is_none(value) => Self::Node,
            _ => Self::Value,
        }
    }

    pub fn is_many(self) -> bool {
        !matches!(self, Self::Value | Self::Node)
    }

    /// The name of what goes with each child.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Cases => Some("case"),
            Self::Options => Some("score"),
            _ => None,
        }
    }
}

/// What describes a parameter.
#[derive(Clone)]
pub(super) enum Origin<'a> {
    Table(&'static ronwood::tools::Parameter),
    Port(&'a Port),
    Subtree(Rc<Declaration>),
    /// Nothing does: it is an argument too many, or one of an unknown node.
    Unknown,
}

/// Where the argument for a parameter is written.
#[derive(Clone)]
pub(super) enum Position {
    /// In the call, for the parameter at this position.
    Argument(usize),
    /// Under this name, in the map that is the call's argument at this position.
    Entry(usize, String),
    /// In the call, for no parameter.
    Extra,
}

#[derive(Clone)]
pub(super) struct Parameter<'a> {
    pub name: String,
    pub holds: Holds,
    pub required: bool,
    pub origin: Origin<'a>,
    pub position: Position,
    /// The element of the call or the map that gives it.
    pub given: Option<SyntaxNode>,
}

impl Parameter<'_> {
    pub fn value(&self) -> Option<SyntaxNode> {
        self.given.as_ref().map(value_of).filter(|it| !is_none(it) && it.kind() != Kind::Error)
    }

    pub fn takes(&self) -> Option<Takes> {
        if let Origin::Table(parameter) = self.origin { Some(parameter.takes) } else { None }
    }
}

/// A place in a slot of another node.
#[derive(Clone)]
pub(super) struct Seat {
    pub parent: String,
    /// An index into the parent's parameters.
    pub slot: usize,
    pub holds: Holds,
    pub position: usize,
}

/// A node, or the place of one that is missing.
#[derive(Clone)]
pub(super) struct Written<'a> {
    pub id: String,
    /// `None` at the top of the root, a branch or a handler.
    pub seat: Option<Seat>,
    /// For a missing node, the word `None` or nothing.
    pub value: Option<SyntaxNode>,
    /// The element that holds the value, and has its comments.
    pub element: Option<SyntaxNode>,
    /// Its case or its score.
    pub label: Option<SyntaxNode>,
    /// Empty if the node is missing.
    pub name: String,
    pub built_in: Option<&'static BuiltIn>,
    /// Those of the call's own parameters, in order.
    pub names: Vec<&'a str>,
    pub parameters: Vec<Parameter<'a>>,
}

impl<'a> Written<'a> {
    pub fn is_empty(&self) -> bool {
        self.value.as_ref().is_none_or(is_none)
    }

    pub fn taking(&self, takes: Takes) -> Option<&Parameter<'a>> {
        self.parameters.iter().find(|parameter| parameter.takes() == Some(takes))
    }

    /// The name of the branch or the file that it stands for, and whether that is a file.
    pub fn target(&self) -> Option<(String, bool)> {
        let name = string(&self.taking(Takes::Name)?.value()?)?;
        Some((name, self.built_in?.parameters.iter().any(|it| it.takes == Takes::With)))
    }

    /// The indexes of the parameters that hold nodes.
    pub fn slots(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.parameters.len()).filter(|&index| self.parameters[index].holds != Holds::Value)
    }

    pub fn child_id(&self, slot: usize, position: usize) -> String {
        let Parameter { name, holds, .. } = &self.parameters[slot];
        let id = format!("{}/{}", self.id, step(name));
        if holds.is_many() { format!("{id}/{position}") } else { id }
    }
}

/// Reads the nodes of one file.
pub(super) struct Reader<'a> {
    pub project: &'a Project,
    pub path: &'a Path,
    pub tasks: &'a Signatures,
    subtrees: RefCell<HashMap<PathBuf, Vec<Rc<Declaration>>>>,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project, path: &'a Path, tasks: &'a Signatures) -> Self {
        Self { project, path, tasks, subtrees: RefCell::default() }
    }

    /// A task hides a built-in node of the same name.
    pub fn built_in(&self, name: &str) -> Option<&'static BuiltIn> {
        find_built_in(name).filter(|_| self.tasks.get(name).is_none())
    }

    pub fn root(&self, root: &SyntaxNode) -> Option<Written<'a>> {
        let value = declarations::field(root, ROOT)?;
        let is_field = |it: &SyntaxNode| it.ancestors().nth(2).is_some_and(|it| it == *root);
        Some(self.node(ROOT.into(), None, value.ancestors().find(is_field), Some(value)))
    }

    pub fn top_of(&self, item: &Item) -> Option<Written<'a>> {
        Some(self.node(item.id.clone(), None, Some(item.element.clone()), Some(item.node()?)))
    }

    pub fn find(&self, root: &SyntaxNode, id: &str) -> Option<Written<'a>> {
        let mut steps = id.split('/');
        let mut node = match steps.next()? {
            ROOT => self.root(root),
            section => self.top_of(&Item::find(root, &format!("{section}/{}", steps.next()?))?),
        }?;
        while let Some(name) = steps.next() {
            let slot = node.slots().find(|&slot| step(&node.parameters[slot].name) == name)?;
            let is_many = node.parameters[slot].holds.is_many();
            let position = if is_many { steps.next()?.parse().ok()? } else { 0 };
            let element = Self::members(&node.parameters[slot]).into_iter().nth(position)?;
            node = self.child(&node, slot, position, element);
        }
        Some(node).filter(|node| node.id == id)
    }

    /// The elements in a slot. A required slot that has none has `None`.
    fn members(slot: &Parameter<'_>) -> Vec<Option<SyntaxNode>> {
        let members: Vec<_> = match slot.value() {
            Some(many) if slot.holds.is_many() => elements(&many).map(Some).collect(),
            Some(_) => vec![slot.given.clone()],
            None => Vec::new(),
        };
        if members.is_empty() && slot.required { vec![None] } else { members }
    }

    pub fn children(&self, parent: &Written<'a>, slot: usize) -> Vec<Written<'a>> {
        let members = Self::members(&parent.parameters[slot]).into_iter().enumerate();
        members.map(|(position, element)| self.child(parent, slot, position, element)).collect()
    }

    fn child(
        &self,
        parent: &Written<'a>,
        slot: usize,
        position: usize,
        element: Option<SyntaxNode>,
    ) -> Written<'a> {
        let holds = parent.parameters[slot].holds;
        let parts: Vec<_> =
            element.iter().filter(|_| holds.label().is_some()).flat_map(elements).collect();
        let (label, value) = match (&element, &parts[..]) {
            (Some(pair), [label, value])
                if head(pair).is_none()
                    && pair.kind() != Kind::List
                    && label.kind() != Kind::Field =>
            {
                (Some(label.clone()), Some(value_of(value)))
            }
            _ => (None, element.as_ref().map(value_of)),
        };
        let seat = Seat { parent: parent.id.clone(), slot, holds, position };
        Written { label, ..self.node(parent.child_id(slot, position), Some(seat), element, value) }
    }

    fn node(
        &self,
        id: String,
        seat: Option<Seat>,
        element: Option<SyntaxNode>,
        value: Option<SyntaxNode>,
    ) -> Written<'a> {
        let call = value.clone().filter(|value| !is_none(value));
        let word = call.as_ref().and_then(head);
        let name = word.map(|it| it.text().trim_start_matches("r#").to_owned()).unwrap_or_default();
        let built_in = self.built_in(&name);
        let ports = self.tasks.get(&name).into_iter().flat_map(|task| task.ports());
        let ports = ports.map(|it| (it.name(), Holds::Value, is_required(it), Origin::Port(it)));
        let table = built_in.into_iter().flat_map(|node| node.parameters);
        let table = table.map(|it| (it.name, Holds::of(it.takes), it.required, Origin::Table(it)));
        let (mut names, mut parameters) = (Vec::new(), Vec::new());
        for (name, holds, required, origin) in ports.chain(table) {
            let position = Position::Argument(names.len());
            parameters.push(Parameter {
                name: name.into(),
                holds,
                required,
                origin,
                position,
                given: None,
            });
            names.push(name);
        }
        for (at, (position, element)) in call.iter().flat_map(|it| bind(it, &names)).enumerate() {
            match position {
                Some(position) => give(&mut parameters[position], element),
                None => {
                    let name = label(&element).map(|(name, _)| name);
                    let name = name.filter(|name| parameters.iter().all(|it| it.name != *name));
                    parameters.push(unknown(
                        name.unwrap_or((at + 1).to_string()),
                        Position::Extra,
                        element,
                    ));
                }
            }
        }
        let mut node =
            Written { id, seat, value, element, label: None, name, built_in, names, parameters };
        self.spread_subtree_arguments(&mut node);
        node
    }

    /// Puts the parameters of a subtree in the place of the map that gives them.
    fn spread_subtree_arguments(&self, node: &mut Written<'a>) -> Option<()> {
        let at = node.parameters.iter().position(|it| it.takes() == Some(Takes::With))?;
        let map = node.parameters[at].value();
        if map.as_ref().is_some_and(|map| map.kind() != Kind::Map) {
            return None;
        }
        let with = node.parameters.remove(at).name;
        let named = |name: &str| (format!("{with}.{name}"), Position::Entry(at, name.into()));
        let mut spread = Vec::<Parameter<'a>>::new();
        for declared in node.target().iter().flat_map(|(file, _)| self.parameters_of(file)) {
            let (name, position) = named(&declared.name);
            let is_node = declared.direction.as_deref() == Some(NODE);
            let holds = if is_node { Holds::Node } else { Holds::Value };
            let is_optional =
                declared.r#type.as_ref().is_some_and(|it| it.optional || !it.initial.is_empty());
            let required = !is_optional && declared.key.is_none();
            if spread.iter().all(|other| other.name != name) {
                spread.push(Parameter {
                    name,
                    holds,
                    required,
                    origin: Origin::Subtree(declared),
                    position,
                    given: None,
                });
            }
        }
        for entry in map.iter().flat_map(elements) {
            let Some((name, position)) = label(&entry).map(|(name, _)| named(&name)) else {
                continue;
            };
            match spread.iter_mut().find(|parameter| parameter.name == name) {
                Some(parameter) => parameter.given = parameter.given.take().or(Some(entry)),
                None => spread.push(unknown(name, position, entry)),
            }
        }
        node.parameters.extend(spread);
        Some(())
    }

    fn parameters_of(&self, written: &str) -> Vec<Rc<Declaration>> {
        let read = |file: &PathBuf| {
            let items =
                self.project.syntax(file).into_iter().flat_map(|it| Section::Params.items(&it));
            items.map(|item| Rc::new(item.declaration())).collect()
        };
        let file = Links::Ignore.beside(self.path, written);
        self.subtrees.borrow_mut().entry(file).or_insert_with_key(read).clone()
    }
}

fn give(parameter: &mut Parameter<'_>, element: SyntaxNode) {
    parameter.given = Some(element);
    let brackets = if parameter.holds == Holds::Cases { Kind::Map } else { Kind::List };
    // `Sequence(Idle)` is a mistake, whose node is still shown.
    if parameter.holds.is_many() && parameter.value().is_some_and(|it| it.kind() != brackets) {
        parameter.holds = Holds::Node;
    }
}

fn unknown<'a>(name: String, position: Position, element: SyntaxNode) -> Parameter<'a> {
    let holds = Holds::guess(&value_of(&element));
    Parameter {
        name,
        holds,
        required: false,
        origin: Origin::Unknown,
        position,
        given: Some(element),
    }
}
