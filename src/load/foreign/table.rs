//! Other libraries' nodes in Ronwood's terms. The loader's hints and `docs/coming-from.md` are both
//! made from this.

/// Another library, and what to write for its nodes.
pub struct Library {
    /// Its heading in the manual.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub name: &'static str,
    /// What its class names begin with, which its editor hides.
    pub prefixes: &'static [&'static str],
    /// Of the rows for one name, the first is for the node's default settings.
    pub rows: &'static [Advice],
}

/// What to write for another library's node.
pub struct Advice {
    /// Its names there, without a prefix and with spaces between them.
    pub names: &'static str,
    /// The settings that this row is for, if it is not for all.
    pub case: &'static str,
    /// A whole node, in which `a`, `b`, `c` and `scan` stand for the children.
    pub form: &'static str,
    /// How it differs, if it does.
    pub note: &'static str,
}

const fn row(
    names: &'static str,
    case: &'static str,
    form: &'static str,
    note: &'static str,
) -> Advice {
    Advice { names, case, form, note }
}

/// A name without a prefix is taken for that of the first library that has it.
pub const LIBRARIES: &[Library] = &[
    Library { name: "BehaviorTree.CPP", prefixes: &[], rows: BEHAVIOR_TREE_CPP },
    Library {
        name: "Unreal Engine",
        prefixes: &["BTComposite_", "BTDecorator_", "BTTask_"],
        rows: UNREAL,
    },
    Library { name: "LimboAI", prefixes: &["BT"], rows: LIMBO },
    Library { name: "bonsai-bt", prefixes: &[], rows: BONSAI },
    Library { name: "Other common names", prefixes: &[], rows: COMMON },
];

const MILLISECONDS: &str = "The time is in seconds, not milliseconds";
const CONDITION: &str = "The condition is an expression, not a node";
const HALT_FIRST: &str = "`false` is `halt_first`. It can be left out if `scan` is instant";
const LAST_RESULT: &str = "It always succeeds, where theirs ends as the last round did";

#[rustfmt::skip]
const BEHAVIOR_TREE_CPP: &[Advice] = &[
    row("Sequence", "", "Sequence([a, b])", ""),
    row("Fallback", "", "Selector([a, b])", ""),
    row("AsyncSequence", "", "Sequence([a, b])", "It does not yield between children, unless you put a `Yield` there"),
    row("AsyncFallback", "", "Selector([a, b])", "It does not yield between children, unless you put an `AlwaysFail(Yield)` there"),
    row("ReactiveSequence", "", "ReactiveSequence([scan, a], false)", HALT_FIRST),
    row("ReactiveFallback", "", "ReactiveSelector([scan, a], false)", HALT_FIRST),
    row("SequenceWithMemory SequenceStar", "", "MemorySequence([a, b])", ""),
    row("Parallel", "", "Parallel([a, b])", ""),
    row("Parallel", "with `success_count` 1", "Race([a, b])", "This is for the default `failure_count`, 1"),
    row("Parallel", "with `success_count` 2 and `failure_count` -1", "Parallel([a, b, c], 2)",
        "There is no `failure_count`: it fails only when too few children are left to succeed"),
    row("ParallelAll", "",
        r#"Sequence([Set("ok", true), Parallel([Selector([a, Set("ok", false)]), Selector([b, Set("ok", false)])]), Check("ok")])"#,
        "`ok` is a `Bool` key. For a `max_failures` above 1, count them in an `Int`"),
    row("IfThenElse", "", r#"If("cond", a, b)"#, CONDITION),
    row("IfThenElse", "with two children", r#"If("cond", a, Failure)"#, ""),
    row("WhileDoElse", "", r#"Switch("cond", {true: a, false: b})"#, CONDITION),
    row("WhileDoElse", "with two children", r#"When("cond", a)"#, ""),
    row("Switch2 Switch3 Switch4 Switch5 Switch6", "", r#"Switch("n", {1: a, 2: b}, c)"#, ""),
    row("TryCatch", "", "Selector([Sequence([a, b]), AlwaysFail(c)])",
        "There is no `catch_on_halt`. `Finally` cleans up after a halt, but after a success too"),
    row("Inverter", "", "Invert(a)", ""),
    row("ForceSuccess", "", "AlwaysSucceed(a)", ""),
    row("ForceFailure", "", "AlwaysFail(a)", ""),
    row("Repeat", "", "Repeat(3, a)", ""),
    row("Repeat", "with `num_cycles` -1", "Repeat(child: a)", ""),
    row("RetryUntilSuccessful", "", "Retry(3, a)", ""),
    row("RetryUntilSuccessful", "with `num_attempts` -1", "Retry(child: a)", ""),
    row("KeepRunningUntilFailure", "", "Repeat(child: a)", ""),
    row("LoopInt LoopBool LoopDouble LoopString", "", r#"ForEach("list", "item", a)"#, "It leaves the list as it is. `Each` runs an instant child for all elements in one tick"),
    row("Timeout", "", "Timeout(2, a)", "The time is in seconds, not milliseconds, and 0 does not turn it off"),
    row("Sleep", "", "Wait(2)", MILLISECONDS),
    row("Delay", "", "Sequence([Wait(2), a])", MILLISECONDS),
    row("RunOnce", "",
        r#"If("!done", Selector([Sequence([a, Set("done", true)]), AlwaysFail(Set("done", true))]))"#,
        "`done` is a `Bool` key. Later it succeeds, which skips it in a `Sequence`; in a `Selector`, give the `If` an `else` of `Failure`"),
    row("RunOnce", "with a child that cannot fail", "Once(a)", ""),
    row("Precondition", "", r#"Sequence([Check("cond"), a])"#, ""),
    row("Precondition", "with `else` SUCCESS", r#"If("cond", a)"#, ""),
    row("Script SetBlackboard", "", r#"Set("n", "n + 1")"#, "One `Set` writes one key"),
    row("UnsetBlackboard", "", r#"Clear("n")"#, "Only a `Vec3` or an `Entity` becomes unset; a number becomes 0"),
    row("ScriptCondition", "", r#"Check("cond")"#, ""),
    row("AlwaysSuccess", "", "Success", ""),
    row("AlwaysFailure", "", "Failure", ""),
    row("SubTree", "", r#"Subtree("part.ron", {"total": "n"})"#, "Its own keys start afresh in each run"),
    row("SubTree", "with `_autoremap`", r#"Branch("part")"#, "A branch is in the same file or an included one"),
];

#[rustfmt::skip]
const UNREAL: &[Advice] = &[
    row("Sequence", "", "Sequence([a, b])", ""),
    row("Selector", "", "Selector([a, b])", ""),
    row("SimpleParallel", "", "Race([a, Forever(b)])",
        "`a` is the main task. There is no Delayed finish: `b` is halted when `a` ends"),
    row("Blackboard CompareBBEntries", "", r#"Sequence([Check("cond"), a])"#, ""),
    row("Blackboard CompareBBEntries", "aborting Self", r#"When("cond", a)"#, ""),
    row("Blackboard CompareBBEntries", "aborting Lower Priority", r#"Priority([Sequence([Check("cond"), a]), b])"#, ""),
    row("Blackboard CompareBBEntries", "aborting Both", r#"Priority([When("cond", a), b])"#, ""),
    row("Blackboard", "aborting Both, On Value Change", r#"Priority([When("n > 0", Watch("n", a)), b])"#, ""),
    row("Blackboard", "asking Is Set", r#"Check("has(target)")"#, "For a `Bool`, write the key alone"),
    row("Cooldown", "", "Cooldown(2, a)", ""),
    row("TagCooldown", "", r#"Cooldown(seconds: 2, child: a, tag: "shout")"#,
        "Each cooling replaces the one before, and never adds to it"),
    row("ForceSuccess", "", "AlwaysSucceed(a)", ""),
    row("Loop", "", "Repeat(3, AlwaysSucceed(a))", LAST_RESULT),
    row("Loop", "with Infinite Loop", "Forever(a)", ""),
    row("ConditionalLoop", "", r#"Retry(child: Sequence([AlwaysSucceed(a), Check("!cond")]))"#, LAST_RESULT),
    row("TimeLimit", "", "Timeout(2, a)", ""),
    row("Service", "", "Service(2, scan, a)",
        "`scan` must be instant. It always runs at the start, and there is no Random Deviation"),
    row("Wait", "", "Wait(2, 1)", "The second number is the Random Deviation"),
    row("WaitBlackboardTime", "", r#"Wait("n")"#, ""),
    row("RunBehavior", "", r#"Branch("part")"#, "A branch is in the same file or an included one. A `Subtree` sees only the keys that it is given"),
    row("MoveTo", "", r#"MoveTo("target")"#, "It always follows a target that changes, and has no Allow Partial Path"),
    row("RotateToFaceBBEntry", "", r#"FaceTowards("target")"#, "There is no Precision"),
    row("PlayAnimation", "", r#"PlayAnimationToEnd("wave")"#, ""),
    row("PlayAnimation", "with Non Blocking", r#"PlayAnimation("wave")"#, ""),
];

#[rustfmt::skip]
const LIMBO: &[Advice] = &[
    row("Sequence", "", "Sequence([a, b])", ""),
    row("Selector", "", "Selector([a, b])", ""),
    row("DynamicSequence", "", "ReactiveSequence([scan, a], false)", HALT_FIRST),
    row("DynamicSelector", "", "ReactiveSelector([scan, a], false)", HALT_FIRST),
    row("RandomSelector", "", "RandomSelector([a, b])", ""),
    row("ProbabilitySelector", "", "RandomSelector([a, b], [3, 1])", "There is no `abort_on_failure`"),
    row("Parallel", "", "Race([a, b])", "When a child ends, the later ones get no last tick"),
    row("Parallel", "with `num_successes_required` and `num_failures_required` 2", "Parallel([a, b, c], 2)",
        "There is no `repeat` or `num_failures_required`: it fails only when too few children are left to succeed"),
    row("Invert", "", "Invert(a)", ""),
    row("AlwaysSucceed", "", "AlwaysSucceed(a)", ""),
    row("AlwaysFail", "", "AlwaysFail(a)", ""),
    row("Repeat", "", "Repeat(3, AlwaysSucceed(a))", ""),
    row("Repeat", "with `abort_on_failure`", "Repeat(3, a)", ""),
    row("Repeat", "with `forever`", "Forever(a)", ""),
    row("RepeatUntilFailure", "", "Invert(Repeat(child: a))", ""),
    row("RepeatUntilSuccess", "", "Retry(child: a)", ""),
    row("ForEach", "", r#"ForEach("list", "item", a)"#, ""),
    row("Cooldown", "", "Cooldown(seconds: 2, child: a, on_halt: false, on_failure: false)",
        "So only a success cools"),
    row("Cooldown", "with `trigger_on_failure`", "Cooldown(2, a, false)",
        "A child that fails at once, without starting a task, causes no cooling"),
    row("RunLimit", "", r#"Sequence([Check("runs < 3"), a, Set("runs", "runs + 1")])"#,
        "`runs` is an `Int` key. It counts successes, as the default `count_policy` does"),
    row("Probability", "", "Sequence([Chance(0.3), a])", ""),
    row("TimeLimit", "", "Timeout(seconds: 2, child: a, grace: true)", ""),
    row("Delay", "", "Sequence([Wait(2), a])", ""),
    row("Wait", "", "Wait(2)", ""),
    row("WaitTicks", "", "Repeat(2, Yield)", "For one tick, write `Yield` alone"),
    row("RandomWait", "", "Wait(2, 1)", "This is 1 to 3 seconds: give the middle of the range, and half its width"),
    row("CheckVar", "", r#"Check("cond")"#, ""),
    row("CheckTrigger", "", r#"Sequence([Check("cond"), Set("cond", false)])"#, ""),
    row("SetVar", "", r#"Set("n", "n + 1")"#, ""),
    row("ConsolePrint", "", r#"Log("n is {n}")"#, "The game gets the line, and prints it"),
    row("Fail", "", "Failure", ""),
    row("Subtree NewScope", "", r#"Subtree("part.ron", {"total": "n"})"#,
        "It sees only the keys that it is given, and its own start afresh in each run"),
];

#[rustfmt::skip]
const BONSAI: &[Advice] = &[
    row("Action", "", "a", "A task is written by its name alone"),
    row("Sequence", "", "Sequence([a, b])", ""),
    row("Sequence", "with `memory(false)`", "ReactiveSequence([scan, a], false)", HALT_FIRST),
    row("Select", "", "Selector([a, b])", ""),
    row("Select", "with `memory(false)`", "ReactiveSelector([scan, a], false)", HALT_FIRST),
    row("If", "", r#"If("cond", a, b)"#, CONDITION),
    row("WhenAll", "", "Parallel([a, b])", ""),
    row("WhenAny", "", "Parallel([a, b], 1)", ""),
    row("After", "", "Parallel([a, b])", "It does not mind in which order they succeed"),
    row("Race", "", "Race([a, b])", ""),
    row("While", "", "Race([a, Repeat(child: Sequence([b, c]))])", "`a` is the condition: the loop lasts while it runs"),
    row("WhileAll", "", r#"Invert(Repeat(child: Sequence([Check("cond"), a, b])))"#,
        "`cond` is true where their condition would be running. It succeeds however the loop ends, where theirs can fail"),
    row("Invert", "", "Invert(a)", ""),
    row("AlwaysSucceed", "", "AlwaysSucceed(a)", ""),
    row("Timeout", "", "Timeout(seconds: 2, child: a, grace: true)", ""),
    row("Wait", "", "Wait(2)", ""),
    row("WaitForever", "", "Idle", ""),
];

#[rustfmt::skip]
const COMMON: &[Advice] = &[
    row("Not", "", "Invert(a)", ""),
    row("Succeeder", "", "AlwaysSucceed(a)", ""),
    row("Failer", "", "AlwaysFail(a)", ""),
    row("Repeater", "", "Forever(a)", "`Repeat` counts rounds, and ends at a failure"),
    row("Succeed", "", "Success", ""),
    row("Running", "", "Idle", ""),
    row("Condition", "", r#"Check("cond")"#, ""),
    row("Print", "", r#"Log("n is {n}")"#, ""),
];
