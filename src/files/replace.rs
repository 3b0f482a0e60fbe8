//! Writing a file so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::source::MOST_LINKS;

/// How many bytes of the target's name a temporary name takes, so that it stays within 255.
const LONGEST_PREFIX: usize = 230;

/// Writes `path` through `write`. The old file is replaced only once the new one is complete.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let mut out = BufWriter::new(Replacement::create(path)?);
        write(&mut out)?;
        out.into_inner()?.commit()
    };
    attempt().map_err(|cause| Error::io("write", path, &cause))
}

/// A file that takes its target's place on `commit`, and is removed if dropped before that.
///
/// Through a symbolic link, it is the file behind the link that is written. A read-only file is
/// refused. A device, a pipe or an open descriptor such as `/dev/stdout` is written in place.
pub struct Replacement {
    file: File,
    /// Where the file is, and where it belongs. `None` for what is written in place.
    rename: Option<(TempPath, PathBuf)>,
    /// Whether a flush makes the file worth keeping.
    streamed: bool,
}

impl Replacement {
    pub(crate) fn create(target: &Path) -> io::Result<Self> {
        Self::open(target, false)
    }

    /// For a stream whose every line is worth having: a new file is written under its own name, and
    /// what would have replaced an old one stays beside it if it is never committed. Only a stream
    /// that was never flushed leaves nothing.
    pub fn stream(target: &Path) -> io::Result<Self> {
        Self::open(target, true)
    }

    fn open(target: &Path, streamed: bool) -> io::Result<Self> {
        let in_place = |file| Self { file, rename: None, streamed };
        // Absolute, because a game may change its folder while a stream is open.
        let mut target = path::absolute(target)?;
        for _ in 0..MOST_LINKS {
            #[cfg(unix)]
            if let Some(file) = open_descriptor(&target) {
                return file.map(in_place);
            }
            let Ok(next) = fs::read_link(&target) else { break };
            target = folder_of(&target).join(next);
        }
        let (file, temporary) = match fs::metadata(&target) {
            Ok(old) if !old.is_file() => return File::create(target).map(in_place),
            Ok(old) => create_like(&target, &old)?,
            Err(cause) if cause.kind() != ErrorKind::NotFound && cfg!(unix) => return Err(cause),
            Err(_) if streamed => (File::create_new(&target)?, TempPath::try_from_path(&target)?),
            Err(_) => create_beside(&target)?,
        };
        Ok(Self { file, rename: Some((temporary, target)), streamed })
    }

    /// Puts the file in its target's place, and waits until the disk has both it and its name.
    pub fn commit(self) -> io::Result<()> {
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        self.file.sync_all()?;
        temporary.persist(&target)?;
        // Windows opens no folder, and some file systems cannot sync one.
        match File::open(folder_of(&target)).map_or(Ok(()), |folder| folder.sync_all()) {
            Err(it) if matches!(it.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
                Ok(())
            }
            synced => synced,
        }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some((temporary, _)) = &mut self.rename {
            temporary.disable_cleanup(self.streamed);
        }
        self.file.flush()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn create_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let prefix = format!("{}.", &name[..name.floor_char_boundary(LONGEST_PREFIX)]);
    // `tempfile_in` would make a file that only its owner can read.
    let new = (tempfile::Builder::new().prefix(&prefix).suffix(".partial"))
        .make_in(folder_of(target), |path| File::create_new(path))?;
    Ok(new.into_parts())
}

/// A file beside `target`, with the permissions of the `old` one that is there.
fn create_like(target: &Path, old: &Metadata) -> io::Result<(File, TempPath)> {
    // A rename needs only the folder's permission, so the file's own is checked here.
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    File::options().write(true).open(target)?;
    let (file, temporary) = create_beside(target)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Anyone else keeps it.
        let _ = fchown(&file, None, Some(old.gid()));
        let _ = fchown(&file, Some(old.uid()), None);
    }
    file.set_permissions(old.permissions())?;
    Ok((file, temporary))
}

/// The descriptor that `path` names, if it is in `/dev/fd`. Its file belongs to whoever opened it.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;

    if fs::canonicalize(folder_of(path)).ok()? != fs::canonicalize("/dev/fd").ok()? {
        return None;
    }
    // A copy shares its position with the original, so neither writes over the other.
    Some(match path.file_name()?.to_str()? {
        "1" => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        "2" => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => File::options().append(true).open(path),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_is_dropped_stays_only_if_it_was_flushed() {
        let folder = tempfile::tempdir().unwrap();
        let (path, files) =
            (folder.path().join("a"), || fs::read_dir(folder.path()).unwrap().count());
        // First with no old file, and then with the one that the first round leaves.
        for before in 0..2 {
            Replacement::stream(&path).unwrap().write_all(b"half a head").unwrap();
            assert_eq!(files(), before);
            Replacement::stream(&path).unwrap().flush().unwrap();
            assert_eq!(files(), before + 1);
        }
    }

    #[test]
    fn a_file_with_the_longest_name_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("\u{e9}".repeat(127));
        for text in ["old", "new"] {
            replace_file(&path, |out| out.write_all(text.as_bytes())).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
