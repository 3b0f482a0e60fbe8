//! The game's side of a blackboard: keys and events.

use std::fmt;
use std::marker::PhantomData;

use super::{AgentRef, AgentStore, Runtime, RuntimeCore};
use crate::engine::{Agent, AgentId, EngineEvent, PublicKey, Tree, name_hash};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::KeyId;
use crate::source::nearest;
use crate::task::Game;
use crate::value::{Data, Text, Type, Value};

/// A key's name and Rust type. It belongs to no tree, so it serves many and survives a reload.
///
/// ```
/// const SEES_CAT: ronwood::Key<bool> = ronwood::Key::new("sees_cat");
/// ```
pub struct Key<T> {
    name: &'static str,
    hash: u64,
    ty: PhantomData<fn() -> T>,
}

impl<T> Key<T> {
    /// The handle of the key `name`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, hash: name_hash(name), ty: PhantomData }
    }

    /// The key's name.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.name).finish()
    }
}

/// What names a key that holds a `T`: a [`Key<T>`], or a string for any `T`.
pub trait KeyName<T>: sealed::Named {
    /// The key's name.
    fn name(&self) -> &str {
        self.named().0
    }
}

pub(crate) mod sealed {
    pub trait Named {
        /// The name and its hash.
        fn named(&self) -> (&str, u64);
    }
}

impl<T> KeyName<T> for Key<T> {}

impl<T> sealed::Named for Key<T> {
    #[inline]
    fn named(&self) -> (&str, u64) {
        (self.name, self.hash)
    }
}

impl<T, S: AsRef<str> + ?Sized> KeyName<T> for &S {}

impl<S: AsRef<str> + ?Sized> sealed::Named for &S {
    #[inline]
    fn named(&self) -> (&str, u64) {
        ((*self).as_ref(), name_hash((*self).as_ref()))
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Writes a key. The agent wakes only if the value differs and a running node watches it.
    /// A shared key is written for every member of its group.
    ///
    /// # Errors
    ///
    /// If the agent or the key does not exist, or the value has the wrong type or is not finite.
    #[inline]
    pub fn set<T: Into<Value>>(
        &mut self,
        agent: AgentId,
        key: impl KeyName<T>,
        value: T,
    ) -> Result<()> {
        let (name, value) = (key.named(), value.into());
        match self.core.find_key(agent, name) {
            Some((agent, key)) if agent.was_given_inline(key.inline, &value) => Ok(()),
            _ => self.core.set_plainly(agent, name, value),
        }
    }

    /// Does what a `Clear` node does: unsets the key, or gives it its type's start value.
    pub fn clear(&mut self, agent: AgentId, key: &str) -> Result<()> {
        self.core.set(agent, (key, name_hash(key)), None)
    }

    /// Reads a key.
    ///
    /// # Errors
    ///
    /// If the agent or the key does not exist, or the value is not a `T`. Read a key that may be
    /// unset as an `Option`.
    #[inline]
    pub fn get<T: Data>(&self, agent: AgentId, key: impl KeyName<T>) -> Result<T> {
        let read =
            self.core.find_key(agent, key.named()).and_then(|(agent, key)| agent.key_as(key));
        read.ok_or_else(|| match self.core.get(agent, key.named()) {
            Ok(value) => unreadable::<T>(key.name(), &value),
            Err(error) => error,
        })
    }

    /// Sends an event, whose handler runs on the agent's next tick. Give `()` for no payload.
    ///
    /// # Errors
    ///
    /// If the agent or the event does not exist, the payload does not fit, or 4,096 events are
    /// already waiting.
    pub fn send(&mut self, agent: AgentId, event: &str, payload: impl Into<Value>) -> Result<()> {
        self.core.send(agent, event, payload.into())
    }

    /// The names of the branches that are running, outermost first. Those that a `Pause` has set
    /// aside are left out.
    pub fn active_branches(&self, agent: AgentId) -> Result<Vec<Text>> {
        Ok(self.core.agent_ref(agent)?.active_branches())
    }
}

impl Tree {
    /// Checks that a key is there and that its type is `T`'s. For an [`Enum`](crate::Enum), that
    /// means the same variants. Without this, a mismatch shows only when a value does not fit.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::UnknownName`] or [`ErrorKind::WrongType`].
    pub fn check_key<T: Data>(&self, key: impl KeyName<T>) -> Result<()> {
        fn reads_as(rust: &Type, tree: &Type) -> bool {
            match (rust, tree) {
                (Type::List(rust), Type::List(tree)) => reads_as(rust, tree),
                (Type::Text, Type::Enum(_)) | (Type::Place, Type::Vec3 | Type::Entity) => true,
                _ => rust == tree,
            }
        }

        let ty = &self.model().keys[find_key(self, key.named())? as usize].ty;
        let fits = T::declared()
            .map_or_else(|| T::from_value(ty.start_value()).is_some(), |it| reads_as(&it, ty));
        fits.then_some(()).ok_or_else(|| {
            let (path, name, rust) =
                (self.path().display(), key.name(), std::any::type_name::<T>());
            let declared = T::declared().map(|it| format!(", which is {it}")).unwrap_or_default();
            Error::new(
                ErrorKind::WrongType,
                format!("{path} has `{name}` as {ty}, and not as `{rust}`{declared}"),
            )
        })
    }
}

impl RuntimeCore {
    /// As `set`. It leaves to that only the writes that involve a conversion, a listener, a clock,
    /// a `Drift`, the group or an error.
    #[inline(never)]
    pub(super) fn set_plainly(
        &mut self,
        id: AgentId,
        name: (&str, u64),
        value: Value,
    ) -> Result<()> {
        let AgentStore { agents, slots, trees, schedule, .. } = &mut self.store;
        if !self.busy
            && let Some((index, stored)) = slots.find(agents, id)
            && let tree = &trees.get(stored.tree).tree
            && let Some(key) = tree.public_key(name).filter(|key| !key.is_shared)
        {
            if stored.agent.was_given(key, &value) {
                return Ok(());
            }
            if key.ty.admits_at_once(&value)
                && stored.agent.listeners.is_plain()
                && !tree.has_drifts()
            {
                let agent = &mut agents[index as usize].agent;
                agent.give(key, &value);
                if agent.has_changed_key() {
                    schedule.wake(index);
                }
                return Ok(());
            }
        }
        self.set(id, name, Some(value))
    }

    /// `None` where a call would be refused.
    #[inline(always)]
    fn find_key(&self, id: AgentId, name: (&str, u64)) -> Option<(&Agent, &PublicKey)> {
        let (_, stored) = self.store.slots.find(&self.store.agents, id).filter(|_| !self.busy)?;
        Some((&stored.agent, self.store.tree_of(stored).public_key(name)?))
    }

    #[inline(never)]
    pub(crate) fn set(
        &mut self,
        id: AgentId,
        name: (&str, u64),
        value: Option<Value>,
    ) -> Result<()> {
        let index = self.index(id)?;
        let AgentStore { agents, trees, .. } = &mut self.store;
        let stored = &mut agents[index as usize];
        let (agent, tree) = (&mut stored.agent, &trees.get(stored.tree).tree);
        let key = find_key(tree, name)?;
        let value = match value {
            Some(value) => admit(tree, key, value)?,
            None => tree.cleared_value(key),
        };
        let is_shared = tree.model().keys[key as usize].shared;
        if agent.set_key(tree, key, &value) {
            self.after_write(index, || EngineEvent::Wrote { key, value: value.clone(), by: None });
        }
        if is_shared {
            self.set_shared(self.store.groups.of(id), name.0, &value);
        }
        Ok(())
    }

    /// For a key that has been written between turns. `input` is what listeners are told.
    #[inline(always)]
    pub(super) fn after_write(&mut self, index: u32, input: impl FnOnce() -> EngineEvent) {
        let now = self.store.globals.now;
        let (agent, tree) = self.store.agent_mut(index);
        let (is_timed, wakes) = (
            tree.has_drifts() && agent.restart_drifts(tree, agent.time(now.time)),
            agent.has_changed_key(),
        );
        if agent.listeners.any() {
            if is_timed {
                self.note_clock(index);
            }
            self.note_input(index, input());
        }
        if wakes {
            self.wake(index);
        }
    }

    #[cold]
    fn get(&self, id: AgentId, name: (&str, u64)) -> Result<Value> {
        let AgentRef { agent, tree, .. } = self.agent_ref(id)?;
        Ok(agent.key(tree, find_key(tree, name)?))
    }

    pub(crate) fn send(&mut self, id: AgentId, name: &str, payload: Value) -> Result<()> {
        let index = self.index(id)?;
        let AgentStore { agents, trees, .. } = &mut self.store;
        let stored = &mut agents[index as usize];
        let (agent, tree) = (&mut stored.agent, &trees.get(stored.tree).tree);
        let event = tree
            .event(name)
            .ok_or_else(|| unknown(tree, "event", name, tree.events().map(|event| event.0)))?;
        let refused = |kind, cause| Error::new(kind, format!("cannot send `{name}`: {cause}"));
        let payload = tree
            .admit_payload(event, payload)
            .map_err(|cause| refused(ErrorKind::WrongType, cause))?;
        let input =
            agent.listeners.any().then(|| EngineEvent::Sent { event, payload: payload.clone() });
        if !agent.send(event, payload) {
            return Err(refused(
                ErrorKind::Limit,
                format!("{id} has the limit of {} events waiting", Agent::EVENT_LIMIT),
            ));
        }
        self.wake(index);
        input.into_iter().for_each(|input| self.note_input(index, input));
        Ok(())
    }
}

#[inline]
pub(super) fn find_key(tree: &Tree, (name, hash): (&str, u64)) -> Result<KeyId> {
    tree.public_key((name, hash))
        .map(|key| key.id)
        .ok_or_else(|| unknown(tree, "key", name, tree.keys().map(|key| key.0)))
}

#[inline]
pub(super) fn admit(tree: &Tree, key: KeyId, value: Value) -> Result<Value> {
    let key = &tree.model().keys[key as usize];
    admit_as(&key.name, &key.ty, value)
}

#[inline]
pub(super) fn admit_as(name: &str, ty: &Type, value: Value) -> Result<Value> {
    let refused =
        |cause| Error::new(ErrorKind::WrongType, format!("cannot write `{name}`: {cause}"));
    ty.admit(value).map_err(refused)
}

#[cold]
pub(super) fn unreadable<T>(name: &str, value: &Value) -> Error {
    let wanted = std::any::type_name::<T>();
    let help = if value.is_set() { "" } else { "; read it as an `Option`" };
    let message = format!("cannot read `{name}` as `{wanted}`: it is {value}{help}");
    Error::new(ErrorKind::WrongType, message)
}

#[cold]
fn unknown<'a>(tree: &Tree, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let help =
        nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    Error::new(
        ErrorKind::UnknownName,
        format!("{} has no {what} `{name}`{help}", tree.path().display()),
    )
}
