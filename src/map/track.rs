//! A loop of waypoints.

use std::fmt;
use std::ops::Deref;

use super::list::Filler;
use super::placed::{Element, Placed};
use super::{Properties, finite};
use crate::error::Result;

/// A named loop of waypoints. A waypoint's id is its position in the track.
#[derive(Clone)]
pub struct Track {
    /// Rises along a map's tracks, and stays the same when others are removed.
    pub(super) serial: u64,
    /// Boxed, so that a removal has few bytes to move.
    pub(super) contents: Box<TrackData>,
}

#[derive(Clone)]
pub(super) struct TrackData {
    name: String,
    pub(super) waypoints: Placed<[f32; 3]>,
    pub(super) properties: Properties,
    pub(super) written: Written,
}

/// How a track stands in the loaded text.
#[derive(Clone, Copy)]
pub(super) enum Written {
    Nowhere,
    As(Element),
    /// As waypoints outside any track. The first gives the track its place in the order.
    Loose {
        first: Element,
    },
}

/// A track that is being edited. Unlike a `&mut Track`, it cannot be swapped for another map's.
#[derive(Debug)]
pub struct TrackMut<'a>(pub(super) &'a mut Track);

impl Track {
    /// The name of the track that waypoints outside any track form.
    pub const DEFAULT: &'static str = "default";

    pub(super) fn new(serial: u64, name: &str, written: Written) -> Self {
        let (waypoints, properties) = Default::default();
        let contents = TrackData { name: name.to_owned(), waypoints, properties, written };
        Self { serial, contents: Box::new(contents) }
    }

    /// The name, which is unique in its map.
    pub fn name(&self) -> &str {
        &self.contents.name
    }

    /// The waypoints' positions, by id.
    pub fn waypoints(&self) -> &[[f32; 3]] {
        self.contents.waypoints.values()
    }

    /// The number of waypoints.
    pub fn len(&self) -> usize {
        self.waypoints().len()
    }

    /// Whether there are no waypoints.
    pub fn is_empty(&self) -> bool {
        self.waypoints().is_empty()
    }

    /// Where a waypoint is, if there is one of that id.
    pub fn position(&self, id: usize) -> Option<[f32; 3]> {
        self.waypoints().get(id).copied()
    }

    /// The id of the waypoint closest to `position` in a straight line: the lowest on a tie, and
    /// `None` for an empty track.
    pub fn closest(&self, position: [f32; 3]) -> Option<usize> {
        // In f64, no finite distance overflows.
        let distances = self.waypoints().iter().map(|at| {
            let offsets = at.iter().zip(position).map(|(&a, b)| f64::from(a) - f64::from(b));
            offsets.map(|offset| offset * offset).sum::<f64>()
        });
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// The id after `id`, which after the last is the first. `None` if there is no such waypoint.
    pub fn next(&self, id: usize) -> Option<usize> {
        (id < self.len()).then(|| (id + 1) % self.len())
    }
}

impl TrackMut<'_> {
    /// Adds a waypoint at the end and returns its id.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn add(&mut self, position: [f32; 3]) -> Result<usize> {
        Ok(self.0.contents.waypoints.push(finite(position)?))
    }

    /// Adds a waypoint with this id. Later ids move up by one.
    ///
    /// # Errors
    /// If `id` is greater than the number of waypoints, or a coordinate is not finite.
    pub fn insert(&mut self, id: usize, position: [f32; 3]) -> Result<()> {
        self.0.contents.waypoints.insert(id, finite(position)?)
    }

    /// Moves a waypoint.
    ///
    /// # Errors
    /// If there is no such id, or a coordinate is not finite.
    pub fn set(&mut self, id: usize, position: [f32; 3]) -> Result<()> {
        self.0.contents.waypoints.set(id, finite(position)?)
    }

    /// Removes a waypoint, if there is one of that id. Later ids move down by one.
    pub fn remove(&mut self, id: usize) -> Option<[f32; 3]> {
        self.0.contents.waypoints.remove(id)
    }
}

impl Filler for Track {
    fn filler() -> Self {
        Self::new(0, "", Written::Nowhere)
    }
}

impl Deref for TrackMut<'_> {
    type Target = Track;

    fn deref(&self) -> &Track {
        self.0
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.waypoints() == other.waypoints()
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Track").field(&self.name()).field(&self.waypoints()).finish()
    }
}

impl Written {
    pub fn start(self) -> Option<u32> {
        match self {
            Self::Nowhere => None,
            Self::As(element) | Self::Loose { first: element } => Some(element.open.start),
        }
    }
}
