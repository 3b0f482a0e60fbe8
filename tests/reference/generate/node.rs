//! Random nodes.

use ronwood::{Direction, Value};

use super::{FLAT_PARAM, Generator, Within};
use crate::ast::{Argument, Expr, GEAR, MOOD, Node, Op, Ty, Vocabulary};
use crate::tasks::{Absent, TASKS};

impl Generator {
    /// A node at most about `depth` levels deep. An `instant` one always ends in the tick it starts.
    pub(super) fn node(&mut self, depth: usize, instant: bool) -> Node {
        if !instant && depth > 0 && self.dice.percent(3) {
            return self.motif();
        }
        if depth == 0 || self.dice.percent(8) {
            return self.leaf(instant);
        }
        let roll = if self.dice.percent(if self.narrow { 60 } else { 25 }) {
            self.dice.pick(&self.favoured)
        } else {
            self.dice.roll()
        };
        if self.vocabulary == Vocabulary::Full && (roll >> 32) % 100 < 30 {
            return self.rarer((roll >> 48) as usize % 10, depth - 1, instant);
        }
        match (roll % 40) as usize {
            kind @ 0..17 => self.composite(kind, depth - 1, instant),
            17 | 18 => self.branch(depth - 1, instant),
            19..22 => self.subtree(depth - 1, instant),
            22..26 if !instant => self.looping(depth - 1),
            kind => self.decorator(kind, depth - 1, instant),
        }
    }

    fn rarer(&mut self, kind: usize, depth: usize, instant: bool) -> Node {
        match kind {
            0 | 1 if !instant => {
                Op::Pause { cond: self.condition() }.over(self.nodes(2, depth, false))
            }
            2 | 3 if !instant => self.claim(|g| g.node(depth, false)),
            0..7 => Op::Outro.over(self.nodes(2, depth, instant)),
            7 if !self.within.each => {
                let (list, item) = self.iteration();
                let child =
                    self.within(Within { each: true, ..self.within }, |g| g.node(depth, true));
                Op::Each { list, item }.over([child])
            }
            _ => self.drift().over([self.node(depth, instant)]),
        }
    }

    /// One of the `Bool` options that came after their nodes.
    pub(super) fn option(&mut self) -> Option<Expr> {
        self.beyond(45).then(|| self.amount(Ty::Bool, &[true, false]))
    }

    pub(super) fn reactive(&mut self, is_sequence: bool) -> Op {
        let halt_first = self.option();
        if is_sequence {
            Op::ReactiveSequence { halt_first }
        } else {
            Op::ReactiveSelector { halt_first }
        }
    }

    pub(super) fn service(&mut self) -> Op {
        Op::Service { every: self.time(), steady: self.option() }
    }

    pub(super) fn timeout(&mut self) -> Op {
        Op::Timeout { seconds: self.time(), grace: self.option() }
    }

    pub(super) fn drift(&mut self) -> Op {
        let key = self.name(Ty::Float, Direction::InOut);
        let rate = |g: &mut Self| g.amount(Ty::Float, &[-1.0, -0.3, 0.0, 0.7, 2.0]);
        let rate = match self.dice.percent(40) {
            true => Expr::Call("if", vec![self.condition(), rate(self), rate(self)]),
            false => rate(self),
        };
        let (min, max) =
            (self.amount(Ty::Float, &[-1.0, 0.0, 0.5]), self.amount(Ty::Float, &[0.5, 1.0, 3.0]));
        Op::Drift { key, rate, min, max }
    }

    fn roll(&mut self) -> Op {
        let ty = self.dice.pick(&[Ty::Int, Ty::Float]);
        let (min, max) = match ty {
            Ty::Int => (
                self.amount(ty, &[-1, 0, 0, 1, -i64::MAX]),
                self.amount(ty, &[1, 2, 3, 3, i64::MAX]),
            ),
            _ => (self.amount(ty, &[-1.0, 0.0, 0.5]), self.amount(ty, &[0.5, 2.0])),
        };
        Op::Roll { key: self.name(ty, Direction::Out), min, max }
    }

    /// A list, and a key for its elements.
    fn iteration(&mut self) -> (Expr, String) {
        let element = self.dice.pick(&[Ty::Int, Ty::Int, Ty::Entity, Ty::Vec3, MOOD]);
        (self.argument(Self::list_of(element).unwrap()), self.name(element, Direction::Out))
    }

    fn nodes(&mut self, count: usize, depth: usize, instant: bool) -> Vec<Node> {
        (0..count).map(|_| self.node(depth, instant)).collect()
    }

    fn composite(&mut self, kind: usize, depth: usize, instant: bool) -> Node {
        let mut count = self.dice.pick(&[1, 2, 2, 2, 3, 3, 4]);
        let op = match kind {
            0..3 => Op::Sequence,
            3 => Op::Selector,
            4 => Op::MemorySequence,
            5 | 6 => self.reactive(kind == 5),
            7 | 8 => {
                let valid: Vec<i64> = (1..=count as i64).collect();
                Op::Parallel { need: self.maybe(50, |g| g.amount(Ty::Int, &valid)) }
            }
            9 => Op::Race,
            10 => {
                count = self.dice.between(1, 2);
                Op::If { cond: self.condition() }
            }
            11 => return self.switch(depth, instant),
            12 => Op::RandomSelector { weights: self.maybe(70, |g| g.weights(count)) },
            13 | 14 => Op::Utility {
                scores: (0..count).map(|_| self.argument(Ty::Float)).collect(),
                margin: self.maybe(50, |g| g.amount(Ty::Float, &[0.0, 0.5, 1.0])),
            },
            _ => Op::Priority,
        };
        let gated = matches!(kind, 5 | 6 | 13..);
        let child = |_| if gated { self.gated(depth, instant) } else { self.node(depth, instant) };
        op.over((0..count).map(child).collect::<Vec<_>>())
    }

    fn weights(&mut self, count: usize) -> Expr {
        if self.dice.percent(25) {
            return self.read(Ty::List(&Ty::Float));
        }
        let weights = (0..count).map(|_| self.dice.pick(&[0.0, 0.5, 1.0, 1.0, 3.0]));
        Expr::Literal(Value::List(weights.collect()))
    }

    /// A node that is likely to have a gate, often behind others that pass theirs on.
    pub(super) fn gated(&mut self, depth: usize, instant: bool) -> Node {
        let op = match self.dice.below(16) {
            0..3 => Op::When { cond: self.condition(), until: None },
            3 | 4 => self.cooldown(),
            5 | 6 => Op::Watch { value: self.any_expr(1) },
            7 => self.dice.pick(&[Op::Commit, Op::Once]),
            8 | 9 => {
                return Op::Sequence.over([self.gated(0, instant), self.node(depth, instant)]);
            }
            10 if depth > 0 => {
                let options = [self.gated(depth - 1, instant), self.gated(depth - 1, instant)];
                return self.dice.pick(&[Op::Selector, Op::Priority]).over(options);
            }
            11 | 12 => return Op::Check { cond: self.condition() }.leaf(),
            _ => return self.node(depth, instant),
        };
        op.over([self.gated(depth, instant)])
    }

    fn switch(&mut self, depth: usize, instant: bool) -> Node {
        let ty = self.dice.pick(&[Ty::Bool, Ty::Int, Ty::Text, MOOD, MOOD, GEAR]);
        let mut cases: Vec<Value> = match ty {
            Ty::Enum(all) => all.iter().map(|&name| Value::Enum(name.into())).collect(),
            Ty::Bool => vec![true.into(), false.into()],
            Ty::Int => vec![1.into(), 0.into(), (-1).into()],
            _ => vec!["rex".into(), "".into()],
        };
        let partial = self.dice.percent(50);
        if partial {
            cases.remove(self.dice.below(cases.len()));
        }
        let default = partial && matches!(ty, Ty::Enum(_)) || self.dice.percent(40);
        let children = self.nodes(cases.len() + usize::from(default), depth, instant);
        let levels = self.dice.below(2);
        Op::Switch { value: self.expr(ty, levels), cases }.over(children)
    }

    pub(super) fn cooldown(&mut self) -> Op {
        Op::Cooldown {
            seconds: self.time(),
            on_halt: self.maybe(35, |g| g.argument(Ty::Bool)),
            tag: self.maybe(40, |g| g.dice.pick(&["shout", "shout", "throw"])),
            on_failure: self.option(),
        }
    }

    fn decorator(&mut self, kind: usize, depth: usize, instant: bool) -> Node {
        let child = self.node(depth, instant);
        let op = match kind {
            26 | 27 => Op::Commit,
            28 | 29 => Op::Watch { value: self.any_expr(2) },
            30 => self.dice.pick(&[Op::Invert, Op::AlwaysSucceed, Op::AlwaysFail]),
            31 => self.timeout(),
            32 | 33 => self.cooldown(),
            34 if self.dice.percent(50) => {
                return Op::Once.over([child, self.node(depth, instant)]);
            }
            34 => Op::Once,
            35 => {
                let run = self.node(depth.min(1), true);
                return self.service().over([run, child]);
            }
            36 | 37 => return Op::Finally.over([child, self.node(depth.min(1), true)]),
            _ => Op::When { cond: self.condition(), until: self.maybe(35, Self::condition) },
        };
        op.over([child])
    }

    fn looping(&mut self, depth: usize) -> Node {
        let count = |g: &mut Self| g.amount(Ty::Int, &[0, 1, 2, 2, 3]);
        let op = match self.dice.below(4) {
            0 => Op::Repeat { times: self.maybe(75, count) },
            1 => Op::Retry { attempts: self.maybe(75, count) },
            2 => Op::Forever,
            _ => {
                let (list, item) = self.iteration();
                Op::ForEach { list, item }
            }
        };
        op.over([self.node(depth, false)])
    }

    /// One of `made` that may stand here, now and then, so that it is used from two places.
    fn reuse(&mut self, made: Vec<bool>, instant: bool) -> Option<usize> {
        // What was made elsewhere may hold what cannot stand here.
        let Within { each, handler, .. } = self.within;
        let is_free = !each && (handler.is_none() || self.vocabulary == Vocabulary::Basic);
        let usable: Vec<usize> =
            (0..made.len()).filter(|&at| is_free && (made[at] || !instant)).collect();
        self.maybe(if usable.is_empty() { 0 } else { 35 }, |g| g.dice.pick(&usable))
    }

    fn branch(&mut self, depth: usize, instant: bool) -> Node {
        let made = self.scope.branches.iter().map(|branch| branch.1).collect();
        let index = self.reuse(made, instant).unwrap_or_else(|| {
            // A branch may be used again outside the handler that it was made for.
            let payload = self.scope.payload.take();
            let body = self.gated(depth, instant);
            self.scope.payload = payload;
            self.scope.branches.push((body, instant));
            self.scope.branches.len() - 1
        });
        Op::Branch { index }.leaf()
    }

    pub(super) fn subtree(&mut self, depth: usize, instant: bool) -> Node {
        let made = self.parts.iter().map(|part| part.1).collect();
        let root = |g: &mut Self| {
            while g.scope.node_params.len() < 2 && g.beyond(45) {
                g.scope.node_params.push(instant || g.dice.percent(25));
            }
            g.node(depth.max(1), instant)
        };
        let file = self.reuse(made, instant).unwrap_or_else(|| self.part(instant, root));
        let op = self.call(file);
        let given = self.parts[file].0.node_params.clone().into_iter();
        op.over(given.map(|instant| self.node(depth.min(1), instant)).collect::<Vec<_>>())
    }

    pub(super) fn call(&mut self, file: usize) -> Op {
        let params = self.parts[file].0.params.clone();
        let with = params.iter().map(|param| {
            let within = Within {
                flat: param.name == FLAT_PARAM && self.vocabulary == Vocabulary::Full,
                ..self.within
            };
            self.within(within, |g| g.give(param.direction, param.ty, param.default.is_some()))
        });
        Op::Subtree { file, with: with.collect() }
    }

    fn give(&mut self, direction: Direction, ty: Ty, optional: bool) -> Argument {
        match direction {
            _ if optional && self.dice.percent(40) => Argument::LeftOut,
            Direction::In => Argument::Value(self.argument(ty)),
            _ => Argument::Key(self.name(ty, direction)),
        }
    }

    fn leaf(&mut self, instant: bool) -> Node {
        let given = self.scope.node_params.iter().rposition(|&is_instant| is_instant || !instant);
        if let Some(last) = given.filter(|_| !self.within.each && self.dice.percent(45)) {
            return Op::Given { index: if instant { last } else { self.dice.below(last + 1) } }
                .leaf();
        }
        if self.beyond(12) {
            return match self.dice.below(3) {
                0 if !instant => Op::Yield,
                1 => self.tell(),
                _ => self.roll(),
            }
            .leaf();
        }
        let op = match self.dice.below(if instant { 14 } else { 32 }) {
            0 => self.dice.pick(&[Op::Success, Op::Failure]),
            1 | 2 => Op::Check { cond: self.condition() },
            3 => Op::Chance { probability: self.amount(Ty::Float, &[0.0, 0.3, 0.5, 0.8, 1.0]) },
            4..7 => {
                let ty = self.ty();
                Op::Set { key: self.name(ty, Direction::Out), value: self.argument(ty) }
            }
            7 => {
                let ty = self.ty();
                Op::Clear { key: self.name(ty, Direction::Out) }
            }
            8 | 9 => {
                let element = Some(self.ty()).filter(|&ty| Self::list_of(ty).is_some());
                let element = element.unwrap_or(Ty::Int);
                let list = self.name(Self::list_of(element).unwrap(), Direction::InOut);
                let value = self.argument(element);
                if self.dice.percent(55) && !self.within.each {
                    Op::Push { list, value }
                } else {
                    Op::Remove { list, value }
                }
            }
            10 => Op::Emit {
                name: self.dice.pick(&["ping", "pong"]),
                value: self.maybe(75, |g| g.any_expr(3)),
            },
            11 => {
                let ty = self.ty();
                Op::Log { key: self.name(ty, Direction::In) }
            }
            12 | 13 => self.task(true),
            14 | 15 => Op::Idle,
            16..19 => Op::Wait { seconds: self.time(), jitter: self.maybe(25, Self::time) },
            19..21 => Op::WaitUntil { cond: self.condition() },
            21..24 => return Op::Sequence.over([self.leaf(true), self.leaf(false)]),
            _ => self.task(false),
        };
        op.leaf()
    }

    pub(super) fn task(&mut self, instant: bool) -> Op {
        self.task_where(|task| TASKS[task].is_instant() == instant)
    }

    pub(super) fn task_where(&mut self, fits: impl Fn(usize) -> bool) -> Op {
        let fitting: Vec<_> = (0..TASKS.len()).filter(|&task| fits(task)).collect();
        let task = self.dice.pick(&fitting);
        let ports = TASKS[task].ports.iter();
        let arguments =
            ports.map(|port| self.give(port.direction, port.ty, port.absent != Absent::Refused));
        Op::Task { task, arguments: arguments.collect() }
    }
}
