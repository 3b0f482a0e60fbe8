//! What a page is told of the game, and of one agent at one tick.

use std::time::Duration;

use ronwood::tools::KeyRole;
use ronwood::tools::debug::{AgentRow, Carried, Hit};
use ronwood::{AgentId, Type, Value};
use serde_json::{Value as Json, json};

use super::agents::Names;
use super::breakpoints::{Breakpoint, Cause};
use super::history::{Series, Standing};
use super::session::{Reloaded, Session, Watch};
use super::waiting::Waiting;
use super::watch::Record;
use crate::explain::{KeyWriter, value_text};
use crate::sim::seconds;
use crate::studio::story::MOST_LINES;
use crate::studio::trying::fields::{events, field};

/// A timeline has at most about this many changes in a row.
const TIMELINE_WIDTH: u64 = 600;

/// A page counts in doubles.
fn id_text(agent: AgentId) -> String {
    agent.to_bits().to_string()
}

pub fn game(session: &Session) -> Json {
    let Session { listing, now, .. } = session;
    let row = |AgentRow { agent, name, tree, branches, .. }: &AgentRow| json!({"id": id_text(*agent), "name": name, "tree": tree, "branches": branches});
    let hit = |hit: &Hit| {
        let breakpoint = session.breakpoints.iter().find(|it| it.id == hit.breakpoint)?;
        let (agent, name) = (id_text(hit.agent), session.names.of(hit.agent));
        Some(
            json!({"breakpoint": breakpoint.id, "agent": agent, "name": name, "words": breakpoint.cause.words()}),
        )
    };
    let reloads = session.reloads.iter().map(|(tree, (number, outcome))| match outcome {
        Reloaded::Refused(reason) => json!({"tree": tree, "number": number, "refusal": reason}),
        Reloaded::Done(report) => json!({
            "tree": tree,
            "number": number,
            "tick": report.tick,
            "agents": report.agents,
            "disturbed": report.disturbed,
            "details": report.details.iter().map(|it| carried(session, it)).collect::<Json>(),
        }),
    });
    json!({
        "address": session.address.as_ref().map(|it| it.socket.to_string()),
        "connection": session.is_connected().then_some(session.connection),
        "trouble": session.trouble,
        "tick": now.tick,
        "seconds": seconds(Duration::from_nanos(now.time)),
        "is_held": session.is_held,
        "is_still": session.is_still(),
        "stop": session.hits.0,
        "hits": session.hits.1.iter().filter_map(hit).collect::<Json>(),
        "search": listing.search,
        "all": listing.all,
        "found": listing.found,
        "agents": listing.agents.iter().map(row).collect::<Json>(),
        "reloads": reloads.collect::<Json>(),
        "outdated": session.outdated.iter().collect::<Vec<_>>(),
    })
}

fn carried(
    session: &Session,
    Carried { agent, keys, lost_values, running, stopped }: &Carried,
) -> Json {
    let lost =
        lost_values.iter().map(|(key, value)| (key, session.names.put_in(&value_text(value))));
    let (name, lost) = (session.names.of(*agent), lost.collect::<Vec<_>>());
    json!({"name": name, "keys": keys, "lost": lost, "running": running, "stopped": stopped})
}

pub fn breakpoint(it: &Breakpoint) -> Json {
    let mut described = json!({
        "id": it.id,
        "is_on": it.is_on,
        "words": it.cause.words(),
        "tree": it.tree,
        "agent": it.agent.as_ref().map(|agent| &agent.name),
        "is_for_all": it.is_for_all,
        "problem": it.problem.as_ref().filter(|_| it.is_on),
    });
    match &it.cause {
        Cause::Node(place, on) => {
            (described["file"], described["on"]) = (json!(place.file), json!(on));
            described["line"] = json!(place.line());
        }
        Cause::Key(key) => described["key"] = json!(key),
        Cause::Condition(_) => {}
    }
    described
}

/// A watched agent's row in the timeline, which shows the ticks of `window`.
pub fn lane(watch: &Watch, record: &Record, window: [u64; 2]) -> Json {
    let Record { history, is_despawned, fault, .. } = record;
    json!({
        "number": watch.number,
        "id": watch.agent.id.map(id_text),
        "name": watch.agent.name,
        "tree": watch.agent.tree,
        "branch": history.latest_branch(),
        "is_despawned": is_despawned,
        "fault": fault,
        "span": history.span(),
        "states": thinned(&history.states, window, |state| state.is_none()),
        "jumps": thinned(&history.jumps, window, |&jump| jump == "reload"),
    })
}

/// Leaves out what is too near the next to be seen, unless it or the one before it `must_show`.
fn thinned<T>(
    series: &Series<T>,
    [from, to]: [u64; 2],
    must_show: fn(&T) -> bool,
) -> Vec<&(u64, T)> {
    let (step, mut kept) = (to.saturating_sub(from) / TIMELINE_WIDTH, Vec::<&(u64, T)>::new());
    for entry in series.up_to(from).take(1).chain(series.after(from).take_while(|it| it.0 <= to)) {
        if let [.., before, last] = kept[..]
            && entry.0 - before.0 <= step
            && ![before, last].iter().any(|it| must_show(&it.1))
        {
            kept.pop();
        }
        kept.push(entry);
    }
    kept
}

/// The inputs that wait for the next tick show only if `is_now`.
pub fn agent(record: &Record, standing: &Standing, is_now: bool, names: &Names) -> Json {
    let (Standing { tick, time, info, story }, history) = (standing, &record.history);
    let nothing = Waiting::default();
    let (waiting, values) =
        if is_now { (&record.waiting, &record.values[..]) } else { (&nothing, &[][..]) };
    let group = history.groups.up_to(*tick).next().map(|it| &it.1);
    let holders = group.iter().flat_map(|it| &it.holders).map(|(pool, element, holder)| {
        names.put_in(&format!("{} holds {} in {pool}", Value::Entity(*holder), value_text(element)))
    });
    let mut lines: Vec<_> = history.lines.up_to(*tick).take(MOST_LINES).collect();
    lines.reverse();
    let changes = || history.lines.up_to(*tick).map(|it| it.0);
    json!({
        "tick": tick,
        "seconds": seconds(*time),
        "state": story.state,
        "branches": story.branches(info).iter().map(|chain| chain.join(" › ")).collect::<Json>(),
        "group": group.map(|it| it.number.to_string()),
        "keys": keys(standing, waiting, values, names),
        "events": events(info.model()),
        "sent": waiting.events.iter().map(|it| names.put_in(it)).collect::<Json>(),
        "claims": story.claims.values().map(|it| names.put_in(it)).chain(holders).collect::<Json>(),
        "lines": lines.iter().map(|(tick, line)| json!([tick, names.put_in(line)])).collect::<Json>(),
        "previous": changes().find(|it| it < tick),
        "next": history.lines.after(*tick).next().map(|it| it.0),
    })
}

fn keys(
    Standing { tick, info, story, .. }: &Standing,
    waiting: &Waiting,
    values: &[Value],
    names: &Names,
) -> Json {
    let declared = (0..).zip(&info.model().keys).zip(&info.keys).filter(|(_, key)| key.declared);
    let described = declared.filter_map(|((id, key), about)| {
        let next = waiting.keys.get(&id).map(|(by, text)| (tick + 1, *by, text.clone()));
        let (at, by, text) = next.as_ref().or(story.keys.get(&id))?;
        let exact = values.get(id as usize).filter(|_| key.ty != Type::Entity);
        let mut field = field(&about.name, &key.ty, exact.unwrap_or(&Value::Unset));
        field["exact"] = json!(exact.map(|_| field["value"].take()));
        field["value"] = json!(match key.ty {
            Type::Text => ron::from_str(text).unwrap_or_else(|_| text.replacen('"', "", 1)),
            Type::Vec3 | Type::Entity if *text == value_text(&Value::Unset).as_str() =>
                String::new(),
            Type::Vec3 | Type::Enum(_) | Type::EnumWith(_) => text.to_string(),
            _ => names.put_in(text),
        });
        let writer = match by {
            KeyWriter::Nobody => None,
            KeyWriter::Game => Some("the game"),
            KeyWriter::Group => Some("the group"),
            KeyWriter::Node(node) => Some(&*info.nodes[*node as usize].title),
        };
        field["written"] = json!(writer.map(|writer| (at, writer)));
        field["is_public"] = json!(key.role == KeyRole::Public);
        field["is_shared"] = json!(key.shared);
        Some(field)
    });
    described.collect()
}
