//! The inputs that an agent's next tick will see.

use std::collections::BTreeMap;

use ronwood::tools::KeyId;
use ronwood::{Observation, Text};

use crate::explain::{KeyWriter, Note, Topic, input_notes};

#[derive(Default)]
pub struct Waiting {
    /// Each key's last write: the writer and the value.
    pub keys: BTreeMap<KeyId, (KeyWriter, Text)>,
    pub events: Vec<Text>,
    /// How many inputs have been read.
    count: usize,
}

impl Waiting {
    /// `inputs` are all since the last tick. Only the new ones are read, since a paused game may
    /// write keys for as long as it likes.
    pub fn update(&mut self, inputs: &[Observation]) {
        for Note { topic, text } in input_notes(&inputs[self.count..]) {
            match topic {
                Topic::Key(key, writer) => drop(self.keys.insert(key, (writer, text))),
                _ => self.events.push(text),
            }
        }
        self.count = inputs.len();
    }
}
