//! A game under GGRS's sync test, which goes back several frames on every frame, plays them again
//! and compares checksums. As in `bevy_ggrs`, a rollback despawns the entities that came later,
//! and respawns under new ids those that have gone.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use bevy_asset::Handle;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy_time::Time;
use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use ronwood::standard::Move;
use ronwood_bevy::*;

use crate::game::{At, Flat, Game, Hunt};

const WOLF: &str = r#"(
    blackboard: {"prey": Entity, "heard": Entity, "mine": Entity, "flock": List(Entity)},
    shared: {"eater": Entity},
    events: {"Ate": On(payload: Entity, run: Set("heard", "event"))},
    root: Finally(
        Forever(Selector([
            Claim(pool: "sheep", from: "flock", item: "mine", meanwhile: Wait(0.3), child: Sequence([
                MoveTo("mine", 5.0),
                Hunt("mine"),
                Set("eater", "self"),
                Tell("Ate", "self"),
                Emit("ate"),
            ])),
            Timeout(0.4, Parallel([Work, MoveTo("prey", 2.0), Wait(0.2, 0.2)])),
        ])),
        Emit("gone"),
    ),
)"#;

const FRAMES: u32 = 150;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Simulate;

/// The same on every peer. Wolves have odd numbers, and sheep even ones.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct NetId(u32);

#[derive(Clone)]
struct Saved {
    entities: BTreeMap<NetId, (Entity, At, bool)>,
    time: Time,
    history: Vec<String>,
    agents: AgentsCheckpoint,
}

struct Config;

impl ggrs::Config for Config {
    type Input = u32;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Saved;
    type Address = ();
}

struct Peer {
    game: Game,
    wolf: Handle<TreeAsset>,
    /// The diary of the frames that have not been undone.
    history: Vec<String>,
    respawns: usize,
    /// A mistake for the sync test to find: the plugin is not told of respawned sheep.
    forgets_sheep: bool,
}

fn sense(all: Query<(Entity, &NetId, Has<Agent>)>, mut agents: ResMut<Agents>) -> Result {
    let all: Vec<_> = all.iter().sort::<&NetId>().collect();
    let flock: Vec<_> = all.iter().filter(|it| !it.2).map(|it| tree_entity(it.0)).collect();
    all.iter().filter(|it| it.2).try_for_each(|it| agents.set(it.0, "flock", flock.clone()))
}

fn walk(mut walkers: Query<(&mut At, &mut Doing<Move>)>, time: Res<Time>) {
    for (mut at, mut walk) in &mut walkers {
        let (left, step) = (walk.destination[0] - at.0[0], walk.speed * time.delta_secs());
        at.0[0] += left.clamp(-step, step);
        if left.abs() <= step {
            walk.finish(true);
        }
    }
}

fn hunt(mut hunts: Query<&mut Doing<Hunt>>, mut commands: Commands) {
    for mut hunt in &mut hunts {
        hunt.steps += 1;
        if hunt.steps == 3 {
            commands.entity(hunt.prey).try_despawn();
            hunt.finish(true);
        }
    }
}

impl Peer {
    fn new() -> Self {
        let plugin = RonwoodPlugin::with_seed(7).in_schedule(Simulate);
        let mut game = Game::build(&[("wolf.ron", WOLF)], plugin, |_| ());
        let act = (walk, hunt).chain().in_set(RonwoodSystems::Act);
        game.app
            .add_standard_tasks(Flat)
            .add_systems(Simulate, (sense.in_set(RonwoodSystems::Sense), act));
        // `bevy_ggrs` demands this of its schedule.
        game.app.edit_schedule(Simulate, |schedule| {
            let ambiguity_detection = LogLevel::Error;
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection,
                ..Default::default()
            });
        });
        let wolf = game.loaded("wolf.ron");
        Self { game, wolf, history: Vec::new(), respawns: 0, forgets_sheep: false }
    }

    fn entities(&mut self) -> BTreeMap<NetId, (Entity, At, bool)> {
        let world = self.game.world();
        let mut all = world.query::<(&NetId, (Entity, &At, Has<Disabled>))>();
        all.iter(world).map(|(&id, (entity, &at, disabled))| (id, (entity, at, disabled))).collect()
    }

    /// The player spawns, despawns, disables and regroups after the tick, so checkpoints have
    /// agents that have not started.
    fn advance(&mut self, frame: u32) {
        self.game.world().resource_mut::<Time>().advance_by(Duration::from_millis(100));
        self.game.world().run_schedule(Simulate);
        let entities = self.entities();
        let wolves: Vec<_> = entities.iter().filter(|it| it.0.0 % 2 == 1).map(|it| *it.1).collect();
        let chosen = wolves.get(frame as usize % wolves.len().max(1));
        let (world, at) = (self.game.world(), At([(frame % 5) as f32, 0.0, 0.0]));
        match (frame % 11, chosen) {
            (0 | 3 | 6, _) => _ = world.spawn((NetId(frame * 2), at)),
            (1 | 7, _) => {
                let prey = entities.values().next_back().map(|it| tree_entity(it.0));
                let agent = Agent::new(self.wolf.clone()).key("prey", prey);
                world.spawn((NetId(frame * 2 + 1), at, agent));
            }
            (4, Some(&(wolf, _, false))) => _ = world.entity_mut(wolf).insert(Disabled),
            (4 | 5 | 10, Some(&(wolf, ..))) => _ = world.entity_mut(wolf).remove::<Disabled>(),
            (8, Some(&(wolf, ..))) => _ = world.entity_mut(wolf).insert(Group((frame % 2).into())),
            (9, Some(&(wolf, ..))) => _ = world.despawn(wolf),
            _ => {}
        }
        self.history.extend(self.game.diary());
    }

    fn checksum(&mut self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.game.hash(), &self.history).hash(&mut hasher);
        for (id, (entity, at, disabled)) in self.entities() {
            let steps = self.game.world().get::<Doing<Hunt>>(entity).map(|hunt| hunt.steps);
            (id, at.0.map(f32::to_bits), disabled, steps).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn save(&mut self) -> Saved {
        Saved {
            entities: self.entities(),
            time: *self.game.world().resource(),
            history: self.history.clone(),
            agents: self.game.world().checkpoint_agents().unwrap(),
        }
    }

    fn load(&mut self, saved: Saved) {
        let (mut present, mut pairs) = (self.entities(), Vec::new());
        let world = self.game.world();
        world.suspend_agents();
        for (id, (old, at, disabled)) in saved.entities {
            let new = present.remove(&id).map_or_else(|| world.spawn(id).id(), |it| it.0);
            world.entity_mut(new).insert(at).remove::<Disabled>();
            if disabled {
                world.entity_mut(new).insert(Disabled);
            }
            self.respawns += usize::from(old != new);
            pairs.extend((id.0 % 2 == 1 || !self.forgets_sheep).then_some((old, new)));
        }
        present.into_values().for_each(|(later, ..)| _ = world.despawn(later));
        world.insert_resource(saved.time);
        world.rollback_agents(&saved.agents, pairs).unwrap();
        self.history = saved.history;
        assert_eq!(self.game.diary(), [""; 0], "a rollback called a task");
    }

    /// Returns each frame's checksum.
    fn play(&mut self, check_distance: usize) -> Result<Vec<u64>, GgrsError> {
        let builder = SessionBuilder::<Config>::new().with_num_players(1)?;
        let mut session = builder.with_check_distance(check_distance).start_synctest_session()?;
        let mut checksums = Vec::new();
        for frame in 0..FRAMES {
            session.add_local_input(0, frame)?;
            for request in session.advance_frame()? {
                match request {
                    GgrsRequest::SaveGameState { cell, frame } => {
                        cell.save(frame, Some(self.save()), Some(self.checksum().into()));
                    }
                    GgrsRequest::LoadGameState { cell, .. } => self.load(cell.load().unwrap()),
                    GgrsRequest::AdvanceFrame { inputs } => self.advance(inputs[0].0),
                }
            }
            checksums.push(self.checksum());
        }
        Ok(checksums)
    }
}

#[test]
fn a_peer_that_rolls_back_on_every_frame_agrees_with_one_that_never_does() {
    let mut steady = Peer::new();
    let expected = steady.play(0).unwrap();
    for entry in ["start", "halt", "ate", "gone"] {
        assert!(steady.history.iter().filter(|it| *it == entry).count() > 5, "few of {entry}");
    }
    for check_distance in [2, 7] {
        let mut peer = Peer::new();
        assert_eq!(peer.play(check_distance).unwrap(), expected);
        assert!(peer.respawns > 20);
        peer.game.assert_no_problem();
    }
}

#[test]
fn the_sync_test_finds_entities_that_were_not_mapped() {
    let mut peer = Peer { forgets_sheep: true, ..Peer::new() };
    assert!(matches!(peer.play(7), Err(GgrsError::MismatchedChecksum { .. })));
}
