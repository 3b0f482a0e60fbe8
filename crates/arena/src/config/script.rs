//! A scene's script: who does what, and when.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use ronwood::Value;

use super::mode::Mode;

/// The radius of a noise that is given none.
pub(crate) const NOISE_RADIUS: f32 = 10.0;

/// One line of the script.
pub(crate) struct Cue {
    pub time: Duration,
    pub every: Option<Duration>,
    pub who: Arc<[usize]>,
    pub action: Action,
}

pub(crate) enum Action {
    Walk { stops: Vec<Vec2>, speed: Option<f32> },
    Stop,
    Face(Target),
    Noise { radius: f32, at: Option<Vec2> },
    Alarm(Option<Vec2>),
    Send(String, Option<Value>),
    Set(String, Value),
    Shoot(Option<Target>),
    Trigger(bool),
    Arm(bool),
    Board(usize),
    Leave,
    TakeFlag,
    ReturnFlag,
    CaptureFlag,
    Spawn,
    Suicide,
    ChangeTeam(usize),
    Kick,
    Vote(Motion),
}

/// Somewhere to look or to go.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Point(Vec2),
    Actor(usize),
}

/// What a vote is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Motion {
    /// The actor and its name.
    Kick(usize, String),
    FragLimit(u32),
    TimeLeft(Duration),
    FriendlyFire(bool),
    Mode(Mode),
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kick(_, name) => write!(f, "Kick({name})"),
            Self::FragLimit(frags) => write!(f, "FragLimit({frags})"),
            Self::TimeLeft(time) => write!(f, "TimeLeft({})", time.as_secs_f64()),
            Self::FriendlyFire(on) => write!(f, "FriendlyFire({on})"),
            Self::Mode(mode) => write!(f, "Mode({mode:?})"),
        }
    }
}
