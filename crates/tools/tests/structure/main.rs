//! A tree file as the studio shows it, and the edits that are made to it there.

mod declarations;
mod description;
mod fields;
mod level;
mod nodes;
mod random;
#[expect(dead_code, reason = "the tests of the analysis use the rest")]
#[path = "../analysis/samples.rs"]
mod samples;

use std::io::ErrorKind;
use std::path::Path;

use ronwood_tools::analysis::Project;
use ronwood_tools::structure::{self, Edited, Node, TreeFile};
use serde_json::Value;

const PATH: &str = "a.ron";

/// A project whose tree `a.ron` is edited.
struct Studio(Project);

impl Studio {
    fn new(text: &str) -> Self {
        Self(Project::new(|_| Err(ErrorKind::NotFound.into()))).with(PATH, text)
    }

    fn with(mut self, path: &str, text: &str) -> Self {
        self.0.open(path, text);
        self
    }

    fn text(&self) -> String {
        self.0.text(Path::new(PATH)).unwrap().into()
    }

    fn file(&mut self) -> TreeFile {
        structure::describe(&mut self.0, Path::new(PATH)).unwrap()
    }

    fn attempt(&mut self, edit: Value) -> Result<Edited, String> {
        let edited =
            structure::apply(&mut self.0, Path::new(PATH), &serde_json::from_value(edit).unwrap())?;
        self.0.open(PATH, &edited.text);
        Ok(edited)
    }

    /// Gives the new text.
    #[track_caller]
    fn edit(&mut self, edit: Value) -> String {
        self.attempt(edit).unwrap().text
    }
}

#[track_caller]
fn node<'a>(file: &'a TreeFile, id: &str) -> &'a Node {
    file.nodes.iter().find(|node| node.id == id).unwrap()
}

/// A file that is only a root, whose lines are indented here as they would be without the file.
fn tree(root: &str) -> String {
    let root = root.replace('\n', "\n    ").replace("    \n", "\n");
    format!("Tree(\n    root: {root},\n)\n")
}

#[track_caller]
fn assert_edit(before: &str, edit: Value, after: &str) {
    let text = Studio::new(&tree(before)).edit(edit);
    assert!(text == tree(after), "got\n{text}\nand not\n{}", tree(after));
}
