//! Groups and their shared keys.

use std::ffi::c_char;

use ronwood::Value;

use crate::arguments::{OutParam, text};
use crate::error::rw_result;
use crate::ids::rw_agent;
use crate::runtime::rw_runtime;
use crate::value::rw_value;

/// The group that an agent is in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_group(
    runtime: rw_runtime,
    agent: rw_agent,
    group: *mut u64,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(group, "group") }?.put(it.runtime.group(agent.into())?)
    })
}

/// Moves an agent to another group. It gets that group's shared keys, and loses its claims in the
/// old one. If the group has one of those keys with another type, nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn rw_set_group(runtime: rw_runtime, agent: rw_agent, group: u64) -> rw_result {
    runtime.with(|it| Ok(it.runtime.set_group(agent.into(), group)?))
}

/// Writes a shared key for every member of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_set_shared(
    runtime: rw_runtime,
    group: u64,
    key: *const c_char,
    value: rw_value,
) -> rw_result {
    // SAFETY: the contract.
    runtime
        .with(|it| unsafe { Ok(it.runtime.set_shared(group, text(key, "key")?, value.read()?)?) })
}

/// Reads a group's value of a shared key. Text and lists last until the next `rw_get_shared` on
/// this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_get_shared(
    runtime: rw_runtime,
    group: u64,
    key: *const c_char,
    value: *mut rw_value,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (key, value) = unsafe { (text(key, "key")?, OutParam::new(value, "value")?) };
        let read: Value = it.runtime.get_shared(group, key)?;
        it.shared_key.clear();
        value.put(it.shared_key.add(&read))
    })
}
