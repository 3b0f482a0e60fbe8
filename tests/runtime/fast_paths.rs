//! A seeded game that takes every fast path, against one that can take none.
//!
//! The fast game uses bulk calls, reused checkpoints and kept hashes. The plain game writes key by
//! key, observes every agent, goes back by snapshots, and has a new runtime for every step.
//! `RONWOOD_SEEDS` and `RONWOOD_FIRST_SEED` choose the seeds, as for `tests/reference`.

use std::collections::BTreeMap;

use ronwood::{AgentId, Entity, KeyTracker, Runtime, Snapshot, Spawn, Tree, Value};

use crate::dice::Dice;
use crate::kennel::{DT, Kennel, tasks, tree};

const KEYS: [&str; 8] = ["a", "b", "n", "m", "x", "mood", "at", "alarm"];

fn node(dice: &mut Dice, depth: usize) -> String {
    const LEAVES: [&str; 14] = [
        "Idle",
        "Nap",
        "Bark",
        "Wait(0.3)",
        r#"Fetch("at")"#,
        r#"Dig(ticks: 3, dug: "n")"#,
        r#"Dig(ticks: "m", dug: "m")"#,
        r#"Set("a", "!a")"#,
        r#"Set("alarm", "b")"#,
        r#"Set("mood", "Cross")"#,
        r#"Sniff(1, "x")"#,
        r#"Check("n < 2")"#,
        r#"WaitUntil("b")"#,
        r#"Tell("Poke", 1)"#,
    ];
    /// `?` is a condition, and `_` a child.
    const PARENTS: [&str; 19] = [
        "Sequence([_, _, _])",
        "Selector([_, _])",
        "MemorySequence([_, _])",
        "Priority([When(?, _), Cooldown(0.4, _), _])",
        "ReactiveSequence([Check(?), _, _])",
        "Parallel([_, _])",
        "Race([_, _])",
        "If(?, _, _)",
        "When(?, _)",
        r#"Watch("at", _)"#,
        "Pause(?, _, _)",
        "Outro(_, _)",
        "Commit(_)",
        "Repeat(2, _)",
        "Timeout(0.5, _)",
        "Cooldown(0.7, _)",
        r#"Finally(_, Clear("at"))"#,
        r#"Drift("x", 0.5, 0, 1, _)"#,
        r#"Claim("bone", [1, 2], _)"#,
    ];
    const CONDITIONS: [&str; 7] = ["a", "!b", "n > 0", "m == 1", "x < 0.5", "has(at)", "alarm"];
    if depth == 0 {
        return dice.pick(&LEAVES).to_owned();
    }
    let parent = dice.pick(&PARENTS);
    let fill = |letter| match letter {
        '?' => format!("{:?}", dice.pick(&CONDITIONS)),
        '_' => {
            let depth = depth.saturating_sub(dice.between(1, 2));
            node(dice, depth)
        }
        other => other.to_string(),
    };
    parent.chars().map(fill).collect()
}

/// The declared values decide which keys are inline.
fn random_tree(dice: &mut Dice, root: &str) -> Tree {
    let (a, n) = (dice.percent(50), dice.below(2));
    tree(&format!(
        r#"Tree(
            blackboard: {{
                "a": Bool({a}), "b": Bool, "n": Int({n}), "m": Int, "x": Float, "at": Vec3,
                "mood": Enum(["Calm", "Cross"]),
            }},
            shared: {{"alarm": Bool}},
            events: {{"Poke": On(payload: Int, run: Set("m", "event"))}},
            root: Forever({root}),
        )"#
    ))
}

fn random_value(dice: &mut Dice, key: &str) -> Value {
    let small = dice.below(3);
    match key {
        _ if dice.percent(3) => f32::NAN.into(),
        "n" | "m" => Value::Int(small as i64),
        "x" => [Value::Float(0.0), Value::Float(0.75), Value::Int(1)][small].clone(),
        "mood" => ["Calm", "Cross", "Odd"][small].into(),
        "at" if small == 0 => Value::Unset,
        "at" => [small as f32; 3].into(),
        _ => (small == 0).into(),
    }
}

struct Game {
    runtime: Runtime<Kennel>,
    kennel: Kennel,
}

impl Game {
    fn new() -> Self {
        Self { runtime: Runtime::new(tasks()), kennel: Kennel::default() }
    }

    fn restore_plainly(&mut self, snapshot: &Snapshot, tree: &Tree) {
        self.runtime = Runtime::new(tasks());
        self.runtime.restore(snapshot, std::slice::from_ref(tree)).unwrap();
        for agent in self.runtime.agents().collect::<Vec<_>>() {
            self.runtime.observe(agent, true).unwrap();
        }
    }

    /// A step that both games take alike.
    fn step(&mut self, mut dice: Dice, tree: &Tree) {
        let Self { runtime, kennel } = self;
        let agents: Vec<_> = runtime.agents().collect();
        let kind = dice.below(20);
        if agents.len() < 3 || kind == 0 {
            let options = Spawn::new().entity(Entity(dice.below(9) as u64));
            let options = options.group(dice.below(2) as u64).interval(dice.pick(&[1, 1, 1, 3]));
            runtime.spawn(tree, options).unwrap();
            return;
        }
        let agent = dice.pick(&agents);
        match kind {
            1 => runtime.despawn(agent, kennel).unwrap(),
            2 => runtime.reset(agent, kennel).unwrap(),
            3 => runtime.set_time_scale(agent, dice.pick(&[0.0, 1.0, 1.0, 2.0])).unwrap(),
            4 => runtime.send(agent, "Poke", dice.below(3) as i64).unwrap(),
            5 => runtime.set_group(agent, dice.below(2) as u64).unwrap(),
            6 | 7 => {
                let open = runtime.inspect(agent).unwrap().tickets().next().map(|it| it.1);
                open.into_iter().for_each(|it| runtime.finish(it, kind == 6).unwrap());
            }
            _ => runtime.tick(DT, kennel).unwrap(),
        }
    }

    fn values(&self, key: &str) -> BTreeMap<AgentId, Value> {
        self.runtime.agents().map(|agent| (agent, self.runtime.get(agent, key).unwrap())).collect()
    }
}

fn play(seed: u64) {
    let dice = &mut Dice::new(seed);
    let root = node(dice, 4);
    let mut tree = random_tree(dice, &root);
    let (mut fast, mut plain) = (Game::new(), Game::new());
    let save =
        |_| (fast.runtime.checkpoint().unwrap(), plain.runtime.snapshot().unwrap(), tree.clone());
    let mut saves: [_; 3] = std::array::from_fn(save);
    let mut tracked = KEYS.map(|key| (key, KeyTracker::<Value>::new(key), BTreeMap::new()));

    for step in 0..200 {
        let place = format!("seed {seed}, step {step}: {root}");
        match dice.below(40) {
            0 => {
                let new = random_tree(dice, &root);
                for Game { runtime, kennel } in [&mut fast, &mut plain] {
                    runtime.reload(&tree, &new, kennel).unwrap();
                }
                tree = new;
            }
            1 | 2 => {
                let (checkpoint, snapshot, then) = &saves[dice.below(3)];
                fast.runtime.rollback(checkpoint).unwrap();
                plain.restore_plainly(snapshot, then);
                tree = then.clone();
            }
            3..=8 => {
                let (checkpoint, snapshot, then) = &mut saves[dice.below(3)];
                fast.runtime.checkpoint_into(checkpoint).unwrap();
                (*snapshot, *then) = (plain.runtime.snapshot().unwrap(), tree.clone());
            }
            9..=17 => {
                let key = dice.pick(&KEYS);
                let writes: Vec<_> =
                    fast.runtime.agents().map(|agent| (agent, random_value(dice, key))).collect();
                let single = |(agent, value): (_, Value)| plain.runtime.set(agent, key, value);
                let results = writes.iter().cloned().map(single).fold(Ok(()), Result::and);
                let [bulk, single] = [fast.runtime.set_each(key, writes), results]
                    .map(|result| result.map_err(|error| error.to_string()));
                assert_eq!(bulk, single, "{place}");
            }
            _ => {
                let seed = dice.roll();
                fast.step(Dice::new(seed), &tree);
                plain.step(Dice::new(seed), &tree);
            }
        }
        let [done, expected] = [&mut fast, &mut plain].map(|game| std::mem::take(&mut game.kennel));
        assert_eq!((done.calls, done.tickets), (expected.calls, expected.tickets), "{place}");

        plain.restore_plainly(&plain.runtime.snapshot().unwrap(), &tree);
        if dice.percent(50) {
            assert_eq!(fast.runtime.state_hash(), plain.runtime.state_hash(), "{place}");
        }
        for (key, tracker, seen) in tracked.iter_mut().filter(|_| dice.percent(30)) {
            let values = plain.values(key);
            let changed = plain.runtime.agents().filter(|it| seen.get(it) != values.get(it));
            let changed: Vec<_> = changed.map(|it| (it, values[&it].clone())).collect();
            assert_eq!(fast.runtime.changes(tracker).unwrap(), changed, "`{key}`, {place}");
            *seen = values;
        }
    }
}

#[test]
fn fast_paths_change_no_call_hash_or_list_of_changes() {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let first = number("RONWOOD_FIRST_SEED", 0);
    (first..first + number("RONWOOD_SEEDS", 15)).for_each(play);
}
