//! What a snapshot stores, and the checks that it is whole.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::engine::{AgentId, Clock, LATEST, Nanos, SavedAgent, SavedWakeConditions};
use crate::error::{Error, ErrorKind, Result};
use crate::hash::Fnv;
use crate::model::{Fingerprint, ScopedName};
use crate::runtime::SavedGroups;
use crate::value::portable::{self, Number};

/// Version 2 adds forms of values, and fields at the end.
pub(super) const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
pub(super) struct Contents {
    #[serde(deserialize_with = "known_version")]
    pub version: u32,
    /// Of all that follows.
    #[serde(with = "portable")]
    pub checksum: u64,
    #[serde(with = "portable")]
    pub tick: u64,
    #[serde(with = "portable")]
    pub time: Nanos,
    /// Absent from the snapshot of one agent.
    pub runtime: Option<SavedGlobals>,
    pub trees: Vec<SavedTree>,
    pub agents: Vec<SavedEntry>,
    // The rest are from version 2 on.
    #[serde(default)]
    pub groups: SavedGroups,
    /// By index into `agents`, each [`SavedAgent::told`] that is not zero.
    #[serde(default)]
    pub told: Vec<(u32, u32)>,
    /// By index into `agents`, in order: the clocks of those whose time is scaled.
    #[serde(default)]
    pub clocks: Vec<(u32, Clock)>,
    /// For each of `trees`, the keys that it declares.
    #[serde(default)]
    pub declared: Vec<BTreeSet<ScopedName>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "SavedLedger")]
pub(super) struct SavedGlobals {
    #[serde(with = "portable")]
    pub seed: u64,
    #[serde(with = "portable")]
    pub spawned: u64,
    #[serde(with = "portable")]
    pub free: Vec<AgentId>,
    pub phases: Vec<(u16, u16)>,
    pub cursor: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTree {
    pub path: String,
    #[serde(rename = "outline")]
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "SavedMember")]
pub(super) struct SavedEntry {
    #[serde(with = "portable")]
    pub id: AgentId,
    pub tree: u32,
    pub interval: u16,
    pub phase: u16,
    #[serde(rename = "owed")]
    pub turn_pending: bool,
    #[serde(rename = "rest")]
    pub wake: SavedWakeConditions,
    pub state: SavedAgent,
}

/// Refuses a newer snapshot before its other fields can fail in some less helpful way.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    check_version(u32::deserialize(deserializer)?)
}

fn check_version<E: de::Error>(version: u32) -> Result<u32, E> {
    match version {
        1..=VERSION => Ok(VERSION),
        0 => Err(E::custom("the snapshot is damaged: it has version 0")),
        newer => Err(E::custom(format!(
            "the snapshot has version {newer}, from a newer Ronwood; this one reads up to version {VERSION}"
        ))),
    }
}

/// A format without field names cannot tell where a snapshot ends, so there the version says.
struct ContentsVisitor;

impl<'de> Visitor<'de> for ContentsVisitor {
    type Value = Contents;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a snapshot")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Contents, A::Error> {
        Contents::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Contents, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| de::Error::custom("the snapshot is cut short"))
        }

        let fields = &mut fields;
        let version = next(fields)?;
        Ok(Contents {
            version: check_version(version)?,
            checksum: next::<Number, _>(fields)?.0,
            tick: next::<Number, _>(fields)?.0,
            time: next::<Number, _>(fields)?.0,
            runtime: next(fields)?,
            trees: next(fields)?,
            agents: next(fields)?,
            groups: if version > 1 { next(fields)? } else { SavedGroups::default() },
            told: if version > 1 { next(fields)? } else { Vec::new() },
            clocks: if version > 1 { next(fields)? } else { Vec::new() },
            declared: if version > 1 { next(fields)? } else { Vec::new() },
        })
    }
}

pub(super) fn damaged(cause: &str) -> Error {
    Error::new(ErrorKind::Format, format!("the snapshot is damaged: {cause}"))
}

impl Contents {
    pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &[
            "version", "checksum", "tick", "time", "runtime", "trees", "agents", "groups", "told",
            "clocks", "declared",
        ];
        let mut contents = from.deserialize_struct("Snapshot", FIELDS, ContentsVisitor)?;
        for &(index, told) in &contents.told {
            contents.agents.get_mut(index as usize).into_iter().for_each(|it| it.state.told = told);
        }
        Ok(contents)
    }

    /// The own clock of the agent at `index`.
    pub(super) fn clock(&self, index: usize) -> Option<Clock> {
        let at = self.clocks.binary_search_by_key(&index, |&(index, _)| index as usize).ok()?;
        Some(self.clocks[at].1)
    }

    pub(super) fn sum(&self) -> u64 {
        let globals = |hash: Fnv, globals: &SavedGlobals| {
            hash.each([globals.seed, globals.spawned, globals.cursor.into()], Fnv::number)
                .each(&globals.free, |hash, id| hash.number(id.0))
                .each(&globals.phases, |hash, &(interval, phase)| {
                    hash.number(interval.into()).number(phase.into())
                })
        };
        let tree = |hash: Fnv, SavedTree { path, fingerprint }: &SavedTree| {
            hash.text(path)
                .each([fingerprint.behaviour, fingerprint.layout], Fnv::number)
                .each(&fingerprint.nodes, |hash, shape| shape.hash(hash))
                .each(&fingerprint.events, |hash, event| hash.text(event))
        };
        let stored = |hash: Fnv, stored: &SavedEntry| {
            let numbers = [
                stored.id.0,
                stored.tree.into(),
                stored.interval.into(),
                stored.phase.into(),
                stored.turn_pending.into(),
            ];
            stored.state.checksum(stored.wake.hash(hash.each(numbers, Fnv::number)))
        };
        let hash = Fnv::new().number(self.tick).number(self.time);
        let hash = hash.each(&self.runtime, globals).each(&self.trees, tree);
        let hash = self.groups.hash(hash.each(&self.agents, stored));
        let name = |hash: Fnv, (is_private, name): &ScopedName| {
            hash.number((*is_private).into()).text(name)
        };
        let hash = self.declared.iter().fold(hash, |hash, names| hash.each(names, name));
        self.clocks
            .iter()
            .fold(hash, |hash, &(index, clock)| clock.hash(hash.number(index.into())))
            .finish()
    }

    pub(super) fn verify(&self) -> Result<()> {
        if self.checksum != self.sum() {
            return Err(damaged("its contents do not match its checksum"));
        }
        let is_sound = |stored: &SavedEntry| {
            (stored.tree as usize) < self.trees.len() && stored.phase < stored.interval
        };
        let clocks_are_sound = self.tick <= LATEST
            && self.time <= LATEST
            && self.clocks.iter().all(|(_, clock)| clock.is_sound(self.time));
        if !clocks_are_sound || !self.agents.iter().all(is_sound) {
            return Err(damaged("a number in it is out of range"));
        }
        if self.trees.len() > self.agents.len() {
            return Err(damaged("it has more trees than agents"));
        }
        if !self.agents.iter().all(|stored| stored.state.is_in_order()) {
            return Err(damaged("the nodes of an agent are out of order"));
        }
        Ok(())
    }
}
