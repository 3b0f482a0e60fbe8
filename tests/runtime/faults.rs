use std::fs;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ronwood::{Destination, ErrorKind, Output, Replay, Spawn, replay};

use crate::kennel::{DT, Yard};
use crate::replaying::Studio;

/// A disk with this many bytes left.
struct Disk(usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_once_and_the_game_goes_on() {
    let mut yard = Yard::new("Tree(root: Bark)");
    assert_eq!(
        yard.runtime.record(yard.dog, Destination::writer(Disk(10))).unwrap_err().kind(),
        ErrorKind::Io
    );
    yard.runtime.record(yard.dog, Destination::writer(Disk(3000))).unwrap();
    assert_eq!(yard.tick(100).len(), 100);
    let outputs: Vec<_> = yard.runtime.drain().collect();
    assert!(
        matches!(&outputs[..], [Output::Problem { agent, error, .. }]
        if *agent == Some(yard.dog) && error.message().starts_with("cannot write the trace")),
        "{outputs:?}"
    );
}

#[test]
fn a_killed_recording_leaves_the_old_trace_whole_and_its_own_ticks_beside_it() {
    let mut studio = Studio::recorded();
    let old = fs::read(studio.trace()).unwrap();
    studio.yard.runtime.record(studio.yard.dog, studio.trace()).unwrap();
    studio.play();
    // As after `kill -9`: nothing is flushed or closed.
    let trace = studio.trace();
    std::mem::forget(studio.yard);
    assert_eq!(fs::read(&trace).unwrap(), old);
    let mut files =
        fs::read_dir(trace.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let partial =
        files.find(|file| file.extension().is_some_and(|ending| ending == "partial")).unwrap();
    assert!(Replay::new(partial).partial().run().unwrap().ticks() >= 26);
}

#[test]
fn after_a_task_panics_the_runtime_refuses_until_it_is_rolled_back() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"bug": Bool}, root: Priority([When("bug", Explode), Dig(99)]))"#,
    );
    yard.runtime.record_last(yard.dog, Duration::from_secs(9)).unwrap();
    yard.tick(2);
    let checkpoint = yard.runtime.checkpoint().unwrap();
    yard.set("bug", true);
    assert!(catch_unwind(AssertUnwindSafe(|| yard.tick(1))).is_err());

    let Yard { runtime, game, tree, dog } = &mut yard;
    let refusals = [
        runtime.tick(DT, game).err(),
        runtime.set(*dog, "bug", false).err(),
        runtime.spawn(tree, Spawn::new()).err(),
        runtime.despawn(*dog, game).err(),
        runtime.reload(tree, tree, game).err(),
        runtime.snapshot().err(),
    ];
    assert_eq!(
        refusals.map(|error| error.map(|error| error.kind())),
        [Some(ErrorKind::Poisoned); 6]
    );

    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("crash.trace.ron");
    runtime.dump(*dog, &trace).unwrap();
    assert_eq!(Replay::new(&trace).recorded().run().unwrap().ticks(), 2);
    assert!(replay(&trace).is_err());

    runtime.rollback(&checkpoint).unwrap();
    yard.game.calls.clear();
    assert_eq!(yard.tick(1), ["dig 3"]);
}

#[test]
fn outputs_that_nobody_drains_do_not_grow_for_ever() {
    let mut yard =
        Yard::new(&format!("Tree(root: Sequence([{}]))", r#"Emit("Woof"),"#.repeat(1024)));
    yard.tick(1030);
    let outputs: Vec<_> = yard.runtime.drain().collect();
    assert!(outputs.len() < 10_000);
    assert!(
        matches!(&outputs[0], Output::Problem { error, .. } if error.kind() == ErrorKind::Limit)
    );
}

#[test]
fn a_recording_that_cannot_begin_leaves_the_flight_recorder_on() {
    let mut studio = Studio::new();
    let (dog, trace) = (studio.yard.dog, studio.trace());
    studio.yard.runtime.record_last(dog, Duration::from_secs(5)).unwrap();
    studio.yard.tick(3);
    let below_a_file = Destination::file(studio.folder.path().join("dog.ron/a.trace.ron"));
    for to in [below_a_file, Destination::writer(Disk(10))] {
        assert_eq!(studio.yard.runtime.record(dog, to).unwrap_err().kind(), ErrorKind::Io);
    }
    studio.yard.tick(1);
    studio.yard.runtime.dump(dog, &trace).unwrap();
    assert_eq!(replay(trace).unwrap().ticks(), 4);
}
