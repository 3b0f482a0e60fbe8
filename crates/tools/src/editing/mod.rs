//! What an editor does with a [`Project`](crate::analysis::Project): completion, help, navigation,
//! renaming and the rest.
//!
//! These functions know no protocol. They take and give byte offsets, take any offset, and change
//! no text: a change is a list of [`Edit`]s. They hold no copy of the language either. They ask the
//! checker, on a clone of the project where they need to try something.
//!
//! ```
//! use std::path::Path;
//! use ronwood_tools::{analysis::Project, editing};
//!
//! let (path, text) = (Path::new("dog.ron"), r#"Tree(blackboard: {"hp": Int}, root: Check("hp > 0"))"#);
//! let mut project = Project::new(|_| Err(std::io::ErrorKind::NotFound.into()));
//! project.open(path, text);
//! let edits = editing::rename(&mut project, path, text.find("hp").unwrap(), "life").unwrap();
//! assert_eq!(editing::apply(text, &edits), text.replace("hp", "life"));
//! ```

mod cases;
mod colours;
mod completion;
mod cursor;
mod declare;
mod describe;
mod edit;
pub(crate) mod elements;
mod expression;
mod fixes;
mod folding;
mod hover;
mod insert;
mod manual;
mod navigation;
mod new_case;
mod offer;
mod operands;
mod outline;
mod rename;
mod signature;
pub(crate) mod text;

pub(crate) use cases::run_observed_cases;
pub use cases::{Case, CaseResults, cases, failure_problem, run_cases};
pub use colours::{Colour, colours};
pub use completion::completions;
pub use edit::{Edit, apply};
pub use fixes::{Fix, fixes};
pub use folding::{Fold, folds};
pub use hover::{Hover, hover};
pub use navigation::{Location, definitions, highlights, references, search};
pub(crate) use new_case::{tested_tree, with_case};
pub use offer::{Completion, CompletionKind, Piece};
pub use outline::{OutlineItem, OutlineKind, outline};
pub(crate) use rename::check_name;
pub use rename::{rename, renamed_range};
pub use signature::{SignatureHelp, signature_help};
