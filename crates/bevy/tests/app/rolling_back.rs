//! Checkpoints, and going back to them.

use std::time::Duration;

use bevy_ecs::prelude::*;
use ronwood::Signature;
use ronwood_bevy::*;

use crate::game::{Dig, Game, Hunt};

const HUNTER: (&str, &str) = (
    "hunter.ron",
    r#"(
        blackboard: {"prey": Entity, "find": Entity, "heard": Entity},
        events: {"Call": On(payload: Entity, run: Set("heard", "event"))},
        root: Finally(Parallel([Work, Sequence([Hunt("prey", "find"), Emit("caught")])]), Emit("gone")),
    )"#,
);

/// A hunter that has had one tick, and its prey.
fn hunting() -> (Game, Entity, Entity) {
    let mut game = Game::new(&[HUNTER]);
    let prey = game.world().spawn_empty().id();
    let hunter = game.spawn_with("hunter.ron", |agent| agent.key("prey", tree_entity(prey)));
    game.tick(1);
    game.diary();
    (game, hunter, prey)
}

#[test]
fn a_component_task_goes_back_with_its_progress_and_its_result() {
    let (mut game, hunter, _) = hunting();
    game.doing::<Hunt>(hunter).unwrap().steps = 3;
    let running = game.world().checkpoint_agents().unwrap();
    game.doing::<Hunt>(hunter).unwrap().finish(true);
    let finished = game.world().checkpoint_agents().unwrap();
    game.world().entity_mut(hunter).remove::<Doing<Hunt>>();
    let removed = game.world().checkpoint_agents().unwrap();
    game.tick(2);
    game.diary();

    for checkpoint in [&finished, &removed, &finished] {
        game.world().rollback_agents(checkpoint, []).unwrap();
        game.tick(1);
        assert_eq!(game.diary(), ["update", "caught"]);
    }
    game.world().rollback_agents(&running, []).unwrap();
    game.tick(1);
    assert_eq!(game.diary(), ["update"]);
    assert_eq!(game.doing::<Hunt>(hunter).unwrap().steps, 3);
}

#[test]
fn a_despawned_agent_runs_on_under_a_new_id_and_is_halted_once_more_when_that_is_despawned() {
    let (mut game, hunter, prey) = hunting();
    game.world().entity_mut(hunter).insert(Group(3));
    let (checkpoint, hash) = (game.world().checkpoint_agents().unwrap(), game.hash());
    game.world().despawn(hunter);
    game.world().despawn(prey);
    game.tick(2);
    assert_eq!(game.diary(), ["halt", "gone"]);

    let [new_hunter, new_prey] = [(); 2].map(|()| game.world().spawn_empty().id());
    game.world().rollback_agents(&checkpoint, [(hunter, new_hunter), (prey, new_prey)]).unwrap();
    assert_eq!(game.hash(), hash);
    assert_eq!(game.world().get(new_hunter), Some(&Group(3)));
    assert_eq!(game.entity_in(new_hunter, "prey"), new_prey);
    assert_eq!(game.doing::<Hunt>(new_hunter).unwrap().prey, new_prey);
    game.tick(1);
    game.world().despawn(new_hunter);
    assert_eq!(game.diary(), ["update", "halt", "gone"]);
    game.assert_no_problem();
}

#[test]
fn an_agent_that_came_later_goes_without_a_task_being_called() {
    let mut game = Game::new(&[HUNTER]);
    let (tree, older) = (game.loaded("hunter.ron"), game.world().spawn_empty().id());
    let agent = Agent::new(tree).key("prey", tree_entity(older));
    let (checkpoint, hash) = (game.world().checkpoint_agents().unwrap(), game.hash());
    game.world().entity_mut(older).insert(agent.clone());
    let newer = game.world().spawn(agent).id();
    game.tick(1);
    assert_eq!(game.diary(), ["start", "start"]);

    game.world().suspend_agents();
    game.world().despawn(newer);
    game.world().rollback_agents(&checkpoint, []).unwrap();
    assert_eq!(game.hash(), hash);
    game.tick(2);
    assert!(game.diary().is_empty());
    assert!(game.world().get::<Agent>(older).is_none() && game.doing::<Hunt>(older).is_none());
    game.assert_no_problem();
}

#[test]
fn an_agent_that_had_not_started_keeps_its_keys_and_its_events() {
    let mut game = Game::new(&[HUNTER]);
    let [prey, new_prey] = [(); 2].map(|()| game.world().spawn_empty().id());
    let hunter = game.spawn_with("hunter.ron", |agent| agent.key("prey", tree_entity(prey)));
    game.agents().set(hunter, "find", tree_entity(prey)).unwrap();
    game.agents().send(hunter, "Call", tree_entity(prey)).unwrap();
    let checkpoint = game.world().checkpoint_agents().unwrap();
    game.tick(2);
    game.world().rollback_agents(&checkpoint, [(prey, new_prey)]).unwrap();
    assert_eq!(game.agents().id(hunter), None);
    game.tick(1);
    assert_eq!(["prey", "find", "heard"].map(|key| game.entity_in(hunter, key)), [new_prey; 3]);
}

#[test]
fn an_agent_whose_entity_does_not_come_back_is_halted_with_a_problem() {
    let (mut game, hunter, _) = hunting();
    let checkpoint = game.world().checkpoint_agents().unwrap();
    game.world().suspend_agents();
    game.world().despawn(hunter);
    game.world().rollback_agents(&checkpoint, []).unwrap();
    assert_eq!(game.diary(), ["halt", "gone"]);
    assert_eq!(game.problem().entity, Some(hunter));
    assert_eq!(game.agents().runtime().unwrap().agents().count(), 0);
}

#[test]
fn a_suspension_only_puts_halts_and_ticks_off() {
    let (mut game, hunter, _) = hunting();
    game.world().suspend_agents();
    game.tick(2);
    game.world().despawn(hunter);
    assert!(game.diary().is_empty());
    assert!(game.world().checkpoint_agents().unwrap_err().to_string().contains("suspended"));
    game.world().resume_agents();
    assert_eq!(game.diary(), ["halt", "gone"]);
}

#[test]
fn after_a_rollback_across_a_hot_reload_agents_move_to_the_latest_tree() {
    let tree = |name| format!(r#"(root: Parallel([Work, Forever(Emit("{name}"))]))"#);
    for through_the_runtime in [false, true] {
        let mut game = Game::new(&[("a.ron", &tree("first"))]);
        game.spawn("a.ron");
        game.tick(1);
        let of_world = game.world().checkpoint_agents().unwrap();
        let of_runtime = game.agents().runtime().unwrap().checkpoint().unwrap();
        for name in ["second", "third"] {
            game.edit("a.ron", &tree(name));
            game.tick(1);
            game.diary();
            match through_the_runtime {
                true => game.agents().runtime_mut().unwrap().rollback(&of_runtime).unwrap(),
                false => game.world().rollback_agents(&of_world, []).unwrap(),
            }
            game.tick(1);
            assert_eq!(game.diary(), ["update", name]);
        }
    }
}

#[test]
fn recordings_replay_across_a_mispredicted_despawn() {
    let mut game = Game::new(&[HUNTER]);
    let (trace, dump) = (game.path("a.trace.ron"), game.path("b.trace.ron"));
    let prey = tree_entity(game.world().spawn_empty().id());
    let old = [
        game.spawn_with("hunter.ron", |it| it.key("prey", prey).record(&trace)),
        game.spawn_with("hunter.ron", |it| {
            it.key("prey", prey).record_last(Duration::from_secs(9))
        }),
    ];
    game.tick(3);
    let checkpoint = game.world().checkpoint_agents().unwrap();
    old.into_iter().for_each(|old| _ = game.world().despawn(old));
    game.tick(1);
    let new = old.map(|_| game.world().spawn_empty().id());
    game.world().rollback_agents(&checkpoint, old.into_iter().zip(new)).unwrap();
    game.tick(4);
    game.agents().stop_recording(new[0]).unwrap();
    game.agents().dump(new[1], &dump).unwrap();
    assert_eq!([trace, dump].map(|path| ronwood::replay(path).unwrap().ticks()), [7, 7]);
}

#[test]
fn a_component_task_that_cannot_be_saved_is_named_while_it_runs() {
    let mut game = Game::new(&[("a.ron", "(root: Dig(1.0))")]);
    let digger = game.spawn("a.ron");
    let before = game.world().checkpoint_agents().unwrap();
    game.tick(1);
    let world = game.world();
    for error in [world.checkpoint_agents().unwrap_err(), world.snapshot_agents().unwrap_err()] {
        assert!(error.to_string().contains("`Dig`: add it with `add_saved_component_task`"));
    }
    world.rollback_agents(&before, []).unwrap();
    assert!(game.doing::<Dig>(digger).is_none());
}

#[test]
fn a_checkpoint_of_another_app_is_refused() {
    let ((mut game, ..), (mut other, ..)) = (hunting(), hunting());
    game.tick(1);
    let (checkpoint, hash) = (other.world().checkpoint_agents().unwrap(), game.hash());
    assert!(game.world().rollback_agents(&checkpoint, []).is_err());
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_task_cannot_take_a_checkpoint() {
    let mut game = Game::new(&[("a.ron", "(root: Save)")]);
    let save = |_: Call, world: &mut World| -> Result { world.checkpoint_agents().map(drop) };
    game.app.add_instant_task(Signature::new("Save"), (), save);
    game.spawn("a.ron");
    game.tick(1);
    assert!(game.problem().text.contains("during the tick"));
}

#[test]
fn the_hash_tells_entities_apart_only_if_they_have_agents() {
    let hash = |have_agents: bool, chosen: usize| {
        let mut game = Game::new(&[("a.ron", r#"(blackboard: {"foe": Entity}, root: Idle)"#)]);
        let foes = [(); 2].map(|()| {
            if have_agents { game.spawn("a.ron") } else { game.world().spawn_empty().id() }
        });
        game.spawn_with("a.ron", |agent| agent.key("foe", tree_entity(foes[chosen])));
        game.tick(1);
        game.hash()
    };
    assert_eq!(hash(false, 0), hash(false, 1));
    assert_ne!(hash(true, 0), hash(true, 1));
}
