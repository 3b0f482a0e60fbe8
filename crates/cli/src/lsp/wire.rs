//! The protocol's forms of what `ronwood_tools::editing` gives.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use lsp_types::{self as lsp, CompletionItemKind, DocumentHighlightKind, Position, TextEdit};
use ronwood_tools::analysis::{Occurrence, Role, SymbolKind};
use ronwood_tools::editing::{
    Colour, Completion, CompletionKind, Edit, Fold, OutlineItem, OutlineKind, Piece, SignatureHelp,
};
use serde_json::{Value, json};
use similar::{DiffOp, DiffTag, TextDiff};

use super::documents::Documents;
use super::lines::Lines;

/// After this long, a diff is finished without looking for the shortest one.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// All are among the protocol's own types, for which every theme has a colour.
pub const TOKEN_TYPES: [(Colour, &str); 12] = [
    (Colour::Node, "type"),
    (Colour::Task, "method"),
    (Colour::Port, "property"),
    (Colour::Key, "variable"),
    (Colour::Variant, "enumMember"),
    (Colour::Branch, "namespace"),
    (Colour::Event, "event"),
    (Colour::Function, "function"),
    (Colour::Keyword, "keyword"),
    (Colour::Number, "number"),
    (Colour::Text, "string"),
    (Colour::Operator, "operator"),
];

/// What the editor has said that it can take.
#[derive(Clone, Copy, Default)]
pub struct Client {
    has_snippets: bool,
    has_versioned_edits: bool,
}

impl Client {
    pub fn of(capabilities: &Value) -> Self {
        let has = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        Self {
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            has_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
        }
    }
}

pub fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

pub fn completion(offer: &Completion, lines: &Lines, client: Client) -> Value {
    let kind = match offer.kind {
        CompletionKind::Node => CompletionItemKind::CLASS,
        CompletionKind::Task => CompletionItemKind::METHOD,
        CompletionKind::Argument => CompletionItemKind::FIELD,
        CompletionKind::Key => CompletionItemKind::VARIABLE,
        CompletionKind::Variant => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Branch => CompletionItemKind::MODULE,
        CompletionKind::Event => CompletionItemKind::EVENT,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Word => CompletionItemKind::KEYWORD,
    };
    let has_blanks = offer.pieces.iter().any(|piece| matches!(piece, Piece::Blank(_)));
    let (text, format) = match has_blanks && client.has_snippets {
        true => (snippet(&offer.pieces), lsp::InsertTextFormat::SNIPPET),
        false => (before_first_blank(&offer.pieces), lsp::InsertTextFormat::PLAIN_TEXT),
    };
    let mut item = json!({
        "label": offer.label,
        "kind": kind,
        "detail": offer.detail,
        "sortText": format!("{} {}", offer.rank, offer.label),
        "insertTextFormat": format,
        "textEdit": TextEdit::new(lines.range(&offer.range), text),
    });
    if !offer.doc.is_empty() {
        item["documentation"] = markdown(&offer.doc);
    }
    item
}

/// An editor without snippets puts the cursor after what it inserts.
fn before_first_blank(pieces: &[Piece]) -> String {
    let texts = pieces.iter().map_while(|piece| match piece {
        Piece::Text(text) => Some(text.as_str()),
        Piece::Blank(_) => None,
    });
    texts.collect()
}

fn snippet(pieces: &[Piece]) -> String {
    let plain = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let blanks = pieces.iter().filter(|piece| matches!(piece, Piece::Blank(_))).count();
    let mut number = 0;
    let show = |piece: &Piece| match piece {
        Piece::Text(text) => plain(text),
        Piece::Blank(word) => {
            number += 1;
            match word.as_str() {
                // Some editors offer no completion while a snippet has stops left.
                "" if blanks == 1 => "$0".into(),
                "" => format!("${{{number}}}"),
                word => format!("${{{number}:{}}}", plain(word)),
            }
        }
    };
    pieces.iter().map(show).collect()
}

pub fn signature_help(help: &SignatureHelp) -> Value {
    let units = |offset| help.usage[..offset].encode_utf16().count();
    let parameters = help.parameters.iter().map(|(place, doc)| {
        json!({"label": [units(place.start), units(place.end)], "documentation": markdown(doc)})
    });
    let signature = json!({
        "label": help.usage,
        "documentation": markdown(&help.doc),
        "parameters": parameters.collect::<Value>(),
    });
    let active = help.active.unwrap_or(help.parameters.len());
    json!({"signatures": [signature], "activeSignature": 0, "activeParameter": active})
}

pub fn locations<'a>(
    documents: &Documents,
    all: impl Iterator<Item = (&'a Path, &'a Range<usize>)>,
) -> Vec<Value> {
    let mut files = HashMap::new();
    let locate = |(path, range)| {
        let file =
            files.entry(path).or_insert_with(|| (documents.uri(path), documents.lines(path)));
        json!({"uri": file.0, "range": file.1.range(range)})
    };
    all.map(locate).collect()
}

pub fn highlight(found: &Occurrence, lines: &Lines) -> Value {
    let kind = match found.role {
        Role::Read => DocumentHighlightKind::READ,
        Role::Write | Role::ReadWrite => DocumentHighlightKind::WRITE,
        _ => DocumentHighlightKind::TEXT,
    };
    json!({"range": lines.range(&found.range), "kind": kind})
}

fn symbol_kind(kind: &SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Key => lsp::SymbolKind::VARIABLE,
        SymbolKind::Branch => lsp::SymbolKind::FUNCTION,
        SymbolKind::Event => lsp::SymbolKind::EVENT,
        SymbolKind::Variant(_) => lsp::SymbolKind::ENUM_MEMBER,
        SymbolKind::Task => lsp::SymbolKind::METHOD,
        SymbolKind::Port(_) => lsp::SymbolKind::FIELD,
        SymbolKind::File => lsp::SymbolKind::FILE,
    }
}

pub fn symbols(documents: &Documents, all: &[Occurrence]) -> Value {
    let locations = locations(documents, all.iter().map(|it| (&*it.path, &it.range)));
    let symbol = |(Occurrence { symbol, .. }, location): (&Occurrence, Value)| {
        let kind = symbol_kind(&symbol.kind);
        json!({"name": symbol.name, "kind": kind, "location": location})
    };
    all.iter().zip(locations).map(symbol).collect()
}

pub fn outline(items: &[OutlineItem], lines: &Lines) -> Value {
    let symbol = |item: &OutlineItem| {
        let kind = match &item.kind {
            OutlineKind::Field => lsp::SymbolKind::NAMESPACE,
            OutlineKind::Declaration(kind) => symbol_kind(kind),
            OutlineKind::Node => lsp::SymbolKind::CLASS,
            OutlineKind::Element => lsp::SymbolKind::OBJECT,
        };
        let mut symbol = json!({
            "name": item.name,
            "detail": item.detail,
            "kind": kind,
            "range": lines.range(&item.range),
            "selectionRange": lines.range(&item.name_range),
        });
        // `json!` would copy them, once for each level.
        symbol["children"] = outline(&item.children, lines);
        symbol
    };
    items.iter().map(symbol).collect()
}

pub fn fold(fold: &Fold, lines: &Lines) -> Value {
    let lsp::Range { start, end } = lines.range(&fold.range);
    let kind = fold.is_comment.then_some(lsp::FoldingRangeKind::Comment);
    json!(lsp::FoldingRange {
        start_line: start.line,
        end_line: end.line,
        kind,
        ..Default::default()
    })
}

/// Five numbers for each: its line and column from the one before, its length, type and modifiers.
pub fn semantic_tokens(colours: &[(Range<usize>, Colour)], lines: &Lines) -> Vec<u32> {
    let mut last = Position::default();
    let encode = |(range, colour): &(Range<usize>, Colour)| {
        let lsp::Range { start, end } = lines.range(range);
        let before = std::mem::replace(&mut last, start);
        let column = start.character - if start.line == before.line { before.character } else { 0 };
        let kind = TOKEN_TYPES.iter().position(|known| known.0 == *colour).unwrap_or_default();
        [start.line - before.line, column, end.character - start.character, kind as u32, 0]
    };
    colours.iter().flat_map(encode).collect()
}

/// Edits of whole lines, so that the editor keeps the cursor and the marks in all the others.
pub fn changed_lines(before: &str, after: &str, lines: &Lines) -> Vec<TextEdit> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let (mut edits, mut done) = (Vec::new(), 0);
    for (tag, old, new) in diff.ops().iter().map(DiffOp::as_tag_tuple) {
        let start = done;
        done += diff.old_slices()[old].iter().map(|line| line.len()).sum::<usize>();
        if tag != DiffTag::Equal {
            edits.push(TextEdit::new(lines.range(&(start..done)), diff.new_slices()[new].concat()));
        }
    }
    edits
}

pub fn workspace_edit(documents: &Documents, edits: &[Edit], client: Client) -> Value {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    edits.iter().for_each(|edit| files.entry(&*edit.path).or_default().push(edit));
    let files = files.into_iter().filter_map(|(path, edits)| {
        let lines = documents.lines(path);
        let edits = edits.iter().map(|it| TextEdit::new(lines.range(&it.range), it.text.clone()));
        Some((documents.uri(path)?, documents.version(path), edits.collect::<Vec<_>>()))
    });
    if !client.has_versioned_edits {
        return json!(lsp::WorkspaceEdit::new(files.map(|(uri, _, edits)| (uri, edits)).collect()));
    }
    let files = files.map(|(uri, version, edits)| {
        json!({"textDocument": {"uri": uri, "version": version}, "edits": edits})
    });
    json!({"documentChanges": files.collect::<Value>()})
}
