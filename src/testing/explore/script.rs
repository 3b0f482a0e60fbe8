//! What the game did in a run, and that as the text of a case.

use std::sync::Arc;

use super::survey::Survey;
use crate::engine::Nanos;
use crate::testing::file::DEFAULT_DT;
use crate::testing::property::{Property, Rule};
use crate::testing::stub::Stub;
use crate::value::Value;

/// One step. There is no `Finish`: a case with one would fail once a fix had removed the run.
#[derive(Clone, PartialEq)]
pub(super) enum Move {
    /// An index into the file's inputs, and the value or the payload.
    Input(usize, Value),
    Stub(Arc<Stub>),
    Tick(u64),
}

/// The moves that follow the file's `setup`.
#[derive(Clone, PartialEq)]
pub(super) struct Script {
    /// The agent's.
    pub seed: u64,
    pub moves: Vec<Move>,
}

/// Adds a move, and joins ticks that follow each other.
pub(super) fn append(moves: &mut Vec<Move>, next: Move) {
    match (moves.last_mut(), next) {
        (_, Move::Tick(0)) => {}
        (Some(Move::Tick(count)), Move::Tick(more)) => *count += more,
        (_, next) => moves.push(next),
    }
}

impl Script {
    pub(super) fn ticks(&self) -> u64 {
        self.moves.iter().map(|it| if let Move::Tick(count) = it { *count } else { 0 }).sum()
    }

    /// Less is simpler.
    pub(super) fn size(&self) -> (usize, u64) {
        (self.moves.len(), self.ticks())
    }

    /// The steps as a test file writes them, with one that fails where `property` breaks.
    pub(super) fn steps(&self, survey: &Survey<'_>, property: Option<&Property>) -> Vec<String> {
        let mut steps: Vec<_> = self.moves.iter().map(|it| step(survey, it)).collect();
        match (property.map(|it| (&it.rule, &it.arguments)), self.moves.last()) {
            (Some((Rule::Always(_), cond)), Some(Move::Tick(count))) => {
                steps.pop();
                steps.push(format!(
                    "ExpectFor({cond}, {})",
                    seconds(count.saturating_mul(survey.dt))
                ));
            }
            (Some((Rule::Eventually(_), all)), _) => {
                steps.insert(0, format!("ExpectEventually({all})"));
            }
            _ => {}
        }
        steps
    }

    /// What comes before the steps in its `Case`.
    pub(super) fn settings(&self, survey: &Survey<'_>) -> String {
        let dt = (survey.file.dt != DEFAULT_DT).then(|| format!("dt: {}, ", seconds(survey.dt)));
        let seed = (self.seed != 0).then(|| format!("seed: {}, ", self.seed));
        dt.into_iter().chain(seed).collect()
    }
}

fn step(survey: &Survey<'_>, step: &Move) -> String {
    match step {
        Move::Tick(count) => format!("Tick({count})"),
        Move::Stub(stub) => stub_step(survey, stub),
        Move::Input(input, value) => {
            let input = &survey.file.inputs[*input];
            let name = &input.name;
            match (input.is_event, value) {
                (true, Value::Unset) => format!("Send({name:?})"),
                (true, _) => format!("Send({name:?}, {})", argument(value)),
                (false, Value::Unset) => format!("Clear({name:?})"),
                (false, Value::Text(text)) => {
                    let text = text.replace('\\', "\\\\").replace('\'', "\\'");
                    format!("Set({name:?}, {:?})", format!("'{text}'"))
                }
                (false, _) => format!("Set({name:?}, {})", literal(value)),
            }
        }
    }
}

fn stub_step(survey: &Survey<'_>, Stub { task, answer, after, when }: &Stub) -> String {
    let signature = survey.file.tree.model().tasks.iter().find(|it| it.name() == task.as_str());
    let ports = signature.map_or(&[][..], |it| it.ports());
    let map = |values: &[(u32, Value)]| {
        let entry = |(port, value): &(u32, Value)| {
            format!("{:?}: {}", ports[*port as usize].name(), argument(value))
        };
        let entries: Vec<_> = values.iter().map(entry).collect();
        (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(", ")))
    };
    let arguments = [
        ("task", Some(format!("{task:?}"))),
        ("status", Some(format!("{:?}", answer.status))),
        ("outputs", map(&answer.outputs)),
        ("after", (*after > 0).then(|| seconds(*after))),
        ("when", map(when)),
    ];
    let by_name = *after > 0 || !when.is_empty();
    let written = arguments.into_iter().filter_map(|(name, value)| {
        Some(if by_name { format!("{name}: {}", value?) } else { value? })
    });
    format!("Stub({})", written.collect::<Vec<_>>().join(", "))
}

/// For a payload or a port, where the reader takes one pair of single quotes off a text.
fn argument(value: &Value) -> String {
    match value {
        Value::Text(text) if text.starts_with('\'') => format!("{:?}", format!("'{text}'")),
        _ => literal(value),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Unset => "None".into(),
        Value::Text(text) | Value::Enum(text) => format!("{text:?}"),
        Value::Vec3(axes) => {
            let axes = axes.map(|axis| format!("{axis:?}").trim_end_matches(".0").to_owned());
            format!("({})", axes.join(", "))
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn seconds(time: Nanos) -> String {
    let text = format!("{}.{:09}", time / 1_000_000_000, time % 1_000_000_000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}
