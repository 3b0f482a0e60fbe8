//! The state of the match under way.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use glam::Vec2;

use crate::config::{Mode, Motion, SceneConfig, Settings};

/// What an actor or a team has done in this match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Score {
    /// With bonuses, less what suicides cost.
    pub frags: i64,
    /// Times that it was fragged or took its own life.
    pub deaths: i64,
    /// Flags brought home.
    pub captures: i64,
    /// The extra points for returning and capturing flags.
    pub points: i64,
}

pub(crate) struct Match {
    pub mode: Mode,
    pub settings: Settings,
    pub ends_at: Duration,
    /// A team keeps what a member scored for it, also when that member leaves.
    pub teams: Vec<Score>,
    /// Empty in a mode without flags.
    pub flags: Vec<FlagState>,
    pub ballots: BTreeMap<Motion, BTreeSet<usize>>,
    pub outcome: Option<String>,
}

impl Match {
    pub fn new(config: &SceneConfig, mode: Mode, settings: Settings, now: Duration) -> Self {
        let stands = config.entities.flags.iter().filter(|_| mode.has_flags());
        Self {
            mode,
            settings,
            ends_at: now + settings.time_limit,
            teams: vec![Score::default(); config.teams.len()],
            flags: stands
                .map(|&(team, stand)| FlagState { team, stand, place: FlagPlace::Stand })
                .collect(),
            ballots: BTreeMap::new(),
            outcome: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FlagState {
    pub team: usize,
    pub stand: Vec2,
    pub place: FlagPlace,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FlagPlace {
    Stand,
    Carrier(usize),
    Ground(Vec2),
}

impl FlagState {
    pub fn carrier(&self) -> Option<usize> {
        if let FlagPlace::Carrier(actor) = self.place { Some(actor) } else { None }
    }
}
