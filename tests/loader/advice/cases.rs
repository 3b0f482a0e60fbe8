//! What each node does in its own library, worked out from that library's source or manual, with
//! the differences that its row states. [`play`](super::play::play) explains the notation.

/// The rows, the inputs, what happens, and a near miss that does something else.
#[rustfmt::skip]
pub const CASES: &[(&str, &str, &str, &str)] = &[
    // Sequences and selectors.
    ("be/Sequence; be/AsyncSequence; un/Sequence; li/Sequence; bo/Sequence",
        "a=SS b=RFS", "a+ b|b- F|a+ b+ S", "MemorySequence([a, b])"),
    ("be/Fallback; be/AsyncFallback; un/Selector; li/Selector; bo/Select",
        "a=FF b=RSF", "a- b|b+ S|a- b- F", "ReactiveSelector([a, b])"),
    ("be/ReactiveSequence; li/DynamicSequence; bo/Sequence with memory(false)",
        "scan=SSF", "scan+ a|scan+ a|scan- a! F", "Sequence([scan, a])"),
    ("be/ReactiveFallback; li/DynamicSelector; bo/Select with memory(false)",
        "scan=FFS", "scan- a|scan- a|scan+ a! S", "Selector([scan, a])"),
    ("be/ReactiveSequence; li/DynamicSequence; bo/Sequence with memory(false)",
        "scan=SSF lasting=", "scan+ a|scan+ a|scan- a! F", "ReactiveSequence([scan, a])"),
    ("be/ReactiveFallback; li/DynamicSelector; bo/Select with memory(false)",
        "scan=FFS lasting=", "scan- a|scan- a|scan+ a! S", "ReactiveSelector([scan, a])"),
    ("be/SequenceWithMemory", "a=SS b=FS", "a+ b- F|b+ S|a+ b", "Sequence([a, b])"),
    ("be/TryCatch", "a=SS b=FS c=RS", "a+ b- c|c+ F|a+ b+ S", "Selector([Sequence([a, b]), c])"),

    // Children side by side.
    ("be/Parallel; bo/WhenAll", "a=SR b=RSF", "a+ b|b+ S|a b- a! F", "Race([a, b])"),
    ("bo/After", "a=RS b=S", "a b+|a+ S", "Sequence([a, b])"),
    ("be/Parallel with success_count 1; li/Parallel; bo/Race",
        "a=RR b=FS", "a b- a! F|a b+ a! S", "Parallel([a, b], 1)"),
    ("li/Parallel", "a=RS", "a b|a+ b! S", "Parallel([a, b])"),
    ("be/Parallel with success_count 2 and failure_count -1; li/Parallel with num_successes_required and num_failures_required 2",
        "a=FF b=SF c=RS", "a- b+ c|c+ S|a- b- F", "Parallel([a, b, c])"),
    ("be/ParallelAll", "a=FS b=RSS", "a- b|b+ F|a+ b+ S", "Parallel([AlwaysSucceed(a), AlwaysSucceed(b)])"),
    ("bo/WhenAny", "a=FF b=RSF", "a- b|b+ S|a- b- F", "Race([a, b])"),
    ("un/SimpleParallel", "a=RRF b=FR", "a b-|a b|a- b! F", "Parallel([a, b])"),
    ("un/Service", "a=RRRS scan=SF", "scan+ a|a|scan- a|a+ S", "Sequence([scan, a])"),

    // Conditions.
    ("be/IfThenElse; bo/If", "cond=TFF a=RF b=S", "a|a- F|b+ S", r#"Switch("cond", {true: a, false: b})"#),
    ("be/IfThenElse with two children", "cond=FTF a=RS", "F|a|a+ S", r#"If("cond", a)"#),
    ("be/WhileDoElse", "cond=TFT a=RS", "a|a! b|b! a+ S", r#"If("cond", a, b)"#),
    ("be/WhileDoElse with two children; un/Blackboard aborting Self",
        "cond=FTF", "F|a|a! F", r#"Sequence([Check("cond"), a])"#),
    ("be/Switch2", "n=127 c=S", "a|a! b|b! c+ S", r#"Switch("n", {1: a, 2: b})"#),
    ("be/Precondition; un/Blackboard", "cond=FTF a=RS", "F|a|a+ S", r#"When("cond", a)"#),
    ("be/Precondition with else SUCCESS", "cond=FTF a=RF", "S|a|a- F", r#"Sequence([Check("cond"), a])"#),
    ("un/Blackboard aborting Lower Priority", "cond=FTF", "b|b! a|a", r#"Priority([When("cond", a), b])"#),
    ("un/Blackboard aborting Both", "cond=FTF", "b|b! a|a! b", r#"Selector([When("cond", a), b])"#),
    ("un/Blackboard aborting Both, On Value Change", "n=0120", "b|b! a|a! a|a! b", r#"Priority([When("n > 0", a), b])"#),
    ("un/Blackboard asking Is Set", "target=.0", "F|S", "Success"),
    ("be/ScriptCondition; li/CheckVar; ot/Condition", "cond=FT.", "F|S|S", r#"WaitUntil("cond")"#),
    ("li/CheckTrigger", "cond=FT.", "F|S|F", r#"Check("cond")"#),

    // Results.
    ("be/Inverter; li/Invert; bo/Invert; ot/Not", "a=RSF", "a|a+ F|a- S", "AlwaysFail(a)"),
    ("be/ForceSuccess; un/ForceSuccess; li/AlwaysSucceed; bo/AlwaysSucceed; ot/Succeeder",
        "a=RSF", "a|a+ S|a- S", "Success"),
    ("be/ForceFailure; li/AlwaysFail; ot/Failer", "a=RSF", "a|a+ F|a- F", "Failure"),
    ("be/AlwaysSuccess; ot/Succeed", "", "S", "AlwaysSucceed(a)"),
    ("be/AlwaysFailure; li/Fail", "", "F", "AlwaysFail(a)"),
    ("bo/WaitForever; ot/Running", "", "|||", "Wait(2)"),
    ("bo/Action", "a=RSF", "a|a+ S|a- F", "AlwaysSucceed(a)"),

    // Loops.
    ("be/Repeat; li/Repeat with abort_on_failure", "a=SSSSF", "a+|a+|a+ S|a+|a- F", "Repeat(3, AlwaysSucceed(a))"),
    ("be/Repeat with num_cycles -1; be/KeepRunningUntilFailure", "a=SSSF", "a+|a+|a+|a- F", "Forever(a)"),
    ("be/RetryUntilSuccessful", "a=FFFFS", "a-|a-|a- F|a-|a+ S", "Retry(4, a)"),
    ("be/RetryUntilSuccessful with num_attempts -1; li/RepeatUntilSuccess", "a=FFFS", "a-|a-|a-|a+ S", "Repeat(child: a)"),
    ("un/Loop; li/Repeat", "a=FSF", "a-|a+|a- S", "Repeat(3, a)"),
    ("un/Loop with Infinite Loop; li/Repeat with forever; ot/Repeater", "a=SFS", "a+|a-|a+", "Repeat(child: a)"),
    ("un/ConditionalLoop", "cond=FTFF a=SFRS", "a+ S|a-|a|a+ S", r#"When("cond", Forever(a))"#),
    ("li/RepeatUntilFailure", "a=SF", "a+|a- S", "Repeat(child: a)"),
    ("be/LoopInt; li/ForEach", "a=SSF show=item", "a+ 4|a+ 5 S|a- 4 F", r#"ForEach("list", "item", AlwaysSucceed(a))"#),
    ("bo/While", "a=RRSR b=SRF c=S", "a b+ c+|a b|a+ b! S|a b- a! F", r#"When("true", Sequence([b, c]))"#),
    ("bo/WhileAll", "cond=TFT a=RSF b=S", "a|a+ b+ S|a- S", r#"When("cond", Repeat(child: Sequence([a, b])))"#),

    // Limits on runs.
    ("be/RunOnce", "a=RF", "a|a- F|S", "Once(a)"),
    ("be/RunOnce; be/RunOnce with a child that cannot fail", "a=RS", "a|a+ S|S", "Once(a, Failure)"),
    ("li/RunLimit", "a=SFSS", "a+ S|a- F|a+ S|a+ S|F", "Once(a)"),
    ("un/Cooldown", "a=FS", "a- F|F|a+ S|F|a", "Cooldown(1, a)"),
    ("un/TagCooldown", "a=F twice=", "a- F|F|a", "Cooldown(2, a)"),
    ("li/Cooldown", "a=FS", "a- F|a+ S|F|a", "Cooldown(2, a)"),
    ("li/Cooldown with trigger_on_failure", "a=FS", "a- F|F|a+ S|F|a",
        "Cooldown(2, a, false, None, false)"),

    // Time.
    ("be/Timeout; un/TimeLimit", "a=RRS", "a|a|a! F|a+ S", "Race([a, Invert(Wait(2))])"),
    ("li/TimeLimit; bo/Timeout", "a=RRS", "a|a|a+ S|a|a|a a! F", "Timeout(2, a)"),
    ("li/WaitTicks", "", "||S", "Yield"),
    ("be/Sleep; li/Wait; bo/Wait", "", "||S", "Wait(2000)"),
    ("be/Delay; li/Delay", "a=RF", "||a|a- F", "Wait(2)"),
    ("un/WaitBlackboardTime", "n=21", "||S", "Wait(1)"),

    // Keys and subtrees.
    ("be/Script; li/SetVar", "show=n", "1 S|2 S", r#"Set("n", 1)"#),
    ("be/UnsetBlackboard", "n=7 show=n", "0 S", "Success"),
    ("li/ConsolePrint; ot/Print", "n=7", "n is 7 S", r#"Log("n is n")"#),
    ("be/SubTree; li/Subtree", "a=SF show=n", "a+ 1 S|a- 2 F", r#"Subtree("part.ron", {"total": "runs"})"#),
    ("be/SubTree with _autoremap; un/RunBehavior", "a=SF show=n", "a+ 1 S|a- 2 F", "a"),

    // Standard tasks.
    ("un/MoveTo", "target=7 MoveTo=RS", "MoveTo|MoveTo+ S", r#"FaceTowards("target")"#),
    ("un/RotateToFaceBBEntry", "target=7 FaceTowards=RS", "FaceTowards|FaceTowards+ S", "LookAround"),
    ("un/PlayAnimation", "PlayAnimationToEnd=RS", "PlayAnimationToEnd|PlayAnimationToEnd+ S", r#"PlayAnimation("wave")"#),
    ("un/PlayAnimation with Non Blocking", "PlayAnimation=S", "PlayAnimation+ S", r#"PlayAnimationToEnd("wave")"#),
];

type Odds = &'static [(&'static str, f64)];

/// The same, with all that can happen and the probability of each.
#[rustfmt::skip]
pub const RANDOM: &[(&str, &str, Odds, &str)] = &[
    ("un/Wait; li/RandomWait", "", &[("||S|", 0.5), ("|||S", 0.5)], "Wait(1, 3)"),
    ("li/RandomSelector", "a=F b=F", &[("a- b- F", 0.5), ("b- a- F", 0.5)], "Selector([a, b])"),
    ("li/ProbabilitySelector", "a=F b=F", &[("a- b- F", 0.75), ("b- a- F", 0.25)], "RandomSelector([a, b])"),
    ("li/Probability", "a=S", &[("a+ S", 0.3), ("F", 0.7)], "Chance(0.3)"),
];
