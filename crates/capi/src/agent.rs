//! Agents, their keys and events, and tickets.

use std::ffi::c_char;

use ronwood::{Entity, Spawn, Status, Value};

use crate::arguments::{Desc, OutParam, at_most, text};
use crate::callback::{RW_FAILURE, RW_RUNNING, RW_SUCCESS, rw_progress};
use crate::error::{Result, rw_result};
use crate::ids::{rw_agent, rw_ticket};
use crate::runtime::rw_runtime;
use crate::tree::rw_tree;
use crate::value::{rw_entity, rw_named_value, rw_value};

#[repr(C)]
pub struct rw_spawn_desc {
    pub size: usize,
    /// Keys to write before its first tick.
    pub keys: *const rw_named_value,
    pub key_count: usize,
    /// It has a turn only on every so many ticks, up to 65,535. Zero is every tick.
    pub interval: usize,
    /// The game's id for it: `self` in its tree.
    pub entity: rw_entity,
    /// Without this, its seed is made from the runtime's and the number of agents before it.
    pub has_seed: bool,
    pub seed: u64,
    /// The agents that it shares keys with, tells and takes turns with.
    pub group: u64,
}

// SAFETY: it is `repr(C)`, and holds only a pointer, numbers and a bool.
unsafe impl Desc for rw_spawn_desc {}

fn ticks(interval: usize) -> Result<u16> {
    Ok(at_most(interval, u16::MAX.into(), "interval")? as u16)
}

/// Adds an agent, which first runs on the next tick. `desc` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_spawn(
    runtime: rw_runtime,
    tree: rw_tree,
    desc: *const rw_spawn_desc,
    agent: *mut rw_agent,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (keys, desc, agent) = unsafe {
            let desc = rw_spawn_desc::read_or_zero(desc, "desc")?;
            let keys = rw_named_value::read_all(desc.keys, desc.key_count, "keys")?;
            (keys, desc, OutParam::new(agent, "agent")?)
        };
        let spawn = Spawn::new().entity(Entity(desc.entity)).interval(ticks(desc.interval)?);
        let spawn = spawn.group(desc.group);
        let spawn = if desc.has_seed { spawn.seed(desc.seed) } else { spawn };
        let spawn = keys.into_iter().fold(spawn, |spawn, (key, value)| spawn.key(key, value));
        agent.put(it.runtime.spawn(&tree.get()?, spawn)?.into())
    })
}

/// Halts what an agent runs, ends its recording, and removes it. If a rollback brings it back, the
/// recording goes on.
#[unsafe(no_mangle)]
pub extern "C" fn rw_despawn(runtime: rw_runtime, agent: rw_agent) -> rw_result {
    runtime.with(|it| Ok(it.runtime.despawn(agent.into(), &mut it.host)?))
}

/// Halts what an agent runs, and starts it anew with its keys as the tree declares them.
#[unsafe(no_mangle)]
pub extern "C" fn rw_reset(runtime: rw_runtime, agent: rw_agent) -> rw_result {
    runtime.with(|it| Ok(it.runtime.reset(agent.into(), &mut it.host)?))
}

/// Changes the `interval` that an agent was spawned with.
#[unsafe(no_mangle)]
pub extern "C" fn rw_set_interval(
    runtime: rw_runtime,
    agent: rw_agent,
    interval: usize,
) -> rw_result {
    runtime.with(|it| Ok(it.runtime.set_interval(agent.into(), ticks(interval)?)?))
}

/// Makes an agent's clock run `scale` times as fast as the game's. At 0 it is paused: it has no
/// turn, no task is halted, and writes, events and finished tickets wait for it.
#[unsafe(no_mangle)]
pub extern "C" fn rw_set_time_scale(runtime: rw_runtime, agent: rw_agent, scale: f32) -> rw_result {
    runtime.with(|it| Ok(it.runtime.set_time_scale(agent.into(), scale)?))
}

/// What `rw_set_time_scale` has set. It is 1 at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_time_scale(
    runtime: rw_runtime,
    agent: rw_agent,
    scale: *mut f32,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(scale, "scale") }?.put(it.runtime.time_scale(agent.into())?)
    })
}

/// Gives a new handle for the tree that an agent runs. Destroy it like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_tree(
    runtime: rw_runtime,
    agent: rw_agent,
    tree: *mut rw_tree,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(tree, "tree") }?
            .put(rw_tree::new(it.runtime.tree(agent.into())?.clone()))
    })
}

/// The game's id for an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_entity(
    runtime: rw_runtime,
    agent: rw_agent,
    entity: *mut rw_entity,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(entity, "entity") }?.put(it.runtime.entity(agent.into())?.0)
    })
}

/// What an agent's root last answered: `RW_SUCCESS`, `RW_FAILURE`, or else `RW_RUNNING`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_status(
    runtime: rw_runtime,
    agent: rw_agent,
    status: *mut rw_progress,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(status, "status") }?.put(match it.runtime.status(agent.into())? {
            Some(Status::Success) => RW_SUCCESS,
            Some(Status::Failure) => RW_FAILURE,
            Some(Status::Running) | None => RW_RUNNING,
        })
    })
}

/// Gives the running branches as a list of names, outermost first, without those that a `Pause` has
/// set aside. It lasts until the next such call on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_branches(
    runtime: rw_runtime,
    agent: rw_agent,
    names: *mut rw_value,
) -> rw_result {
    runtime.with(|it| {
        let branches = it.runtime.active_branches(agent.into())?.into();
        // SAFETY: the contract.
        let names = unsafe { OutParam::new(names, "names") }?;
        it.branches.clear();
        names.put(it.branches.add(&branches))
    })
}

/// Writes a key. The agent wakes only if the value differs and a running node watches it. A shared
/// key is written for the whole group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_set(
    runtime: rw_runtime,
    agent: rw_agent,
    key: *const c_char,
    value: rw_value,
) -> rw_result {
    // SAFETY: the contract.
    runtime
        .with(|it| unsafe { Ok(it.runtime.set(agent.into(), text(key, "key")?, value.read()?)?) })
}

/// Reads a key. Text and lists last until the next `rw_get` on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_get(
    runtime: rw_runtime,
    agent: rw_agent,
    key: *const c_char,
    value: *mut rw_value,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (key, value) = unsafe { (text(key, "key")?, OutParam::new(value, "value")?) };
        let read: Value = it.runtime.get(agent.into(), key)?;
        it.key.clear();
        value.put(it.key.add(&read))
    })
}

/// Unsets a key, or gives it its type's start value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_clear(
    runtime: rw_runtime,
    agent: rw_agent,
    key: *const c_char,
) -> rw_result {
    // SAFETY: the contract.
    runtime.with(|it| Ok(it.runtime.clear(agent.into(), unsafe { text(key, "key") }?)?))
}

/// Sends an event, whose handler runs on the agent's next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_send(
    runtime: rw_runtime,
    agent: rw_agent,
    event: *const c_char,
    payload: rw_value,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (event, payload) = unsafe { (text(event, "event")?, payload.read()?) };
        Ok(it.runtime.send(agent.into(), event, payload)?)
    })
}

/// Ends a run of a task, and writes `outputs` by port name, when its node is next ticked.
/// `outputs` may be null if there are none. `RW_ERROR_STALE`, for a run that has ended, harms
/// nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_finish(
    runtime: rw_runtime,
    ticket: rw_ticket,
    succeeded: bool,
    outputs: *const rw_named_value,
    output_count: usize,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let outputs = unsafe { rw_named_value::read_all(outputs, output_count, "outputs") }?;
        Ok(it.runtime.finish_with(ticket.into(), succeeded, outputs)?)
    })
}

/// Has a task that sleeps or is parked updated when its node is next ticked.
#[unsafe(no_mangle)]
pub extern "C" fn rw_wake(runtime: rw_runtime, ticket: rw_ticket) -> rw_result {
    runtime.with(|it| Ok(it.runtime.wake(ticket.into())?))
}

/// Whether a ticket can still be finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_ticket_is_running(
    runtime: rw_runtime,
    ticket: rw_ticket,
    is_running: *mut bool,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(is_running, "is_running") }?
            .put(it.runtime.is_running(ticket.into()))
    })
}
