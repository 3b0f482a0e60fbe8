use serde_json::json;

use crate::{DOG, MAP, Project, exits, tests};

const UNUSED_KEY: &str = r#"Tree(blackboard: {"spare": Int}, root: Idle)"#;

#[test]
fn every_kind_of_file_is_checked_and_can_fail() {
    let scene = r#"Scene(map: "m.xml", actors: [Bot(tree: "dog.ron", at: (20, 0, 4))])"#;
    let test = tests("dog.ron", r#"Expect("cat")"#);
    let files = [
        ("dog.ron", DOG, "Idle", "Idel"),
        ("dog.test.ron", &test, "cat", "rat"),
        ("m.xml", MAP, "2 0 0.1", "2 0"),
        ("scene.ron", scene, "Bot", "Bto"),
        ("tasks.ron", r#"Tasks({"Dig": Task()})"#, "Task()", "Task(instant: 3)"),
    ];
    let project = Project::with(&files.map(|file| (file.0, file.1)));
    project.exits(0, "check .").says("ok: 5 files, 0 errors");
    for (name, text, right, wrong) in files {
        project.write(name, text.replace(right, wrong));
        project.exits(1, "check .").says(&format!("--> {name}:")).says(" 1 error,");
        project.write(name, text);
    }
}

#[test]
fn an_error_is_reported_once_however_many_files_lead_to_it() {
    let project = Project::with(&[
        ("part.ron", "Tree(root: Idel)"),
        ("a.ron", r#"Tree(root: Subtree("part.ron"))"#),
        ("t/a.test.ron", &tests("../a.ron", "Expect(true)")),
    ]);
    let said = exits(1, project.command("check --json t part.ron").arg(project.path("")));
    let expected = json!([{
        "severity": "error", "file": "part.ron", "line": 1, "column": 12,
        "message": "unknown node `Idel`", "help": "did you mean `Idle`?",
    }]);
    assert_eq!(said.json()["diagnostics"], expected);
    assert_eq!([&said.json()["files"], &said.json()["errors"]], [3, 1]);
}

#[test]
fn a_file_without_a_root_is_checked_as_far_as_it_can_be_alone_and_wholly_through_its_includers() {
    let part = r#"Tree(blackboard: {"spare": Int}, branches: {
        "flee": Sequence([MoveTo("home"), Set("mood", Scared), Emit("e", "count(Hit)"), Branch("hide")]),
        "hurt": Set("spare", "event"),
    })"#;
    let tree = r#"Tree(
        include: ["part.ron"],
        blackboard: {"home": Vec3, "mood": Enum(["Scared"])},
        events: {"Hit": On(payload: Int, run: Branch("hurt"))},
        branches: {"hide": Idle},
        root: Branch("flee"),
    )"#;
    let project = Project::with(&[("part.ron", part), ("t.ron", tree)]);
    project.exits(0, "check . --deny-warnings").says("ok: 2 files (1 without a `root`)");
    project.exits(0, "check part.ron --deny-warnings").says("1 without a `root`");
    project.write("rootless.ron", r#"Tree(blackboard: {"cat": Bool})"#);
    project
        .exits(1, "check . --deny-warnings")
        .says("--> rootless.ron:1:1")
        .says("no tree that was checked includes it");
    project.exits(2, "view part.ron").says("view a tree that includes it");
    project.write("part.ron", part.replace("home", "hme"));
    project.exits(0, "check part.ron");
    project.exits(1, "check .").says("--> part.ron:2:").says(" 1 error,");
    project.write("part.ron", part.replace("Sequence", "Sequnce"));
    project.exits(1, "check part.ron").says("did you mean `Sequence`?");
}

#[test]
fn a_test_runs_a_file_with_a_node_parameter_but_cannot_give_the_node() {
    let test = |with| {
        format!(
            r#"Tests(tree: "s.ron", with: {{{with}}}, cases: {{"a": Case(steps: [Tick(1), ExpectRoot(Failure)])}})"#
        )
    };
    let tree = r#"Tree(params: [Node("body")], root: Invert(Branch("body")))"#;
    let project = Project::with(&[("s.ron", tree), ("s.test.ron", &test(""))]);
    project.exits(0, "test . --coverage").says("1 of 1 node");
    project.write("s.test.ron", test(r#""body": Idle"#));
    project.exits(1, "check .").says("cannot give the `Node` parameter `body`");
}

#[test]
fn warnings_fail_only_when_they_are_denied() {
    let project = Project::with(&[("t.ron", UNUSED_KEY)]);
    project.exits(0, "check t.ron").says("warning").says("t.ron:1:19");
    assert_eq!(project.exits(1, "check t.ron --deny-warnings --json").json()["warnings"], 1);
}

#[test]
fn files_that_are_clearly_not_ours_are_passed_over_unless_they_are_named() {
    let others = [
        ("window.ron", r#"(mode: Fullscreen, root: "assets", params: [1])"#),
        ("items.ron", "// Loot.\nItems([Sword('s')])"),
        ("words.ron", r#"{"yes": "oui"}"#),
        ("album.xml", "<playlist><floors>One</floors></playlist>"),
        ("old.trace.ron", "(not a tree)"),
    ];
    let project = Project::with(&others);
    project.exits(1, "check .").says("found no tree");
    project.write("dog.ron", DOG);
    project.exits(0, "check .").says("ok: 1 file,");
    for (name, _) in others {
        project.exits(1, &format!("check {name}")).says(name);
    }
}

#[test]
fn a_damaged_file_of_ours_is_never_passed_over() {
    let damaged = [
        ("a.ron", ""),
        ("a.ron", "Tre(root: Idle)"),
        ("a.ron", "/* A dog. */ Tree(root: Idle"),
        ("a.ron", "(root = Idle)"),
        ("a.ron", "(rot: Idle, blackboard: {})"),
        ("a.ron", "Behaviour(root: Idle)"),
        ("a.ron", "Sequence([Idle])"),
        ("a.xml", ""),
        ("a.xml", "<Logic>"),
        ("a.xml", "<Level><waypoint/></Level>"),
    ];
    for (name, text) in damaged {
        Project::with(&[("dog.ron", DOG), (name, text)]).exits(1, "check .").says(name);
    }
}

#[test]
fn the_nearest_tasks_file_is_found_above_the_working_folder_and_can_be_overridden() {
    let project = Project::with(&[
        ("tasks.ron", r#"Tasks({"Dig": Task()})"#),
        ("none.ron", "Tasks({})"),
        ("a/b/t.ron", "Tree(root: Sequence([Dig, PlayAnimation(\"wag\")]))"),
    ]);
    exits(0, project.command("check t.ron").current_dir(project.path("a/b")));
    exits(0, project.command("check ../b/./t.ron").current_dir(project.path("a/b")));
    project.exits(1, "check a --tasks none.ron").says("`Dig`");
    project.exits(1, "check a --tasks lost.ron").says("cannot read lost.ron");
}

#[test]
fn a_missing_path_is_an_error_also_in_json() {
    let project = Project::with(&[]);
    project.exits(1, "check lost").says("cannot read lost");
    assert_eq!(project.exits(1, "check lost --json").json()["errors"], 1);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let test = tests("dog.ron", "Tick(1), ExpectRoot(Running)");
    for save in savers {
        let project = Project::with(&[]);
        for (name, text) in [("dog.ron", DOG), ("dog.test.ron", &test), ("M.XML", MAP)] {
            project.write(name, save(text));
        }
        project.exits(0, "check .").says("ok: 3 files, 0 errors, 0 warnings");
        project.exits(0, "test .").says("1 passed");
    }
}

#[test]
fn paths_may_hold_spaces_and_accents() {
    let test = tests("chien é.ron", "Tick(1), ExpectRoot(Running)");
    let project = Project::with(&[("mes bêtes/chien é.ron", DOG), ("mes bêtes/é.test.ron", &test)]);
    exits(0, project.command("check").arg("mes bêtes")).says("2 files");
    project.exits(0, "test .").says("mes bêtes/é.test.ron");
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::with(&[]);
    let name = std::ffi::OsStr::from_bytes(b"b\xeate.ron");
    project.write(name, "Tree(root: Idel)");
    let said = exits(1, project.command("check --json").arg(name));
    assert_eq!(said.json()["diagnostics"][0]["file"], "b\u{fffd}te.ron");
    project.exits(1, "check .").says("te.ron:1:12");
}

#[test]
fn slips_that_look_like_something_else_get_their_own_help() {
    for (name, text, code, help) in [
        (
            "a.ron",
            r#"Tree(root: Subtree("parts\run.ron"))"#.into(),
            1,
            "a backslash in it was read as an escape",
        ),
        (
            "a.ron",
            r#"Tree(blackboard: {"f": Bool}, root: Set("f", True))"#.into(),
            1,
            "write `true`",
        ),
        ("a.ron", "Tree{root: Idle}".into(), 1, "round brackets"),
        ("a.test.ron", tests("dog.ron", r#"Tick(0.5), Expect("cat")"#), 1, "`Run(seconds)`"),
        ("dog_test.ron", tests("dog.ron", r#"Expect("cat")"#), 0, "will not find these tests"),
    ] {
        Project::with(&[("dog.ron", DOG), (name, &text)]).exits(code, "check .").says(help);
    }
}
