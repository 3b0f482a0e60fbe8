//! Random edits of the stock trees, saved in several ways.

use std::collections::BTreeSet;

use ronwood::tools::{BUILT_INS, STOCK_FILES};
use ronwood_tools::format::format;
use ronwood_tools::structure::{Node, TreeFile};
use ronwood_tools::syntax::{Parse, SyntaxKind};
use serde_json::{Value, json};

use crate::samples::{Dice, cases};
use crate::{Studio, node};

#[rustfmt::skip]
const TYPED: &[&str] = &[
    "1", "-2.5", "a > b", "(1, 0, 2)", "[1]", "\"", "\\", "\"), Idle, Log(\"", "1), Wait(1", "/*", "*/ x",
    "// x", "a\nb", "a\r\nb", "r#\"", "None", "Some(1)", "Idle", "{}", "é😀\u{300}", "\0", "\u{feff}1",
    "\u{2028}", "#![enable(implicit_some)] 1", "x: 1", "1,",
    "a_very_long_name_of_a_key + a_very_long_name_of_a_key + a_very_long_name_of_a_key",
];
const PASTED: &[&str] =
    &["Idle, Yield", "Race([\r\n// p\r\nIdle, /* q */ Wait(1)]) // r", "Log(\"a\nb\")"];

fn pick<'a, T>(dice: &mut Dice, all: &'a [T]) -> &'a T {
    &all[dice.below(all.len())]
}

/// A stock tree as it is, or with other white space and comments.
fn start(dice: &mut Dice) -> String {
    let trees: Vec<_> = STOCK_FILES
        .iter()
        .map(|it| it.1)
        .filter(|it| it.contains("root:") && it.len() < 3500)
        .collect();
    let (text, style) = (pick(dice, &trees), dice.below(6));
    let tokens =
        Parse::new("", text).tree().descendants_with_tokens().filter_map(|it| it.into_token());
    let mut restyled = String::new();
    for (number, token) in tokens.enumerate() {
        match (style, token.kind()) {
            (0, SyntaxKind::Whitespace | SyntaxKind::Comment) => {}
            (1, SyntaxKind::Whitespace) => restyled += &token.text().replace("    ", "\t"),
            (2 | 3, _) if dice.below(12) == 0 => {
                let blanks = [
                    format!("/* {number} */"),
                    format!(" // {number}\n"),
                    "\n".into(),
                    "\n\n".into(),
                ];
                restyled += &format!("{}{token}", pick(dice, &blanks));
            }
            _ => restyled += token.text(),
        }
    }
    let restyled = if style == 3 { format("", &restyled).unwrap() } else { restyled };
    match dice.below(4) {
        0 => format!("\u{feff}{}", restyled.replace('\n', "\r\n")),
        1 => restyled.replace('\n', "\r"),
        _ => restyled,
    }
}

fn random_edit(dice: &mut Dice, file: &TreeFile) -> Value {
    let at = dice.below(file.nodes.len());
    let (chosen, other) = (&file.nodes[at], &pick(dice, &file.nodes).id);
    let nodes: Vec<_> =
        file.nodes[at..].iter().take(1 + dice.below(2) * dice.below(4)).map(|it| &it.id).collect();
    let place = json!({*pick(dice, &["before", "after", "into", "into", "replace"]): other});
    let (id, name, typed) = (&chosen.id, pick(dice, BUILT_INS).name, pick(dice, TYPED));
    let (word, ty) = (format!("n{}", dice.below(4)), json!({"name": "Text", "initial": typed}));
    let items: Vec<_> = [&file.keys, &file.events, &file.branches, &file.params]
        .into_iter()
        .flatten()
        .map(|it| &it.id)
        .chain([id])
        .collect();
    match dice.below(22) {
        0 | 1 => json!({"op": "add", "ron": name, "place": place}),
        2 => json!({"op": "add", "ron": pick(dice, PASTED), "place": place}),
        3 | 4 => json!({"op": "move", "nodes": nodes, "place": place}),
        5 => json!({"op": "reorder", "node": id, "by": dice.below(5) as isize - 2}),
        6 | 7 => json!({"op": "wrap", "nodes": nodes, "name": name}),
        8 => json!({"op": "unwrap", "node": id}),
        9 => json!({"op": "change", "node": id, "name": name}),
        10 => json!({"op": "duplicate", "nodes": nodes}),
        11 => json!({"op": "delete", "nodes": nodes}),
        12 => json!({"op": "extract", "nodes": nodes, "name": word}),
        13 => json!({"op": "set_key", "name": word, "type": ty, "shared": dice.below(2) == 0}),
        14 => {
            json!({"op": "set_event", "name": word, "payload": (dice.below(2) == 0).then_some(ty)})
        }
        15 => {
            json!({"op": "set_param", "name": word, "direction": pick(dice, &["In", "Node"]), "type": ty, "doc": typed})
        }
        16 => json!({"op": "remove", "item": pick(dice, &items)}),
        17.. if !chosen.arguments.is_empty() && dice.below(4) > 0 => {
            let (name, value) =
                (&pick(dice, &chosen.arguments).name, (dice.below(4) > 0).then_some(typed));
            json!({"op": "set_argument", "node": id, "name": name, "value": value, "is_expression": dice.below(2) == 0})
        }
        _ => json!({"op": "set_comment", "target": id, "text": typed}),
    }
}

fn comments(text: &str) -> BTreeSet<String> {
    let tokens =
        Parse::new("", text).tree().descendants_with_tokens().filter_map(|it| it.into_token());
    tokens
        .filter(|it| it.kind() == SyntaxKind::Comment)
        .map(|it| it.text().trim_end().into())
        .collect()
}

/// What a node says, wherever it is.
fn meaning(node: &Node) -> Value {
    let own = node.arguments.iter().skip(usize::from(node.label.is_some()));
    json!([
        node.name,
        own.filter(|it| it.name != "weights").map(|it| &it.value).collect::<Vec<_>>()
    ])
}

/// The root, the branch or the event that a node is in.
fn top(id: &str) -> String {
    id.split('/').take(if id.starts_with("root") { 1 } else { 2 }).collect::<Vec<_>>().join("/")
}

struct Version {
    text: String,
    file: TreeFile,
}

impl Version {
    fn of(studio: &mut Studio) -> Self {
        Self { text: studio.text(), file: studio.file() }
    }

    fn code(&self, node: &Node) -> &str {
        &self.text[node.range[0]..node.range[1]]
    }
}

/// Says which rule an edit has broken.
fn check(edit: &Value, old: &Version, new: &Version) -> Result<(), String> {
    let rule = |holds: bool, rule: &str| holds.then_some(()).ok_or(rule.to_owned());
    let op = edit["op"].as_str().unwrap();
    let is_formatted = |text: &str| format("", text).is_ok_and(|formatted| formatted == text);
    rule(new.file.editable, "no syntax error")?;
    rule(!is_formatted(&old.text) || is_formatted(&new.text), "a formatted file stays so")?;
    let ends = |text: &str| {
        let alone = text.replace("\r\n", "");
        [
            text.starts_with('\u{feff}'),
            text.contains("\r\n"),
            alone.contains('\r'),
            alone.contains('\n'),
        ]
    };
    let has_lines = old.text.contains(['\r', '\n']) && new.text.contains(['\r', '\n']);
    rule(!has_lines || ends(&old.text) == ends(&new.text), "the line ends are kept")?;

    let mut named = vec![&edit["node"], &edit["target"], &edit["item"]];
    named.extend(edit["nodes"].as_array().into_iter().flatten());
    named.extend(edit["place"].as_object().into_iter().flat_map(|place| place.values()));
    let named: Vec<_> = named.iter().filter_map(|id| id.as_str()).collect();
    // Only brackets that share their lines with others are laid out anew.
    let is_laid_out =
        old.text.lines().count() > 9 && is_formatted(&old.text) && !old.text.contains("/*");
    for other in old
        .file
        .nodes
        .iter()
        .filter(|it| it.parent.is_none() && named.iter().all(|id| top(id) != it.id))
    {
        let now = node(&new.file, &other.id);
        rule(meaning(other) == meaning(now), "other declarations keep their meaning")?;
        rule(
            !is_laid_out || old.code(other) == new.code(now),
            "other declarations keep their text",
        )?;
    }

    let replaces = !edit["place"]["replace"].is_null();
    if matches!(op, "add" | "move" | "reorder" | "wrap" | "duplicate" | "extract") && !replaces {
        rule(comments(&old.text).is_subset(&comments(&new.text)), "no comment is lost")?;
        let mut left: Vec<_> = new.file.nodes.iter().map(|it| (meaning(it), &it.comment)).collect();
        let mut wanted: Vec<_> = old.file.nodes.iter().filter(|it| it.kind != "empty").collect();
        // The comment at a top is the declaration's, and stays there.
        let own =
            |node: &Node| if node.parent.is_some() { node.comment.clone() } else { String::new() };
        wanted.sort_by_key(|node| std::cmp::Reverse(own(node).len()));
        for node in wanted {
            let (meaning, comment) = (meaning(node), own(node));
            let is_it = |it: &(Value, &String)| {
                it.0 == meaning && comment.lines().all(|line| it.1.contains(line))
            };
            let found =
                left.iter().enumerate().filter(|it| is_it(it.1)).min_by_key(|it| it.1.1.len());
            left.swap_remove(found.ok_or(format!("{} is kept with its comment", node.id))?.0);
        }
    }
    if op == "set_argument" {
        let (id, name) = (named[0], edit["name"].as_str().unwrap());
        let shape = |it: &Node| {
            let others =
                it.arguments.iter().filter(|argument| it.id != id || argument.name != name);
            json!([it.id, it.name, others.map(|it| &it.value).collect::<Vec<_>>()])
        };
        rule(
            old.file.nodes.iter().map(shape).eq(new.file.nodes.iter().map(shape)),
            "only the argument changes",
        )?;
        let shown = node(&new.file, id)
            .arguments
            .iter()
            .find(|it| it.name == name)
            .and_then(|it| it.value.as_deref());
        let typed = edit["value"].as_str().map(|it| it.trim_matches(['\u{feff}', '\u{2028}']));
        rule(
            shown.unwrap_or_default().trim_matches(['\u{feff}', '\u{2028}'])
                == typed.unwrap_or_default(),
            "it reads as typed",
        )?;
    }
    Ok(())
}

#[test]
fn a_random_edit_changes_only_what_it_is_about() {
    let mut made = 0;
    for seed in 0..cases(24) {
        let dice = &mut Dice::new(seed);
        let mut studio = Studio::new(&start(dice));
        let mut old = Version::of(&mut studio);
        for _ in 0..20 {
            let edit = random_edit(dice, &old.file);
            let fail = |cause: &str, new: &str| -> ! {
                panic!(
                    "seed {seed}: {cause}\n{edit}\n{}\n{}",
                    old.text.replace('\r', "\n"),
                    new.replace('\r', "\n")
                )
            };
            let select = match studio.attempt(edit.clone()) {
                Ok(edited) => edited.select,
                Err(cause) if is_expected(&cause) => continue,
                Err(cause) => fail(&cause, ""),
            };
            let new = Version::of(&mut studio);
            check(&edit, &old, &new).unwrap_or_else(|rule| fail(rule.as_str(), &new.text));
            let items = new.file.keys.iter().chain(&new.file.params).map(|item| &item.id);
            let ids: Vec<_> = new.file.nodes.iter().map(|node| &node.id).chain(items).collect();
            if select.is_some_and(|select| !ids.contains(&&select)) {
                fail("what is selected is there", &new.text);
            }
            (old, made) = (new, made + 1);
        }
    }
    assert!(made > cases(24) * 12, "only {made} edits were made");
}

fn is_expected(refusal: &str) -> bool {
    #[rustfmt::skip]
    let causes = [
        "into itself", "no place for a node", "holds no node", "one parent", "only one node fits",
        "declared already", "add a node here", "select a node", "does not declare",
    ];
    causes.iter().any(|cause| refusal.contains(cause))
}

#[test]
fn the_check_notices_an_edit_that_does_too_much() {
    let text = "Tree(\n    root: Race([\n        Idle, // a\n        Yield,\n    ]),\n)\n";
    let version = |text: &str| Version::of(&mut Studio::new(text));
    let edit = json!({"op": "reorder", "node": "root/children/0", "by": 0});
    for (wrong, rule) in [
        (
            text.replace("Idle, // a\n        Yield,", "Idle,\n        Yield, // a"),
            "with its comment",
        ),
        (text.replace(" // a", ""), "no comment is lost"),
        (text.replace('\n', "\r\n"), "line ends"),
        (text.replace("root: ", "root:"), "formatted"),
    ] {
        assert!(check(&edit, &version(text), &version(&wrong)).unwrap_err().contains(rule));
    }
}
