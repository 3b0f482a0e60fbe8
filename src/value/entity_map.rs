//! Giving entities other ids, in a save game or for a hash.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serializer};

use super::{Entity, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct EntityMap {
    /// `None` stands for no pairs, and takes no allocation.
    pairs: Option<Arc<BTreeMap<Entity, Entity>>>,
    /// For the ids that are in no pair. Without it they stay.
    pub others: Option<fn(Entity) -> Entity>,
}

thread_local! {
    /// Serde has no other way to hand a map to an entity that lies anywhere in a game's own type.
    static IN_FORCE: RefCell<Option<EntityMap>> = const { RefCell::new(None) };
}

impl EntityMap {
    pub(crate) fn extend(&mut self, pairs: impl IntoIterator<Item = (Entity, Entity)>) {
        Arc::make_mut(self.pairs.get_or_insert_default()).extend(pairs);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pairs.as_ref().is_none_or(|pairs| pairs.is_empty()) && self.others.is_none()
    }

    pub(crate) fn entity(&self, old: Entity) -> Entity {
        self.pairs
            .as_ref()
            .and_then(|pairs| pairs.get(&old))
            .copied()
            .or_else(|| Some(self.others?(old)))
            .unwrap_or(old)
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

    /// Maps every entity that `work` serializes or deserializes.
    pub(crate) fn in_serde<T>(&self, work: impl FnOnce() -> T) -> T {
        /// Ends it even if `work` panics.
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
        work()
    }
}

/// Reads an entity's id.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    u64::deserialize(from).map(mapped)
}

/// Writes an entity's id.
pub(super) fn serialize<S: Serializer>(id: &u64, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u64(mapped(*id))
}

fn mapped(id: u64) -> u64 {
    let mapped = IN_FORCE.try_with(|map| Some(map.borrow().as_ref()?.entity(Entity(id)).0));
    mapped.ok().flatten().unwrap_or(id)
}
