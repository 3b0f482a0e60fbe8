//! A tree file as a picture shows it, and the edits that are made to it there.
//!
//! The text stays the truth: [`describe`] reads it as written, with all its mistakes, and [`apply`]
//! gives a new text in which only the edit's own lines differ. Neither knows a protocol or a file
//! system, and what they know of nodes comes from the table and the tasks.
//!
//! ```
//! use std::path::Path;
//! use ronwood_tools::analysis::Project;
//! use ronwood_tools::structure::{self, Place, TreeEdit};
//!
//! let path = Path::new("dog.ron");
//! let mut project = Project::new(|_| Err(std::io::ErrorKind::NotFound.into()));
//! project.open(path, "Tree(root: Race([Idle]))\n");
//! let idle = structure::describe(&mut project, path).unwrap().nodes[1].id.clone();
//! let edit = TreeEdit::Add { ron: "Wait(1)".into(), place: Place::before(idle) };
//! let edited = structure::apply(&mut project, path, &edit).unwrap();
//! assert_eq!(edited.text, "Tree(root: Race([Wait(1), Idle]))\n");
//! ```

mod declarations;
mod describe;
mod edit;
mod forms;
pub mod level;
mod palette;
mod suggest;
mod types;
mod values;
mod written;

pub use declarations::Declaration;
pub use describe::{Argument, Include, Link, Node, Problem, Slot, TreeFile, describe};
pub use edit::{Edited, Place, TreeEdit, apply, copy, new_tree};
pub use forms::Form;
pub use palette::{PaletteItem, palette};
pub(crate) use suggest::suggest_at;
pub use suggest::{Field, Suggestion, suggest};
pub use types::{TYPES, Type};
pub use values::Input;
