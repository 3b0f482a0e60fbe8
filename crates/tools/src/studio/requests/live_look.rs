//! What a page shows of a running game. It asks several times a second.

use std::io;
use std::sync::Arc;

use ronwood::tools::Links;
use ronwood::tools::debug::text_hash;
use serde::Deserialize;
use serde_json::{Value, json};

use super::request::{Handler, Reply, now, parse};
use super::tree::{described_whole, tree_file};
use crate::analysis::Project;
use crate::studio::live::breakpoints::{Breakpoint, Cause};
use crate::studio::live::files::GameFile;
use crate::studio::live::marks::marks;
use crate::studio::live::outline::Outline;
use crate::studio::live::session::Session;
use crate::studio::live::{Record, Standing, sight};
use crate::studio::reloads::{files_in, texts};
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[("live/look", look), ("live/describe", describe)];

/// What a page has in view.
#[derive(Deserialize)]
pub struct Look {
    /// The number of a watched agent.
    pub watch: Option<u64>,
    /// `None` is now.
    tick: Option<u64>,
    /// The file whose picture shows, and whether that has the game's text and not the editor's.
    pub file: Option<String>,
    is_copy: bool,
    /// The last tick of the timeline, and how many it shows. By default, all that is kept.
    end: Option<u64>,
    width: Option<u64>,
}

/// An agent at the tick in view, with its tree's files.
pub struct Sight {
    standing: Standing,
    files: Vec<(GameFile, u64)>,
}

impl Sight {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|(file, _)| file.name == name)
    }

    fn text_of(&self, name: &str) -> Option<&str> {
        Some(&self.standing.info.files[self.index_of(name)?].1)
    }
}

impl Look {
    pub fn sight(&self, workspace: &Workspace, session: &mut Session) -> Option<Sight> {
        let record = session.watched(self.watch?).ok()?.record.clone();
        self.sight_in(&record.lock(), workspace, session)
    }

    fn sight_in(
        &self,
        record: &Record,
        workspace: &Workspace,
        session: &mut Session,
    ) -> Option<Sight> {
        let standing = record.history.at(self.tick)?;
        let tree = session.watched(self.watch?).ok()?.agent.tree.clone();
        Some(Sight { files: files_in(workspace, session, &tree, &standing.info), standing })
    }

    /// Of the text whose picture shows.
    pub fn outline(
        &self,
        workspace: &Workspace,
        session: &mut Session,
        sight: Option<&Sight>,
    ) -> Option<Arc<Outline>> {
        let file = self.file.as_deref()?;
        let text = if self.is_copy {
            sight?.text_of(file)?
        } else {
            workspace.document(file).ok()?.text()
        };
        Some(session.outlines.of(text))
    }
}

/// A number for a text, which a page's doubles can hold.
fn version(hash: u64) -> u64 {
    hash >> 12
}

fn look(workspace: &mut Workspace, params: Value) -> Reply {
    let (look, session): (Look, _) = (parse(&params)?, &mut *workspace.live.session());
    if session.address.is_none() {
        return now(());
    }
    // The replays wait, so that all of the answer is of one moment.
    let shared: Vec<_> = session.watches.iter().map(|it| it.record.clone()).collect();
    let records: Vec<_> = shared.iter().map(|it| it.lock()).collect();
    let own = session.watches.iter().position(|it| Some(it.number) == look.watch);
    let record = own.map(|at| &*records[at]);
    let sight = record.and_then(|record| look.sight_in(record, workspace, session));
    let shown = look.outline(workspace, session, sight.as_ref());
    let mut answer = sight::game(session);

    let spans: Vec<_> = records.iter().filter_map(|it| it.history.span()).collect();
    let first = spans.iter().map(|it| it[0]).min().unwrap_or(session.now.tick);
    let last = spans.iter().map(|it| it[1]).fold(session.now.tick, u64::max);
    let end = look.end.map_or(last, |end| end.clamp(first, last));
    let window = [look.width.map_or(first, |width| end.saturating_sub(width).max(first)), end];
    (answer["kept"], answer["window"]) = (json!([first, last]), json!(window));
    let lanes = session.watches.iter().zip(&records);
    answer["lanes"] = lanes.map(|(watch, record)| sight::lane(watch, record, window)).collect();

    let Session { breakpoints, outlines, .. } = session;
    let described = breakpoints.iter_mut().map(|it: &mut Breakpoint| {
        let mut described = sight::breakpoint(it);
        if let (Cause::Node(place, _), Some(shown)) = (&it.cause, &shown)
            && look.file.as_ref() == Some(&place.file)
        {
            described["node"] = json!(place.node_in(shown, outlines).map(|it| &shown.nodes[it].id));
        }
        described
    });
    answer["breakpoints"] = described.collect();

    let (Some(sight @ Sight { standing, files }), Some(record)) = (&sight, record) else {
        return now(answer);
    };
    answer["agent"] = sight::agent(record, standing, look.tick.is_none(), &session.names);
    let file = |(file, hash): &(GameFile, u64)| {
        let own = texts(workspace, &file.name).filter(|_| file.is_in_project);
        let is_same = own.map(|[_, edited]| text_hash(&edited) == *hash);
        json!({"name": file.name, "version": version(*hash), "is_same": is_same})
    };
    answer["agent"]["files"] = files.iter().map(file).collect();
    if let (Some(shown), Some(at)) = (&shown, look.file.as_ref().and_then(|it| sight.index_of(it)))
    {
        let run = session.outlines.of(&standing.info.files[at].1);
        let matches = session.outlines.matches(&run, shown);
        answer["marks"] = marks(standing, (at as u32, &run), (shown, &matches), &session.names);
    }
    now(answer)
}

/// As `tree/describe`, of the text that the game has run, and with that text.
fn describe(workspace: &mut Workspace, params: Value) -> Reply {
    let look: Look = parse(&params)?;
    let (sight, name) =
        (look.sight(workspace, &mut workspace.live.session()), look.file.unwrap_or_default());
    let text =
        sight.as_ref().and_then(|it| it.text_of(&name)).ok_or("there is no record of that tick")?;
    let (root, mut project) =
        (workspace.folder.root(), Project::new(|_| Err(io::ErrorKind::NotFound.into())));
    for ((file, _), (_, text)) in
        sight.iter().flat_map(|it| it.files.iter().zip(&it.standing.info.files))
    {
        project.open(root.join(&file.name), text);
    }
    let path = Links::Ignore.normalize(&root.join(&name));
    let mut file = tree_file(&mut project, &workspace.folder, &path)?;
    // The game has loaded it, so what is unknown here is one of its tasks.
    file.problems.clear();
    file.nodes.iter_mut().filter(|it| it.kind == "unknown").for_each(|it| it.kind = "task");
    let mut described = described_whole(file, version(text_hash(text)));
    described["text"] = json!(text);
    now(described)
}
