//! Showing coverage: on the trees' source, and as a table.

use ronwood_tools::coverage::{Coverage, CoveredFile, CoveredNode, NodeCounts, totals};
use unicode_width::UnicodeWidthChar;

use crate::exit::Stop;
use crate::output::{Output, count, style};

const LEGEND: &str = "Under each node: S succeeded, F failed, I was interrupted, - never did so, \
                      ### never ran.";

/// The share of `nodes` that ran, rounded down so that 100 means all of them.
fn percent(ran: usize, nodes: usize) -> f64 {
    (ran * 1000 / nodes.max(1)) as f64 / 10.0
}

pub fn print_sources(coverage: &Coverage, out: &mut Output) -> Result<(), Stop> {
    out.line(format_args!("{LEGEND}\n"))?;
    for file in coverage.files() {
        out.labelled(style::STRONG, file.source.path().display(), "")?;
        for (line, nodes) in file.lines() {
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
        let NodeCounts { started, succeeded, failed, halted } = node.counts;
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
