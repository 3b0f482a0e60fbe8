//! What settling costs, beside a queue of any length.

use std::time::Duration;

use criterion::Criterion;
use ronwood::{Runtime, Spawn, Tasks, Tree};

use crate::{GUARDS, group, repeat};

const DT: Duration = Duration::from_millis(16);

/// Each with a name. Two agents hold an element at a time.
const QUEUES: [(&str, &str); 2] = [
    ("queue_waits", r#"Tree(root: Claim("turn", [1, 2], Idle))"#),
    ("queue_moves", r#"Tree(root: Forever(Claim("turn", [1, 2], Yield)))"#),
];

const SQUAD: &str = r#"Tree(
    shared: {"order": Int}, blackboard: {"leads": Bool}, events: {"Go": On(run: Success)},
    root: If("leads", Forever(Sequence([Set("order", "order % 2 + 1"), Tell("Go")])), Idle),
)"#;

pub fn run(criterion: &mut Criterion) {
    let tick = |runtime: &mut Runtime<()>| runtime.tick(DT, &mut ()).unwrap();
    for (name, text) in QUEUES {
        let mut queues = group(criterion, name, 1);
        for queued in [0, 10, GUARDS] {
            repeat(
                &mut queues,
                &queued.to_string(),
                || crowd(text, 2 + queued, |_| Spawn::new()),
                tick,
            );
        }
    }
    let mut squads = group(criterion, "one_squad_talks", 1);
    for agents in [6, GUARDS] {
        let spawn = |index| Spawn::new().group(index as u64 / 6).key("leads", index == 0);
        repeat(&mut squads, &agents.to_string(), || crowd(SQUAD, agents, spawn), tick);
    }
}

fn crowd(text: &str, agents: usize, spawn: impl Fn(usize) -> Spawn) -> Runtime<()> {
    let mut runtime = Runtime::new(Tasks::new());
    let tree = Tree::parse(text, runtime.signatures()).unwrap();
    for index in 0..agents {
        runtime.spawn(&tree, spawn(index)).unwrap();
    }
    for _ in 0..4 {
        runtime.tick(DT, &mut ()).unwrap();
    }
    runtime
}
