//! Pausing one agent, or scaling its time.

use super::Runtime;
use crate::engine::{AgentId, Clock};
use crate::error::{Error, ErrorKind, Result};
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// Makes an agent's clock run `scale` times as fast as the game's. Its timers, cooldowns and
    /// drifts, its tasks' `now` and `dt`, and its trace all follow that clock.
    ///
    /// At 0 the agent is paused. It has no turn, no task is halted, and pools pass it over. Writes,
    /// events and finished tickets wait for its next turn.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::WrongType`] unless `scale` is from 0 to 1,000.
    pub fn set_time_scale(&mut self, agent: AgentId, scale: f32) -> Result<()> {
        if !(0.0..=Clock::FASTEST).contains(&scale) {
            let message =
                format!("a time scale is from 0 to {}, but this is {scale}", Clock::FASTEST);
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        if self.time_scale(agent)? == scale {
            return Ok(());
        }
        let core = &mut self.core;
        let (index, now) = (core.index(agent)?, core.store.globals.now);
        core.catch_up(index);
        let stored = &mut core.store.agents[index as usize];
        let shown = stored.agent.time(now.time);
        let differs = scale != 1.0 || shown != now.time;
        stored.agent.set_clock(differs.then(|| Clock::new(now.time, shown, scale.abs())));
        stored.agent.has_timer = false;
        stored.each_recorder(|recorder| recorder.skip_to(now));
        core.store.reschedule(index);
        core.index_claims(index);
        Ok(())
    }

    /// See [`Runtime::set_time_scale`]. It is 1 at first.
    pub fn time_scale(&self, agent: AgentId) -> Result<f32> {
        Ok(self.core.agent_ref(agent)?.agent.clock().map_or(1.0, Clock::scale))
    }
}
