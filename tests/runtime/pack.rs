//! Several agents of the kennel, for the tests of groups.

use ronwood::{AgentId, Data, Entity, Runtime, Snapshot, Spawn, Tree};

use crate::kennel::{DT, Kennel, tasks, tree};

pub struct Pack {
    pub runtime: Runtime<Kennel>,
    pub game: Kennel,
    pub tree: Tree,
    /// Those that are alive. The first was spawned as entity 1, and so on.
    pub dogs: Vec<AgentId>,
}

impl Pack {
    /// One agent in each of `groups`.
    pub fn new(text: &str, groups: &[u64]) -> Self {
        Self::of(tree(text), groups)
    }

    pub fn of(tree: Tree, groups: &[u64]) -> Self {
        let runtime = Runtime::new(tasks());
        let mut pack = Self { runtime, game: Kennel::default(), tree, dogs: Vec::new() };
        groups.iter().for_each(|&group| pack.spawn(group));
        pack
    }

    pub fn spawn(&mut self, group: u64) {
        let options = Spawn::new().entity(Entity(self.dogs.len() as u64 + 1)).group(group);
        self.dogs.push(self.runtime.spawn(&self.tree, options).unwrap());
    }

    pub fn despawn(&mut self, dog: usize) {
        self.runtime.despawn(self.dogs.remove(dog), &mut self.game).unwrap();
    }

    pub fn tick(&mut self, count: usize) -> Vec<String> {
        (0..count).for_each(|_| self.runtime.tick(DT, &mut self.game).unwrap());
        std::mem::take(&mut self.game.calls)
    }

    /// Ticks these agents one by one, which leaves their requests unsettled.
    pub fn tick_only(&mut self, dogs: &[usize]) {
        self.runtime.advance(DT).unwrap();
        dogs.iter()
            .for_each(|&dog| self.runtime.tick_agent(self.dogs[dog], &mut self.game).unwrap());
    }

    pub fn set(&mut self, dog: usize, key: &str, value: impl Into<ronwood::Value>) {
        self.runtime.set(self.dogs[dog], key, value).unwrap();
    }

    pub fn send(&mut self, dog: usize, event: &str, payload: impl Into<ronwood::Value>) {
        self.runtime.send(self.dogs[dog], event, payload).unwrap();
    }

    pub fn all<T: Data>(&self, key: &str) -> Vec<T> {
        self.dogs.iter().map(|&dog| self.runtime.get(dog, key).unwrap()).collect()
    }

    pub fn reload(&mut self, text: &str) -> Result<(), ronwood::Error> {
        let new = tree(text);
        self.runtime.reload(&self.tree, &new, &mut self.game)?;
        self.tree = new;
        Ok(())
    }

    /// Goes on in a new runtime, by way of a snapshot in a text format and in a binary one.
    pub fn save_and_load(&mut self) {
        self.save_and_load_with(std::slice::from_ref(&self.tree.clone()));
    }

    pub fn save_and_load_with(&mut self, trees: &[Tree]) {
        let (snapshot, hash) = (self.runtime.snapshot().unwrap(), self.runtime.state_hash());
        let json: Snapshot =
            serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap();
        let binary: Snapshot = postcard::from_bytes(&postcard::to_stdvec(&json).unwrap()).unwrap();
        assert_eq!(binary, snapshot);
        self.runtime = Runtime::new(tasks());
        self.runtime.restore(&binary, trees).unwrap();
        assert_eq!(self.runtime.state_hash(), hash);
    }
}
