//! A square grid of cells over a rectangle.

use glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub min: Vec2,
    pub max: Vec2,
    cell: f32,
    pub side: usize,
}

impl Grid {
    pub fn new(min: Vec2, max: Vec2, side: usize, smallest_cell: f32) -> Self {
        Self { min, max, cell: ((max - min).max_element() / side as f32).max(smallest_cell), side }
    }

    /// The column and the row. A point outside counts as in the nearest cell.
    pub fn cell_at(&self, point: Vec2) -> (usize, usize) {
        (self.line(point.x - self.min.x), self.line(point.y - self.min.y))
    }

    /// The column or row at this distance from `min`.
    pub fn line(&self, offset: f32) -> usize {
        ((offset / self.cell) as usize).min(self.side - 1)
    }

    pub fn rows(&self, low: f32, high: f32) -> std::ops::RangeInclusive<usize> {
        self.line(low - self.min.y)..=self.line(high - self.min.y)
    }

    pub fn cells_in(&self, row: usize, left: f32, right: f32) -> std::ops::RangeInclusive<usize> {
        let first = row * self.side;
        first + self.line(left - self.min.x)..=first + self.line(right - self.min.x)
    }

    /// The cells that a segment touches, and perhaps their neighbours.
    pub fn cells_along(self, a: Vec2, b: Vec2) -> impl Iterator<Item = usize> {
        const SLACK: f32 = 0.01;
        let (low, high) = (a.min(b) - SLACK, a.max(b) + SLACK);
        self.rows(low.y, high.y).flat_map(move |row| {
            if (b.y - a.y).abs() < 1.0 {
                return self.cells_in(row, low.x, high.x);
            }
            let x_at = |y: f32| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
            let bottom = self.min.y + row as f32 * self.cell;
            let (x0, x1) = (x_at(bottom - SLACK), x_at(bottom + self.cell + SLACK));
            self.cells_in(row, x0.min(x1) - SLACK, x0.max(x1) + SLACK)
        })
    }
}
