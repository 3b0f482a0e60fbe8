//! The kinds of token and node.

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a token or a node is. White space, comments and `Skipped` nodes can be in any node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum SyntaxKind {
            $($(#[$doc])* $name,)*
        }

        const KINDS: &[SyntaxKind] = &[$(SyntaxKind::$name),*];
    };
}

kinds! {
    /// The byte-order mark at the start of the text.
    ByteOrderMark,
    /// Spaces and line ends.
    Whitespace,
    /// `// ...` without its line end, or `/* ... */`.
    Comment,
    /// `#![...]` before the file's value.
    Attribute,
    /// A name, which may be `true`, `None` or `inf`.
    Word,
    /// A number.
    Number,
    /// A string, raw or not.
    String,
    /// A string whose closing quote is missing.
    OpenString,
    /// `,`
    Comma,
    /// `:`
    Colon,
    /// `(`, `[` or `{`.
    Opener,
    /// `)`, `]` or `}`.
    Closer,
    /// Text that is no token of RON.
    Unknown,

    /// The whole text: attributes, and then a value.
    File,
    /// One `Word`, `Number` or `String` as a value.
    Literal,
    /// `Name(...)` or `(...)`, which holds values or `Field`s.
    Call,
    /// `[...]`, which holds values.
    List,
    /// `{...}`, which holds `Entry`s.
    Map,
    /// `name: value`.
    Field,
    /// `key: value`.
    Entry,
    /// Text in the place of a value that is not one. It is empty if the value is missing.
    Error,
    /// Text that has no place: a bracket or a comma too many, or what follows the file's value.
    Skipped,
}

impl SyntaxKind {
    /// Whether the token has no bearing on the file's value.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::ByteOrderMark | Self::Whitespace | Self::Comment)
    }
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

/// The language of the tree, as `rowan` wants it named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ron {}

impl rowan::Language for Ron {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.into()
    }
}

/// A node of the tree.
pub type SyntaxNode = rowan::SyntaxNode<Ron>;
/// A token of the tree.
pub type SyntaxToken = rowan::SyntaxToken<Ron>;
