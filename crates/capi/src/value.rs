//! Values, to C and back.

use std::ffi::c_char;

use ronwood::{Entity, List, Value};

use crate::arguments::{array, out_of_range, text};
use crate::error::{CallError, RW_ERROR_WRONG_TYPE, Result};
use crate::strings::StringStore;

/// The game's own id for one of its things. Any number will do.
pub type rw_entity = u64;

/// What a value holds, or a port takes.
pub type rw_kind = i32;
/// Nothing: an unset point or entity, an optional input that was left out, or no payload.
pub const RW_UNSET: rw_kind = 0;
/// `as.boolean`
pub const RW_BOOL: rw_kind = 1;
/// `as.integer`. It is accepted in place of a float.
pub const RW_INT: rw_kind = 2;
/// `as.number`, which is finite.
pub const RW_FLOAT: rw_kind = 3;
/// `as.text`. It is accepted in place of an enum.
pub const RW_TEXT: rw_kind = 4;
/// `as.text`: the name of a variant.
pub const RW_ENUM: rw_kind = 5;
/// `as.vec3`
pub const RW_VEC3: rw_kind = 6;
/// `as.entity`
pub const RW_ENTITY: rw_kind = 7;
/// `as.list`. Only for values: a port has `is_list`.
pub const RW_LIST: rw_kind = 8;
/// Only for input ports: a point or an entity.
pub const RW_PLACE: rw_kind = 9;
/// Only for output ports: a key of any enum that has at least the port's variants.
pub const RW_ENUM_WITH: rw_kind = 10;

/// A point or a direction. Y is up.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct rw_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<[f32; 3]> for rw_vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<rw_vec3> for [f32; 3] {
    fn from(point: rw_vec3) -> Self {
        [point.x, point.y, point.z]
    }
}

/// Values of one kind, which is not a list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_list {
    pub items: *const rw_value,
    pub count: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union rw_payload {
    pub boolean: bool,
    pub integer: i64,
    pub number: f32,
    pub text: *const c_char,
    pub vec3: rw_vec3,
    pub entity: rw_entity,
    pub list: rw_list,
}

/// What a key or a port holds. It owns nothing. All zeroes is unset.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_value {
    pub kind: rw_kind,
    pub r#as: rw_payload,
}

/// A key or a port, and a value for it.
#[repr(C)]
pub struct rw_named_value {
    pub name: *const c_char,
    pub value: rw_value,
}

impl rw_value {
    /// # Safety
    ///
    /// The contract.
    pub(crate) unsafe fn read(&self) -> Result<Value> {
        let payload = &self.r#as;
        // SAFETY: by the contract, `kind` names the member that is filled in, and its pointers
        // are valid. A bool is read as a byte, so that any number is one.
        unsafe {
            Ok(match self.kind {
                RW_UNSET => Value::Unset,
                RW_BOOL => Value::Bool((&raw const payload.boolean).cast::<u8>().read() != 0),
                RW_INT => Value::Int(payload.integer),
                RW_FLOAT => Value::Float(payload.number),
                RW_TEXT => Value::Text(text(payload.text, "as.text")?.into()),
                RW_ENUM => Value::Enum(text(payload.text, "as.text")?.into()),
                RW_VEC3 => Value::Vec3(payload.vec3.into()),
                RW_ENTITY => Value::Entity(Entity(payload.entity)),
                RW_LIST => {
                    let items = array(payload.list.items, payload.list.count, "as.list.items")?;
                    // Refused before it is read: a list may hold itself.
                    if items.iter().any(|item| item.kind == RW_LIST) {
                        return Err(CallError::new(
                            RW_ERROR_WRONG_TYPE,
                            "a list cannot hold lists",
                        ));
                    }
                    Value::List(items.iter().map(|item| item.read()).collect::<Result<List>>()?)
                }
                other => return Err(out_of_range("kind", other, "rw_kind of a value")),
            })
        }
    }
}

impl rw_named_value {
    /// # Safety
    ///
    /// The contract, for `'a`.
    pub(crate) unsafe fn read_all<'a>(
        start: *const Self,
        count: usize,
        name: &str,
    ) -> Result<Vec<(&'a str, Value)>> {
        // SAFETY: the contract.
        unsafe {
            let all = array(start, count, name)?.iter();
            all.map(|one| Ok((text(one.name, "name")?, one.value.read()?))).collect()
        }
    }
}

/// Owns the texts and lists that values given to C point to. They never move.
#[derive(Default)]
pub(crate) struct ValueStore {
    pub strings: StringStore,
    lists: Vec<Vec<rw_value>>,
}

// SAFETY: the pointers in `lists` point into `strings`, which moves with them.
unsafe impl Send for ValueStore {}

impl ValueStore {
    pub(crate) fn clear(&mut self) {
        self.strings.clear();
        self.lists.clear();
    }

    pub(crate) fn add(&mut self, value: &Value) -> rw_value {
        match value {
            Value::Bool(value) => rw_value_bool(*value),
            Value::Int(value) => rw_value_int(*value),
            Value::Float(value) => rw_value_float(*value),
            Value::Text(text) => rw_value_text(self.strings.add(text)),
            Value::Enum(name) => rw_value_enum(self.strings.add(name)),
            Value::Vec3(point) => rw_value_vec3((*point).into()),
            Value::Entity(entity) => rw_value_entity(entity.0),
            Value::List(items) => {
                let items = items.iter().map(|item| self.add(item)).collect();
                let items = self.lists.push_mut(items);
                rw_value_list(items.as_ptr(), items.len())
            }
            _ => rw_value_unset(),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_unset() -> rw_value {
    rw_value { kind: RW_UNSET, ..rw_value_list(std::ptr::null(), 0) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_bool(boolean: bool) -> rw_value {
    rw_value { kind: RW_BOOL, r#as: rw_payload { boolean } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_int(integer: i64) -> rw_value {
    rw_value { kind: RW_INT, r#as: rw_payload { integer } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_float(number: f32) -> rw_value {
    rw_value { kind: RW_FLOAT, r#as: rw_payload { number } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_text(text: *const c_char) -> rw_value {
    rw_value { kind: RW_TEXT, r#as: rw_payload { text } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_enum(variant: *const c_char) -> rw_value {
    rw_value { kind: RW_ENUM, r#as: rw_payload { text: variant } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_vec3(vec3: rw_vec3) -> rw_value {
    rw_value { kind: RW_VEC3, r#as: rw_payload { vec3 } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_entity(entity: rw_entity) -> rw_value {
    rw_value { kind: RW_ENTITY, r#as: rw_payload { entity } }
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_value_list(items: *const rw_value, count: usize) -> rw_value {
    rw_value { kind: RW_LIST, r#as: rw_payload { list: rw_list { items, count } } }
}
