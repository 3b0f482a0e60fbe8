use std::path::Path;

use ronwood::Signatures;
use ronwood::tools::FUNCTIONS;
use ronwood_tools::editing::{Completion, CompletionKind, completions};
use ronwood_tools::reference;

use crate::Editor;

const TREE: &str = r#"Tree(
    blackboard: {
        "hp": Float, // what it can take
        "seen": Bool,
        "home": Vec3,
        "name": Text,
        "mood": Enum(["Calm", "Wild"]),
        "posts": List(Vec3),
    },
    events: {"Bell": On(run: Emit("rang"))},
    root: Sequence([
        NODE
        Branch("keep post"),
    ]),
    branches: {"keep post": Dig(1, "seen")},
)"#;

fn editor(path: &str, text: &str) -> Editor {
    Editor::new(&[
        (
            "/g/tasks.ron",
            r#"Tasks({"Dig": Task(ports: [In("depth", Float), Out("found", Bool)])})"#,
        ),
        ("/g/tree.ron", &TREE.replace("NODE", "")),
        (
            "/g/plain.ron",
            r#"Tree(blackboard: {"hp": Int}, events: {"Bell": On(run: Clear("hp"))}, root: Idle)"#,
        ),
        ("/g/sub trees/nap.ron", r#"Tree(params: [In("time", Float), Node("then")], root: Idle)"#),
        ("/g/part.ron", r#"Tree(blackboard: {"extra": Int})"#),
        ("/g/level.xml", "<logic></logic>"),
        (path, text),
    ])
}

fn offers(path: &str, text: &str) -> Vec<Completion> {
    editor(path, text).ask(completions)
}

fn in_tree(node: &str) -> Vec<Completion> {
    offers("/g/tree.ron", &TREE.replace("NODE", node))
}

fn labels(all: &[Completion]) -> String {
    all.iter().map(|it| it.label.as_str()).collect::<Vec<_>>().join(" ")
}

fn of_kind(mut all: Vec<Completion>, kind: CompletionKind) -> String {
    all.retain(|it| it.kind == kind);
    labels(&all)
}

/// The line of the cursor after the offer has been taken.
fn taken(node: &str, label: &str) -> String {
    let text = TREE.replace("NODE", node);
    let offer = in_tree(node).into_iter().find(|it| it.label == label).expect(node);
    let mut text = text.replace('$', "");
    text.replace_range(offer.range.clone(), &offer.text());
    text.lines().nth(11).unwrap().trim().into()
}

#[test]
fn where_a_node_goes_every_node_and_task_is_offered() {
    let count = reference::nodes(&Signatures::standard()).len() + 1;
    for node in [
        "$",
        "Wa$",
        "Wa$,",
        "$Idle,",
        "When(\"seen\", $",
        "When(cond: \"seen\", child: $),",
        "Race([$",
    ] {
        assert_eq!(in_tree(node).len(), count, "{node}");
    }
    assert_eq!(taken("Se$", "Sequence"), "Sequence([])");
    assert_eq!(taken("$", "When"), "When(\"\", )");
    assert_eq!(taken("$", "Dig"), "Dig(, \"\")");
    assert_eq!(taken("$", "Idle"), "Idle");
    assert_eq!(taken("Wi$(1),", "Wait"), "Wait(1),");
}

#[test]
fn the_arguments_that_are_not_given_yet_are_offered_by_name() {
    for (node, expected) in [
        ("Wait($", "seconds jitter"),
        ("Wait(seconds: 1, $),", "jitter"),
        ("Wait(j$: 1, seconds: 1),", "jitter"),
        ("Wait(1, $),", ""),
        ("Dig(found: \"seen\", d$", "depth"),
        ("Subtree(\"sub trees/nap.ron\", {\"$", "then time"),
        ("Subtree(\"sub trees/nap.ron\", {\"time\": 1, $}),", "then"),
    ] {
        assert_eq!(of_kind(in_tree(node), CompletionKind::Argument), expected, "{node}");
    }
    assert_eq!(taken("Wait(s$),", "seconds"), "Wait(seconds: ),");
    let fields = offers("/g/a.ron", "Tree(\n    root: Idle,\n    b$\n)");
    assert_eq!(labels(&fields), "blackboard branches events include params shared version");
    assert_eq!(fields[0].doc, "The keys that each agent has");
}

#[test]
fn in_an_expression_the_keys_that_fit_come_first_and_those_that_cannot_are_left_out() {
    for (node, expected) in [
        ("Check(\"$\"),", "seen home hp mood name posts self"),
        ("Check(\"seen && !$", "seen home hp mood name posts self"),
        ("Wait(\"$\"),", "hp home posts"),
        ("Check(\"hp > $),", "hp home posts"),
        ("Check(\"distance(h$", "home hp posts"),
        ("Check(r#\"len($\"#),", "name posts"),
        ("Check(\"name == '\\u{e9}' && 1 < min(2, $) && seen\"),", "hp home posts"),
        ("Set(\"posts\", \"filter(posts, p, length($", "home p hp posts"),
        ("Check(\"home.$\"),", "x y z"),
        ("Check(\"hp = 1 && $\"),", "home hp mood name posts seen self"),
        ("Log(\"it's {$", "home hp mood name posts seen self"),
        ("Clear(\"$\"),", "home hp mood name posts seen"),
        ("Dig(1, \"$\"),", "seen home hp mood name posts"),
    ] {
        assert_eq!(of_kind(in_tree(node), CompletionKind::Key), expected, "{node}");
    }
    assert_eq!(taken("Check(\"seen && h$ > 1\"),", "hp"), "Check(\"seen && hp > 1\"),");
    assert_eq!(taken("When($", "seen"), "When(\"seen\"");
    assert_eq!(taken("When($", "true"), "When(true");
    assert!(in_tree("Wait(\"$\"),")[0].doc.ends_with("what it can take"));
}

#[test]
fn keys_are_offered_in_a_point_and_an_option_that_are_still_too_short() {
    for node in [
        "Utility([(\"$",
        "Utility([($)]),",
        "MoveTo((\"$\")),",
        "MoveTo((1, \"h$",
        "MoveTo((1, 2, $",
    ] {
        assert!(of_kind(in_tree(node), CompletionKind::Key).starts_with("hp "), "{node}");
    }
}

#[test]
fn functions_are_offered_where_their_results_can_fit() {
    assert_eq!(
        of_kind(in_tree("Check(\"$"), CompletionKind::Function).split(' ').count(),
        FUNCTIONS.len()
    );
    assert!(of_kind(in_tree("Check(\"$"), CompletionKind::Function).starts_with("contains has "));
    let for_text = of_kind(in_tree("Set(\"name\", \"$"), CompletionKind::Function);
    assert_eq!(for_text, "filter first if lerp rank");
    assert_eq!(taken("Check(\"h$\"),", "has"), "Check(\"has()\"),");
}

#[test]
fn variants_branches_events_and_paths_are_offered() {
    for (node, kind, expected) in [
        ("Check(\"mood == $", CompletionKind::Variant, "Calm Wild"),
        ("Set(\"mood\", \"W$\"),", CompletionKind::Variant, "Calm Wild"),
        ("Switch(\"mood\", {\"Calm\": Idle, $}),", CompletionKind::Variant, "Wild"),
        ("Branch(\"$", CompletionKind::Branch, "keep post"),
        ("Watch(\"count($", CompletionKind::Event, "Bell"),
        ("Tell(\"$\"),", CompletionKind::Event, "Bell"),
        ("Subtree(\"$", CompletionKind::File, "plain.ron sub trees/nap.ron"),
    ] {
        assert_eq!(of_kind(in_tree(node), kind), expected, "{node}");
    }
    assert_eq!(taken("Branch(\"keep p$ast\"),", "keep post"), "Branch(\"keep post\"),");
    assert_eq!(taken("Branch($),", "keep post"), "Branch(\"keep post\"),");
    assert_eq!(taken("Check(\"count(B$) > 1\"),", "Bell"), "Check(\"count(Bell) > 1\"),");
    let path = "sub trees/nap.ron";
    assert_eq!(taken("Subtree(\"sub trees/n$\"),", path), "Subtree(\"sub trees/nap.ron\"),");
    assert_eq!(offers("/g/a.ron", "Tree(include: [\"$\"], root: Idle)")[0].label, "part.ron");
}

#[test]
fn nothing_is_offered_in_comments_text_and_numbers() {
    for node in [
        "// Wa$",
        "/* $ */",
        "Emit(\"$\"),",
        "Check(\"name == 'h$'\"),",
        "Wait(1$),",
        "Check(\"hp $\"),",
    ] {
        assert_eq!(labels(&in_tree(node)), "", "{node}");
    }
}

#[test]
fn a_part_is_offered_the_keys_of_the_trees_that_include_it() {
    let mut editor = Editor::new(&[
        ("part.ron", r#"Tree(blackboard: {"own": Int}, branches: {"b": Clear("$")})"#),
        ("tree.ron", r#"Tree(include: ["part.ron"], blackboard: {"pace": Int}, root: Idle)"#),
    ]);
    assert_eq!(labels(&editor.ask(completions)), "own pace");
}

#[test]
fn types_and_ports_are_offered_in_declarations() {
    let types = "Bool Entity Enum Float Int List Text Vec3";
    assert_eq!(labels(&offers("/g/a.ron", "Tree(blackboard: {\"a\": $}, root: Idle)")), types);
    assert_eq!(labels(&offers("/g/a.ron", "Tree(blackboard: {\"$\"}, root: Idle)")), "");
    for (text, expected) in [
        ("$", "Task(...)"),
        ("Task($)", "doc instant ports"),
        ("Task(instant: $)", "false true"),
        ("Task(ports: [$", "In InOut Out"),
        (
            "Task(ports: [In(\"a\", $",
            "Bool Entity Enum EnumWith Float Int List Optional Place Text Vec3",
        ),
    ] {
        let all = offers("/g/tasks.ron", &format!("Tasks({{\n    \"A\": {text}\n}})"));
        assert!(labels(&all).ends_with(expected), "{text}: {}", labels(&all));
    }
}

#[test]
fn a_test_is_offered_its_steps_and_its_trees_names() {
    let test = |step: &str| {
        let text = format!(
            "Tests(\n  tree: \"tree.ron\",\n  cases: {{\"a\": Case(steps: [\n    {step}\n  ])}},\n)"
        );
        offers("/g/tree.test.ron", &text)
    };
    let run = test("R$").into_iter().find(|it| it.label == "Run").unwrap();
    assert_eq!((run.text().as_str(), run.detail.as_str()), ("Run()", "Run(seconds)"));
    for (step, expected) in [
        ("Send(\"$", "Bell"),
        ("Set(\"mood\", \"$", "Calm Wild mood"),
        ("Stub(\"$", "Dig"),
        ("Stub(\"Dig\", $", "Failure Running Success"),
        ("Stub(\"Dig\", Success, {\"$", "found"),
        ("ExpectActive(\"$", "keep post"),
        ("ExpectEmit(\"$", "rang"),
        ("ExpectCalls([\"$", "failure halt start success"),
        ("ExpectCalls([\"start D$", "Dig"),
        ("RunUntil(\"$", "seen"),
    ] {
        assert!(labels(&test(step)).contains(expected), "{step}: {}", labels(&test(step)));
    }
    assert_eq!(labels(&offers("/g/a.test.ron", "Tests(tree: \"tree.ron\", map: \"$")), "level.xml");
}

#[test]
fn a_scene_is_offered_its_actors_actions_and_keys() {
    let scene = |bot: &str, cue: &str| {
        let actors = format!("actors: [\n    Bot(tree: \"plain.ron\", at: (0, 0, 0), {bot}\n  ]");
        labels(&offers(
            "/g/s.ron",
            &format!("Scene(\n  {actors},\n  script: [\n    {cue}\n  ],\n)"),
        ))
    };
    assert_eq!(scene("keys: {\"$\"})", ""), "hp");
    assert!(scene("$)", "").contains("facing health keys"));
    assert_eq!(scene(")", "$"), "At Every");
    assert_eq!(scene(")", "At(1, \"$"), "bots plain");
    assert!(scene(")", "At(1, \"plain\", $").contains("Send Set Shoot"));
    assert_eq!(scene(")", "At(1, \"plain\", Send(\"$"), "Bell");
}

#[test]
fn an_empty_file_is_offered_the_outline_of_one() {
    assert_eq!(labels(&offers("/g/new.ron", "// A dog.\nT$")), "Tree Scene Tasks");
    assert_eq!(labels(&offers("/g/new.test.ron", "$")), "Tests");
    let mut foreign = editor("/g/window.ron", "Window(width: $)");
    assert_eq!(completions(&mut foreign.project, Path::new("/g/window.ron"), 14).len(), 0);
}

#[test]
fn the_point_of_a_number_brings_no_offers() {
    for node in ["Wait(1.$", "Wait(1.5$", "Check(\"hp > 0.$"] {
        assert_eq!(offers("/g/tree.ron", &TREE.replace("NODE", node)).len(), 0, "{node}");
    }
}

#[test]
fn a_new_handler_is_offered_its_arguments() {
    let all = offers("/g/a.ron", r#"Tree(root: Idle, events: {"Bell": On($"#);
    assert_eq!(all.iter().map(|it| &*it.label).collect::<Vec<_>>(), ["run", "payload"]);
}
