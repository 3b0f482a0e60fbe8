//! A small game for these tests, which writes down every call that it gets.

use std::time::Duration;

use ronwood::{
    AgentId, Context, Entity, In, Out, Port, Progress, Runtime, Signature, Spawn, Task, Tasks,
    Ticket, Tree,
};

pub const DT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Kennel {
    pub calls: Vec<String>,
    pub tickets: Vec<Ticket>,
}

impl Kennel {
    fn note(&mut self, cx: &Context<'_>, call: impl std::fmt::Display) {
        let Entity(who) = cx.entity();
        self.calls.push(if who == 0 { call.to_string() } else { format!("{who}: {call}") });
    }
}

/// Parks until its ticket is finished.
struct Fetch {
    at: In<[f32; 3]>,
}

impl Task<Kennel> for Fetch {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut Context<'_>, game: &mut Kennel) -> Progress {
        game.note(cx, format!("fetch {:?}", cx.get(self.at)));
        game.tickets.push(cx.ticket());
        Progress::Park
    }

    fn update(&self, _: &mut (), cx: &mut Context<'_>, game: &mut Kennel) -> Progress {
        game.note(cx, format!("refetch {:?} {}", cx.get(self.at), cx.changed(self.at)));
        Progress::Park
    }

    fn halt(&self, _: &mut (), cx: &mut Context<'_>, game: &mut Kennel) {
        game.note(cx, "halt fetch");
    }
}

/// Is updated on every tick, and counts them in its state.
struct Dig {
    ticks: In<i64>,
    dug: Out<i64>,
}

impl Task<Kennel> for Dig {
    type State = i64;

    fn update(&self, done: &mut i64, cx: &mut Context<'_>, game: &mut Kennel) -> Progress {
        *done += 1;
        game.note(cx, format!("dig {done}"));
        cx.set(self.dug, *done);
        if *done < cx.get(self.ticks) { Progress::Running } else { Progress::Success }
    }

    fn halt(&self, done: &mut i64, cx: &mut Context<'_>, game: &mut Kennel) {
        game.note(cx, format!("halt dig {done}"));
    }
}

/// Sleeps a second at a time.
pub struct Nap;

impl Task<Kennel> for Nap {
    type State = ();

    fn update(&self, _: &mut (), cx: &mut Context<'_>, game: &mut Kennel) -> Progress {
        game.note(cx, format!("nap {:?}", cx.dt()));
        Progress::Sleep(Duration::from_secs(1))
    }
}

pub fn tasks() -> Tasks<Kennel> {
    let mut tasks = Tasks::<Kennel>::new();

    let mut bark = Signature::new("Bark");
    let volume = bark.input::<f32>(Port::new("volume").with_default(1.0));
    tasks.instant(bark, move |cx, game| game.note(cx, format!("bark {}", cx.get(volume))));

    let mut sniff = Signature::new("Sniff");
    let (scale, scent) = (sniff.input::<f32>("scale"), sniff.output::<f32>("scent"));
    tasks.instant(sniff, move |cx, _| {
        let found = cx.random() * cx.get(scale) * cx.get(scale);
        cx.set(scent, found);
    });

    tasks.instant(Signature::new("Explode"), |_, _| -> bool { panic!("the task has a bug") });

    let mut fetch = Signature::new("Fetch");
    let at = fetch.input("at");
    fetch.output::<Entity>(Port::new("found").optional());
    tasks.lasting(fetch, Fetch { at });

    let mut dig = Signature::new("Dig");
    let (ticks, dug) = (dig.input("ticks"), dig.output(Port::new("dug").optional()));
    tasks.lasting(dig, Dig { ticks, dug }).lasting(Signature::new("Nap"), Nap);
    tasks
}

pub fn tree(text: &str) -> Tree {
    Tree::parse(text, tasks().signatures()).unwrap()
}

/// A runtime with one agent, and its game.
pub struct Yard {
    pub runtime: Runtime<Kennel>,
    pub game: Kennel,
    pub tree: Tree,
    pub dog: AgentId,
}

impl Yard {
    pub fn new(text: &str) -> Self {
        Self::of(tree(text))
    }

    pub fn of(tree: Tree) -> Self {
        let mut runtime = Runtime::new(tasks());
        let dog = runtime.spawn(&tree, Spawn::new()).unwrap();
        Self { runtime, game: Kennel::default(), tree, dog }
    }

    /// The calls since the last time, with those of `count` more ticks.
    pub fn tick(&mut self, count: usize) -> Vec<String> {
        for _ in 0..count {
            self.runtime.tick(DT, &mut self.game).unwrap();
        }
        std::mem::take(&mut self.game.calls)
    }

    pub fn set(&mut self, key: &str, value: impl Into<ronwood::Value>) {
        self.runtime.set(self.dog, key, value).unwrap();
    }

    pub fn get<T: ronwood::Data>(&self, key: &str) -> T {
        self.runtime.get(self.dog, key).unwrap()
    }

    pub fn reload(&mut self, text: &str) -> ronwood::Carryover {
        let old = std::mem::replace(&mut self.tree, tree(text));
        self.runtime.reload(&old, &self.tree, &mut self.game).unwrap().remove(0)
    }
}

pub const NOTHING: [&str; 0] = [];
