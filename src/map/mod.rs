//! Levels: rebirth points, tracks and outlines, in XML or, with the feature `tiled`, from Tiled.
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

pub(crate) mod decode;
mod entities;
mod lines;
mod list;
mod namespaces;
mod numbers;
mod outline;
mod patch;
mod placed;
mod properties;
mod read;
mod save;
mod tag;
#[cfg(feature = "tiled")]
mod tmx;
#[cfg(feature = "unstable-tools")]
mod tools;
mod track;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, io};

use crate::error::{Error, ErrorKind, Result};
use crate::source::{Diagnostic, Links, Source, Span};
use lines::LineEnds;
use list::{Filler, SlidingList};
use placed::{Element, Placed};
use read::ElementKind;
use track::Written;

pub use outline::Outline;
pub use properties::{Item, Properties};
pub use track::{Track, TrackMut};

/// The size limit of a map file, in MiB.
const LIMIT: usize = 64;

/// A level's rebirth points, tracks and outlines.
///
/// Lists keep the file's order, and an id is a position in its list. Two maps are equal when
/// their lists are, whatever their properties and however their files were written. `Display` gives
/// the text that [`save`](Self::save) writes.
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
    /// The text only gives places, and saving starts from an empty map's.
    is_from_tiled: bool,
    warnings: Vec<Diagnostic>,
}

/// Where a Tiled map's templates and tilesets come from.
#[cfg_attr(not(feature = "tiled"), expect(dead_code))]
struct OtherFiles<'a> {
    links: Links,
    read: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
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
            is_from_tiled: false,
            warnings: Vec::new(),
        }
    }

    /// Reads a map file, and the templates and tilesets that a Tiled map needs.
    ///
    /// # Errors
    /// If the file cannot be read, is larger than 64 MiB, or holds mistakes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Source::read_bytes(path, LIMIT).map_err(|why| Error::io("read", path, &why))?;
        // Reading a pipe or a device that a map names might never end.
        let read = &mut |other: &Path| match other.metadata()?.is_file() {
            true => Source::read_bytes(other, LIMIT),
            false => Err(io::Error::other("it is not a plain file")),
        };
        Self::decode(path, &bytes, OtherFiles { links: Links::Follow, read })
    }

    /// Reads a map from a game's own asset store. `read` is asked once for `path`, and then once
    /// for each template and tileset that a Tiled map needs, with `.` and `..` resolved.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(
        path: impl AsRef<Path>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let path = Links::Ignore.normalize(path.as_ref());
        let bytes = read(&path).map_err(|why| Error::io("read", &path, &why))?;
        Self::decode(&path, &bytes, OtherFiles { links: Links::Ignore, read: &mut read })
    }

    /// Reads a map that needs no other file. `path` only names it in messages.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::decode(path.as_ref(), bytes, OtherFiles { links: Links::Ignore, read: &mut no_file })
    }

    fn decode(path: &Path, bytes: &[u8], others: OtherFiles<'_>) -> Result<Self> {
        let text = decode::decode(path, bytes)?;
        Ok(Self { was_utf8: text.as_bytes() == bytes, ..read::read(path, &text, others)? })
    }

    /// Reads a map that needs no other file from text, whatever encoding that declares.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self> {
        let path = Path::new("<map>");
        let text = Source::decode_verbatim(path, text.as_bytes(), LIMIT)?;
        read::read(path, &text, OtherFiles { links: Links::Ignore, read: &mut no_file })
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
        Ok(self.rebirths.push(finite(position)?))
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
        } else if let Some(fault) = name_fault(name) {
            fault
        } else {
            let id = self.push_track(name, Written::Nowhere);
            return Ok(TrackMut(&mut self.tracks[id]));
        };
        Err(Error::new(ErrorKind::Usage, format!("cannot add the track {name:?}: {fault}")))
    }

    /// What to tell a file that has a second track of this name.
    fn track_taken(&self, name: &str) -> Option<String> {
        let (line, _) = self.source.line(self.track(name)?.contents.written.start().unwrap_or(0));
        Some(format!("there is already a track named {}, on line {line}", numbers::quote(name)))
    }

    fn outlines_mut(&mut self, kind: ElementKind) -> &mut Placed<Outline> {
        if kind == ElementKind::Floor { &mut self.floors } else { &mut self.blocked }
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
        Ok(self.floors.push(Outline::new(points)?))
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
        Ok(self.blocked.push(Outline::new(points)?))
    }

    /// Removes a blocked zone, if there is one of that id. Later ids move down by one.
    pub fn remove_blocked(&mut self, id: usize) -> Option<Outline> {
        self.blocked.remove(id)
    }
}

fn no_file(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::Error::other("only `load` and `load_from` read the files that a map names"))
}

/// Why a track of this name could not be saved.
fn name_fault(name: &str) -> Option<&'static str> {
    if name.is_empty() || name.contains(char::is_control) {
        Some("a name cannot be empty or hold control characters")
    } else {
        name.contains(['\u{fffe}', '\u{ffff}']).then_some("XML cannot hold U+FFFE or U+FFFF")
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
        f.write_str(&write::write(self).0)
    }
}
