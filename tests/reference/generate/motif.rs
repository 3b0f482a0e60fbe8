//! Shapes in which an engine that sleeps is likeliest to miss something, and which chance alone
//! seldom builds.

use ronwood::Direction;

use super::Generator;
use crate::ast::{Expr, Node, Op, Ty};
use crate::tasks::{Manner, TASKS};

impl Generator {
    pub(super) fn motif(&mut self) -> Node {
        if self.beyond(50) {
            return self.interruptions(3);
        }
        match self.dice.below(8) {
            // Changes pass unseen during a `Commit`, and must count once it is over.
            0 | 1 => {
                let action =
                    if self.dice.percent(50) { self.wait() } else { self.task(false).leaf() };
                let after = self.dice.pick(&[Op::Idle, Op::Idle, Op::Failure]).leaf();
                let committed = Op::Sequence.over([Op::Commit.over([action]), after]);
                let rival = self.gated(0, false);
                self.chooser([rival, committed])
            }
            // One task is updated, halted and started again in one tick.
            2 => {
                let task = self.task_where(|task| TASKS[task].manner == Manner::Varies).leaf();
                let seconds = Expr::Literal(0.1.into());
                Op::Forever.over([Op::Race.over([task, Op::Wait { seconds, jitter: None }.leaf()])])
            }
            // What a node remembers changes its answer, although no key has changed.
            3 | 4 => {
                let (first, second) = (self.quiet(), self.quiet());
                let memory = self.dice.pick(&[Op::MemorySequence, Op::MemorySequence, Op::Once]);
                let is_sequence = self.dice.below(2) == 0;
                self.reactive(is_sequence)
                    .over([memory.over([first, second]), self.task(false).leaf()])
            }
            // A branch that fails through many gates, and interrupts when any of them opens.
            5 | 6 => {
                let options = [self.failing(3), self.task(false).leaf()];
                self.chooser(options)
            }
            // A gate that is another node's once the first has run.
            _ => {
                let once = Op::Once.over([self.quiet(), self.gated(0, false)]);
                let options =
                    [Op::Sequence.over([once, Op::Failure.leaf()]), self.task(false).leaf()];
                self.chooser(options)
            }
        }
    }

    fn failing(&mut self, depth: usize) -> Node {
        if depth == 0 {
            return Op::AlwaysFail.over([self.task(true).leaf()]);
        }
        let child = self.failing(depth - 1);
        match self.dice.below(9) {
            0 | 1 => Op::When { cond: self.condition(), until: None }.over([child]),
            2 | 3 => Op::Watch { value: self.any_expr(0) }.over([child]),
            4 | 5 => {
                self.dice.pick(&[Op::Selector, Op::Priority]).over([child, self.failing(depth - 1)])
            }
            6 => self.cooldown().over([child]),
            7 => self.service().over([self.node(0, true), child]),
            _ => self.dice.pick(&[Op::Finally, Op::Sequence]).over([child, self.node(0, true)]),
        }
    }

    /// A leaf that the engine need not run again while the keys stay the same.
    pub(super) fn quiet(&mut self) -> Node {
        match self.dice.below(5) {
            0 => Op::Set { key: self.name(Ty::Bool, Direction::Out), value: self.condition() },
            1 => return self.task(false).leaf(),
            _ => Op::Check { cond: self.condition() },
        }
        .leaf()
    }

    pub(super) fn chooser(&mut self, options: [Node; 2]) -> Node {
        if self.dice.percent(50) {
            return Op::Priority.over(options);
        }
        let number = |number: f32| Expr::Literal(number.into());
        let varying = Expr::Call("if", vec![self.condition(), number(2.0), number(0.0)]);
        let scores = vec![self.dice.pick(&[varying, number(2.0)]), number(1.0)];
        Op::Utility { scores, margin: None }.over(options)
    }
}
