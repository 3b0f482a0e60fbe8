//! What the columns of the [table of nodes](super::table) can say.

use super::Tag;
use crate::expr::Expr;
use crate::value::{Type, Value};

/// Which of a node's children can be running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Children {
    Leaf,
    /// The one at this index. Any others are instant, and run when it does not.
    Main(usize),
    /// The one at this index. The others are instant, and run while it does.
    MainBesideOthers(usize),
    /// One, known by its position. The one at this index gives the result.
    MainOrOther(usize),
    /// The second, or else the first while the second is set aside.
    MainOrMeanwhile,
    /// Its only one, round after round.
    Repeated,
    /// The first until it has succeeded, and from then on the second.
    FirstThenSecond,
    /// One, known by its position.
    OneByPosition,
    /// One. If an edit removes it, the next takes its place.
    OneInTurn,
    /// As `OneInTurn`, and an earlier one takes over when its gate opens.
    OneByPriority,
    /// As `OneInTurn`, and the earlier ones are ticked again while it runs.
    OneAfterRetries,
    /// One. If an edit removes it, the node starts afresh.
    OneByScore,
    All,
    /// All that have not ended yet.
    AllUntilEnded,
}

impl Children {
    /// Whether the node keeps the index of its running child.
    pub(crate) fn has_cursor(self) -> bool {
        use Children::*;
        matches!(self, MainOrOther(_) | MainOrMeanwhile | OneByPosition)
            || matches!(self, OneInTurn | OneByPriority | OneAfterRetries | OneByScore)
    }

    /// Whether one child can be ticked while another is running.
    pub(crate) fn overlap(self) -> bool {
        use Children::*;
        matches!(
            self,
            MainBesideOthers(_) | MainOrMeanwhile | OneAfterRetries | All | AllUntilEnded
        )
    }

    /// Whether a child's position says what it is for, so that an edit cannot move it.
    pub(crate) fn have_fixed_roles(self) -> bool {
        use Children::*;
        self.main().is_some() || matches!(self, FirstThenSecond | OneByPosition)
    }

    /// The child that gives a decorator its result.
    pub fn main(self) -> Option<usize> {
        match self {
            Self::Main(index) | Self::MainBesideOthers(index) | Self::MainOrOther(index) => {
                Some(index)
            }
            Self::MainOrMeanwhile => Some(1),
            Self::Repeated => Some(0),
            _ => None,
        }
    }
}

/// When a node's opening conditions show that it would fail straight away.
#[derive(Clone, Copy, Debug)]
pub enum Gate<'a> {
    Open,
    Closed,
    /// That of the child at this index.
    Child(usize),
    /// Several: those of all its children.
    Children,
    /// That of the first child until it has succeeded, and then that of the second.
    FirstThenSecond,
    /// Closed while this is false. Otherwise its child's, if it has one.
    Condition(&'a Expr),
    /// Closed while its timer runs. Otherwise its child's.
    Cooling,
    /// Its child's, and while that is open, each change of this opens it anew.
    Change(&'a Expr),
}

/// What a running node looks at again, and so what wakes its agent. Its children's are their own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Watches<'a> {
    Nothing,
    Arguments,
    ArgumentsAndGates,
    /// This alone, which it does not read in its first tick.
    FromSecondTick(&'a Expr),
    /// This alone, and only until its element is granted.
    UntilGranted(&'a Expr),
}

/// What a node keeps when it is not running.
#[derive(Clone, Copy, Debug)]
pub enum Remembers<'a> {
    Nothing,
    /// The child that it had got to. A subtree forgets it along with its keys.
    Place,
    /// That its child has succeeded. A subtree forgets it along with its keys.
    Success,
    /// When its cooling ends, in a timer that it shares with others of its tag.
    Timer(Option<&'a Tag>),
    /// The last value of this.
    Value(&'a Expr),
}

/// What a node keeps while it runs, in words of 64 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeState {
    Words(&'static [Word]),
    NumberPerChild,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Number,
    /// On another clock, it is as far ahead as it was.
    Deadline,
    /// On another clock, it is as far behind as it was, but not before zero.
    PastTime,
    /// On another clock, it is as far behind as it was. Before zero it wraps round.
    Origin,
}

impl NodeState {
    pub(crate) const NONE: Self = Self::Words(&[]);

    /// `words`, of which the last is there only for an option that is given. Snapshots from before
    /// the option have no word for it.
    pub(super) fn with_option(words: &'static [Word], option: &Option<Expr>) -> Self {
        Self::Words(&words[..words.len() - usize::from(option.is_none())])
    }

    pub(crate) fn len(self, children: usize) -> usize {
        if let Self::Words(words) = self { words.len() } else { children }
    }

    pub(crate) fn word(self, index: usize) -> Word {
        if let Self::Words(words) = self { words[index] } else { Word::Number }
    }
}

/// What becomes of a running node when a reload has changed its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OnEdit<'a> {
    Restart,
    /// It reads them afresh, or has no more use for them.
    RunOn,
    /// As `RunOn`, unless this one has changed.
    RunOnWithSame(&'a Expr),
}

/// How a node can end. Whatever depends on a key or a task may go either way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Endings {
    pub succeeds: bool,
    pub fails: bool,
}

/// How a node's children can end.
#[derive(Clone, Copy)]
pub(crate) struct ChildEndings<'a> {
    pub all: &'a [Endings],
    /// Those of a decorator's main child.
    pub main: Endings,
}

/// The children that can never be reached, each with its index and the reason.
pub(crate) type Unreached = Vec<(usize, &'static str)>;

pub(super) const fn ends(succeeds: bool, fails: bool) -> Endings {
    Endings { succeeds, fails }
}

impl ChildEndings<'_> {
    pub(super) fn any_succeeds(self) -> bool {
        self.all.iter().any(|child| child.succeeds)
    }

    pub(super) fn any_fails(self) -> bool {
        self.all.iter().any(|child| child.fails)
    }

    pub(super) fn main_ends(self) -> bool {
        self.main.succeeds || self.main.fails
    }

    /// Whether there is a child at `index` that can end.
    pub(super) fn ends(self, index: usize) -> bool {
        self.all.get(index).is_some_and(|child| child.succeeds || child.fails)
    }

    pub(super) fn as_sequence(self) -> Endings {
        ends(self.all.iter().all(|child| child.succeeds), self.any_fails())
    }

    pub(super) fn as_selector(self) -> Endings {
        ends(self.any_succeeds(), self.all.iter().all(|child| child.fails))
    }

    /// For one of two children, where a missing second one succeeds.
    pub(super) fn as_either(self) -> Endings {
        ends(self.any_succeeds() || self.all.len() == 1, self.any_fails())
    }

    pub(super) fn unreached_in_sequence(self) -> Unreached {
        let stop = self.all.iter().position(|child| !child.succeeds);
        stop.map(|index| (index + 1, "the node before it never succeeds")).into_iter().collect()
    }

    pub(super) fn unreached_in_selector(self) -> Unreached {
        let stop = self.all.iter().position(|child| !child.fails);
        stop.map(|index| (index + 1, "the node before it never fails")).into_iter().collect()
    }
}

pub(super) fn unreached_if(is_so: bool, child: usize, reason: &'static str) -> Unreached {
    is_so.then_some((child, reason)).into_iter().collect()
}

pub(super) fn unreached_without_rounds(count: &Option<Expr>) -> Unreached {
    let is_zero = count.as_ref().and_then(Expr::as_constant) == Some(&Value::Int(0));
    unreached_if(is_zero, 0, "the loop has no rounds")
}

pub(super) fn unreached_without_weight(weights: &Option<Expr>) -> Unreached {
    let Some(Value::List(weights)) = weights.as_ref().and_then(Expr::as_constant) else {
        return Vec::new();
    };
    let zeros = weights.iter().enumerate().filter(|(_, weight)| weight.number() == Some(0.0));
    zeros.map(|(index, _)| (index, "its weight is 0")).collect()
}

pub(super) fn unreached_default(value: &Expr, cases: &[Value]) -> Unreached {
    let is_exhaustive = match value.ty() {
        Type::Enum(all) => cases.len() == all.names().len(),
        ty => *ty == Type::Bool && cases.len() == 2,
    };
    unreached_if(is_exhaustive, cases.len(), "every value has a case of its own")
}

pub(crate) fn always(cond: &Expr) -> bool {
    cond.as_constant() == Some(&Value::Bool(true))
}

pub(crate) fn never(cond: &Expr) -> bool {
    cond.as_constant().is_some() && !always(cond)
}
