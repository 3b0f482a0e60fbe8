//! The scenes of a test run. Each counts as one case.

use std::path::{Path, PathBuf};

use ronwood::Error;
use ronwood::tools::KnownTasks;
use ronwood_arena::Scene;
use ronwood_tools::coverage::{TreeCoverage, test_scene_counted};
use ronwood_tools::sim::{TestedScene, test_scene};

use crate::exit::Stop;
use crate::expectations;
use crate::output::{Output, count};
use crate::progress::Progress;

pub struct SceneTests<'a>(Vec<(&'a Path, Result<TestedScene, Error>)>);

impl<'a> SceneTests<'a> {
    /// With `is_counted`, it also gives the counts of the trees that ran.
    pub fn run(
        paths: &'a [PathBuf],
        tasks: &KnownTasks,
        is_counted: bool,
    ) -> (Self, Vec<TreeCoverage>) {
        let results = Progress::map("simulating", paths, |path| match is_counted {
            true => test_scene_counted(path, tasks),
            false => (test_scene(path, tasks, None), Vec::new()),
        });
        let (results, counts): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let results = paths.iter().map(PathBuf::as_path).zip(results).collect();
        (Self(results), counts.into_iter().flatten().collect())
    }

    fn ran(&self) -> impl Iterator<Item = (&'a Path, &TestedScene)> {
        self.0.iter().filter_map(|(path, result)| Some((*path, result.as_ref().ok()?)))
    }

    pub fn passed(&self) -> usize {
        self.ran().filter(|(_, ran)| ran.broken() == 0).count()
    }

    pub fn failed(&self) -> Vec<(&'a Path, &Scene)> {
        self.ran()
            .filter(|(_, ran)| ran.broken() > 0)
            .map(|(path, ran)| (path, &ran.scene))
            .collect()
    }

    /// Those that did not load.
    pub fn errors(&self) -> impl Iterator<Item = (&'a Path, &Error)> {
        self.0.iter().filter_map(|(path, result)| Some((*path, result.as_ref().err()?)))
    }

    /// A line for each scene.
    pub fn print_list(&self, out: &mut Output) -> Result<(), Stop> {
        self.0.iter().try_for_each(|(path, result)| {
            let Ok(ran) = result else {
                return out.mark(false, format_args!("{} (did not load)", path.display()));
            };
            let mut note = count(ran.expectations.len(), "expectation");
            if ran.broken() > 0 {
                note = format!("{} of {note}", ran.broken());
            }
            if !ran.unstubbed.is_empty() {
                note +=
                    &format!("; without a stub: {}", expectations::unstubbed_list(&ran.unstubbed));
            }
            out.mark(ran.broken() == 0, format_args!("{} ({note})", path.display()))
        })
    }

    /// The expectations that held with a warning, and those that broke.
    pub fn print_reports(&self, out: &mut Output) -> Result<(), Stop> {
        self.ran().try_for_each(|(_, ran)| {
            let held = ran.expectations.iter().filter(|it| !it.is_broken());
            held.filter_map(|it| it.diagnostic())
                .try_for_each(|warning| out.diagnostic(&warning))?;
            expectations::print_broken(&ran.expectations, out)
        })
    }
}
