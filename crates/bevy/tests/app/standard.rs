//! The standard tasks.

use bevy_ecs::prelude::*;
use ronwood::standard::{Move, Strike, Sweep, Turn};
use ronwood_bevy::*;

use crate::game::{At, Diary, Flat, Game};

fn start(root: &str, map: &str) -> (Game, Entity, Entity) {
    let keys = r#"{"foe": Entity, "stop": Vec3, "id": Int}"#;
    let tree = format!(r#"(blackboard: {keys}, root: Sequence([{root}, Emit("done"), Idle]))"#);
    let mut game = Game::new(&[("tree.ron", &tree), ("map.xml", map)]);
    game.app.add_standard_tasks(Flat).add_observer(|it: On<Animate>, mut diary: ResMut<Diary>| {
        diary.0.push(it.name.clone());
    });
    let foe = game.world().spawn(At([1.0, 0.0, 0.0])).id();
    let agent = game.spawn_with("tree.ron", |agent| agent.key("foe", tree_entity(foe)));
    let map = OnMap(game.load("map.xml"));
    game.world().entity_mut(agent).insert((At([0.0; 3]), map));
    game.until(|game| {
        game.tick(1);
        game.agents().id(agent).is_some()
    });
    (game, agent, foe)
}

const MAP: &str = r#"<Logic><Waypoint pos="9 0 9"/><Waypoint pos="2 0 2"/></Logic>"#;

#[test]
fn an_agent_waits_for_its_map_and_walks_to_a_waypoint_of_it() {
    let root = r#"ClosestWaypoint(track: "default", from: (0, 0, 0), waypoint: "id", position: "stop"),
        MoveTo("stop", 2.0)"#;
    let (mut game, agent, _) = start(root, MAP);
    let mut walk = game.doing::<Move>(agent).unwrap();
    assert_eq!((walk.destination, walk.speed), ([2.0, 0.0, 2.0], 2.0));
    walk.finish(true);
    game.tick(1);
    assert_eq!(game.diary(), ["done"]);
}

#[test]
fn a_walk_follows_an_entity_until_that_is_despawned() {
    let (mut game, agent, foe) = start(r#"AlwaysSucceed(MoveTo("foe"))"#, MAP);
    game.world().entity_mut(foe).insert(At([5.0, 0.0, 0.0]));
    game.tick(3);
    let walk = game.doing::<Move>(agent).unwrap();
    assert_eq!((walk.destination, walk.target.map(world_entity)), ([5.0, 0.0, 0.0], Some(foe)));
    game.world().despawn(foe);
    game.tick(1);
    assert!(game.doing::<Move>(agent).is_none());
    assert_eq!(game.diary(), ["done"]);
}

#[test]
fn an_entity_that_a_tree_made_up_is_nowhere() {
    let (mut game, ..) = start("Invert(MoveTo(Entity(0)))", MAP);
    assert_eq!(game.diary(), ["done"]);
}

#[test]
fn each_other_ability_reaches_the_game() {
    let root = r#"FaceTowards("foe"), LookAround(0.5), Shoot("foe"), Attack("foe"),
        PlayAnimation("nod"), PlayAnimationToEnd("bow")"#;
    let (mut game, agent, _) = start(root, MAP);
    game.doing::<Turn>(agent).unwrap().finish(true);
    game.tick(5);
    assert!(game.doing::<Sweep>(agent).is_some());
    game.tick(1);
    assert!(game.doing::<Sweep>(agent).is_none());
    game.doing::<Strike>(agent).unwrap().finish(true);
    game.tick(3);
    assert_eq!(game.diary(), ["shot Some([1.0, 0.0, 0.0])", "nod", "bow"]);
    game.doing::<Animate>(agent).unwrap().finish(true);
    game.tick(1);
    assert_eq!(game.diary(), ["done"]);
}
