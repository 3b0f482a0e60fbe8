//! A built-in node's value arguments, checked and made into its operation.

use std::collections::HashMap;

use super::declare;
use super::expression::{Compiler, Hint, brief};
use super::graph::Body;
use crate::expr::Expr;
use crate::model::{BuiltIn, Checked, Takes};
use crate::source::{Referent, Role, Span, Wanted};
use crate::syntax::{Form, Reader, Syntax, listed};
use crate::value::{Type, Value};

/// Whether a number is written out, and below zero. One in a string fails when it is run.
fn is_negative(syntax: &Syntax) -> bool {
    matches!(syntax.form, Form::Int(..0))
        || matches!(syntax.form, Form::Float(_, number) if number < 0.0)
}

fn not_negative(reader: &mut Reader<'_>, syntax: &Syntax, what: &str, help: Option<&str>) {
    if is_negative(syntax) {
        reader.error(syntax.span, format!("{what} cannot be negative"), help.map(Into::into));
    }
}

/// The entries of `Utility`'s options that have the right shape.
pub(super) fn option_parts(option: &Syntax) -> Option<(&Syntax, &Syntax)> {
    match &option.form {
        Form::Tuple(parts) if let [score, node] = &**parts => Some((score, node)),
        _ => None,
    }
}

fn items(syntax: Option<&Syntax>) -> Option<&[Syntax]> {
    if let Form::List(items) = &syntax?.form { Some(items) } else { None }
}

/// `given` has one entry for each of the node's parameters.
pub(super) fn build(
    compiler: &mut Compiler<'_, '_>,
    node: &BuiltIn,
    given: &[Option<&Syntax>],
) -> Option<Body> {
    let written = |takes| {
        node.parameters.iter().zip(given).find(|it| it.0.takes == takes).and_then(|it| *it.1)
    };
    let role = if node.reads_its_key() { Role::ReadWrite } else { Role::Write };
    let key = written(Takes::Key).and_then(|syntax| {
        compiler.key(syntax, role).and_then(|key| compiler.writable(key, syntax.span))
    });
    let key_type = key.and_then(|key| compiler.names.local(key).ty.as_ref());
    let key_type = key_type
        .zip(written(Takes::Key))
        .and_then(|(ty, key)| check_key_type(compiler.reader, node, ty, key));
    let children = items(written(Takes::Nodes));
    check_bounds(compiler.reader, node, given);
    if let ("Tell", [Some(event), ..]) = (node.name, given)
        && let Some(name) = event.as_text()
    {
        let own = compiler.names.counts.keys().map(|name| name.as_str());
        compiler.reader.want(event.span, || Wanted::name("event", name, own));
        compiler.reader.mention(event.span, Role::Refer, Referent::Told(name));
    }

    // Every argument is checked, so that one run finds all the errors.
    let mut checked: Vec<Option<Checked>> = Vec::new();
    for (index, (parameter, syntax)) in node.parameters.iter().zip(given).enumerate() {
        let Some(syntax) = *syntax else {
            checked.push(Some(Checked::Absent));
            continue;
        };
        let name = || format!("`{}`", parameter.name);
        let value = |expr: Option<Expr>| expr.map(Checked::Value);
        let argument = match parameter.takes {
            Takes::Node | Takes::Instant | Takes::Lasting | Takes::Nodes => {
                Some(Checked::Structure)
            }
            Takes::Name | Takes::With => Some(Checked::Structure),
            Takes::Bool | Takes::Condition => value(compiler.argument(syntax, &Type::Bool)),
            Takes::Count => {
                not_negative(compiler.reader, syntax, &name(), Some("leave it out for no end"));
                value(compiler.argument(syntax, &Type::Int))
            }
            Takes::ChildCount => {
                let count = compiler.argument(syntax, &Type::Int);
                check_child_count(compiler.reader, children, syntax, &name());
                value(count)
            }
            Takes::Float | Takes::KeyRate => value(compiler.argument(syntax, &Type::Float)),
            Takes::Margin => {
                not_negative(compiler.reader, syntax, &name(), None);
                value(compiler.argument(syntax, &Type::Float))
            }
            Takes::Text => value(compiler.argument(syntax, &Type::Text)),
            Takes::Entity => value(compiler.argument(syntax, &Type::Entity)),
            Takes::Template => compiler.template(syntax).map(Checked::Template),
            Takes::Weights => {
                let weights = compiler.elements(syntax, Some(&Type::Float));
                check_weights(compiler.reader, children, syntax);
                value(weights)
            }
            Takes::Any | Takes::AnyOrUndefined => value(compiler.value(syntax, Hint::Any)),
            Takes::Key => key.map(Checked::Key),
            Takes::KeyValue | Takes::KeyNumber => value(compiler.value(syntax, key_type.into())),
            Takes::KeyValues if written(Takes::Key).is_none() => value(any_list(compiler, syntax)),
            Takes::KeyValues => value(compiler.elements(syntax, key_type)),
            Takes::KeyElement => {
                let element = if let Some(Type::List(it)) = key_type { Some(&**it) } else { None };
                value(compiler.value(syntax, element.into()))
            }
            Takes::Options => scores(compiler, syntax).map(Checked::Scores),
            Takes::Cases => match (checked.last(), given[index - 1]) {
                (Some(Some(Checked::Value(value))), Some(written)) => {
                    let has_default = given[index + 1].is_some();
                    cases(compiler.reader, (value.ty(), written.span), syntax, has_default)
                        .map(Checked::Cases)
                }
                _ => None,
            },
        };
        checked.push(argument);
    }
    let checked: Vec<Checked> = checked.into_iter().collect::<Option<_>>()?;
    (node.build)(&mut checked.into_iter()).map(Body::Plain)
}

/// Gives back the type of a node's key, if the node can work on it.
fn check_key_type<'t>(
    reader: &mut Reader<'_>,
    node: &BuiltIn,
    ty: &'t Type,
    key: &Syntax,
) -> Option<&'t Type> {
    let needed = node.parameters.iter().find_map(|parameter| match parameter.takes {
        Takes::KeyElement if !matches!(ty, Type::List(_)) => Some("a list"),
        Takes::KeyNumber if !matches!(ty, Type::Int | Type::Float) => Some("an Int or a Float"),
        Takes::KeyRate if *ty != Type::Float => Some("a Float"),
        _ => None,
    });
    let Some(needed) = needed else { return Some(ty) };
    let message = format!("`{}` needs {needed}, but this key is {}", node.name, brief(ty));
    reader.fail(key.span, message, None)
}

fn any_list(compiler: &mut Compiler<'_, '_>, syntax: &Syntax) -> Option<Expr> {
    let list = compiler.value(syntax, Hint::Any)?;
    if let Type::List(_) = list.ty() {
        return Some(list);
    }
    let help = "for one element, put it in square brackets";
    let message = format!("expected a list, found {}", brief(list.ty()));
    compiler.reader.fail(syntax.span, message, Some(help.into()))
}

fn scores(compiler: &mut Compiler<'_, '_>, options: &Syntax) -> Option<Vec<Expr>> {
    let score = |option| compiler.argument(option_parts(option)?.0, &Type::Float);
    let scores: Vec<_> = items(Some(options))?.iter().map(score).collect();
    scores.into_iter().collect()
}

fn check_child_count(
    reader: &mut Reader<'_>,
    children: Option<&[Syntax]>,
    count: &Syntax,
    name: &str,
) {
    if let (Some(children @ [_, ..]), &Form::Int(number)) = (children, &count.form)
        && !(1..=children.len() as i128).contains(&number)
    {
        let message =
            format!("{name} must be from 1 to {}, the number of children", children.len());
        reader.error(count.span, message, None);
    }
}

/// As with a negative number, bounds in strings fail when they are run.
fn check_bounds(reader: &mut Reader<'_>, node: &BuiltIn, given: &[Option<&Syntax>]) -> Option<()> {
    let named = |name| given[node.parameters.iter().position(|it| it.name == name)?];
    let (min, max) = (named("min")?, named("max")?);
    let is_above = match (&min.form, &max.form) {
        (Form::Int(min), Form::Int(max)) => min > max,
        (&Form::Int(min), &Form::Float(_, max)) => min as f32 > max,
        (&Form::Float(_, min), &Form::Int(max)) => min > max as f32,
        (Form::Float(_, min), Form::Float(_, max)) => min > max,
        _ => false,
    };
    if is_above {
        reader.error(min.span, "`min` is above `max`", Some("give the lower bound first".into()));
    }
    Some(())
}

fn check_weights(reader: &mut Reader<'_>, children: Option<&[Syntax]>, syntax: &Syntax) {
    let Some(weights) = items(Some(syntax)) else { return };
    weights.iter().for_each(|weight| not_negative(reader, weight, "a weight", None));
    if let Some(children @ [_, ..]) = children
        && children.len() != weights.len()
    {
        let message = format!(
            "expected {} weights, one for each child, found {}",
            children.len(),
            weights.len()
        );
        reader.error(syntax.span, message, None);
    }
}

/// `ty` is that of the value that is switched on, which is written at `at`.
fn cases(
    reader: &mut Reader<'_>,
    (ty, at): (&Type, Span),
    syntax: &Syntax,
    has_default: bool,
) -> Option<Vec<Value>> {
    if !matches!(ty, Type::Enum(_) | Type::Int | Type::Bool | Type::Text) {
        let message =
            format!("a `Switch` needs an enum, an Int, a Bool or Text, not {}", brief(ty));
        return reader.fail(at, message, None);
    }
    let Form::Map(entries) = &syntax.form else { return None };
    let mut seen: HashMap<String, Span> = HashMap::new();
    let mut read = |(key, _): &(Syntax, Syntax)| {
        let value = case(reader, key, ty)?;
        let name = if let Value::Text(name) | Value::Enum(name) = &value {
            name.to_string()
        } else {
            value.to_string()
        };
        if let Some(first) = seen.insert(name.clone(), key.span) {
            reader.twice(key.span, first, "case", &name);
        }
        Some(value)
    };
    let cases: Vec<_> = entries.iter().map(&mut read).collect();
    let cases: Vec<_> = cases.into_iter().collect::<Option<_>>()?;
    if let (Type::Enum(all), false, [_, ..]) = (ty, has_default, &*cases)
        && seen.len() < all.names().len()
    {
        let missing =
            all.names().iter().map(|name| name.as_str()).filter(|name| !seen.contains_key(*name));
        let message = format!("this `Switch` has no case for {}", listed(missing));
        return reader.fail(at, message, Some("add the missing cases, or a `default`".into()));
    }
    Some(cases)
}

/// A case is the value itself, with or without quotes, and never an expression.
fn case(reader: &mut Reader<'_>, key: &Syntax, ty: &Type) -> Option<Value> {
    match (ty, key.as_text()) {
        (Type::Enum(all), _) => declare::variant(reader, key, all),
        (Type::Int, Some(text)) if let Ok(number) = text.trim().parse() => Some(Value::Int(number)),
        (Type::Bool, Some(text)) if let Ok(value) = text.trim().parse() => Some(Value::Bool(value)),
        (Type::Int, _) => reader.int(key).map(Value::Int),
        (Type::Bool, _) => reader.bool(key).map(Value::Bool),
        _ => reader.text(key).map(Value::from),
    }
}
