//! The part of Tiled's formats that bears on objects.

use std::borrow::Cow;

use crate::map::numbers::quote;

/// An element that is kept.
pub(super) struct Rule {
    pub name: &'static str,
    /// The elements that it is kept in. The root is in `""`.
    pub parents: &'static [&'static str],
    pub attributes: &'static [(&'static str, Value, Absent)],
    /// Attributes that the `tiled` crate insists on, with values that cost it nothing.
    pub fixed: &'static str,
}

/// What an attribute holds.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Text,
    /// Text that counts even when it is empty.
    Verbatim,
    Number,
    Integer,
    Id,
    /// A tile's id, whose highest bits flip its picture.
    Gid,
    Size,
    Points,
    OneOf(&'static [&'static str]),
    /// A property's type. All but those with members are read as text.
    Type,
}

/// What stands for an attribute that is left out or empty.
#[derive(Clone, Copy)]
pub(super) enum Absent {
    Nothing,
    Or(&'static str),
    Refused,
}

use Absent::{Nothing, Or, Refused};
use Value::{Gid, Id, Integer, Number, OneOf, Points, Size, Text, Type, Verbatim};

const ORIENTATIONS: Value = OneOf(&["orthogonal", "isometric", "staggered", "hexagonal"]);

const ALIGNMENTS: Value = OneOf(&[
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
]);

const LAYER: &[(&str, Value, Absent)] = &[
    ("name", Text, Nothing),
    ("class", Text, Nothing),
    ("offsetx", Number, Nothing),
    ("offsety", Number, Nothing),
];

const OBJECT: &[(&str, Value, Absent)] = &[
    ("id", Id, Nothing),
    ("name", Text, Nothing),
    ("class", Text, Nothing),
    ("template", Text, Nothing),
    ("gid", Gid, Nothing),
    ("x", Number, Nothing),
    ("y", Number, Nothing),
    ("width", Number, Nothing),
    ("height", Number, Nothing),
    ("rotation", Number, Nothing),
];

const PROPERTY: &[(&str, Value, Absent)] =
    &[("name", Text, Or("")), ("type", Type, Nothing), ("value", Verbatim, Nothing)];

const TILESET: &[(&str, Value, Absent)] = &[
    ("firstgid", Id, Or("1")),
    ("source", Text, Nothing),
    ("tilewidth", Id, Or("0")),
    ("tileheight", Id, Or("0")),
    ("objectalignment", ALIGNMENTS, Nothing),
];

const MAP: &[(&str, Value, Absent)] = &[
    ("orientation", ORIENTATIONS, Or("orthogonal")),
    ("tilewidth", Size, Refused),
    ("tileheight", Size, Refused),
];

const IMAGE: &[(&str, Value, Absent)] =
    &[("width", Integer, Or("0")), ("height", Integer, Or("0"))];

const fn rule(
    name: &'static str,
    parents: &'static [&'static str],
    attributes: &'static [(&'static str, Value, Absent)],
) -> Rule {
    Rule { name, parents, attributes, fixed: "" }
}

pub(super) const RULES: &[Rule] = &[
    Rule { fixed: r#" version="" width="0" height="0""#, ..rule("map", &[""], MAP) },
    rule("template", &[""], &[]),
    rule("group", &["map", "group"], LAYER),
    rule("objectgroup", &["map", "group"], LAYER),
    rule("object", &["objectgroup", "template"], OBJECT),
    rule("point", &["object"], &[]),
    rule("ellipse", &["object"], &[]),
    rule("capsule", &["object"], &[]),
    rule("text", &["object"], &[]),
    rule("polygon", &["object"], &[("points", Points, Refused)]),
    rule("polyline", &["object"], &[("points", Points, Refused)]),
    rule("properties", &["map", "object", "tile", "property", "item"], &[]),
    rule("property", &["properties"], PROPERTY),
    rule("item", &["property", "item"], PROPERTY),
    Rule {
        fixed: r#" tilecount="0" columns="0""#,
        ..rule("tileset", &["", "map", "template"], TILESET)
    },
    rule("tileoffset", &["tileset"], &[("x", Integer, Or("0")), ("y", Integer, Or("0"))]),
    rule("tile", &["tileset"], &[("id", Id, Refused), ("class", Text, Nothing)]),
    Rule { fixed: r#" source="""#, ..rule("image", &["tile"], IMAGE) },
];

impl Value {
    /// The text in the one form that the `tiled` crate reads, or what is wrong with it.
    pub fn check(self, text: &str) -> Result<Cow<'_, str>, String> {
        let is_number = |text: &str| text.parse().is_ok_and(f32::is_finite);
        let word = text.trim();
        let (is_valid, expected) = match self {
            Text | Verbatim => return Ok(text.into()),
            Type => {
                return Ok(if matches!(word, "class" | "list") { word } else { "string" }.into());
            }
            Number => (is_number(word), "a finite number".into()),
            Integer => (word.parse::<i32>().is_ok(), "a whole number".into()),
            Id => (word.parse::<u32>().is_ok(), "a whole number from 0".into()),
            Size => (word.parse().is_ok_and(|size: u32| size > 0), "a whole number from 1".into()),
            OneOf(words) => (words.contains(&word), format!("one of {}", words.join(", "))),
            Gid => match word.parse::<u32>() {
                Ok(bits) => return Ok((bits & 0x0fff_ffff).to_string().into()),
                Err(_) => (false, "a tile's number".into()),
            },
            Points => {
                let is_point = |point: &&str| {
                    point.split_once(',').is_some_and(|(x, y)| is_number(x) && is_number(y))
                };
                return match text.split_whitespace().find(|point| !is_point(point)) {
                    None if !word.is_empty() => {
                        Ok(Vec::from_iter(text.split_whitespace()).join(" ").into())
                    }
                    bad => Err(format!(
                        "points such as `0,0 32,0`, found {}",
                        quote(bad.unwrap_or(""))
                    )),
                };
            }
        };
        if is_valid { Ok(word.into()) } else { Err(format!("{expected}, found {}", quote(text))) }
    }
}
