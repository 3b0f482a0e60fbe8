//! What happens in a run.

use std::time::Duration;

use ronwood::Value;
use strum::{IntoStaticStr, VariantArray};

/// One line of the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Game time at the end of the step.
    pub time: Duration,
    /// Who did it, as an index into the scene's actors. `None` is the match itself.
    pub actor: Option<usize>,
    /// What was done.
    pub kind: EventKind,
    /// What each [`EventKind`] says.
    pub detail: String,
}

/// A detail that is a name, and then a value if there is one.
pub(crate) fn with_value(name: &str, value: &Value) -> String {
    match value {
        Value::Unset => name.into(),
        _ => format!("{name} {value}"),
    }
}

/// The kinds of [`Event`], each with what its detail holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The point where the actor entered the level.
    Spawn,
    /// The variant that an enum key now holds.
    State,
    /// The last point of a scripted walk.
    Walk,
    /// Where a scripted or emitted noise is.
    Sound,
    /// The point that the alarm is about.
    Alarm,
    /// The event that the script sent to the actor's tree, with its payload.
    Order,
    /// The event that another agent's `Tell` brought, with its payload.
    Heard,
    /// The pool, and the element that a `Claim` has been given.
    Claim,
    /// The pool, and the element that a `Claim` no longer holds.
    Release,
    /// What the tree emitted, with its value.
    Emit,
    /// What the tree logged.
    Log,
    /// What the runtime reported about the agent.
    Problem,
    /// The kind of bullet.
    Shot,
    /// Who was hurt.
    Hit,
    /// Who was fragged.
    Frag,
    /// Nothing.
    Suicide,
    /// The team whose flag it is.
    FlagTaken,
    /// The team whose flag it is.
    FlagDropped,
    /// The team whose flag it is.
    FlagReturned,
    /// The team whose flag it is.
    FlagCaptured,
    /// `health` or `ammo`.
    Pickup,
    /// The vehicle.
    Board,
    /// The vehicle.
    Leave,
    /// The new team.
    Team,
    /// Nothing. The actor is the one who leaves.
    Kick,
    /// The motion.
    Vote,
    /// The motion.
    VotePassed,
    /// The outcome. A vote for another mode ends a match and not the run.
    MatchEnd,
    /// Why an action of the script or the tree could not be done.
    Refused,
}

impl EventKind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The kind as JSON gives it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
