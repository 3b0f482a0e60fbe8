//! Changing RON text an element at a time. Nothing here knows what a tree is.

pub(crate) mod arguments;
pub(crate) mod brackets;
pub(crate) mod comments;
pub(crate) mod draft;
pub(crate) mod lines;
pub(crate) mod piece;
pub(crate) mod tidy;
