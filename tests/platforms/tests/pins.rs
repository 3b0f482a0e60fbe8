//! The program gives its pins on this platform, and really runs all of the language.

use std::collections::BTreeSet;

use ronwood::tools::{
    BUILT_INS, EngineEvent, Expr, FUNCTIONS, Function, KeyRole, Model, ObservationView, Op, Term,
    model_of,
};
use ronwood::{Error, Observation, Runtime, Signatures, Spawn, Tasks, Tree, Value};
use ronwood_platforms::Play;

#[test]
fn this_platform_gives_the_pins() -> Result<(), Error> {
    assert_eq!(
        ronwood_platforms::report()?,
        include_str!("../pins.txt"),
        "if the change is meant: cargo run --bin everything > tests/platforms/pins.txt"
    );
    Ok(())
}

#[test]
fn every_node_function_and_standard_task_runs() -> Result<(), Error> {
    let mut play = Play::new()?;
    let agent = play.runtime.agents().next().unwrap();
    play.runtime.observe(agent, true)?;
    play.finish(|_| Ok(()))?;
    assert_eq!(never_run(play.runtime.observations()), BTreeSet::new());
    Ok(())
}

#[test]
fn what_is_only_written_does_not_count_as_run() -> Result<(), Error> {
    let text = r#"Tree(blackboard: {"x": Float(4), "unset": Vec3}, root: Selector([
        Set("x", "length(unset)"),
        Set("x", "if(x > 0, 1, sin(x)) + cos(1) + sqrt(x)"),
        Yield,
    ]))"#;
    let mut runtime = Runtime::<()>::new(Tasks::new());
    let agent = runtime.spawn(&Tree::parse(text, runtime.signatures())?, Spawn::new())?;
    runtime.observe(agent, true)?;
    runtime.tick(Default::default(), &mut ())?;
    let missing = never_run(runtime.observations());
    for name in ["Yield", "Branch", "MoveTo", "length", "sin", "cos", "count", "Entity"] {
        assert!(missing.contains(name), "{name}");
    }
    for name in ["Selector", "Set", "if", "sqrt"] {
        assert!(!missing.contains(name), "{name}");
    }
    Ok(())
}

/// The nodes and standard tasks that never started, and the functions whose result no `Set` wrote.
fn never_run(observations: impl Iterator<Item = Observation>) -> BTreeSet<String> {
    let standard = Signatures::standard();
    let mut missing: BTreeSet<String> = (BUILT_INS.iter().map(|node| node.name))
        .chain(FUNCTIONS.iter().map(|function| function.0))
        .chain(standard.iter().map(|task| task.name()))
        .map(String::from)
        .collect();
    let mut ran = |name: &str| _ = missing.remove(name);
    for observation in observations {
        let ObservationView { tree, event, .. } = ObservationView::of(&observation);
        let model = model_of(tree);
        match *event {
            EngineEvent::Started { node } => {
                let node = &model.nodes[node as usize];
                ran(&node.name);
                node.labels.iter().for_each(|_| ran("Branch"));
            }
            EngineEvent::Succeeded { node } => {
                if let Op::Set { value, .. } = &model.nodes[node as usize].op {
                    each_evaluated(model, value, &mut ran);
                }
            }
            _ => {}
        }
    }
    missing
}

/// The functions that must have been evaluated if `expr` had a value.
fn each_evaluated(model: &Model, expr: &Expr, ran: &mut impl FnMut(&str)) {
    let operands: Vec<&Expr> = match expr.term() {
        Term::Call(function, all) => {
            FUNCTIONS.iter().filter(|it| it.1 == Some(*function)).for_each(|it| ran(it.0));
            let is_lazy = matches!(function, Function::If | Function::Filter | Function::Rank);
            all.iter().take(if is_lazy { 1 } else { all.len() }).collect()
        }
        Term::Const(Value::Entity(_)) => return ran("Entity"),
        &Term::Key(key) if model.keys[key as usize].role == KeyRole::Count => return ran("count"),
        Term::Arithmetic(first, rest) => rest.iter().map(|it| &it.1).chain([first]).collect(),
        Term::Compare(_, left, right) => vec![left, right],
        Term::List(all) => all.iter().collect(),
        Term::ToFloat(only) => vec![only],
        _ => Vec::new(),
    };
    operands.into_iter().for_each(|operand| each_evaluated(model, operand, ran));
}
