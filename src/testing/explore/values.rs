//! Drawing the value of an input or of a task's output.

use super::random::Random;
use super::survey::{Comparison, Survey};
use crate::engine::AgentView;
use crate::expr::{KeyId, Scope};
use crate::testing::input::Domain;
use crate::value::{Entity, Type, Value};

pub(super) struct Values<'a> {
    pub random: &'a mut Random,
    pub survey: &'a Survey<'a>,
    pub agent: AgentView<'a>,
    /// Whether to try what the tree names and compares.
    pub is_guided: bool,
}

impl Values<'_> {
    /// `key` is where the value goes, if that is known.
    pub(super) fn draw(&mut self, ty: &Type, domain: &Domain, key: Option<KeyId>) -> Value {
        match domain {
            Domain::OneOf(values) => self.random.pick(values).cloned().unwrap_or_default(),
            Domain::Range(Value::Vec3(min), Value::Vec3(max)) => {
                let point = if let Value::Vec3(it) = self.point() { it } else { *min };
                Value::Vec3([0, 1, 2].map(|axis| {
                    if self.guides(50) && (min[axis]..=max[axis]).contains(&point[axis]) {
                        return point[axis];
                    }
                    let range = Domain::Range(min[axis].into(), max[axis].into());
                    self.draw(&Type::Float, &range, None).number().unwrap_or(min[axis])
                }))
            }
            Domain::Range(min, max) if self.guides(15) => {
                if self.random.percent(50) { min } else { max }.clone()
            }
            Domain::Range(min, max) => {
                let boundary = self.guides(70).then(|| self.boundary_number(ty, key)).flatten();
                let boundary = boundary.filter(|number| is_between(number, min, max));
                boundary.unwrap_or_else(|| self.between(min, max))
            }
            Domain::Any => self.any(ty, key),
        }
    }

    fn guides(&mut self, percent: u64) -> bool {
        self.is_guided && self.random.percent(percent)
    }

    fn between(&mut self, min: &Value, max: &Value) -> Value {
        if let (&Value::Int(min), &Value::Int(max)) = (min, max) {
            return Value::Int(min.wrapping_add_unsigned(self.random.up_to(max.abs_diff(min))));
        }
        let [min, max] = [min, max].map(|end| wide(end).unwrap_or(0.0));
        Value::Float((min + (max - min) * self.random.unit()).clamp(min, max) as f32)
    }

    /// Never unset.
    fn any(&mut self, ty: &Type, key: Option<KeyId>) -> Value {
        let known = match ty {
            Type::Int | Type::Float if self.guides(70) => self.boundary_number(ty, key),
            Type::Text | Type::Entity | Type::List(_) if self.guides(50) => self.known(ty),
            _ => None,
        };
        known.filter(|value| ty.fits(value)).unwrap_or_else(|| match ty {
            Type::Bool => Value::Bool(self.random.percent(50)),
            Type::Int => Value::Int(self.whole()),
            Type::Float => {
                let fraction = if self.random.percent(50) { self.random.unit() } else { 0.0 };
                Value::Float((self.whole() as f64 + fraction) as f32)
            }
            Type::Text => ["", "a", "b"][self.random.up_to(2) as usize].into(),
            Type::Vec3 | Type::Place => self.point(),
            Type::Entity => Value::Entity(Entity(self.random.up_to(3))),
            Type::Enum(all) | Type::EnumWith(all) => {
                self.random.pick(all.names()).cloned().map(Value::Enum).unwrap_or_default()
            }
            Type::List(element) => {
                let bits = if self.random.percent(90) { 2 } else { 5 };
                let length = self.random.magnitude(bits);
                Value::List((0..length).map(|_| self.any(element, None)).collect())
            }
        })
    }

    fn whole(&mut self) -> i64 {
        let bits = if self.random.percent(90) { 8 } else { 63 };
        let size = self.random.magnitude(bits) as i64;
        if self.random.percent(25) { -size } else { size }
    }

    /// A known point, one that is some way from it along an axis, or any.
    fn point(&mut self) -> Value {
        let known = self.guides(60).then(|| self.known(&Type::Vec3)).flatten();
        let mut point = if let Some(Value::Vec3(known)) = known { known } else { [0.0; 3] };
        let moved = known.is_some().then(|| self.random.up_to(4) as usize);
        for (_, part) in (0..).zip(&mut point).filter(|it| moved.is_none_or(|axis| axis == it.0)) {
            let sum = *part + self.any(&Type::Float, None).number().unwrap_or(0.0);
            *part = if sum.is_finite() { sum } else { *part };
        }
        Value::Vec3(point)
    }

    /// A constant of the files, or what some key holds now. It is of the kind of `ty`.
    fn known(&mut self, ty: &Type) -> Option<Value> {
        if self.random.percent(60) {
            return self.random.pick(self.survey.constants.like(ty)).cloned();
        }
        let keys = &self.survey.file.tree.model().keys;
        let key =
            (0..8).filter_map(|_| self.random.index(keys.len())).find(|&it| keys[it].ty == *ty)?;
        Some(self.agent.key(key as KeyId)).filter(Value::is_set)
    }

    /// A number at which a comparison turns, a known one, or a neighbour of either.
    fn boundary_number(&mut self, ty: &Type, key: Option<KeyId>) -> Option<Value> {
        let turning = self.random.percent(60).then(|| self.turning_point(key)).flatten();
        let number = turning.or_else(|| self.known(ty))?;
        let step = [0, 0, -1, 1][self.random.up_to(3) as usize];
        if *ty == Type::Int {
            let whole =
                if let Value::Int(it) = number { it } else { wide(&number)?.round() as i64 };
            return Some(Value::Int(whole.saturating_add(step)));
        }
        let number = number.number()?;
        let number = match (step, self.random.percent(50)) {
            (-1, true) => number.next_down(),
            (1, true) => number.next_up(),
            _ => number + step as f32,
        };
        number.is_finite().then_some(Value::Float(number))
    }

    /// Mostly for a comparison that reads `key`. Another will do too: the tree may copy the value.
    fn turning_point(&mut self, key: Option<KeyId>) -> Option<Value> {
        let all = &self.survey.comparisons;
        let own: Vec<_> =
            all.iter().filter(|it| key.is_some_and(|key| it.keys.contains(&key))).collect();
        match self.random.pick(&own).zip(key) {
            Some((comparison, key)) if self.random.percent(80) => self.solve(comparison, key),
            _ => {
                let comparison = self.random.pick(all)?;
                let key = *self.random.pick(&comparison.keys)?;
                self.solve(comparison, key)
            }
        }
    }

    /// The value of `key` that makes the two sides equal, or nearly, by the secant method.
    fn solve(&mut self, comparison: &Comparison, key: KeyId) -> Option<Value> {
        let is_whole = self.survey.file.tree.model().keys[key as usize].ty == Type::Int;
        let narrow =
            |x: f64| if is_whole { Value::Int(x.round() as i64) } else { (x as f32).into() };
        let agent = self.agent;
        let sample = |x: f64| {
            let value = x
                .is_finite()
                .then(|| narrow(x))
                .filter(|it| wide(it).is_some_and(f64::is_finite))?;
            Some((wide(&value)?, comparison.gap(&Supposing { agent, key, value })?))
        };
        // Of several solutions, one near the present value tends to keep other conditions true.
        let present = wide(&agent.key(key)).filter(|_| self.random.percent(40));
        let start = present.unwrap_or_else(|| self.random.magnitude(8) as f64);
        let (mut old, mut new) =
            (sample(start)?, sample(start + 1.0 + self.random.magnitude(6) as f64)?);
        for _ in 0..24 {
            if new.1 == 0.0 || new.1 == old.1 {
                break;
            }
            (old, new) = (new, sample(new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1))?);
        }
        Some(narrow(new.0))
    }
}

/// An agent with another value in one key.
struct Supposing<'a> {
    agent: AgentView<'a>,
    key: KeyId,
    value: Value,
}

impl Scope for Supposing<'_> {
    fn key(&self, key: KeyId) -> Value {
        if key == self.key { self.value.clone() } else { self.agent.key(key) }
    }

    fn entity(&self) -> Entity {
        self.agent.entity()
    }
}

fn wide(number: &Value) -> Option<f64> {
    match *number {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number.into()),
        _ => None,
    }
}

/// For numbers and points of one type.
pub(super) fn is_between(value: &Value, min: &Value, max: &Value) -> bool {
    match (value, min, max) {
        (Value::Int(value), Value::Int(min), Value::Int(max)) => (min..=max).contains(&value),
        (Value::Float(value), Value::Float(min), Value::Float(max)) => (min..=max).contains(&value),
        (Value::Vec3(value), Value::Vec3(min), Value::Vec3(max)) => {
            (0..3).all(|axis| (min[axis]..=max[axis]).contains(&value[axis]))
        }
        _ => false,
    }
}
