//! The sentences about pauses, wind-downs and claims that were true when the engine acted.

use std::time::Duration;

use ronwood_tools::explain::Transition::{
    Failed, Granted, Halted, Paused, Queued, Released, Restarted, Resumed, Revoked, SetAside,
    Started, Succeeded, WindingDown,
};

use super::events::At;
use super::form;
use super::log::Event;

impl At<'_> {
    pub fn pausing(&self, text: &str) -> bool {
        let (log, &Event { node, verb, order, .. }) = (self.0, &self.1);
        let turned = |title, verb, holds: bool| {
            self.did(title, &[verb], |at| {
                let cond = &log.node(at.1.node).arguments[0].text;
                let values = if holds { &["true"][..] } else { &["false", "undefined"] };
                at.ever(|version| values.iter().any(|told| log.was(cond, told, version)))
            })
        };
        let restarts = verb == Restarted && log.node(node).kind == "task";
        form(text, "{}, which paused {}", |[why, title]| {
            turned(title, Paused, true) && self.reason(why)
        }) || form(text, "{}, which resumed {}", |[why, title]| {
            turned(title, Resumed, false) && self.reason(why)
        }) || form(text, "{}; a pause halts the tasks under it", |[why]| {
            verb == SetAside && log.is_set_aside(node, order) && self.reason(why)
        }) || restarts && text == "a pause had halted the task"
            || restarts && form(text, "{}; a pause had halted the task", |[why]| self.reason(why))
    }

    /// For how long a node was set aside between two of its events.
    pub fn time_aside(&self, start: &Event, end: &Event) -> Duration {
        let log = self.0;
        let above = std::iter::successors(Some(end.node), |&it| log.node(it).parent);
        let mut turns: Vec<_> = above.flat_map(|it| &log.steps[it as usize]).collect();
        turns.retain(|turn| (start.order..end.order).contains(&turn.order));
        turns.sort_by_key(|turn| turn.order);
        let spans = turns.windows(2).filter(|pair| log.is_set_aside(end.node, pair[0].order));
        spans.map(|pair| log.ticks[pair[1].tick].time - log.ticks[pair[0].tick].time).sum()
    }

    pub fn winding(&self, text: &str) -> bool {
        let (log, &Event { node, verb, order, tick, .. }) = (self.0, &self.1);
        let began = |at: &Self| log.since(log.step(at.1.node, &[WindingDown], at.1.order));
        let exit_ended = || {
            let exit = log.children[node as usize][1];
            log.during(exit, tick).any(|it| matches!(it.verb, Succeeded | Failed))
        };
        let is_outro = self.is(node, "Outro") && matches!(verb, Succeeded | Failed);
        form(text, "the wind-down that it had been in since {} was over", |[time]| {
            verb == Restarted && !self.is(node, "Claim") && time == began(self)
        }) || form(text, "{} (decided at {}); an exit had to end first", |[why, time]| {
            let mut steps = self.path().filter_map(|it| log.step(it, &[WindingDown], order));
            steps.any(|step| {
                step.tick < tick
                    && log.since(Some(step)) == time
                    && Self(log, step.clone()).reason(why)
            })
        }) || form(text, "{}; an exit had delayed {} since {}", |[why, title, time]| {
            self.did(title, &[Restarted], |at| began(at) == time) && self.reason(why)
        }) || form(text, "{} had been winding down since {}", |[title, time]| {
            let is_it = |it| log.node(it).title == title && log.first.winding.contains(&it);
            verb == Halted && time == log.since(None) && self.path().any(is_it)
        }) || is_outro && text == "its exit ended" && exit_ended()
            || is_outro
                && form(text, "its exit ended, after {} at {} ({})", |[what, time, why]| {
                    self.results(node).into_iter().any(|end| {
                        (end.node, end.verb) == (node + 1, verb)
                            && what == format!("{} {}", log.node(end.node).title, verb.word())
                            && time == log.since(Some(end))
                            && Self(log, end.clone()).reason(why)
                    }) && exit_ended()
                })
    }

    pub fn claiming(&self, text: &str) -> bool {
        let (log, &Event { node, verb, order, tick, .. }) = (self.0, &self.1);
        let step = |expected, pool: &str, element: &str| {
            let is_so = |it: &(String, _)| it.0 == pool && log.shows(&it.1, element);
            verb == expected && self.1.claim.as_ref().is_some_and(is_so)
        };
        let stood = |claim, pool: &str, element: &str| {
            log.claim(claim, order).is_some_and(|it| it.0 == pool && log.shows(&it.1, element))
        };
        let above = |title: &str, holds: &dyn Fn(u32) -> bool| {
            self.path().any(|it| self.is(it, "Claim") && log.node(it).title == title && holds(it))
        };
        form(text, "it asked {} for one of {}", |[pool, list]| {
            let from = log.node(node).arguments.iter().find(|it| it.name == "from");
            step(Queued, pool, "unset")
                && from.is_some_and(|it| log.was(&it.text, list, *self.1.read.end()))
        }) || form(text, "{} gave it {}", |[pool, element]| step(Granted, pool, element))
            || form(text, "it gave {} back to {}", |[element, pool]| step(Released, pool, element))
            || form(text, "{} took back {}, for a change of group or a restore", |[pool, lost]| {
                step(Revoked, pool, if lost == "its place" { "unset" } else { lost })
            })
            || form(text, "{} was queued in {}", |[title, pool]| {
                above(title, &|it| stood(it, pool, "unset"))
            })
            || form(text, "{} had got {} from {}", |[title, element, pool]| {
                above(title, &|it| stood(it, pool, element))
            })
            || form(text, "the claim of {} had been revoked", |[title]| {
                above(title, &|it| log.claim(it, order).is_none())
            })
            || form(text, "its `meanwhile` ended before {} gave it anything ({})", |[pool, why]| {
                self.own("Claim", Failed)
                    && stood(node, pool, "unset")
                    && log.children[node as usize].get(1).is_some_and(|&meanwhile| {
                        let mut ends = log
                            .during(meanwhile, tick)
                            .filter(|it| matches!(it.verb, Succeeded | Failed));
                        ends.any(|end| Self(log, end.clone()).reason(why))
                    })
            })
    }

    /// A reason, and then why the node did not do what it is there for.
    pub fn aside(&self, text: &str) -> bool {
        let (log, &Event { node, order, tick, .. }) = (self.0, &self.1);
        let Some((why, aside)) = text.rsplit_once("; ") else { return false };
        let start = log.start(node, order);
        let was_off = |name| {
            let option = log.node(node).arguments.iter().find(|it| it.name == name);
            option
                .zip(start)
                .is_some_and(|(it, start)| log.was(&it.text, "false", *start.read.end()))
        };
        // The lowest node above that this halt did not reach.
        let halter = || {
            let is_halted = |&it: &u32| {
                let later = &log.events[it as usize];
                let next = later[later.partition_point(|it| it.order < order)..].first();
                next.is_some_and(|it| (it.tick, it.verb) == (tick, Halted))
            };
            self.path().find(|it| !is_halted(it))
        };
        // A node that halts another can itself be halted later in that tick.
        let may_be_by = |names: &str, is_so: bool| {
            let mut above = self.path().skip(1).filter(|&it| Some(it) >= halter());
            above.any(|it| self.is(it, names) == is_so)
        };
        let is_so = match aside {
            "no cooling followed, because `on_failure` was false" => {
                self.own("Cooldown", Failed) && was_off("on_failure")
            }
            "no cooling followed, because `on_halt` was false" => {
                self.own("Cooldown", Halted) && was_off("on_halt")
            }
            "no cooling followed, because its child failed at once and started no task" => {
                self.own("Cooldown", Failed)
                    && start.is_some_and(|start| {
                        start.tick == tick
                            && log.during(node + 1, tick).any(|it| it.verb == Started)
                            && log.task_starts.iter().all(|at| !(start.order..order).contains(at))
                    })
            }
            "a `Commit` holds off only a `Priority` or a `Utility`" => {
                self.own("Commit", Halted) && may_be_by("Priority Utility", false)
            }
            "a `Commit` holds nothing while it is set aside" => {
                self.own("Commit", Halted) && log.is_set_aside(node, order)
            }
            "such a halt waits for no exit" => {
                self.own("Outro", Halted) && may_be_by("Priority Utility Switch When Watch", false)
            }
            "no exit is waited for in what is set aside" => {
                self.own("Outro", Halted) && log.is_set_aside(node, order)
            }
            _ => false,
        };
        is_so && self.reason(why)
    }
}
