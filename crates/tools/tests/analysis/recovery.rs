//! What the parser makes of half-typed text.

use ronwood::tools::{Form, Syntax};
use ronwood_tools::syntax::Parse;

/// The value on one line, with `?` for a hole.
fn shown(parse: &Parse, value: &Syntax) -> String {
    let show = |value| shown(parse, value);
    let all = |items: Vec<String>| items.join(", ");
    let written = parse.source().slice(value.span);
    match &value.form {
        Form::Tuple(items) if items.is_empty() && written != "()" => "?".into(),
        Form::List(items) => format!("[{}]", all(items.iter().map(show).collect())),
        Form::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| show(key) + ": " + &show(value));
            format!("{{{}}}", all(entries.collect()))
        }
        Form::Call(_) | Form::Tuple(_) if written.contains('(') => {
            let fields =
                value.fields().iter().map(|(name, it)| format!("{}: {}", name.text, show(it)));
            let arguments = value.positional().into_iter().flatten().map(show).chain(fields);
            format!("{}({})", value.name().unwrap_or_default(), all(arguments.collect()))
        }
        _ => written.into(),
    }
}

#[test]
fn one_mistake_is_one_error_and_leaves_its_neighbours_whole() {
    let mut wrong = Vec::new();
    for (line, read_as) in [
        ("Wait(1)", "Wait(1)"),
        ("Wait(1,", "Wait(1)"),
        ("Wait(", "Wait()"),
        ("Wait(1],", "Wait(1)"),
        ("Wait(1)),", "Wait(1)"),
        ("Wait(1);", "Wait(1)"),
        ("Wait(1),,", "Wait(1), ?"),
        ("Wait 1,", "?"),
        ("Wait(1.5s),", "Wait(?)"),
        ("Invert(Wait(1),", "Invert(Wait(1))"),
        ("Race([Idle, Idle),", "Race([Idle, Idle])"),
        ("Race([Idle Idle]),", "Race([Idle, Idle])"),
        ("Check(\"a > 1),", "Check(?)"),
        ("Check(\"has(a)),", "Check(?)"),
        ("Check(\"", "Check(?)"),
        ("Check(r#\"a),", "Check(?)"),
        ("Check(a\"),", "Check(?)"),
        ("Check(a > 1),", "Check(?)"),
        ("Check('a'),", "Check(?)"),
        ("Check(\"\\q\"),", "Check(?)"),
        ("When(\"a, Idle),", "When(?, Idle)"),
        ("When(\"a\" Idle),", "When(\"a\", Idle)"),
        ("Set(\"a, \"b\"),", "Set(?, \"b\")"),
        ("Wait(seconds: ),", "Wait(seconds: ?)"),
        ("Wait(, seconds: 1, jitter: 2),", "Wait(seconds: 1, jitter: 2)"),
        ("Wait(seconds = 1),", "Wait(seconds: 1)"),
        ("Wait(seconds 1, jitter: 2),", "Wait(seconds: 1, jitter: 2)"),
        ("Wait(seconds: 1 jitter: 2),", "Wait(seconds: 1, jitter: 2)"),
        ("Wait(seconds: 1, jit),", "Wait(seconds: 1)"),
        ("Wait(1, jitter: 2),", "Wait(jitter: 2)"),
        ("{\"a\" Int, \"b\": Int},", "{\"a\": Int, \"b\": Int}"),
        ("{\"a\" = Int},", "{\"a\": Int}"),
        ("{\"a: Int, \"b\": Int},", "{?: Int, \"b\": Int}"),
        ("{\"a\":\n  \"b\": Int},", "{\"a\": ?, \"b\": Int}"),
    ] {
        let text = format!(
            "Tree(\n  root: Race([\n    Idle,\n    {}\n    Log(\"x\"),\n  ]),\n  version: 1,\n)",
            line.replace('\n', "\n    ")
        );
        let parse = Parse::new("t.ron", &text);
        let found = (shown(&parse, &parse.lower().syntax), parse.errors().len());
        if found != (format!("Tree(root: Race([Idle, {read_as}, Log(\"x\")]), version: 1)"), 1) {
            wrong.push(format!("{line} gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_error_of_a_file_is_reported_in_the_games_words() {
    let text =
        "Race([\n  Wait(1)\n  Check(“a”),\n  Log(\"a),\n  Wait(2s),\n  Invert(Idle,\n  Idle,\n])";
    let parse = Parse::new("t.ron", text);
    let errors: Vec<_> = parse.errors().iter().map(|it| (it.line(), it.message())).collect();
    let expected = [
        (2, "a comma is missing after this"),
        (3, "this is a curly quote"),
        (4, "this string is never closed"),
        (5, "`2s` is not a number"),
        (6, "this `(` is never closed"),
    ];
    assert_eq!(errors, expected);
}

#[test]
fn a_span_is_found_again_in_text_with_a_mark_and_windows_line_ends() {
    let text = "\u{feff}// é\r\n[\r\n  \"a\r\nb\",\r  Idle\r\n]";
    let parse = Parse::new("t.ron", text);
    let Form::List(items) = parse.lower().syntax.form else { panic!("not a list") };
    let written: Vec<_> = items.iter().map(|item| &text[parse.range(item.span)]).collect();
    assert_eq!(written, ["\"a\r\nb\"", "Idle"]);
}

#[test]
fn a_comment_that_is_never_closed_is_one_error() {
    let parse = Parse::new("t.ron", "Tree(root: Race([Idle, /* Wait(1)]))");
    let errors: Vec<_> = parse.errors().iter().map(|it| it.message()).collect();
    assert_eq!(errors, ["this comment is never closed"]);
}
