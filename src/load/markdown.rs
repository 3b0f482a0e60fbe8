//! Users' text in a Markdown page.

use super::reference;
use crate::signature::{Port, Signature, Signatures};

/// The [`reference()`] page for a game's tasks, whose docs show as they were written.
pub fn escaped_reference(tasks: &Signatures) -> String {
    let port = |port: &Port| port.clone().with_doc(escaped(port.doc()));
    let task = |task: &Signature| {
        let mut task = task.clone().with_doc(escaped(task.doc()));
        task.ports = task.ports.iter().map(port).collect();
        task
    };
    let mut shown = Signatures::new();
    shown.extend(tasks.iter().map(task));
    reference(&shown)
}

/// Nothing in the result is markup, except for `code` between backticks within one line.
fn escaped(doc: &str) -> String {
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
