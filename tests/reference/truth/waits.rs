//! The sentences about pauses, wind-downs and claims that are true of the agent as it is.

use ronwood::tools::agent_ref;
use ronwood::{AgentId, Game, Runtime, Value};
use ronwood_tools::explain::Stance;
use ronwood_tools::explain::Transition::{self, Granted, Paused, Queued, WindingDown};

use super::events::At;
use super::expression::equal;
use super::idle::Now;
use super::{form, lists};

impl Now<'_> {
    /// How a node is held up, if it is, and by which node.
    pub fn stance(&self, node: u32) -> Option<(Stance, u32)> {
        let state = self.1;
        let is_queued = state.claims.get(&node).is_some_and(|claim| !claim.element.is_set());
        (state.set_aside.get(&node).map(|&by| (Stance::SetAside, by)))
            .or(self.winder(node).map(|by| (Stance::WindingDown, by)))
            .or(state.paused.contains(&node).then_some((Stance::Paused, node)))
            .or(is_queued.then_some((Stance::Queued, node)))
    }

    /// The node whose wind-down a node is in.
    pub fn winder(&self, node: u32) -> Option<u32> {
        self.1.winding.contains(&node).then_some(node).or(self.1.wound_down.get(&node).copied())
    }

    pub fn wait(&self, text: &str, stance: Stance, node: u32) -> bool {
        match self.stance(node).filter(|real| real.0 == stance) {
            Some((Stance::Paused | Stance::SetAside, by)) => self.pause(text, by),
            Some((Stance::WindingDown, by)) => self.wind_down(text, by),
            Some((Stance::Queued, _)) => self.claim(text, node),
            None => false,
        }
    }

    /// The time and the reason of the node's last `verb`.
    fn onset(&self, text: &str, node: u32, verb: Transition) -> bool {
        let log = self.0;
        match log.step(node, &[verb], usize::MAX) {
            None => text == log.since(None),
            Some(step) => form(text, "{} ({})", |[time, why]| {
                time == log.since(Some(step)) && At(log, step.clone()).reason(why)
            }),
        }
    }

    pub fn pause(&self, text: &str, node: u32) -> bool {
        self.1.paused.contains(&node)
            && form(text, "{} has been paused since {}", |[title, rest]| {
                title == self.0.node(node).title
                    && (self.onset(rest, node, Paused)
                        || form(rest, "{}, and {}", |[onset, fact]| {
                            self.onset(onset, node, Paused) && self.fact(fact, node)
                        }))
            })
    }

    pub fn wind_down(&self, text: &str, node: u32) -> bool {
        let log = self.0;
        let is_exit = |title: &str| {
            log.titled(title)
                .any(|it| log.node(it).role == "exit" && self.runs(it) && self.is_below(it, node))
        };
        form(text, "{} has been winding down since {}", |[title, rest]| {
            title == log.node(node).title
                && (self.onset(rest, node, WindingDown)
                    || form(rest, "{}, and waits for {} to end", |[onset, exits]| {
                        lists(exits, &is_exit) && self.onset(onset, node, WindingDown)
                    }))
        })
    }

    pub fn claim(&self, text: &str, node: u32) -> bool {
        let (log, title) = (self.0, &self.0.node(node).title);
        let Some(claim) = self.1.claims.get(&node) else {
            return self.is(node, "Claim")
                && self.runs(node)
                && text == format!("the claim of {title} has been revoked");
        };
        let (pool, since) =
            (&claim.pool, log.since(log.step(node, &[Queued, Granted], usize::MAX)));
        if claim.element.is_set() {
            let pattern = format!("{title} has held {{}} of {pool} since {since}");
            return form(text, &pattern, |[element]| log.shows(&claim.element, element));
        }
        let is_active = self.stance(node) == Some((Stance::Queued, node));
        match (
            text.strip_prefix(&format!("{title} has been queued in {pool} since {since}, ")),
            &claim.wanted,
        ) {
            (Some("and is passed over for now"), _) => !is_active,
            (Some("with no element to ask for"), None) => is_active,
            (Some(wish), Some(list)) => {
                is_active
                    && form(wish, "for one of {}", |[told]| {
                        log.shows(&Value::List(list.clone()), told)
                    })
            }
            _ => false,
        }
    }

    /// Who holds what a `Claim` is queued for, against the claims of all agents.
    pub fn holders<G: Game + ?Sized>(
        &self,
        text: &str,
        node: u32,
        runtime: &Runtime<G>,
        agent: AgentId,
    ) -> bool {
        let Some(own) = self.1.claims.get(&node) else { return false };
        let as_text = |value: &Value| match value {
            Value::Enum(name) => Value::Text(name.clone()),
            other => other.clone(),
        };
        let holds = |other, element: &Value| {
            let is_rival =
                own.pool.everyone || runtime.group(other).ok() == runtime.group(agent).ok();
            let mut claims =
                agent_ref(runtime, other).into_iter().flat_map(|it| it.view().claims());
            is_rival
                && claims.any(|it| {
                    it.pool == own.pool && equal(&as_text(&it.element), &as_text(element))
                })
        };
        lists(text, &|text| {
            form(text, "{} holds {}", |[who, what]| {
                let is_named = |other| {
                    runtime.entity(other).is_ok_and(|it| self.0.shows(&Value::Entity(it), who))
                };
                let mut wanted = own.wanted.iter().flat_map(|list| list.iter());
                wanted.any(|it| {
                    self.0.shows(it, what)
                        && runtime.agents().any(|other| is_named(other) && holds(other, it))
                })
            })
        })
    }

    /// Why a child of a running `Outro`, `Pause` or `Claim` does not run.
    pub fn beside(&self, text: &str, node: u32) -> bool {
        let log = self.0;
        let Some(parent) = log.node(node).parent.filter(|&it| self.runs(it)) else { return false };
        let (is_first, is_paused) = (node == parent + 1, self.1.paused.contains(&parent));
        match &*log.node(parent).name {
            "Outro" => {
                let child = &log.node(parent + 1).title;
                !is_first && text == format!("it runs only when {child} ends or is wound down")
            }
            "Pause" if !is_first => self.pause(text, parent),
            "Pause" if is_paused => {
                form(text, "{}; it runs once in each pause", |[text]| self.ended(text, node))
            }
            "Pause" => {
                text == "it runs only in a pause"
                    || form(text, "it runs only in a pause, and {}", |[fact]| self.fact(fact, node))
            }
            "Claim" => {
                self.claim(text, parent)
                    || is_first
                        && form(text, "{}, and has yet to start its child", |[text]| {
                            self.claim(text, parent)
                        })
            }
            _ => false,
        }
    }
}
