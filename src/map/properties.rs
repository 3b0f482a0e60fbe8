//! What a map says of its points, tracks and zones for the game alone.

use super::Map;
use super::list::Filler;

/// A point, a track or a zone of a map, for [`Map::properties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item<'a> {
    /// A rebirth point, by its id.
    Rebirth(usize),
    /// A track, by its name.
    Track(&'a str),
    /// A waypoint, by its track's name and its id.
    Waypoint(&'a str, usize),
    /// A floor, by its id.
    Floor(usize),
    /// A blocked zone, by its id.
    Blocked(usize),
}

/// The game's own attributes on an XML element, or the custom properties of a Tiled object.
/// Every value is text, as the file has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(Box<[(Box<str>, Box<str>)]>);

impl Properties {
    pub(super) fn new<T: Into<Box<str>>>(pairs: impl IntoIterator<Item = (T, T)>) -> Self {
        let mut all: Box<[_]> =
            pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        all.sort_unstable();
        Self(all)
    }

    /// The value of exactly that name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.binary_search_by_key(&name, |(name, _)| name).ok().map(|found| &*self.0[found].1)
    }

    /// Every name with its value, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

impl Filler for Properties {
    fn filler() -> Self {
        Self::default()
    }
}

impl Map {
    /// The game's own attributes or properties on an item. `None` if there is no such item.
    ///
    /// ```
    /// use ronwood::map::{Item, Map};
    ///
    /// let map = Map::parse(r#"<Logic><Rebirth pos="1 0 1" team="red"/></Logic>"#)?;
    /// assert_eq!(map.properties(Item::Rebirth(0)).and_then(|own| own.get("team")), Some("red"));
    /// # Ok::<(), ronwood::Error>(())
    /// ```
    pub fn properties(&self, item: Item<'_>) -> Option<&Properties> {
        match item {
            Item::Rebirth(id) => self.rebirths.properties().get(id),
            Item::Track(name) => Some(&self.track(name)?.contents.properties),
            Item::Waypoint(name, id) => self.track(name)?.contents.waypoints.properties().get(id),
            Item::Floor(id) => self.floors.properties().get(id),
            Item::Blocked(id) => self.blocked.properties().get(id),
        }
    }
}
