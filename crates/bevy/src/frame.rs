//! Bevy's world and entities, as the runtime sees them.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use ronwood::{Borrowed, Borrows};

/// The game type of the plugin's [`Tasks`](ronwood::Tasks) and [`Runtime`](ronwood::Runtime).
pub type Ecs = Borrowed<Frame<'static>>;

/// What a task is handed: the [`World`], to which it dereferences.
#[derive(Debug)]
pub struct Frame<'w>(pub(crate) &'w mut World);

impl Borrows for Frame<'static> {
    type Frame<'a> = Frame<'a>;
}

impl Deref for Frame<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.0
    }
}

impl DerefMut for Frame<'_> {
    fn deref_mut(&mut self) -> &mut World {
        self.0
    }
}

/// An entity as keys, ports and events hold it.
pub fn tree_entity(entity: Entity) -> ronwood::Entity {
    ronwood::Entity(entity.to_bits())
}

/// The inverse of [`tree_entity`]. A number that Bevy could not have given out, such as one that
/// a tree made up, becomes [`Entity::PLACEHOLDER`], which no query finds.
pub fn world_entity(entity: ronwood::Entity) -> Entity {
    Entity::try_from_bits(entity.0).unwrap_or(Entity::PLACEHOLDER)
}

/// For `#[serde(with)]`, so that a game need not turn Bevy's `serialize` feature on.
pub(crate) mod entity_bits {
    use bevy_ecs::entity::Entity;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(entity: &Entity, to: S) -> Result<S::Ok, S::Error> {
        super::tree_entity(*entity).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        Deserialize::deserialize(from).map(super::world_entity)
    }
}
