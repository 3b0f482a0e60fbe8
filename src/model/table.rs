//! The table of nodes: all that is known of each, except how the engine ticks and halts it.
//!
//! The loader, the plan, the warnings, reloads, the explanations and the reference all read it. No
//! column has a default. [`rules`](super::rules) says what each can hold.
//!
//! Snapshots hash a node's name, its arguments' names and `on_edit`, and store its `state`. So
//! those never change, and a new argument is optional and comes last.

use super::argument::{Argument, LogPart, OwnKeys, Part, PartMut, Structure, Tag, TaskCall};
use super::op::nodes;
use super::parameter::{BuiltIn, Group, Parameter, Takes};
use super::rules::Children::*;
use super::rules::NodeState::Words;
use super::rules::Word::*;
use super::rules::*;
use crate::expr::{Expr, KeyId};
use crate::value::Value;

/// Every built-in node, in the order of the reference.
pub const BUILT_INS: &[BuiltIn] = ROWS.split_at(ROWS.len() - 1).0;

const AT_LEAST_ONE: &str = "At least one.";
const CHILD: &str = "The node to run.";
const COND: &str = "Counts as false when undefined.";
const KEY: &str = "The key to write.";
const LIST: &str = "A key that is a list.";
const ELEMENT: &str = "Of the elements' type.";
const HALT_FIRST: &str =
    "Whether the running child is halted before an earlier lasting task starts. True by default.";
const ITEM: &str = "Receives each element.";
const NEVER_HOLDS: &str = "the condition never holds";
const NONE: fn(ChildEndings<'_>) -> Unreached = |_| Vec::new();

nodes! {
    Composite Sequence "Runs its children one after another, and fails as soon as one does." {
        arguments: [children: Structure = Nodes AT_LEAST_ONE],
        lasting: false, children: OneInTurn, gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.as_sequence(), unreached: |it| it.unreached_in_sequence(),
    }
    Composite Selector "Tries its children one after another, and succeeds as soon as one does." {
        arguments: [children: Structure = Nodes AT_LEAST_ONE],
        lasting: false, children: OneInTurn, gate: Gate::Children, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.as_selector(), unreached: |it| it.unreached_in_selector(),
    }
    Composite MemorySequence
    "A `Sequence` that keeps its place: after a halt or a failure it resumes at that child." {
        arguments: [children: Structure = Nodes AT_LEAST_ONE],
        lasting: false, children: OneInTurn, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Place, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.as_sequence(), unreached: |it| it.unreached_in_sequence(),
    }
    Composite Priority "A `Selector` in which an earlier child takes over when its gate opens." {
        arguments: [children: Structure = Nodes AT_LEAST_ONE],
        lasting: false, children: OneByPriority, gate: Gate::Children, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.as_selector(), unreached: |it| it.unreached_in_selector(),
    }
    Composite ReactiveSequence
    "A `Sequence` that begins at its first child on every tick. For conditions that are tasks." {
        arguments: [
            children: Structure = Nodes AT_LEAST_ONE,
            halt_first: Option<Expr> = Bool HALT_FIRST,
        ],
        lasting: false, children: OneAfterRetries, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::with_option(&[Number], halt_first),
        on_edit: OnEdit::Restart,
        endings: |it| it.as_sequence(), unreached: |it| it.unreached_in_sequence(),
    }
    Composite ReactiveSelector
    "A `Selector` that begins at its first child on every tick. For conditions that are tasks." {
        arguments: [
            children: Structure = Nodes AT_LEAST_ONE,
            halt_first: Option<Expr> = Bool HALT_FIRST,
        ],
        lasting: false, children: OneAfterRetries, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::with_option(&[Number], halt_first),
        on_edit: OnEdit::Restart,
        endings: |it| it.as_selector(), unreached: |it| it.unreached_in_selector(),
    }
    Composite Parallel
    "Runs all its children until enough have succeeded or too many have failed." {
        arguments: [
            children: Structure = Nodes AT_LEAST_ONE,
            need: Option<Expr> = ChildCount "How many must succeed. All, by default.",
        ],
        lasting: false, children: AllUntilEnded, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Number]), on_edit: OnEdit::Restart,
        endings: |it| if need.is_none() { it.as_sequence() } else { ends(it.any_succeeds(), true) },
        unreached: NONE,
    }
    Composite Race "Runs all its children, and ends as the first of them to end does." {
        arguments: [children: Structure = Nodes AT_LEAST_ONE],
        lasting: false, children: All, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| ends(it.any_succeeds(), it.any_fails()), unreached: NONE,
    }
    Composite If "Picks one of two nodes when it starts, and stays with it." {
        arguments: [
            cond: Expr = Condition COND,
            then: Structure = Node "Runs if `cond` holds.",
            r#else: Option<Structure> = Node "Runs otherwise. `Success` by default.",
        ],
        lasting: false, children: OneByPosition, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::RunOn,
        endings: |it| it.as_either(), unreached: |_| match always(cond) {
            true => vec![(1, "the condition always holds")],
            false => unreached_if(never(cond), 0, NEVER_HOLDS),
        },
    }
    Composite Switch "Runs the case for a value, and changes case when the value changes." {
        arguments: [
            value: Expr = Any "An enum, an `Int`, a `Bool` or `Text`.",
            cases: Vec<Value> = Cases "The node for each value.",
            default: Option<Structure> = Node "Runs when no case matches. Without it, the `Switch` fails.",
        ],
        lasting: false, children: OneInTurn, gate: Gate::Open, watches: Watches::Arguments,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::RunOn,
        endings: |it| ends(it.any_succeeds(), true), unreached: |_| unreached_default(value, cases),
    }
    Composite RandomSelector "A `Selector` that tries its children in random order." {
        arguments: [
            children: Structure = Nodes AT_LEAST_ONE,
            weights: Option<Expr> = Weights "One for each child; 0 means never. Equal by default.",
        ],
        lasting: false, children: OneByPosition, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NumberPerChild, on_edit: OnEdit::Restart,
        endings: |it| ends(it.any_succeeds(), true),
        unreached: |_| unreached_without_weight(weights),
    }
    Composite Utility
    "Runs the option with the highest score, and the next best if that one fails." {
        arguments: [
            options: Vec<Expr> = Options "Each a score and a node.",
            margin: Option<Expr> = Margin
                "How far another score must lead before it takes over. 0 by default.",
        ],
        lasting: false, children: OneByScore, gate: Gate::Open, watches: Watches::ArgumentsAndGates,
        remembers: Remembers::Nothing, state: Words(&[Number]),
        on_edit: margin.as_ref().map_or(OnEdit::RunOn, OnEdit::RunOnWithSame),
        endings: |it| ends(it.any_succeeds(), true), unreached: NONE,
    }

    Decorator When "Runs its child for as long as a condition holds, and fails when it does not." {
        arguments: [
            cond: Expr = Condition COND,
            child: Structure = Node CHILD,
            until: Option<Expr> = Condition "If given, `cond` only admits the child, and this stops it.",
        ],
        lasting: false, children: Main(0), gate: Gate::Condition(cond),
        watches: until.as_ref().map_or(Watches::Arguments, Watches::FromSecondTick),
        remembers: Remembers::Nothing, state: NodeState::NONE,
        on_edit: if until.is_none() { OnEdit::RunOn } else { OnEdit::Restart },
        endings: |it| ends(it.main.succeeds, it.main.fails || until.is_some() || !always(cond)),
        unreached: |_| unreached_if(never(cond), 0, NEVER_HOLDS),
    }
    Decorator Commit "Keeps every `Priority` and `Utility` above it from interrupting its child." {
        arguments: [child: Structure = Node CHILD],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }
    Decorator Watch "Restarts its child whenever a value changes." {
        arguments: [
            value: Expr = AnyOrUndefined "Undefined counts as one more value.",
            child: Structure = Node CHILD,
        ],
        lasting: false, children: Main(0), gate: Gate::Change(value), watches: Watches::Arguments,
        remembers: Remembers::Value(value), state: NodeState::NONE, on_edit: OnEdit::RunOn,
        endings: |it| it.main, unreached: NONE,
    }
    Decorator Invert "Swaps its child's success and failure." {
        arguments: [child: Structure = Node CHILD],
        lasting: false, children: Main(0), gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| ends(it.main.fails, it.main.succeeds), unreached: NONE,
    }
    Decorator AlwaysSucceed "Succeeds however its child ends." {
        arguments: [child: Structure = Node CHILD],
        lasting: false, children: Main(0), gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| ends(it.main_ends(), false), unreached: NONE,
    }
    Decorator AlwaysFail "Fails however its child ends." {
        arguments: [child: Structure = Node CHILD],
        lasting: false, children: Main(0), gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| ends(false, it.main_ends()), unreached: NONE,
    }
    Decorator Repeat "Runs its child again after each success, and fails when it fails." {
        arguments: [
            times: Option<Expr> = Count "How many successes. Endless by default.",
            child: Structure = Node CHILD,
        ],
        lasting: true, children: Repeated, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Number]), on_edit: OnEdit::Restart,
        endings: |it| ends(times.is_some(), it.main.fails),
        unreached: |_| unreached_without_rounds(times),
    }
    Decorator Retry "Runs its child again after each failure, and succeeds when it succeeds." {
        arguments: [
            attempts: Option<Expr> = Count "How many failures. Endless by default.",
            child: Structure = Node CHILD,
        ],
        lasting: true, children: Repeated, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Number]), on_edit: OnEdit::Restart,
        endings: |it| ends(it.main.succeeds, attempts.is_some()),
        unreached: |_| unreached_without_rounds(attempts),
    }
    Decorator Forever "Runs its child again however it ends." {
        arguments: [child: Structure = Node CHILD],
        lasting: true, children: Repeated, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(false, false), unreached: NONE,
    }
    Decorator ForEach "Runs its child once for each element of a list, and fails when it fails." {
        arguments: [
            list: Expr = KeyValues "Read anew for each round.",
            item: KeyId = Key ITEM,
            child: Structure = Node CHILD,
        ],
        lasting: true, children: Repeated, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Number]), on_edit: OnEdit::Restart,
        endings: |it| ends(true, it.main.fails), unreached: NONE,
    }
    Decorator Each "Runs an instant child for each element of a list, all in one tick." {
        arguments: [
            list: Expr = KeyValues "Read once, at the start.",
            item: KeyId = Key ITEM,
            child: Structure = Instant "Its failure fails the `Each`.",
        ],
        lasting: false, children: Repeated, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| ends(true, it.main.fails), unreached: NONE,
    }
    Decorator Timeout "Halts its child and fails when the time is up." {
        arguments: [
            seconds: Expr = Float "The time allowed.",
            child: Structure = Node CHILD,
            grace: Option<Expr> = Bool "Whether the child has a last tick first. False by default.",
        ],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::with_option(&[Deadline, Number], grace),
        on_edit: OnEdit::Restart,
        endings: |it| ends(it.main.succeeds, true), unreached: NONE,
    }
    Decorator Cooldown "Fails for a while after its child has run." {
        arguments: [
            seconds: Expr = Float "The time to cool, from when the child stops.",
            child: Structure = Node CHILD,
            on_halt: Option<Expr> = Bool "Whether a halt starts the cooling too. True by default.",
            tag: Option<Tag> = Text "An agent's cooldowns with one tag share a timer.",
            on_failure: Option<Expr> = Bool "Whether a failure starts the cooling. True by default.",
        ],
        lasting: false, children: Main(0), gate: Gate::Cooling, watches: Watches::Nothing,
        remembers: Remembers::Timer(tag.as_ref()), state: Words(&[Number]),
        on_edit: tag.as_ref().and_then(Tag::computed).map_or(OnEdit::RunOn, |_| OnEdit::Restart),
        endings: |it| ends(it.main.succeeds, true), unreached: NONE,
    }
    Decorator Once "Runs its child until it has succeeded once." {
        arguments: [
            child: Structure = Node CHILD,
            after: Option<Structure> = Node "Runs in its place later. `Success` by default.",
        ],
        lasting: false, children: FirstThenSecond, gate: Gate::FirstThenSecond,
        watches: Watches::Nothing,
        remembers: Remembers::Success, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.as_either(),
        unreached: |it| unreached_if(!it.all[0].succeeds, 1, "the child of the `Once` never succeeds"),
    }
    Decorator Service "Runs a side job at the start and at intervals, while its child runs." {
        arguments: [
            every: Expr = Float "Seconds between runs.",
            run: Structure = Instant "Its result is ignored.",
            child: Structure = Node CHILD,
            steady: Option<Expr> = Bool
                "Whether runs are timed from the start, and not from the last. False by default.",
        ],
        lasting: false, children: MainBesideOthers(1), gate: Gate::Child(1),
        watches: Watches::Nothing,
        remembers: Remembers::Nothing,
        state: NodeState::with_option(&[Deadline, Number, Number], steady), on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }
    Decorator Finally "Cleans up after its child, whether that ends or is halted." {
        arguments: [
            child: Structure = Node CHILD,
            cleanup: Structure = Instant "Its result is ignored.",
        ],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }
    Decorator Outro "Follows its child with an exit, for which an interruption waits." {
        arguments: [
            child: Structure = Node CHILD,
            exit: Structure = Node "Runs when the child ends or is wound down. Its result is ignored.",
        ],
        lasting: false, children: MainOrOther(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Number]), on_edit: OnEdit::Restart,
        // A child that fails at once needs no exit.
        endings: |it| ends(it.main.succeeds && it.ends(1), it.main.fails),
        unreached: NONE,
    }
    Decorator Pause "Sets its child aside while a condition holds, and then goes on with it." {
        arguments: [
            cond: Expr = Condition COND,
            meanwhile: Structure = Node "Runs once in each pause. Its result is ignored.",
            child: Structure = Node CHILD,
        ],
        lasting: true, children: MainOrMeanwhile, gate: Gate::Open, watches: Watches::Arguments,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::RunOn,
        endings: |it| it.main, unreached: |_| match always(cond) {
            true => vec![(1, "the condition always holds")],
            false => unreached_if(never(cond), 0, NEVER_HOLDS),
        },
    }
    Decorator Drift "Moves a key at a rate in time, while its child runs." {
        arguments: [
            key: KeyId = Key "A key that is a `Float`.",
            rate: Expr = KeyRate "The change in a second. Read after every tick.",
            min: Expr = Float "The lower bound.",
            max: Expr = Float "The upper bound.",
            child: Structure = Node CHILD,
        ],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Arguments,
        remembers: Remembers::Nothing,
        state: Words(&[Origin, Number, Number, Number, Number, Number]), on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }
    Decorator Claim "Waits for an element that no other agent holds, and runs its child with it." {
        arguments: [
            pool: Expr = Text "In one pool, an element has one holder at most.",
            from: Expr = KeyValues "The elements that will do, best first.",
            child: Structure = Node "Runs while the element is held.",
            item: Option<KeyId> = Key "Receives the element.",
            meanwhile: Option<Structure> = Lasting
                "Runs while it waits, and fails the `Claim` by ending. `Idle` by default.",
            everyone: Option<Expr> = Bool "Whether the pool spans all groups. False by default.",
        ],
        lasting: true, children: MainOrOther(0), gate: Gate::Open,
        watches: Watches::UntilGranted(from),
        remembers: Remembers::Nothing, state: Words(&[Number, Number, Number]),
        on_edit: OnEdit::Restart,
        endings: |it| ends(it.main.succeeds, it.main.fails || it.ends(1)), unreached: NONE,
    }
    // The loader puts the branch in this node's place.
    Decorator Branch "Stands for a named branch." {
        arguments: [name: Structure = Name "An entry of this file's `branches`."],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }
    // The loader writes `with` into the subtree's nodes, and leaves the keys that are the call's
    // own.
    Decorator Subtree "Runs the tree in another file." {
        arguments: [
            file: Structure = Name "A path, relative to this file.",
            with: OwnKeys = With
                "A value for each `In` parameter, and a key for each `Out` or `InOut`.",
        ],
        lasting: false, children: Main(0), gate: Gate::Child(0), watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |it| it.main, unreached: NONE,
    }

    Leaf Success "Succeeds." {
        arguments: [],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Failure "Fails." {
        arguments: [],
        lasting: false, children: Leaf, gate: Gate::Closed, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(false, true), unreached: NONE,
    }
    Leaf Idle "Runs until it is halted." {
        arguments: [],
        lasting: true, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(false, false), unreached: NONE,
    }
    Leaf Yield "Runs for one tick, and succeeds in the next." {
        arguments: [],
        lasting: true, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Wait "Succeeds after a time." {
        arguments: [
            seconds: Expr = Float "The time to wait.",
            jitter: Option<Expr> = Float "Up to this many seconds more or less, at random.",
        ],
        lasting: true, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: Words(&[Deadline]), on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf WaitUntil "Runs until a condition holds, and then succeeds." {
        arguments: [cond: Expr = Condition COND],
        lasting: true, children: Leaf, gate: Gate::Open, watches: Watches::Arguments,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(!never(cond), false), unreached: NONE,
    }
    Leaf Check "Succeeds if a condition holds, and fails if not." {
        arguments: [cond: Expr = Condition COND],
        lasting: false, children: Leaf, gate: Gate::Condition(cond),
        watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(!never(cond), !always(cond)), unreached: NONE,
    }
    Leaf Chance "Succeeds or fails at random." {
        arguments: [probability: Expr = Float "From 0, never, to 1, always."],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, true), unreached: NONE,
    }
    Leaf Set "Writes a key." {
        arguments: [key: KeyId = Key KEY, value: Expr = KeyValue "Of the key's type."],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Roll "Writes a random number to a key." {
        arguments: [
            key: KeyId = Key "A key that is an `Int` or a `Float`.",
            min: Expr = KeyNumber "The lowest number.",
            max: Expr = KeyNumber "The highest number, which an `Int` can be.",
        ],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Clear
    "Gives a key its type's start value: false, zero, empty, unset or the first variant." {
        arguments: [key: KeyId = Key KEY],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Push "Adds an element to the end of a list. Fails if the list is full." {
        arguments: [list: KeyId = Key LIST, value: Expr = KeyElement ELEMENT],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, true), unreached: NONE,
    }
    Leaf Remove "Takes every element that equals a value out of a list." {
        arguments: [list: KeyId = Key LIST, value: Expr = KeyElement ELEMENT],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Emit "Hands the game an event." {
        arguments: [
            name: Expr = Text "What the game knows it by.",
            value: Option<Expr> = Any "Goes with it.",
        ],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Tell "Sends the other members of the group an event, for their next tick." {
        arguments: [
            event: Expr = Text "Those whose trees lack it are passed over.",
            payload: Option<Expr> = Any "Goes with it.",
            to: Option<Expr> = Entity "Sends it only to this agent, in any group.",
        ],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }
    Leaf Log "Hands the game a line of text." {
        arguments: [text: Vec<LogPart> = Template "`{key}` in it shows that key."],
        lasting: false, children: Leaf, gate: Gate::Open, watches: Watches::Nothing,
        remembers: Remembers::Nothing, state: NodeState::NONE, on_edit: OnEdit::Restart,
        endings: |_| ends(true, false), unreached: NONE,
    }

    // This row is not among `BUILT_INS`. A task's signature says whether it is lasting.
    Leaf Task "Calls one of the game's tasks." {
        arguments: [call: TaskCall = With "The task and its ports."],
        lasting: true, children: Leaf, gate: Gate::Open, watches: Watches::Arguments,
        remembers: Remembers::Nothing,
        state: if call.lasting { Words(&[Number, PastTime, Deadline]) } else { NodeState::NONE },
        on_edit: OnEdit::Restart,
        endings: |_| ends(true, true), unreached: NONE,
    }
}
