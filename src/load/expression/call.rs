//! The functions of expressions.

use super::check::is_number;
use super::{Ast, Compiler, Hint, Shape, brief};
use crate::expr::{Expr, Function, Term};
use crate::source::{Referent, Role, Span, nearest};
use crate::value::{Entity, Type};

/// Each function with its parameters. `count` and `Entity` are not evaluated.
pub const FUNCTIONS: &[(&str, Option<Function>, &[&str])] = &[
    ("has", Some(Function::Has), &["value"]),
    ("len", Some(Function::Len), &["list"]),
    ("first", Some(Function::First), &["list"]),
    ("contains", Some(Function::Contains), &["list", "value"]),
    ("vec3", Some(Function::Vec3), &["x", "y", "z"]),
    ("distance", Some(Function::Distance), &["a", "b"]),
    ("length", Some(Function::Length), &["vector"]),
    ("normalize", Some(Function::Normalize), &["vector"]),
    ("dot", Some(Function::Dot), &["a", "b"]),
    ("min", Some(Function::Min), &["a", "b"]),
    ("max", Some(Function::Max), &["a", "b"]),
    ("abs", Some(Function::Abs), &["number"]),
    ("clamp", Some(Function::Clamp), &["number", "low", "high"]),
    ("floor", Some(Function::Floor), &["number"]),
    ("if", Some(Function::If), &["cond", "a", "b"]),
    ("filter", Some(Function::Filter), &["list", "x", "cond"]),
    ("rank", Some(Function::Rank), &["list", "x", "score"]),
    ("sqrt", Some(Function::Sqrt), &["number"]),
    ("pow", Some(Function::Pow), &["base", "power"]),
    ("lerp", Some(Function::Lerp), &["a", "b", "t"]),
    ("cross", Some(Function::Cross), &["a", "b"]),
    ("sin", Some(Function::Sin), &["degrees"]),
    ("cos", Some(Function::Cos), &["degrees"]),
    ("angle", Some(Function::Angle), &["a", "b"]),
    ("rotate_y", Some(Function::RotateY), &["vector", "degrees"]),
    ("count", None, &["Event"]),
    ("Entity", None, &["id"]),
];

/// Functions that we lack, whose names look like misspellings of ours.
const LOOKALIKES: &[(&str, &str)] = &[
    ("rand", "an expression has no chance in it: `Roll` writes a draw to a key"),
    ("sign", "write `if(x < 0, -1, 1)`"),
    ("sort", "`rank(list, x, -x)` sorts from the least up"),
];

fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Text)
}

impl Compiler<'_, '_> {
    pub(super) fn call(
        &mut self,
        span: Span,
        name: &str,
        all: &[Ast],
        hint: Hint<'_>,
    ) -> Option<Expr> {
        let Some(function) = self.function(span, name, all)? else {
            return if name == "count" { self.count(&all[0]) } else { self.entity(&all[0]) };
        };
        let (arguments, ty) = match function {
            Function::Has => (vec![self.check(&all[0], Hint::Any)?], Type::Bool),
            Function::Len => (vec![self.such(&all[0], "a list or Text", is_sequence)?], Type::Int),
            Function::First => {
                let list = self.such(&all[0], "a list", |ty| matches!(ty, Type::List(_)))?;
                let Type::List(element) = list.ty().clone() else { return None };
                (vec![list], *element)
            }
            Function::Contains => (self.contains(&all[0], &all[1])?.into(), Type::Bool),
            Function::Vec3 => (self.expect_all(all, &Type::Float)?, Type::Vec3),
            Function::Normalize | Function::Cross => {
                (self.expect_all(all, &Type::Vec3)?, Type::Vec3)
            }
            Function::Distance | Function::Length | Function::Dot | Function::Angle => {
                (self.expect_all(all, &Type::Vec3)?, Type::Float)
            }
            Function::Min | Function::Max | Function::Abs | Function::Clamp => {
                self.numbers(&all.iter().collect::<Vec<_>>())?
            }
            Function::Floor => (self.numbers(&[&all[0]])?.0, Type::Int),
            Function::If => {
                let cond = self.expect(&all[0], &Type::Bool);
                let (mut arms, ty) = self.alike(&[&all[1], &all[2]], hint)?;
                arms.insert(0, cond?);
                (arms, ty)
            }
            Function::Index => unreachable!("an index is not written as a call"),
            Function::Filter | Function::Rank => return self.over_list(span, function, all, hint),
            Function::Sqrt | Function::Pow | Function::Sin | Function::Cos => {
                (self.expect_all(all, &Type::Float)?, Type::Float)
            }
            Function::Lerp => self.lerp(all)?,
            Function::RotateY => {
                let vector = self.expect(&all[0], &Type::Vec3);
                let degrees = self.expect(&all[1], &Type::Float);
                (vec![vector?, degrees?], Type::Vec3)
            }
        };
        Some(Expr::new(Term::Call(function, arguments), ty))
    }

    /// The entry of [`FUNCTIONS`], if there is one and it takes this many arguments.
    fn function(&mut self, span: Span, name: &str, all: &[Ast]) -> Option<Option<Function>> {
        match FUNCTIONS.iter().find(|known| known.0 == name) {
            Some(&(_, function, parameters)) if parameters.len() == all.len() => {
                return Some(function);
            }
            Some((.., parameters)) => {
                let (wanted, given) = (parameters.len(), all.len());
                let plural = if wanted == 1 { "" } else { "s" };
                let message = format!("`{name}` takes {wanted} argument{plural}, not {given}");
                self.reader.error(
                    span,
                    message,
                    Some(format!("write `{name}({})`", parameters.join(", "))),
                );
            }
            None => {
                let span = Span { end: span.start + name.len() as u32, ..span };
                let known = FUNCTIONS.iter().map(|known| known.0);
                match LOOKALIKES.iter().find(|lacked| lacked.0 == name) {
                    Some(&(_, help)) => {
                        let message = format!("unknown function `{name}`");
                        self.reader.error(span, message, Some(help.into()));
                    }
                    None => drop(self.reader.unknown::<()>(span, "function", name, known)),
                }
            }
        }
        // In these, a later argument may use a name that an earlier one was meant to give.
        let gives_name = nearest(name, ["filter", "rank"]).is_some();
        let checked = if gives_name { 1 } else { all.len() };
        all.iter().take(checked).for_each(|ast| drop(self.check(ast, Hint::Lost)));
        None
    }

    fn lerp(&mut self, all: &[Ast]) -> Option<(Vec<Expr>, Type)> {
        let a = self.such(&all[0], "a number or a Vec3", |ty| is_number(ty) || *ty == Type::Vec3);
        let ty = a.as_ref().map(|a| if is_number(a.ty()) { Type::Float } else { Type::Vec3 });
        let b = match &ty {
            Some(ty) => self.expect(&all[1], ty),
            None => self.check(&all[1], Hint::Lost),
        };
        let (t, ty) = (self.expect(&all[2], &Type::Float), ty?);
        Some((vec![self.convert(a?, &ty, &all[0])?, b?, t?], ty))
    }

    fn contains(&mut self, whole: &Ast, part: &Ast) -> Option<[Expr; 2]> {
        // In `contains([Calm, Sleepy], mood)` it is the value that knows the type.
        if self.need_of_hint(whole) > 0
            && self.need_of_hint(part) == 0
            && let Shape::List(items) = &whole.shape
        {
            let all: Vec<_> = items.iter().chain([part]).collect();
            let (mut items, ty) = self.alike(&all, Hint::Any)?;
            let part = items.pop()?;
            return Some([Expr::new(Term::List(items), Type::List(Box::new(ty))), part]);
        }
        let Some(list) = self.such(whole, "a list or Text", is_sequence) else {
            self.check(part, Hint::Lost);
            return None;
        };
        let element = if let Type::List(element) = list.ty() { element } else { &Type::Text };
        let part = self.expect(part, element)?;
        Some([list, part])
    }

    fn count(&mut self, event: &Ast) -> Option<Expr> {
        let name = match &event.shape {
            Shape::Name(name) => &**name,
            // An event whose name is not a word can be given as text.
            Shape::Literal(crate::value::Value::Text(name)) => name,
            _ => return self.reader.fail(event.span, "expected the name of an event", None),
        };
        let names = self.names;
        let key = names.counts.get(name).copied();
        self.reader.mention(event.span, Role::Refer, Referent::Event(names.file_of(key)?, name));
        match key {
            Some(key) => self.read(key),
            None if let Some(&key) = names.keys.get(name) => {
                let ty = names.local(key).ty.as_ref()?;
                let message = format!("expected an event, found a key of type {}", brief(ty));
                self.reader.fail(event.span, message, Some("`len(...)` counts a list".into()))
            }
            None => self.reader.unknown(
                event.span,
                "event",
                name,
                names.counts.keys().map(|name| name.as_str()),
            ),
        }
    }

    fn entity(&mut self, id: &Ast) -> Option<Expr> {
        match id.shape {
            Shape::Whole(id) if let Ok(id) = id.try_into() => {
                Some(Expr::constant(Entity(id).into(), Type::Entity))
            }
            _ => self.reader.fail(
                id.span,
                "an entity's id is a whole number from 0, written out",
                None,
            ),
        }
    }
}
