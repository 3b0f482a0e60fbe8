//! Arguments: literals and expression strings, parsed into one [`Ast`] and then given types.

mod call;
mod check;
mod lex;
mod lists;
mod literal;
mod parse;

use std::collections::HashSet;

use super::limits;
use super::names::Names;
use crate::expr::{Arithmetic, Comparison, Expr, KeyId, Term};
use crate::source::{Referent, Role, ScopeName, Span, Wanted};
use crate::syntax::{Reader, Syntax};
use crate::value::{Text, Type, Value};
#[cfg(feature = "unstable-tools")]
pub use call::FUNCTIONS;
#[cfg(feature = "unstable-tools")]
pub use lex::{TokenKind, expression_tokens};
use lists::ElementName;

struct Ast {
    span: Span,
    shape: Shape,
}

enum Shape {
    Literal(Value),
    /// Wider than an `Int` until it is known not to be an entity's id.
    Whole(i128),
    Name(Box<str>),
    Not(Box<Ast>),
    Negate(Box<Ast>),
    Axis(Box<Ast>, usize),
    /// A list and an index.
    Index(Box<[Ast; 2]>),
    Arithmetic(Box<Ast>, Vec<(Arithmetic, Ast)>),
    Compare(Comparison, Box<[Ast; 2]>),
    All(Vec<Ast>),
    Any(Vec<Ast>),
    /// The name is at the start of the span.
    Call(Box<str>, Vec<Ast>),
    List(Vec<Ast>),
    /// A part whose error has been reported.
    Broken,
}

/// What the place of an expression says about its type. It tells bare variants and empty lists
/// what they are; it does not convert.
#[derive(Clone, Copy)]
pub(super) enum Hint<'t> {
    Any,
    Type(&'t Type),
    /// An earlier error hid the type, so a bare variant is not reported.
    Lost,
}

impl<'t> From<Option<&'t Type>> for Hint<'t> {
    fn from(ty: Option<&'t Type>) -> Self {
        ty.map_or(Self::Lost, Self::Type)
    }
}

/// What `event` stands for.
#[derive(Clone, Copy)]
pub(super) enum Payload {
    Absent,
    /// Not known until the node is expanded: a branch may serve several handlers.
    Later,
    Key(KeyId),
}

/// What the expressions of one file have used so far.
#[derive(Default)]
pub(super) struct Usage {
    pub keys: HashSet<KeyId>,
    terms: usize,
    /// Set when `event` is met as [`Payload::Later`].
    pub deferred: bool,
}

/// Checks the values in one file. A method that answers `None` has reported why, or has met
/// something that was reported before or will be checked later.
pub(super) struct Compiler<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    pub names: &'a Names,
    pub payload: Payload,
    pub usage: &'a mut Usage,
    /// One for each `filter` or `rank` whose last argument is being checked.
    elements: Vec<ElementName>,
}

impl Usage {
    pub(super) fn is_spent(&self) -> bool {
        self.terms > limits::TERMS.most
    }

    /// Counts one more term as written, which bounds the work of parsing.
    pub(super) fn spend(&mut self, reader: &mut Reader<'_>, span: Span) -> Option<()> {
        if self.is_spent() {
            return None;
        }
        self.terms += 1;
        limits::TERMS.check(self.terms, reader, span)
    }
}

impl<'a, 'r> Compiler<'a, 'r> {
    pub(super) fn new(
        reader: &'a mut Reader<'r>,
        names: &'a Names,
        payload: Payload,
        usage: &'a mut Usage,
    ) -> Self {
        Self { reader, names, payload, usage, elements: Vec::new() }
    }

    /// The argument of a port, where a string is the text itself if the port is `Text`.
    pub(super) fn argument(&mut self, syntax: &Syntax, ty: &Type) -> Option<Expr> {
        let (Type::Text, Some(text)) = (ty, syntax.as_text()) else {
            return self.value(syntax, Hint::Type(ty));
        };
        self.warn_if_key(syntax.span, text, || {
            format!(
                "write `Expr(\"{text}\")` for the key's value, or `Expr(\"'{text}'\")` for the word"
            )
        });
        Some(text_constant(text))
    }

    /// A value in which a string is an expression. It has the hint's type, if that is one.
    pub(super) fn value(&mut self, syntax: &Syntax, hint: Hint<'_>) -> Option<Expr> {
        let ast = self.literal(syntax, hint);
        let expr = match hint {
            Hint::Type(ty) => self.expect(&ast, ty),
            _ => self.check(&ast, hint),
        }?;
        limits::EXPRESSION_LEVELS.check(expr.levels() as usize, self.reader, syntax.span)?;
        Some(expr)
    }

    /// A list of `element`, or of `Int` where that is `Float`.
    pub(super) fn elements(&mut self, syntax: &Syntax, element: Option<&Type>) -> Option<Expr> {
        let wanted = element.map(|element| Type::List(Box::new(element.clone())));
        let ast = self.literal(syntax, wanted.as_ref().into());
        let expr = self.check(&ast, wanted.as_ref().into())?;
        match (expr.ty(), wanted?) {
            (Type::List(found), _) if **found == Type::Int && element == Some(&Type::Float) => {
                Some(expr)
            }
            (_, wanted) => self.convert(expr, &wanted, &ast),
        }
    }

    /// A string that names a key.
    pub(super) fn key(&mut self, syntax: &Syntax, role: Role) -> Option<KeyId> {
        let Some(name) = syntax.as_text() else {
            let message = format!("expected the name of a key, found {}", syntax.describe());
            return self.reader.fail(syntax.head(), message, Some("write it in quotes".into()));
        };
        let names = self.names;
        self.reader.want(syntax.span, || Wanted::Key(names.scope(|local| local.writable)));
        let key = self.lookup(name);
        self.mention_key(syntax.span, role, name, key);
        key.or_else(|| self.unknown_name(syntax.span, name, Hint::Any))
    }

    /// Tells a probe what can be read at `span`.
    fn want_operand(&mut self, span: Span, hint: Hint<'_>) {
        let Self { names, payload, elements, .. } = self;
        self.reader.want(span, || {
            let event = match *payload {
                Payload::Absent => None,
                Payload::Later => Some(("event".into(), None)),
                Payload::Key(key) => Some(("event".into(), names.local(key).ty.clone())),
            };
            let elements =
                elements.iter().map(|element| (element.name.clone(), element.ty.clone()));
            let others = elements.chain(event).chain([("self".into(), Some(Type::Entity))]);
            let others = others.map(|(name, ty)| ScopeName { name, ty, file: None });
            Wanted::Operand(others.chain(names.scope(|_| true)).collect())
        });
        if let Hint::Type(ty) = hint {
            self.reader.want(span, || Wanted::Type(ty.clone()));
        }
    }

    fn mention_key(&mut self, span: Span, role: Role, name: &str, key: Option<KeyId>) {
        // A second name for a key belongs to the test file that gives it.
        let is_alias = key.is_some_and(|key| self.names.local(key).name != name);
        let file = if is_alias { Some(self.reader.source.path()) } else { self.names.file_of(key) };
        if let Some(file) = file {
            self.reader.mention(span, role, Referent::Key(file, name));
        }
    }

    /// Checks that the key named `at` can be written.
    pub(super) fn writable(&mut self, key: KeyId, at: Span) -> Option<KeyId> {
        let local = self.names.local(key);
        if !local.writable {
            let message = format!("`{}` is an `In` parameter, and cannot be written", local.name);
            return self.reader.fail(at, message, Some("declare it as `InOut`".into()));
        }
        Some(key)
    }

    pub(super) fn lookup(&mut self, name: &str) -> Option<KeyId> {
        let key = *self.names.keys.get(name)?;
        self.usage.keys.insert(key);
        Some(key)
    }

    pub(super) fn read(&self, key: KeyId) -> Option<Expr> {
        Some(Expr::new(Term::Key(key), self.names.local(key).ty.clone()?))
    }

    /// Text that is exactly a key's name was most likely meant to read that key.
    fn warn_if_key(&mut self, span: Span, text: &str, help: impl FnOnce() -> String) {
        if self.lookup(text).is_some() {
            let message = format!("this is the text \"{text}\", not the value of the key `{text}`");
            self.reader.warning(span, message, Some(help()));
        }
    }
}

fn text_constant(text: &str) -> Expr {
    Expr::constant(Value::Text(Text::from(text)), Type::Text)
}

/// `expr` as a `wanted`, if it can stand for one.
pub(super) fn fit(expr: Expr, wanted: &Type) -> Result<Expr, Expr> {
    match (expr.ty(), wanted) {
        (Type::Int, Type::Float) => Ok(Expr::new(Term::ToFloat(expr), Type::Float)),
        (Type::Vec3 | Type::Entity, Type::Place) => Ok(expr),
        (found, wanted) if found == wanted => Ok(expr),
        _ => Err(expr),
    }
}

/// A type for a message, with a long enum cut short.
pub(super) fn brief(ty: &Type) -> String {
    const MOST: usize = 8;
    match ty {
        Type::Enum(all) if all.names().len() > MOST => {
            format!("Enum({:?} and {} more)", &all.names()[..MOST], all.names().len() - MOST)
        }
        Type::List(element) => format!("List({})", brief(element)),
        _ => ty.to_string(),
    }
}
