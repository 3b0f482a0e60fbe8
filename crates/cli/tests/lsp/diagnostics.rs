use std::fs;

use serde_json::{Value, json};

use crate::{messages, range, serve};

fn any(published: &Value) -> bool {
    published["diagnostics"] != json!([])
}

fn none(published: &Value) -> bool {
    !any(published)
}

#[test]
fn unsaved_text_is_checked_and_a_syntax_error_hides_no_other_mistake() {
    let (mut client, _folder) = serve(&[("a dog.ron", "Tree(root: Idle)")]);
    client.open("a dog.ron", "Tree(\r\n  root: Race([Log(\"😀é\") Wiat(1)]),\r\n)");
    let found = client.diagnostics("a dog.ron", any);
    assert_eq!(messages(&found), ["a comma is missing after this", "unknown node `Wiat`"]);
    assert_eq!(found[1]["range"], range(1, 25, 29));
    assert_eq!(found[1]["message"], "unknown node `Wiat`\nhelp: did you mean `Wait`?");

    let mended = client.change("a dog.ron", 1, json!({"range": range(1, 24, 29), "text": ",Wait"}));
    assert_eq!(messages(&mended), [""; 0]);
}

#[test]
fn editing_a_subtree_an_include_or_the_tasks_updates_what_depends_on_it() {
    let tree = r#"Tree(include: ["part.ron"], root: Race([Subtree("sub.ron", {"n": "hp"}), Dig]))"#;
    let files = [
        ("tree.ron", tree),
        ("sub.ron", r#"Tree(params: [In("n", Int)], root: Wait("n"))"#),
        ("part.ron", r#"Tree(blackboard: {"hp": Int})"#),
        ("tasks.ron", r#"Tasks({"Dig": Task()})"#),
    ];
    let (mut client, _folder) = serve(&files);
    for ((name, text), (old, new, message)) in files[1..].iter().zip([
        ("Int", "Bool", "expected Bool, found Int"),
        ("hp", "mp", "unknown key `hp`"),
        ("Dig", "Fly", "unknown node `Dig`"),
    ]) {
        client.open(name, &text.replace(old, new));
        assert_eq!(messages(&client.diagnostics("tree.ron", any)), [message]);
        let document = json!({"textDocument": {"uri": client.uri(name)}});
        client.notify("textDocument/didClose", document);
        client.diagnostics("tree.ron", none);
    }
}

#[test]
fn a_file_that_changes_on_the_disk_updates_what_depends_on_it() {
    let (mut client, folder) = serve(&[]);
    client.open("tree.ron", "Tree(root: Dig)");
    assert_eq!(messages(&client.diagnostics("tree.ron", any)), ["unknown node `Dig`"]);
    let tasks = folder.path().join("tasks.ron");
    fs::write(&tasks, r#"Tasks({"Dig": Task()})"#).unwrap();
    client.diagnostics("tree.ron", none);
    fs::remove_file(&tasks).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    client.diagnostics("tree.ron", any);
}

#[test]
fn files_that_are_not_open_are_placed_as_an_editor_would_show_them() {
    let (mut client, folder) = serve(&[("marked.ron", "\u{feff}Tree(root: Wiat(1))")]);
    assert_eq!(client.diagnostics("marked.ron", any)[0]["range"], range(0, 11, 15));
    let wide = "\u{feff}// é\r\nTree(root: Wiat(1))".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(folder.path().join("wide.ron"), wide.collect::<Vec<_>>()).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    let is_placed = |it: &Value| it["diagnostics"][0]["range"] == range(1, 11, 15);
    assert_eq!(messages(&client.diagnostics("wide.ron", is_placed)), ["unknown node `Wiat`"]);
}

#[test]
fn a_map_is_checked() {
    let (mut client, _folder) = serve(&[]);
    client.open("level.xml", "<logic>\r\n<!-- é --><Rebirth position=\"1 x 3\"/>\r\n</logic>");
    let found = client.diagnostics("level.xml", any);
    assert_eq!(found[0]["range"]["start"]["line"], 1, "{found:?}");
}

#[test]
fn another_programs_files_get_no_diagnostics_even_while_they_are_typed() {
    let (mut client, _folder) = serve(&[]);
    for (name, text) in [
        ("window.ron", "(width: 800, key: 'a', root: \"/tmp\")"),
        ("named.ron", "Config(width: 800)"),
        ("page.xml", "<page><title>a</title></page>"),
        ("notes.txt", "Tree(root: Wiat(1))"),
    ] {
        client.open(name, "");
        for end in 1..=text.len() {
            let found = client.change(name, end as i32, json!({"text": &text[..end]}));
            assert_eq!(messages(&found), [""; 0], "{}", &text[..end]);
        }
    }
}

#[test]
fn another_programs_file_with_a_name_like_ours_gets_no_diagnostics() {
    let (mut client, _folder) = serve(&[]);
    for (name, text) in [("oak.ron", "Tree(height: 3)"), ("tasks.ron", "[(reward: 3)]")] {
        client.open(name, text);
        assert_eq!(messages(&client.change(name, 1, json!({"text": text}))), [""; 0]);
    }
}

#[test]
fn a_document_that_was_never_saved_is_checked() {
    let (mut client, _folder) = serve(&[]);
    let uri = "untitled:Untitled-1";
    let document = json!({"uri": uri, "languageId": "ron", "version": 1, "text": "Tree(root: A)"});
    client.notify("textDocument/didOpen", json!({"textDocument": document}));
    client.wait_for(|it| it["params"]["uri"] == uri && any(&it["params"]));
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    client.wait_for(|it| it["params"]["uri"] == uri && none(&it["params"]));
}

#[cfg(unix)]
#[test]
fn a_path_that_names_a_pipe_is_not_read() {
    let (mut client, folder) = serve(&[]);
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe.ron")).status();
    assert!(made.unwrap().success());
    client.open("tree.ron", r#"Tree(root: Subtree("pipe.ron"))"#);
    assert!(messages(&client.diagnostics("tree.ron", any))[0].ends_with("it is not a file"));
}
