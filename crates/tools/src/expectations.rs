//! What came of a scene's expectations, in words. `ronwood sim --json` prints these fields.

use std::time::Duration;

use ronwood::tools::{Report, Source, Span};
use ronwood::{Diagnostic, Value};
use ronwood_arena::{ActorValues, Scene, Simulation, Verdict};
use serde::{Serialize, Serializer};

/// How many actors the text of a report names. A horde would push all else off the screen.
const MOST_ACTORS: usize = 10;
/// How many characters it shows of a value. A list may have 65,535 elements.
const LONGEST_VALUE: usize = 400;

/// How an expectation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It held.
    Held,
    /// It broke.
    Broken,
    /// The run was cut short too early to tell, or an edited tree no longer fits it.
    Open,
}

/// What came of one expectation in one match.
#[derive(Serialize)]
pub struct ExpectationResult {
    /// Its text.
    pub expectation: String,
    /// Its line in the scene.
    pub line: usize,
    /// How it stands.
    pub status: Status,
    /// Why it means little that it held, or why an edit has left it open.
    pub warning: Option<String>,
    /// The tick after which it broke.
    pub tick: Option<u64>,
    /// The time of that, in seconds.
    pub time: Option<f64>,
    /// What was found then.
    pub happened: Option<String>,
    /// Those that broke it.
    pub actors: Vec<ActorResult>,
    #[serde(skip)]
    place: (Source, Span),
}

/// An actor that broke an expectation.
#[derive(Serialize)]
pub struct ActorResult {
    /// Its index in the scene.
    #[serde(skip)]
    pub index: usize,
    /// Its name.
    pub actor: String,
    /// `true`, `false` or `undefined` for the condition, or else `dead` or `kicked`.
    pub reading: &'static str,
    /// The keys that the condition reads, with their values as text.
    #[serde(serialize_with = "as_map")]
    pub values: Vec<(String, String)>,
}

fn as_map<S: Serializer>(values: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(key, value)| (key, value)))
}

impl Status {
    pub(crate) fn with_warning(verdict: &Verdict) -> (Self, Option<String>) {
        match verdict {
            Verdict::Held(warning) => (Self::Held, warning.clone()),
            Verdict::Broken(_) => (Self::Broken, None),
            Verdict::Dropped(why) => (Self::Open, Some(why.clone())),
            Verdict::Open => (Self::Open, None),
        }
    }
}

impl ExpectationResult {
    /// One for each of the scene's expectations, in their order.
    pub fn all(simulation: &Simulation) -> Vec<Self> {
        (0..simulation.verdicts().len()).map(|index| Self::of(simulation, index)).collect()
    }

    pub(crate) fn of(simulation: &Simulation, index: usize) -> Self {
        let (scene, verdict) = (simulation.scene(), &simulation.verdicts()[index]);
        let written = &scene.expectations()[index];
        let (status, warning) = Status::with_warning(verdict);
        let breach = if let Verdict::Broken(breach) = verdict { Some(breach) } else { None };
        let actors = breach.iter().flat_map(|breach| &breach.actors);
        Self {
            expectation: written.text.clone(),
            line: written.source.line(written.span.start).0,
            status,
            warning,
            tick: breach.map(|breach| breach.tick),
            time: breach.map(|breach| seconds(breach.time)),
            happened: breach.map(|breach| breach.happened.clone()),
            actors: actors.map(|actor| ActorResult::of(scene, actor)).collect(),
            place: (written.source.clone(), written.span),
        }
    }

    /// Whether it broke.
    pub fn is_broken(&self) -> bool {
        self.status == Status::Broken
    }

    /// The error at its place if it broke, or its warning if it has one.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let (mut report, (source, span)) = (Report::default(), &self.place);
        if let Some(time) = self.time {
            report.error(source, *span, format!("this expectation broke at {time} s"), None);
        } else {
            let stands = if self.status == Status::Open { "is open, as" } else { "held, but" };
            let message = format!("this expectation {stands} {}", self.warning.as_ref()?);
            report.warning(source, *span, message, None);
        }
        report.finish().unwrap_or_else(|error| error.diagnostics().into()).pop()
    }

    /// The tick, the actors and the values of one that broke, as indented rows.
    pub fn details(&self) -> String {
        let mut rows = self.when_and_what();
        for (index, actor) in self.actors.iter().take(MOST_ACTORS).enumerate() {
            rows.push(row(if index == 0 { "actors:" } else { "" }, &actor.line()));
        }
        if self.actors.len() > MOST_ACTORS {
            rows.push(row("", &format!("and {} more", self.actors.len() - MOST_ACTORS)));
        }
        rows.join("\n")
    }

    /// Its place, its text and the details for one actor.
    pub(crate) fn summary(&self, actor: Option<&ActorResult>) -> String {
        let path = self.place.0.path().display();
        let mut rows = vec![format!("{path}:{}: {}", self.line, self.expectation)];
        rows.extend(self.when_and_what());
        rows.extend(actor.map(|actor| row("actor:", &actor.line())));
        rows.join("\n")
    }

    fn when_and_what(&self) -> Vec<String> {
        let when = self.tick.zip(self.time).map(|(tick, time)| format!("{tick}, at {time} s"));
        let rows = [("tick:", when.as_ref()), ("happened:", self.happened.as_ref())];
        rows.into_iter().filter_map(|(label, text)| Some(row(label, text?))).collect()
    }
}

fn row(label: &str, text: &str) -> String {
    format!("  {label:<9} {text}")
}

impl ActorResult {
    fn of(scene: &Scene, ActorValues { actor, reading, values }: &ActorValues) -> Self {
        let values = values.iter().map(|(key, value)| (key.clone(), shown(scene, value))).collect();
        Self { index: *actor, actor: scene.name(*actor).into(), reading: reading.name(), values }
    }

    /// "ann: false, with state = Calm".
    fn line(&self) -> String {
        let mut line = format!("{}: {}", self.actor, self.reading);
        for (index, (key, value)) in self.values.iter().enumerate() {
            let (start, rest) = value.split_at(value.floor_char_boundary(LONGEST_VALUE));
            let (with, more) =
                (if index == 0 { " with" } else { "" }, if rest.is_empty() { "" } else { "..." });
            line += &format!(",{with} {key} = {start}{more}");
        }
        line
    }
}

/// A value, with the names of actors for their entities.
fn shown(scene: &Scene, value: &Value) -> String {
    match value {
        Value::Entity(entity) if let Some(actor) = scene.actor_of(*entity) => {
            scene.name(actor).into()
        }
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| shown(scene, item)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => value.to_string(),
    }
}

/// A time in seconds, with one rounding, so that 1.15 is not printed as 1.1499999999999999.
pub fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}
