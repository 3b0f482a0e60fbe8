//! The open documents of one project, kept in step with the disk and the analysis.
//!
//! All pages share each document, so an edit in one tab shows in the others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ronwood::tools::{Source, has_ending, replace_file};

use super::delta::SentNodes;
use super::document::{Choice, Document, Late, OnDisk};
use super::drafts::{self, Draft};
use super::folder::Folder;
use super::history::{Direction, Label};
use super::live::{Dial, Live};
use super::outbox::Outbox;
use super::trying::Runs;
use crate::FileKind;
use crate::analysis::Project;
use crate::disk::Disk;

/// How long another program gets to finish a file that it is saving.
const SAVING: Duration = Duration::from_millis(500);

/// In bytes. A longer file is not read to see whether it is all white space.
const LONGEST_EMPTY: u64 = 256;

pub struct Workspace {
    pub folder: Folder,
    /// It has each document's unsaved text.
    pub project: Project,
    /// The files that a search of the folder has found.
    pub names: Vec<String>,
    pub outbox: Outbox,
    pub runs: Runs,
    pub sent: SentNodes,
    /// The listed files that hold nothing yet. The analysis cannot tell whose they are.
    pub empty: BTreeMap<PathBuf, FileKind>,
    pub live: Live,
    /// The files that have been saved since a running game was last given them.
    pub just_saved: BTreeSet<String>,
    disk: Disk,
    documents: BTreeMap<String, Document>,
    /// The documents that the pages have yet to hear of.
    changed: BTreeSet<String>,
    /// Since when each of these documents' files has been missing, empty or cut short.
    incomplete: BTreeMap<String, Instant>,
    last_version: u64,
}

/// Opening and closing.
impl Workspace {
    pub fn new(folder: Folder, dial: Dial) -> Self {
        let (outbox, disk, documents, changed, last_version): (_, Disk, _, _, _) =
            Default::default();
        let reader = (folder.clone(), disk.clone());
        let project = Project::new(move |path| reader.0.read(&reader.1, path));
        Self {
            folder,
            project,
            names: Vec::new(),
            outbox,
            runs: Runs::default(),
            sent: SentNodes::default(),
            empty: BTreeMap::new(),
            live: Live::new(dial),
            just_saved: BTreeSet::new(),
            disk,
            documents,
            changed,
            incomplete: BTreeMap::new(),
            last_version,
        }
    }

    /// Opens the documents that an earlier server has left unsaved, and gives what went wrong.
    pub fn restore(&mut self) -> Vec<String> {
        let all = drafts::read_all(&self.folder);
        let restore = |draft: Result<Draft, String>| {
            let Draft { name, saved, text } = draft?;
            let path = self.folder.path(&name)?;
            let kind = FileKind::of_contents(&path, text.as_bytes()).unwrap_or(FileKind::Tree);
            let disk = self.read(&path);
            let mut document = Document::restored(path, kind, saved, text);
            document.notice(disk);
            self.documents.insert(name.clone(), document);
            self.renew(&name);
            Ok(())
        };
        all.into_iter().map(restore).filter_map(Result::err).collect()
    }

    fn read(&self, path: &Path) -> OnDisk {
        OnDisk::of(path, self.folder.read(&self.disk, path))
    }

    pub fn documents(&self) -> impl Iterator<Item = (&String, &Document)> {
        self.documents.iter()
    }

    pub fn document(&self, name: &str) -> Result<&Document, String> {
        self.documents.get(name).ok_or_else(|| format!("`{name}` is not open"))
    }

    fn document_mut(&mut self, name: &str) -> Result<&mut Document, String> {
        self.documents.get_mut(name).ok_or_else(|| format!("`{name}` is not open"))
    }

    /// A document, unless its text is no longer the one that the page saw.
    pub fn current(&self, name: &str, version: u64) -> Result<&Document, String> {
        let stale = || format!("`{name}` has just changed elsewhere, so try that again");
        Some(self.document(name)?).filter(|it| it.version == version).ok_or_else(stale)
    }

    /// Opens a file that the analysis takes for one of ours.
    pub fn open(&mut self, name: &str) -> Result<&Document, String> {
        if !self.documents.contains_key(name) {
            let path = self.folder.path(name)?;
            let disk = self.read(&path);
            if matches!(disk, OnDisk::Missing) {
                return Err(format!("there is no file `{name}`"));
            }
            let mut trial = self.project.clone();
            trial.list([path.clone()]);
            trial.check(&path);
            let kind = trial.files().find(|(found, _)| *found == path).map(|(_, kind)| kind);
            let kind = kind.or_else(|| self.kind_if_empty(&path));
            let kind = kind.ok_or_else(|| format!("`{name}` is another program's file"))?;
            self.documents.insert(name.into(), Document::new(path, kind, disk));
            self.renew(name);
        }
        self.document(name)
    }

    /// Writes a new file, and opens it.
    pub fn create(&mut self, name: &str, kind: FileKind, text: String) -> Result<(), String> {
        let path = self.folder.path(name)?;
        if path.symlink_metadata().is_ok() || self.documents.contains_key(name) {
            return Err(format!("`{name}` exists already"));
        }
        let mut document = Document::new(path, kind, OnDisk::Missing);
        document.change(text, Label::default());
        document.history = Default::default();
        write(&self.folder, name, &mut document)?;
        self.read(&document.path);
        self.documents.insert(name.into(), document);
        self.renew(name);
        Ok(())
    }

    /// Moves a saved document, whose file has been moved, to another name. It keeps its history.
    pub fn rename(&mut self, name: &str, to: &str, path: PathBuf) {
        let Some(document) = self.documents.remove(name) else { return };
        self.project.close(&document.path);
        self.changed.insert(name.into());
        // The file may have changed since the last look.
        self.incomplete.insert(to.into(), Instant::now());
        self.documents.insert(to.into(), document.at(path));
        self.renew(to);
    }

    pub fn close(&mut self, name: &str) {
        if let Some(document) = self.documents.remove(name) {
            self.project.close(&document.path);
            self.changed.insert(name.into());
        }
    }
}

/// Editing.
impl Workspace {
    /// Gives a document a new text, as one step of its history.
    pub fn change(&mut self, name: &str, text: String, label: Label) -> Result<(), String> {
        self.change_all([(self.document(name)?.path.clone(), text)], label)
    }

    /// Changes all of the documents or none, and opens those that need it. They are undone together.
    pub fn change_all(
        &mut self,
        texts: impl IntoIterator<Item = (PathBuf, String)>,
        mut label: Label,
    ) -> Result<(), String> {
        let named = texts.into_iter().map(|(path, text)| Some((self.folder.name(&path)?, text)));
        let texts: Vec<_> =
            named.collect::<Option<_>>().ok_or("that would change a file outside the project")?;
        for (name, text) in &texts {
            self.check_change(name, text)?;
        }
        label.group = (texts.len() > 1).then_some(self.last_version);
        for (name, text) in texts {
            let document = self.document_mut(&name)?;
            if document.text() != text {
                document.change(text, label.clone());
                self.renew(&name);
            }
        }
        Ok(())
    }

    fn check_change(&mut self, name: &str, text: &str) -> Result<(), String> {
        if let Some(why) = self.open(name)?.read_only() {
            return Err(format!("`{name}` cannot be edited: {why}"));
        }
        let limit = Source::RON_LIMIT;
        if has_ending(name.as_ref(), ".ron") && text.len() > limit << 20 {
            return Err(format!("`{name}` would be larger than the limit of {limit} MiB"));
        }
        Ok(())
    }

    /// Undoes or redoes a step, and gives the bytes that it has written.
    pub fn step(&mut self, name: &str, direction: Direction) -> Result<Option<[usize; 2]>, String> {
        let group_of = |document: &Document| document.history.next(direction)?.group;
        let group = group_of(self.document(name)?);
        let is_along = |(other, document): &(&String, &Document)| {
            *other == name || group.is_some() && group_of(document) == group
        };
        let along: Vec<_> = self.documents().filter(is_along).map(|it| it.0.clone()).collect();
        let mut written = None;
        for other in along {
            let range = self.document_mut(&other)?.step(direction);
            written = written.or(range.filter(|_| other == name));
            self.renew(&other);
        }
        Ok(written)
    }

    /// Drops the unsaved edits, in a step that can be undone while the file exists.
    pub fn revert(&mut self, name: &str) -> Result<(), String> {
        self.resolve(name, Choice::Theirs)?;
        match self.documents.get(name).map(|it| it.saved().map(String::from)) {
            Some(Some(saved)) => self.change(name, saved, "Discard edits".into())?,
            _ => self.close(name),
        }
        Ok(())
    }

    pub fn resolve(&mut self, name: &str, choice: Choice) -> Result<(), String> {
        let document = self.document_mut(name)?;
        if matches!((choice, &document.conflict), (Choice::Theirs, Some(OnDisk::Missing))) {
            self.close(name);
        } else {
            document.resolve(choice)?;
            self.renew(name);
        }
        Ok(())
    }

    pub fn resolve_late(&mut self, name: &str, late: Late, choice: Choice) -> Result<(), String> {
        self.check_change(name, &late.text)?;
        self.document_mut(name)?.resolve_late(late, choice)?;
        match choice {
            // The text and its version stay, so that the other tab goes on typing undisturbed.
            Choice::Theirs => drop(self.changed.insert(name.into())),
            Choice::Mine | Choice::Both => self.renew(name),
        }
        Ok(())
    }

    /// After any change to a document's text.
    fn renew(&mut self, name: &str) {
        let Some(document) = self.documents.get_mut(name) else { return };
        self.last_version += 1;
        document.version = self.last_version;
        match document.read_only() {
            None => self.project.open(&document.path, document.text()),
            Some(_) => self.project.close(&document.path),
        }
        self.changed.insert(name.into());
    }

    /// The names of the documents that have changed or closed. Their drafts are on the disk.
    pub fn take_changed(&mut self) -> BTreeSet<String> {
        for name in &self.changed {
            match self.documents.get_mut(name) {
                Some(document) if document.is_unsaved() => {
                    let (saved, text) = (document.saved().map(Into::into), document.text().into());
                    let draft = Draft { name: name.clone(), saved, text };
                    document.draft_error = drafts::write(&self.folder, &draft).err();
                }
                other => {
                    other.into_iter().for_each(|document| document.draft_error = None);
                    drafts::remove(&self.folder, name);
                }
            }
        }
        std::mem::take(&mut self.changed)
    }
}

/// The disk.
impl Workspace {
    /// Writes a document, unless its file has changed since the edits began.
    pub fn save(&mut self, name: &str) -> Result<(), String> {
        let disk = self.read(&self.document(name)?.path);
        self.notice(name, disk);
        let folder = self.folder.clone();
        let document = self.document_mut(name)?;
        if document.conflict.is_some() {
            return Err(format!("`{name}` has changed on disk: choose what to keep first"));
        }
        if document.is_unsaved() {
            write(&folder, name, document)?;
            self.just_saved.insert(name.into());
            self.changed.insert(name.into());
        }
        Ok(())
    }

    /// Takes in what has been written since the last look. Says whether there was anything.
    pub fn look_at_disk(&mut self, now: Instant) -> bool {
        let changed = self.disk.take_changed();
        let mut due = std::mem::take(&mut self.incomplete);
        for path in &changed {
            self.project.reread(path);
            self.empty.remove(path);
            self.empty.extend(self.kind_if_empty(path).map(|kind| (path.clone(), kind)));
            self.folder.name(path).map(|name| due.entry(name).or_insert(now));
        }
        for (name, since) in due {
            let Some(Document { path, .. }) = self.documents.get(&name) else { continue };
            let disk = self.read(path);
            if now < since + SAVING && !disk.is_complete(path) {
                self.incomplete.insert(name, since);
            } else {
                self.notice(&name, disk);
            }
        }
        !changed.is_empty()
    }

    fn notice(&mut self, name: &str, disk: OnDisk) {
        let Some(document) = self.documents.get_mut(name) else { return };
        let (before, was_text) = (document.text().to_owned(), document.is_text());
        if matches!(disk, OnDisk::Missing) && !document.is_unsaved() {
            self.close(name);
        } else if document.notice(disk) {
            match document.text() == before && was_text && document.is_text() {
                true => drop(self.changed.insert(name.into())),
                false => self.renew(name),
            }
        }
    }

    /// Takes the files that a search of the folder has found.
    pub fn list(&mut self, found: Vec<PathBuf>) {
        let is_allowed = |path: &PathBuf| {
            self.folder.name(path).is_some_and(|name| self.folder.path(&name).is_ok())
        };
        let found: Vec<_> = found.into_iter().filter(is_allowed).collect();
        self.empty =
            found.iter().filter_map(|it| Some((it.clone(), self.kind_if_empty(it)?))).collect();
        self.names = found.iter().filter_map(|it| self.folder.name(it)).collect();
        self.project.list(found);
    }

    /// The kind that its name suggests, for a file with nothing but white space.
    fn kind_if_empty(&self, path: &Path) -> Option<FileKind> {
        // A game may have many large files of other programs.
        fs::metadata(path).ok().filter(|file| file.len() <= LONGEST_EMPTY)?;
        self.folder.path(&self.folder.name(path)?).ok()?;
        self.read(path)
            .text()
            .filter(|text| text.trim_start_matches('\u{feff}').trim().is_empty())?;
        FileKind::of_contents(path, b"")
    }

    /// Once all has been checked: an edit may have made a tree of a part, say.
    pub fn update_kinds(&mut self) {
        for (path, kind) in self.project.files() {
            if let Some(name) = self.folder.name(path)
                && let Some(document) = self.documents.get_mut(&name).filter(|it| it.kind != kind)
            {
                document.kind = kind;
                self.changed.insert(name);
            }
        }
    }
}

fn write(folder: &Folder, name: &str, document: &mut Document) -> Result<(), String> {
    // A link may have taken the place of the file or of a folder since it was opened.
    let path = folder.path(name)?;
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|cause| format!("cannot write {name}: {cause}"))?;
    replace_file(&path, |out| out.write_all(&document.bytes()))
        .map_err(|error| folder.shorten(error.message()))?;
    document.mark_saved();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TREE: &str = "Tree(root: Wait(2)) // é";
    const MAP: &str = r#"<Logic><Rebirth pos="2 0 1"/></Logic>"#;

    #[test]
    fn a_file_that_another_program_is_saving_is_taken_only_once_it_is_whole_or_stays_so() {
        for (name, text) in [("dog.ron", TREE), ("yard.xml", MAP)] {
            let cut = [0, 12, text.len() - 1].map(|length| Some(&text.as_bytes()[..length]));
            for (meanwhile, has_edits) in cut.into_iter().chain([None]).zip([false, true].repeat(2))
            {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join(name);
                let spoil =
                    || meanwhile.map_or_else(|| fs::remove_file(&path), |it| fs::write(&path, it));
                fs::write(&path, text).unwrap();
                let mut workspace =
                    Workspace::new(Folder::new(folder.path()).unwrap(), |_| unreachable!());
                workspace.open(name).unwrap();
                if has_edits {
                    workspace.change(name, text.replace('2', "3"), Label::default()).unwrap();
                }
                workspace.take_changed();
                let start = Instant::now();
                let mut is_noticed = |after| {
                    workspace.look_at_disk(start + after);
                    !workspace.take_changed().is_empty()
                };

                spoil().unwrap();
                assert!(!is_noticed(Duration::ZERO) && !is_noticed(SAVING / 2));
                fs::write(&path, text.replace('2', "44")).unwrap();
                assert!(is_noticed(SAVING / 2));
                spoil().unwrap();
                assert!(!is_noticed(SAVING) && is_noticed(SAVING * 2));
            }
        }
    }
}
