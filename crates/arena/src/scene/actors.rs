//! A scene's `actors`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ronwood::tools::{Loader, Reader, Span, Syntax};

use super::actor_table::{ActorTable, Group};
use super::bindings;
use super::context::SceneContext;
use super::fields::{self, AMOUNT, DISTANCE, Fields, POSITIVE, TIME};
use super::shared_keys::SharedKeys;
use super::trees::TreeLoader;
use crate::config::{ActorKind, ActorTemplate, PLAYERS_TEAM, Stats, Weapon};
use crate::limits;

const KINDS: [(&str, &str); 3] = [
    (
        "Player",
        "name at facing team count spread health max_health ammo max_ammo speed turning weapon",
    ),
    (
        "Bot",
        "tree! at name keys facing team count spread health max_health ammo max_ammo turning \
         sight cone weapon strike",
    ),
    ("Vehicle", "name at facing speed turning count spread tree keys team sight cone"),
];

/// One entry of the list, with what is needed once all of them are known.
struct ActorEntry<'s> {
    name: String,
    span: Span,
    count: usize,
    fields: Fields<'s>,
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    loader: &dyn Loader,
    context: SceneContext<'_>,
    shared: &mut SharedKeys,
    scene: &Fields<'_>,
) -> ActorTable {
    let (mut actors, mut entries) = (ActorTable::default(), Vec::new());
    let listed = scene
        .list(reader, "actors")
        .iter()
        .filter_map(|value| Some((value, fields::one_of(reader, value, "kind of actor", &KINDS)?)));
    let listed: Vec<_> = listed.collect();
    let names = listed.iter().filter_map(|(_, (_, fields))| fields.get("tree")?.as_text());
    let has_stubs = scene.get("stubs").is_some();
    let mut trees = TreeLoader::new(loader, reader.source.path(), names, has_stubs);
    let mut remaining = limits::ACTORS;
    for (value, (kind, fields)) in listed {
        let count = fields.integer(reader, "count", 1).unwrap_or(1) as usize;
        let Some(left) = remaining.checked_sub(count) else {
            let message = format!("the scene has more than the limit of {} actors", limits::ACTORS);
            reader.error(fields.get("count").map_or(value.head(), |v| v.span), message, None);
            break;
        };
        remaining = left;
        let tree = fields.get("tree").and_then(|v| trees.load(reader, v, &mut actors.trees));
        let template =
            template(reader, context, (kind, value.head()), &fields, tree, &mut actors.teams);
        if let Some((tree, named)) = tree.zip(fields.get("tree")) {
            shared.join(reader, named.span, template.team, (&actors.trees, tree));
        }
        actors.templates.push(template);
        let span = fields.get("name").map_or(value.head(), |name| name.span);
        entries.push(ActorEntry { name: name(reader, kind, &fields), span, count, fields });
    }
    actors.tasks = trees.tasks;
    assign_names(reader, &mut actors, &entries);
    for (index, entry) in entries.iter().enumerate() {
        actors.templates[index].keys =
            keys(reader, context, &actors, shared, &actors.templates[index], &entry.fields);
    }
    actors
}

fn name(reader: &mut Reader<'_>, kind: &str, fields: &Fields<'_>) -> String {
    if let Some(name) = fields.get("name").and_then(|value| checked_name(reader, value)) {
        return name.into();
    }
    let file =
        fields.get("tree").and_then(Syntax::as_text).and_then(|t| t.rsplit(['/', '\\']).next());
    let stem = file.map(|file| file.trim_end_matches(".ron")).filter(|stem| !stem.is_empty());
    stem.map_or_else(|| kind.to_lowercase(), str::to_owned)
}

/// The name of an actor or a team.
fn checked_name<'s>(reader: &mut Reader<'_>, value: &'s Syntax) -> Option<&'s str> {
    const LONGEST: usize = 48;
    let text = reader.text(value)?;
    if text.trim().is_empty() || text.contains(char::is_control) {
        return reader.fail(value.span, "a name is one line of text, and is not empty", None);
    }
    if text.chars().count() > LONGEST {
        let message = format!("the name is longer than the limit of {LONGEST} characters");
        return reader.fail(value.span, message, None);
    }
    Some(text)
}

fn template(
    reader: &mut Reader<'_>,
    context: SceneContext<'_>,
    (kind, head): (&str, Span),
    fields: &Fields<'_>,
    tree: Option<usize>,
    teams: &mut Vec<String>,
) -> ActorTemplate {
    let (kind, team) = match kind {
        "Player" => (ActorKind::Player, Some(PLAYERS_TEAM)),
        "Bot" => (ActorKind::Bot, Some("bots")),
        _ => (ActorKind::Vehicle, fields.get("tree").map(|_| "bots")),
    };
    let team = fields.get("team").and_then(|value| checked_name(reader, value)).or(team);
    let team = team.map(|name| {
        let known = teams.iter().position(|team| team == name);
        if known.is_none() && teams.len() == limits::TEAMS {
            let message = format!("the scene has more than the limit of {} teams", limits::TEAMS);
            reader.error(head, message, None);
        } else if known.is_none() {
            teams.push(name.into());
        }
        known.unwrap_or(teams.len() - 1)
    });
    let has_rebirths = context.map.is_some_and(|map| !map.rebirths().is_empty());
    if fields.get("at").is_none() && context.level.is_some() && !has_rebirths {
        let help = "give it `at: (x, y, z)`, or add a `Rebirth` to the map".to_owned();
        reader.error(head, "this actor has nowhere to start", Some(help));
    }
    let is_group = fields.integer(reader, "count", 1).is_some_and(|count| count > 1);
    ActorTemplate {
        kind,
        team,
        tree,
        keys: Vec::new(),
        at: fields.get("at").and_then(|value| fields::walkable_point(reader, context.level, value)),
        spread: fields.number(reader, "spread", DISTANCE).unwrap_or(if is_group {
            2.0
        } else {
            0.0
        }),
        facing: fields.point(reader, "facing"),
        stats: stats(reader, kind, fields),
        weapon: weapon(reader, context, kind, fields),
    }
}

fn stats(reader: &mut Reader<'_>, kind: ActorKind, fields: &Fields<'_>) -> Stats {
    let strike =
        fields.get("strike").and_then(|v| Fields::of_record(reader, v, "Strike", "damage time"));
    let strike = strike.unwrap_or_default();
    let (speed, turning) = if kind == ActorKind::Vehicle { (8.0, 120.0) } else { (3.0, 360.0) };
    let max_health = fields.number(reader, "max_health", POSITIVE);
    let health = fields.number(reader, "health", POSITIVE).or(max_health).unwrap_or(100.0);
    let max_ammo = fields.integer(reader, "max_ammo", 0);
    let ammo = fields.integer(reader, "ammo", 0).or(max_ammo).unwrap_or(100);
    Stats {
        health,
        max_health: max_health.unwrap_or(100.0).max(health),
        ammo,
        max_ammo: max_ammo.unwrap_or(100).max(ammo),
        speed: fields.number(reader, "speed", POSITIVE).unwrap_or(speed),
        turning: fields.number(reader, "turning", POSITIVE).unwrap_or(turning).to_radians(),
        sight: fields.number(reader, "sight", DISTANCE).unwrap_or(15.0),
        cone: fields.number(reader, "cone", 0.0..=360.0).unwrap_or(120.0),
        strike_damage: strike.number(reader, "damage", AMOUNT).unwrap_or(20.0),
        strike_time: strike.time(reader, "time", TIME).unwrap_or(Duration::from_millis(800)),
    }
}

fn weapon(
    reader: &mut Reader<'_>,
    context: SceneContext<'_>,
    kind: ActorKind,
    actor: &Fields<'_>,
) -> Weapon {
    const FIELDS: &str = "bullet wait max_bullets scatter armed aim_locked";
    let fields = actor.get("weapon").and_then(|v| Fields::of_record(reader, v, "Weapon", FIELDS));
    let fields = fields.unwrap_or_default();
    let bullet = fields.get("bullet").and_then(|value| {
        let (name, known) = (reader.text(value)?, context.bullets.iter().map(|kind| &*kind.name));
        let found = known.clone().position(|kind| kind == name);
        found.or_else(|| reader.unknown(value.span, "bullet", name, known))
    });
    let is_vehicle = kind == ActorKind::Vehicle;
    Weapon {
        bullet: bullet.unwrap_or(0),
        wait: fields.time(reader, "wait", TIME).unwrap_or(Duration::from_millis(500)),
        max_bullets: fields.integer(reader, "max_bullets", 1).unwrap_or(8) as usize,
        armed: fields.bool(reader, "armed").unwrap_or(!is_vehicle),
        aim_locked: fields.bool(reader, "aim_locked").unwrap_or(is_vehicle),
        scatter: fields.number(reader, "scatter", 0.0..=180.0).unwrap_or(0.0).to_radians(),
    }
}

/// Numbers the actors that share a name, and indexes every actor by each name that refers to it.
fn assign_names(reader: &mut Reader<'_>, actors: &mut ActorTable, entries: &[ActorEntry<'_>]) {
    let mut totals = BTreeMap::<&str, usize>::new();
    entries.iter().for_each(|entry| *totals.entry(&entry.name).or_default() += entry.count);
    let mut named = BTreeMap::<String, Vec<usize>>::new();
    for (template, entry) in entries.iter().enumerate() {
        for _ in 0..entry.count {
            let (actor, mut name) = (actors.members.len(), entry.name.clone());
            let group = named.entry(name.clone()).or_default();
            group.push(actor);
            if totals[&*name] > 1 {
                name = format!("{name}-{}", group.len());
                if totals.contains_key(&*name) {
                    let message = format!("two actors are named `{name}`");
                    reader.error(entry.span, message, Some("rename one of them".into()));
                }
                named.entry(name.clone()).or_insert(vec![actor]);
            }
            actors.members.push((name, template));
        }
    }
    for (index, team) in actors.teams.iter().enumerate() {
        let on_team =
            |actor: &usize| actors.templates[actors.members[*actor].1].team == Some(index);
        named
            .entry(team.clone())
            .or_insert_with(|| (0..actors.members.len()).filter(on_team).collect());
    }
    for (name, members) in named {
        let templates: BTreeSet<usize> =
            members.iter().map(|&actor| actors.members[actor].1).collect();
        let trees: BTreeSet<usize> =
            templates.iter().filter_map(|&template| actors.templates[template].tree).collect();
        let tree_failed = |&template: &usize| {
            actors.templates[template].tree.is_none()
                && entries[template].fields.get("tree").is_some()
        };
        let is_broken = templates.iter().any(tree_failed);
        let group = Group { actors: members.into(), trees: trees.into_iter().collect(), is_broken };
        actors.groups.insert(name, group);
    }
}

fn keys(
    reader: &mut Reader<'_>,
    context: SceneContext<'_>,
    actors: &ActorTable,
    shared: &mut SharedKeys,
    template: &ActorTemplate,
    fields: &Fields<'_>,
) -> Vec<(String, ronwood::Value)> {
    let Some(given) = fields.get("keys") else { return Vec::new() };
    if fields.get("tree").is_none() {
        reader.error(given.span, "an actor without a `tree` has no keys", None);
    }
    let entries = reader.entries(given, "key");
    let Some(bound) = template.tree.map(|tree| &actors.trees[tree]) else { return Vec::new() };
    let read = entries.into_iter().filter_map(|entry| {
        let ty = bindings::key_type(bound, reader, entry.span, entry.name)?;
        let value = actors.key_value(reader, context, (entry.name, ty), entry.value)?;
        if bound.shared.contains_key(entry.name) {
            shared.give(reader, entry.span, template.team, (entry.name, &value));
        }
        Some((entry.name.to_owned(), value))
    });
    read.collect()
}
