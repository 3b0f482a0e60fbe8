//! Levels: rebirth points, tracks and outlines, in XML.
//!
//! ```
//! use ronwood::map::Map;
//!
//! let mut map = Map::parse(r#"<Logic><Rebirth pos="2 0 3"/></Logic>"#)?;
//! let mut east = map.add_track("east")?;
//! east.add([10.0, 0.0, 4.0])?;
//! east.add([18.0, 0.0, 4.0])?;
//! assert_eq!(east.closest([17.0, 0.0, 0.0]), Some(1));
//! assert_eq!(east.next(1), Some(0));
//! assert_eq!(Map::parse(&map.to_string())?, map);
//! # Ok::<(), ronwood::Error>(())
//! ```

mod decode;
mod entities;
mod lines;
mod list;
mod namespaces;
mod numbers;
mod patch;
mod placed;
mod read;
mod tag;
mod track;
mod write;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::files::replace_file;
use crate::source::{Diagnostic, Source, Span};
use lines::LineEnds;
use list::{Filler, SlidingList};
use placed::{Element, Placed};
use track::Written;

pub use track::{Track, TrackMut};

/// The size limit of a map file, in MiB.
const LIMIT: usize = 64;

/// A level's rebirth points, tracks and outlines.
///
/// Lists keep the file's order, and an id is a position in its list. Two maps are equal when
/// their lists are, however their files were written. `Display` gives the text that
/// [`save`](Self::save) writes.
#[derive(Clone)]
pub struct Map {
    rebirths: Placed<[f32; 3]>,
    floors: Placed<Outline>,
    blocked: Placed<Outline>,
    tracks: SlidingList<Track>,
    track_serials: BTreeMap<String, u64>,
    removed_tracks: Vec<Track>,
    /// Saving patches this text, which is how everything unknown in it survives.
    source: Source,
    root: Element,
    /// The value of `encoding` in the XML declaration.
    encoding: Option<Span>,
    line_ends: LineEnds,
    /// The text was read from the bytes that it has in UTF-8, whatever it declares.
    was_utf8: bool,
    warnings: Vec<Diagnostic>,
}

/// A polygon seen from above: a floor or a blocked zone.
#[derive(Clone, Debug)]
pub struct Outline {
    points: Vec<[f32; 2]>,
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    span: Span,
}

impl Map {
    /// An empty map.
    pub fn new() -> Self {
        let text = "<Logic>\n</Logic>\n";
        let root = Element { open: (0..7).into(), close: (8..16).into() };
        Self { root, ..Self::over(Path::new("<map>"), text) }
    }

    /// A map with empty lists, on a text that is still to be read.
    fn over(path: &Path, text: &str) -> Self {
        Self {
            rebirths: Placed::default(),
            floors: Placed::default(),
            blocked: Placed::default(),
            tracks: SlidingList::default(),
            track_serials: BTreeMap::new(),
            removed_tracks: Vec::new(),
            source: Source::new(path, text),
            root: Element::default(),
            encoding: None,
            line_ends: LineEnds::of(text),
            was_utf8: false,
            warnings: Vec::new(),
        }
    }

    /// Reads a map file.
    ///
    /// # Errors
    /// If the file cannot be read, is larger than 64 MiB, or holds mistakes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Source::read_bytes(path, LIMIT).map_err(|why| Error::io("read", path, &why))?;
        Self::from_bytes(path, &bytes)
    }

    /// Reads a map from a game's own asset store. `path` only names it in messages.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let text = decode::decode(path.as_ref(), bytes)?;
        Ok(Self { was_utf8: text.as_bytes() == bytes, ..read::read(path.as_ref(), &text)? })
    }

    /// Reads a map from text, whatever encoding that declares.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self> {
        let path = Path::new("<map>");
        read::read(path, &Source::decode_verbatim(path, text.as_bytes(), LIMIT, None)?)
    }

    /// Writes the map as UTF-8. Whatever was loaded and not edited stays as it was written,
    /// comments, line ends and unknown elements and attributes included.
    ///
    /// # Errors
    /// If the file cannot be written, or would not load as this map, as when that is empty or too
    /// large. The old file is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let refuse = |kind, cause: &str| {
            Err(Error::new(kind, format!("cannot save {}: {cause}", path.display())))
        };
        if self.is_empty() {
            return refuse(ErrorKind::Usage, "the map is empty, and such a file does not load");
        }
        let text = write::write(self);
        if text.len() > LIMIT << 20 {
            return refuse(ErrorKind::Limit, &format!("it is over the limit of {LIMIT} MiB"));
        }
        match Self::from_bytes(path, text.as_bytes()) {
            Ok(loaded) if loaded == *self => {}
            Ok(_) => return refuse(ErrorKind::Format, "it would load as another map"),
            Err(error) => {
                let cause = format!("it would not load: {}", error.message());
                return refuse(ErrorKind::Format, &cause);
            }
        }
        replace_file(path, |out| out.write_all(text.as_bytes()))
    }

    fn is_empty(&self) -> bool {
        self.rebirths().len() + self.tracks.len() + self.floors().len() + self.blocked().len() == 0
    }

    /// What looked like a slip in the file, such as an element one letter off a known name.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The points where players and enemies respawn.
    pub fn rebirths(&self) -> &[[f32; 3]] {
        self.rebirths.values()
    }

    /// Picks a rebirth point, uniformly if `unit` is a uniform random number from 0 up to 1.
    /// `None` if there are no rebirth points.
    pub fn random_rebirth(&self, unit: f32) -> Option<[f32; 3]> {
        let all = self.rebirths();
        let id = (f64::from(unit) * all.len() as f64) as usize;
        all.get(id).or(all.last()).copied()
    }

    /// Adds a rebirth point and returns its id.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn add_rebirth(&mut self, position: [f32; 3]) -> Result<usize> {
        Ok(self.rebirths.push(finite(position)?, None))
    }

    /// Moves a rebirth point.
    ///
    /// # Errors
    /// If there is no such id, or a coordinate is not finite.
    pub fn set_rebirth(&mut self, id: usize, position: [f32; 3]) -> Result<()> {
        self.rebirths.set(id, finite(position)?)
    }

    /// Removes a rebirth point, if there is one of that id. Later ids move down by one.
    pub fn remove_rebirth(&mut self, id: usize) -> Option<[f32; 3]> {
        self.rebirths.remove(id)
    }

    /// Every track.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The track of exactly that name.
    pub fn track(&self, name: &str) -> Option<&Track> {
        self.track_id(name).map(|id| &self.tracks[id])
    }

    fn track_id(&self, name: &str) -> Option<usize> {
        self.tracks.binary_search_by_key(self.track_serials.get(name)?, |track| track.serial).ok()
    }

    /// The track of exactly that name, for editing.
    pub fn track_mut(&mut self, name: &str) -> Option<TrackMut<'_>> {
        self.track_id(name).map(|id| TrackMut(&mut self.tracks[id]))
    }

    /// Adds a track with no waypoints yet.
    ///
    /// # Errors
    /// If the name is taken, is empty, or holds a control character, U+FFFE or U+FFFF, which XML
    /// cannot keep.
    pub fn add_track(&mut self, name: &str) -> Result<TrackMut<'_>> {
        let fault = if self.track_serials.contains_key(name) {
            "the map already has one"
        } else if name.is_empty() || name.contains(char::is_control) {
            "a name cannot be empty or hold control characters"
        } else if name.contains(['\u{fffe}', '\u{ffff}']) {
            "XML cannot hold U+FFFE or U+FFFF"
        } else {
            let id = self.push_track(name, Written::Nowhere);
            return Ok(TrackMut(&mut self.tracks[id]));
        };
        Err(Error::new(ErrorKind::Usage, format!("cannot add the track {name:?}: {fault}")))
    }

    fn push_track(&mut self, name: &str, written: Written) -> usize {
        let serial = self.tracks.last().map_or(0, |last| last.serial + 1);
        self.track_serials.insert(name.to_owned(), serial);
        self.tracks.push(Track::new(serial, name, written));
        self.tracks.len() - 1
    }

    /// Removes a track and its waypoints. False if there is none of that name.
    pub fn remove_track(&mut self, name: &str) -> bool {
        let Some(id) = self.track_id(name) else { return false };
        self.track_serials.remove(name);
        let removed = self.tracks.remove(id);
        if removed.contents.written.start().is_some() {
            self.removed_tracks.push(removed);
        }
        true
    }

    /// The outlines of the rooms.
    pub fn floors(&self) -> &[Outline] {
        self.floors.values()
    }

    /// Adds the outline of a room and returns its id.
    ///
    /// # Errors
    /// If there are fewer than three points, or a coordinate is not finite.
    pub fn add_floor(&mut self, points: &[[f32; 2]]) -> Result<usize> {
        Ok(self.floors.push(Outline::new(points)?, None))
    }

    /// Removes a floor, if there is one of that id. Later ids move down by one.
    pub fn remove_floor(&mut self, id: usize) -> Option<Outline> {
        self.floors.remove(id)
    }

    /// The outlines of the zones that nobody can enter or see through.
    pub fn blocked(&self) -> &[Outline] {
        self.blocked.values()
    }

    /// Adds the outline of a blocked zone and returns its id.
    ///
    /// # Errors
    /// As [`add_floor`](Self::add_floor).
    pub fn add_blocked(&mut self, points: &[[f32; 2]]) -> Result<usize> {
        Ok(self.blocked.push(Outline::new(points)?, None))
    }

    /// Removes a blocked zone, if there is one of that id. Later ids move down by one.
    pub fn remove_blocked(&mut self, id: usize) -> Option<Outline> {
        self.blocked.remove(id)
    }
}

impl Outline {
    const FEWEST_POINTS: usize = 3;

    fn new(points: &[[f32; 2]]) -> Result<Self> {
        if points.len() < Self::FEWEST_POINTS {
            return Err(Error::new(ErrorKind::Usage, "an outline needs at least three points"));
        }
        let points = points.iter().map(|&point| finite(point)).collect::<Result<_>>()?;
        Ok(Self { points, span: Span::default() })
    }

    /// The corners as `[x, z]`, as written: at least three, wound either way.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }
}

impl Filler for Outline {
    fn filler() -> Self {
        Self { points: Vec::new(), span: Span::default() }
    }
}

impl Filler for [f32; 3] {
    fn filler() -> Self {
        [0.0; 3]
    }
}

fn finite<const N: usize>(point: [f32; N]) -> Result<[f32; N]> {
    if point.iter().all(|coordinate| coordinate.is_finite()) {
        return Ok(point);
    }
    Err(Error::new(ErrorKind::WrongType, format!("the point {point:?} is not finite")))
}

/// Places in the file, for the command's messages. What was added since loading has an empty span.
#[cfg(feature = "unstable-tools")]
mod places {
    use super::{Map, Outline, Source, Span, Track};

    #[doc(hidden)]
    impl Map {
        pub fn source(&self) -> &Source {
            &self.source
        }

        pub fn rebirth_span(&self, id: usize) -> Span {
            self.rebirths.span(id)
        }
    }

    #[doc(hidden)]
    impl Track {
        pub fn waypoint_span(&self, id: usize) -> Span {
            self.contents.waypoints.span(id)
        }
    }

    #[doc(hidden)]
    impl Outline {
        pub fn span(&self) -> Span {
            self.span
        }
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        (self.rebirths(), self.tracks(), self.floors(), self.blocked())
            == (other.rebirths(), other.tracks(), other.floors(), other.blocked())
    }
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("rebirths", &self.rebirths())
            .field("tracks", &self.tracks())
            .field("floors", &self.floors())
            .field("blocked", &self.blocked())
            .finish()
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write::write(self))
    }
}
