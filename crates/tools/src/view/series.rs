//! How a view stores what changes over time: rows of numbers, and each text once.

use std::collections::HashMap;

use ronwood::Text;
use serde::{Serialize, Serializer};

/// Rows in the order of their first column, which is a tick. It is written as columns of
/// differences, which compress well.
#[derive(Clone, Default, PartialEq)]
pub struct TimeSeries<const N: usize>(pub Vec<[i64; N]>);

impl<const N: usize> TimeSeries<N> {
    pub fn last(&self) -> Option<&[i64; N]> {
        self.0.last()
    }

    pub fn push(&mut self, row: [i64; N]) {
        self.0.push(row);
    }

    /// Adds a row unless it differs from the last only in its tick.
    pub fn push_if_changed(&mut self, row: [i64; N]) {
        if self.last().is_none_or(|last| last[1..] != row[1..]) {
            self.push(row);
        }
    }

    pub fn truncate_after(&mut self, tick: i64) {
        self.0.truncate(self.0.partition_point(|row| row[0] <= tick));
    }
}

impl<const N: usize> Serialize for TimeSeries<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let column = |index: usize| {
            let before = std::iter::once(0).chain(self.0.iter().map(move |row| row[index]));
            self.0.iter().zip(before).map(|(row, before)| row[index].wrapping_sub(before)).collect()
        };
        serializer.collect_seq((0..N).map::<Vec<_>, _>(column))
    }
}

/// A series that the page reads by drawing straight lines between its rows. It keeps only the rows
/// that are needed for those lines to pass near every sample.
pub struct Polyline<const N: usize> {
    rows: TimeSeries<N>,
    /// For each column, the least and the greatest slope from the last row but one that stay near
    /// all the samples since.
    slopes: [(f64, f64); N],
}

const ANY_SLOPE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

impl<const N: usize> Default for Polyline<N> {
    fn default() -> Self {
        Self { rows: TimeSeries::default(), slopes: [ANY_SLOPE; N] }
    }
}

impl<const N: usize> Polyline<N> {
    pub fn last(&self) -> Option<&[i64; N]> {
        self.rows.last()
    }

    /// `tolerance` is how far a line may pass from the sample, in each column.
    pub fn sample(&mut self, row: [i64; N], tolerance: f64) {
        let slope = |from: &[i64; N], column: usize, slack: f64| {
            (row[column] as f64 - from[column] as f64 + slack) / (row[0] - from[0]) as f64
        };
        match &self.rows.0[..] {
            [.., last] if last[0] >= row[0] => return,
            [.., from, _]
                if (1..N).all(|column| {
                    let (least, most) = self.slopes[column];
                    (least..=most).contains(&slope(from, column, 0.0))
                }) =>
            {
                self.rows.0.pop();
            }
            _ => self.slopes = [ANY_SLOPE; N],
        }
        if let Some(from) = self.rows.last() {
            for (column, (least, most)) in self.slopes.iter_mut().enumerate() {
                *least = least.max(slope(from, column, -tolerance));
                *most = most.min(slope(from, column, tolerance));
            }
        }
        self.rows.push(row);
    }

    pub fn truncate_after(&mut self, tick: i64) {
        self.rows.truncate_after(tick);
        self.slopes = [(f64::INFINITY, f64::NEG_INFINITY); N];
    }
}

impl<const N: usize> Serialize for Polyline<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows.serialize(serializer)
    }
}

/// Texts by number. Zero is the empty text.
pub struct StringTable {
    list: Vec<Text>,
    numbers: HashMap<Text, i64>,
}

impl Default for StringTable {
    fn default() -> Self {
        Self { list: vec![Text::default()], numbers: HashMap::from([(Text::default(), 0)]) }
    }
}

impl StringTable {
    pub fn number(&mut self, text: &str) -> i64 {
        if let Some(&known) = self.numbers.get(text) {
            return known;
        }
        let (text, number) = (Text::from(text), self.list.len() as i64);
        self.list.push(text.clone());
        self.numbers.insert(text, number);
        number
    }

    /// As `number`, except that a plain `Float` is -1 less its bits, and takes no room here. The
    /// differences of those repeat for a key that drifts, where its texts are all new.
    pub fn number_of_value(&mut self, text: &str) -> i64 {
        let is_plain =
            |float: &f32| float.is_finite() && !text.contains('e') && format!("{float:?}") == text;
        match text.parse().ok().filter(is_plain) {
            Some(float) => -1 - i64::from(float.to_bits()),
            None => self.number(text),
        }
    }
}

impl Serialize for StringTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_page_can_write_again_is_stored_as_a_float() {
        let mut table = StringTable::default();
        assert_eq!(table.number_of_value("0.0"), -1);
        assert_eq!(table.number_of_value("-2.5"), -1 - 0xc020_0000);
        let texts = ["3", "1e-7", "0.50", "inf", "NaN", "\"1.0\""];
        assert_eq!(texts.map(|text| table.number_of_value(text)), [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn a_polyline_passes_near_every_sample_and_keeps_few_of_them() {
        let place = |tick: i64| match tick {
            ..300 => tick * 7,
            300..600 => 9000,
            _ => (500.0 * (tick as f64 / 40.0).sin()) as i64,
        };
        let mut line = Polyline::<2>::default();
        (0..1000).for_each(|tick| line.sample([tick, place(tick)], 3.0));
        let rows = &line.rows.0;
        assert!(rows.len() < 60, "{} rows", rows.len());
        assert_eq!((rows[0][0], rows[rows.len() - 1][0]), (0, 999));
        for &[[from, a], [to, b]] in rows.array_windows() {
            for tick in from..=to {
                let drawn = a as f64 + (b - a) as f64 * (tick - from) as f64 / (to - from) as f64;
                assert!((drawn - place(tick) as f64).abs() <= 3.001, "at {tick}");
            }
        }
    }
}
