//! Composites that choose among their children, and the gates that make them choose again.

use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, Decision, Status, Walk, flag, word};
use crate::expr::{Expr, Scope, Term};
use crate::model::{Gate, NodeId};
use crate::value::Value;

impl Walk<'_> {
    #[inline(always)]
    pub(in crate::engine) fn priority(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
    ) -> Status {
        let Some(fresh) = self.after_wind_down(node, compiled, fresh) else {
            return Status::Running;
        };
        let mut from = if fresh { 0 } else { self.agent.cursor(compiled) };
        if !fresh
            && let Some(&running) = compiled.children.get(from)
            && self.is_dirty(self.compiled(running).before)
            && !self.is_committed(node, compiled)
        {
            let mut earlier = compiled.children[..from].iter().enumerate();
            if let Some((index, gate)) =
                earlier.find_map(|(index, &child)| Some((index, self.note_gates(child)?)))
            {
                if self.is_observed() {
                    self.record_opening(node, gate);
                }
                if !self.wind_down(node, compiled, Cause::Opened(gate)) {
                    return Status::Running;
                }
                from = index;
            }
        }
        for (index, &child) in compiled.children.iter().enumerate().skip(from) {
            match self.tick(child) {
                Status::Failure => drop(self.note_gates(child)),
                Status::Success => return Status::Success,
                Status::Running => {
                    self.agent.set_cursor(compiled, index);
                    self.agent.wake.watch |= self.compiled(child).before;
                    return Status::Running;
                }
            }
        }
        Status::Failure
    }

    #[cold]
    fn record_opening(&mut self, priority: NodeId, gate: NodeId) {
        let mut node = gate;
        while let Some(above) = self.compiled(node).parent.filter(|&above| above != priority) {
            if let Gate::Cooling = self.compiled(above).op.gate() {
                self.record_cooldown_end(above);
            }
            node = above;
        }
    }

    pub(in crate::engine) fn utility(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        scores: &[Expr],
        margin: Option<&Expr>,
    ) -> Outcome {
        let Some(fresh) = self.after_wind_down(node, compiled, fresh) else {
            return Ok(Status::Running);
        };
        let mut committed = !fresh && self.is_committed(node, compiled);
        let mut choice = if fresh {
            let margin = margin.map_or(Ok(0.0), |margin| self.number(margin))?;
            self.agent.set_word(compiled, word::MARGIN, weight_word(margin)?);
            self.forget_results(compiled);
            self.choose(compiled, self.best(compiled, scores))
        } else if self.is_dirty(compiled.watch) && !committed {
            let (choice, cause) = self.reconsider(node, compiled, scores);
            if cause.is_some_and(|cause| !self.wind_down(node, compiled, cause)) {
                return Ok(Status::Running);
            }
            choice
        } else {
            Some(self.agent.cursor(compiled))
        };
        while let Some(index) = choice {
            let child = compiled.children[index];
            self.agent.set_cursor(compiled, index);
            match self.tick(child) {
                Status::Failure => self.agent.mark(child, flag::FAILED, true),
                status => return Ok(status),
            }
            self.note_gates(child);
            if std::mem::take(&mut committed) {
                self.readmit(compiled);
            }
            choice = self.choose(compiled, self.best(compiled, scores));
        }
        Ok(Status::Failure)
    }

    /// The option that a running `Utility` goes on with, and if that is another, why.
    fn reconsider(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        scores: &[Expr],
    ) -> (Option<usize>, Option<Cause>) {
        self.readmit(compiled);
        let running = self.agent.cursor(compiled);
        let margin = self.view().margin(node);
        let best = self.best(compiled, scores);
        let cause = match (self.number(&scores[running]), best) {
            (Err(cause), _) => cause,
            (Ok(own), Some((index, score))) if score > own + margin => {
                self.record(compiled.children[running], |_| Decision::Score(own));
                Cause::Outscored(compiled.children[index])
            }
            (Ok(_), _) => return (Some(running), None),
        };
        (self.choose(compiled, best), Some(cause))
    }

    #[inline]
    fn choose(&mut self, compiled: &CompiledNode, best: Option<(usize, f32)>) -> Option<usize> {
        let (index, score) = best?;
        self.record(compiled.children[index], |_| Decision::Score(score));
        Some(index)
    }

    /// Lets the failed options whose gates have opened compete again.
    fn readmit(&mut self, compiled: &CompiledNode) {
        for &child in &compiled.children {
            if self.agent.has(child, flag::FAILED) && self.note_gates(child).is_some() {
                self.agent.mark(child, flag::FAILED, false);
                self.record(child, |_| Decision::Readmit);
            }
        }
    }

    /// The first of the best options that have not failed, with its score.
    fn best(&self, compiled: &CompiledNode, scores: &[Expr]) -> Option<(usize, f32)> {
        let open = scores
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.agent.has(compiled.children[index], flag::FAILED));
        open.filter_map(|(index, score)| Some((index, self.scope().eval(score).number()?)))
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// Keeps a weight for each child, which becomes zero once that child has failed.
    pub(in crate::engine) fn random_selector(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        weights: Option<&Expr>,
    ) -> Outcome {
        if fresh {
            self.read_weights(compiled, weights)?;
        }
        let mut choice =
            if fresh { self.pick(compiled) } else { Some(self.agent.cursor(compiled)) };
        while let Some(index) = choice {
            self.agent.set_cursor(compiled, index);
            match self.tick(compiled.children[index]) {
                Status::Failure => self.agent.set_word(compiled, index as u32, 0),
                status => return Ok(status),
            }
            choice = self.pick(compiled);
        }
        Ok(Status::Failure)
    }

    fn read_weights(
        &mut self,
        compiled: &CompiledNode,
        weights: Option<&Expr>,
    ) -> Result<(), Cause> {
        let count = compiled.children.len();
        // A list written in place is read element by element, which allocates nothing.
        let (written, list) = match weights.map(|weights| (weights, weights.term())) {
            None => (None, Value::Unset),
            Some((_, Term::List(items))) if items.len() == count => (Some(items), Value::Unset),
            Some((weights, _)) => (None, self.argument(weights)?),
        };
        for index in 0..count {
            let weight = match (written, &list) {
                (Some(items), _) => self.number(&items[index])?,
                (_, Value::List(list)) if list.len() == count => {
                    list[index].number().unwrap_or(0.0)
                }
                (_, Value::List(_)) => return Err(Cause::OutOfRange),
                _ => 1.0,
            };
            self.agent.set_word(compiled, index as u32, weight_word(weight)?);
        }
        Ok(())
    }

    fn pick(&mut self, compiled: &CompiledNode) -> Option<usize> {
        let weight =
            |walk: &Self, index| f64::from(f32::from_bits(walk.agent.word(compiled, index) as u32));
        let total: f64 = (0..compiled.word_count).map(|index| weight(self, index)).sum();
        if total <= 0.0 {
            return None;
        }
        let drawn = f64::from(self.draw()) * total;
        let (mut sum, mut choice) = (0.0, None);
        for index in (0..compiled.word_count).filter(|&index| weight(self, index) > 0.0) {
            sum += weight(self, index);
            choice = Some(index as usize);
            if sum > drawn {
                break;
            }
        }
        choice
    }

    #[inline]
    fn is_committed(&self, node: NodeId, compiled: &CompiledNode) -> bool {
        compiled.has_commit && self.view().running_commit(node).is_some()
    }

    /// Notes the gates of a node that is not running. Returns the first that has opened since
    /// they were last noted, as the node at which it ends.
    ///
    /// One bit for each such node is enough. Of the `Priority` and `Utility` nodes above it, only
    /// one at a time can be running another child, and it noted the gate when this child failed.
    fn note_gates(&mut self, node: NodeId) -> Option<NodeId> {
        self.note(node, true, false)
    }

    /// `open` says that all above lets the gate open, and `renewed` that a `Watch` above changed.
    fn note(&mut self, node: NodeId, open: bool, mut renewed: bool) -> Option<NodeId> {
        let compiled = self.compiled(node);
        if let Gate::Change(value) = compiled.op.gate()
            && open
            && self.remember(compiled, value)
        {
            renewed = true;
            self.record(node, |_| Decision::Renew);
        }
        match self.view().gate_path(node, compiled, open) {
            (open, []) => {
                let opened = open && (renewed || !self.agent.has(node, flag::OPEN));
                self.agent.mark(node, flag::OPEN, open);
                opened.then_some(node)
            }
            (open, &[only]) => self.note(only, open, renewed),
            (open, several) => {
                several.iter().fold(None, |first, &child| first.or(self.note(child, open, renewed)))
            }
        }
    }
}

fn weight_word(weight: f32) -> Result<u64, Cause> {
    if weight < 0.0 { Err(Cause::OutOfRange) } else { Ok(weight.to_bits().into()) }
}
