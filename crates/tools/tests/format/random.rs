//! What holds for any file.

use ronwood::tools::{Source, Syntax};
use ronwood_tools::format::{WIDTH, format};
use ronwood_tools::syntax::{Parse, SyntaxKind};

use crate::formatted;
use crate::samples::{Dice, cases, ron_files};

/// The value as a game reads it, without its places.
fn meaning(text: &str) -> Option<String> {
    let value = format!("{:?}", Syntax::parse(&Source::new("t.ron", text)).ok()?);
    let parts = value.split("Span {").map(|part| part.split_once('}').map_or(part, |it| it.1));
    Some(parts.collect())
}

/// Every token in order, comments included, but for white space and commas.
fn tokens(text: &str) -> Vec<String> {
    let tree = Parse::new("t.ron", Source::new("t.ron", text).text()).tree();
    let tokens = tree.descendants_with_tokens().filter_map(|element| element.into_token());
    let tokens =
        tokens.filter(|it| !matches!(it.kind(), SyntaxKind::Whitespace | SyntaxKind::Comma));
    tokens.map(|token| token.text().trim_end().to_owned()).collect()
}

/// What is wrong with `after` as the formatted form of `before`.
fn fault(before: &str, after: &str) -> Option<&'static str> {
    if meaning(after) != meaning(before) {
        Some("the meaning changed")
    } else if tokens(after) != tokens(before) {
        Some("a comment or a spelling changed")
    } else {
        (formatted(after) != after).then_some("a second run changes it")
    }
}

/// Gives the formatted text, if `text` is valid.
fn assert_sound(text: &str) -> Option<String> {
    let after = format("t.ron", text).ok();
    assert_eq!(after.is_some(), meaning(text).is_some(), "{text:?}");
    if let Some(after) = &after
        && let Some(fault) = fault(text, after)
    {
        panic!("{fault}:\n{text}\n=====\n{after}\n=====\n{:?}\n{text:?}", format("t.ron", after));
    }
    after
}

/// `text` with new white space between its tokens, and a comment in one place of `rarity`.
fn scattered(text: &str, rarity: usize, dice: &mut Dice) -> String {
    const SPACES: [&str; 4] = ["\n", "\n\n", "\n\t ", "   "];
    let tree = Parse::new("t.ron", text).tree();
    let mut scattered = String::new();
    let tokens = tree.descendants_with_tokens().filter_map(|element| element.into_token());
    for (number, token) in tokens.filter(|token| !token.kind().is_trivia()).enumerate() {
        scattered += token.text();
        while dice.below(rarity) == 0 {
            scattered += &match dice.below(8) {
                0 => format!("// {number}\n"),
                1 => format!("/* {number}\n */"),
                2 | 3 => format!("/* {number} */"),
                other => SPACES[other - 4].into(),
            };
        }
    }
    scattered
}

/// Nested calls, lists and maps whose lines come out near the limit.
fn tree(depth: usize, dice: &mut Dice) -> String {
    let name = "N".repeat(1 + dice.below(12));
    let form = dice.below(if depth == 0 { 2 } else { 8 });
    let (opener, key, closer) = match form {
        0 => return name,
        1 => return format!("\"{name}\""),
        2 => ("[".into(), "", "]"),
        3 => ("{".into(), "\"key\": ", "}"),
        4 => ("(".into(), "", ")"),
        5 => (name + "(", "field: ", ")"),
        _ => (name + "(", "", ")"),
    };
    let elements: Vec<_> =
        (0..dice.below(5)).map(|_| key.to_owned() + &tree(depth - 1, dice)).collect();
    [&opener, &elements.join(","), closer].concat()
}

#[test]
fn any_spelling_with_comments_anywhere_keeps_its_meaning_and_comments() {
    let cases = cases(500);
    let is_valid = |&seed: &u64| {
        let mut dice = Dice::new(seed);
        let text = dice.ron();
        assert_sound(&dice.damage(&text));
        assert_sound(&text).is_some() && assert_sound(&scattered(&text, 2, &mut dice)).is_some()
    };
    assert!((0..cases).filter(is_valid).count() as u64 > cases * 8 / 10);
}

#[test]
fn trees_with_long_lines_come_to_fit_and_then_stay() {
    for seed in 0..cases(150) {
        let mut dice = Dice::new(seed);
        let text = tree(5, &mut dice);
        let after = assert_sound(&text).unwrap();
        assert!(after.lines().all(|line| line.len() <= WIDTH && !line.ends_with(' ')), "{after}");
        assert_sound(&scattered(&text, 5 + dice.below(60), &mut dice)).unwrap();
    }
}

#[test]
fn the_repositorys_files_keep_their_meaning_and_comments() {
    for (_, text) in ron_files().iter().filter(|(path, _)| !path.iter().any(|it| it == "random")) {
        assert_sound(text);
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    assert_eq!(fault("[1] // a", "[1] // a\n"), None);
    assert_eq!(fault("[1]", "[2]\n"), Some("the meaning changed"));
    assert_eq!(fault("[1] // a", "[1]\n"), Some("a comment or a spelling changed"));
    assert_eq!(fault("[1.0]", "[1.]\n"), Some("a comment or a spelling changed"));
    assert_eq!(fault("[1]", "[ 1]\n"), Some("a second run changes it"));
}
