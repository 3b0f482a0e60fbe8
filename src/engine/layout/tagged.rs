//! A value that owns nothing, `Unset` included, as a tag byte and then its own bytes.

use crate::value::{Entity, Value};

pub(super) const SIZE: usize = 13;

const UNSET: u8 = 0;
const BOOL: u8 = 1;
const INT: u8 = 2;
const FLOAT: u8 = 3;
const VEC3: u8 = 4;
const ENTITY: u8 = 5;

#[inline(always)]
fn part<const N: usize>(bytes: &[u8; SIZE], at: usize) -> [u8; N] {
    let mut part = [0; N];
    part.copy_from_slice(&bytes[at..at + N]);
    part
}

/// The value, if it is a `Vec3`.
#[inline(always)]
pub(super) fn point(bytes: &[u8; SIZE]) -> Option<[f32; 3]> {
    let axis = |at| f32::from_le_bytes(part(bytes, at));
    (bytes[0] == VEC3).then(|| [axis(1), axis(5), axis(9)])
}

#[inline(always)]
pub(super) fn read(bytes: &[u8; SIZE]) -> Value {
    if let Some(point) = point(bytes) {
        return Value::Vec3(point);
    }
    match bytes[0] {
        FLOAT => Value::Float(f32::from_le_bytes(part(bytes, 1))),
        BOOL => Value::Bool(bytes[1] != 0),
        INT => Value::Int(i64::from_le_bytes(part(bytes, 1))),
        ENTITY => Value::Entity(Entity(u64::from_le_bytes(part(bytes, 1)))),
        _ => Value::Unset,
    }
}

#[inline(always)]
pub(super) fn write(value: &Value, bytes: &mut [u8; SIZE]) {
    let mut put = |at: usize, part: &[u8]| bytes[at..at + part.len()].copy_from_slice(part);
    let tag = match *value {
        Value::Bool(value) => {
            put(1, &[value.into()]);
            BOOL
        }
        Value::Int(value) => {
            put(1, &value.to_le_bytes());
            INT
        }
        Value::Float(value) => {
            put(1, &value.to_le_bytes());
            FLOAT
        }
        Value::Vec3([x, y, z]) => {
            put(1, &x.to_le_bytes());
            put(5, &y.to_le_bytes());
            put(9, &z.to_le_bytes());
            VEC3
        }
        Value::Entity(Entity(id)) => {
            put(1, &id.to_le_bytes());
            ENTITY
        }
        _ => UNSET,
    };
    bytes[0] = tag;
}
