//! What stands in for the game in a test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::stub::{Answer, Stubs};
use crate::engine::{Phase, TaskState};
use crate::map::Map;
use crate::standard::{Level, Life};
use crate::task::ErasedTask;
use crate::value::Entity;
use crate::{Context, Progress, Task, Tasks, Tree};

/// What the steps of a case have arranged so far.
#[derive(Clone, Default)]
pub(super) struct TestGame {
    pub map: Option<Arc<Map>>,
    pub dead: BTreeSet<Entity>,
    pub stubs: Stubs,
    /// When each run under way started, by its number.
    pub starts: BTreeMap<u64, Duration>,
    /// By the number of the run that each ends.
    pub finishes: BTreeMap<u64, Answer>,
}

impl TestGame {
    /// The standard tasks that need no game.
    pub(super) fn real_tasks(has_map: bool) -> Tasks<Self> {
        let mut tasks = Tasks::new();
        tasks.add_basics();
        if has_map {
            tasks.add_level().add_life();
        }
        tasks
    }

    /// Every task that `tree` uses: the real one where it needs no game, and otherwise a stand-in.
    pub(super) fn tasks(tree: &Tree, has_map: bool) -> Tasks<Self> {
        let mut tasks = Self::real_tasks(has_map);
        for task in &tree.model().tasks {
            // A game's tasks file may list standard tasks too. Only one that differs hides ours.
            if tasks.signatures().get(task.name()) == Some(task) {
                continue;
            }
            if task.is_instant() {
                tasks.instant(task.clone(), |_, _| true);
            } else {
                tasks.lasting(task.clone(), Endless);
            }
        }
        for call in &mut tasks.calls {
            *call = Arc::new(Stubbed(call.clone()));
        }
        tasks
    }
}

impl Level for TestGame {
    fn map(&self, _: Entity) -> Option<&Map> {
        self.map.as_deref()
    }
}

impl Life for TestGame {
    fn is_alive(&self, entity: Entity) -> bool {
        !self.dead.contains(&entity)
    }
}

/// It asks for an update on every tick, so a later `Stub` or `Finish` reaches it.
struct Endless;

impl Task<TestGame> for Endless {
    type State = ();

    fn update(&self, (): &mut (), _: &mut Context<'_>, _: &mut TestGame) -> Progress {
        Progress::Running
    }
}

/// Calls the task only where no `Stub` or `Finish` step gives its answer.
struct Stubbed(Arc<dyn ErasedTask<TestGame>>);

impl ErasedTask<TestGame> for Stubbed {
    fn call(
        &self,
        phase: Phase,
        state: &mut Option<Box<dyn TaskState>>,
        cx: &mut Context<'_>,
        game: &mut TestGame,
    ) -> Progress {
        let run = cx.ticket().number();
        let (finish, start) = (game.finishes.remove(&run), game.starts.remove(&run));
        if phase == Phase::Halt {
            return self.0.call(phase, state, cx, game);
        }
        let start = start.unwrap_or(cx.now());
        let elapsed = cx.now() - start;
        let progress = finish
            .map(|answer| answer.give(cx))
            .or_else(|| game.stubs.answer(cx, elapsed))
            .unwrap_or_else(|| self.0.call(phase, state, cx, game));
        if progress.ending().is_none() && !cx.signature().is_instant() {
            game.starts.insert(run, start);
        }
        progress
    }
}
