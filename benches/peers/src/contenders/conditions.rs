//! `traverse.ron` and `crowd.ron`, for the peers to build. Their keys are a plain array, which is
//! faster than any library's blackboard.

use super::BRANCHES;
use crate::workloads::traverse;

/// A leaf of `traverse`.
#[derive(Clone, Copy)]
pub enum Condition {
    Above(u8, i32),
    Equals(u8, i32),
}

impl Condition {
    #[inline]
    pub fn holds(self, keys: &[i32]) -> bool {
        match self {
            Self::Above(key, value) => keys[usize::from(key)] > value,
            Self::Equals(key, value) => keys[usize::from(key)] == value,
        }
    }
}

pub const PULSE: usize = 6;
pub const ALERT: usize = 0;

pub fn traverse_keys(agent: usize) -> [i32; 7] {
    let [a, b, c, d, e, f] = traverse::steady_keys(agent);
    [a, b, c, d, e, f, 0]
}

/// The root's three selectors, built from the leaves up.
pub fn traverse_tree<N>(
    selector: impl Fn(Vec<N>) -> N,
    sequence: impl Fn(Vec<N>) -> N,
    leaf: impl Fn(Condition) -> N,
) -> Vec<N> {
    let row = |row: i32| {
        let steady = (0..6).map(|key| Condition::Above(key, row + i32::from(key)));
        sequence(steady.chain([Condition::Equals(PULSE as u8, -1 - row)]).map(&leaf).collect())
    };
    (0..3).map(|group| selector((group * 4..group * 4 + 4).map(row).collect())).collect()
}

/// A leaf of `crowd`: the whole condition of the branch with this number.
#[derive(Clone, Copy)]
pub struct IsOpen(pub u8);

/// The root's six branches.
pub fn crowd_tree<N>(
    sequence: impl Fn(Vec<N>) -> N,
    leaf: impl Fn(IsOpen) -> N,
    task: impl Fn(u8) -> N,
) -> Vec<N> {
    (0..BRANCHES).map(|branch| sequence(vec![leaf(IsOpen(branch)), task(branch)])).collect()
}
