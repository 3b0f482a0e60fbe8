//! The values that scenes are made of.
//!
//! A value that is wrong is reported and replaced by its default, so that one run finds every
//! mistake. A scene with any is never run.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::Vec2;
use ronwood::tools::{Reader, Syntax};

use crate::level::{Level, WalkablePoint};
use crate::limits;
use crate::plane::{format_point, to_plane};

pub(super) const AMOUNT: RangeInclusive<f32> = 0.0..=limits::AMOUNT;
pub(super) const POSITIVE: RangeInclusive<f32> = 0.001..=limits::AMOUNT;
pub(super) const DISTANCE: RangeInclusive<f32> = 0.0..=limits::EXTENT;
pub(super) const SHARE: RangeInclusive<f32> = 0.0..=1.0;
pub(super) const TIME: RangeInclusive<f32> = 0.0..=limits::LONGEST_TIME;
pub(super) const PERIOD: RangeInclusive<f32> = 0.001..=limits::LONGEST_TIME;

/// The arguments of one call, by name.
#[derive(Default)]
pub(super) struct Fields<'s>(Vec<(&'static str, &'s Syntax)>);

impl<'s> Fields<'s> {
    /// `parameters` are names between spaces. Those that end in `!` are required.
    pub fn of(reader: &mut Reader<'_>, call: &'s Syntax, parameters: &'static str) -> Self {
        Self::bind(reader, call, call.name().unwrap_or_default(), parameters)
    }

    /// As [`Fields::of`], for `name(...)` where the name may be left out.
    pub fn of_record(
        reader: &mut Reader<'_>,
        value: &'s Syntax,
        name: &str,
        parameters: &'static str,
    ) -> Option<Self> {
        let is_call = value.positional().is_some() || !value.fields().is_empty();
        if !is_call || value.name().is_some_and(|written| written != name) {
            return reader.expected(&format!("`{name}(...)`"), value);
        }
        Some(Self::bind(reader, value, name, parameters))
    }

    fn bind(reader: &mut Reader<'_>, call: &'s Syntax, name: &str, all: &'static str) -> Self {
        let parameter = |word: &'static str| (word.trim_end_matches('!'), word.ends_with('!'));
        let parameters: Vec<_> = all.split_whitespace().map(parameter).collect();
        let values = reader.bind(call, name, &parameters);
        let given = parameters.iter().zip(values).filter_map(|((name, _), v)| Some((*name, v?)));
        Self(given.collect())
    }

    pub fn get(&self, name: &str) -> Option<&'s Syntax> {
        self.0.iter().find(|(given, _)| *given == name).map(|&(_, value)| value)
    }

    /// Those that are given, in the order of the parameters.
    pub fn values(&self) -> impl Iterator<Item = &'s Syntax> {
        self.0.iter().map(|&(_, value)| value)
    }

    pub fn list(&self, reader: &mut Reader<'_>, name: &str) -> &'s [Syntax] {
        self.get(name).and_then(|value| reader.list(value)).unwrap_or_default()
    }

    pub fn bool(&self, reader: &mut Reader<'_>, name: &str) -> Option<bool> {
        reader.bool(self.get(name)?)
    }

    pub fn number(
        &self,
        reader: &mut Reader<'_>,
        name: &str,
        range: RangeInclusive<f32>,
    ) -> Option<f32> {
        let value = self.get(name)?;
        let number = reader.f32(value)?;
        if range.contains(&number) {
            return Some(number);
        }
        let (least, most) = range.into_inner();
        let message = if number < least {
            format!("`{name}` must be at least {least}")
        } else {
            format!("`{name}` is above the limit of {most}")
        };
        reader.fail(value.span, message, None)
    }

    pub fn integer(&self, reader: &mut Reader<'_>, name: &str, least: u32) -> Option<u32> {
        reader.int::<i128>(self.get(name)?)?;
        self.number(reader, name, least as f32..=limits::AMOUNT).map(|number| number as u32)
    }

    pub fn time(
        &self,
        reader: &mut Reader<'_>,
        name: &str,
        range: RangeInclusive<f32>,
    ) -> Option<Duration> {
        self.number(reader, name, range)?;
        // From the f64, so that 0.1 is exactly two steps of 0.05.
        reader.f64(self.get(name)?).map(|seconds| Duration::from_secs_f64(seconds.abs()))
    }

    pub fn point(&self, reader: &mut Reader<'_>, name: &str) -> Option<Vec2> {
        point(reader, self.get(name)?)
    }
}

pub(super) fn point(reader: &mut Reader<'_>, value: &Syntax) -> Option<Vec2> {
    let point = to_plane(reader.vec3(value)?);
    if point.abs().max_element() > limits::EXTENT {
        let message = format!("this point is past the limit of {} m", limits::EXTENT);
        return reader.fail(value.span, message, None);
    }
    Some(point)
}

/// A point where one can stand. `level` is `None` when the map did not load.
pub(super) fn walkable_point(
    reader: &mut Reader<'_>,
    level: Option<&Level>,
    value: &Syntax,
) -> Option<WalkablePoint> {
    let point = point(reader, value)?;
    let level = level?;
    level
        .walkable_point(point)
        .or_else(|| reader.fail(value.span, not_walkable(level, "point", point), None))
}

pub(super) fn not_walkable(level: &Level, what: &str, point: Vec2) -> String {
    let fault = match level.is_open(point) {
        true => "in a gap that is too narrow to stand in",
        false => "inside a wall or off the floor",
    };
    format!("the {what} {} is {fault}", format_point(point))
}

/// The name of `Name(...)` and its arguments, for a `table` of names and their parameters.
pub(super) fn one_of<'s>(
    reader: &mut Reader<'_>,
    value: &'s Syntax,
    what: &str,
    table: &[(&'static str, &'static str)],
) -> Option<(&'static str, Fields<'s>)> {
    let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
    let (name, parameters) = table[reader.choice(value, what, &names)?];
    Some((name, Fields::of(reader, value, parameters)))
}
