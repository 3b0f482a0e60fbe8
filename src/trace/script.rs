//! Tasks that do what a trace says that they did.

use std::collections::BTreeMap;

use super::format::Act;
use crate::engine::{Context, Progress};
use crate::signature::Signatures;
use crate::task::{Task, Tasks};
use crate::value::{Text, Value};

/// The recorded tick under way, by run.
#[derive(Default)]
pub(super) struct Script(BTreeMap<u64, RunScript>);

#[derive(Default)]
struct RunScript {
    writes: Vec<(Text, Value)>,
    ending: Option<Progress>,
    halted: bool,
    writes_in_halt: Vec<(Text, Value)>,
}

impl Script {
    pub(super) fn new(acts: &[Act]) -> Self {
        let mut parts: BTreeMap<u64, RunScript> = BTreeMap::new();
        for act in acts {
            match act {
                Act::Write(run, port, value) => {
                    let part = parts.entry(*run).or_default();
                    if part.halted { &mut part.writes_in_halt } else { &mut part.writes }
                        .push((port.clone(), value.clone()));
                }
                Act::Success(run, _) => {
                    parts.entry(*run).or_default().ending = Some(Progress::Success)
                }
                Act::Failure(run, _) => {
                    parts.entry(*run).or_default().ending = Some(Progress::Failure)
                }
                Act::Halt(run, _) => parts.entry(*run).or_default().halted = true,
                _ => {}
            }
        }
        Self(parts)
    }

    /// The runs that must be updated in this tick.
    pub(super) fn active_runs(&self) -> impl Iterator<Item = u64> {
        let active =
            self.0.iter().filter(|(_, part)| part.ending.is_some() || !part.writes.is_empty());
        active.map(|(run, _)| *run)
    }

    pub(super) fn tasks(signatures: &Signatures) -> Tasks<Self> {
        let mut tasks = Tasks::new();
        for signature in signatures.iter().cloned() {
            if signature.instant {
                tasks.instant(signature, |cx, script: &mut Self| {
                    Scripted.update(&mut (), cx, script)
                });
            } else {
                tasks.lasting(signature, Scripted);
            }
        }
        tasks
    }
}

struct Scripted;

impl Task<Script> for Scripted {
    type State = ();

    fn update(&self, (): &mut (), cx: &mut Context<'_>, script: &mut Script) -> Progress {
        let part = script.0.get(&cx.ticket().number());
        part.inspect(|part| write(cx, &part.writes))
            .and_then(|part| part.ending)
            .unwrap_or(Progress::Park)
    }

    fn halt(&self, (): &mut (), cx: &mut Context<'_>, script: &mut Script) {
        script.0.get(&cx.ticket().number()).inspect(|part| write(cx, &part.writes_in_halt));
    }
}

/// A port is missing only if another task has started than was recorded, which is reported.
fn write(cx: &mut Context<'_>, writes: &[(Text, Value)]) {
    for (port, value) in writes {
        if let Some(index) = cx.signature().port_index(port) {
            cx.write(index as u32, value.clone());
        }
    }
}
