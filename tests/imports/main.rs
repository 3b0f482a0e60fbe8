//! Imports run one way in every crate of the workspace.

mod graph;
mod modules;

use std::fs;
use std::path::Path;

use graph::{Unit, circles};

fn assert_one_way(folder: &Path, unit: Unit) {
    let roots = ["src/lib.rs", "src/main.rs"].map(|root| folder.join(root));
    let roots: Vec<_> = roots.iter().filter(|root| root.exists()).collect();
    assert!(!roots.is_empty(), "{} has no crate", folder.display());
    for root in roots {
        let circles = circles(root, unit);
        assert!(circles.is_empty(), "{} has imports in a circle: {circles:#?}", folder.display());
    }
}

#[test]
fn the_modules_of_the_library_import_one_way() {
    assert_one_way(Path::new(env!("CARGO_MANIFEST_DIR")), Unit::TopLevelModule);
}

#[test]
fn the_modules_of_the_command_import_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cli/src/main.rs");
    let circles = circles(&root, Unit::TopLevelModule);
    assert!(circles.is_empty(), "the command has imports in a circle: {circles:#?}");
}

#[test]
fn the_files_of_every_other_crate_import_one_way() {
    let crates = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates")).unwrap();
    let folders = crates.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    folders.filter(|it| !it.ends_with("cli")).for_each(|it| assert_one_way(&it, Unit::File));
}

/// A crate in which `b.rs` imports `a/inner.rs`, and that holds `inner`.
fn circles_with(inner: &str, unit: Unit) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use b::B as Renamed; pub use b::*; pub use c::c;"),
        ("a/mod.rs", "mod inner; pub use inner::A; pub struct Parent(A);"),
        ("a/inner.rs", &format!("pub struct A; {inner}")),
        ("b.rs", "use crate::a::A; pub struct B(A); pub fn work() {} generate!(Generated);"),
        ("c.rs", "pub struct C; pub fn c() {}"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    circles(&folder.path().join("lib.rs"), unit)
}

#[test]
fn a_circle_is_found_however_the_import_is_written() {
    for import in [
        "use crate::b::B;",
        "use super::super::b::{self as other};",
        "use crate::b::*;",
        "use crate::b::Generated;",
        "use crate::Renamed;",
        "use crate::work;",
        "fn f() { use crate::b::B; }",
        "fn f() { crate::b::work() }",
        "fn f() { assert!(g(crate::Renamed::new())) }",
        "mod nested { type T = crate::B; }",
    ] {
        let by_file = ["a::inner -> b", "b -> a::inner"];
        assert_eq!(circles_with(import, Unit::File), [by_file], "{import}");
        assert_eq!(circles_with(import, Unit::TopLevelModule), [["a -> b", "b -> a"]], "{import}");
    }
}

#[test]
fn a_circle_within_a_folder_or_through_a_split_impl_counts_only_between_files() {
    for (text, expected) in [
        ("use super::Parent;", ["a -> a::inner", "a::inner -> a"]),
        ("impl crate::c::C {}", ["a::inner -> c", "c -> a::inner"]),
    ] {
        assert_eq!(circles_with(text, Unit::File), [expected]);
        assert!(circles_with(text, Unit::TopLevelModule).is_empty());
    }
}

#[test]
fn links_in_docs_unit_tests_and_other_crates_make_no_circle() {
    let text = "/// [`B`](crate::B)
        pub(in crate::a) fn f(b: u8) { crate::c(); std::mem::drop(b) }
        impl Default for crate::c::C {}
        #[cfg(test)] mod tests { use crate::B; }";
    assert_eq!(circles_with(text, Unit::File), [[""; 0]; 0]);
}
