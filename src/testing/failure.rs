//! The report on a case that failed.

use std::fmt;
use std::time::Duration;

use crate::source::Diagnostic;

/// Longer values are cut short in a report: a list may have 65,535 elements.
const LONGEST_LINE: usize = 2000;

/// Where a case went wrong, and how its agent stood then.
#[derive(Clone, Debug)]
pub struct CaseFailure {
    /// The case, as an index into its file's.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub case: usize,
    /// The step, with the name of the case.
    pub step: Diagnostic,
    /// How many ticks had run.
    pub tick: u64,
    /// The game time.
    pub time: Duration,
    /// What the step asked for.
    pub expected: String,
    /// What it found.
    pub happened: String,
    /// The running branches, outermost first.
    pub branches: Vec<String>,
    /// The running leaves, each with its place.
    pub leaves: Vec<String>,
    /// The pauses, wind-downs and queues that hold it up.
    pub waits: Vec<String>,
    /// `key = value` for every key.
    pub blackboard: Vec<String>,
    /// For a broken property, the case that failed. It is none of the file's own.
    pub found: Option<FoundCase>,
}

/// A case that breaks a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundCase {
    /// The property's name.
    pub property: String,
    /// Its `dt` and its `seed`, each with a comma, if they are not the usual ones.
    pub(super) settings: String,
    /// As a test file writes them.
    pub steps: Vec<String>,
}

impl FoundCase {
    /// `Case(...)`, with a line for each step. All but the first line begin with `indent`.
    pub fn indented(&self, indent: &str) -> String {
        let steps: String = self.steps.iter().map(|it| format!("{indent}    {it},\n")).collect();
        format!("Case({}steps: [\n{steps}{indent}])", self.settings)
    }
}

impl CaseFailure {
    /// Everything but the step.
    pub fn details(&self) -> String {
        let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
        let rows = [
            ("tick", format!("{}, at {:?} s", self.tick, self.time.as_secs_f32())),
            ("expected", self.expected.clone()),
            ("happened", self.happened.clone()),
            ("active branch", or_none(self.branches.join(" > "))),
            ("running", or_none(self.leaves.join("\n"))),
            ("waiting", self.waits.join("\n")),
            ("blackboard", or_none(self.blackboard.join("\n"))),
        ];
        let mut lines = Vec::new();
        for (label, text) in rows {
            for (index, line) in text.lines().enumerate() {
                let label = if index == 0 { format!("{label}:") } else { String::new() };
                let (shown, cut) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
                let more = if cut.is_empty() { "" } else { "..." };
                lines.push(format!("  {label:<14} {shown}{more}"));
            }
        }
        if let Some(found) = &self.found {
            lines.push(format!(
                "  this case shows it:\n    {:?}: {},",
                found.property,
                found.indented("    ")
            ));
        }
        lines.join("\n")
    }
}

impl fmt::Display for CaseFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.step, self.details())
    }
}
