//! Every sentence about the stock scenes, against what their agents really did.

use std::path::Path;
use std::time::Duration;

use ronwood::tools::all_observations;
use ronwood_arena::{Scene, Simulation};

#[path = "../../../tests/reference/truth/mod.rs"]
mod truth;
#[path = "../../../tests/reference/walk"]
mod walk {
    pub mod math;
}

fn check(name: &str, seconds: Option<u64>) {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../examples/scenes/{name}.ron"));
    let scene = Scene::load(path).unwrap();
    let time = seconds.map_or(scene.time_limit(), Duration::from_secs);
    let mut simulation = Simulation::new(&scene, scene.seed()).unwrap().lasting(time);
    let agents: Vec<_> = (0..scene.actors()).map(|actor| simulation.agent(actor)).collect();
    let mut checkers: Vec<_> = agents.iter().map(|_| truth::Checker::default()).collect();
    for &agent in agents.iter().flatten() {
        simulation.runtime_mut().observe(agent, true).unwrap();
    }
    while simulation.outcome().is_none() {
        simulation.step().unwrap();
        for observation in all_observations(simulation.runtime_mut()) {
            checkers[simulation.actor(observation.agent()).unwrap()].observed.push(observation);
        }
        for (actor, (checker, agent)) in checkers.iter_mut().zip(&agents).enumerate() {
            let checked =
                agent.map(|agent| checker.check(simulation.runtime(), agent, &mut |_| {}));
            if let Some(Err(problem)) = checked {
                panic!("{name}, {}, {problem}", scene.name(actor));
            }
        }
    }
    assert!(checkers.iter().map(|checker| checker.sentences).sum::<usize>() > 1000);
}

#[test]
fn every_sentence_is_true_until_the_keeper_has_begun_to_search() {
    check("heist", Some(24));
}

#[test]
fn every_sentence_is_true_until_a_zombie_has_died_and_come_back() {
    check("zombies", Some(33));
}

#[test]
fn every_sentence_is_true_in_the_opening_of_a_match() {
    check("ctf", Some(10));
}

#[test]
fn every_sentence_is_true_until_a_death_has_freed_a_cover_and_a_turn() {
    check("squad", Some(12));
}

#[test]
fn every_sentence_is_true_until_the_villagers_have_stood_up_at_dusk() {
    check("village", Some(40));
}

#[test]
fn every_sentence_about_the_boss_and_the_sentry_is_true() {
    check("boss", None);
    check("sentry", None);
}

#[test]
#[ignore = "slow in a debug build"]
fn every_sentence_is_true_on_every_tick_of_every_stock_scene() {
    for name in ["heist", "zombies", "ctf", "deathmatch", "horde", "squad", "village"] {
        check(name, None);
    }
}
