//! The inputs and properties of a test file, and the stubs and expectations of a scene.

use ronwood_tools::editing::{
    CompletionKind, cases, colours, completions, failure_problem, hover, references, run_cases,
};

use crate::Editor;
use crate::rename::assert_renames;

const TASKS: &str =
    r#"Tasks({"Dig": Task(doc: "Digs.", ports: [In("depth", Int), Out("found", Bool)])})"#;
const DOG: &str = r#"Tree(
    blackboard: {
        "hp": Int, // what it can take
        "mood": Enum(["Calm", "Wild"]),
        "seen": Bool,
    },
    events: {"Bell": On(run: Set("mood", "Wild"))},
    root: Dig("hp", "seen"),
)"#;
const CAT: &str = r#"Tree(blackboard: {"hp": Int, "lives": Int}, root: Wait("hp + lives"))"#;

fn with(path: &str, text: &str) -> Editor {
    Editor::new(&[(path, text), ("tasks.ron", TASKS), ("dog.ron", DOG), ("cat.ron", CAT)])
}

fn test(fields: &str) -> Editor {
    with("dog.test.ron", &format!("Tests(\n    tree: \"dog.ron\",\n    {fields}\n)"))
}

fn scene(fields: &str) -> Editor {
    let actors = r#"[Bot("dog.ron", (0, 0, 0)), Bot("cat.ron", (5, 0, 0))]"#;
    with("yard.ron", &format!("Scene(\n    actors: {actors},\n    {fields}\n)"))
}

/// The offers, without the functions.
fn offered(mut editor: Editor) -> String {
    let all = editor.ask(completions).into_iter().filter(|it| it.kind != CompletionKind::Function);
    all.map(|it| it.label).collect::<Vec<_>>().join(" ")
}

#[test]
fn inputs_and_properties_are_completed() {
    for (fields, expected) in [
        ("inputs: {\"$", "Bell hp mood seen"),
        ("inputs: {\"hp\": Any, $},", "Bell mood seen"),
        ("inputs: {\"hp\": $", "Any OneOf Range"),
        ("inputs: {\"mood\": OneOf([\"$", "Calm Wild"),
        ("properties: {\"a\": $", "Always Eventually"),
        ("properties: {\"a\": Always(\"mood == $", "Calm Wild mood"),
        ("properties: {\"a\": Eventually(whenever: \"seen\", $", "then within"),
        ("properties: {\"a\": Eventually(\"seen\", \"count($", "Bell"),
        ("setup: [Stub(task: \"Dig\", when: {\"$", "depth"),
    ] {
        let found = offered(test(fields));
        assert!(found.starts_with(expected), "{fields}: {found}");
    }
    let inputs = test("inputs: {\"$").ask(completions);
    assert_eq!((inputs[0].kind, inputs[1].kind), (CompletionKind::Event, CompletionKind::Key));
    assert!(inputs[0].doc.contains("On(run: ") && inputs[1].doc.ends_with("what it can take"));
    let kinds = test("inputs: {\"hp\": $").ask(completions);
    assert_eq!(kinds.iter().map(|it| it.text()).collect::<Vec<_>>(), ["Any", "OneOf()", "Range()"]);
}

#[test]
fn stubs_and_expectations_are_completed() {
    for (fields, expected) in [
        ("expect: [$", "Always AtMost Outcome Within"),
        ("expect: [Always(\"$", "bots cat dog"),
        ("expect: [Always(\"dog\", \"mood == $", "Calm Wild mood"),
        ("expect: [Within(1, \"cat\", \"0 < $", "hp lives"),
        ("expect: [AtMost(1, \"bots\", \"0 < $", "hp"),
        ("expect: [Outcome(\"$", "caught escaped not caught"),
        ("stubs: [$", "Stub(...)"),
        ("stubs: [Stub(\"Dig\", Success, {\"$", "found"),
        ("stubs: [Stub(task: \"Dig\", when: {\"$", "depth"),
    ] {
        assert_eq!(offered(scene(fields)), expected, "{fields}");
    }
    assert!(offered(scene("stubs: [Stub(\"$")).contains("Dig"));
}

#[test]
fn they_have_help() {
    for (mut editor, expected) in [
        (test("inp$uts: {},"), "What the game may do"),
        (test("inputs: {\"h$p\": Any},"), "what it can take"),
        (test("inputs: {\"hp\": Ran$ge(0, 1)},"), "Numbers, with both ends"),
        (test("properties: {\"a\": Alw$ays(\"seen\")},"), "holds after every tick"),
        (scene("exp$ect: [],"), "What must hold in a run"),
        (scene("expect: [Alw$ays(\"dog\", \"seen\")],"), "holds for each of `who`"),
        (scene("expect: [Always(\"dog\", \"h$p > 0\")],"), "what it can take"),
        (scene("stubs: [Stub(\"D$ig\", Success)],"), "Digs."),
    ] {
        let found = editor.ask(hover).expect(expected).markdown;
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn their_names_are_coloured() {
    let coloured = |mut editor: Editor| {
        let (all, text) = (editor.ask(|it, path, _| colours(it, path)), editor.text(&editor.path));
        let all = all.into_iter().map(|(range, it)| format!("{}:{it:?}", &text[range]));
        all.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        coloured(test(r#"inputs: {"hp": Any, "Bell": Any}, properties: {"a": Always("!seen")},"#)),
        "hp:Key Bell:Event !:Operator seen:Key"
    );
    assert_eq!(
        coloured(scene(
            r#"stubs: [Stub("Dig", Success, {"found": true})], expect: [Always("dog", "mood == Calm")],"#
        )),
        "Dig:Task found:Port mood:Key ==:Operator Calm:Variant"
    );
}

#[test]
fn their_names_are_found_and_renamed() {
    let files = [
        ("tasks.ron", r#"Tasks({"TASK": Task(ports: [In("PORT", Int)])})"#),
        (
            "a.ron",
            r#"Tree(blackboard: {"KEY": Int}, events: {"EVENT": On(run: Clear("KEY"))}, root: TASK("KEY"))"#,
        ),
        (
            "a.test.ron",
            r#"Tests(tree: "a.ron", setup: [Stub(task: "TASK", status: Success, when: {"PORT": "KEY"})],
                inputs: {"KEY": Range(0, 1), "EVENT": Any},
                properties: {"a": Eventually("count(EVENT) > 0", "KEY == 0", 1)})"#,
        ),
        (
            "s.ron",
            r#"Scene(actors: [Bot("a.ron", (0, 0, 0))], expect: [Always("a", "KEY <= count(EVENT)")],
                stubs: [Stub(task: "TASK", status: Success, when: {"PORT": 1})])"#,
        ),
    ];
    for word in ["KEY", "EVENT", "TASK", "PORT"] {
        let mut texts = files.map(|(_, text)| text.replace(word, "OLD"));
        texts[3] = texts[3].replacen("OLD", "$OLD", 1);
        let files: Vec<_> =
            files.iter().zip(&texts).map(|(file, text)| (file.0, &**text)).collect();
        assert_renames(&files);
        let count = texts.concat().matches("OLD").count();
        assert_eq!(Editor::new(&files).ask(references).len(), count, "{word}");
    }
}

#[test]
fn a_property_runs_as_a_case_does() {
    let mut editor = test(
        r#"inputs: {"Bell": Any},
        properties: {"is calm": Always("mood == Calm"), "is whole": Always("hp == 0")},
        cases: {"starts calm": Case([Expect("mood == Calm")])},"#,
    );
    let names: Vec<_> =
        editor.ask(|it, path, _| cases(it, path)).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["starts calm", "is calm", "is whole"]);
    let file = editor.ask(|project, path, _| project.tests(path)).unwrap();
    let run = |name| run_cases(&file, name, || false).unwrap();
    let counts = [None, Some("is calm"), Some("is whole")].map(run);
    assert_eq!(
        counts.each_ref().map(|it| (it.passed, it.failures.len())),
        [(2, 1), (0, 1), (1, 0)]
    );
    let text = editor.text("dog.test.ron");
    let problem = failure_problem(&text, &counts[1].failures[0]).unwrap();
    assert_eq!(&text[problem.range], r#"Always("mood == Calm")"#);
    assert!(problem.finding.message().contains(r#"Send("Bell")"#));

    let stopped = run_cases(&file, Some("is whole"), || true).unwrap();
    assert_eq!((stopped.passed, stopped.stopped.as_deref()), (0, Some("is whole")));
}
