//! Tasks that are components.

use std::mem::take;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ronwood::{Context, Progress, Task, Ticket, Value};
use serde::{Deserialize, Serialize};

use crate::agents::FinishedTask;
use crate::clock::time;
use crate::{Agents, Ecs, Frame, world_entity};

/// On an agent's entity for as long as it runs the task `T`, to which this dereferences.
///
/// The agent sleeps while the game's systems do the work. When an input of the task changes, the
/// component is inserted again with a new `T`. If the game removes it unfinished, the task fails.
/// An entity has one component of a type, so of two runs at once the earlier fails.
#[derive(Component, Debug)]
#[component(on_discard = Self::end)]
pub struct Doing<T: Send + Sync + 'static> {
    pub(crate) task: T,
    pub(crate) run: Run,
}

/// What the plugin keeps beside a component's task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// `None` once the runtime need not be told of the removal.
    pub ticket: Option<Ticket>,
    pub started: Duration,
    pub succeeded: Option<bool>,
    pub outputs: Vec<(String, Value)>,
}

impl Run {
    /// One that has not been finished fails.
    pub fn end(&mut self, entity: Entity) -> Option<FinishedTask> {
        let (ticket, succeeded) = (self.ticket.take()?, self.succeeded == Some(true));
        Some(FinishedTask { entity, ticket, succeeded, outputs: take(&mut self.outputs) })
    }
}

impl<T: Send + Sync + 'static> Doing<T> {
    /// Ends the task. The next tick removes the component and goes on with the result.
    pub fn finish(&mut self, succeeded: bool) {
        self.run.succeeded = Some(succeeded);
    }

    /// Gives an output port the value that it has when the task is finished. If the port refuses
    /// it, the task fails with a [`Problem`](crate::Problem).
    pub fn set_output(&mut self, port: &str, value: impl Into<Value>) {
        self.run.outputs.retain(|(earlier, _)| earlier != port);
        self.run.outputs.push((port.to_owned(), value.into()));
    }

    /// The elapsed time at which the component was last inserted, on the clock that agents tick by.
    pub fn started(&self) -> Duration {
        self.run.started
    }

    fn end(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
        let Some(mut doing) = world.get_mut::<Self>(entity) else { return };
        let Some(finished) = doing.run.end(entity) else { return };
        if let Some(mut agents) = world.get_resource_mut::<Agents>() {
            agents.finished.push(finished);
        }
    }
}

impl<T: Send + Sync + 'static> Deref for Doing<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.task
    }
}

impl<T: Send + Sync + 'static> DerefMut for Doing<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.task
    }
}

/// It has no `Changed` filter, which would miss what was finished while the entity was disabled.
pub(crate) fn remove_finished<T: Send + Sync + 'static>(
    all: Query<(Entity, &Doing<T>)>,
    mut commands: Commands,
) {
    for (entity, _) in all.iter().filter(|(_, doing)| doing.run.succeeded.is_some()) {
        commands.entity(entity).try_remove::<Doing<T>>();
    }
}

/// Inserts the component of a run, or replaces it.
pub(crate) fn begin<T: Send + Sync + 'static>(
    world: &mut World,
    agent: ronwood::Entity,
    ticket: Ticket,
    task: T,
) -> Progress {
    take_ticket::<T>(world, agent, ticket);
    let started = time(world).elapsed();
    let Ok(mut entity) = world.get_entity_mut(world_entity(agent)) else {
        return Progress::Failure;
    };
    let run = Run { ticket: Some(ticket), started, succeeded: None, outputs: Vec::new() };
    entity.insert(Doing { task, run });
    Progress::Park
}

/// Removes the component of a run, unless another run has replaced it.
pub(crate) fn stop<T: Send + Sync + 'static>(
    world: &mut World,
    agent: ronwood::Entity,
    ticket: Ticket,
) {
    if take_ticket::<T>(world, agent, ticket) {
        world.entity_mut(world_entity(agent)).remove::<Doing<T>>();
    }
}

fn take_ticket<T: Send + Sync + 'static>(
    world: &mut World,
    agent: ronwood::Entity,
    ticket: Ticket,
) -> bool {
    world
        .get_mut::<Doing<T>>(world_entity(agent))
        .is_some_and(|mut doing| doing.run.ticket.take_if(|own| *own == ticket).is_some())
}

/// Holds the function that makes the component from the ports.
pub(crate) struct ComponentTask<F>(pub F);

impl<T, F> Task<Ecs> for ComponentTask<F>
where
    T: Send + Sync + 'static,
    F: Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
{
    type State = ();

    /// A parked task is only updated when an input has changed.
    fn update(&self, (): &mut (), cx: &mut Context<'_>, frame: &mut Frame<'_>) -> Progress {
        begin(frame, cx.entity(), cx.ticket(), self.0(cx))
    }

    fn halt(&self, (): &mut (), cx: &mut Context<'_>, frame: &mut Frame<'_>) {
        stop::<T>(frame, cx.entity(), cx.ticket());
    }
}
