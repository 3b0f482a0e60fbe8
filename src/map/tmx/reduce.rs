//! Checks one of Tiled's files, and writes it anew with only what bears on objects.
//!
//! The `tiled` crate sees nothing else. It gives no places, recurses without a bound, and allocates
//! for any size that a tile layer or a tileset claims.

use std::collections::BTreeSet;
use std::fmt::Write;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::Event;

use super::limits::{self, Budget};
use super::schema::{Absent, RULES, Rule, Value};
use crate::map::numbers::quote;
use crate::map::tag::{Attribute, Fault, XmlTag, ill_formed, reader, unclosed};
use crate::source::{Report, Source, Span};

/// A kind of file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Map,
    Template,
    Tileset,
}

impl Root {
    pub fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Template => "template",
            Self::Tileset => "tileset",
        }
    }
}

#[derive(Default)]
pub(super) struct Reduced {
    pub text: String,
    /// How many elements `text` has.
    pub elements: usize,
    /// The start tags of the objects, in the file's order.
    pub objects: Vec<Span>,
    pub tile_layers: usize,
    /// For each use of a template, its file's number and the place.
    pub templates: Vec<(usize, Span)>,
    /// Each tileset's first tile, and its file's number and the place unless it is embedded.
    tilesets: Vec<(u32, Option<(usize, Span)>)>,
    /// The tiles that objects show.
    gids: BTreeSet<u32>,
}

impl Reduced {
    /// The files of the tilesets that objects show a tile of.
    pub fn used_tilesets(&self) -> BTreeSet<(usize, Span)> {
        let tileset = |&gid: &u32| self.tilesets.iter().rfind(|(first, _)| *first <= gid)?.1;
        self.gids.iter().filter_map(tileset).collect()
    }
}

/// Gives the number that stands for a file in the reduced text.
type Numbering<'a> = &'a mut dyn FnMut(Root, &str) -> Result<usize, String>;

/// The result is of no use if an error was reported.
pub(super) fn reduce(
    source: &Source,
    root: Root,
    budget: &mut Budget,
    report: &mut Report,
    number: Numbering<'_>,
) -> Reduced {
    let (reduced, open, open_tileset, tileset_texts) = Default::default();
    let mut pass = Reducer {
        source,
        root,
        budget,
        report,
        number,
        reduced,
        open,
        open_tileset,
        tileset_texts,
    };
    if let Err(fault) = pass.run() {
        pass.fail(fault);
    }
    pass.reduced
}

struct Reducer<'a> {
    source: &'a Source,
    root: Root,
    budget: &'a mut Budget,
    report: &'a mut Report,
    number: Numbering<'a>,
    reduced: Reduced,
    /// The start tags of the open elements, each with its name if its contents are kept.
    open: Vec<(Span, Option<&'static str>)>,
    /// The first tile of the root's open tileset, and where that starts in the reduced text.
    open_tileset: Option<(u32, usize)>,
    /// The root's closed tilesets, by their first tiles. They are held back until it ends.
    tileset_texts: Vec<(u32, String)>,
}

impl Reducer<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        let source = self.source;
        let mut reader = reader(source.text());
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event();
            let span = Span::from(start..reader.buffer_position() as usize);
            let (open, parent) = self.open.last().copied().unzip();
            let is_value = matches!(parent, Some(Some("property" | "item")));
            let explain = |error| ill_formed(source, &error, reader.error_position(), open);
            match event.map_err(explain)? {
                Event::Start(_) => self.start(span)?,
                Event::End(_) => self.end(),
                Event::Empty(_) => {
                    self.start(span)?;
                    self.end();
                }
                Event::Text(_) | Event::GeneralRef(_) if is_value => {
                    let written = source.slice(span);
                    self.reduced.text += &escape(unescape(written).unwrap_or(written.into()));
                }
                Event::CData(_) if is_value => {
                    let written = source.slice(span);
                    self.reduced.text += &escape(&written["<![CDATA[".len()..written.len() - 3]);
                }
                Event::Eof => break,
                _ => {}
            }
        }
        match self.open.last() {
            Some(&(open, _)) => Err(unclosed(source, open)),
            None if self.reduced.elements == 0 => Err(self.wrong_root(Span::default())),
            None if self.root == Root::Template && self.reduced.objects.is_empty() => {
                Err((Span::default(), "it has no object".into()))
            }
            None => Ok(()),
        }
    }

    fn fail(&mut self, (span, message): Fault) {
        self.report.error(self.source, span, message, None);
    }

    fn wrong_root(&self, span: Span) -> Fault {
        (span, format!("expected one <{}>, in Tiled's XML format", self.root.name()))
    }

    fn start(&mut self, span: Span) -> Result<(), Fault> {
        let tag = XmlTag::at(self.source.text(), span);
        let parent = self.open.last().map_or(Some(""), |&(_, kept)| kept);
        if parent == Some("") && (tag.name != self.root.name() || self.reduced.elements > 0) {
            return Err(self.wrong_root(span));
        }
        self.reduced.tile_layers += usize::from(tag.name == "layer");
        let is_for = |rule: &&Rule| {
            rule.name == tag.name && parent.is_some_and(|parent| rule.parents.contains(&parent))
        };
        let kept = RULES.iter().find(is_for).map(|rule| self.keep(rule, tag, span)).transpose()?;
        self.open.push((span, kept.flatten()));
        Ok(())
    }

    fn end(&mut self) {
        if let Some((_, Some(name))) = self.open.pop() {
            let _ = write!(self.reduced.text, "</{name}>");
        }
        if self.open.is_empty() {
            self.write_tilesets();
        } else if let Some((first, start)) = self.open_tileset.take_if(|_| self.open.len() == 1) {
            self.tileset_texts.push((first, self.reduced.text.split_off(start)));
        }
    }

    /// A tile is in the tileset with the greatest `firstgid` that is not above it. The crate takes
    /// the last such tileset that it has read, so they go first in the root, in order.
    fn write_tilesets(&mut self) {
        let Reduced { text, tilesets, .. } = &mut self.reduced;
        tilesets.sort_by_key(|&(first, _)| first);
        self.tileset_texts.sort_by_key(|&(first, _)| first);
        let sorted: String = self.tileset_texts.drain(..).map(|(_, text)| text).collect();
        text.insert_str(text.find('>').map_or(0, |end| end + 1), &sorted);
    }

    /// Writes a start tag. Returns its name, unless it has been closed too.
    fn keep(
        &mut self,
        rule: &Rule,
        tag: XmlTag<'_>,
        span: Span,
    ) -> Result<Option<&'static str>, Fault> {
        let here = |message| (span, message);
        limits::depth(self.open.len()).and_then(|()| self.budget.spend(1, 0)).map_err(here)?;
        self.reduced.elements += 1;
        tag.check()?;
        let attributes = tag.attributes().collect::<Result<Vec<_>, _>>()?;
        let (mut written, mut first_gid, mut file) = (String::new(), 1, None);
        for &(name, kind, absent) in rule.attributes {
            let (mut value, at) = match value_of(name, kind, absent, &attributes, span) {
                Ok(Some(found)) => found,
                Ok(None) => continue,
                Err(fault) => {
                    self.fail(fault);
                    continue;
                }
            };
            match name {
                "template" | "source" => {
                    let number = self.refer(name, &value, at)?;
                    (file, value) = (Some((number, at)), number.to_string());
                }
                "gid" => self.show_tile(value.parse().unwrap_or(0), at),
                "firstgid" => first_gid = value.parse().unwrap_or(first_gid),
                _ => {}
            }
            // The crate lets a template's class override an object's `class`, but not its `type`.
            let name = if name == "class" { "type" } else { name };
            let _ = write!(written, r#" {name}="{}""#, escape(value));
        }
        let Reduced { text, objects, templates, tilesets, .. } = &mut self.reduced;
        if rule.name == "object" {
            objects.push(span);
            templates.extend(file);
        } else if rule.name == "tileset" {
            tilesets.push((first_gid, file));
            self.open_tileset = (!self.open.is_empty()).then_some((first_gid, text.len()));
            limits::tilesets(tilesets.len()).map_err(here)?;
            if file.is_some() {
                let _ = write!(text, "<tileset{written}/>");
                return Ok(None);
            }
        }
        let _ = write!(text, "<{}{}{written}>", rule.name, rule.fixed);
        Ok(Some(rule.name))
    }

    fn show_tile(&mut self, gid: u32, at: Span) {
        if self.reduced.tilesets.iter().any(|&(first, _)| first <= gid) {
            self.reduced.gids.insert(gid);
        } else if gid != 0 {
            self.fail((at, format!("no tileset before this object has the tile {gid}")));
        }
    }

    /// The number of the file that an attribute names.
    fn refer(&mut self, attribute: &str, path: &str, at: Span) -> Result<usize, Fault> {
        let root = if attribute == "template" { Root::Template } else { Root::Tileset };
        if root == self.root {
            return Err((at, format!("a {} cannot refer to another", root.name())));
        }
        (self.number)(root, path).map_err(|message| (at, message))
    }
}

/// An attribute's checked value, and its place.
fn value_of(
    name: &str,
    kind: Value,
    absent: Absent,
    attributes: &[Attribute<'_>],
    tag: Span,
) -> Result<Option<(String, Span)>, Fault> {
    // Tiled 1.9 writes `class` where other versions write `type`.
    for spelling in [Some(name), (name == "class").then_some("type")].into_iter().flatten() {
        let Some(found) = attributes.iter().find(|it| it.name() == spelling) else { continue };
        let text = found.text()?;
        if !text.is_empty() || matches!(kind, Value::Verbatim) {
            let explain = |expected| (found.value, format!("`{spelling}` must be {expected}"));
            let value = kind.check(&text).map_err(explain)?.into_owned();
            return Ok(Some((value, found.value)));
        }
    }
    match absent {
        Absent::Nothing => Ok(None),
        Absent::Or(value) => Ok(Some((value.into(), tag))),
        Absent::Refused => Err((tag, format!("this element needs {}", quote(name)))),
    }
}
