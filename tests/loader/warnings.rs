//! Where each warning stops: trees that get it, and near misses that are right and get none.

use crate::load;

const DECLARATIONS: &str = r#"Tree(
    blackboard: {"a": Bool, "n": Int, "x": Float, "ints": List(Int), "word": Text, "who": Entity},
    shared: {"total": Int, "level": Float, "seen": List(Int)},
    events: {
        "Bare": On(run: Success), "Number": On(payload: Float, run: Success),
        "Spot": On(payload: Vec3, run: Success), "Mood": On(payload: Enum(["Calm"]), run: Success),
    },
    branches: {"swing": Commit(Dig), "once": Once(Dig)},
)"#;

const SUBTREES: [(&str, &str); 6] = [
    ("loop.ron", r#"Tree(params: [Node("round")], root: Forever(Branch("round")))"#),
    (
        "add.ron",
        r#"Tree(params: [InOut("to", Int), In("from", Int)], root: Set("to", "from + 1"))"#,
    ),
    ("once.ron", r#"Tree(root: Branch("b"), branches: {"b": Once(Dig)})"#),
    ("memory.ron", "Tree(root: MemorySequence([Dig, Dig]))"),
    ("retry.ron", "Tree(root: Retry(3, MemorySequence([Dig, Once(Dig)])))"),
    (
        "queue.ron",
        r#"Tree(params: [Node("m")], root: Claim(pool: "p", from: [1], child: Dig, meanwhile: Branch("m")))"#,
    ),
];

/// Puts each node at the `@` of `around`.
#[track_caller]
fn only_these_warn(about: &str, around: &str, suspect: &[&str], right: &[&str]) {
    let messages = |node: &str| {
        let main = format!("Tree(include: [\"keys.ron\"], root: {})", around.replace('@', node));
        let files = [&[("t.ron", &*main), ("keys.ron", DECLARATIONS)], &SUBTREES[..]].concat();
        let tree = load(&files).unwrap_or_else(|error| panic!("{error}"));
        tree.warnings().iter().map(|it| it.message().to_owned()).collect::<Vec<_>>()
    };
    for node in suspect {
        let found = messages(node);
        assert!(matches!(&*found, [only] if only.contains(about)), "{node}: {found:?}");
    }
    for node in right {
        assert_eq!(messages(node), [""; 0], "{node}");
    }
}

#[test]
fn an_endless_loop_of_commits_starves_what_could_interrupt_it() {
    only_these_warn(
        "every round",
        r#"Priority([When("a", Dig), @])"#,
        &[
            "Forever(Commit(Dig))",
            r#"When("n > 0", Repeat(child: Sequence([Set("n", "n + 1"), Branch("swing"), Commit(Wait(1))])))"#,
            r#"Forever(RandomSelector([When("n > 0", Commit(Dig)), Commit(Sequence([Dig, Dig]))]))"#,
            r#"Forever(If("n > 0", Commit(Dig), Commit(Wait(1))))"#,
            r#"Subtree("loop.ron", {"round": Branch("swing")})"#,
        ],
        &[
            "Forever(Sequence([Commit(Dig), Yield]))",
            "Forever(Sequence([Commit(Dig), Wait(1)]))",
            "Commit(Forever(Commit(Dig)))",
            "Repeat(3, Commit(Dig))",
            "Timeout(5, Forever(Commit(Dig)))",
            r#"Pause("n > 0", Idle, Forever(Commit(Dig)))"#,
            "Parallel([Wait(3), Forever(Commit(Dig))], 1)",
            r#"Repeat(child: Sequence([Commit(Dig), Set("n", "n + 1"), Check("n < 3")]))"#,
            "Forever(Commit(Bark))",
            "Forever(Cooldown(1, Commit(Dig)))",
            "Forever(Commit(Cooldown(1, Dig)))",
            r#"Forever(Sequence([Check("n > 0"), Commit(Dig), Clear("n")]))"#,
            r#"Forever(If("n > 0", Commit(Dig)))"#,
            r#"Forever(Selector([Check("n > 0"), Commit(Dig)]))"#,
        ],
    );
    let endless = "Forever(Commit(Dig))";
    only_these_warn(
        "every round",
        "@",
        &[&format!(r#"Utility([(1, {endless}), ("x", Dig)])"#)],
        &[endless, &format!(r#"Priority([When("a", {endless}), Dig])"#)],
    );
}

#[test]
fn a_task_that_is_tried_in_every_tick_restarts_the_later_children() {
    only_these_warn(
        "restarts the later",
        "ReactiveSelector(@)",
        &[
            "[Dig, Wait(1)]",
            r#"[Sequence([Clear("n"), Timeout(1, Dig)]), Dig], true"#,
            "[Bark, Invert(Dig), Forever(Dig)]",
        ],
        &[
            "[Dig, Wait(1)], false",
            r#"[Dig, Wait(1)], "a""#,
            "[Bark, Dig]",
            "[Sequence([Bark, Dig]), Dig]",
            r#"[When("a", Dig), Dig]"#,
            "[Cooldown(5, Dig), Dig]",
            "[Dig, Idle]",
            "[Dig, Bark]",
        ],
    );
    let suspect = ["[Dig, Dig]", "[Wait(1), Dig], false"];
    only_these_warn("is lasting", "ReactiveSequence(@)", &suspect, &["[Dig, Dig], false"]);
}

#[test]
fn a_jitter_is_at_most_the_seconds() {
    let suspect = ["1,5", "seconds: 0.5, jitter: 2"];
    only_these_warn(
        "`jitter`",
        "Wait(@)",
        &suspect,
        &["1, 1", "3, 1", r#""x", 5"#, r#"1, "x""#, "0"],
    );
}

#[test]
fn the_root_of_a_subtree_cannot_remember() {
    only_these_warn(
        "root of a subtree",
        "@",
        &[r#"Subtree("once.ron")"#, r#"Subtree("memory.ron")"#],
        &[r#"Subtree("retry.ron")"#, r#"Branch("once")"#, "MemorySequence([Dig, Dig])"],
    );
}

#[test]
fn a_gate_inside_an_outro_matters_only_where_it_is_noted() {
    let inside = r#"Outro(When("a", Dig), Wait(1))"#;
    only_these_warn(
        "during the `exit`",
        "@",
        &[
            &format!("Priority([{inside}, Idle])"),
            &format!("Priority([Selector([Sequence([{inside}, Dig]), Check(\"a\")]), Idle])"),
            &format!("Utility([(2, {inside}), (1, Idle)])"),
            r#"Priority([Outro(Sequence([When("a", Dig), Bark]), Dig), Idle])"#,
        ],
        &[
            r#"Priority([When("a", Outro(Dig, Wait(1))), Idle])"#,
            r#"Priority([Outro(When("a", Dig), Bark), Idle])"#,
            r#"Priority([Outro(Check("a"), Wait(1)), Idle])"#,
            &format!("Forever({inside})"),
            &format!("Priority([{inside}, Bark])"),
            &format!("Priority([Check(\"a\"), {inside}])"),
            &format!("Priority([Cooldown(1, {inside}), Idle])"),
        ],
    );
}

#[test]
fn a_shared_key_is_not_changed_from_its_own_value() {
    only_these_warn(
        "from its own value",
        "@",
        &[
            r#"Set("total", "total + 1")"#,
            r#"Push("seen", 1)"#,
            r#"Remove("seen", 1)"#,
            r#"Drift("level", 1, 0, 1, Idle)"#,
            r#"Subtree("add.ron", {"to": "total", "from": "total"})"#,
        ],
        &[
            r#"Set("total", "n + len(seen)")"#,
            r#"Set("n", "n + total")"#,
            r#"Push("ints", "total")"#,
            r#"Clear("seen")"#,
            r#"Roll("total", 1, 6)"#,
            r#"Drift("x", "level", 0, 1, Idle)"#,
            r#"Subtree("add.ron", {"to": "total", "from": "n"})"#,
        ],
    );
}

#[test]
fn a_shared_key_is_no_item() {
    for node in
        [r#"ForEach("seen", @, Dig)"#, r#"Each("seen", @, Bark)"#, r#"Claim("p", "seen", Dig, @)"#]
    {
        only_these_warn("`item`", node, &["\"total\""], &["\"n\""]);
    }
}

#[test]
fn a_told_payload_can_fit_the_trees_own_event() {
    only_these_warn(
        "does not fit",
        "Tell(@)",
        &[
            r#""Bare", 1"#,
            r#""Number""#,
            r#""Number", "a""#,
            r#""Spot", "who""#,
            r#""Mood", "'Wild'""#,
        ],
        &[
            r#""Bare""#,
            r#""Number", "n""#,
            r#""Spot""#,
            r#""Spot", (1, 0, 1)"#,
            r#""Mood", "word""#,
            r#""Mood", "'Calm'""#,
            r#""Unknown", 1"#,
            r#"Expr("word"), 1"#,
        ],
    );
}

#[test]
fn what_is_refused_elsewhere_is_right_here() {
    let right = [
        r#"Subtree("queue.ron", {"m": Sequence([Bark, Yield])})"#,
        r#"ForEach("ints", "n", Each("filter(ints, v, v > n)", "x", Bark))"#,
        r#"Sequence([Each("ints", "n", Bark), Each("ints", "n", Bark)])"#,
        r#"Sequence([Roll("n", 3, 3), Roll("x", 0.5, 1), Roll("n", "3", 2)])"#,
    ];
    only_these_warn("", "@", &[], &right);
    load(&SUBTREES[5..]).unwrap();
}
