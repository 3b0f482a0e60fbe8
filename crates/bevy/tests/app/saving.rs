//! Save games, loaded into another app.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use ronwood::standard::Move;
use ronwood::{Patch, Tree};
use ronwood_bevy::*;

use crate::game::{At, Flat, Game, Hunt};

const WOLF: &str = r#"(
    blackboard: {"prey": Entity, "find": Entity, "eaten": Entity, "pack": List(Entity)},
    shared: {"leader": Entity},
    root: Parallel([
        Work,
        MoveTo("prey"),
        Sequence([Hunt("prey", "find"), Emit("caught")]),
        Sequence([Wait(1), Emit("howl")]),
    ]),
)"#;

struct Save {
    text: String,
    hash: u64,
    wolf: Entity,
    prey: Entity,
    /// Despawned before the save.
    eaten: Entity,
}

fn game(files: &[(&str, &str)]) -> Game {
    let mut game = Game::new(files);
    game.app.add_standard_tasks(Flat);
    game
}

/// A wolf of group 3, after five ticks.
fn save() -> Save {
    let mut game = game(&[("wolf.ron", WOLF)]);
    let wolf = game.spawn("wolf.ron");
    let [prey, eaten] = [(); 2].map(|()| game.world().spawn(At([9.0, 0.0, 0.0])).id());
    game.world().entity_mut(wolf).insert((Group(3), At([0.0; 3])));
    for (key, entity) in [("prey", prey), ("eaten", eaten), ("leader", wolf)] {
        game.agents().set(wolf, key, tree_entity(entity)).unwrap();
    }
    game.agents().set(wolf, "pack", vec![tree_entity(wolf), tree_entity(prey)]).unwrap();
    game.world().despawn(eaten);
    game.tick(5);
    let mut hunt = game.doing::<Hunt>(wolf).unwrap();
    hunt.steps = 4;
    hunt.set_output("find", tree_entity(prey));
    let text = serde_json::to_string(&game.world().snapshot_agents().unwrap()).unwrap();
    Save { text, hash: game.hash(), wolf, prey, eaten }
}

impl Save {
    /// A game in which the wolf and its prey have each other's ids.
    fn load(&self, asset: &str, tree: &str) -> (Game, Entity, Entity) {
        let mut game = game(&[(asset, tree)]);
        let tree = game.loaded(asset);
        let [prey, wolf, other] =
            [9.0, 0.0, 5.0].map(|x| game.world().spawn(At([x, 0.0, 0.0])).id());
        assert_eq!([prey, wolf, other], [self.wolf, self.prey, self.eaten]);
        game.world().suspend_agents();
        game.world().entity_mut(wolf).insert(Agent::new(tree));
        game.tick(20);
        (game, wolf, prey)
    }

    fn restore(&self, game: &mut Game, patch: Patch) -> Result<Vec<(Entity, ronwood::Carryover)>> {
        let pairs = [(self.wolf, self.prey), (self.prey, self.wolf)];
        game.world().restore_agents(&serde_json::from_str(&self.text)?, pairs, patch)
    }
}

fn tree_of(game: &mut Game, asset: &str) -> Tree {
    let handle = game.load::<TreeAsset>(asset);
    Tree::clone(game.world().resource::<bevy_asset::Assets<TreeAsset>>().get(&handle).unwrap())
}

#[test]
fn an_agent_goes_on_in_a_world_with_other_ids() {
    let save = save();
    let (mut game, wolf, prey) = save.load("wolf.ron", WOLF);
    let report = save.restore(&mut game, Patch::new()).unwrap();
    assert_eq!((report.len(), report[0].0, report[0].1.stopped().len()), (1, wolf, 0));
    assert_eq!(game.hash(), save.hash);
    assert_eq!(game.world().get(wolf), Some(&Group(3)));
    assert_eq!(["prey", "leader"].map(|key| game.entity_in(wolf, key)), [prey, wolf]);
    assert_eq!(game.get::<Vec<ronwood::Entity>>(wolf, "pack"), [wolf, prey].map(tree_entity));
    let walk = game.doing::<Move>(wolf).unwrap();
    assert_eq!((walk.agent, walk.target), (tree_entity(wolf), Some(tree_entity(prey))));

    game.tick(1);
    let now = game.world().resource::<Time<Fixed>>().elapsed();
    let mut hunt = game.doing::<Hunt>(wolf).unwrap();
    assert_eq!((hunt.prey, hunt.steps, (now - hunt.started()).as_millis()), (prey, 4, 500));
    hunt.finish(true);
    game.tick(4);
    assert_eq!(game.diary(), ["update", "update", "caught", "update", "update", "update"]);
    assert_eq!(game.entity_in(wolf, "find"), prey);
    game.tick(1);
    game.world().despawn(wolf);
    assert_eq!(game.diary(), ["update", "howl", "halt"]);
    game.assert_no_problem();
}

#[test]
fn an_entity_that_was_not_loaded_is_not_mistaken_for_the_one_that_has_its_id() {
    let save = save();
    let (mut game, wolf, _) = save.load("wolf.ron", WOLF);
    save.restore(&mut game, Patch::new()).unwrap();
    let eaten = game.entity_in(wolf, "eaten");
    assert!(game.world().get_entity(save.eaten).is_ok() && game.world().get_entity(eaten).is_err());
}

#[test]
fn a_patch_renames_a_key_and_takes_away_the_component_of_a_task_that_is_gone() {
    let save = save();
    let edited = WOLF.replace(r#"MoveTo("prey"),"#, "").replace("prey", "quarry");
    let (mut game, wolf, prey) = save.load("wolf.ron", &edited);
    let patch = Patch::new().rename_key(&tree_of(&mut game, "wolf.ron"), "prey", "quarry");
    let report = save.restore(&mut game, patch).unwrap();
    assert_eq!(report[0].1.stopped(), ["MoveTo"]);
    game.tick(1);
    assert_eq!(game.entity_in(wolf, "quarry"), prey);
    assert_eq!(game.doing::<Hunt>(wolf).unwrap().steps, 4);
    assert!(game.doing::<Move>(wolf).is_none());
    assert_eq!(game.diary(), ["update"]);
}

#[test]
fn a_missing_tree_changes_nothing_until_the_patch_skips_it() {
    let save = save();
    let (mut game, wolf, _) = save.load("dog.ron", r#"(root: Sequence([Emit("woof"), Idle]))"#);
    let error = save.restore(&mut game, Patch::new()).unwrap_err();
    assert!(error.to_string().contains("wolf.ron"), "{error}");
    game.tick(1);
    assert!(game.diary().is_empty());
    let report = save.restore(&mut game, Patch::new().skip_missing_trees()).unwrap();
    assert!(report[0].0 == wolf && report[0].1.is_skipped());
    game.tick(1);
    assert_eq!(game.diary(), ["woof"]);
    assert!(game.doing::<Hunt>(wolf).is_none());
}

#[test]
fn an_agent_moves_to_the_tree_that_its_entity_has_now() {
    let mut game = Game::new(&[("a.ron", "(root: Work)"), ("b.ron", r#"(root: Emit("b"))"#)]);
    let [first, second] = [(); 2].map(|()| game.spawn("a.ron"));
    game.tick(1);
    let (snapshot, other) = (game.world().snapshot_agents().unwrap(), game.loaded("b.ron"));
    game.world().suspend_agents();
    game.world().entity_mut(second).insert(Agent::new(other));
    game.world()
        .restore_agents(&snapshot, [(first, first), (second, second)], Patch::new())
        .unwrap();
    game.tick(1);
    assert_eq!(game.diary(), ["start", "start", "halt", "update", "b"]);
}

#[test]
fn a_tree_that_has_not_loaded_is_named() {
    let save = save();
    let (mut game, wolf, _) = save.load("wolf.ron", WOLF);
    let agent = Agent::new(game.load("late.ron"));
    game.world().entity_mut(wolf).insert(agent);
    let error = save.restore(&mut game, Patch::new()).unwrap_err();
    assert!(error.to_string().contains("its tree late.ron or its map has not loaded"), "{error}");
}

#[test]
fn a_component_that_no_longer_reads_fails_its_task_with_a_problem() {
    let mut save = save();
    save.text = save.text.replace("steps:4", "paces:4");
    let (mut game, wolf, _) = save.load("wolf.ron", WOLF);
    save.restore(&mut game, Patch::new()).unwrap();
    let problem = game.problem();
    assert!(problem.text.contains("`Hunt`") && problem.text.contains("steps"), "{}", problem.text);
    assert_eq!(problem.entity, Some(wolf));
    game.tick(1);
    assert_eq!(game.diary(), ["update", "halt"]);
}

#[test]
fn a_newer_or_damaged_save_is_refused() {
    let mut save = save();
    let (mut game, wolf, _) = save.load("wolf.ron", WOLF);
    let text = save.text.clone();
    for (old, new, cause) in
        [(r#"{"version":1"#, r#"{"version":2"#, "version 2"), ("eaten", "eatan", "damaged")]
    {
        save.text = text.replacen(old, new, 1);
        let error = save.restore(&mut game, Patch::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(game.agents().id(wolf), None);
    }
}

#[test]
fn loading_over_a_running_game_calls_no_task_and_each_recording_stays_with_its_entity() {
    let mut game = Game::new(&[("a.ron", "(root: Work)")]);
    let (before, after) = (game.path("before.trace.ron"), game.path("after.trace.ron"));
    let old = game.spawn_with("a.ron", |agent| agent.record(&before));
    game.tick(2);
    let snapshot = game.world().snapshot_agents().unwrap();
    game.diary();

    game.world().suspend_agents();
    let new = game.spawn_with("a.ron", |agent| agent.record(&after));
    game.world().despawn(old);
    game.world().restore_agents(&snapshot, [(old, new)], Patch::new()).unwrap();
    game.tick(3);
    assert_eq!(game.diary(), ["update"; 3]);
    game.agents().stop_recording(new).unwrap();
    assert_eq!([before, after].map(|path| ronwood::replay(path).unwrap().ticks()), [2, 3]);
}

#[test]
fn what_waited_for_the_next_tick_survives_a_binary_format() {
    let tree =
        r#"(blackboard: {"prey": Entity}, root: Sequence([Hunt("prey"), Emit("caught"), Idle]))"#;
    let mut game = Game::new(&[("a.ron", tree)]);
    let first = game.spawn("a.ron");
    game.agents().set(first, "prey", tree_entity(first)).unwrap();
    game.tick(1);
    game.doing::<Hunt>(first).unwrap().finish(true);
    game.world().entity_mut(first).remove::<Doing<Hunt>>();
    let second = game.spawn("a.ron");
    game.agents().set(second, "prey", tree_entity(first)).unwrap();
    let bytes = postcard::to_stdvec(&game.world().snapshot_agents().unwrap()).unwrap();

    let mut game = Game::new(&[("a.ron", tree)]);
    let [new_second, new_first] = [(); 2].map(|()| game.spawn("a.ron"));
    let pairs = [(first, new_first), (second, new_second)];
    game.world()
        .restore_agents(&postcard::from_bytes(&bytes).unwrap(), pairs, Patch::new())
        .unwrap();
    game.tick(1);
    assert_eq!(game.diary(), ["caught"]);
    assert_eq!(game.doing::<Hunt>(new_second).unwrap().prey, new_first);
}

/// The file is never renewed: it stands for what players have stored.
#[test]
fn a_save_of_version_1_opens_whole() {
    let mut game = game(&[]);
    let tree = Tree::parse(WOLF, game.app.tasks_mut().signatures()).unwrap();
    let tree = game.world().resource_mut::<bevy_asset::Assets<TreeAsset>>().add(tree);
    game.tick(0);
    let prey = game.world().spawn(At([9.0, 0.0, 0.0])).id();
    let [first, second, third] =
        [(); 3].map(|()| game.world().spawn((At([0.0; 3]), Agent::new(tree.clone()))).id());
    let text = include_str!("saves/version_1.json");
    let (old, snapshot): ([Entity; 4], AgentsSnapshot) = serde_json::from_str(text).unwrap();
    let pairs = old.into_iter().zip([prey, first, second, third]);
    game.world().restore_agents(&snapshot, pairs, Patch::new()).unwrap();
    game.tick(1);
    assert_eq!(game.doing::<Hunt>(first).unwrap().steps, 4);
    assert_eq!(game.doing::<Move>(first).unwrap().target, Some(tree_entity(prey)));
    assert_eq!(game.entity_in(second, "find"), prey);
    assert_eq!(game.doing::<Hunt>(third).unwrap().prey, prey);
    assert_eq!(game.diary(), ["update", "update", "start", "caught"]);
    game.assert_no_problem();
}
