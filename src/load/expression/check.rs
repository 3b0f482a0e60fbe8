//! Giving an expression its type.
//!
//! Every operand is checked before the first failure is acted on, so that one run finds them all.

use super::literal::type_of;
use super::{Ast, Compiler, Hint, Payload, Shape, brief, fit};
use crate::expr::{Arithmetic, Comparison, Expr, Term};
use crate::load::limits;
use crate::source::{Referent, Role, Span, Wanted};
use crate::syntax::{did_you_mean, listed};
use crate::value::{Type, Value};

pub(super) fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

/// The one type that values of both types can be given.
fn common(a: &Type, b: &Type) -> Option<Type> {
    match (a, b) {
        (Type::Int, Type::Float) | (Type::Float, Type::Int) => Some(Type::Float),
        (Type::Place, Type::Vec3 | Type::Entity) | (Type::Vec3 | Type::Entity, Type::Place) => {
            Some(Type::Place)
        }
        _ => (a == b).then(|| a.clone()),
    }
}

fn is_whole_string(text: &str, span: Span) -> bool {
    let is_quote = |at: usize| text.as_bytes().get(at) == Some(&b'"');
    is_quote((span.start as usize).wrapping_sub(1)) && is_quote(span.end as usize)
}

impl Compiler<'_, '_> {
    pub(super) fn check(&mut self, ast: &Ast, hint: Hint<'_>) -> Option<Expr> {
        let (term, ty) = match &ast.shape {
            Shape::Broken => return None,
            Shape::Literal(value) => (Term::Const(value.clone()), type_of(value)),
            &Shape::Whole(number) => return self.whole(ast.span, number),
            Shape::Name(name) => return self.name(ast.span, name, hint),
            Shape::Not(only) => (Term::Not(self.expect(only, &Type::Bool)?), Type::Bool),
            Shape::Negate(only) => {
                let expr =
                    self.such(only, "a number or a Vec3", |ty| is_number(ty) || *ty == Type::Vec3)?;
                (Term::Negate(expr.clone()), expr.ty().clone())
            }
            Shape::Axis(only, axis) => {
                (Term::Axis(self.expect(only, &Type::Vec3)?, *axis), Type::Float)
            }
            Shape::Index(parts) => return self.index(parts, hint),
            Shape::Arithmetic(first, rest) => return self.arithmetic(first, rest),
            Shape::Compare(op, sides) => return self.compare(*op, sides),
            Shape::All(all) => (Term::All(self.expect_all(all, &Type::Bool)?), Type::Bool),
            Shape::Any(all) => (Term::Any(self.expect_all(all, &Type::Bool)?), Type::Bool),
            Shape::Call(name, arguments) => return self.call(ast.span, name, arguments, hint),
            Shape::List(items) => return self.list(ast.span, items, hint),
        };
        Some(Expr::new(term, ty))
    }

    pub(super) fn expect(&mut self, ast: &Ast, wanted: &Type) -> Option<Expr> {
        let expr = self.check(ast, Hint::Type(wanted))?;
        self.convert(expr, wanted, ast)
    }

    pub(super) fn expect_all(&mut self, all: &[Ast], wanted: &Type) -> Option<Vec<Expr>> {
        let checked: Vec<_> = all.iter().map(|ast| self.expect(ast, wanted)).collect();
        checked.into_iter().collect()
    }

    /// An operand of any type that passes `test`.
    pub(super) fn such(&mut self, ast: &Ast, what: &str, test: fn(&Type) -> bool) -> Option<Expr> {
        self.reader.want(ast.span, || Wanted::TypeSuch(test));
        let expr = self.check(ast, Hint::Any)?;
        if !test(expr.ty()) {
            return self.reader.fail(
                ast.span,
                format!("expected {what}, found {}", brief(expr.ty())),
                None,
            );
        }
        Some(expr)
    }

    pub(super) fn convert(&mut self, expr: Expr, wanted: &Type, ast: &Ast) -> Option<Expr> {
        let found = match fit(expr, wanted) {
            Ok(expr) => return Some(expr),
            Err(found) => found,
        };
        let help = match (wanted, found.ty()) {
            (Type::Bool, Type::Vec3 | Type::Entity | Type::Place) => {
                "`has(...)` says whether it is set"
            }
            (Type::Bool, Type::Int | Type::Float) => "compare it, as in `x > 0`",
            (Type::Bool, Type::List(_)) => "write `len(list) > 0`",
            (Type::Int, Type::Float) => "`floor(...)` makes an Int of it",
            (Type::Enum(_), Type::Text) => "a variant is written without single quotes",
            (Type::Entity, Type::Int) => "an entity is written `Entity(7)`",
            (Type::Place, _) => "a Place is a Vec3 or an Entity",
            _ => "",
        };
        let message = format!("expected {}, found {}", brief(wanted), brief(found.ty()));
        self.reader.fail(ast.span, message, (!help.is_empty()).then(|| help.into()))
    }

    fn whole(&mut self, span: Span, number: i128) -> Option<Expr> {
        match i64::try_from(number) {
            Ok(number) => Some(Expr::constant(Value::Int(number), Type::Int)),
            Err(_) => self.reader.fail(span, "this number is too large for an Int", None),
        }
    }

    fn name(&mut self, span: Span, name: &str, hint: Hint<'_>) -> Option<Expr> {
        self.want_operand(span, hint);
        if let Some(element) = self.element(name) {
            return element.read();
        }
        // A task's enum is not the file's, so one of its variants may share a key's name.
        if let Hint::Type(ty @ Type::Enum(all)) = hint
            && let Some(variant) = all.value_of(name)
            && self
                .names
                .keys
                .get(name)
                .is_none_or(|&key| self.names.local(key).ty.as_ref() != Some(ty))
        {
            self.reader.mention(span, Role::Refer, Referent::Variant(all.names(), name));
            return Some(Expr::constant(variant, ty.clone()));
        }
        match (self.lookup(name), name, self.payload) {
            (Some(key), ..) => {
                self.mention_key(span, Role::Read, name, Some(key));
                self.read(key)
            }
            (_, "event", Payload::Key(key)) => self.read(key),
            (_, "self", _) => Some(Expr::new(Term::Own, Type::Entity)),
            (_, "event", Payload::Later) => {
                self.usage.deferred = true;
                None
            }
            (_, "event", Payload::Absent) => {
                let help = "it is the payload of a handler that declares one: `On(payload: Vec3, run: ...)`";
                self.reader.fail(span, "there is no `event` here", Some(help.into()))
            }
            _ if self.names.is_partial => None,
            _ if matches!(hint, Hint::Lost) && self.looks_like_variant(name) => None,
            _ => {
                let (role, referent) = match hint {
                    Hint::Type(Type::Enum(all)) if self.looks_like_variant(name) => {
                        (Role::Refer, Referent::Variant(all.names(), name))
                    }
                    _ => (Role::Read, Referent::Key(self.names.file(), name)),
                };
                self.reader.mention(span, role, referent);
                self.unknown_name(span, name, hint)
            }
        }
    }

    fn looks_like_variant(&self, name: &str) -> bool {
        self.names.variants.contains(name) || name.starts_with(char::is_uppercase)
    }

    pub(super) fn unknown_name<T>(&mut self, span: Span, name: &str, hint: Hint<'_>) -> Option<T> {
        if self.reader.is_full() || self.names.is_partial {
            return None;
        }
        let names = self.names;
        let variants = match hint {
            Hint::Type(Type::Enum(all)) => all.names(),
            _ => &[],
        };
        let variants = || variants.iter().map(|variant| variant.as_str());
        let is_enum = variants().next().is_some();
        let elements = self.elements.iter().map(|element| element.name.as_str());
        let near = did_you_mean(
            name,
            variants().chain(elements).chain(names.key_names()).chain(["self", "true", "false"]),
        );
        let (what, help) = if is_enum && self.looks_like_variant(name) {
            ("variant", near.unwrap_or_else(|| format!("expected one of {}", listed(variants()))))
        } else if names.variants.contains(name) {
            (
                "key",
                format!("`{name}` is a variant: it needs a key or a port of its enum beside it"),
            )
        } else if let Some(near) = near {
            ("key", near)
        } else if matches!(hint, Hint::Type(Type::Text)) {
            ("key", format!("text in an expression goes in single quotes: \"'{name}'\""))
        } else if names.counts.contains_key(name) {
            ("key", format!("`{name}` is an event: `count({name})` says how often it has come"))
        } else if matches!(hint, Hint::Any) && is_whole_string(self.reader.source.text(), span) {
            (
                "key",
                format!("declare it in a `blackboard`, or put text in single quotes: \"'{name}'\""),
            )
        } else if names.file() != self.reader.source.path() {
            ("key", format!("declare it in the `blackboard` of {}", names.file().display()))
        } else {
            ("key", "declare it in this file's `blackboard`".into())
        };
        self.reader.fail(span, format!("unknown {what} `{name}`"), Some(help))
    }

    fn arithmetic(&mut self, first: &Ast, rest: &[(Arithmetic, Ast)]) -> Option<Expr> {
        let head = self.check(first, Hint::Any);
        let mut ty = head.as_ref().map(|head| head.ty().clone());
        let mut steps = Vec::new();
        for (op, ast) in rest {
            self.reader
                .want(ast.span, || Wanted::TypeSuch(|ty| is_number(ty) || *ty == Type::Vec3));
            let operand = self.check(ast, Hint::Any);
            let span = Span { start: first.span.start, end: ast.span.end };
            ty = ty
                .zip(operand.as_ref())
                .and_then(|(left, right)| self.step(span, &left, *op, right.ty()));
            steps.extend(operand.map(|operand| (*op, operand)));
        }
        Some(Expr::new(Term::Arithmetic(head?, steps), ty?))
    }

    fn step(&mut self, span: Span, left: &Type, op: Arithmetic, right: &Type) -> Option<Type> {
        use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};

        match (left, op, right) {
            _ if is_number(left) && is_number(right) => common(left, right),
            (Type::Vec3, Add | Subtract, Type::Vec3) => Some(Type::Vec3),
            (Type::Vec3, Multiply | Divide, scale) | (scale, Multiply, Type::Vec3)
                if is_number(scale) =>
            {
                Some(Type::Vec3)
            }
            _ => {
                let mark = match op {
                    Add => '+',
                    Subtract => '-',
                    Multiply => '*',
                    Divide => '/',
                    Remainder => '%',
                };
                let message = format!("cannot work out {} {mark} {}", brief(left), brief(right));
                self.reader.fail(span, message, None)
            }
        }
    }

    fn compare(&mut self, op: Comparison, [left, right]: &[Ast; 2]) -> Option<Expr> {
        let both = match op {
            Comparison::Equal | Comparison::NotEqual => self.alike(&[left, right], Hint::Any),
            _ => self.numbers(&[left, right]),
        };
        let [left, right] = both?.0.try_into().ok()?;
        Some(Expr::new(Term::Compare(op, left, right), Type::Bool))
    }

    /// Numbers, all `Float` if one is.
    pub(super) fn numbers(&mut self, all: &[&Ast]) -> Option<(Vec<Expr>, Type)> {
        let checked: Vec<_> = all.iter().map(|ast| self.such(ast, "a number", is_number)).collect();
        self.unify(all, checked.into_iter().collect::<Option<_>>()?, Hint::Any)
    }

    /// Operands that must have one type. The one that best knows its own tells the others.
    pub(super) fn alike(&mut self, all: &[&Ast], hint: Hint<'_>) -> Option<(Vec<Expr>, Type)> {
        let leader = (0..all.len()).min_by_key(|&index| self.need_of_hint(all[index]))?;
        let first = self.check(all[leader], hint);
        let told = Hint::from(first.as_ref().map(Expr::ty));
        let check = |(index, ast): (usize, &&Ast)| match index == leader {
            true => first.clone(),
            false => self.check(ast, told),
        };
        let checked: Vec<_> = all.iter().enumerate().map(check).collect();
        self.unify(all, checked.into_iter().collect::<Option<_>>()?, hint)
    }

    /// 0 for what has a type of its own, and more the surer it is to need a hint.
    pub(super) fn need_of_hint(&self, ast: &Ast) -> u8 {
        let least = |all: &[Ast]| all.iter().map(|ast| self.need_of_hint(ast)).min();
        match &ast.shape {
            Shape::Name(name) if self.names.keys.contains_key(&**name) => 0,
            Shape::Name(name) if self.element(name).is_some() => 0,
            Shape::Name(name) if self.names.variants.contains(&**name) => 4,
            Shape::Name(name) if self.looks_like_variant(name) => 3,
            Shape::Name(name) if !matches!(&**name, "self" | "event") => 2,
            Shape::Call(name, all) if **name == *"if" && all.len() == 3 => {
                least(&all[1..]).unwrap_or(0)
            }
            Shape::Call(name, all) if matches!(&**name, "filter" | "rank") && all.len() == 3 => {
                self.need_of_hint(&all[0])
            }
            Shape::Index(parts) => self.need_of_hint(&parts[0]),
            Shape::List(items) => least(items).map_or(4, |need| need.max(1)),
            _ => 0,
        }
    }

    fn unify(
        &mut self,
        all: &[&Ast],
        exprs: Vec<Expr>,
        hint: Hint<'_>,
    ) -> Option<(Vec<Expr>, Type)> {
        let start = match hint {
            Hint::Type(Type::Place) => Type::Place,
            _ => exprs.first()?.ty().clone(),
        };
        let ty = exprs.iter().fold(start, |ty, expr| common(&ty, expr.ty()).unwrap_or(ty));
        let converted: Vec<_> =
            exprs.into_iter().zip(all).map(|(expr, ast)| self.convert(expr, &ty, ast)).collect();
        Some((converted.into_iter().collect::<Option<_>>()?, ty))
    }

    fn list(&mut self, span: Span, items: &[Ast], hint: Hint<'_>) -> Option<Expr> {
        limits::ELEMENTS.check(items.len(), self.reader, span)?;
        let (items, element) = match (hint.element(), hint) {
            (Hint::Type(element), _) => (self.expect_all(items, element)?, element.clone()),
            (_, Hint::Type(wanted)) => {
                return self.reader.fail(
                    span,
                    format!("expected {}, found a list", brief(wanted)),
                    None,
                );
            }
            (Hint::Any, _) if items.is_empty() => {
                return self.reader.fail(
                    span,
                    "nothing here says what this empty list is of",
                    None,
                );
            }
            (hint, _) => self.alike(&items.iter().collect::<Vec<_>>(), hint)?,
        };
        if matches!(element, Type::List(_) | Type::Place) {
            return self.reader.fail(span, format!("a list cannot hold {}", brief(&element)), None);
        }
        Some(Expr::new(Term::List(items), Type::List(Box::new(element))))
    }
}
