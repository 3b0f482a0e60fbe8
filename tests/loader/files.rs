//! However and wherever a file is saved, it reads the same.

use std::fs;
use std::path::PathBuf;

use ronwood::{ErrorKind, Signatures, Tree};

use crate::load;

#[test]
fn an_error_has_the_same_place_in_every_encoding() {
    let clean =
        "// caf\u{e9}\nTree(\n    root: Sequence([Log(\"\u{e9}\u{1f415}\"), Wiat(1)]),\n)\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 7] = [
        clean.into(),
        clean.replace('\n', "\r").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
    ];
    for bytes in saved {
        let error = load(&[("t.ron", bytes)]).unwrap_err();
        assert_eq!(error.message(), "t.ron:3:32: unknown node `Wiat`");
    }
}

#[test]
fn bytes_that_are_not_text_are_placed() {
    let error = load(&[("t.ron", b"Tree(\nroot: Log(\"caf\xe9\"))")]).unwrap_err();
    assert_eq!(error.message(), "t.ron:2:15: the file is not valid UTF-8 from here on");
}

#[test]
fn paths_may_have_spaces_accents_and_backslashes() {
    let folder = tempfile::tempdir().unwrap();
    let (dogs, moves) = (folder.path().join("my dogs"), folder.path().join("d\u{e9}placements"));
    fs::create_dir(&dogs).unwrap();
    fs::create_dir(&moves).unwrap();
    let calls = r#"Tree(root: Race([
        Subtree("../déplacements/la sieste.ron"),
        Subtree("..\\déplacements\\la sieste.ron"),
        Subtree(r".\..\déplacements\la sieste.ron"),
    ]))"#;
    fs::write(dogs.join("rex.ron"), calls).unwrap();
    fs::write(moves.join("la sieste.ron"), "Tree(root: Idle)").unwrap();
    let tree = Tree::load(dogs.join("rex.ron"), &Signatures::new()).unwrap();
    assert_eq!(
        tree.files().collect::<Vec<_>>(),
        [dogs.join("rex.ron"), moves.join("la sieste.ron")]
    );
}

#[test]
fn a_store_is_asked_once_for_each_file() {
    let mut asked = Vec::new();
    let read = |path: &std::path::Path| {
        asked.push(path.to_owned());
        let calls = r#"Tree(root: Race([Subtree("b.ron"), Subtree("../ai/b.ron")]))"#;
        Ok(if path.ends_with("a.ron") { calls } else { "Tree(root: Idle)" }.into())
    };
    Tree::load_from("./ai/x/../a.ron", &Signatures::new(), read).unwrap();
    assert_eq!(asked, ["ai/a.ron", "ai/b.ron"].map(PathBuf::from));
}

#[test]
fn a_missing_file_is_named() {
    let error = Tree::load("no/such.ron", &Signatures::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert!(error.message().starts_with("cannot read no/such.ron"), "{error}");
}

#[test]
fn a_subtree_in_text_points_to_load_from() {
    let error = Tree::parse(r#"Tree(root: Subtree("a.ron"))"#, &Signatures::new()).unwrap_err();
    assert!(error.message().starts_with("<tree>:1:20: "), "{error}");
    assert!(error.message().contains("`Tree::load_from`"), "{error}");
}

/// Every cut, and a spread of swapped tokens, in trees that use most of the language.
#[test]
fn a_damaged_tree_never_panics() {
    const PIECES: [&str; 16] = [
        "", "\"", "(", ")", "[", "]", "{", ",", ":", "é", "\\", "None", "event", "-1", "/*", "Idle",
    ];
    let samples = [
        include_str!("bad/payloads.ron"),
        include_str!("bad/expression_syntax.ron"),
        include_str!("bad/parts/flee.ron"),
        include_str!("bad/parts/around.ron"),
        include_str!("suspect/unreachable.ron"),
    ];
    let mut loaded = 0;
    for text in samples {
        let starts =
            text.char_indices().map(|(at, _)| at).filter(|&at| !text[at..].starts_with(' '));
        for (index, at) in starts.enumerate() {
            let word = text[at..].find(|c: char| !c.is_alphanumeric()).unwrap_or(0);
            let rest = &text[text.ceil_char_boundary(at + word.max(1))..];
            let swapped =
                [index, index / 3 + 7].map(|pick| [&text[..at], PIECES[pick % 16], rest].concat());
            for damaged in swapped.iter().map(String::as_str).chain([&text[..at]]) {
                match load(&[("t.ron", damaged)]) {
                    Ok(_) => loaded += 1,
                    Err(error) => assert!(error.diagnostics()[0].column() > 0),
                }
            }
        }
    }
    assert!(loaded > 0, "no damage was harmless, so the later stages were never reached");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_counts_on_the_disk_and_not_in_a_store() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let text = |file: &std::path::Path| match file.ends_with("nap.ron") {
        true => "Tree(root: Idle)",
        false => r#"Tree(root: Subtree("../nap.ron"))"#,
    };
    fs::create_dir_all(path("common/town")).unwrap();
    std::os::unix::fs::symlink("common/town", path("town")).unwrap();
    for file in ["common/nap.ron", "common/town/smith.ron"].map(path) {
        fs::write(&file, text(&file)).unwrap();
    }
    let tasks = Signatures::new();
    let on_disk = Tree::load(path("town/smith.ron"), &tasks).unwrap();
    assert_eq!(on_disk.files().collect::<Vec<_>>(), ["town/smith.ron", "common/nap.ron"].map(path));
    // The first is not on the disk, and the second is.
    for root in ["town/baker.ron", "town/smith.ron"] {
        let stored = Tree::load_from(path(root), &tasks, |file| Ok(text(file).into()));
        assert_eq!(stored.unwrap().files().collect::<Vec<_>>(), [root, "nap.ron"].map(path));
    }
}
