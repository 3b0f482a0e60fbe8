//! Lays out an agent's memory for a tree, and works out which keys each node watches.
//!
//! An agent's block holds, in order: a flag byte for each node; a "written" bit for each key; the
//! keys that are not inline; what nodes remember between runs; the state of running nodes, in which
//! children that never run together share their part; and its random streams.

use super::condition::{CompiledCondition, RangeTest};
use super::cooldowns::Cooldowns;
use super::keys::{self, WrittenBit};
use super::memory::{Memory, Slot, SlotKind};
use crate::engine::RandomStreams;
use crate::expr::{Expr, KeyId};
use crate::model::{Children, Gate, Model, NodeId, Op, Remembers, TaskCall, Watches};
use crate::value::{List, Value};

/// A set of keys. Key `k` is bit `k % 63`, so with more keys than that a node is sometimes
/// re-checked without need, which is harmless.
pub(crate) type KeyMask = u64;

/// The bit for what nodes remember: cooldowns, `Once` and `MemorySequence`.
pub(crate) const REMEMBERED: KeyMask = 1 << 63;

pub(crate) fn key_bit(key: KeyId) -> KeyMask {
    1 << (key % 63)
}

/// The bits of a node's flag byte. Snapshots store them.
pub(crate) mod flag {
    pub(crate) const RUNNING: u8 = 1;
    /// The gate that ends at this node was open when it was last noted.
    pub(crate) const OPEN: u8 = 2;
    /// A `Once` whose child has succeeded.
    pub(crate) const DONE: u8 = 4;
    /// Set by a `Parallel`, `Utility` or `RandomSelector` on a child that has ended.
    pub(crate) const SUCCEEDED: u8 = 8;
    pub(crate) const FAILED: u8 = 16;
    /// A reactive node whose earlier children did nothing when they last ran.
    pub(crate) const QUIET: u8 = 32;
    /// A task whose ticket has been finished, and with which result.
    pub(crate) const FINISHED: u8 = 64;
    pub(crate) const FINISHED_WELL: u8 = 128;

    // These two use bits that their nodes have no other need of.
    /// A task that a pause has halted. Its node is running, and starts it anew when next ticked.
    pub(crate) const SUSPENDED: u8 = QUIET;
    /// A node that is waiting for the exits below it.
    pub(crate) const WINDING: u8 = FINISHED;
}

/// The index of each word in the `state` column of the table of nodes.
pub(crate) mod word {
    /// Of a `Wait` or a `Timeout`.
    pub(crate) const DEADLINE: u32 = 0;
    /// Of a `Parallel`: how many children must succeed, or zero for all.
    pub(crate) const NEED: u32 = 0;
    /// Of a `Utility`, as the bits of an `f32`.
    pub(crate) const MARGIN: u32 = 0;
    /// Of a `Repeat` or a `Retry`.
    pub(crate) const ROUNDS_LEFT: u32 = 0;
    /// Of a `ForEach`: the index of the element.
    pub(crate) const ELEMENT: u32 = 0;
    /// Of a `Cooldown`: which endings start the cooling.
    pub(crate) const COOLS: u32 = 0;
    /// Of a reactive node.
    pub(crate) const HALT_FIRST: u32 = 0;
    /// Of a `Timeout`.
    pub(crate) const GRACE: u32 = 1;
    /// Of an `Outro`, during its exit: whether its child succeeded.
    pub(crate) const SUCCEEDED: u32 = 0;

    /// Of a `Service`.
    pub(crate) const NEXT_RUN: u32 = 0;
    pub(crate) const INTERVAL: u32 = 1;
    pub(crate) const STEADY: u32 = 2;

    /// Of a `Drift`: the time from which it counts. The others are the bits of an `f32`.
    pub(crate) const ORIGIN: u32 = 0;
    /// The key's value at that time.
    pub(crate) const START: u32 = 1;
    pub(crate) const RATE: u32 = 2;
    pub(crate) const MIN: u32 = 3;
    pub(crate) const MAX: u32 = 4;
    /// The key's value as the `Drift` last left it.
    pub(crate) const LAST: u32 = 5;

    /// Of a `Claim`: the tick in which it asked.
    pub(crate) const ASKED: u32 = 0;
    pub(crate) const EVERYONE: u32 = 1;
    pub(crate) const REVOKED: u32 = 2;

    /// Of a lasting task: the `run` of its ticket.
    pub(crate) const RUN: u32 = 0;
    pub(crate) const LAST_CALL: u32 = 1;
    /// When it next wants an update: zero for every tick, `NEVER` while it is parked.
    pub(crate) const NEXT_CALL: u32 = 2;
}

/// The index of each of a `Claim`'s `values`.
pub(crate) mod claim_value {
    pub(crate) const POOL: usize = 0;
    /// The elements that it would take now. None while it is passed over, and once it has one.
    pub(crate) const WANTED: usize = 1;
    /// Unset until the grant.
    pub(crate) const ELEMENT: usize = 2;
    pub(crate) const COUNT: usize = 3;
}

/// All that the engine needs of one node.
pub(crate) struct CompiledNode {
    pub op: Op,
    pub children: Box<[NodeId]>,
    /// `cond`, for the nodes that have one.
    pub cond: Option<CompiledCondition>,
    /// For a `Sequence`: the `Check`s that its children begin with, as far as they are range tests.
    pub checks: Box<[RangeTest]>,
    /// What the node itself looks at again while it runs.
    pub watch: KeyMask,
    /// For a child of `Priority`, the gates of the children before it. For a child of a reactive
    /// node, all that those children read or write.
    pub before: KeyMask,
    /// Whether a tick only goes on to its running child, as long as that runs and nothing in the
    /// child's `parent_watch` has changed.
    pub passes_on: bool,
    /// What a parent that passes on watches while this child runs.
    pub parent_watch: KeyMask,
    /// The same, of all that pass on in an unbroken line down to it.
    pub line_watch: KeyMask,
    /// The offset of the index of the running child, a `u32`. Zero where there is none.
    pub cursor: u32,
    /// The offset of `word_count` numbers of 64 bits, whose meaning depends on the node.
    pub words: u32,
    pub word_count: u32,
    /// For a task, where each port's value is. For `Watch`, its one value; for a `Cooldown`, its
    /// tag if that is computed; for a `Claim`, those of [`claim_value`].
    pub values: Box<[Storage]>,
    /// For `Cooldown`, the offset of its timer.
    pub timer: u32,
    pub parent: Option<NodeId>,
    /// One past its last descendant.
    pub end: NodeId,
    /// Whether a `Commit` is below it.
    pub has_commit: bool,
    /// Whether an `Outro` is below it.
    pub has_outro: bool,
}

pub(crate) enum Storage {
    Constant(Value),
    Slot(Slot),
}

impl Storage {
    #[inline(always)]
    pub(crate) fn load(&self, memory: &Memory) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Slot(slot) => memory.load(slot),
        }
    }
}

pub(crate) struct Plan {
    pub nodes: Vec<CompiledNode>,
    /// One for each key.
    pub slots: Vec<Slot>,
    /// What `Clear` writes to each key.
    pub cleared: Vec<Value>,
    /// One for each key.
    pub written: Vec<WrittenBit>,
    pub cooldowns: Cooldowns,
    /// The nodes of each kind, in order.
    pub commits: Vec<NodeId>,
    pub lasting: Vec<NodeId>,
    pub reset_by_subtree: Vec<NodeId>,
    /// Those that keep a place or a value while they do not run.
    pub remembering: Vec<NodeId>,
    /// Each `Claim`, with the keys that its `from` reads.
    pub claims: Vec<(NodeId, KeyMask)>,
    /// Each `Drift` with its key, by key and then in order.
    pub drifts: Vec<(KeyId, NodeId)>,
    /// Whether it has any of those two, which have work at the ends of a turn.
    pub has_claim_or_drift: bool,
    /// The shared keys, in order.
    pub shared: Vec<KeyId>,
    /// The most lasting tasks that run at once.
    pub lasting_tasks: u32,
    /// The memory of a new agent.
    pub fresh: Memory,
}

/// How much of each of an agent's stores is taken.
#[derive(Clone, Copy, Default)]
struct Offsets {
    bytes: u32,
    shared: u32,
    lasting_tasks: u32,
}

impl Offsets {
    fn take(&mut self, bytes: u32) -> u32 {
        self.bytes += bytes;
        self.bytes - bytes
    }

    fn slot(&mut self, kind: SlotKind) -> Slot {
        if let SlotKind::Shared = kind {
            self.shared += 1;
            return Slot { kind, at: self.shared - 1 };
        }
        Slot { at: self.take(kind.bytes()), kind }
    }

    fn max(self, other: Self) -> Self {
        let (bytes, shared) = (self.bytes.max(other.bytes), self.shared.max(other.shared));
        Self { bytes, shared, lasting_tasks: self.lasting_tasks.max(other.lasting_tasks) }
    }
}

impl Plan {
    pub(crate) fn new(model: &Model) -> Self {
        let mut next = Offsets::default();
        next.take(model.nodes.len() as u32);
        let bits = next.take(model.keys.len().div_ceil(8) as u32);
        let (slots, written) = keys::place(&model.keys, bits, |kind| next.slot(kind));
        let mut plan = Self {
            slots,
            written,
            cleared: model.keys.iter().map(|key| key.ty.start_value()).collect(),
            nodes: Vec::with_capacity(model.nodes.len()),
            cooldowns: Cooldowns::default(),
            commits: Vec::new(),
            lasting: Vec::new(),
            reset_by_subtree: Vec::new(),
            remembering: Vec::new(),
            claims: Vec::new(),
            drifts: Vec::new(),
            has_claim_or_drift: false,
            shared: (0..).zip(&model.keys).filter(|(_, key)| key.shared).map(|it| it.0).collect(),
            lasting_tasks: 0,
            fresh: Memory::default(),
        };
        for id in 0..model.nodes.len() as NodeId {
            plan.add_node(model, id, &mut next);
        }
        plan.link();
        plan.link_lines();
        plan.drifts.sort_unstable();
        plan.has_claim_or_drift = !plan.claims.is_empty() || !plan.drifts.is_empty();

        // Handlers run while the root's nodes keep their state, but never with each other.
        let after_root = plan.place(model, 0, next);
        let handlers =
            model.events.iter().map(|event| plan.place(model, event.handler, after_root));
        let next = handlers.fold(after_root, Offsets::max);
        plan.lasting_tasks = next.lasting_tasks;
        plan.fresh = Memory {
            bytes: vec![0; next.bytes as usize + RandomStreams::SIZE].into(),
            shared: vec![Value::Unset; next.shared as usize].into(),
            ..Memory::default()
        };
        if let Some(at) = plan.cooldowns.listed {
            plan.fresh.shared[at as usize] = Value::List(List::default());
        }
        for (key, slot) in model.keys.iter().zip(&plan.slots) {
            let initial = if key.initial.is_set() { &key.initial } else { &key.ty.start_value() };
            plan.fresh.store(slot, initial);
        }
        plan
    }

    /// Adds a node, with room for whatever it remembers between runs.
    fn add_node(&mut self, model: &Model, id: NodeId, next: &mut Offsets) {
        let node = &model.nodes[id as usize];
        let mut compiled = CompiledNode {
            op: node.op.clone(),
            children: node.children.as_slice().into(),
            cond: node.op.condition().map(|(_, cond)| CompiledCondition::new(cond, &self.slots)),
            checks: Box::default(),
            watch: 0,
            before: 0,
            passes_on: passes_on(&node.op),
            parent_watch: 0,
            line_watch: 0,
            cursor: 0,
            words: 0,
            word_count: 0,
            values: Box::default(),
            timer: 0,
            parent: None,
            end: id + 1,
            has_commit: false,
            has_outro: false,
        };
        match node.op.remembers() {
            Remembers::Nothing => {}
            Remembers::Place => {
                compiled.cursor = next.take(4);
                self.reset_by_subtree.push(id);
            }
            Remembers::Success => self.reset_by_subtree.push(id),
            // A `Priority` notes this value while other nodes run, so it shares no room.
            Remembers::Value(value) => {
                compiled.values =
                    [Storage::Slot(next.slot(SlotKind::of_expression(value.ty())))].into();
            }
            // Its value is the tag as it was at the start.
            Remembers::Timer(Some(tag)) if tag.computed().is_some() => {
                compiled.values = [Storage::Slot(next.slot(SlotKind::Shared))].into();
                self.cooldowns.listed.get_or_insert_with(|| next.slot(SlotKind::Shared).at);
            }
            Remembers::Timer(_) => {
                let mut new_timer = || *self.cooldowns.placed.push_mut(next.take(8));
                compiled.timer = match node.op.constant_tag() {
                    Some(tag) => *self.cooldowns.tags.entry(tag.clone()).or_insert_with(new_timer),
                    None => new_timer(),
                };
            }
        }
        if let Remembers::Place | Remembers::Value(_) = node.op.remembers() {
            self.remembering.push(id);
        }
        match &node.op {
            Op::Commit { .. } => self.commits.push(id),
            &Op::Drift { key, .. } => self.drifts.push((key, id)),
            Op::Task { call } if call.lasting => self.lasting.push(id),
            _ => {}
        }
        if let Watches::UntilGranted(from) = node.op.watches() {
            self.claims.push((id, mask(from)));
        }
        self.nodes.push(compiled);
    }

    /// Fills in what depends on a node's descendants, which all come after it.
    fn link(&mut self) {
        let count = self.nodes.len();
        let (mut gates, mut touched) = (vec![0; count], vec![0; count]);
        for id in (0..count).rev() {
            let (compiled, later) = self.nodes[id..].split_first_mut().expect("`id` is in range");
            let mut reads = 0;
            compiled.op.each_argument(|_, _, expr| reads |= mask(expr));
            compiled.op.each_written_key(|key| touched[id] |= key_bit(key));
            touched[id] |= match compiled.op.remembers() {
                Remembers::Place | Remembers::Success | Remembers::Timer(_) => REMEMBERED,
                Remembers::Nothing | Remembers::Value(_) => 0,
            };

            let (mut all_gates, mut all_touched) = (0, 0);
            for &child in &compiled.children {
                let below = &mut later[child as usize - id - 1];
                below.parent = Some(id as NodeId);
                below.before = if compiled.op.children() == Children::OneByPriority {
                    all_gates
                } else {
                    all_touched
                };
                compiled.end = below.end;
                compiled.has_commit |= below.has_commit || matches!(below.op, Op::Commit { .. });
                compiled.has_outro |= below.has_outro || matches!(below.op, Op::Outro { .. });
                all_gates |= gates[child as usize];
                all_touched |= touched[child as usize];
            }
            touched[id] |= reads | all_touched;
            if let Op::Sequence { .. } = compiled.op {
                let children =
                    compiled.children.iter().map(|&child| &later[child as usize - id - 1]);
                let checks = children.take_while(|child| matches!(child.op, Op::Check { .. }));
                compiled.checks = checks
                    .map_while(|check| check.cond.as_ref()?.as_range_test().copied())
                    .collect();
            }

            gates[id] = match compiled.op.gate() {
                Gate::Open | Gate::Closed => 0,
                Gate::Child(index) => {
                    compiled.children.get(index).map_or(0, |&it| gates[it as usize])
                }
                Gate::Children | Gate::FirstThenSecond => all_gates,
                Gate::Condition(expr) | Gate::Change(expr) => mask(expr) | all_gates,
                Gate::Cooling => {
                    REMEMBERED | compiled.op.computed_tag().map_or(0, mask) | all_gates
                }
            };
            compiled.watch = match compiled.op.watches() {
                Watches::Nothing | Watches::UntilGranted(_) => 0,
                Watches::Arguments => reads,
                Watches::ArgumentsAndGates => reads | all_gates,
                // `REMEMBERED` is how it asks for a second tick when this holds from the start.
                Watches::FromSecondTick(expr) => mask(expr) | REMEMBERED,
            };
        }
    }

    /// Fills in what depends on a node's ancestors.
    fn link_lines(&mut self) {
        for id in 0..self.nodes.len() {
            let CompiledNode { parent, before, .. } = self.nodes[id];
            let parent = parent.map(|parent| &self.nodes[parent as usize]);
            if let Some(parent) = parent.filter(|parent| parent.passes_on) {
                let has_gates = parent.op.children() == Children::OneByPriority;
                let watch = parent.watch | if has_gates { before } else { 0 };
                (self.nodes[id].parent_watch, self.nodes[id].line_watch) =
                    (watch, watch | parent.line_watch);
            }
        }
    }

    /// Places the running state of a node and its descendants after `next`.
    fn place(&mut self, model: &Model, id: NodeId, mut next: Offsets) -> Offsets {
        let compiled = &mut self.nodes[id as usize];
        let (children, words) =
            (compiled.op.children(), compiled.op.state().len(compiled.children.len()) as u32);
        if children.has_cursor() && compiled.cursor == 0 {
            compiled.cursor = next.take(4);
        }
        (compiled.words, compiled.word_count) = (next.take(8 * words), words);
        if let Op::Task { call: TaskCall { ports, lasting, .. } } = &compiled.op {
            next.lasting_tasks += u32::from(*lasting);
            let mut hold = |read: &Expr| match read.as_constant() {
                Some(value) => Storage::Constant(value.clone()),
                None => Storage::Slot(next.slot(SlotKind::of_expression(read.ty()))),
            };
            let absent = Storage::Constant;
            compiled.values = ports
                .iter()
                .map(|port| port.read.as_ref().map_or(absent(Value::Unset), &mut hold))
                .collect();
        }
        if let Op::Claim { .. } = compiled.op {
            compiled.values = (0..claim_value::COUNT)
                .map(|_| Storage::Slot(next.slot(SlotKind::Shared)))
                .collect();
        }

        let mut most = next;
        for &child in &model.nodes[id as usize].children {
            most = most.max(self.place(model, child, if children.overlap() { most } else { next }));
        }
        most
    }

    /// For each node, its `watch` and its `before`.
    pub(crate) fn wake_masks(&self) -> impl Iterator<Item = [KeyMask; 2]> {
        self.nodes.iter().map(|compiled| [compiled.watch, compiled.before])
    }

    #[inline(always)]
    pub(crate) fn is_shared(&self, key: KeyId) -> bool {
        !self.shared.is_empty() && self.shared.binary_search(&key).is_ok()
    }

    /// Those of `sorted` that are below `node`.
    pub(crate) fn below<'a>(&self, node: NodeId, sorted: &'a [NodeId]) -> &'a [NodeId] {
        let wake = &sorted[sorted.partition_point(|&other| other <= node)..];
        &wake[..wake.partition_point(|&other| other < self.nodes[node as usize].end)]
    }
}

/// Leaving a node out only makes it slower.
#[rustfmt::skip]
fn passes_on(op: &Op) -> bool {
    use Op::*;

    matches!(
        op,
        | Sequence { .. } | Selector { .. } | MemorySequence { .. } | Priority { .. } | If { .. }
        | Switch { .. } | RandomSelector { .. } | When { .. } | Watch { .. } | Invert { .. }
        | AlwaysSucceed { .. } | AlwaysFail { .. } | Repeat { .. } | Retry { .. } | Forever { .. }
        | ForEach { .. } | Cooldown { .. } | Commit { .. } | Finally { .. } | Pause { .. }
        | Branch { .. } | Subtree { .. }
    )
}

fn mask(expr: &Expr) -> KeyMask {
    let mut mask = 0;
    expr.each_key(&mut |key| mask |= key_bit(key));
    mask
}

impl CompiledNode {
    /// Where one of the words of its `state` lies in an agent's memory.
    #[inline]
    pub(crate) fn word_offset(&self, index: u32) -> u32 {
        debug_assert!(index < self.word_count, "the node's row has no such `state`");
        self.words + 8 * index
    }
}
