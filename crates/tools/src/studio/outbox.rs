//! What goes out to the pages, from any thread.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

/// Sends a message without waiting. False if the page is gone, or has fallen too far behind.
pub type Sender = Box<dyn Fn(String) -> bool + Send>;

/// The pages that are connected. Clones share them.
#[derive(Clone, Default)]
pub struct Outbox(Arc<Mutex<HashMap<u64, Sender>>>);

impl Outbox {
    fn pages(&self) -> MutexGuard<'_, HashMap<u64, Sender>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, page: u64, sender: Sender) {
        self.pages().insert(page, sender);
    }

    pub(super) fn remove(&self, page: u64) {
        self.pages().remove(&page);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pages().is_empty()
    }

    pub(super) fn send(&self, page: u64, message: impl ToString) {
        let mut pages = self.pages();
        if pages.get(&page).is_some_and(|send| !send(message.to_string())) {
            pages.remove(&page);
        }
    }

    /// Tells every page of an event.
    pub fn announce(&self, event: &str, data: Value) {
        let message = json!({"event": event, "data": data}).to_string();
        self.pages().retain(|_, send| send(message.clone()));
    }
}
