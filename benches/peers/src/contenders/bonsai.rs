//! bonsai-bt.

use std::time::Duration;

use bonsai_bt::Behavior::{self, Action, Select, Sequence, Wait, WaitForever};
use bonsai_bt::{ActionArgs, BT, Event, RUNNING, Status, UpdateArgs};

use super::conditions::{
    ALERT, Condition, IsOpen, PULSE, crowd_tree, traverse_keys, traverse_tree,
};
use super::{Form, act, is_open};
use crate::workloads::crowd::Effects;
use crate::workloads::{Contender, DT, asleep, crowd, traverse};

impl Form {
    fn selector<A>(self, children: Vec<Behavior<A>>) -> Behavior<A> {
        Select(children).memory(self == Self::ByHand)
    }

    fn sequence<A>(self, children: Vec<Behavior<A>>) -> Behavior<A> {
        Sequence(children).memory(self == Self::ByHand)
    }
}

fn update(dt: Duration) -> Event {
    UpdateArgs { dt: dt.as_secs_f64() }.into()
}

fn answer(holds: bool, dt: f64) -> (Status, f64) {
    (if holds { Status::Success } else { Status::Failure }, dt)
}

pub struct Traverse(Vec<BT<Condition, [i32; 7]>>);

impl Traverse {
    pub fn new() -> Self {
        let form = Form::Reactive;
        let mut groups = traverse_tree(|all| form.selector(all), |all| form.sequence(all), Action);
        // A root that ends must be reset, which copies the tree. This one runs on instead.
        groups.push(WaitForever);
        let root = form.selector(groups);
        Self((0..traverse::AGENTS).map(|n| BT::new(root.clone(), traverse_keys(n))).collect())
    }
}

impl Contender for Traverse {
    fn tick(&mut self, tick: u64) -> u64 {
        let (event, mut checksum) = (update(DT), 0);
        for (agent, tree) in self.0.iter_mut().enumerate() {
            tree.blackboard_mut()[PULSE] = traverse::pulse(tick);
            let ended =
                tree.tick(&event, &mut |leaf, keys| answer(leaf.action.holds(keys), leaf.dt));
            checksum += traverse::result(agent, ended.unwrap().0 == Status::Success);
            if tree.is_finished() {
                tree.reset_bt();
            }
        }
        checksum
    }
}

#[derive(Clone, Copy)]
enum Leaf {
    Check(IsOpen),
    Task(u8),
}

pub struct Crowd {
    form: Form,
    trees: Vec<BT<Leaf, [i32; 6]>>,
    effects: Effects,
}

impl Crowd {
    pub fn new(form: Form) -> Self {
        let root = form.selector(crowd_tree(
            |all| form.sequence(all),
            |condition| Action(Leaf::Check(condition)),
            |branch| Action(Leaf::Task(branch)),
        ));
        let trees = (0..crowd::AGENTS).map(|n| BT::new(root.clone(), crowd::keys(n))).collect();
        Self { form, trees, effects: Effects::default() }
    }
}

impl Contender for Crowd {
    fn tick(&mut self, tick: u64) -> u64 {
        for write in crowd::writes(tick) {
            let tree = &mut self.trees[write.agent];
            tree.blackboard_mut()[ALERT] = write.alert;
            if self.form == Form::ByHand {
                tree.reset_bt();
            }
        }
        let event = update(DT);
        for (agent, tree) in self.trees.iter_mut().enumerate() {
            tree.tick(&event, &mut |leaf, keys| match *leaf.action {
                Leaf::Check(IsOpen(branch)) => answer(is_open(branch, keys), leaf.dt),
                Leaf::Task(branch) => {
                    act(&mut self.effects, branch, agent);
                    RUNNING
                }
            });
        }
        self.effects.take()
    }
}

pub struct Asleep(Vec<BT<(), ()>>);

impl Asleep {
    pub fn new() -> Self {
        let root = Sequence(vec![Wait(asleep::WAIT.as_secs_f64()), Action(())]);
        Self((0..asleep::AGENTS).map(|_| BT::new(root.clone(), ())).collect())
    }
}

impl Contender for Asleep {
    fn tick(&mut self, tick: u64) -> u64 {
        let (event, mut checksum) = (update(asleep::dt(tick)), 0);
        for (agent, tree) in (0..).zip(&mut self.0) {
            tree.tick(&event, &mut |leaf: ActionArgs<_, _>, ()| {
                asleep::stir(&mut checksum, agent);
                (Status::Success, leaf.dt)
            });
            if tree.is_finished() {
                tree.reset_bt();
            }
        }
        checksum
    }
}
