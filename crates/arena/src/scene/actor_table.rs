//! The actors of a scene by name, for the parts of it that refer to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use ronwood::map::Track;
use ronwood::tools::{Reader, Referent, Role, Syntax};
use ronwood::{Type, Value};

use super::context::SceneContext;
use super::trees::SceneTasks;
use crate::config::{ActorTemplate, BoundTree, entity_of};

#[derive(Default)]
pub(super) struct ActorTable {
    pub teams: Vec<String>,
    pub trees: Vec<BoundTree>,
    pub tasks: SceneTasks,
    pub templates: Vec<ActorTemplate>,
    /// Each actor's name and its index into `templates`.
    pub members: Vec<(String, usize)>,
    /// By the name of an actor, of a group or of a team.
    pub groups: BTreeMap<String, Group>,
}

pub(super) struct Group {
    pub actors: Arc<[usize]>,
    /// The trees that they have, each once.
    pub trees: Vec<usize>,
    /// One of them names a tree that did not load.
    pub is_broken: bool,
}

impl ActorTable {
    pub fn group(&self, reader: &mut Reader<'_>, value: &Syntax) -> Option<&Group> {
        let name = reader.text(value)?;
        let known = self.groups.keys().map(String::as_str);
        self.groups.get(name).or_else(|| reader.unknown(value.span, "actor", name, known))
    }

    pub fn actor(&self, reader: &mut Reader<'_>, value: &Syntax) -> Option<usize> {
        match *self.group(reader, value)?.actors {
            [actor] => Some(actor),
            [] => None,
            ref all @ [first, ..] => {
                let help = format!("name one of them, such as `{}`", self.members[first].0);
                reader.fail(value.span, format!("this names {} actors", all.len()), Some(help))
            }
        }
    }

    pub fn team(&self, reader: &mut Reader<'_>, value: &Syntax) -> Option<usize> {
        let name = reader.text(value)?;
        let found = self.teams.iter().position(|team| team == name);
        found.or_else(|| reader.unknown(value.span, "team", name, self.teams.iter().map(|t| &**t)))
    }

    /// What the scene writes to the key `name`.
    pub fn key_value(
        &self,
        reader: &mut Reader<'_>,
        context: SceneContext<'_>,
        (name, ty): (&str, &Type),
        value: &Syntax,
    ) -> Option<Value> {
        // `track` is the key from which the standard tasks take a track's name.
        if let ("track", Type::Text, Some(track)) = (name, ty, value.as_text())
            && !track.is_empty()
            && context.level.is_some()
            && context.map.is_none_or(|map| map.track(track).is_none())
        {
            let known = context.map.map_or(&[][..], |map| map.tracks()).iter().map(Track::name);
            return reader.unknown(value.span, "track", track, known);
        }
        self.value(reader, ty, value)
    }

    pub fn value(&self, reader: &mut Reader<'_>, ty: &Type, value: &Syntax) -> Option<Value> {
        const LONGEST_LIST: usize = 65_535;
        Some(match ty {
            Type::Bool => reader.bool(value)?.into(),
            Type::Int => reader.int::<i64>(value)?.into(),
            Type::Float => reader.f32(value)?.into(),
            Type::Text => reader.text(value)?.into(),
            Type::Vec3 => reader.vec3(value)?.into(),
            Type::Entity => entity_of(self.actor(reader, value)?).into(),
            Type::Enum(variants) => {
                let name = value.as_word().or_else(|| reader.text(value))?;
                reader.mention(value.span, Role::Refer, Referent::Variant(variants.names(), name));
                let known = variants.names().iter().map(|variant| variant.as_str());
                if !known.clone().any(|variant| variant == name) {
                    return reader.unknown(value.span, "variant", name, known);
                }
                Value::Enum(name.into())
            }
            Type::List(element) => {
                let items = reader.list(value)?;
                if items.len() > LONGEST_LIST {
                    let message = format!("the list is longer than the limit of {LONGEST_LIST}");
                    return reader.fail(value.span, message, None);
                }
                Value::List(items.iter().filter_map(|v| self.value(reader, element, v)).collect())
            }
            _ => return reader.fail(value.span, format!("a scene cannot write a {ty}"), None),
        })
    }
}
