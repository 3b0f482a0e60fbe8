//! The names that one file's expressions can use.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use crate::expr::KeyId;
use crate::model::KeyRole;
use crate::source::{ScopeName, Source, Span};
use crate::value::{Text, Type, Value};

/// A key as its own file knows it. A `KeyId` in a written node is an index into its file's locals.
pub(super) struct Local {
    pub name: Text,
    /// The file that declares it, as an index into `Names::sources`.
    pub source: usize,
    pub span: Span,
    /// `None` if the declaration is wrong, and its uses are not to be reported.
    pub ty: Option<Type>,
    pub initial: Value,
    pub role: KeyRole,
    /// False for an `In` parameter.
    pub writable: bool,
    pub shared: bool,
}

#[derive(Default)]
pub(super) struct Names {
    /// All the files of the tree.
    pub sources: Arc<[Source]>,
    /// The one that declares these names, or includes their declarations.
    pub top: usize,
    /// Whether some declarations are missing, so that an unknown name is not to be reported.
    pub is_partial: bool,
    /// Parameters, then the blackboard and the shared keys, then the events' hidden keys.
    pub locals: Vec<Local>,
    pub keys: HashMap<Text, KeyId>,
    /// The key that counts each event.
    pub counts: BTreeMap<Text, KeyId>,
    /// The variants of every enum that the file declares.
    pub variants: BTreeSet<Text>,
}

impl Local {
    pub(super) fn new(
        name: &str,
        (source, span): (usize, Span),
        role: KeyRole,
        declared: Option<(Type, Option<Value>)>,
    ) -> Self {
        let (ty, initial) = declared.unzip();
        let initial = initial.flatten().or(ty.as_ref().map(Type::start_value)).unwrap_or_default();
        Self { name: name.into(), source, span, ty, initial, role, writable: true, shared: false }
    }
}

impl Names {
    pub(super) fn new(sources: Arc<[Source]>, top: usize) -> Self {
        Self { sources, top, ..Self::default() }
    }

    pub(super) fn file(&self) -> &Path {
        self.sources[self.top].path()
    }

    /// The file that declares a key, or that would have to. `None` if there is no telling.
    pub(super) fn file_of(&self, key: Option<KeyId>) -> Option<&Path> {
        match key {
            Some(key) => Some(self.sources[self.local(key).source].path()),
            None => (!self.is_partial).then(|| self.file()),
        }
    }

    pub(super) fn add(&mut self, local: Local) -> KeyId {
        let id = self.locals.len() as KeyId;
        let element = local.ty.as_ref().map(|ty| if let Type::List(of) = ty { &**of } else { ty });
        if let Some(Type::Enum(variants)) = element
            && !matches!(local.role, KeyRole::Private(_))
        {
            self.variants.extend(variants.names().iter().cloned());
        }
        match local.role {
            KeyRole::Public => drop(self.keys.insert(local.name.clone(), id)),
            KeyRole::Count => drop(self.counts.insert(local.name.clone(), id)),
            KeyRole::Private(_) | KeyRole::Payload => {}
        }
        self.locals.push(local);
        id
    }

    pub(super) fn local(&self, id: KeyId) -> &Local {
        &self.locals[id as usize]
    }

    /// The keys that can be named, as declared.
    pub(super) fn named(&self) -> impl Iterator<Item = &Local> + Clone {
        self.locals.iter().take_while(|local| local.role == KeyRole::Public)
    }

    /// Each name of the keys that pass `test`, in no order.
    pub(super) fn scope(&self, test: fn(&Local) -> bool) -> Vec<ScopeName> {
        let describe = |(name, &key): (&Text, &KeyId)| ScopeName {
            name: name.clone(),
            ty: self.local(key).ty.clone(),
            file: self.file_of(Some(key)).map(Into::into),
        };
        self.keys.iter().filter(|(_, key)| test(self.local(**key))).map(describe).collect()
    }

    pub(super) fn key_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.named().map(|local| local.name.as_str())
    }
}

/// Whether an expression can spell `name`.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(crate::syntax::is_word)
}
