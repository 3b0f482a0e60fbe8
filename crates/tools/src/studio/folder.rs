//! The project's folder, outside of which nothing is read or written.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use ronwood::tools::{TASKS_FILE, has_ending, is_trace};

use crate::FileKind;
use crate::disk::Disk;

pub const IGNORE: &str = ".gitignore";

/// The page names a file by its path from the folder, with `/` between the parts.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        let root = fs::canonicalize(path)?;
        fs::read_dir(&root)?;
        Ok(Self { root })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The file that the page calls `name`, if the studio may have it.
    pub fn path(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.inside(name)?;
        if !is_editable(&path) || !fs::canonicalize(&path).ok().is_none_or(|it| is_editable(&it)) {
            return Err(format!("`{name}` is not a tree, a test, a scene, a tasks file or a map"));
        }
        Ok(path)
    }

    /// Where a new trace called `name` goes.
    pub fn new_trace(&self, name: &str) -> Result<PathBuf, String> {
        match self.inside(name)? {
            path if !is_trace(&path) => Err("the name of a trace must end in `.trace.ron`".into()),
            path if path.symlink_metadata().is_ok() => Err(format!("`{name}` exists already")),
            path => Ok(path),
        }
    }

    fn inside(&self, name: &str) -> Result<PathBuf, String> {
        let is_plain = |part: &str| {
            let mut components = Path::new(part).components();
            matches!((components.next(), components.next()), (Some(Component::Normal(_)), None))
                && !part.starts_with('.')
                && !part.contains(|c: char| c.is_control() || cfg!(windows) && c == ':')
        };
        let path = name.split('/').fold(self.root.clone(), |path, part| path.join(part));
        let real = self.real(&path).and_then(|real| self.name(&real));
        let is_hidden = |real: String| real.split('/').any(|part| part.starts_with('.'));
        if !name.split('/').all(is_plain) || real.is_none_or(is_hidden) {
            return Err(format!("`{name}` is not inside the project's folder, or is hidden"));
        }
        Ok(path)
    }

    /// What the page calls the file at `path`.
    pub fn name(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// Whether `path` is inside once its links are followed. It need not exist.
    pub fn holds(&self, path: &Path) -> bool {
        self.real(path).is_some()
    }

    /// As much of `path` as exists, with its links followed, if that is inside.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        let real = fs::canonicalize(existing).ok()?;
        (path.starts_with(&self.root) && real.starts_with(&self.root)).then_some(real)
    }

    /// Reads a file that another one names.
    pub fn read(&self, disk: &Disk, path: &Path) -> io::Result<Vec<u8>> {
        let is_ours = |path: &Path| {
            FileKind::may_be_ours(path) || has_ending(path, ".tx") || has_ending(path, ".tsx")
        };
        if !self.holds(path) {
            // The search for a tasks file goes on to the top, and any other error would stop it.
            return Err(match path.ends_with(TASKS_FILE) {
                true => io::ErrorKind::NotFound.into(),
                false => {
                    io::Error::other("it is outside the folder that the studio was started in")
                }
            });
        }
        if fs::canonicalize(path).is_ok_and(|real| !is_ours(&real)) {
            return Err(io::Error::other("the studio reads only `.ron` files and maps"));
        }
        disk.read(path)
    }

    /// Where the hidden folder `top` has `name`. The project's folders are repeated there.
    pub fn hidden(&self, top: &str, name: &str) -> Result<PathBuf, String> {
        let path = self.root.join(top).join(name);
        let is_link = path.ancestors().take_while(|it| *it != self.root).any(|it| it.is_symlink());
        if is_link { Err(format!("{top} must not hold links")) } else { Ok(path) }
    }

    /// The same, once the folders are there and are hidden from Git.
    pub fn make_hidden(&self, top: &str, name: &str) -> Result<PathBuf, String> {
        let (path, ignore) = (self.hidden(top, name)?, self.hidden(top, IGNORE)?);
        let prepare = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            if ignore.exists() { Ok(()) } else { fs::write(&ignore, "*\n") }
        };
        prepare().map_err(|cause| format!("cannot write {top}: {cause}"))?;
        Ok(path)
    }

    /// A message with its paths as the page would write them.
    pub fn shorten(&self, message: &str) -> String {
        match self.root.parent() {
            Some(_) => message.replace(&self.root.join("").display().to_string(), ""),
            None => message.into(),
        }
    }
}

pub fn is_editable(path: &Path) -> bool {
    FileKind::may_be_ours(path) && !is_trace(path)
}
