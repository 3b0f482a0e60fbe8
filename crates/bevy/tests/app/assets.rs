//! Loading, and hot reload through Bevy's own file watcher.

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use ronwood_bevy::*;

use crate::game::{Dig, Game};

const MAIN: (&str, &str) = ("ai/main.ron", r#"(root: Parallel([Work, Subtree("parts/a.ron")]))"#);
const A: (&str, &str) = ("ai/parts/a.ron", r#"(root: Subtree("..\\..\\b.ron"))"#);
const B: (&str, &str) = ("b.ron", "(root: Dig(1.0))");

#[track_caller]
fn until_digging(game: &mut Game, entity: Entity, depth: f32) {
    game.until(|game| {
        game.tick(1);
        game.doing::<Dig>(entity).is_some_and(|dig| dig.depth == depth)
    });
}

#[test]
fn saving_a_subtree_reloads_it_and_leaves_the_rest_running() {
    let mut game = Game::watching(&[MAIN, A, B]);
    let agent = game.spawn("ai/main.ron");
    until_digging(&mut game, agent, 1.0);
    game.save("b.ron", "(root: Dig(2.0))");
    until_digging(&mut game, agent, 2.0);
    let mut diary = game.diary();
    diary.dedup();
    assert_eq!(diary, ["start", "update"]);
}

#[test]
fn a_bad_edit_is_reported_with_its_place_and_the_old_tree_runs_on() {
    let mut game = Game::watching(&[B]);
    let old = game.spawn("b.ron");
    game.tick(1);
    game.save("b.ron", "(root: Digg(2.0))");
    let text = game.problem().text;
    let place = format!("{}:1:8", game.path("assets").join("b.ron").display());
    assert!(text.contains(&place) && text.contains("`Dig`"), "{text}");
    let new = game.spawn("b.ron");
    until_digging(&mut game, new, 1.0);
    until_digging(&mut game, old, 1.0);
    game.save("b.ron", "(root: Dig(3.0))");
    until_digging(&mut game, old, 3.0);
    until_digging(&mut game, new, 3.0);
}

#[test]
fn a_tree_that_never_loaded_starts_once_its_subtree_is_written_and_mended() {
    let mut game = Game::watching(&[MAIN, A]);
    let agent = Agent::new(game.load("ai/main.ron"));
    let agent = game.world().spawn(agent).id();
    let text = game.problem().text;
    assert!(text.contains("a.ron:1:") && text.contains("b.ron"), "{text}");
    game.save("b.ron", "(root: Dig())");
    assert!(game.problem().text.contains("`depth`"));
    game.save(B.0, B.1);
    until_digging(&mut game, agent, 1.0);
    game.assert_no_problem();
}

#[test]
fn a_subtree_outside_the_assets_folder_is_refused() {
    let mut game = Game::new(&[("a.ron", r#"(root: Subtree("../b.ron"))"#), ("../b.ron", B.1)]);
    let _tree = game.load::<TreeAsset>("a.ron");
    assert!(game.problem().text.contains("outside the assets folder"));
}

#[test]
fn a_missing_tree_is_a_problem() {
    let mut game = Game::new(&[]);
    let _tree = game.load::<TreeAsset>("nobody.ron");
    assert!(game.problem().text.contains("nobody.ron"));
}

#[test]
fn a_tree_made_in_code_is_an_asset_and_one_that_the_app_cannot_run_is_refused() {
    let mut game = Game::new(&[]);
    let signatures = game.app.tasks_mut().signatures().clone();
    let tree = ronwood::Tree::parse(B.1, &signatures).unwrap();
    let handle = game.world().resource_mut::<Assets<TreeAsset>>().add(tree);
    let agent = game.world().spawn(Agent::new(handle.clone())).id();
    until_digging(&mut game, agent, 1.0);

    let other = ronwood::Tree::parse("(root: Shoot)", &ronwood::Signatures::standard()).unwrap();
    game.world().resource_mut::<Assets<TreeAsset>>().insert(&handle, other.into()).unwrap();
    game.tick(3);
    assert!(game.problem().text.contains("`Shoot`"));
    game.assert_no_problem();
    assert!(game.doing::<Dig>(agent).is_some());
}

#[test]
fn a_map_reloads_and_outlives_a_bad_edit() {
    let map = |x| format!(r#"<Logic><Rebirth pos="{x} 0 0"/></Logic>"#);
    let mut game = Game::watching(&[("yard.xml", &map("1"))]);
    let handle = game.load::<MapAsset>("yard.xml");
    let x = |game: &mut Game| {
        game.world().resource::<Assets<MapAsset>>().get(&handle).map(|map| map.rebirths()[0][0])
    };
    game.until(|game| x(game) == Some(1.0));
    game.save("yard.xml", &map("NaN"));
    assert!(game.problem().text.contains("yard.xml:1:"));
    assert_eq!(x(&mut game), Some(1.0));
    game.save("yard.xml", &map("2"));
    game.until(|game| x(game) == Some(2.0));
}

#[test]
fn a_subtree_loads_however_it_was_named_and_saved() {
    let mut game = Game::new(&[("a.ron", "\u{feff}(root:\r\nSubtree(\"déjà vu #2.ron\"))")]);
    let utf16 =
        format!("\u{feff}{}", B.1).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    std::fs::write(game.path("assets/déjà vu #2.ron"), utf16).unwrap();
    let agent = game.spawn("a.ron");
    until_digging(&mut game, agent, 1.0);
}

#[test]
fn a_tiled_map_follows_its_template_and_its_tileset() {
    let level = r#"<map tilewidth="10" tileheight="10">
        <objectgroup><object template="../kit/start.tx" x="10" y="20"/></objectgroup></map>"#;
    let template = |width| {
        format!(
            r#"<template><tileset firstgid="1" source="signs.tsx"/>
            <object gid="1" width="{width}" height="20"/></template>"#
        )
    };
    let tileset = |alignment| {
        format!(r#"<tileset objectalignment="{alignment}"><tile id="0" type="Rebirth"/></tileset>"#)
    };
    let mut game = Game::watching(&[("maps/yard.tmx", level), ("kit/signs.tsx", &tileset("left"))]);
    let handle = game.load::<MapAsset>("maps/yard.tmx");
    let x = |game: &mut Game| {
        game.world().resource::<Assets<MapAsset>>().get(&handle).map(|map| map.rebirths()[0][0])
    };
    let text = game.problem().text;
    assert!(text.contains("yard.tmx:2:") && text.contains("start.tx"), "{text}");
    game.save("kit/start.tx", &template(20));
    game.until(|game| x(game) == Some(2.0));
    game.save("kit/start.tx", &template(40));
    game.until(|game| x(game) == Some(3.0));
    game.save("kit/signs.tsx", &tileset("right"));
    game.until(|game| x(game) == Some(-1.0));
}
