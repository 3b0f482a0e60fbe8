//! `Claim`, and the serving of a queue.

use ronwood::Status::{self, Failure, Running};
use ronwood::Value;

use super::agent::{Active, Agent, Outcome};
use super::eval::elements;
use crate::ast::Op;
use crate::seen::Queued;

#[derive(Clone)]
pub struct Claim {
    /// `None` once it is revoked.
    queued: Option<Queued>,
    has_begun: bool,
}

/// Gives free elements to the claims that wait. They come with their agents' groups, in spawn order
/// and then in the order of the tree.
pub fn serve(mut claims: Vec<(u64, &mut Queued)>) {
    claims.sort_by_key(|(_, claim)| claim.asked);
    for at in 0..claims.len() {
        let (group, claim) = &claims[at];
        let is_free = |element: &&Value| {
            let wish = claim.name_of(*group, element);
            !claims.iter().any(|(group, other)| other.held(*group).as_ref() == Some(&wish))
        };
        if claim.element.is_none() {
            claims[at].1.element = claim.wanted.iter().find(is_free).cloned();
        }
    }
}

impl Agent<'_> {
    pub fn claim(&mut self, at: usize, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let Op::Claim { pool, from, item, everyone } = place.op else { panic!("not a Claim") };
        let (child, meanwhile) = (place.children[0], place.children.get(1).copied());
        if state.claim.as_ref().is_none_or(|claim| claim.queued.is_none()) {
            self.halt_children(at);
            let Value::Text(pool) = self.value(at, pool)? else { panic!("not a pool") };
            let queued = Queued {
                pool: pool.to_string(),
                everyone: self.flag(at, everyone, false)?,
                asked: self.ticks,
                wanted: Vec::new(),
                element: None,
            };
            state.claim = Some(Claim { queued: Some(queued), has_begun: false });
        }
        let claim = state.claim.as_mut().unwrap();
        let Some(element) = claim.queued.as_ref().and_then(|queued| queued.element.clone()) else {
            self.value(at, from)?;
            let waits = meanwhile.is_none_or(|meanwhile| self.tick(meanwhile) == Running);
            return Some(if waits { Running } else { Failure });
        };
        if !std::mem::replace(&mut claim.has_begun, true) {
            self.halt_children(at);
            if let Some(item) = item {
                self.write(self.tree.slot(place.scope, item), element);
            }
        }
        Some(self.tick(child))
    }

    /// The claims that have a place or an element, in the order of the tree.
    pub fn claims(&mut self) -> impl Iterator<Item = &mut Queued> {
        self.active.values_mut().filter_map(|state| state.claim.as_mut()?.queued.as_mut())
    }

    /// Ends a turn.
    pub fn note_wanted(&mut self) {
        for (at, place) in self.tree.places.iter().enumerate() {
            let Op::Claim { from, .. } = place.op else { continue };
            let Some(acts) = self.active.get(&at).map(Active::acts) else { continue };
            let wanted = self.value(at, from).filter(|_| acts).map(elements).unwrap_or_default();
            let claim = self.active.get_mut(&at).and_then(|state| state.claim.as_mut()).unwrap();
            if let Some(queued) = &mut claim.queued {
                queued.wanted = wanted;
            }
        }
    }

    /// For a change of group.
    pub fn revoke_claims(&mut self) {
        for (&at, state) in &mut self.active {
            if let Some(claim) = &mut state.claim
                && claim.queued.take_if(|queued| !queued.everyone).is_some()
            {
                self.outcomes.insert((at, Outcome::Revoked));
            }
        }
    }
}
