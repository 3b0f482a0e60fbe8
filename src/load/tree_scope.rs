//! Values and expressions from another file, such as a test, over a loaded tree's keys.

use super::expression::{Compiler, Hint, Payload, Usage};
use super::names::{Local, Names};
use crate::engine::Tree;
use crate::expr::{Expr, KeyId};
use crate::source::{Role, Span};
use crate::syntax::{Reader, Syntax};
use crate::value::{Type, Value};

/// Knows a tree's public keys and its events. A method that answers `None` has reported why.
pub(crate) struct TreeScope(Names);

impl TreeScope {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut names = Names::new(tree.model().sources.as_slice().into(), 0);
        for key in &tree.model().keys {
            names.add(Local::new(
                &key.name,
                (key.source as usize, Span::default()),
                key.role,
                Some((key.ty.clone(), None)),
            ));
        }
        Self(names)
    }

    /// Reads a text that is one RON value, and no file. The error is the first mistake, with its help.
    #[cfg(feature = "debug-port")]
    pub(crate) fn read(
        tree: &Tree,
        text: &str,
        read: impl FnOnce(&Self, &mut Reader<'_>, &Syntax) -> Option<Expr>,
    ) -> Result<Expr, String> {
        use crate::source::{Report, Source};

        const LIMIT: usize = 64 << 10;
        if text.len() > LIMIT {
            return Err(format!("the text is longer than the limit of {LIMIT} bytes"));
        }
        let (source, mut report) = (Source::new("", text), Report::default());
        let expr = Syntax::parse(&source).and_then(|syntax| {
            let expr = read(&Self::new(tree), &mut Reader::new(&source, &mut report), &syntax);
            report.finish().map(|_| expr)
        });
        let first = |error: crate::Error| {
            let first = error.diagnostics().first();
            let parts = first.into_iter().flat_map(|it| [Some(it.message()), it.help()]);
            parts.flatten().collect::<Vec<_>>().join("; ")
        };
        expr.map_err(first)?.ok_or_else(|| "the text is no value".into())
    }

    /// For a file that has no tree.
    #[cfg(feature = "unstable-tools")]
    pub(crate) fn without_keys(source: &crate::source::Source) -> Self {
        Self(Names::new([source.clone()].into(), 0))
    }

    /// Gives a key one more name.
    pub(crate) fn alias(&mut self, name: &str, key: KeyId) {
        self.0.keys.insert(name.into(), key);
    }

    pub(crate) fn has_key(&self, name: &str) -> bool {
        self.0.keys.contains_key(name)
    }

    /// A string that names a key to write.
    pub(crate) fn key(&self, reader: &mut Reader<'_>, syntax: &Syntax) -> Option<KeyId> {
        self.compile(reader, |compiler| compiler.key(syntax, Role::Write))
    }

    /// A value for a port, where a string is the text itself if the port is `Text`.
    pub(crate) fn argument(
        &self,
        reader: &mut Reader<'_>,
        syntax: &Syntax,
        ty: &Type,
    ) -> Option<Expr> {
        // A task's output only knows some of its key's variants, and these are all that it writes.
        let narrowed =
            if let Type::EnumWith(some) = ty { Some(Type::Enum(some.clone())) } else { None };
        self.compile(reader, |compiler| compiler.argument(syntax, narrowed.as_ref().unwrap_or(ty)))
    }

    /// As `argument`, for a step of a test: a `Text` is never an expression, and `None` is unset.
    pub(crate) fn argument_of_step(
        &self,
        reader: &mut Reader<'_>,
        value: &Syntax,
        ty: &Type,
    ) -> Option<Expr> {
        let quoted = value.as_text().and_then(|text| text.strip_prefix('\'')?.strip_suffix('\''));
        match (value.as_text(), ty) {
            (Some(text), Type::Text) => {
                Some(Expr::constant(quoted.unwrap_or(text).into(), Type::Text))
            }
            (_, Type::Vec3 | Type::Entity | Type::Place) if value.is_none() => {
                Some(Expr::constant(Value::Unset, ty.clone()))
            }
            _ => self.argument(reader, value, ty),
        }
    }

    /// A value in which a string is an expression: of `ty`, or else of any type.
    pub(crate) fn value(
        &self,
        reader: &mut Reader<'_>,
        syntax: &Syntax,
        ty: Option<&Type>,
    ) -> Option<Expr> {
        let hint = ty.map_or(Hint::Any, Hint::Type);
        self.compile(reader, |compiler| compiler.value(syntax, hint))
    }

    fn compile<T>(
        &self,
        reader: &mut Reader<'_>,
        job: impl FnOnce(&mut Compiler<'_, '_>) -> T,
    ) -> T {
        let usage = &mut Usage::default();
        job(&mut Compiler::new(reader, &self.0, Payload::Absent, usage))
    }
}
