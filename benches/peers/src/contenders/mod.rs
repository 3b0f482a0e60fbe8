//! Each runtime's form of the shared workloads.

#[cfg(feature = "peers")]
mod behave;
#[cfg(feature = "peers")]
mod bonsai;
#[cfg(feature = "peers")]
mod conditions;
pub mod guard;
#[cfg(feature = "peers")]
mod lite;
mod plain;

use crate::workloads::{Contender, asleep, crowd, traverse};

pub const RONWOOD: &str = "ronwood";
pub const BONSAI: &str = "bonsai-bt";
pub const MATCH: &str = "match";
pub const LISTS: &str = "lists";

/// A runtime's name, and how to set it up.
pub type Entry = (&'static str, fn() -> Box<dyn Contender>);

/// How a peer's running task is interrupted in `crowd`.
#[cfg(feature = "peers")]
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// By composites that start from their first child on every tick.
    Reactive,
    /// By the game, when it writes a key. The composites are ordinary ones.
    ByHand,
}

/// Lists a workload's entries: ours, the peers' if they are built, and the hand-written ones.
macro_rules! entries {
    ($ours:expr, [$($name:expr => $peer:expr,)+], [$($own:expr => $plain:expr),+]) => {
        &[
            (RONWOOD, || Box::new($ours)),
            $(#[cfg(feature = "peers")] ($name, || Box::new($peer)),)+
            $(($own, || Box::new($plain)),)+
        ]
    };
}

pub const TRAVERSE: &[Entry] = entries!(
    traverse::Ronwood::new(),
    [
        BONSAI => bonsai::Traverse::new(),
        "bevy_behave" => behave::Traverse::new(),
        "behavior-tree-lite" => lite::Traverse::new(),
    ],
    [MATCH => plain::Traverse::new()]
);

pub const CROWD: &[Entry] = entries!(
    crowd::Ronwood::new(),
    [
        BONSAI => bonsai::Crowd::new(Form::Reactive),
        "bonsai-bt-by-hand" => bonsai::Crowd::new(Form::ByHand),
        "bevy_behave" => behave::Crowd::new(),
        "behavior-tree-lite" => lite::Crowd::new(Form::Reactive),
        "behavior-tree-lite-by-hand" => lite::Crowd::new(Form::ByHand),
    ],
    [MATCH => plain::Crowd::new(), LISTS => plain::Lists::new()]
);

pub const ASLEEP: &[Entry] = entries!(
    asleep::Ronwood::new(),
    [
        BONSAI => bonsai::Asleep::new(),
        "bevy_behave" => behave::Asleep::new(),
        "behavior-tree-lite" => lite::Asleep::new(),
    ],
    [MATCH => plain::Asleep::new()]
);

const BRANCHES: u8 = 6;

/// The condition of a branch of `crowd.ron`.
#[inline]
fn is_open(branch: u8, &[alert, health, stamina, ammo, morale, light]: &[i32; 6]) -> bool {
    match branch {
        0 => alert > 4 && health > 10 && stamina > 5,
        1 => ammo > 0 && alert > 3 && health > 30,
        2 => stamina > 20 && morale > 10 && alert > 2,
        3 => alert > 1 && morale > 5 && light > 3,
        4 => light > 1 && alert > 0 && health > 5,
        _ => health > 0 && stamina > 0 && alert > -1,
    }
}

/// Calls a branch's task, for runtimes that hand the game an action to match on.
#[inline]
fn act(effects: &mut crowd::Effects, branch: u8, agent: usize) {
    let agent = agent as u64;
    match branch {
        0 => effects.act::<0>(agent),
        1 => effects.act::<1>(agent),
        2 => effects.act::<2>(agent),
        3 => effects.act::<3>(agent),
        4 => effects.act::<4>(agent),
        5 => effects.act::<5>(agent),
        _ => {}
    }
}
