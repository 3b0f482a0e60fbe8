//! A scene's map, and the level made from it.

use glam::Vec2;
use ronwood::map::{Map, Outline};
use ronwood::tools::{Loader, Reader, Referent, Role, Span, Syntax};

use super::fields::not_walkable;
use super::included::report_loaded;
use crate::level::Level;
use crate::limits;
use crate::plane::to_plane;

/// Both are `None` if the map did not load. With no map at all, there is only the level.
pub(super) fn read(
    reader: &mut Reader<'_>,
    loader: &dyn Loader,
    name: Option<&Syntax>,
) -> (Option<Map>, Option<Level>) {
    let Some(name) = name else {
        return (None, Level::new(&[default_floor([])], &[]).ok());
    };
    let Some(written) = reader.text(name) else { return (None, None) };
    let path = loader.links().beside(reader.source.path(), written);
    reader.mention(name.span, Role::Refer, Referent::File(&path));
    let loaded = loader.map(&path);
    let Some(map) = report_loaded(reader, name.span, "map", loaded, Map::warnings) else {
        return (None, None);
    };
    let level =
        level_of(&map).map_err(|fault| reader.error(name.span, format!("the map {fault}"), None));
    if let Ok(level) = &level {
        for (what, point, span) in
            standing_points(&map).filter(|mark| level.walkable_point(mark.1).is_none())
        {
            reader.report.error(map.source(), span, not_walkable(level, what, point), None);
        }
    }
    (Some(map), level.ok())
}

fn level_of(map: &Map) -> Result<Level, String> {
    let corners = |outline: &Outline| outline.points().iter().copied().map(Vec2::from).collect();
    let mut floors: Vec<Vec<Vec2>> = map.floors().iter().map(corners).collect();
    let blocked: Vec<Vec<Vec2>> = map.blocked().iter().map(corners).collect();
    if floors.is_empty() {
        floors.push(default_floor(
            blocked.iter().flatten().copied().chain(standing_points(map).map(|mark| mark.1)),
        ));
    }
    Level::new(&floors, &blocked)
}

/// The floor of a map that has none: a wide rectangle around the origin and `points`.
fn default_floor(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    const MARGIN: f32 = 1000.0;
    let widen = |(low, high): (Vec2, Vec2), point| (low.min(point), high.max(point));
    let (low, high) = points.into_iter().fold((Vec2::ZERO, Vec2::ZERO), widen);
    let extent = Vec2::splat(limits::EXTENT);
    let (low, high) = ((low - MARGIN).max(-extent), (high + MARGIN).min(extent));
    vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

/// Every point of the map that somebody must be able to stand on.
fn standing_points(map: &Map) -> impl Iterator<Item = (&'static str, Vec2, Span)> {
    let rebirths = map.rebirths().iter().enumerate();
    let waypoints = map.tracks().iter().flat_map(|track| {
        let points = track.waypoints().iter().enumerate();
        points.map(|(id, &point)| ("waypoint", to_plane(point), track.waypoint_span(id)))
    });
    rebirths
        .map(|(id, &point)| ("rebirth point", to_plane(point), map.rebirth_span(id)))
        .chain(waypoints)
}
