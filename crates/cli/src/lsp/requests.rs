//! What the server can do, and its answer to each request.

use lsp_server::{ErrorCode, Request, ResponseError};
use serde_json::{Value, json};

use super::transport::error;

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

pub fn answer(request: Request) -> Result<Value, ResponseError> {
    Err(error(ErrorCode::MethodNotFound, format!("unknown request `{}`", request.method)))
}
