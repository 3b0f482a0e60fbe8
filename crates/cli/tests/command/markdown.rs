//! `nodes --markdown`, read back by a CommonMark parser with GitHub's extensions.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::Project;

/// The words of a task's doc and of its port's, as a reader sees them. Code is in backticks.
fn shown(doc: &str) -> [String; 2] {
    let port = format!(r#"In(name: "heat", type: Int, doc: {doc:?})"#);
    let tasks = format!(r#"Tasks({{"Aa": Task(doc: {doc:?}, ports: [{port}])}})"#);
    let page = Project::with(&[("tasks.ron", &tasks)]).exits(0, "nodes --markdown").out;
    let entry = page.split_once("`Aa(heat)`").unwrap().1.split_once("\n### ").unwrap().0;
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    let mut parts = vec![String::new()];
    for event in Parser::new_ext(entry, options) {
        let part = parts.last_mut().unwrap();
        match event {
            Event::Text(text) => *part += &text,
            Event::Code(code) => *part += &format!("`{code}`"),
            Event::SoftBreak | Event::End(TagEnd::Paragraph) => *part += " ",
            Event::Start(Tag::TableCell) => parts.push(String::new()),
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableRow) => {}
            Event::End(_) => {}
            markup => panic!("{doc:?} became {markup:?}:\n{entry}"),
        }
    }
    assert_eq!(parts.len(), 11, "{doc:?} changed the table:\n{entry}");
    [parts[0].strip_prefix("Lasting.").unwrap(), &parts[10]].map(words)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn docs_show_as_they_were_written() {
    for doc in [
        "Fills a Vec<Nail>.\n<!-- to do",
        "*a* _b_ ~~c~~ [d](e) ![f](g) <http://h> &amp; $i$ [^j] \\* k\\",
        "a\n# b\n- c\n+ d\n1. e\n2) f\n> g\n===\n---\n\n    h\n\n[i]: j\n\n~~~",
        "a | b\n--|--\nc \\| d\n\ne | f\n|-|-|\n\ng | h\n:-|-",
        "a\n```\nb `` c ` <d>",
        "`Vec<Nail>` and `a | b`, `c``d` <e>`",
        "a  \r\nb\rc",
    ] {
        assert_eq!(shown(doc), [words(doc), words(doc)]);
    }
}

#[test]
fn code_in_a_doc_stays_code() {
    let tasks = r#"Tasks({"Dig": Task(doc: "Fills a `Vec<u8>`.")})"#;
    Project::with(&[("tasks.ron", tasks)]).exits(0, "nodes --markdown").says("Fills a `Vec<u8>`.");
}

#[test]
fn names_and_defaults_show_as_they_were_written() {
    let tasks =
        r#"Tasks({"_x_": Task(ports: [In(name: "say", type: Text("`<b>`"), key: "a``b")])})"#;
    let page = Project::with(&[("tasks.ron", tasks)]).exits(0, "nodes --markdown").out;
    let shown = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::InlineHtml(_) | Event::Start(Tag::Emphasis) => panic!("{event:?}"),
        _ => "\n".into(),
    };
    let text: String = Parser::new_ext(&page, Options::ENABLE_TABLES).map(shown).collect();
    for whole in ["_x_", r#"Text("`<b>`")"#, "a``b"] {
        assert!(text.lines().any(|line| line == whole), "{whole}");
    }
}
