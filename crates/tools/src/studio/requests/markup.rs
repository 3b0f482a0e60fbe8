//! The editing help's Markdown as runs of plain text, so that the page parses no markup.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::structure::Suggestion;
use crate::studio::folder::Folder;

/// Each run has its style: `text`, `code`, `strong` or `block`.
pub fn runs(markdown: &str) -> Vec<(&'static str, String)> {
    let (mut runs, mut style) = (Vec::new(), "text");
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => style = "block",
            Event::Start(Tag::Strong) => style = "strong",
            Event::End(TagEnd::CodeBlock | TagEnd::Strong) => style = "text",
            Event::Start(Tag::Item) => runs.push(("text", "• ".into())),
            Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::HardBreak => {
                runs.push(("text", "\n".into()));
            }
            Event::SoftBreak => runs.push(("text", " ".into())),
            Event::Code(text) => runs.push(("code", text.into_string())),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                runs.push((style, text.into_string()));
            }
            _ => {}
        }
    }
    runs
}

/// Each with its help as runs.
pub fn suggestions(folder: &Folder, all: &[Suggestion]) -> Value {
    let with_runs = |found: &Suggestion| {
        let mut one = json!(found);
        one["doc"] = json!(runs(&folder.shorten(&found.doc)));
        one
    };
    all.iter().map(with_runs).collect()
}
