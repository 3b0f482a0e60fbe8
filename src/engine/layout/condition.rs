//! Conditions in a form that tests an agent's bytes directly. Most conditions compare a key with
//! a constant, and need no `Value`.

use super::memory::{INLINE, INLINE_BYTES, KeyStore, Memory, Slot, SlotKind, chunk, outside};
use crate::expr::{Comparison, Expr, Function, Scope, Term};
use crate::value::Value;

/// Tests the bits at an offset against a range. The range wraps, so one form
/// serves `Bool`, `has`, enums and every comparison of an `Int` with a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RangeTest {
    at: u32,
    /// Which of the eight bytes there are the value's.
    bits: u64,
    low: u64,
    span: u64,
}

impl RangeTest {
    /// It reads this many bytes whatever the key's size. A block has more than that after its keys.
    const REACH: u32 = 8;

    /// Whether the byte at `at` is `value`.
    fn equal(at: u32, value: u8) -> Self {
        let early = (at + Self::REACH).saturating_sub(INLINE + INLINE_BYTES as u32);
        let (bits, low) = (0xff << (8 * early), u64::from(value) << (8 * early));
        Self { at: at - early, bits, low, span: 0 }
    }

    /// The range is never everything, so its complement is a range too.
    fn negated(self) -> Self {
        Self { low: self.low.wrapping_add(self.span).wrapping_add(1), span: !self.span - 1, ..self }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, memory: &Memory) -> bool {
        let bytes = chunk(&memory.bytes, self.at).unwrap_or_else(|| {
            // This keeps it a branch, which costs less than choosing between two addresses.
            std::hint::cold_path();
            chunk(&memory.inline, self.at ^ INLINE).unwrap_or_else(|| outside())
        });
        (u64::from_le_bytes(*bytes) & self.bits).wrapping_sub(self.low) <= self.span
    }
}

/// The numbers named `at`, `left` and `right` are offsets into an agent's memory.
#[derive(Clone, Debug)]
pub(crate) enum CompiledCondition {
    RangeTest(RangeTest),
    Ints { left: u32, op: Comparison, right: u32 },
    Float { at: u32, op: Comparison, value: f32 },
    All(Box<[CompiledCondition]>),
    Any(Box<[CompiledCondition]>),
    General(Expr),
}

impl CompiledCondition {
    pub(crate) fn new(expr: &Expr, slots: &[Slot]) -> Self {
        Self::direct(expr, slots).unwrap_or_else(|| Self::General(expr.clone()))
    }

    fn direct(expr: &Expr, slots: &[Slot]) -> Option<Self> {
        let slot = |expr: &Expr| match *expr.term() {
            Term::Key(key) => Some(&slots[key as usize]),
            _ => None,
        };
        let nonzero = |slot: &Slot| Self::RangeTest(RangeTest::equal(slot.at, 0).negated());
        let each = |all: &[Expr]| all.iter().map(|expr| Self::new(expr, slots)).collect();
        match expr.term() {
            Term::Key(_) => Some(nonzero(slot(expr)?)),
            Term::Call(Function::Has, only) => {
                let slot =
                    slot(only.first()?).filter(|slot| matches!(slot.kind, SlotKind::Tagged))?;
                Some(nonzero(slot))
            }
            // Only what is never undefined can be turned round.
            Term::Not(only) => match Self::direct(only, slots)? {
                Self::RangeTest(test) => Some(Self::RangeTest(test.negated())),
                _ => None,
            },
            Term::All(all) => Some(Self::All(each(all))),
            Term::Any(all) => Some(Self::Any(each(all))),
            &Term::Compare(op, ref left, ref right) => match (slot(left)?, slot(right)) {
                (left, None) => Self::with_constant(left, op, right.as_constant()?),
                (
                    &Slot { kind: SlotKind::Int, at: left },
                    Some(&Slot { kind: SlotKind::Int, at: right }),
                ) => Some(Self::Ints { left, op, right }),
                _ => None,
            },
            _ => None,
        }
    }

    fn with_constant(&Slot { ref kind, at }: &Slot, op: Comparison, value: &Value) -> Option<Self> {
        match (kind, value) {
            (SlotKind::Int, &Value::Int(value)) => {
                // With the least or the greatest `Int`, a range could be empty or everything.
                let (below, above) = (value.checked_sub(1)?, value.checked_add(1)?);
                let (low, high) = match op {
                    Comparison::Less => (i64::MIN, below),
                    Comparison::LessOrEqual => (i64::MIN, value),
                    Comparison::Greater => (above, i64::MAX),
                    Comparison::GreaterOrEqual => (value, i64::MAX),
                    Comparison::Equal => (value, value),
                    Comparison::NotEqual => (above, below),
                };
                Some(Self::RangeTest(RangeTest {
                    at,
                    bits: !0,
                    low: low as u64,
                    span: high.wrapping_sub(low) as u64,
                }))
            }
            (SlotKind::Float, &Value::Float(value)) => Some(Self::Float { at, op, value }),
            (SlotKind::Enum(all), Value::Enum(name)) => {
                let equal = RangeTest::equal(at, all.index_of(name)? as u8);
                Some(Self::RangeTest(if op == Comparison::Equal { equal } else { equal.negated() }))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn as_range_test(&self) -> Option<&RangeTest> {
        if let Self::RangeTest(test) = self { Some(test) } else { None }
    }

    pub(crate) fn holds(&self, scope: &KeyStore<'_>) -> bool {
        let memory = scope.memory;
        let part = |part: &Self| {
            part.as_range_test().map_or_else(|| part.holds(scope), |test| test.holds(memory))
        };
        match self {
            Self::RangeTest(test) => test.holds(memory),
            &Self::Ints { left, op, right } => op.test(memory.key_i64(left), memory.key_i64(right)),
            &Self::Float { at, op, value } => op.test(memory.key_f32(at), value),
            Self::All(all) => all.iter().all(part),
            Self::Any(all) => all.iter().any(part),
            Self::General(expr) => scope.holds(expr),
        }
    }
}
