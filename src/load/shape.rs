//! Finding a node's arguments and children, also when it is written wrongly.

use super::foreign::meant;
use super::operation::option_parts;
use super::tree_file::TreeFile;
use super::{find_built_in, limits, node_help};
use crate::model::{BuiltIn, Group, Takes};
use crate::signature::Signatures;
use crate::source::Report;
use crate::syntax::{Form, Reader, Syntax};

/// Reports what is not a node. If it is plainly a composite or a decorator under another name,
/// this gives that node, so that what it holds is checked in the same run.
pub(super) fn unknown(
    syntax: &Syntax,
    fields: &TreeFile<'_>,
    tasks: &Signatures,
    reader: &mut Reader<'_>,
) -> Option<&'static BuiltIn> {
    let branch = |name: &str| {
        (fields.branch_index.contains_key(name) || fields.node_param(name).is_some())
            .then(|| format!("write `Branch(\"{name}\")`"))
    };
    let Some(name) = syntax.name() else {
        let help = match &syntax.form {
            Form::List(_) => Some("put them in a `Sequence([...])` or a `Selector([...])`".into()),
            Form::Text(text) => branch(text).or_else(|| match meant(text, tasks) {
                Some(node) if **text == *node => Some("a node is written without quotes".into()),
                _ => Some("a condition is `Check(\"...\")`".into()),
            }),
            _ => None,
        };
        return reader.fail(
            syntax.head(),
            format!("expected a node, found {}", syntax.describe()),
            help,
        );
    };
    if syntax.is_none() {
        let help = "write one in the place of `None`";
        return reader.fail(syntax.head(), "a node is missing here", Some(help.into()));
    }
    let otherwise = "a game's own task must be among the signatures, or in `tasks.ron`";
    let help = branch(name).or_else(|| node_help(name, tasks)).unwrap_or(otherwise.into());
    reader.error(syntax.head(), format!("unknown node `{name}`"), Some(help));

    let node = find_built_in(meant(name, tasks)?).filter(|node| node.group != Group::Leaf)?;
    let mut trial = Report::default();
    bind(node, syntax, &mut Reader::new(reader.source, &mut trial));
    (trial.errors() == 0).then_some(node)
}

/// The parts of something unknown that are surely meant as nodes.
pub(super) fn likely_nodes<'s>(
    syntax: &'s Syntax,
    tasks: &Signatures,
) -> impl Iterator<Item = &'s Syntax> {
    let named = syntax.fields().iter().map(|(_, value)| value);
    let itself = matches!(syntax.form, Form::List(_)).then_some(syntax);
    let parts = syntax.positional().unwrap_or_default().iter().chain(named).chain(itself);
    let parts = parts.flat_map(|part| match &part.form {
        Form::List(items) => items,
        _ => std::slice::from_ref(part),
    });
    parts.filter(|part| {
        part.name().is_some_and(|name| find_built_in(name).is_some() || tasks.get(name).is_some())
    })
}

/// Binds a built-in node's arguments, with a single error for two common mistakes that would
/// otherwise cause several.
pub(super) fn bind<'s>(
    node: &BuiltIn,
    syntax: &'s Syntax,
    reader: &mut Reader<'_>,
) -> Vec<Option<&'s Syntax>> {
    let name = node.name;
    match (node.parameters, syntax.positional().unwrap_or_default()) {
        ([count, _], [child])
            if !count.required && child.name().is_some_and(|name| name != "Expr") =>
        {
            let message = format!("by position, `{name}` takes `{}` before its child", count.name);
            let help = format!("write `{name}(3, ...)`, or `{name}(child: ...)` for no end");
            reader.error(syntax.head(), message, Some(help));
            vec![None, Some(child)]
        }
        ([first, ..], [child, ..]) if first.takes == Takes::Nodes && child.name().is_some() => {
            let message = format!("the children of `{name}` go in square brackets");
            reader.error(child.head(), message, Some(format!("write `{name}([a, b])`")));
            vec![None; node.parameters.len()]
        }
        (parameters, _) => {
            let parameters: Vec<_> =
                parameters.iter().map(|each| (each.name, each.required)).collect();
            reader.bind(syntax, name, &parameters)
        }
    }
}

/// A composite's child, after the case or the score that goes with it.
type Member<'s> = (Option<(&'static str, &'s Syntax)>, &'s Syntax);

pub(super) fn members<'s>(
    node: &BuiltIn,
    takes: Takes,
    syntax: &'s Syntax,
    reader: &mut Reader<'_>,
) -> Vec<Member<'s>> {
    // One more than can ever be added is enough to be refused.
    let most = limits::WRITTEN_NODES.most + 1;
    let members: Option<Vec<_>> = match takes {
        Takes::Cases => reader.map(syntax).map(|cases| {
            cases.iter().take(most).map(|(case, child)| (Some(("case", case)), child)).collect()
        }),
        _ => reader
            .list(syntax)
            .map(|items| items.iter().take(most).map(|item| (None, item)).collect()),
    };
    if members.as_ref().is_some_and(Vec::is_empty) {
        let help = "give it a child, or write `Success` or `Failure` in its place";
        reader.error(syntax.span, format!("this `{}` is empty", node.name), Some(help.into()));
    }
    let split = |member: Member<'s>| match (takes, option_parts(member.1)) {
        (Takes::Options, Some((score, child))) => Some((Some(("score", score)), child)),
        (Takes::Options, None) => reader.expected("an option, `(score, node)`", member.1),
        _ => Some(member),
    };
    members.unwrap_or_default().into_iter().filter_map(split).collect()
}
