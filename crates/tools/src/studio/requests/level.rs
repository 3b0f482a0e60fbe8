//! What the level editor asks for.

use ronwood::map::Map;
use ronwood::tools::has_ending;
use serde_json::{Value, json};

use super::request::{Handler, Reply, Target, now, parse};
use crate::disk::Disk;
use crate::structure::level::{self, Change};
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] =
    &[("level/describe", describe), ("level/edit", edit), ("level/try", try_edit)];

/// The shapes of the present text, whatever its version. They are null if it does not load.
fn describe(workspace: &mut Workspace, params: Value) -> Reply {
    let document = workspace.document(&parse::<String>(&params["path"])?)?;
    let map = match has_ending(&document.path, ".tmx") {
        true => {
            Map::load_from(&document.path, |path| workspace.folder.read(&Disk::default(), path))
        }
        false => Map::parse(document.text()),
    };
    let map = map.ok();
    now(json!({
        "version": document.version,
        "is_from_tiled": map.as_ref().is_some_and(Map::is_from_tiled),
        "shapes": map.map(|map| level::shapes(&map, document.text())),
    }))
}

/// Gives the new version.
fn edit(workspace: &mut Workspace, params: Value) -> Reply {
    let (target, _) = Target::of(workspace, &params)?;
    let changes: Vec<Change> = parse(&params["changes"])?;
    let text = level::apply(workspace.document(&target.path)?.text(), &changes)?;
    workspace.change(&target.path, text, target.label())?;
    now(workspace.document(&target.path)?.version)
}

/// Gives what the changes make of a text that only the page has.
fn try_edit(_: &mut Workspace, params: Value) -> Reply {
    let changes: Vec<Change> = parse(&params["changes"])?;
    let text = level::apply(&parse::<String>(&params["text"])?, &changes)?;
    now(json!({"text": text, "answer": params["version"]}))
}
