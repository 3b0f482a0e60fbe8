//! A file stays as it was saved: its encoding, byte-order mark and line ends.

use std::path::Path;

use ronwood_tools::format::Formatted;

use crate::formatted;

const TYPED: &str = "// é 🐕\n[ \"a\nb\" /* c\nd */ ]";
const EXPECTED: &str = "// é 🐕\n[\n    \"a\nb\", /* c\nd */\n]\n";

fn utf_16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_to_save_a_file_is_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] =
        [|it| it.into(), |it| utf_16(it, u16::to_le_bytes), |it| utf_16(it, u16::to_be_bytes)];
    for encode in encodings {
        for mark in ["", "\u{feff}"] {
            for end in ["\n", "\r\n", "\r"] {
                let save = |text: &str| encode(&[mark, &text.replace('\n', end)].concat());
                let first = Formatted::of(Path::new("t.ron"), &save(TYPED)).unwrap();
                assert_eq!(first.bytes, save(EXPECTED), "{mark:?} {end:?}");
                assert!(first.differs());
                assert!(!Formatted::of(Path::new("t.ron"), &first.bytes).unwrap().differs());
            }
        }
    }
}

#[test]
fn mixed_line_ends_become_the_commonest() {
    assert_eq!(formatted("[\nA,\r\nB,\r\n]"), "[\r\n    A,\r\n    B,\r\n]\r\n");
}

#[test]
fn utf_16_gets_a_mark_if_it_could_no_longer_be_told_without() {
    let formatted = Formatted::of(Path::new("t.ron"), &utf_16(" Ждать", u16::to_le_bytes));
    assert_eq!(formatted.unwrap().bytes, utf_16("\u{feff}Ждать\n", u16::to_le_bytes));
}
