//! The debug port, with a plain TCP client for a debugger.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time, Virtual};
use ronwood::Patch;
use ronwood_bevy::RonwoodSystems::{Act, Sense};
use ronwood_bevy::*;

use crate::game::Game;

const TOKEN: &str = "test-token";
const WORKER: &str = r#"Tree(blackboard: {"note": Int}, root: Work)"#;
const EDITED: &str = r#"Tree(blackboard: {"note": Int, "extra": Int(5)}, root: Work)"#;
const RINGER: &str =
    r#"Tree(blackboard: {"rung": Bool}, root: Sequence([Wait(0.25), Set("rung", true), Idle]))"#;

/// How often systems in `Sense`, in `Act` and in `FixedPostUpdate` have run.
#[derive(Resource, Default)]
struct Runs([u32; 3]);

fn count<const INDEX: usize>(mut runs: ResMut<Runs>) {
    runs.0[INDEX] += 1;
}

struct Debugged {
    game: Game,
    entity: Entity,
    socket: BufReader<TcpStream>,
    /// A line that has partly arrived.
    partial: String,
}

impl Debugged {
    fn new(tree: &str) -> Self {
        Self::ticking_in(FixedUpdate, tree)
    }

    fn ticking_in(schedule: impl ScheduleLabel + Clone, tree: &str) -> Self {
        let plugin = RonwoodPlugin::default().with_debug_port(format!("{TOKEN}@0"));
        let files = [("bot.ron", tree), ("other.ron", WORKER)];
        let mut game = Game::build(&files, plugin.in_schedule(schedule.clone()), |_| ());
        game.app
            .init_resource::<Runs>()
            .add_systems(schedule, (count::<0>.in_set(Sense), count::<1>.in_set(Act)))
            .add_systems(FixedPostUpdate, count::<2>);
        let entity = game.spawn("bot.ron");
        game.tick(1);
        let (_, port) = game.world().resource::<Debugger>().address().split_once('@').unwrap();
        let socket = TcpStream::connect(("127.0.0.1", port.parse().unwrap())).unwrap();
        socket.set_nodelay(true).and_then(|()| socket.set_nonblocking(true)).unwrap();
        let mut it = Self { game, entity, socket: BufReader::new(socket), partial: String::new() };
        it.ask(&format!("(version: 1, token: {TOKEN:?})"), "Welcome");
        it
    }

    /// Runs frames in which no time passes, until a line that begins with `answer` comes.
    fn ask(&mut self, request: &str, answer: &str) -> String {
        writeln!(self.socket.get_mut(), "{request}").unwrap();
        let Self { game, socket, partial, .. } = self;
        game.until(|_| {
            while socket.read_line(partial).is_ok_and(|size| size > 0) {
                assert!(!partial.starts_with("Failed"), "{partial}");
                if partial.starts_with(answer) {
                    return true;
                }
                partial.clear();
            }
            false
        });
        std::mem::take(partial)
    }

    /// Returns once the game has taken the request.
    fn tell(&mut self, request: &str) -> String {
        self.ask(&format!("{request}\nList(id: 1, search: \"\")"), "Listed")
    }

    fn tree_path(&mut self) -> String {
        let agent = self.game.agents().id(self.entity).unwrap();
        let path = self.game.agents().runtime().unwrap().tree(agent).unwrap().path().to_owned();
        path.to_str().unwrap().replace('\\', "/")
    }

    fn break_when_rung(&mut self) {
        let breakpoint =
            format!(r#"(id: 1, scope: Tree({:?}), trigger: Key("rung"))"#, self.tree_path());
        self.ask(&format!("Break(id: 2, breakpoints: [{breakpoint}])"), "Checked");
    }

    fn push(&mut self, text: &str) {
        let path = self.tree_path();
        self.ask(&format!("Reload(id: 3, tree: {path:?}, files: [({path:?}, {text:?})])"), "Done");
    }

    fn ticks(&mut self) -> u64 {
        self.game.agents().runtime().unwrap().ticks()
    }

    fn is_held(&mut self) -> bool {
        self.game.world().resource::<Debugger>().is_held()
    }

    fn runs(&mut self) -> [u32; 3] {
        self.game.world().resource::<Runs>().0
    }

    fn time(&mut self) -> Mut<'_, Time<Virtual>> {
        self.game.world().resource_mut()
    }
}

#[test]
fn a_hold_stops_time_and_every_fixed_system_and_a_step_is_one_tick() {
    let mut it = Debugged::new(WORKER);
    assert!(it.game.world().resource::<Debugger>().is_attached() && !it.is_held());
    it.tell("Hold");
    it.game.tick(3);
    assert_eq!((it.is_held(), it.ticks(), it.runs()), (true, 1, [1; 3]));
    assert_eq!((it.time().elapsed(), it.time().is_paused()), (Duration::from_millis(100), false));
    assert_eq!(it.game.world().resource::<Time>().delta(), Duration::ZERO);

    // However long the frames are, virtual time gets no further ahead than by one of them.
    for ticks in 2..10 {
        it.tell("Step");
        (0..2).for_each(|_| it.game.tick(3));
        assert_eq!((it.is_held(), it.ticks(), it.runs()), (true, ticks, [ticks as u32; 3]));
        assert!(it.time().elapsed() <= Duration::from_millis(100 * (ticks + 2)));
    }
}

#[test]
fn a_breakpoint_stops_a_frame_of_many_steps_and_the_others_run_afterwards() {
    let mut it = Debugged::new(RINGER);
    it.break_when_rung();
    it.game.tick(9);
    assert_eq!((it.is_held(), it.ticks(), it.runs()), (true, 4, [4; 3]));
    assert!(it.game.get::<bool>(it.entity, "rung"));
    it.tell("Resume");
    it.game.tick(2);
    assert_eq!((it.is_held(), it.ticks()), (false, 12));
    let fixed = it.game.world().resource::<Time<Fixed>>().elapsed();
    assert_eq!(it.time().elapsed(), fixed);
}

#[test]
fn a_pause_of_the_games_own_outlasts_a_hold() {
    let mut it = Debugged::new(RINGER);
    it.break_when_rung();
    it.game.tick(9);
    it.time().pause();
    it.tell("Resume");
    it.game.tick(2);
    assert_eq!((it.is_held(), it.ticks(), it.time().is_paused()), (false, 4, true));
    it.tell("Hold");
    it.time().unpause();
    it.game.tick(2);
    assert_eq!(it.ticks(), 4);
}

#[test]
fn a_held_game_goes_on_when_its_debugger_leaves() {
    let mut it = Debugged::new(WORKER);
    it.tell("Hold");
    let Debugged { mut game, socket, .. } = it;
    drop(socket);
    game.until(|game| !game.world().resource::<Debugger>().is_attached());
    game.tick(2);
    assert_eq!(game.agents().runtime().unwrap().ticks(), 3);
}

#[test]
fn agents_that_tick_in_update_are_held_and_stepped() {
    let mut it = Debugged::ticking_in(Update, WORKER);
    it.tell("Hold");
    let (ticks, [sensed, ..]) = (it.ticks(), it.runs());
    it.tell("Step");
    (0..3).for_each(|_| it.game.tick(1));
    assert_eq!((it.is_held(), it.ticks()), (true, ticks + 1));
    assert_eq!(it.runs()[..2], [sensed + 1; 2]);
}

#[test]
fn a_schedule_that_the_game_runs_many_times_in_a_frame_stops_at_the_breakpoint() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Own;

    let mut it = Debugged::ticking_in(Own, RINGER);
    let run = |it: &mut Debugged, times| {
        it.game.world().resource_mut::<Time>().advance_by(Duration::from_millis(100));
        (0..times).for_each(|_| it.game.world().run_schedule(Own));
    };
    run(&mut it, 1);
    it.break_when_rung();
    run(&mut it, 9);
    assert_eq!((it.is_held(), it.ticks(), &it.runs()[..2]), (true, 4, &[4, 4][..]));
}

#[test]
fn agents_are_listed_by_their_name_or_else_their_entity() {
    let mut it = Debugged::new(WORKER);
    let first = it.entity;
    let named = it.game.spawn("bot.ron");
    it.game.world().entity_mut(named).insert(Name::new("porter"));
    it.game.tick(1);
    let listed = it.tell("Ping");
    assert!(listed.contains(&format!("\"{first}\"")) && listed.contains("\"porter\""), "{listed}");

    let saved = it.game.world().snapshot_agents().unwrap();
    it.game.world().get_mut::<Name>(named).unwrap().set("butler");
    assert!(it.tell("Ping").contains("\"butler\""));

    let loaded = it.game.spawn("bot.ron");
    it.game.world().entity_mut(loaded).insert(Name::new("cook"));
    it.game.world().suspend_agents();
    it.game.world().despawn(named);
    it.game.tick(1);
    it.game
        .world()
        .restore_agents(&saved, [(first, first), (named, loaded)], Patch::new())
        .unwrap();
    let listed = it.tell("Ping");
    assert!(listed.contains("\"cook\"") && !listed.contains("\"butler\""), "{listed}");
}

#[test]
fn a_debuggers_edit_stays_until_the_asset_itself_changes() {
    let mut it = Debugged::new(WORKER);
    let (first, other) = (it.entity, it.game.spawn("other.ron"));
    it.game.tick(1);
    it.push(EDITED);
    it.game.diary();

    // Another asset's edit makes the plugin look at every agent.
    it.game.edit("other.ron", &WORKER.replace("Work", "Idle"));
    let later = it.game.spawn("bot.ron");
    it.game.agents().set(first, "extra", 6).unwrap();
    it.game.tick(2);
    assert_eq!([first, later].map(|entity| it.game.get::<i64>(entity, "extra")), [6, 5]);

    let saved = it.game.world().snapshot_agents().unwrap();
    let same = [first, other, later].map(|entity| (entity, entity));
    it.game.world().restore_agents(&saved, same, Patch::new()).unwrap();
    it.game.tick(1);
    assert_eq!(it.game.get::<i64>(first, "extra"), 6);

    // Bevy's watcher brings the same text, and then a newer one.
    it.game.diary();
    it.game.edit("bot.ron", EDITED);
    it.game.tick(1);
    assert_eq!(
        (it.game.get::<i64>(first, "extra"), it.game.diary()),
        (6, vec!["update".into(); 2])
    );
    it.game.edit("bot.ron", &EDITED.replace("extra", "newer"));
    it.game.tick(1);
    assert_eq!(it.game.get::<i64>(later, "newer"), 5);
    it.game.assert_no_problem();
}

#[test]
fn a_rollback_to_before_a_debuggers_edit_keeps_the_edit() {
    let mut it = Debugged::new(WORKER);
    let before = it.game.world().checkpoint_agents().unwrap();
    it.push(EDITED);
    it.game.tick(2);
    it.game.world().rollback_agents(&before, []).unwrap();
    it.game.tick(1);
    assert_eq!((it.ticks(), it.game.get::<i64>(it.entity, "extra")), (2, 5));
    it.game.assert_no_problem();
}

#[test]
fn a_port_in_use_is_a_problem_and_the_game_runs() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("{TOKEN}@{}", taken.local_addr().unwrap().port());
    let plugin = RonwoodPlugin::default().with_debug_port(address);
    let mut game = Game::build(&[("bot.ron", WORKER)], plugin, |_| ());
    assert!(game.problem().text.contains("cannot open a debug port"));
    game.spawn("bot.ron");
    game.tick(1);
    assert_eq!(game.diary(), ["start"]);
    assert!(!game.world().contains_resource::<Debugger>());
}
