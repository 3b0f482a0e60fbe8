//! Where agents tick, and by which of Bevy's clocks.

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Fixed, Time};

#[derive(Resource)]
pub(crate) struct TickSchedule {
    pub label: InternedScheduleLabel,
    is_fixed: bool,
}

impl TickSchedule {
    pub fn new(label: InternedScheduleLabel) -> Self {
        Self { label, is_fixed: label == FixedUpdate.intern() }
    }
}

pub(crate) fn time(world: &World) -> Time {
    match world.resource::<TickSchedule>().is_fixed {
        true => world.resource::<Time<Fixed>>().as_generic(),
        false => *world.resource::<Time>(),
    }
}
