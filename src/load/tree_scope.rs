//! Values and expressions from another file, such as a test, over a loaded tree's keys.

use super::expression::{Compiler, Hint, Payload, Usage};
use super::names::{Local, Names};
use crate::engine::Tree;
use crate::expr::{Expr, KeyId};
use crate::source::{Role, Span};
use crate::syntax::{Reader, Syntax};
use crate::value::Type;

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
