//! What can be written at the cursor.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use ronwood::Type;
use ronwood::tools::{Wanted, has_ending, is_test, relative};

use super::cursor::{Cursor, MARK};
use super::elements::{elements, head, is_node, label, section, token_at};
use super::offer::{Completion, CompletionKind, Piece};
use super::operands::Need;
use super::signature::call_around;
use super::{describe, manual};
use crate::FileKind;
use crate::analysis::{Probed, Project, SymbolKind};
use crate::reference::{self, ArgumentDoc, NodeDoc};
use crate::syntax::SyntaxKind as Kind;

/// How many offers get the comments of their declarations.
const MOST_DOCS: usize = 300;
/// That of a point.
const LONGEST_TUPLE: usize = 3;

/// All that can be written at `offset`, the best first. The caller filters by what has been typed.
pub fn completions(project: &mut Project, path: &Path, offset: usize) -> Vec<Completion> {
    if let Some(skeletons) = skeletons(project, path, offset) {
        return skeletons;
    }
    let Some(file) = project.file(path) else { return Vec::new() };
    if file.kind == FileKind::Part {
        project.check_all();
    }
    let cursor = Cursor::at(path, &file, offset);
    let cursor = cursor.filter(|it| !it.is_in_number());
    let Some(mut cursor) = cursor else { return Vec::new() };
    let mut all = Completer { project, cursor: &cursor }.offers();
    // The checker does not look into a point or an option that is too short.
    while all.is_empty() && cursor.padding + 1 < LONGEST_TUPLE && cursor.is_in_tuple() {
        cursor.padding += 1;
        all = Completer { project, cursor: &cursor }.offers();
    }
    let mut seen = HashSet::new();
    all.retain(|it| seen.insert((it.label.clone(), it.kind)));
    all.sort_by(|a, b| (a.rank, &a.label).cmp(&(b.rank, &b.label)));
    Completer { project, cursor: &cursor }.add_declarations(&mut all);
    all
}

/// The outlines of files, where there is at most a word so far.
fn skeletons(project: &Project, path: &Path, offset: usize) -> Option<Vec<Completion>> {
    let root = project.syntax(path).filter(|_| has_ending(path, ".ron"))?;
    let tokens = root.descendants_with_tokens().filter_map(|it| it.into_token());
    let mut tokens = tokens.filter(|token| !token.kind().is_trivia());
    let range = match (tokens.next(), tokens.next()) {
        (None, _) => offset..offset,
        (Some(word), None) if word.kind() == Kind::Word => word.text_range().into(),
        _ => return None,
    };
    let before = offset.checked_sub(1).and_then(|at| token_at(&root, at));
    let is_free = (range.start..=range.end).contains(&offset)
        && project.text(path)?.is_char_boundary(offset)
        && before.is_none_or(|token| token.kind() != Kind::Comment);
    let all = [
        ("Tree", "(\n    blackboard: {},\n    root: _,\n)"),
        ("Tests", "(\n    tree: \"_\",\n    cases: {_},\n)"),
        ("Scene", "(\n    actors: [_],\n)"),
        ("Tasks", "({\n    _\n})"),
    ];
    let offer = |(name, rest): (&str, &str)| {
        let mut offer = Completion::new(name, CompletionKind::Word, &range);
        offer.push(rest, "");
        offer
    };
    let fits = |(name, _): &(&str, &str)| is_free && (*name == "Tests") == is_test(path);
    Some(all.into_iter().filter(fits).map(offer).collect())
}

struct Completer<'a> {
    project: &'a mut Project,
    cursor: &'a Cursor<'a>,
}

impl Completer<'_> {
    fn offers(&mut self) -> Vec<Completion> {
        let all = match self.cursor.string {
            Some(_) => self.in_string(),
            None => self.outside_strings(),
        };
        all.unwrap_or_default()
    }

    fn next_is(&self, c: char) -> bool {
        self.cursor.file.text[self.cursor.word.end..].starts_with(c)
    }

    fn in_string(&mut self) -> Option<Vec<Completion>> {
        let (cursor, mark) = (self.cursor, self.cursor.word.start);
        let probed = cursor.probe(self.project)?;
        let is_expression = probed.file.expressions.iter().any(|string| string.contains(&mark));
        if is_expression && cursor.file.text[..mark].ends_with('.') {
            let axis = |axis| Completion::new(axis, CompletionKind::Key, &cursor.word);
            return Some(["x", "y", "z"].map(axis).into());
        }
        let all = self.string_offers(&probed, mark);
        if !all.is_empty() || !is_expression || !cursor.is_before_operand() {
            return Some(all);
        }
        // A mistake earlier in the expression hides what would fit.
        let probed = cursor.probe_whole_string(self.project)?;
        let names = probed.wanted.iter().find_map(|(_, wanted)| match wanted {
            Wanted::Operand(names) => Some(names),
            _ => None,
        });
        Some(Need::of(&[], &cursor.word).offers(names?, &cursor.word))
    }

    fn outside_strings(&mut self) -> Option<Vec<Completion>> {
        let (cursor, mark) = (self.cursor, self.cursor.word.start);
        let probed = cursor.probe(self.project)?;
        let (mut all, is_top) = self.argument_names(&probed).unwrap_or_default();
        if is_top || self.next_is(':') {
            return Some(all);
        }
        if probed.wanted.iter().any(|(_, wanted)| matches!(wanted, Wanted::Node)) {
            let tasks = self.project.tasks(cursor.path);
            all.extend(reference::nodes(&tasks).iter().map(|node| self.node(node)));
            return Some(all);
        }
        if let Some(in_string) = cursor.probe_whole_string(self.project) {
            let quote = || [Piece::Text("\"".into())];
            for mut offer in self.string_offers(&in_string, mark + 1) {
                if offer.kind != CompletionKind::Word || !matches!(&*offer.label, "true" | "false")
                {
                    offer.pieces = [&quote(), &offer.pieces[..], &quote()].concat();
                }
                all.push(offer);
            }
        }
        for (_, wanted) in probed.wanted.iter().filter(|(range, _)| range.start == mark) {
            match wanted {
                Wanted::Name { what, names, .. } if kind_of(what) == CompletionKind::Word => {
                    all.extend(names.iter().map(|name| self.word(what, name)));
                }
                Wanted::Form(expected) => {
                    all.extend(manual::code_spans(expected).map(|form| self.form(form)));
                }
                _ => {}
            }
        }
        // The checker refuses some calls by position, such as `On(x)`, before it lists their arguments.
        if all.is_empty() {
            return Some(self.argument_names(&cursor.probe_argument_name(self.project)?)?.0);
        }
        Some(all)
    }

    /// The arguments that can still be given by name, if the mark is where a name can be. Also
    /// says whether the call is the file's own.
    fn argument_names(&self, probed: &Probed) -> Option<(Vec<Completion>, bool)> {
        let (word, file) = (&self.cursor.word, &probed.file);
        let call = call_around(probed, word.start).filter(|it| it.node.kind() == Kind::Call)?;
        let own = token_at(&file.syntax, word.start)?.parent()?;
        let others: Vec<_> = elements(&call.node).filter(|it| *it != own).collect();
        let is_by_name = others.iter().any(|it| it.kind() == Kind::Field) || others.is_empty();
        if own.parent()? != call.node || !is_by_name {
            return None;
        }
        let given: Vec<_> = others.iter().filter_map(label).map(|(name, _)| name).collect();
        let tasks = self.project.tasks(self.cursor.path);
        let is_node = head(&call.node).is_some_and(|name| is_node(file, &name));
        let node = reference::nodes(&tasks).into_iter().find(|it| is_node && it.name == call.owner);
        let offer = |(name, required): &(String, bool)| {
            let mut offer = Completion::new(name, CompletionKind::Argument, word);
            let port = node.iter().flat_map(|node| &node.ports).find(|port| port.name == name);
            let row = manual::field(file.kind, call.owner, name).map(|row| row.meaning);
            offer.detail = port.map(describe::takes).unwrap_or_default();
            offer.doc = port.map(describe::argument).or(row).unwrap_or_default();
            offer.rank = if *required { 5 } else { 6 };
            if !self.next_is(':') {
                offer.push(": ", "");
            }
            offer
        };
        let free = call.parameters.iter().filter(|(name, _)| !given.contains(name));
        let is_top = call.node.parent()?.kind() == Kind::File && call.owner != "Tasks";
        Some((free.map(offer).collect(), is_top))
    }

    fn node(&self, node: &NodeDoc<'_>) -> Completion {
        let kind =
            if node.kind.ends_with("task") { CompletionKind::Task } else { CompletionKind::Node };
        let mut offer = Completion::new(node.name, kind, &self.cursor.word);
        (offer.detail, offer.doc) = (node.usage.clone(), describe::node(node));
        // By position, an optional argument before a required one has to be given too.
        let count = node.ports.iter().rposition(|port| port.required).map_or(0, |last| last + 1);
        let count = if self.next_is('(') { 0 } else { count.max(node.ports.len().min(1)) };
        for (index, port) in node.ports[..count].iter().enumerate() {
            offer.push(if index == 0 { "(" } else { ", " }, "");
            let template = argument_template(port);
            offer.push(template, if template == "_" && count > 1 { port.name } else { "" });
        }
        offer.push(if count > 0 { ")" } else { "" }, "");
        offer
    }

    /// One of the names of which a reader wants one, outside a string.
    fn word(&self, what: &str, name: &str) -> Completion {
        let file_kind = self.cursor.file.kind;
        let mut offer = Completion::new(name, CompletionKind::Word, &self.cursor.word);
        let row = manual::call(file_kind, name);
        (offer.detail, offer.doc) =
            row.map_or((what.into(), "".into()), |it| (it.usage.into(), it.meaning));
        let rest = match (what, name) {
            _ if self.next_is('(') => "",
            ("type", "Enum" | "EnumWith") => "([\"_\"])",
            ("type", "List" | "Optional") => "(_)",
            ("kind of port", _) => "(\"_\")",
            _ if offer.detail.ends_with(')') || manual::has_arguments(file_kind, name) => "(_)",
            _ => "",
        };
        offer.push(rest, "");
        offer
    }

    /// `Case(...)`, `[...]` or `true`.
    fn form(&self, form: &str) -> Completion {
        let mut offer = Completion::new(form, CompletionKind::Word, &self.cursor.word);
        if let Some(opener) = form.find(['(', '[', '{']) {
            offer.pieces = vec![Piece::Text(form[..=opener].into())];
            offer.push(&format!("_{}", &form[form.floor_char_boundary(form.len() - 1)..]), "");
        }
        offer
    }

    /// What the checker would accept in the string that has the mark at `mark`.
    fn string_offers(&mut self, probed: &Probed, mark: usize) -> Vec<Completion> {
        let word = &self.cursor.word;
        if probed.file.at(mark).any(|found| found.symbol.kind == SymbolKind::File) {
            return self.paths(probed, mark);
        }
        let mut all = Vec::new();
        for (range, wanted) in &probed.wanted {
            match wanted {
                Wanted::Operand(names) => {
                    all.extend(Need::of(&probed.wanted, range).offers(names, word))
                }
                Wanted::Key(names) => {
                    let need = Need::of(&probed.wanted, range);
                    all.extend(names.iter().map(|key| Completion {
                        detail: key.ty.as_ref().map(Type::to_string).unwrap_or_default(),
                        rank: u8::from(!key.ty.as_ref().is_some_and(|ty| need.is_met_by(ty))),
                        ..self.in_quotes(&key.name, CompletionKind::Key, &self.contents())
                    }));
                }
                Wanted::Name { what, written, names } if let Some(before) = written.find(MARK) => {
                    let whole = self.contents();
                    let start = self
                        .cursor
                        .file
                        .text
                        .floor_char_boundary(word.start.saturating_sub(before));
                    // The first word of "start MoveTo" and an event in `count(...)` have more after them.
                    let is_last = what != "call" && range.start < mark - before.min(mark);
                    let range = start.max(whole.start)..if is_last { whole.end } else { word.end };
                    all.extend(
                        names.iter().map(|name| self.in_quotes(name, kind_of(what), &range)),
                    );
                }
                _ => {}
            }
        }
        // A scene's condition is read once for each tree, and must fit them all.
        for (_, wanted) in probed.wanted.iter().filter(|_| probed.file.kind == FileKind::Scene) {
            if let Wanted::Operand(names) = wanted {
                let names: HashSet<_> = names.iter().map(|it| it.name.as_str()).collect();
                all.retain(|it| it.kind != CompletionKind::Key || names.contains(&*it.label));
            }
        }
        let Some(token) = token_at(&probed.file.syntax, mark) else { return all };
        if section(&token)[0].as_deref() == Some("root") {
            all.retain(|offer| offer.label != "event" || offer.doc.is_empty());
        }
        // A map has each name once.
        let value = token.parent();
        let entry = value.iter().flat_map(|it| it.parent()).find(|it| it.first_child() == value);
        if let Some(map) = entry.filter(|it| it.kind() == Kind::Entry).and_then(|it| it.parent()) {
            let given: HashSet<_> = elements(&map).filter_map(|it| Some(label(&it)?.0)).collect();
            all.retain(|offer| !given.contains(&offer.label));
        }
        all
    }

    /// The cursor's line of the string that it is in, or else its word.
    fn contents(&self) -> Range<usize> {
        let Cursor { file, word, string, .. } = self.cursor;
        let Some(Range { start, end }) = string.as_ref().map(|it| it.contents.clone()) else {
            return word.clone();
        };
        let before =
            file.text[start..word.start].rfind(['\n', '\r']).map_or(start, |at| start + at + 1);
        before..file.text[word.end..end].find(['\n', '\r']).map_or(end, |at| word.end + at)
    }

    fn in_quotes(&self, name: &str, kind: CompletionKind, range: &Range<usize>) -> Completion {
        let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
        Completion { pieces: vec![Piece::Text(escaped)], ..Completion::new(name, kind, range) }
    }

    fn paths(&mut self, probed: &Probed, mark: usize) -> Vec<Completion> {
        self.project.check_all();
        let call = call_around(probed, mark);
        let parameter = call.and_then(|call| Some(call.parameters[call.active(mark)?].0.clone()));
        let kinds: &[_] = match parameter.as_deref() {
            Some("map") => &[FileKind::Map],
            Some("include") => &[FileKind::Part, FileKind::Tree],
            _ => &[FileKind::Tree],
        };
        let others = self.project.files().filter(|(path, _)| *path != self.cursor.path);
        let offer = |(path, kind)| {
            let written = relative(self.cursor.path, path);
            let rank = kinds.iter().position(|known| *known == kind)? as u8 * 2;
            let offer = self.in_quotes(&written, CompletionKind::File, &self.contents());
            Some(Completion { rank: rank + u8::from(written.starts_with("..")), ..offer })
        };
        others.filter_map(offer).collect()
    }

    /// Gives keys, branches, events and tasks the docs of their declarations.
    fn add_declarations(&self, all: &mut [Completion]) {
        let (project, path) = (&*self.project, self.cursor.path);
        let named = self.cursor.file.occurrences.iter().flat_map(|it| it.symbol.file.as_deref());
        let files: HashSet<_> = named.chain([path]).collect();
        let mut declared = HashMap::new();
        for found in project.occurrences(|it| it.is_declaration() && files.contains(&*it.path)) {
            let kind = match found.symbol.kind {
                SymbolKind::Key => CompletionKind::Key,
                SymbolKind::Branch => CompletionKind::Branch,
                SymbolKind::Event => CompletionKind::Event,
                _ => continue,
            };
            // A subtree's names are out of sight, and may be the same as this file's.
            let first = declared.entry((kind, &*found.symbol.name)).or_insert(found);
            if *found.path == *path {
                *first = found;
            }
        }
        let tasks = project.tasks(path);
        let nodes = reference::nodes(&tasks);
        for offer in all.iter_mut().filter(|offer| offer.doc.is_empty()).take(MOST_DOCS) {
            // The checker gives the keys and the events for a test's `inputs` in one list.
            let is = |kind| declared.contains_key(&(kind, &*offer.label));
            let is_input = self.cursor.file.kind == FileKind::Tests && offer.detail.is_empty();
            if is_input
                && offer.kind == CompletionKind::Key
                && !is(CompletionKind::Key)
                && is(CompletionKind::Event)
            {
                offer.kind = CompletionKind::Event;
            }
            let task = || {
                nodes.iter().find(|it| offer.kind == CompletionKind::Task && it.name == offer.label)
            };
            let found = declared.get(&(offer.kind, &*offer.label));
            let doc = found.and_then(|found| describe::declaration(project, found));
            offer.doc = doc.or_else(|| task().map(describe::node)).unwrap_or_default();
        }
    }
}

fn kind_of(what: &str) -> CompletionKind {
    match what {
        "key" | "param" | "key or event" => CompletionKind::Key,
        "variant" => CompletionKind::Variant,
        "branch" => CompletionKind::Branch,
        "event" | "message" | "emit" => CompletionKind::Event,
        "task" => CompletionKind::Task,
        "argument" => CompletionKind::Argument,
        _ if what.ends_with("` input") || what.ends_with("` output") => CompletionKind::Argument,
        _ => CompletionKind::Word,
    }
}

/// The brackets or quotes that an argument most often has, around a `_`.
fn argument_template(argument: &ArgumentDoc<'_>) -> &'static str {
    let is_written = argument.direction.as_deref().is_some_and(|direction| direction != "In");
    match argument.r#type.as_str() {
        list if list.starts_with('[') => "[_]",
        map if map.starts_with('{') => "{_}",
        "Bool" | "Text" | "key" | "string" => "\"_\"",
        _ if is_written => "\"_\"",
        _ => "_",
    }
}
