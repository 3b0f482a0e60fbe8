//! From Tiled's pixels to metres.
//!
//! Tiled turns objects and shifts layers on the screen. Only an isometric map has other
//! coordinates for objects: along its tiles' edges, with a tile's height for one tile.

use glam::DVec2;
use tiled::{Object, ObjectAlignment, ObjectShape, Orientation};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Point,
    Polyline,
    Polygon,
    Rectangle,
    Tile,
    Ellipse,
    Capsule,
    Text,
}

impl Shape {
    pub fn of(object: &Object<'_>) -> Self {
        match object.shape {
            _ if object.get_tile().is_some() => Self::Tile,
            // Before Tiled had points, a click made one of these.
            ObjectShape::Rect { width: 0.0, height: 0.0 } | ObjectShape::Point(..) => Self::Point,
            ObjectShape::Rect { .. } => Self::Rectangle,
            ObjectShape::Polyline { .. } => Self::Polyline,
            ObjectShape::Polygon { .. } => Self::Polygon,
            ObjectShape::Ellipse { .. } => Self::Ellipse,
            ObjectShape::Capsule { .. } => Self::Capsule,
            ObjectShape::Text { .. } => Self::Text,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Polyline => "polyline",
            Self::Polygon => "polygon",
            Self::Rectangle => "rectangle",
            Self::Tile => "tile object",
            Self::Ellipse => "ellipse",
            Self::Capsule => "capsule",
            Self::Text => "text object",
        }
    }
}

pub(super) struct Grid {
    /// A tile's size on the screen.
    tile: DVec2,
    metres_per_tile: f64,
    pub is_isometric: bool,
}

pub(super) fn vector(x: f32, y: f32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

impl Grid {
    pub fn new(map: &tiled::Map, metres_per_tile: f64) -> Self {
        // One scale for both axes keeps hexagons regular.
        let is_hexagonal = map.orientation == Orientation::Hexagonal;
        let height = if is_hexagonal { map.tile_width } else { map.tile_height };
        Self {
            tile: DVec2::new(map.tile_width.into(), height.into()),
            metres_per_tile,
            is_isometric: map.orientation == Orientation::Isometric,
        }
    }

    /// A point, or the corners of a shape, as `[x, z]`. `offset` is that of the object's layers.
    pub fn corners(&self, object: &Object<'_>, offset: DVec2) -> Vec<[f32; 2]> {
        let rectangle = |size: DVec2| [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        let corners = match (Shape::of(object), &object.shape) {
            (Shape::Tile, _) => {
                let (corner, size) = picture(object);
                rectangle(size).map(|point| point + corner).into()
            }
            (Shape::Rectangle, &ObjectShape::Rect { width, height }) => {
                rectangle(vector(width, height)).map(|point| self.on_screen(point)).into()
            }
            (_, ObjectShape::Polyline { points } | ObjectShape::Polygon { points }) => {
                points.iter().map(|&(x, y)| self.on_screen(vector(x, y))).collect()
            }
            _ => vec![DVec2::ZERO],
        };
        corners.into_iter().map(self.placing(object, offset)).collect()
    }

    /// Where a point or a tile object stands.
    pub fn position(&self, object: &Object<'_>, offset: DVec2) -> [f32; 2] {
        let (corner, size) = picture(object);
        // An isometric picture is upright, with its origin on the ground.
        let middle = if self.is_isometric { DVec2::ZERO } else { corner + size / 2.0 };
        self.placing(object, offset)(middle)
    }

    /// Takes screen pixels from the object's origin to metres.
    fn placing(&self, object: &Object<'_>, offset: DVec2) -> impl Fn(DVec2) -> [f32; 2] {
        let origin = self.on_screen(vector(object.x, object.y)) + offset;
        let degrees = f64::from(object.rotation) % 360.0;
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let turn = DVec2::new(cos, sin);
        let turn = if degrees % 90.0 == 0.0 { turn.round() } else { turn };
        move |point| {
            let DVec2 { x, y } = (origin + turn.rotate(point)) / self.tile;
            let tiles = if self.is_isometric { [y + x, y - x] } else { [x, y] };
            // Adding zero makes -0 into 0.
            tiles.map(|tiles| (tiles * self.metres_per_tile) as f32 + 0.0)
        }
    }

    fn on_screen(&self, point: DVec2) -> DVec2 {
        match self.is_isometric {
            true => {
                DVec2::new((point.x - point.y) * self.tile.x / self.tile.y, point.x + point.y) / 2.0
            }
            false => point,
        }
    }
}

/// The top left corner of a tile object's picture, from its origin, and its size. Any other object
/// has none.
fn picture(object: &Object<'_>) -> (DVec2, DVec2) {
    use ObjectAlignment::*;
    let Some(shown) = object.get_tile() else { return Default::default() };
    let tileset = shown.get_tileset();
    let natural = match shown.get_tile().and_then(|tile| tile.image_rect) {
        Some(image) => DVec2::new(image.width.into(), image.height.into()),
        None => DVec2::new(tileset.tile_width.into(), tileset.tile_height.into()),
    };
    let size = match object.shape {
        ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => {
            vector(width, height)
        }
        _ => natural,
    };
    let origin = DVec2::from(match tileset.object_alignment {
        TopLeft => [0.0, 0.0],
        Top => [0.5, 0.0],
        TopRight => [1.0, 0.0],
        Left => [0.0, 0.5],
        Center => [0.5, 0.5],
        Right => [1.0, 0.5],
        BottomLeft | Unspecified => [0.0, 1.0],
        Bottom => [0.5, 1.0],
        BottomRight => [1.0, 1.0],
    });
    let shift = DVec2::new(tileset.offset_x.into(), tileset.offset_y.into());
    (shift * size / natural.max(DVec2::ONE) - origin * size, size)
}
