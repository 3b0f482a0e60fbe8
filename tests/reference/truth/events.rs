//! The sentences of starts and ends. Each must have been true when the engine decided.

use ronwood::Value;
use ronwood_tools::explain::Transition::{self, Failed, Halted, Started, Succeeded, WindingDown};

use super::expression::number;
use super::log::{Event, Log, Version, label};
use super::{form, lists};

const LOOPS: &str = "Repeat Retry Forever ForEach Each";

/// A sentence's event, in its log.
#[derive(Clone)]
pub struct At<'a>(pub &'a Log, pub Event);

impl At<'_> {
    pub fn is(&self, node: u32, names: &str) -> bool {
        names.split(' ').any(|name| self.0.node(node).name == name)
    }

    pub fn own(&self, names: &str, verb: Transition) -> bool {
        self.is(self.1.node, names) && self.1.verb == verb
    }

    pub fn ever(&self, holds: impl Fn(Version) -> bool) -> bool {
        self.1.read.clone().rev().any(holds)
    }

    /// Whether a node of that title did one of `verbs` in this tick, and `also` holds of that.
    pub fn did(&self, title: &str, verbs: &[Transition], also: impl Fn(&Self) -> bool) -> bool {
        let mut events = self.0.titled(title).flat_map(|node| self.0.during(node, self.1.tick));
        events.any(|event| verbs.contains(&event.verb) && also(&Self(self.0, event.clone())))
    }

    /// Whether a node began to wind down in this tick.
    pub fn winds_down(&self, node: u32) -> bool {
        self.0.during(node, self.1.tick).any(|step| step.verb == WindingDown)
    }

    /// The nodes of that title whose parents, with one of these names, began to wind down.
    fn wound_down<'a>(&'a self, title: &'a str, names: &'a str) -> impl Iterator<Item = u32> {
        let is_it = move |parent| self.is(parent, names) && self.winds_down(parent);
        self.0.titled(title).filter(move |&node| self.0.node(node).parent.is_some_and(is_it))
    }

    fn parent(&self) -> Option<u32> {
        self.0.node(self.1.node).parent
    }

    /// The event's node and those above it.
    pub fn path(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.1.node), |&node| self.0.node(node).parent)
    }

    /// The event's node and those below it.
    fn subtree(&self) -> Vec<u32> {
        let mut nodes = vec![self.1.node];
        for index in 0.. {
            let Some(&node) = nodes.get(index) else { break };
            nodes.extend(&self.0.children[node as usize]);
        }
        nodes
    }

    /// How a node's children have ended since it started, up to the event.
    pub fn results(&self, node: u32) -> Vec<&Event> {
        let since = self.0.start(node, self.1.order).map_or(0, |start| start.order);
        let events = self.0.children[node as usize].iter().flat_map(|&child| {
            self.0.events[child as usize].iter().rev().take_while(|event| event.order > since)
        });
        events.filter(|event| event.verb != Started && event.order < self.1.order).collect()
    }

    pub fn headline(&self, text: &str) -> bool {
        self.reason(text)
            || form(text, "{}; it was given {}", |[reason, inputs]| {
                self.reason(reason) && self.inputs(inputs)
            })
    }

    fn inputs(&self, text: &str) -> bool {
        let given = self.0.inputs.get(&self.1.node).into_iter().flatten().rev();
        let given = given.take_while(|input| input.0 == self.1.tick);
        form(text, "`{}` = {}", |[port, told]| {
            given.clone().any(|it| it.1 == port && self.0.shows(&it.2, told))
        }) || form(text, "{}, {}", |[first, rest]| self.inputs(first) && self.inputs(rest))
    }

    pub fn reason(&self, text: &str) -> bool {
        self.fixed(text).unwrap_or_else(|| {
            self.fact(text)
                || self.change(text)
                || self.position(text)
                || self.outcome(text)
                || self.effect(text)
                || self.choice(text)
                || self.leaf(text)
                || self.pausing(text)
                || self.winding(text)
                || self.claiming(text)
                || self.aside(text)
        })
    }

    /// The sentences without blanks.
    fn fixed(&self, text: &str) -> Option<bool> {
        let (log, &Event { node, verb, order, tick, .. }) = (self.0, &self.1);
        let is_task = log.node(node).kind == "task";
        let is_first = log.events[0].first().is_some_and(|first| first.order == order);
        let none_failed = || self.results(node).iter().all(|end| end.verb != Failed);
        let failed_below =
            || self.subtree().iter().any(|&it| log.during(it, tick).any(|it| it.verb == Failed));
        Some(match text {
            "the tree began" => node == 0 && is_first && !log.first.has_run,
            "the tree started over" => node == 0 && (!is_first || log.first.has_run),
            "the task reported success" => is_task && verb == Succeeded,
            "the task reported failure" => is_task && verb == Failed,
            "it always succeeds" => self.own("Success", Succeeded),
            "it always fails" => self.own("Failure", Failed),
            "the time was up" => self.own("Wait", Succeeded),
            "its second tick had come" => {
                self.own("Yield", Succeeded)
                    && log.start(node, order).is_none_or(|it| it.tick < tick)
            }
            "it was handed to the game" => self.own("Emit Log", Succeeded),
            "it had already run" => self.own("Once", Succeeded) && self.results(node).is_empty(),
            "it had nothing to run" => {
                self.results(node).iter().all(|end| end.tick < tick || end.verb == Halted)
            }
            "no step was left" => {
                self.own("Sequence MemorySequence", Succeeded) && none_failed()
                    || self.own("ReactiveSequence", Succeeded)
            }
            "no round was left" => self.own("Repeat ForEach Each", Succeeded) && none_failed(),
            "a count, a margin or a weight was out of range" => {
                failed_below() || verb == Started || verb == Halted
            }
            "the game stopped the agent" => {
                verb == Halted && log.during(0, tick).any(|it| it.verb == Halted)
            }
            "the tree was reloaded" => verb == Halted,
            "the `Timeout` ran out" => {
                self.timeouts().any(|timeout| log.start(timeout.node, timeout.order).is_none())
            }
            "every earlier option had failed" => self.path().any(|option| {
                log.node(option).parent.is_some_and(|chooser| {
                    let earlier = log.children[chooser as usize].iter().filter(|&&it| it < option);
                    let ends = self.results(chooser);
                    option > chooser + 1
                        && earlier
                            .into_iter()
                            .all(|&it| ends.iter().any(|end| end.node == it && end.verb == Failed))
                })
            }),
            _ => return None,
        })
    }

    /// The failures of `Timeout`s in this tick.
    fn timeouts(&self) -> impl Iterator<Item = &Event> {
        let nodes = (0..self.0.events.len() as u32).filter(|&node| self.is(node, "Timeout"));
        nodes.flat_map(|node| self.0.during(node, self.1.tick)).filter(|event| event.verb == Failed)
    }

    fn fact(&self, text: &str) -> bool {
        lists(text, &|text| {
            form(text, "`{}` was {}", |[what, told]| {
                self.ever(|version| self.0.was(what, told, version))
            }) || form(text, "the value is always {}", |[told]| self.0.eval(told, 0).is_some())
        })
    }

    /// A change must have happened when it says, and must still have stood at the decision.
    pub fn change(&self, text: &str) -> bool {
        let log = self.0;
        let now = log.ticks[self.1.tick].number;
        let recent = (0..=self.1.tick).rev().take_while(|&tick| log.ticks[tick].number + 1 >= now);
        self.changed_in(text, &recent.collect::<Vec<_>>())
            || form(text, "{} at {}", |[text, time]| {
                self.changed_in(text, &log.ticks_at(time).collect::<Vec<_>>())
            })
    }

    fn changed_in(&self, text: &str, ticks: &[usize]) -> bool {
        let log = self.0;
        let versions = || ticks.iter().flat_map(|&tick| log.ticks[tick].all.clone().skip(1));
        // The log has one `event` for all handlers, so it cannot tell whether that one changed.
        let became = |what: &str, told: &str, from: Option<&str>| {
            self.ever(|version| log.was(what, told, version))
                && versions().any(|version| {
                    log.was(what, told, version)
                        && (what.ends_with('…')
                            || what.contains("event")
                            || log.eval(what, version) != log.eval(what, version - 1))
                })
                && from.is_none_or(|from| {
                    (0..=log.version).rev().any(|version| log.was(what, from, version))
                })
        };
        let arrived = |event: &str| {
            let count = |version| log.eval(&format!("count({event})"), version);
            versions().any(|version| count(version) != count(version - 1))
        };
        form(text, "`{}` became {}", |[what, told]| became(what, told, None))
            || form(text, "`{}` was set to {}", |[what, told]| became(what, told, Some("unset")))
            || form(text, "`{}` was cleared", |[what]| became(what, "unset", None))
            || form(text, "`{}` arrived", |[event]| arrived(event))
            || form(text, "`{}` arrived with {}", |[event, told]| {
                arrived(event) && self.handled().is_some_and(|it| log.shows(&it.1, told))
            })
            || form(text, "{}, from a `Tell`", |[text]| {
                self.handled().is_some_and(|it| it.2) && self.changed_in(text, ticks)
            })
    }

    /// The run of a handler that the event is a part of.
    fn handled(&self) -> Option<&(u32, Value, bool)> {
        let (log, handler) = (self.0, self.path().last()?);
        let runs = log.during(handler, self.1.tick);
        let nth = runs.filter(|it| it.verb == Started && it.order <= self.1.order).count();
        log.ticks[self.1.tick].payloads.iter().filter(|it| it.0 == handler).nth(nth.checked_sub(1)?)
    }

    fn position(&self, text: &str) -> bool {
        let Some(parent) = self.parent().filter(|_| self.1.verb == Started) else { return false };
        let (above, siblings) = (self.0.node(parent), &self.0.children[parent as usize]);
        let index = siblings.iter().position(|&it| it == self.1.node).unwrap();
        let of = |title: &str, names| {
            self.is(parent, names)
                && (title == above.title || title == format!("its `{}`", above.name))
        };
        form(text, "it is step {} of {}", |[step, title]| {
            step == (index + 1).to_string() && of(title, "Sequence MemorySequence ReactiveSequence")
        }) || form(text, "it is a part of {}", |[title]| of(title, "Parallel Race"))
            || form(text, "it is a new round of {}", |[title]| {
                of(title, LOOPS) && !self.results(parent).is_empty()
            })
            || form(text, "it is the service of {}", |[title]| of(title, "Service") && index == 0)
            || form(text, "it is the cleanup of {}", |[title]| of(title, "Finally") && index == 1)
            || form(text, "it is the exit of {}", |[title]| of(title, "Outro") && index == 1)
            || form(text, "it is the meanwhile of {}", |[title]| {
                of(title, "Pause") && index == 0 || of(title, "Claim") && index == 1
            })
            || form(text, "it is the child of {}", |[title]| {
                of(title, &above.name) && siblings.len() == 1
            })
            || form(text, "it is a child of {}", |[title]| of(title, &above.name))
            || form(text, "{}, which runs because {}", |[position, reason]| {
                self.position(position) && self.reason(reason)
            })
            || form(text, "{} (decided at {})", |[reason, time]| {
                // It was the reason for a start or a wind-down, at that time, of a node above.
                let starts = self.path().flat_map(|node| {
                    let events = self.0.events[node as usize].iter().rev();
                    let start = events.filter(|it| it.verb == Started && it.order <= self.1.order);
                    start.take(1).chain(
                        self.0.steps[node as usize].iter().filter(|it| it.verb == WindingDown),
                    )
                });
                let mut starts = starts.filter(|start| self.0.ticks[start.tick].label == time);
                starts.any(|start| Self(self.0, start.clone()).reason(reason))
            })
    }

    /// What another node did.
    fn outcome(&self, text: &str) -> bool {
        let log = self.0;
        let choosers = "Priority Selector ReactiveSelector RandomSelector Utility";
        form(text, "{} succeeded", |[title]| self.did(title, &[Succeeded], |_| true))
            || form(text, "{} failed", |[title]| self.did(title, &[Failed], |_| true))
            || form(text, "{} failed: {}", |[title, why]| {
                self.did(title, &[Failed], |at| at.reason(why))
            })
            || form(text, "{} was cooling down until {}", |[title, until]| {
                let until: f64 = until.trim_end_matches(" s").parse().unwrap_or(-1.0);
                until + 0.005 >= log.ticks[self.1.tick].time.as_secs_f64()
                    && self.did(title, &[Failed], |at| {
                        at.is(at.1.node, "Cooldown") && at.results(at.1.node).is_empty()
                    })
            })
            || form(text, "no attempt was left, after {}", |[last]| {
                self.own("Retry", Failed) && self.reason(last)
            })
            || form(text, "no option was left, and at the last {}", |[last]| {
                self.own(choosers, Failed) && self.reason(last)
            })
            || form(text, "the `Timeout` ran out after {}", |[told]| {
                self.timeouts().any(|end| {
                    let Some(start) = log.start(end.node, end.order) else { return false };
                    let aside = self.time_aside(start, end);
                    let ran = label(log.ticks[end.tick].time - log.ticks[start.tick].time - aside);
                    match aside.is_zero() {
                        true => told == ran,
                        false => told == format!("{ran}, not counting {} of pause", label(aside)),
                    }
                })
            })
            || form(text, "its `min` of {} was above its `max` of {}", |[min, max]| {
                let was = |name, told| {
                    let mut arguments = log.node(self.1.node).arguments.iter();
                    let bound = arguments.find(|it| it.name == name);
                    bound.is_some_and(|it| self.ever(|version| log.was(&it.text, told, version)))
                };
                self.own("Roll Drift", Failed)
                    && was("min", min)
                    && was("max", max)
                    && log.was(&format!("{min} > {max}"), "true", 0)
            })
    }

    /// A cause, with what it brought about.
    fn effect(&self, text: &str) -> bool {
        let log = self.0;
        let nodes = || 0..log.events.len() as u32;
        let failed = |node| log.during(node, self.1.tick).any(|event| event.verb == Failed);
        let opened = |title| {
            self.did(title, &[Started], |at| at.parent().is_some_and(|it| at.is(it, "Priority")))
                || self.wound_down(title, "Priority").next().is_some()
        };
        form(text, "the gate of {} opened", |[title]| opened(title))
            || form(text, "a `Cooldown` ended at {}", |[time]| {
                let end: f64 = time.trim_end_matches(" s").parse().unwrap_or(f64::MAX);
                end <= log.ticks[self.1.tick].time.as_secs_f64() + 0.0051
                    && nodes().any(|node| self.is(node, "Cooldown"))
            })
            || form(text, "{}, which opened {}", |[why, title]| opened(title) && self.reason(why))
            || form(text, "{}, which closed {}", |[why, title]| {
                (self.did(title, &[Failed, Halted, WindingDown], |_| true)
                    || self.wound_down(title, "Switch").next().is_some())
                    && self.reason(why)
            })
            || form(text, "{}, which settled {}", |[why, title]| {
                log.titled(title).any(|node| self.path().any(|it| it == node)) && self.reason(why)
            })
            || form(text, "{}, which restarted {}", |[why, title]| {
                let restarts = |node: u32| {
                    self.is(node, "Watch")
                        && log.during(node + 1, self.1.tick).any(|it| it.verb == Started)
                };
                log.titled(title).any(restarts) && self.reason(why)
            })
            || form(text, "{}, which interrupted {}", |[why, title]| {
                let halted = |node| log.during(node, self.1.tick).any(|it| it.verb == Halted);
                let interrupts =
                    |node| self.is(node, "Watch") && (self.winds_down(node) || halted(node + 1));
                log.titled(title).any(interrupts) && self.reason(why)
            })
            || form(text, "{}, so `until` held", |[why]| {
                let held = |node| {
                    let text = log.node(node).arguments.iter().find(|it| it.name == "until");
                    text.is_some_and(|until| {
                        self.ever(|version| log.was(&until.text, "true", version))
                    })
                };
                nodes().any(|node| (failed(node) || self.winds_down(node)) && held(node))
                    && self.reason(why)
            })
            || form(text, "{}, which has no case", |[why]| {
                nodes().any(|node| self.is(node, "Switch") && failed(node)) && self.reason(why)
            })
    }

    fn choice(&self, text: &str) -> bool {
        let log = self.0;
        let is_option = |at: &Self, names| at.parent().is_some_and(|parent| at.is(parent, names));
        let best = |title, told: &str, rivals: &dyn Fn(&Self, u32) -> bool| {
            self.did(title, &[Started], |at| {
                at.ever(|version| {
                    let Some(own) = score(log, at.1.node, version) else { return false };
                    let options = &log.children[at.parent().unwrap() as usize];
                    let beats = |&it: &u32| {
                        !rivals(at, it) || score(log, it, version).is_none_or(|it| it <= own)
                    };
                    rounds_to(own, told) && options.iter().all(beats)
                })
            })
        };
        let never_failed = |at: &Self, option| {
            let parent = at.parent().unwrap();
            log.start(parent, at.1.order).is_some()
                && !at.results(parent).iter().any(|end| end.node == option && end.verb == Failed)
        };
        form(text, "{} had the best score, {}", |[title, told]| best(title, told, &|_, _| true))
            || form(
                text,
                "{} had the best score of those that had not failed, {}",
                |[title, told]| best(title, told, &never_failed),
            )
            || form(text, "{} scored {}, against {} for {}", |[winner, high, low, loser]| {
                let scored = |at: &Self, node, told| {
                    at.ever(|version| {
                        score(log, node, version).is_some_and(|it| rounds_to(it, told))
                    })
                };
                let waits = |title, told| {
                    self.wound_down(title, "Utility").any(|it| scored(self, it, told))
                };
                best(winner, high, &never_failed)
                    && self.did(loser, &[Halted], |at| scored(at, at.1.node, low))
                    || waits(winner, high)
                        && waits(loser, low)
                        && log.was(&format!("{high} > {low}"), "true", 0)
            })
            || form(text, "{} had no score: {}", |[title, why]| {
                let lacks =
                    |at: &Self, node| at.ever(|version| score(log, node, version).is_none());
                self.fact(why)
                    && (self.did(title, &[Halted], |at| {
                        is_option(at, "Utility") && lacks(at, at.1.node)
                    }) || self.wound_down(title, "Utility").any(|node| lacks(self, node)))
            })
            || form(text, "{} was drawn at random", |[title]| {
                self.did(title, &[Started], |at| is_option(at, "RandomSelector"))
            })
            || form(text, "{} comes first, and took over", |[title]| {
                log.titled(title).any(|node| {
                    let parent = log
                        .node(node)
                        .parent
                        .filter(|&it| self.is(it, "ReactiveSequence ReactiveSelector"));
                    node < self.1.node
                        && parent.is_some_and(|parent| self.path().any(|it| it == parent))
                })
            })
            || form(text, "{} had already succeeded", |[title]| {
                let has_succeeded =
                    |once: u32| log.events[once as usize + 1].iter().any(|it| it.verb == Succeeded);
                log.titled(title)
                    .any(|once| self.is(once, "Once") && (log.first.has_run || has_succeeded(once)))
            })
    }

    fn leaf(&self, text: &str) -> bool {
        let (log, node, version) = (self.0, self.1.node, *self.1.read.end());
        let chance = |verb, told| {
            self.own("Chance", verb)
                && log.argument(node, "probability", version).is_none_or(|it| log.shows(&it, told))
        };
        let wrote = |names, key, told| {
            self.own(names, Succeeded)
                && log.node(node).arguments[0].text == key
                && log.was(key, told, version)
        };
        let argument = |name| log.node(node).arguments.iter().find(|it| it.name == name);
        let lacks = |name| argument(name).is_none();
        let is_given =
            |name, told: &str| argument(name).is_some_and(|it| log.was(&it.text, told, version));
        form(text, "it won a draw with a chance of {}", |[told]| chance(Succeeded, told))
            || form(text, "it lost a draw with a chance of {}", |[told]| chance(Failed, told))
            || form(text, "it left `{}` as {}", |[key, told]| {
                wrote("Set Clear Push Remove", key, told)
            })
            || form(text, "it drew {} for `{}`", |[told, key]| wrote("Roll", key, told))
            || form(text, "it sent {} to {}", |[what, whom]| {
                self.own("Tell", Succeeded)
                    && (is_given("event", what) && lacks("payload")
                        || form(what, "{} with {}", |[event, payload]| {
                            is_given("event", event) && is_given("payload", payload)
                        }))
                    && (is_given("to", whom) || lacks("to") && whom == "the rest of its group")
            })
            || form(
                text,
                "`{}` was full",
                |[key]| matches!(log.eval(key, version), Some(Value::List(list)) if list.len() == 65_535),
            )
    }
}

/// The score of an option of a `Utility`.
pub fn score(log: &Log, option: u32, version: Version) -> Option<f32> {
    let (parent, index) = (log.node(option).parent?, log.node(option).score?);
    number(&log.eval(&log.node(parent).arguments[index].text, version)?)
}

pub fn rounds_to(score: f32, told: &str) -> bool {
    told.parse().is_ok_and(|told: f32| (score - told).abs() <= 0.00051 + score.abs() * 1e-6)
}
