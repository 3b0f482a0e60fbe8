//! What loads also runs, is saved and is replayed on a stack of 1 MiB.

use std::time::Duration;

use ronwood::{Replay, Runtime, Spawn, Status, Tasks, Tree};

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

fn deepest(open: &str, close: &str) -> Tree {
    let leaf = format!("Wait(\"{}n{}\")", "abs(".repeat(63), ")".repeat(63));
    let (open, close) = (open.repeat(99), close.repeat(99));
    let text = format!("Tree(blackboard: {{\"n\": Int(5)}}, root: {open}{leaf}{close})");
    Tree::parse(&text, &Default::default()).unwrap()
}

#[test]
fn the_deepest_trees_run_restore_reload_and_replay() {
    on_a_small_stack(|| {
        let folder = tempfile::tempdir().unwrap();
        let trace = folder.path().join("deep.trace.ron");
        for (open, close) in [
            ("Utility([(1, ", ")])"),
            ("Priority([Failure, ", "])"),
            ("ReactiveSequence([Success, ", "])"),
            ("Finally(", ", Success)"),
            ("Repeat(2, ", ")"),
        ] {
            let (tree, mut runtime) = (deepest(open, close), Runtime::<()>::new(Tasks::new()));
            let agent = runtime.spawn(&tree, Spawn::new()).unwrap();
            runtime.tick(Duration::from_secs(1), &mut ()).unwrap();
            let kept = runtime.restore(&runtime.snapshot().unwrap(), &[]).unwrap();
            assert_eq!(kept[0].running().len(), 100, "{open}");
            runtime.reload(&tree, &deepest(open, close), &mut ()).unwrap();
            runtime.record(agent, &trace).unwrap();
            runtime.tick(Duration::from_secs(1), &mut ()).unwrap();
            assert_eq!(runtime.status(agent).unwrap(), Some(Status::Running));
            runtime.despawn(agent, &mut ()).unwrap();
            assert_eq!(Replay::new(&trace).recorded().run().unwrap().ticks(), 1);
        }
    });
}

#[test]
fn a_line_of_a_trace_that_nests_without_end_is_refused_in_plain_words() {
    on_a_small_stack(|| {
        let line = format!("End(ticks: 0, more: {})\n", "[".repeat(100_000));
        let error = crate::trace_lines::replay("t.ron", &[line]).unwrap_err();
        assert!(error.message().ends_with("nest deeper than the limit for a line"), "{error}");
    });
}
