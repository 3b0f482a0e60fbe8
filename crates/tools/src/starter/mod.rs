//! The starter project: the stock trees with their tests, a map and a scene.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ronwood::tools::STOCK_FILES;

use crate::error::ToolError;

const OWN_FILES: [(&str, &str); 2] =
    [("maps/yard.xml", include_str!("yard.xml")), ("scene.ron", include_str!("scene.ron"))];

/// Writes all of the files into `folder`, or none, and gives their number. It overwrites nothing.
pub fn write(folder: &Path) -> Result<usize, ToolError> {
    let files = STOCK_FILES.iter().chain(&OWN_FILES);
    let files: Vec<_> = files.map(|&(name, text)| (folder.join(name), text)).collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(ToolError::Exists(path.clone()));
    }
    let mut made = Vec::new();
    for (path, text) in &files {
        if let Err(cause) = create(path, text, &mut made) {
            // Files left behind would make the next attempt fail.
            for path in made.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(ToolError::write(path, cause));
        }
    }
    Ok(files.len())
}

/// Writes a file that does not exist yet, and notes it and any new folders in `made`.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders: Vec<_> = path.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev() {
        if !folder.as_os_str().is_empty() && !folder.exists() {
            fs::create_dir(folder)?;
            made.push(folder.into());
        }
    }
    let mut file = File::create_new(path)?;
    made.push(path.into());
    file.write_all(text.as_bytes())
}
