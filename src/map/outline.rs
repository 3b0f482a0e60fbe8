//! A zone's polygon.

use super::finite;
use super::list::Filler;
use crate::error::{Error, ErrorKind, Result};
use crate::source::Span;

/// A polygon seen from above: a floor or a blocked zone.
#[derive(Clone, Debug)]
pub struct Outline {
    pub(super) points: Vec<[f32; 2]>,
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub(super) span: Span,
}

impl Outline {
    pub(super) const FEWEST_POINTS: usize = 3;

    pub(super) fn new(points: &[[f32; 2]]) -> Result<Self> {
        if points.len() < Self::FEWEST_POINTS {
            return Err(Error::new(ErrorKind::Usage, "an outline needs at least three points"));
        }
        let points = points.iter().map(|&point| finite(point)).collect::<Result<_>>()?;
        Ok(Self { points, span: Span::default() })
    }

    /// The corners as `[x, z]`, as written: at least three, wound either way.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// Whether `position` is inside the outline or on its edge, whatever its height. An outline
    /// that crosses itself holds all that it winds around.
    pub fn contains(&self, position: [f32; 3]) -> bool {
        let [x, _, z] = position.map(f64::from);
        let corners = self.points.iter().map(|&[cx, cz]| [f64::from(cx) - x, f64::from(cz) - z]);
        let mut windings = 0_i64;
        for ([ax, az], [bx, bz]) in corners.clone().zip(corners.cycle().skip(1)) {
            let turn = ax * bz - az * bx;
            if turn == 0.0 && ax * bx + az * bz <= 0.0 {
                return true;
            }
            windings += i64::from(az <= 0.0 && bz > 0.0 && turn > 0.0);
            windings -= i64::from(bz <= 0.0 && az > 0.0 && turn < 0.0);
        }
        windings != 0 && x.is_finite()
    }
}

impl Filler for Outline {
    fn filler() -> Self {
        Self { points: Vec::new(), span: Span::default() }
    }
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}
