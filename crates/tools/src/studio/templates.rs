//! What a new file starts as.

use std::path::Path;

use ronwood::tools::{TASKS_FILE, has_ending, is_test};
use serde::Deserialize;

use crate::FileKind;
use crate::structure::new_tree;

/// The trees and maps are named as the page names files.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Template {
    Tree,
    Tests { tree: String },
    Scene { tree: String, map: Option<String> },
    Map,
    Tasks,
}

impl Template {
    /// The kind and the text of the file `name`, if that name fits its kind.
    pub fn fill(&self, name: &str) -> Result<(FileKind, String), String> {
        let path = Path::new(name);
        let is_plain = has_ending(path, ".ron") && !is_test(path) && !path.ends_with(TASKS_FILE);
        let (kind, fits, rule, text) = match self {
            Self::Tree => (FileKind::Tree, is_plain, PLAIN, new_tree()),
            Self::Tests { tree } => {
                let text = TESTS.replace("TREE", &quoted(name, tree));
                (FileKind::Tests, is_test(path), "must end in `.test.ron`", text)
            }
            Self::Scene { tree, map } => {
                let map = map.as_ref().map(|map| format!("    map: {},\n", quoted(name, map)));
                let (map, tree) = (map.unwrap_or_default(), quoted(name, tree));
                let text = format!(
                    "Scene(\n{map}    seconds: 30,\n    actors: [\n        \
                     Bot(tree: {tree}, at: (5, 0, 5)),\n    ],\n)\n"
                );
                (FileKind::Scene, is_plain, PLAIN, text)
            }
            Self::Map => {
                (FileKind::Map, has_ending(path, ".xml"), "must end in `.xml`", MAP.into())
            }
            Self::Tasks => {
                (FileKind::Tasks, path.ends_with(TASKS_FILE), "must be `tasks.ron`", TASKS.into())
            }
        };
        if fits { Ok((kind, text)) } else { Err(format!("the name of such a file {rule}")) }
    }
}

const PLAIN: &str = "must end in `.ron`, and be neither a test's nor `tasks.ron`";
const MAP: &str = "<Logic>\n  <Floor points=\"0 0, 30 0, 30 20, 0 20\"/>\n</Logic>\n";
const TASKS: &str = "Tasks({\n    \"IsRaining\": Task(instant: true),\n})\n";
const TESTS: &str = r#"Tests(
    tree: TREE,
    cases: {
        "starts": Case(steps: [
            Tick(1),
            ExpectRoot(Running),
        ]),
    },
)
"#;

fn quoted(from: &str, to: &str) -> String {
    format!("{:?}", reference(from, to))
}

/// The path by which the file `from` names the file `to`.
pub fn reference(from: &str, to: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (from.split('/').collect(), to.split('/').collect());
    let (from, folders) = (&from[..from.len() - 1], &to[..to.len() - 1]);
    let shared = from.iter().zip(folders).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}
