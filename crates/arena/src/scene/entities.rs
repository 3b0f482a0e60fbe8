//! A scene's `entities` and `bullets`.

use std::time::Duration;

use ronwood::tools::{Reader, Syntax};

use super::actor_table::ActorTable;
use super::context::SceneContext;
use super::fields::{self, AMOUNT, DISTANCE, Fields, POSITIVE, SHARE, TIME};
use crate::config::{BulletKind, Entities, Light, PickupSpawner, Supply};
use crate::limits;

const KINDS: [(&str, &str); 5] = [
    ("Flag", "team! at!"),
    ("Health", "at! amount every"),
    ("Ammo", "at! amount every"),
    ("Light", "at! radius brightness"),
    ("Exit", "at! radius"),
];

pub(super) fn read(
    reader: &mut Reader<'_>,
    context: SceneContext<'_>,
    actors: &ActorTable,
    scene: &Fields<'_>,
) -> Entities {
    let mut all = Entities::default();
    let values = scene.list(reader, "entities");
    if let Some(extra) = values.get(limits::ENTITIES) {
        let message = format!("the scene has more than the limit of {} entities", limits::ENTITIES);
        reader.error(extra.head(), message, None);
    }
    for value in values.iter().take(limits::ENTITIES) {
        let Some((kind, fields)) = fields::one_of(reader, value, "kind of entity", &KINDS) else {
            continue;
        };
        let at =
            fields.get("at").and_then(|value| fields::walkable_point(reader, context.level, value));
        let at = at.map(|walkable| walkable.point).unwrap_or_default();
        let radius = fields.number(reader, "radius", DISTANCE);
        match kind {
            "Flag" => {
                let team = fields.get("team").and_then(|value| actors.team(reader, value));
                if let Some(team) = team.filter(|&team| all.flags.iter().any(|flag| flag.0 == team))
                {
                    let message = format!("the team `{}` has a flag already", actors.teams[team]);
                    reader.error(value.head(), message, None);
                }
                all.flags.push((team.unwrap_or(usize::MAX), at));
            }
            "Health" | "Ammo" => all.pickups.push(PickupSpawner {
                supply: if kind == "Health" { Supply::Health } else { Supply::Ammo },
                at,
                amount: fields.integer(reader, "amount", 1).unwrap_or(50),
                every: fields.time(reader, "every", TIME).unwrap_or(Duration::from_secs(15)),
            }),
            "Light" => all.lights.push(Light {
                at,
                radius: radius.unwrap_or(5.0),
                brightness: fields.number(reader, "brightness", SHARE).unwrap_or(1.0),
            }),
            _ => all.exits.push((at, radius.unwrap_or(1.0))),
        }
    }
    all
}

/// The first kind is the one that a weapon fires if it names none.
pub(super) fn bullets(reader: &mut Reader<'_>, declared: Option<&Syntax>) -> Vec<BulletKind> {
    let entries = declared.map(|value| reader.entries(value, "bullet")).unwrap_or_default();
    if let Some(extra) = entries.get(limits::ENTITIES) {
        let message = format!("the scene has more than the limit of {} bullets", limits::ENTITIES);
        reader.error(extra.span, message, None);
    }
    let mut kinds = Vec::new();
    for entry in entries.iter().take(limits::ENTITIES) {
        let fields = Fields::of_record(reader, entry.value, "Bullet", "speed damage range noise");
        kinds.push(bullet(reader, entry.name, &fields.unwrap_or_default()));
    }
    if kinds.is_empty() {
        kinds.push(bullet(reader, "bullet", &Fields::default()));
    }
    kinds
}

fn bullet(reader: &mut Reader<'_>, name: &str, fields: &Fields<'_>) -> BulletKind {
    BulletKind {
        name: name.into(),
        speed: fields.number(reader, "speed", POSITIVE).unwrap_or(60.0),
        damage: fields.number(reader, "damage", AMOUNT).unwrap_or(25.0),
        range: fields.number(reader, "range", DISTANCE).unwrap_or(50.0),
        noise: fields.number(reader, "noise", DISTANCE).unwrap_or(15.0),
    }
}
