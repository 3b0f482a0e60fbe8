//! Deep and large files.

use ronwood::tools::Syntax;
use ronwood_tools::format::format;

use crate::cost::assert_linear;
use crate::formatted;

#[test]
fn the_deepest_file_needs_only_a_small_stack_and_a_deeper_one_is_refused() {
    let run = || {
        for (opener, closer) in [("[", "]"), ("A(a: ", ")"), ("A(\n", ")"), ("{", ": 1}")] {
            let nested = |depth| format!("{}1{}", opener.repeat(depth), closer.repeat(depth));
            let deepest = formatted(&nested(Syntax::DEPTH_LIMIT));
            assert_eq!(formatted(&deepest), deepest);
            let error = format("t.ron", &nested(2000)).unwrap_err();
            assert!(error.to_string().contains("512 brackets"), "{error}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_file_that_would_grow_too_large_to_load_is_refused() {
    let text = ["[".repeat(500), "A, // a\n".repeat(10_000), "]".repeat(500)].concat();
    let error = format("t.ron", &text).unwrap_err();
    assert!(error.to_string().contains("would be larger than the limit of 16 MiB"), "{error}");
}

#[test]
fn the_cost_is_in_proportion_to_the_file() {
    assert_linear(200, |size, meter| {
        let many = |piece: &str| piece.repeat(size);
        let text = format!(
            "A(rows: [\n{}], data: [{}], lined_up: [{}], {} inside {}: {} B({}[1]))",
            many("When(\"a\", Sequence([B, C])), "),
            many("(1, 2), "),
            many("\nA, // a") + "\n",
            many("/* a */"),
            many("/* b */"),
            many("// c\n"),
            many("[1], "),
        );
        meter.measure(|| formatted(&text));
    });
}
