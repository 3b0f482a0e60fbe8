//! `--record`: a trace for each agent.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ronwood::tools::{Replacement, relative};
use ronwood::{AgentId, Destination};
use ronwood_arena::Simulation;

use crate::exit::Stop;
use crate::overwrite;

/// Files that may be open besides the traces.
const SPARE_FILES: u64 = 64;
/// In characters. At four bytes each, the name and its endings still fit a file system's 255.
const LONGEST_STEM: usize = 54;

/// Calls `play`, with every agent recorded if there is a `folder`, and gives the number of traces.
/// `runs` is how many simulations like this one are recorded at the same time.
///
/// A runtime completes its recordings when it is dropped, however early. So the files are owned
/// here: after a failure, each is left as a crash would leave it, and replaces nothing.
pub fn during(
    simulation: &mut Simulation,
    folder: Option<&Path>,
    runs: usize,
    play: impl FnOnce(&mut Simulation) -> Result<(), Stop>,
) -> Result<usize, Stop> {
    let traces = folder.map_or(Ok(Vec::new()), |folder| open(simulation, folder, runs))?;
    let runtime = simulation.runtime_mut();
    for Trace { agent, path, file } in &traces {
        let tree = relative(path, runtime.tree(*agent)?.path());
        let writer = Writer { path: path.clone(), file: Arc::downgrade(file) };
        runtime.record(*agent, Destination::writer(writer).tree_file(tree))?;
    }
    play(simulation)?;
    traces.iter().try_for_each(|trace| simulation.runtime_mut().stop_recording(trace.agent))?;
    let count = traces.len();
    for Trace { path, file, .. } in traces {
        let file = Arc::into_inner(file).expect("a writer holds its file only while it writes");
        let file = file.into_inner().unwrap_or_else(PoisonError::into_inner);
        file.commit().map_err(|cause| cannot_write(&path, &cause))?;
    }
    Ok(count)
}

struct Trace {
    agent: AgentId,
    path: PathBuf,
    file: Arc<Mutex<Replacement>>,
}

/// Opens every file before any is written, so that a refusal leaves none behind.
fn open(simulation: &Simulation, folder: &Path, runs: usize) -> Result<Vec<Trace>, Stop> {
    let scene = simulation.scene();
    let agents = (0..scene.actors()).filter_map(|actor| Some((actor, simulation.agent(actor)?)));
    let (agents, mut taken): (Vec<_>, _) = (agents.collect(), BTreeSet::new());
    allow_open_files(agents.len() * runs)?;
    let open = |(actor, agent)| {
        let path = folder.join(format!("{}.trace.ron", stem(scene.name(actor), &mut taken)));
        overwrite::check(&path)?;
        let file = fs::create_dir_all(folder).and_then(|()| Replacement::stream(&path));
        let file = file.map_err(|cause| cannot_write(&path, &cause))?;
        Ok(Trace { agent, path, file: Arc::new(Mutex::new(file)) })
    };
    agents.into_iter().map(open).collect()
}

fn cannot_write(path: &Path, cause: &io::Error) -> Stop {
    Stop::Problem(format!("cannot write {}: {cause}", path.display()))
}

/// The runtime's way to a [`Trace`]'s file, which fails once that is closed.
struct Writer {
    path: PathBuf,
    file: Weak<Mutex<Replacement>>,
}

impl Writer {
    fn with<T>(&self, action: impl FnOnce(&mut Replacement) -> io::Result<T>) -> io::Result<T> {
        let file = self.file.upgrade().ok_or(io::ErrorKind::BrokenPipe)?;
        let done = action(&mut file.lock().unwrap_or_else(PoisonError::into_inner));
        done.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
        })
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(Write::flush)
    }
}

/// Every trace stays open for the whole run, and some systems start out allowing only 256 files.
fn allow_open_files(traces: usize) -> Result<(), Stop> {
    let needed = traces as u64 + SPARE_FILES;
    match rlimit::increase_nofile_limit(needed) {
        Ok(limit) if limit < needed => Err(Stop::Problem(format!(
            "cannot record {traces} agents at once: the system's limit of open files is {limit}"
        ))),
        _ => Ok(()),
    }
}

/// A file name for an actor that every system accepts, and that none confuses with one in `taken`.
fn stem(name: &str, taken: &mut BTreeSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let mut plain: String =
        name.trim_start_matches('-').chars().take(LONGEST_STEM).map(safe).collect();
    // Windows keeps these for devices, whatever follows the dot.
    let device = plain.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    if plain.is_empty() || matches!(&*device, "con" | "prn" | "aux" | "nul" | "com" | "lpt") {
        plain.push('_');
    }
    let (mut stem, mut copies) = (plain.clone(), 1);
    while !taken.insert(stem.to_lowercase()) {
        copies += 1;
        stem = format!("{plain}~{copies}");
    }
    stem
}
