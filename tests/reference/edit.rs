//! Small edits of a program that keep it well typed: what shrinks a failure, and what is reloaded.

use ronwood::Value;

use crate::ast::{Expr, Key, Node, Op, Program, Ty, Vocabulary};
use crate::dice::Dice;

/// How many nodes the program's files hold, called or not.
pub fn size(program: &mut Program) -> usize {
    (0..).take_while(|&index| nth(program, index).is_some()).count()
}

/// The nodes are numbered parents first, through all the files.
pub fn nth(program: &mut Program, mut index: usize) -> Option<&mut Node> {
    fn find<'a>(node: &'a mut Node, index: &mut usize) -> Option<&'a mut Node> {
        let Some(rest) = index.checked_sub(1) else { return Some(node) };
        *index = rest;
        node.children.iter_mut().find_map(|child| find(child, index))
    }
    let files = std::iter::once(&mut program.main).chain(&mut program.parts);
    let mut tops = files.flat_map(|file| {
        let handlers = file.events.iter_mut().map(|event| &mut event.run);
        std::iter::once(&mut file.root).chain(handlers).chain(&mut file.branches)
    });
    tops.find_map(|top| find(top, &mut index))
}

fn is_plain_list(op: &Op) -> bool {
    matches!(
        op,
        Op::Sequence
            | Op::Selector
            | Op::MemorySequence
            | Op::Priority
            | Op::ReactiveSequence { .. }
            | Op::ReactiveSelector { .. }
            | Op::Race
            | Op::Parallel { need: None }
            | Op::RandomSelector { weights: None }
    )
}

/// Smaller nodes that could stand in this one's place, the smallest first.
pub fn simpler(node: &Node) -> Vec<Node> {
    if matches!(node.op, Op::Success | Op::Failure | Op::Idle) {
        return Vec::new();
    }
    let mut smaller = vec![Op::Success.leaf(), Op::Failure.leaf(), Op::Idle.leaf()];
    smaller.extend(node.children.iter().cloned());
    for index in (0..node.children.len()).filter(|_| node.children.len() > 1) {
        let mut fewer = node.clone();
        fewer.children.remove(index);
        match &mut fewer.op {
            Op::Utility { scores, .. } => drop(scores.remove(index)),
            op if is_plain_list(op) => {}
            _ => continue,
        }
        smaller.push(fewer);
    }
    smaller
}

/// The program after a few edits such as a designer makes. One may put a lasting node where it
/// cannot stand, so the result does not always load.
pub fn edited(program: &Program, dice: &mut Dice) -> Program {
    let mut program = program.clone();
    for _ in 0..dice.between(1, 3) {
        let index = dice.below(size(&mut program));
        if program.vocabulary == Vocabulary::Basic || dice.percent(65) {
            edit(nth(&mut program, index).unwrap(), dice);
        } else if dice.percent(80) {
            edit_further(nth(&mut program, index).unwrap(), dice);
        } else {
            // The first keys are the ones most used.
            program.main.keys[dice.below(7)].shared ^= true;
        }
    }
    program
}

/// The program after edits that move every key and node but mean nothing: an unused key, and a
/// `Failure` at the head of a selector.
pub fn padded(program: &Program, dice: &mut Dice) -> Program {
    let mut program = program.clone();
    program.main.keys.insert(0, Key::plain("unused", Ty::Vec3));
    let mut index = 0;
    while let Some(node) = nth(&mut program, index) {
        if matches!(node.op, Op::Selector | Op::Priority | Op::ReactiveSelector { .. })
            && dice.percent(50)
        {
            node.children.insert(0, Op::Failure.leaf());
        }
        index += 1;
    }
    program
}

fn edit(node: &mut Node, dice: &mut Dice) {
    let count = node.children.len();
    let second = || Expr::Literal(Value::Float(1.0));
    let smaller = simpler(node);
    match dice.below(7) {
        0 | 1 if !smaller.is_empty() => *node = dice.pick(&smaller),
        2 if count > 1 => node.children.swap(dice.below(count), dice.below(count)),
        3 | 4 if is_plain_list(&node.op) => {
            let new =
                dice.pick(&[Op::Success.leaf(), Op::Failure.leaf(), node.children[0].clone()]);
            node.children.insert(dice.below(count + 1), new);
        }
        5 if is_plain_list(&node.op) => {
            node.op = dice.pick(&[
                Op::Sequence,
                Op::Priority,
                Op::Race,
                Op::ReactiveSelector { halt_first: None },
            ]);
        }
        _ => match &mut node.op {
            Op::Wait { seconds, .. }
            | Op::Timeout { seconds, .. }
            | Op::Cooldown { seconds, .. } => {
                *seconds = second();
            }
            Op::When { cond, .. }
            | Op::WaitUntil { cond }
            | Op::If { cond }
            | Op::Pause { cond } => {
                *cond = Expr::Unary("!", Box::new(cond.clone()));
            }
            _ => {
                let wrappers = [
                    Op::Sequence,
                    Op::Commit,
                    Op::Once,
                    Op::Timeout { seconds: second(), grace: None },
                ];
                *node = dice.pick(&wrappers).over([node.clone()]);
            }
        },
    }
}

/// An edit beyond the basic vocabulary.
fn edit_further(node: &mut Node, dice: &mut Dice) {
    let flag = Expr::Name("a".into());
    match &mut node.op {
        Op::Drift { rate: number, .. } | Op::Roll { max: number, .. } if dice.percent(50) => {
            *number = Expr::Literal(1.into());
        }
        Op::Drift { max, .. } => *max = Expr::Literal(2.into()),
        Op::Claim { pool, .. } if dice.percent(30) => *pool = Expr::Literal("é".into()),
        Op::Claim { from, item, .. } if dice.percent(50) => {
            (*from, *item) = (Expr::List(vec![Expr::Literal(2.into())]), None);
        }
        Op::Claim { everyone: option, .. }
        | Op::Timeout { grace: option, .. }
        | Op::Service { steady: option, .. }
        | Op::Cooldown { on_failure: option, .. }
        | Op::ReactiveSequence { halt_first: option }
        | Op::ReactiveSelector { halt_first: option } => {
            *option = option.is_none().then_some(flag);
        }
        _ => {
            let mut children = [node.clone(), Op::Yield.leaf()];
            children.rotate_left(dice.below(2));
            *node = dice.pick(&[Op::Outro, Op::Pause { cond: flag }]).over(children);
        }
    }
}
