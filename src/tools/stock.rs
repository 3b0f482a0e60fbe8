//! The stock characters, for `ronwood new`, and the manual, for an editor's help: a crate cannot
//! include files from outside itself.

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

/// The manual's page on trees.
pub const LANGUAGE_PAGE: &str = include_str!("../../docs/language.md");
/// The manual's page on test files.
pub const TESTING_PAGE: &str = include_str!("../../docs/testing.md");
/// The manual's page on inputs and properties.
pub const EXPLORING_PAGE: &str = include_str!("../../docs/exploring.md");
/// The manual's page on scenes.
pub const SCENES_PAGE: &str = include_str!("../../docs/scenes.md");
/// The manual's page on matches.
pub const MATCHES_PAGE: &str = include_str!("../../docs/matches.md");
