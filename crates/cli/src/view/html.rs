//! A view as one HTML file.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use ronwood::Error;
use ronwood::tools::{Chart, Verb, replace_file};
use serde_json::{Value, json};

use super::lane::Lane;
use super::level::Film;
use super::table::pack;

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");

/// Each comes after those that it imports. Joined, they share one scope.
const SCRIPTS: [&str; 15] = [
    include_str!("page/dom.js"),
    include_str!("page/table.js"),
    include_str!("page/chapter.js"),
    include_str!("page/session.js"),
    include_str!("page/camera.js"),
    include_str!("page/ground.js"),
    include_str!("page/level.js"),
    include_str!("page/layout.js"),
    include_str!("page/tree.js"),
    include_str!("page/inspector.js"),
    include_str!("page/blackboard.js"),
    include_str!("page/timeline.js"),
    include_str!("page/controls.js"),
    include_str!("page/address.js"),
    include_str!("page/main.js"),
];

/// All that a page shows.
#[derive(Default)]
pub struct View {
    pub(super) title: String,
    pub(super) lanes: Vec<Lane>,
    pub(super) ground: Option<Value>,
    pub(super) film: Option<Film>,
}

impl View {
    pub fn new(title: String) -> Self {
        Self { title, ..Self::default() }
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        replace_file(path, |out| self.write(out))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, part) in TEMPLATE.split("@@").enumerate() {
            match part {
                _ if index % 2 == 0 => out.write_all(part.as_bytes())?,
                "style" => out.write_all(STYLE.as_bytes())?,
                // With no `<` in it, no text of the user's can end the element that it is in.
                "data" => write!(out, "{}", self.data()?.to_string().replace('<', "\\u003c"))?,
                _ => {
                    let lines = SCRIPTS.iter().flat_map(|script| script.lines());
                    for line in lines.filter(|line| !line.starts_with("import ")) {
                        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// page/format.d.ts describes it.
    fn data(&self) -> io::Result<Value> {
        let pack_record =
            |lane: &Lane| (!lane.record.chapters.is_empty()).then(|| pack(&lane.record));
        let records: Vec<_> = self.lanes.par_iter().map(pack_record).collect();
        let (mut shelf, mut names) = (Shelf::default(), HashSet::new());
        let mut lanes = Vec::new();
        for (index, (lane, record)) in self.lanes.iter().zip(records).enumerate() {
            let charts = lane.record.chapters.iter().map(|chapter| &chapter.chart);
            let charts = charts.chain(&lane.chart).map(|chart| shelf.number(chart));
            // The address names the agent, so no two may share a name.
            let mut name = lane.name.clone();
            while !names.insert(name.clone()) {
                name = format!("{name} ({})", index + 1);
            }
            lanes.push(json!({
                "name": name,
                "entity": lane.entity.map(|entity| entity.0.to_string()),
                "fault": lane.fault,
                "charts": charts.collect::<io::Result<Vec<_>>>()?,
                "record": record.transpose()?,
            }));
        }
        let bands: Vec<_> =
            self.lanes.iter().map(|lane| lane.has_run().then_some(&lane.band)).collect();
        Ok(json!({
            "title": self.title,
            "verbs": Verb::ALL.map(Verb::word),
            "lanes": lanes,
            "charts": shelf.packed,
            "bands": pack(&bands)?,
            "ground": self.ground,
            "film": self.film.as_ref().map(pack).transpose()?,
        }))
    }
}

/// Each tree once, however many traces carry a copy of it.
#[derive(Default)]
struct Shelf {
    packed: Vec<String>,
    by_address: HashMap<*const Chart, usize>,
    by_contents: HashMap<String, usize>,
}

impl Shelf {
    fn number(&mut self, chart: &Arc<Chart>) -> io::Result<usize> {
        if let Some(&known) = self.by_address.get(&Arc::as_ptr(chart)) {
            return Ok(known);
        }
        let number = *self.by_contents.entry(pack(&**chart)?).or_insert_with_key(|packed| {
            self.packed.push(packed.clone());
            self.packed.len() - 1
        });
        self.by_address.insert(Arc::as_ptr(chart), number);
        Ok(number)
    }
}
