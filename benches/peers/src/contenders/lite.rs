//! behavior-tree-lite. Leaves reach the game through the tick's callback, which is faster than its
//! blackboard of hash maps, and answer yes with an empty box, which allocates nothing.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use behavior_tree_lite::BehaviorResult::{self, Fail, Running, Success};
use behavior_tree_lite::{
    BehaviorCallback, BehaviorNode, BehaviorNodeContainer as Node, Context, Registry,
};

use super::conditions::{
    ALERT, Condition, IsOpen, PULSE, crowd_tree, traverse_keys, traverse_tree,
};
use super::{Form, act, is_open};
use crate::workloads::crowd::Effects;
use crate::workloads::{Contender, asleep, crowd, traverse};

fn composite(registry: &Registry, kind: &str, children: Vec<Node>) -> Node {
    let mut node = Node::new_raw(registry.build(kind).unwrap());
    children.into_iter().for_each(|child| node.add_child(child).unwrap());
    node
}

fn answer(yes: bool) -> Option<Box<dyn Any>> {
    yes.then(|| Box::new(()) as _)
}

impl BehaviorNode for Condition {
    fn tick(&mut self, game: BehaviorCallback, _: &mut Context) -> BehaviorResult {
        if game(self).is_some() { Success } else { Fail }
    }
}

impl BehaviorNode for IsOpen {
    fn tick(&mut self, game: BehaviorCallback, _: &mut Context) -> BehaviorResult {
        if game(self).is_some() { Success } else { Fail }
    }
}

/// A branch's number. It runs until the game answers yes.
struct Task(u8);

impl BehaviorNode for Task {
    fn tick(&mut self, game: BehaviorCallback, _: &mut Context) -> BehaviorResult {
        if game(&self.0).is_some() { Success } else { Running }
    }
}

/// The library has no node that waits.
struct Wait {
    clock: Rc<Cell<Duration>>,
    until: Option<Duration>,
}

impl BehaviorNode for Wait {
    fn tick(&mut self, _: BehaviorCallback, _: &mut Context) -> BehaviorResult {
        let now = self.clock.get();
        if now < *self.until.get_or_insert_with(|| now + asleep::WAIT) {
            return Running;
        }
        self.until = None;
        Success
    }
}

pub struct Traverse(Vec<(Node, [i32; 7])>, Context);

impl Traverse {
    pub fn new() -> Self {
        let registry = Registry::default();
        let selector = |all| composite(&registry, "Fallback", all);
        let sequence = |all| composite(&registry, "Sequence", all);
        let agent =
            |n| (selector(traverse_tree(selector, sequence, Node::new_node)), traverse_keys(n));
        Self((0..traverse::AGENTS).map(agent).collect(), Context::default())
    }
}

impl Contender for Traverse {
    fn tick(&mut self, tick: u64) -> u64 {
        let mut checksum = 0;
        for (agent, (tree, keys)) in self.0.iter_mut().enumerate() {
            keys[PULSE] = traverse::pulse(tick);
            let mut game = |leaf: &dyn Any| answer(leaf.downcast_ref::<Condition>()?.holds(keys));
            checksum += traverse::result(agent, tree.tick(&mut game, &mut self.1) == Success);
        }
        checksum
    }
}

pub struct Crowd {
    form: Form,
    agents: Vec<(Node, [i32; 6])>,
    context: Context,
    effects: Effects,
}

impl Crowd {
    pub fn new(form: Form) -> Self {
        let registry = Registry::default();
        let [sequence, selector] = match form {
            Form::Reactive => ["ReactiveSequence", "ReactiveFallback"],
            Form::ByHand => ["Sequence", "Fallback"],
        };
        let agent = |agent| {
            let branches = crowd_tree(
                |all| composite(&registry, sequence, all),
                Node::new_node,
                |branch| Node::new_node(Task(branch)),
            );
            (composite(&registry, selector, branches), crowd::keys(agent))
        };
        let agents = (0..crowd::AGENTS).map(agent).collect();
        Self { form, agents, context: Context::default(), effects: Effects::default() }
    }
}

impl Contender for Crowd {
    fn tick(&mut self, tick: u64) -> u64 {
        for write in crowd::writes(tick) {
            let (tree, keys) = &mut self.agents[write.agent];
            keys[ALERT] = write.alert;
            if self.form == Form::ByHand {
                // The running task succeeds, which starts the tree over.
                tree.tick(&mut |_| answer(true), &mut self.context);
            }
        }
        for (agent, (tree, keys)) in self.agents.iter_mut().enumerate() {
            let mut game = |leaf: &dyn Any| {
                if let Some(&IsOpen(branch)) = leaf.downcast_ref() {
                    return answer(is_open(branch, keys));
                }
                act(&mut self.effects, *leaf.downcast_ref()?, agent);
                None
            };
            tree.tick(&mut game, &mut self.context);
        }
        self.effects.take()
    }
}

pub struct Asleep {
    trees: Vec<Node>,
    context: Context,
    clock: Rc<Cell<Duration>>,
}

impl Asleep {
    pub fn new() -> Self {
        let (registry, clock) = (Registry::default(), Rc::default());
        let tree = |_| {
            let wait = Node::new_node(Wait { clock: Rc::clone(&clock), until: None });
            composite(&registry, "Sequence", vec![wait, Node::new_node(Task(0))])
        };
        Self { trees: (0..asleep::AGENTS).map(tree).collect(), context: Context::default(), clock }
    }
}

impl Contender for Asleep {
    fn tick(&mut self, tick: u64) -> u64 {
        self.clock.update(|now| now + asleep::dt(tick));
        let mut checksum = 0;
        for (agent, tree) in (0..).zip(&mut self.trees) {
            let mut game = |_: &dyn Any| {
                asleep::stir(&mut checksum, agent);
                answer(true)
            };
            tree.tick(&mut game, &mut self.context);
        }
        checksum
    }
}
