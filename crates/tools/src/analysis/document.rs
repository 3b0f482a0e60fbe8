//! One version of one file, parsed at most once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ronwood::Error;
use ronwood::tools::{Form, ParsedFile, Source, read_error};

use crate::FileKind;
use crate::kind::{
    has_element, has_other_fields, has_our_field, is_format_name, is_our_name, leading_name,
};
use crate::syntax::{Lowered, OffsetMap, Parse, UncertainSpans};

pub(super) struct Document {
    pub path: PathBuf,
    bytes: Vec<u8>,
    /// Whether `bytes` are an editor's text, and so UTF-8 whatever they say of themselves.
    is_text: bool,
    /// What it was before its last change. Half-typed text may look like another program's.
    earlier_kind: Option<FileKind>,
    /// Whether it was ours before its last change. `None` if there was no text.
    was_ours: Option<bool>,
    kind: OnceCell<Option<FileKind>>,
    ron: OnceCell<Result<RonFile, Error>>,
}

pub(super) struct RonFile {
    pub parse: Parse,
    pub lowered: Rc<ParsedFile>,
    pub doubtful: UncertainSpans,
    /// The words in the text that the checker does not get to see.
    lost_words: HashSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Document {
    pub fn of_text(path: PathBuf, text: &str) -> Self {
        Self { is_text: true, ..Self::of_bytes(path, text.into()) }
    }

    pub fn of_bytes(path: PathBuf, bytes: Vec<u8>) -> Self {
        let (earlier_kind, was_ours, kind, ron) = Default::default();
        Self { path, bytes, is_text: false, earlier_kind, was_ours, kind, ron }
    }

    pub fn read(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Rc<Self>, Error> {
        let bytes = bytes.map_err(|cause| read_error(path, &cause))?;
        Ok(Rc::new(Self::of_bytes(path.into(), bytes)))
    }

    pub fn changed(&self, text: &str) -> Self {
        let was_ours = (!self.bytes.trim_ascii().is_empty()).then(|| self.is_ours());
        Self { earlier_kind: self.kind(), was_ours, ..Self::of_text(self.path.clone(), text) }
    }

    pub fn kind(&self) -> Option<FileKind> {
        self.own_kind().or(self.earlier_kind)
    }

    fn own_kind(&self) -> Option<FileKind> {
        *self.kind.get_or_init(|| FileKind::of_contents(&self.path, &self.bytes))
    }

    /// Stricter than [`Document::kind`], which takes any damaged file for ours: in an editor,
    /// other programs' files are half-typed too.
    pub fn is_ours(&self) -> bool {
        let was_ours = self.was_ours == Some(true);
        let Some(kind) = self.own_kind() else {
            return was_ours && leading_name(&self.lossy_text()).is_empty();
        };
        match kind {
            FileKind::Trace => false,
            FileKind::Map => was_ours || has_element(&self.bytes),
            _ if self.is_namesake() => false,
            FileKind::Tests | FileKind::Tasks => true,
            FileKind::Tree | FileKind::Part | FileKind::Scene => {
                let text = self.lossy_text();
                is_our_name(leading_name(&text))
                    || self.ron().is_ok_and(|ron| ron.parse.errors().is_empty())
                    || self.was_ours.unwrap_or_else(|| has_our_field(&text))
            }
        }
    }

    /// Whether it has nothing of our formats but a name, as `Tree(height: 3)` or a list in `tasks.ron`.
    fn is_namesake(&self) -> bool {
        let Ok(RonFile { parse, lowered, .. }) = self.ron() else { return false };
        let may_be_unfinished = self.was_ours == Some(true) || !parse.errors().is_empty();
        (has_other_fields(&lowered.syntax) || matches!(lowered.syntax.form, Form::List(_)))
            && !(may_be_unfinished && is_format_name(leading_name(lowered.source.text())))
    }

    fn lossy_text(&self) -> Cow<'_, str> {
        self.ron_text().unwrap_or_else(|_| String::from_utf8_lossy(&self.bytes))
    }

    /// The text that ranges count in. `None` for a map in another encoding than UTF-8.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match self.kind() {
            Some(FileKind::Map) => str::from_utf8(&self.bytes).ok().map(Cow::Borrowed),
            _ => Some(self.lossy_text()),
        }
    }

    /// An error if the file is too large, or is not text.
    pub fn ron(&self) -> Result<&RonFile, Error> {
        let parse = || {
            let parse = Parse::new(&self.path, &self.ron_text()?);
            let (source, Lowered { syntax, doubtful, lost }) =
                (parse.source().clone(), parse.lower());
            let lost_words = lost.iter().flat_map(|&span| words(source.slice(span)));
            let lost_words = lost_words.map(Into::into).collect();
            Ok(RonFile {
                parse,
                lowered: Rc::new(ParsedFile { source, syntax }),
                doubtful,
                lost_words,
            })
        };
        self.ron.get_or_init(parse).as_ref().map_err(Error::clone)
    }

    fn ron_text(&self) -> Result<Cow<'_, str>, Error> {
        if self.is_text && self.bytes.len() <= Source::RON_LIMIT << 20 {
            return Ok(String::from_utf8_lossy(&self.bytes));
        }
        Source::decode_ron(&self.path, Ok(self.bytes.clone())).map(Cow::Owned)
    }

    /// The contents, for reading as XML.
    pub fn xml(&self) -> Vec<u8> {
        // A byte-order mark overrules the encoding that an XML file declares.
        let mark = if self.is_text { "\u{feff}" } else { "" };
        let bytes = self.bytes.strip_prefix(mark.as_bytes()).unwrap_or(&self.bytes);
        [mark.as_bytes(), bytes].concat()
    }

    /// How the spans of the file's `Source` lie in its text.
    pub fn offsets(&self) -> OffsetMap {
        match self.ron.get() {
            Some(Ok(ron)) => ron.parse.offsets().clone(),
            _ => str::from_utf8(&self.bytes).map(OffsetMap::of).unwrap_or_default(),
        }
    }
}

impl RonFile {
    /// Whether the declaration of `name` may be in text that could not be parsed.
    pub fn may_have_lost(&self, name: &str) -> bool {
        words(name).next().is_some_and(|word| self.lost_words.contains(word))
    }
}
