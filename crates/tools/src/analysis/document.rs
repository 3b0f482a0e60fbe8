//! One version of one file, parsed at most once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use ronwood::Error;
use ronwood::tools::{ParsedFile, Source};

use crate::FileKind;
use crate::syntax::{Lowered, OffsetMap, Parse, UncertainSpans};

pub(super) struct Document {
    pub path: PathBuf,
    bytes: Vec<u8>,
    /// Whether `bytes` are an editor's text, and so UTF-8 whatever they say of themselves.
    is_text: bool,
    /// What it was before its last change. Half-typed text may look like another program's.
    earlier_kind: Option<FileKind>,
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
        Self { path, bytes, is_text: false, earlier_kind: None, ron: OnceCell::new() }
    }

    pub fn changed(&self, text: &str) -> Self {
        Self { earlier_kind: self.kind(), ..Self::of_text(self.path.clone(), text) }
    }

    pub fn kind(&self) -> Option<FileKind> {
        FileKind::of_contents(&self.path, &self.bytes).or(self.earlier_kind)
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
