//! From text to a map, in one pass and without recursion.

use std::path::Path;

use quick_xml::events::Event;

use super::decode::{declared_encoding, starts_as_tiled};
use super::entities::Entities;
use super::numbers::{Numbers, quote};
use super::placed::{Element, Origin};
use super::tag::{Attribute, Fault, KnownAttribute, XmlTag, ill_formed, reader, unclosed};
use super::track::Written;
use super::{Map, OtherFiles, Outline, Properties, Track};
use crate::error::Result;
use crate::source::{Report, Source, Span};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ElementKind {
    Rebirth,
    Track,
    Waypoint,
    Floor,
    Blocked,
}

impl ElementKind {
    const ALL: [Self; 5] = [Self::Rebirth, Self::Track, Self::Waypoint, Self::Floor, Self::Blocked];

    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// The kind whose name is one letter away.
    pub fn misspelt_as(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| {
            name.len().abs_diff(kind.name().len()) <= 3
                && strsim::osa_distance(&name.to_lowercase(), &kind.name().to_lowercase()) == 1
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rebirth => "Rebirth",
            Self::Track => "Track",
            Self::Waypoint => "Waypoint",
            Self::Floor => "Floor",
            Self::Blocked => "Blocked",
        }
    }
}

pub(super) const NOT_A_MAP: &str =
    "this is not a map: it has no Rebirth, Track, Waypoint, Floor or Blocked";

/// A file is Tiled's if it has Tiled's root and none of our elements.
pub(super) fn read(path: &Path, text: &str, others: OtherFiles<'_>) -> Result<Map> {
    let map = Map::over(path, text);
    let source = map.source.clone();
    let mut pass = MapReader {
        source: &source,
        map,
        report: Report::default(),
        numbers: Numbers::default(),
        open: Vec::new(),
        track: None,
        leaf: None,
        loose_parent: None,
        entities: None,
    };
    let mut faults = Vec::from_iter(pass.run().err());
    let MapReader { mut map, mut report, numbers, .. } = pass;
    faults.extend(numbers.finish());
    for (span, message) in faults {
        report.error(&source, span, message, None);
    }
    if map.is_empty() && report.errors() == 0 {
        if starts_as_tiled(text.as_bytes()) {
            return read_tiled(map, others);
        }
        let help = r#"the smallest map is <Logic><Rebirth pos="0 0 0"/></Logic>"#;
        report.error(&source, map.root.open, NOT_A_MAP, Some(help.into()));
    }
    map.warnings = report.finish()?;
    map.encoding = declared_encoding(source.text());
    Ok(map)
}

#[cfg(feature = "tiled")]
use super::tmx::read as read_tiled;

#[cfg(not(feature = "tiled"))]
fn read_tiled(map: Map, _: OtherFiles<'_>) -> Result<Map> {
    let message = "this is a Tiled map, and Ronwood was built without the feature `tiled`";
    let help = r#"in Cargo.toml, give `ronwood` or `ronwood-bevy` `features = ["tiled"]`"#;
    let error = crate::Diagnostic::error(&map.source, map.root.open, message);
    Err(crate::Error::invalid(vec![error.with_help(help)]))
}

struct MapReader<'a> {
    source: &'a Source,
    map: Map,
    report: Report,
    numbers: Numbers,
    /// The start tags of the elements that are open, the root first.
    open: Vec<Span>,
    /// The open `Track`: its start tag and its id.
    track: Option<(Span, usize)>,
    /// The open element of any other known kind.
    leaf: Option<(Span, ElementKind)>,
    /// The start tag around the waypoints outside any track, for as long as they all share it.
    loose_parent: Option<Span>,
    /// `None` without a DOCTYPE.
    entities: Option<Entities<'a>>,
}

impl<'a> MapReader<'a> {
    /// Ends at the first fault in the XML itself, after which nothing can be trusted.
    fn run(&mut self) -> Result<(), Fault> {
        let mut reader = reader(self.source.text());
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event();
            let end = reader.buffer_position() as usize;
            let span = Span::from(start..end);
            let open = self.open.last().copied();
            let explain = |error| ill_formed(self.source, &error, reader.error_position(), open);
            match event.map_err(explain)? {
                Event::Start(_) => self.start(span)?,
                Event::End(_) => self.end(span),
                Event::Empty(_) => {
                    self.start(span)?;
                    self.end((end..end).into());
                }
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if self.open.is_empty() => {
                    // Some old tools pad a file with NUL or end it with Ctrl-Z.
                    let is_text = |c: char| !c.is_whitespace() && !c.is_control();
                    if let Some(at) = self.source.slice(span).find(is_text) {
                        let message = match self.source.text()[start + at..].starts_with('{') {
                            true => "expected XML, found JSON; in Tiled, save the map as .tmx",
                            false => "expected XML, found text outside the root element",
                        };
                        return Err(((start + at..end).into(), message.into()));
                    }
                }
                Event::DocType(_) => self.entities = Some(Entities::of(self.source.slice(span))),
                Event::GeneralRef(_) => self.warn_of_entity(span),
                Event::Eof => break,
                _ => {}
            }
        }
        self.open.last().map_or(Ok(()), |&open| Err(unclosed(self.source, open)))
    }

    fn tag(&self, span: Span) -> XmlTag<'a> {
        XmlTag::at(self.source.text(), span)
    }

    fn fail(&mut self, (span, message): Fault) {
        self.report.error(self.source, span, message, None);
    }

    fn start(&mut self, span: Span) -> Result<(), Fault> {
        let tag = self.tag(span);
        let is_root = self.open.is_empty();
        self.open.push(span);
        if is_root && self.map.root != Element::default() {
            return Err((tag.name_span(), "a second root element: put everything in one".into()));
        }
        tag.check()?;
        if is_root {
            return Ok(());
        }
        let Some(kind) = ElementKind::named(tag.local_name()) else {
            self.warn_of_slip(tag);
            return Ok(());
        };
        let in_track =
            (kind == ElementKind::Track && self.track.is_some()).then_some(ElementKind::Track);
        if let Some(outer) = self.leaf.map(|(_, outer)| outer).or(in_track) {
            let message = format!("a {} cannot be inside a {}", kind.name(), outer.name());
            self.fail((tag.name_span(), message));
        } else if kind == ElementKind::Track {
            let (name, properties) =
                read_track(tag).map_err(|fault| self.fail(fault)).unwrap_or_default();
            let id = self.add_track(&name, span, Written::As(Element { open: span, close: span }));
            self.map.tracks[id].contents.properties = properties;
            self.track = Some((span, id));
        } else {
            self.leaf = Some((span, kind));
        }
        Ok(())
    }

    fn warn_of_slip(&mut self, tag: XmlTag<'_>) {
        let name = tag.local_name();
        if let Some(known) = ElementKind::misspelt_as(name).map(ElementKind::name) {
            let message = format!("unknown element {}", quote(name));
            let help = format!("did you mean `{known}`?");
            self.report.warning(self.source, tag.name_span(), message, Some(help));
        }
    }

    fn warn_of_entity(&mut self, reference: Span) {
        let written = self.source.slice(reference);
        let name = written.trim_matches(['&', ';']);
        if self.entities.as_ref().is_some_and(|entities| entities.may_hold_elements(name)) {
            let message =
                format!("{} is not expanded, so any elements in it are left out", quote(written));
            let help = "write the elements here in its place";
            self.report.warning(self.source, reference, message, Some(help.into()));
        }
    }

    fn end(&mut self, close: Span) {
        let Some(open) = self.open.pop() else { return };
        let element = Element { open, close };
        if self.open.is_empty() {
            self.map.root = element;
        } else if let Some((_, id)) = self.track.take_if(|(start, _)| *start == open) {
            self.map.tracks[id].contents.written = Written::As(element);
        } else if let Some((_, kind)) = self.leaf.take_if(|(start, _)| *start == open)
            && let Err(fault) = self.add_leaf(kind, element)
        {
            self.fail(fault);
        }
    }

    fn add_track(&mut self, name: &str, at: Span, written: Written) -> usize {
        if let Some(message) = self.map.track_taken(name).filter(|_| !name.is_empty()) {
            let help = "that is the name of a Track without `name`, and of waypoints outside any";
            let help = (name == Track::DEFAULT).then(|| help.to_owned());
            self.report.error(self.source, at, message, help);
        }
        self.map.push_track(name, written)
    }

    fn add_leaf(&mut self, kind: ElementKind, element: Element) -> Result<(), Fault> {
        let tag = self.tag(element.open);
        let known = tag.known()?;
        if matches!(kind, ElementKind::Floor | ElementKind::Blocked) {
            let missing = || format!(r#"a {} needs `points="x z, x z, x z"`"#, kind.name());
            let properties = tag.properties(&[&known.points]);
            let written = known.points.ok_or_else(|| (element.open, missing()))?;
            let points = self.numbers.outline(&written.text()?, written.value)?;
            let origin = self.origin(element);
            let outline = Outline { points, span: element.open };
            self.map.outlines_mut(kind).push_read(outline, Some(origin), properties);
            return Ok(());
        }
        let position = self.position(kind, element.open, &known)?;
        let origin = self.origin(element);
        let [x, y, z] = &known.xyz;
        let properties = tag.properties(&[&known.pos, x, y, z]);
        if kind == ElementKind::Rebirth {
            self.map.rebirths.push_read(position, Some(origin), properties);
            return Ok(());
        }
        let id = match self.track {
            Some((_, id)) => id,
            None => self.loose_track(element),
        };
        self.map.tracks[id].contents.waypoints.push_read(position, Some(origin), properties);
        Ok(())
    }

    /// The origin of the element whose numbers have just been read.
    fn origin(&mut self, element: Element) -> Origin {
        Origin { element, commas: self.numbers.take_commas(), edited: false }
    }

    /// The id of the track for a waypoint outside any.
    fn loose_track(&mut self, waypoint: Element) -> usize {
        let parent = self.open.last().copied();
        let is_loose =
            |id: &usize| matches!(self.map.tracks[*id].contents.written, Written::Loose { .. });
        let Some(id) = self.map.track_id(Track::DEFAULT).filter(is_loose) else {
            self.loose_parent = parent;
            let written = Written::Loose { first: waypoint };
            return self.add_track(Track::DEFAULT, waypoint.open, written);
        };
        if let Some(first) = self.loose_parent.take_if(|first| Some(*first) != parent) {
            let (name, (line, _)) = (quote(self.tag(first).name), self.source.line(first.start));
            let message = format!(
                "this Waypoint is in no Track, so it joins those of the {name} on line {line} in \
                 one track, `{}`",
                Track::DEFAULT
            );
            let help = r#"put each route in a `<Track name="...">` of its own"#;
            self.report.warning(self.source, waypoint.open, message, Some(help.into()));
        }
        id
    }

    fn position(
        &mut self,
        kind: ElementKind,
        tag: Span,
        known: &KnownAttribute<'_>,
    ) -> Result<[f32; 3], Fault> {
        let mut axis = |written: &Option<Attribute<'_>>| {
            written.as_ref().map(|at| self.numbers.scalar(&at.text()?, at.value)).transpose()
        };
        let axes = [axis(&known.xyz[0])?, axis(&known.xyz[1])?, axis(&known.xyz[2])?];
        if let Some(pos) = &known.pos {
            let position = self.numbers.position(&pos.text()?, pos.value)?;
            if axes.into_iter().zip(position).any(|(axis, at)| axis.is_some_and(|a| a != at)) {
                return Err((tag, "`pos` and `x`, `y`, `z` disagree: keep one of the two".into()));
            }
            return Ok(position);
        }
        let lacking = match axes {
            [Some(x), Some(y), Some(z)] => return Ok([x, y, z]),
            [None, None, None] => r#"position: write `pos="x y z"`"#,
            [None, ..] => "`x`",
            [_, None, _] => "`y`, its height",
            _ => "`z`",
        };
        Err((tag, format!("this {} has no {lacking}", kind.name())))
    }
}

fn read_track(tag: XmlTag<'_>) -> Result<(String, Properties), Fault> {
    let name = tag.known()?.name;
    let written = name.as_ref().map(Attribute::text).transpose()?.filter(|name| !name.is_empty());
    Ok((written.map_or(Track::DEFAULT.into(), Into::into), tag.properties(&[&name])))
}
