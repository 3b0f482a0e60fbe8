//! Lays out an agent's memory for a tree, and works out which keys each node watches.
//!
//! An agent's block holds, in order: a flag byte for each node; a "written" bit for each key; the
//! keys; what nodes remember between runs; and the state of running nodes. Children that never run
//! together share their part of the last.

use super::{
    Children, Condition, Gate, Model, NodeId, Op, Quick, Remembers, TaskCall, Timers, Watches,
};
use crate::expr::{Expr, KeyId};
use crate::value::{List, Memory, Slot, SlotKind, Value};

/// A set of keys. Key `k` is bit `k % 63`, so with more keys than that a node is sometimes
/// re-checked without need, which is harmless.
pub(crate) type Mask = u64;

/// The bit for what nodes remember: cooldowns, `Once` and `MemorySequence`.
pub(crate) const REMEMBERED: Mask = 1 << 63;

pub(crate) fn key_bit(key: KeyId) -> Mask {
    1 << (key % 63)
}

/// All that the engine needs of one node.
pub(crate) struct Step {
    pub op: Op,
    pub children: Box<[NodeId]>,
    /// `cond`, for the nodes that have one.
    pub cond: Option<Condition>,
    /// For a `Sequence`: the quick `Check`s that its children begin with, side by side.
    pub checks: Box<[Quick]>,
    /// What the node itself looks at again while it runs.
    pub watch: Mask,
    /// For a child of `Priority`, the gates of the children before it. For a child of a reactive
    /// node, all that those children read or write.
    pub before: Mask,
    /// The offset of the index of the running child, a `u32`. Zero where there is none.
    pub cursor: u32,
    /// The offset of `word_count` numbers of 64 bits, whose meaning depends on the node.
    pub words: u32,
    pub word_count: u32,
    /// For a task, where each port's value is. For `Watch`, its one value, and for a
    /// `Cooldown` its tag if that is computed.
    pub values: Box<[Held]>,
    /// For `Cooldown`, the offset of its timer.
    pub timer: u32,
    pub parent: Option<NodeId>,
    /// One past its last descendant.
    pub end: NodeId,
    /// Whether a `Commit` is below it.
    pub has_commit: bool,
}

pub(crate) enum Held {
    Constant(Value),
    In(Slot),
}

pub(crate) struct Plan {
    pub steps: Vec<Step>,
    /// One for each key.
    pub slots: Vec<Slot>,
    /// What `Clear` writes to each key.
    pub cleared: Vec<Value>,
    /// The offset of the keys' "written" bits.
    pub written: u32,
    pub timers: Timers,
    /// The nodes of each kind, in order.
    pub commits: Vec<NodeId>,
    pub lasting: Vec<NodeId>,
    pub forgetful: Vec<NodeId>,
    /// The most lasting tasks that run at once.
    pub lanes: u32,
    /// The memory of a new agent.
    pub fresh: Memory,
}

/// How much of each of an agent's stores is taken.
#[derive(Clone, Copy, Default)]
struct Room {
    bytes: u32,
    shared: u32,
    lanes: u32,
}

impl Room {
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
        Self { bytes, shared, lanes: self.lanes.max(other.lanes) }
    }
}

impl Plan {
    pub(crate) fn new(model: &Model) -> Self {
        let mut room = Room::default();
        room.take(model.nodes.len() as u32);
        let mut plan = Self {
            written: room.take(model.keys.len().div_ceil(8) as u32),
            slots: model.keys.iter().map(|key| room.slot(SlotKind::of_key(&key.ty))).collect(),
            cleared: model.keys.iter().map(|key| key.ty.start_value()).collect(),
            steps: Vec::with_capacity(model.nodes.len()),
            timers: Timers::default(),
            commits: Vec::new(),
            lasting: Vec::new(),
            forgetful: Vec::new(),
            lanes: 0,
            fresh: Memory::default(),
        };
        for id in 0..model.nodes.len() as NodeId {
            plan.add_step(model, id, &mut room);
        }
        plan.link();

        // Handlers run while the root's nodes keep their state, but never with each other.
        let after_root = plan.place(model, 0, room);
        let handlers =
            model.events.iter().map(|event| plan.place(model, event.handler, after_root));
        let room = handlers.fold(after_root, Room::max);
        let in_block = plan.slots.iter().filter(|slot| slot.kind.bytes() > 0);
        let reach = in_block.map(|slot| slot.at + Quick::REACH).max().unwrap_or(0);
        plan.lanes = room.lanes;
        plan.fresh = Memory {
            bytes: vec![0; room.bytes.max(reach) as usize].into(),
            shared: vec![Value::Unset; room.shared as usize].into(),
        };
        if let Some(at) = plan.timers.listed {
            plan.fresh.shared[at as usize] = Value::List(List::default());
        }
        for (key, slot) in model.keys.iter().zip(&plan.slots) {
            let initial = if key.initial.is_set() { &key.initial } else { &key.ty.start_value() };
            plan.fresh.store(slot, initial);
        }
        plan
    }

    /// Adds a node, with room for whatever it remembers between runs.
    fn add_step(&mut self, model: &Model, id: NodeId, room: &mut Room) {
        let node = &model.nodes[id as usize];
        let mut step = Step {
            op: node.op.clone(),
            children: node.children.as_slice().into(),
            cond: node.op.condition().map(|cond| Condition::new(cond, &self.slots)),
            checks: Box::default(),
            watch: 0,
            before: 0,
            cursor: 0,
            words: 0,
            word_count: 0,
            values: Box::default(),
            timer: 0,
            parent: None,
            end: id + 1,
            has_commit: false,
        };
        match node.op.remembers() {
            Remembers::Nothing => {}
            Remembers::Place => {
                step.cursor = room.take(4);
                self.forgetful.push(id);
            }
            Remembers::Success => self.forgetful.push(id),
            // A `Priority` notes this value while other nodes run, so it shares no room.
            Remembers::Value(value) => {
                step.values = [Held::In(room.slot(SlotKind::of_expression(value.ty())))].into();
            }
            // Its value is the tag as it was at the start.
            Remembers::Timer(Some(tag)) if tag.computed().is_some() => {
                step.values = [Held::In(room.slot(SlotKind::Shared))].into();
                self.timers.listed.get_or_insert_with(|| room.slot(SlotKind::Shared).at);
            }
            Remembers::Timer(_) => {
                let mut new_timer = || *self.timers.placed.push_mut(room.take(8));
                step.timer = match node.op.constant_tag() {
                    Some(tag) => *self.timers.tags.entry(tag.clone()).or_insert_with(new_timer),
                    None => new_timer(),
                };
            }
        }
        match &node.op {
            Op::Commit { .. } => self.commits.push(id),
            Op::Task { call } if call.lasting => self.lasting.push(id),
            _ => {}
        }
        self.steps.push(step);
    }

    /// Fills in what depends on a node's descendants, which all come after it.
    fn link(&mut self) {
        let count = self.steps.len();
        let (mut gates, mut touched) = (vec![0; count], vec![0; count]);
        for id in (0..count).rev() {
            let (step, later) = self.steps[id..].split_first_mut().expect("`id` is in range");
            let mut reads = 0;
            step.op.each_argument(|_, _, expr| reads |= mask(expr));
            step.op.each_written_key(|key| touched[id] |= key_bit(key));
            touched[id] |= match step.op.remembers() {
                Remembers::Place | Remembers::Success | Remembers::Timer(_) => REMEMBERED,
                Remembers::Nothing | Remembers::Value(_) => 0,
            };

            let (mut all_gates, mut all_touched) = (0, 0);
            for &child in &step.children {
                let below = &mut later[child as usize - id - 1];
                below.parent = Some(id as NodeId);
                below.before = if step.op.children() == Children::OneByPriority {
                    all_gates
                } else {
                    all_touched
                };
                step.end = below.end;
                step.has_commit |= below.has_commit || matches!(below.op, Op::Commit { .. });
                all_gates |= gates[child as usize];
                all_touched |= touched[child as usize];
            }
            touched[id] |= reads | all_touched;
            if let Op::Sequence { .. } = step.op {
                let children = step.children.iter().map(|&child| &later[child as usize - id - 1]);
                let checks = children.take_while(|child| matches!(child.op, Op::Check { .. }));
                step.checks =
                    checks.map_while(|check| check.cond.as_ref()?.as_quick().copied()).collect();
            }

            gates[id] = match step.op.gate() {
                Gate::Open | Gate::Closed => 0,
                Gate::Child(index) => step.children.get(index).map_or(0, |&it| gates[it as usize]),
                Gate::Children | Gate::FirstThenSecond => all_gates,
                Gate::Condition(expr) | Gate::Change(expr) => mask(expr) | all_gates,
                Gate::Cooling => REMEMBERED | step.op.computed_tag().map_or(0, mask) | all_gates,
            };
            step.watch = match step.op.watches() {
                Watches::Nothing => 0,
                Watches::Arguments => reads,
                Watches::ArgumentsAndGates => reads | all_gates,
                // `REMEMBERED` is how it asks for a second tick when this holds from the start.
                Watches::FromSecondTick(expr) => mask(expr) | REMEMBERED,
            };
        }
    }

    /// Places the running state of a node and its descendants after `room`.
    fn place(&mut self, model: &Model, id: NodeId, mut room: Room) -> Room {
        let step = &mut self.steps[id as usize];
        let (children, words) =
            (step.op.children(), step.op.state().len(step.children.len()) as u32);
        if children.has_cursor() && step.cursor == 0 {
            step.cursor = room.take(4);
        }
        (step.words, step.word_count) = (room.take(8 * words), words);
        if let Op::Task { call: TaskCall { ports, lasting, .. } } = &step.op {
            room.lanes += u32::from(*lasting);
            let mut hold = |read: &Expr| match read.as_constant() {
                Some(value) => Held::Constant(value.clone()),
                None => Held::In(room.slot(SlotKind::of_expression(read.ty()))),
            };
            let absent = Held::Constant;
            step.values = ports
                .iter()
                .map(|port| port.read.as_ref().map_or(absent(Value::Unset), &mut hold))
                .collect();
        }

        let mut most = room;
        for &child in &model.nodes[id as usize].children {
            most = most.max(self.place(model, child, if children.overlap() { most } else { room }));
        }
        most
    }

    /// Those of `sorted` that are below `node`.
    pub(crate) fn below<'a>(&self, node: NodeId, sorted: &'a [NodeId]) -> &'a [NodeId] {
        let rest = &sorted[sorted.partition_point(|&other| other <= node)..];
        &rest[..rest.partition_point(|&other| other < self.steps[node as usize].end)]
    }
}

fn mask(expr: &Expr) -> Mask {
    let mut mask = 0;
    expr.each_key(&mut |key| mask |= key_bit(key));
    mask
}
