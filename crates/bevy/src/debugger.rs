//! Serving the debug port, and holding the game for it.

use std::mem::take;
use std::time::Duration;

use bevy_app::{App, First, FixedLast, FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_time::{Fixed, Time, TimeSystems, Virtual};
use ronwood::DebugPort;

use crate::output::report;
use crate::runtime_scope::with_runtime;
use crate::sets::RonwoodSystems::{Act, Sense, Tick};
use crate::{Agent, Agents, Frame};

/// The app's debug port. The resource is there if
/// [`RonwoodPlugin::with_debug_port`](crate::RonwoodPlugin::with_debug_port) could open one.
#[derive(Resource, Debug)]
pub struct Debugger {
    /// `None` while it is served, since the tasks that a reload halts borrow the whole world.
    port: Option<DebugPort>,
    address: String,
    is_attached: bool,
    is_held: bool,
    /// The fixed steps that were due when a hold began. They are the first to run after it.
    postponed: Duration,
    /// Whether `Time<Virtual>` is paused by the port, which it is only while Bevy updates it.
    has_paused: bool,
}

impl Debugger {
    /// What `ronwood studio --attach` takes.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Whether a debugger is attached.
    pub fn is_attached(&self) -> bool {
        self.is_attached
    }

    /// Whether it holds the game.
    pub fn is_held(&self) -> bool {
        self.is_held
    }
}

/// A run condition: true unless a debugger holds the game.
pub fn not_held(debugger: Option<Res<Debugger>>) -> bool {
    debugger.is_none_or(|debugger| !debugger.is_held)
}

/// `schedule` is the one in which agents tick.
pub(crate) fn open(app: &mut App, address: &str, schedule: InternedScheduleLabel) {
    let port = match DebugPort::open(address) {
        Ok(port) => port,
        Err(error) => return report(app.world_mut(), None, error),
    };
    tracing::info!("debug with: ronwood studio --attach {}", port.address());
    app.insert_resource(Debugger {
        address: port.address().into(),
        port: Some(port),
        is_attached: false,
        is_held: false,
        postponed: Duration::ZERO,
        has_paused: false,
    })
    .configure_sets(schedule, (Sense, Tick, Act).run_if(not_held))
    .add_systems(First, (note_renamed, serve, pause_time).chain().before(TimeSystems))
    .add_systems(First, unpause_time.after(TimeSystems));

    // A schedule that can run several times in a frame must stop after the right one.
    if app.world().resource::<FixedMainScheduleOrder>().labels.contains(&schedule) {
        app.add_systems(FixedLast, serve.after(Act));
    } else if !app.world().resource::<MainScheduleOrder>().labels.contains(&schedule) {
        app.add_systems(schedule, serve.after(Act));
    }
}

type Renamed = (With<Agent>, Changed<Name>, Allow<Disabled>);

fn note_renamed(
    renamed: Query<Entity, Renamed>,
    mut removed: RemovedComponents<Name>,
    mut agents: ResMut<Agents>,
) {
    if let Some(unnamed) = &mut agents.unnamed {
        unnamed.extend(renamed.iter().chain(removed.read()));
    }
}

fn serve(world: &mut World) {
    let port = world.get_resource_mut::<Debugger>().and_then(|mut it| it.port.take());
    let Some(mut port) = port else { return };
    // A request may halt tasks, and none may run while the game puts its world back.
    let is_held = !world.resource::<Agents>().is_suspended && {
        give_names(&mut port, world);
        with_runtime(world, |runtime, world| port.serve(runtime, &mut Frame(world))) == Some(true)
    };
    let postponed = if is_held { take_due_steps(world) } else { Duration::ZERO };
    if let Some(mut debugger) = world.get_resource_mut::<Debugger>() {
        (debugger.is_attached, debugger.is_held) = (port.is_attached(), is_held);
        debugger.postponed += postponed;
        debugger.port = Some(port);
    }
}

fn give_names(port: &mut DebugPort, world: &mut World) {
    let unnamed = world.resource_mut::<Agents>().unnamed.replace(Vec::new());
    let agents = world.resource::<Agents>();
    for entity in unnamed.unwrap_or_else(|| agents.states.keys().copied().collect()) {
        if let Some(agent) = agents.id(entity) {
            let name = world.get::<Name>(entity);
            port.set_name(agent, name.map_or_else(|| entity.to_string(), Name::to_string));
        }
    }
}

/// Leaves the part of a step that is over, by which a game interpolates.
fn take_due_steps(world: &mut World) -> Duration {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let part = Duration::from_nanos_u128(fixed.overstep().as_nanos() % fixed.timestep().as_nanos());
    let due = fixed.overstep() - part;
    fixed.discard_overstep(due);
    due
}

/// Virtual time stands still during a hold, and then until the fixed steps have caught up with it.
fn pause_time(
    debugger: Option<ResMut<Debugger>>,
    mut time: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
) {
    let Some(mut debugger) = debugger.filter(|_| !time.is_paused()) else { return };
    if debugger.is_held || !debugger.postponed.is_zero() {
        time.pause();
        debugger.has_paused = true;
    }
    if !debugger.is_held {
        fixed.accumulate_overstep(take(&mut debugger.postponed));
    }
}

/// So the game's systems see, and set, only a pause of their own.
fn unpause_time(debugger: Option<ResMut<Debugger>>, mut time: ResMut<Time<Virtual>>) {
    if debugger.is_some_and(|mut debugger| take(&mut debugger.has_paused)) {
        time.unpause();
    }
}
