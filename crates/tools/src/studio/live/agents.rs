//! Which agents the game has, and what they are called.

use std::collections::HashMap;

use ronwood::tools::debug::{AgentRow, TreeRow};
use ronwood::{AgentId, Entity};

/// The most entities whose names are remembered.
const MOST_NAMES: usize = 20_000;

/// An agent that the user has picked. After a restart of the game, it is found again by its name.
#[derive(Clone)]
pub struct Agent {
    pub name: String,
    /// Its tree's path in the game.
    pub tree: String,
    /// `None` until it has been found.
    pub id: Option<AgentId>,
}

impl Agent {
    pub fn of(row: &AgentRow) -> Self {
        Self { name: row.name.clone(), tree: row.tree.clone(), id: Some(row.agent) }
    }

    /// Says whether it was missing, and is among `rows`. Those in `taken` are others of its name.
    pub fn find(&mut self, rows: &[AgentRow], taken: &[AgentId]) -> bool {
        if let Some(own) = rows.iter().find(|row| Some(row.agent) == self.id) {
            *self = Self::of(own);
        }
        let is_it = |row: &&AgentRow| row.name == self.name && !taken.contains(&row.agent);
        let found = rows.iter().filter(|_| self.id.is_none()).find(is_it);
        found.map(|row| *self = Self::of(row)).is_some()
    }
}

/// The game's last answer to the user's search.
#[derive(Default)]
pub struct Listing {
    pub search: String,
    pub all: usize,
    pub found: usize,
    pub agents: Vec<AgentRow>,
    pub trees: Vec<TreeRow>,
}

#[derive(Default)]
pub struct Names(HashMap<u64, String>);

impl Names {
    pub fn learn(&mut self, row: &AgentRow) {
        if row.entity != Entity(0) && self.0.len() < MOST_NAMES {
            self.0.insert(row.entity.0, row.name.clone());
        }
    }

    pub fn entity(&self, name: &str) -> Option<u64> {
        self.0.iter().find(|it| it.1 == name).map(|it| *it.0)
    }

    /// `text` with the name of each `Entity(7)` that has one.
    pub fn put_in(&self, text: &str) -> String {
        let mut parts = text.split("Entity(");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |all, part| {
            let named =
                |(number, rest): (&str, _)| Some((self.0.get(&number.parse().ok()?)?, rest));
            match part.split_once(')').and_then(named) {
                Some((name, rest)) => all + name + rest,
                None => all + "Entity(" + part,
            }
        })
    }
}
