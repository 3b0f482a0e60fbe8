//! Declaring a task's ports.

use std::ffi::c_char;

use ronwood::{In, Out, Port, Signature, Type, Value, Variants};

use crate::arguments::{Desc, array, optional_text, out_of_range, text};
use crate::error::Result;
use crate::value::{
    RW_BOOL, RW_ENTITY, RW_ENUM, RW_ENUM_WITH, RW_FLOAT, RW_INT, RW_PLACE, RW_TEXT, RW_VEC3,
    rw_kind, rw_value,
};

/// Which way a value passes through a port.
pub type rw_direction = i32;
/// The tree gives an expression, and the task reads its value.
pub const RW_IN: rw_direction = 0;
/// The tree names a key, and the task writes it.
pub const RW_OUT: rw_direction = 1;
/// The tree names a key, and the task reads and writes it.
pub const RW_IN_OUT: rw_direction = 2;

/// One port of a task. Only `name` and `kind` are required.
#[repr(C)]
pub struct rw_port {
    pub name: *const c_char,
    /// For a list, the kind of its elements.
    pub kind: rw_kind,
    pub direction: rw_direction,
    pub is_list: bool,
    /// A tree may leave it out. An input then reads as unset, and an output is dropped.
    pub is_optional: bool,
    /// The names of an `RW_ENUM` or `RW_ENUM_WITH`.
    pub variants: *const *const c_char,
    pub variant_count: usize,
    /// The value of an input that a tree leaves out.
    pub default_value: rw_value,
    /// The key to use if a tree leaves the port out and has such a key.
    pub default_key: *const c_char,
    /// For `ronwood nodes`.
    pub doc: *const c_char,
    /// The least that an input of `RW_INT`s can be. If this and `max` are both 0, it has no range.
    pub min: i64,
    /// The greatest. The task never sees a value outside the range.
    pub max: i64,
}

// SAFETY: it is `repr(C)`, and holds only pointers, numbers and bools.
unsafe impl Desc for rw_port {}

/// How a call reads and writes one port.
pub(crate) struct PortAccess {
    pub input: Option<In<Value>>,
    pub output: Option<Out<Value>>,
}

impl rw_port {
    /// # Safety
    ///
    /// The contract.
    pub(crate) unsafe fn add_to(&self, signature: &mut Signature) -> Result<PortAccess> {
        // SAFETY: the contract.
        let (name, doc, key, default, variants) = unsafe {
            let variants = array(self.variants, self.variant_count, "variants")?.iter();
            (
                text(self.name, "name")?,
                optional_text(self.doc, "doc")?,
                optional_text(self.default_key, "default_key")?,
                self.default_value.read()?,
                variants.map(|&name| text(name, "variants[]")).collect::<Result<Vec<_>>>()?,
            )
        };
        let ty = match self.kind {
            RW_BOOL => Type::Bool,
            RW_INT => Type::Int,
            RW_FLOAT => Type::Float,
            RW_TEXT => Type::Text,
            RW_VEC3 => Type::Vec3,
            RW_ENTITY => Type::Entity,
            RW_PLACE => Type::Place,
            RW_ENUM => Type::Enum(Variants::new(variants)),
            RW_ENUM_WITH => Type::EnumWith(Variants::new(variants)),
            other => return Err(out_of_range("kind", other, "rw_kind of a port")),
        };
        let ty = if self.is_list { Type::List(Box::new(ty)) } else { ty };
        let mut port = Port::new(name).with_type(ty).with_doc(doc.unwrap_or_default());
        if let Some(key) = key {
            port = port.with_key(key);
        }
        if default.is_set() {
            port = port.with_default(default);
        }
        if (self.min, self.max) != (0, 0) {
            port = port.with_range(self.min..=self.max);
        }
        if self.is_optional {
            port = port.optional();
        }
        match self.direction {
            RW_IN => Ok(PortAccess { input: Some(signature.input(port)), output: None }),
            RW_OUT => Ok(PortAccess { input: None, output: Some(signature.output(port)) }),
            RW_IN_OUT => {
                let (input, output) = signature.in_out(port);
                Ok(PortAccess { input: Some(input), output: Some(output) })
            }
            other => Err(out_of_range("direction", other, "rw_direction")),
        }
    }
}
