//! A view as one HTML file.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderStringWriter;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use ronwood::Error;
use ronwood::tools::replace_file;
use serde::Serialize;
use serde_json::{Value, json};

use super::level::LevelHistory;
use super::timeline::AgentTimeline;
use super::title::stem;
use crate::explain::{Transition, TreeInfo};

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = concat!(include_str!("page/base.css"), include_str!("page/style.css"));

/// Each comes after those that it imports. Joined, they share one scope.
const SCRIPTS: [&str; 16] = [
    include_str!("page/dom.js"),
    include_str!("page/table.js"),
    include_str!("page/period.js"),
    include_str!("page/session.js"),
    include_str!("page/camera.js"),
    include_str!("page/ground.js"),
    include_str!("page/level.js"),
    include_str!("page/layout.js"),
    include_str!("page/tree.js"),
    include_str!("page/inspector.js"),
    include_str!("page/blackboard.js"),
    include_str!("page/hatching.js"),
    include_str!("page/timeline.js"),
    include_str!("page/controls.js"),
    include_str!("page/address.js"),
    include_str!("page/main.js"),
];

/// All that a page shows.
#[derive(Default)]
pub struct View {
    pub(super) title: String,
    pub(super) timelines: Vec<AgentTimeline>,
    pub(super) map: Option<Value>,
    pub(super) level: Option<LevelHistory>,
    /// The timeline to open on, if not the first that has a failure.
    pub(super) opening: Option<usize>,
}

impl View {
    /// A page with nothing on it.
    pub fn new(title: String) -> Self {
        Self { title, ..Self::default() }
    }

    /// Whether it shows no agent and no tree.
    pub fn is_empty(&self) -> bool {
        self.timelines.is_empty()
    }

    /// Takes the actors of a scene's view that have a failure, without their level. Their names
    /// begin with that of `scene`.
    pub fn add_failures_of(&mut self, scene: &Path, view: Self) {
        let failed = view.timelines.into_iter().filter(|timeline| timeline.failure.is_some());
        self.timelines.extend(failed.map(|mut timeline| {
            timeline.name = format!("{}: {}", stem(scene), timeline.name);
            // Each scene numbers its entities from 1.
            timeline.entity = None;
            timeline
        }));
    }

    /// The text of each failure.
    pub(crate) fn failure_messages(&mut self) -> impl Iterator<Item = &mut String> {
        self.timelines.iter_mut().filter_map(|it| Some(&mut it.failure.as_mut()?.message))
    }

    /// Writes the page to a file, which is replaced only once the page is complete.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        replace_file(path, |out| self.write(out))
    }

    /// Writes the page.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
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
        let pack_details = |timeline: &AgentTimeline| {
            (!timeline.details.periods.is_empty()).then(|| pack(&timeline.details))
        };
        let details: Vec<_> = self.timelines.par_iter().map(pack_details).collect();
        let (mut trees, mut names) = (PackedTrees::default(), HashSet::new());
        let mut agents = Vec::new();
        for (index, (timeline, packed)) in self.timelines.iter().zip(details).enumerate() {
            let infos = timeline.details.periods.iter().map(|period| &period.info);
            let infos = infos.chain(&timeline.info).map(|info| trees.number(info));
            // The address names the agent, so no two may share a name.
            let mut name = timeline.name.clone();
            while !names.insert(name.clone()) {
                name = format!("{name} ({})", index + 1);
            }
            agents.push(json!({
                "name": name,
                "entity": timeline.entity.map(|entity| entity.0.to_string()),
                "fault": timeline.failure,
                "trees": infos.collect::<io::Result<Vec<_>>>()?,
                "record": packed.transpose()?,
            }));
        }
        let overviews: Vec<_> = self
            .timelines
            .iter()
            .map(|timeline| timeline.has_run().then_some(&timeline.overview))
            .collect();
        Ok(json!({
            "title": self.title,
            "verbs": Transition::ALL.map(Transition::word),
            "lanes": agents,
            "opening": self.opening,
            "trees": trees.packed,
            "bands": pack(&overviews)?,
            "ground": self.map,
            "level": self.level.as_ref().map(pack).transpose()?,
        }))
    }
}

/// Each tree once, however many traces carry a copy of it.
#[derive(Default)]
struct PackedTrees {
    packed: Vec<String>,
    by_address: HashMap<*const TreeInfo, usize>,
    by_contents: HashMap<String, usize>,
}

impl PackedTrees {
    fn number(&mut self, info: &Arc<TreeInfo>) -> io::Result<usize> {
        if let Some(&known) = self.by_address.get(&Arc::as_ptr(info)) {
            return Ok(known);
        }
        let number = *self.by_contents.entry(pack(&**info)?).or_insert_with_key(|packed| {
            self.packed.push(packed.clone());
            self.packed.len() - 1
        });
        self.by_address.insert(Arc::as_ptr(info), number);
        Ok(number)
    }
}

/// JSON, deflated, in base 64. The page unpacks a part only when it is looked at.
fn pack(value: &impl Serialize) -> io::Result<String> {
    let deflater = ZlibEncoder::new(EncoderStringWriter::new(&STANDARD), Compression::new(4));
    let mut json = BufWriter::new(deflater);
    serde_json::to_writer(&mut json, value)?;
    Ok(json.into_inner()?.finish()?.into_inner())
}
