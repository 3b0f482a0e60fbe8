//! Running tests, searches and scenes, and viewing what has run.

use std::path::Path;

use serde_json::{Value, json};

use super::request::{Answer, Handler, Reply, now, parse};
use crate::FileKind;
use crate::analysis::Project;
use crate::editing::with_case;
use crate::studio::trying::Subject;
use crate::studio::trying::outcome::Runner;
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("run/list", list),
    ("run/file", file),
    ("run/view", |workspace, params| {
        view(workspace, workspace.runs.subject(parse(&params["subject"])?)?, &params)
    }),
    ("run/keep", keep),
    ("run/stop", |workspace, params| {
        workspace.runs.stop(&parse::<String>(&params["run"])?);
        now(())
    }),
];

/// The file itself if it can be run, or else those that use it. With no `path`, the whole project's.
fn list(workspace: &mut Workspace, params: Value) -> Reply {
    let (name, explore): (Option<String>, bool) =
        (parse(&params["path"])?, parse(&params["explore"])?);
    let path = name.map(|name| workspace.folder.path(&name)).transpose()?;
    let project = &mut workspace.project;
    project.check_all();
    let all = project.files().filter(|(_, kind)| matches!(kind, FileKind::Tests | FileKind::Scene));
    let mut all: Vec<_> = all.map(|(path, kind)| (path.to_owned(), kind)).collect();
    let is_itself = all.iter().any(|it| Some(&it.0) == path.as_ref());
    if let Some(path) = &path {
        let related = project.related(path);
        all.retain(|it| if is_itself { it.0 == *path } else { related.contains(&*it.0) });
    }
    // One with errors stays, so that the user hears of them.
    all.retain(|(path, kind)| match kind {
        FileKind::Tests => !explore || project.tests(path).is_none_or(|it| it.is_explorable()),
        _ if explore => false,
        _ => is_itself || project.scene(path).is_none_or(|it| !it.expectations().is_empty()),
    });
    all.sort_by_key(|it| it.1 == FileKind::Scene);
    now(all.iter().filter_map(|it| workspace.folder.name(&it.0)).collect::<Vec<_>>())
}

/// Why a file that has been checked cannot be run.
pub fn first_error(project: &Project, path: &Path) -> String {
    project
        .first_error(path)
        .unwrap_or_else(|| format!("`{}` is neither a test file nor a scene", path.display()))
}

fn file(workspace: &mut Workspace, params: Value) -> Reply {
    let (name, explore): (String, bool) = (parse(&params["path"])?, parse(&params["explore"])?);
    let (path, project) = (workspace.folder.path(&name)?, &mut workspace.project);
    let (tests, scene) = (project.tests(&path), project.scene(&path));
    let refusal = first_error(project, &path);
    let (folder, runs) = (workspace.folder.clone(), workspace.runs.clone());
    let must_stop = runs.begin(parse(&params["run"])?);
    Ok(Answer::Later(Box::new(move || {
        let runner = Runner { name, folder, runs, must_stop: &must_stop };
        let outcome = match (tests, scene) {
            (Some(tests), _) if explore => runner.explore(&tests),
            (Some(tests), _) => runner.tests(&tests),
            (_, Some(scene)) => runner.scene(&scene),
            _ => return Err(refusal),
        };
        Ok(json!(outcome.map_err(|error| error.message().to_owned())?))
    })))
}

/// Gives the number of the viewer's page, or null if the run was stopped.
pub fn view(workspace: &Workspace, subject: Subject, params: &Value) -> Reply {
    let (folder, runs) = (workspace.folder.clone(), workspace.runs.clone());
    let must_stop = runs.begin(parse(&params["run"])?);
    Ok(Answer::Later(Box::new(move || Ok(json!(runs.view(&subject, &folder, &must_stop)?)))))
}

/// Adds a case that a search has found to its test file.
fn keep(workspace: &mut Workspace, params: Value) -> Reply {
    let Subject::Found { name, found, .. } = workspace.runs.subject(parse(&params["subject"])?)?
    else {
        return Err("no search has found that case".into());
    };
    let file = name.to_string_lossy();
    let text =
        with_case(&name, workspace.open(&file)?.text(), &found.property, &found.indented(""))?;
    now(workspace.change(&file, text, "Add the case".into())?)
}
