//! Giving the entities in a save game their new ids.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use super::{Entity, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct EntityMap(Arc<BTreeMap<Entity, Entity>>);

thread_local! {
    /// Serde has no other way to hand a map to an entity that lies anywhere in a game's own type.
    static IN_FORCE: RefCell<Option<EntityMap>> = const { RefCell::new(None) };
}

impl EntityMap {
    pub(crate) fn extend(&mut self, pairs: impl IntoIterator<Item = (Entity, Entity)>) {
        Arc::make_mut(&mut self.0).extend(pairs);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn entity(&self, old: Entity) -> Entity {
        self.0.get(&old).copied().unwrap_or(old)
    }

    pub(crate) fn apply(&self, value: &mut Value) {
        match value {
            Value::Entity(entity) => *entity = self.entity(*entity),
            Value::List(list) if matches!(list.first(), Some(Value::Entity(_))) => {
                list.edit().iter_mut().for_each(|element| self.apply(element));
            }
            _ => {}
        }
    }

    /// Maps every entity that `read` deserializes.
    pub(crate) fn while_reading<T>(&self, read: impl FnOnce() -> T) -> T {
        /// Ends it even if `read` panics.
        struct Scope;

        impl Drop for Scope {
            fn drop(&mut self) {
                IN_FORCE.set(None);
            }
        }

        let _scope = (!self.is_empty()).then(|| {
            IN_FORCE.set(Some(self.clone()));
            Scope
        });
        read()
    }
}

/// Reads an entity's id.
pub(super) fn deserialize_id<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    let id = u64::deserialize(from)?;
    let mapped = IN_FORCE.try_with(|map| Some(map.borrow().as_ref()?.entity(Entity(id)).0));
    Ok(mapped.ok().flatten().unwrap_or(id))
}
