//! All that a page needs to draw a tree file and fill its forms.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use ronwood::tools::{Links, Takes};
use serde::Serialize;

use super::declarations::{self, Declaration, Item, Section};
use super::forms::{self, Form, Forms, Names};
use super::values::{Input, one_line};
use super::written::{Holds, Origin, Reader, Written};
use crate::analysis::{self, Occurrence, Project, SymbolKind};
use crate::check::Finding;
use crate::editing::elements::top;
use crate::editing::text::comments::Extent;
use crate::editing::text::draft::range;
use crate::editing::text::lines::LineNumbers;
use crate::reference::group_name;
use crate::syntax::SyntaxNode;

/// A tree file as it is written. Its ranges count the bytes of its text.
#[derive(Debug, Serialize)]
pub struct TreeFile {
    /// False while it has a syntax error.
    pub editable: bool,
    /// The words of the comment at its top.
    pub comment: String,
    /// `None` in a file that is only included.
    pub root: Option<String>,
    /// Its own and those that it includes.
    pub branches: Vec<Declaration>,
    /// Its own and those that it includes.
    pub events: Vec<Declaration>,
    /// Its own and those that it includes.
    pub keys: Vec<Declaration>,
    /// What it takes as a subtree.
    pub params: Vec<Declaration>,
    /// The files that it includes directly.
    pub includes: Vec<Include>,
    /// Each parent comes before its children.
    pub nodes: Vec<Node>,
    /// By [`Argument::form`].
    pub forms: BTreeMap<String, Form>,
    /// In the order of the text.
    pub problems: Vec<Problem>,
    /// The text of each node that has any, with its case or score, in order.
    #[serde(skip)]
    spans: Vec<(Range<usize>, usize)>,
    /// The text and the index of each node's parent.
    #[serde(skip)]
    parents: Vec<Option<(Range<usize>, usize)>>,
}

/// An entry of `include`.
#[derive(Debug, Serialize)]
pub struct Include {
    /// As the file has it.
    pub written: String,
    /// As the project has it.
    pub file: PathBuf,
}

/// A node, or the place of one that is missing.
#[derive(Debug, Serialize)]
pub struct Node {
    /// What an edit calls it: its path, which changes only when nodes before or above it do.
    pub id: String,
    /// `None` at the top of the root, a branch or a handler.
    pub parent: Option<String>,
    /// Empty if it is missing.
    pub name: String,
    /// `composite`, `decorator`, `leaf`, `task`, `unknown` or `empty`.
    pub kind: &'static str,
    /// Its values, in one line.
    pub summary: String,
    /// Its case or its score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The words of its comments.
    pub comment: String,
    /// Its text.
    pub range: [usize; 2],
    /// Its first line, counted from 1.
    pub line: usize,
    /// The branch or the subtree that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
    /// The parameters that hold nodes.
    pub slots: Vec<Slot>,
    /// The parameters that hold values, after its case or score.
    pub arguments: Vec<Argument>,
}

/// Where a node leads.
#[derive(Debug, PartialEq, Serialize)]
pub struct Link {
    /// The name of a branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// That branch's top, if it is in this file.
    pub node: Option<String>,
    /// A subtree, or the included file that has the branch.
    pub file: Option<PathBuf>,
}

/// A parameter that holds nodes.
#[derive(Debug, Serialize)]
pub struct Slot {
    /// The parameter's name.
    pub name: String,
    /// Whether it holds any number of them.
    pub many: bool,
    /// If it is required and empty, it holds a node of the kind `empty`.
    pub required: bool,
    /// Their ids.
    pub children: Vec<String>,
}

/// A parameter that holds a value.
#[derive(Debug, Serialize)]
pub struct Argument {
    /// The parameter's name.
    pub name: String,
    /// As it is typed in a form. `None` if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether that is an expression.
    pub is_expression: bool,
    /// Its text.
    #[serde(skip)]
    pub range: Option<[usize; 2]>,
    /// Its entry in [`TreeFile::forms`].
    pub form: String,
}

/// An error or a warning.
#[derive(Debug, Serialize)]
pub struct Problem {
    /// False for a warning.
    pub error: bool,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// Its text.
    pub range: [usize; 2],
    /// The node that it is in.
    pub node: Option<String>,
    /// The argument of that node.
    pub argument: Option<String>,
    /// The declaration that it is in, if it is in no node.
    pub item: Option<String>,
}

/// The longest summary, in characters.
const LONGEST_SUMMARY: usize = 200;

/// Reads a tree file, also one with mistakes. `None` if it cannot be read or is too large.
pub fn describe(project: &mut Project, path: &Path) -> Option<TreeFile> {
    let occurrences = project.file(path).map(|file| file.occurrences).unwrap_or_default();
    let (text, root, tasks) = (project.text(path)?, project.syntax(path)?, project.tasks(path));
    let reader = Reader::new(project, path, &tasks);
    let items: Vec<_> = Section::ALL.iter().flat_map(|section| section.items(&root)).collect();
    let [keys, events, params, branches] =
        Section::ALL.map(|it| declarations::all(project, path, it));
    let include = |written: String| Include { file: Links::Ignore.beside(path, &written), written };
    let problems = project.problems(path);
    let (nodes, forms, spans, parents) = Default::default();
    let mut file = TreeFile {
        editable: project.sound_syntax(path).is_ok(),
        comment: top(&root).map(|top| Extent::of(&text, &top).words()).unwrap_or_default(),
        root: reader.root(&root).map(|root| root.id),
        includes: declarations::includes(&root).into_iter().map(include).collect(),
        problems: Vec::new(),
        branches,
        events,
        keys,
        params,
        nodes,
        forms,
        spans,
        parents,
    };
    let forms = Forms { names: Names::of(&reader), all: BTreeMap::new() };
    let mut describer = Describer {
        reader: &reader,
        text: &text,
        lines: LineNumbers::of(&text),
        forms,
        file: &mut file,
    };
    for top in reader.root(&root).into_iter().chain(items.iter().filter_map(|it| reader.top_of(it)))
    {
        describer.add(&top, None, None);
    }
    file.forms = describer.forms.all;
    file.spans.sort_by_key(|(span, _)| span.start);
    file.note_uses(path, &occurrences);
    file.problems = problems.iter().map(|problem| file.place(problem, &items)).collect();
    Some(file)
}

struct Describer<'a> {
    reader: &'a Reader<'a>,
    text: &'a str,
    lines: LineNumbers,
    forms: Forms,
    file: &'a mut TreeFile,
}

fn argument(name: &str, input: Input, value: Option<SyntaxNode>, form: String) -> Argument {
    let (shown, is_expression) = value.as_ref().map(|value| input.show(value)).unzip();
    let is_expression = is_expression.unwrap_or(input == Input::Expression);
    let range = value.as_ref().map(range).map(|range| [range.start, range.end]);
    Argument { name: name.into(), value: shown, is_expression, range, form }
}

impl<'a> Describer<'a> {
    /// Recursion stops at the parser's limit of depth.
    fn add(
        &mut self,
        node: &Written<'a>,
        parent: Option<(Range<usize>, usize)>,
        label: Option<Argument>,
    ) {
        let outer = parent.as_ref().map_or(0, |(span, _)| span.start);
        let own = node.value.as_ref().map_or(outer..outer, range);
        let span = node.label.as_ref().map_or(own.start, |label| range(label).start)..own.end;
        let (mut arguments, mut summary) = (Vec::from_iter(label), Vec::new());
        let label = arguments.first().and_then(|label| label.value.clone());
        for parameter in node.parameters.iter().filter(|it| it.holds == Holds::Value) {
            let form = self.forms.of(node, parameter);
            let argument =
                argument(&parameter.name, forms::input(parameter), parameter.value(), form);
            let is_plain = parameter.required
                || summary.is_empty() && node.built_in.is_none()
                || matches!(parameter.origin, Origin::Unknown);
            summary.extend(argument.value.as_ref().map(
                |value| match parameter.name.split_once('.') {
                    None if is_plain => value.clone(),
                    split => {
                        format!("{}: {value}", split.map_or(&*parameter.name, |(_, name)| name))
                    }
                },
            ));
            arguments.push(argument);
        }
        let kind = match node.built_in {
            Some(built_in) => group_name(built_in.group),
            None if node.is_empty() => "empty",
            None if self.reader.tasks.get(&node.name).is_some() => "task",
            None => "unknown",
        };
        if node.name.is_empty() && !node.is_empty() {
            summary = node.value.iter().map(one_line).collect();
        }
        let is_assignment = node.taking(Takes::KeyValue).is_some();
        let summary = summary
            .join(if is_assignment { " = " } else { ", " })
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let index = self.file.nodes.len();
        let comment = node.element.iter().map(|it| Extent::of(self.text, it).words()).collect();
        self.file.nodes.push(Node {
            id: node.id.clone(),
            parent: node.seat.as_ref().map(|seat| seat.parent.clone()),
            name: node.name.clone(),
            summary: summary.chars().take(LONGEST_SUMMARY).collect(),
            range: [own.start, own.end],
            line: self.lines.at(own.start),
            link: self.link(node),
            slots: Vec::new(),
            kind,
            label,
            comment,
            arguments,
        });
        self.file.parents.push(parent);
        self.file.spans.extend((!span.is_empty()).then(|| (span.clone(), index)));
        for slot in node.slots() {
            let (parameter, children) = (&node.parameters[slot], self.reader.children(node, slot));
            let (name, holds) = (parameter.name.clone(), parameter.holds);
            let ids = children.iter().map(|child| child.id.clone()).collect();
            let slot =
                Slot { name, many: holds.is_many(), required: parameter.required, children: ids };
            self.file.nodes[index].slots.push(slot);
            let form = holds.label().map(|name| (name, self.forms.of_label(node, parameter)));
            for child in children {
                let label = form.clone().filter(|_| child.label.is_some());
                let label = label.map(|(name, form)| {
                    argument(name, forms::label_input(holds), child.label.clone(), form)
                });
                self.add(&child, Some((span.clone(), index)), label);
            }
        }
    }

    fn link(&self, node: &Written<'_>) -> Option<Link> {
        let (name, is_file) = node.target()?;
        if is_file {
            let file = Some(Links::Ignore.beside(self.reader.path, &name));
            return Some(Link { branch: None, node: None, file });
        }
        let declared = self.forms.names.branches.iter().find(|branch| branch.name == name);
        let (node, file) =
            declared.map(|it| (it.node.clone(), it.file.clone())).unwrap_or_default();
        Some(Link { branch: Some(name), node, file })
    }
}

impl TreeFile {
    /// The innermost node whose text holds the byte at `offset`.
    pub fn node_at(&self, offset: usize) -> Option<&Node> {
        let last = self.spans.partition_point(|(span, _)| span.start <= offset).checked_sub(1)?;
        let mut outwards =
            std::iter::successors(Some(&self.spans[last]), |it| self.parents[it.1].as_ref());
        outwards.find(|(span, _)| span.contains(&offset)).map(|&(_, index)| &self.nodes[index])
    }

    fn note_uses(&mut self, path: &Path, occurrences: &[Occurrence]) {
        let mut users = HashMap::<_, Vec<String>>::new();
        for found in occurrences.iter().filter(|found| !found.is_declaration()) {
            let Some(node) = self.node_at(found.range.start) else { continue };
            // A `Tell` names an event of no file.
            let file = found.symbol.file.as_deref().unwrap_or(path);
            let users = users.entry((&found.symbol.kind, &*found.symbol.name, file)).or_default();
            if users.last() != Some(&node.id) {
                users.push(node.id.clone());
            }
        }
        for (kind, all) in [
            (SymbolKind::Key, &mut self.keys),
            (SymbolKind::Event, &mut self.events),
            (SymbolKind::Branch, &mut self.branches),
            (SymbolKind::Key, &mut self.params),
        ] {
            for declared in all {
                let is_node = declared.direction.as_deref() == Some(declarations::NODE);
                let kind = if is_node { &SymbolKind::Branch } else { &kind };
                let name = (kind, &*declared.name, declared.file.as_deref().unwrap_or(path));
                declared.used_by = users.get(&name).cloned().unwrap_or_default();
            }
        }
    }

    fn place(
        &self,
        analysis::Problem { range: at, finding }: &analysis::Problem,
        items: &[Item],
    ) -> Problem {
        let (help, line, column) = match finding {
            Finding::Placed(found) => (found.help().map(Into::into), found.line(), found.column()),
            Finding::Unplaced(..) => (None, 1, 1),
        };
        let node = self.node_at(at.start);
        let holds_it =
            |it: &&Argument| it.range.is_some_and(|[start, end]| (start..end).contains(&at.start));
        let item = items.iter().find(|it| node.is_none() && range(&it.element).contains(&at.start));
        Problem {
            error: finding.is_error(),
            message: finding.message().into(),
            range: [at.start, at.end],
            node: node.map(|node| node.id.clone()),
            argument: node
                .and_then(|it| it.arguments.iter().find(holds_it))
                .map(|it| it.name.clone()),
            item: item.map(|item| item.id.clone()),
            help,
            line,
            column,
        }
    }
}
