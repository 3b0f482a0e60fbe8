//! What all requests have in common.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::studio::history::Label;
use crate::studio::workspace::Workspace;

/// An error is one sentence for the user.
pub type Reply = Result<Answer, String>;
pub type Handler = fn(&mut Workspace, Value) -> Reply;

pub enum Answer {
    /// The result as JSON. Building a `Value` of a large tree costs more than describing it.
    Now(String),
    /// Slow work, which gets a thread of its own so that editing goes on.
    Later(Box<dyn FnOnce() -> Result<Value, String> + Send>),
}

pub fn now(result: impl Serialize) -> Reply {
    serde_json::to_string(&result).map(Answer::Now).map_err(|cause| cause.to_string())
}

pub fn parse<T: DeserializeOwned>(params: &Value) -> Result<T, String> {
    T::deserialize(params).map_err(|cause| format!("the request is malformed: {cause}"))
}

/// The document that a request is about, as the page saw it.
#[derive(Deserialize)]
pub struct Target {
    pub path: String,
    pub version: u64,
    /// For a request that changes it: see [`Label`].
    #[serde(default)]
    label: String,
    merge: Option<String>,
}

impl Target {
    /// With the document's path in the analysis. Refused if the text has changed since.
    pub fn of(workspace: &Workspace, params: &Value) -> Result<(Self, PathBuf), String> {
        let target: Self = parse(params)?;
        let path = workspace.current(&target.path, target.version)?.path.clone();
        Ok((target, path))
    }

    pub fn label(&self) -> Label {
        Label { text: self.label.clone(), merge: self.merge.clone(), group: None }
    }
}
