//! Adding, changing and removing keys, events, parameters, branches and included files.

use ronwood::tools::TREE_FIELDS;

use super::editor::Editor;
use super::fields::position;
use super::slots::MISSING;
use crate::analysis::SymbolKind;
use crate::editing::check_name;
use crate::editing::elements::{bytes, elements, head, label, string, top};
use crate::editing::text::arguments::{self, is_none};
use crate::editing::text::brackets::{self, Layout, Spot, inside};
use crate::editing::text::comments::Extent;
use crate::editing::text::draft::{Result, range};
use crate::editing::text::piece::{Comments, Piece};
use crate::structure::declarations::{self, HANDLER, Item, NODE, Section};
use crate::structure::types::Type;
use crate::structure::values::quoted;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// The order in which a file's fields read best.
const ORDER: [&str; 8] =
    ["version", "include", "params", "blackboard", "shared", "events", "root", "branches"];
const DIRECTIONS: [&str; 4] = ["In", "Out", "InOut", NODE];

/// Where the name of a variant is in an item's type.
pub(super) fn variant_offset(item: &Item, variant: &str) -> Result<usize> {
    let mut values = item.written_type().into_iter().flat_map(|it| it.descendants());
    let found =
        values.find(|it| it.kind() == Kind::Literal && string(it).as_deref() == Some(variant));
    let offset = found.and_then(|it| Some(range(&it).start + it.to_string().find('"')? + 1));
    offset.ok_or_else(|| format!("`{}` has no variant `{variant}`", item.name))
}

/// Adds an element to the list or the map in a field of the file, and the field if need be.
fn declare(editor: &mut Editor<'_>, field: &str, element: Piece) -> Result {
    let (kind, empty, layout) = match field {
        "include" => (Kind::List, "[]", Layout::Inline),
        "params" => (Kind::List, "[]", Layout::Lines),
        "branches" => (Kind::Map, "{}", Layout::Paragraphs),
        _ => (Kind::Map, "{}", Layout::Lines),
    };
    match declarations::field(&editor.draft.root, field) {
        Some(brackets) if brackets.kind() == kind => {
            // The author of two or more has chosen a layout.
            let is_chosen = layout == Layout::Paragraphs && elements(&brackets).count() > 1;
            let layout = if is_chosen { Layout::Lines } else { layout };
            return brackets::insert(editor.draft, &brackets, Spot::End, vec![element], layout);
        }
        Some(none) if is_none(&none) => {
            brackets::replace_value(editor.draft, &none, &Piece::new(empty))?
        }
        Some(_) => return Err(format!("mend the file's `{field}` first")),
        None => add_field(editor, field, empty)?,
    }
    declare(editor, field, element)
}

fn add_field(editor: &mut Editor<'_>, field: &str, value: &str) -> Result {
    let tree = |editor: &Editor<'_>| {
        let tree =
            top(&editor.draft.root).filter(|it| it.kind() == Kind::Call || head(it).is_some());
        tree.ok_or("the file is not a tree")
    };
    if !arguments::name_arguments(editor.draft, &tree(editor)?, &TREE_FIELDS)? {
        return Err("the file is not a tree".into());
    }
    let (tree, rank) = (tree(editor)?, |name: &str| ORDER.iter().position(|known| *known == name));
    let fields: Vec<_> = elements(&tree).collect();
    let later = fields.iter().position(|it| label(it).is_some_and(|it| rank(&it.0) > rank(field)));
    let is_dense =
        fields.len() > 1 && !fields.iter().any(|it| brackets::follows_blank_line(editor.draft, it));
    let layout = if is_dense { Layout::Lines } else { Layout::Paragraphs };
    let piece = Piece::new(format!("{field}: {value}"));
    brackets::insert(
        editor.draft,
        &tree,
        later.map_or(Spot::End, Spot::Before),
        vec![piece],
        layout,
    )
}

/// Removes an element of a field of the file, and the field if nothing else is in it.
fn undeclare(editor: &mut Editor<'_>, element: &SyntaxNode) -> Result {
    let (brackets, at) = position(element);
    let field = brackets.parent().filter(|it| it.kind() == Kind::Field).map(|it| range(&it).start);
    brackets::remove(editor.draft, &brackets, &[at])?;
    let is_bare = |field: &SyntaxNode| {
        let is_empty =
            field.last_child().and_then(|it| inside(&it)).is_some_and(|it| it.is_empty());
        is_empty && !Extent::of(&editor.draft.text, field).has_comments()
    };
    match field.map(|start| editor.draft.value_at(start)).filter(is_bare).map(|it| position(&it)) {
        Some((tree, at)) if elements(&tree).count() > 1 => {
            brackets::remove(editor.draft, &tree, &[at])
        }
        _ => Ok(()),
    }
}

/// Refuses a name that is malformed, or that one of `sections` has in any file of the tree.
fn check_new(editor: &Editor<'_>, name: &str, kind: SymbolKind, sections: &[Section]) -> Result {
    check_name(&kind, name)?;
    let all = sections
        .iter()
        .flat_map(|&it| declarations::all(editor.reader.project, editor.reader.path, it));
    match all.into_iter().find(|declared| declared.name == name).map(|it| it.file) {
        Some(Some(file)) => Err(format!("`{name}` is declared in {}", file.display())),
        Some(None) => Err(format!("`{name}` is declared already")),
        None => Ok(()),
    }
}

/// What to write for an item's type. `None` if it has that type, however it is spelt.
fn changed_type(item: &Item, new: &Type) -> Result<Option<Piece>> {
    let is_same = item.written_type().is_some_and(|old| Type::read(&old) == *new);
    if is_same { Ok(None) } else { new.write().map(Piece::new).map(Some) }
}

pub(super) fn set_key(
    editor: &mut Editor<'_>,
    name: &str,
    ty: &Type,
    shared: bool,
) -> Result<String> {
    let (id, field) = (Section::Keys.id(name), Section::Keys.fields()[usize::from(shared)]);
    let Ok(item) = editor.item(&id) else {
        check_new(editor, name, SymbolKind::Key, &[Section::Keys, Section::Params])?;
        let entry = Piece::new(format!("{}: {}", quoted(name), ty.write()?));
        return declare(editor, field, entry).map(|()| id);
    };
    if let Some((old, new)) = item.element.last_child().zip(changed_type(&item, ty)?) {
        brackets::replace_value(editor.draft, &old, &new)?;
    }
    if item.field != field {
        let element = editor.item(&id)?.element;
        let mut entry = Piece::code(&editor.draft.text, &element);
        entry.comments = brackets::comments(editor.draft, &element);
        if has_heading(editor, &element) {
            entry.comments.above.clear();
        }
        remove_item(editor, &id)?;
        declare(editor, field, entry)?;
    }
    Ok(id)
}

pub(super) fn set_event(
    editor: &mut Editor<'_>,
    name: &str,
    payload: Option<&Type>,
) -> Result<String> {
    let id = Section::Events.id(name);
    if editor.item(&id).is_err() {
        check_new(editor, name, SymbolKind::Event, &[Section::Events])?;
        declare(editor, "events", Piece::new(format!("{}: On(run: Success)", quoted(name))))?;
    }
    let item = editor.item(&id)?;
    let handler = item.element.last_child().filter(|_| item.node().is_some());
    let handler = handler.ok_or_else(|| format!("mend the handler of `{name}` first"))?;
    match (payload.map(|ty| changed_type(&item, ty)).transpose()?, item.written_type()) {
        (Some(None), _) | (None, None) => {}
        // `On(Vec3, ...)` would not say what its type is for.
        (Some(Some(new)), None) if elements(&handler).count() == 1 => {
            let new = new.between(&format!("{}: ", HANDLER[0]), "");
            brackets::insert(editor.draft, &handler, Spot::Before(0), vec![new], Layout::Inline)?;
        }
        (new, _) => arguments::set_argument(editor.draft, &handler, &HANDLER, 0, new.flatten())?,
    }
    Ok(id)
}

pub(super) fn set_param(
    editor: &mut Editor<'_>,
    name: &str,
    direction: &str,
    ty: Option<&Type>,
    [key, doc]: [Option<&str>; 2],
) -> Result<String> {
    if !DIRECTIONS.contains(&direction) {
        return Err(format!("a parameter is `In`, `Out`, `InOut` or `Node`, not `{direction}`"));
    }
    let (id, is_node) = (Section::Params.id(name), direction == NODE);
    let bare = Piece::new(format!("{direction}({})", quoted(name)));
    match editor.item(&id) {
        Ok(item) if (item.direction().as_deref() == Some(NODE)) != is_node => {
            brackets::replace_value(editor.draft, &item.element, &bare)?;
        }
        Ok(item) => editor
            .draft
            .replace(head(&item.element).map(|it| (bytes(it.text_range()), direction.into())))?,
        Err(_) => {
            let (kind, others) = if is_node {
                (SymbolKind::Branch, Section::Branches)
            } else {
                (SymbolKind::Key, Section::Keys)
            };
            check_new(editor, name, kind, &[others])?;
            declare(editor, "params", bare)?;
        }
    }
    let item = editor.item(&id)?;
    let old = item.declaration();
    let text = |new: Option<&str>, old: Option<String>| {
        let new = new.filter(|new| !new.is_empty());
        (new != old.as_deref()).then(|| new.map(|new| Piece::new(quoted(new))))
    };
    let (names, changes): (&[_], _) = match ty {
        _ if is_node => (&["name", "doc"], vec![text(doc, old.doc)]),
        Some(ty) => {
            let ty = changed_type(&item, ty)?.map(Some);
            (&["name", "type", "key", "doc"], vec![ty, text(key, old.key), text(doc, old.doc)])
        }
        None => return Err(format!("give `{name}` a type")),
    };
    for (position, change) in (1..).zip(changes) {
        if let Some(new) = change {
            arguments::set_argument(
                editor.draft,
                &editor.item(&id)?.element,
                names,
                position,
                new,
            )?;
        }
    }
    Ok(id)
}

pub(super) fn add_branch(editor: &mut Editor<'_>, name: &str) -> Result<String> {
    check_new(editor, name, SymbolKind::Branch, &[Section::Branches])?;
    declare(editor, "branches", Piece::new(format!("{}: {MISSING}", quoted(name))))?;
    Ok(Section::Branches.id(name))
}

/// Whether the comment above a key is also about the next, which follows it without one.
fn has_heading(editor: &Editor<'_>, key: &SyntaxNode) -> bool {
    let above = |it: &SyntaxNode| Extent::of(&editor.draft.text, it).above;
    let begins_a_group =
        key.prev_sibling().is_none() || brackets::follows_blank_line(editor.draft, key);
    let is_in_group = |next: SyntaxNode| {
        above(&next).is_empty() && !brackets::follows_blank_line(editor.draft, &next)
    };
    begins_a_group && !above(key).is_empty() && key.next_sibling().is_some_and(is_in_group)
}

pub(super) fn remove_item(editor: &mut Editor<'_>, id: &str) -> Result {
    let Item { element, section, .. } = editor.item(id)?;
    if let Some(next) =
        element.next_sibling().filter(|_| section == Section::Keys && has_heading(editor, &element))
    {
        let comments = Comments {
            above: brackets::comments(editor.draft, &element).above,
            ..brackets::comments(editor.draft, &next)
        };
        brackets::set_comments(editor.draft, &next, comments)?;
    }
    undeclare(editor, &editor.item(id)?.element)
}

pub(super) fn add_include(editor: &mut Editor<'_>, written: &str) -> Result {
    match declarations::includes(&editor.draft.root).iter().any(|known| known == written) {
        true => Ok(()),
        false => declare(editor, "include", Piece::new(quoted(written))),
    }
}

pub(super) fn remove_include(editor: &mut Editor<'_>, written: &str) -> Result {
    let mut all =
        declarations::field(&editor.draft.root, "include").into_iter().flat_map(|it| elements(&it));
    let found = all.find(|path| string(path).as_deref() == Some(written));
    undeclare(editor, &found.ok_or_else(|| format!("this file does not include `{written}`"))?)
}
