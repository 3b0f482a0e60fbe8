//! A spatial index of the living players and bots.
//!
//! Each team has a list of its own, sorted by grid cell. So a large team that looks for a few
//! enemies never visits its own members, and the index needs no bounds and no hash.

use glam::Vec2;

use super::actor::ActorState;
use crate::config::ActorKind;

const CELL: f32 = 4.0;

#[derive(Default)]
pub(crate) struct SpatialIndex {
    teams: Vec<Vec<IndexEntry>>,
}

struct IndexEntry {
    /// The row, then the column.
    cell: (i32, i32),
    actor: usize,
    position: Vec2,
}

fn cell_of(point: Vec2) -> (i32, i32) {
    ((point.y / CELL).floor() as i32, (point.x / CELL).floor() as i32)
}

impl SpatialIndex {
    pub fn update(&mut self, actors: &[ActorState]) {
        let team_of = |actor: &ActorState| {
            actor.team.filter(|_| actor.is_alive() && actor.kind != ActorKind::Vehicle)
        };
        let mut missing: Vec<Option<usize>> = actors.iter().map(team_of).collect();
        // Few change cells in one step. The rest stay in order, so the sort has only to merge.
        for (team, entries) in self.teams.iter_mut().enumerate() {
            entries.retain_mut(|entry| {
                entry.position = actors[entry.actor].position;
                let stays = cell_of(entry.position) == entry.cell;
                missing[entry.actor].take_if(|now| *now == team && stays).is_some()
            });
        }
        for (actor, team) in missing.into_iter().enumerate() {
            team.inspect(|&team| self.insert(team, actor, actors[actor].position));
        }
        self.sort();
    }

    fn insert(&mut self, team: usize, actor: usize, position: Vec2) {
        if self.teams.len() <= team {
            self.teams.resize_with(team + 1, Vec::new);
        }
        self.teams[team].push(IndexEntry { cell: cell_of(position), actor, position });
    }

    fn sort(&mut self) {
        self.teams.iter_mut().for_each(|team| team.sort_by_key(|e| (e.cell, e.actor)));
    }

    /// Those within `radius` of `centre`, except the team `skipped`.
    pub fn around(
        &self,
        centre: Vec2,
        radius: f32,
        skipped: Option<usize>,
    ) -> impl Iterator<Item = usize> {
        let (low, high) = (cell_of(centre - radius), cell_of(centre + radius));
        let teams = self.teams.iter().enumerate().filter(move |&(team, _)| Some(team) != skipped);
        let near = teams.flat_map(move |(_, entries)| within(entries, low, high));
        near.filter(move |entry| entry.position.distance_squared(centre) <= radius * radius)
            .map(|entry| entry.actor)
    }
}

/// The entries in a rectangle of cells. It skips the rest, empty rows included.
fn within(
    mut entries: &[IndexEntry],
    low: (i32, i32),
    high: (i32, i32),
) -> impl Iterator<Item = &IndexEntry> {
    std::iter::from_fn(move || {
        loop {
            let (first, rest) = entries.split_first()?;
            let next = match first.cell {
                (row, _) if row > high.0 => return None,
                (row, _) if row < low.0 => low,
                (row, column) if column < low.1 => (row, low.1),
                (row, column) if column > high.1 => (row + 1, low.1),
                _ => {
                    entries = rest;
                    return Some(first);
                }
            };
            entries = &entries[entries.partition_point(|entry| entry.cell < next)..];
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::seeded;
    use rand::RngExt;

    #[test]
    fn the_index_finds_what_a_full_scan_finds() {
        let mut rng = seeded(3);
        let mut point = || Vec2::new(rng.random(), rng.random()) * 80.0 - 40.0;
        let points: Vec<Vec2> = (0..300).map(|_| point()).collect();
        let mut index = SpatialIndex::default();
        points.iter().enumerate().for_each(|(actor, &at)| index.insert(actor % 3, actor, at));
        index.sort();
        for radius in [0.0, 1.0, 7.0, 30.0, 10_000.0] {
            for &centre in &points[..40] {
                let mut found: Vec<usize> = index.around(centre, radius, Some(1)).collect();
                found.sort_unstable();
                let is_near =
                    |actor: &usize| points[*actor].distance_squared(centre) <= radius * radius;
                assert_eq!(
                    found,
                    (0..300).filter(|a| a % 3 != 1).filter(is_near).collect::<Vec<_>>()
                );
            }
        }
    }
}
