//! What good trees mean, seen by running them.

use std::time::Duration;

use ronwood::{Entity, Output, Runtime, Spawn, Tasks, Tree, Value};

use crate::load;

/// What the tree emits and logs in its first tick, after `events`.
pub fn run(tree: &Tree, events: &[(&str, Value)]) -> Vec<String> {
    let mut runtime = Runtime::new(Tasks::<()>::new());
    let agent = runtime.spawn(tree, Spawn::new().entity(Entity(9))).unwrap();
    for (name, payload) in events {
        runtime.send(agent, name, payload.clone()).unwrap();
    }
    runtime.tick(Duration::from_millis(100), &mut ()).unwrap();
    let told = runtime.drain().filter_map(|output| match output {
        Output::Emit { value, .. } => Some(value.to_string()),
        Output::Log { text, .. } => Some(text.to_string()),
        _ => None,
    });
    told.collect()
}

/// The hash of all that decides how the tree behaves.
pub fn behaviour(tree: &Tree) -> String {
    let mut runtime = Runtime::new(Tasks::<()>::new());
    runtime.spawn(tree, Spawn::new()).unwrap();
    let snapshot = serde_json::to_value(runtime.snapshot().unwrap()).unwrap();
    snapshot["trees"][0]["outline"]["behaviour"].to_string()
}

const KEYS: &str = r#"{
    "mood": Enum(["Calm", "Angry", "Very angry"]), "twin": Enum(["Very angry", "Angry", "Calm"], "Calm"),
    "n": Int(7), "x": Float(2.5), "yes": Bool(true), "name": Text("Rex"), "distance": Int(1),
    "at": Vec3(3, 0, 4), "nowhere": Vec3, "who": Entity(18446744073709551615),
    "ints": List(Int, [1, 2]), "floats": List(Float, [1, 2]), "words": List(Text),
    "moods": List(Enum(["Calm", "Angry", "Very angry"]), ["Angry"]),
}"#;

pub fn outputs(root: &str) -> String {
    let text = format!("Tree(blackboard: {KEYS}, root: Sequence([{root}]))");
    run(&load(&[("t.ron", text)]).unwrap(), &[]).join("; ")
}

#[test]
fn expressions_have_these_values() {
    for (expression, value) in [
        ("1 + 2 * 3 - 4", "3"),
        ("n - 2 - 1", "4"),
        ("n / 2 * 1.0", "3.0"),
        ("1.0 * n / 2", "3.5"),
        ("-n % 4", "-3"),
        ("n - -1", "8"),
        ("-at.x", "-3.0"),
        ("1e1 + .5 + 1_0 + 0x10 + 2.5e-1", "36.75"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("yes || yes && false", "true"),
        ("!yes == false", "true"),
        ("n == 7.0 && x < n", "true"),
        ("Calm == mood && mood != Angry && mood == twin", "true"),
        ("if(yes, Angry, mood)", "Angry"),
        ("mood == if(yes, Calm, Angry)", "true"),
        ("if(yes, n, x)", "7.0"),
        ("min(n, 9.5) + max(1, 2)", "9.0"),
        ("clamp(n, 0, 5)", "5"),
        ("floor(x) + abs(-2)", "4"),
        ("distance(at, vec3(0, 0, 0)) + distance", "6.0"),
        ("2 * at / 4 - -at", "(4.5, 0, 6)"),
        ("dot(at, normalize(vec3(n, 0, 0))) + length(at)", "8.0"),
        ("contains(floats, 2) && contains(moods, Angry) && contains(name, 'e')", "true"),
        ("contains([Calm, Angry], mood) && floats == [1, 2]", "true"),
        ("len(ints) + len(name) + first(ints)", "6"),
        ("has(nowhere.x) || has(1 / 0) || has(first(words))", "false"),
        ("self == Entity(9) && who == Entity(18446744073709551615)", "true"),
        (r"'it\'s \\ \d'", r#""it's \\ \\d""#),
    ] {
        assert_eq!(outputs(&format!("Emit(\"e\", {expression:?})")), value, "{expression}");
    }
}

#[test]
fn a_literal_takes_the_type_of_its_key() {
    for (key, literal, value) in [
        ("x", "3", "3.0"),
        ("x", r#""1 / 2""#, "0.0"),
        ("x", r#"Expr("n")"#, "7.0"),
        ("floats", r#"[1, "n", 2.5]"#, "[1.0, 7.0, 2.5]"),
        ("floats", "[]", "[]"),
        ("words", r#"["n", Expr("name")]"#, r#"["n", "Rex"]"#),
        ("moods", r#"["Calm", Angry]"#, "[Calm, Angry]"),
        ("mood", r#""Very angry""#, "Very angry"),
        ("at", r#"("x", 1, "at.z")"#, "(2.5, 1, 4)"),
        ("name", r#""'n'""#, r#""n""#),
        ("who", "Entity(7)", "Entity(7)"),
    ] {
        assert_eq!(outputs(&format!("Set({key:?}, {literal}), Emit(\"e\", {key:?})")), value);
    }
    assert_eq!(
        outputs(r#"Push("floats", "n"), Remove("floats", 1), Log("{floats}")"#),
        "[2.0, 7.0]"
    );
}

#[test]
fn a_log_shows_keys_and_leaves_other_braces_alone() {
    let log = r#"Log("{n}{at.x} {{n}} {} { n } {1} {\"a\": {n}}"), Log(""), Log(Expr("name"))"#;
    assert_eq!(outputs(log), r#"73.0 {n} {} { n } {1} {"a": 7}; ; Rex"#);
}

#[test]
fn cases_are_written_with_or_without_quotes() {
    let switches = r#"
        Switch("n", {"-1": Failure, 7: Log("a")}), Switch("yes", {"true": Log("b"), false: Failure}),
        Switch("name", {"Rex": Log("c")}), Switch("mood", {Calm: Log("d")}, Failure)"#;
    assert_eq!(outputs(switches), "a; b; c; d");
}

#[test]
fn any_spelling_that_ron_allows_loads() {
    let text = r##"#![enable(implicit_some)]
        (root: If(cond: true, r#then: Repeat(Some(1), Wait(seconds: -.5, jitter: None,)), else: Idle()),
         /* a /* nested */ comment */ version: 1, events: None)"##;
    load(&[("t.ron", text)]).unwrap();
}

#[test]
fn a_number_out_of_range_in_a_string_fails_only_when_it_is_run() {
    assert_eq!(
        outputs(r#"Selector([Repeat("-1", Log("a")), Parallel([Log("b")], "2"), Log("c")])"#),
        "c"
    );
}

#[test]
fn a_branch_reads_the_payload_of_whichever_handler_runs_it() {
    let text = r#"Tree(
        events: {"A": On(payload: Int, run: Branch("tell")), "B": On(payload: Text, run: Branch("tell"))},
        root: Emit("e", "count(A) * 10 + count(B)"),
        branches: {"tell": Subtree("tell.ron", {"known": "has(event)"}), "unused": Emit("e", "event")},
    )"#;
    let tell = r#"Tree(params: [In("known", Bool)], root: Log("{known}"))"#;
    let events = [("A", 1.into()), ("B", "b".into()), ("A", 2.into())];
    let tree = load(&[("t.ron", text), ("tell.ron", tell)]).unwrap();
    assert_eq!(run(&tree, &events), ["true", "true", "true", "21"]);
    let direct =
        text.replace(r#"Subtree("tell.ron", {"known": "has(event)"})"#, r#"Log("{event}")"#);
    assert_eq!(run(&load(&[("t.ron", direct)]).unwrap(), &events), ["1", "b", "2", "21"]);
}

const ADD: &str = r#"Tree(
    params: [
        InOut("total", Float, "sum"), In("step", Float(1)), In("label", Text("none")),
        In("hint", Optional(Int)), Out("spare", Optional(Int)),
    ],
    blackboard: {"own": Int(5)},
    root: Cooldown(0, Sequence([
        Set("total", "total + step / 2"), Set("spare", "own"), Set("own", 6),
        Log("{label} {total} {step} {spare}"), AlwaysSucceed(Emit("e", "hint")),
    ]), None, Expr("label")),
)"#;

#[test]
fn parameters_stand_for_the_callers_expressions_and_keys() {
    let main = r#"Tree(
        blackboard: {"own": Int(1), "sum": Float},
        root: Sequence([Subtree("add.ron"), Subtree("via.ron", {"k": "sum", "by": "own"}), Log("{own}")]),
    )"#;
    let via = r#"Tree(
        params: [InOut("k", Float), In("by", Int)],
        root: Subtree("add.ron", {"total": "k", "step": "by * 3", "label": "two words", "hint": "floor(k)"}),
    )"#;
    let tree = load(&[("t.ron", main), ("add.ron", ADD), ("via.ron", via)]).unwrap();
    assert_eq!(run(&tree, &[]), ["none 0.5 1.0 5", "two words 2.0 3.0 5", "2", "1"]);
    assert_eq!(tree.keys().map(|(name, _)| name).collect::<Vec<_>>(), ["own", "sum"]);
}

#[test]
fn a_file_with_params_loads_on_its_own() {
    let tree = load(&[("add.ron", ADD)]).unwrap();
    let keys: Vec<_> = tree.keys().map(|(name, _)| name).collect();
    assert_eq!(keys, ["total", "step", "label", "hint", "spare", "own"]);
    assert_eq!(run(&tree, &[])[0], "none 0.5 1.0 5");
    assert!(tree.warnings().is_empty());
}

#[test]
fn a_shared_key_is_a_public_key_and_changes_the_fingerprint() {
    let tree = |field: &str| {
        let text = format!(r#"Tree({field}: {{"n": Int(4)}}, root: Emit("e", "n"))"#);
        load(&[("t.ron", text)]).unwrap()
    };
    let (own, shared) = (tree("blackboard"), tree("shared"));
    assert_eq!(shared.keys().map(|(name, _)| name).collect::<Vec<_>>(), ["n"]);
    assert_eq!(run(&shared, &[]), ["4"]);
    let is_shared = |tree| ronwood::tools::model_of(tree).keys[0].shared;
    assert_eq!([&own, &shared].map(is_shared), [false, true]);
    assert_ne!(behaviour(&own), behaviour(&shared));
}

#[test]
fn a_task_hides_a_built_in_node_of_its_name() {
    let tasks =
        ronwood::Signatures::parse(r#"({"Wait": (), "Subtree": (ports: [In("file", Text)])})"#);
    let text = r#"Tree(root: Sequence([Wait, Subtree("no such file")]))"#;
    Tree::parse(text, &tasks.unwrap()).unwrap();
}

#[test]
fn sound_trees_get_no_warning() {
    let text = r#"Tree(
        blackboard: {"a": Bool, "n": Int, "at": Vec3, "state": Enum(["Busy", "Resting"])},
        root: Priority([
            When("a", Once(Bark)),
            Once(When("a", Bark), Failure),
            Selector([Dig, Check("a")]),
            Service(1, Rest, Cooldown(1, Dig)),
            Watch("n", Selector([Wait("1 / n"), Set("n", "n + 1"), Finally(Dig, Clear("at"))])),
            Check("a"),
            Finally(Watch("at", Go("if(a, at, self)")), Clear("at")),
            ReactiveSequence([Bark, Repeat(2, Dig)]),
        ]),
    )"#;
    let tree = load(&[("t.ron", text)]).unwrap();
    assert_eq!(tree.warnings().first().map(ToString::to_string), None);
}
