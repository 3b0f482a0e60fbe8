//! What a scene needs to state conditions on a tree, and to answer in place of a task.

use std::sync::Arc;

use crate::engine::{Context, Phase, Progress, TaskState, Tree};
use crate::expr::Expr;
use crate::load::TreeScope;
use crate::signature::Signature;
use crate::syntax::{Reader, Syntax};
use crate::task::{ErasedTask, Game, Tasks};
use crate::value::Type;

/// A condition over a tree's keys that is written in another file. `None` once reported.
pub fn read_condition(reader: &mut Reader<'_>, tree: &Tree, cond: &Syntax) -> Option<Expr> {
    TreeScope::new(tree).value(reader, cond, Some(&Type::Bool))
}

/// Takes the calls of a task, and may pass them on to it.
pub trait Interceptor<G: Game + ?Sized>: Send + Sync + 'static {
    /// Answers one call.
    fn answer(
        &self,
        call: Intercepted<'_, G>,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress;
}

/// A call that was meant for a task, with the state of its run.
pub struct Intercepted<'a, G: Game + ?Sized> {
    /// The task's name and ports.
    pub signature: &'a Signature,
    task: &'a dyn ErasedTask<G>,
    phase: Phase,
    state: &'a mut Option<Box<dyn TaskState>>,
}

impl<G: Game + ?Sized> Intercepted<'_, G> {
    /// Whether the call begins a run.
    pub fn is_start(&self) -> bool {
        self.phase == Phase::Start
    }

    /// Whether the call halts its run.
    pub fn is_halt(&self) -> bool {
        self.phase == Phase::Halt
    }

    /// Starts the task.
    pub fn start(self, cx: &mut Context<'_>, game: &mut G::Frame<'_>) -> Progress {
        self.task.call(Phase::Start, self.state, cx, game)
    }

    /// Updates the task.
    pub fn update(self, cx: &mut Context<'_>, game: &mut G::Frame<'_>) -> Progress {
        self.task.call(Phase::Update, self.state, cx, game)
    }

    /// Halts the task.
    pub fn halt(self, cx: &mut Context<'_>, game: &mut G::Frame<'_>) {
        self.task.call(Phase::Halt, self.state, cx, game);
    }
}

/// Sends every call of the task `name`, if there is one, to `interceptor`.
pub fn intercept<G: Game + ?Sized>(
    tasks: &mut Tasks<G>,
    name: &str,
    interceptor: impl Interceptor<G>,
) {
    if let Some(&index) = tasks.registry.indexes.get(name) {
        let call = &mut tasks.calls[index as usize];
        *call = Arc::new(Wrapped { task: call.clone(), interceptor });
    }
}

struct Wrapped<G: Game + ?Sized, I> {
    task: Arc<dyn ErasedTask<G>>,
    interceptor: I,
}

impl<G: Game + ?Sized, I: Interceptor<G>> ErasedTask<G> for Wrapped<G, I> {
    fn call(
        &self,
        phase: Phase,
        state: &mut Option<Box<dyn TaskState>>,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        let call = Intercepted { signature: cx.signature(), task: &*self.task, phase, state };
        self.interceptor.answer(call, cx, game)
    }
}
