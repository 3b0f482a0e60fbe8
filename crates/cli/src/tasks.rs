//! The option that names the game's tasks.

use std::path::PathBuf;

use ronwood::Error;
use ronwood::tools::KnownTasks;

#[derive(clap::Args)]
pub struct TasksOption {
    /// The game's tasks [default: the nearest tasks.ron in a tree's folder or above]
    #[arg(id = "tasks", long, value_name = "FILE")]
    pub file: Option<PathBuf>,
}

impl TasksOption {
    pub fn load(&self) -> Result<KnownTasks, Error> {
        KnownTasks::new(self.file.as_deref())
    }
}
