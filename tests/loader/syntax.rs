use std::fmt::Write;

use ronwood::tools::{Form, Source, Syntax};

fn parse(text: &str) -> Result<Syntax, ronwood::Error> {
    Syntax::parse(&Source::new("t.ron", text))
}

#[test]
fn every_value_has_the_span_of_its_own_text() {
    let parts = [
        ".5",
        "1e3",
        "0xff",
        "1_000",
        "-2.5f32",
        "7u8",
        "r#\"a\"b\"#",
        r#""a\"b\\""#,
        "true",
        "()",
        "Idle",
        "Idle ( )",
        "r#if(r#else : 1 ,)",
        "( a: [1, /* ] /* ) */ */ 2,] )",
        "{1: 2}",
        "Größe(é: 1)",
        "r",
        "(1, 2)",
    ];
    let text = format!("#![enable(implicit_some)]\n[/* x */{}] // end", parts.join(" // ,\n , "));
    let Form::List(items) = parse(&text).unwrap().form else { panic!("not a list") };
    assert_eq!(items.iter().map(|item| &text[item.span.range()]).collect::<Vec<_>>(), parts);
}

#[test]
fn a_float_is_rounded_once() {
    // Through f64 this lands on a tie, and rounds down.
    let Form::Float(_, narrow) = parse("1.00000005960464477540").unwrap().form else { panic!() };
    assert_eq!(narrow, 1.0000001);
}

#[test]
fn some_is_what_it_holds_and_an_int_holds_any_entity() {
    let form = parse("Some(18446744073709551615)").unwrap().form;
    assert!(matches!(form, Form::Int(number) if number == i128::from(u64::MAX)));
}

#[test]
fn syntax_errors_are_told_in_a_designers_words() {
    let mut told = String::new();
    for text in [
        "",
        "// nothing\n",
        "Sequence([\n  Wait(1)\n  Idle,\n])",
        "Sequence([\n  When(\"a\", Idle,\n  Wait(1),\n])",
        "Tree(\n  root: Idle,\n",
        "Tree(root: Idle))",
        "Tree(\n  root: Forever(Wait(1),\n  branches: {},\n)",
        "Sequence([\n  Check(\"a),\n  Check(\"b\"),\n])",
        "Set(\"a, \"b\")",
        "Check(\"a)",
        "Wait(seconds = 1)",
        "Wait(seconds: 1, jitter = 2)",
        "Wait(seconds: 1, jitter 2)",
        "{\"a\" = Bool}",
        "{\"a\" Bool}",
        "When(\"a\", child: Idle)",
        "When(cond: \"a\", Idle)",
        "Wait(\"seconds\": 1)",
        "Check('a')",
        "Check(“a”)",
        "Wait(\u{a0}1)",
        "Wait(1\u{200b})",
        "Wait(1.5s)",
        "Wait(1.2.3)",
        "Wait(a * 2)",
        "Wait(a / 2)",
        "Check(a.b)",
        "Invert(Sequence[Idle])",
        "[Idle,, Idle]",
        "[Idle; Idle]",
        "# comment\nIdle",
        "[Idle, /* open",
        "Subtree(\"moves\\flee.ron\")",
        "<root/>",
    ] {
        writeln!(told, "{}\n", parse(text).unwrap_err()).unwrap();
    }
    insta::assert_snapshot!(told);
}

fn refusal(text: &str) -> String {
    parse(text).unwrap_err().diagnostics()[0].message().into()
}

#[test]
fn a_raw_name_is_never_a_bool_a_number_or_an_option() {
    for word in ["true", "false", "inf", "NaN", "None"] {
        let value = parse(&format!("r#{word}")).unwrap();
        assert_eq!((value.as_word(), value.is_none()), (Some(word), false));
        assert_eq!(value.describe(), format!("`r#{word}`"));
    }
    assert_eq!(parse("r#Some(1)").unwrap().name(), Some("Some"));
    let error = crate::load(&[("t.ron", "Tree(root: Check(r#true))")]).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "expected a value, found `r#true`");
}

#[test]
fn some_shares_its_brackets_only_with_the_extension() {
    let with = |text| parse(&format!("#![enable(unwrap_variant_newtypes)] {text}")).unwrap();
    for text in ["Some(1, 0, 2)", "Some((1, 0, 2))"] {
        assert_eq!(with(text).describe(), "a tuple of 3");
    }
    let record = with("Some(damage: 1)");
    assert!(record.name().is_none() && record.field("damage").is_some());
    assert_eq!(parse("Some(1, 0, 2)").unwrap().name(), Some("Some"));
}

#[test]
fn every_extension_and_attribute_leaves_an_ordinary_tree_as_it_is() {
    for attribute in [
        "enable(unwrap_newtypes)",
        "enable(implicit_some)",
        "enable(unwrap_variant_newtypes)",
        "enable(explicit_struct_names)",
        "type = \"game::Tree\"",
        "schema = \"tree.ron\"",
    ] {
        let text = format!("#![{attribute}] Tree(root: Invert(Wait(seconds: 1, jitter: Some(1))))");
        crate::load(&[("t.ron", text)]).unwrap();
    }
}

#[test]
fn every_spelling_of_a_number_has_its_value() {
    for (text, value) in [
        ("[+1_0i8]", "the number 10"),
        ("[-0b11]", "the number -3"),
        ("[0o17u64]", "the number 15"),
        ("[0x1f32]", "the number 7986"),
        ("[1.]", "the number 1.0"),
        ("[+.5e+_1f64]", "the number 5.0"),
        ("[100000000000000000000]", "the number 1e20"),
        ("[-100000000000000000000]", "the number -1e20"),
        ("[inff32]", "the number inf"),
        ("[-inff64]", "the number -inf"),
        ("[NaNf64]", "the number NaN"),
    ] {
        let Form::List(items) = parse(text).unwrap().form else { panic!("not a list") };
        assert_eq!(items[0].describe(), value, "{text}");
    }
}

#[test]
fn a_name_may_hold_all_that_ron_allows() {
    for name in ["a·b", "℘", "a‿b"] {
        let value = parse(&format!("{name}({name}: 1)")).unwrap();
        assert!(value.name() == Some(name) && value.field(name).is_some(), "{name}");
    }
}

#[test]
fn a_form_that_no_file_can_use_is_refused_for_what_it_is() {
    for (value, message) in [
        ("1i128", "the suffix `i128` is not supported"),
        ("0xffu128", "the suffix `u128` is not supported"),
        ("300u8", "300 does not fit its suffix, `u8`"),
        ("-1u64", "-1 does not fit its suffix, `u64`"),
        ("0x1ffffffffffffffff", "`0x1ffffffffffffffff` is too large"),
        ("1u7", "`1u7` is not a number"),
        ("5s", "`5s` is not a number"),
        ("2-1", "`2-1` is not a number"),
        ("1..3", "a range is not supported"),
        ("1..=3", "a range is not supported"),
        ("..", "a range is not supported"),
        ("b'a'", "bytes are not supported"),
        ("b\"a\"", "bytes are not supported"),
        ("br#\"a\"#", "bytes are not supported"),
    ] {
        assert_eq!(refusal(&format!("Wait({value})")), message);
    }
    let unnamed = refusal("#![enable(explicit_struct_names)] (root: Idle)");
    assert!(unnamed.starts_with("with `explicit_struct_names`, a name"), "{unnamed}");
}
