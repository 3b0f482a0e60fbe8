//! A scene's `expect`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ronwood::Diagnostic;
use ronwood::tools::{Reader, Report, Syntax, place_of, read_condition};

use super::actor_table::{ActorTable, Group};
use super::fields::{self, Fields, TIME};
use crate::config::{Action, ActorKind, Condition, Cue, Expectation, Mode, Motion, Rule};
use crate::limits;

const EXPECTATIONS: [(&str, &str); 4] = [
    ("Always", "who! cond!"),
    ("Within", "seconds! who! cond!"),
    ("AtMost", "count! who! cond!"),
    ("Outcome", "name!"),
];

/// The rest of the scene, against which expectations are checked.
pub(super) struct ExpectContext<'a> {
    pub actors: &'a ActorTable,
    pub script: &'a [Cue],
    /// `None` if it is written wrongly.
    pub mode: Option<Mode>,
    pub step: Duration,
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    context: &ExpectContext<'_>,
    scene: &Fields<'_>,
) -> Vec<Expectation> {
    let Some(list) = scene.get("expect") else { return Vec::new() };
    let Some(values) = reader.list(list) else { return Vec::new() };
    if values.is_empty() {
        reader.warning(list.span, "this scene expects nothing", None);
    }
    if let Some(extra) = values.get(limits::EXPECTATIONS) {
        let limit = limits::EXPECTATIONS;
        let message = format!("the scene has more than the limit of {limit} expectations");
        return reader.fail(extra.head(), message, None).unwrap_or_default();
    }
    let mut has_outcome = false;
    let mut expectation = |value: &Syntax| {
        let (name, fields) = fields::one_of(reader, value, "expectation", &EXPECTATIONS)?;
        if name == "Outcome" && std::mem::replace(&mut has_outcome, true) {
            let help = "a run has one outcome, so keep one of them".to_owned();
            return reader.fail(value.head(), "this is a second `Outcome`", Some(help));
        }
        let rule = context.rule(reader, name, &fields)?;
        let (text, source) = (one_line(reader, name, &fields), reader.source.clone());
        Some(Expectation { text, source, span: value.span, rule })
    };
    values.iter().filter_map(&mut expectation).collect()
}

fn one_line(reader: &Reader<'_>, name: &str, fields: &Fields<'_>) -> String {
    let written = |value: &Syntax| {
        reader.source.slice(value.span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    };
    format!("{name}({})", fields.values().map(written).collect::<Vec<_>>().join(", "))
}

impl ExpectContext<'_> {
    fn rule(&self, reader: &mut Reader<'_>, name: &str, fields: &Fields<'_>) -> Option<Rule> {
        if name == "Outcome" {
            return self.outcome(reader, fields.get("name")?).map(Rule::Outcome);
        }
        let seconds = fields.time(reader, "seconds", TIME);
        let count = fields.integer(reader, "count", 0);
        let condition = self.condition(reader, fields);
        match name {
            "Always" => Some(Rule::Always(condition?)),
            "Within" if seconds? < self.step => {
                let message = "no tree has been ticked by this time";
                let help = format!("the first step ends at {} s", self.step.as_secs_f64());
                reader.fail(fields.get("seconds")?.span, message, Some(help))
            }
            "Within" => Some(Rule::Within(seconds?, condition?)),
            _ => {
                let (count, condition) = (count? as usize, condition?);
                if count >= condition.actors.len() {
                    let all = condition.actors.len();
                    let message = format!("this cannot break: `who` has only {all} with a tree");
                    reader.warning(fields.get("count")?.span, message, None);
                }
                Some(Rule::AtMost(count, condition))
            }
        }
    }

    fn condition(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Condition> {
        let name = fields.get("who")?;
        let (who, cond) = (self.actors.group(reader, name)?, fields.get("cond")?);
        if who.trees.is_empty() && !who.is_broken {
            let message = format!("`{}` names no actor with a tree", name.as_text()?);
            let help = "a condition reads the keys of an actor's `tree`".to_owned();
            return reader.fail(name.span, message, Some(help));
        }
        let (mut by_tree, mut mistakes) = (BTreeMap::new(), Vec::new());
        for &tree in &who.trees {
            let mut report = Report::default();
            report.listener = reader.report.listener.take();
            report.probe = reader.report.probe.clone();
            let bound = &self.actors.trees[tree];
            let expr =
                read_condition(&mut Reader::new(reader.source, &mut report), &bound.tree, cond);
            reader.report.listener = report.listener.take();
            by_tree.extend(expr.map(|expr| (tree, expr)));
            match report.finish() {
                Ok(warnings) => warnings.into_iter().for_each(|found| reader.report.add(found)),
                Err(error) => mistakes.push((tree, error.diagnostics().to_vec())),
            }
        }
        self.report(reader, who, &mistakes);
        let has_tree = |actor: &usize| self.tree_of(*actor).is_some();
        let actors = who.actors.iter().copied().filter(has_tree).collect();
        (by_tree.len() == who.trees.len() && !who.is_broken).then(|| Condition {
            actors,
            written: cond.clone(),
            by_tree,
        })
    }

    /// A mistake that only some of the trees of `who` have is reported with the name of each.
    fn report(&self, reader: &mut Reader<'_>, who: &Group, mistakes: &[(usize, Vec<Diagnostic>)]) {
        let mut trees_with = BTreeMap::<_, usize>::new();
        let identity = |found: &Diagnostic| (place_of(found).1.start, found.message().to_owned());
        for found in mistakes.iter().flat_map(|(_, all)| all) {
            *trees_with.entry(identity(found)).or_default() += 1;
        }
        for (tree, all) in mistakes {
            for found in all {
                if trees_with[&identity(found)] >= who.trees.len() {
                    reader.report.add(found.clone());
                    continue;
                }
                let actor = who.actors.iter().find(|&&actor| self.tree_of(actor) == Some(*tree));
                let name = actor.map_or("", |&actor| &self.actors.members[actor].0);
                let message = format!("{} in the tree of `{name}`", found.message());
                let help = "the condition must fit every tree in `who`: name fewer actors";
                reader.error(place_of(found).1, message, Some(help.into()));
            }
        }
    }

    fn tree_of(&self, actor: usize) -> Option<usize> {
        self.actors.templates[self.actors.members[actor].1].tree
    }

    /// An outcome of the scene's mode, or of one that the script votes for.
    fn outcome(&self, reader: &mut Reader<'_>, value: &Syntax) -> Option<String> {
        let name = reader.text(value)?;
        let voted = self.script.iter().filter_map(|cue| match cue.action {
            Action::Vote(Motion::Mode(mode)) => Some(mode),
            _ => None,
        });
        let modes: BTreeSet<_> = voted.chain([self.mode?]).collect();
        let ActorTable { members, templates, teams, .. } = self.actors;
        let players = members.iter().filter(|it| templates[it.1].kind != ActorKind::Vehicle);
        let players: Vec<_> = players.map(|(name, _)| name.clone()).collect();
        let known: Vec<_> = modes.iter().flat_map(|mode| mode.outcomes(teams, &players)).collect();
        match known.iter().find(|known| *known == name) {
            Some(known) => Some(known.clone()),
            None => reader.unknown(value.span, "outcome", name, known.iter().map(String::as_str)),
        }
    }
}
