//! Keys that a debugger writes, and events that it sends. They go the way of the game's own.

use crate::engine::AgentId;
use crate::expr::{Expr, Scope};
use crate::load::TreeScope;
use crate::runtime::{AgentRef, Runtime};
use crate::task::Game;
use crate::value::Value;

pub(super) fn set<G: Game + ?Sized>(
    runtime: &mut Runtime<G>,
    agent: AgentId,
    key: &str,
    value: Option<&str>,
) -> Result<(), String> {
    let current = runtime.core.agent_ref(agent).map_err(|error| error.to_string())?;
    let ty = current.tree.keys().find(|it| it.0 == key).map(|it| it.1);
    let written = match (value, ty) {
        (Some(text), Some(ty)) => {
            let read = TreeScope::read(current.tree, text, |scope, reader, syntax| {
                scope.value(reader, syntax, Some(ty))
            });
            let value = defined(current, &read?)?;
            runtime.set(agent, key, value)
        }
        // This also gives the error for a key that does not exist.
        _ => runtime.clear(agent, key),
    };
    written.map_err(|error| error.to_string())
}

pub(super) fn send<G: Game + ?Sized>(
    runtime: &mut Runtime<G>,
    agent: AgentId,
    event: &str,
    payload: Option<&str>,
) -> Result<(), String> {
    let current = runtime.core.agent_ref(agent).map_err(|error| error.to_string())?;
    let payload = match (payload, current.tree.events().find(|it| it.0 == event)) {
        (Some(text), Some((_, Some(ty)))) => {
            let read = TreeScope::read(current.tree, text, |scope, reader, syntax| {
                scope.argument_of_step(reader, syntax, ty)
            });
            defined(current, &read?)?
        }
        (Some(_), Some((_, None))) => return Err(format!("the event `{event}` has no payload")),
        _ => Value::Unset,
    };
    runtime.send(agent, event, payload).map_err(|error| error.to_string())
}

fn defined(current: AgentRef<'_>, expr: &Expr) -> Result<Value, String> {
    let value = current.view().eval(expr);
    let is_meant = value.is_set() || matches!(expr.term(), crate::expr::Term::Const(_));
    is_meant.then_some(value).ok_or_else(|| "the value is undefined".into())
}
