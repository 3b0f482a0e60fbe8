//! `ronwood explore`.

use crate::{DOG, Project, tests};

const GUN: &str = r#"Tree(
    blackboard: {"sees": Bool, "firing": Bool, "jammed": Bool},
    root: Priority([
        When("jammed", Wait(9)),
        When("sees", Sequence([Set("firing", true), Wait(1), Set("firing", false)])),
        Idle,
    ]),
)"#;

const TESTS: &str = r#"Tests(
    tree: "gun.ron",
    inputs: {"sees": Any},
    properties: {"never fires blind": Always("!firing || sees"), "never jams": Always("!jammed")},
)"#;

fn gun() -> Project {
    Project::with(&[("ai/gun.ron", GUN), ("ai/gun.test.ron", TESTS)])
}

fn fix(project: &Project) {
    project.write("ai/gun.ron", GUN.replace("Idle", r#"Sequence([Clear("firing"), Idle])"#));
}

#[test]
fn a_saved_finding_fails_until_the_tree_is_fixed() {
    let project = gun();
    let said = project.exits(1, "explore ai --runs 200 --save found.test.ron --view found.html");
    said.says("property `never fires blind` is broken").says("ai/gun.test.ron:4:39");
    said.says(r#"ExpectFor("!firing || sees", 0.1),"#).says("1 of 2 properties broke in 200 runs");
    assert!(project.read("found.html").contains("<html"));
    project.exits(1, "test found.test.ron").says("the case `never fires blind` failed");
    project.exits(1, "test ai --view test.html").says("1 passed, 1 failed").says("wrote test.html");
    project.exits(0, "test ai --filter jams").says("1 passed, 0 failed");
    project.exits(1, "explore ai --runs 200 --save found.test.ron").says("wrote found.test.ron");

    fix(&project);
    project.exits(0, "test found.test.ron ai");
    project.exits(0, "check . --deny-warnings");
    let said = project.exits(0, "explore ai --seconds 0.05 --save new.test.ron --view new.html");
    said.says("no run reached `Wait`").says("Other runs might break one").says("was not written");
    assert!(!project.path("new.test.ron").exists() && !project.path("new.html").exists());
}

#[test]
fn json_is_the_same_on_any_number_of_cores() {
    let project = gun();
    let on = |cores| {
        let mut command = project.command("explore ai --runs 600 --seed 5 --json");
        crate::exits(1, command.env("RAYON_NUM_THREADS", cores)).json()
    };
    let json = on("1");
    assert_eq!(json, on("5"));
    assert_eq!([&json["properties"], &json["broken"], &json["runs"]], [2, 1, 600]);
    let file = &json["files"][0];
    assert_eq!(file["broken"][0]["property"], "never fires blind");
    assert_eq!(file["broken"][0]["steps"][0], r#"Set("sees", true)"#);
    assert_eq!(file["warnings"][0]["kind"], "unreached");
}

#[test]
fn save_replaces_no_input_and_no_work_of_the_users() {
    let project = gun();
    project.write("dog.ron", DOG);
    project.write("notes.txt", "mine");
    for (output, refusal) in [
        ("--save ai/gun.test.ron", "it is the input"),
        ("--save ai/gun.ron", "it is the input"),
        ("--save dog.ron", "only a file that it wrote"),
        ("--view dog.ron", "never replaced"),
        ("--save notes.txt", "only a file that it wrote"),
        ("--save out --view out", "the same file"),
        ("--save ./out --view ai/../out", "the same file"),
    ] {
        project.exits(2, &format!("explore ai --runs 50 {output}")).says(refusal);
    }
    assert_eq!(
        ["dog.ron", "ai/gun.ron", "ai/gun.test.ron"].map(|it| project.read(it)),
        [DOG, GUN, TESTS]
    );
    project
        .exits(1, "explore ai --runs 50 --save no/such.test.ron --view page.html")
        .says("wrote page.html")
        .says("is broken")
        .says("cannot write");
}

#[test]
fn each_broken_file_is_saved_beside_the_first_also_inside_the_searched_folder() {
    let project = gun();
    project.write("ai/other.test.ron", TESTS);
    project.write("found-2.test.ron", tests("ai/gun.ron", "Expect(true)"));
    for _ in 0..2 {
        let said = project.exits(1, "explore . --runs 50 --save found.test.ron");
        said.says("2 of 4 properties broke").says("wrote found-3.test.ron");
    }
    assert!(!project.path("found-4.test.ron").exists());
    let said = project.exits(1, "test found.test.ron found-2.test.ron found-3.test.ron");
    said.says("1 passed, 2 failed");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_the_search_and_keeps_its_findings() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    const SIGINT: i32 = 2;
    let project = gun();
    let mut command = project.command("explore ai --seconds 600 --save found.test.ron");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let id = child.id().to_string();
    let is_catching = || {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (SIGINT - 1) & 1 == 1
    };
    // A signal that comes between the two registrations is missed, so wait for the search's threads.
    let has_threads = || std::fs::read_dir(format!("/proc/{id}/task")).unwrap().count() > 1;
    while !(is_catching() && has_threads()) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    project.exits(1, "test found.test.ron").says("the case `never fires blind` failed");
}

#[test]
fn a_property_that_nothing_tried_is_named() {
    let project = gun();
    let rules = r#"{"a": Eventually("jammed", "!firing", 1), "b": Eventually("sees", "sees", 1)}"#;
    let text = format!(r#"Tests(tree: "gun.ron", inputs: {{"sees": Any}}, properties: {rules})"#);
    project.write("ai/gun.test.ron", text);
    project.exits(0, "test ai").says("no run tried `a`: its `whenever` never held");
    let json = project.exits(0, "explore ai --runs 50 --json").json();
    let warnings = json["files"][0]["warnings"].as_array().unwrap();
    assert_eq!(warnings.iter().map(|it| &it["kind"]).collect::<Vec<_>>(), ["untried", "unreached"]);
}

#[test]
fn wrong_usage_and_wrong_files_are_told_apart() {
    let project = gun();
    for option in ["--runs 0", "--seconds 0", "--seconds NaN", "--seconds 1e30", "--seed x"] {
        project.exits(2, &format!("explore ai {option}"));
    }
    project.write("dog.ron", DOG);
    project.write("dog.test.ron", tests("dog.ron", "Expect(true)"));
    project.exits(1, "explore dog.test.ron").says("found nothing to explore");
    fix(&project);
    project.write("ai/bad.test.ron", TESTS.replace(r#""sees": Any"#, r#""seen": Any"#));
    project.exits(1, "explore . --runs 20").says("ai/bad.test.ron:3:14").says("ok    ");
    project.exits(1, "check ai").says("did you mean `sees`?");
}
