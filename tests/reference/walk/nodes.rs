//! One tick of each node. `Agent::tick` halts whatever a node that ends leaves running.

use rand_pcg::rand_core::Rng;
use ronwood::Status::{self, Failure, Running, Success};
use ronwood::Value;

use super::agent::{Active, Agent, ended, nanos, unit};
use super::eval::{elements, number};
use super::group::{Message, Request};
use crate::ast::{Expr, Op};

impl Agent<'_> {
    pub fn node(&mut self, at: usize, fresh: bool, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let children = &place.children[..];
        Some(match place.op {
            Op::Sequence => self.in_order(children, &mut state.index, Success),
            Op::Selector => self.in_order(children, &mut state.index, Failure),
            Op::MemorySequence => {
                let mut index = self.resume.remove(&at).unwrap_or(0);
                let status = self.in_order(children, &mut index, Success);
                if status != Success {
                    self.resume.insert(at, index);
                }
                status
            }
            Op::Priority => self.priority(at, fresh, state),
            Op::ReactiveSequence { halt_first } | Op::ReactiveSelector { halt_first } => {
                if fresh {
                    state.option = self.flag(at, halt_first, true)?;
                }
                let go_on = ended(matches!(place.op, Op::ReactiveSequence { .. }));
                self.reactive(children, go_on, state.option)
            }
            Op::Parallel { need } => {
                if fresh {
                    let need = need.as_ref().map_or(Some(children.len()), |n| self.count(at, n));
                    state.limit = need.filter(|need| (1..=children.len()).contains(need));
                }
                self.parallel(children, state.limit?, state)
            }
            Op::Race => {
                let mut results = children.iter().map(|&child| self.tick(child));
                results.find(|&status| status != Running).unwrap_or(Running)
            }
            Op::If { cond } => {
                if fresh {
                    state.index = usize::from(!self.holds(at, cond));
                }
                children.get(state.index).map_or(Success, |&child| self.tick(child))
            }
            Op::Switch { value, cases } => {
                let value = self.value(at, value)?;
                let case = cases.iter().position(|case| *case == value).unwrap_or(cases.len());
                let child = *children.get(case)?;
                if case != state.index && !self.wind_down(at, state) {
                    return Some(Running);
                }
                state.index = case;
                self.tick(child)
            }
            Op::RandomSelector { weights } => self.random(at, weights.as_ref(), fresh, state)?,
            Op::Utility { scores, margin } => {
                if let Some(margin) = margin.as_ref().filter(|_| fresh) {
                    state.margin = self.float(at, margin).filter(|&margin| margin >= 0.0)?;
                }
                self.utility(at, scores, state)?
            }
            Op::Repeat { .. } | Op::Retry { .. } | Op::Forever | Op::ForEach { .. } => {
                self.looping(at, fresh, state)?
            }
            Op::Each { list, item } => {
                let mut elements = elements(self.value(at, list)?).into_iter();
                ended(elements.all(|element| {
                    self.write(self.tree.slot(place.scope, item), element);
                    self.tick(children[0]) == Success
                }))
            }
            Op::Pause { cond } => self.pause(at, cond, state),
            Op::Outro => self.outro(at, fresh, state),
            Op::Drift { .. } => self.drift(at, state)?,
            Op::Claim { .. } => self.claim(at, state)?,
            Op::Task { .. } => self.task(at, state)?,
            _ if children.is_empty() => self.leaf(at, fresh, state)?,
            _ => self.decorator(at, fresh, state)?,
        })
    }

    /// Moves on from each child that gives `go_on`.
    fn in_order(&mut self, children: &[usize], index: &mut usize, go_on: Status) -> Status {
        while let Some(&child) = children.get(*index) {
            let status = self.tick(child);
            if status != go_on {
                return status;
            }
            *index += 1;
        }
        go_on
    }

    fn reactive(&mut self, children: &[usize], go_on: Status, halt_first: bool) -> Status {
        let old = children.iter().copied().find(|&child| self.is_running(child));
        // A reactive node with a running child is never inside another's earlier child, which
        // starts afresh. So at most one child is displaced at a time.
        if old.is_some() && halt_first {
            self.displaced = old;
        }
        for &child in children {
            if Some(child) == old {
                self.displaced = None;
            }
            let status = self.tick(child);
            if status != go_on {
                if let Some(old) = old.filter(|&old| child < old) {
                    self.displaced = None;
                    self.halt(old);
                }
                return status;
            }
        }
        go_on
    }

    fn parallel(&mut self, children: &[usize], need: usize, state: &mut Active) -> Status {
        for &child in children {
            if state.results.get(&child).is_some_and(|&status| status != Running) {
                continue;
            }
            state.results.insert(child, self.tick(child));
            let count = |wanted| state.results.values().filter(|&&status| status == wanted).count();
            if count(Success) >= need {
                return Success;
            }
            if children.len() - count(Failure) < need {
                return Failure;
            }
        }
        Running
    }

    fn looping(&mut self, at: usize, fresh: bool, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let child = place.children[0];
        if fresh
            && let Op::Repeat { times: Some(limit) } | Op::Retry { attempts: Some(limit) } =
                place.op
        {
            state.limit = Some(self.count(at, limit)?);
        }
        let go_on = if matches!(place.op, Op::Retry { .. }) { Failure } else { Success };
        let mut started_a_round = false;
        loop {
            if !self.is_running(child) {
                let mut element = None;
                if let Op::ForEach { list, item } = place.op {
                    let items = elements(self.value(at, list)?);
                    let Some(next) = items.get(state.index) else { return Some(Success) };
                    element = Some((self.tree.slot(place.scope, item), next.clone()));
                }
                if Some(state.index) == state.limit {
                    return Some(go_on);
                }
                if started_a_round {
                    return Some(Running);
                }
                started_a_round = true;
                if let Some((slot, value)) = element {
                    self.write(slot, value);
                }
            }
            let status = self.tick(child);
            if status == Running || status != go_on && !matches!(place.op, Op::Forever) {
                return Some(status);
            }
            state.index += 1;
        }
    }

    fn decorator(&mut self, at: usize, fresh: bool, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let child = place.children[0];
        Some(match place.op {
            Op::When { cond, until } => {
                let allowed = match until {
                    Some(until) if !fresh => !self.holds(at, until),
                    _ => self.holds(at, cond),
                };
                if allowed { self.tick(child) } else { Failure }
            }
            Op::Watch { value } => {
                if fresh || self.value(at, value) != state.watched {
                    if !self.wind_down(at, state) {
                        return Some(Running);
                    }
                    state.watched = self.value(at, value);
                }
                self.tick(child)
            }
            Op::Invert | Op::AlwaysSucceed | Op::AlwaysFail => match (self.tick(child), place.op) {
                (Running, _) => Running,
                (status, Op::Invert) => ended(status == Failure),
                (_, op) => ended(matches!(op, Op::AlwaysSucceed)),
            },
            Op::Timeout { seconds, grace } => {
                if fresh {
                    state.option = self.flag(at, grace, false)?;
                    state.deadline = self.after(nanos(self.float(at, seconds)?));
                }
                let is_late = !fresh && self.reached(state.deadline);
                let status = if is_late && !state.option { Running } else { self.tick(child) };
                if is_late && status == Running { Failure } else { status }
            }
            Op::Cooldown { on_halt, on_failure, .. } => {
                if fresh {
                    if self.is_cooling(at) {
                        return Some(Failure);
                    }
                    state.on_halt = self.flag(at, on_halt, true)?;
                    state.option = self.flag(at, on_failure, true)?;
                }
                let tasks_before = self.tasks_started;
                let status = self.tick(child);
                let did_nothing = fresh && status == Failure && self.tasks_started == tasks_before;
                if status == Success || status == Failure && state.option && !did_nothing {
                    self.cool(at);
                }
                status
            }
            Op::Once if self.resume.contains_key(&at) => {
                place.children.get(1).map_or(Success, |&after| self.tick(after))
            }
            Op::Once => {
                let status = self.tick(child);
                if status == Success {
                    self.resume.insert(at, 1);
                }
                status
            }
            Op::Service { every, steady } => {
                if fresh {
                    let every = self.float(at, every)?;
                    state.option = self.flag(at, steady, false)?;
                    state.every = if state.option { steady_nanos(every) } else { nanos(every) };
                }
                if fresh || self.reached(state.deadline) {
                    if fresh || !state.option || state.every == 0 {
                        state.deadline = self.after(state.every);
                    }
                    while state.option && state.every > 0 && self.reached(state.deadline) {
                        state.deadline = state.deadline.saturating_add(state.every);
                    }
                    self.tick(place.children[0]);
                }
                self.tick(place.children[1])
            }
            Op::Commit
            | Op::Finally
            | Op::Branch { .. }
            | Op::Given { .. }
            | Op::Subtree { .. } => self.tick(child),
            other => panic!("{other:?} is not a decorator"),
        })
    }

    fn leaf(&mut self, at: usize, fresh: bool, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let slot = |name| self.tree.slot(place.scope, name);
        let running_until = |done| Some(if done { Success } else { Running });
        match place.op {
            Op::Success => {}
            Op::Failure => return Some(Failure),
            Op::Idle => return Some(Running),
            Op::Yield => return running_until(!fresh),
            Op::Wait { seconds, jitter } => {
                if fresh {
                    let mut seconds = self.float(at, seconds)?;
                    let jitter = jitter.as_ref().map_or(Some(0.0), |j| self.float(at, j))?;
                    if jitter > 0.0 {
                        seconds += (2.0 * unit(&mut self.tree_stream) - 1.0) * jitter;
                    }
                    state.deadline = self.after(nanos(seconds));
                }
                return running_until(self.reached(state.deadline));
            }
            Op::WaitUntil { cond } => return running_until(self.holds(at, cond)),
            Op::Check { cond } => return Some(ended(self.holds(at, cond))),
            Op::Chance { probability } => {
                let probability = self.float(at, probability)?;
                return Some(ended(unit(&mut self.tree_stream) < probability));
            }
            Op::Set { key, value } => self.write(slot(key), self.value(at, value)?),
            Op::Roll { key, min, max } => {
                let drawn = self.roll(self.value(at, min)?, self.value(at, max)?)?;
                self.write(slot(key), drawn);
            }
            Op::Clear { key } => self.write(slot(key), self.tree.slots[slot(key)].cleared()),
            Op::Push { list, value } | Op::Remove { list, value } => {
                let (slot, value) = (slot(list), self.value(at, value)?);
                let mut items = elements(self.keys[slot].clone());
                match place.op {
                    Op::Push { .. } => items.push(value),
                    _ => items.retain(|item| *item != value),
                }
                self.write(slot, items.into());
            }
            Op::Emit { name, value: Some(value) } => self.say(name, self.value(at, value)?),
            Op::Emit { name, value: None } => self.say(name, Value::Unset),
            Op::Tell { event, payload, to } => {
                let optional = |given: &Option<Expr>| {
                    given.as_ref().map_or(Some(None), |expr| self.value(at, expr).map(Some))
                };
                let (payload, to) = (optional(payload)?, optional(to)?);
                self.requests.push(Request::Tell(Message { event: event.clone(), payload, to }));
            }
            Op::Log { key } => {
                let shown = match self.read(place.scope, key).unwrap_or_default() {
                    Value::Text(text) => text.to_string(),
                    value => value.to_string(),
                };
                self.say(&format!("it is {shown}."), Value::Unset);
            }
            other => panic!("{other:?} is not a leaf"),
        }
        Some(Success)
    }

    /// `None`, with nothing drawn, if `min` is above `max`.
    fn roll(&mut self, min: Value, max: Value) -> Option<Value> {
        let stream = &mut self.tree_stream;
        if let (&Value::Int(min), &Value::Int(max)) = (&min, &max) {
            let span = u128::try_from(i128::from(max) - i128::from(min)).ok()? + 1;
            let bits = u128::from(stream.next_u32()) << 32 | u128::from(stream.next_u32());
            return Some(Value::Int(min.wrapping_add(((bits * span) >> 64) as i64)));
        }
        let (min, max) = (f64::from(number(&min)), f64::from(number(&max)));
        (min <= max).then(|| Value::Float((min + f64::from(unit(stream)) * (max - min)) as f32))
    }
}

/// Whole microseconds if those are the same `Float`, so that multiples of 0.1 s are exact.
fn steady_nanos(seconds: f32) -> u64 {
    let micros = (f64::from(seconds) * 1e6).round();
    if (micros / 1e6) as f32 == seconds {
        (micros as u64).saturating_mul(1000)
    } else {
        nanos(seconds)
    }
}
