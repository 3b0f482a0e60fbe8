//! The shape of a level: where one can stand, see and walk.

mod edges;
mod grid;
mod mesh;
mod occupancy;
mod polygons;
#[cfg(test)]
mod tests;

use glam::Vec2;
use rand::{Rng, RngExt};

use crate::limits;
use edges::EdgeIndex;
use mesh::{Mesh, TOLERANCE};
use occupancy::Occupancy;
use polygons::Region;

/// How far paths keep from walls.
const CLEARANCE: f32 = 0.3;
/// How far a point by a wall or in a corner may be moved to reach the walkable area.
const SNAP_DISTANCE: f32 = 1.0;

pub(crate) struct Level {
    /// The edges of the open area. They stop sight and bullets.
    walls: EdgeIndex,
    occupancy: Occupancy,
    /// The edges of the walkable area, which lies [`CLEARANCE`] inside the open one.
    walkable_edges: EdgeIndex,
    /// One for each region of the walkable area.
    meshes: Vec<Mesh>,
}

/// A point of the walkable area. There is a path between two if they share a region, unless that
/// narrows to a single point between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkablePoint {
    pub point: Vec2,
    pub region: usize,
}

impl Level {
    /// The error completes "the map ".
    pub fn new(floors: &[Vec<Vec2>], blocked: &[Vec<Vec2>]) -> Result<Self, String> {
        check_size(floors.iter().chain(blocked).cloned().collect())?;
        let open = polygons::open_area(floors, blocked);
        let walkable = polygons::regions(&polygons::shrunk(&open, CLEARANCE));
        if walkable.is_empty() {
            return Err("has no floor that is wide enough to stand on".into());
        }
        let walls = polygons::edge_index(&polygons::regions(&open));
        Ok(Self {
            occupancy: Occupancy::new(walls.bounds(), walls.segments()),
            walls,
            walkable_edges: polygons::edge_index(&walkable),
            meshes: walkable.iter().map(Mesh::new).collect(),
        })
    }

    /// Whether `point` is on the floor and outside every blocked zone.
    pub fn is_open(&self, point: Vec2) -> bool {
        self.walls.region_at(point).is_some()
    }

    /// Whether no wall is between two points.
    pub fn is_clear(&self, a: Vec2, b: Vec2) -> bool {
        self.occupancy.is_empty_between(a, b) || !self.walls.blocks(a, b)
    }

    /// The share of the way from `a` to `b` at which the first wall stands.
    pub fn first_wall(&self, a: Vec2, b: Vec2) -> Option<f32> {
        self.walls.crossings(a, b).reduce(f32::min)
    }

    /// `point`, moved away from a wall if it is by one. None if it is in a wall or off the floor.
    pub fn walkable_point(&self, point: Vec2) -> Option<WalkablePoint> {
        if let Some(region) = self.walkable_edges.region_at(point) {
            return Some(WalkablePoint { point, region });
        }
        let candidates =
            self.walkable_edges.near(point, SNAP_DISTANCE).filter_map(|(edge, nearest)| {
                let along = (edge.to - edge.from).normalize_or_zero();
                // Away from the ends too: at a corner, straight in from one edge is along the other.
                let inward =
                    (edge.from.midpoint(edge.to) - nearest).clamp_length_max(3.0 * TOLERANCE);
                let inside = nearest + along.perp() * TOLERANCE + inward;
                // A point right on a wall counts as in front of it.
                let start = point + (inside - point).clamp_length_max(TOLERANCE);
                let region = self
                    .walkable_edges
                    .region_at(inside)
                    .filter(|_| self.is_clear(start, inside))?;
                Some(WalkablePoint { point: inside, region })
            });
        candidates.min_by(|a, b| a.point.distance(point).total_cmp(&b.point.distance(point)))
    }

    /// The corners of the shortest path, last first, so that an actor pops them.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (start, end) = (self.walkable_point(from)?, self.walkable_point(to)?);
        if start.region != end.region {
            return None;
        }
        let mut corners = if !self.walkable_edges.blocks(start.point, end.point) {
            vec![end.point, start.point]
        } else {
            // Among sliver triangles polyanya may give up, or cut through a wall. So its answer is
            // checked, and it gets a second try from the other end.
            let search = |from, to| {
                let is_valid =
                    |path: &Vec<Vec2>| path.windows(2).all(|leg| self.is_clear(leg[0], leg[1]));
                self.meshes[start.region].path(from, to).filter(is_valid)
            };
            let forwards =
                || search(start.point, end.point).map(|path| path.into_iter().rev().collect());
            forwards().or_else(|| search(end.point, start.point))?
        };
        // An actor by a wall goes to its nearest walkable point first only if it has to.
        if self.is_clear(from, corners[corners.len() - 2]) {
            corners.pop();
        }
        Some(corners)
    }

    /// A point of `region` within `radius` of `centre`. `unit` draws from `[0, 1)`.
    pub fn random_point(
        &self,
        region: usize,
        centre: Vec2,
        radius: f32,
        mut unit: impl FnMut() -> f32,
    ) -> Option<Vec2> {
        const TRIES: usize = 64;
        let (min, max) = self.walkable_edges.bounds();
        let (low, high) = ((centre - radius).max(min), (centre + radius).min(max));
        let fits = |point: &Vec2| point.distance(centre) <= radius;
        let mut drawn = (0..TRIES).map(|_| low + (high - low) * Vec2::new(unit(), unit()));
        drawn
            .find(|point| fits(point) && self.walkable_edges.region_at(*point) == Some(region))
            .or_else(|| {
                self.walkable_point(centre)
                    .filter(|at| at.region == region)
                    .map(|at| at.point)
                    .filter(fits)
            })
    }

    /// A place for one of a group that stands around `centre`.
    pub fn scatter(&self, centre: WalkablePoint, radius: f32, rng: &mut impl Rng) -> Vec2 {
        let drawn = self.random_point(centre.region, centre.point, radius, || rng.random());
        drawn.unwrap_or(centre.point)
    }
}

/// Refuses outlines that would take too long to simplify, or that an f32 cannot hold precisely.
fn check_size(outlines: Region) -> Result<(), String> {
    let corners = || outlines.iter().flatten();
    if corners().any(|corner| corner.abs().max_element() > limits::EXTENT) {
        return Err(format!("reaches past the limit of {} m from the origin", limits::EXTENT));
    }
    if corners().count() > limits::CORNERS {
        return Err(format!("has more than the limit of {} corners", limits::CORNERS));
    }
    let edge_index = polygons::edge_index(std::slice::from_ref(&outlines));
    let mut left = limits::CROSSINGS * 2;
    for (a, b) in outlines.iter().flat_map(|ring| polygons::sides(ring)) {
        let mut shares: Vec<f32> =
            edge_index.crossings(a, b).filter(|&at| at > 0.0 && at < 1.0).collect();
        shares.sort_by(f32::total_cmp);
        shares.dedup();
        left = left.checked_sub(shares.len()).ok_or_else(|| {
            format!("has outlines that cross more than the limit of {} times", limits::CROSSINGS)
        })?;
    }
    Ok(())
}
