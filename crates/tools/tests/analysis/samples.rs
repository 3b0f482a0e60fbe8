//! Texts to try: the repository's files, random RON, and both with damage.

use std::path::{Path, PathBuf};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use ronwood::tools::{has_ending, is_trace, search_files};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Every RON file of the repository that is UTF-8, but for the traces.
pub fn ron_files() -> Vec<(PathBuf, String)> {
    let wanted = |path: &Path| has_ending(path, ".ron") && !is_trace(path);
    let read = |path: PathBuf| Some((path.clone(), std::fs::read_to_string(path).ok()?));
    let files = search_files(&[repository().into()], wanted).files;
    let files: Vec<_> = files.into_iter().filter_map(read).collect();
    assert!(files.len() > 100);
    files
}

/// How many cases a random test tries. `RONWOOD_CASES` overrides it.
pub fn cases(usual: u64) -> u64 {
    std::env::var("RONWOOD_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

#[rustfmt::skip]
const LITERALS: &[&str] = &[
    "0", "-7", "+1_0i8", "0xff", "0b11", "0o17u64", ".5", "1.", "-2.5f32", "1e3", "+.5e+_1f64",
    "18446744073709551615", "100000000000000000000", "inf", "-inff64", "NaN", "true", "false",
    "None", "Idle", "r#true", "r#a-b", "r", "b", "_", "Größe", "a·b", "\"\"", "\"a, (b\"",
    "\"a\\\"b\\\\\"", "\"\\u{e9}\\x41\"", "\"two\r\nlines\"", "\"a\\\n  b\"", "r\"\\\"",
    "r##\"a\"#b\"##", "\"// no\"", "\"Log(\"", "infinite",
];
const NAMES: &[&str] = &["a", "root", "Some", "Wait", "r#Some", "r#if", "true", "é", "Enum"];
const BLANKS: &[&str] = &[
    "",
    "",
    "",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\n    ",
    "\t",
    "/* ) /* \" */ */",
    "// ]\"\n",
    "\u{2028}",
    "\u{200e}",
];
const HEADERS: &[&str] = &[
    "",
    "",
    "\u{feff}",
    "#![enable(implicit_some)]",
    "#![enable(unwrap_variant_newtypes)]\n",
    "# ! [ enable /* ] */ (explicit_struct_names,) ]",
    "#![type = \"a]\"] #![schema = \"b\"]",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "/*", "*/", "//", "/", "#", "!", "r#",
    "r#\"", "=", ";", ".", "..", "-", "\n", "\r", " ", "a", "b", "1", "u8", "i128", "é", "\u{a0}",
    "\u{feff}", "\u{300}", "٣", "\0", "Some", "x: ",
];

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick(&mut self, all: &[&'static str]) -> &'static str {
        all[self.below(all.len())]
    }

    /// RON that is valid, unless it breaks `explicit_struct_names`.
    pub fn ron(&mut self) -> String {
        [self.pick(HEADERS), &self.value(3)].concat()
    }

    fn value(&mut self, depth: usize) -> String {
        let form = if depth == 0 { 0 } else { self.below(7) };
        let (opener, closer) = match form {
            0 => return [self.pick(BLANKS), self.pick(LITERALS), self.pick(BLANKS)].concat(),
            1 => ("[".into(), "]"),
            2 => ("{".into(), "}"),
            3 | 4 => ("(".into(), ")"),
            _ => ([self.pick(NAMES), self.pick(BLANKS), "("].concat(), ")"),
        };
        let element = |dice: &mut Self| match form {
            2 => [&dice.value(depth / 2), ":", &dice.value(depth - 1)].concat(),
            4 | 6 => [dice.pick(NAMES), dice.pick(BLANKS), ":", &dice.value(depth - 1)].concat(),
            _ => dice.value(depth - 1),
        };
        let elements: Vec<_> = (0..self.below(4)).map(|_| element(self)).collect();
        let comma = if elements.is_empty() { "" } else { self.pick(&["", ","]) };
        [self.pick(BLANKS), &opener, &elements.join(","), comma, self.pick(BLANKS), closer].concat()
    }

    /// `text` with a few characters removed, added or replaced, or cut short.
    pub fn damage(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..=self.below(3) {
            let start = text.floor_char_boundary(self.below(text.len() + 1));
            let (length, piece) = match self.below(10) {
                0 => (text.len(), ""),
                1..=3 => (1 + self.below(3), ""),
                _ => (self.below(2), self.pick(PIECES)),
            };
            text.replace_range(start..text.ceil_char_boundary(start + length), piece);
        }
        text
    }
}
