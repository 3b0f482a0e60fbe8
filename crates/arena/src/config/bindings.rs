//! The keys and events through which the arena and a tree communicate. docs/scenes.md describes
//! each.

use std::collections::BTreeMap;

use ronwood::tools::{KeyRole, model_of};
use ronwood::{Text, Tree, Type, Variants};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// The key by which a tree holds its actor's trigger.
pub(crate) const TRIGGER: &str = "trigger";

/// A tree, and which of the arena's keys and events it declares.
#[derive(Clone)]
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

/// One of the arena's names that a tree declares with another type, or shares though each actor
/// has its own. It is not bound.
pub(crate) struct Mismatch {
    pub role: KeyRole,
    pub name: Text,
    pub message: String,
    pub help: &'static str,
}

impl BoundTree {
    pub fn new(tree: Tree) -> (Self, Vec<Mismatch>) {
        let shared = model_of(&tree).keys.iter().filter(|key| key.shared);
        let shared: BTreeMap<_, _> = shared.map(|key| (key.name.clone(), key.ty.clone())).collect();
        let is_own = |name: &&Text| name.parse::<Sense>().is_ok_and(|sense| !sense.can_be_shared());
        let wrongly_shared = shared.keys().filter(is_own).map(|name| Mismatch {
            role: KeyRole::Public,
            name: name.clone(),
            message: format!("in the arena, each actor has its own `{name}`"),
            help: "declare it in `blackboard`, and `Set` a shared key of another name from it",
        });
        let mut mismatches: Vec<_> = wrongly_shared.collect();
        let mut fits = |role: KeyRole, what: &str, name: &str, found: &Type, wanted: Type| {
            mismatches.extend((*found != wanted).then(|| Mismatch {
                role,
                name: name.into(),
                message: format!("in the arena, {what} `{name}` is of type {wanted}, not {found}"),
                help: "declare it so, or give it a name that the arena does not use",
            }));
            *found == wanted
        };
        let (mut senses, mut states, mut has_trigger) = (Vec::new(), Vec::new(), false);
        for (name, ty) in tree.keys() {
            if let Ok(sense) = name.parse::<Sense>() {
                let is_typed = fits(KeyRole::Public, "the key", name, ty, sense.ty());
                let is_placed = sense.can_be_shared() || !shared.contains_key(name);
                senses.extend((is_typed && is_placed).then_some(sense));
            } else if name == TRIGGER {
                has_trigger = fits(KeyRole::Public, "the key", name, ty, Type::Bool);
            } else if let Type::Enum(variants) = ty {
                states.push((name.into(), variants.clone()));
            }
        }
        let events = TreeEvent::VARIANTS.iter().map(|&event| {
            let event: &str = event.into();
            let (_, payload) = tree.events().find(|&(name, _)| name == event)?;
            let is_point = |ty| fits(KeyRole::Count, "the payload of", event, ty, Type::Vec3);
            payload.is_none_or(is_point).then_some(payload.is_some())
        });
        let events = events.collect();
        (Self { tree, senses, events, has_trigger, states, shared }, mismatches)
    }

    pub fn needs_sight(&self) -> bool {
        self.senses.iter().any(|sense| sense.needs_sight())
    }

    /// A zero for each variant of each enum key.
    pub fn no_steps(&self) -> Vec<Vec<u64>> {
        self.states.iter().map(|(_, all)| vec![0; all.names().len()]).collect()
    }

    /// The enum key and the variant that have the names of those of `other`.
    pub fn state_like(&self, other: &Self, key: usize, variant: usize) -> Option<(usize, usize)> {
        let (name, variants) = &other.states[key];
        let key = self.states.iter().position(|(own, _)| own == name)?;
        let name = &variants.names()[variant];
        Some((key, self.states[key].1.names().iter().position(|own| own == name)?))
    }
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
#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr, VariantArray)]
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

    fn needs_sight(self) -> bool {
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
