//! What the tree editor asks of [`structure`].

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::markup::suggestions;
use super::request::{Handler, Reply, Target, now, parse};
use crate::analysis::Project;
use crate::reference;
use crate::structure::{self, Edited, TreeFile};
use crate::studio::delta::{self, SentNodes};
use crate::studio::folder::Folder;
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("tree/describe", |workspace, params| describe(workspace, &params, None)),
    ("tree/palette", palette),
    ("tree/edit", edit),
    ("tree/try", try_edit),
    ("tree/copy", copy),
    ("tree/suggest", suggest),
];

/// page/tree/format.d.ts describes it.
#[derive(Serialize)]
struct Described<'a> {
    /// Without its nodes.
    file: TreeFile,
    nodes: Vec<delta::Piece<'a>>,
    number: u64,
    version: u64,
    select: Option<String>,
}

/// Of the newest text, whichever the page has.
fn describe(workspace: &mut Workspace, params: &Value, select: Option<String>) -> Reply {
    let document = workspace.document(&parse::<String>(&params["path"])?)?;
    let (path, version) = (document.path.clone(), document.version);
    let mut file = tree_file(&mut workspace.project, &workspace.folder, &path)?;
    let new =
        SentNodes { number: workspace.sent.number + 1, nodes: std::mem::take(&mut file.nodes) };
    let (old, new) = (std::mem::replace(&mut workspace.sent, new), &workspace.sent);
    let known = if params["known"] == old.number { &*old.nodes } else { &[] };
    now(Described {
        file,
        nodes: delta::between(known, &new.nodes),
        number: new.number,
        version,
        select,
    })
}

/// The description of a text that is no document's, on which no later one builds.
pub fn described_whole(mut file: TreeFile, version: u64) -> Value {
    let all = std::mem::take(&mut file.nodes);
    json!(Described { file, nodes: delta::between(&[], &all), number: 0, version, select: None })
}

/// It has each path as the page writes it.
pub fn tree_file(project: &mut Project, folder: &Folder, path: &Path) -> Result<TreeFile, String> {
    let mut file = structure::describe(project, path).ok_or("it is not a tree")?;
    let sections = [&mut file.keys, &mut file.events, &mut file.params, &mut file.branches];
    let declared = sections.into_iter().flatten().filter_map(|it| it.file.as_mut());
    let linked = file.nodes.iter_mut().filter_map(|it| it.link.as_mut()?.file.as_mut());
    for path in declared.chain(linked).chain(file.includes.iter_mut().map(|it| &mut it.file)) {
        *path = folder.name(path).map_or(path.clone(), PathBuf::from);
    }
    for problem in &mut file.problems {
        problem.message = folder.shorten(&problem.message);
    }
    Ok(file)
}

fn palette(workspace: &mut Workspace, params: Value) -> Reply {
    let path = workspace.document(&parse::<String>(&params["path"])?)?.path.clone();
    let items = structure::palette(&mut workspace.project, &path);
    let tasks = workspace.project.tasks(&path);
    let docs = reference::nodes(&tasks);
    let with_ports = |item: &structure::PaletteItem| {
        let doc = docs.iter().find(|it| it.name == item.ron);
        let mut item = json!(item);
        item["ports"] = json!(doc.map_or(&[][..], |it| &it.ports));
        item
    };
    now(
        json!({"items": items.iter().map(with_ports).collect::<Value>(), "types": structure::TYPES}),
    )
}

/// Describes the result at once, before anything else can change it.
fn edit(workspace: &mut Workspace, params: Value) -> Reply {
    let (target, path) = Target::of(workspace, &params)?;
    let Edited { text, select, others } =
        structure::apply(&mut workspace.project, &path, &parse(&params["edit"])?)?;
    workspace.change_all(others.into_iter().chain([(path, text)]), target.label())?;
    describe(workspace, &params, select)
}

/// Gives what an edit makes of a text that only the page has, and describes that.
fn try_edit(workspace: &mut Workspace, params: Value) -> Reply {
    let path = &workspace.document(&parse::<String>(&params["path"])?)?.path;
    let mut trial = workspace.project.clone();
    trial.open(path, &parse::<String>(&params["text"])?);
    let text = structure::apply(&mut trial, path, &parse(&params["edit"])?)?.text;
    trial.open(path, &text);
    let file = tree_file(&mut trial, &workspace.folder, path)?;
    now(json!({"text": text, "answer": described_whole(file, parse(&params["version"])?)}))
}

fn copy(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path) = Target::of(workspace, &params)?;
    now(structure::copy(&mut workspace.project, &path, &parse::<Vec<_>>(&params["nodes"])?)?)
}

fn suggest(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path) = Target::of(workspace, &params)?;
    let found = structure::suggest(&mut workspace.project, &path, &parse(&params["field"])?);
    now(suggestions(&workspace.folder, &found))
}
