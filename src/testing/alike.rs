//! When a value is the one that a test wrote.

use crate::value::Value;

/// How far apart two floats may be, relative to the larger, and still be the value expected.
const TOLERANCE: f32 = 1e-6;

/// Equal, give or take the rounding of a sum: nobody writes `0.30000001` in a test.
pub(super) fn alike(a: &Value, b: &Value) -> bool {
    let close = |a: f32, b: f32| [a, b].iter().any(|it| (a - b).abs() <= TOLERANCE * it.abs());
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Vec3(a), Value::Vec3(b)) => a.iter().zip(b).all(|(&a, &b)| close(a, b)),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| alike(a, b))
        }
        (Value::Text(a) | Value::Enum(a), Value::Text(b) | Value::Enum(b)) => a == b,
        _ => a.number().zip(b.number()).map_or(a == b, |(a, b)| close(a, b)),
    }
}
