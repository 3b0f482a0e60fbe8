//! The lossless syntax tree, and the analysis that is built on it.

mod agreement;
mod recovery;
mod samples;
