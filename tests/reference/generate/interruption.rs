//! Pauses, exits and wind-downs within each other, among the nodes that they affect.

use super::Generator;
use crate::ast::{Expr, Node, Op, Ty};

impl Generator {
    /// A lasting node: an activity in so many layers, of which the outermost interrupts.
    pub(super) fn interruptions(&mut self, layers: usize) -> Node {
        let mut node = if self.dice.percent(15) { self.twice_paused() } else { self.activity() };
        if self.dice.percent(50) {
            node = Op::Outro.over([node, self.activity()]);
        }
        for above in (0..layers).rev() {
            node = match self.dice.below(if above == 0 { 8 } else { 20 }) {
                0..3 => Op::Pause { cond: self.seldom() }.over([self.beside(above), node]),
                3 => Op::Pause { cond: self.mostly() }.over([node, self.beside(above)]),
                4..8 => self.winding(node, above),
                8..11 => Op::Outro.over([node, self.beside(above)]),
                11 => Op::Outro.over([self.node(0, false), node]),
                _ => self.bystander(node, above),
            };
        }
        node
    }

    /// A timer under two pauses that begin and end in any order.
    fn twice_paused(&mut self) -> Node {
        let timer = match self.dice.below(3) {
            0 => self.drift().over([Op::Idle.leaf()]),
            _ => Op::Forever.over([Op::Sequence.over([self.wait(), self.task(true).leaf()])]),
        };
        let flags = self.scope.names.iter().filter(|name| name.1 == Ty::Bool).take(2);
        flags.cloned().collect::<Vec<_>>().into_iter().fold(timer, |node, flag| {
            let cond = Expr::Name(flag.0.clone());
            self.scope.used.extend(vec![flag; 6]);
            Op::Pause { cond }.over([self.activity(), node])
        })
    }

    /// A condition that changes often, and is true a quarter of the time.
    fn seldom(&mut self) -> Expr {
        let (first, second) = (self.read(Ty::Bool), self.condition());
        Expr::Binary("&&", first.into(), second.into())
    }

    fn mostly(&mut self) -> Expr {
        Expr::Unary("!", self.seldom().into())
    }

    /// A second child, for a layer with so many above it.
    fn beside(&mut self, above: usize) -> Node {
        match self.dice.below(8) {
            0 => self.interruptions(above.min(2)),
            1 | 2 => Op::Outro.over([self.activity(), self.activity()]),
            _ => self.activity(),
        }
    }

    fn winding(&mut self, main: Node, above: usize) -> Node {
        match self.dice.below(8) {
            0 | 1 => {
                Op::When { cond: self.mostly(), until: self.maybe(35, Self::seldom) }.over([main])
            }
            2 | 3 => Op::Watch { value: self.any_expr(0) }.over([main]),
            4 => {
                let mut children = vec![main];
                children.extend(self.maybe(70, |g| g.beside(above)));
                Op::Switch { value: self.mostly(), cases: vec![true.into()] }.over(children)
            }
            _ => {
                let rival = match self.dice.percent(70) {
                    true => {
                        Op::When { cond: self.seldom(), until: None }.over([self.beside(above)])
                    }
                    false => self.gated(0, false),
                };
                self.chooser([rival, main])
            }
        }
    }

    /// A node that interrupts nothing gracefully, but has something to keep or to lose.
    fn bystander(&mut self, main: Node, above: usize) -> Node {
        match self.dice.below(20) {
            0 | 1 => Op::Commit.over([main]),
            2 => Op::Finally.over([main, self.node(0, true)]),
            3 => self.cooldown().over([main]),
            4 | 5 => self.claim(|_| main),
            6 | 7 => self.drift().over([main]),
            8 | 9 => self.timeout().over([main]),
            10 => self.service().over([self.node(0, true), main]),
            11 | 12 => {
                let is_sequence = self.dice.percent(50);
                let cond = if is_sequence { self.mostly() } else { self.seldom() };
                let first =
                    if self.dice.percent(60) { Op::Check { cond }.leaf() } else { self.quiet() };
                self.reactive(is_sequence).over([first, main])
            }
            13 | 14 => self
                .dice
                .pick(&[Op::Forever, Op::Forever, Op::Once, Op::Once, Op::Invert])
                .over([main]),
            15 | 16 => {
                let file = self.part(false, |g| {
                    g.scope.node_params.push(false);
                    let given = Op::Given { index: 0 }.leaf();
                    if g.dice.percent(50) { g.winding(given, 0) } else { g.bystander(given, 0) }
                });
                self.call(file).over([main])
            }
            _ => {
                let mut children = [main, self.beside(above)];
                children.rotate_left(self.dice.below(2));
                let all = Op::Parallel { need: None };
                let ops = [all.clone(), all, Op::Race, Op::Sequence, Op::MemorySequence];
                self.dice.pick(&ops).over(children)
            }
        }
    }

    pub(super) fn activity(&mut self) -> Node {
        match self.dice.below(20) {
            0..8 => self.task(false).leaf(),
            8..12 => self.wait(),
            12 | 13 => Op::Idle.leaf(),
            14 => Op::Yield.leaf(),
            15 => Op::Commit.over([self.wait()]),
            16 => self.subtree(0, false),
            _ => self.node(0, false),
        }
    }
}
