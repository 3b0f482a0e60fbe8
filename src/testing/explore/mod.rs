//! Searching for the steps that break a test file's properties.
//!
//! A run goes back to a checkpoint (`corpus`), and plays (`player`) random moves (`generate`) with
//! values that suit the tree (`survey`, `values`). Wherever it sees something new (`features`), it
//! leaves a checkpoint for later runs. A script that shows a fault is cut down (`shrink`), written
//! as a case (`script`) and run as any case is, before it is reported (`report`).
//!
//! A result depends on the file, the seed and the number of runs alone.
#![cfg_attr(not(feature = "unstable-tools"), allow(dead_code, reason = "only tools read reports"))]

mod corpus;
mod features;
mod generate;
mod player;
mod random;
pub(crate) mod report;
mod script;
pub(crate) mod search;
mod shrink;
mod steady;
mod survey;
mod values;
