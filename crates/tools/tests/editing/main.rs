//! What an editor does: completion, help, navigation, renaming, fixes and the views of a file.

mod assertions;
mod completion;
mod damage;
mod fixes;
mod help;
mod navigation;
mod project;
mod rename;
#[expect(dead_code, reason = "the tests of the analysis use the rest")]
#[path = "../analysis/samples.rs"]
mod samples;
mod stock_renames;
mod views;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ronwood::tools::search_files;
use ronwood_tools::FileKind;
use ronwood_tools::analysis::Project;
use ronwood_tools::editing::{Edit, apply};

/// Open documents, one of which has `$` in the place of the cursor.
struct Editor {
    project: Project,
    path: PathBuf,
    offset: usize,
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        let mut project = Project::new(|_| Err(ErrorKind::NotFound.into()));
        files.iter().for_each(|(path, text)| project.open(path, &text.replacen('$', "", 1)));
        let cursor = files.iter().find_map(|(path, text)| Some((path.into(), text.find('$')?)));
        let (path, offset) = cursor.unwrap_or((files[0].0.into(), 0));
        Self { project, path, offset }
    }

    fn ask<T>(&mut self, feature: impl FnOnce(&mut Project, &Path, usize) -> T) -> T {
        feature(&mut self.project, &self.path, self.offset)
    }

    fn text(&self, path: impl AsRef<Path>) -> String {
        self.project.text(path.as_ref()).unwrap().into()
    }

    fn after(&self, path: &str, edits: &[Edit]) -> String {
        apply(&self.text(path), edits.iter().filter(|edit| edit.path == Path::new(path)))
    }
}

/// The stock trees, tests, scenes and maps, checked.
fn stock() -> Project {
    let folders = ["trees", "maps", "examples/scenes"].map(|it| samples::repository().join(it));
    let mut project = Project::new(|path| std::fs::read(path));
    project.list(search_files(&folders, FileKind::may_be_ours).files);
    project.check_all();
    project
}

fn messages(project: &mut Project) -> Vec<String> {
    project.check_all();
    let all = project.all_problems().into_values().flatten();
    all.map(|problem| problem.finding.message().into()).collect()
}
