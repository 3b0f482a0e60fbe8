//! Showing coverage: on the trees' source, as a table, and as LCOV.

use std::io::{self, Write};

use ronwood::tools::{Counts, Coverage, CoveredFile, CoveredNode};
use unicode_width::UnicodeWidthChar;

use crate::exit::Stop;
use crate::output::{Output, count, style};

const LEGEND: &str = "Under each node: S succeeded, F failed, I was interrupted, - never did so, \
                      ### never ran.";

/// The share of `nodes` that ran, rounded down so that 100 means all of them.
fn percent(ran: usize, nodes: usize) -> f64 {
    (ran * 1000 / nodes.max(1)) as f64 / 10.0
}

/// The number of nodes that ran, and of all nodes.
pub fn totals<'a>(files: impl IntoIterator<Item = &'a CoveredFile>) -> (usize, usize) {
    let nodes = files.into_iter().flat_map(CoveredFile::nodes);
    nodes.fold((0, 0), |(ran, all), node| (ran + usize::from(node.counts.started > 0), all + 1))
}

/// A file's nodes, by the line that they start on.
fn lines(file: &CoveredFile) -> Vec<(usize, Vec<&CoveredNode>)> {
    let line = |node: &CoveredNode| file.source.line(node.offset).0;
    let nodes: Vec<_> = file.nodes().collect();
    let same_line = nodes.chunk_by(|a, b| line(a) == line(b));
    same_line.map(|nodes| (line(nodes[0]), nodes.to_vec())).collect()
}

pub fn print_sources(coverage: &Coverage, out: &mut Output) -> Result<(), Stop> {
    out.line(format_args!("{LEGEND}\n"))?;
    for file in coverage.files() {
        out.labelled(style::STRONG, file.source.path().display(), "")?;
        for (line, nodes) in lines(file) {
            print_line(file, line, &nodes, out)?;
        }
        out.line("")?;
    }
    Ok(())
}

fn print_line(
    file: &CoveredFile,
    line: usize,
    nodes: &[&CoveredNode],
    out: &mut Output,
) -> Result<(), Stop> {
    let (text, mut at) = (file.source.text(), file.source.line(nodes[0].offset).1);
    let written = text[at..].lines().next().unwrap_or_default();
    out.labelled(style::FAINT, format_args!("{line:>5} | "), written.replace('\t', "    "))?;
    out.styled(style::FAINT, "      |")?;
    let width = |c: char| if c == '\t' { 4 } else { c.width().unwrap_or(1) };
    let (mut column, mut filled) = (1, 0);
    for node in nodes {
        column += text[at..node.offset as usize].chars().map(width).sum::<usize>();
        at = node.offset as usize;
        let gap = column.saturating_sub(filled).max(1);
        out.styled(style::PLAIN, " ".repeat(gap))?;
        let Counts { started, succeeded, failed, halted } = node.counts;
        let mark = |(letter, count)| if count > 0 { letter } else { '-' };
        let marks = String::from_iter([('S', succeeded), ('F', failed), ('I', halted)].map(mark));
        if started == 0 { out.styled(style::BAD, "###") } else { out.styled(style::GOOD, marks) }?;
        filled += gap + 3;
    }
    out.line("")
}

pub fn print_summary(coverage: &Coverage, out: &mut Output) -> Result<(), Stop> {
    let share = |(ran, nodes)| {
        format!("{:>5.1}%  {ran} of {} ran", percent(ran, nodes), count(nodes, "node"))
    };
    for file in coverage.files() {
        out.line(format_args!("{}  {}", share(totals([file])), file.source.path().display()))?;
        for node in file.nodes().filter(|node| node.counts.started == 0) {
            let place = file.source.place(node.offset);
            out.labelled(style::BAD, "        never ran: ", format!("{} at {place}", node.name))?;
        }
    }
    out.labelled(style::STRONG, share(totals(coverage.files())), "  in all\n")
}

/// Each node is a branch of its line. A line counts as often as its most-run node, because genhtml
/// requires that it is hit exactly when one of its branches is.
pub fn write_lcov(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    for file in coverage.files() {
        let path = file.source.path().to_string_lossy().replace(['\n', '\r'], "\u{fffd}");
        writeln!(out, "TN:\nSF:{path}")?;
        let (lines, mut hit) = (lines(file), 0);
        for (line, nodes) in &lines {
            let starts = nodes.iter().map(|node| node.counts.started);
            let most = starts.clone().max().unwrap_or(0);
            hit += usize::from(most > 0);
            writeln!(out, "DA:{line},{most}")?;
            for (index, started) in starts.enumerate() {
                // A dash says that the line was never reached.
                let taken = if most == 0 { "-".into() } else { started.to_string() };
                writeln!(out, "BRDA:{line},0,{index},{taken}")?;
            }
        }
        let (ran, nodes) = totals([file]);
        writeln!(out, "BRF:{nodes}\nBRH:{ran}\nLF:{}\nLH:{hit}\nend_of_record", lines.len())?;
    }
    Ok(())
}
