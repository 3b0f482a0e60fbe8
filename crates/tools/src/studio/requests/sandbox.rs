//! The sandbox. Each request names the tree, a test file for it that need not exist, and the steps.

use std::path::PathBuf;
use std::sync::Arc;

use ronwood::tools::{TestFile, is_test, relative};
use serde::Deserialize;
use serde_json::{Value, json};

use super::markup::suggestions;
use super::request::{Answer, Handler, Reply, now, parse};
use super::run::{self, first_error};
use crate::FileKind;
use crate::editing::{tested_tree, with_case};
use crate::structure::suggest_at;
use crate::studio::drafts;
use crate::studio::trying::steps::{Action, Blank, case_text};
use crate::studio::trying::{Subject, sandbox};
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("sandbox/files", files),
    ("sandbox/kept", |workspace, params| {
        now(drafts::read_steps(&workspace.folder, &parse::<String>(&params["tree"])?))
    }),
    ("sandbox/keep", keep),
    ("sandbox/run", run),
    ("sandbox/suggest", suggest),
    ("sandbox/view", view),
    ("sandbox/propose", propose),
    ("sandbox/save", save),
];

const MOST_STEPS: usize = 300;
/// A case needs an expectation, and this one always holds.
const NO_EXPECTATION: &str = "Expect(\"true\")";

#[derive(Deserialize)]
struct Sandbox {
    tree: String,
    tests: String,
    steps: Vec<String>,
}

impl Sandbox {
    /// The test file's path, and its text if it exists.
    fn test_file(&self, workspace: &mut Workspace) -> Result<(PathBuf, Option<String>), String> {
        if self.steps.len() > MOST_STEPS {
            return Err(format!(
                "the sandbox holds at most {MOST_STEPS} steps: save them, and restart"
            ));
        }
        let path = workspace.folder.path(&self.tests)?;
        if !is_test(&path) {
            return Err("the name of a test file must end in `.test.ron`".into());
        }
        workspace.project.check(&path);
        let text = workspace.project.text(&path).map(String::from);
        Ok((path, text))
    }

    /// The test file's path, and its text with these cases after its own.
    fn text_with(
        &self,
        workspace: &mut Workspace,
        name: &str,
        case: &str,
    ) -> Result<(PathBuf, String), String> {
        let ((path, text), tree) = (self.test_file(workspace)?, workspace.folder.path(&self.tree)?);
        let text =
            text.unwrap_or_else(|| format!("Tests(\n    tree: {:?},\n)\n", relative(&path, &tree)));
        with_case(&path, &text, name, case).map(|text| (path, text))
    }

    /// That text, and the file ready to run.
    fn with_cases(
        &self,
        workspace: &mut Workspace,
        name: &str,
        case: &str,
    ) -> Result<(String, Arc<TestFile>), String> {
        let ((path, text), mut trial) =
            (self.text_with(workspace, name, case)?, workspace.project.clone());
        trial.open(&path, &text);
        let file = trial.tests(&path).ok_or_else(|| {
            // A mistake in a step is in no file yet.
            let is_sound =
                workspace.project.problems(&path).iter().all(|it| !it.finding.is_error());
            match trial.problems(&path).iter().find(|it| is_sound && it.finding.is_error()) {
                Some(problem) => problem.finding.message().to_owned(),
                None => first_error(&trial, &path),
            }
        })?;
        Ok((text, file))
    }

    /// The test file with a last case of these steps.
    fn load(&self, workspace: &mut Workspace) -> Result<Arc<TestFile>, String> {
        Ok(self.with_cases(workspace, "(sandbox)", &unchecked_case(&self.steps))?.1)
    }
}

fn unchecked_case(steps: &[String]) -> String {
    case_text(steps.iter().map(String::as_str).chain([NO_EXPECTATION]))
}

/// The test files of a tree, and last a name for a new one.
fn files(workspace: &mut Workspace, params: Value) -> Reply {
    let name: String = parse(&params["tree"])?;
    let tree = workspace.folder.path(&name)?;
    workspace.project.check_all();
    let Workspace { project, folder, .. } = workspace;
    let tests = project.files().filter(|(_, kind)| *kind == FileKind::Tests).map(|it| it.0);
    let own = tests.filter(|path| tested_tree(project, path).as_ref() == Some(&tree));
    let mut names: Vec<_> = own.filter_map(|path| folder.name(path)).collect();
    let stem = name.rsplit_once('.').map_or(&*name, |it| it.0);
    let usual = format!("{stem}.test.ron");
    names.sort_by_key(|name| *name != usual);
    let mut unused = [usual].into_iter().chain((2..).map(|it| format!("{stem}_{it}.test.ron")));
    names.extend(unused.find(|name| folder.root().join(name).symlink_metadata().is_err()));
    now(names)
}

fn keep(workspace: &mut Workspace, params: Value) -> Reply {
    now(drafts::write_steps(
        &workspace.folder,
        &parse::<String>(&params["tree"])?,
        &parse(&params)?,
    )?)
}

/// Completes a value that is being typed, as the expression of a step.
fn suggest(workspace: &mut Workspace, params: Value) -> Reply {
    const MARK: &str = "(being typed)";
    let (given, blank): (Sandbox, Blank) = (parse(&params)?, parse(&params["blank"])?);
    let (path, text) =
        given.text_with(workspace, "(sandbox)", &unchecked_case(&[blank.step(MARK)]))?;
    let around = text.rsplit_once(MARK).unwrap_or_default();
    let (value, cursor): (String, _) = (parse(&params["value"])?, parse(&params["cursor"])?);
    now(suggestions(
        &workspace.folder,
        &suggest_at(&workspace.project, &path, around, &value, cursor),
    ))
}

/// Adds `actions` to the steps, and gives those and the state that they lead to.
fn run(workspace: &mut Workspace, params: Value) -> Reply {
    let (mut given, actions): (Sandbox, Vec<Action>) =
        (parse(&params)?, parse(&params["actions"])?);
    actions.iter().try_for_each(|action| action.add_to(&mut given.steps))?;
    let (file, folder) = (given.load(workspace)?, workspace.folder.clone());
    Ok(Answer::Later(Box::new(move || {
        Ok(json!({"steps": given.steps, "state": sandbox::state(&file, &folder)?}))
    })))
}

fn view(workspace: &mut Workspace, params: Value) -> Reply {
    let given: Sandbox = parse(&params)?;
    let file = given.load(workspace)?;
    let case = file.cases().len() - 1;
    run::view(workspace, Subject::Case { name: given.tests.into(), line: 1, file, case }, &params)
}

fn propose(workspace: &mut Workspace, params: Value) -> Reply {
    let given: Sandbox = parse(&params)?;
    given.test_file(workspace)?;
    // One case for each number of steps, all checked at once.
    let later = (1..=given.steps.len()).map(|count| {
        format!(",\n\"(sandbox {count})\": {}", unchecked_case(&given.steps[..count]))
    });
    let cases = unchecked_case(&[]) + &later.collect::<String>();
    let (_, file) = given.with_cases(workspace, "(sandbox)", &cases)?;
    Ok(Answer::Later(Box::new(move || sandbox::proposal(&file, &given.steps))))
}

/// Adds `lines` to the test file as a case, if that passes. Gives whether the file is on the disk:
/// one that has other unsaved edits is left for the user to save.
fn save(workspace: &mut Workspace, params: Value) -> Reply {
    let given: Sandbox = parse(&params)?;
    let (name, lines): (String, Vec<String>) = (parse(&params["name"])?, parse(&params["lines"])?);
    if name.trim().is_empty() {
        return Err("give the case a name".into());
    }
    let case = case_text(lines.iter().map(String::as_str));
    let (text, file) = given.with_cases(workspace, name.trim(), &case)?;
    sandbox::require_pass(&file)?;
    if given.test_file(workspace)?.1.is_none() {
        return now(workspace.create(&given.tests, FileKind::Tests, text).map(|()| true)?);
    }
    let had_edits = workspace.open(&given.tests)?.is_unsaved();
    workspace.change(&given.tests, text, "Add the case".into())?;
    now(!had_edits && workspace.save(&given.tests).is_ok())
}
