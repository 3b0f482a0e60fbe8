//! What an editor needs to know of a project: its mistakes, and where each name is declared and used.
//!
//! The analysis reads no file itself, and knows no protocol. It always returns, whatever the text. It has
//! no rules of its own: the library's checker finds the mistakes and tells of the names.
//!
//! ```
//! use ronwood_tools::analysis::{Role, Workspace};
//!
//! let text = r#"Tree(blackboard: {"hp": Int}, root: Race([Check("hp > 0") Wiat(1)]))"#;
//! let mut workspace = Workspace::default();
//! workspace.open("dog.ron", text);
//! let analysis = workspace.analyze(&[], |_| Err(std::io::ErrorKind::NotFound.into()));
//!
//! let file = analysis.file("dog.ron").unwrap();
//! let messages: Vec<_> = file.problems.iter().map(|it| it.finding.message()).collect();
//! assert_eq!(messages, ["a comma is missing after this", "unknown node `Wiat`"]);
//! let hp = &file.at(text.find("hp").unwrap()).next().unwrap().symbol;
//! assert_eq!(analysis.uses(hp).map(|it| it.role).collect::<Vec<_>>(), [Role::Read]);
//! ```

mod aliases;
mod answers;
mod checked_file;
mod document;
mod loading;
mod project;
mod results;
mod symbol;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ronwood::tools::Links;
pub use ronwood::tools::Role;
use slotmap::SlotMap;

use crate::syntax::Parse;
pub use answers::{Analysis, FileAnalysis, Problem};
pub use checked_file::CheckedFile;
use document::Document;
pub use project::{Probed, Project};
pub use symbol::{LeftOutPort, Occurrence, Symbol, SymbolKind};

/// Whether a file is surely ours. `check` also takes one that may be another program's, but an editor
/// and the formatter leave that alone.
pub fn is_ours(path: &Path, contents: &[u8]) -> bool {
    Document::of_bytes(path.into(), contents.into()).is_ours()
}

slotmap::new_key_type! {
    /// An open document. After it is closed, its id stands for nothing.
    pub struct DocumentId;
}

/// The open documents, whose text stands in for their files. In every path, `..` is resolved as text.
#[derive(Default)]
pub struct Workspace {
    documents: SlotMap<DocumentId, Rc<Document>>,
}

impl Workspace {
    /// Opens a document, or changes the one that is open at `path`.
    pub fn open(&mut self, path: impl AsRef<Path>, text: &str) -> DocumentId {
        let path = Links::Ignore.normalize(path.as_ref());
        match self.find(&path) {
            Some(id) => {
                self.change(id, text);
                id
            }
            None => self.documents.insert(Rc::new(Document::of_text(path, text))),
        }
    }

    /// Replaces a document's text. False if it is not open.
    pub fn change(&mut self, id: DocumentId, text: &str) -> bool {
        self.documents.get_mut(id).map(|old| *old = Rc::new(old.changed(text))).is_some()
    }

    /// Goes back to the document's file. False if it is not open.
    pub fn close(&mut self, id: DocumentId) -> bool {
        self.documents.remove(id).is_some()
    }

    /// The document that is open at `path`.
    pub fn find(&self, path: impl AsRef<Path>) -> Option<DocumentId> {
        let path = Links::Ignore.normalize(path.as_ref());
        self.documents.iter().find(|(_, contents)| contents.path == path).map(|(id, _)| id)
    }

    /// A document's syntax tree, unless it is too large to have one.
    pub fn syntax(&self, id: DocumentId) -> Option<&Parse> {
        Some(&self.documents.get(id)?.ron().ok()?.parse)
    }

    /// Analyses the open documents, the files at `others`, and every file that those lead to.
    /// Traces and other programs' files are passed over.
    ///
    /// `read` is asked at most once for each file that is not open. That includes a `tasks.ron`
    /// in each folder above a tree, until it finds one.
    pub fn analyze(
        &self,
        others: &[PathBuf],
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Analysis {
        let open: HashMap<_, _> = self.documents.values().map(|it| (&*it.path, it)).collect();
        let others = others.iter().map(|path| Links::Ignore.normalize(path));
        let roots = open.keys().map(PathBuf::from).chain(others).collect();
        let mut fetch = |path: &Path| match open.get(path) {
            Some(&document) => Ok(document.clone()),
            None => Document::read(path, read(path)),
        };
        Analysis { files: loading::analyze(roots, &mut fetch, Links::Ignore, None).by_file() }
    }
}
