//! The reasons for not running. Each must be true of the agent as it is, or of the time it gives.

use ronwood_tools::explain::Transition::{Failed, Halted, Succeeded};

use super::events::{At, rounds_to, score};
use super::log::{Log, label};
use super::observed::AgentState;
use super::{form, lists};

pub struct Now<'a>(pub &'a Log, pub &'a AgentState);

impl Now<'_> {
    pub fn is(&self, node: u32, names: &str) -> bool {
        names.split(' ').any(|name| self.0.node(node).name == name)
    }

    pub fn runs(&self, node: u32) -> bool {
        self.1.running[node as usize]
    }

    fn running_child(&self, node: u32) -> Option<(usize, u32)> {
        self.0.children[node as usize].iter().copied().enumerate().find(|child| self.runs(child.1))
    }

    pub fn is_below(&self, node: u32, above: u32) -> bool {
        std::iter::successors(Some(node), |&it| self.0.node(it).parent).any(|it| it == above)
    }

    /// Whether the record lacks the start of the node's run.
    fn is_resumed(&self, node: u32) -> bool {
        self.0.start(node, usize::MAX).is_none()
    }

    /// Whether a node may have had a try in its parent's latest run.
    fn was_tried(&self, node: u32) -> bool {
        let Some(parent) = self.0.node(node).parent else { return true };
        let Some(start) = self.0.start(parent, usize::MAX) else { return true };
        self.0.events[node as usize].last().is_some_and(|last| last.order > start.order)
    }

    /// Whether the tick in which a node last did anything wrote a key, or a later one did.
    fn keys_changed_since(&self, node: u32) -> bool {
        self.0.start(node, usize::MAX).is_none_or(|start| *start.read.start() < self.0.version)
    }

    pub fn fact(&self, text: &str, node: u32) -> bool {
        let log = self.0;
        lists(text, &|text| {
            form(text, "`{}` is {}", |[what, told]| log.was(what, told, log.version))
                || form(text, "the value is always {}", |[told]| log.eval(told, 0).is_some())
                || text == "`Failure` always fails"
                    && (node..log.events.len() as u32)
                        .any(|it| self.is(it, "Failure") && self.is_below(it, node))
                || form(text, "{} is cooling down until {}", |[title, until]| {
                    self.1.cooldowns.iter().any(|&(it, end)| {
                        log.node(it).title == title
                            && label(end) == until
                            && end > log.ticks.last().unwrap().time
                    })
                })
        })
    }

    /// The reason of a node and of all below it.
    pub fn own(&self, text: &str, node: u32) -> bool {
        let log = self.0;
        let (title, parent) = (&log.node(node).title, log.node(node).parent);
        let under = |names| parent.filter(|&parent| self.is(parent, names) && self.runs(parent));
        let named =
            |chooser: Option<u32>, told: &str| chooser.is_some_and(|it| log.node(it).title == told);
        let chooser = under("Priority Utility");
        let chosen = under("Utility").and_then(|it| Some(self.running_child(it)?.1));
        let scores = || Some((score(log, node, log.version)?, score(log, chosen?, log.version)?));
        let against = |[who, own, held, other]: [&str; 4]| {
            who == title
                && named(chosen, other)
                && scores().is_some_and(|it| rounds_to(it.0, own) && rounds_to(it.1, held))
        };
        !self.runs(node)
            && (self.was_tried(node) && self.fact(text, node)
                || self.ended(text, node)
                || self.beside(text, node)
                || form(
                    text,
                    "{}; it gets another try only when its gate opens anew, or its parent starts again",
                    |[text]| chooser.is_some() && self.ended(text, node),
                )
                || form(text, "{}; a selector does not go back", |[text]| {
                    under("Selector RandomSelector").is_some() && self.ended(text, node)
                })
                || form(text, "the tree has not run since {} at {}", |[_, time]| {
                    node == 0 && log.events[0].is_empty() && log.ticks[0].label == time
                })
                || form(text, "it runs only when `{}` arrives", |[event]| {
                    log.node(node).role == format!("on {event}")
                })
                || text.strip_prefix("the reason lies before ") == Some(&self.0.beginning)
                    && parent.is_some_and(|it| self.is_resumed(it))
                || form(text, "{} is committed, and cannot be interrupted", |[commit]| {
                    let is_above = |it| chooser.is_some_and(|chooser| self.is_below(it, chooser));
                    log.titled(commit).any(|it| {
                        self.is(it, "Commit")
                            && self.runs(it)
                            && !self.1.set_aside.contains_key(&it)
                            && is_above(it)
                    })
                })
                || form(
                    text,
                    "the gate of {} is open, and {} has yet to look at it",
                    |[who, above]| {
                        let mut way = std::iter::successors(Some(node), |&it| {
                            Some(it + 1).filter(|_| self.is(it, "When Sequence"))
                        });
                        let is_false = |it| {
                            self.is(it, "When Check")
                                && log
                                    .argument(it, "cond", log.version)
                                    .is_some_and(|it| it != true.into())
                        };
                        who == title
                            && named(chooser, above)
                            && self.was_tried(node)
                            && !way.any(is_false)
                    },
                )
                || form(text, "{} scores {}, against {} for {}", |told| {
                    against(told) && scores().is_some_and(|(own, held)| own <= held)
                })
                || form(
                    text,
                    "{} scores {}, against {} for {}, which is within the margin of {}",
                    |[a, b, c, d, margin]| {
                        let within = |(own, held): (f32, f32)| {
                            margin.parse().is_ok_and(|it: f32| own <= held + it + 0.001)
                        };
                        against([a, b, c, d]) && scores().is_some_and(within)
                    },
                )
                || form(text, "{} has no score: {}", |[who, why]| {
                    who == title
                        && chosen.is_some()
                        && score(log, node, log.version).is_none()
                        && self.fact(why, node)
                })
                || form(text, "{} has not read its scores since they changed", |[above]| {
                    named(under("Utility"), above)
                        && self.keys_changed_since(parent.unwrap())
                        && scores().is_none_or(|(own, held)| own > held)
                }))
    }

    /// The node's last end, with the reason that it had then.
    pub fn ended(&self, text: &str, node: u32) -> bool {
        let Some(last) = self.0.events[node as usize].last() else { return false };
        let pattern = match last.verb {
            Succeeded => "{} succeeded at {} ({})",
            Failed => "{} failed at {} ({})",
            Halted => "{} was halted at {} ({})",
            _ => return false,
        };
        form(text, pattern, |[title, time, why]| {
            title == self.0.node(node).title
                && time == self.0.ticks[last.tick].label
                && At(self.0, last.clone()).reason(why)
        })
    }

    /// The reason of those children of a node that have none of their own.
    pub fn others(&self, text: &str, node: u32) -> bool {
        let (log, title) = (self.0, &self.0.node(node).title);
        let children = &log.children[node as usize];
        if let Some(winder) = self.winder(node) {
            return self.wind_down(text, winder);
        }
        let Some((index, running)) = self.running_child(node) else {
            return self.runs(node)
                && (text == format!("{title} is between two rounds")
                    && self.is(node, "Repeat Retry Forever ForEach")
                    || text.strip_prefix("the reason lies before ") == Some(&self.0.beginning)
                        && self.is_resumed(node));
        };
        let (chosen, steps) = (&log.node(running).title, children.len());
        let is_so = |names, expected: String| self.is(node, names) && text == expected;
        let once = &log.node(children[0]).title;
        is_so(
            "Sequence MemorySequence ReactiveSequence",
            format!("{title} is at step {} of {steps}, {chosen}", index + 1),
        ) || is_so("Priority ReactiveSelector", format!("{chosen} has priority"))
            || is_so("Selector", format!("{chosen} comes first, and has not failed"))
            || is_so("RandomSelector", format!("{chosen} was drawn at random"))
            || is_so("If", format!("{title} chose {chosen}"))
            || is_so("Once", format!("{chosen} has not succeeded yet")) && index == 0
            || is_so("Once", format!("{once} has succeeded once, and is not run again"))
                && index == 1
            || is_so("Service", "it runs only at intervals".into()) && index == 1
            || is_so("Finally", format!("it runs only when {chosen} ends or is halted"))
                && index == 0
            || self.is(node, "Switch") && {
                let value = log.argument(node, "value", log.version);
                let picks = |&case: &u32| {
                    value.as_ref().is_some_and(|it| log.shows(it, &log.node(case).role))
                };
                let picked = children.iter().position(picks).unwrap_or(steps - 1);
                let is_current = picked == index
                    && (picks(&running) || log.node(running).role == "default")
                    && value.as_ref().is_some_and(ronwood::Value::is_set);
                match text == format!("{title} has not read its value since that changed") {
                    true => !is_current,
                    false => (is_current || value.is_none()) && self.fact(text, node),
                }
            }
            || form(text, "{} chose {} at {} ({})", |[who, whom, time, why]| {
                let start =
                    log.start(running, usize::MAX).filter(|it| log.ticks[it.tick].label == time);
                self.is(node, "If")
                    && who == title
                    && whom == chosen
                    && start.is_some_and(|it| At(log, it.clone()).reason(why))
            })
    }
}
