//! A run's events, for people and as JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood_arena::{Event, EventKind, Scene};
use ronwood_tools::expectations::ExpectationResult;
use ronwood_tools::sim::{FinishedMatch, Unstubbed, hash_text, seconds};
use serde::Serialize;

use crate::exit::Stop;
use crate::output::{Output, style};

/// A shot, a claim or a told event that follows its like by less is a part of the same burst.
const BURST: Duration = Duration::from_secs(3);
/// The column of names is no wider than this.
const WIDEST_NAME: usize = 24;

#[derive(Serialize)]
pub struct Json<'a> {
    outcome: &'a str,
    ticks: u64,
    hash: String,
    events: Vec<JsonEvent<'a>>,
    expectations: &'a [ExpectationResult],
    unstubbed: &'a [Unstubbed],
}

#[derive(Serialize)]
struct JsonEvent<'a> {
    time: f64,
    actor: &'a str,
    kind: &'static str,
    detail: &'a str,
}

impl<'a> Json<'a> {
    pub fn new(finished: &'a FinishedMatch) -> Self {
        let FinishedMatch { simulation, events, expectations, unstubbed, .. } = finished;
        let events = events.iter().map(|event| JsonEvent {
            time: seconds(event.time),
            actor: event.actor.map_or("", |actor| simulation.scene().name(actor)),
            kind: event.kind.name(),
            detail: &event.detail,
        });
        Self {
            outcome: simulation.outcome().unwrap_or_default(),
            ticks: simulation.ticks(),
            hash: hash_text(simulation),
            events: events.collect(),
            expectations,
            unstubbed,
        }
    }
}

/// Leaves out hits, releases and all but the first of a burst. Actors that do the same thing in one
/// step share a line.
pub struct Timeline {
    scene: Scene,
    /// Of the column of names.
    width: usize,
    /// When each burst was last added to.
    bursts: BTreeMap<(Option<usize>, EventKind, String), Duration>,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        let longest = (0..scene.actors()).map(|actor| scene.name(actor).chars().count()).max();
        let width = longest.unwrap_or(0).clamp("match".len(), WIDEST_NAME);
        Self { scene: scene.clone(), width, bursts: BTreeMap::new() }
    }

    /// Prints the next events, which are those of whole steps.
    pub fn print(&mut self, events: &[Event], out: &mut Output) -> Result<(), Stop> {
        let Self { scene, width, bursts } = self;
        let width = *width;
        let mut is_shown = |event: &&Event| {
            let subject = match event.kind {
                EventKind::Hit | EventKind::Release => return false,
                EventKind::Shot | EventKind::Claim => &event.detail,
                // The payload may differ each time.
                EventKind::Heard => event.detail.split(' ').next().unwrap_or_default(),
                _ => return true,
            };
            let last = bursts.insert((event.actor, event.kind, subject.to_owned()), event.time);
            last.is_none_or(|last| event.time - last >= BURST)
        };
        for step in events.chunk_by(|a, b| a.time == b.time) {
            for (event, others) in merged(step.iter().filter(&mut is_shown)) {
                let name = event.actor.map_or("match", |actor| scene.name(actor));
                out.styled(style::FAINT, format_args!("{:>8.2}  ", seconds(event.time)))?;
                let company = match others[..] {
                    [] => String::new(),
                    [other] => format!(", as does {}", scene.name(other)),
                    [a, b] => format!(", as do {} and {}", scene.name(a), scene.name(b)),
                    _ => format!(", as do {} others", others.len()),
                };
                let phrase =
                    format!("{name:<width$}  {}{company}", phrase(event, others.is_empty()));
                out.labelled(emphasis(event.kind), phrase, "")?;
            }
        }
        Ok(())
    }
}

/// Each event that is unlike those before it, with the other actors that did the same.
fn merged<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<(&'a Event, Vec<usize>)> {
    let (mut lines, mut places) = (Vec::<(&Event, Vec<usize>)>::new(), BTreeMap::new());
    for event in events {
        let detail = if event.kind == EventKind::Spawn { "" } else { &event.detail };
        let place = *places.entry((event.kind, detail)).or_insert(lines.len());
        match lines.get_mut(place) {
            Some((first, others)) if first.actor != event.actor => others.extend(event.actor),
            _ => lines.push((event, Vec::new())),
        }
    }
    lines
}

fn phrase(Event { kind, detail, .. }: &Event, is_alone: bool) -> String {
    use EventKind::*;
    let (before, after) = match kind {
        Spawn if !is_alone => return "spawns".into(),
        Spawn => ("spawns at ", ""),
        State => ("goes into ", ""),
        Walk => ("walks to ", ""),
        Sound => ("makes a noise at ", ""),
        Alarm => ("sets off the alarm at ", ""),
        Order => ("is sent ", ""),
        Heard => ("is told ", ""),
        Claim => ("claims ", ""),
        Emit => ("emits ", ""),
        Log => ("logs: ", ""),
        Shot => return "opens fire".into(),
        Frag => ("frags ", ""),
        Suicide => ("commits suicide", ""),
        FlagTaken => ("takes the ", " flag"),
        FlagDropped => ("drops the ", " flag"),
        FlagReturned => ("returns the ", " flag"),
        FlagCaptured => ("captures the ", " flag"),
        Pickup => ("picks up ", ""),
        Board => ("boards ", ""),
        Leave => ("leaves ", ""),
        Team => ("joins the team ", ""),
        Kick => ("is kicked", ""),
        Vote => ("votes for ", ""),
        VotePassed => ("passes the vote for ", ""),
        MatchEnd => ("ends: ", ""),
        Refused => ("is refused: ", ""),
        _ => return format!("{}: {detail}", kind.name()),
    };
    format!("{before}{detail}{after}")
}

fn emphasis(kind: EventKind) -> anstyle::Style {
    match kind {
        EventKind::Frag | EventKind::FlagTaken | EventKind::Alarm => style::STRONG,
        EventKind::FlagCaptured | EventKind::MatchEnd => style::GOOD,
        EventKind::Problem | EventKind::Refused => style::NOTICE,
        _ => style::PLAIN,
    }
}
