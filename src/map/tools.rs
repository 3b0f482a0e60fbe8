//! What only the tools need of a map: places in its file, and the edits of a level editor.

use quick_xml::escape::escape;

use super::patch::Patch;
use super::tag::XmlTag;
use super::track::Written;
use super::{Map, Outline, Track};
use crate::error::{Error, ErrorKind, Result};
use crate::source::{Source, Span};

/// What was added since loading has an empty span.
#[doc(hidden)]
impl Map {
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Whether all that is wrong is that the file has nothing of ours.
    #[cfg(feature = "tiled")]
    pub fn is_unmarked(error: &Error) -> bool {
        let messages = [super::tmx::UNMARKED, super::read::NOT_A_MAP];
        matches!(error.diagnostics(), [only] if messages.contains(&only.message()))
    }

    pub fn is_from_tiled(&self) -> bool {
        self.is_from_tiled
    }

    pub fn rebirth_span(&self, id: usize) -> Span {
        self.rebirths.span(id)
    }

    /// As [`Map::parse`], for a text that will be saved in the encoding that it declares.
    pub fn parse_for_editing(text: &str) -> Result<Self> {
        Self::parse(text).map(|map| Self { encoding: None, ..map })
    }

    pub fn set_floor(&mut self, id: usize, points: &[[f32; 2]]) -> Result<()> {
        self.floors.set(id, Outline::new(points)?)
    }

    pub fn set_blocked(&mut self, id: usize, points: &[[f32; 2]]) -> Result<()> {
        self.blocked.set(id, Outline::new(points)?)
    }

    /// Waypoints that are outside any track go into a new one, which is the last.
    pub fn rename_track(&mut self, id: usize, name: &str) -> Result<()> {
        let mut map = Self::parse_for_editing(&self.to_string())?;
        let track = map.tracks.get(id).cloned();
        let track = track.ok_or_else(|| Error::new(ErrorKind::Usage, "there is no such track"))?;
        map.add_track(name)?.0.contents.waypoints = track.contents.waypoints.unplaced();
        let Written::As(element) = track.contents.written else {
            map.remove_track(track.name());
            *self = map;
            return Ok(());
        };
        let text = map.source.text();
        let (tag, mut patch) = (XmlTag::at(text, element.open), Patch::new(text));
        match tag.known().ok().and_then(|known| known.name) {
            Some(old) => patch.replace(old.value, escape(name).into()),
            None => {
                patch.insert(tag.name_span().end as usize, format!(r#" name="{}""#, escape(name)))
            }
        }
        *self = Self::parse_for_editing(&patch.apply((0..text.len()).into(), &map.line_ends))?;
        Ok(())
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
