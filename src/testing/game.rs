//! What stands in for the game in a test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::engine::{Phase, TaskState};
use crate::map::Map;
use crate::standard::{Level, Life};
use crate::task::ErasedTask;
use crate::value::{Entity, Text, Value};
use crate::{Context, Progress, Status, Task, Tasks, Tree};

/// What the steps of a case have arranged so far.
#[derive(Default)]
pub(super) struct TestGame {
    pub map: Option<Arc<Map>>,
    pub dead: BTreeSet<Entity>,
    pub stubs: BTreeMap<Text, Answer>,
    /// By the number of the run that each ends.
    pub finishes: BTreeMap<u64, Answer>,
}

#[derive(Clone)]
pub(super) struct Answer {
    pub status: Status,
    /// Ports and their values.
    pub outputs: Vec<(u32, Value)>,
}

impl TestGame {
    /// Every task that `tree` uses: the real one where it needs no game, and otherwise a stand-in.
    pub(super) fn tasks(tree: &Tree, has_map: bool) -> Tasks<Self> {
        let mut tasks = Tasks::new();
        tasks.add_basics();
        if has_map {
            tasks.add_level().add_life();
        }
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
        let finish = game.finishes.remove(&cx.ticket().number());
        let answer = finish.as_ref().or_else(|| game.stubs.get(cx.signature().name()));
        let Some(answer) = answer.filter(|_| phase != Phase::Halt) else {
            return self.0.call(phase, state, cx, game);
        };
        if answer.status == Status::Success {
            answer.outputs.iter().for_each(|(port, value)| cx.write(*port, value.clone()));
        }
        answer.status.into()
    }
}
