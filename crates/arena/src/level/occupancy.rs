//! Tells in constant time that a rectangle has no wall in it, which decides most lines of sight.

use glam::Vec2;

use super::grid::Grid;

/// A summed-area table of the cells that a wall touches.
pub(super) struct Occupancy {
    grid: Grid,
    /// With a row and a column of zeros in front.
    sums: Vec<u32>,
}

impl Occupancy {
    pub fn new((min, max): (Vec2, Vec2), walls: impl Iterator<Item = (Vec2, Vec2)>) -> Self {
        let side = (((max - min).max_element() * 2.0) as usize).clamp(1, 256);
        let (grid, width) = (Grid::new(min, max, side, 0.5), side + 1);
        let mut sums = vec![0; width * width];
        for cell in walls.flat_map(|(from, to)| grid.cells_along(from, to)) {
            sums[(cell / side + 1) * width + cell % side + 1] = 1;
        }
        for at in (1..width).flat_map(|row| row * width + 1..(row + 1) * width) {
            sums[at] += sums[at - 1] + sums[at - width] - sums[at - width - 1];
        }
        Self { grid, sums }
    }

    /// True only if no wall touches the rectangle with these corners.
    pub fn is_empty_between(&self, a: Vec2, b: Vec2) -> bool {
        let ((left, top), (right, bottom)) =
            (self.grid.cell_at(a.min(b)), self.grid.cell_at(a.max(b)));
        let sum = |column: usize, row: usize| self.sums[row * (self.grid.side + 1) + column];
        sum(right + 1, bottom + 1) + sum(left, top) == sum(left, bottom + 1) + sum(right + 1, top)
    }
}
