//! bevy_behave, in its synchronous mode: otherwise each condition takes a frame. Only its own
//! schedule is run, and it has no reactive nodes, so the game interrupts a task when it writes.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_behave::prelude::*;

use super::conditions::{
    ALERT, Condition, IsOpen, PULSE, crowd_tree, traverse_keys, traverse_tree,
};
use super::is_open;
use crate::workloads::crowd::Effects;
use crate::workloads::{Contender, DT, asleep, crowd, traverse};

#[derive(Resource, Default)]
struct Checksum(u64);

#[derive(Component)]
struct Keys<const N: usize>([i32; N]);

fn app() -> App {
    let mut app = App::new();
    app.init_resource::<Time>().init_resource::<Checksum>();
    app.add_plugins(BehavePlugin::new(Update).with_synchronous());
    app
}

/// Runs a tick, and takes what it added to [`Checksum`].
fn run(world: &mut World, dt: Duration) -> u64 {
    world.flush();
    world.resource_mut::<Time>().advance_by(dt);
    world.run_schedule(Update);
    world.clear_trackers();
    std::mem::take(&mut world.resource_mut::<Checksum>().0)
}

fn composite(kind: Behave, children: Vec<Tree<Behave>>) -> Tree<Behave> {
    behave! { kind => { ...children } }
}

fn selector(children: Vec<Tree<Behave>>) -> Tree<Behave> {
    composite(Behave::Fallback, children)
}

fn sequence(children: Vec<Tree<Behave>>) -> Tree<Behave> {
    composite(Behave::Sequence, children)
}

fn trigger(value: impl Clone + Send + Sync + 'static) -> Tree<Behave> {
    Tree::new(Behave::trigger(value))
}

fn forever(child: Tree<Behave>) -> BehaveTree {
    BehaveTree::new(composite(Behave::Forever, vec![child]))
}

fn check(on: On<BehaveTrigger<Condition>>, keys: Query<&Keys<7>>, mut commands: Commands) {
    let ctx = on.ctx();
    let holds = on.inner().holds(&keys.get(ctx.behave_entity()).unwrap().0);
    commands.trigger(if holds { ctx.success() } else { ctx.failure() });
}

/// The root's share of the checksum. It is answered on the next tick, which holds the tree until
/// then without the cost of building it anew.
#[derive(Clone)]
struct Ended(u64);

#[derive(Resource, Default)]
struct Held(Vec<BehaveCtx>);

fn hold(on: On<BehaveTrigger<Ended>>, mut held: ResMut<Held>, mut checksum: ResMut<Checksum>) {
    checksum.0 += on.inner().0;
    held.0.push(*on.ctx());
}

pub struct Traverse(App, Vec<Entity>);

impl Traverse {
    pub fn new() -> Self {
        let mut app = app();
        app.init_resource::<Held>().add_observer(check).add_observer(hold);
        let spawn = |agent| {
            let ended = |succeeded| trigger(Ended(traverse::result(agent, succeeded)));
            let root = selector(traverse_tree(selector, sequence, trigger));
            let tree = forever(composite(Behave::IfThen, vec![root, ended(true), ended(false)]));
            app.world_mut().spawn((tree, Keys(traverse_keys(agent)))).id()
        };
        let agents = (0..traverse::AGENTS).map(spawn).collect();
        Self(app, agents)
    }
}

impl Contender for Traverse {
    fn tick(&mut self, tick: u64) -> u64 {
        let world = self.0.world_mut();
        for &agent in &self.1 {
            world.get_mut::<Keys<7>>(agent).unwrap().0[PULSE] = traverse::pulse(tick);
        }
        while let Some(ctx) = world.resource_mut::<Held>().0.pop() {
            world.trigger(ctx.success());
        }
        run(world, DT)
    }
}

fn check_branch(on: On<BehaveTrigger<IsOpen>>, keys: Query<&Keys<6>>, mut commands: Commands) {
    let ctx = on.ctx();
    let holds = is_open(on.inner().0, &keys.get(ctx.behave_entity()).unwrap().0);
    commands.trigger(if holds { ctx.success() } else { ctx.failure() });
}

/// A running task, which carries its agent's number to spare a look-up.
#[derive(Component, Clone)]
struct Task<const BRANCH: usize>(u64);

#[derive(Resource, Default)]
struct Game(Effects);

fn update<const BRANCH: usize>(tasks: Query<&Task<BRANCH>>, mut game: ResMut<Game>) {
    let effects = &mut game.0;
    tasks.iter().for_each(|task| effects.act::<BRANCH>(task.0));
}

pub struct Crowd(App, Vec<Entity>);

impl Crowd {
    pub fn new() -> Self {
        let mut app = app();
        let updates =
            (update::<0>, update::<1>, update::<2>, update::<3>, update::<4>, update::<5>);
        app.init_resource::<Game>().add_observer(check_branch);
        app.add_systems(Update, updates.after(BehaveSet));
        let spawn = |agent| {
            let number = agent as u64;
            let task = |branch| {
                Tree::new(match branch {
                    0 => Behave::spawn(Task::<0>(number)),
                    1 => Behave::spawn(Task::<1>(number)),
                    2 => Behave::spawn(Task::<2>(number)),
                    3 => Behave::spawn(Task::<3>(number)),
                    4 => Behave::spawn(Task::<4>(number)),
                    _ => Behave::spawn(Task::<5>(number)),
                })
            };
            let tree = forever(selector(crowd_tree(sequence, trigger, task)));
            app.world_mut().spawn((tree, Keys(crowd::keys(agent)))).id()
        };
        let agents = (0..crowd::AGENTS).map(spawn).collect();
        Self(app, agents)
    }
}

impl Contender for Crowd {
    fn tick(&mut self, tick: u64) -> u64 {
        let world = self.0.world_mut();
        for write in crowd::writes(tick) {
            let agent = self.1[write.agent];
            world.get_mut::<Keys<6>>(agent).unwrap().0[ALERT] = write.alert;
            // The running task is the tree's only child. Its success starts the tree over.
            if let Some(tasks) = world.get::<Children>(agent) {
                let ctx = *world.get::<BehaveCtx>(tasks[0]).unwrap();
                world.trigger(ctx.success());
            }
        }
        run(world, DT);
        world.resource_mut::<Game>().0.take()
    }
}

#[derive(Clone)]
struct Stir(u64);

fn stir(on: On<BehaveTrigger<Stir>>, mut checksum: ResMut<Checksum>, mut commands: Commands) {
    asleep::stir(&mut checksum.0, on.inner().0);
    commands.trigger(on.ctx().success());
}

/// `Behave::Wait` has its tree walked on every tick. One that awaits this trigger is not visited.
#[derive(Clone)]
struct Sleep(u64);

/// The sleepers, by deadline and agent.
#[derive(Resource, Default)]
struct Timers(BTreeMap<(Duration, u64), BehaveCtx>);

fn sleep(on: On<BehaveTrigger<Sleep>>, time: Res<Time>, mut timers: ResMut<Timers>) {
    timers.0.insert((time.elapsed() + asleep::WAIT, on.inner().0), *on.ctx());
}

fn wake(time: Res<Time>, mut timers: ResMut<Timers>, mut commands: Commands) {
    while let Some(first) = timers.0.first_entry().filter(|first| first.key().0 <= time.elapsed()) {
        commands.trigger(first.remove().success());
    }
}

pub struct Asleep(App);

impl Asleep {
    pub fn new() -> Self {
        let mut app = app();
        app.init_resource::<Timers>().add_observer(stir).add_observer(sleep);
        app.add_systems(Update, wake.before(BehaveSet));
        for agent in 0..asleep::AGENTS as u64 {
            app.world_mut()
                .spawn(forever(sequence(vec![trigger(Sleep(agent)), trigger(Stir(agent))])));
        }
        Self(app)
    }
}

impl Contender for Asleep {
    fn tick(&mut self, tick: u64) -> u64 {
        run(self.0.world_mut(), asleep::dt(tick))
    }
}
