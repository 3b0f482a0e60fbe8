//! How an agent stands at the end of a case, and the expectations that say so.

use std::collections::BTreeMap;

use ronwood::tools::{
    AgentCopy, AgentView, CaseFailure, EngineEvent, KeyRole, Model, Moment, NodeId,
    ObservationView, Scope, TestFile, model_of,
};
use ronwood::{Error, Text, Tree, Value};

pub struct Facts {
    pub tree: Tree,
    pub now: Moment,
    agent: AgentCopy,
    /// The node of each run of a task that is under way.
    pub runs: BTreeMap<u64, NodeId>,
    /// The name of each emit, once, in the order of the first.
    emits: Vec<Text>,
    /// How the root has ended last.
    has_succeeded: bool,
    pub failure: Option<CaseFailure>,
}

impl Facts {
    pub fn of(file: &TestFile, case: usize, after_tick: &dyn Fn()) -> Result<Self, Error> {
        let (mut last, mut runs, mut emits) = (None, BTreeMap::new(), Vec::new());
        let mut has_succeeded = false;
        let failure = file.run_watched(case, &mut |current, seen| {
            after_tick();
            for observation in seen {
                match ObservationView::of(observation).event {
                    EngineEvent::TaskStarted { node, run } => drop(runs.insert(*run, *node)),
                    EngineEvent::TaskEnded { run, .. } => drop(runs.remove(run)),
                    EngineEvent::Emitted { name, .. } if !emits.contains(name) => {
                        emits.push(name.clone())
                    }
                    EngineEvent::Succeeded { node: 0 } => has_succeeded = true,
                    EngineEvent::Failed { node: 0, .. } => has_succeeded = false,
                    _ => {}
                }
            }
            last = Some((current.tree.clone(), current.now, current.copy()));
        })?;
        let (tree, now, agent) = last.expect("a case shows its agent once it is spawned");
        Ok(Self { tree, now, agent, runs, emits, has_succeeded, failure })
    }

    pub fn model(&self) -> &Model {
        model_of(&self.tree)
    }

    pub fn view(&self) -> AgentView<'_> {
        self.agent.view(self.now.time)
    }

    /// The running branches, outermost first.
    pub fn branches(&self) -> Vec<&str> {
        let view = self.view();
        let nodes = (0..).zip(&self.model().nodes);
        let active =
            nodes.filter(|&(id, _)| view.is_running(id) && view.set_aside_by(id).is_none());
        active.flat_map(|(_, node)| &node.labels).map(Text::as_str).collect()
    }

    /// The root's answer on the last tick.
    pub fn root(&self) -> Option<&'static str> {
        let ending = if self.has_succeeded { "Success" } else { "Failure" };
        (self.now.tick > 0).then(|| if self.view().is_running(0) { "Running" } else { ending })
    }

    /// Steps that expect what is new since `before`. They leave out the values that tuning changes:
    /// floats and points.
    pub fn expectations_since(&self, before: &Self) -> Vec<String> {
        let (model, earlier) = (self.model(), before.branches());
        let branch = self.branches().into_iter().find(|it| !earlier.contains(it));
        let mut steps: Vec<_> = branch.iter().map(|it| format!("ExpectActive({it:?})")).collect();
        for (_, &node) in self.runs.iter().filter(|(run, _)| !before.runs.contains_key(run)) {
            steps.push(format!("ExpectRunning({:?})", model.nodes[node as usize].name.as_str()));
        }
        for (id, key) in (0..).zip(&model.keys).filter(|(_, key)| key.role == KeyRole::Public) {
            let (name, old, new) = (&key.name, before.view().key(id), self.view().key(id));
            let condition = match new {
                _ if new == old => continue,
                Value::Bool(true) => name.to_string(),
                Value::Bool(false) => format!("!{name}"),
                Value::Int(_) | Value::Enum(_) => format!("{name} == {new}"),
                Value::Unset => format!("!has({name})"),
                _ if old == Value::Unset => format!("has({name})"),
                _ => continue,
            };
            steps.push(format!("Expect({condition:?})"));
        }
        let emits = self.emits.iter().skip(before.emits.len());
        steps.extend(emits.map(|name| format!("ExpectEmit({:?})", name.as_str())));
        steps.dedup();
        steps
    }
}
