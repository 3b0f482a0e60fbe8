//! The keys and events through which the arena and a tree communicate. docs/scenes.md describes
//! each.

use std::collections::BTreeMap;

use ronwood::{Text, Tree, Type, Variants};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// The key by which a tree holds its actor's trigger.
pub(crate) const TRIGGER: &str = "trigger";

/// A tree, and which of the arena's keys and events it declares.
pub(crate) struct BoundTree {
    pub tree: Tree,
    pub senses: Vec<Sense>,
    /// By [`TreeEvent`]: `None` if the tree has no such event, else whether it takes the point.
    pub events: Vec<Option<bool>>,
    pub has_trigger: bool,
    /// The enum keys, whose changes go on the timeline.
    pub states: Vec<(Text, Variants)>,
    /// The keys that it shares with its team.
    pub shared: BTreeMap<Text, Type>,
}

/// An event that the arena sends to trees. Each is about a point.
#[derive(Clone, Copy, EnumCount, IntoStaticStr, VariantArray)]
pub(crate) enum TreeEvent {
    Sound,
    Alarm,
    Hurt,
    FlagTaken,
}

/// A key that the arena writes.
#[derive(Clone, Copy, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Sense {
    SeesPlayer,
    LastSeen,
    Enemy,
    Perceived,
    Here,
    Health,
    Ammo,
    HealthPickup,
    AmmoPickup,
    Vehicle,
    Driving,
    HasFlag,
    Base,
    OwnFlag,
    OwnFlagHome,
    OwnFlagCarrier,
    EnemyFlag,
    EnemyFlagCarrier,
}

impl Sense {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn ty(self) -> Type {
        use Sense::*;
        match self {
            SeesPlayer | Driving | HasFlag | OwnFlagHome => Type::Bool,
            Ammo => Type::Int,
            Health => Type::Float,
            LastSeen | Here | HealthPickup | AmmoPickup | Base | OwnFlag | EnemyFlag => Type::Vec3,
            Enemy | Vehicle | OwnFlagCarrier | EnemyFlagCarrier => Type::Entity,
            Perceived => Type::List(Box::new(Type::Entity)),
        }
    }

    /// Whether a team can have one value for it. `LastSeen` is written only by those who see.
    pub fn can_be_shared(self) -> bool {
        use Sense::*;
        matches!(self, LastSeen | Base | OwnFlag | OwnFlagHome | OwnFlagCarrier)
    }

    pub fn needs_sight(self) -> bool {
        matches!(self, Self::SeesPlayer | Self::LastSeen | Self::Enemy | Self::Perceived)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    #[test]
    fn the_manual_gives_every_sense_with_its_type() {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scenes.md");
        let manual = std::fs::read_to_string(manual).unwrap();
        for sense in super::Sense::VARIANTS {
            let row = format!("| `{}` | `{}` |", sense.key(), sense.ty());
            assert!(manual.contains(&row), "docs/scenes.md lacks {row}");
        }
    }
}
