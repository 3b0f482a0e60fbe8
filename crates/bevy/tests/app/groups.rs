//! Groups, and what a tree's newer nodes do to task components.

use bevy_ecs::prelude::*;
use ronwood_bevy::*;

use crate::game::{Dig, Game};

const DIGGER: (&str, &str) = (
    "digger.ron",
    r#"(
        include: ["pack.ron"],
        root: Finally(When("depth > 0", Claim("hole", [1], Dig("depth"))), Tell("Left")),
    )"#,
);
const PACK: (&str, &str) =
    ("pack.ron", r#"(shared: {"depth": Float}, events: {"Left": On(run: Emit("missed"))})"#);

fn spawn_in(game: &mut Game, asset: &str, group: u64) -> Entity {
    let entity = game.spawn(asset);
    game.world().entity_mut(entity).insert(Group(group));
    entity
}

#[test]
fn a_group_shares_its_keys_and_its_pools() {
    let mut game = Game::new(&[DIGGER, PACK]);
    let [first, second, stranger] = [3, 3, 4].map(|group| spawn_in(&mut game, "digger.ron", group));
    game.agents().set(second, "depth", 2.0).unwrap();
    game.agents().set(stranger, "depth", 1.0).unwrap();
    game.tick(2);
    let depths =
        |game: &mut Game| [first, second, stranger].map(|it| Some(game.doing::<Dig>(it)?.depth));
    assert_eq!(depths(&mut game), [Some(2.0), None, Some(1.0)]);

    game.world().entity_mut(first).insert(Group(4));
    assert_eq!(game.get::<f32>(first, "depth"), 1.0);
    game.tick(2);
    assert_eq!(depths(&mut game), [None, Some(2.0), Some(1.0)]);

    game.world().entity_mut(first).remove::<Group>();
    assert_eq!(game.get::<f32>(first, "depth"), 0.0);
    game.assert_no_problem();
}

#[test]
fn a_despawned_agent_cleans_up_in_its_own_group() {
    let mut game = Game::new(&[DIGGER, PACK]);
    let [leaver, _] = [3, 3].map(|group| spawn_in(&mut game, "digger.ron", group));
    game.agents().set(leaver, "depth", 2.0).unwrap();
    game.tick(2);
    game.world().despawn(leaver);
    game.tick(1);
    assert_eq!(game.diary(), ["missed"]);
}

#[test]
fn a_group_with_another_type_is_a_problem_until_the_agent_is_given_another() {
    let counter = ("counter.ron", r#"(shared: {"depth": Int}, root: WaitUntil("depth > 9"))"#);
    let mut game = Game::new(&[DIGGER, PACK, counter]);
    spawn_in(&mut game, "digger.ron", 3);
    let counter = spawn_in(&mut game, "counter.ron", 3);
    game.tick(1);
    assert_eq!(game.problem().entity, Some(counter));

    game.world().entity_mut(counter).insert(Group(4));
    game.tick(1);
    let id = game.agents().id(counter).unwrap();
    game.world().entity_mut(counter).insert(Group(3));
    assert_eq!(game.problem().entity, Some(counter));
    assert_eq!(game.agents().runtime().unwrap().group(id).unwrap(), 4);
}

#[test]
fn a_pause_takes_a_task_component_away_and_brings_a_new_one() {
    let tree = r#"(blackboard: {"rain": Bool}, root: Pause("rain", Idle, Dig(2.0)))"#;
    let mut game = Game::new(&[("dog.ron", tree)]);
    let dog = game.spawn("dog.ron");
    for rain in [false, true, false] {
        game.agents().set(dog, "rain", rain).unwrap();
        game.tick(1);
        assert_eq!(game.doing::<Dig>(dog).is_some(), !rain);
    }
}
