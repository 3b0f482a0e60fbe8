//! The project as the editor sees it: by URIs, versions and positions.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{TextDocumentContentChangeEvent, Url};
use ronwood::tools::Links;
use ronwood_tools::analysis::Project;
use ronwood_tools::disk::Disk;

use super::disk::Folders;
use super::lines::Lines;

pub struct Documents {
    pub project: Project,
    disk: Disk,
    folders: BTreeSet<PathBuf>,
    open: HashMap<PathBuf, OpenDocument>,
}

struct OpenDocument {
    /// As the editor spells it.
    uri: Url,
    version: i32,
    text: String,
    lines: Rc<Lines>,
}

/// A document that is not a file, such as one that has never been saved, gets a path at which
/// there is none.
pub fn path_of(uri: &Url) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => Links::Ignore.normalize(&path),
        _ => {
            let name = uri.as_str().replace(['/', '\\'], "%2F");
            let ending = if name.ends_with(".ron") { "" } else { ".ron" };
            Path::new("/<unsaved>").join(name + ending)
        }
    }
}

impl Documents {
    pub fn new() -> Self {
        let disk = Disk::default();
        let reader = disk.clone();
        let mut project = Project::new(move |path| reader.read(path));
        project.follow_links(|path| path.canonicalize().ok());
        Self { project, disk, folders: BTreeSet::new(), open: HashMap::new() }
    }

    pub fn add_folder(&mut self, uri: &Url) {
        self.folders.insert(path_of(uri));
    }

    pub fn remove_folder(&mut self, uri: &Url) {
        self.folders.remove(&path_of(uri));
    }

    pub fn folders(&self) -> Folders {
        let is_outside = |path: &&PathBuf| !self.folders.iter().any(|it| path.starts_with(it));
        let flat = self.open.keys().filter(is_outside).filter_map(|path| path.parent());
        let whole = self.folders.iter().cloned().collect();
        Folders { whole, flat: flat.map(Into::into).collect() }
    }

    /// Takes the result of a search, and answers as [`Documents::notice_changes`].
    pub fn update(&mut self, found: Vec<PathBuf>) -> bool {
        self.project.list(found);
        self.notice_changes()
    }

    /// For an answer that must not miss a file that has just been written.
    pub fn search_now(&mut self) {
        self.update(self.folders().search());
    }

    /// Says whether any file that is not open has changed.
    pub fn notice_changes(&mut self) -> bool {
        let changed = self.disk.take_changed();
        changed.iter().for_each(|path| self.project.reread(path));
        changed.iter().any(|path| !self.open.contains_key(path))
    }

    pub fn open(&mut self, uri: Url, version: i32, text: String) -> PathBuf {
        let (path, lines) = (path_of(&uri), Rc::new(Lines::of(&text)));
        self.project.open(&path, &text);
        self.open.insert(path.clone(), OpenDocument { uri, version, text, lines });
        path
    }

    /// `None` if the document is not open.
    pub fn change(
        &mut self,
        uri: Url,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Option<PathBuf> {
        let mut text = self.open.remove(&path_of(&uri))?.text;
        for change in changes {
            match change.range {
                Some(range) => text.replace_range(Lines::of(&text).bytes(range), &change.text),
                None => text = change.text,
            }
        }
        Some(self.open(uri, version, text))
    }

    pub fn close(&mut self, uri: &Url) {
        let path = path_of(uri);
        self.open.remove(&path);
        self.project.close(&path);
    }

    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.open.get(path).map(|open| open.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    /// `None` if the file is not open.
    pub fn version(&self, path: &Path) -> Option<i32> {
        self.open.get(path).map(|open| open.version)
    }

    pub fn lines(&self, path: &Path) -> Rc<Lines> {
        let stored = || Rc::new(Lines::of_stored(&self.project.text(path).unwrap_or_default()));
        self.open.get(path).map_or_else(stored, |open| open.lines.clone())
    }
}
