//! Changing RON text an element at a time. Nothing here knows what a tree is.

pub(super) mod arguments;
pub(super) mod brackets;
pub(super) mod comments;
pub(super) mod draft;
pub(super) mod lines;
pub(super) mod piece;
pub(super) mod tidy;
