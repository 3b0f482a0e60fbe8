//! What a page calls itself and its agents.

use std::path::Path;

use ronwood::tools::has_ending;

/// How many paths a title names.
const MOST_NAMES: usize = 3;

pub fn of_paths(paths: &[impl AsRef<Path>]) -> String {
    let names: Vec<_> =
        paths.iter().take(MOST_NAMES).map(|path| file_name(path.as_ref())).collect();
    names.join(", ") + if paths.len() > MOST_NAMES { ", …" } else { "" }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// A file's name without our endings.
pub fn stem(path: &Path) -> String {
    let mut name = file_name(path);
    let ending = [".trace.ron", ".test.ron", ".ron"].into_iter().find(|end| has_ending(path, end));
    name.truncate(name.len() - ending.map_or(0, str::len));
    name
}
