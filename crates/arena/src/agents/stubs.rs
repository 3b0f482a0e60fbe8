//! The tasks of a run: the standard ones, stand-ins for the game's, and the stubs in front of both.

use ronwood::tools::{Intercepted, Interceptor, intercept};
use ronwood::{Context, Progress, Task, Tasks};

use crate::config::SceneConfig;
use crate::world::{StubbedRun, World};

pub(super) fn tasks(config: &SceneConfig) -> Tasks<World> {
    let mut tasks = Tasks::<World>::new();
    tasks.add_standard();
    for task in config.game_tasks.iter() {
        if task.is_instant() {
            tasks.instant(task.clone(), |_, _| true);
        } else {
            tasks.lasting(task.clone(), Endless);
        }
    }
    let is_taken =
        |name: &&str| config.stubs.mentions(name) || config.game_tasks.get(name).is_some();
    let known = tasks.signatures().clone();
    for name in known.iter().map(|task| task.name()).filter(is_taken) {
        intercept(&mut tasks, name, Stubbed);
    }
    tasks
}

/// Runs until it is halted. A change of its inputs wakes it, so that a stub can then take over.
struct Endless;

impl Task<World> for Endless {
    type State = ();

    fn update(&self, (): &mut (), _: &mut Context<'_>, _: &mut World) -> Progress {
        Progress::Park
    }
}

/// Passes a call on only if no stub fits it. Inputs are live, so a run can go from the task to a
/// stub, which halts the task, and back, which starts it anew.
struct Stubbed;

impl Interceptor<World> for Stubbed {
    fn answer(
        &self,
        task: Intercepted<'_, World>,
        cx: &mut Context<'_>,
        world: &mut World,
    ) -> Progress {
        let earlier = world.stubbed_runs.remove(&cx.ticket()).filter(|_| !task.is_start());
        let StubbedRun { start, is_real } =
            earlier.unwrap_or(StubbedRun { start: cx.now(), is_real: false });
        let (signature, elapsed) = (task.signature, cx.now() - start);
        let stubbed = match task.is_halt() {
            true => Some(Progress::Failure),
            false => world.config.stubs.answer(cx, elapsed),
        };
        let progress = match (stubbed, is_real) {
            (Some(answer), false) => answer,
            (Some(answer), true) => {
                task.halt(cx, world);
                answer
            }
            (None, true) => task.update(cx, world),
            (None, false) => {
                let name = signature.name();
                if world.config.game_tasks.get(name).is_some() {
                    *world.unstubbed.entry(name.into()).or_default() += 1;
                }
                task.start(cx, world)
            }
        };
        if !matches!(progress, Progress::Success | Progress::Failure) && !signature.is_instant() {
            world
                .stubbed_runs
                .insert(cx.ticket(), StubbedRun { start, is_real: stubbed.is_none() });
        }
        progress
    }
}
