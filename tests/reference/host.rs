//! A game that follows a script on the real runtime, through the public API alone.

use std::io;
use std::path::Path;
use std::rc::Rc;

use ronwood::{
    AgentId, Checkpoint, Context, Direction, Entity, Error, ErrorKind, In, Out, Output, Port,
    Progress, Runtime, Signature, Spawn, Task, Tasks, Ticket, Tree, Type, Value, Variants,
};

use crate::ast::{Program, Ty};
use crate::dice::Dice;
use crate::edit::edited;
use crate::generate::{Case, Step};
use crate::print;
use crate::seen::{Looks, Said, Seen};
use crate::tape::Tape;
use crate::tasks::{Absent, Call, Phase, TASKS, TaskDef};

/// What tasks tell the game.
#[derive(Default)]
pub struct World {
    /// Each call, with its ticket if the task is lasting.
    pub calls: Vec<(Call, Option<Ticket>)>,
    /// If set, tasks are faulty: they count their calls here, where no checkpoint reaches.
    pub stray_count: Option<u32>,
    pub tape: Option<Tape>,
    /// Whether tasks that would sleep or park ask for every tick.
    pub polls: bool,
}

struct Scripted {
    def: &'static TaskDef,
    inputs: Vec<In<Value>>,
    outputs: Vec<Option<Out<Value>>>,
}

impl Scripted {
    fn declare(def: &'static TaskDef) -> (Signature, Self) {
        let mut signature = Signature::new(def.name);
        let mut task = Self { def, inputs: Vec::new(), outputs: Vec::new() };
        for port in def.ports {
            let typed = Port::new(port.name).with_type(engine_type(port.ty));
            let declared = match port.absent {
                Absent::Refused => typed,
                Absent::Optional => typed.optional(),
                Absent::Number(default) => typed.with_default(default),
                Absent::Key(key) => typed.with_key(key),
            };
            let (input, output) = match port.direction {
                Direction::In => (Some(signature.input(declared)), None),
                Direction::Out => (None, Some(signature.output(declared))),
                Direction::InOut => {
                    let (input, output) = signature.in_out(declared);
                    (Some(input), Some(output))
                }
            };
            task.inputs.extend(input);
            task.outputs.push(output);
        }
        (signature, task)
    }

    fn call(
        &self,
        phase: Phase,
        calls: &mut u32,
        cx: &mut Context<'_>,
        world: &mut World,
    ) -> Progress {
        let (own, ticket) = (cx.random(), cx.ticket());
        let draw = world
            .tape
            .as_mut()
            .map_or(Some(own), |tape| tape.draw(ticket, self.def.name, phase, own));
        let (mut answer, writes) =
            draw.map_or((Progress::Running, Vec::new()), |draw| self.def.answer(draw));
        if world.polls && matches!(answer, Progress::Park | Progress::Sleep(_)) {
            answer = Progress::Running;
        }
        let calls = world.stray_count.as_mut().unwrap_or(calls);
        let call = Call {
            agent: cx.entity().0 as usize,
            task: self.def.name,
            phase,
            earlier: *calls,
            now: cx.now(),
            dt: cx.dt(),
            inputs: self.inputs.iter().map(|&port| (cx.get(port), cx.changed(port))).collect(),
            answer,
        };
        *calls += 1;
        world.calls.push((call, (!self.def.is_instant()).then(|| cx.ticket())));
        for (port, value) in writes {
            cx.set(self.outputs[port].unwrap(), value);
        }
        answer
    }
}

impl Task<World> for Scripted {
    type State = u32;

    fn start(&self, calls: &mut u32, cx: &mut Context<'_>, world: &mut World) -> Progress {
        self.call(Phase::Start, calls, cx, world)
    }

    fn update(&self, calls: &mut u32, cx: &mut Context<'_>, world: &mut World) -> Progress {
        self.call(Phase::Update, calls, cx, world)
    }

    fn halt(&self, calls: &mut u32, cx: &mut Context<'_>, world: &mut World) {
        self.call(Phase::Halt, calls, cx, world);
    }
}

fn engine_type(ty: Ty) -> Type {
    match ty {
        Ty::Bool => Type::Bool,
        Ty::Int => Type::Int,
        Ty::Float => Type::Float,
        Ty::Text => Type::Text,
        Ty::Vec3 => Type::Vec3,
        Ty::Entity => Type::Entity,
        Ty::Place => Type::Place,
        Ty::Enum(all) => Type::Enum(Variants::new(all.iter().copied())),
        Ty::List(element) => Type::List(Box::new(engine_type(*element))),
    }
}

pub fn scripted_tasks() -> Tasks<World> {
    let mut tasks = Tasks::<World>::new();
    for def in TASKS {
        let (signature, task) = Scripted::declare(def);
        if def.is_instant() {
            tasks.instant(signature, move |cx, world| task.call(Phase::Start, &mut 0, cx, world));
        } else {
            tasks.lasting(signature, task);
        }
    }
    tasks
}

pub fn load(program: &Program, style: u64) -> Result<Tree, Error> {
    let files = print::files(program, style);
    Tree::load_from(print::MAIN, scripted_tasks().signatures(), |path: &Path| {
        let file = files.iter().find(|(name, _)| path == Path::new(name));
        file.map(|(_, text)| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    })
}

pub fn loadable_edit(program: &Program, dice: &mut Dice) -> (Program, Tree) {
    let attempt = |_| {
        let program = edited(program, dice);
        load(&program, dice.roll()).ok().map(|tree| (program, tree))
    };
    (0..100).find_map(attempt).expect("most edits load")
}

/// What the game remembers of one agent.
#[derive(Clone)]
pub struct Handle {
    pub id: AgentId,
    /// Every lasting run so far, ended or not.
    pub tickets: Vec<(Ticket, &'static TaskDef)>,
}

pub struct Host {
    pub runtime: Runtime<World>,
    pub world: World,
    pub program: Rc<Program>,
    pub tree: Tree,
    pub agents: Vec<Handle>,
}

/// A checkpoint, with what the game itself has to roll back.
#[derive(Clone)]
pub struct Mark {
    checkpoint: Checkpoint,
    program: Rc<Program>,
    tree: Tree,
    agents: Vec<Handle>,
}

impl Host {
    pub fn new(program: &Program, style: u64) -> Result<Self, Error> {
        Ok(Self {
            runtime: Runtime::new(scripted_tasks()),
            world: World::default(),
            program: program.clone().into(),
            tree: load(program, style)?,
            agents: Vec::new(),
        })
    }

    pub fn with_budget(case: &Case) -> Self {
        let mut host = Self::new(&case.program, case.seed).unwrap();
        host.runtime.set_budget(case.budget());
        host
    }

    pub fn step(&mut self, step: &Step) -> Seen {
        let refused = self.apply(step).is_none();
        Seen { refused, ..self.look() }
    }

    /// `None` if the step names an agent or a run that is not there.
    pub fn apply(&mut self, step: &Step) -> Option<()> {
        let Self { runtime, world, tree, agents, .. } = self;
        let id = |agent: usize| agents.get(agent).map(|handle| handle.id);
        let run = |agent: usize, back| agents.get(agent)?.tickets.iter().rev().nth(back).copied();
        let result = match *step {
            Step::Spawn { seed, interval, ref keys } => {
                let options = Spawn::new().entity(Entity(agents.len() as u64)).seed(seed);
                let options =
                    keys.iter().fold(options.interval(interval), |options, (key, value)| {
                        options.key(key.as_str(), value.clone())
                    });
                runtime.spawn(tree, options).map(|id| agents.push(Handle { id, tickets: vec![] }))
            }
            Step::Set { agent, ref key, ref value } => {
                runtime.set(id(agent)?, key.as_str(), value.clone())
            }
            Step::Clear { agent, ref key } => runtime.clear(id(agent)?, key.as_str()),
            Step::Send { agent, ref event, ref payload } => {
                runtime.send(id(agent)?, event, payload.clone())
            }
            Step::Finish { agent, back, succeeded, writes } => {
                let (ticket, task) = run(agent, back)?;
                let outputs = task.writes(&mut Dice::new(writes)).into_iter();
                let outputs = outputs.map(|(port, value)| (task.ports[port].name, value));
                runtime.finish_with(ticket, succeeded, outputs)
            }
            Step::Wake { agent, back } => runtime.wake(run(agent, back)?.0),
            Step::Reset { agent } => runtime.reset(id(agent)?, world),
            Step::Despawn { agent } => runtime.despawn(id(agent)?, world),
            Step::Reload { edits } => {
                let (program, tree) = loadable_edit(&self.program, &mut Dice::new(edits));
                self.reload(program, tree);
                Ok(())
            }
            Step::Tick(dt) => runtime.tick(dt, world),
            Step::TickAlone { agent, dt } => {
                runtime.advance(dt).unwrap();
                runtime.tick_agent(id(agent)?, world)
            }
        };
        result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Stale, "{error}")).ok()
    }

    pub fn reload(&mut self, program: Program, tree: Tree) {
        self.runtime.reload(&self.tree, &tree, &mut self.world).unwrap();
        (self.program, self.tree) = (program.into(), tree);
    }

    pub fn mark(&self) -> Mark {
        let checkpoint = self.runtime.checkpoint().unwrap();
        Mark {
            checkpoint,
            program: self.program.clone(),
            tree: self.tree.clone(),
            agents: self.agents.clone(),
        }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.runtime.rollback(&mark.checkpoint).unwrap();
        (self.program, self.tree, self.agents) = (mark.program, mark.tree, mark.agents);
    }

    /// Takes what has happened since the last look.
    pub fn look(&mut self) -> Seen {
        let mut seen = Seen::default();
        for (call, ticket) in self.world.calls.drain(..) {
            if let Some(ticket) = ticket.filter(|_| call.phase == Phase::Start) {
                let task = TASKS.iter().find(|task| task.name == call.task).unwrap();
                self.agents[call.agent].tickets.push((ticket, task));
            }
            seen.calls.push(call);
        }
        for output in self.runtime.drain() {
            let (id, text, value) = match output {
                Output::Emit { agent, name, value, .. } => (agent, name.to_string(), value),
                Output::Log { agent, text, .. } => (agent, text.to_string(), Value::Unset),
                other => panic!("the runtime reported {other:?}"),
            };
            let agent = self.agents.iter().position(|handle| handle.id == id).unwrap();
            seen.outputs.push(Said { agent, text, value });
        }
        seen.agents = self.agents.iter().map(|handle| self.looks(handle.id).ok()).collect();
        seen
    }

    fn looks(&self, id: AgentId) -> Result<Looks, Error> {
        let keys = self.program.keys().map(|key| self.runtime.get::<Value>(id, key).unwrap());
        Ok(Looks {
            status: self.runtime.status(id)?,
            branches: self.runtime.active_branches(id)?.iter().map(ToString::to_string).collect(),
            keys: keys.collect(),
        })
    }
}
