//! No library: `trees/guard.ron` as a state machine, written for speed. Tuning is constant, time is
//! counted in frames, and a guard has a turn only when it has news or a timer ends. Alarms and
//! lookouts are left out, since `frame` has none.

use std::mem::{replace, take};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use ronwood::map::Map;
use ronwood::{Entity, Ticket};

use crate::workloads::frame::{Minds, News, State, track};
use crate::workloads::museum::Frame;

const WALK_SPEED: f32 = 1.5;
const RUN_SPEED: f32 = 3.5;
const SEARCH_RADIUS: f32 = 6.0;
const INVESTIGATE_RADIUS: f32 = 2.0;
const SECOND: u32 = 60;
const PAUSE_TIME: u32 = 2 * SECOND;
const AIM_TIME: u32 = SECOND;
const RELOAD_TIME: u32 = SECOND;
const SEARCH_TIME: u32 = 15 * SECOND;
const INVESTIGATE_TIME: u32 = 5 * SECOND;
/// More than the frames of the longest timer.
const WHEEL: usize = 1024;
const NEVER: u32 = u32::MAX;

type Point = [f32; 3];

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// A job has ended. As in the tree, the next begins a frame later.
    Choose,
    Engage,
    Chase,
    RunToSearch,
    SearchWalk,
    SearchLook,
    WalkToNoise,
    InvestigateWalk,
    InvestigateLook,
    /// From a noise that has paused a search.
    RunBack,
    PatrolWalk,
    PatrolLook,
    KeepPost,
}

/// The bits of [`Guard::news`].
const WOKEN: u8 = 1;
const ARRIVED: u8 = 2;
const HEARD: u8 = 4;

struct Guard {
    step: Step,
    state: State,
    /// Not zero while it is among those that are due.
    news: u8,
    walking: bool,
    /// Where a search that is due or paused goes on.
    search: Option<Step>,
    /// The frames that a paused search has left.
    search_left: u32,
    track: Option<u8>,
    /// `None` until it has joined its track.
    waypoint: Option<u8>,
    /// When the present step ends.
    step_ends: u32,
    /// When the search or the investigation ends.
    job_ends: u32,
    /// Also the centre of its search.
    last_seen: Point,
    noise: Point,
    post: Point,
    random: Pcg32,
}

pub struct ByHand {
    guards: Vec<Guard>,
    sees: Vec<bool>,
    due: Vec<u32>,
    /// The guards that are engaged and have seen the player move.
    turning: Vec<u32>,
    /// Whose timer may end in each frame to come. One that is called off leaves its entry behind.
    timers: Vec<Vec<u32>>,
    changes: Vec<(u32, State)>,
    now: u32,
}

impl ByHand {
    pub fn new(count: usize, map: &Map) -> Self {
        let guard = |guard| Guard {
            step: Step::Choose,
            state: State::Idle,
            news: WOKEN,
            walking: false,
            search: None,
            search_left: 0,
            track: map.tracks().iter().position(|it| it.name() == track(guard)).map(|id| id as u8),
            waypoint: None,
            step_ends: NEVER,
            job_ends: NEVER,
            last_seen: [0.0; 3],
            noise: [0.0; 3],
            post: [0.0; 3],
            // The stream that Ronwood gives the tasks of this agent.
            random: Pcg32::new(split_mix(!split_mix(0).wrapping_add(guard as u64)), 1),
        };
        Self {
            guards: (0..count).map(guard).collect(),
            sees: vec![false; count],
            due: (0..count as u32).collect(),
            turning: Vec::new(),
            timers: vec![Vec::new(); WHEEL],
            changes: Vec::new(),
            now: 0,
        }
    }
}

fn split_mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

impl Guard {
    fn tell(&mut self, news: u8, id: u32, due: &mut Vec<u32>) {
        if self.news == 0 {
            due.push(id);
        }
        self.news |= news;
    }
}

impl Minds for ByHand {
    fn sense(&mut self, sees: &[bool]) {
        // Few change, so they are compared a block at a time.
        const BLOCK: usize = 32;
        let mut update = |first: usize, old: &mut [bool], new: &[bool]| {
            for (id, (old, &new)) in (first..).zip(old.iter_mut().zip(new)) {
                if replace(old, new) != new {
                    self.guards[id].tell(WOKEN, id as u32, &mut self.due);
                }
            }
        };
        let (old, old_rest) = self.sees.as_chunks_mut::<BLOCK>();
        let (new, new_rest) = sees.as_chunks::<BLOCK>();
        for (block, (old, new)) in old.iter_mut().zip(new).enumerate() {
            if old != new {
                update(block * BLOCK, old, new);
            }
        }
        update(new.len() * BLOCK, old_rest, new_rest);
    }

    fn inform(&mut self, news: &News) {
        for &(id, _) in &news.arrivals {
            self.guards[id as usize].tell(ARRIVED, id, &mut self.due);
        }
        self.turning.extend(news.seers.iter().filter(|&&id| {
            let guard = &mut self.guards[id as usize];
            replace(&mut guard.last_seen, news.player) != news.player && guard.step == Step::Engage
        }));
        for &(id, at) in &news.sounds {
            let guard = &mut self.guards[id as usize];
            if !self.sees[id as usize] && !matches!(guard.step, Step::Engage | Step::Chase) {
                guard.noise = at;
                guard.tell(HEARD, id, &mut self.due);
            }
        }
    }

    fn tick(&mut self, frame: &mut Frame<'_>) {
        let Self { guards, sees, due, turning, timers, changes, now } = self;
        if *now == 0 {
            guards.iter_mut().zip(frame.positions).for_each(|(guard, &at)| guard.post = at);
        }
        for id in turning.drain(..) {
            frame.face(Entity(id.into()), guards[id as usize].last_seen);
        }
        for id in timers[*now as usize % WHEEL].drain(..) {
            let guard = &mut guards[id as usize];
            if guard.step_ends == *now || guard.job_ends == *now {
                guard.tell(WOKEN, id, due);
            }
        }
        for id in due.drain(..) {
            let guard = &mut guards[id as usize];
            let before = guard.state;
            Turn { guard, id, now: *now, timers, frame }.run(sees[id as usize]);
            if guard.state != before {
                changes.push((id, guard.state));
            }
        }
        *now += 1;
    }

    fn read(&mut self, states: &mut [State]) {
        self.changes.drain(..).for_each(|(id, state)| states[id as usize] = state);
    }
}

/// One guard's turn.
struct Turn<'a, 'f> {
    guard: &'a mut Guard,
    id: u32,
    now: u32,
    timers: &'a mut [Vec<u32>],
    frame: &'a mut Frame<'f>,
}

impl Turn<'_, '_> {
    fn run(&mut self, sees: bool) {
        let news = take(&mut self.guard.news);
        self.guard.walking &= news & ARRIVED == 0;
        match (sees, self.guard.step == Step::Engage) {
            (true, false) => self.engage(),
            (true, true) => self.shoot(),
            (false, true) => self.chase(),
            _ if news & HEARD != 0 => self.investigate(),
            _ if self.guard.job_ends == self.now => self.end_job(),
            _ => self.next_step(),
        }
    }

    fn engage(&mut self) {
        self.stop();
        self.guard.state = State::Aim;
        self.frame.face(self.entity(), self.guard.last_seen);
        self.wait(Step::Engage, AIM_TIME);
    }

    fn shoot(&mut self) {
        self.guard.state = State::Shooting;
        self.frame.fire(self.entity(), self.guard.last_seen);
        self.wait(Step::Engage, RELOAD_TIME);
    }

    fn chase(&mut self) {
        self.guard.state = State::Chase;
        self.walk(Step::Chase, self.guard.last_seen, RUN_SPEED);
    }

    fn investigate(&mut self) {
        let guard = &mut *self.guard;
        if matches!(guard.step, Step::RunToSearch | Step::SearchWalk | Step::SearchLook) {
            (guard.search, guard.search_left) = (Some(guard.step), guard.job_ends - self.now);
        }
        self.stop();
        self.guard.state = State::Investigate;
        self.walk(Step::WalkToNoise, self.guard.noise, WALK_SPEED);
    }

    /// The time of a search or of an investigation is up.
    fn end_job(&mut self) {
        self.stop();
        if matches!(self.guard.step, Step::SearchWalk | Step::SearchLook) {
            self.guard.search = None;
        }
        match self.guard.search {
            Some(_) => self.run_to_search(Step::RunBack),
            None => self.wait(Step::Choose, 1),
        }
    }

    /// Its walk or its wait has ended.
    fn next_step(&mut self) {
        let &mut Guard { step, last_seen, noise, .. } = self.guard;
        match step {
            Step::Choose => self.choose(),
            Step::Chase => {
                (self.guard.search, self.guard.waypoint) = (Some(Step::RunToSearch), None);
                self.wait(Step::Choose, 1);
            }
            Step::RunToSearch => {
                self.guard.job_ends = self.timer(SEARCH_TIME);
                self.wander(Step::SearchWalk, last_seen, SEARCH_RADIUS);
            }
            Step::SearchWalk => self.wait(Step::SearchLook, PAUSE_TIME),
            Step::SearchLook => self.wander(Step::SearchWalk, last_seen, SEARCH_RADIUS),
            Step::WalkToNoise => {
                self.guard.job_ends = self.timer(INVESTIGATE_TIME);
                self.wander(Step::InvestigateWalk, noise, INVESTIGATE_RADIUS);
            }
            Step::InvestigateWalk => self.wait(Step::InvestigateLook, PAUSE_TIME),
            Step::InvestigateLook => self.wander(Step::InvestigateWalk, noise, INVESTIGATE_RADIUS),
            Step::RunBack => self.wait(Step::Choose, 1),
            Step::PatrolWalk => self.wait(Step::PatrolLook, PAUSE_TIME),
            Step::PatrolLook => self.patrol(1),
            Step::Engage | Step::KeepPost => {}
        }
    }

    fn choose(&mut self) {
        match self.guard.search {
            None => self.patrol(0),
            Some(Step::RunToSearch) => self.run_to_search(Step::RunToSearch),
            Some(_) if self.guard.search_left == 0 => {
                self.guard.search = None;
                self.wait(Step::Choose, 1);
            }
            Some(step) => {
                self.guard.job_ends = self.timer(self.guard.search_left);
                match step {
                    // In the tree, running back has overwritten the walk's target.
                    Step::SearchWalk => self.walk(step, self.guard.last_seen, WALK_SPEED),
                    _ => self.wait(step, PAUSE_TIME),
                }
            }
        }
    }

    fn run_to_search(&mut self, step: Step) {
        self.guard.state = State::Search;
        self.walk(step, self.guard.last_seen, RUN_SPEED);
    }

    /// Walks to the waypoint `ahead` of its last one, or to its post if it has no track.
    fn patrol(&mut self, ahead: usize) {
        let Some(track) = self.guard.track.map(|id| &self.frame.map.tracks()[usize::from(id)])
        else {
            self.guard.state = State::Idle;
            return self.walk(Step::KeepPost, self.guard.post, WALK_SPEED);
        };
        let waypoint = match self.guard.waypoint {
            Some(last) => (usize::from(last) + ahead) % track.len(),
            None => track.closest(self.frame.positions[self.id as usize]).unwrap(),
        };
        (self.guard.state, self.guard.waypoint) = (State::Patrol, Some(waypoint as u8));
        self.walk(Step::PatrolWalk, track.waypoints()[waypoint], WALK_SPEED);
    }

    /// Walks to a random point of a circle.
    fn wander(&mut self, step: Step, [x, y, z]: Point, radius: f32) {
        let mut draw = || (self.guard.random.next_u32() >> 8) as f32 / (1 << 23) as f32 - 1.0;
        let (dx, dz) = loop {
            let (dx, dz) = (draw(), draw());
            if dx * dx + dz * dz <= 1.0 {
                break (dx, dz);
            }
        };
        self.walk(step, [x + dx * radius, y, z + dz * radius], WALK_SPEED);
    }

    fn walk(&mut self, step: Step, to: Point, speed: f32) {
        (self.guard.step, self.guard.step_ends, self.guard.walking) = (step, NEVER, true);
        // The game names the guard that has arrived, so the ticket is never read.
        self.frame.walk(self.entity(), Ticket::from_bits([0; 2]), to, speed);
    }

    fn wait(&mut self, step: Step, frames: u32) {
        (self.guard.step, self.guard.step_ends) = (step, self.timer(frames));
    }

    /// Calls off its walk and its job's timer.
    fn stop(&mut self) {
        self.guard.job_ends = NEVER;
        if take(&mut self.guard.walking) {
            self.frame.orders.push((self.entity(), None));
        }
    }

    /// Starts a timer, and answers with the frame in which it ends.
    fn timer(&mut self, frames: u32) -> u32 {
        let ends = self.now + frames;
        self.timers[ends as usize % WHEEL].push(self.id);
        ends
    }

    fn entity(&self) -> Entity {
        Entity(self.id.into())
    }
}
