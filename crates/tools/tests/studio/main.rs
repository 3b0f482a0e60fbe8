//! The studio's server, by the messages that its page sends.

mod live;

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use ronwood_tools::studio::{Inbox, Input, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

const TASKS: &str = r#"Tasks({"Ask": Task(ports: [Out("friend", Bool)])})"#;
const SENTRY: &str = r#"Tree(
    blackboard: {"visitor": Entity, "friend": Bool, "word": Text, "post": Vec3},
    root: Priority([
        When("has(visitor)", Sequence([Ask("friend"), Emit("Open"), Clear("visitor")])),
        Idle,
    ]),
)
"#;
const TESTS: &str = r#"Tests(
    tree: "sentry.ron",
    cases: {
        "asks": Case(steps: [Set("visitor", Entity(7)), Tick(1), ExpectRunning("Ask")]),
    },
)
"#;

/// A server on a folder of its own, with one page.
struct Studio {
    folder: TempDir,
    inbox: Inbox,
    messages: Receiver<String>,
}

impl Studio {
    fn start(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [("tasks.ron", TASKS), ("sentry.ron", SENTRY)].iter().chain(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let (root, (started, inbox)) = (folder.path().to_owned(), mpsc::channel());
        thread::spawn(move || {
            let (server, inbox) = Server::new(&root, live::dial).unwrap();
            started.send(inbox).unwrap();
            server.run()
        });
        let (inbox, (sender, messages)): (Inbox, _) = (inbox.recv().unwrap(), mpsc::channel());
        inbox.send(Input::Joined(0, Box::new(move |text| sender.send(text).is_ok()))).unwrap();
        Self { folder, inbox, messages }
    }

    fn ask(&self, method: &str, params: Value) -> Result<Value, String> {
        let request = json!({"id": 1, "method": method, "params": params});
        self.inbox.send(Input::Message(0, request.to_string())).unwrap();
        loop {
            let text = self.messages.recv_timeout(Duration::from_secs(60)).unwrap();
            let reply: Value = serde_json::from_str(&text).unwrap();
            if reply["id"] == 1 {
                let error = reply["error"].as_str();
                return error.map_or(Ok(reply["result"].clone()), |it| Err(it.into()));
            }
        }
    }

    /// Gives a file a text that is not saved.
    fn edit(&self, path: &str, text: &str) {
        let version = &self.ask("open", json!({"path": path})).unwrap()["version"];
        self.ask("change", json!({"path": path, "version": version, "text": text})).unwrap();
    }

    fn sandbox(&self, request: &str, mut params: Value) -> Result<Value, String> {
        (params["tree"], params["tests"]) = ("sentry.ron".into(), "sentry.test.ron".into());
        self.ask(&format!("sandbox/{request}"), params)
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.path().join(name)).ok()
    }
}

#[test]
fn tests_run_on_the_unsaved_tree() {
    let studio = Studio::start(&[("sentry.test.ron", TESTS)]);
    let params = json!({"path": "sentry.test.ron", "explore": false, "run": "a"});
    let run = || studio.ask("run/file", params.clone());
    assert_eq!(run().unwrap()["rows"][0]["status"], "passed");

    studio.edit("sentry.ron", &SENTRY.replace("has(", "!has("));
    let row = &run().unwrap()["rows"][0];
    assert_eq!((&row["status"], &row["place"]), (&json!("failed"), &json!(["sentry.test.ron", 4])));

    studio.edit("sentry.ron", &SENTRY.replace("Idle", "Idel"));
    assert!(run().unwrap_err().contains("Idel"));
    assert_eq!(studio.read("sentry.ron").unwrap(), SENTRY);
}

#[test]
fn a_text_reaches_its_key_as_it_was_typed() {
    let studio = Studio::start(&[]);
    for text in ["", "friend", "'", "'a'", " a ", "\\", "\"), Tick(1", "é😀", "// a"] {
        let set = json!({"kind": "set", "key": "word", "value": {"type": "Text", "text": text}});
        let ran = studio.sandbox("run", json!({"steps": [], "actions": [set]})).unwrap();
        assert_eq!(ran["state"]["keys"][2]["value"], text);
    }
}

#[test]
fn a_written_step_must_be_one_step() {
    let studio = Studio::start(&[]);
    let add = |text: &str| {
        let actions = json!([{"kind": "written", "text": text}]);
        studio.sandbox("run", json!({"steps": [], "actions": actions}))
    };
    assert_eq!(add(" Run( 2 ),").unwrap()["steps"], json!(["Run(2)"]));
    for text in ["", "Tick(1), Tick(1)", "Tick(1)]), \"b\": Case(steps: [Tick(1)", "Tock(1)"] {
        assert!(add(text).is_err(), "{text}");
    }
}

#[test]
fn a_case_expects_what_each_tick_has_changed() {
    let finish = r#"Finish("Ask", Success, {"friend": true})"#;
    let steps = [r#"Set("visitor", Entity(7))"#, "Tick(1)", finish, "Tick(1)"];
    let proposal = Studio::start(&[]).sandbox("propose", json!({"steps": steps})).unwrap();
    let last = [r#"Expect("!has(visitor)")"#, r#"Expect("friend")"#, r#"ExpectEmit("Open")"#];
    let asks = [r#"ExpectRunning("Ask")"#];
    assert_eq!(proposal, json!([[steps[0], []], [steps[1], asks], [finish, []], [steps[3], last]]));
}

#[test]
fn saving_a_case_writes_neither_a_failing_one_nor_other_edits() {
    let studio = Studio::start(&[("sentry.test.ron", TESTS)]);
    let save = |last: &str| {
        studio.sandbox("save", json!({"steps": [], "name": "waits", "lines": ["Tick(1)", last]}))
    };
    assert!(save("Expect(\"friend\")").unwrap_err().contains("expected friend"));
    studio.edit("sentry.test.ron", &TESTS.replace("asks", "greets"));
    assert_eq!(save("Expect(\"!friend\")"), Ok(false.into()));
    assert_eq!(studio.read("sentry.test.ron").unwrap(), TESTS);

    studio.ask("save", json!({"path": "sentry.test.ron"})).unwrap();
    let saved = studio.read("sentry.test.ron").unwrap();
    assert!(saved.contains("greets") && saved.contains("waits"), "{saved}");
}

#[test]
fn a_file_that_begins_with_a_merge_conflict_opens_as_its_kind() {
    let conflict = "<<<<<<< HEAD\n// A.\n=======\n// B.\n>>>>>>> other\n";
    let scene = r#"Scene(actors: [Bot(tree: "sentry.ron", at: (1, 0, 1))])"#;
    for (text, kind) in [(SENTRY, Some("tree")), (scene, Some("scene")), ("Sound(gain: 3)", None)] {
        let studio = Studio::start(&[("a.ron", &format!("{conflict}{text}"))]);
        let opened = studio.ask("open", json!({"path": "a.ron"})).ok();
        assert_eq!(opened.map(|it| it["kind"].clone()), kind.map(Value::from));
    }
}

#[test]
fn renaming_corrects_every_kind_of_path_and_saves_no_other_edit() {
    let tree =
        "Tree(include: [\"keys.ron\", \"../outside.ron\"], root: Subtree(\"./sentry.ron\"))\r\n";
    let scene = r#"Scene(map: "yard.xml", actors: [Bot(tree: "post.ron", at: (1, 0, 1))])"#;
    let tests = r#"Tests(tree: "post.ron", map: "yard.xml", cases: {})"#;
    let studio = Studio::start(&[
        ("post.ron", tree),
        ("keys.ron", r#"Tree(blackboard: {"hp": Int})"#),
        ("scene.ron", scene),
        ("post.test.ron", tests),
        ("yard.xml", r#"<Logic><Floor points="0 0, 9 0, 9 9, 0 9"/></Logic>"#),
    ]);
    let rename = |path: &str, to: &str| studio.ask("file/rename", json!({"path": path, "to": to}));
    let edited = format!("// Mine.\n{scene}");
    studio.edit("scene.ron", &edited);

    let done = rename("post.ron", "ai/gate.ron").unwrap();
    assert_eq!(
        done,
        json!({"changed": ["post.test.ron", "scene.ron"], "unsaved": ["scene.ron"], "stale": []})
    );
    rename("yard.xml", "maps/é.xml").unwrap();
    rename("keys.ron", "ai/keys.ron").unwrap();
    let corrected = |text: &str| text.replace("post.ron", "ai/gate.ron").replace("yard", "maps/é");
    assert_eq!(
        studio.read("ai/gate.ron").unwrap(),
        tree.replace("../", "../../").replace("\"./", "\"../")
    );
    assert_eq!(studio.read("post.test.ron").unwrap(), corrected(tests));
    assert_eq!((studio.read("post.ron"), studio.read("scene.ron").unwrap()), (None, scene.into()));
    assert_eq!(
        studio.ask("open", json!({"path": "scene.ron"})).unwrap()["text"],
        corrected(&edited)
    );

    for (path, to, why) in [
        ("scene.ron", "a.ron", "save or discard"),
        ("sentry.ron", "ai/keys.ron", "exists already"),
        ("sentry.ron", "sentry.test.ron", "must end in `.ron`"),
        ("sentry.ron", "../sentry.ron", "not inside"),
        ("sentry.ron", "a\"b.ron", "without quotes"),
        ("tasks.ron", "ai/tasks.ron", "by its name"),
    ] {
        assert!(rename(path, to).unwrap_err().contains(why), "{path} to {to}");
        assert!(studio.read(path).is_some());
    }
}

#[test]
fn deleting_keeps_each_file_that_has_had_the_name_and_refuses_unsaved_edits() {
    let studio = Studio::start(&[]);
    let delete = || studio.ask("file/delete", json!({"path": "sentry.ron"}));
    assert_eq!(delete().unwrap(), ".ronwood-deleted/sentry.ron");
    studio.ask("create", json!({"path": "sentry.ron", "kind": "tree"})).unwrap();
    studio.edit("sentry.ron", "Tree(root: Yield)");
    assert!(delete().unwrap_err().contains("save or discard"));
    studio.ask("save", json!({"path": "sentry.ron"})).unwrap();
    assert_eq!(delete().unwrap(), ".ronwood-deleted/sentry.ron.2");
    assert_eq!(studio.read(".ronwood-deleted/sentry.ron").unwrap(), SENTRY);
    assert_eq!(studio.read(".ronwood-deleted/sentry.ron.2").unwrap(), "Tree(root: Yield)");
}

#[test]
fn renaming_keeps_the_encoding_of_a_file_that_it_corrects() {
    let text = "\u{feff}// é😀\r\nTree(root: Subtree(r#\"sentry.ron\"#))\r\n";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let studio = Studio::start(&[("a.ron", text), ("b.ron", "")]);
    let other = studio.folder.path().join("b.ron");
    fs::write(&other, utf16(text)).unwrap();
    let is_seen = |_| {
        thread::sleep(Duration::from_millis(20));
        studio.ask("file/users", json!({"path": "sentry.ron"})) == Ok(json!(["a.ron", "b.ron"]))
    };
    assert!((0..3000).any(is_seen));
    studio.ask("file/rename", json!({"path": "sentry.ron", "to": "gate.ron"})).unwrap();
    assert_eq!(studio.read("a.ron").unwrap(), text.replace("sentry", "gate"));
    assert_eq!(fs::read(other).unwrap(), utf16(&text.replace("sentry", "gate")));
}
