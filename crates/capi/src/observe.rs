//! Looking inside agents.

use crate::arguments::OutParam;
use crate::error::rw_result;
use crate::ids::rw_agent;
use crate::inspect::{rw_inspection, rw_node_cost};
use crate::observation::rw_observation;
use crate::runtime::rw_runtime;

/// Gives an agent's running nodes, tickets, keys and claims. They last until the next such call on
/// this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_inspect(
    runtime: rw_runtime,
    agent: rw_agent,
    inspection: *mut *const rw_inspection,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let inspection = unsafe { OutParam::new(inspection, "inspection") }?;
        inspection.put(it.inspector.inspection(it.runtime.inspect(agent.into())?))
    })
}

/// Turns on or off an agent's observations: every start, end, halt and write, with its cause.
#[unsafe(no_mangle)]
pub extern "C" fn rw_observe(runtime: rw_runtime, agent: rw_agent, on: bool) -> rw_result {
    runtime.with(|it| Ok(it.runtime.observe(agent.into(), on)?))
}

/// Takes the next observation, or gives null if there is none. It lasts until the next such call on
/// this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_next_observation(
    runtime: rw_runtime,
    observation: *mut *const rw_observation,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let observation = unsafe { OutParam::new(observation, "observation") }?;
        observation.put(it.observations.next(&mut it.runtime))
    })
}

/// Starts counting each node's calls and time afresh, or stops that.
#[unsafe(no_mangle)]
pub extern "C" fn rw_set_profiling(runtime: rw_runtime, on: bool) -> rw_result {
    runtime.with(|it| {
        it.runtime.set_profiling(on);
        Ok(())
    })
}

/// Lists what has been counted, the costliest first. It lasts until the next such call on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_profile(
    runtime: rw_runtime,
    costs: *mut *const rw_node_cost,
    count: *mut usize,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (costs, count) =
            unsafe { (OutParam::new(costs, "costs")?, OutParam::new(count, "count")?) };
        let all = it.inspector.costs(&it.runtime.profile());
        costs.put(all.as_ptr()).and(count.put(all.len()))
    })
}
