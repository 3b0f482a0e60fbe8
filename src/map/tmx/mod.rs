//! Tiled's maps. `files` has the `tiled` crate read what `reduce` leaves of each file, and this
//! module makes the marked objects into a map's items.

mod custom;
mod files;
mod geometry;
mod limits;
mod reduce;
mod schema;
mod unmarked;

use std::collections::HashSet;

use glam::DVec2;
use tiled::{Layer, LayerType, Object, PropertyValue};

use super::numbers::{Numbers, quote};
use super::placed::{Element, Origin};
use super::read::ElementKind;
use super::track::Written;
use super::{Map, OtherFiles, Outline, Properties, Track, finite, name_fault};
use crate::error::Result;
use crate::source::{Report, Source, Span};
use geometry::{Grid, Shape, vector};
use limits::Budget;
use unmarked::Unmarked;

pub(super) const UNMARKED: &str =
    "this Tiled map has nothing marked as Rebirth, Track, Floor or Blocked";

/// Fills an empty map from its text, which is well-formed XML.
pub(super) fn read(mut map: Map, others: OtherFiles<'_>) -> Result<Map> {
    let (source, mut report) = (map.source.clone(), Report::default());
    map.is_from_tiled = true;
    if let Some((tiled, reduced)) = files::parse(&source, others, &mut report) {
        let scale = metres_per_tile(&tiled, &source, map.root.open, &mut report);
        let mut import = Import {
            map: &mut map,
            report: &mut report,
            grid: Grid::new(&tiled, scale),
            spans: reduced.objects.into_iter(),
            budget: Budget::default(),
            unmarked: Unmarked::default(),
            slips: HashSet::new(),
        };
        tiled.layers().for_each(|layer| import.layer(layer, DVec2::ZERO));
        let help = import.unmarked.help(reduced.tile_layers);
        if map.is_empty() && report.errors() == 0 {
            report.error(&source, map.root.open, UNMARKED, Some(help));
        }
    }
    map.warnings = report.finish()?;
    Ok(map)
}

fn metres_per_tile(map: &tiled::Map, source: &Source, root: Span, report: &mut Report) -> f64 {
    const NAME: &str = "metres_per_tile";
    let place = |name: &str| {
        let start = source.text().find(&format!("\"{name}\""));
        start.map_or(root, |start| (start + 1..start + 1 + name.len()).into())
    };
    let Some(value) = map.properties.get(NAME) else {
        let is_near = |name: &&String| crate::source::nearest(name, [NAME]).is_some();
        if let Some(name) = map.properties.keys().filter(is_near).min() {
            let message = format!("the property {} does not set the scale", quote(name));
            report.warning(source, place(name), message, Some(format!("did you mean `{NAME}`?")));
        }
        return 1.0;
    };
    let text = if let PropertyValue::StringValue(text) = value { &**text } else { "" };
    let mut numbers = Numbers::default();
    let scale = numbers.scalar(text, root).ok().filter(|_| numbers.finish().is_none());
    // By way of its shortest digits, so that 0.1 is not 0.10000000149.
    let scale = scale.filter(|&scale| scale > 0.0).and_then(|it| it.to_string().parse().ok());
    scale.unwrap_or_else(|| {
        let message = format!("`{NAME}` must be a number above 0, found {}", quote(text));
        report.error(source, place(NAME), message, None);
        1.0
    })
}

/// The kind of item that a class, or a layer's name, stands for.
fn marks(name: &str) -> Option<ElementKind> {
    ElementKind::named(name.trim()).filter(|&kind| kind != ElementKind::Waypoint)
}

struct Import<'a> {
    map: &'a mut Map,
    report: &'a mut Report,
    grid: Grid,
    /// The start tags of the objects that are still to come.
    spans: std::vec::IntoIter<Span>,
    budget: Budget,
    unmarked: Unmarked,
    /// The misspelt classes and layers' names that have been warned of.
    slips: HashSet<String>,
}

impl Import<'_> {
    fn layer(&mut self, layer: Layer<'_>, outer: DVec2) {
        let offset = outer + vector(layer.offset_x, layer.offset_y);
        match layer.layer_type() {
            LayerType::Group(group) => group.layers().for_each(|inner| self.layer(inner, offset)),
            LayerType::Objects(all) => {
                all.objects().for_each(|it| self.object(&it, &layer, offset))
            }
            LayerType::Tiles(_) | LayerType::Image(_) => {}
        }
    }

    fn object(&mut self, object: &Object<'_>, layer: &Layer<'_>, offset: DVec2) {
        let (span, shape) = (self.spans.next().unwrap_or_default(), Shape::of(object));
        let tile = object.get_tile().and_then(|shown| shown.get_tile());
        let inherited = tile.as_ref().filter(|_| object.user_type.is_empty());
        let class = inherited.map_or(&object.user_type, |tile| &tile.user_type);
        let names = [class, &layer.user_type, &layer.name];
        let Some(kind) = names.into_iter().find_map(|name| marks(name)) else {
            names.into_iter().for_each(|name| self.warn_of_slip(name, shape, span));
            return self.unmarked.add(&layer.name, class, shape);
        };
        let what = || {
            let name = if object.name.is_empty() { "".into() } else { quote(&object.name) + ", " };
            format!("object {} ({name}in the layer {})", object.id(), quote(&layer.name))
        };
        let (shapes, choice) = self.shapes_of(kind);
        if !shapes.contains(&shape) {
            let (kind, help) = (kind.name(), Some(format!("draw it as {choice}")));
            let message = format!("{} cannot be a {kind}: its shape is {}", what(), shape.name());
            if marks(class).is_some() {
                self.report.error(&self.map.source, span, message, help);
            } else {
                self.report.warning(&self.map.source, span, message + ", so it is left out", help);
                self.unmarked.add(&layer.name, class, shape);
            }
        } else if !self.budget.is_spent()
            && let Err(cause) = self.add(kind, object, class, offset, span)
        {
            self.report.error(&self.map.source, span, format!("{}: {cause}", what()), None);
        }
    }

    fn shapes_of(&self, kind: ElementKind) -> (&'static [Shape], &'static str) {
        const ZONE: &str = "a rectangle or a polygon";
        match kind {
            ElementKind::Rebirth => (&[Shape::Point, Shape::Tile], "a point"),
            ElementKind::Track => (&[Shape::Polyline, Shape::Polygon], "a polyline or a polygon"),
            // An isometric picture does not lie on the ground.
            _ if self.grid.is_isometric => (&[Shape::Rectangle, Shape::Polygon], ZONE),
            _ => (&[Shape::Rectangle, Shape::Polygon, Shape::Tile], ZONE),
        }
    }

    fn warn_of_slip(&mut self, name: &str, shape: Shape, span: Span) {
        if let Some(kind) = ElementKind::misspelt_as(name).filter(|&it| it != ElementKind::Waypoint)
            && self.shapes_of(kind).0.contains(&shape)
            && self.slips.insert(name.into())
        {
            let message = format!("the class or layer {} marks nothing", quote(name));
            let help = format!("did you mean `{}`?", kind.name());
            self.report.warning(&self.map.source, span, message, Some(help));
        }
    }

    fn add(
        &mut self,
        kind: ElementKind,
        object: &Object<'_>,
        class: &str,
        offset: DVec2,
        span: Span,
    ) -> Result<(), String> {
        let mut properties = custom::properties_of(object, &mut self.budget)?;
        let own_class = if marks(class).is_some() { "" } else { class };
        for (name, value) in [("name", &*object.name), ("class", own_class)] {
            self.budget.spend(0, value.len())?;
            if !value.is_empty() {
                properties.entry(name.into()).or_insert_with(|| value.into());
            }
        }
        let mut points = match kind {
            ElementKind::Rebirth => vec![self.grid.position(object, offset)],
            _ => self.grid.corners(object, offset),
        };
        if points.iter().any(|&point| finite(point).is_err()) {
            return Err("its position in metres is not a finite 32-bit number".into());
        }
        // A track is a loop already.
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let element = Element { open: span, close: span };
        let origin = Some(Origin { element, commas: Default::default(), edited: false });
        let mut positions = points.iter().map(|&[x, z]| [x, 0.0, z]);
        if kind == ElementKind::Track {
            let name = properties.remove("name").filter(|name| !name.is_empty());
            let id = self.add_track(name.as_deref().unwrap_or(Track::DEFAULT), element)?;
            let track = &mut self.map.tracks[id].contents;
            track.properties = Properties::new(properties);
            for position in positions {
                track.waypoints.push_read(position, origin, Properties::default());
            }
        } else if kind == ElementKind::Rebirth {
            let position = positions.next().unwrap_or_default();
            self.map.rebirths.push_read(position, origin, Properties::new(properties));
        } else {
            let outline = Outline::new(&points).map_err(|error| error.message().to_owned())?;
            let list = self.map.outlines_mut(kind);
            list.push_read(Outline { span, ..outline }, origin, Properties::new(properties));
        }
        Ok(())
    }

    fn add_track(&mut self, name: &str, element: Element) -> Result<usize, String> {
        if let Some(taken) = self.map.track_taken(name) {
            return Err(format!("{taken}; give each its own name"));
        }
        match name_fault(name) {
            Some(fault) => Err(fault.into()),
            None => Ok(self.map.push_track(name, Written::As(element))),
        }
    }
}
