//! Whatever an agent does in the arena replays without it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ronwood::{ErrorKind, Replay};
use ronwood_arena::EventKind;

use crate::play::{Play, hall, repository};
use crate::stock::stock;

pub fn record(play: &mut Play, seconds: f64, folder: &Path) -> Vec<PathBuf> {
    let scene = play.simulation.scene().clone();
    let agents = (0..scene.actors()).filter_map(|actor| {
        Some((
            play.simulation.agent(actor)?,
            folder.join(format!("{}.trace.ron", scene.name(actor))),
        ))
    });
    let (agents, paths): (Vec<_>, Vec<_>) = agents.unzip();
    for (&agent, path) in agents.iter().zip(&paths) {
        play.simulation.runtime_mut().record(agent, path.clone()).unwrap();
    }
    play.until(seconds);
    agents
        .into_iter()
        .for_each(|agent| play.simulation.runtime_mut().stop_recording(agent).unwrap());
    paths
}

fn check_replays(name: &str, seeds: Range<u64>, seconds: f64) {
    let scene = stock(name);
    for seed in seeds {
        let (mut play, folder) = (Play::new(&scene, seed), tempfile::tempdir().unwrap());
        let traces = record(&mut play, seconds, folder.path());
        assert!(!traces.is_empty());
        for trace in traces {
            let replayed = ronwood::replay(&trace).unwrap_or_else(|e| panic!("{name} {seed}: {e}"));
            assert!(replayed.ticks() > 0);
        }
    }
}

#[test]
fn the_traces_of_the_guards_the_zombies_and_the_bots_replay() {
    check_replays("heist", 0..1, f64::MAX);
    check_replays("zombies", 0..1, f64::MAX);
    check_replays("ctf", 0..1, 30.0);
    check_replays("deathmatch", 0..1, 30.0);
}

#[test]
fn each_trace_of_the_squad_the_village_the_boss_and_the_sentry_replays_alone() {
    for name in ["squad", "village", "boss", "sentry"] {
        check_replays(name, 0..3, f64::MAX);
    }
}

#[test]
#[ignore = "slow: run with --release"]
fn they_replay_on_twenty_seeds_and_for_whole_matches() {
    check_replays("heist", 0..20, f64::MAX);
    check_replays("zombies", 0..20, f64::MAX);
    check_replays("ctf", 0..5, f64::MAX);
    check_replays("deathmatch", 0..5, f64::MAX);
    check_replays("horde", 0..1, f64::MAX);
}

#[test]
fn a_guards_trace_fails_at_the_right_tick_once_it_aims_for_less_time() {
    let (mut play, folder) = (Play::new(&stock("heist"), 0), tempfile::tempdir().unwrap());
    record(&mut play, f64::MAX, folder.path());
    let guard = fs::read_to_string(repository().join("trees/guard.ron")).unwrap();
    let hasty = folder.path().join("hasty.ron");
    fs::write(&hasty, guard.replace(r#""aim_time": Float(1.0)"#, r#""aim_time": Float(0.75)"#))
        .unwrap();
    let shooter = play.told(EventKind::Shot)[0].split(' ').nth(1).unwrap().to_owned();
    let replay = Replay::new(folder.path().join(format!("{shooter}.trace.ron"))).tree(hasty);
    let error = replay.run().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch);
    assert!(
        error.to_string().contains(&format!("tick {}", play.simulation.ticks() - 5)),
        "{error}"
    );
}

#[test]
fn recording_changes_nothing_and_follows_an_agent_through_deaths_and_new_matches() {
    let fields = r#"mode: Deathmatch, seconds: 9,
        actors: [Bot(tree: "guard.ron", at: (4, 0, 5), count: 3, keys: {"track": "loop"})],
        script: [At(2, "guard-1", Suicide), At(6, "guard-2", Kick), At(8, "bots", Vote(Mode(Deathmatch)))]"#;
    let (mut play, folder) = (hall(fields), tempfile::tempdir().unwrap());
    for trace in record(&mut play, f64::MAX, folder.path()) {
        Replay::new(trace).recorded().run().unwrap();
    }
    assert_eq!(play.simulation.hash(), hall(fields).until(f64::MAX).simulation.hash());
}
