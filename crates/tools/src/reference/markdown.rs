//! Users' text in a Markdown page.

/// `text` as code, between more backticks than it has in a row.
pub(crate) fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// Nothing in the result is markup, except for `code` between backticks within one line.
pub(crate) fn escaped(doc: &str) -> String {
    // Indenting would begin a block of code, and spaces at the end would break the line.
    let lines = doc.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| escaped_line(line.trim_matches([' ', '\t']))).collect::<Vec<_>>().join("\n")
}

fn escaped_line(line: &str) -> String {
    // These begin a heading, a list, a rule or a table only at the start of a line.
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = if after_number.len() < line.len() { ".)" } else { "#+-=:|" };
    let mut out = String::from(&line[..line.len() - after_number.len()]);
    let mut rest = after_number;
    if let Some(mark) = rest.chars().next().filter(|&c| marks.contains(c)) {
        // A table's cell escapes its pipes itself, so a backslash would be doubled there.
        out += &format!("&#{};", mark as u32);
        rest = &rest[1..];
    }
    while let Some(c) = rest.chars().next() {
        let code = code_span(rest).filter(|_| !out.ends_with('`'));
        if code.is_none() && "\\`*_[<>&~$".contains(c) {
            out.push('\\');
        }
        let (taken, after) = rest.split_at(code.unwrap_or(c.len_utf8()));
        out += taken;
        rest = after;
    }
    out
}

/// The length of the code that `text` begins with, between single backticks.
fn code_span(text: &str) -> Option<usize> {
    let (code, after) = text.strip_prefix('`')?.split_once('`')?;
    (!code.is_empty() && !after.starts_with('`')).then_some(code.len() + 2)
}
