//! A replay's verdict on an edited tree, against a second game that really runs that tree.
//!
//! Both games have one agent, and get the same writes, events, resets and returns to saved states.
//! The second one's tasks answer as the first one's did. The replay must diverge exactly if the
//! second game can tell that its tree is another, and on that tick.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood::{AgentId, ErrorKind, Progress, Replay, Snapshot, Tree, Value};

use crate::dice::Dice;
use crate::generate::{Case, Step};
use crate::host::{Host, Loaded, Mark, scripted_tasks};
use crate::print;
use crate::search::{cases, is_usual_run};
use crate::seen::Seen;
use crate::tape::Tape;
use crate::tasks::Phase;
use crate::trace::Folder;

#[derive(Clone, Debug)]
enum Move {
    Step(Step),
    /// Saves are numbered from 0.
    Save(usize),
    /// Each goes back to the save with this number.
    RollBack(usize),
    Restore(usize),
    RestoreAgent(usize),
}

/// What a case does to its first agent, among saves and returns to them. Tickets are left out:
/// their results are answers, and reach the second game only as the first one's calls.
fn moves(case: &Case, dice: &mut Dice) -> Vec<Move> {
    let is_spawn = |step: &&Step| matches!(step, Step::Spawn { .. });
    let is_kept = |step: &&Step| {
        matches!(
            step,
            Step::Tick(_)
                | Step::TickAlone { agent: 0, .. }
                | Step::Set { agent: 0, .. }
                | Step::Clear { agent: 0, .. }
                | Step::Send { agent: 0, .. }
                | Step::Reset { agent: 0 }
        )
    };
    let mut moves: Vec<_> =
        case.script.iter().find(is_spawn).cloned().map(Move::Step).into_iter().collect();
    let (mut saves, often) = (0, dice.pick(&[3, 10, 30]));
    for step in case.script.iter().filter(is_kept) {
        moves.push(Move::Step(step.clone()));
        if dice.percent(often) {
            moves.push(Move::Save(saves));
            saves += 1;
        }
        if saves > 0 && dice.percent(often) {
            let save = saves - 1 - dice.below(saves.min(3));
            let returns = [Move::RollBack, Move::RollBack, Move::Restore, Move::RestoreAgent];
            moves.push(dice.pick(&returns)(save));
        }
    }
    moves
}

struct Save {
    mark: Mark,
    whole: Snapshot,
    agent: Snapshot,
}

struct Game {
    host: Host,
    saves: BTreeMap<usize, Save>,
    /// What it runs from some move on, in place of the case's tree.
    edit: Option<Tree>,
}

impl Game {
    fn new(case: &Case) -> Self {
        Self { host: Host::new(&case.programs, 0).unwrap(), saves: BTreeMap::new(), edit: None }
    }

    fn agent(&self) -> AgentId {
        self.host.agents[0].id
    }

    /// Puts the agent on the edited tree, as a save game would. False if that stops a task.
    fn take_up_edit(&mut self) -> bool {
        let runtime = &mut self.host.runtime;
        let Some(edit) = &self.edit else { return true };
        let kept =
            runtime.restore(&runtime.snapshot().unwrap(), std::slice::from_ref(edit)).unwrap();
        stops_no_task(&kept[0])
    }

    /// `None` if a return to a save stops a task.
    fn play(&mut self, next: &Move) -> Option<Seen> {
        let runs_on = match *next {
            Move::Step(ref step) => return Some(self.host.step(step)),
            Move::Save(save) => {
                let runtime = &self.host.runtime;
                let (whole, agent) =
                    (runtime.snapshot().unwrap(), runtime.snapshot_agent(self.agent()).unwrap());
                self.saves.insert(save, Save { mark: self.host.mark(), whole, agent });
                true
            }
            Move::RollBack(save) => {
                self.host.roll_back(self.saves[&save].mark.clone());
                self.take_up_edit()
            }
            Move::Restore(save) => {
                let trees = self.edit.as_slice();
                stops_no_task(
                    &self.host.runtime.restore(&self.saves[&save].whole, trees).unwrap()[0],
                )
            }
            Move::RestoreAgent(save) => {
                let agent = self.agent();
                stops_no_task(
                    &self.host.runtime.restore_agent(agent, &self.saves[&save].agent).unwrap(),
                )
            }
        };
        runs_on.then(|| self.host.look())
    }
}

fn stops_no_task(kept: &ronwood::Carryover) -> bool {
    let tasks = scripted_tasks();
    kept.stopped().iter().all(|node| tasks.signatures().get(node).is_none())
}

/// What a game can tell of a move, if its tasks need not be polled to go on.
fn told(seen: Seen) -> String {
    let calls = seen.calls.iter().filter_map(|call| {
        let ending =
            Some(call.answer).filter(|it| matches!(it, Progress::Success | Progress::Failure));
        let changed: Vec<&Value> = call.inputs.iter().filter(|it| it.1).map(|it| &it.0).collect();
        let is_news = call.phase != Phase::Update || ending.is_some() || !changed.is_empty();
        is_news.then_some((call.task, call.phase, changed, ending))
    });
    let emits = seen.outputs.iter().filter(|said| !said.text.starts_with("it is "));
    let looks = seen.agents[0].as_ref().map(|looks| {
        let claims = looks.claims.iter().map(|it| (&it.pool, it.everyone, &it.wanted, &it.element));
        (looks.status, &looks.keys, claims.collect::<Vec<_>>())
    });
    format!("{:?} {:?} {looks:?}", calls.collect::<Vec<_>>(), emits.collect::<Vec<_>>())
        .replace("-0.0", "0.0")
}

#[derive(Default)]
struct Tally {
    agreed: usize,
    diverged: usize,
    /// After a return to a saved state.
    diverged_later: usize,
}

fn compare(case: &Case, tally: &mut Tally) {
    let mut dice = Dice::new(case.seed);
    let moves = moves(case, &mut dice);
    let (mut first, mut second) = (Game::new(case), Game::new(case));
    let Loaded { program: edited, tree: edit, .. } = first.host.trees[0].edited(&mut dice);
    let start = if dice.percent(50) { 1 } else { dice.between(1, moves.len().div_ceil(2)) };
    let is_dump = dice.percent(50);
    // A reset keeps a shared key, and a replay does not compare keys that no tick has written.
    if moves.len() <= start || edited.shared_keys() != case.programs[0].shared_keys() {
        return;
    }

    let mut folder = Folder::new();
    moves[..start].iter().for_each(|next| drop((first.play(next), second.play(next))));
    let agent = first.agent();
    match is_dump {
        true => first.host.runtime.record_last(agent, Duration::MAX).unwrap(),
        false => first.host.runtime.record(agent, folder.new_trace()).unwrap(),
    }
    first.host.world.tape = Some(Tape::default());
    (second.host.world.tape, second.host.world.polls) = (Some(Tape::for_second_game()), true);
    second.edit = Some(edit);

    let mut differs_at = (!second.take_up_edit()).then(|| (first.host.runtime.ticks(), start));
    // The moves that the trace holds. A dump has none that a rollback has undone.
    let mut recorded: Vec<(usize, _, _, _)> = Vec::new();
    for (index, next) in moves.iter().enumerate().skip(start) {
        let is_save = |at: usize, number| matches!(moves[at], Move::Save(it) if it == number);
        let place = |save| recorded.iter().position(|it| is_save(it.0, save));
        let mut kept = None;
        if let Move::RollBack(save) | Move::Restore(save) | Move::RestoreAgent(save) = *next
            && !(0..start).any(|at| is_save(at, save))
        {
            let Some(at) = place(save) else { break };
            kept = (is_dump && matches!(next, Move::RollBack(_))).then_some(at + 1);
        }
        let expected = first.play(next).map(told);
        let answers = std::mem::take(&mut first.host.world.tape.as_mut().unwrap().answers);
        match kept {
            Some(count) => recorded.truncate(count),
            None => recorded.push((index, first.host.runtime.ticks(), expected, answers)),
        }
    }
    for (index, tick, expected, answers) in recorded {
        second.host.world.tape.as_mut().unwrap().answers = answers;
        if differs_at.is_none() && second.play(&moves[index]).map(told) != expected {
            differs_at = Some((tick, index));
        }
    }
    match is_dump {
        true => first.host.runtime.dump(agent, folder.new_trace()).unwrap(),
        false => first.host.runtime.stop_recording(agent).unwrap(),
    }

    folder.save(&edited, 0);
    let error = Replay::new(&folder.traces[0]).tasks(scripted_tasks().signatures()).run().err();
    let is_right = match (&error, differs_at) {
        (None, None) => true,
        (Some(error), _) if error.kind() != ErrorKind::Mismatch => false,
        (Some(error), Some((tick, _)))
            if error.message().contains(&format!("diverges at tick {tick} ")) =>
        {
            true
        }
        // A trace holds what the game does not see: the order of an `Emit` and a task's call, a
        // `Tell` that nobody hears, and a claim that is over within its tick.
        (Some(error), _) => {
            let rows: Vec<_> = error.message().lines().skip(1).take(2).collect();
            let count = |act: &str| rows.iter().filter(|row| row.contains(act)).count();
            let is_unseen = [" tell ", " queue ", " wait in ", " release "]
                .into_iter()
                .any(|act| count(act) > 0);
            is_unseen || count(" emit ") == 1 && count("nothing more") == 0
        }
        (None, Some(_)) => false,
    };
    let is_return = |it: &Move| !matches!(it, Move::Step(_) | Move::Save(_));
    match differs_at {
        None => tally.agreed += 1,
        Some((_, index)) if moves[start..index].iter().any(is_return) => tally.diverged_later += 1,
        Some(_) => tally.diverged += 1,
    }
    let text = |program| String::from_iter(print::files(program, 0).into_iter().map(|file| file.1));
    // The edit and the moves follow from the whole case, so a smaller case would be another one.
    assert!(
        is_right,
        "seed {}: recorded from move {start}, the games differ at {differs_at:?} (tick and move), \
         but the replay gave {error:?}\n{}\n{}\n{:?}",
        case.seed,
        text(&case.programs[0]),
        text(&edited),
        &moves[..differs_at.map_or(moves.len(), |(_, index)| index + 1)],
    );
}

#[test]
fn a_replay_diverges_exactly_when_a_game_on_the_edited_tree_goes_otherwise() {
    let mut tally = Tally::default();
    cases(100).for_each(|case| compare(&case, &mut tally));
    let Tally { agreed, diverged, diverged_later } = tally;
    println!("{agreed} agreed, {diverged} diverged, and {diverged_later} more after a return");
    assert!(!is_usual_run() || agreed > 0 && diverged > 0 && diverged_later > 0);
}
