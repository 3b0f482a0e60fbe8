//! A map as a list of shapes, and the edits that are made to them.
//!
//! An edit goes through [`Map`], so it keeps of the text all that `Map::save` keeps.

use ronwood::map::{Item, Map, Outline};
use ronwood::tools::Span;
use serde::{Deserialize, Serialize};

use crate::syntax::OffsetMap;

/// x, y and z in metres. The corners of an outline have no height.
pub type Position = [f32; 3];

/// What a shape is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One point.
    Rebirth,
    /// A loop of any number of points.
    Track,
    /// An outline of at least three.
    Floor,
    /// An outline of at least three.
    Blocked,
}

/// A rebirth point, a track or a zone. Its id is its position among those of its kind.
#[derive(Debug, Serialize)]
pub struct Shape {
    /// What it is.
    pub kind: Kind,
    /// A track's name, or else the property `name`. It may be empty.
    pub name: String,
    /// With the fewest digits that say them, as a file has them.
    pub points: Vec<[f64; 3]>,
    /// The game's own attributes.
    pub properties: Vec<(String, String)>,
    /// The bytes of its tag, or for a track those of each waypoint's.
    pub ranges: Vec<[usize; 2]>,
}

/// One change to a map. It sees the ids that those before it have left.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Change {
    /// Adds a shape as the last of its kind. Only a track takes the name.
    Add {
        kind: Kind,
        #[serde(default)]
        name: String,
        points: Vec<Position>,
    },
    /// Removes a shape.
    Remove { kind: Kind, id: usize },
    /// Moves the points from the position `at` on.
    Move { kind: Kind, id: usize, at: usize, points: Vec<Position> },
    /// Adds a point to a track or a zone.
    InsertPoint { kind: Kind, id: usize, at: usize, point: Position },
    /// Removes a point of a track or a zone.
    RemovePoint { kind: Kind, id: usize, at: usize },
    /// Renames a track.
    Rename { id: usize, name: String },
}

const GONE: &str = "that is no longer in the map";

/// The shapes of a map that was read from `text`: floors, blocked zones, tracks and rebirth points.
pub fn shapes(map: &Map, text: &str) -> Vec<Shape> {
    let offsets = OffsetMap::of(text);
    let shape = |kind, id, item, spans: Vec<Span>| {
        let properties = map.properties(item).cloned().unwrap_or_default();
        let name = if let Item::Track(name) = item { Some(name) } else { properties.get("name") };
        let short = |number: f32| number.to_string().parse().unwrap_or_default();
        let ranges = spans.into_iter().map(|span| offsets.range(span));
        Shape {
            kind,
            name: name.unwrap_or_default().into(),
            points: points(map, kind, id).into_iter().flatten().map(|it| it.map(short)).collect(),
            properties: properties
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            ranges: ranges.map(|range| [range.start, range.end]).collect(),
        }
    };
    let floors = map.floors().iter().enumerate();
    let floors = floors.map(|(id, it)| shape(Kind::Floor, id, Item::Floor(id), vec![it.span()]));
    let blocked = map.blocked().iter().enumerate();
    let blocked =
        blocked.map(|(id, it)| shape(Kind::Blocked, id, Item::Blocked(id), vec![it.span()]));
    let tracks = map.tracks().iter().enumerate().map(|(id, track)| {
        let spans = (0..track.len()).map(|at| track.waypoint_span(at)).collect();
        shape(Kind::Track, id, Item::Track(track.name()), spans)
    });
    let rebirths = (0..map.rebirths().len())
        .map(|id| shape(Kind::Rebirth, id, Item::Rebirth(id), vec![map.rebirth_span(id)]));
    floors.chain(blocked).chain(tracks).chain(rebirths).collect()
}

fn points(map: &Map, kind: Kind, id: usize) -> Option<Vec<Position>> {
    let corners = |outline: &Outline| outline.points().iter().map(|&[x, z]| [x, 0.0, z]).collect();
    Some(match kind {
        Kind::Rebirth => vec![*map.rebirths().get(id)?],
        Kind::Track => map.tracks().get(id)?.waypoints().into(),
        Kind::Floor => corners(map.floors().get(id)?),
        Kind::Blocked => corners(map.blocked().get(id)?),
    })
}

fn flat(points: &[Position]) -> Vec<[f32; 2]> {
    points.iter().map(|&[x, _, z]| [x, z]).collect()
}

fn cause(error: ronwood::Error) -> String {
    error.diagnostics().first().map_or(error.message(), |first| first.message()).into()
}

/// The text of an XML map after some changes.
///
/// # Errors
///
/// If the text is not such a map, a change cannot be made, or the result would not load.
pub fn apply(text: &str, changes: &[Change]) -> Result<String, String> {
    let mut map = Map::parse_for_editing(text)
        .map_err(|error| format!("mend the map's text first: {}", cause(error)))?;
    if map.is_from_tiled() {
        return Err("a Tiled map is edited in Tiled".into());
    }
    changes.iter().try_for_each(|change| make(&mut map, change))?;
    if map == Map::new() {
        return Err("a map cannot be empty: draw something else first".into());
    }
    let text = map.to_string();
    match Map::parse(&text).map_err(cause)? == map {
        true => Ok(text),
        false => Err("the text would load as another map".into()),
    }
}

fn make(map: &mut Map, change: &Change) -> Result<(), String> {
    let (kind, id) = match *change {
        Change::Add { kind, ref name, ref points } => return add(map, kind, name, points),
        Change::Rename { id, .. } => (Kind::Track, id),
        Change::Remove { kind, id } | Change::Move { kind, id, .. } => (kind, id),
        Change::InsertPoint { kind, id, .. } | Change::RemovePoint { kind, id, .. } => (kind, id),
    };
    let old = points(map, kind, id).ok_or(GONE)?;
    let name = map.tracks().get(id).map(|track| track.name().to_owned()).unwrap_or_default();
    let mut new = old.clone();
    match *change {
        Change::Remove { .. } => {
            match kind {
                Kind::Rebirth => drop(map.remove_rebirth(id)),
                Kind::Track => drop(map.remove_track(&name)),
                Kind::Floor => drop(map.remove_floor(id)),
                Kind::Blocked => drop(map.remove_blocked(id)),
            }
            return Ok(());
        }
        Change::Rename { name: ref wanted, .. } if *wanted == name => return Ok(()),
        Change::Rename { name: ref wanted, .. } if map.track(wanted).is_some() => {
            return Err(format!("there is already a track named `{wanted}`"));
        }
        Change::Rename { ref name, .. } => return map.rename_track(id, name).map_err(cause),
        Change::Move { at, ref points, .. } => {
            let moved = new.get_mut(at..).and_then(|rest| rest.get_mut(..points.len()));
            moved.ok_or(GONE)?.copy_from_slice(points);
        }
        Change::InsertPoint { at, point, .. } if at <= old.len() => new.insert(at, point),
        Change::RemovePoint { at, .. } if at < old.len() => drop(new.remove(at)),
        _ => return Err(GONE.into()),
    }
    // What has not moved keeps its spelling, and a waypoint keeps its attributes.
    let changed = match (kind, &new[..]) {
        _ if new == old => Ok(()),
        (Kind::Floor, _) => map.set_floor(id, &flat(&new)),
        (Kind::Blocked, _) => map.set_blocked(id, &flat(&new)),
        (Kind::Rebirth, &[point]) => map.set_rebirth(id, point),
        (Kind::Rebirth, _) => return Err(ONE_POINT.into()),
        (Kind::Track, _) => {
            let mut track = map.track_mut(&name).ok_or(GONE)?;
            match *change {
                Change::InsertPoint { at, point, .. } => track.insert(at, point),
                Change::RemovePoint { at, .. } => {
                    track.remove(at);
                    Ok(())
                }
                _ => (0..new.len())
                    .filter(|&at| new[at] != old[at])
                    .try_for_each(|at| track.set(at, new[at])),
            }
        }
    };
    changed.map_err(cause)
}

const ONE_POINT: &str = "a rebirth point has one position";

fn add(map: &mut Map, kind: Kind, name: &str, points: &[Position]) -> Result<(), String> {
    let added = match (kind, points) {
        (Kind::Rebirth, &[point]) => map.add_rebirth(point).map(drop),
        (Kind::Rebirth, _) => return Err(ONE_POINT.into()),
        (Kind::Floor, _) => map.add_floor(&flat(points)).map(drop),
        (Kind::Blocked, _) => map.add_blocked(&flat(points)).map(drop),
        (Kind::Track, _) => map
            .add_track(name)
            .and_then(|mut track| points.iter().try_for_each(|&point| track.add(point).map(drop))),
    };
    added.map_err(cause)
}
