//! Loading: what is accepted, and what is said about the rest.

mod accepted;
mod advice;
mod corpus;
mod files;
mod functions;
mod limits;
mod messages;
mod reference;
mod reuse;
mod suggestions;
mod syntax;
mod tasks_file;
mod warnings;

use std::io;
use std::path::Path;

use ronwood::{Error, Signatures, Tree};

/// The tasks that these tests' trees use.
fn tasks() -> Signatures {
    Signatures::parse(include_str!("tasks.ron")).unwrap()
}

/// Loads the first of some files that are not on disk.
fn load<P: AsRef<str>, T: AsRef<[u8]>>(files: &[(P, T)]) -> Result<Tree, Error> {
    Tree::load_from(files[0].0.as_ref(), &tasks(), |path| {
        let file = files.iter().find(|(name, _)| Path::new(name.as_ref()) == path);
        file.map(|(_, text)| text.as_ref().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    })
}
