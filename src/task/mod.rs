//! The leaves that a game supplies.

mod digest;
mod erased;
mod game;
mod state;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::{BoundTask, BoundTree, Context, Progress, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Node, Op, TaskCall};
use crate::signature::{Signature, Signatures};

pub(crate) use erased::{ErasedTask, TaskHost};
pub use game::{Borrowed, Borrows, Game};
use state::LoadState;

/// A task that lasts: it starts, is updated on later ticks, and ends or is halted.
///
/// One value serves every agent, so what belongs to a run goes in its `State`. Every start gets
/// exactly one ending: an answer that ends it, a finished ticket, or `halt`.
///
/// ```
/// use ronwood::{Context, In, Progress, Signature, Task, Tasks};
///
/// struct Garden {
///     holes: u32,
/// }
///
/// struct Dig {
///     depth: In<f32>,
/// }
///
/// impl Task<Garden> for Dig {
///     type State = f32;
///
///     fn update(&self, dug: &mut f32, cx: &mut Context<'_>, garden: &mut Garden) -> Progress {
///         *dug += cx.dt().as_secs_f32();
///         if *dug < cx.get(self.depth) {
///             return Progress::Running;
///         }
///         garden.holes += 1;
///         Progress::Success
///     }
/// }
///
/// let mut dig = Signature::new("Dig");
/// let depth = dig.input("depth");
/// Tasks::<Garden>::new().lasting(dig, Dig { depth });
/// ```
pub trait Task<G: Game + ?Sized>: Send + Sync + 'static {
    /// What one run remembers. Snapshots save it. Use `()` for nothing.
    type State: Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Begins a run, with a default state. Unless overridden, it is the first update.
    fn start(
        &self,
        state: &mut Self::State,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        self.update(state, cx, game)
    }

    /// Goes on with a run.
    fn update(
        &self,
        state: &mut Self::State,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress;

    /// Stops a run that has not ended.
    #[expect(unused_variables, reason = "the names are for implementors")]
    fn halt(&self, state: &mut Self::State, cx: &mut Context<'_>, game: &mut G::Frame<'_>) {}
}

/// A game's tasks, from which a [`Runtime`](crate::Runtime) is made. A task hides an earlier one
/// of the same name.
pub struct Tasks<G: Game + ?Sized> {
    pub(crate) calls: Vec<Arc<dyn ErasedTask<G>>>,
    pub(crate) registry: Registry,
}

/// The part of [`Tasks`] that does not depend on the game's type.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    pub signatures: Arc<Signatures>,
    pub indexes: BTreeMap<String, u32>,
    /// For each task that has state, how to read it back.
    pub loaders: Vec<Option<LoadState>>,
}

impl<G: Game + ?Sized> Tasks<G> {
    /// No tasks yet.
    pub fn new() -> Self {
        Self { calls: Vec::new(), registry: Registry::default() }
    }

    /// Adds a task that ends as it starts. It returns a `bool`, a [`Progress`], or nothing to
    /// succeed. One that answers anything but success has failed.
    pub fn instant<R: Into<Progress>>(
        &mut self,
        signature: Signature,
        task: impl Fn(&mut Context<'_>, &mut G::Frame<'_>) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.add(signature, true, Arc::new(erased::Instant(task)), None)
    }

    /// Adds a task that lasts.
    pub fn lasting<T: Task<G>>(&mut self, signature: Signature, task: T) -> &mut Self {
        let load = (size_of::<T::State>() != 0).then_some(state::load::<T::State> as LoadState);
        self.add(signature, false, Arc::new(erased::Lasting(task)), load)
    }

    fn add(
        &mut self,
        mut signature: Signature,
        instant: bool,
        call: Arc<dyn ErasedTask<G>>,
        load: Option<LoadState>,
    ) -> &mut Self {
        signature.instant = instant;
        self.registry.indexes.insert(signature.name().to_owned(), self.calls.len() as u32);
        Arc::make_mut(&mut self.registry.signatures).extend([signature]);
        self.registry.loaders.push(load);
        self.calls.push(call);
        self
    }

    /// What trees are checked against.
    pub fn signatures(&self) -> &Signatures {
        &self.registry.signatures
    }

    pub(crate) fn host<'a, 'frame>(
        &'a self,
        game: &'a mut G::Frame<'frame>,
    ) -> TaskHost<'a, 'frame, G> {
        TaskHost { tasks: &self.calls, game }
    }
}

impl Registry {
    pub(crate) fn bind(&self, tree: &Tree) -> Result<BoundTree> {
        let model = tree.model();
        let find = |wanted: &Signature| {
            let name = wanted.name();
            let cause = match self.signatures.get(name).zip(self.indexes.get(name)) {
                Some((own, &index)) if wanted.fits(own) => {
                    let stateful = self.loaders[index as usize].is_some();
                    let has_ranges = own.ports.iter().any(|port| port.range.is_some());
                    return Ok(BoundTask { index, instant: own.instant, stateful, has_ranges });
                }
                Some(_) => "differs from the one that the tree was checked against",
                None => "is not among the runtime's tasks",
            };
            let mut nodes = 0..model.nodes.len() as u32;
            let node =
                nodes.find(|&node| model.signature(node).is_some_and(|task| task.name() == name));
            let place = tree.place(node.unwrap_or(0));
            Err(Error::new(ErrorKind::Unbound, format!("{place}: task `{name}` {cause}")))
        };
        let found: Vec<BoundTask> = model.tasks.iter().map(find).collect::<Result<_>>()?;
        let of_node = |node: &Node| match node.op {
            Op::Task { call: TaskCall { task, .. } } => found[task as usize],
            _ => BoundTask::default(),
        };
        Ok(BoundTree {
            tree: tree.clone(),
            tasks: model.nodes.iter().map(of_node).collect(),
            behaviour: tree.fingerprint().behaviour,
        })
    }
}

impl<G: Game + ?Sized> Default for Tasks<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game + ?Sized> Clone for Tasks<G> {
    fn clone(&self) -> Self {
        Self { calls: self.calls.clone(), registry: self.registry.clone() }
    }
}

impl<G: Game + ?Sized> fmt::Debug for Tasks<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.registry.indexes.keys()).finish()
    }
}
