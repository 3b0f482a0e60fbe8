//! A game that can run any tree. Its tasks and its own inputs follow a throw of the dice.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use ronwood::{
    AgentId, Context, Direction, Entity, In, Out, Output, Progress, Runtime, Signature, Signatures,
    Spawn, Task, Tasks, Ticket, Tree, Type, Value,
};

use crate::{repository, show, shown};

/// The tasks that the game has beside the standard ones.
pub const TASKS: &str = "tests/conformance/random/tasks.ron";

/// The dice, and the tickets that tasks have handed out.
#[derive(Default)]
pub struct Game {
    dice: u64,
    tickets: Vec<Ticket>,
}

impl Game {
    /// The same input gives the same throws.
    pub fn new(seed: usize) -> Self {
        Self { dice: seed as u64, tickets: Vec::new() }
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.dice >> 33) as usize % count
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    fn float(&mut self) -> f32 {
        self.pick(&[0.0, -0.0, 0.1, 0.5, 1.0, 2.0, -3.0, 1e-40, 1e20, f32::MAX, f32::MIN, f32::NAN])
    }

    fn value(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Bool => self.pick(&[false, true]).into(),
            Type::Int => self.pick(&[0, 1, 2, 3, -1, i64::MAX, i64::MIN]).into(),
            Type::Float => self.float().into(),
            Type::Text => self.pick(&["", "a", "é\n\"{"]).into(),
            Type::Enum(all) | Type::EnumWith(all) => self.pick(all.names()).into(),
            Type::List(of) => (0..self.below(4)).map(|_| self.value(of)).collect::<Vec<_>>().into(),
            _ if self.below(4) == 0 => Value::Unset,
            Type::Vec3 => [self.float(), 0.0, self.float()].into(),
            _ => Entity(self.pick(&[0, 1, u64::MAX])).into(),
        }
    }

    /// Ticks, and between ticks does what a game might.
    pub fn play(&mut self, runtime: &mut Runtime<Game>, ticks: usize) {
        let agents: Vec<AgentId> = runtime.agents().take(4).collect();
        for _ in 0..ticks {
            for &agent in &agents {
                self.meddle(runtime, agent);
            }
            let dt = Duration::from_millis(self.pick(&[0, 16, 100, 100, 100, 500, 3000]));
            if self.below(4) == 0 {
                // This leaves requests unsettled, for a snapshot to find.
                shown(runtime.advance(dt));
                agents.iter().rev().for_each(|&agent| _ = shown(runtime.tick_agent(agent, self)));
            } else {
                shown(runtime.tick(dt, self));
            }
            for output in runtime.drain() {
                if let Output::Problem { error, .. } = output {
                    black_box(error.to_string());
                }
            }
            for observation in runtime.observations().take(8) {
                black_box(observation.to_string());
            }
        }
    }

    fn meddle(&mut self, runtime: &mut Runtime<Game>, agent: AgentId) {
        let tree = runtime.tree(agent).unwrap().clone();
        if let Some((key, ty)) = tree.keys().nth(self.below(tree.keys().count() + 1)) {
            shown(runtime.set(agent, key, self.value(ty)));
        }
        if let Some((event, ty)) = tree.events().nth(self.below(2 * tree.events().count() + 1)) {
            shown(runtime.send(agent, event, ty.map(|ty| self.value(ty))));
        }
        match (self.below(4), self.tickets.pop()) {
            (0, Some(ticket)) => drop(shown(runtime.wake(ticket))),
            (1 | 2, Some(ticket)) => drop(shown(runtime.finish(ticket, self.below(2) == 0))),
            (_, ticket) => self.tickets.extend(ticket),
        }
        if self.below(16) == 0 {
            shown(runtime.set_group(agent, self.pick(&[0, 1, u64::MAX])));
        }
        black_box(runtime.active_branches(agent).unwrap());
    }
}

/// A task that reads every input, and answers as the dice say.
struct Whim {
    inputs: Vec<In<Value>>,
    outputs: Vec<(Out<Value>, Type)>,
}

impl Task<Game> for Whim {
    type State = u8;

    fn update(&self, calls: &mut u8, cx: &mut Context<'_>, game: &mut Game) -> Progress {
        *calls = calls.wrapping_add(1);
        for &input in &self.inputs {
            black_box((cx.get(input), cx.changed(input), cx.dt()));
        }
        for (output, ty) in &self.outputs {
            cx.set(*output, game.value(ty));
        }
        match game.below(9) {
            0..=2 => Progress::Success,
            3 => Progress::Failure,
            4 => {
                Progress::Sleep(game.pick(&[Duration::ZERO, Duration::from_secs(1), Duration::MAX]))
            }
            5 => {
                game.tickets.push(cx.ticket());
                Progress::Park
            }
            _ => Progress::Running,
        }
    }
}

static ALL_TASKS: LazyLock<Tasks<Game>> = LazyLock::new(|| {
    let mut tasks = Tasks::new();
    let own = Signatures::load(repository(TASKS)).unwrap();
    for model in Signatures::standard().iter().chain(own.iter()) {
        let mut signature = Signature::new(model.name());
        let mut whim = Whim { inputs: Vec::new(), outputs: Vec::new() };
        for port in model.ports() {
            let ty = port.value_type().clone();
            match port.direction() {
                Direction::In => whim.inputs.push(signature.input(port.clone())),
                Direction::Out => whim.outputs.push((signature.output(port.clone()), ty)),
                _ => whim.outputs.push((signature.in_out(port.clone()).1, ty)),
            }
        }
        if model.is_instant() {
            tasks.instant(signature, move |cx, game| whim.update(&mut 0, cx, game));
        } else {
            tasks.lasting(signature, whim);
        }
    }
    tasks
});

/// What trees are checked against.
pub fn signatures() -> &'static Signatures {
    ALL_TASKS.signatures()
}

/// A runtime with no agent.
pub fn runtime() -> Runtime<Game> {
    Runtime::new(ALL_TASKS.clone())
}

/// Takes two agents of `tree` through a short life, with a save and a reload in the middle of it.
pub fn live(tree: &Tree, seed: usize, ticks: usize) {
    show(tree.warnings());
    let (mut runtime, mut game) = (runtime(), Game::new(seed));
    let agent = runtime.spawn(tree, Spawn::new()).unwrap();
    runtime.spawn(tree, Spawn::new().entity(Entity(1))).unwrap();
    runtime.observe(agent, seed.is_multiple_of(2)).unwrap();
    game.play(&mut runtime, ticks);

    let (snapshot, hash) = (runtime.snapshot().unwrap(), runtime.state_hash());
    runtime.restore(&snapshot, &[]).unwrap();
    assert_eq!(runtime.state_hash(), hash, "a restore changes nothing");
    runtime.reload(tree, tree, &mut game).unwrap();
    game.play(&mut runtime, ticks / 2);
    runtime.despawn(agent, &mut game).unwrap();
}
