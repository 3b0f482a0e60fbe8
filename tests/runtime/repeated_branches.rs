//! A branch can repeat one long text thousands of times, in a small file. The copies and the text
//! grow together here, so work on the whole of each copy would be quadratic.

use std::time::Duration;

use ronwood::{Runtime, Signatures, Spawn, Tasks, Tree};
use ronwood_tools::explain::TreeInfo;

use crate::cost::assert_linear;
use crate::many;

/// A tree with `copies` of `leaf`, which may call the file `s`. `copies` is a power of two.
fn repeated(copies: usize, leaf: &str, called: &str) -> Tree {
    let levels = copies.ilog2() as usize;
    let calls = many(levels, |i| {
        format!("\"b{i}\": Parallel([Branch(\"b{0}\"), Branch(\"b{0}\")])", i + 1)
    });
    let main = format!(r#"Tree(root: Branch("b0"), branches: {{{calls}, "b{levels}": {leaf}}})"#);
    let read = |path: &std::path::Path| Ok(if path == "s" { called } else { &main }.into());
    Tree::load_from("t", &Signatures::new(), read).unwrap()
}

fn long_text(copies: usize) -> String {
    "x".repeat(400 * copies)
}

#[test]
fn a_trees_description_shows_the_start_of_each_copy_at_a_linear_cost() {
    assert_linear(128, |copies, meter| {
        let long = long_text(copies);
        let tree = repeated(copies, &format!("Emit({long:?}, [\"'{long}'\"])"), "");
        let info = meter.measure(|| TreeInfo::new(&tree));
        let leaf = info.nodes.last().unwrap();
        assert_eq!(leaf.summary, format!("{}…", &long[..160]));
        assert!(leaf.arguments.iter().all(|it| it.text.len() < 170 && it.text.ends_with('…')));
    });
}

#[test]
fn a_reload_sees_an_edit_at_the_very_end_of_each_copy_at_a_linear_cost() {
    assert_linear(64, |copies, meter| {
        let tree = |end: char| {
            let long = format!("{}{end}", long_text(copies));
            let called = format!(
                r#"Tree(blackboard: {{"own": Text({long:?})}},
                    root: Switch("own", {{{long:?}: Timeout("len(['{long}', own])", Idle)}}))"#
            );
            repeated(copies, r#"Subtree("s")"#, &called)
        };
        let mut runtime = Runtime::<()>::new(Tasks::new());
        let agent = runtime.spawn(&tree('a'), Spawn::new()).unwrap();
        runtime.tick(Duration::ZERO, &mut ()).unwrap();
        let timeouts_stopped = |end| {
            let tree = tree(end);
            let kept = meter.measure(|| runtime.reload_agent(agent, &tree, &mut ())).unwrap();
            kept.stopped().iter().filter(|&name| *name == "Timeout").count()
        };
        assert_eq!(['a', 'b'].map(timeouts_stopped), [0, copies]);
    });
}

#[test]
fn included_files_and_passed_nodes_cost_in_proportion_to_their_number() {
    assert_linear(100, |count, meter| {
        let each = |text: &str| {
            (0..count).map(|index| text.replace('@', &index.to_string())).collect::<String>()
        };
        let (paths, calls) = (each("\"@\","), each(r#"Subtree("s", {"body": Branch("b@")}),"#));
        let read = |path: &std::path::Path| {
            Ok(match path.to_str().unwrap() {
                "t" => format!("Tree(include: [{paths}], root: Race([{calls}]))"),
                "s" => format!(
                    r#"Tree(params: [Node("body")], root: Branch("body"), branches: {{{}}})"#,
                    each(r#""c@": Branch("body"),"#)
                ),
                index => format!(
                    r#"Tree(include: ["0"], blackboard: {{"k{index}": Int}}, branches: {{"b{index}": Wait("k{index}")}})"#
                ),
            }
            .into())
        };
        meter.measure(|| ronwood::Tree::load_from("t", &ronwood::Signatures::new(), read).unwrap());
    });
}
