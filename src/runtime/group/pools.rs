//! Who holds each element of a pool, and who waits for it.
//!
//! This is an index of the agents' claims, and can be built anew from them. Each element has its
//! own queue, so a release finds the next holder without looking at anyone else.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{ClaimView, Pool};
use crate::model::NodeId;
use crate::value::{Entity, Text, Value};

#[derive(Clone, Default)]
pub(super) struct Pools {
    /// By agent's index and node, each with its agent's group.
    claims: BTreeMap<(u32, NodeId), (u64, ClaimView)>,
    /// Only those that are held or wanted.
    elements: BTreeMap<ElementId, ElementState>,
    /// Includes the first in the queue of each element that is free.
    to_serve: BTreeSet<Place>,
}

/// A place in the order of service: the tick of asking, the agent's index and the node.
type Place = (u64, u32, NodeId);

/// The pool's group, unless it is everyone's, the element, and the pool's name.
type ElementId = (Option<u64>, Element, Text);

#[derive(Clone, Default)]
struct ElementState {
    is_held: bool,
    /// The index of the agent that holds it. A test holds elements without an agent.
    holder: Option<u32>,
    queue: BTreeSet<Place>,
}

/// A value, in a form that is the same for values that are equal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Element {
    Bool(bool),
    Whole(i64),
    Float(u32),
    Text(Text),
    Vec3([u32; 3]),
    Entity(Entity),
    /// No list holds any other.
    Other,
}

fn element_id(group: u64, pool: &Pool, value: &Value) -> ElementId {
    // Adding zero turns -0.0 into 0.0.
    let bits = |number: f32| (number + 0.0).to_bits();
    let element = match *value {
        Value::Bool(value) => Element::Bool(value),
        Value::Int(number) => Element::Whole(number),
        Value::Float(number) => match i64::try_from(number as i128) {
            Ok(whole) if number.fract() == 0.0 => Element::Whole(whole),
            _ => Element::Float(bits(number)),
        },
        Value::Text(ref text) | Value::Enum(ref text) => Element::Text(text.clone()),
        Value::Vec3(axes) => Element::Vec3(axes.map(bits)),
        Value::Entity(entity) => Element::Entity(entity),
        Value::Unset | Value::List(_) => Element::Other,
    };
    ((!pool.everyone).then_some(group), element, pool.name.clone())
}

fn wanted(group: u64, claim: &ClaimView) -> impl Iterator<Item = (ElementId, &Value)> {
    let wanted = claim.wanted.iter().flat_map(|list| list.iter());
    wanted.map(move |value| (element_id(group, &claim.pool, value), value))
}

impl Pools {
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        self.to_serve.is_empty()
    }

    /// Makes `claims` those of the agent at `index`. Returns any whose elements others hold.
    pub(super) fn update(
        &mut self,
        index: u32,
        group: u64,
        mut claims: Vec<ClaimView>,
    ) -> Vec<ClaimView> {
        let mut changed = Vec::new();
        let mut is_new = vec![true; claims.len()];
        for (&key, (old_group, old)) in self.claims.range((index, 0)..=(index, NodeId::MAX)) {
            match claims.binary_search_by_key(&old.node, |claim| claim.node) {
                Ok(at) if claims[at] == *old && group == *old_group => is_new[at] = false,
                _ => changed.push(key),
            }
        }
        changed.into_iter().for_each(|key| self.remove(key));
        let mut is_new = is_new.into_iter();
        claims.retain(|claim| is_new.next() == Some(true) && !self.insert(index, group, claim));
        claims
    }

    fn insert(&mut self, index: u32, group: u64, claim: &ClaimView) -> bool {
        if claim.element.is_set() && !self.hold(group, &claim.pool, &claim.element, Some(index)) {
            return false;
        }
        let place = (claim.asked, index, claim.node);
        for (id, _) in wanted(group, claim) {
            let state = self.elements.entry(id).or_default();
            state.queue.insert(place);
            if !state.is_held {
                self.to_serve.insert(place);
            }
        }
        self.claims.insert((index, claim.node), (group, claim.clone()));
        true
    }

    fn remove(&mut self, (index, node): (u32, NodeId)) {
        let Some((group, claim)) = self.claims.remove(&(index, node)) else { return };
        if claim.element.is_set() {
            self.free(group, &claim.pool, &claim.element);
        }
        let place = (claim.asked, index, node);
        self.to_serve.remove(&place);
        for (id, _) in wanted(group, &claim) {
            self.change(id, |state| _ = state.queue.remove(&place));
        }
    }

    /// False if it is held already.
    pub(super) fn hold(
        &mut self,
        group: u64,
        pool: &Pool,
        element: &Value,
        by: Option<u32>,
    ) -> bool {
        let state = self.elements.entry(element_id(group, pool, element)).or_default();
        if !state.is_held {
            state.holder = by;
        }
        !std::mem::replace(&mut state.is_held, true)
    }

    #[cfg(any(feature = "debug-port", feature = "unstable-tools"))]
    pub(super) fn holder(&self, group: u64, pool: &Pool, element: &Value) -> Option<u32> {
        self.elements.get(&element_id(group, pool, element)).filter(|it| it.is_held)?.holder
    }

    pub(super) fn free(&mut self, group: u64, pool: &Pool, element: &Value) {
        self.change(element_id(group, pool, element), |state| state.is_held = false);
    }

    fn change(&mut self, id: ElementId, change: impl FnOnce(&mut ElementState)) {
        let Some(state) = self.elements.get_mut(&id) else { return };
        change(state);
        match state.queue.first() {
            _ if state.is_held => {}
            Some(&first) => drop(self.to_serve.insert(first)),
            None => drop(self.elements.remove(&id)),
        }
    }

    /// Gives the first who can be served an element. Returns its agent's index, its claim as it
    /// was, and the element.
    pub(super) fn serve_next(&mut self) -> Option<(u32, ClaimView, Value)> {
        while let Some((_, index, node)) = self.to_serve.pop_first() {
            let (group, claim) = self.claims[&(index, node)].clone();
            let free = wanted(group, &claim).find(|(id, _)| !self.elements[id].is_held);
            if let Some(element) = free.map(|(_, element)| element.clone()) {
                self.remove((index, node));
                let granted = ClaimView { wanted: None, element: element.clone(), ..claim.clone() };
                self.insert(index, group, &granted);
                return Some((index, claim, element));
            }
        }
        None
    }
}
