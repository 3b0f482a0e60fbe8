//! All that a game can see of one step.

use ronwood::{Status, Value};

use crate::ast::Program;
use crate::tasks::Call;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen {
    /// The step named an agent that is gone or a run that has ended, or had a wrong name or type.
    pub refused: bool,
    pub calls: Vec<Call>,
    pub outputs: Vec<Said>,
    /// `None` for an agent that is gone.
    pub agents: Vec<Option<Looks>>,
}

/// An `Emit`, or a `Log` with no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    pub agent: usize,
    pub text: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Looks {
    /// Which of the case's trees it runs.
    pub tree: usize,
    pub group: u64,
    pub status: Option<Status>,
    pub branches: Vec<String>,
    /// In the order of the main file's blackboard.
    pub keys: Vec<Value>,
    pub claims: Vec<Queued>,
}

/// A claim that has a place in a queue, or an element.
#[derive(Clone, Debug)]
pub struct Queued {
    pub pool: String,
    pub everyone: bool,
    /// The tick in which it asked.
    pub asked: u64,
    /// Empty while it is passed over.
    pub wanted: Vec<Value>,
    pub element: Option<Value>,
}

/// What has one holder at most: an element of a pool, which is a group's or everyone's.
#[derive(Debug, PartialEq)]
pub struct Resource<'a>(Option<u64>, &'a str, Value);

impl Queued {
    pub fn name_of(&self, group: u64, element: &Value) -> Resource<'_> {
        let element = match *element {
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
                Value::Int(number as i64)
            }
            Value::Enum(ref name) => Value::Text(name.clone()),
            ref other => other.clone(),
        };
        Resource((!self.everyone).then_some(group), &self.pool, element)
    }

    pub fn held(&self, group: u64) -> Option<Resource<'_>> {
        self.element.as_ref().map(|element| self.name_of(group, element))
    }
}

/// What a holder wants no longer matters.
impl PartialEq for Queued {
    fn eq(&self, other: &Self) -> bool {
        (&self.pool, self.everyone, &self.element) == (&other.pool, other.everyone, &other.element)
            && (self.element.is_some()
                || (self.asked, &self.wanted) == (other.asked, &other.wanted))
    }
}

impl Seen {
    /// The first thing that differs, with this side's version of it first.
    pub fn difference(&self, other: &Self, programs: &[Program]) -> Option<String> {
        fn differ<T: PartialEq + std::fmt::Debug>(
            what: &str,
            ours: &T,
            theirs: &T,
        ) -> Option<String> {
            (ours != theirs).then(|| format!("{what}:\n  expected {ours:?}\n  actual   {theirs:?}"))
        }
        if self == other {
            return None;
        }
        let looks = |(agent, pair): (usize, (&Option<Looks>, &Option<Looks>))| {
            let (Some(ours), Some(theirs)) = pair else { return None };
            let mut values = programs[ours.tree].keys().zip(ours.keys.iter().zip(&theirs.keys));
            differ("root status", &ours.status, &theirs.status)
                .or_else(|| differ("active branches", &ours.branches, &theirs.branches))
                .or_else(|| values.find_map(|(key, (ours, theirs))| differ(key, ours, theirs)))
                .or_else(|| differ("claims", &ours.claims, &theirs.claims))
                .map(|difference| format!("agent {agent}'s {difference}"))
        };
        differ("refusal", &self.refused, &other.refused)
            .or_else(|| differ("task calls", &self.calls, &other.calls))
            .or_else(|| differ("outputs", &self.outputs, &other.outputs))
            .or_else(|| self.agents.iter().zip(&other.agents).enumerate().find_map(looks))
            .or_else(|| differ("agents", &self.agents, &other.agents))
    }
}
