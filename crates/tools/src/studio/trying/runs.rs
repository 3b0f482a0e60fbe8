//! What the server keeps of runs: a way to stop each, a way to run it again, and the viewer's pages.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use ronwood::Replay;
use ronwood::tools::{FoundCase, TestFile};
use ronwood_arena::Scene;

use crate::sim::scene_view;
use crate::stop::stoppable;
use crate::studio::folder::Folder;
use crate::view::{case_view, trace_view};

const MOST_SUBJECTS: usize = 10_000;
const MOST_PAGES: usize = 4;

/// Something that has run, as it was then. Each has its file's name for the user.
#[derive(Clone)]
pub enum Subject {
    /// With the line of the step that failed.
    Case {
        name: PathBuf,
        line: usize,
        file: Arc<TestFile>,
        case: usize,
    },
    /// A case that breaks the property in that line.
    Found {
        name: PathBuf,
        line: usize,
        file: Arc<TestFile>,
        found: FoundCase,
    },
    Scene {
        name: PathBuf,
        scene: Scene,
    },
    /// What an agent of a running game has done.
    Trace {
        name: String,
        trace: Replay,
    },
}

/// Clones share everything.
#[derive(Clone, Default)]
pub struct Runs(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    /// By the name that a page has given its run.
    stops: HashMap<String, Weak<AtomicBool>>,
    subjects: VecDeque<(u64, Subject)>,
    pages: VecDeque<(u64, Vec<u8>)>,
    last_number: u64,
}

impl Runs {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives a function that says whether the run has been stopped.
    pub fn begin(&self, run: String) -> impl Fn() -> bool + Send + Sync + use<> {
        let (mut kept, is_stopped) = (self.kept(), Arc::new(AtomicBool::new(false)));
        kept.stops.retain(|_, it| it.strong_count() > 0);
        kept.stops.insert(run, Arc::downgrade(&is_stopped));
        move || is_stopped.load(Ordering::Relaxed)
    }

    pub fn stop(&self, run: &str) {
        if let Some(is_stopped) = self.kept().stops.get(run).and_then(Weak::upgrade) {
            is_stopped.store(true, Ordering::Relaxed);
        }
    }

    /// Gives the number by which a page asks for it.
    pub fn keep(&self, subject: Subject) -> u64 {
        let Kept { subjects, last_number, .. } = &mut *self.kept();
        push(subjects, last_number, subject, MOST_SUBJECTS)
    }

    pub fn subject(&self, number: u64) -> Result<Subject, String> {
        find(&self.kept().subjects, number).ok_or_else(|| "that run is gone: run it again".into())
    }

    /// Runs it again for the viewer, and gives the number of the page. `None` if it was stopped.
    pub fn view(
        &self,
        of: &Subject,
        folder: &Folder,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<u64>, String> {
        let view = stoppable(must_stop, |check| match of {
            Subject::Case { name, line, file, case } => {
                case_view((name, *line), file, *case, check)
            }
            Subject::Found { name, line, file, found } => {
                case_view((name, *line), &file.with_case(found)?, 0, check)
            }
            Subject::Scene { name, scene } => scene_view(name, scene, check),
            Subject::Trace { name, trace } => trace_view(name, trace, check),
        });
        let Some(view) = view else { return Ok(None) };
        let (mut view, mut page) = (view.map_err(|error| error.message().to_owned())?, Vec::new());
        view.failure_messages().for_each(|message| *message = folder.shorten(message));
        view.write(&mut page).map_err(|cause| cause.to_string())?;
        let Kept { pages, last_number, .. } = &mut *self.kept();
        Ok(Some(push(pages, last_number, page, MOST_PAGES)))
    }

    pub fn page(&self, number: u64) -> Option<Vec<u8>> {
        find(&self.kept().pages, number)
    }
}

fn push<T>(items: &mut VecDeque<(u64, T)>, last_number: &mut u64, item: T, most: usize) -> u64 {
    if items.len() == most {
        items.pop_front();
    }
    *last_number += 1;
    items.push_back((*last_number, item));
    *last_number
}

fn find<T: Clone>(items: &VecDeque<(u64, T)>, number: u64) -> Option<T> {
    items.iter().find(|it| it.0 == number).map(|it| it.1.clone())
}
