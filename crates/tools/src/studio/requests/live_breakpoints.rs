//! Setting and changing breakpoints.

use ronwood::tools::debug::{BREAKPOINT_LIMIT, NodeEvent};
use serde::Deserialize;
use serde_json::Value;

use super::live_look::Look;
use super::request::{Answer, Handler, Reply, now, parse};
use crate::studio::live::breakpoints::{Breakpoint, Cause, NodePlace};
use crate::studio::live::session::Session;
use crate::studio::reloads::{files_of, follow_breakpoints};
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[("live/break", add), ("live/change-break", change)];

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wanted {
    /// The id of a node of the file that shows.
    Node(String, NodeEvent),
    Key(String),
    Condition(String),
}

/// It is for the agent in view. One on a node of a file that this agent does not run is for all
/// agents of a tree that does. One that the game cannot check is refused.
fn add(workspace: &mut Workspace, params: Value) -> Reply {
    let (look, live): (Look, _) = (parse(&params)?, workspace.live.clone());
    let mut session = live.session();
    if session.breakpoints.len() == BREAKPOINT_LIMIT {
        return Err(format!("the limit is {BREAKPOINT_LIMIT} breakpoints"));
    }
    let mut agent = look.watch.and_then(|it| Some(session.watched(it).ok()?.agent.clone()));
    let mut tree = agent.as_ref().map(|it| it.tree.clone());
    let cause = match parse(&params["cause"])? {
        Wanted::Key(key) => Cause::Key(key),
        Wanted::Condition(text) => Cause::Condition(text.trim().into()),
        Wanted::Node(id, on) => {
            let (file, sight) =
                (look.file.clone().unwrap_or_default(), look.sight(workspace, &mut session));
            let outline = look.outline(workspace, &mut session, sight.as_ref());
            let node = outline.as_ref().and_then(|it| it.nodes.iter().position(|it| it.id == id));
            let (outline, node) = outline.zip(node).ok_or("that node is gone")?;
            if sight.is_none_or(|it| it.index_of(&file).is_none()) {
                (agent, tree) = (None, Some(tree_with(workspace, &mut session, &file)?));
            }
            Cause::Node(NodePlace::new(file, outline, node), on)
        }
    };
    let (id, is_node) = (session.new_number(), matches!(cause, Cause::Node(..)));
    let tree = tree.ok_or("pick an agent first")?;
    let is_for_all = agent.is_none() || parse::<Option<bool>>(&params["is_for_all"])? == Some(true);
    session.breakpoints.push(Breakpoint {
        id,
        is_on: true,
        tree,
        agent,
        is_for_all,
        cause,
        problem: None,
    });
    follow_breakpoints(workspace, &mut session);
    // One on a node may be meant for after a reload, and any can be set while the game is down.
    if is_node || !session.is_connected() {
        session.send_breakpoints();
        return now(());
    }
    let checked = session.check_breakpoints();
    drop(session);
    Ok(Answer::Later(Box::new(move || {
        let (checked, mut session) = (checked(), live.session());
        let problem =
            session.breakpoints.iter().find(|it| it.id == id).and_then(|it| it.problem.clone());
        let outcome = checked.and(problem.map_or(Ok(Value::Null), Err));
        session.breakpoints.retain(|it| it.id != id || outcome.is_ok());
        session.send_breakpoints();
        outcome
    })))
}

/// The path of a tree of the game's that uses the file, if possible as its own.
fn tree_with(workspace: &Workspace, session: &mut Session, name: &str) -> Result<String, String> {
    let users = session.listing.trees.clone().into_iter().filter_map(|tree| {
        let at =
            files_of(workspace, session, &tree).iter().position(|(file, _)| file.name == name)?;
        Some((at, tree.path))
    });
    users.min().map(|it| it.1).ok_or_else(|| format!("no agent of the game runs `{name}`"))
}

#[derive(Deserialize)]
struct Change {
    ids: Vec<u64>,
    is_on: Option<bool>,
    is_for_all: Option<bool>,
    #[serde(default)]
    is_removed: bool,
}

fn change(workspace: &mut Workspace, params: Value) -> Reply {
    let (change, mut session): (Change, _) = (parse(&params)?, workspace.live.session());
    session.breakpoints.retain_mut(|it| {
        if !change.ids.contains(&it.id) {
            return true;
        }
        it.is_on = change.is_on.unwrap_or(it.is_on);
        it.is_for_all = change.is_for_all.unwrap_or(it.is_for_all) || it.agent.is_none();
        !change.is_removed
    });
    session.send_breakpoints();
    now(())
}
