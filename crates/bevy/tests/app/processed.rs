//! Assets that go through Bevy's asset processor.

use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{AssetLoader, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use ronwood_bevy::*;

use crate::game::{Dig, Game};

const FILES: [(&str, &str); 6] = [
    ("ai/main.ron", r#"(include: ["keys.ron"], root: Subtree("../dig.ron", {"to": "depth"}))"#),
    ("ai/keys.ron", r#"(blackboard: {"depth": Float(2.0)})"#),
    ("dig.ron", r#"(params: [In("to", Float)], root: Dig("to"))"#),
    ("yard.xml", r#"<Logic><Rebirth pos="1 0 0"/></Logic>"#),
    (
        "yard.tmx",
        r#"<map tilewidth="10" tileheight="10">
            <objectgroup><object template="start.tx" x="30" y="20"/></objectgroup></map>"#,
    ),
    ("start.tx", r#"<template><object type="Rebirth"><point/></object></template>"#),
];

fn processing(files: &[(&str, &str)]) -> Game {
    let mut game = Game::build(files, RonwoodPlugin::default(), |assets| {
        assets.mode = AssetMode::Processed;
        assets.use_asset_processor_override = Some(true);
        assets.watch_for_changes_override = Some(true);
    });
    let log = Box::new(FileTransactionLogFactory { file_path: game.path("log") });
    game.world().resource::<AssetProcessor>().data().set_log_factory(log).unwrap();
    game
}

fn assert_all_load(game: &mut Game) -> Entity {
    for (asset, x) in [("yard.xml", 1.0), ("yard.tmx", 3.0)] {
        let map = game.loaded::<MapAsset>(asset);
        assert_eq!(
            game.world().resource::<Assets<MapAsset>>().get(&map).unwrap().rebirths()[0][0],
            x
        );
    }
    let agent = game.spawn("ai/main.ron");
    game.tick(1);
    assert_eq!(game.doing::<Dig>(agent).unwrap().depth, 2.0);
    game.assert_no_problem();
    agent
}

#[test]
fn trees_and_maps_load_with_their_parts_and_again_in_a_game_shipped_without_the_sources() {
    let mut game = processing(&FILES);
    assert_all_load(&mut game);
    let mut shipped = Game::build(&[], RonwoodPlugin::default(), |assets| {
        assets.mode = AssetMode::Processed;
        assets.processed_file_path = game.path("processed").to_str().unwrap().into();
    });
    assert_all_load(&mut shipped);
}

#[test]
fn a_saved_part_is_processed_and_reloaded_and_a_mistake_names_the_source_file() {
    let mut game = processing(&FILES);
    let agent = assert_all_load(&mut game);
    game.save("dig.ron", r#"(params: [In("to", Float)], root: Digg("to"))"#);
    let (text, source) = (game.problem().text, game.path("assets").join("dig.ron"));
    assert!(text.contains(&format!("{}:1:", source.display())), "{text}");
    game.save("dig.ron", r#"(params: [In("to", Float)], root: Dig("to + 1"))"#);
    game.until(|game| {
        game.tick(1);
        game.doing::<Dig>(agent).is_some_and(|dig| dig.depth == 3.0)
    });
}

#[derive(Asset, TypePath)]
struct Settings;

impl AssetLoader for Settings {
    type Asset = Self;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn extensions(&self) -> &[&str] {
        &["ron"]
    }
}

#[test]
fn a_game_keeps_its_own_ron_loader_and_names_its_trees_apart() {
    let main = ("ai/main.tree.ron", FILES[0].1);
    let mut game = processing(&[main, FILES[1], FILES[2], ("settings.ron", "()")]);
    game.app.init_asset::<Settings>().register_asset_loader(Settings);
    game.loaded::<Settings>("settings.ron");
    let agent = game.spawn(main.0);
    game.tick(1);
    assert!(game.doing::<Dig>(agent).is_some());
}
