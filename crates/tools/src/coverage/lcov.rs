//! Coverage in the LCOV format.

use std::io::{self, Write};

use super::counts::{Coverage, totals};

/// Each node is a branch of its line. A line counts as often as its most-run node, because genhtml
/// requires that it is hit exactly when one of its branches is.
pub fn write_lcov(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    for file in coverage.files() {
        let path = file.source.path().to_string_lossy().replace(['\n', '\r'], "\u{fffd}");
        writeln!(out, "TN:\nSF:{path}")?;
        let (lines, mut hit) = (file.lines(), 0);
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
