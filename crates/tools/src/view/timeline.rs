//! All that a view keeps of one agent.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ronwood::Text;
use serde::{Serialize, Serializer};

use super::series::{Polyline, StringTable, TimeSeries};
use crate::explain::{KeyWriter, Note, Stance, TickReport, Topic, Transition, TreeInfo};

/// An agent, an actor without a tree, or a tree without a run.
#[derive(Default)]
pub struct AgentTimeline {
    pub name: String,
    /// The entity by which trees refer to it.
    pub entity: Option<ronwood::Entity>,
    pub failure: Option<FailurePoint>,
    /// A tree that is shown without a run.
    pub info: Option<Arc<TreeInfo>>,
    pub overview: Overview,
    pub details: AgentDetails,
    /// The latest state in its reports.
    state: Text,
    /// The nodes that are held up.
    stances: BTreeMap<u32, Stance>,
    /// Why the actor is out of play. It is shown in place of the state.
    pub absence: Option<&'static str>,
    tick: i64,
}

/// Where a test or a replay went wrong.
#[derive(Serialize)]
pub struct FailurePoint {
    pub tick: u64,
    pub message: String,
    /// The node to select there, in the tree of that tick.
    pub node: Option<u32>,
}

/// An agent's row in the page's timeline.
#[derive(Default, Serialize)]
pub struct Overview {
    strings: StringTable,
    /// Tick and nanoseconds.
    clock: Polyline<2>,
    /// Tick and state.
    states: TimeSeries<2>,
    /// Tick, and a bit for each stance that any node is in.
    stances: TimeSeries<2>,
    /// Tick, kind and detail.
    marks: TimeSeries<3>,
}

/// What the page needs of the selected agent.
#[derive(Default, Serialize)]
pub struct AgentDetails {
    strings: StringTable,
    pub periods: Vec<TreePeriod>,
}

/// The time spent on one tree. A reload begins the next.
#[derive(Serialize)]
pub struct TreePeriod {
    #[serde(skip)]
    pub info: Arc<TreeInfo>,
    from: i64,
    /// Tick, text and a code that depends on the series.
    series: BTreeMap<SeriesName, TimeSeries<3>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeriesName(&'static str, u32);

impl Serialize for SeriesName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{} {}", self.0, self.1))
    }
}

const BY_GAME: i64 = -1;
const BY_NOBODY: i64 = -2;
const BY_GROUP: i64 = -3;

/// The series and the code of a topic. page/format.d.ts lists them.
fn series_of(topic: Topic) -> Option<(SeriesName, i64)> {
    Some(match topic {
        Topic::Did(node, verb) => (SeriesName("did", node), verb as i64),
        Topic::Headline(node, verb) => (
            SeriesName("headline", 0),
            i64::from(node) * Transition::ALL.len() as i64 + verb as i64,
        ),
        Topic::Idle(node) => (SeriesName("idle", node), 0),
        Topic::Others(node) => (SeriesName("others", node), 0),
        Topic::Wait(node, stance) => (SeriesName("wait", node), stance as i64),
        Topic::Claim(node) => (SeriesName("claim", node), 0),
        Topic::Holders(node) => (SeriesName("holders", node), 0),
        Topic::Group => (SeriesName("group", 0), 0),
        Topic::Key(key, KeyWriter::Group) => (SeriesName("key", key), BY_GROUP),
        Topic::Key(key, KeyWriter::Nobody) => (SeriesName("key", key), BY_NOBODY),
        Topic::Key(key, KeyWriter::Game) => (SeriesName("key", key), BY_GAME),
        Topic::Key(key, KeyWriter::Node(node)) => (SeriesName("key", key), node.into()),
        Topic::Formula(formula) => (SeriesName("formula", formula), 0),
        Topic::Turned(formula, holds) => (SeriesName("turned", formula), holds.into()),
        Topic::State | Topic::Sent | Topic::Emitted | Topic::Heard | Topic::Told => return None,
    })
}

/// The page counts in doubles.
pub fn tick_number(tick: u64) -> i64 {
    tick.min(1 << 53) as i64
}

impl AgentTimeline {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn has_run(&self) -> bool {
        self.overview.clock.last().is_some()
    }

    /// Moves the timeline on to a tick.
    pub fn advance_to(&mut self, tick: u64, time: Duration) {
        self.tick = tick_number(tick);
        let nanos = time.as_nanos().try_into().unwrap_or(i64::MAX);
        self.overview.clock.sample([self.tick, nanos], 0.0);
        let state = self.overview.strings.number(self.absence.unwrap_or(&self.state));
        let stances = self.stances.values().fold(0, |all, &stance| all | 1 << stance as i64);
        for (rows, value) in
            [(&mut self.overview.states, state), (&mut self.overview.stances, stances)]
        {
            rows.0.pop_if(|last| last[0] == self.tick);
            rows.push_if_changed([self.tick, value]);
        }
    }

    /// Adds an event at the present tick.
    pub fn mark(&mut self, kind: &str, detail: &str) {
        let [kind, detail] = [kind, detail].map(|text| self.overview.strings.number(text));
        self.overview.marks.push([self.tick, kind, detail]);
    }

    pub fn add(&mut self, report: TickReport) {
        let (tick, latest) = (tick_number(report.tick), self.tick);
        self.tick = tick;
        if tick < latest {
            self.truncate_after(tick);
            self.mark("rollback", &format!("from tick {latest}"));
        }
        let periods = &mut self.details.periods;
        if periods.last().is_none_or(|last| !Arc::ptr_eq(&last.info, &report.info)) {
            let (info, series) = (report.info.clone(), BTreeMap::new());
            periods.push(TreePeriod { info, from: tick, series });
            if periods.len() > 1 {
                self.mark("reload", &report.info.files[0].0);
            }
        }
        if report.full_state.is_some() {
            self.stances.clear();
        }
        for Note { topic, text } in &report.notes {
            match *topic {
                Topic::Wait(node, _) if text.is_empty() => drop(self.stances.remove(&node)),
                Topic::Wait(node, stance) => drop(self.stances.insert(node, stance)),
                Topic::Heard => self.mark("heard", text),
                Topic::Told => self.mark("told", text),
                Topic::State => self.state = text.clone(),
                Topic::Sent => self.mark("event", text),
                Topic::Emitted => self.mark("emit", text),
                _ => {}
            }
        }
        self.details.add(tick, &report, tick < latest);
        self.advance_to(report.tick, report.time);
    }

    /// A view leaves out the ticks that a rollback undid.
    fn truncate_after(&mut self, tick: i64) {
        let Overview { clock, states, stances, marks, .. } = &mut self.overview;
        clock.truncate_after(tick);
        states.truncate_after(tick);
        stances.truncate_after(tick);
        marks.truncate_after(tick);
        self.details.periods.retain(|period| period.from <= tick);
        let series = self.details.periods.last_mut().into_iter();
        series.flat_map(|last| last.series.values_mut()).for_each(|rows| rows.truncate_after(tick));
    }
}

/// When the game replaces an agent's state and then sets a key, no tick has the value in between.
fn append(rows: &mut TimeSeries<3>, series: SeriesName, row: [i64; 3]) {
    let [tick, text, code] = row;
    let is_setup = series.0 == "key"
        && matches!(code, BY_GAME | BY_GROUP)
        && rows.0.pop_if(|last| last[0] == tick && last[2] == BY_NOBODY).is_some();
    if !is_setup || rows.last().is_none_or(|last| last[1] != text) {
        rows.push(row);
    }
}

impl AgentDetails {
    fn add(&mut self, tick: i64, report: &TickReport, is_rollback: bool) {
        let Some(TreePeriod { series, .. }) = self.periods.last_mut() else { return };
        let ending = report.full_state.as_ref().map(|reason| self.strings.number(reason));
        let rows = report.notes.iter().filter_map(|Note { topic, text }| {
            let (name, code) = series_of(*topic)?;
            let text = match topic {
                Topic::Key(..) | Topic::Formula(_) => self.strings.number_of_value(text),
                _ => self.strings.number(text),
            };
            Some((name, [tick, text, code]))
        });
        let Some(ending) = ending else {
            return rows.for_each(|(name, row)| append(series.entry(name).or_default(), name, row));
        };

        // The notes give the whole state. What it has in common with the old one keeps its history.
        let mut whole: BTreeMap<_, _> = rows.collect();
        for (name, rows) in series.iter_mut() {
            let Some(&[_, text, code]) = rows.last() else { continue };
            let is_running = Transition::ALL.get(code as usize).is_some_and(|it| !it.is_ending());
            match (name.0, whole.remove(name)) {
                ("did", None) if is_running => rows.push([tick, ending, Transition::Halted as i64]),
                ("did", Some(_)) if is_running && is_rollback => {}
                ("idle" | "others" | "wait" | "claim" | "holders", None) if text != 0 => {
                    rows.push([tick, 0, 0])
                }
                ("turned", None) if text != 0 && !is_rollback => rows.push([tick, 0, 0]),
                ("did", Some(new)) => rows.push(new),
                ("wait", Some(new)) if new[2] != code => rows.push(new),
                (_, Some(new)) if new[1] != text => rows.push(new),
                _ => {}
            }
        }
        whole.into_iter().for_each(|(name, row)| series.entry(name).or_default().push(row));
    }
}
