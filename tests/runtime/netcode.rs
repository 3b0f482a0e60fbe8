//! What a game that rolls back on every frame needs.

use std::fs;
use std::time::Duration;

use ronwood::{
    Context, Entity, Progress, Replay, Runtime, Signature, Spawn, Task, Tasks, Tree, Value, replay,
};

use crate::kennel::tasks;
use crate::pack::Pack;
use crate::replaying::{DOG, Studio};

#[test]
fn an_agents_hash_finds_who_diverged() {
    let mut peers = [(); 2].map(|()| Pack::new(DOG, &[0, 0, 0]));
    peers[1].set(1, "cat", true);
    peers[1].runtime.set_time_scale(peers[1].dogs[2], 0.5).unwrap();
    let hashes = peers.map(|mut pack| {
        pack.tick(3);
        Vec::from_iter(pack.dogs.iter().map(|&dog| pack.runtime.agent_hash(dog).unwrap()))
    });
    assert_eq!([0, 1, 2].map(|dog| hashes[0][dog] == hashes[1][dog]), [true, false, false]);
}

#[test]
fn peers_with_other_entity_ids_compare_by_common_numbers() {
    struct Follow(ronwood::In<Entity>);

    impl Task<()> for Follow {
        type State = Option<(Entity, Value)>;

        fn update(&self, first: &mut Self::State, cx: &mut Context<'_>, (): &mut ()) -> Progress {
            first.get_or_insert((cx.get(self.0), cx.entity().into()));
            Progress::Running
        }
    }

    // The agent is `base`. It first follows `base + first`, and then `base + 1`.
    let hash = |base: u64, first: u64, numbered: u64| {
        let (mut tasks, mut follow) = (Tasks::new(), Signature::new("Follow"));
        let whom = follow.input("whom");
        tasks.lasting(follow, Follow(whom));
        let mut runtime = Runtime::new(tasks);
        let tree = r#"Tree(shared: {"whom": Entity}, root: Follow("whom"))"#;
        let tree = Tree::parse(tree, runtime.signatures()).unwrap();
        let agent = runtime.spawn(&tree, Spawn::new().entity(Entity(base))).unwrap();
        for whom in [first, 1] {
            runtime.set(agent, "whom", Entity(base + whom)).unwrap();
            runtime.tick(Duration::from_secs(1), &mut ()).unwrap();
        }
        runtime.state_hash_with((0..numbered).map(|it| (Entity(base + it), it))).unwrap()
    };
    assert_eq!(hash(10, 2, 4), hash(50, 2, 4));
    assert_ne!(hash(10, 2, 4), hash(10, 3, 4));
    assert_eq!(hash(10, 2, 2), hash(50, 3, 2));
}

#[test]
fn a_dump_is_the_same_however_many_ticks_were_rolled_back() {
    let dumps = [0, 8].map(|ahead| {
        let mut studio = Studio::new();
        let (trace, yard) = (studio.trace(), &mut studio.yard);
        yard.runtime.record_last(yard.dog, Duration::from_secs(3)).unwrap();
        for frame in 0..100 {
            if ahead > 0 {
                let checkpoint = yard.runtime.checkpoint().unwrap();
                yard.set("cat", frame % 3 == 0);
                yard.tick(ahead);
                yard.runtime.rollback(&checkpoint).unwrap();
            }
            yard.set("cat", frame % 20 < 15);
            yard.tick(1);
        }
        yard.runtime.dump(yard.dog, &trace).unwrap();
        assert!(replay(&trace).unwrap().ticks() >= 30);
        fs::read_to_string(&trace)
            .unwrap()
            .lines()
            .filter(|line| !line.starts_with("Source"))
            .collect::<String>()
    });
    assert_eq!(dumps[0], dumps[1]);
}

#[test]
fn a_recording_goes_on_after_a_mispredicted_despawn() {
    for is_dump in [true, false] {
        let mut studio = Studio::new();
        let (trace, yard) = (studio.trace(), &mut studio.yard);
        match is_dump {
            true => yard.runtime.record_last(yard.dog, Duration::MAX).unwrap(),
            false => yard.runtime.record(yard.dog, &trace).unwrap(),
        }
        yard.set("cat", true);
        yard.tick(5);
        let checkpoint = yard.runtime.checkpoint().unwrap();
        for _ in 0..2 {
            yard.runtime.despawn(yard.dog, &mut yard.game).unwrap();
            assert!(is_dump || replay(&trace).is_ok());
            yard.runtime.spawn(&yard.tree, Spawn::new()).unwrap();
            yard.tick(3);
            yard.runtime.rollback(&checkpoint).unwrap();
        }
        assert_eq!(yard.tick(10), ["bark 2"]);
        match is_dump {
            true => yard.runtime.dump(yard.dog, &trace).unwrap(),
            false => yard.runtime.stop_recording(yard.dog).unwrap(),
        }
        assert_eq!(replay(&trace).unwrap().ticks(), 15);
        fs::write(studio.folder.path().join("dog.ron"), DOG.replace("Bark(2)", "Bark(3)")).unwrap();
        let error = Replay::new(&trace).tasks(tasks().signatures()).run().unwrap_err();
        assert!(error.message().contains("diverges at tick 11"), "{error}");
    }
}

#[test]
fn a_despawned_agents_writer_is_dropped_once_no_checkpoint_has_the_agent() {
    use std::sync::Arc;

    struct Writer(#[allow(dead_code, reason = "only counted")] Arc<()>);

    impl std::io::Write for Writer {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let (mut pack, writers) = (Pack::new(DOG, &[0, 0]), Arc::new(()));
    for &dog in &pack.dogs {
        pack.runtime.record(dog, ronwood::Destination::writer(Writer(writers.clone()))).unwrap();
    }
    pack.despawn(0);
    let checkpoint = pack.runtime.checkpoint().unwrap();
    pack.despawn(0);
    pack.tick(1);
    assert_eq!(Arc::strong_count(&writers), 2);
    drop(checkpoint);
    pack.tick(1);
    assert_eq!(Arc::strong_count(&writers), 1);
}
