use serde_json::{Value, json};

use crate::client::Client;
use crate::{messages, range, serve};

#[test]
fn the_exit_code_says_whether_the_server_was_shut_down() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let (mut client, _folder) = serve(&[]);
        if shuts_down {
            assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
            assert_eq!(client.request("shutdown", Value::Null).unwrap_err()["code"], -32600);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn a_request_before_initialize_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::spawn(folder.path());
    assert_eq!(client.request("shutdown", Value::Null).unwrap_err()["code"], -32002);
    assert!(client.request("initialize", Value::Null).unwrap()["capabilities"].is_object());
}

#[test]
fn the_server_goes_on_after_what_is_not_a_message() {
    let (mut client, _folder) = serve(&[]);
    let deep = "[".repeat(100_000);
    for body in [&b""[..], b"{", b"[]", b"7", b"{}", b"\xff\xfe", b"\"\\", deep.as_bytes()] {
        client.send(body);
        client.wait_for(|it| it["error"]["code"] == -32700);
    }
    for header in ["99999999999999", "-1", "many"] {
        client.write(format!("Content-Length: {header}\r\n\r\n{{}}").as_bytes());
        client.wait_for(|it| it["error"]["code"] == -32700);
    }
    client.write(b"\r\n\r\nno header\n");
    client.notify("textDocument/didOpen", json!({"textDocument": 7}));
    client.wait_for(|it| it["method"] == "window/logMessage");
    assert_eq!(client.request("no/such", json!({})).unwrap_err()["code"], -32601);
}

#[test]
fn half_of_a_utf_16_pair_and_a_range_outside_the_text_lose_no_edit() {
    let (mut client, _folder) = serve(&[]);
    let text = "Tree(/*HALF\\ud83d😀*/root: A";
    let document =
        json!({"uri": client.uri("a.ron"), "languageId": "", "version": 0, "text": text});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
    client.send(open.to_string().replace("HALF", "\\ud83d").as_bytes());
    let found = client.change("a.ron", 1, json!({"range": range(7, 9, 2), "text": ")"}));
    assert_eq!(
        (messages(&found), &found[0]["range"]),
        (vec!["unknown node `A`"], &range(0, 24, 25))
    );
}
