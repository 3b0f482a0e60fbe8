//! Whether a node, as it starts, is sure to get to a certain kind of node below it.

use crate::model::{ChildEndings, Children, Endings, Model, Node, Op};
use crate::value::Type;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Maybe,
    /// It gets there, or else it fails at once.
    OrFails,
    Sure,
}

/// For each node, whether it is a target or is sure to start one in its first tick.
pub(super) fn sure_to_reach(model: &Model, is_target: impl Fn(&Node) -> bool) -> Vec<bool> {
    let mut all = vec![Reach::Maybe; model.nodes.len()];
    for (id, node) in model.nodes.iter().enumerate().rev() {
        all[id] = if is_target(node) { Reach::Sure } else { from_children(model, node, &all) };
    }
    all.into_iter().map(|reach| reach == Reach::Sure).collect()
}

fn from_children(model: &Model, node: &Node, all: &[Reach]) -> Reach {
    use Reach::{Maybe, OrFails, Sure};

    let mut below = node.children.iter().map(|&child| all[child as usize]);
    let (least, most) = (below.clone().min().unwrap_or(Maybe), below.clone().max());
    match &node.op {
        Op::Sequence { .. } => {
            let mut best = Sure;
            for &child in &node.children {
                match instant_leaf_can_fail(&model.nodes[child as usize]) {
                    Some(true) => best = OrFails,
                    Some(false) => {}
                    None => return all[child as usize].min(best),
                }
            }
            Maybe
        }
        Op::Selector { .. } | Op::Priority { .. } => {
            below.find(|&it| it != OrFails).unwrap_or(OrFails)
        }
        Op::RandomSelector { .. } | Op::Utility { .. } if least != Maybe => most.unwrap_or(Maybe),
        Op::If { r#else: Some(_), .. } | Op::MemorySequence { .. } => least,
        Op::Switch { value, default, .. } => match (value.ty(), default) {
            (Type::Enum(_), _) | (_, Some(_)) => least,
            _ => least.min(OrFails),
        },
        Op::Race { .. } | Op::Parallel { .. } => {
            below.next().filter(|&it| it == Sure).unwrap_or(Maybe)
        }
        Op::Invert { .. } | Op::AlwaysSucceed { .. } | Op::Forever { .. } if least != Sure => Maybe,
        Op::Forever { .. } => Sure,
        Op::When { .. } | Op::Cooldown { .. } => least.min(OrFails),
        Op::Outro { .. } => below.next().unwrap_or(Maybe),
        op => match op.children() {
            Children::Main(main) | Children::MainBesideOthers(main) => {
                below.nth(main).unwrap_or(Maybe)
            }
            _ => Maybe,
        },
    }
}

/// `None` for any other node.
fn instant_leaf_can_fail(node: &Node) -> Option<bool> {
    let no_children = ChildEndings { all: &[], main: Endings::default() };
    (node.children.is_empty() && !node.may_last()).then(|| node.op.endings(no_children).fails)
}
