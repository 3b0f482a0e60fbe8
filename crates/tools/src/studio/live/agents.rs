//! Which agents the game has, and what they are called.

use std::collections::HashMap;

use ronwood::tools::debug::{AgentRow, TreeRow};
use ronwood::{AgentId, Entity};

/// The most agents whose names are remembered.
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
pub struct Names {
    agents: HashMap<AgentId, String>,
    entities: HashMap<u64, String>,
}

impl Names {
    pub fn learn(&mut self, row: &AgentRow) {
        // Most of so many are of agents that are gone. The next listings bring back the others.
        if self.agents.len() == MOST_NAMES {
            *self = Self::default();
        }
        self.agents.insert(row.agent, row.name.clone());
        if row.entity != Entity(0) {
            self.entities.insert(row.entity.0, row.name.clone());
        }
    }

    pub fn of(&self, agent: AgentId) -> String {
        self.agents.get(&agent).map_or(agent.to_string(), Clone::clone)
    }

    /// `text` with the name of each `Entity(7)` that has one. What is in quotes stays as it is.
    pub fn put_in(&self, text: &str) -> String {
        let (mut all, mut rest, mut is_quoted) = (String::new(), text.chars(), false);
        loop {
            if !is_quoted
                && let Some((number, after)) =
                    rest.as_str().strip_prefix("Entity(").and_then(|it| it.split_once(')'))
                && let Some(name) = number.parse().ok().and_then(|it| self.entities.get(&it))
            {
                (all, rest) = (all + name, after.chars());
                continue;
            }
            let Some(next) = rest.next() else { return all };
            all.push(next);
            match next {
                '"' => is_quoted = !is_quoted,
                '\\' => all.extend(rest.next()),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_names_are_put_in_for_entities_but_not_into_a_text() {
        let mut names = Names::default();
        for number in 0..=MOST_NAMES as u64 {
            let (agent, name) = (AgentId::from_bits(number), format!("dog-{number}"));
            let (tree, group, branches) = Default::default();
            names.learn(&AgentRow { agent, name, entity: Entity(7), tree, group, branches });
        }
        assert!(names.agents.len() <= MOST_NAMES);
        assert_eq!(
            names.put_in(r#"é [Entity(7), Entity(8)] "a \" Entity(7)" Entity(7) Entity("#),
            r#"é [dog-20000, Entity(8)] "a \" Entity(7)" dog-20000 Entity("#
        );
    }
}
