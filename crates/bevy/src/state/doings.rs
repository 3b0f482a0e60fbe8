//! Copying and saving `Doing` components, whose types only the game knows.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::new_ids::NewIds;
use crate::clock::time;
use crate::doing::Run;
use crate::output::report;
use crate::{Agents, Doing};

/// Every type of `Doing` that the app has a task for.
#[derive(Resource, Clone, Default)]
pub(crate) struct DoingTypes(Arc<Vec<DoingType>>);

#[derive(Clone)]
struct DoingType {
    component: ComponentId,
    /// Never empty. A snapshot knows the type by the first.
    tasks: Vec<String>,
    stored: Option<Arc<dyn Store>>,
}

/// How a `T` is copied and saved.
pub(crate) struct Stored<T> {
    clone: fn(&T) -> T,
    map_entities: fn(&mut T, &NewIds),
    write: fn(&T) -> ron::Result<String>,
    read: fn(&str) -> ron::error::SpannedResult<T>,
}

/// [`Stored`] without its type.
trait Store: Send + Sync {
    fn copy(&self, world: &World, holders: &[Entity]) -> Copies;
    /// Returns the entities that now have a copy.
    fn put_back(&self, copies: &Copies, world: &mut World, ids: &NewIds) -> EntityHashSet;
    fn save(&self, world: &World, entity: Entity) -> Result<(Run, String)>;
    fn restore(&self, entity: EntityWorldMut<'_>, run: Run, text: &str, ids: &NewIds) -> Result;
}

/// A `Vec<(Entity, Doing<T>)>`.
pub(super) type Copies = Arc<dyn Any + Send + Sync>;

/// Part of the format of snapshots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedDoing {
    task: String,
    run: Run,
    /// The component's `T`, as RON. A `T` that no longer reads then spoils nothing else.
    state: String,
}

impl<T: Clone + Serialize + DeserializeOwned> Stored<T> {
    pub fn new(map_entities: fn(&mut T, &NewIds)) -> Self {
        Self { clone: T::clone, map_entities, write: ron::to_string, read: |it| ron::from_str(it) }
    }
}

impl<T: Send + Sync + 'static> Stored<T> {
    fn copy_of(&self, doing: &Doing<T>) -> Doing<T> {
        Doing { task: (self.clone)(&doing.task), run: doing.run.clone() }
    }
}

impl<T: Send + Sync + 'static> Store for Stored<T> {
    fn copy(&self, world: &World, holders: &[Entity]) -> Copies {
        let copy = |&entity| Some((entity, self.copy_of(world.get(entity)?)));
        Arc::new(holders.iter().filter_map(copy).collect::<Vec<(Entity, Doing<T>)>>())
    }

    fn put_back(&self, copies: &Copies, world: &mut World, ids: &NewIds) -> EntityHashSet {
        let copies = copies.downcast_ref::<Vec<(Entity, Doing<T>)>>().into_iter().flatten();
        let put_back = |(entity, doing): &(Entity, Doing<T>)| {
            let (id, mut doing) = (ids.entity(*entity), self.copy_of(doing));
            let mut entity = world.get_entity_mut(id).ok()?;
            (self.map_entities)(&mut doing.task, ids);
            ids.map_named(&mut doing.run.outputs);
            // Writing in place triggers none of the game's observers.
            match entity.get_mut::<Doing<T>>() {
                Some(mut present) => *present = doing,
                None => _ = entity.insert(doing),
            }
            Some(id)
        };
        copies.filter_map(put_back).collect()
    }

    fn save(&self, world: &World, entity: Entity) -> Result<(Run, String)> {
        let doing = world.get::<Doing<T>>(entity).ok_or("it has no such component")?;
        let text = (self.write)(&doing.task)?;
        (self.read)(&text).map_err(|cause| format!("it does not read back: {cause}"))?;
        Ok((doing.run.clone(), text))
    }

    fn restore(
        &self,
        mut entity: EntityWorldMut<'_>,
        run: Run,
        text: &str,
        ids: &NewIds,
    ) -> Result {
        let mut task = (self.read)(text)?;
        (self.map_entities)(&mut task, ids);
        entity.insert(Doing { task, run });
        Ok(())
    }
}

impl DoingType {
    /// The entities that have it, disabled ones too.
    fn holders(&self, world: &World) -> Vec<Entity> {
        let archetypes = world.archetypes().iter().filter(|it| it.contains(self.component));
        archetypes.flat_map(Archetype::entities).map(|it| it.id()).collect()
    }

    fn store(&self) -> Result<&dyn Store, String> {
        self.stored.as_deref().ok_or_else(|| {
            format!("cannot save task `{}`: add it with `add_saved_component_task`", self.tasks[0])
        })
    }

    fn remove_except(&self, kept: &EntityHashSet, world: &mut World) {
        for entity in self.holders(world).into_iter().filter(|entity| !kept.contains(entity)) {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove_by_id(self.component);
            }
        }
    }
}

impl DoingTypes {
    pub fn add<T: Send + Sync + 'static>(world: &mut World, task: &str, stored: Option<Stored<T>>) {
        let component = world.register_component::<Doing<T>>();
        let stored = stored.map(|stored| Arc::new(stored) as Arc<dyn Store>);
        let types = Arc::make_mut(&mut world.resource_mut::<Self>().into_inner().0);
        match types.iter_mut().find(|known| known.component == component) {
            Some(known) => {
                known.tasks.push(task.to_owned());
                known.stored = known.stored.take().or(stored);
            }
            None => types.push(DoingType { component, tasks: vec![task.to_owned()], stored }),
        }
    }

    /// One entry for each type.
    pub(super) fn copy(world: &World) -> Result<Vec<Option<Copies>>> {
        let copy = |of: &DoingType| match &of.holders(world)[..] {
            [] => Ok(None),
            holders => Ok(Some(of.store()?.copy(world, holders))),
        };
        world.resource::<Self>().0.iter().map(copy).collect()
    }

    pub(super) fn put_back(copies: &[Option<Copies>], world: &mut World, ids: &NewIds) {
        for (of, copies) in world.resource::<Self>().clone().0.iter().zip(copies) {
            let stored = of.stored.as_ref().zip(copies.as_ref());
            let kept = stored.map(|(stored, copies)| stored.put_back(copies, world, ids));
            of.remove_except(&kept.unwrap_or_default(), world);
        }
    }

    /// In the order in which each agent's runs started.
    pub(super) fn save(world: &World) -> Result<Vec<SavedDoing>> {
        let mut saved = Vec::new();
        for of in world.resource::<Self>().0.iter() {
            for entity in of.holders(world) {
                let task = of.tasks[0].clone();
                let (run, state) = of.store()?.save(world, entity).map_err(|cause| {
                    format!("cannot save task `{task}` of agent {entity}: {cause}")
                })?;
                saved.push(SavedDoing { task, run, state });
            }
        }
        saved.sort_by_key(|saved| saved.run.ticket);
        Ok(saved)
    }

    pub(super) fn remove_all(world: &mut World) {
        for of in world.resource::<Self>().clone().0.iter() {
            of.remove_except(&EntityHashSet::new(), world);
        }
    }
}

impl SavedDoing {
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// `saved_at` is what Bevy's clock showed at the save. A run whose component cannot be made
    /// ends, as it does when the game removes the component.
    pub fn restore(&self, world: &mut World, entity: Entity, saved_at: Duration, ids: &NewIds) {
        let mut run = self.run.clone();
        run.started = time(world).elapsed().saturating_sub(saved_at.saturating_sub(run.started));
        ids.map_named(&mut run.outputs);
        let types = world.resource::<DoingTypes>().0.iter();
        let of = types.rev().find(|of| of.tasks.contains(&self.task));
        let stored = of.and_then(|of| of.stored.clone());
        let Ok(holder) = world.get_entity_mut(entity) else { return };
        let restored = match stored {
            Some(stored) => stored.restore(holder, run.clone(), &self.state, ids),
            None => Err("it is no longer a saved component task".into()),
        };
        if let Err(cause) = restored {
            let text = format!("task `{}` ends, because it cannot be restored: {cause}", self.task);
            report(world, Some(entity), text);
            world.resource_mut::<Agents>().finished.extend(run.end(entity));
        }
    }
}
