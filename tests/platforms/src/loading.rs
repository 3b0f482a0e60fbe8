//! Bad input, and the deepest that is allowed, on whatever stack and threads the platform has.

use std::time::Duration;

use ronwood::{Error, Runtime, Spawn, Status, Tasks, Tree};

const STACK_IS_SHORT: bool = cfg!(all(target_family = "wasm", debug_assertions));

pub fn check() -> Result<(), Error> {
    let mut runtime = Runtime::<()>::new(Tasks::new());
    let leaf = format!("Wait(\"{}n{}\")", "abs(".repeat(63), ")".repeat(63));
    let tree = |rest| format!(r#"Tree(blackboard: {{"n": Int(5)}}, {rest})"#);
    let (open, close) = ("Utility([(1, ".repeat(99), ")])".repeat(99));
    let nested = Tree::parse(&tree(format!("root: {open}{leaf}{close}")), runtime.signatures());
    if STACK_IS_SHORT {
        assert!(nested.unwrap_err().message().contains("this build's stack"));
    } else {
        nested?;
    }

    // The same tree, with few brackets open at once.
    let level = |n| format!(r#""{n}": Utility([(1, Branch("{}"))]),"#, n + 1);
    let levels: String = (0..99).map(level).collect();
    let flat = tree(format!(r#"root: Branch("0"), branches: {{{levels} "99": {leaf}}}"#));
    let agent = runtime.spawn(&Tree::parse(&flat, runtime.signatures())?, Spawn::new())?;
    runtime.tick(Duration::from_secs(1), &mut ())?;
    assert_eq!(runtime.status(agent)?, Some(Status::Running));

    for open in ["[", "Invert(", "{1: "] {
        let endless = format!("Tree(root: {}", open.repeat(100_000));
        let error = Tree::parse(&endless, runtime.signatures()).unwrap_err();
        let limit = if STACK_IS_SHORT { "this build's stack" } else { "512 brackets" };
        assert!(error.message().contains(limit), "{}", error.message());
    }

    // 2^32 and 2^64 nodes, which are none at all to a counter that wraps.
    for doublings in [32, 64] {
        let branch = |n| format!(r#""{n}": Sequence([Branch("{0}"), Branch("{0}")]),"#, n + 1);
        let branches: String = (0..doublings).map(branch).collect();
        let text =
            format!(r#"Tree(root: Branch("0"), branches: {{{branches} "{doublings}": Success}})"#);
        let error = Tree::parse(&text, runtime.signatures()).unwrap_err();
        assert!(error.message().contains("limit"), "{}", error.message());
    }

    // Across platforms the program is built without the feature `excerpts`, and in tests with it.
    let slip = Tree::parse("Tree(root: Wiat(2))", runtime.signatures()).unwrap_err().to_string();
    let parts = ["error: ", "<tree>:1:12", "`Wiat`", "help: did you mean `Wait`?"];
    assert!(parts.iter().all(|part| slip.contains(part)), "{slip}");
    Ok(())
}
