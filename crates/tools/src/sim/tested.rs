//! Scenes as tests: finding those that have `expect`, running them, and viewing those that failed.

use std::path::Path;

use ronwood::tools::{
    KnownTasks, Report, Source, Span, Syntax, all_observations, has_ending, nearest,
};
use ronwood::{Error, Observation, Tree};
use ronwood_arena::{Scene, Simulation};

use super::summary::Unstubbed;
use crate::FileKind;
use crate::expectations::ExpectationResult;
use crate::view::{SceneViewBuilder, View};

/// What came of a scene that loaded.
pub struct TestedScene {
    /// The scene.
    pub scene: Scene,
    /// What came of each expectation.
    pub expectations: Vec<ExpectationResult>,
    /// The game's tasks that were left without a stub.
    pub unstubbed: Vec<Unstubbed>,
}

impl TestedScene {
    /// How many expectations broke.
    pub fn broken(&self) -> usize {
        self.expectations.iter().filter(|it| it.is_broken()).count()
    }
}

/// Gets the tree of an agent, and what the agent has done.
type Observer<'a> = &'a mut dyn FnMut(&Tree, &[Observation]);

/// `None` if the file is no scene, and else whether it has `expect`. A damaged or misspelt `expect`
/// counts, so that the mistake is reported and no test is skipped in silence.
pub fn has_expect(path: &Path) -> Option<bool> {
    (has_ending(path, ".ron") && FileKind::of(path)? == FileKind::Scene).then_some(())?;
    let source = Source::read(path).ok()?;
    Some(match Syntax::parse(&source) {
        Ok(file) => {
            let is_expect =
                |name: &str| name.starts_with("expect") || nearest(name, ["expect"]).is_some();
            file.fields().iter().any(|(name, _)| is_expect(&name.text))
        }
        Err(_) => {
            source.text().lines().any(|it| it.split("//").take(1).any(|it| it.contains("expect")))
        }
    })
}

/// Runs a scene with its own seed and time limit. One that expects nothing is an error.
pub fn test_scene(
    path: &Path,
    tasks: &KnownTasks,
    observer: Option<Observer<'_>>,
) -> Result<TestedScene, Error> {
    let scene = Scene::load_with(path, tasks)?;
    if scene.expectations().is_empty() {
        let mut report = Report::default();
        let help = "give it `expect: [...]`, or run it with `ronwood sim`".to_owned();
        let message = "this scene has no expectation to test";
        report.error(&Source::read(path)?, Span::default(), message, Some(help));
        report.finish()?;
    }
    play_scene(scene, observer, &|| {})
}

/// Runs a scene that has been loaded, whether it expects anything or not.
pub(crate) fn play_scene(
    scene: Scene,
    mut observer: Option<Observer<'_>>,
    after_step: &dyn Fn(),
) -> Result<TestedScene, Error> {
    let mut simulation = Simulation::new(&scene, scene.seed())?;
    for actor in (0..scene.actors()).filter(|_| observer.is_some()) {
        if let Some(agent) = simulation.agent(actor) {
            simulation.runtime_mut().observe(agent, true)?;
        }
    }
    while simulation.outcome().is_none() {
        simulation.step()?;
        after_step();
        if let Some(observer) = &mut observer {
            let observations = all_observations(simulation.runtime_mut());
            for seen in observations.chunk_by(|a, b| a.agent() == b.agent()) {
                observer(simulation.runtime().tree(seen[0].agent())?, seen);
            }
        }
    }
    let (expectations, unstubbed) =
        (ExpectationResult::all(&simulation), Unstubbed::all(&simulation));
    Ok(TestedScene { scene, expectations, unstubbed })
}

/// Adds scenes that failed to the view of the other failed tests. A page has one level, so only a
/// scene that is the sole failure is shown whole. Otherwise each gives the actors that failed.
pub fn view_failures(mut others: View, failed: &[(&Path, &Scene)]) -> Result<View, Error> {
    for &(path, scene) in failed {
        let view = scene_view(path, scene, &|| {})?;
        if others.is_empty() && failed.len() == 1 {
            return Ok(view);
        }
        others.add_failures_of(path, view);
    }
    Ok(others)
}

/// Runs a scene with its own seed and time limit, for a view.
pub(crate) fn scene_view(path: &Path, scene: &Scene, after_step: &dyn Fn()) -> Result<View, Error> {
    let mut simulation = Simulation::new(scene, scene.seed())?;
    let mut builder = SceneViewBuilder::new(path, scene.seed(), &mut simulation)?;
    while simulation.outcome().is_none() {
        simulation.step()?;
        after_step();
        builder.add_step(&mut simulation);
    }
    Ok(builder.finish(&simulation))
}
