//! Connecting the ports of a task or a subtree to the calling file.

use super::expression::{Compiler, brief, fit};
use crate::expr::{Expr, KeyId};
use crate::model::Binding;
use crate::signature::{Direction, Port};
use crate::source::{Referent, Role, Span, Wanted};
use crate::syntax::Syntax;
use crate::value::Type;

/// One call of a task or a subtree.
pub(super) struct CallSite<'a> {
    pub owner: &'a str,
    pub at: Span,
    pub ports: &'a [Port],
    /// A subtree's parameter is the caller's key itself, while a task's output is converted.
    pub is_subtree: bool,
}

/// What [`Reader::bind`](crate::syntax::Reader::bind) needs to know of `ports`.
pub(super) fn parameters(ports: &[Port]) -> Vec<(&str, bool)> {
    ports.iter().map(|port| (port.name(), is_required(port))).collect()
}

impl CallSite<'_> {
    pub(super) fn connect(
        &self,
        compiler: &mut Compiler<'_, '_>,
        given: &[Option<&Syntax>],
    ) -> Option<Vec<Binding>> {
        let bind = |(index, given): (usize, &Option<&Syntax>)| self.port(compiler, index, *given);
        let bindings: Vec<_> = (0..self.ports.len()).zip(given).map(bind).collect();
        bindings.into_iter().collect()
    }

    fn port(
        &self,
        compiler: &mut Compiler<'_, '_>,
        index: usize,
        given: Option<&Syntax>,
    ) -> Option<Binding> {
        let port = &self.ports[index];
        let ty = port.ty.as_ref()?;
        let input = |read| Some(Binding { read, write: None });
        if given.is_none() || port.direction != Direction::In {
            // A port costs memory even when nothing is written for it.
            compiler.usage.spend(compiler.reader, self.at)?;
        }
        let role = match port.direction {
            Direction::In => Role::Read,
            Direction::Out => Role::Write,
            Direction::InOut => Role::ReadWrite,
        };
        if let Some(given) = given {
            if port.direction == Direction::In {
                let read = compiler.argument(given, ty)?;
                return match read.as_constant().and_then(|value| port.out_of_range(value)) {
                    Some(fault) => compiler.reader.fail(given.span, fault, None),
                    None => input(Some(read)),
                };
            }
            compiler.reader.want(given.span, || Wanted::Type(ty.clone()));
            let key = compiler.key(given, role)?;
            return self.key(compiler, port, key, Some(given.span));
        }
        if let Some(name) = port.default_key() {
            let key = compiler.lookup(name);
            let position = (!self.is_subtree).then_some(index);
            compiler.reader.imply(self.at, role, Referent::LeftOut(port, position));
            compiler.reader.imply(self.at, role, Referent::Key(compiler.names.file_of(key)?, name));
            if let Some(key) = key {
                return self.key(compiler, port, key, None);
            }
        }
        match (port.default_value(), port.default_key()) {
            (Some(value), _) => input(Some(Expr::constant(value.clone(), ty.clone()))),
            _ if port.is_optional() => input(None),
            (_, Some(key)) => {
                let (owner, name) = (self.owner, port.name());
                let message = format!(
                    "`{owner}` is missing `{name}`, and there is no key `{key}` for it to use"
                );
                let ty = brief(ty).replacen("EnumWith", "Enum", 1);
                let help = format!("give `{name}`, or declare `{key}` as {ty}");
                compiler.reader.fail(self.at, message, Some(help))
            }
            // Binding the arguments has reported it.
            _ => None,
        }
    }

    /// Connects a port to a key, which is named at `named` or else is the port's default.
    fn key(
        &self,
        compiler: &mut Compiler<'_, '_>,
        port: &Port,
        key: KeyId,
        named: Option<Span>,
    ) -> Option<Binding> {
        let (at, wanted, read) = (named.unwrap_or(self.at), port.value_type(), compiler.read(key)?);
        let found = read.ty().clone();
        let mut lacking = None;
        let fits = match (port.direction, wanted, &found) {
            (Direction::In, ..) => match fit(read.clone(), wanted) {
                Ok(read) => return Some(Binding { read: Some(read), write: None }),
                Err(_) => false,
            },
            (_, Type::EnumWith(needed), Type::Enum(has)) => {
                for name in needed.names() {
                    compiler.reader.imply(at, Role::Refer, Referent::Variant(has.names(), name));
                }
                lacking = needed.names().iter().find(|name| has.index_of(name).is_none());
                lacking.is_none()
            }
            (Direction::Out, Type::Int, Type::Float) => !self.is_subtree,
            _ => *wanted == found,
        };
        if fits {
            let read = (port.direction == Direction::InOut).then_some(read);
            return Some(Binding { read, write: Some(compiler.writable(key, at)?) });
        }
        let (owner, name, key) = (self.owner, port.name(), &compiler.names.local(key).name);
        let message = match lacking {
            Some(variant) => {
                format!("`{owner}` needs the key `{key}` to have a variant `{variant}`")
            }
            None => format!(
                "`{name}` of `{owner}` is {}, but the key `{key}` is {}",
                brief(wanted),
                brief(&found)
            ),
        };
        let help =
            named.is_none().then(|| format!("`{name}` uses the key `{key}` when it is left out"));
        compiler.reader.fail(at, message, help)
    }
}

/// Whether every call must name the port.
pub fn is_required(port: &Port) -> bool {
    !port.is_optional() && port.default_value().is_none() && port.default_key().is_none()
}
