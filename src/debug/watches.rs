//! The agents whose traces a debugger is sent.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Weak};

use super::connection::Backlog;
use super::names::Names;
use super::protocol::{Message, WATCH_LIMIT};
use crate::engine::{AgentId, Pool};
use crate::runtime::{Runtime, RuntimeCore};
use crate::task::Game;
use crate::value::{Entity, Value};

/// The most holders that are named for one agent.
const HOLDER_LIMIT: usize = 64;

type GroupFacts = (u64, Vec<(Pool, Value, Entity)>);

#[derive(Default)]
struct Watch {
    /// The debugger has been told that the trace has stopped.
    has_gap: bool,
    /// As last sent.
    group: Option<GroupFacts>,
}

#[derive(Default)]
pub(super) struct Watches(BTreeMap<AgentId, Watch>);

/// Puts an agent's number before each line of its trace. It fails once the debugger is gone or has
/// fallen behind, which ends the recording.
struct Feed {
    prefix: String,
    backlog: Weak<Backlog>,
}

impl Write for Feed {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        let backlog = self.backlog.upgrade().filter(|backlog| !backlog.is_full());
        let backlog = backlog.ok_or_else(|| io::Error::other("the debugger has fallen behind"))?;
        let bytes = &mut *backlog.bytes();
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            bytes.extend(self.prefix.as_bytes());
            bytes.extend(line);
        }
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Watches {
    pub(super) fn add<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        agent: AgentId,
        names: &Names,
        backlog: &Arc<Backlog>,
    ) -> Result<(), String> {
        let core = &runtime.core;
        // A long past may be what has filled the backlog, and would do so again.
        let with_past = self.0.get(&agent).is_none_or(|watch| !watch.has_gap);
        let index = core.index(agent).map_err(|error| error.to_string())?;
        if self.0.len() >= WATCH_LIMIT {
            self.0.retain(|&other, _| other != agent && core.store.find(other).is_some());
        }
        if self.0.len() >= WATCH_LIMIT {
            return Err(format!("the limit is {WATCH_LIMIT} watched agents"));
        }
        backlog.add(&Message::Watching(names.row(core, &core.store.agents[index as usize])));
        let feed =
            Feed { prefix: format!("{} ", agent.to_bits()), backlog: Arc::downgrade(backlog) };
        runtime.watch(agent, with_past, feed).map_err(|error| error.to_string())?;
        self.0.insert(agent, Watch::default());
        Ok(())
    }

    pub(super) fn remove(&mut self, core: &mut RuntimeCore, agent: AgentId) {
        self.0.remove(&agent);
        core.unwatch(agent);
    }

    /// Adds the agents' lines up to now to the backlog.
    pub(super) fn flush(&self, core: &mut RuntimeCore) {
        for &agent in self.0.keys() {
            core.store.find(agent).into_iter().for_each(|index| core.flush_debugger(index));
        }
    }

    /// Tells of gaps and of groups. A trace that has stopped begins anew once the debugger has caught up.
    pub(super) fn update<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        names: &Names,
        backlog: &Arc<Backlog>,
    ) {
        let (core, mut stopped) = (&runtime.core, Vec::new());
        for (&agent, watch) in &mut self.0 {
            // One that is gone stays watched, since a rollback may bring it back.
            let Ok(index) = core.index(agent) else { continue };
            if !core.store.agents[index as usize].is_watched() {
                stopped.push(agent);
                if !std::mem::replace(&mut watch.has_gap, true) {
                    backlog.add(&Message::Gap { agent });
                }
            } else if let facts = group_facts(core, index)
                && watch.group.as_ref() != Some(&facts)
                && !backlog.is_full()
            {
                let ((group, holders), tick) = (facts.clone(), runtime.ticks());
                backlog.add(&Message::Group { agent, tick, group, holders });
                watch.group = Some(facts);
            }
        }
        if backlog.has_room() {
            // One that fails is tried again.
            stopped.first().into_iter().for_each(|&it| drop(self.add(runtime, it, names, backlog)));
        }
    }
}

fn group_facts(core: &RuntimeCore, index: u32) -> GroupFacts {
    let store = &core.store;
    let agent = &store.agents[index as usize].agent;
    let (group, mut holders) = (store.groups.of(agent.id), Vec::new());
    for claim in agent.claims(store.tree_at(index)) {
        let held = claim.wanted.iter().flat_map(|wanted| wanted.iter()).filter_map(|element| {
            let holder = store.holder(group, &claim.pool, element)?;
            Some((claim.pool.clone(), element.clone(), holder.entity))
        });
        holders.extend(held.take(HOLDER_LIMIT - holders.len()));
    }
    (group, holders)
}
