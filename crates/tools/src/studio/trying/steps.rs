//! What the user does in the sandbox, as a test file writes it.

use ronwood::tools::{Source, Syntax, is_identifier};
use serde::Deserialize;

use crate::format::format;

/// A value as it was typed, and the name of its type.
#[derive(Deserialize)]
pub struct Typed {
    pub text: String,
    #[serde(rename = "type")]
    pub ty: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Tick {
        count: u32,
    },
    /// An empty value clears the key.
    Set {
        key: String,
        value: Typed,
    },
    Send {
        event: String,
        payload: Option<Typed>,
    },
    /// Outputs that are empty are left out.
    Answer {
        is_stub: bool,
        task: String,
        status: Status,
        outputs: Vec<(String, Typed)>,
    },
    /// Any step, as it is written.
    Written {
        text: String,
    },
}

#[derive(Debug, Deserialize)]
pub enum Status {
    Success,
    Failure,
    Running,
}

/// Where a value that is being typed is to go.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Blank {
    Key { key: String },
    Payload { event: String },
    Output { task: String, port: String },
}

impl Blank {
    /// A step that has `expression` there.
    pub fn step(&self, expression: &str) -> String {
        match self {
            Self::Key { key } => format!("Set({key:?}, {expression:?})"),
            Self::Payload { event } => format!("Send({event:?}, {expression:?})"),
            Self::Output { task, port } => {
                format!("Stub({task:?}, Success, {{{port:?}: {expression:?}}})")
            }
        }
    }
}

impl Action {
    /// Ticks that follow each other become one step.
    pub fn add_to(&self, steps: &mut Vec<String>) -> Result<(), String> {
        let step = match self {
            Self::Tick { count } => {
                let earlier = steps.last().and_then(|last| tick_count(last));
                steps.pop_if(|_| earlier.is_some());
                format!("Tick({})", earlier.unwrap_or(0).saturating_add(*count))
            }
            Self::Set { key, value } => match value.assigned() {
                Some(value) => format!("Set({key:?}, {value})"),
                None => format!("Clear({key:?})"),
            },
            Self::Send { event, payload: None } => format!("Send({event:?})"),
            Self::Send { event, payload: Some(it) } => format!("Send({event:?}, {})", it.written()),
            Self::Answer { is_stub, task, status, outputs } => {
                let given = outputs.iter().filter(|(_, value)| !value.text.is_empty());
                let given: Vec<_> =
                    given.map(|(port, it)| format!("{port:?}: {}", it.written())).collect();
                let outputs = (!given.is_empty()).then(|| format!(", {{{}}}", given.join(", ")));
                let step = if *is_stub { "Stub" } else { "Finish" };
                format!("{step}({task:?}, {status:?}{})", outputs.unwrap_or_default())
            }
            Self::Written { text } => one_value(text.trim().trim_end_matches(','))
                .ok_or("write one step of a test, such as `Run(2)`")?,
        };
        steps.push(step);
        Ok(())
    }
}

fn tick_count(step: &str) -> Option<u32> {
    step.strip_prefix("Tick(")?.strip_suffix(')')?.parse().ok()
}

/// `text` in the formatter's style, if it is one RON value, after which a comma can stand.
fn one_value(text: &str) -> Option<String> {
    let parses = |text: &str| Syntax::parse(&Source::new("", text)).is_ok();
    (parses(text) && parses(&format!("[{text}]"))).then_some(())?;
    Some(format("", text).ok()?.trim_end().into())
}

impl Typed {
    /// As a `Set` writes it. `None` clears the key.
    pub fn assigned(&self) -> Option<String> {
        if self.ty == "Text" {
            let text = self.text.replace('\\', "\\\\").replace('\'', "\\'");
            return Some(format!("{:?}", format!("'{text}'")));
        }
        (!self.text.is_empty()).then(|| self.written())
    }

    /// Text is taken as it is. Anything else is a value of RON, or else an expression.
    pub fn written(&self) -> String {
        let text = self.text.trim();
        let short_form = match &*self.ty {
            // The reader takes one pair of single quotes off a text.
            "Text" if self.text.starts_with('\'') => {
                return format!("{:?}", format!("'{}'", self.text));
            }
            "Text" => return format!("{:?}", self.text),
            "Entity" if text.parse::<u64>().is_ok() => one_value(&format!("Entity({text})")),
            "Vec3" if text.split(',').all(|it| it.trim().parse::<f32>().is_ok()) => {
                one_value(&format!("({text})"))
            }
            _ => None,
        };
        let is_name = is_identifier(text) && !["true", "false", "None"].contains(&text);
        let value = short_form.or_else(|| one_value(text)).filter(|_| !is_name);
        value.unwrap_or_else(|| format!("{text:?}"))
    }
}

/// `Case(...)`, with a line for each step.
pub fn case_text<'a>(steps: impl IntoIterator<Item = &'a str>) -> String {
    let line = |step: &str| format!("    {},\n", step.replace('\n', "\n    "));
    format!("Case(steps: [\n{}])", steps.into_iter().map(line).collect::<String>())
}
