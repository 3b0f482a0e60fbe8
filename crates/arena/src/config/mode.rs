//! The kinds of match, and the settings that they share.

use std::time::Duration;

use strum::{IntoStaticStr, VariantArray};

/// The team of a player that names none. In the stealth game, a bot on it is an intruder too.
pub(crate) const PLAYERS_TEAM: &str = "players";

/// The team that attacks in the horde game.
pub(crate) const HORDE_TEAM: &str = "horde";

/// The ways in which a match ends.
pub(crate) mod outcome {
    pub const CAUGHT: &str = "caught";
    pub const ESCAPED: &str = "escaped";
    pub const NOT_CAUGHT: &str = "not caught";
    pub const HORDE_WINS: &str = "horde wins";
    pub const SURVIVORS_WIN: &str = "survivors win";
    pub const DRAW: &str = "draw";

    pub fn win_of(name: &str) -> String {
        format!("{name} wins")
    }
}

/// The kind of match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[non_exhaustive]
pub enum Mode {
    /// Everyone against everyone, for frags.
    Deathmatch,
    /// Team against team, for frags.
    TeamFrags,
    /// Team against team, for captures.
    CaptureTheFlag,
    /// Intruders make for an exit without being shot at.
    Stealth,
    /// Survivors with one life each hold out against a team that keeps coming back.
    Horde,
}

impl Mode {
    /// The name that scenes use.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether teams count for anything. If not, everyone is everyone's enemy.
    pub fn has_teams(self) -> bool {
        self != Self::Deathmatch
    }

    /// Every outcome that a match between these teams and players can have.
    pub(crate) fn outcomes(self, teams: &[String], players: &[String]) -> Vec<String> {
        use outcome::*;
        let contest =
            |all: &[String]| all.iter().map(|it| win_of(it)).chain([DRAW.into()]).collect();
        match self {
            Self::Deathmatch => contest(players),
            Self::TeamFrags | Self::CaptureTheFlag => contest(teams),
            Self::Stealth => [CAUGHT, ESCAPED, NOT_CAUGHT].map(Into::into).into(),
            Self::Horde => [HORDE_WINS, SURVIVORS_WIN].map(Into::into).into(),
        }
    }

    pub(crate) fn has_flags(self) -> bool {
        self == Self::CaptureTheFlag
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub time_limit: Duration,
    pub frag_limit: Option<u32>,
    pub capture_limit: u32,
    pub friendly_fire: bool,
    pub respawn_delay: Duration,
    pub carrier_bonus: u32,
    pub flag_return: u32,
    pub flag_capture: u32,
    pub suicide: u32,
}
