//! An open file: its text, its history, and how it stands to the disk.

use std::io;
use std::path::{Path, PathBuf};

use ronwood::map::Map;
use ronwood::tools::{Source, Syntax, has_ending, read_error};

use super::history::{Direction, History, Label};
use crate::FileKind;
use crate::encoding::Encoding;

/// What a file holds.
pub enum OnDisk {
    Text(String, Encoding),
    Missing,
    /// Why it is not text, and what can be shown of it.
    Unreadable(String, String),
}

/// How much of a file that is not text is shown.
const MOST_SHOWN: usize = 1 << 20;

impl OnDisk {
    pub fn of(path: &Path, read: io::Result<Vec<u8>>) -> Self {
        match read {
            Ok(bytes) => match Encoding::decode(path, &bytes) {
                Ok((text, encoding)) => Self::Text(text, encoding),
                Err(error) => {
                    let why =
                        error.diagnostics().first().map_or(error.message(), |it| it.message());
                    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_SHOWN)]);
                    Self::Unreadable(why.into(), shown.into())
                }
            },
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Self::Missing,
            Err(cause) => {
                Self::Unreadable(read_error(path, &cause).message().into(), String::new())
            }
        }
    }

    /// False for all that a file can be while a program is writing it.
    pub fn is_complete(&self, path: &Path) -> bool {
        self.text().is_some_and(|text| match has_ending(path, ".ron") {
            true => Syntax::parse(&Source::new(path, text)).is_ok(),
            false => Map::parse(text).is_ok(),
        })
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }
}

/// What to keep of a conflict.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Mine,
    Theirs,
    Both,
}

const SAME_LINES: &str = "both have changed the same lines, or lines next to each other";

/// A page's text that began from an older one of the document's.
#[derive(serde::Deserialize)]
pub struct Late {
    pub base: String,
    pub text: String,
}

pub struct Document {
    pub path: PathBuf,
    /// The last kind that the analysis has taken it for.
    pub kind: FileKind,
    /// No other text of any document has had this number.
    pub version: u64,
    text: String,
    /// The file's text, as it was when the edits began. `None` if there was none.
    saved: Option<String>,
    encoding: Encoding,
    pub history: History,
    /// What the file has become while there were unsaved edits.
    pub conflict: Option<OnDisk>,
    /// Why the file is not text.
    fault: Option<String>,
    /// Why its unsaved edits would not outlast the server.
    pub draft_error: Option<String>,
}

impl Document {
    pub fn new(path: PathBuf, kind: FileKind, disk: OnDisk) -> Self {
        let (version, text, saved, encoding, history, conflict, fault, draft_error) =
            Default::default();
        let mut document = Self {
            path,
            kind,
            version,
            text,
            saved,
            encoding,
            history,
            conflict,
            fault,
            draft_error,
        };
        document.take(disk);
        document.history = History::default();
        document
    }

    /// With the edits that an earlier server has left.
    pub fn restored(path: PathBuf, kind: FileKind, saved: Option<String>, text: String) -> Self {
        let disk = saved.map_or(OnDisk::Missing, |it| OnDisk::Text(it, Encoding::default()));
        let mut document = Self::new(path, kind, disk);
        document.change(text, "Restored edits".into());
        document
    }

    pub fn at(self, path: PathBuf) -> Self {
        Self { path, ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn saved(&self) -> Option<&str> {
        self.saved.as_deref()
    }

    pub fn is_text(&self) -> bool {
        self.fault.is_none()
    }

    /// In a conflict it is, even with every edit undone: the file has another text by then.
    pub fn is_unsaved(&self) -> bool {
        self.is_text() && (self.conflict.is_some() || self.saved() != Some(&self.text))
    }

    /// Why it cannot be edited.
    pub fn read_only(&self) -> Option<&str> {
        let is_tiled = has_ending(&self.path, ".tmx");
        self.fault.as_deref().or(is_tiled.then_some("a Tiled map is edited in Tiled"))
    }

    pub fn change(&mut self, text: String, label: Label) {
        self.history.change(&mut self.text, text, label);
    }

    pub fn step(&mut self, direction: Direction) -> Option<[usize; 2]> {
        self.history.step(&mut self.text, direction)
    }

    /// Takes note of what the file holds now. Says whether that is news.
    pub fn notice(&mut self, disk: OnDisk) -> bool {
        if let OnDisk::Text(_, encoding) = disk {
            self.encoding = encoding;
        }
        let is_as_before = match &disk {
            OnDisk::Unreadable(..) => false,
            _ => self.is_text() && disk.text() == self.saved(),
        };
        if is_as_before {
            return self.conflict.take().is_some();
        }
        if !self.is_unsaved() || disk.text() == Some(&self.text) {
            self.take(disk);
        } else {
            self.conflict = Some(disk);
        }
        true
    }

    /// Goes over to the file's text, in a step that can be undone.
    fn take(&mut self, disk: OnDisk) {
        let was_text = self.is_text();
        (self.conflict, self.fault) = (None, None);
        match disk {
            OnDisk::Text(text, encoding) => {
                if text != self.text {
                    self.change(text.clone(), "Change on disk".into());
                }
                (self.saved, self.encoding) = (Some(text), encoding);
            }
            OnDisk::Missing => self.saved = None,
            OnDisk::Unreadable(why, shown) => (self.text, self.fault) = (shown, Some(why)),
        }
        if !was_text || !self.is_text() {
            self.history = History::default();
        }
    }

    /// Ends the conflict with a page's text that came too late. The side that is not chosen is one
    /// undo away.
    pub fn resolve_late(&mut self, late: Late, choice: Choice) -> Result<(), String> {
        let kept = match choice {
            Choice::Mine => None,
            Choice::Theirs => Some((self.text.clone(), "Take the other edits")),
            Choice::Both => {
                let merged = diffy::merge(&late.base, &late.text, &self.text);
                Some((merged.map_err(|_| SAME_LINES)?, "Keep both"))
            }
        };
        self.change(late.text, "Keep my edits".into());
        if let Some((text, label)) = kept {
            self.change(text, label.into());
        }
        Ok(())
    }

    /// The edits and the change on the disk together, if they touch different lines.
    pub fn merged(&self) -> Option<String> {
        diffy::merge(self.saved()?, &self.text, self.conflict.as_ref()?.text()?).ok()
    }

    /// Ends a conflict. The side that is not chosen is one undo away.
    pub fn resolve(&mut self, choice: Choice) -> Result<(), String> {
        let kept = match (choice, &self.conflict) {
            (_, None) => return Ok(()),
            (_, Some(OnDisk::Unreadable(why, _))) => {
                return Err(format!("the file on disk must be repaired or removed first: {why}"));
            }
            (Choice::Mine, _) => Some((self.text.clone(), "Keep my edits")),
            (Choice::Theirs, _) => None,
            (Choice::Both, _) => Some((self.merged().ok_or(SAME_LINES)?, "Keep both")),
        };
        if let Some(disk) = self.conflict.take() {
            self.take(disk);
        }
        if let Some((text, label)) = kept {
            self.change(text, label.into());
        }
        Ok(())
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.text.clone());
        self.history.seal();
    }
}
