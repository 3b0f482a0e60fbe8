//! The ids that saved entities have now.

use std::collections::BTreeMap;

use bevy_ecs::entity::{EntityIndex, EntityMapper};
use bevy_ecs::prelude::*;
use ronwood::{Entity as Id, Patch, Value};

use crate::{tree_entity, world_entity};

pub(crate) struct NewIds {
    pairs: BTreeMap<Id, Id>,
    others_are_gone: bool,
}

impl NewIds {
    pub fn others_stay(pairs: impl IntoIterator<Item = (Entity, Entity)>) -> Self {
        let changed = pairs.into_iter().filter(|(old, new)| old != new);
        Self { others_are_gone: false, ..Self::others_are_gone(changed) }
    }

    pub fn others_are_gone(pairs: impl IntoIterator<Item = (Entity, Entity)>) -> Self {
        let pairs = pairs.into_iter().map(|(old, new)| (tree_entity(old), tree_entity(new)));
        Self { pairs: pairs.collect(), others_are_gone: true }
    }

    pub fn changes_any(&self) -> bool {
        self.others_are_gone || !self.pairs.is_empty()
    }

    pub fn id(&self, old: Id) -> Id {
        let other = || if self.others_are_gone { gone(old) } else { old };
        self.pairs.get(&old).copied().unwrap_or_else(other)
    }

    pub fn entity(&self, old: Entity) -> Entity {
        world_entity(self.id(tree_entity(old)))
    }

    pub fn map_value(&self, value: &mut Value) {
        match value {
            Value::Entity(id) => *id = self.id(*id),
            Value::List(list) if matches!(list.first(), Some(Value::Entity(_))) => {
                let mut elements = list.to_vec();
                elements.iter_mut().for_each(|element| self.map_value(element));
                *list = elements.into_iter().collect();
            }
            _ => {}
        }
    }

    pub fn map_named(&self, values: &mut [(String, Value)]) {
        values.iter_mut().for_each(|(_, value)| self.map_value(value));
    }

    pub fn add_to(&self, patch: Patch) -> Patch {
        let patch = patch.map_entities(self.pairs.iter().map(|(&old, &new)| (old, new)));
        if self.others_are_gone { patch.map_other_entities(gone) } else { patch }
    }
}

impl EntityMapper for &NewIds {
    fn get_mapped(&mut self, old: Entity) -> Entity {
        self.entity(old)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// An id from another world may be some other entity's in this one. So it is moved to the upper
/// half of the indexes, which no world reaches. Two such entities stay two.
fn gone(id: Id) -> Id {
    let moved = Entity::try_from_bits(id.0).and_then(|entity| {
        let index = EntityIndex::from_raw_u32(entity.index_u32() | 1 << 31)?;
        Some(Entity::from_index_and_generation(index, entity.generation()))
    });
    moved.map_or(id, tree_entity)
}
