//! A debug overlay for one agent, drawn as text with the inspection calls alone.

use std::time::Duration;

use ronwood::{
    Activity, AgentId, Context, Error, Observed, Progress, Runtime, Signature, Spawn, Task, Tasks,
    Tree,
};

const VILLAGER: &str = r#"Tree(
    blackboard: {"greeted": Bool, "loads": Int},
    branches: {"work": Forever(Sequence([Set("loads", "loads + 1"), Act("carry")]))},
    root: Pause("greeted", Act("talk"), Branch("work")),
)"#;

/// Lasts until the game finishes its ticket.
struct Act;

impl Task<()> for Act {
    type State = ();

    fn update(&self, _: &mut (), _: &mut Context<'_>, _: &mut ()) -> Progress {
        Progress::Park
    }
}

/// A game would hand these lines to its own text renderer.
fn overlay(runtime: &mut Runtime<()>, agent: AgentId) -> Result<Vec<String>, Error> {
    let inside = runtime.inspect(agent)?;
    let mut lines = Vec::new();
    for node in runtime.tree(agent)?.nodes() {
        let sign = match inside.running().find(|&(running, _)| running == node) {
            Some((_, Activity::Active)) => '>',
            Some(_) => '=',
            None => ' ',
        };
        let indent = "  ".repeat(std::iter::successors(node.parent(), |it| it.parent()).count());
        let branches: String = node.branches().map(|name| format!("{name}: ")).collect();
        let label = if node.children().len() == 0 { node.text() } else { node.name() };
        let waits = inside.tickets().any(|(task, _)| task == node);
        let (line, ticket) = (node.line_and_column().0, if waits { " (ticket open)" } else { "" });
        lines.push(format!("{line:>2} {sign} {indent}{branches}{label}{ticket}"));
    }
    lines.extend(inside.keys().map(|key| format!("     {} = {}", key.name, key.value)));
    for observation in runtime.observations() {
        if let (Some(node), Observed::Halted(why) | Observed::Failed(why)) =
            (observation.node(), observation.what())
        {
            lines.push(format!("     {} stopped: {why}", node.text()));
        }
    }
    Ok(lines)
}

fn main() -> Result<(), Error> {
    let (mut tasks, mut act) = (Tasks::new(), Signature::new("Act"));
    act.input::<String>("what");
    tasks.lasting(act, Act);
    let mut runtime = Runtime::new(tasks);
    let villager = runtime.spawn(&Tree::parse(VILLAGER, runtime.signatures())?, Spawn::new())?;
    runtime.observe(villager, true)?;

    for greeted in [false, true, false] {
        runtime.set(villager, "greeted", greeted)?;
        runtime.tick(Duration::from_millis(100), &mut ())?;
        println!("tick {}\n{}\n", runtime.ticks(), overlay(&mut runtime, villager)?.join("\n"));
    }
    Ok(())
}
