use serde_json::{Value, json};

use crate::client::Client;
use crate::{range, serve};

/// In line 2, `hp` is at column 28 in UTF-16 units, and later in bytes.
const TREE: &str =
    "Tree(\r\n  blackboard: {\"hp\": Int},\r\n  root: Check(\"'😀' != '' && hp > 0\"),\r\n)";
const TEST: &str = "\u{feff}Tests(tree: \"a b.ron\", cases: {\"a\": Case([Expect(\"hp == 0\")])})";

fn open() -> (Client, tempfile::TempDir) {
    let (mut client, folder) = serve(&[("a b.ron", "Tree(root: Idle)"), ("a b.test.ron", TEST)]);
    client.open("a b.ron", TREE);
    (client, folder)
}

/// Parameters that suit every request on a document.
fn at(client: &Client, name: &str, line: u32, character: u32) -> Value {
    json!({
        "textDocument": {"uri": client.uri(name)},
        "position": {"line": line, "character": character},
        "range": range(line, character, character),
        "context": {"includeDeclaration": true, "diagnostics": []},
        "options": {"tabSize": 4, "insertSpaces": true},
        "newName": "life",
        "query": "h",
    })
}

fn ask(client: &mut Client, method: &str, line: u32, character: u32) -> Value {
    client
        .request(&format!("textDocument/{method}"), at(client, "a b.ron", line, character))
        .unwrap()
}

#[test]
fn names_are_found_and_renamed_by_utf_16_positions_in_open_and_stored_files() {
    let (mut client, _folder) = open();
    let (tree, test) = (client.uri("a b.ron"), client.uri("a b.test.ron"));
    let places = [(&tree, range(1, 16, 18)), (&tree, range(2, 29, 31)), (&test, range(0, 50, 52))];
    let locations = places.clone().map(|(uri, range)| json!({"uri": uri, "range": range}));
    assert_eq!(ask(&mut client, "definition", 2, 29), json!([locations[0]]));
    assert_eq!(ask(&mut client, "references", 2, 29), json!(locations));
    assert_eq!(
        ask(&mut client, "documentHighlight", 2, 29)[1],
        json!({"range": places[1].1, "kind": 2})
    );
    assert_eq!(ask(&mut client, "hover", 2, 29)["range"], places[1].1);
    assert_eq!(
        ask(&mut client, "prepareRename", 2, 29),
        json!({"range": places[1].1, "placeholder": "hp"})
    );
    let found = client.request("workspace/symbol", json!({"query": "hp"})).unwrap();
    assert_eq!(found[0]["location"], locations[0]);

    let edits = places.map(|(_, range)| json!({"range": range, "newText": "life"}));
    let expected = json!({"documentChanges": [
        {"textDocument": {"uri": tree, "version": 0}, "edits": edits[..2]},
        {"textDocument": {"uri": test, "version": null}, "edits": edits[2..]},
    ]});
    assert_eq!(ask(&mut client, "rename", 2, 29), expected);
    let refused = client.request("textDocument/rename", at(&client, "a b.ron", 0, 1)).unwrap_err();
    assert_eq!(refused["code"], -32803);
}

#[test]
fn a_plain_editor_without_a_folder_gets_plain_edits_and_the_files_beside_its_own() {
    let (_, folder) = open();
    let mut client = Client::spawn(folder.path());
    client.request("initialize", json!({"rootUri": null, "capabilities": {}})).unwrap();
    client.open("a b.ron", TREE);
    assert_eq!(ask(&mut client, "rename", 2, 29)["changes"].as_object().unwrap().len(), 2);
    let offers = ask(&mut client, "completion", 2, 8);
    let when = offers.as_array().unwrap().iter().find(|it| it["label"] == "When").unwrap();
    assert_eq!(when["textEdit"]["newText"], "When(\"");
}

#[test]
fn completions_signatures_and_fixes_come_in_the_protocols_forms() {
    let (mut client, _folder) = open();
    let offers = ask(&mut client, "completion", 2, 8);
    let when = offers.as_array().unwrap().iter().find(|it| it["label"] == "When").unwrap();
    let edit = json!({"range": range(2, 8, 8), "newText": "When(\"${1}\", ${2:child})"});
    assert_eq!((&when["textEdit"], &when["insertTextFormat"]), (&edit, &json!(2)));
    let signature = &ask(&mut client, "signatureHelp", 2, 29)["signatures"][0];
    assert_eq!(signature["parameters"][0]["label"], json!([6, 10]));

    client.change("a b.ron", 1, json!({"range": range(2, 29, 31), "text": "HP"}));
    let fixes = ask(&mut client, "codeAction", 2, 29);
    assert_eq!(
        (&fixes[0]["title"], &fixes[1]["title"]),
        (&json!("Write `hp`"), &json!("Declare the key `HP` as Int"))
    );
    assert_eq!(fixes[0]["edit"]["documentChanges"][0]["edits"][0]["range"], range(2, 29, 31));
}

#[test]
fn the_outline_the_folds_and_the_colours_come_in_the_protocols_forms() {
    let (mut client, _folder) = open();
    let key = &ask(&mut client, "documentSymbol", 0, 0)[0]["children"][0];
    assert_eq!(
        (&key["name"], &key["detail"], &key["range"]),
        (&json!("hp"), &json!("Int"), &range(1, 15, 24))
    );
    assert_eq!(ask(&mut client, "foldingRange", 0, 0), json!([{"startLine": 0, "endLine": 2}]));
    let colours = ask(&mut client, "semanticTokens/full", 0, 0);
    let (key, node, text, operator) =
        ([1, 16, 2, 3, 0], [1, 8, 5, 0, 0], [0, 7, 4, 10, 0], [0, 5, 2, 11, 0]);
    assert_eq!(
        json!(colours["data"].as_array().unwrap()[..20]),
        json!([key, node, text, operator].concat())
    );
}

#[test]
fn formatting_replaces_the_lines_that_differ_and_leaves_broken_and_foreign_text_alone() {
    let (mut client, _folder) = open();
    client.change("a b.ron", 1, json!({"text": "Tree(\r\n  root:Log(\"😀\"),\r\n)\r\n"}));
    let line = json!({"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 0}});
    let edit = json!({"range": line, "newText": "    root: Log(\"😀\"),\r\n"});
    assert_eq!(ask(&mut client, "formatting", 0, 0), json!([edit]));
    for (name, text) in [("broken.ron", "Tree(root:  Idle"), ("other.ron", "Window(width:  1)")] {
        client.open(name, text);
        assert_eq!(
            client.request("textDocument/formatting", at(&client, name, 0, 0)),
            Ok(Value::Null)
        );
    }
}

#[test]
fn every_request_is_answered_at_every_position_of_damaged_text() {
    const METHODS: &str = "completion hover signatureHelp definition references documentHighlight \
        formatting prepareRename rename codeAction codeLens documentSymbol foldingRange semanticTokens/full";
    const PIECES: [&str; 10] = ["", "\"", "(", "]", "\r", "😀", "\\", "r#\"", "/*", "\u{feff}"];
    let (mut client, _folder) = open();
    let mut seed = 17_u32;
    let mut below = |count: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % count
    };
    for version in 1..=3 {
        let (line, column) = (below(4), below(40));
        let change = json!({"range": range(line, column, column + below(3)), "text": PIECES[below(10) as usize]});
        client.change("a b.ron", version, change);
        let lengths = TREE.lines().map(str::len).chain([0]);
        let positions = (0..)
            .zip(lengths)
            .flat_map(|(line, length)| (0..length as u32 + 2).map(move |at| (line, at)));
        let others = ["a b.test.ron", "missing.ron", ""].map(|name| (name, (0, 51)));
        for (name, (line, column)) in
            positions.chain([(u32::MAX, u32::MAX)]).map(|at| ("a b.ron", at)).chain(others)
        {
            for method in METHODS.split(' ') {
                let answer = client
                    .request(&format!("textDocument/{method}"), at(&client, name, line, column));
                assert!(
                    answer.as_ref().err().is_none_or(|it| it["code"] == -32803),
                    "{method}: {answer:?}"
                );
            }
        }
    }
    for method in METHODS.split(' ') {
        let answer = client.request(&format!("textDocument/{method}"), json!({"textDocument": 1}));
        assert_eq!(answer.unwrap_err()["code"], -32602);
    }
}
