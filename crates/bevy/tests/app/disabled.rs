//! Disabled entities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use ronwood::Patch;
use ronwood_bevy::*;

use crate::game::{Dig, Game};

const WORKER: (&str, &str) = ("worker.ron", "(root: Work)");
const SLEEPER: (&str, &str) = ("sleeper.ron", r#"(root: Sequence([Wait(1), Emit("up"), Idle]))"#);

fn scale(game: &mut Game, entity: Entity) -> f32 {
    let agents = game.agents();
    agents.runtime().unwrap().time_scale(agents.id(entity).unwrap()).unwrap()
}

fn set_scale(game: &mut Game, entity: Entity, scale: f32) {
    let id = game.agents().id(entity).unwrap();
    game.agents().runtime_mut().unwrap().set_time_scale(id, scale).unwrap();
}

#[test]
fn a_disabled_agent_neither_starts_nor_ticks_and_is_still_halted() {
    #[derive(Component, Default)]
    struct Frozen;

    fn check<C: Component + Default>() {
        let mut game = Game::new(&[WORKER]);
        game.app.register_disabling_component::<Frozen>();
        let worker = game.spawn("worker.ron");
        for call in ["start", "update"] {
            game.world().entity_mut(worker).insert(C::default());
            game.tick(3);
            assert!(game.diary().is_empty());
            game.world().entity_mut(worker).remove::<C>();
            game.tick(1);
            assert_eq!(game.diary(), [call]);
        }
        game.world().entity_mut(worker).insert(C::default());
        game.tick(1);
        game.world().despawn(worker);
        game.tick(1);
        assert_eq!(game.diary(), ["halt"]);
    }
    check::<Disabled>();
    check::<Frozen>();
}

#[test]
fn a_hot_reload_halts_the_task_that_it_drops_and_starts_no_other() {
    let mut game = Game::new(&[WORKER]);
    let worker = game.spawn("worker.ron");
    game.tick(1);
    game.world().entity_mut(worker).insert(Disabled);
    game.tick(1);
    assert_eq!(game.diary(), ["start"]);
    game.edit("worker.ron", r#"(root: Emit("new"))"#);
    game.tick(2);
    assert_eq!(game.diary(), ["halt"]);
    game.world().entity_mut(worker).remove::<Disabled>();
    game.tick(1);
    assert_eq!(game.diary(), ["new"]);
}

#[test]
fn its_timers_stand_still() {
    let mut game = Game::new(&[SLEEPER]);
    let sleeper = game.spawn("sleeper.ron");
    game.tick(5);
    game.world().entity_mut(sleeper).insert(Disabled);
    game.tick(50);
    game.world().entity_mut(sleeper).remove::<Disabled>();
    game.tick(5);
    assert!(game.diary().is_empty());
    game.tick(1);
    assert_eq!(game.diary(), ["up"]);
}

#[test]
fn it_gets_back_the_time_scale_that_the_game_set_last() {
    let zero_changes_nothing = (2.0, Some(0.0), 2.0);
    for (before, during, after) in
        [(2.0, None, 2.0), (0.0, None, 0.0), (2.0, Some(0.5), 0.5), zero_changes_nothing]
    {
        let mut game = Game::new(&[SLEEPER]);
        let sleeper = game.spawn("sleeper.ron");
        game.tick(1);
        set_scale(&mut game, sleeper, before);
        game.world().entity_mut(sleeper).insert(Disabled);
        game.tick(1);
        during.into_iter().for_each(|scale| set_scale(&mut game, sleeper, scale));
        game.tick(1);
        assert_eq!(scale(&mut game, sleeper), 0.0);
        game.world().entity_mut(sleeper).remove::<Disabled>();
        game.tick(1);
        assert_eq!(scale(&mut game, sleeper), after);
    }
}

#[test]
fn a_task_that_was_finished_meanwhile_ends_afterwards() {
    let tree = r#"(root: Sequence([Dig(1.0), Emit("dug"), Idle]))"#;
    let mut game = Game::new(&[("digger.ron", tree)]);
    let digger = game.spawn("digger.ron");
    game.tick(1);
    game.doing::<Dig>(digger).unwrap().finish(true);
    game.world().entity_mut(digger).insert(Disabled);
    game.tick(3);
    assert!(game.diary().is_empty());
    game.world().entity_mut(digger).remove::<Disabled>();
    game.tick(1);
    assert_eq!(game.diary(), ["dug"]);
}

#[test]
fn an_agent_that_was_saved_disabled_goes_on_when_its_new_entity_is_enabled() {
    let mut game = Game::new(&[SLEEPER]);
    let old = game.spawn("sleeper.ron");
    game.tick(1);
    set_scale(&mut game, old, 2.0);
    game.world().entity_mut(old).insert(Disabled);
    game.tick(1);
    let snapshot = game.world().snapshot_agents().unwrap();

    let mut game = Game::new(&[SLEEPER]);
    let new = game.spawn("sleeper.ron");
    game.world().entity_mut(new).insert(Disabled);
    game.world().restore_agents(&snapshot, [(old, new)], Patch::new()).unwrap();
    game.tick(1);
    assert_eq!(scale(&mut game, new), 0.0);
    game.world().entity_mut(new).remove::<Disabled>();
    game.tick(1);
    assert_eq!(scale(&mut game, new), 2.0);
}
