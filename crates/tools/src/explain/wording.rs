//! Times and values as a sentence shows them.

use std::fmt::{self, Write};

use ronwood::tools::{Nanos, Pool};
use ronwood::{Text, Value};

/// A list may have 65,535 elements, and an expression a million terms.
const LONGEST: usize = 160;

/// `12.4 s`, to a hundredth.
pub(super) fn seconds(time: Nanos) -> String {
    let hundredths = (u128::from(time) + 5_000_000) / 10_000_000;
    match (hundredths / 100, hundredths % 100) {
        (whole, part) if part % 10 == 0 => format!("{whole}.{} s", part / 10),
        (whole, part) => format!("{whole}.{part:02} s"),
    }
}

/// Text that refuses to grow past [`LONGEST`], which stops whatever is writing it.
struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(LONGEST - self.0.len());
        self.0.push_str(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

pub(super) const CUT: char = '…';

pub(super) fn bounded(write: impl FnOnce(&mut dyn Write) -> fmt::Result) -> String {
    let mut out = BoundedText(String::new());
    if write(&mut out).is_err() {
        out.0.push(CUT);
    }
    out.0
}

/// Points are rounded to a hundredth. Plain numbers are exact, since conditions compare them.
pub(crate) fn value(value: &Value) -> String {
    match *value {
        Value::Vec3(point) => {
            // Adding zero turns -0 into 0.
            let [x, y, z] = point.map(|c| ((f64::from(c) * 100.0).round() / 100.0) as f32 + 0.0);
            format!("({x}, {y}, {z})")
        }
        _ => bounded(|out| write!(out, "{}", shortened(value))),
    }
}

/// An event with its payload, or an emit with its value.
pub(super) fn with_value(name: &Text, given: &Value) -> Text {
    if given.is_set() { format!("{name} {}", value(given)).into() } else { name.clone() }
}

/// A little more of a value than can be shown. Quoting a text reads all of it before it writes any.
pub(super) fn shortened(value: &Value) -> Value {
    match value {
        Value::Text(text) => Value::Text(text[..text.ceil_char_boundary(LONGEST)].into()),
        Value::List(items) => Value::List(items.iter().take(LONGEST).map(shortened).collect()),
        _ => value.clone(),
    }
}

/// `the pool "cover"`, or `everyone's pool "cover"`.
pub(super) fn pool(pool: &Pool) -> String {
    let owner = if pool.everyone { "everyone's" } else { "the" };
    format!("{owner} pool {}", value(&Value::Text(pool.name.clone())))
}

/// The value of an expression.
pub(super) fn result(result: &Value) -> String {
    if result.is_set() { value(result) } else { "undefined".into() }
}

/// To three decimals.
pub(super) fn score(score: f32) -> String {
    rounded(score, 3)
}

/// With as many more decimals as it takes to tell the two apart.
pub(super) fn scores(pair: [f32; 2]) -> [String; 2] {
    let mut shown = (3..9).map(|decimals| pair.map(|score| rounded(score, decimals)));
    shown.find(|[a, b]| a != b || pair[0] == pair[1]).unwrap_or(pair.map(|score| score.to_string()))
}

fn rounded(score: f32, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    ((f64::from(score) * scale).round() / scale + 0.0).to_string()
}

/// `a, b and c`, of the first few.
pub(super) fn all_of(parts: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 3;
    let mut parts: Vec<_> = parts.take(SHOWN + 1).collect();
    if parts.len() > SHOWN {
        parts[SHOWN] = "so on".into();
    }
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
