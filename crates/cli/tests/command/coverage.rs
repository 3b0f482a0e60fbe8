use crate::{DOG, Project, tests};

fn calm_dog() -> Project {
    Project::with(&[("dog.ron", DOG), ("a.test.ron", &tests("dog.ron", "Tick(1), Expect(true)"))])
}

#[test]
fn the_source_shows_what_each_node_did() {
    let shown = r#"dog.ron
    3 |     root: Priority([When("cat", Wait(1)), Idle]),
      |           ---       -F-         ###       ---
"#;
    let said = calm_dog().exits(0, "test . --coverage");
    said.says(shown)
        .says("75.0%  3 of 4 nodes ran  dog.ron")
        .says("never ran: Wait at dog.ron:3:33");
}

#[test]
fn coverage_is_merged_over_test_files() {
    let project = calm_dog();
    let steps = r#"Tick(1), Set("cat", true), Run(2), Expect(true)"#;
    project.write("more/b.test.ron", tests("../dog.ron", steps));
    let said = project.exits(0, "test . --coverage --fail-under 100");
    said.says("|           S--       SF-         S--       --I\n").says("100.0%  4 of 4");
}

#[test]
fn every_use_of_a_branch_or_a_subtree_counts_for_the_one_place_where_it_is_written() {
    let tree = r#"Tree(
        root: Selector([Subtree("part.ron", {"ok": false}), Branch("b"), Branch("b")]),
        branches: {"b": Subtree("part.ron", {"ok": true})},
    )"#;
    let project = Project::with(&[
        ("t.ron", tree),
        ("part.ron", "Tree(params: [In(\"ok\", Bool)], root:\nCheck(\"ok\"))"),
        ("t.test.ron", &tests("t.ron", "Tick(1), ExpectRoot(Success)")),
    ]);
    project
        .exits(0, "test . --coverage")
        .says("Check(\"ok\"))\n      | SF-\n")
        .says("4 of 4 nodes");
}

#[test]
fn a_threshold_fails_the_run_and_counts_trees_that_have_no_test() {
    let project = calm_dog();
    project.exits(0, "test . --fail-under 75");
    project.exits(1, "test . --fail-under 75.1%").says("coverage is under 75.1%");
    project.write("untested.ron", "Tree(root: Idle)");
    project.exits(1, "test . --fail-under 75").says("3 of 5 nodes");
    project.exits(2, "test . --fail-under 101").says("from 0 to 100");
}

#[test]
fn lcov_has_a_line_for_each_line_and_a_branch_for_each_node() {
    let project = calm_dog();
    project.exits(0, "test . --lcov out.info");
    let branches = "BRDA:3,0,0,1\nBRDA:3,0,1,1\nBRDA:3,0,2,0\nBRDA:3,0,3,1\nBRF:4\nBRH:3";
    let expected = format!("TN:\nSF:dog.ron\nDA:3,1\n{branches}\nLF:1\nLH:1\nend_of_record\n");
    assert_eq!(project.read("out.info"), expected);
    project.exits(1, "test . --lcov lost/out.info").says("cannot write lost/out.info");
    project.exits(2, "test . --lcov dog.ron").says("never replaced");
    assert_eq!(project.read("dog.ron"), DOG);
}

#[test]
fn an_lcov_line_is_hit_exactly_when_one_of_its_branches_is() {
    let project = Project::with(&[
        ("t.ron", "Tree(root: Selector([Success, Idle,\nInvert(Idle)]))"),
        ("t.test.ron", &tests("t.ron", "Tick(1), ExpectRoot(Success)")),
    ]);
    project.exits(0, "test . --lcov out.info");
    let partly = "DA:1,1\nBRDA:1,0,0,1\nBRDA:1,0,1,1\nBRDA:1,0,2,0\n";
    let never = "DA:2,0\nBRDA:2,0,0,-\nBRDA:2,0,1,-\n";
    let expected =
        format!("TN:\nSF:t.ron\n{partly}{never}BRF:5\nBRH:2\nLF:2\nLH:1\nend_of_record\n");
    assert_eq!(project.read("out.info"), expected);
}

#[test]
fn a_pause_interrupts_no_node_and_a_wind_down_interrupts_all_but_the_exit() {
    let tree = r#"Tree(blackboard: {"go": Bool, "n": Int}, root: Parallel([
Pause("go", Yield, Dig),
AlwaysSucceed(When("!go", Outro(Idle, Yield))),
Each([1, 2, 3], "n", Success),
Claim(pool: "seat", from: [1], meanwhile: Idle, child: Idle),
]))"#;
    let steps = r#"Occupy("seat", 1), Tick(1), Set("go", true), Tick(2), Set("go", false), Tick(1),
        ExpectRunning("Dig")"#;
    let project = Project::with(&[
        ("t.ron", tree),
        ("tasks.ron", r#"Tasks({"Dig": Task()})"#),
        ("t.test.ron", &tests("t.ron", steps)),
    ]);
    project
        .exits(0, "test . --coverage --lcov out.info")
        .says("| ---         S--    ---\n")
        .says("| S--           -F-         --I   --I   S--\n")
        .says("13 of 14 nodes")
        .says("never ran: Idle at t.ron:5:56");
    let lcov = project.read("out.info");
    assert!(
        lcov.contains("DA:2,1\n") && lcov.contains("DA:4,3\nBRDA:4,0,0,1\nBRDA:4,0,1,3\n"),
        "{lcov}"
    );
}

#[test]
fn included_and_passed_nodes_count_in_the_files_where_they_are_written() {
    let tree = "Tree(include: [\"part.ron\"], root: Subtree(\"twice.ron\", {\"body\":\nInvert(Branch(\"no\"))}))";
    let part = "Tree(branches: {\"no\": Failure},\nevents: {\"Ping\": On(run: Success)})";
    let twice = r#"Tree(params: [Node("body")], root: Sequence([Branch("body"), Branch("body")]))"#;
    let project = Project::with(&[
        ("t.ron", tree),
        ("part.ron", part),
        ("twice.ron", twice),
        ("t.test.ron", &tests("t.ron", "Tick(1), ExpectRoot(Success)")),
    ]);
    project
        .exits(0, "test . --coverage --lcov out.info")
        .says("4 of 5 nodes")
        .says("never ran: Success at part.ron:2:26");
    let lcov = project.read("out.info");
    let places: Vec<_> =
        lcov.lines().filter(|it| it.starts_with("SF:") || it.starts_with("DA:")).collect();
    assert_eq!(
        places.join(" "),
        "SF:part.ron DA:1,2 DA:2,0 SF:t.ron DA:1,1 DA:2,2 SF:twice.ron DA:1,1"
    );
}
