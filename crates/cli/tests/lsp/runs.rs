use serde_json::{Value, json};

use crate::client::Client;
use crate::{messages, range, serve};

const TEST: &str = r#"Tests(tree: "a.ron", cases: {
    "passes": Case([Tick(1), Expect("n == 2")]),
    "fails": Case([Expect("n == 2")]),
    "takes long": Case([Tick(10000000), Expect("true")]),
})"#;

fn open() -> (Client, tempfile::TempDir) {
    let tree = |n| {
        format!(
            r#"Tree(blackboard: {{"n": Int}}, root: Race([{}]))"#,
            format!("Set(\"n\", {n}),").repeat(9)
        )
    };
    let (mut client, folder) = serve(&[("a.ron", &tree(1))]);
    client.open("a.ron", &tree(2));
    client.open("a.test.ron", TEST);
    (client, folder)
}

fn command(client: &Client, case: &str) -> Value {
    json!({"command": "ronwood.runCase", "arguments": [client.uri("a.test.ron"), case]})
}

#[test]
fn a_lens_and_an_action_run_a_case_on_unsaved_text() {
    let (mut client, _folder) = open();
    let document = json!({"uri": client.uri("a.test.ron")});
    let lenses =
        client.request("textDocument/codeLens", json!({"textDocument": document})).unwrap();
    assert_eq!(lenses[1]["range"], range(1, 4, 4));
    let ran = client.request("workspace/executeCommand", lenses[1]["command"].clone()).unwrap();
    assert_eq!((&ran["passed"], &ran["failures"]), (&json!(1), &json!([])));
    assert_eq!(
        client.wait_for(|it| it["method"] == "window/showMessage")["params"]["message"],
        "`passes` passed"
    );

    let params = json!({"textDocument": document, "range": range(2, 20, 20), "context": {"diagnostics": []}});
    let actions = client.request("textDocument/codeAction", params).unwrap();
    let ran = client.request("workspace/executeCommand", actions[0]["command"].clone()).unwrap();
    assert_eq!(
        ran["message"],
        "the case `fails` failed: expected n == 2, but it is false, with n = 0"
    );
    let found = client.diagnostics("a.test.ron", |it| it["diagnostics"] != json!([]));
    assert_eq!(
        (messages(&found), &found[0]["range"]),
        (vec!["the case `fails` failed"], &range(2, 19, 35))
    );
    assert_eq!(
        client.change("a.test.ron", 1, json!({"range": range(0, 0, 0), "text": " "})).len(),
        0
    );
}

#[test]
fn a_long_case_holds_nothing_up_and_is_stopped_by_a_cancel_or_by_the_next_run() {
    let (mut client, _folder) = open();
    let first = client.ask("workspace/executeCommand", command(&client, "takes long"));
    let second = client.ask("workspace/executeCommand", command(&client, "takes long"));
    assert_eq!(client.wait_for(|it| it["id"] == first)["error"]["code"], -32800);
    assert!(client.request("workspace/symbol", json!({"query": "n"})).is_ok());
    client.notify("$/cancelRequest", json!({"id": second}));
    assert_eq!(client.wait_for(|it| it["id"] == second)["error"]["code"], -32800);
}

#[test]
fn what_cannot_run_says_why() {
    let (mut client, _folder) = open();
    let refusal = |client: &mut Client, params| {
        client.request("workspace/executeCommand", params).unwrap_err()["message"].to_string()
    };
    let (other, passes) = (command(&client, "other"), command(&client, "passes"));
    assert!(refusal(&mut client, other).contains("there is no case `other`"));
    assert!(refusal(&mut client, json!({"command": "ronwood.runCase"})).contains("invalid type"));
    client.change("a.ron", 1, json!({"text": r#"Tree(blackboard: {"n": Int}, root: Nope)"#}));
    assert!(refusal(&mut client, passes).contains("its tree has errors"));
}
