use std::fs;
use std::time::Duration;

use ronwood::{Error, ErrorKind, Replay, Runtime, Signature, Spawn, Tasks, Tree, replay};

use crate::kennel::{Yard, tasks};
use crate::replaying::Studio;

fn replay_as(studio: &Studio, bytes: impl AsRef<[u8]>) -> Result<u64, Error> {
    fs::write(studio.trace(), bytes).unwrap();
    replay(studio.trace()).map(|replayed| replayed.ticks())
}

#[test]
fn a_trace_reads_well() {
    let text = fs::read_to_string(Studio::recorded().trace()).unwrap();
    insta::assert_snapshot!(text);
}

#[test]
fn a_faulty_task_that_no_tree_uses_does_not_spoil_a_trace() {
    let (studio, mut tasks, mut twice) = (Studio::new(), tasks(), Signature::new("Twice"));
    twice.input::<f32>("port");
    twice.input::<f32>("port");
    tasks.instant(twice, |_, _| true).instant(Signature::new("not a name"), |_, _| true);
    let mut runtime = Runtime::new(tasks);
    let dog = runtime.spawn(&studio.yard.tree, Spawn::new()).unwrap();
    runtime.record(dog, studio.trace()).unwrap();
    drop(runtime);
    assert!(replay(studio.trace()).unwrap().is_complete());
}

#[test]
fn an_idle_hour_takes_a_few_lines() {
    let Studio { folder, yard: Yard { mut runtime, mut game, dog, .. } } = Studio::new();
    let trace = folder.path().join("idle.trace.ron");
    runtime.record(dog, &trace).unwrap();
    (0..216_000).for_each(|_| runtime.tick(Duration::from_secs(1) / 60, &mut game).unwrap());
    drop(runtime);
    assert_eq!(fs::read_to_string(&trace).unwrap().lines().count(), 6);
    assert_eq!(replay(&trace).unwrap().ticks(), 216_000);
}

#[test]
fn every_tick_is_kept_when_dt_varies() {
    let mut studio = Studio::new();
    studio.yard.runtime.record(studio.yard.dog, studio.trace()).unwrap();
    for tick in 0..5000 {
        studio
            .yard
            .runtime
            .tick(Duration::from_micros(16_000 + tick * tick % 997), &mut studio.yard.game)
            .unwrap();
    }
    studio.play();
    studio.yard.runtime.stop_recording(studio.yard.dog).unwrap();
    assert_eq!(replay(studio.trace()).unwrap().ticks(), 5040);
}

#[test]
fn a_trace_reads_the_same_however_it_was_saved() {
    let studio = Studio::recorded();
    let text = fs::read_to_string(studio.trace()).unwrap();
    let marked = format!("\u{feff}{text}");
    let forms: [Vec<u8>; 9] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        format!("// A bug.\n\n{}", text.replace('\n', "  \n\n")).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("../dog.ron", r"..\\dog.ron").into(),
        marked.into(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(
            replay_as(&studio, form).map_err(|error| format!("form {index}: {error}")),
            Ok(40)
        );
    }
}

#[test]
fn a_trace_cut_anywhere_replays_to_its_last_whole_tick() {
    let studio = Studio::recorded();
    let text = fs::read_to_string(studio.trace()).unwrap();
    let first_tick = text.find("\nQuiet").unwrap();
    let mut ticks = 0;
    for length in (0..text.len() - 1).step_by(23) {
        let error = replay_as(&studio, &text[..length]).unwrap_err();
        assert!(error.message().contains("cut short"), "{error}");
        let partial = Replay::new(studio.trace()).partial().run();
        assert_eq!(partial.is_ok(), length >= first_tick);
        if let Ok(partial) = partial {
            assert!(!partial.is_complete() && partial.ticks() >= ticks);
            ticks = partial.ticks();
        }
    }
    assert!(ticks >= 35);
}

#[test]
fn a_damaged_or_newer_trace_is_refused_with_its_line_and_cause() {
    let studio = Studio::recorded();
    let text = fs::read_to_string(studio.trace()).unwrap();
    let without = |start: &str| {
        text.lines()
            .filter(|line| !line.starts_with(start))
            .map(|line| format!("{line}\n"))
            .collect::<String>()
    };
    for (damaged, message) in [
        (
            text.replace("version: 2", "version: 3, colour: Red"),
            ":1:1: the trace has version 3, from a newer Ronwood",
        ),
        (text.replacen("Tick(", "Tock(", 1), ":7:1: the trace is damaged: at column"),
        (text.replace("tick: 11,", "tick: 2,"), "tick 2 (1.100 s) cannot follow tick 10"),
        (text.replace("count: 5,", "count: 99999999999,"), "the limit of 1048576 ticks"),
        (text.replace("End(ticks: 40)", "End(ticks: 41)"), "it should have 41 ticks, but has 40"),
        (text.repeat(2), "it goes on after `End`"),
        (without("State"), "a `State` line is missing"),
        (without("Source"), "it has no `Source` line"),
        (text.replace("root: Priority", "root: Priory"), "its copy of the tree does not load"),
        ("Tree(root: Idle)\n".into(), "it does not begin with `Trace("),
    ] {
        let error = replay_as(&studio, damaged).unwrap_err();
        assert!(error.kind() == ErrorKind::Format && error.message().contains(message), "{error}");
    }
}

#[test]
fn a_divergence_says_that_the_trace_spans_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let (file, trace) = (folder.path().join("t.ron"), folder.path().join("t.trace.ron"));
    let save = |name: &str| {
        fs::write(&file, format!("Tree(root: Emit({name:?}))")).unwrap();
        Tree::load(&file, &Default::default()).unwrap()
    };
    let record = |trees: &[&str]| {
        let mut runtime = Runtime::<()>::new(Tasks::new());
        let agent = runtime.spawn(&save(trees[0]), Spawn::new()).unwrap();
        runtime.record(agent, &trace).unwrap();
        for (index, name) in trees.iter().enumerate() {
            if index > 0 {
                runtime.reload_agent(agent, &save(name), &mut ()).unwrap();
            }
            (0..3).for_each(|_| runtime.tick(Duration::from_secs(1), &mut ()).unwrap());
        }
        runtime.stop_recording(agent).unwrap();
    };
    let report = |today| {
        save(today);
        replay(&trace).unwrap_err().to_string()
    };
    let note = "the tree was reloaded at tick 3 of this trace; `--recorded` follows that";

    record(&["old", "new"]);
    assert_eq!(Replay::new(&trace).recorded().run().unwrap().ticks(), 6);
    let (before, after) = (report("new"), report("old"));
    assert!(before.contains(":5:1: the replay diverges at tick 1 "), "{before}");
    assert!(after.contains("diverges at tick 4 "), "{after}");
    assert!(before.ends_with(note) && after.ends_with(note), "{before}\n{after}");

    record(&["old"]);
    assert!(!report("new").contains("reloaded"));
}
