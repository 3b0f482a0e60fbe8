//! A test file's `properties`: what must hold whatever the game does.

use super::read_step::StepReader;
use super::read_task::{all, nanos};
use super::step::Eventually;
use crate::engine::Nanos;
use crate::expr::Expr;
use crate::source::Span;
use crate::syntax::{NamedValue, Syntax};

/// The most ticks that the `within` of a property may span.
const WITHIN_LIMIT: u64 = 500_000;

pub(super) struct Property {
    pub name: String,
    /// Where the rule is.
    pub span: Span,
    pub rule: Rule,
    /// The rule's arguments as they are written, without their names.
    pub arguments: String,
}

pub(super) enum Rule {
    Always(Expr),
    Eventually(Eventually),
}

pub(super) fn read_properties(
    steps: &mut StepReader<'_, '_>,
    map: &Syntax,
    dt: Nanos,
) -> Option<Vec<Property>> {
    let entries = steps.reader.entries(map, "property").into_iter();
    all(entries.map(|entry| read(steps, entry, dt)))
}

fn read(steps: &mut StepReader<'_, '_>, entry: NamedValue<'_>, dt: Nanos) -> Option<Property> {
    let written = entry.value;
    let (rule, arguments) =
        if steps.reader.choice(written, "property", &["Always", "Eventually"])? == 0 {
            let [cond] = steps.reader.arguments(written, "Always", [("cond", true)]);
            (Rule::Always(steps.condition(cond?)?.expr), vec![cond?])
        } else {
            let parameters = Eventually::PARAMETERS.map(|name| (name, true));
            let [whenever, then, within] =
                steps.reader.arguments(written, "Eventually", parameters);
            let (whenever, then, within) = (whenever?, then?, within?);
            let rule = steps.eventually(whenever, then, within)?;
            if nanos(rule.within) / dt > WITHIN_LIMIT {
                let message = format!("this is more than the limit of {WITHIN_LIMIT} ticks");
                let help = "give the file a larger `dt`".to_owned();
                return steps.reader.fail(within.span, message, Some(help));
            }
            (Rule::Eventually(rule), vec![whenever, then, within])
        };
    let arguments: Vec<_> = arguments.iter().map(|it| steps.reader.source.slice(it.span)).collect();
    let arguments = arguments.join(", ");
    Some(Property { name: entry.name.into(), span: written.span, rule, arguments })
}
