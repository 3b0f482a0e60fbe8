//! Comparing a generated file that is checked in with what the source gives now.

use std::path::Path;
use std::{env, fs};

/// The number of the first line that differs. Line endings are a checkout's own affair.
fn drift(kept: &str, fresh: &str) -> Option<usize> {
    let same = kept.lines().zip(fresh.lines()).take_while(|(a, b)| a == b).count();
    kept.lines().ne(fresh.lines()).then_some(same + 1)
}

/// Writes the file first if the environment has `variable`.
pub fn check(path: &Path, fresh: &str, variable: &str) {
    if env::var_os(variable).is_some() {
        fs::write(path, fresh).unwrap();
    }
    let line = drift(&fs::read_to_string(path).unwrap(), fresh);
    assert_eq!(line, None, "{} differs at this line; set {variable}=1 to write it", path.display());
}

#[test]
fn a_changed_or_missing_line_is_drift() {
    assert_eq!(drift("int a;\nlong b;\n", "int a;\nint b;\n"), Some(2));
    assert_eq!(drift("int a;\n", "int a;\nint b;\n"), Some(2));
    assert_eq!(drift("int a;\r\n", "int a;\n"), None);
}
