//! The edges of an area, indexed by a grid so that a query visits only the edges near it.

use glam::Vec2;

use super::grid::Grid;
use crate::plane::nearest_on_segment;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
    /// The connected part of the area that lies to the left of the edge.
    pub region: usize,
}

pub(super) struct EdgeIndex {
    edges: Vec<Edge>,
    grid: Grid,
    cells: Vec<Vec<u32>>,
    /// The edges of each row of cells, each once.
    rows: Vec<Vec<u32>>,
}

impl Edge {
    /// The share of the way from `a` to `b` at which that segment meets this edge.
    fn crossing(&self, a: Vec2, b: Vec2) -> Option<f32> {
        // In f64 the side of a shared corner comes out the same for both of its edges, so no
        // segment passes between them.
        let (a, b, from, to) =
            (a.as_dvec2(), b.as_dvec2(), self.from.as_dvec2(), self.to.as_dvec2());
        if (b - a).perp_dot(from - a) * (b - a).perp_dot(to - a) > 0.0 {
            return None;
        }
        let (start, end) = ((to - from).perp_dot(a - from), (to - from).perp_dot(b - from));
        (start * end <= 0.0 && start != end).then(|| (start / (start - end)) as f32)
    }
}

impl EdgeIndex {
    pub fn new(edges: Vec<Edge>) -> Self {
        let corners = || edges.iter().map(|edge| edge.from);
        let min = corners().reduce(Vec2::min).unwrap_or_default();
        let max = corners().reduce(Vec2::max).unwrap_or_default();
        let side = (edges.len().isqrt() * 2).clamp(1, 256);
        let grid = Grid::new(min, max, side, 1.0);
        let (mut cells, mut rows) = (vec![Vec::new(); side * side], vec![Vec::new(); side]);
        for (index, Edge { from, to, .. }) in (0..).zip(&edges) {
            grid.cells_along(*from, *to).for_each(|cell| cells[cell].push(index));
            grid.rows(from.y.min(to.y), from.y.max(to.y)).for_each(|row| rows[row].push(index));
        }
        Self { edges, grid, cells, rows }
    }

    pub fn segments(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.edges.iter().map(|edge| (edge.from, edge.to))
    }

    pub fn bounds(&self) -> (Vec2, Vec2) {
        (self.grid.min, self.grid.max)
    }

    /// Where the segment meets edges, as shares of its length; in no order, and with repeats.
    pub fn crossings(&self, a: Vec2, b: Vec2) -> impl Iterator<Item = f32> {
        let near = self.grid.cells_along(a, b).flat_map(|cell| &self.cells[cell]);
        near.filter_map(move |&edge| self.edges[edge as usize].crossing(a, b))
    }

    /// Whether there are any [`crossings`](Self::crossings). Faster, for lines of sight.
    pub fn blocks(&self, a: Vec2, b: Vec2) -> bool {
        const FEW_CELLS: usize = 4;
        let (low, high) = (a.min(b), a.max(b));
        let ((left, top), (right, bottom)) = (self.grid.cell_at(low), self.grid.cell_at(high));
        if right - left >= FEW_CELLS || bottom - top >= FEW_CELLS {
            return self.crossings(a, b).next().is_some();
        }
        for first in (top..bottom + 1).map(|row| row * self.grid.side) {
            for cell in &self.cells[first + left..=first + right] {
                if cell.iter().any(|&edge| self.edges[edge as usize].crossing(a, b).is_some()) {
                    return true;
                }
            }
        }
        false
    }

    /// The part of the area that holds `point`.
    pub fn region_at(&self, point: Vec2) -> Option<usize> {
        let (mut inside, mut nearest) = (false, (f32::MIN, 0));
        for &edge in &self.rows[self.grid.line(point.y - self.grid.min.y)] {
            let Edge { from, to, region } = self.edges[edge as usize];
            if (from.y > point.y) != (to.y > point.y) {
                let x = from.x + (to.x - from.x) * ((point.y - from.y) / (to.y - from.y));
                if x <= point.x {
                    inside = !inside;
                    nearest = if x > nearest.0 { (x, region) } else { nearest };
                }
            }
        }
        inside.then_some(nearest.1)
    }

    /// The edges within `radius`, each with its point nearest to `point`.
    pub fn near(&self, point: Vec2, radius: f32) -> impl Iterator<Item = (&Edge, Vec2)> {
        let (low, high) = (point - radius, point + radius);
        let rows = self.grid.rows(low.y, high.y);
        let cells = rows.flat_map(move |row| self.grid.cells_in(row, low.x, high.x));
        cells.flat_map(|cell| &self.cells[cell]).filter_map(move |&edge| {
            let edge = &self.edges[edge as usize];
            let nearest = nearest_on_segment(edge.from, edge.to, point);
            (nearest.distance(point) <= radius).then_some((edge, nearest))
        })
    }
}
