//! The time from a keystroke to its diagnostics, and to its completions, through `ronwood lsp`.
//!
//! `cargo bench -p ronwood-cli` fails if the diagnostics miss a target.

#[path = "../tests/lsp/client.rs"]
mod client;

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::json;

use client::Client;

/// Most of the texts on the way to it have a syntax error.
const TYPED: &str = r#"When("sees_player && !has(noise)", Sequence([Wait(1.5), Emit("seen")])), "#;
/// A fast typist's, in which the server goes on to the files that depend on the edited one.
const PAUSE: Duration = Duration::from_millis(80);

/// A `Priority` of 2,000 lines with five nodes each.
fn large_tree() -> String {
    let keys = (0..100).map(|key| format!("        \"k{key}\": Float,\n")).collect::<String>();
    let line = |line: usize| {
        let (a, b) = (line % 100, (line + 7) % 100);
        let steps = format!(r#"MoveTo("noise", "k{a}"), Set("k{b}", "k{a} + 1"), Wait(2)"#);
        format!("        When(\"sees_player && k{a} > {line}\", Sequence([{steps}])),\n")
    };
    let (own, lines) =
        (r#""sees_player": Bool, "noise": Vec3,"#, (0..2000).map(line).collect::<String>());
    format!(
        "Tree(\n    blackboard: {{{own}\n{keys}    }},\n    root: Priority([\n{lines}    ]),\n)\n"
    )
}

/// The sorted times to diagnostics and to completions, while a node is typed into a `Priority`.
fn type_into(root: &Path, name: &str) -> [Vec<Duration>; 2] {
    let text = fs::read_to_string(root.join(name)).unwrap();
    let line = 1 + text.lines().position(|line| line.ends_with("Priority([")).unwrap();
    let mut client = Client::start(root, json!({}));
    client.open(name, &text);
    assert_eq!(client.diagnostics(name, |_| true).len(), 0);
    // This one waits for the whole project.
    client
        .request(
            "textDocument/references",
            json!({
                "textDocument": {"uri": client.uri(name)},
                "position": {"line": 0, "character": 0},
                "context": {"includeDeclaration": true},
            }),
        )
        .unwrap();
    let (mut checks, mut completions, mut last) = (Vec::new(), Vec::new(), Vec::new());
    for (column, letter) in TYPED.char_indices() {
        let at = |character| json!({"line": line, "character": character});
        let change = json!({"range": {"start": at(column), "end": at(column)}, "text": letter});
        let start = Instant::now();
        last = client.change(name, column as i32 + 1, change);
        checks.push(start.elapsed());
        if matches!(letter, '"' | '(' | '[') {
            let place =
                json!({"textDocument": {"uri": client.uri(name)}, "position": at(column + 1)});
            client.request("textDocument/completion", place).unwrap();
            completions.push(start.elapsed());
        }
        std::thread::sleep(PAUSE);
    }
    assert_eq!(last.len(), 0, "{last:?}");
    [checks, completions].map(|mut times| {
        times.sort();
        times
    })
}

fn main() -> ExitCode {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let test = r#"Tests(tree: "large.ron", cases: {"a": Case([Tick(1), Expect("k0 == 0")])})"#;
    fs::write(folder.path().join("large.ron"), large_tree()).unwrap();
    fs::write(folder.path().join("large.test.ron"), test).unwrap();
    let mut is_well = true;
    for (title, root, name, target) in [
        ("the guard", repository, "trees/guard.ron", 20),
        ("10,000 nodes", folder.path(), "large.ron", 300),
    ] {
        let [checks, completions] = type_into(root, name);
        let (median, slow) = (checks[checks.len() / 2], checks[checks.len() * 95 / 100]);
        let (worst, completion) = (checks[checks.len() - 1], completions[completions.len() / 2]);
        println!(
            "{title}: diagnostics {median:.1?} (median), {slow:.1?} (95%), {worst:.1?} (worst)"
        );
        println!("{title}: completions {completion:.1?} (median)");
        if slow > Duration::from_millis(target) {
            println!("{title}: over the target of {target} ms");
            is_well = false;
        }
    }
    ExitCode::from(u8::from(!is_well))
}
