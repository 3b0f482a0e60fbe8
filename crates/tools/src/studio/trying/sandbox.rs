//! Running the sandbox's steps as a case of a test file.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use ronwood::tools::{KeyRole, NodeId, Scope, TestFile};
use ronwood::{Direction, Error, Signature, Value};
use serde_json::{Value as Json, json};

use super::facts::Facts;
use super::fields::{events, field};
use super::outcome::summary;
use crate::explain::Explainer;
use crate::sim::seconds;
use crate::stop::stoppable;
use crate::studio::folder::Folder;
use crate::studio::story::{self, MOST_LINES, Story};

const TIME_LIMIT: Duration = Duration::from_secs(10);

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

/// How the agent stands after the last case of `file`.
pub fn state(file: &TestFile, folder: &Folder) -> Result<Json, String> {
    let (case, mut story) = (file.cases().len() - 1, Story::default());
    let (mut lines, mut info) = (VecDeque::new(), None);
    let facts = within_limit(|check| {
        Explainer::default().test(file, case, &mut |report| {
            check();
            story.add(&report);
            lines.extend(story::lines(&report).map(|line| (report.tick, line)));
            lines.drain(..lines.len().saturating_sub(MOST_LINES));
            info = Some(report.info);
        })?;
        Facts::of(file, case, check)
    })?;
    let (model, info) = (facts.model(), info.ok_or("the case has not begun")?);
    let mut files: Vec<_> = model.sources.iter().map(|_| BTreeMap::new()).collect();
    for (id, node) in (0..).zip(&model.nodes).filter(|(_, node)| node.is_written()) {
        // Of several uses of one branch, one that does something is shown.
        let mark =
            files[node.source as usize].entry(node.span.start).or_insert((None, String::new()));
        if mark.0.is_none() {
            *mark = story.mark(&info, id, facts.now.tick);
        }
    }
    let files = model.sources.iter().zip(files).map(|(source, nodes)| {
        let nodes: Vec<_> = nodes.into_iter().collect();
        json!({"path": folder.name(source.path()), "text": source.text(), "nodes": nodes})
    });
    let keys = (0..).zip(&model.keys).filter(|(_, key)| key.role == KeyRole::Public);
    let keys = keys.map(|(id, key)| field(&key.name, &key.ty, &facts.view().key(id)));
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
        "events": events(model),
        "tasks": model.tasks.iter().map(task).collect::<Vec<_>>(),
        "lines": lines,
        "files": files.collect::<Vec<_>>(),
    }))
}
