//! Running test cases, on a thread of their own so that the server goes on answering.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, RequestId, ResponseError};
use lsp_types::notification::{LogMessage, ShowMessage};
use lsp_types::{ExecuteCommandParams, LogMessageParams, MessageType, ShowMessageParams, Url};
use ronwood_tools::editing::{CaseResults, run_cases};
use serde_json::{Value, json};

use super::documents::{Documents, path_of};
use super::transport::{error, fault, notify, params, refusal};
use crate::output::count;

/// Its arguments are a test file's URI and, unless all are to run, the name of a case.
pub const RUN_COMMAND: &str = "ronwood.runCase";

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// A run that is under way. Dropping it stops the run.
pub struct Run {
    pub id: RequestId,
    is_stopped: Arc<AtomicBool>,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

/// A run that has ended.
pub struct Ran {
    pub id: RequestId,
    pub path: PathBuf,
    /// `None` if all were run.
    pub case: Option<String>,
    pub results: Result<CaseResults, ResponseError>,
}

impl Run {
    /// Runs the text as it is now, and gives the results to `done`.
    pub fn start(
        documents: &mut Documents,
        id: RequestId,
        given: Value,
        done: impl FnOnce(Ran) + Send + 'static,
    ) -> Result<Self, ResponseError> {
        let ExecuteCommandParams { command, arguments, .. } = params(given)?;
        if command != RUN_COMMAND {
            return Err(error(ErrorCode::InvalidParams, format!("unknown command `{command}`")));
        }
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or_default();
        let (path, case) =
            (path_of(&params::<Url>(argument(0))?), params::<Option<String>>(argument(1))?);
        documents.search_now();
        let file = documents.project.tests(&path).ok_or_else(|| {
            refusal("nothing can run: this is no test file, or it or its tree has errors")
        })?;
        let is_known = |case: &str| file.cases().chain(file.properties()).any(|it| it == case);
        if let Some(case) = case.as_ref().filter(|case| !is_known(case)) {
            return Err(refusal(format!("there is no case `{case}`")));
        }
        let run = Self { id: id.clone(), is_stopped: Arc::default() };
        let (is_stopped, start) = (run.is_stopped.clone(), Instant::now());
        std::thread::spawn(move || {
            let must_stop = || is_stopped.load(Ordering::Relaxed) || start.elapsed() > TIME_LIMIT;
            let results =
                catch_unwind(AssertUnwindSafe(|| run_cases(&file, case.as_deref(), must_stop)));
            let results = results.map_or(Err(fault()), |it| it.map_err(|it| refusal(it.message())));
            done(Ran { id, path, case, results });
        });
        Ok(run)
    }
}

/// Shows the results to the author, and gives the command's answer.
pub fn report(case: Option<&str>, results: &CaseResults) -> Value {
    let CaseResults { passed, failures, stopped } = results;
    let mut message = match case {
        Some(case) if *passed == 1 && failures.is_empty() => format!("`{case}` passed"),
        _ => format!("{} passed", count(*passed, "case")),
    };
    if let [first, ..] = &failures[..] {
        let (expected, happened) = (&first.expected, &first.happened);
        let step = format!("{}: expected {expected}, but {happened}", first.step.message());
        message = match passed + failures.len() {
            1 => step,
            _ => format!("{message}, {} failed; {step}", failures.len()),
        };
    }
    if let Some(case) = stopped {
        let seconds = TIME_LIMIT.as_secs();
        message += &format!("; `{case}` was stopped after {seconds} s: run it with `ronwood test`");
    }
    let is_well = failures.is_empty() && stopped.is_none();
    let typ = if is_well { MessageType::INFO } else { MessageType::ERROR };
    let reports: Vec<_> = failures.iter().map(ToString::to_string).collect();
    for message in reports.iter().cloned() {
        notify::<LogMessage>(LogMessageParams { typ, message });
    }
    notify::<ShowMessage>(ShowMessageParams { typ, message: message.clone() });
    json!({"passed": passed, "failures": reports, "stopped": stopped, "message": message})
}
