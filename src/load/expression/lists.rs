//! The forms that take a list apart: `list[i]`, `filter` and `rank`.

use super::check::is_number;
use super::{Ast, Compiler, Hint, Shape, brief};
use crate::expr::{Expr, Function, Term};
use crate::source::Span;
use crate::value::{Text, Type};

/// The name that a `filter` or a `rank` gives each element.
pub(super) struct ElementName {
    pub(super) name: Text,
    /// `None` if the list has an error, and the name's uses are not to be reported.
    pub(super) ty: Option<Type>,
}

impl ElementName {
    pub(super) fn read(&self) -> Option<Expr> {
        Some(Expr::new(Term::Element(self.name.clone()), self.ty.clone()?))
    }
}

impl Compiler<'_, '_> {
    pub(super) fn element(&self, name: &str) -> Option<&ElementName> {
        self.elements.iter().rfind(|element| element.name == name)
    }

    /// A list, and the type of its elements. `element` only serves to name bare variants.
    fn any_list(&mut self, ast: &Ast, element: Hint<'_>) -> Option<(Expr, Type)> {
        let list = match element {
            Hint::Type(ty @ Type::Enum(_)) => {
                self.check(ast, Hint::Type(&Type::List(Box::new(ty.clone()))))
            }
            Hint::Lost => self.check(ast, Hint::Lost),
            _ => self.check(ast, Hint::Any),
        }?;
        match list.ty().clone() {
            Type::List(element) => Some((list, *element)),
            other => {
                let help =
                    (other == Type::Vec3).then(|| "its parts are `.x`, `.y` and `.z`".into());
                self.reader.fail(
                    ast.span,
                    format!("expected a list, found {}", brief(&other)),
                    help,
                )
            }
        }
    }

    pub(super) fn index(&mut self, [list, index]: &[Ast; 2], hint: Hint<'_>) -> Option<Expr> {
        if let Shape::Whole(..0) = index.shape {
            let help = "the last element is `list[len(list) - 1]`";
            self.reader.warning(index.span, "a negative index has no element", Some(help.into()));
        }
        let (list, index) = (self.any_list(list, hint), self.expect(index, &Type::Int));
        let (list, element) = list?;
        Some(Expr::new(Term::Call(Function::Index, vec![list, index?]), element))
    }

    /// A `filter` or a `rank`, which has three arguments.
    pub(super) fn over_list(
        &mut self,
        span: Span,
        function: Function,
        all: &[Ast],
        hint: Hint<'_>,
    ) -> Option<Expr> {
        let is_nested = !self.elements.is_empty();
        if is_nested {
            let message = "a `filter` or a `rank` cannot stand in the last argument of another";
            let help =
                "`Set` a key to the inner list first, or go through the outer one with `Each`";
            self.reader.error(span, message, Some(help.into()));
        }
        let (list, ty) = self.any_list(&all[0], hint.element()).unzip();
        let Shape::Name(name) = &all[1].shape else {
            let help = "write it as in `filter(points, p, p.y > 0)` or `rank(points, p, p.y)`";
            let message = "expected a name for each element";
            return self.reader.fail(all[1].span, message, Some(help.into()));
        };
        let is_free = self.check_element_name(all[1].span, name).is_some();
        self.elements.push(ElementName { name: (&**name).into(), ty });
        let last = match function {
            Function::Filter => self.expect(&all[2], &Type::Bool),
            _ => self.such(&all[2], "a number", is_number),
        };
        let element = self.elements.pop()?.read();
        let list = list.filter(|_| is_free && !is_nested)?;
        let ty = list.ty().clone();
        Some(Expr::new(Term::Call(function, vec![list, element?, last?]), ty))
    }

    fn check_element_name(&mut self, span: Span, name: &str) -> Option<()> {
        let taken = match name {
            "self" | "event" => "already has a meaning in expressions",
            _ if self.names.keys.contains_key(name) => "is the name of a key",
            _ if self.names.variants.contains(name) => "is the name of a variant",
            _ => return Some(()),
        };
        let help = "give the elements a name of their own";
        self.reader.fail(span, format!("`{name}` {taken}"), Some(help.into()))
    }
}
