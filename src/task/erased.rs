//! Tasks behind one interface, whatever their types.

use std::any::Any;
use std::sync::Arc;

use super::state::Boxed;
use super::{Game, Task};
use crate::engine::{Context, Host, Phase, Progress, TaskState};

pub(crate) type StateSlot = Option<Box<dyn TaskState>>;

pub(crate) trait ErasedTask<G: Game + ?Sized>: Send + Sync {
    fn call(
        &self,
        phase: Phase,
        state: &mut StateSlot,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress;

    /// As `call`, to update a task without state.
    fn update(&self, cx: &mut Context<'_>, game: &mut G::Frame<'_>) -> Progress {
        self.call(Phase::Update, &mut None, cx, game)
    }
}

pub(super) struct Instant<F>(pub F);

impl<G, F, R> ErasedTask<G> for Instant<F>
where
    G: Game + ?Sized,
    F: Fn(&mut Context<'_>, &mut G::Frame<'_>) -> R + Send + Sync,
    R: Into<Progress>,
{
    fn call(
        &self,
        _: Phase,
        _: &mut StateSlot,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        self.0(cx, game).into()
    }
}

pub(super) struct Lasting<T>(pub T);

impl<G: Game + ?Sized, T: Task<G>> ErasedTask<G> for Lasting<T> {
    fn call(
        &self,
        phase: Phase,
        slot: &mut StateSlot,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        let mut sizeless;
        let state = if size_of::<T::State>() == 0 {
            sizeless = T::State::default();
            &mut sizeless
        } else {
            let boxed: &mut dyn Any =
                &mut **slot.get_or_insert_with(|| Box::new(Boxed(T::State::default())));
            let Some(Boxed(state)) = boxed.downcast_mut() else { return Progress::Failure };
            state
        };
        match phase {
            Phase::Start => {
                *state = T::State::default();
                self.0.start(state, cx, game)
            }
            Phase::Update => self.0.update(state, cx, game),
            Phase::Halt => {
                self.0.halt(state, cx, game);
                Progress::Failure
            }
        }
    }
}

/// A runtime's tasks and the frame of one tick.
pub(crate) struct TaskHost<'a, 'frame, G: Game + ?Sized> {
    pub tasks: &'a [Arc<dyn ErasedTask<G>>],
    pub game: &'a mut G::Frame<'frame>,
}

impl<G: Game + ?Sized> Host for TaskHost<'_, '_, G> {
    #[inline(always)]
    fn call(
        &mut self,
        task: u32,
        phase: Phase,
        state: &mut StateSlot,
        cx: &mut Context<'_>,
    ) -> Progress {
        self.tasks[task as usize].call(phase, state, cx, self.game)
    }

    #[inline(always)]
    fn update(&mut self, task: u32, cx: &mut Context<'_>) -> Progress {
        self.tasks[task as usize].update(cx, self.game)
    }
}
