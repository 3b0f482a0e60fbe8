//! Why running nodes are held up, and what their claims are.

use std::collections::BTreeMap;

use ronwood::Value;
use ronwood::tools::{NodeId, Op, Scope};

use super::key_history::KeyHistory;
use super::node_history::{ClaimRecord, NodeHistory, Onset};
use super::report::Stance;
use super::wording::{self, all_of};
use super::{conditions, pauses, wind_downs};

/// The texts of [`super::Topic::Wait`] and [`super::Topic::Claim`].
#[derive(Default)]
pub(super) struct Waits {
    pub stances: BTreeMap<NodeId, (Stance, String)>,
    pub claims: BTreeMap<NodeId, String>,
}

impl Waits {
    pub(super) fn of(history: &NodeHistory, keys: &KeyHistory) -> Self {
        let mut waits = Self::default();
        if history.is_running(0) {
            waits.add(history, keys, 0, None);
        }
        waits
    }

    /// `above` is what holds the node up from above.
    fn add(
        &mut self,
        history: &NodeHistory,
        keys: &KeyHistory,
        node: NodeId,
        above: Option<(Stance, &str)>,
    ) {
        let (info, run) = (&keys.info, history.run(node));
        let (pause, wind_down) = (pause(history, keys, node), wind_down(history, keys, node));
        let claim = claim(history, keys, node, above.is_some());
        let is_queued = run.claim.as_ref().is_some_and(|claim| !claim.element.is_set());
        let passed_on = match above {
            Some((Stance::SetAside, _)) => above,
            _ => wind_down.as_deref().map(|text| (Stance::WindingDown, text)).or(above),
        };
        let own = passed_on
            .or(pause.as_deref().map(|text| (Stance::Paused, text)))
            .or(claim.as_deref().filter(|_| is_queued).map(|text| (Stance::Queued, text)));
        self.stances.extend(own.map(|(stance, text)| (node, (stance, text.into()))));
        self.claims.extend(claim.map(|text| (node, text)));
        for child in history.running_children(info, node) {
            let below = match (&pause, passed_on) {
                (Some(text), _) if child == info.children(node)[pauses::CHILD] => {
                    Some((Stance::SetAside, &**text))
                }
                (_, Some((Stance::WindingDown, _))) if wind_downs::is_exit(info, node, child) => {
                    None
                }
                _ => passed_on,
            };
            self.add(history, keys, child, below);
        }
    }
}

/// Since when and why, as far as that is on record.
fn since(history: &NodeHistory, onset: &Onset, with_effect: bool) -> String {
    match onset {
        Onset::BeforeRecord => history.since(None),
        Onset::At(at, reason) => {
            let why = if with_effect { reason.full() } else { &reason.text };
            format!("{} ({why})", history.since(Some(*at)))
        }
    }
}

/// For a `Pause` that has set its child aside.
pub(super) fn pause(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let (onset, title) = (history.run(node).pause.as_ref()?, keys.info.title(node));
    let text = format!("{title} has been paused since {}", since(history, onset, false));
    Some(match (onset, keys.info.op(node)) {
        (Onset::BeforeRecord, Op::Pause { cond, .. }) if keys.view().holds(cond) => {
            let describe = conditions::ValueDescriber::present(&keys.info, keys.view());
            format!("{text}, and {}", describe.state(cond))
        }
        _ => text,
    })
}

/// For a node that is winding down.
pub(super) fn wind_down(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let (info, onset) = (&keys.info, history.run(node).winding_down()?);
    let mut exits = Vec::new();
    wind_downs::find_exits(history, info, node, &mut exits);
    let text =
        format!("{} has been winding down since {}", info.title(node), since(history, onset, true));
    Some(match all_of(exits.into_iter().map(|exit| info.title(exit).into())) {
        exits if exits.is_empty() => text,
        exits => format!("{text}, and waits for {exits} to end"),
    })
}

/// For a running `Claim`. One that is set aside or in a wind-down `is_passed_over`.
pub(super) fn claim(
    history: &NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    is_passed_over: bool,
) -> Option<String> {
    let (Op::Claim { .. }, title) = (keys.info.op(node), keys.info.title(node)) else {
        return None;
    };
    let Some(ClaimRecord { pool, element, wanted, since }) = &history.run(node).claim else {
        return Some(format!("the claim of {title} has been revoked"));
    };
    let (pool, since) = (wording::pool(pool), history.since(*since));
    if element.is_set() {
        return Some(format!(
            "{title} has held {} of {pool} since {since}",
            wording::value(element)
        ));
    }
    let wish = match wanted {
        _ if is_passed_over => ", and is passed over for now".into(),
        None => String::new(),
        Some(list) if list.is_empty() => ", with no element to ask for".into(),
        Some(list) => format!(", for one of {}", wording::value(&Value::List(list.clone()))),
    };
    Some(format!("{title} has been queued in {pool} since {since}{wish}"))
}
