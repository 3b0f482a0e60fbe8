//! The message for a map in which nothing is marked.

use std::collections::BTreeMap;

use super::geometry::Shape;
use crate::map::numbers::quote;

/// How many kinds of object are listed.
const MOST_LINES: usize = 12;

/// How many objects there are of each layer, class and shape. The names are already quoted.
#[derive(Default)]
pub(super) struct Unmarked(BTreeMap<(String, Option<String>, Shape), usize>);

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Unmarked {
    pub fn add(&mut self, layer: &str, class: &str, shape: Shape) {
        let class = (!class.is_empty()).then(|| quote(class));
        *self.0.entry((quote(layer), class, shape)).or_default() += 1;
    }

    /// What the map has, and how to mark it.
    pub fn help(&self, tile_layers: usize) -> String {
        let objects = count(self.0.values().sum(), "object");
        let layers = count(tile_layers, "tile layer");
        let mut lines = vec![format!("it has {layers} and {objects}; only objects are read")];
        for ((layer, class, shape), &number) in self.0.iter().take(MOST_LINES) {
            let class =
                class.as_ref().map_or("with no class".into(), |it| format!("of class {it}"));
            lines.push(format!("  {} {class} in the layer {layer}", count(number, shape.name())));
        }
        if self.0.len() > MOST_LINES {
            lines.push(format!("  and {}", count(self.0.len() - MOST_LINES, "other kind")));
        }
        lines.push(
            "in Tiled, give a point the class `Rebirth`, a polyline or polygon `Track`,\n\
             and a rectangle or polygon `Floor` or `Blocked`, or name an object layer so"
                .into(),
        );
        lines.join("\n")
    }
}
