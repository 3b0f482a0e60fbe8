//! The stock characters, for `ronwood new`: a crate cannot include files from outside itself.

macro_rules! files {
    ($($path:literal),+) => { &[$(($path, include_str!(concat!("../../", $path)))),+] };
}

/// Each file's path from the root of a project, and its text.
pub const STOCK_FILES: &[(&str, &str)] = files![
    "trees/guard.ron",
    "trees/guard.test.ron",
    "trees/zombie.ron",
    "trees/zombie.test.ron",
    "trees/tests.xml"
];
