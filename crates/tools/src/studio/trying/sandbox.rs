//! Running the sandbox's steps as a case of a test file.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use ronwood::tools::{KeyRole, NodeId, Scope, TestFile};
use ronwood::{Direction, Error, Signature, Type, Value};
use serde_json::{Value as Json, json};

use super::facts::Facts;
use super::outcome::summary;
use crate::explain::{Explainer, Note, TickReport, Topic, Transition};
use crate::sim::seconds;
use crate::stop::stoppable;
use crate::studio::folder::Folder;

const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The most lines about what has happened.
const MOST_LINES: usize = 100;

fn within_limit<T>(work: impl FnOnce(&dyn Fn()) -> Result<T, Error>) -> Result<T, String> {
    let start = Instant::now();
    let slow = || format!("these steps take over {} s to run", TIME_LIMIT.as_secs());
    let done = stoppable(&|| start.elapsed() > TIME_LIMIT, work).ok_or_else(slow)?;
    done.map_err(|error| error.message().into())
}

/// Refuses a file whose last case fails.
pub fn require_pass(file: &TestFile) -> Result<(), String> {
    let facts = within_limit(|check| Facts::of(file, file.cases().len() - 1, check))?;
    facts.failure.map_or(Ok(()), |failure| Err(summary(&failure)))
}

/// Each step with the expectations that could follow it. The last cases of `file` have none of the
/// steps, the first, the first two, and so on to all of them.
pub fn proposal(file: &TestFile, steps: &[String]) -> Result<Json, String> {
    let cases = file.cases().len();
    let all: Vec<_> = within_limit(|check| {
        (cases - steps.len() - 1..cases).map(|case| Facts::of(file, case, check)).collect()
    })?;
    let expected = |pair: &[Facts]| match pair[1].now.tick > pair[0].now.tick {
        true => pair[1].expectations_since(&pair[0]),
        false => Vec::new(),
    };
    let mut expected: Vec<_> = all.windows(2).map(expected).collect();
    // That nothing changed is then what the case shows.
    if let (Some(last), Some(facts)) = (expected.last_mut().filter(|it| it.is_empty()), all.last())
    {
        let branch = facts.branches().first().map(|it| format!("ExpectActive({it:?})"));
        last.extend(branch.or_else(|| facts.root().map(|it| format!("ExpectRoot({it})"))));
    }
    Ok(json!(steps.iter().zip(expected).collect::<Vec<_>>()))
}

/// What the explanations have said so far.
#[derive(Default)]
struct Story {
    /// What each node did last: the tick, the transition and its reason.
    did: BTreeMap<NodeId, (u64, Transition, String)>,
    /// Why a node does not run.
    idle: BTreeMap<NodeId, String>,
    lines: VecDeque<(u64, String)>,
}

impl Story {
    fn add(&mut self, report: &TickReport) {
        for Note { topic, text } in &report.notes {
            let line = match *topic {
                Topic::Did(node, transition) => {
                    self.did.insert(node, (report.tick, transition, text.to_string()));
                    continue;
                }
                Topic::Idle(node) => {
                    self.idle.insert(node, text.to_string());
                    continue;
                }
                Topic::Headline(node, transition) => {
                    format!(
                        "{} {}: {text}",
                        report.info.nodes[node as usize].title,
                        transition.word()
                    )
                }
                Topic::Emitted => format!("emitted {text}"),
                Topic::Told => format!("told {text}"),
                _ => continue,
            };
            self.lines.push_back((report.tick, line));
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    /// A node's status, if it runs or has ended in the last tick, and the reason.
    fn mark(&self, node: NodeId, facts: &Facts) -> (Option<&'static str>, String) {
        let (view, did) = (facts.view(), self.did.get(&node));
        let reason = did.map(|(tick, it, why)| format!("{} on tick {tick}: {why}", it.word()));
        let status = match did {
            _ if view.is_running(node) && view.set_aside_by(node).is_some() => "aside",
            _ if view.is_running(node) => "started",
            Some((tick, it, _)) if *tick == facts.now.tick && it.is_ending() => it.word(),
            _ => {
                let idle = self.idle.get(&node).filter(|it| !it.is_empty()).cloned();
                return (None, idle.or(reason).unwrap_or_default());
            }
        };
        (Some(status), reason.unwrap_or_default())
    }
}

/// How the agent stands after the last case of `file`.
pub fn state(file: &TestFile, folder: &Folder) -> Result<Json, String> {
    let (case, mut story) = (file.cases().len() - 1, Story::default());
    let facts = within_limit(|check| {
        Explainer::default().test(file, case, &mut |report| {
            check();
            story.add(&report);
        })?;
        Facts::of(file, case, check)
    })?;
    let model = facts.model();
    let mut files: Vec<_> = model.sources.iter().map(|_| BTreeMap::new()).collect();
    for (id, node) in (0..).zip(&model.nodes).filter(|(_, node)| node.is_written()) {
        // Of several uses of one branch, one that does something is shown.
        let mark =
            files[node.source as usize].entry(node.span.start).or_insert((None, String::new()));
        if mark.0.is_none() {
            *mark = story.mark(id, &facts);
        }
    }
    let files = model.sources.iter().zip(files).map(|(source, nodes)| {
        let nodes: Vec<_> = nodes.into_iter().collect();
        json!({"path": folder.name(source.path()), "text": source.text(), "nodes": nodes})
    });
    let keys = (0..).zip(&model.keys).filter(|(_, key)| key.role == KeyRole::Public);
    let keys = keys.map(|(id, key)| field(&key.name, &key.ty, &facts.view().key(id)));
    let events = model.events.iter().map(|event| {
        let payload = event.payload.map(|key| &model.keys[key as usize].ty);
        let payload = payload.map(|ty| field("payload", ty, &Value::Unset));
        json!({"name": event.name.as_str(), "payload": payload})
    });
    let task = |task: &Signature| {
        let outputs = task.ports().iter().filter(|port| port.direction() != Direction::In);
        let outputs = outputs.map(|port| field(port.name(), port.value_type(), &Value::Unset));
        let is_of_task = |&node: &NodeId| model.nodes[node as usize].name.as_str() == task.name();
        json!({
            "name": task.name(),
            "is_instant": task.is_instant(),
            "is_running": facts.runs.values().any(is_of_task),
            "outputs": outputs.collect::<Vec<_>>(),
        })
    };
    Ok(json!({
        "tick": facts.now.tick,
        "seconds": seconds(Duration::from_nanos(facts.now.time)),
        "root": facts.root(),
        "branches": facts.branches(),
        "failure": facts.failure.as_ref().map(|it| folder.shorten(&summary(it))),
        "keys": keys.collect::<Vec<_>>(),
        "events": events.collect::<Vec<_>>(),
        "tasks": model.tasks.iter().map(task).collect::<Vec<_>>(),
        "lines": story.lines,
        "files": files.collect::<Vec<_>>(),
    }))
}

/// Something that the user can give a value.
fn field(name: &str, ty: &Type, value: &Value) -> Json {
    let (ty, choices) = match ty {
        Type::Bool => (ty.to_string(), vec!["false", "true"]),
        Type::Enum(all) | Type::EnumWith(all) => {
            ("Enum".into(), all.names().iter().map(|it| it.as_str()).collect())
        }
        _ => (ty.to_string(), Vec::new()),
    };
    let value = match value {
        Value::Unset => String::new(),
        Value::Text(text) | Value::Enum(text) => text.to_string(),
        _ => value.to_string(),
    };
    json!({"name": name, "type": ty, "choices": choices, "value": value})
}
