//! polyanya's mesh of one region.

use glam::Vec2;
use polyanya::Triangulation;

use super::polygons::Region;

/// A distance from an edge that is larger than any rounding error.
pub(super) const TOLERANCE: f32 = 0.01;

pub(super) struct Mesh {
    mesh: polyanya::Mesh,
    /// The mesh lies around its own origin: polyanya's tolerances suit small coordinates.
    origin: Vec2,
}

impl Mesh {
    pub fn new(region: &Region) -> Self {
        let origin = (region[0].iter().sum::<Vec2>() / region[0].len() as f32).round();
        let local =
            |ring: &Vec<Vec2>| ring.iter().map(|&corner| corner - origin).collect::<Vec<_>>();
        let mut triangulation = Triangulation::from_outer_edges(&local(&region[0]));
        triangulation.add_obstacles(region[1..].iter().map(local));
        let mut mesh = triangulation.as_navmesh();
        mesh.bake();
        mesh.set_search_delta(TOLERANCE);
        Self { mesh, origin }
    }

    /// The path that polyanya finds, with both its ends.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let found = self.mesh.path(from - self.origin, to - self.origin)?.path;
        let corners = found.split_last()?.1.iter().map(|&corner| corner + self.origin);
        Some([from].into_iter().chain(corners).chain([to]).collect())
    }
}
