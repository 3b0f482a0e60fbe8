//! The compiled tree: flat, immutable and shared by all its agents.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::layout::{KeyTable, Plan, PublicKey, name_hash};
use crate::error::{Error, ErrorKind};
use crate::expr::KeyId;
use crate::model::{Fingerprint, KeyDef, KeyRole, Model, NodeId};
use crate::source::{Diagnostic, Source};
use crate::value::{Type, Value};

/// A tree that has been checked. Clones share it, and compare equal; two loads of one file do not.
#[derive(Clone)]
pub struct Tree(Arc<CompiledTree>);

struct CompiledTree {
    model: Model,
    plan: Plan,
    fingerprint: OnceLock<Fingerprint>,
    read: OnceLock<Vec<bool>>,
    keys: KeyTable,
    /// By the hash of their names, sorted.
    events: Vec<(u64, u32)>,
}

impl Tree {
    /// The path of a tree that was parsed from text.
    pub(crate) const NO_PATH: &str = "<tree>";

    pub(crate) fn new(model: Model) -> Self {
        let plan = Plan::new(&model);
        let keys = KeyTable::new(&model, &plan);
        let mut events: Vec<_> =
            model.events.iter().map(|event| name_hash(&event.name)).zip(0..).collect();
        events.sort_unstable();
        Self(Arc::new(CompiledTree {
            plan,
            fingerprint: OnceLock::new(),
            read: OnceLock::new(),
            model,
            keys,
            events,
        }))
    }

    #[inline]
    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    #[inline]
    pub(super) fn plan(&self) -> &Plan {
        &self.0.plan
    }

    pub(crate) fn fingerprint(&self) -> &Fingerprint {
        self.0.fingerprint.get_or_init(|| self.fingerprint_with(&self.model().keys))
    }

    /// What its fingerprint would be if it declared these keys in place of its own.
    pub(crate) fn fingerprint_with(&self, keys: &[KeyDef]) -> Fingerprint {
        Fingerprint::new(self.model(), keys, self.plan().wake_masks())
    }

    /// What a key holds until it is written.
    pub(crate) fn initial_value(&self, key: KeyId) -> Value {
        self.plan().fresh.load(&self.plan().slots[key as usize])
    }

    /// What `Clear` writes to a key.
    pub(crate) fn cleared_value(&self, key: KeyId) -> Value {
        self.plan().cleared[key as usize].clone()
    }

    #[inline]
    pub(crate) fn shared_keys(&self) -> impl ExactSizeIterator<Item = (KeyId, &KeyDef)> {
        self.plan().shared.iter().map(|&key| (key, &self.model().keys[key as usize]))
    }

    pub(crate) fn shared_key(&self, name: &str) -> Option<KeyId> {
        self.key(name).filter(|&key| self.model().keys[key as usize].shared)
    }

    #[inline]
    pub(crate) fn has_drifts(&self) -> bool {
        !self.plan().drifts.is_empty()
    }

    #[inline]
    pub(crate) fn has_claims(&self) -> bool {
        !self.plan().claims.is_empty()
    }

    /// Tells live trees apart.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    #[cfg(feature = "debug-port")]
    pub(crate) fn has_clones(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// The text of each of its files.
    #[cfg(feature = "debug-port")]
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.model().sources.iter().map(Source::text)
    }

    /// The public key of that name, whose [`name_hash`] is `hash`.
    #[inline(always)]
    pub(crate) fn public_key(&self, (name, hash): (&str, u64)) -> Option<&PublicKey> {
        self.0.keys.get(name, hash)
    }

    pub(crate) fn key(&self, name: &str) -> Option<KeyId> {
        self.public_key((name, name_hash(name))).map(|key| key.id)
    }

    pub(crate) fn event(&self, name: &str) -> Option<u32> {
        find(&self.0.events, name_hash(name), |event| {
            self.model().events[event as usize].name == name
        })
    }

    /// Checks the payload of an event from outside the tree.
    pub(crate) fn admit_payload(&self, event: u32, payload: Value) -> Result<Value, String> {
        match self.model().events[event as usize].payload {
            Some(key) => self.model().keys[key as usize].ty.admit(payload),
            None if payload.is_set() => {
                Err(format!("it takes no payload, but was given {payload}"))
            }
            None => Ok(payload),
        }
    }

    /// As `admit_payload`, for an event that was sent to an earlier version of the tree. A payload
    /// that no longer fits does no harm if the handler does not read it.
    pub(crate) fn admit_old_payload(&self, event: u32, payload: Value) -> Result<Value, String> {
        let model = self.model();
        self.admit_payload(event, payload).or_else(|cause| {
            match model.events[event as usize].payload {
                Some(key) if self.reads(key) => Err(cause),
                key => {
                    Ok(key.map_or(Value::Unset, |key| model.keys[key as usize].ty.start_value()))
                }
            }
        })
    }

    /// Whether any node reads a key.
    pub(crate) fn reads(&self, key: KeyId) -> bool {
        self.0.read.get_or_init(|| self.model().read_keys())[key as usize]
    }

    /// For the task at `node`, whose state refuses to be serialized.
    pub(super) fn unsaved_state(&self, node: NodeId, cause: &str) -> Error {
        let (place, task) = (self.place(node), &self.model().nodes[node as usize].name);
        Error::new(
            ErrorKind::WrongType,
            format!("{place}: cannot save the state of task `{task}`: {cause}"),
        )
    }

    /// `file:line:column` of a node.
    pub(crate) fn place(&self, node: NodeId) -> String {
        self.model().place(node)
    }

    /// The path that the tree was loaded by.
    pub fn path(&self) -> &Path {
        self.model().sources[0].path()
    }

    /// The tree's own file, and then those of its subtrees.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.model().sources.iter().map(Source::path)
    }

    /// The keys that the game can read and write, as declared. The shared ones are among them.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &Type)> {
        let public = self.model().keys.iter().filter(|key| key.role == KeyRole::Public);
        public.map(|key| (key.name.as_str(), &key.ty))
    }

    /// The events that the game can send, each with the type of its payload.
    pub fn events(&self) -> impl Iterator<Item = (&str, Option<&Type>)> {
        let Model { events, keys, .. } = self.model();
        events
            .iter()
            .map(|event| (event.name.as_str(), event.payload.map(|key| &keys[key as usize].ty)))
    }

    /// What the loader found suspect.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.model().warnings
    }
}

#[inline]
fn find(sorted: &[(u64, u32)], hash: u64, is_named: impl Fn(u32) -> bool) -> Option<u32> {
    let from = &sorted[sorted.partition_point(|&(other, _)| other < hash)..];
    from.iter().take_while(|&&(other, _)| other == hash).map(|&(_, id)| id).find(|&id| is_named(id))
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Tree {}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tree").field(&self.path()).finish()
    }
}
