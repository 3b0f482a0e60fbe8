//! A tree as a Graphviz or a Mermaid diagram.

use crate::explain::{NodeInfo, TreeInfo};

/// The lines of a node's box.
fn caption(node: &NodeInfo) -> Vec<String> {
    let name = match &*node.label {
        "" => node.name.clone(),
        label => format!("{label}: {}", node.name),
    };
    let event = node.parent.is_none().then(|| node.role.clone());
    event.into_iter().chain([name, node.summary.clone()]).filter(|line| !line.is_empty()).collect()
}

/// Both languages read `&#35;`, or Mermaid `#35;`, as a character with no meaning of its own.
fn escaped(text: &str, entity: &str, is_plain: impl Fn(char) -> bool) -> String {
    // Both are drawn as SVG, which has no way to write these.
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let shown = text.chars().map(|c| if is_unwritable(c) { ' ' } else { c });
    let escape = |c: char| if is_plain(c) { c.into() } else { format!("{entity}{};", c as u32) };
    shown.map(escape).collect()
}

/// The lines of a Graphviz file.
pub fn dot(info: &TreeInfo) -> Vec<String> {
    let text =
        |text: &str| escaped(text, "&#", |c| c != '&').replace('\\', "\\\\").replace('"', "\\\"");
    let mut lines = vec![
        "digraph tree {".into(),
        "  rankdir=LR; ordering=out;".into(),
        "  node [shape=box, fontname=\"Helvetica\"];".into(),
        "  edge [arrowhead=none, fontname=\"Helvetica\"];".into(),
    ];
    for (id, node) in info.nodes.iter().enumerate() {
        let style = match node.kind {
            "composite" => "style=filled, fillcolor=\"#e4e9f2\"",
            "decorator" => "style=dashed",
            _ => "style=rounded",
        };
        let caption: Vec<_> = caption(node).iter().map(|line| text(line)).collect();
        lines.push(format!("  n{id} [label=\"{}\", {style}];", caption.join("\\n")));
        lines.extend(node.parent.map(|parent| match &*node.role {
            "" => format!("  n{parent} -> n{id};"),
            role => format!("  n{parent} -> n{id} [label=\"{}\"];", text(role)),
        }));
    }
    lines.push("}".into());
    lines
}

/// Mermaid acts on these even when they are escaped: a formula, an icon, a line break, and its own
/// marks for an escape. An invisible word joiner between the two halves prevents that.
const MERMAID_MARKUP: [(&str, &str); 5] =
    [("$", "$"), (":", "fa-"), ("\\", "n"), ("\u{fb02}", "\u{b0}"), ("\u{b6}", "\u{df}")];

fn without_markup(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = text.split_at(at);
        if MERMAID_MARKUP.iter().any(|(a, b)| before.ends_with(a) && after.starts_with(b)) {
            out.push('\u{2060}');
        }
        out.push(c);
    }
    out
}

/// The lines of a Mermaid flowchart.
pub fn mermaid(info: &TreeInfo) -> Vec<String> {
    let is_plain = |c: char| c.is_alphanumeric() || " _.,()'=!+-/".contains(c);
    // Labels are Markdown, in which an underscore that begins a word begins emphasis.
    let text = |text: &str| {
        let words = escaped(&without_markup(text), "#", is_plain);
        let words = words.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let guarded = |word: &str| {
            if word.starts_with('_') { word.replace('_', "#95;") } else { word.into() }
        };
        // Mermaid takes any line with `direction TB` in it for a statement, even within quotes.
        words.map(guarded).collect::<String>().replace("direction", "#100;irection")
    };
    let mut lines = vec!["flowchart LR".into()];
    for (id, node) in info.nodes.iter().enumerate() {
        let (open, close) = match node.kind {
            "composite" => ("[", "]"),
            "decorator" => ("{{", "}}"),
            _ => ("(", ")"),
        };
        let caption: Vec<_> = caption(node).iter().map(|line| text(line)).collect();
        lines.push(format!("  n{id}{open}\"{}\"{close}", caption.join("<br>")));
        lines.extend(node.parent.map(|parent| match &*node.role {
            "" => format!("  n{parent} --- n{id}"),
            role => format!("  n{parent} ---|\"{}\"| n{id}", text(role)),
        }));
    }
    lines
}

/// What Mermaid would refuse the diagram in `lines` for. A diagram cannot raise these limits itself.
pub fn mermaid_warnings(info: &TreeInfo, lines: &[String]) -> Vec<String> {
    let edges = info.nodes.iter().filter(|node| node.parent.is_some()).count();
    let length = lines.iter().map(|line| line.encode_utf16().count() + 1).sum();
    let sizes = [(edges, "edges", 500, "maxEdges"), (length, "characters", 50_000, "maxTextSize")];
    let warning = |(size, unit, limit, setting)| {
        (size > limit).then(|| {
            format!(
                "the diagram has {size} {unit}, and Mermaid draws at most {limit}: \
                 raise `{setting}` in its configuration, or use `--format dot`"
            )
        })
    };
    sizes.into_iter().filter_map(warning).collect()
}
