//! What the picture of a file shows of an agent.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value as Json, json};

use super::agents::Names;
use super::history::Standing;
use super::outline::{Matches, Outline};

const NOT_IN_GAME: &str = "the game does not run this node";

type Mark = (Option<&'static str>, String);

/// `run` is the outline of the tree's file number `file`. The picture has the text of `shown`, which
/// `matches` leads to.
pub fn marks(
    standing: &Standing,
    (file, run): (u32, &Outline),
    (shown, matches): (&Outline, &Matches),
    names: &Names,
) -> Json {
    let mut all: Vec<Option<Mark>> =
        vec![Some((Some("absent"), NOT_IN_GAME.into())); shown.nodes.len()];
    for (node, mark) in matches.iter().zip(by_place(standing, file, run)) {
        node.iter().for_each(|&node| all[node] = mark.clone());
    }
    let (mut numbers, mut reasons) = (HashMap::new(), Vec::new());
    let nodes = shown.nodes.iter().zip(all).filter_map(|(node, mark)| {
        let (status, reason) = mark?;
        let number = *numbers.entry(reason).or_insert_with_key(|reason| {
            reasons.push(names.put_in(reason));
            reasons.len() - 1
        });
        Some((&node.id, (status, number)))
    });
    let nodes: BTreeMap<_, _> = nodes.collect();
    json!({"nodes": nodes, "reasons": reasons})
}

/// A mark for each of the outline's nodes that the tree uses.
fn by_place(
    Standing { info, story, tick, .. }: &Standing,
    file: u32,
    outline: &Outline,
) -> Vec<Option<Mark>> {
    let (model, written) = (info.model(), &outline.nodes);
    let places: HashMap<_, _> =
        (0..).zip(written).map(|(at, it)| (it.range[0] as u32, at)).collect();
    let place_of = |node: u32| {
        let node = &model.nodes[node as usize];
        places.get(&node.span.start).copied().filter(|_| node.source == file && node.is_written())
    };
    // A call of a branch is no node of the run. It gets the mark of the branch's top.
    let mut calls = HashMap::<_, Vec<usize>>::new();
    for (at, node) in written.iter().enumerate() {
        if let Some(branch) = node.link.as_ref().and_then(|link| link.branch.as_deref()) {
            calls.entry((node.parent.as_deref(), branch)).or_default().push(at);
        }
    }
    let mut all: Vec<Option<Mark>> = vec![None; written.len()];
    for (id, node) in (0..).zip(&model.nodes) {
        let parent = info.nodes[id as usize].parent;
        let call = |(depth, label): (usize, &ronwood::Text)| {
            let caller = parent.and_then(place_of).filter(|_| depth == 0);
            let candidates =
                calls.get(&(caller.map(|it: usize| &*written[it].id), label.as_str()))?;
            let siblings = parent.map_or(&[][..], |it| &model.nodes[it as usize].children);
            let is_alike = |it: &&u32| model.nodes[**it as usize].labels.first() == Some(label);
            let earlier = siblings.iter().take_while(|&&it| it != id).filter(is_alike).count();
            candidates.get(earlier).or(candidates.first()).copied()
        };
        for at in place_of(id).into_iter().chain(node.labels.iter().enumerate().filter_map(call)) {
            // Of several uses of one branch, the first that does something is shown.
            if all[at].as_ref().is_none_or(|(status, _)| status.is_none()) {
                let mark = story.mark(info, id, *tick);
                if all[at].is_none() || mark.0.is_some() {
                    all[at] = Some(mark);
                }
            }
        }
    }
    all
}
