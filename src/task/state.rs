//! A task's `State` as text, whatever the snapshot's own format.
//!
//! Both forms describe themselves, so a save game outlives a new field with a serde default. RON is
//! the usual one, and the only one in snapshots of version 1. It has no 128-bit numbers or
//! free-form field names, and misreads some untagged enums: such a state is MessagePack, in
//! hexadecimal. MessagePack alone would not do, since it reads `Some(None)` back as `None`.

use std::any::Any;
use std::fmt::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::digest::{Lists, digest};
use crate::engine::TaskState;

/// No RON text begins with this.
const PACKED: &str = "msgpack:";

/// As deep as RON nests by default.
const DEPTH_LIMIT: usize = 128;

/// Reads back what [`TaskState::save`] wrote.
pub(crate) type LoadState = fn(&str) -> Result<Box<dyn TaskState>, String>;

pub(super) trait SerdeState:
    Clone + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<S: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> SerdeState for S {}

#[derive(Clone)]
pub(super) struct Boxed<S>(pub S);

impl<S: SerdeState> TaskState for Boxed<S> {
    fn boxed_clone(&self) -> Box<dyn TaskState> {
        Box::new(self.clone())
    }

    fn clone_onto(&self, target: &mut Box<dyn TaskState>) {
        match (&mut **target as &mut dyn Any).downcast_mut::<Self>() {
            Some(Self(state)) => state.clone_from(&self.0),
            None => *target = self.boxed_clone(),
        }
    }

    fn digest(&self) -> Result<u64, String> {
        digest(&self.0, Lists::Ordered).map_err(|refusal| refusal.0)
    }

    fn save(&self) -> Result<String, String> {
        verified(&self.0, as_ron).or_else(|_| verified(&self.0, as_packed))
    }
}

pub(super) fn load<S: SerdeState>(text: &str) -> Result<Box<dyn TaskState>, String> {
    Ok(Box::new(Boxed(read::<S>(text)?)))
}

fn as_ron<S: SerdeState>(state: &S) -> Result<String, String> {
    ron::to_string(state).map_err(|cause| cause.to_string())
}

fn as_packed<S: SerdeState>(state: &S) -> Result<String, String> {
    let bytes = rmp_serde::to_vec_named(state).map_err(|cause| cause.to_string())?;
    Ok(bytes.iter().fold(PACKED.to_owned(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    }))
}

fn read<S: SerdeState>(text: &str) -> Result<S, String> {
    let Some(digits) = text.strip_prefix(PACKED) else {
        return ron::from_str(text).map_err(|cause| cause.code.to_string());
    };
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Option<Vec<u8>> = (0..digits.len()).step_by(2).map(byte).collect();
    let bytes = bytes.ok_or("it is not hexadecimal")?;
    let mut reader = rmp_serde::Deserializer::from_read_ref(&bytes);
    reader.set_max_depth(DEPTH_LIMIT);
    S::deserialize(&mut reader).map_err(|cause| cause.to_string())
}

/// The text that `write` gives, if it reads back as the same state.
fn verified<S: SerdeState>(
    state: &S,
    write: fn(&S) -> Result<String, String>,
) -> Result<String, String> {
    let text = write(state)?;
    let copy = read(&text).map_err(|cause| format!("it does not read back: {cause}"))?;
    // A hash set's copy has its elements in another order.
    let contents = |state: &S| digest(state, Lists::Unordered).map_err(|refusal| refusal.0);
    if contents(&copy)? != contents(state)? {
        return Err("it reads back as another value".into());
    }
    Ok(text)
}
