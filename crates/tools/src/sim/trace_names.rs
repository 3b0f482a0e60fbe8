//! File names for actors' traces.

use std::collections::BTreeSet;

/// In characters. At four bytes each, the name and its endings still fit a file system's 255.
const LONGEST_STEM: usize = 54;

/// A file name for an actor that every system accepts, and that none confuses with one in `taken`.
pub fn unique_stem(name: &str, taken: &mut BTreeSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let mut plain: String =
        name.trim_start_matches('-').chars().take(LONGEST_STEM).map(safe).collect();
    // Windows keeps these for devices, whatever follows the dot.
    let device = plain.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    if plain.is_empty() || matches!(&*device, "con" | "prn" | "aux" | "nul" | "com" | "lpt") {
        plain.push('_');
    }
    let (mut stem, mut copies) = (plain.clone(), 1);
    while !taken.insert(stem.to_lowercase()) {
        copies += 1;
        stem = format!("{plain}~{copies}");
    }
    stem
}
