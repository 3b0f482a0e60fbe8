//! Tasks that are systems.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{IntoResult, RegisteredSystemError, RunSystemError, SystemId};
use ronwood::{Context, Data, Out, Progress, Task};

use crate::output::report;
use crate::{Agent, Ecs, Frame, world_entity};

/// The first parameter of a system that is a task. It dereferences to the task's [`Context`].
#[non_exhaustive]
pub struct Call<'a, P = ()> {
    /// The agent's entity. It may have been despawned: a halt and a `Finally`'s cleanup come
    /// after that, and so do the instant tasks in the rest of a tick in which a task did it.
    pub entity: Entity,
    /// The port handles that the task was added with.
    pub ports: P,
    /// Whether this is the first call of a run.
    pub is_start: bool,
    context: Context<'a>,
}

impl<P> Call<'_, P> {
    /// [`Context::set`], in a form that may borrow from `self.ports`.
    pub fn set<T: Data>(&mut self, port: Out<T>, value: T) {
        self.context.set(port, value);
    }
}

impl<'a, P> Deref for Call<'a, P> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl<P> DerefMut for Call<'_, P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.context
    }
}

impl<P: 'static> SystemInput for Call<'_, P> {
    type Param<'i> = Call<'i, P>;
    type Inner<'i> = Call<'i, P>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// What a task's system returns: a `bool`, a [`Progress`], nothing to succeed, or a Bevy
/// [`Result`] of one of them. An error fails the task and is a [`Problem`](crate::Problem). A
/// system that Bevy skips, as it does when a `Single` finds nothing, just fails.
#[derive(Debug)]
pub struct Answer(Progress);

macro_rules! answers {
    ($($answer:ty),+) => {$(
        impl IntoResult<Answer> for $answer {
            fn into_result(self) -> Result<Answer, RunSystemError> {
                Ok(Answer(self.into()))
            }
        }

        impl IntoResult<Answer> for Result<$answer> {
            fn into_result(self) -> Result<Answer, RunSystemError> {
                Ok(Answer(self?.into()))
            }
        }
    )+};
}

answers!((), bool, Progress);

/// One of a task's systems.
pub(crate) struct RegisteredSystem<P: 'static> {
    task: String,
    ports: P,
    system: SystemId<Call<'static, P>, Answer>,
}

impl<P: Copy + 'static> RegisteredSystem<P> {
    pub fn new<M>(
        world: &mut World,
        task: &str,
        ports: P,
        system: impl IntoSystem<Call<'static, P>, Answer, M> + 'static,
    ) -> Self {
        Self { task: task.to_owned(), ports, system: world.register_system(system) }
    }

    pub fn run(&self, cx: &mut Context<'_>, world: &mut World, is_start: bool) -> Progress {
        let entity = world_entity(cx.entity());
        let call = Call { entity, ports: self.ports, is_start, context: cx.reborrow() };
        let cause = match world.run_system_with(self.system, call) {
            Ok(Answer(progress)) => return progress,
            Err(RegisteredSystemError::Skipped(_)) => return Progress::Failure,
            Err(RegisteredSystemError::Failed(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
        report(world, Some(entity), format_args!("task `{}`: {cause}", self.task));
        Progress::Failure
    }
}

/// An agent that a task removes still gets the rest of that tick, and is halted after it.
/// Only its instant tasks run meanwhile, since one of them may be a `Finally`'s cleanup.
fn is_removed(cx: &Context<'_>, world: &World) -> bool {
    world.get::<Agent>(world_entity(cx.entity())).is_none()
}

pub(crate) struct SystemTask<P: 'static> {
    pub update: RegisteredSystem<P>,
    pub halt: RegisteredSystem<P>,
}

impl<P: Copy + Send + Sync + 'static> Task<Ecs> for SystemTask<P> {
    type State = ();

    fn start(&self, (): &mut (), cx: &mut Context<'_>, frame: &mut Frame<'_>) -> Progress {
        if is_removed(cx, frame) { Progress::Failure } else { self.update.run(cx, frame, true) }
    }

    fn update(&self, (): &mut (), cx: &mut Context<'_>, frame: &mut Frame<'_>) -> Progress {
        if is_removed(cx, frame) { Progress::Park } else { self.update.run(cx, frame, false) }
    }

    fn halt(&self, (): &mut (), cx: &mut Context<'_>, frame: &mut Frame<'_>) {
        self.halt.run(cx, frame, false);
    }
}
