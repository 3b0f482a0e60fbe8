//! What agents do together. Pools, elements and events are few, so that agents compete for them.

use ronwood::{Direction, Value};

use super::{Generator, PAYLOADS, event_name};
use crate::ast::{Expr, Key, MOOD, Node, Op, Ty};

impl Generator {
    /// Makes some of the keys that the tree uses shared ones.
    pub(super) fn share_keys(&mut self, keys: &mut [Key]) {
        let percent = if self.social { 40 } else { 15 };
        for key in keys {
            key.shared =
                self.scope.used.iter().any(|used| used.0 == key.name) && self.beyond(percent);
        }
    }

    pub(super) fn tell(&mut self) -> Op {
        let first = self.within.handler.map_or(0, |at| at + 1);
        if self.within.each || first == PAYLOADS.len() {
            return Op::Success;
        }
        let at = self.dice.between(first, PAYLOADS.len() - 1);
        let ty = if self.dice.percent(75) { PAYLOADS[at] } else { self.maybe(80, Self::ty) };
        let to = match self.within.handler {
            // A crowd that answered each other would fill its queues.
            Some(_) => Some(Expr::Name("self".into())),
            None => self.maybe(30, |g| g.argument(Ty::Entity)),
        };
        Op::Tell { event: event_name(at), payload: ty.map(|ty| self.expr(ty, 0)), to }
    }

    pub(super) fn claim(&mut self, child: impl FnOnce(&mut Self) -> Node) -> Node {
        let pool = self.amount(Ty::Text, &["rex", "rex", "rex", "é"]);
        let ints = |ints: &[i64]| Expr::Literal(Value::List(ints.iter().copied().collect()));
        let (element, from) = match self.dice.below(10) {
            0..4 => {
                (Ty::Int, ints(self.dice.pick(&[&[1][..], &[1], &[1, 2], &[2, 1], &[0, 1, 2]])))
            }
            4 => (
                Ty::Int,
                Expr::Call(
                    "if",
                    vec![
                        self.condition(),
                        self.expr(Ty::List(&Ty::Int), 1),
                        Expr::List(vec![self.expr(Ty::Int, 1)]),
                    ],
                ),
            ),
            5 => (Ty::Text, Expr::List(vec![Expr::Literal("Calm".into())])),
            _ => {
                let element =
                    self.dice.pick(&[Ty::Int, Ty::Int, Ty::Float, Ty::Entity, Ty::Vec3, MOOD]);
                (element, self.expr(Self::list_of(element).unwrap(), 1))
            }
        };
        let item = self.maybe(50, |g| g.name(element, Direction::Out));
        let everyone = self.maybe(30, |g| g.amount(Ty::Bool, &[true, true, false]));
        let mut children = vec![child(self)];
        children.extend(self.maybe(50, |g| match g.dice.below(5) {
            0 => Op::Yield.leaf(),
            1 => g.wait(),
            2 => Op::Outro.over([g.task(false).leaf(), g.wait()]),
            3 => Op::Sequence.over([g.node(1, false), Op::Idle.leaf()]),
            _ => g.task(false).leaf(),
        }));
        Op::Claim { pool, from, item, everyone }.over(children)
    }

    /// Rounds of claiming, among tells and writes, with interruptions above and below.
    pub(super) fn cooperation(&mut self) -> Node {
        let mut node = self.claim(|g| {
            let work = if g.dice.percent(25) { g.claim(Self::activity) } else { g.activity() };
            Op::Sequence.over([g.news(), work])
        });
        for _ in 0..self.dice.below(4) {
            node = match self.dice.below(9) {
                0 => Op::Pause { cond: self.condition() }.over([self.activity(), node]),
                1 => Op::Watch { value: self.any_expr(0) }.over([node]),
                2 => self.chooser_over(node),
                3 => Op::Finally.over([node, self.news()]),
                4 => self.service().over([self.news(), node]),
                5 => Op::Parallel { need: None }.over([node, self.claim(|g| g.interruptions(1))]),
                6 => Op::Parallel { need: None }.over([self.interruptions(2), node]),
                7 => self.drift().over([node]),
                _ => Op::Forever.over([node]),
            };
        }
        if self.dice.percent(30) {
            // A draw tells one teller from another.
            let key = self.name(Ty::Float, Direction::InOut);
            let [min, max] = [0.0, 1.0].map(|bound| Expr::Literal(bound.into()));
            let payload = Some(Expr::Name(key.clone()));
            let tell = Op::Tell { event: event_name(1), payload, to: None };
            let run = Op::Sequence.over([Op::Roll { key, min, max }.leaf(), tell.leaf()]);
            node = self.service().over([run, node]);
        }
        node
    }

    fn chooser_over(&mut self, node: Node) -> Node {
        let rival = Op::When { cond: self.condition(), until: None }.over([self.activity()]);
        self.chooser([rival, node])
    }

    /// An instant node that others may hear of.
    fn news(&mut self) -> Node {
        let ty = self.dice.pick(&[Ty::Bool, Ty::Int, Ty::Int, Ty::Float]);
        let op = match self.dice.below(3) {
            0 => self.tell(),
            _ => Op::Set { key: self.name(ty, Direction::Out), value: self.argument(ty) },
        };
        Op::AlwaysSucceed.over([op.leaf()])
    }
}
