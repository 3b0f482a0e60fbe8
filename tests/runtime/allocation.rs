//! What the runtime takes from the heap.

use std::time::Duration;

use ronwood::{
    AgentId, Context, In, Progress, Runtime, Signature, Spawn, Task, Tasks, Ticket, Tree, replay,
};

use crate::cost::heap::count;
use crate::kennel::DT;
use crate::replaying::Studio;

/// Polls for a few ticks, counting them in its state, and then parks.
struct Walk(In<[f32; 3]>);

impl Task<Vec<Ticket>> for Walk {
    type State = u32;

    fn update(&self, ticks: &mut u32, cx: &mut Context<'_>, parked: &mut Vec<Ticket>) -> Progress {
        *ticks += 1;
        if *ticks < 3 + cx.get(self.0)[0] as u32 {
            return Progress::Running;
        }
        parked.push(cx.ticket());
        Progress::Park
    }
}

const BUSY: &str = r#"Tree(
    blackboard: {"alarm": Bool, "spot": Vec3(0, 0, 0), "mood": Enum(["Calm", "Cross"]), "name": Text,
        "seen": List(Int), "each": Int},
    events: {"Noise": On(payload: Vec3, run: Set("spot", "event"))},
    root: Priority([
        When("alarm", Watch("spot", Sequence([Set("mood", "Cross"), Emit("Alarm", "mood"), Walk("spot"), Idle]))),
        Cooldown(0.7, Sequence([Clear("seen"), Push("seen", 1), Push("seen", 2), ForEach("seen", "each", Wait(0.1))])),
        Forever(Utility([
            ("each", Timeout(0.5, Parallel([Walk("spot * 2"), Wait(0.2, 0.1)]))),
            (1.5, RandomSelector([Set("name", "'Rex'"), Set("mood", "Calm"), Log("sniff")], [1, "each", 2])),
        ])),
    ]),
)"#;

struct Town {
    runtime: Runtime<Vec<Ticket>>,
    parked: Vec<Ticket>,
    agents: Vec<AgentId>,
}

impl Town {
    fn new(count: usize) -> (Self, Tree) {
        let (mut tasks, mut walk) = (Tasks::new(), Signature::new("Walk"));
        let to = walk.input("to");
        tasks.lasting(walk, Walk(to));
        let mut runtime = Runtime::new(tasks);
        let tree = Tree::parse(BUSY, runtime.signatures()).unwrap();
        let agents = (0..count).map(|_| runtime.spawn(&tree, Spawn::new()).unwrap()).collect();
        (Self { runtime, parked: Vec::with_capacity(1024), agents }, tree)
    }

    /// Returns how many outputs there were.
    fn run(&mut self, ticks: usize, dt: Duration) -> usize {
        let mut tick = || {
            let now = self.runtime.ticks() as usize;
            let agent = self.agents[now * 7 % self.agents.len()];
            self.runtime.set(agent, "alarm", now.is_multiple_of(3)).unwrap();
            self.runtime.send(agent, "Noise", [(now % 2) as f32, 0.0, 0.0]).unwrap();
            for ticket in self.parked.drain(..) {
                if self.runtime.is_running(ticket) {
                    self.runtime.finish(ticket, true).unwrap();
                }
            }
            self.runtime.tick(dt, &mut self.parked).unwrap();
            self.runtime.drain().count()
        };
        (0..ticks).map(|_| tick()).sum()
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let (mut town, _) = Town::new(20);
    town.run(600, DT);
    assert_eq!(count(|| assert!(town.run(600, DT) > 100)).calls, 0);
}

#[test]
fn the_count_notices_a_tick_that_allocates() {
    let (mut town, _) = Town::new(1);
    let tree = Tree::parse(
        r#"Tree(blackboard: {"n": Int}, root: Log("{n} barks"))"#,
        town.runtime.signatures(),
    );
    town.runtime.spawn(&tree.unwrap(), Spawn::new()).unwrap();
    town.run(200, DT);
    assert!(count(|| assert!(town.run(10, DT) >= 10)).calls >= 10);
}

#[test]
fn a_day_of_spawns_despawns_and_reloads_holds_its_memory_flat() {
    let (mut town, mut tree) = Town::new(4);
    let mut hours = |hours: usize| {
        for round in 0..hours * 6 {
            town.run(600, Duration::from_secs(1));
            let edited = BUSY.replace("0.7", ["0.7", "0.8"][round % 2]);
            let old = std::mem::replace(
                &mut tree,
                Tree::parse(&edited, town.runtime.signatures()).unwrap(),
            );
            town.runtime.reload(&old, &tree, &mut town.parked).unwrap();
            for _ in 0..3 {
                town.runtime.despawn(town.agents.remove(round % 2), &mut town.parked).unwrap();
                town.agents.push(town.runtime.spawn(&tree, Spawn::new()).unwrap());
            }
            town.runtime.record_last(town.agents[0], Duration::from_secs(5)).unwrap();
        }
    };
    hours(2);
    let growth = count(|| hours(22)).held;
    assert!(growth < 32 * 1024, "it grew by {growth} bytes");
}

#[test]
fn a_replay_needs_no_more_memory_for_a_longer_trace() {
    let peak = |rounds| {
        let mut studio = Studio::new();
        studio.yard.runtime.record(studio.yard.dog, studio.trace()).unwrap();
        (0..rounds).for_each(|_| studio.play());
        studio.yard.runtime.stop_recording(studio.yard.dog).unwrap();
        count(|| assert_eq!(replay(studio.trace()).unwrap().ticks(), 40 * rounds)).peak
    };
    let (short, long) = (peak(2), peak(200));
    assert!(long < short + 4096, "{short} bytes, and then {long}");
}
