//! A scene's `stubs`.

use ronwood::tools::{Arguments, Form, Reader, Stubs, Syntax};
use ronwood::{Signature, Type};

use super::actor_table::ActorTable;
use super::fields::Fields;
use crate::config::entity_of;
use crate::limits;

pub(super) fn read(reader: &mut Reader<'_>, actors: &ActorTable, scene: &Fields<'_>) -> Stubs {
    let Some(mut list) = scene.get("stubs").cloned() else { return Stubs::default() };
    // Without a tree's tasks, each of them would be reported as unknown.
    if actors.tasks.is_broken {
        return Stubs::default();
    }
    if let Form::List(stubs) = &mut list.form {
        if let Some(extra) = stubs.get(limits::STUBS) {
            let message = format!("the scene has more than the limit of {} stubs", limits::STUBS);
            return reader.fail(extra.head(), message, None).unwrap_or_default();
        }
        stubs.iter_mut().for_each(|stub| prepare(reader, actors, stub));
    }
    Stubs::read(reader, &list, &actors.tasks.known).unwrap_or_default()
}

/// Does what a scene adds to the stubs of a test. Mistakes in a stub's form are left to their reader.
fn prepare(reader: &mut Reader<'_>, actors: &ActorTable, stub: &mut Syntax) {
    let Some(name) = stub.field("task").or_else(|| stub.positional()?.first()) else { return };
    let Some(task) = name.as_text().and_then(|name| actors.tasks.known.get(name)) else { return };
    if actors.tasks.used.get(task.name()).is_none() {
        reader.warning(name.span, format!("no tree in this scene uses `{}`", task.name()), None);
    }
    let ports = |argument: &mut Syntax| resolve_ports(reader, actors, task, argument);
    match &mut stub.form {
        Form::Tuple(all) => all.iter_mut().for_each(ports),
        Form::Call(call) => match &mut call.arguments {
            Arguments::Positional(all) => all.iter_mut().for_each(ports),
            Arguments::Named(all) => all.iter_mut().map(|(_, value)| value).for_each(ports),
        },
        _ => {}
    }
}

fn resolve_ports(reader: &mut Reader<'_>, actors: &ActorTable, task: &Signature, map: &mut Syntax) {
    let Form::Map(entries) = &mut map.form else { return };
    for (name, value) in entries {
        if let Some(port) = task.ports().iter().find(|port| Some(port.name()) == name.as_text()) {
            resolve_actors(reader, actors, port.value_type(), value);
        }
    }
}

/// Writes its entity in place of each actor's name, since a scene knows entities by those.
fn resolve_actors(reader: &mut Reader<'_>, actors: &ActorTable, ty: &Type, value: &mut Syntax) {
    match (ty, &mut value.form) {
        (Type::List(element), Form::List(items)) => {
            items.iter_mut().for_each(|item| resolve_actors(reader, actors, element, item));
        }
        (Type::Entity | Type::Place, Form::Text(_)) => {
            // An unknown name has been reported, and any entity spares it a second error.
            let entity = entity_of(actors.actor(reader, value).unwrap_or(0));
            value.form = Form::Text(format!("Entity({})", entity.0).into());
        }
        _ => {}
    }
}
