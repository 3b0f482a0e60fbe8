//! Declarations and uses.

use std::collections::BTreeMap;

use ronwood_tools::analysis::{SymbolKind, Workspace};

use crate::analyze;
use crate::samples::{repository, ron_files};

const TASKS: &str = r#"Tasks({
    "Dig": Task(ports: [
        In(name: "depth", type: Int, key: "hp"),
        Out(name: "feeling", type: EnumWith(["Angry"]), key: "mood"),
    ]),
})"#;

const DOG: &str = r##"Tree(
    blackboard: {"hp": Int(3), "mood": Enum(["Calm", "Angry"], Calm), "seen": List(Int)},
    events: {"Hit": On(payload: Int, run: Set("hp", "hp - event"))},
    branches: {"rest": Subtree("parts/../nap.ron", {"energy": "hp"})},
    root: Race([
        Check("'\u{e9}\"' != '' && h\x70 > count(Hit)"),
        Check(r#"'\n"' != '' && mood == Angry"#),
        Log("{{hp}} is\n{hp}"),
        Switch("mood", {Calm: Dig, "Angry": Dig(depth: 2)}),
        Push("seen", 1),
        Branch("rest"),
    ]),
)"##;

const NAP: &str = r#"Tree(params: [InOut("energy", Int)], root: Set("energy", "energy + 1"))"#;

const DOG_TEST: &str = r#"Tests(tree: "dog.ron", cases: {"a": Case(steps: [
    Set("mood", Angry),
    Send("Hit", 1),
    Expect("hp < 3"),
    ExpectCalls(["start Dig"]),
    ExpectRunning("Dig", {"depth": 2}),
    ExpectActive("rest"),
])})"#;

const NAP_TEST: &str = r#"Tests(tree: "nap.ron", with: {"energy": "fuel"}, cases: {
    "a": Case(steps: [Expect("fuel == 0")]),
})"#;

/// Each occurrence of the name at the start of `needle` in the first file, as
/// "file:line role text". An implied one has its text in brackets.
fn occurrences(files: &[(&str, &str)], needle: &str) -> Vec<String> {
    let (analysis, texts) = (analyze(files), BTreeMap::from_iter(files.iter().copied()));
    let (path, text) = files[0];
    let symbol =
        &analysis.file(path).unwrap().at(text.find(needle).unwrap()).next().unwrap().symbol;
    let all = analysis.declarations(symbol).chain(analysis.uses(symbol));
    all.map(|found| {
        let path = found.path.to_str().unwrap();
        let line = texts[path][..found.range.start].matches('\n').count() + 1;
        let written = &texts[path][found.range.clone()];
        let written = if found.is_implied { format!("[{written}]") } else { written.into() };
        format!("{path}:{line} {:?} {written}", found.role)
    })
    .collect()
}

fn in_the_dog(needle: &str) -> Vec<String> {
    let files = [
        ("dog.ron", DOG),
        ("tasks.ron", TASKS),
        ("nap.ron", NAP),
        ("dog.test.ron", DOG_TEST),
        ("nap.test.ron", NAP_TEST),
    ];
    for (path, file) in analyze(&files).files() {
        assert!(file.problems.is_empty(), "{path:?}: {:?}", file.problems);
    }
    let found = occurrences(&files, needle);
    let windows =
        files.map(|(path, text)| (path, format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_eq!(
        occurrences(&windows.each_ref().map(|(path, text)| (*path, &**text)), needle),
        found
    );
    found
}

#[test]
fn a_key_is_found_in_expressions_templates_with_maps_default_ports_and_tests() {
    let expected = [
        "dog.ron:2 Declare hp",
        "dog.ron:3 Write hp",
        "dog.ron:3 Read hp",
        "dog.ron:4 ReadWrite hp",
        r"dog.ron:6 Read h\x70",
        "dog.ron:8 Read hp",
        "dog.ron:9 Read [Dig]",
        "dog.test.ron:4 Read hp",
    ];
    assert_eq!(in_the_dog("hp"), expected);
    assert_eq!(in_the_dog("seen"), ["dog.ron:2 Declare seen", "dog.ron:10 ReadWrite seen"]);
}

#[test]
fn a_parameter_is_found_in_its_callers_and_its_tests() {
    let expected = [
        "nap.ron:1 DeclareParameter energy",
        "dog.ron:4 Refer energy",
        "nap.ron:1 Write energy",
        "nap.ron:1 Read energy",
        "nap.test.ron:1 Refer energy",
    ];
    assert_eq!(in_the_dog("energy"), expected);
    let alias = occurrences(&[("nap.test.ron", NAP_TEST), ("nap.ron", NAP)], "fuel");
    assert_eq!(alias, ["nap.test.ron:1 Declare fuel", "nap.test.ron:2 Read fuel"]);
}

#[test]
fn a_variant_is_found_with_and_without_quotes_and_where_a_task_needs_it() {
    let expected = [
        "dog.ron:2 Declare Angry",
        "dog.ron:7 Refer Angry",
        "dog.ron:9 Refer [Dig]",
        "dog.ron:9 Refer Angry",
        "dog.ron:9 Refer [Dig]",
        "dog.test.ron:2 Refer Angry",
    ];
    assert_eq!(in_the_dog("Angry"), expected);
}

#[test]
fn events_branches_and_files_are_found() {
    let event = ["dog.ron:3 Declare Hit", "dog.ron:6 Refer Hit", "dog.test.ron:3 Refer Hit"];
    assert_eq!(in_the_dog("Hit"), event);
    let branch = ["dog.ron:4 Declare rest", "dog.ron:11 Refer rest", "dog.test.ron:7 Refer rest"];
    assert_eq!(in_the_dog("rest"), branch);
    let file = ["dog.ron:4 Refer parts/../nap.ron", "nap.test.ron:1 Refer nap.ron"];
    assert_eq!(in_the_dog("parts"), file);
}

#[test]
fn a_task_and_its_port_lead_to_the_tasks_file() {
    let task = [
        "tasks.ron:2 Declare Dig",
        "dog.ron:9 Refer Dig",
        "dog.ron:9 Refer Dig",
        "dog.test.ron:5 Refer Dig",
        "dog.test.ron:6 Refer Dig",
    ];
    assert_eq!(in_the_dog("Dig"), task);
    let port = ["tasks.ron:3 Declare depth", "dog.ron:9 Refer depth", "dog.test.ron:6 Refer depth"];
    assert_eq!(in_the_dog("depth"), port);
}

#[test]
fn a_scene_uses_the_names_of_its_trees() {
    let tree = r#"Tree(blackboard: {"mood": Enum(["Calm"])}, events: {"Hit": On(run: Clear("mood"))}, root: Idle)"#;
    let scene = r#"Scene(
        actors: [Bot(name: "a", at: (0, 0, 0), tree: "t.ron", keys: {"mood": Calm})],
        script: [At(1, "a", Send("Hit"))],
    )"#;
    let files = [("t.ron", tree), ("scene.ron", scene)];
    assert!(
        analyze(&files).files().all(|(_, file)| file.problems.is_empty()),
        "{:?}",
        analyze(&files).file("scene.ron")
    );
    assert_eq!(occurrences(&files, "mood").pop().unwrap(), "t.ron:1 Write mood");
    assert_eq!(occurrences(&files, "mood")[1], "scene.ron:2 Write mood");
    assert_eq!(occurrences(&files, "Calm")[1], "scene.ron:2 Refer Calm");
    assert_eq!(occurrences(&files, "Hit")[1], "scene.ron:3 Refer Hit");
}

const KENNEL: &str = r#"Scene(actors: [Bot("dogs/dog.ron", (0, 0, 0))],
    stubs: [Stub(task: "Dig", status: Success, outputs: {"feeling": "Angry"}, when: {"depth": 2})],
    expect: [Always("dog", "hp > count(Hit) || mood == Calm")],
)"#;

#[test]
fn the_stubs_and_the_expectations_of_a_scene_use_names_too() {
    let mut files = [
        ("scene.ron", KENNEL),
        ("dogs/tasks.ron", TASKS),
        ("dogs/dog.ron", DOG),
        ("dogs/nap.ron", NAP),
    ];
    assert!(analyze(&files).file("scene.ron").unwrap().problems.is_empty());
    for (name, declaration, used) in [
        ("Dig", "dogs/tasks.ron:2", "scene.ron:2 Refer Dig"),
        ("feeling", "dogs/tasks.ron:4", "scene.ron:2 Refer feeling"),
        ("depth", "dogs/tasks.ron:3", "scene.ron:2 Refer depth"),
        ("hp", "dogs/dog.ron:2", "scene.ron:3 Read hp"),
        ("Hit", "dogs/dog.ron:3", "scene.ron:3 Refer Hit"),
        ("Calm", "dogs/dog.ron:2", "scene.ron:3 Refer Calm"),
    ] {
        let found = occurrences(&files, name);
        assert!(found[0].starts_with(declaration) && found.contains(&used.into()), "{found:?}");
    }
    // A mistake in the tree is none of the scene's.
    let broken = DOG.replace("Race", "Rase");
    files[2].1 = &broken;
    let analysis = analyze(&files);
    let problems = &analysis.file("scene.ron").unwrap().problems;
    assert!(problems.is_empty(), "{problems:?}");
}

const PARTS: [(&str, &str); 5] = [
    (
        "ears.ron",
        r#"Tree(blackboard: {"noise": Int, "total": Int},
        events: {"Bang": On(run: Set("noise", "fear"))},
        branches: {"listen": Branch("hide")})"#,
    ),
    (
        "cat.ron",
        r#"Tree(include: ["ears.ron"], blackboard: {"fear": Int}, branches: {"hide": Idle},
        root: Subtree("slowly.ron", {"body": When("noise > count(Bang)", Branch("listen"))}))"#,
    ),
    ("slowly.ron", "Tree(params: [Node(\"body\")],\nroot: Sequence([Wait(1), Branch(\"body\")]))"),
    (
        "cat.test.ron",
        r#"Tests(tree: "cat.ron", cases: {"a": Case(steps: [Send("Bang"), Expect("noise == 0"),
        ExpectActive("listen"), ExpectActive("body")])})"#,
    ),
    (
        "scene.ron",
        r#"Scene(actors: [Bot(name: "a", at: (0, 0, 0), tree: "cat.ron", keys: {"noise": 1})],
        script: [At(1, "a", Send("Bang"))])"#,
    ),
];

fn in_the_parts(file: usize, needle: &str) -> Vec<String> {
    for (path, file) in analyze(&PARTS).files() {
        assert!(file.problems.is_empty(), "{path:?}: {:?}", file.problems);
    }
    let mut files = PARTS;
    files.swap(0, file);
    occurrences(&files, needle).iter().map(|it| it.replace(&format!(" {needle}"), "")).collect()
}

#[test]
fn a_name_belongs_to_the_file_that_declares_it_on_either_side_of_an_include() {
    let noise = [
        "ears.ron:1 Declare",
        "cat.ron:2 Read",
        "cat.test.ron:1 Read",
        "ears.ron:2 Write",
        "scene.ron:1 Write",
    ];
    assert_eq!(in_the_parts(0, "noise"), noise);
    let bang =
        ["ears.ron:2 Declare", "cat.ron:2 Refer", "cat.test.ron:1 Refer", "scene.ron:2 Refer"];
    assert_eq!(in_the_parts(0, "Bang"), bang);
    let listen = ["ears.ron:3 Declare", "cat.ron:2 Refer", "cat.test.ron:2 Refer"];
    assert_eq!(in_the_parts(0, "listen"), listen);
    assert_eq!(in_the_parts(0, "fear"), ["cat.ron:1 Declare", "ears.ron:2 Read"]);
    assert_eq!(in_the_parts(0, "hide"), ["cat.ron:1 Declare", "ears.ron:3 Refer"]);
    assert_eq!(in_the_parts(1, "ears.ron"), ["cat.ron:1 Refer"]);
}

#[test]
fn a_node_parameter_is_found_in_its_callers_and_their_tests() {
    let body = [
        "slowly.ron:1 DeclareParameter",
        "cat.ron:2 Refer",
        "cat.test.ron:2 Refer",
        "slowly.ron:2 Refer",
    ];
    assert_eq!(in_the_parts(2, "body"), body);
}

#[test]
fn a_syntax_error_in_an_included_file_is_the_only_problem() {
    let mut files = PARTS;
    let torn = PARTS[0].1.replace("\"noise\": Int,", "\"noise: Int,");
    files[0].1 = &torn;
    let analysis = analyze(&files[..3]);
    let troubled = analysis.files().filter(|(_, file)| !file.problems.is_empty());
    assert_eq!(
        troubled.map(|(path, _)| path).collect::<Vec<_>>(),
        ["ears.ron"].map(std::path::Path::new)
    );
}

#[test]
fn the_name_of_a_filters_elements_is_no_key() {
    let tree = r#"Tree(blackboard: {"all": List(Int)}, root: Set("all", "filter(all, v, v > 0)"))"#;
    let analysis = analyze(&[("t.ron", tree)]);
    let found = analysis.file("t.ron").unwrap().occurrences.iter();
    assert_eq!(found.map(|it| &*it.symbol.name).collect::<Vec<_>>(), ["all"; 3]);
}

#[test]
fn names_are_found_in_a_broken_file() {
    let tree = "Tree(\n  blackboard: {\"hp\": Int\n  root: Race([\n    Check(\"hp > 1\"\n    Clear(\"hp\"),";
    let expected = ["t.ron:2 Declare hp", "t.ron:4 Read hp", "t.ron:5 Write hp"];
    assert_eq!(occurrences(&[("t.ron", tree)], "hp"), expected);
}

/// A use that the analysis missed would keep the old name, and so be an error afterwards.
#[test]
fn renaming_every_occurrence_leaves_the_stock_trees_and_their_tests_free_of_mistakes() {
    let stock = repository().join("trees");
    let mut files: BTreeMap<_, _> =
        ron_files().into_iter().filter(|(path, _)| path.starts_with(&stock)).collect();
    let analyze = |files: &BTreeMap<std::path::PathBuf, String>| {
        let mut workspace = Workspace::default();
        for (path, text) in files {
            workspace.open(path, text);
        }
        workspace.analyze(&[], |path| std::fs::read(path))
    };
    let (analysis, mut renamed) = (analyze(&files), 0);
    for (path, text) in &mut files {
        for found in analysis.file(path).unwrap().occurrences.iter().rev() {
            let symbol = &found.symbol;
            if found.is_implied || symbol.kind == SymbolKind::File {
                continue;
            }
            assert_eq!(text[found.range.clone()], symbol.name, "{found:?}");
            let is_own =
                matches!(symbol.kind, SymbolKind::Key | SymbolKind::Branch | SymbolKind::Event);
            if is_own && analysis.uses(symbol).all(|it| !it.is_implied) {
                text.insert_str(found.range.end, "_renamed");
                renamed += 1;
            }
        }
    }
    assert!(renamed > 500, "{renamed}");
    for (path, file) in analyze(&files).files() {
        assert!(file.problems.is_empty(), "{path:?}: {:?}", file.problems);
    }
}

#[test]
fn keys_are_found_in_an_expression_that_is_half_typed() {
    let tree = "Tree(blackboard: {\"x\": Int, \"at\": Vec3}, root: Race([\n\
        Check(\"x > at.x && 'x' == \"),\nLog(\"{x}\"),\n]))";
    let expected = ["t.ron:1 Declare x", "t.ron:2 Read x", "t.ron:3 Read x"];
    assert_eq!(occurrences(&[("t.ron", tree)], "x"), expected);
}

#[test]
fn a_test_and_a_scene_keep_their_names_and_mistakes_while_their_tree_is_broken() {
    let test = "Tests(tree: \"t.ron\", cases: {\"a\": Case(steps: [\n\
        Set(\"hp\", 2),\nExpect(\"hp > 0\"),\nTikc(1),\n])})";
    let scene = "Scene(actors: [\nBot(tree: \"t.ron\", at: (0, 0, 0), keys: {\"hp\": 1}),\n])";
    for tree in [
        "Tree(blackboard: {\"hp\": Int} root: Idle)",
        "Tree(blackboard: {\"hp\": Itn}, root: Idle)",
        "Tree(blackboard: {\"hp\": Int}, root: Invert(Timeout(1, ",
    ] {
        let files = [("t.ron", tree), ("t.test.ron", test), ("yard.ron", scene)];
        let expected = [
            "t.ron:1 Declare hp",
            "t.test.ron:2 Write hp",
            "t.test.ron:3 Read hp",
            "yard.ron:2 Write hp",
        ];
        assert_eq!(occurrences(&files, "hp"), expected, "{tree}");

        let analysis = analyze(&files);
        let [own, test, scene] = files.map(|(path, _)| analysis.file(path).unwrap());
        assert!(!own.problems.is_empty() && test.names_broken_tree && scene.names_broken_tree);
        let problems = test.problems.iter().chain(&scene.problems);
        let messages: Vec<_> = problems.map(|it| it.finding.message()).collect();
        assert_eq!(messages, ["unknown step `Tikc`"], "{tree}");
    }
}

#[test]
fn no_damage_to_a_tree_puts_a_mistake_in_its_test_or_scene() {
    let [tree, users @ ..] =
        ["trees/guard.ron", "trees/guard.test.ron", "examples/scenes/heist.ron"]
            .map(|path| repository().join(path));
    let text = std::fs::read_to_string(&tree).unwrap();
    let mut workspace = Workspace::default();
    for (at, _) in text.match_indices(['(', ')', '[', ']', '"', ',', ':', 'e']).step_by(61) {
        workspace.open(&tree, &[&text[..at], &text[at + 1..]].concat());
        let analysis = workspace.analyze(&users, |path| std::fs::read(path));
        for file in users.iter().map(|path| analysis.file(path).unwrap()) {
            assert!(
                file.problems.is_empty() || !file.names_broken_tree,
                "{at}: {:?}",
                file.problems
            );
        }
    }
}

#[test]
fn keys_are_found_in_the_arguments_of_an_unknown_node() {
    let tree = "Tree(blackboard: {\"hp\": Int},\nroot: Quaff(amount: \"10 - hp\"))";
    assert_eq!(occurrences(&[("t.ron", tree)], "hp"), ["t.ron:1 Declare hp", "t.ron:2 Read hp"]);
}

#[test]
fn names_are_found_in_inputs_properties_and_stubs() {
    let tests = r#"Tests(tree: "dog.ron",
        inputs: {"hp": Range(0, 3), "Hit": Any, "mood": OneOf([Angry])},
        properties: {"p": Always("hp < 4"), "q": Eventually(true, "hp > 0", 1)},
        setup: [Stub(task: "Dig", status: Failure, when: {"depth": "hp"})],
    )"#;
    let files = [("t.test.ron", tests), ("dog.ron", DOG), ("nap.ron", NAP), ("tasks.ron", TASKS)];
    let found = |needle| {
        let all = occurrences(&files, needle);
        assert!(all[0].contains("Declare"), "{all:?}");
        all.iter().filter_map(|it| it.strip_prefix("t.test.ron:")).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(found("hp"), "2 Write hp, 3 Read hp, 3 Read hp, 4 Read hp");
    let others = ["Hit", "Angry", "Dig", "depth"].map(found);
    assert_eq!(others, ["2 Refer Hit", "2 Refer Angry", "4 Refer Dig", "4 Refer depth"]);
}
