//! `ronwood map`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ronwood::map::{Item, Map, Outline, Properties};
use serde::Serialize;

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::{Output, count, style};

/// Print a map's rebirth points, tracks and outlines
#[derive(clap::Args)]
pub struct Args {
    /// The map, in XML or from Tiled
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    rebirths: &'a [[f32; 3]],
    tracks: Vec<Track<'a>>,
    floors: Vec<&'a [[f32; 2]]>,
    blocked: Vec<&'a [[f32; 2]]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<OwnProperties<'a>>,
}

/// The properties of one item.
#[derive(Serialize)]
struct OwnProperties<'a> {
    of: &'static str,
    track: Option<&'a str>,
    id: Option<usize>,
    values: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct Track<'a> {
    name: &'a str,
    waypoints: &'a [[f32; 3]],
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let map = Map::load(&args.file)?;
    let mut err = Output::stderr();
    // The listing matters more than warnings that cannot be shown.
    let _ = map.warnings().iter().try_for_each(|warning| err.diagnostic(warning));
    let _ = err.flush();

    let tracks = map.tracks().iter();
    let listing = Listing {
        rebirths: map.rebirths(),
        tracks: tracks.map(|it| Track { name: it.name(), waypoints: it.waypoints() }).collect(),
        floors: map.floors().iter().map(Outline::points).collect(),
        blocked: map.blocked().iter().map(Outline::points).collect(),
        properties: properties(&map),
    };
    if args.json { out.json(&listing) } else { print(&map, out) }?;
    Ok(Verdict::Well)
}

/// Those of every item that has some.
fn properties(map: &Map) -> Vec<OwnProperties<'_>> {
    let mut all = Vec::new();
    let mut add = |of, track, id, item| {
        let values =
            BTreeMap::from_iter(map.properties(item).into_iter().flat_map(Properties::iter));
        all.extend((!values.is_empty()).then_some(OwnProperties { of, track, id, values }));
    };
    (0..map.rebirths().len()).for_each(|id| add("rebirth", None, Some(id), Item::Rebirth(id)));
    for track in map.tracks() {
        let name = track.name();
        add("track", Some(name), None, Item::Track(name));
        (0..track.len())
            .for_each(|id| add("waypoint", Some(name), Some(id), Item::Waypoint(name, id)));
    }
    (0..map.floors().len()).for_each(|id| add("floor", None, Some(id), Item::Floor(id)));
    (0..map.blocked().len()).for_each(|id| add("blocked", None, Some(id), Item::Blocked(id)));
    all
}

fn print(map: &Map, out: &mut Output) -> Result<(), Stop> {
    let own = |item| -> String {
        let pairs = map.properties(item).into_iter().flat_map(Properties::iter);
        pairs.map(|(name, value)| format!("  {}={value:?}", name.escape_debug())).collect()
    };
    let position = |[x, y, z]: [f32; 3], item| format!("({x}, {y}, {z}){}", own(item));
    let outline = |outline: &Outline, item| {
        let corners: Vec<_> = outline.points().iter().map(|[x, z]| format!("({x}, {z})")).collect();
        corners.join(" ") + &own(item)
    };
    let title = count(map.rebirths().len(), "rebirth point");
    section(out, title, map.rebirths(), |&at, id| position(at, Item::Rebirth(id)))?;
    for track in map.tracks() {
        let (name, waypoints) = (track.name(), count(track.len(), "waypoint"));
        let title = format!("track {name:?}: {waypoints}{}", own(Item::Track(name)));
        section(out, title, track.waypoints(), |&at, id| position(at, Item::Waypoint(name, id)))?;
    }
    let title = count(map.floors().len(), "floor");
    section(out, title, map.floors(), |floor, id| outline(floor, Item::Floor(id)))?;
    let title = count(map.blocked().len(), "blocked zone");
    section(out, title, map.blocked(), |zone, id| outline(zone, Item::Blocked(id)))
}

fn section<T>(
    out: &mut Output,
    title: String,
    all: &[T],
    row: impl Fn(&T, usize) -> String,
) -> Result<(), Stop> {
    out.labelled(style::STRONG, title, "")?;
    all.iter()
        .enumerate()
        .try_for_each(|(id, it)| out.line(format_args!("{id:>4}  {}", row(it, id))))
}
