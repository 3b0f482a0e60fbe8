//! A scene's `script`.

use ronwood::Type;
use ronwood::tools::{Form, Reader, Syntax};

use super::actor_table::{ActorTable, Group};
use super::context::SceneContext;
use super::fields::{self, DISTANCE, Fields, PERIOD, POSITIVE, TIME};
use super::shared_keys::SharedKeys;
use super::{bindings, rules};
use crate::config::{Action, ActorKind, BoundTree, Cue, Entities, Motion, NOISE_RADIUS, Target};

const CUES: [(&str, &str); 2] =
    [("At", "time! who! action!"), ("Every", "seconds! who! action! from")];

const ACTIONS: [(&str, &str); 20] = [
    ("Walk", "to! speed"),
    ("Stop", ""),
    ("Face", "at!"),
    ("Noise", "radius at"),
    ("Alarm", "at"),
    ("Send", "event! payload"),
    ("Set", "key! value!"),
    ("Shoot", "at"),
    ("Trigger", "held!"),
    ("Arm", "armed!"),
    ("Board", "vehicle!"),
    ("Leave", ""),
    ("TakeFlag", ""),
    ("ReturnFlag", ""),
    ("CaptureFlag", ""),
    ("Spawn", ""),
    ("Suicide", ""),
    ("ChangeTeam", "team!"),
    ("Kick", ""),
    ("Vote", "motion!"),
];

const MOTIONS: [(&str, &str); 5] = [
    ("Kick", "who!"),
    ("FragLimit", "frags!"),
    ("TimeLeft", "seconds!"),
    ("FriendlyFire", "on!"),
    ("Mode", "mode!"),
];

struct ScriptReader<'a, 'r> {
    reader: &'a mut Reader<'r>,
    context: SceneContext<'a>,
    actors: &'a ActorTable,
    entities: &'a Entities,
    shared: &'a mut SharedKeys,
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    context: SceneContext<'_>,
    actors: &ActorTable,
    entities: &Entities,
    shared: &mut SharedKeys,
    scene: &Fields<'_>,
) -> Vec<Cue> {
    let values = scene.list(reader, "script");
    let mut script = ScriptReader { reader, context, actors, entities, shared };
    values.iter().filter_map(|value| script.cue(value)).collect()
}

impl<'a> ScriptReader<'a, '_> {
    fn cue(&mut self, value: &Syntax) -> Option<Cue> {
        let (_, fields) = fields::one_of(self.reader, value, "cue", &CUES)?;
        let every = fields.time(self.reader, "seconds", PERIOD);
        let time =
            fields.time(self.reader, "time", TIME).or(fields.time(self.reader, "from", TIME));
        let who = fields.get("who").and_then(|value| self.actors.group(self.reader, value));
        let action = self.action(fields.get("action")?, who)?;
        if every.is_some() && matches!(action, Action::Vote(_)) {
            let help = "use `At`: repeated votes could keep a run going for ever".to_owned();
            return self.reader.fail(value.head(), "a vote cannot be repeated", Some(help));
        }
        Some(Cue { time: time.or(every)?, every, who: who?.actors.clone(), action })
    }

    fn action(&mut self, value: &Syntax, who: Option<&Group>) -> Option<Action> {
        let (name, fields) = fields::one_of(self.reader, value, "action", &ACTIONS)?;
        let reader = &mut *self.reader;
        Some(match name {
            "Walk" => {
                let speed = fields.number(reader, "speed", POSITIVE);
                let stops = match fields.get("to")? {
                    Syntax { form: Form::List(points), .. } if !points.is_empty() => points,
                    point => std::slice::from_ref(point),
                };
                let stops = stops
                    .iter()
                    .filter_map(|v| fields::walkable_point(reader, self.context.level, v));
                Action::Walk { stops: stops.map(|walkable| walkable.point).collect(), speed }
            }
            "Stop" => Action::Stop,
            "Face" => Action::Face(self.target(fields.get("at")?)?),
            "Noise" => Action::Noise {
                radius: fields.number(reader, "radius", DISTANCE).unwrap_or(NOISE_RADIUS),
                at: fields.point(reader, "at"),
            },
            "Alarm" => Action::Alarm(fields.point(reader, "at")),
            "Send" => self.send(value, &fields, who?)?,
            "Set" => self.set(&fields, who?)?,
            "Shoot" => Action::Shoot(fields.get("at").and_then(|value| self.target(value))),
            "Trigger" => Action::Trigger(fields.bool(reader, "held")?),
            "Arm" => Action::Arm(fields.bool(reader, "armed")?),
            "Board" => Action::Board(self.actor(fields.get("vehicle")?, true)?),
            "Leave" => Action::Leave,
            "TakeFlag" => Action::TakeFlag,
            "ReturnFlag" => Action::ReturnFlag,
            "CaptureFlag" => Action::CaptureFlag,
            "Spawn" => Action::Spawn,
            "Suicide" => Action::Suicide,
            "ChangeTeam" => self.change_team(fields.get("team")?, who)?,
            "Kick" => Action::Kick,
            _ => Action::Vote(self.motion(fields.get("motion")?)?),
        })
    }

    fn change_team(&mut self, name: &Syntax, who: Option<&Group>) -> Option<Action> {
        let team = self.actors.team(self.reader, name)?;
        for &tree in &who?.trees {
            self.shared.join(self.reader, name.span, Some(team), (&self.actors.trees, tree));
        }
        Some(Action::ChangeTeam(team))
    }

    fn motion(&mut self, value: &Syntax) -> Option<Motion> {
        let (name, fields) = fields::one_of(self.reader, value, "motion", &MOTIONS)?;
        let reader = &mut *self.reader;
        Some(match name {
            "Kick" => {
                let actor = self.actor(fields.get("who")?, false)?;
                Motion::Kick(actor, self.actors.members[actor].0.clone())
            }
            "FragLimit" => Motion::FragLimit(fields.integer(reader, "frags", 1)?),
            "TimeLeft" => Motion::TimeLeft(fields.time(reader, "seconds", TIME)?),
            "FriendlyFire" => Motion::FriendlyFire(fields.bool(reader, "on")?),
            _ => {
                Motion::Mode(rules::mode(reader, fields.get("mode")?, self.actors, self.entities)?)
            }
        })
    }

    fn actor(&mut self, value: &Syntax, vehicle: bool) -> Option<usize> {
        let actor = self.actors.actor(self.reader, value)?;
        let (name, template) = &self.actors.members[actor];
        if (self.actors.templates[*template].kind == ActorKind::Vehicle) != vehicle {
            let wanted = if vehicle { "a vehicle" } else { "a player or a bot" };
            return self.reader.fail(value.span, format!("`{name}` is not {wanted}"), None);
        }
        Some(actor)
    }

    fn target(&mut self, value: &Syntax) -> Option<Target> {
        match value.as_text() {
            Some(_) => self.actors.actor(self.reader, value).map(Target::Actor),
            None => fields::point(self.reader, value).map(Target::Point),
        }
    }

    /// The trees that `Send` or `Set` would reach, if all of them loaded.
    fn trees(&mut self, who: &Group, name: &Syntax) -> Option<Vec<&'a BoundTree>> {
        if who.is_broken {
            return None;
        }
        if who.trees.is_empty() {
            let help = "only an actor with a `tree` has keys and events".to_owned();
            return self.reader.fail(name.span, "there is no tree to take this", Some(help));
        }
        Some(who.trees.iter().map(|&tree| &self.actors.trees[tree]).collect())
    }

    fn send(&mut self, call: &Syntax, fields: &Fields<'_>, who: &Group) -> Option<Action> {
        let (written, given) = (fields.get("event")?, fields.get("payload"));
        let (name, mut payload) = (self.reader.text(written)?, None);
        for bound in self.trees(who, written)? {
            let declared: Option<&Type> =
                bindings::payload_type(bound, self.reader, written.span, name)?;
            payload = match (declared, given) {
                (Some(ty), Some(value)) => Some(self.actors.value(self.reader, ty, value)?),
                (None, None) => None,
                (Some(ty), None) => {
                    let message = format!("the event `{name}` needs a payload of type {ty}");
                    return self.reader.fail(call.head(), message, None);
                }
                (None, Some(value)) => {
                    let message = format!("the event `{name}` has no payload");
                    return self.reader.fail(value.span, message, None);
                }
            };
        }
        Some(Action::Send(name.into(), payload))
    }

    fn set(&mut self, fields: &Fields<'_>, who: &Group) -> Option<Action> {
        let (written, given) = (fields.get("key")?, fields.get("value")?);
        let (name, mut value) = (self.reader.text(written)?, None);
        for bound in self.trees(who, written)? {
            let ty = bindings::key_type(bound, self.reader, written.span, name)?;
            value = Some(self.actors.key_value(self.reader, self.context, (name, ty), given)?);
        }
        Some(Action::Set(name.into(), value?))
    }
}
