//! A tree at a limit loads, and one past it is refused by the limit's name.

use ronwood::{Error, Signatures, Tree};

use crate::load;

fn tree(root: &str) -> Result<Tree, Error> {
    load(&[("t.ron", format!("Tree(blackboard: {{\"n\": Int, \"a\": Bool}}, root: {root})"))])
}

fn nest(open: &str, core: &str, close: &str, times: usize) -> String {
    format!("{}{core}{}", open.repeat(times), close.repeat(times))
}

fn many(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn refused(result: Result<Tree, Error>, limit: &str) {
    let error = result.unwrap_err();
    assert!(
        error.message().contains("limit") && error.message().contains(limit),
        "{}",
        error.message()
    );
    assert!(error.diagnostics().len() <= 1, "{} errors for one cause", error.diagnostics().len());
}

/// `b0` to `b{levels}`, where each calls the next twice: `2^(levels + 1) - 1` nodes.
fn doubling(levels: usize, leaf: &str) -> String {
    let calls =
        many(levels, |i| format!("\"b{i}\": Race([Branch(\"b{0}\"), Branch(\"b{0}\")])", i + 1));
    format!("{{{calls}, \"b{levels}\": {leaf}}}")
}

#[test]
fn the_deepest_tree_loads_on_a_small_stack() {
    let deepest = || {
        let calls = nest("abs(", "n", ")", 63);
        let operators = nest("a || a && 1 == 1 + 1 * if(", "a", ", 1, 1)", 10);
        let leaf = format!("Wait({calls:?}, \"if({operators}, 1, 1)\")");
        tree(&nest("Utility([(1, Some(", &leaf, "))])", 99)).unwrap();
        tree(&format!("Wait({:?})", nest("(", "n", ")", 64))).unwrap();
        refused(tree(&nest("Utility([(1, ", "Idle", ")])", 100)), "100 levels");
        refused(tree(&nest("Invert(", "Idle", ")", 500)), "100 levels");
        refused(tree(&"Invert(".repeat(100_000)), "100 levels");
        for open in ["(", "-", "abs(", "[", "n[", "a || a && 1 == 1 + 1 * ("] {
            refused(tree(&format!("Wait(\"{}n\")", open.repeat(10_000))), "64 levels");
        }
        refused(tree(&format!("Wait(\"n{}\")", ".x".repeat(10_000))), "64 levels");
        refused(tree(&format!("Wait(\"n{}\")", "[0]".repeat(10_000))), "64 levels");
        tree(&format!("Emit(\"e\", {:?})", nest("filter(", "[n]", ", v, a)", 62))).unwrap();
        refused(tree(&format!("Wait(\"abs({calls})\")")), "64 levels");
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(deepest).unwrap().join().unwrap();
}

#[test]
fn a_run_of_operators_is_one_level() {
    tree(&format!("Check(\"{}n > 0\")", "a && n + n + n > 0 || ".repeat(1000))).unwrap();
}

#[test]
fn nodes_count_after_branches_are_expanded() {
    let with = |root, levels| tree(&format!("{root}, branches: {}", doubling(levels, "Idle")));
    with("Branch(\"b0\")", 15).unwrap();
    refused(with("Invert(Branch(\"b0\"))", 15), "65,535 nodes");
    refused(with("Branch(\"b0\")", 90), "65,535 nodes");
}

#[test]
fn a_subtree_is_a_level_and_a_branch_is_not() {
    let files = |depth| {
        let main = "Tree(root: Branch(\"b\"), branches: {\"b\": Subtree(\"s.ron\")})".into();
        load(&[
            ("t.ron", main),
            ("s.ron", format!("Tree(root: {})", nest("Invert(", "Idle", ")", depth))),
        ])
    };
    files(98).unwrap();
    refused(files(99), "100 levels");
}

/// Files `0.ron` to `{count}.ron`, each with the parameter `p`; `NEXT` in `root` is the next.
fn chain(count: usize, root: &str, last: &str) -> Result<Tree, Error> {
    let file = |i: usize| {
        let root = if i < count {
            root.replace("NEXT", &format!("\"{}.ron\"", i + 1))
        } else {
            last.into()
        };
        (format!("{i}.ron"), format!("Tree(params: [In(\"p\", Int(1))], root: {root})"))
    };
    load(&(0..=count).map(file).collect::<Vec<_>>())
}

#[test]
fn what_doubles_in_each_subtree_is_refused_at_once() {
    let double = "Subtree(NEXT, {\"p\": \"p + p\"})";
    refused(chain(40, "Race([Subtree(NEXT), Subtree(NEXT)])", "Idle"), "65,535 nodes");
    refused(chain(40, double, "Wait(\"p\")"), "a million terms");
    chain(18, double, "Wait(\"p\")").unwrap();
    refused(chain(18, double, "Wait(\"p\", \"p\")"), "a million terms");
    refused(chain(64, "Subtree(NEXT, {\"p\": \"-p\"})", "Idle"), "64 levels");
}

/// `root` beside `s.ron`, which is `called` with the parameter `Node("body")`.
fn passing(root: &str, called: &str) -> Result<Tree, Error> {
    let called = format!("Tree(params: [Node(\"body\")], root: {called})");
    load(&[("t.ron", format!("Tree(root: {root})")), ("s.ron", called)])
}

const PASS: &str = "Subtree(\"s.ron\", {\"body\": ";

#[test]
fn a_node_that_is_passed_counts_at_each_place_that_runs_it() {
    // Each call makes `2 * n + 2` nodes of `n`.
    let twice = |depth, core| {
        passing(&nest(PASS, core, "})", depth), "Race([Branch(\"body\"), Branch(\"body\")])")
    };
    let nodes = |tree: Tree| ronwood::tools::model_of(&tree).nodes.len();
    assert_eq!(nodes(twice(14, "Invert(Idle)").unwrap()), 65_534);
    refused(twice(15, "Idle"), "65,535 nodes");
    refused(twice(45, "Idle"), "65,535 nodes");
    passing(&format!("{PASS}Branch(\"b0\")}}), branches: {}", doubling(90, "Idle")), "Idle")
        .unwrap();

    let deep = |inside| {
        let called =
            format!("Race([Branch(\"body\"), {}])", nest("Invert(", "Branch(\"body\")", ")", 50));
        passing(&format!("{PASS}{}}})", nest("Invert(", "Idle", ")", inside)), &called)
    };
    deep(47).unwrap();
    refused(deep(48), "100 levels");
}

#[test]
fn branches_in_a_row_are_counted_across_a_node_parameter() {
    let row = |last: &str| {
        let aliases = many(59, |i| format!("\"b{i}\": Branch(\"b{}\")", i + 1));
        format!("branches: {{{aliases}, \"b59\": {last}}}")
    };
    let root = format!("{PASS}Branch(\"b0\")}}), {}", row("Idle"));
    refused(
        passing(&root, &format!("Branch(\"b0\"), {}", row("Branch(\"body\")"))),
        "100 branches",
    );
}

#[test]
fn an_included_file_counts_for_each_subtree_that_includes_it() {
    let including = |count| {
        let calls = many(count, |i| format!("Subtree(\"{i}\")"));
        Tree::load_from("t.ron", &crate::tasks(), |path| {
            Ok(match path.to_str().unwrap() {
                "t.ron" => format!("Tree(root: Race([{calls}]))"),
                "p.ron" => format!("Tree(branches: {{}}){}", " ".repeat(100_000)),
                _ => "Tree(include: [\"p.ron\"], root: Idle)".into(),
            }
            .into())
        })
    };
    including(160).unwrap();
    refused(including(170), "16 MiB of included files");
}

#[test]
fn a_long_chain_of_includes_takes_no_stack() {
    let chain = || {
        Tree::load_from("0", &crate::tasks(), |path| {
            let next = path.to_string_lossy().parse::<usize>().unwrap() + 1;
            Ok(format!("Tree(include: [\"{}\"], root: Idle)", next % 4096).into())
        })
    };
    let tree = std::thread::Builder::new().stack_size(256 << 10).spawn(chain).unwrap().join();
    assert_eq!(tree.unwrap().unwrap().files().count(), 4096);
}

#[test]
fn a_store_without_end_is_refused() {
    let endless = Tree::load_from("t.ron", &crate::tasks(), |path| {
        let number: usize = path.to_string_lossy().parse().unwrap_or(0);
        Ok(format!("Tree(root: Subtree(\"{}\"))", number + 1).into())
    });
    assert!(endless.unwrap_err().to_string().contains("limit of 4,096 files"));
}

#[test]
fn declarations_have_limits() {
    let keys =
        |keys: String| load(&[("t.ron", format!("Tree(blackboard: {{{keys}}}, root: Idle)"))]);
    let variants = |count| keys(format!("\"e\": Enum([{}])", many(count, |i| format!("\"V{i}\""))));
    variants(1024).unwrap();
    refused(variants(1025), "1,024 variants");
    refused(keys(format!("\"{}\": Int", "k".repeat(257))), "256 bytes");
    refused(tree(&format!("Emit(\"e\", [{}])", "0,".repeat(65_536))), "65,535 elements");
    refused(keys(format!("\"l\": List(Int, [{}])", "0,".repeat(65_536))), "65,535 elements");
    refused(
        tree(&format!("Idle, params: [{}]", many(257, |i| format!("In(\"p{i}\", Int)")))),
        "256 ports",
    );
    let aliases = many(101, |i| format!("\"b{i}\": Branch(\"b{}\")", i + 1));
    refused(
        tree(&format!("Branch(\"b0\"), branches: {{{aliases}, \"b101\": Idle}}")),
        "100 branches",
    );
}

#[test]
fn keys_count_at_each_call_of_their_subtree() {
    let main =
        format!("Tree(root: Branch(\"b0\"), branches: {})", doubling(7, "Subtree(\"s.ron\")"));
    let keys = many(512, |i| format!("\"k{i}\": Int"));
    let called = format!("Tree(blackboard: {{{keys}}}, root: Idle)");
    refused(load(&[("t.ron", main), ("s.ron", called)]), "65,535 keys");
}

#[test]
fn a_file_has_a_size_limit() {
    refused(load(&[("t.ron", vec![b' '; (16 << 20) + 1])]), "16 MiB");
}

#[test]
fn the_report_stops_at_a_thousand_errors() {
    let error = tree(&format!("Race([{}])", "1,".repeat(2000))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 1000);
}

#[test]
fn a_file_holds_only_so_many_values() {
    refused(tree(&format!("Race([{}])", "A,".repeat(750_000))), "1,500,000 values");
}

#[test]
fn what_reads_event_counts_for_each_handler() {
    let events = many(200, |i| format!("\"E{i}\": On(payload: Int, run: Branch(\"b\"))"));
    let branch = format!("Set(\"n\", \"event{}\")", " ".repeat(100_000));
    refused(tree(&format!("Idle, events: {{{events}}}, branches: {{\"b\": {branch}}}")), "`event`");
}

#[test]
fn terms_are_bounded_as_they_are_read() {
    let error = tree(&format!("Log(\"{}\")", "{{n}}".repeat(1_000_001))).unwrap_err();
    assert!(error.message().ends_with("the limit of a million terms in a tree"));
}

#[test]
fn what_is_looked_up_by_name_has_a_limit() {
    let loads = |name: &str| {
        [
            tree(&format!("Cooldown(seconds: 1, child: Idle, tag: {name:?})")).map(drop),
            tree(&format!("Idle, events: {{{name:?}: On(run: Success)}}")).map(drop),
            Signatures::parse(&format!("Tasks({{{name:?}: Task()}})")).map(drop),
        ]
    };
    loads(&"N".repeat(256)).into_iter().for_each(Result::unwrap);
    for error in loads(&"N".repeat(257)).map(Result::unwrap_err) {
        assert!(error.message().ends_with("the limit of 256 bytes in a name or a tag"), "{error}");
    }
}
