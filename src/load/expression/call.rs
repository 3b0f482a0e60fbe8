//! The functions of expressions.

use super::{Ast, Compiler, Hint, Shape, brief};
use crate::expr::{Expr, Function, Term};
use crate::source::{Referent, Role, Span};
use crate::value::{Entity, Type};

/// Each function with its parameters. `count` and `Entity` are not evaluated.
const FUNCTIONS: &[(&str, Option<Function>, &[&str])] = &[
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
    ("count", None, &["Event"]),
    ("Entity", None, &["id"]),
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
            Function::Normalize => (self.expect_all(all, &Type::Vec3)?, Type::Vec3),
            Function::Distance | Function::Length | Function::Dot => {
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
                self.reader.unknown::<()>(
                    span,
                    "function",
                    name,
                    FUNCTIONS.iter().map(|known| known.0),
                );
            }
        }
        all.iter().for_each(|ast| drop(self.check(ast, Hint::Lost)));
        None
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
        self.reader.mention(event.span, Role::Refer, Referent::Event(&names.file, name));
        match names.counts.get(name) {
            Some(&key) => self.read(key),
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
