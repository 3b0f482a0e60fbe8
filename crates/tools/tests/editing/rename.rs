use ronwood_tools::editing::rename;

use crate::{Editor, messages};

/// Each file after the rename, or the refusal.
fn renamed(files: &[(&str, &str)], name: &str) -> Result<Vec<String>, String> {
    let mut editor = Editor::new(files);
    let edits = editor.ask(|project, path, offset| rename(project, path, offset, name))?;
    Ok(files.iter().map(|(path, _)| editor.after(path, &edits)).collect())
}

/// Asserts that a rename changes each `OLD` and nothing else. `old` stands for the same word.
pub fn assert_renames(files: &[(&str, &str)]) {
    let with =
        |name: &str| -> Vec<_> { files.iter().map(|it| it.1.replace("OLD", name)).collect() };
    let before = with("old");
    let before: Vec<_> = files.iter().zip(&before).map(|(file, text)| (file.0, &**text)).collect();
    let after: Vec<_> = with("new").iter().map(|text| text.replace('$', "")).collect();
    assert_eq!(renamed(&before, "new"), Ok(after));
}

#[test]
fn a_key_is_renamed_in_every_kind_of_string() {
    let tree = r##"Tree(blackboard: {"$OLD": Vec3, "older": Text}, root: Race([ // old
        Check("older == 'old\t' && OLD.x > 0"), Check(r#"older == '"' && has(OLD)"#),
        Log("old \u{e9} {OLD.y} {{old}}"), Clear(r"OLD"), MoveTo(("OLD.x", 0, 0)), Emit("a", Expr("OLD")),
    ]))"##;
    assert_renames(&[("a.ron", &format!("\u{feff}{}", tree.replace('\n', "\r\n")))]);
    let escaped = r#"Tree(blackboard: {"$hp": Int}, root: Wait("1 + \u{68}\x70"))"#;
    assert!(renamed(&[("a.ron", escaped)], "life").unwrap()[0].ends_with(r#"Wait("1 + life"))"#));
}

#[test]
fn a_key_is_renamed_across_includes_tests_and_scenes_but_not_in_a_subtree() {
    assert_renames(&[
        ("part.ron", r#"Tree(branches: {"b": Wait("OLD")})"#),
        (
            "a.ron",
            r#"Tree(include: ["part.ron"], blackboard: {"$OLD": Int}, root: Subtree("sub.ron", {"old": "OLD"}))"#,
        ),
        (
            "also includes.ron",
            r#"Tree(include: ["part.ron"], blackboard: {"OLD": Float}, root: Branch("b"))"#,
        ),
        ("sub.ron", r#"Tree(params: [InOut("old", Int)], root: Clear("old"))"#),
        (
            "a.test.ron",
            r#"Tests(tree: "a.ron", cases: {"old": Case([Set("OLD", 1), Expect("OLD == 1")])})"#,
        ),
        ("with it.ron", r#"Tree(blackboard: {"OLD": Int}, root: Wait("OLD"))"#),
        ("apart.ron", r#"Tree(blackboard: {"old": Int}, root: Wait("old"))"#),
        (
            "s.ron",
            r#"Scene(actors: [Bot("a.ron", (0, 0, 0)), Bot("with it.ron", (1, 0, 0))], script: [At(1, "bots", Set("OLD", 2))])"#,
        ),
    ]);
}

#[test]
fn a_parameter_is_renamed_at_its_callers() {
    assert_renames(&[
        ("sub.ron", r#"Tree(params: [InOut("$OLD", Int, "old")], root: Clear("OLD"))"#),
        (
            "a.ron",
            r#"Tree(blackboard: {"old": Int}, root: Race([Subtree("sub.ron", {"OLD": "old"}), Subtree("sub.ron")]))"#,
        ),
        (
            "sub.test.ron",
            r#"Tests(tree: "sub.ron", with: {"OLD": 1}, cases: {"a": Case([Expect("OLD == 1")])})"#,
        ),
    ]);
}

#[test]
fn a_shared_key_and_a_told_event_are_renamed_in_every_tree() {
    assert_renames(&[
        ("a.ron", r#"Tree(shared: {"$OLD": Int}, root: Wait("OLD"))"#),
        ("b.ron", r#"Tree(shared: {"OLD": Int}, root: Clear("OLD"))"#),
        ("c.ron", r#"Tree(blackboard: {"old": Int}, root: Clear("old"))"#),
    ]);
    assert_renames(&[
        (
            "a.ron",
            r#"Tree(events: {"$OLD": On(run: Emit("old"))}, root: Wait("count(OLD) + count('OLD')"))"#,
        ),
        ("b.ron", r#"Tree(events: {"OLD": On(run: Success)}, root: Idle)"#),
        ("c.ron", r#"Tree(root: Tell("OLD"))"#),
        ("c.test.ron", r#"Tests(tree: "c.ron", cases: {"a": Case([Tick(1), ExpectTell("OLD")])})"#),
    ]);
}

#[test]
fn branches_variants_tasks_and_ports_are_renamed() {
    let test = |step| format!(r#"Tests(tree: "a.ron", cases: {{"a": Case([{step}])}})"#);
    assert_renames(&[
        ("a.ron", r#"Tree(root: Branch("$OLD"), branches: {"OLD": Idle})"#),
        ("a.test.ron", &test(r#"ExpectActive("OLD")"#)),
    ]);
    assert_renames(&[
        (
            "a.ron",
            r#"Tree(blackboard: {"m": Enum(["A", "$OLD"], "OLD")}, root: Switch("m", {"OLD": Set("m", OLD)}, Idle))"#,
        ),
        ("a.test.ron", &test(r#"Expect("m == OLD")"#)),
    ]);
    assert_renames(&[
        ("tasks.ron", r#"Tasks({"OLD": Task()})"#),
        ("a.ron", "Tree(root: $OLD)"),
        ("a.test.ron", &test(r#"ExpectCalls(["start OLD"])"#)),
    ]);
    assert_renames(&[
        ("tasks.ron", r#"Tasks({"Dig": Task(ports: [In("OLD", Int)])})"#),
        ("a.ron", "Tree(root: Dig($OLD: 1))"),
        ("a.test.ron", &test(r#"ExpectRunning("Dig", {"OLD": 1})"#)),
    ]);
}

#[test]
fn a_port_that_took_the_key_by_default_is_given_it() {
    let tasks = r#"Tasks({"Say": Task(ports: [In("a", Int(1)), In("b", Int(1)), In("words", Text, "old"), Out("echo", Text, "old")])})"#;
    let sub = r#"Tree(params: [In("n", Int(1)), InOut("t", Text, "old")], root: Set("t", "if(n > 0, t, t)"))"#;
    let both = r#"words: Expr("new"), echo: "new""#;
    for (call, expected) in [
        ("Say", format!("Say({both})")),
        ("Say()", format!("Say({both})")),
        ("Say(b: 2,)", format!("Say(b: 2, {both},)")),
        ("Say(words: None, echo: None)", format!("Say({both})")),
        ("Say(2)", r#"Say(2, None, Expr("new"), "new")"#.into()),
        ("Say(2, 2, None)", r#"Say(2, 2, Expr("new"), "new")"#.into()),
        (
            "Say(\r\n  words: \"a\" // b\r\n)",
            "Say(\r\n  words: \"a\", // b\r\n  echo: \"new\",\r\n)".into(),
        ),
        (r#"Subtree("sub.ron")"#, r#"Subtree("sub.ron", {"t": "new"})"#.into()),
        (r#"Subtree(file: "sub.ron")"#, r#"Subtree(file: "sub.ron", with: {"t": "new"})"#.into()),
        (
            r#"Subtree("sub.ron", Some({"n": 2}))"#,
            r#"Subtree("sub.ron", Some({"n": 2, "t": "new"}))"#.into(),
        ),
    ] {
        let tree = format!(r#"Tree(blackboard: {{"$old": Text}}, root: {call})"#);
        let after = renamed(&[("a.ron", &tree), ("tasks.ron", tasks), ("sub.ron", sub)], "new");
        assert_eq!(
            after.unwrap()[0],
            format!(r#"Tree(blackboard: {{"new": Text}}, root: {expected})"#)
        );
    }
}

#[test]
fn a_rename_that_would_clash_or_change_the_meaning_is_refused() {
    let tree = r#"Tree(
        blackboard: {"k": Int, "other": Enum(["Calm"]), "l": List(Vec3), "at": Vec3},
        shared: {"ours": Int},
        events: {"Bell": On(run: Clear("ours"))},
        root: Race([Wait("k + len(filter(l, p, true))"), Clear("other"), ClosestWaypoint(from: "at", position: "at")]),
    )"#;
    let peer = r#"Tree(shared: {"theirs": Int}, root: Race([Clear("theirs"), Tell("Gong")]))"#;
    let scene = r#"Scene(actors: [Bot("a.ron", (0, 0, 0))])"#;
    let refusal = |word: &str, name| {
        let tree = tree.replacen(word, &format!("${word}"), 1);
        let files = [("a.ron", &*tree), ("peer.ron", peer), ("s.ron", scene)];
        assert_eq!(messages(&mut Editor::new(&files).project), [""; 0]);
        renamed(&files, name).expect_err(name)
    };
    for (word, name, cause) in [
        ("k\"", "other", "key `other` is declared twice"),
        ("k\"", "Calm", "has the same name as a variant"),
        ("k\"", "self", "already has a meaning"),
        ("k\"", "p", "`p` is the name of a key"),
        ("k\"", "2 words", "use letters"),
        ("k\"", "waypoint", "in use already"),
        ("k\"", "ammo", "in use already"),
        ("ours", "theirs", "in use already"),
        ("Bell", "Gong", "in use already"),
        ("Bell", "Sound", "in use already"),
        ("Bell", "a\"b", "without quotes"),
        ("ClosestWaypoint", "Near", "not declared"),
        ("Race", "Run", "there is no key"),
    ] {
        let found = refusal(word, name);
        assert!(found.contains(cause), "{name}: {found}");
    }
}

#[test]
fn a_name_that_the_arena_or_a_task_relies_on_is_refused() {
    let tree = ("a.ron", r#"Tree(blackboard: {"$health": Float}, root: Wait("health"))"#);
    assert!(renamed(&[tree], "life").is_ok());
    let scene = ("s.ron", r#"Scene(actors: [Bot("a.ron", (0, 0, 0))])"#);
    assert!(renamed(&[tree, scene], "life").unwrap_err().starts_with("the arena knows `health`"));
    let waits = r#"Tree(blackboard: {"current_action": Enum(["$Wait"])}, root: SetTaskToWait)"#;
    assert!(renamed(&[("a.ron", waits)], "Rest").unwrap_err().contains("needs a variant"));
}

#[test]
fn errors_stop_a_rename_only_where_they_may_hide_a_use() {
    assert_renames(&[(
        "a.ron",
        r#"Tree(blackboard: {"$OLD": Int}, root: Race([Wiat("OLD") Nope]))"#,
    )]);
    let hidden = r#"Tree(blackboard: {"$hp": Int}, root: Race([Check(hp > 1)]))"#;
    assert!(renamed(&[("a.ron", hidden)], "life").unwrap_err().contains("may hide a use of `hp`"));
}

#[test]
fn a_file_that_a_syntax_error_cuts_off_from_the_tree_stops_a_rename() {
    let tree = ("a.ron", r#"Tree(blackboard: {"$hp": Int}, root: Wait("hp"))"#);
    let test = r#"Tests(tree: "a.ron, cases: {"a": Case([Expect("hp == 0")])})"#;
    let refusal = renamed(&[tree, ("a.test.ron", test)], "life").unwrap_err();
    assert!(refusal.starts_with("a.test.ron has errors"), "{refusal}");
    assert!(renamed(&[tree, ("b.test.ron", &test.replace("a.ron", "b.ron"))], "life").is_ok());
}
