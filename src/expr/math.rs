//! The functions whose results need rounding rules of their own.
//!
//! Each widens its arguments to 64 bits, works there in the order written here, and rounds once to
//! 32. Only IEEE 754's exact operations and `libm` are used, and never the system's own library, so
//! the bits are the same on every platform.

use std::f64::consts::PI;

use super::Function;
use crate::value::Value;

type Vector = [f64; 3];

/// Kept out of line, so that the common functions stay small.
#[inline(never)]
pub(super) fn apply(function: Function, arguments: &[Value]) -> Option<Value> {
    use Value::{Float, Vec3};

    let wide = |vector: [f32; 3]| vector.map(f64::from);
    match (function, arguments) {
        (Function::Sqrt, &[Float(number)]) => float(f64::from(number).sqrt()),
        (Function::Pow, &[Float(base), Float(power)]) => {
            float(libm::pow(base.into(), power.into()))
        }
        (Function::Lerp, &[Float(a), Float(b), Float(t)]) => float(lerp(a, b, t)),
        (Function::Lerp, &[Vec3(a), Vec3(b), Float(t)]) => {
            point([0, 1, 2].map(|axis| lerp(a[axis], b[axis], t)))
        }
        (Function::Cross, &[Vec3(a), Vec3(b)]) => point(cross(wide(a), wide(b))),
        (Function::Sin, &[Float(degrees)]) => float(sin_cos(degrees).0),
        (Function::Cos, &[Float(degrees)]) => float(sin_cos(degrees).1),
        (Function::Angle, &[Vec3(a), Vec3(b)]) if a != [0.0; 3] && b != [0.0; 3] => {
            let normal = cross(wide(a), wide(b));
            float(libm::atan2(dot(normal, normal).sqrt(), dot(wide(a), wide(b))) * (180.0 / PI))
        }
        (Function::RotateY, &[Vec3(vector), Float(degrees)]) => {
            let ([x, y, z], (sin, cos)) = (wide(vector), sin_cos(degrees));
            point([x * cos + z * sin, y, z * cos - x * sin])
        }
        _ => None,
    }
}

/// Exactly `a` at 0, and exactly `b` at 1.
fn lerp(a: f32, b: f32, t: f32) -> f64 {
    let [a, b, t] = [a, b, t].map(f64::from);
    a * (1.0 - t) + b * t
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Whole quarter turns are taken out in degrees, where that is exact, so they give 0, 1 and -1.
fn sin_cos(degrees: f32) -> (f64, f64) {
    let degrees = f64::from(degrees) % 360.0;
    let quarters = (degrees / 90.0).round();
    let rest = (degrees - quarters * 90.0) * (PI / 180.0);
    let (sin, cos) = (libm::sin(rest), libm::cos(rest));
    match (quarters as i32).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// Adding zero turns `-0.0` into `0.0`.
fn narrow(number: f64) -> Option<f32> {
    Some(number as f32 + 0.0).filter(|number| number.is_finite())
}

fn float(number: f64) -> Option<Value> {
    narrow(number).map(Value::Float)
}

fn point([x, y, z]: Vector) -> Option<Value> {
    Some(Value::Vec3([narrow(x)?, narrow(y)?, narrow(z)?]))
}
