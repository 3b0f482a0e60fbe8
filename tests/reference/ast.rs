//! Trees and expressions as the tests see them. Only `Value`, a plain container, is the crate's.

use ronwood::{Direction, List, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty {
    Bool,
    Int,
    Float,
    Text,
    Vec3,
    Entity,
    Place,
    Enum(&'static [&'static str]),
    List(&'static Ty),
}

pub const MOOD: Ty = Ty::Enum(&["Calm", "Wary", "Angry"]);
pub const GEAR: Ty = Ty::Enum(&["Low", "High"]);

#[derive(Clone, Debug)]
pub enum Expr {
    Literal(Value),
    /// A key, a parameter, `self` or `event`.
    Name(String),
    Count(String),
    /// An `Int` where a `Float` is wanted. It has no spelling.
    Widen(Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Axis(Box<Expr>, usize),
    /// The second operand of `filter` and `rank` is the name [`ELEMENT`].
    Call(&'static str, Vec<Expr>),
    List(Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
}

/// What every `filter` and `rank` calls its element.
pub const ELEMENT: &str = "it";

/// What a port or a parameter is given.
#[derive(Clone, Debug)]
pub enum Argument {
    LeftOut,
    Value(Expr),
    Key(String),
}

/// A node without its children, which come in the order of its arguments.
#[derive(Clone, Debug)]
pub enum Op {
    Sequence,
    Selector,
    MemorySequence,
    Priority,
    ReactiveSequence {
        halt_first: Option<Expr>,
    },
    ReactiveSelector {
        halt_first: Option<Expr>,
    },
    Parallel {
        need: Option<Expr>,
    },
    Race,
    If {
        cond: Expr,
    },
    /// A child beyond the cases is the default.
    Switch {
        value: Expr,
        cases: Vec<Value>,
    },
    RandomSelector {
        weights: Option<Expr>,
    },
    Utility {
        scores: Vec<Expr>,
        margin: Option<Expr>,
    },
    When {
        cond: Expr,
        until: Option<Expr>,
    },
    Commit,
    Watch {
        value: Expr,
    },
    Invert,
    AlwaysSucceed,
    AlwaysFail,
    Repeat {
        times: Option<Expr>,
    },
    Retry {
        attempts: Option<Expr>,
    },
    Forever,
    ForEach {
        list: Expr,
        item: String,
    },
    Each {
        list: Expr,
        item: String,
    },
    Timeout {
        seconds: Expr,
        grace: Option<Expr>,
    },
    Cooldown {
        seconds: Expr,
        on_halt: Option<Expr>,
        tag: Option<&'static str>,
        on_failure: Option<Expr>,
    },
    Once,
    Service {
        every: Expr,
        steady: Option<Expr>,
    },
    Finally,
    Outro,
    Pause {
        cond: Expr,
    },
    Drift {
        key: String,
        rate: Expr,
        min: Expr,
        max: Expr,
    },
    Claim {
        pool: Expr,
        from: Expr,
        item: Option<String>,
        everyone: Option<Expr>,
    },
    Branch {
        index: usize,
    },
    /// Runs the node that the caller gave for this one of the file's `node_params`.
    Given {
        index: usize,
    },
    /// Its children are the nodes that it gives.
    Subtree {
        file: usize,
        with: Vec<Argument>,
    },
    Success,
    Failure,
    Idle,
    Yield,
    Wait {
        seconds: Expr,
        jitter: Option<Expr>,
    },
    WaitUntil {
        cond: Expr,
    },
    Check {
        cond: Expr,
    },
    Chance {
        probability: Expr,
    },
    Set {
        key: String,
        value: Expr,
    },
    Roll {
        key: String,
        min: Expr,
        max: Expr,
    },
    Clear {
        key: String,
    },
    Push {
        list: String,
        value: Expr,
    },
    Remove {
        list: String,
        value: Expr,
    },
    Emit {
        name: &'static str,
        value: Option<Expr>,
    },
    Tell {
        event: String,
        payload: Option<Expr>,
        to: Option<Expr>,
    },
    Log {
        key: String,
    },
    Task {
        task: usize,
        arguments: Vec<Argument>,
    },
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub ty: Ty,
    pub initial: Option<Value>,
    /// Declares an enum's variants backwards, which leaves it the same type.
    pub reversed: bool,
    pub shared: bool,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub direction: Direction,
    pub ty: Ty,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: String,
    pub payload: Option<Ty>,
    pub run: Node,
}

#[derive(Clone, Debug)]
pub struct File {
    pub params: Vec<Param>,
    /// Whether each `Node` parameter must be instant.
    pub node_params: Vec<bool>,
    pub keys: Vec<Key>,
    pub events: Vec<Event>,
    pub branches: Vec<Node>,
    pub root: Node,
}

/// How much of the language a program, its spellings and its edits use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vocabulary {
    /// No pauses, exits, drifts or groups, and none of the rarer nodes, options and functions.
    Basic,
    Full,
}

/// A tree file and the files that it calls.
#[derive(Clone, Debug)]
pub struct Program {
    pub main: File,
    pub parts: Vec<File>,
    pub vocabulary: Vocabulary,
}

impl Op {
    /// The variant's name, which is the node's.
    pub fn name(&self) -> String {
        format!("{self:?}").chars().take_while(char::is_ascii_alphabetic).collect()
    }

    pub fn over(self, children: impl Into<Vec<Node>>) -> Node {
        Node { op: self, children: children.into() }
    }

    pub fn leaf(self) -> Node {
        self.over([])
    }
}

impl Program {
    pub fn shared_keys(&self) -> Vec<&str> {
        self.main.keys.iter().filter(|key| key.shared).map(|key| key.name.as_str()).collect()
    }

    /// The keys that the game can see.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.main.keys.iter().map(|key| key.name.as_str())
    }
}

impl Key {
    pub fn plain(name: &str, ty: Ty) -> Self {
        Self { name: name.to_owned(), ty, initial: None, reversed: false, shared: false }
    }

    /// What `Clear` writes.
    pub fn cleared(&self) -> Value {
        match self.ty {
            Ty::Bool => Value::Bool(false),
            Ty::Int => Value::Int(0),
            Ty::Float => Value::Float(0.0),
            Ty::Text => "".into(),
            Ty::Vec3 | Ty::Entity | Ty::Place => Value::Unset,
            Ty::Enum(all) => Value::Enum(all[if self.reversed { all.len() - 1 } else { 0 }].into()),
            Ty::List(_) => Value::List(List::default()),
        }
    }

    pub fn first_value(&self) -> Value {
        self.initial.clone().unwrap_or_else(|| self.cleared())
    }
}
