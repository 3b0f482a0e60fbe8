//! What came of an expectation.

use std::time::Duration;

use ronwood::Value;

/// How an expectation stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The run has not ended, or was cut short too early to tell.
    Open,
    /// It held, perhaps with a warning that the run hardly put it to the test.
    Held(Option<String>),
    /// It broke. Only the first time counts.
    Broken(Breach),
    /// It is checked no longer, because it does not fit an edited tree. This says why.
    Dropped(String),
}

/// When and how an expectation broke.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    /// The step after which it did.
    pub tick: u64,
    /// The game time.
    pub time: Duration,
    /// What was found, as a phrase.
    pub happened: String,
    /// Those that broke it, in the scene's order.
    pub actors: Vec<ActorValues>,
}

/// An actor at the time of a [`Breach`].
#[derive(Clone, Debug, PartialEq)]
pub struct ActorValues {
    /// Its index.
    pub actor: usize,
    /// What the condition was for it.
    pub reading: Reading,
    /// The keys that the condition reads. An actor that is not alive has none.
    pub values: Vec<(String, Value)>,
}

/// The value of a condition for one actor, or why it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reading {
    /// It holds.
    True,
    /// It does not.
    False,
    /// It has no value, which counts as false.
    Undefined,
    /// The actor is dead.
    Dead,
    /// The actor has left the match.
    Kicked,
}

impl Reading {
    /// The variant in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
