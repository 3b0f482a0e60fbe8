//! The style, by example. A `…` stands for enough letters that the line does not fit.

use crate::formatted;

#[track_caller]
fn becomes(typed: &str, expected: &str) {
    let [typed, expected] = [typed, expected].map(|text| text.replace('…', &"x".repeat(40)));
    let expected = expected + "\n";
    assert_eq!(formatted(&typed), expected);
    assert_eq!(formatted(&expected), expected);
}

#[track_caller]
fn stays(text: &str) {
    becomes(text, text);
}

#[test]
fn spaces_and_last_commas_are_set_right() {
    becomes("\n\n A ( [ 1 ,2, ] , { \"k\" : ( x :1 ) },\t) ", "A([1, 2], {\"k\": (x: 1)})");
    becomes("A([\n\tB ,\n          C])", "A([\n    B,\n    C,\n])");
    becomes("A(\n)", "A()");
    becomes("A([B, C\n])", "A([B, C])");
}

#[test]
fn literals_and_attributes_keep_their_spelling() {
    stays(
        "#![enable( implicit_some )]\n[0xFF, 1_000, +.50, 1e3, r#\"a\"b\"#, \"\\u{e9}\", Some(r#if)]",
    );
    stays("Log(\n    \"two  \n  lines\",\n)");
}

#[test]
fn a_line_may_have_100_columns_and_no_more() {
    let list = |name: &str| format!("[{name}, B]");
    stays(&list(&"A".repeat(95)));
    becomes(&list(&"A".repeat(96)), &format!("[\n    {},\n    B,\n]", "A".repeat(96)));
    stays(&list(&"é".repeat(95)));
    becomes(&list(&"犬".repeat(48)), &format!("[\n    {},\n    B,\n]", "犬".repeat(48)));
}

#[test]
fn decorators_hug_the_list_that_is_broken() {
    let hugged = "When(\"a\", Forever(Sequence([\n    A(…),\n    B(…),\n])))";
    becomes("When(\"a\", Forever(Sequence([A(…), B(…)])))", hugged);
    becomes("When(\"a\", Forever(Sequence(\n[\nA(…),\nB(…)\n]\n)))", hugged);
    becomes("Pick([A(…), B(……)], [3, 1])", "Pick([\n    A(…),\n    B(……),\n], [3, 1])");
}

#[test]
fn a_call_that_cannot_hug_becomes_a_block() {
    becomes("When(\"……\", Go(\"…\"))", "When(\n    \"……\",\n    Go(\"…\"),\n)");
    becomes(
        "When(\"……xxxx\", Sequence([\nA,\n]))",
        "When(\n    \"……xxxx\",\n    Sequence([\n        A,\n    ]),\n)",
    );
    becomes("If(A([\nB]), C)", "If(\n    A([\n        B,\n    ]),\n    C,\n)");
}

#[test]
fn a_long_string_gets_its_own_line_only_if_it_then_fits() {
    becomes("Check(\"……0123456789ab\")", "Check(\n    \"……0123456789ab\",\n)");
    stays("Check(\"………\")");
}

#[test]
fn a_long_name_does_not_indent_its_case() {
    stays("{\n    \"……\": Case(steps: [\n        Tick(1),\n    ]),\n}");
}

#[test]
fn each_section_of_a_broken_file_starts_a_line() {
    stays("Tree(root: Idle)");
    becomes(
        "Tree(version: 1, root: Sequence([\nA]))",
        "Tree(\n    version: 1,\n    root: Sequence([\n        A,\n    ]),\n)",
    );
    stays("Tasks({\n    \"Bark\": Task(),\n})");
}

#[test]
fn the_rows_of_a_block_stay_while_they_fit() {
    stays("[\n    Set(\"a\", 1), Tick(1),\n    Expect(\"a\"),\n]");
    becomes("[\nA(…), B(…), C(…),\nD, E]", "[\n    A(…), B(…),\n    C(…),\n    D, E,\n]");
    becomes("[\nA(…), B(…), C(…)]", "[\n    A(…),\n    B(…),\n    C(…),\n]");
    becomes("[A, B,\nC]", "[\n    A,\n    B,\n    C,\n]");
}

#[test]
fn data_is_wrapped() {
    becomes(
        "{1: \"…\", 2: \"…\", 3: \"…\",\n4: 5}",
        "{\n    1: \"…\", 2: \"…\",\n    3: \"…\", 4: 5,\n}",
    );
    becomes("Enum([\"…\", \"…\", \"…\"])", "Enum([\n    \"…\", \"…\",\n    \"…\",\n])");
    becomes(
        "[Bot(a: 1, at: (1, 2),\n b: true)]",
        "[\n    Bot(\n        a: 1, at: (1, 2),\n        b: true,\n    ),\n]",
    );
}

#[test]
fn one_blank_line_stays_between_groups() {
    becomes("// a\n\n\n[\n\nA,\n\n\n\nB\n\n]\n\n\n", "// a\n\n[\n    A,\n\n    B,\n]");
}

#[test]
fn comments_stay_with_what_they_are_about() {
    stays(
        "// a\n[ // b\n    // c\n    A, // d\n\n    /* e */\n    B, /* f */\n    // g\n] // h\n// i",
    );
    stays("Go(/* speed */ 1, 2 /* m */, Stop(/* now */))");
    stays("Tree(\n    root: // a\n        // b\n        Idle,\n)");
    stays("[\n    // nothing yet\n]");
    stays("[\n    /* two\n  lines */\n    A,\n]");
    becomes("[A   // a  \n, B // b\n]", "[\n    A, // a\n    B, // b\n]");
}

#[test]
fn comments_that_were_lined_up_are_lined_up_again() {
    becomes(
        "[\nA,       // a\n         // more\nLonger , // b\nC,  // c\n// d\nD]",
        "[\n    A,      // a\n            // more\n    Longer, // b\n    C, // c\n    // d\n    D,\n]",
    );
}

#[test]
fn every_syntax_error_is_given_with_its_place() {
    let error = ronwood_tools::format::format("t.ron", "[\r\n  A B,\r\n  C D,\r\n]").unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(|it| it.line()).collect();
    assert_eq!(lines, [2, 3], "{error}");
}
