//! Seeded, well-typed trees and the scripts that drive them.
//!
//! Values come from small domains and a tree leans on a few keys, so conditions flip often and one
//! node's write is likely to be another's input.

mod expr;
mod group;
mod interruption;
mod motif;
mod node;
mod script;

use ronwood::{Direction, Entity, Value};

use crate::ast::Vocabulary::{self, Basic, Full};
use crate::ast::{Event, Expr, File, GEAR, Key, MOOD, Node, Op, Param, Program, Ty};
use crate::dice::{Dice, mix};
pub use script::Step;

/// Every file declares these, so a subtree's private keys have the names of its caller's.
const KEYS: &[(&str, Ty)] = &[
    ("a", Ty::Bool),
    ("n", Ty::Int),
    ("b", Ty::Bool),
    ("c", Ty::Bool),
    ("m", Ty::Int),
    ("f", Ty::Float),
    ("length", Ty::Float),
    ("word", Ty::Text),
    ("spot", Ty::Vec3),
    ("home", Ty::Vec3),
    ("foe", Ty::Entity),
    ("mood", MOOD),
    ("temper", MOOD),
    ("gear", GEAR),
    ("ints", Ty::List(&Ty::Int)),
    ("floats", Ty::List(&Ty::Float)),
    ("foes", Ty::List(&Ty::Entity)),
    ("path", Ty::List(&Ty::Vec3)),
    ("moods", Ty::List(&MOOD)),
    ("words", Ty::List(&Ty::Text)),
];

/// The payloads that most trees give their events, so that what one tells fits another.
const PAYLOADS: [Option<Ty>; 3] = [None, Some(Ty::Float), Some(Ty::Int)];

/// The parameter that is never given a `filter` or a `rank`, and so can be read within one.
const FLAT_PARAM: &str = "p0";

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    /// One, except in a case of [`Case::group`].
    pub programs: Vec<Program>,
    pub script: Vec<Step>,
}

impl Case {
    /// A few agents of one tree. One case in four is basic, so that the common nodes still meet often.
    pub fn new(seed: u64) -> Self {
        Self::of_one_tree(seed, if mix(!seed).is_multiple_of(4) { Basic } else { Full })
    }

    pub fn basic(seed: u64) -> Self {
        Self::of_one_tree(seed, Basic)
    }

    fn of_one_tree(seed: u64, vocabulary: Vocabulary) -> Self {
        let mut generator = Generator::new(Dice::new(seed), vocabulary, false);
        let programs = vec![generator.program()];
        Self { seed, script: generator.script(&programs), programs }
    }

    /// Agents of several trees that share, tell and claim much, in a few groups.
    pub fn group(seed: u64) -> Self {
        let mut generator = Generator::new(Dice::new(mix(seed)), Full, true);
        let programs: Vec<_> =
            (0..generator.dice.between(1, 3)).map(|_| generator.program()).collect();
        Self { seed, script: generator.script(&programs), programs }
    }

    /// The plain walk has no budget, since it does not know who sleeps. Other checks use this one.
    pub fn budget(&self) -> Option<usize> {
        self.seed.is_multiple_of(3).then_some(1 + self.seed as usize % 2)
    }

    /// The case with edits of the tree reloaded now and then.
    pub fn with_reloads(mut self) -> Self {
        let mut dice = Dice::new(!self.seed);
        for _ in 0..dice.between(1, 5) {
            let at = dice.between(1, self.script.len());
            self.script.insert(at, Step::Reload { edits: dice.roll() });
        }
        self
    }

    /// The case with single agents saved, and restored onto themselves or onto others.
    pub fn with_restores(mut self) -> Self {
        let mut dice = Dice::new(mix(!self.seed));
        for _ in 0..dice.between(2, 8) {
            let (agent, at) = (dice.below(4), dice.between(1, self.script.len()));
            let later = self.script.len().min(at + dice.below(20));
            let onto = if dice.percent(70) { agent } else { dice.below(4) };
            self.script.insert(later, Step::RestoreAgent { agent: onto, saved: agent });
            self.script.insert(at, Step::Save { agent });
        }
        self
    }

    /// The case with agents paused, slowed and sped up.
    pub fn with_time_scales(mut self) -> Self {
        let mut dice = Dice::new(mix(self.seed));
        for _ in 0..dice.below(10) {
            let (agent, scale) = (dice.below(3), dice.pick(&[0.0, 0.3, 1.0, 1.0, 2.5]));
            self.script.insert(dice.between(1, self.script.len()), Step::Scale { agent, scale });
        }
        self
    }

    /// The case with more agents, spawned among those that the script names.
    pub fn crowded(mut self, more: usize) -> Self {
        let mut dice = Dice::new(!self.seed);
        for _ in 0..more {
            let (seed, interval) = (dice.roll(), dice.pick(&[1, 1, 2]));
            let tree = seed as usize % self.programs.len();
            let spawn = Step::Spawn { tree, group: 0, seed, interval, keys: Vec::new() };
            self.script.insert(dice.below(10), spawn);
        }
        self
    }
}

fn event_name(at: usize) -> String {
    format!("Ev{at}")
}

/// A value that a key of this type can hold.
pub fn value(dice: &mut Dice, ty: Ty) -> Value {
    if matches!(ty, Ty::Vec3 | Ty::Entity) && dice.percent(20) {
        return Value::Unset;
    }
    defined_value(dice, ty)
}

fn defined_value(dice: &mut Dice, ty: Ty) -> Value {
    match ty {
        Ty::Bool => dice.percent(50).into(),
        Ty::Int if dice.percent(2) => dice.pick(&[i64::MAX, -i64::MAX, 1 << 32]).into(),
        Ty::Int => dice.pick(&[-1, 0, 0, 1, 1, 2, 3]).into(),
        Ty::Float if dice.percent(2) => dice.pick(&[3e38_f32, -0.0, 1e-30]).into(),
        Ty::Float => dice.pick(&[-1.0_f32, 0.0, 0.1, 0.25, 0.5, 1.0, 2.0]).into(),
        Ty::Text => dice.pick(&["", "rex", "é", "rex é"]).into(),
        Ty::Vec3 | Ty::Place => dice.pick(&[[0.0; 3], [1.0, 0.0, 2.0], [-3.0, 0.5, 4.0]]).into(),
        Ty::Entity => Entity(dice.pick(&[0, 1, 7, u64::MAX])).into(),
        Ty::Enum(all) => Value::Enum(dice.pick(all).into()),
        Ty::List(element) => {
            Value::List((0..dice.below(4)).map(|_| defined_value(dice, *element)).collect())
        }
    }
}

struct Generator {
    dice: Dice,
    scope: Scope,
    /// The files made so far, each with whether it is instant.
    parts: Vec<(File, bool)>,
    /// Rolls that this tree repeats when it picks a node, so that rare nodes meet each other.
    favoured: Vec<u64>,
    /// A narrow tree has little but its favoured nodes, and simple conditions on very few keys.
    narrow: bool,
    vocabulary: Vocabulary,
    /// Whether the trees lean on what agents do together.
    social: bool,
    within: Within,
}

/// What stands above the node or the expression being made, in whatever file.
#[derive(Clone, Copy, Default)]
struct Within {
    /// It may hold no other `Each`. It gets no `Push` or `Tell` either, which would multiply.
    each: bool,
    /// The number of the event. A handler tells only later ones, so that telling dies down.
    handler: Option<usize>,
    /// No `filter` or `rank` may stand here, nor a parameter that could be given one.
    flat: bool,
    /// The type of the element, in the last argument of a `filter` or a `rank`.
    element: Option<Ty>,
}

/// What the file being made can name.
#[derive(Default)]
struct Scope {
    names: Vec<(String, Ty, Direction)>,
    /// Every use of a name so far. Picking from here makes the used ones likelier still.
    used: Vec<(String, Ty, Direction)>,
    events: Vec<String>,
    payload: Option<Ty>,
    /// Each with whether it is instant.
    branches: Vec<(Node, bool)>,
    node_params: Vec<bool>,
}

impl Generator {
    fn new(mut dice: Dice, vocabulary: Vocabulary, social: bool) -> Self {
        let (favoured, narrow) = ((0..3).map(|_| dice.roll()).collect(), dice.percent(60));
        let (scope, parts, within) = Default::default();
        Self { dice, scope, parts, favoured, narrow: narrow || social, vocabulary, social, within }
    }

    /// Whether to use something beyond the basic vocabulary here. A basic case rolls no dice for it.
    fn beyond(&mut self, percent: usize) -> bool {
        self.vocabulary == Full && self.dice.percent(percent)
    }

    fn within<T>(&mut self, within: Within, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.within, within);
        let made = make(self);
        self.within = outer;
        made
    }

    /// Each further program leans on the keys that the earlier ones have used.
    fn program(&mut self) -> Program {
        let mut main = self.main_file();
        self.share_keys(&mut main.keys);
        let parts = self.parts.drain(..).map(|(file, _)| file).collect();
        Program { main, parts, vocabulary: self.vocabulary }
    }

    fn main_file(&mut self) -> File {
        self.scope.names.clear();
        let mut keys = self.declare_keys();
        self.scope.used.retain(|name| self.scope.names.contains(name));
        let events = self.dice.between(if self.social { 2 } else { 0 }, PAYLOADS.len());
        self.scope.events = (0..events).map(event_name).collect();
        let depth = self.dice.between(1, 4);
        let body = if self.social {
            self.cooperation()
        } else if self.beyond(55) {
            self.interruptions(depth + 3)
        } else if self.dice.percent(30) {
            self.motif()
        } else {
            self.node(depth, false)
        };
        // A root that ends starts again on every tick, which would hide a missed wake-up.
        let mut root = match self.dice.below(6) {
            0 => Op::Priority.over([body, self.node(2, false), Op::Idle.leaf()]),
            1 => Op::Priority.over([self.node(2, false), body, Op::Idle.leaf()]),
            2 => {
                Op::Forever.over([Op::Sequence.over([Op::AlwaysSucceed.over([body]), self.wait()])])
            }
            3 => Op::Parallel { need: None }.over([self.restarting(body), {
                let other = self.node(2, false);
                self.restarting(other)
            }]),
            _ => body,
        };
        if !self.social && self.dice.percent(15) {
            root = self.widen(&mut keys, root);
        }
        let events = (0..self.scope.events.len()).map(|at| self.event(at)).collect();
        let branches = self.scope.branches.drain(..).map(|(node, _)| node).collect();
        File { params: Vec::new(), node_params: Vec::new(), keys, events, branches, root }
    }

    fn wait(&mut self) -> Node {
        let seconds = Expr::Literal(self.dice.pick(&[0.3, 1.0, 2.0]).into());
        Op::Wait { seconds, jitter: None }.leaf()
    }

    fn restarting(&mut self, node: Node) -> Node {
        let value = self.any_expr(1);
        Op::Watch { value }
            .over([Op::Sequence.over([Op::AlwaysSucceed.over([node]), Op::Idle.leaf()])])
    }

    /// Adds more keys than a machine word has bits, and has the tree watch them all.
    fn widen(&mut self, keys: &mut Vec<Key>, root: Node) -> Node {
        let mut sums = Vec::new();
        for at in 0..self.dice.between(60, 140) {
            let name = format!("k{at}");
            sums.push(Expr::Name(name.clone()));
            keys.insert(self.dice.below(keys.len() + 1), Key::plain(&name, Ty::Int));
        }
        let mut watchers: Vec<Node> = sums
            .chunks(30)
            .map(|chunk| {
                let add = |sum, next| Expr::Binary("+", Box::new(sum), Box::new(next));
                let value = chunk.iter().cloned().reduce(add).unwrap();
                let emit = Op::Emit { name: "sum", value: None }.leaf();
                Op::Watch { value }.over([Op::Sequence.over([emit, Op::Idle.leaf()])])
            })
            .collect();
        watchers.insert(self.dice.below(watchers.len() + 1), root);
        Op::Race.over(watchers)
    }

    fn event(&mut self, at: usize) -> Event {
        let payload = if self.beyond(60) { PAYLOADS[at] } else { self.maybe(60, Self::ty) };
        self.scope.payload = payload;
        let mut run = self.within(Within { handler: Some(at), ..self.within }, |g| g.node(1, true));
        if let Some(ty) = payload {
            let (key, value) = (self.name(ty, Direction::Out), Expr::Name("event".into()));
            run = Op::Sequence.over([Op::Set { key, value }.leaf(), run]);
        }
        if self.social {
            // Shows the order in which events arrive.
            let value = payload.map(|_| Expr::Name("event".into()));
            run = Op::Sequence.over([Op::Emit { name: "heard", value }.leaf(), run]);
        }
        self.scope.payload = None;
        Event { name: event_name(at), payload, run }
    }

    fn declare_keys(&mut self) -> Vec<Key> {
        let mut names: Vec<&str> = KEYS.iter().map(|key| key.0).collect();
        if self.dice.percent(25) {
            // So that one name has different types in two files. Ports rely on the first two.
            names[2..].rotate_left(1);
        }
        let declare = |(name, &(usual, ty)): (&str, &(&str, Ty))| {
            self.scope.names.push((name.to_owned(), ty, Direction::InOut));
            let initial = self.initial(ty, 60);
            Key { initial, reversed: usual == "temper", ..Key::plain(name, ty) }
        };
        names.into_iter().zip(KEYS).map(declare).collect()
    }

    fn initial(&mut self, ty: Ty, percent: usize) -> Option<Value> {
        let possible = !matches!(ty, Ty::Enum(_) | Ty::List(_));
        (possible && self.dice.percent(percent)).then(|| defined_value(&mut self.dice, ty))
    }

    /// Makes a file to be called as a subtree, and gives its number.
    fn part(&mut self, instant: bool, root: impl FnOnce(&mut Self) -> Node) -> usize {
        let caller = std::mem::take(&mut self.scope);
        let keys = self.declare_keys();
        let params = (0..self.dice.below(4)).map(|at| self.param(at)).collect();
        let root = root(self);
        let own = std::mem::replace(&mut self.scope, caller);
        let branches = own.branches.into_iter().map(|(node, _)| node).collect();
        let (node_params, events) = (own.node_params, Vec::new());
        self.parts.push((File { params, node_params, keys, events, branches, root }, instant));
        self.parts.len() - 1
    }

    fn param(&mut self, at: usize) -> Param {
        let (name, ty) = (format!("p{at}"), self.ty());
        let direction =
            self.dice.pick(&[Direction::In, Direction::In, Direction::Out, Direction::InOut]);
        self.scope.used.extend(vec![(name.clone(), ty, direction); 3]);
        let default = self.initial(ty, if direction == Direction::In { 30 } else { 0 });
        Param { name, direction, ty, default: default.map(Expr::Literal) }
    }

    fn ty(&mut self) -> Ty {
        match self.dice.below(10) {
            0..9 if self.narrow => self.dice.pick(&[Ty::Bool, Ty::Bool, Ty::Int]),
            0..3 => self.dice.pick(&[Ty::Bool, Ty::Int]),
            3..7 if !self.scope.used.is_empty() => self.dice.pick(&self.scope.used).1,
            _ => self.dice.pick(KEYS).1,
        }
    }

    /// A key or parameter that can be read (`In`), written (`Out`) or both.
    fn name(&mut self, ty: Ty, access: Direction) -> String {
        let flat = self.within.flat;
        let fitting = |names: &[(String, Ty, Direction)]| -> Vec<_> {
            let allows = |has| has == access || has == Direction::InOut;
            let is_flat = |name: &str, has| has != Direction::In || name == FLAT_PARAM;
            let usable = names.iter().filter(|name| !flat || is_flat(&name.0, name.2));
            usable.filter(|name| name.1 == ty && allows(name.2)).cloned().collect()
        };
        let mut pool = fitting(&self.scope.used);
        if pool.is_empty() || self.dice.percent(if self.narrow { 15 } else { 30 }) {
            pool = fitting(&self.scope.names);
        }
        let chosen = self.dice.pick(&pool);
        self.scope.used.push(chosen.clone());
        chosen.0
    }

    fn maybe<T>(&mut self, percent: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.dice.percent(percent).then(|| make(self))
    }
}
