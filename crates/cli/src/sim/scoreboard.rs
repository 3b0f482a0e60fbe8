//! The end of a run's report.

use std::cmp::Reverse;

use ronwood_arena::picture::{Actor, Picture};
use ronwood_arena::{ActorKind, Score, Simulation};
use ronwood_tools::sim::{hash_text, seconds};

use super::table::{self, row};
use crate::exit::Stop;
use crate::output::{Output, count, style};

/// A horde would push everything else off the screen.
const MOST_ROWS: usize = 20;

pub fn print(simulation: &Simulation, seed: u64, out: &mut Output) -> Result<(), Stop> {
    let picture = simulation.picture();
    let mut actors: Vec<&Actor<'_>> =
        picture.actors.iter().filter(|a| a.kind != ActorKind::Vehicle).collect();
    actors.sort_by_key(|actor| rank(actor.score));
    let mut rows = vec![[row!["Actor", "Team", "At the end"], headings(&picture)].concat()];
    rows.extend(actors.iter().take(MOST_ROWS).map(|actor| {
        let team = actor.team.map_or("", |team| picture.teams[team].0);
        [row![actor.name, team, fate(actor)], figures(&picture, actor.score)].concat()
    }));
    if !picture.mode.has_teams() {
        rows.iter_mut().for_each(|row| _ = row.remove(1));
    }
    table::print(&rows, 2 + usize::from(picture.mode.has_teams()), out)?;
    if actors.len() > MOST_ROWS {
        out.line(format_args!("and {} more", actors.len() - MOST_ROWS))?;
    }

    if picture.mode.has_teams() && picture.teams.iter().any(|team| team.1 != Score::default()) {
        let mut teams = picture.teams.clone();
        teams.sort_by_key(|&(_, score)| rank(score));
        let mut rows = vec![[row!["Team"], headings(&picture)].concat()];
        rows.extend(
            teams.iter().map(|&(name, score)| [row![name], figures(&picture, score)].concat()),
        );
        table::print(&rows, 1, out)?;
    }

    out.line("")?;
    let (time, ticks) = (seconds(simulation.now()), count(simulation.ticks() as usize, "tick"));
    let rest = format!(" after {time:.2} s ({ticks}, seed {seed}, hash {})", hash_text(simulation));
    out.labelled(
        style::STRONG,
        format_args!("Outcome: {}", simulation.outcome().unwrap_or_default()),
        rest,
    )
}

fn rank(score: Score) -> impl Ord {
    (Reverse((score.captures, score.frags + score.points)), score.deaths)
}

fn fate(actor: &Actor<'_>) -> String {
    match (actor.is_kicked, actor.is_alive, &actor.states[..]) {
        (true, ..) => "kicked".into(),
        (_, false, _) => "dead".into(),
        (.., []) => "alive".into(),
        (.., states) => states.join(", "),
    }
}

fn headings(picture: &Picture<'_>) -> Vec<String> {
    shown(picture, row!["Frags", "Deaths", "Captures", "Points"])
}

fn figures(picture: &Picture<'_>, score: Score) -> Vec<String> {
    shown(picture, row![score.frags, score.deaths, score.captures, score.points])
}

/// The last two columns are about flags.
fn shown(picture: &Picture<'_>, mut cells: Vec<String>) -> Vec<String> {
    cells.truncate(if picture.flags.is_empty() { 2 } else { 4 });
    cells
}
