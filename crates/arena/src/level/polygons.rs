//! From the outlines in a map, which may overlap, touch or cross themselves, to clean areas.
//!
//! polyanya's own route to i_overlay, through geo, asks for OGC output, which panics on some
//! outlines that touch.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::outline::offset::OutlineOffset;
use i_overlay::mesh::style::{LineJoin, OutlineStyle};

use super::edges::{Edge, EdgeIndex};

type Ring = Vec<[f64; 2]>;
pub(super) type Area = Vec<Vec<Ring>>;

/// One connected part of an area: its outer ring, then its holes. The inside is to the left.
pub(super) type Region = Vec<Vec<Vec2>>;

/// What the floors cover and the blocked zones do not.
pub(super) fn open_area(floors: &[Vec<Vec2>], blocked: &[Vec<Vec2>]) -> Area {
    simplified(floors).overlay(&simplified(blocked), OverlayRule::Difference, FillRule::NonZero)
}

/// Rings that all wind the same way, so that those that overlap do not cancel out.
fn simplified(outlines: &[Vec<Vec2>]) -> Vec<Ring> {
    let shapes = outlines.iter().filter(|outline| outline.len() >= 3).flat_map(|outline| {
        let ring: Ring = outline.iter().map(|corner| corner.as_dvec2().into()).collect();
        ring.simplify_shape(FillRule::NonZero)
    });
    shapes.flatten().collect()
}

/// The part of `area` that is about `margin` or more from its edges.
pub(super) fn shrunk(area: &Area, margin: f32) -> Area {
    if area.is_empty() {
        return Area::new();
    }
    // A bevel needs no trigonometry, which would come from the platform's library.
    let style = OutlineStyle::new(f64::from(-margin)).line_join(LineJoin::Bevel);
    let inner = area.outline(&style).overlay(area, OverlayRule::Intersect, FillRule::NonZero);
    // It leaves no margin at a very sharp corner, so a diamond is also cut out around every corner.
    let r = f64::from(margin) * 0.6;
    let diamond = |&[x, y]: &[f64; 2]| vec![[x + r, y], [x, y + r], [x - r, y], [x, y - r]];
    let diamonds: Vec<Ring> = area.iter().flatten().flatten().map(diamond).collect();
    inner.overlay(&diamonds, OverlayRule::Difference, FillRule::NonZero)
}

pub(super) fn regions(area: &Area) -> Vec<Region> {
    // On this grid every coordinate within the limits is exact as an f32.
    let snap = |value: f64| ((value * 1024.0).round() / 1024.0) as f32;
    let ring = |ring: &Ring| {
        let mut corners: Vec<Vec2> = ring.iter().map(|corner| corner.map(snap).into()).collect();
        corners.dedup();
        corners.truncate(corners.len() - usize::from(corners.first() == corners.last()));
        (corners.len() >= 3).then_some(corners)
    };
    let region = |rings: &Vec<Ring>| {
        let (outer, holes) = rings.split_first()?;
        Some(std::iter::once(ring(outer)?).chain(holes.iter().filter_map(ring)).collect())
    };
    area.iter().filter_map(region).collect()
}

pub(super) fn edge_index(regions: &[Region]) -> EdgeIndex {
    let edges = regions.iter().enumerate().flat_map(|(region, rings)| {
        rings.iter().flat_map(|ring| sides(ring)).map(move |(from, to)| Edge { from, to, region })
    });
    EdgeIndex::new(edges.collect())
}

pub(super) fn sides(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}
