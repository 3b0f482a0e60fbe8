//! The functions that work in 64 bits and round once.

use ronwood::Value::{self, Float, Vec3};

pub const FUNCTIONS: [&str; 8] =
    ["sqrt", "pow", "lerp", "cross", "sin", "cos", "angle", "rotate_y"];

/// The result may not be finite.
pub fn apply(name: &str, operands: &[Value]) -> Option<Value> {
    let numbers = operands.iter().flat_map(|operand| match *operand {
        Float(number) => vec![number],
        Vec3(vector) => vector.to_vec(),
        _ => panic!("`{name}` does not take {operands:?}"),
    });
    let result = match (name, &numbers.map(f64::from).collect::<Vec<_>>()[..]) {
        ("sqrt", &[x]) => vec![x.sqrt()],
        ("pow", &[base, power]) => vec![libm::pow(base, power)],
        ("sin", &[degrees]) => vec![turn(degrees).1],
        ("cos", &[degrees]) => vec![turn(degrees).0],
        ("lerp", &[ref ends @ .., t]) => {
            let (from, to) = ends.split_at(ends.len() / 2);
            from.iter().zip(to).map(|(a, b)| a * (1.0 - t) + b * t).collect()
        }
        ("rotate_y", &[x, y, z, degrees]) => {
            let (cos, sin) = turn(degrees);
            vec![cos * x + sin * z, y, cos * z - sin * x]
        }
        ("cross", both) => cross(&both[..3], &both[3..]),
        ("angle", both) => {
            let (a, b) = both.split_at(3);
            let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
            if dot(a, a) == 0.0 || dot(b, b) == 0.0 {
                return None;
            }
            let normal = cross(a, b);
            vec![libm::atan2(dot(&normal, &normal).sqrt(), dot(a, b)).to_degrees()]
        }
        _ => panic!("`{name}` does not take {operands:?}"),
    };
    let rounded = |number: f64| if number as f32 == 0.0 { 0.0 } else { number as f32 };
    Some(match result[..] {
        [x, y, z] => Vec3([x, y, z].map(rounded)),
        _ => Float(rounded(result[0])),
    })
}

fn cross(a: &[f64], b: &[f64]) -> Vec<f64> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into()
}

/// The cosine and the sine.
fn turn(degrees: f64) -> (f64, f64) {
    let degrees = degrees % 360.0;
    if degrees % 90.0 == 0.0 {
        let quarters = (degrees / 90.0 + 4.0) as usize % 4;
        return [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][quarters];
    }
    (libm::cos(degrees.to_radians()), libm::sin(degrees.to_radians()))
}
