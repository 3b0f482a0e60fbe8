//! Runtimes, and the rule that each serves one call at a time.

use std::ffi::c_void;
use std::sync::{Mutex, TryLockError};

use ronwood::Runtime;

use crate::arguments::{Desc, OutParam, duration};
use crate::debug_port::DebugPort;
use crate::error::{CallError, RW_ERROR_BUSY, Result, catch_errors, rw_result};
use crate::handles::HandleKind;
use crate::host::Host;
use crate::ids::rw_agent;
use crate::inspect::Inspector;
use crate::observation::ObservationQueue;
use crate::output_queue::OutputQueue;
use crate::strings::StringStore;
use crate::tasks::rw_tasks;
use crate::value::ValueStore;

/// Many agents on one clock.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_runtime {
    pub id: u64,
}

#[repr(C)]
pub struct rw_runtime_desc {
    pub size: usize,
    /// Handed to every task and ability. It may be null.
    pub world: *mut c_void,
    /// What its agents' seeds are made from.
    pub seed: u64,
}

// SAFETY: it is `repr(C)`, and holds only a pointer and numbers.
unsafe impl Desc for rw_runtime_desc {}

/// How a runtime stands.
#[repr(C)]
#[derive(Default)]
pub struct rw_stats {
    pub now: f64,
    pub ticks: u64,
    /// How many agents are due. The others cost nothing.
    pub awake: usize,
}

pub(crate) struct RuntimeState {
    pub runtime: Runtime<Host>,
    pub host: Host,
    pub outputs: OutputQueue,
    pub observations: ObservationQueue,
    pub inspector: Inspector,
    pub debug_port: Option<DebugPort>,
    /// What the last `rw_debug_address` gave.
    pub debug_address: StringStore,
    /// What the last `rw_get` gave.
    pub key: ValueStore,
    pub shared_key: ValueStore,
    /// What the last `rw_agent_branches` gave.
    pub branches: ValueStore,
    /// What the last `rw_runtime_agents` gave.
    agents: Vec<rw_agent>,
    /// What the last `rw_runtime_stats` gave.
    stats: rw_stats,
}

/// `None` is a runtime that was destroyed after another thread had looked it up.
static RUNTIMES: HandleKind<Mutex<Option<RuntimeState>>> = HandleKind::new("rw_runtime");

impl rw_runtime {
    fn lock(self, work: impl FnOnce(&mut Option<RuntimeState>) -> Result) -> Result {
        let shared = RUNTIMES.get(self.id)?;
        let mut running = match shared.try_lock() {
            Ok(running) => running,
            // The runtime itself tracks whether a panic has damaged it, and a restore repairs it.
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                let message = "the runtime is in another call: it cannot be used from its own \
                               callbacks, or from two threads at once";
                return Err(CallError::new(RW_ERROR_BUSY, message));
            }
        };
        work(&mut running)
    }

    /// Runs the body of an exported function.
    pub(crate) fn with(self, work: impl FnOnce(&mut RuntimeState) -> Result) -> rw_result {
        catch_errors(|| {
            self.lock(|running| {
                let running = running.as_mut().ok_or_else(|| RUNTIMES.stale(self.id))?;
                let result = work(running);
                running.host.return_maps();
                result
            })
        })
    }
}

/// Makes a runtime with the tasks that `tasks` has now. `desc` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_runtime_create(
    tasks: rw_tasks,
    desc: *const rw_runtime_desc,
    runtime: *mut rw_runtime,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (desc, runtime) = unsafe {
            (rw_runtime_desc::read_or_zero(desc, "desc")?, OutParam::new(runtime, "runtime")?)
        };
        let set = tasks.copy()?;
        let running = RuntimeState {
            runtime: Runtime::with_seed(set.tasks, desc.seed),
            host: Host::new(desc.world, set.abilities.unwrap_or_default()),
            outputs: OutputQueue::default(),
            observations: ObservationQueue::default(),
            inspector: Inspector::default(),
            debug_port: None,
            debug_address: StringStore::default(),
            key: ValueStore::default(),
            shared_key: ValueStore::default(),
            branches: ValueStore::default(),
            agents: Vec::new(),
            stats: rw_stats::default(),
        };
        runtime.put(rw_runtime { id: RUNTIMES.add(Mutex::new(Some(running))) })
    })
}

/// Ends its recordings and calls no task. Despawn first if tasks hold anything of the game's.
#[unsafe(no_mangle)]
pub extern "C" fn rw_runtime_destroy(runtime: rw_runtime) -> rw_result {
    if runtime.id == 0 {
        return rw_result::RW_OK;
    }
    catch_errors(|| {
        runtime.lock(|running| {
            let _ended_on_this_thread = running.take();
            RUNTIMES.remove(runtime.id)
        })
    })
}

/// Moves the clock on by `dt`, and ticks every agent that is due, in spawn order.
#[unsafe(no_mangle)]
pub extern "C" fn rw_tick(runtime: rw_runtime, dt: f64) -> rw_result {
    runtime.with(|it| Ok(it.runtime.tick(duration(dt, "dt")?, &mut it.host)?))
}

/// Moves the clock on and ticks nobody, for a game that calls `rw_tick_agent` itself.
#[unsafe(no_mangle)]
pub extern "C" fn rw_advance(runtime: rw_runtime, dt: f64) -> rw_result {
    runtime.with(|it| Ok(it.runtime.advance(duration(dt, "dt")?)?))
}

/// Ticks one agent at the present time, whatever its interval and the budget.
#[unsafe(no_mangle)]
pub extern "C" fn rw_tick_agent(runtime: rw_runtime, agent: rw_agent) -> rw_result {
    runtime.with(|it| Ok(it.runtime.tick_agent(agent.into(), &mut it.host)?))
}

/// Limits how many agents one tick runs; the rest are served in rotation. Zero is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn rw_runtime_set_budget(runtime: rw_runtime, agents: usize) -> rw_result {
    runtime.with(|it| {
        it.runtime.set_budget((agents != 0).then_some(agents));
        Ok(())
    })
}

/// Gives the clock and the load. They last until the next such call on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_runtime_stats(
    runtime: rw_runtime,
    stats: *mut *const rw_stats,
) -> rw_result {
    runtime.with(|it| {
        let (now, ticks) = (it.runtime.now().as_secs_f64(), it.runtime.ticks());
        it.stats = rw_stats { now, ticks, awake: it.runtime.awake() };
        // SAFETY: the contract.
        unsafe { OutParam::new(stats, "stats") }?.put(&raw const it.stats)
    })
}

/// Lists the agents in spawn order. The list lasts until the next such call on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_runtime_agents(
    runtime: rw_runtime,
    agents: *mut *const rw_agent,
    count: *mut usize,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (agents, count) =
            unsafe { (OutParam::new(agents, "agents")?, OutParam::new(count, "count")?) };
        it.agents.clear();
        it.agents.extend(it.runtime.agents().map(rw_agent::from));
        agents.put(it.agents.as_ptr()).and(count.put(it.agents.len()))
    })
}
