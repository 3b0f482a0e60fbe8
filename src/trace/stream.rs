//! Following a trace while it is being written, and reading or cutting a part out of it.

use std::io::{self, Read};
use std::path::Path;

use super::player::{Player, ReplayEvent};
use super::reader::{Header, TraceReader, TraceSource};
use super::tasks::ReplayTasks;
use super::writer::TraceWriter;
use crate::error::Result;
use crate::runtime::AgentRef;
use crate::signature::Signatures;

/// Replays `input` on the trees that it carries, a line at a time as they come, until it ends.
/// `follower` also gets each [`ReplayEvent::Line`]. Errors call the trace `name`.
pub fn follow_stream(
    name: &str,
    input: impl Read + 'static,
    follower: &mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
) -> Result<()> {
    let source = TraceSource { path: name.into(), bytes: None };
    let (reader, Header { version, tree, tasks }) = TraceReader::over(&source, Box::new(input))?;
    let tasks = ReplayTasks::new(tasks, &Signatures::new());
    let mut player = Player::new(reader, version, &tasks, None, follower);
    player.play(Path::new(&tree), Player::tell_line).map(drop)
}

/// The path of a trace's tree, as it is written there. Only the beginning of the file is read.
pub fn tree_of_trace(trace: &Path) -> Result<String> {
    Ok(TraceReader::open(&TraceSource { path: trace.into(), bytes: None })?.1.tree)
}

/// The first line of a trace that finds its tree at this path.
pub fn trace_header(tree: &str) -> io::Result<String> {
    let mut text = Vec::new();
    TraceWriter::header(tree.into())?.flush(&mut text)?;
    String::from_utf8(text).map_err(io::Error::other)
}

/// The `Source` lines and the `State` line with which a trace of an agent would begin now.
pub fn trace_beginning(current: AgentRef<'_>) -> io::Result<String> {
    let (mut writer, mut text) = (TraceWriter::header(String::new())?, Vec::new());
    writer.flush(&mut io::sink())?;
    writer.state(current, None)?;
    writer.flush(&mut text)?;
    String::from_utf8(text).map_err(io::Error::other)
}
