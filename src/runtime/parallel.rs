//! Ticking on several threads.

use std::time::Duration;

use super::{AgentStore, Profile, Runtime, Worker};
use crate::error::{Error, ErrorKind, Result};
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// As [`Runtime::tick`], on this thread and rayon's. The agents that are due are split, in
    /// spawn order, into one run for each frame.
    ///
    /// The result is that of one thread, provided that tasks read only what was there before the
    /// tick or belongs to their own agent, and that the game applies the frames' effects in order.
    ///
    /// # Errors
    ///
    /// If there is no frame, or after a task has panicked.
    pub fn tick_parallel<'a>(&mut self, dt: Duration, frames: &mut [G::Frame<'a>]) -> Result<()>
    where
        G::Frame<'a>: Sized + Send,
    {
        if frames.is_empty() {
            return Err(Error::new(ErrorKind::Usage, "`tick_parallel` needs at least one frame"));
        }
        let core = &mut self.core;
        core.begin_tick(dt)?;
        let profiling = core.workers[0].profile.is_some();
        while core.workers.len() < frames.len() {
            core.workers
                .push(Worker { profile: profiling.then(Profile::default), ..Worker::default() });
        }

        core.busy = true;
        let AgentStore { agents, trees, schedule, globals, .. } = &mut core.store;
        let share = core.due.len().div_ceil(frames.len()).max(1);
        let (tasks, trees, now) = (&self.tasks, &*trees, globals.now);
        let (mut first, mut rest) = (0, agents.for_turns(&core.due));
        let shares = core.due.chunks(share).zip(&mut core.workers).zip(frames);
        let mut jobs = shares.map(|((due, worker), game)| {
            let (start, own);
            (start, first) = (first, due[due.len() - 1] + 1);
            (own, rest) = std::mem::take(&mut rest).split_at_mut((first - start) as usize);
            move || {
                let mut asleep = std::mem::take(&mut worker.asleep);
                let fell_asleep = |index, timer| asleep.push((index, timer));
                worker.run((start, own), due, trees, now, &mut tasks.host(game), fell_asleep);
                worker.asleep = asleep;
            }
        });
        // This thread is running and its caches are warm, so it takes a share itself.
        rayon::in_place_scope(|scope| {
            let own = jobs.next();
            jobs.for_each(|mut job| scope.spawn(move |_| job()));
            own.into_iter().for_each(|mut job| job());
        });
        core.busy = false;

        for worker in &mut core.workers {
            worker.asleep.drain(..).for_each(|(index, timer)| schedule.fall_asleep(index, timer));
            // A box can be taken on one thread and given back on another, time after time.
            worker.scratch.spare_states.iter_mut().for_each(|spares| spares.truncate(agents.len()));
        }
        if let [first, others @ ..] = &mut core.workers[..] {
            for other in others {
                first.scratch.outputs.append(&mut other.scratch.outputs);
                first.observations.append(&mut other.observations);
                first.scratch.requests.append(&mut other.scratch.requests);
            }
        }
        core.take_requests();
        core.settle();
        Ok(())
    }
}
