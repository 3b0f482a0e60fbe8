//! The keys, events, parameters and branches of a file and of those that it includes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use ronwood::tools::{Links, TREE_FIELDS};
use serde::Serialize;

use super::types::Type;
use super::values::one_line;
use crate::analysis::Project;
use crate::editing::elements::{argument, elements, head, label, string, top};
use crate::editing::text::arguments::{is_none, value_of};
use crate::editing::text::comments::Extent;
use crate::editing::text::draft::range;
use crate::editing::text::lines::LineNumbers;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// A key, an event, a parameter or a branch.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Declaration {
    /// What an edit calls it.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The words of its comments.
    pub comment: String,
    /// Its line, counted from 1.
    pub line: usize,
    /// The included file that declares it. `None` if it is this file's own.
    pub file: Option<PathBuf>,
    /// Its type or its payload, as the file has it.
    pub written: String,
    /// The same, for a form.
    pub r#type: Option<Type>,
    /// Whether it is a key that a group shares.
    pub shared: bool,
    /// A parameter's `In`, `Out`, `InOut` or `Node`.
    pub direction: Option<String>,
    /// The key that a parameter uses when it is left out.
    pub key: Option<String>,
    /// What a parameter means.
    pub doc: Option<String>,
    /// The top node of a branch or of an event's handler.
    pub node: Option<String>,
    /// The nodes of this file that name it.
    pub used_by: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Keys,
    Events,
    Params,
    Branches,
}

/// The parameters of `On`.
pub(super) const HANDLER: [&str; 2] = ["payload", "run"];
/// What a parameter that is a node has in the place of a direction.
pub(super) const NODE: &str = "Node";

/// A declaration in the syntax tree.
#[derive(Clone)]
pub(super) struct Item {
    pub id: String,
    pub section: Section,
    /// The file's field that it is in.
    pub field: &'static str,
    pub name: String,
    pub name_range: Range<usize>,
    pub element: SyntaxNode,
}

/// A name as a step of an id, in which `/` separates the steps.
pub(super) fn step(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// A field of the file whose syntax tree has this root.
pub(super) fn field(root: &SyntaxNode, name: &str) -> Option<SyntaxNode> {
    let tree = top(root).filter(|tree| tree.kind() == Kind::Call)?;
    argument(&tree, name, TREE_FIELDS.iter().position(|known| *known == name)?)
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Keys, Self::Events, Self::Params, Self::Branches];

    fn prefix(self) -> &'static str {
        if self == Self::Keys { "keys" } else { self.fields()[0] }
    }

    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Keys => &["blackboard", "shared"],
            Self::Events => &["events"],
            Self::Params => &["params"],
            Self::Branches => &["branches"],
        }
    }

    pub fn id(self, name: &str) -> String {
        format!("{}/{}", self.prefix(), step(name))
    }

    pub fn items(self, root: &SyntaxNode) -> Vec<Item> {
        let (mut items, mut repeats) = (Vec::new(), HashMap::<_, usize>::new());
        for &name_of_field in self.fields() {
            for element in field(root, name_of_field).iter().flat_map(elements) {
                let name = match self {
                    Self::Params => argument(&element, "name", 0)
                        .and_then(|it| Some((string(&it)?, range(&it)))),
                    _ => label(&element).filter(|_| element.kind() == Kind::Entry),
                };
                let Some((name, name_range)) = name else { continue };
                let id = match *repeats.entry(name.clone()).and_modify(|it| *it += 1).or_default() {
                    0 => self.id(&name),
                    repeat => format!("{}~~{repeat}", self.id(&name)),
                };
                items.push(Item {
                    id,
                    section: self,
                    field: name_of_field,
                    name,
                    name_range,
                    element,
                });
            }
        }
        items
    }
}

impl Item {
    pub fn find(root: &SyntaxNode, id: &str) -> Option<Self> {
        let section = Section::ALL.into_iter().find(|it| id.starts_with(it.prefix()))?;
        section.items(root).into_iter().find(|item| item.id == id)
    }

    /// The top node of a branch or a handler.
    pub fn node(&self) -> Option<SyntaxNode> {
        match self.section {
            Section::Branches => Some(value_of(&self.element)),
            Section::Events => argument(&value_of(&self.element), HANDLER[1], 1),
            Section::Keys | Section::Params => None,
        }
    }

    pub fn direction(&self) -> Option<String> {
        head(&self.element).filter(|_| self.section == Section::Params).map(|it| it.text().into())
    }

    /// The value that gives its type.
    pub fn written_type(&self) -> Option<SyntaxNode> {
        let written = match self.section {
            Section::Keys => Some(value_of(&self.element)),
            Section::Events => argument(&value_of(&self.element), HANDLER[0], 0),
            Section::Params if self.direction()? != NODE => argument(&self.element, "type", 1),
            Section::Params | Section::Branches => None,
        };
        written.filter(|written| !is_none(written))
    }

    /// Without its place, its comment and its uses.
    pub fn declaration(&self) -> Declaration {
        let (written, direction) = (self.written_type(), self.direction());
        let is_node = direction.as_deref() == Some(NODE);
        let text = |name, position| {
            direction.as_ref().and_then(|_| string(&argument(&self.element, name, position)?))
        };
        Declaration {
            id: self.id.clone(),
            name: self.name.clone(),
            written: written.iter().map(one_line).collect(),
            r#type: written.as_ref().map(Type::read),
            shared: self.field == "shared",
            key: text("key", 2),
            doc: text("doc", if is_node { 1 } else { 3 }),
            node: self.node().map(|_| self.id.clone()),
            direction,
            ..Declaration::default()
        }
    }
}

/// The paths in a file's `include`, as they are written.
pub(super) fn includes(root: &SyntaxNode) -> Vec<String> {
    field(root, "include").iter().flat_map(elements).filter_map(|it| string(&it)).collect()
}

/// What the file at `path` declares, and then what those declare that it includes.
pub(super) fn all(project: &Project, path: &Path, section: Section) -> Vec<Declaration> {
    let (mut found, mut files) = (Vec::new(), vec![path.to_owned()]);
    let mut seen = HashSet::from([path.to_owned()]);
    while let Some(file) = files.pop() {
        let Some((root, text)) = project.syntax(&file).zip(project.text(&file)) else { continue };
        let lines = LineNumbers::of(&text);
        for item in section.items(&root) {
            let comment = Extent::of(&text, &item.element).words();
            let own = Declaration {
                comment,
                line: lines.at(item.name_range.start),
                ..item.declaration()
            };
            found.push(match file == path {
                true => own,
                false => {
                    let id = format!("included/{}/{}", found.len(), own.id);
                    Declaration { id, file: Some(file.clone()), node: None, ..own }
                }
            });
        }
        let included = includes(&root).into_iter().rev().map(|it| Links::Ignore.beside(&file, &it));
        files.extend(included.filter(|included| seen.insert(included.clone())));
    }
    found
}
