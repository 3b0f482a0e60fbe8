//! Files that are reached through symbolic links.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::{messages, range, serve};

const SUB: &str =
    r#"Tree(params: [In("n", Int)], root: Race([Wait("n"), Subtree("../idle.ron")]))"#;
const CALLER: &str = r#"Tree(root: Subtree("../a/link/sub.ron", {"n": 1}))"#;

#[test]
fn a_file_is_one_by_whatever_path_it_is_reached() {
    let (mut client, folder) = serve(&[("idle.ron", "Tree(root: Idle)")]);
    let path = |name| folder.path().join(name);
    ["a", "real"].into_iter().for_each(|name| std::fs::create_dir(path(name)).unwrap());
    std::fs::write(path("real/sub.ron"), SUB).unwrap();
    symlink("../real", path("a/link")).unwrap();
    client.open("a/caller.ron", CALLER);
    client.open("real/sub.ron", SUB);

    let (caller, sub) = (client.uri("a/caller.ron"), client.uri("real/sub.ron"));
    let at = json!({"textDocument": {"uri": sub}, "position": range(0, 18, 18)["start"], "newName": "m"});
    let edit = |start| json!({"range": range(0, start, start + 1), "newText": "m"});
    let expected = json!({"documentChanges": [
        {"textDocument": {"uri": caller, "version": 0}, "edits": [edit(42)]},
        {"textDocument": {"uri": sub, "version": 0}, "edits": [edit(18), edit(47)]},
    ]});
    assert_eq!(client.request("textDocument/rename", at).unwrap(), expected);

    // The `..` leaves the link's target, so the only error is the one that the edit makes.
    client.change(
        "real/sub.ron",
        1,
        json!({"text": SUB.replace("Int", "Vec3").replace("Wait", "MoveTo")}),
    );
    let found = client.diagnostics("a/caller.ron", |it| it["diagnostics"] != json!([]));
    assert!(messages(&found)[0].starts_with("expected"), "{found:?}");
    let alias = client.uri("a/link/sub.ron");
    let definition = json!({"textDocument": {"uri": alias}, "position": range(0, 66, 66)["start"]});
    let found = client.request("textDocument/definition", definition).unwrap();
    assert!(found[0]["uri"].as_str().unwrap().ends_with("/idle.ron"), "{found}");
    assert!(!found[0]["uri"].as_str().unwrap().ends_with("/a/idle.ron"), "{found}");
}
