//! The ground plane: a point in it is the `x` and `z` of a position.
//!
//! Trigonometry goes through `libm`, which gives the same bits in every build.

use glam::Vec2;

pub(crate) fn to_plane([x, _, z]: [f32; 3]) -> Vec2 {
    Vec2::new(x, z)
}

pub(crate) fn to_3d(point: Vec2) -> [f32; 3] {
    [point.x, 0.0, point.y]
}

/// A point as the timeline shows it.
pub(crate) fn format_point(point: Vec2) -> String {
    // Adding zero turns -0 into 0.
    let round = |value: f32| (f64::from(value) * 10.0).round() / 10.0 + 0.0;
    format!("({}, 0, {})", round(point.x), round(point.y))
}

/// The unit vector `direction`, turned from `x` towards `z`.
pub(crate) fn rotated(direction: Vec2, radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin).rotate(direction).normalize_or(direction)
}

/// The shorter turn from one direction to another, in radians.
pub(crate) fn angle_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

/// The unit vector `from`, turned towards the unit vector `to` by at most `most` radians.
pub(crate) fn rotated_towards(from: Vec2, to: Vec2, most: f32) -> Vec2 {
    if from == to {
        return to;
    }
    let angle = angle_between(from, to);
    if angle.abs() <= most { to } else { rotated(from, most.copysign(angle)) }
}

/// The point of the segment `a b` that is nearest to `point`.
pub(crate) fn nearest_on_segment(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let along = (point - a).dot(b - a) / (b - a).length_squared();
    if along > 0.0 { a.lerp(b, along.min(1.0)) } else { a }
}

/// How far a ray along the unit vector `direction` goes before it enters a circle.
pub(crate) fn ray_to_circle(from: Vec2, direction: Vec2, centre: Vec2, radius: f32) -> Option<f32> {
    let (ahead, aside) = (direction.dot(centre - from), direction.perp_dot(centre - from));
    // What is behind the start is missed even if the start is inside it.
    (ahead >= 0.0 && aside.abs() <= radius)
        .then(|| (ahead - (radius * radius - aside * aside).sqrt()).max(0.0))
}
