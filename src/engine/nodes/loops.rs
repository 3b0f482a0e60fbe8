//! The decorators that run their child more than once.

use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, Status, Walk, word};
use crate::expr::{Expr, KeyId};
use crate::model::NodeId;
use crate::value::Value;

/// The rounds left of a loop that was given no count.
const ENDLESS: u64 = u64::MAX;

impl Walk<'_> {
    /// Every lasting loop. `begin` comes before a round and `end` after it; either may end the loop.
    #[inline(always)]
    pub(in crate::engine) fn rounds(
        &mut self,
        compiled: &CompiledNode,
        begin: impl Fn(&mut Self) -> Result<Option<Status>, Cause>,
        end: impl Fn(&mut Self, Status) -> Option<Outcome>,
    ) -> Outcome {
        let child = compiled.children[0];
        loop {
            let new_round = !self.agent.is_running(child);
            if new_round && let Some(status) = begin(self)? {
                return Ok(status);
            }
            match self.tick(child) {
                Status::Running => return Ok(Status::Running),
                status => {
                    if let Some(outcome) = end(self, status) {
                        return outcome;
                    }
                }
            }
            if new_round {
                return Ok(self.run_until_next_tick());
            }
        }
    }

    /// `Repeat` and `Retry`: goes on while the child answers `again`.
    pub(in crate::engine) fn counted(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        count: Option<&Expr>,
        again: Status,
    ) -> Outcome {
        if fresh {
            match count.map_or(Ok(ENDLESS), |count| self.count(count))? {
                0 => return Ok(again),
                left => self.agent.set_word(compiled, word::ROUNDS_LEFT, left),
            }
        }
        let end = |walk: &mut Self, status| {
            let left = walk.agent.word(compiled, word::ROUNDS_LEFT);
            if status != again || left <= 1 {
                return Some(Ok(status));
            }
            walk.agent.set_word(compiled, word::ROUNDS_LEFT, left - u64::from(left != ENDLESS));
            None
        };
        self.rounds(compiled, |_| Ok(None), end)
    }

    pub(in crate::engine) fn for_each(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        list: &Expr,
        item: KeyId,
    ) -> Outcome {
        if fresh {
            self.agent.set_word(compiled, word::ELEMENT, 0);
        }
        let element = |walk: &Self| match walk.argument(list)? {
            Value::List(list) => Ok(usize::try_from(walk.agent.word(compiled, word::ELEMENT))
                .ok()
                .and_then(|at| list.get(at).cloned())),
            _ => Err(Cause::Undefined),
        };
        let begin = |walk: &mut Self| {
            let Some(element) = element(walk)? else { return Ok(Some(Status::Success)) };
            walk.write_item(node, item, element).map(|()| None)
        };
        let end = |walk: &mut Self, status| {
            if status == Status::Failure {
                return Some(Ok(status));
            }
            walk.agent.set_word(
                compiled,
                word::ELEMENT,
                walk.agent.word(compiled, word::ELEMENT).saturating_add(1),
            );
            element(walk).map(|next| next.is_none().then_some(Status::Success)).transpose()
        };
        self.rounds(compiled, begin, end)
    }

    #[inline(never)]
    pub(in crate::engine) fn each(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        list: &Expr,
        item: KeyId,
    ) -> Outcome {
        let Value::List(list) = self.argument(list)? else { return Err(Cause::Undefined) };
        for element in list.iter() {
            self.write_item(node, item, element.clone())?;
            if self.tick(compiled.children[0]) == Status::Failure {
                return Ok(Status::Failure);
            }
        }
        Ok(Status::Success)
    }
}
