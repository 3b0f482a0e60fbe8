//! `Claim`.

use crate::engine::walk::Outcome;
use crate::engine::{
    Cause, ClaimView, CompiledNode, EngineEvent, Pool, Request, Status, Walk, claim_value, word,
};
use crate::expr::{Expr, KeyId, Scope};
use crate::model::{NodeId, Op};
use crate::value::Value;

pub(in crate::engine) const CHILD: usize = 0;
const MEANWHILE: usize = 1;

impl Walk<'_> {
    #[inline(never)]
    pub(in crate::engine) fn claim(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        (pool, everyone): (&Expr, Option<&Expr>),
        from: &Expr,
        item: Option<KeyId>,
    ) -> Outcome {
        let is_revoked = !fresh && self.agent.word(compiled, word::REVOKED) != 0;
        if is_revoked {
            self.interrupt(node, compiled, Cause::Revoked);
            self.show(EngineEvent::Restarted { node });
        }
        if fresh || is_revoked {
            let name = self.text(pool)?;
            self.argument(from)?;
            self.ask(node, compiled, Pool { name, everyone: self.bool_or(everyone, false)? });
        } else if self.agent.cursor(compiled) == MEANWHILE
            && let Err(cause) = self.take_up_grant(node, compiled, from, item)
        {
            self.release(node);
            return Err(cause);
        }
        let cursor = self.agent.cursor(compiled);
        let status = compiled.children.get(cursor).map_or(Status::Running, |&it| self.tick(it));
        if status == Status::Running {
            return Ok(status);
        }
        self.release(node);
        if cursor == CHILD { Ok(status) } else { Err(Cause::GaveUp) }
    }

    fn ask(&mut self, node: NodeId, compiled: &CompiledNode, pool: Pool) {
        let agent = &mut *self.agent;
        agent.set_cursor(compiled, MEANWHILE);
        agent.set_word(compiled, word::ASKED, u64::MAX);
        agent.set_word(compiled, word::EVERYONE, pool.everyone.into());
        agent.set_word(compiled, word::REVOKED, 0);
        agent.set_claim_value(compiled, claim_value::POOL, &Value::Text(pool.name.clone()));
        agent.set_claim_value(compiled, claim_value::WANTED, &Value::Unset);
        agent.set_claim_value(compiled, claim_value::ELEMENT, &Value::Unset);
        self.effects += 1;
        self.claim_changed(EngineEvent::Asked { node, pool });
    }

    /// Moves on to the child if the element has been granted.
    fn take_up_grant(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        from: &Expr,
        item: Option<KeyId>,
    ) -> Result<(), Cause> {
        let element = self.view().claim_value(compiled, claim_value::ELEMENT);
        if element.is_set() {
            self.interrupt(node, compiled, Cause::Granted);
            self.agent.set_cursor(compiled, CHILD);
            return item.map_or(Ok(()), |item| self.write_item(node, item, element));
        }
        let at = self.plan.claims.partition_point(|&(other, _)| other < node);
        if self.is_dirty(self.plan.claims[at].1) {
            self.argument(from).inspect_err(|&cause| self.interrupt(node, compiled, cause))?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(in crate::engine) fn release(&mut self, node: NodeId) {
        if let Some(ClaimView { pool, element, .. }) = self.view().claim_of_started(node) {
            self.claim_changed(EngineEvent::Released { node, pool, element });
        }
    }

    /// Ends a turn by noting, for each `Claim` that waits, the elements that it would take.
    #[inline(never)]
    pub(in crate::engine) fn read_wanted_elements(&mut self) {
        let plan = self.plan;
        for &(node, keys) in &plan.claims {
            let compiled = self.compiled(node);
            let (Some(claim), Op::Claim { from, .. }) = (self.view().claim(node), &compiled.op)
            else {
                continue;
            };
            if claim.element.is_set() {
                continue;
            }
            let is_active = self.view().is_active(node);
            if is_active {
                self.agent.wake.watch |= keys;
            }
            let wanted = match is_active {
                true if claim.wanted.is_some() && !self.is_dirty(keys) => continue,
                true => ClaimView::wanted(self.scope().eval(from)),
                false => None,
            };
            if wanted != claim.wanted {
                let stored = wanted.clone().map_or(Value::Unset, Value::List);
                self.agent.set_claim_value(compiled, claim_value::WANTED, &stored);
                let elements = Value::List(wanted.unwrap_or_default());
                self.claim_changed(EngineEvent::Wanted { node, pool: claim.pool, elements });
            }
        }
    }

    fn claim_changed(&mut self, event: EngineEvent) {
        self.scratch.request_once(self.agent.id, Request::Claims);
        if self.agent.listeners.any() {
            self.scratch.journal.push(event);
        }
    }
}
