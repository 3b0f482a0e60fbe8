//! `--save`: writing what was found as test files.

use std::path::{Path, PathBuf};

use ronwood_tools::explore::is_replaceable;

use super::report::Explored;
use crate::exit::Stop;
use crate::overwrite;
use crate::view::say;

/// Refuses an input, and any other file that `--save` did not write.
pub fn check(path: &Path) -> Result<(), Stop> {
    overwrite::check(path)?;
    if path.is_file() && !is_stream(path) && !is_replaceable(path) {
        let path = path.display();
        let message = format!("cannot write {path}: --save replaces only a file that it wrote");
        return Err(Stop::Usage(message));
    }
    Ok(())
}

/// A test file has one tree, so each of `broken` after the first gets a numbered file beside `path`.
pub fn write(broken: &[&Explored<'_>], path: &Path) -> Result<(), Stop> {
    if broken.is_empty() {
        return say(format_args!("no property broke, so {} was not written", path.display()));
    }
    let further = (2..).map(|number| numbered(path, number));
    let further = further.filter(|it| is_stream(path) || !it.is_dir() && check(it).is_ok());
    for ((file, found), path) in broken.iter().zip([path.into()].into_iter().chain(further)) {
        found.save(file, &path)?;
        say(format_args!("wrote {}, for {}", path.display(), file.path().display()))?;
    }
    Ok(())
}

/// `found.test.ron` becomes `found-2.test.ron`. A stream takes all the files itself.
fn numbered(path: &Path, number: u64) -> PathBuf {
    if is_stream(path) {
        return path.into();
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, endings) = name.split_at(name.find('.').unwrap_or(name.len()));
    path.with_file_name(format!("{stem}-{number}{endings}"))
}

/// A device, a pipe or an open descriptor, wherever the shell has led that.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd"];
    path.exists() && !path.is_file() || descriptors.iter().any(|it| path.starts_with(it))
}
