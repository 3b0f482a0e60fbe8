use std::fs::{self, File};

use crate::{MAP, Project, exits};

const TYPED: &str = "Tree(\nroot : Idle)";
const FORMATTED: &str = "Tree(\n    root: Idle,\n)\n";

#[test]
fn files_are_formatted_and_one_that_is_already_is_not_written() {
    let project = Project::with(&[("a/dog.ron", TYPED), ("cat.ron", FORMATTED)]);
    let cat = File::options().write(true).open(project.path("cat.ron")).unwrap();
    cat.set_modified(std::time::UNIX_EPOCH).unwrap();
    project.exits(0, "fmt .").says("dog.ron").says("ok: 2 files, 1 changed");
    assert_eq!(project.read("a/dog.ron"), FORMATTED);
    let modified = project.path("cat.ron").metadata().unwrap().modified().unwrap();
    assert_eq!(modified, std::time::UNIX_EPOCH);
    project.exits(0, "fmt . --check").says("ok: 2 files, 0 to format");
}

#[test]
fn a_check_shows_a_diff_and_changes_nothing() {
    let typed = TYPED.replace('\n', "\r\n");
    let project = Project::with(&[("dog.ron", &typed), ("mixed.ron", "// a\r\n// b\nIdle\n")]);
    let diff = "--- dog.ron\n+++ dog.ron\n@@ -1,2 +1,3 @@\n Tree(\n-root : Idle)\n\
                \\ No newline at end of file\n+    root: Idle,\n+)\n";
    project.exits(1, "fmt --check .").says(diff).says("do not all end alike").says("2 to format");
    assert_eq!(project.read("dog.ron"), typed);
}

#[test]
fn a_file_with_a_syntax_error_is_reported_and_left_alone() {
    let broken = "Tree(\nroot: [A B])";
    let project = Project::with(&[("broken.ron", broken), ("dog.ron", TYPED)]);
    project.write("latin.ron", b"Tree( root: Log(\"\xe9\"))");
    let said = project.exits(1, "fmt . missing.ron");
    said.says("broken.ron:2:").says("not valid UTF-8").says("missing.ron");
    said.says("3 files, 1 changed, 2 left alone, 1 path could not be read");
    assert_eq!([project.read("broken.ron"), project.read("dog.ron")], [broken, FORMATTED]);
}

#[test]
fn other_formats_are_passed_over_even_by_name() {
    let others = [("window.ron", "Window( w:1 )"), ("a.trace.ron", "( a:1 )"), ("map.xml", MAP)];
    let project = Project::with(&others);
    project.exits(1, "fmt .").says("found no tree");
    project.exits(0, "fmt window.ron a.trace.ron map.xml").says("Passed over window.ron");
    others.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

#[test]
fn another_programs_ron_is_passed_over_even_if_it_looks_a_little_like_ours() {
    let others = [
        ("oak.ron", "Tree( height:3 )"),
        ("quest.ron", "Task( reward:3 )"),
        ("walk.ron", "Sequence( frames:[1] )"),
        ("tasks.ron", "[ (reward:3) ]"),
        ("keys.ron", "( jump:' ', speeds:1..5 )"),
        ("empty.ron", ""),
    ];
    let project = Project::with(&others);
    project.write("latin.ron", b"( name: \"\xe9\")");
    project.write("misspelt.ron", "Tre( rot:Idle )");
    project.exits(0, "fmt .").says("misspelt.ron").says("ok: 1 file, 1 changed");
    others.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

#[test]
fn standard_input_goes_to_standard_output_byte_for_byte() {
    let project = Project::with(&[("broken", "Tree("), ("typed", TYPED), ("done", FORMATTED)]);
    let piped = |arguments: &str, name: &str| {
        let mut command = project.command(arguments);
        command.stdin(File::open(project.path(name)).unwrap());
        command
    };
    let save = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}// \u{1b}[1m\n{text}").replace('\n', "\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    project.write("wide", save(TYPED));
    assert_eq!(piped("fmt -", "wide").output().unwrap().stdout, save(FORMATTED));
    assert_eq!(exits(1, &mut piped("fmt -", "broken")).says("<stdin>:1:").out, "");
    exits(1, &mut piped("fmt - --check", "typed")).says("+    root: Idle,");
    assert_eq!(exits(0, &mut piped("fmt - --check", "done")).out, "");
    project.exits(2, "fmt - typed").says("other paths");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_what_cannot_be_replaced_is_refused() {
    let project = Project::with(&[("real/dog.ron", TYPED), ("locked.ron", TYPED)]);
    project.link("dog.ron", "real/dog.ron");
    project.chmod("locked.ron", 0o444);
    exits(0, &mut project.shell("mkfifo pipe.ron"));
    project.exits(1, "fmt dog.ron locked.ron pipe.ron").says("read-only").says("no plain file");
    assert!(fs::symlink_metadata(project.path("dog.ron")).unwrap().is_symlink());
    assert_eq!([project.read("real/dog.ron"), project.read("locked.ron")], [FORMATTED, TYPED]);
}
