//! Playing what the game and the group did to the agent between its turns.

use super::Player;
use crate::engine::{ClaimView, Pool, Tree};
use crate::error::Result;
use crate::trace::compare::Difference;
use crate::value::{Text, Value};

impl Player<'_> {
    /// A write that the tree refuses is passed over if its key is gone, or no node reads it.
    pub(super) fn set(&mut self, key: &Text, value: Value) -> Result<()> {
        self.comparator.expect(key, &value);
        let what = format!("set `{key}` to {value}");
        let tree = self.runtime.tree(self.agent)?;
        let matters = |tree: &Tree| tree.key(key).is_some_and(|key| tree.reads(key));
        let (tree, written) = (tree.clone(), self.runtime.set(self.agent, key, value));
        let refusal = written.err().filter(|_| matters(&tree));
        self.input(what, refusal.map(|error| error.message().into()))
    }

    /// An event that the tree no longer has is passed over.
    pub(super) fn send(&mut self, name: &Text, payload: Value) -> Result<()> {
        let what = with_payload(format!("send `{name}`"), &payload);
        let tree = self.runtime.tree(self.agent)?;
        let payload = tree
            .event(name)
            .map(|event| tree.admit_old_payload(event, payload.clone()).unwrap_or(payload));
        let sent = payload.map_or(Ok(()), |payload| self.runtime.send(self.agent, name, payload));
        self.input(what, sent.err().map(|error| error.message().into()))
    }

    /// As `set`, except that a key that the tree no longer shares is passed over.
    pub(super) fn receive(&mut self, name: &Text, value: Value) -> Result<()> {
        self.comparator.expect(name, &value);
        let what = format!("the group sets `{name}` to {value}");
        let tree = self.runtime.tree(self.agent)?.clone();
        let refusal = tree.shared_key(name).and_then(|key| {
            let admitted = tree.model().keys[key as usize].ty.admit(value);
            let written = admitted.map(|value| self.runtime.core.receive(0, key, &value));
            written
                .err()
                .filter(|_| tree.reads(key))
                .map(|it| format!("cannot write `{name}`: {it}"))
        });
        self.input(what, refusal)
    }

    /// An event that the tree lacks, or whose payload does not fit, would not have come.
    pub(super) fn hear(&mut self, name: &Text, payload: Value) -> Result<()> {
        let what = with_payload(format!("another agent tells `{name}`"), &payload);
        let tree = self.runtime.tree(self.agent)?;
        if let Some(event) = tree.event(name)
            && let Ok(payload) = tree.admit_payload(event, payload)
        {
            self.runtime.core.hear(0, event, payload);
        }
        self.input(what, None)
    }

    pub(super) fn grant(&mut self, pool: &Pool, element: &Value) -> Result<()> {
        let is_wanted = self.runtime.core.grant(0, pool, element);
        let refusal = (!is_wanted).then(|| "no `Claim` is waiting for that".into());
        self.input(format!("{element} is granted in {pool}"), refusal)
    }

    pub(super) fn revoke(&mut self, pool: &Pool, element: &Value) -> Result<()> {
        let mut is_first = true;
        let is_it = |claim: &ClaimView| claim.pool == *pool && claim.element == *element;
        let found =
            self.runtime.core.revoke(0, |claim| is_it(claim) && std::mem::take(&mut is_first));
        let refusal = (!found).then(|| "the agent has no such claim".into());
        self.input(format!("a claim in {pool} is revoked"), refusal)
    }

    fn input(&mut self, what: String, refusal: Option<String>) -> Result<()> {
        if let Some(refusal) = refusal {
            self.take_observations();
            return self.diverge(&Difference::new(what, refusal, None));
        }
        self.comparator.input(self.now().tick + 1, what);
        self.count_steps(1)
    }
}

fn with_payload(what: String, payload: &Value) -> String {
    if payload.is_set() { format!("{what} with {payload}") } else { what }
}
