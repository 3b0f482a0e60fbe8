//! From text to a map, in one pass and without recursion.

use std::path::Path;

use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::events::Event;

use super::decode::declared_encoding;
use super::entities::Entities;
use super::numbers::{Numbers, quote};
use super::placed::{Element, Origin};
use super::tag::{Attribute, Fault, KnownAttribute, XmlTag, reader};
use super::track::Written;
use super::{Map, Outline, Track};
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

pub(super) fn read(path: &Path, text: &str) -> Result<Map> {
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
        let message = "this is not a map: it has no Rebirth, Track, Waypoint, Floor or Blocked";
        let help = r#"the smallest map is <Logic><Rebirth pos="0 0 0"/></Logic>"#;
        report.error(&source, map.root.open, message, Some(help.into()));
    }
    map.warnings = report.finish()?;
    map.encoding = declared_encoding(source.text());
    Ok(map)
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
            match event.map_err(|error| self.explain(&error, reader.error_position() as usize))? {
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
                        let message = "expected XML, found text outside the root element";
                        return Err(((start + at..end).into(), message.into()));
                    }
                }
                Event::DocType(_) => self.entities = Some(Entities::of(self.source.slice(span))),
                Event::GeneralRef(_) => self.warn_of_entity(span),
                Event::Eof => break,
                _ => {}
            }
        }
        let Some(&open) = self.open.last() else { return Ok(()) };
        Err((open, format!("the file ends before {} is closed", quote(self.tag(open).name))))
    }

    fn explain(&self, error: &XmlError, at: usize) -> Fault {
        let message = match (error, self.open.last()) {
            (XmlError::IllFormed(IllFormedError::MismatchedEndTag { found, .. }), Some(&open)) => {
                let (name, (line, _)) = (self.tag(open).name, self.source.line(open.start));
                format!("{} from line {line} is not closed before {} is", quote(name), quote(found))
            }
            (XmlError::IllFormed(IllFormedError::UnmatchedEndTag(found)), _) => {
                format!("{} is closed but was never opened", quote(found))
            }
            _ => format!("this is not well-formed XML: {error}"),
        };
        ((at..at).into(), message)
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
        let name = tag.local_name();
        let Some(kind) =
            ElementKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
        else {
            self.warn_of_slip(tag);
            return Ok(());
        };
        let in_track =
            (kind == ElementKind::Track && self.track.is_some()).then_some(ElementKind::Track);
        if let Some(outer) = self.leaf.map(|(_, outer)| outer).or(in_track) {
            let message = format!("a {} cannot be inside a {}", kind.name(), outer.name());
            self.fail((tag.name_span(), message));
        } else if kind == ElementKind::Track {
            let name = track_name(tag).map_err(|fault| self.fail(fault)).unwrap_or_default();
            let id = self.add_track(&name, span, Written::As(Element { open: span, close: span }));
            self.track = Some((span, id));
        } else {
            self.leaf = Some((span, kind));
        }
        Ok(())
    }

    fn warn_of_slip(&mut self, tag: XmlTag<'_>) {
        let name = tag.local_name();
        let is_near = |known: &&str| {
            name.len().abs_diff(known.len()) <= 3
                && strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) == 1
        };
        if let Some(known) = ElementKind::ALL.map(ElementKind::name).into_iter().find(is_near) {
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
        if let Some(earlier) = self.map.track(name).filter(|_| !name.is_empty()) {
            let (line, _) = self.source.line(earlier.contents.written.start().unwrap_or(0));
            let message = format!("there is already a track named {}, on line {line}", quote(name));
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
            let written = known.points.ok_or_else(|| (element.open, missing()))?;
            let points = self.numbers.outline(&written.text()?, written.value)?;
            let origin = self.origin(element);
            let Map { floors, blocked, .. } = &mut self.map;
            let list = if kind == ElementKind::Floor { floors } else { blocked };
            list.push(Outline { points, span: element.open }, Some(origin));
            return Ok(());
        }
        let position = self.position(kind, element.open, &known)?;
        let origin = self.origin(element);
        if kind == ElementKind::Rebirth {
            self.map.rebirths.push(position, Some(origin));
            return Ok(());
        }
        let id = match self.track {
            Some((_, id)) => id,
            None => self.loose_track(element),
        };
        self.map.tracks[id].contents.waypoints.push(position, Some(origin));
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

fn track_name(tag: XmlTag<'_>) -> Result<String, Fault> {
    let written = tag.known()?.name.map(|name| name.text()).transpose()?;
    Ok(written.filter(|name| !name.is_empty()).map_or(Track::DEFAULT.into(), Into::into))
}
