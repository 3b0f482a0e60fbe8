//! Runs a form with scripted tasks, a second to a tick, and tells what happened.

use std::collections::HashMap;
use std::time::Duration;

use ronwood::{
    Context, Output, Progress, Runtime, Signature, Signatures, Spawn, Status, Task, Tasks, Tree,
    Value,
};

const TREE: &str = r#"Tree(
    blackboard: {
        "cond": Bool, "ok": Bool, "done": Bool, "n": Int, "runs": Int, "item": Int,
        "list": List(Int, [4, 5]), "target": Entity,
    },
    branches: {"part": Sequence([Set("n", "n + 1"), a])},
    root: FORM,
)"#;

const PART: &str = r#"Tree(
    params: [InOut("total", Int)],
    blackboard: {"own": Int},
    root: Sequence([Set("own", "own + 1"), Set("total", "total + own"), a]),
)"#;

#[derive(Default)]
struct Game {
    /// For each task, the answers that it has yet to give.
    answers: HashMap<String, Vec<char>>,
    told: Vec<String>,
}

impl Game {
    fn answer(&mut self, task: &str) -> Progress {
        let next = self.answers.get_mut(task).and_then(Vec::pop);
        let (mark, progress) = match next {
            Some('S') => ("+", Progress::Success),
            Some('F') => ("-", Progress::Failure),
            _ => ("", Progress::Running),
        };
        self.told.push(format!("{task}{mark}"));
        progress
    }
}

struct Scripted(String);

impl Task<Game> for Scripted {
    type State = ();

    fn update(&self, (): &mut (), _: &mut Context<'_>, game: &mut Game) -> Progress {
        game.answer(&self.0)
    }

    fn halt(&self, (): &mut (), _: &mut Context<'_>, game: &mut Game) {
        game.told.push(format!("{}!", self.0));
    }
}

fn tasks(is_scan_instant: bool) -> Tasks<Game> {
    let mut tasks = Tasks::<Game>::new();
    let own = ["a", "b", "c", "scan"].map(Signature::new);
    for signature in Signatures::standard().iter().cloned().chain(own) {
        let name = signature.name().to_owned();
        if signature.is_instant() || name == "scan" && is_scan_instant {
            tasks.instant(signature, move |_, game| game.answer(&name));
        } else {
            tasks.lasting(signature, Scripted(name));
        }
    }
    tasks
}

/// `inputs` are words such as these:
///
/// - `a=RSF`: the task answers Running, Success and Failure to its calls, and from then on Running.
/// - `cond=TF.`, `n=12.`, `target=7`: the key's value before each tick. A dot leaves it alone.
/// - `show=n`: the number is told after each tick.
/// - `lasting=`: `scan` is a lasting task, and not an instant one.
/// - `twice=`: the form is both children of a `Selector`.
///
/// The ticks are told with `|` between them. `a` is a call that answers Running, `a+` a success,
/// `a-` a failure and `a!` a halt. `S` and `F` are the root's endings.
pub fn play(form: &str, inputs: &str, ticks: usize, seed: u64) -> String {
    let inputs: HashMap<_, _> = inputs.split(' ').filter_map(|it| it.split_once('=')).collect();
    let twice = format!("Selector([{form}, {form}])");
    let text = TREE.replace("FORM", if inputs.contains_key("twice") { &twice } else { form });
    let mut runtime = Runtime::with_seed(tasks(!inputs.contains_key("lasting")), seed);
    let tree = Tree::load_from("tree.ron", runtime.signatures(), |path| {
        Ok(if path.ends_with("part.ron") { PART } else { &text }.into())
    });
    let agent = runtime.spawn(&tree.unwrap(), Spawn::new()).unwrap();
    let answers = inputs.iter().map(|(&task, all)| (task.into(), all.chars().rev().collect()));
    let mut game = Game { answers: answers.collect(), told: Vec::new() };

    let tick = |index| {
        for key in ["cond", "n", "target"] {
            let value: Value = match inputs.get(key).and_then(|all| all.chars().nth(index)) {
                None | Some('.') => continue,
                Some(truth @ ('T' | 'F')) => (truth == 'T').into(),
                Some(digit) if key == "n" => i64::from(digit.to_digit(10).unwrap()).into(),
                Some(digit) => ronwood::Entity(digit.to_digit(10).unwrap().into()).into(),
            };
            runtime.set(agent, key, value).unwrap();
        }
        runtime.tick(Duration::from_secs(1), &mut game).unwrap();
        let mut told = std::mem::take(&mut game.told);
        told.extend(runtime.drain().filter_map(|output| match output {
            Output::Log { text, .. } => Some(text.to_string()),
            _ => None,
        }));
        let show = |key: &&str| runtime.get::<i64>(agent, *key).unwrap().to_string();
        told.extend(inputs.get("show").map(show));
        match runtime.status(agent).unwrap() {
            Some(Status::Success) => told.push("S".into()),
            Some(Status::Failure) => told.push("F".into()),
            _ => {}
        }
        told.join(" ")
    };
    (0..ticks).map(tick).collect::<Vec<_>>().join("|")
}
