//! Recording a trace for each agent of a simulation.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ronwood::tools::{Replacement, relative};
use ronwood::{AgentId, Destination};
use ronwood_arena::Simulation;

use super::trace_names::unique_stem;
use crate::error::ToolError;

/// Files that may be open besides the traces.
const SPARE_FILES: u64 = 64;

/// Calls `play`, with every agent recorded if there is a `folder`, and gives the number of traces.
/// `runs` is how many simulations like this one are recorded at the same time.
///
/// A runtime completes its recordings when it is dropped, however early. So the files are owned
/// here: after a failure, each is left as a crash would leave it, and replaces nothing.
pub fn during<E: From<ToolError> + From<ronwood::Error>>(
    simulation: &mut Simulation,
    folder: Option<&Path>,
    runs: usize,
    check_output: fn(&Path) -> Result<(), E>,
    play: impl FnOnce(&mut Simulation) -> Result<(), E>,
) -> Result<usize, E> {
    let traces =
        folder.map_or(Ok(Vec::new()), |folder| open(simulation, folder, runs, check_output))?;
    record(simulation, traces, play)
}

fn record<E: From<ToolError> + From<ronwood::Error>>(
    simulation: &mut Simulation,
    traces: Vec<OpenTrace>,
    play: impl FnOnce(&mut Simulation) -> Result<(), E>,
) -> Result<usize, E> {
    let runtime = simulation.runtime_mut();
    for OpenTrace { agent, path, file } in &traces {
        let tree = relative(path, runtime.tree(*agent)?.path());
        let writer = WeakWriter { path: path.clone(), file: Arc::downgrade(file) };
        runtime.record(*agent, Destination::writer(writer).tree_file(tree))?;
    }
    play(simulation)?;
    traces.iter().try_for_each(|trace| simulation.runtime_mut().stop_recording(trace.agent))?;
    let count = traces.len();
    for OpenTrace { path, file, .. } in traces {
        let file = Arc::into_inner(file).expect("a writer holds its file only while it writes");
        let file = file.into_inner().unwrap_or_else(PoisonError::into_inner);
        file.commit().map_err(|cause| ToolError::write(&path, cause))?;
    }
    Ok(count)
}

struct OpenTrace {
    agent: AgentId,
    path: PathBuf,
    file: Arc<Mutex<Replacement>>,
}

/// Opens every file before any is written, so that a refusal leaves none behind.
fn open<E: From<ToolError>>(
    simulation: &Simulation,
    folder: &Path,
    runs: usize,
    check_output: fn(&Path) -> Result<(), E>,
) -> Result<Vec<OpenTrace>, E> {
    let scene = simulation.scene();
    let agents = (0..scene.actors()).filter_map(|actor| Some((actor, simulation.agent(actor)?)));
    let (agents, mut taken): (Vec<_>, _) = (agents.collect(), BTreeSet::new());
    allow_open_files(agents.len() * runs)?;
    let open = |(actor, agent)| {
        let path = folder.join(format!("{}.trace.ron", unique_stem(scene.name(actor), &mut taken)));
        check_output(&path)?;
        let file = fs::create_dir_all(folder).and_then(|()| Replacement::stream(&path));
        let file = file.map_err(|cause| ToolError::write(&path, cause))?;
        Ok(OpenTrace { agent, path, file: Arc::new(Mutex::new(file)) })
    };
    agents.into_iter().map(open).collect()
}

/// Writes to a [`OpenTrace`]'s file, and fails once that is closed.
struct WeakWriter {
    path: PathBuf,
    file: Weak<Mutex<Replacement>>,
}

impl WeakWriter {
    fn with<T>(&self, action: impl FnOnce(&mut Replacement) -> io::Result<T>) -> io::Result<T> {
        let file = self.file.upgrade().ok_or(io::ErrorKind::BrokenPipe)?;
        let done = action(&mut file.lock().unwrap_or_else(PoisonError::into_inner));
        done.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
        })
    }
}

impl Write for WeakWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(Write::flush)
    }
}

/// Every trace stays open for the whole run, and some systems start out allowing only 256 files.
fn allow_open_files(traces: usize) -> Result<(), ToolError> {
    let needed = traces as u64 + SPARE_FILES;
    match rlimit::increase_nofile_limit(needed) {
        Ok(limit) if limit < needed => Err(ToolError::TooManyTraces { traces, limit }),
        _ => Ok(()),
    }
}
