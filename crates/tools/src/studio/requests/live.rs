//! Attaching to a running game, driving it, and keeping what was seen.

use std::fs;

use ronwood::tools::debug::{Address, Request};
use ronwood::tools::{relative, replace_file};
use ronwood::{AgentId, Replay};
use serde::Deserialize;
use serde_json::{Value, json};

use super::request::{Answer, Handler, Reply, now, parse};
use super::run;
use crate::explain::TreeInfo;
use crate::studio::live::session::Session;
use crate::studio::live::tape::Cut;
use crate::studio::reloads::{self, files_in, is_saved};
use crate::studio::trying::Subject;
use crate::studio::trying::steps::Typed;
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("live/attach", attach),
    ("live/search", search),
    ("live/watch", |workspace, params| {
        let agent = parse::<String>(&params["agent"])?.parse().map_err(|_| "that is no agent")?;
        now(workspace.live.session().watch(AgentId::from_bits(agent), false)?)
    }),
    ("live/unwatch", |workspace, params| {
        workspace.live.session().unwatch(parse(&params["watch"])?);
        now(())
    }),
    ("live/hold", |workspace, _| now(workspace.live.session().tell(&Request::Hold)?)),
    ("live/step", |workspace, _| now(workspace.live.session().tell(&Request::Step)?)),
    ("live/resume", |workspace, _| now(workspace.live.session().tell(&Request::Resume)?)),
    ("live/input", input),
    ("live/reload", |workspace, params| {
        reloads::reload(workspace, &mut workspace.live.session(), parse(&params["tree"])?);
        now(())
    }),
    ("live/view", view),
    ("live/save", save),
];

/// A null `address` detaches.
fn attach(workspace: &mut Workspace, params: Value) -> Reply {
    let (live, outbox) = (workspace.live.clone(), workspace.outbox.clone());
    let address: Option<String> = parse(&params["address"])?;
    // Looking a host up can take long.
    Ok(Answer::Later(Box::new(move || {
        match address {
            Some(text) => live.attach(Address::parse(&text).map_err(|it| it.message().to_owned())?),
            None => drop(live.session().attach(None)),
        }
        outbox.announce("live", Value::Null);
        Ok(Value::Null)
    })))
}

fn search(workspace: &mut Workspace, params: Value) -> Reply {
    let mut session = workspace.live.session();
    session.listing.search = parse(&params["search"])?;
    session.list();
    now(())
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Input {
    Set { key: String, value: Typed },
    Send { event: String, payload: Option<Typed> },
}

impl Input {
    /// Its value, if that may be an agent's name.
    fn name(&mut self) -> Option<&mut String> {
        let (Self::Set { value, .. } | Self::Send { payload: Some(value), .. }) = self else {
            return None;
        };
        (value.ty == "Entity" && !value.text.trim().is_empty()).then_some(&mut value.text)
    }

    fn request(self, id: u64, agent: AgentId) -> Request {
        match self {
            Self::Set { key, value } => Request::Set { id, agent, key, value: value.assigned() },
            Self::Send { event, payload } => {
                Request::Send { id, agent, event, payload: payload.map(|it| it.written()) }
            }
        }
    }
}

fn input(workspace: &mut Workspace, params: Value) -> Reply {
    let (live, mut session) = (workspace.live.clone(), workspace.live.session());
    let agent = &session.watched(parse(&params["watch"])?)?.agent;
    let agent = agent.id.ok_or_else(|| format!("`{}` is not in a running game", agent.name))?;
    let mut input: Input = parse(&params)?;
    let Some(name) = input.name().filter(|it| it.trim().parse::<u64>().is_err()) else {
        let answer = session.call(move |id| input.request(id, agent));
        return Ok(Answer::Later(Box::new(move || answer().map(|()| Value::Null))));
    };
    let found = session.find_entity(name.trim());
    Ok(Answer::Later(Box::new(move || {
        if let Some((name, entity)) = input.name().zip(found()) {
            *name = entity.0.to_string();
        }
        let answer = live.session().call(move |id| input.request(id, agent));
        answer().map(|()| Value::Null)
    })))
}

/// The stretch around the tick in view, with the agent's name and its tree's path in the game.
fn cut(
    session: &Session,
    params: &Value,
    spans_reloads: bool,
) -> Result<(Cut, String, String), String> {
    let watch = session.watched(parse(&params["watch"])?)?;
    let cut = watch.record.lock().tape.cut(parse(&params["tick"])?, spans_reloads);
    let cut = cut.ok_or("there is no record of that tick")?;
    Ok((cut, watch.agent.name.clone(), watch.agent.tree.clone()))
}

fn view(workspace: &mut Workspace, params: Value) -> Reply {
    let (cut, name, tree) = cut(&workspace.live.session(), &params, true)?;
    let trace = Replay::from_reader("trace", cut.text(&tree).as_bytes());
    let trace = trace.map_err(|error| error.message().to_owned())?.recorded();
    run::view(workspace, Subject::Trace { name, trace }, &params)
}

/// Says what the trace holds. With a null `name` it writes nothing.
fn save(workspace: &mut Workspace, params: Value) -> Reply {
    let mut session = workspace.live.session();
    let (cut, _, tree) = cut(&session, &params, false)?;
    let files = files_in(workspace, &mut session, &tree, &TreeInfo::new(&cut.tree));
    drop(session);
    let own = files.first().filter(|(file, _)| file.is_in_project);
    if let Some(name) = parse::<Option<String>>(&params["name"])? {
        let path = workspace.folder.new_trace(&name)?;
        let tree = own
            .map_or(tree, |(file, _)| relative(&path, &workspace.folder.root().join(&file.name)));
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|cause| format!("cannot write {name}: {cause}"))?;
        replace_file(&path, |out| out.write_all(cut.text(&tree).as_bytes()))
            .map_err(|error| error.message().to_owned())?;
    }
    let is_current = files.iter().all(|(file, hash)| is_saved(workspace, file, *hash));
    now(json!({"span": cut.span, "is_part": cut.is_part, "is_current": is_current}))
}
