//! What was measured, as a table or as JSON.

use std::fmt::Write;

/// Named figures, in the order in which they are shown.
pub struct Figures(Vec<(&'static str, f64)>);

impl Figures {
    pub fn new(
        names: impl IntoIterator<Item = &'static str>,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self(names.into_iter().zip(values).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        Some(self.iter().find(|figure| figure.0 == name)?.1)
    }

    pub fn ratio(&self, above: &str, below: &str) -> Option<f64> {
        Some(self.get(above)? / self.get(below)?)
    }
}

/// A line of the table that gives a figure, and holds it against its target if it has one.
pub struct Target(String);

impl Target {
    pub fn none(what: impl AsRef<str>, value: f64) -> Self {
        Self(format!("{:<6} {} {}", "", number(value), what.as_ref()))
    }

    pub fn at_least(what: impl AsRef<str>, value: f64, bound: f64) -> Self {
        Self::new(value >= bound, value, what.as_ref(), format!("at least {bound}"))
    }

    pub fn at_most(what: impl AsRef<str>, value: f64, bound: f64) -> Self {
        Self::new(value <= bound, value, what.as_ref(), format!("at most {bound}"))
    }

    fn new(met: bool, value: f64, what: &str, bound: String) -> Self {
        let verdict = if met { "met" } else { "MISSED" };
        Self(format!("{verdict:<6} {} {what} (target: {bound})", number(value)))
    }
}

pub struct Outcome {
    pub unit: &'static str,
    pub figures: Figures,
    pub targets: Vec<Target>,
}

impl Outcome {
    pub fn table(&self, workload: &str) -> String {
        let mut table = format!("{workload}: {}\n", self.unit);
        for (name, value) in self.figures.iter() {
            writeln!(table, "  {name:<36}{:>12}", number(value)).unwrap();
        }
        for Target(line) in &self.targets {
            writeln!(table, "  {line}").unwrap();
        }
        table
    }

    /// One member of the JSON object. No name here needs escaping.
    pub fn json(&self, workload: &str) -> String {
        let member = |(name, value)| format!("\"{name}\": {}", number(value));
        let members: Vec<_> = self.figures.iter().map(member).collect();
        format!("\"{workload}\": {{{}}}", members.join(", "))
    }
}

/// Three significant digits and at least one decimal: a sleeper costs far less than 0.1 ns.
fn number(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(1.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

#[test]
fn json_keeps_the_order_and_very_small_figures() {
    let figures = Figures::new(["ronwood", "match"], [0.000_312_4, 831.0]);
    let json = Outcome { unit: "ns", figures, targets: Vec::new() }.json("asleep");
    assert_eq!(json, r#""asleep": {"ronwood": 0.000312, "match": 831.0}"#);
}
