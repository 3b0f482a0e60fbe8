//! Reading a node's arguments.

use crate::engine::{Cause, CompiledNode, Walk};
use crate::expr::{Expr, Scope};
use crate::value::{Text, Value};

impl Walk<'_> {
    /// An argument that must be defined.
    #[inline]
    pub(super) fn argument(&self, expr: &Expr) -> Result<Value, Cause> {
        match self.scope().eval(expr) {
            Value::Unset => Err(self.undefined(expr)),
            value => Ok(value),
        }
    }

    #[cold]
    pub(super) fn undefined(&self, expr: &Expr) -> Cause {
        let key = self.inspected.then(|| self.scope().unset_key(expr));
        key.flatten().map_or(Cause::Undefined, Cause::Unset)
    }

    pub(super) fn number(&self, expr: &Expr) -> Result<f32, Cause> {
        match self.scope().read(expr) {
            Value::Unset => Err(self.undefined(expr)),
            value => value.number().ok_or(Cause::Undefined),
        }
    }

    pub(super) fn text(&self, expr: &Expr) -> Result<Text, Cause> {
        match self.argument(expr)? {
            Value::Text(text) => Ok(text),
            _ => Err(Cause::Undefined),
        }
    }

    /// A `Bool` argument that can be left out.
    #[inline]
    pub(super) fn bool_or(&self, expr: Option<&Expr>, default: bool) -> Result<bool, Cause> {
        expr.map_or(Ok(default), |expr| Ok(self.argument(expr)? == Value::Bool(true)))
    }

    /// An option that is read at the start and kept in a word, if it is given at all.
    #[inline(always)]
    pub(super) fn option(
        &mut self,
        (compiled, word): (&CompiledNode, u32),
        fresh: bool,
        expr: Option<&Expr>,
    ) -> Result<Option<bool>, Cause> {
        let Some(expr) = expr else { return Ok(None) };
        if fresh {
            let is_on = self.argument(expr)? == Value::Bool(true);
            self.agent.set_word(compiled, word, is_on.into());
        }
        Ok(Some(self.agent.word(compiled, word) != 0))
    }

    pub(super) fn count(&self, expr: &Expr) -> Result<u64, Cause> {
        match self.argument(expr)? {
            Value::Int(count @ 0..) => Ok(count as u64),
            _ => Err(Cause::OutOfRange),
        }
    }
}
