//! A game that follows a script on the real runtime, through the public API alone.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ronwood::tools::agent_ref;
use ronwood::{
    AgentId, Checkpoint, Context, Direction, Entity, Error, ErrorKind, In, Out, Output, Port,
    Progress, Runtime, Signature, Snapshot, Spawn, Task, Tasks, Ticket, Tree, Type, Value,
    Variants,
};

use crate::ast::{Program, Ty};
use crate::dice::Dice;
use crate::edit::edited;
use crate::generate::{Case, Step};
use crate::print;
use crate::seen::{Looks, Queued, Said, Seen};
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

/// A program as the engine has read it.
#[derive(Clone)]
pub struct Loaded {
    /// Which of a case's trees it is.
    number: usize,
    pub program: Rc<Program>,
    pub tree: Tree,
}

impl Loaded {
    /// Each tree but the first has a folder, so that a snapshot can tell them apart.
    pub fn new(number: usize, program: &Program, style: u64) -> Result<Self, Error> {
        let files = print::files(program, style);
        let folder = PathBuf::from_iter((number > 0).then(|| format!("tree{number}")));
        let read = |path: &Path| {
            let file = files.iter().find(|(name, _)| path == folder.join(name));
            file.map(|(_, text)| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
        };
        let tree = Tree::load_from(folder.join(print::MAIN), scripted_tasks().signatures(), read)?;
        Ok(Self { number, program: program.clone().into(), tree })
    }

    pub fn all(programs: &[Program], style: u64) -> Result<Vec<Self>, Error> {
        programs.iter().enumerate().map(|(at, program)| Self::new(at, program, style)).collect()
    }

    pub fn respelt(&self, style: u64) -> Self {
        Self::new(self.number, &self.program, style).unwrap()
    }

    pub fn edited(&self, dice: &mut Dice) -> Self {
        let attempt = |_| Self::new(self.number, &edited(&self.program, dice), dice.roll()).ok();
        (0..100).find_map(attempt).expect("most edits load")
    }
}

/// What the game remembers of one agent.
#[derive(Clone)]
pub struct Handle {
    pub id: AgentId,
    pub tree: usize,
    /// Every lasting run so far, ended or not.
    pub tickets: Vec<(Ticket, &'static TaskDef)>,
}

pub struct Host {
    pub runtime: Runtime<World>,
    pub world: World,
    pub trees: Vec<Loaded>,
    pub agents: Vec<Handle>,
    /// The last state saved of each agent.
    saves: BTreeMap<usize, Snapshot>,
}

/// A checkpoint, with what the game itself has to roll back.
#[derive(Clone)]
pub struct Mark {
    checkpoint: Checkpoint,
    trees: Vec<Loaded>,
    agents: Vec<Handle>,
    saves: BTreeMap<usize, Snapshot>,
}

impl Host {
    pub fn new(programs: &[Program], style: u64) -> Result<Self, Error> {
        Ok(Self {
            runtime: Runtime::new(scripted_tasks()),
            world: World::default(),
            trees: Loaded::all(programs, style)?,
            agents: Vec::new(),
            saves: BTreeMap::new(),
        })
    }

    pub fn with_budget(case: &Case) -> Self {
        let mut host = Self::new(&case.programs, case.seed).unwrap();
        host.runtime.set_budget(case.budget());
        host
    }

    pub fn step(&mut self, step: &Step) -> Seen {
        let refused = self.apply(step).is_none();
        Seen { refused, ..self.look() }
    }

    /// `None` if the step is refused.
    pub fn apply(&mut self, step: &Step) -> Option<()> {
        let Self { runtime, world, trees, agents, saves } = self;
        let id = |agent: usize| agents.get(agent).map(|handle| handle.id);
        let run = |agent: usize, back| agents.get(agent)?.tickets.iter().rev().nth(back).copied();
        let result = match *step {
            Step::Spawn { tree, group, seed, interval, ref keys } => {
                let options =
                    Spawn::new().entity(Entity(agents.len() as u64)).seed(seed).group(group);
                let options =
                    keys.iter().fold(options.interval(interval), |options, (key, value)| {
                        options.key(key.as_str(), value.clone())
                    });
                let spawned = runtime.spawn(&trees[tree].tree, options);
                spawned.map(|id| agents.push(Handle { id, tree, tickets: vec![] }))
            }
            Step::Set { agent, ref key, ref value } => {
                runtime.set(id(agent)?, key.as_str(), value.clone())
            }
            Step::Clear { agent, ref key } => runtime.clear(id(agent)?, key.as_str()),
            Step::SetShared { group, ref key, ref value } => {
                runtime.set_shared(group, key.as_str(), value.clone())
            }
            Step::SetGroup { agent, group } => runtime.set_group(id(agent)?, group),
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
                let edited = trees[edits as usize % trees.len()].edited(&mut Dice::new(edits));
                self.reload(edited)
            }
            Step::Save { agent } => {
                runtime.snapshot_agent(id(agent)?).map(|it| drop(saves.insert(agent, it)))
            }
            Step::RestoreAgent { agent, saved } => {
                runtime.restore_agent(id(agent)?, saves.get(&saved)?).map(drop)
            }
            Step::Scale { agent, scale } => runtime.set_time_scale(id(agent)?, scale),
            Step::Advance(dt) => runtime.advance(dt),
            Step::Turn { agent } => runtime.tick_agent(id(agent)?, world),
            Step::Tick(dt) => runtime.tick(dt, world),
            Step::TickAlone { agent, dt } => {
                runtime.advance(dt).unwrap();
                runtime.tick_agent(id(agent)?, world)
            }
        };
        let refusals = [ErrorKind::Stale, ErrorKind::UnknownName, ErrorKind::WrongType];
        result.inspect_err(|error| assert!(refusals.contains(&error.kind()), "{error}")).ok()
    }

    pub fn reload(&mut self, new: Loaded) -> Result<(), Error> {
        let old = &mut self.trees[new.number];
        self.runtime.reload(&old.tree, &new.tree, &mut self.world)?;
        *old = new;
        Ok(())
    }

    /// Restores a snapshot onto these trees, which the game then goes on with.
    pub fn restore(&mut self, snapshot: &Snapshot, trees: Vec<Loaded>) -> Result<(), Error> {
        self.runtime.restore(snapshot, &Vec::from_iter(trees.iter().map(|it| it.tree.clone())))?;
        self.trees = trees;
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        let checkpoint = self.runtime.checkpoint().unwrap();
        Mark {
            checkpoint,
            trees: self.trees.clone(),
            agents: self.agents.clone(),
            saves: self.saves.clone(),
        }
    }

    pub fn mark_into(&self, mark: &mut Mark) {
        self.runtime.checkpoint_into(&mut mark.checkpoint).unwrap();
        (mark.trees, mark.agents, mark.saves) =
            (self.trees.clone(), self.agents.clone(), self.saves.clone());
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.runtime.rollback(&mark.checkpoint).unwrap();
        (self.trees, self.agents, self.saves) = (mark.trees, mark.agents, mark.saves);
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
        seen.agents = self.agents.iter().map(|handle| self.looks(handle).ok()).collect();
        seen
    }

    fn looks(&self, &Handle { id, tree, .. }: &Handle) -> Result<Looks, Error> {
        let keys = self.trees[tree].program.keys();
        let keys = keys.map(|key| self.runtime.get::<Value>(id, key).unwrap());
        let view = agent_ref(&self.runtime, id)?.view();
        let claims = view.claims().map(|claim| Queued {
            pool: claim.pool.name.to_string(),
            everyone: claim.pool.everyone,
            asked: claim.asked,
            wanted: claim.wanted.unwrap_or_default().to_vec(),
            element: Some(claim.element.clone()).filter(Value::is_set),
        });
        Ok(Looks {
            tree,
            group: self.runtime.group(id)?,
            claims: claims.collect(),
            status: self.runtime.status(id)?,
            branches: self.runtime.active_branches(id)?.iter().map(ToString::to_string).collect(),
            keys: keys.collect(),
        })
    }
}
