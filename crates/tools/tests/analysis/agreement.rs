//! The lossless parser against the game's reader.

use ronwood::tools::{Report, Source, Syntax};
use ronwood_tools::syntax::Parse;

use crate::samples::{Dice, cases, ron_files};

/// Gives whether the text is valid.
fn assert_agreement(text: &str) -> bool {
    let parse = Parse::new("t.ron", text);
    assert!(parse.tree().text() == text, "{text:?} does not print back");
    let ours = parse.lower();
    match (Syntax::parse(&Source::new("t.ron", text)), parse.errors()) {
        (Ok(theirs), []) => {
            // `Debug` shows every span, and makes NaN equal to itself.
            assert_eq!(format!("{:?}", ours.syntax), format!("{theirs:?}"), "{text:?}");
            assert!(ours.doubtful.is_empty() && ours.lost.is_empty(), "{text:?}");
            return true;
        }
        (Err(theirs), [first, ..]) => assert_eq!(first.to_string(), theirs.to_string(), "{text:?}"),
        (theirs, ours) => panic!("{text:?}\nthe game: {:?}\nthe tools: {ours:?}", theirs.err()),
    }
    false
}

#[test]
fn both_read_the_repositorys_files_alike_however_they_are_saved() {
    for (_, text) in ron_files() {
        assert_agreement(&text);
        assert_agreement(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
}

#[test]
fn both_read_random_ron_alike() {
    let cases = cases(2000);
    let valid = (0..cases).filter(|&seed| assert_agreement(&Dice::new(seed).ron())).count();
    assert!(valid as u64 > cases * 8 / 10, "only {valid} were valid");
}

#[test]
fn both_accept_and_refuse_the_same_damaged_text() {
    let files = ron_files();
    let files: Vec<_> = files.iter().filter(|(_, text)| text.len() < 2000).collect();
    let cases = cases(6000);
    let is_valid = |&seed: &u64| {
        let mut dice = Dice::new(seed);
        let text =
            if seed % 4 == 0 { files[dice.below(files.len())].1.clone() } else { dice.ron() };
        assert_agreement(&dice.damage(&text))
    };
    let valid = (0..cases).filter(is_valid).count() as u64;
    assert!((cases / 20..cases / 2).contains(&valid), "{valid} were valid");
}

#[test]
fn the_deepest_file_and_any_deeper_one_need_only_a_small_stack() {
    let run = || {
        for (opener, closer) in [("[", "]"), ("A(a: ", ")"), ("{1: ", "}"), ("{", ": 1}")] {
            for depth in [Syntax::DEPTH_LIMIT, Syntax::DEPTH_LIMIT + 1, 20_000] {
                let open = opener.repeat(depth);
                let parse = Parse::new("t.ron", &format!("{open}1{}", closer.repeat(depth)));
                assert_eq!(parse.errors().len(), usize::from(depth > Syntax::DEPTH_LIMIT));
                assert_eq!(parse.lower().lost.is_empty(), depth == Syntax::DEPTH_LIMIT);
                assert!(!assert_agreement(&open));
            }
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_flood_of_errors_stops_at_the_limit_of_a_report() {
    for piece in ["a b,", ")", "\"\\\n", "r#\"\n", "(]", ",", "1:", "x = ", "#\n", "r##"] {
        let text = format!("[{}]", piece.repeat(30_000));
        let parse = Parse::new("t.ron", &text);
        assert!((1..=Report::LIMIT).contains(&parse.errors().len()), "{piece}");
        assert!(parse.tree().text() == *text, "{piece}");
    }
}

#[test]
#[ignore = "slow in a debug build"]
fn both_count_values_alike() {
    for (count, is_valid) in [(Syntax::VALUE_LIMIT / 2, true), (Syntax::VALUE_LIMIT / 2 + 1, false)]
    {
        assert_eq!(assert_agreement(&format!("[{}]", "A,".repeat(count))), is_valid);
    }
}
