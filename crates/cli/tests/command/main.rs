//! The `ronwood` binary, run as a user runs it.

mod check;
mod coverage;
mod diagrams;
mod expectations;
mod explore;
mod fmt;
mod formats;
mod listings;
mod markdown;
mod new;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod paths;
#[cfg(unix)]
mod recording;
mod replay;
mod streams;
mod test;
mod tiled;
mod view;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool},
    root: Priority([When("cat", Wait(1)), Idle]),
)"#;

const MAP: &str = r#"<Logic>
  <Rebirth pos="2 0 0.1"/>
  <Track name="east"><Waypoint pos="10 0 4"/><Waypoint pos="18 0 4"/></Track>
  <Floor points="0 0, 30 0, 30 20"/>
</Logic>"#;

/// A test file with one case.
fn tests(tree: &str, steps: &str) -> String {
    format!("Tests(tree: {tree:?}, cases: {{\"the case\": Case(steps: [\n{steps}\n])}})")
}

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these arguments, which hold no spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ronwood"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    #[cfg(unix)]
    fn chmod(&self, name: &str, mode: u32) {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// A line of shell, in which `ronwood` is the command.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        let line = format!("ronwood() {{ \"$0\" \"$@\"; }}; {line}");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_ronwood")]).current_dir(self.0.path());
        shell
    }

    /// As [`Project::exits`], for a user to whom permissions apply: `nobody` in place of root.
    #[cfg(unix)]
    #[track_caller]
    fn exits_unprivileged(&self, code: i32, arguments: &str) -> Said {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;
        if self.0.path().metadata().unwrap().uid() != 0 {
            return self.exits(code, arguments);
        }
        self.chmod("", 0o777);
        // The build's folder may be closed to that user. A copy made by this process could still be
        // open in another test's child, and would then not run.
        exits(0, &mut self.shell("cp \"$0\" .ronwood && chmod 755 .ronwood"));
        let mut command = Command::new(self.path(".ronwood"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        exits(code, command.uid(65534).gid(65534))
    }

    #[track_caller]
    fn exits(&self, code: i32, arguments: &str) -> Said {
        exits(code, &mut self.command(arguments))
    }
}

struct Said {
    out: String,
    err: String,
}

#[track_caller]
fn exits(code: i32, command: &mut Command) -> Said {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{out}{err}");
    Said { out, err }
}

impl Said {
    #[track_caller]
    fn says(&self, part: &str) -> &Self {
        let Self { out, err } = self;
        assert!(out.contains(part) || err.contains(part), "no `{part}` in:\n{out}{err}");
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
