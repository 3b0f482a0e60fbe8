//! A scene's `mode`, and the settings of its match.

use std::time::Duration;

use ronwood::tools::{Reader, Syntax};
use strum::VariantArray;

use super::actor_table::ActorTable;
use super::fields::{Fields, PERIOD, TIME};
use crate::config::{Entities, HORDE_TEAM, Mode, Settings};

pub(super) fn settings(reader: &mut Reader<'_>, scene: &Fields<'_>) -> Settings {
    const SCORING: &str = "carrier_bonus flag_return flag_capture suicide";
    let scoring =
        scene.get("scoring").and_then(|v| Fields::of_record(reader, v, "Scoring", SCORING));
    let scoring = scoring.unwrap_or_default();
    Settings {
        time_limit: scene.time(reader, "seconds", PERIOD).unwrap_or(Duration::from_secs(60)),
        frag_limit: scene.integer(reader, "frag_limit", 1),
        capture_limit: scene.integer(reader, "capture_limit", 1).unwrap_or(3),
        friendly_fire: scene.bool(reader, "friendly_fire").unwrap_or(false),
        respawn_delay: scene.time(reader, "respawn_delay", TIME).unwrap_or(Duration::from_secs(3)),
        carrier_bonus: scoring.integer(reader, "carrier_bonus", 0).unwrap_or(2),
        flag_return: scoring.integer(reader, "flag_return", 0).unwrap_or(1),
        flag_capture: scoring.integer(reader, "flag_capture", 0).unwrap_or(5),
        suicide: scoring.integer(reader, "suicide", 0).unwrap_or(1),
    }
}

/// A mode that this scene has the teams and flags for.
pub(super) fn mode(
    reader: &mut Reader<'_>,
    value: &Syntax,
    actors: &ActorTable,
    entities: &Entities,
) -> Option<Mode> {
    let names: Vec<_> = Mode::VARIANTS.iter().map(|mode| mode.name()).collect();
    let mode = Mode::VARIANTS[reader.choice(value, "mode", &names)?];
    Fields::of(reader, value, "");
    let (lack, help) = match mode {
        Mode::CaptureTheFlag if entities.flags.len() < 2 => {
            ("two flags".to_owned(), "add `Flag(team: ..., at: ...)` to `entities` for each team")
        }
        Mode::Horde if !actors.teams.iter().any(|team| team == HORDE_TEAM) => {
            (format!("a team named `{HORDE_TEAM}`"), "give the attackers that `team`")
        }
        Mode::TeamFrags | Mode::Horde if actors.teams.len() < 2 => {
            ("two teams".to_owned(), "give the actors a `team`")
        }
        _ => return Some(mode),
    };
    reader.fail(value.span, format!("`{}` needs {lack}", mode.name()), Some(help.into()))
}
