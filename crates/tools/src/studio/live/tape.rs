//! The last minutes of one agent's trace, out of which a trace can be cut.

use std::collections::VecDeque;
use std::sync::Arc;

use ronwood::Tree;
use ronwood::tools::{AgentRef, Moment, Source, model_of, trace_beginning, trace_header};

use super::history::{KEPT_BYTES, KEPT_TIME};

/// A piece ends once its lines take this many bytes, or this part of the time that is kept.
const PIECE_BYTES: usize = 256 << 10;
const PIECES_IN_TIME: u32 = 20;

/// Lines that can be replayed without those before them.
struct Piece {
    /// The number of the game's trace that it is part of, and that trace's `Tasks` line.
    trace: (u64, Arc<str>),
    tree: Tree,
    /// Its `Source` and `State` lines, for a trace that begins with it.
    beginning: String,
    /// What leads up to that state, if the piece before has another tree.
    reload: Option<String>,
    lines: String,
    /// The least tick in it, and the last moment.
    first: u64,
    began: Moment,
    last: Moment,
    /// How many of the agent's ticks it holds.
    ticks: u64,
}

#[derive(Default)]
pub struct Tape {
    pieces: VecDeque<Piece>,
    trace: (u64, Arc<str>),
}

/// A trace without its first line.
pub struct Cut {
    body: String,
    /// Its last tree.
    pub tree: Tree,
    pub span: [u64; 2],
    /// Whether it leaves out anything that is kept.
    pub is_part: bool,
}

impl Cut {
    /// The whole trace, which finds its tree at this path.
    pub fn text(&self, tree: &str) -> String {
        trace_header(tree).expect("any path can be written") + &self.body
    }
}

impl Tape {
    /// What follows is another trace, with this `Tasks` line.
    pub fn begin_trace(&mut self, tasks: &str) {
        self.trace = (self.trace.0 + 1, tasks.into());
    }

    /// Adds a line that has been replayed. `current` is the agent after it.
    pub fn add(&mut self, line: &str, current: AgentRef<'_>, has_inputs: bool) {
        let last = self.pieces.back_mut().filter(|it| it.trace.0 == self.trace.0);
        let Some(piece) = last else { return self.begin_piece(current, None) };
        if piece.tree != *current.tree {
            return self.begin_piece(current, Some(line.into()));
        }
        let ticks = ticks_in(line);
        // A cut has an end of its own.
        if !line.starts_with("End(") {
            piece.lines += line;
        }
        piece.ticks += ticks;
        (piece.first, piece.last) = (piece.first.min(current.now.tick), current.now);
        let length = u128::from(current.now.time.abs_diff(piece.began.time));
        let is_full = piece.lines.len() > PIECE_BYTES.max(piece.beginning.len())
            || length > (KEPT_TIME / PIECES_IN_TIME).as_nanos();
        // An agent that gets no ticks may still be reset, time after time.
        if is_full && (ticks > 0 || line.starts_with("State(")) && !has_inputs {
            self.begin_piece(current, None);
        }
    }

    fn begin_piece(&mut self, current: AgentRef<'_>, reload: Option<String>) {
        let now = current.now;
        self.pieces.push_back(Piece {
            trace: self.trace.clone(),
            tree: current.tree.clone(),
            beginning: trace_beginning(current).expect("a state that was read can be written"),
            reload,
            lines: String::new(),
            first: now.tick,
            began: now,
            last: now,
            ticks: 0,
        });
        let bytes = |it: &Piece| it.beginning.len() + it.lines.len();
        while self.pieces.len() > 1
            && (self.pieces.iter().map(bytes).sum::<usize>() > KEPT_BYTES
                || u128::from(now.time.saturating_sub(self.pieces[0].last.time))
                    > KEPT_TIME.as_nanos())
        {
            self.pieces.pop_front();
        }
    }

    /// All around a tick, or the last one, that has no gap. Without `spans_reloads` its trees have one text.
    pub fn cut(&self, tick: Option<u64>, spans_reloads: bool) -> Option<Cut> {
        let holds = |it: &Piece| tick.is_none_or(|tick| (it.first..=it.last.tick).contains(&tick));
        let at = self.pieces.iter().rposition(holds)?;
        let continues = |&at: &usize| {
            let (before, piece) = (&self.pieces[at - 1], &self.pieces[at]);
            before.trace.0 == piece.trace.0
                && (spans_reloads || texts(&before.tree).eq(texts(&piece.tree)))
        };
        let from = at - (1..=at).rev().take_while(continues).count();
        let to = at + (at + 1..self.pieces.len()).take_while(continues).count();
        let (first, last) = (&self.pieces[from], &self.pieces[to]);
        let mut body = format!("{}{}{}", first.trace.1, first.beginning, first.lines);
        for piece in self.pieces.range(from + 1..to + 1) {
            if let Some(state) = &piece.reload {
                let lines = piece.beginning.split_inclusive('\n');
                body.extend(lines.filter(|it| it.starts_with("Source(")).chain([&**state]));
            }
            body += &piece.lines;
        }
        let ticks: u64 = self.pieces.range(from..=to).map(|it| it.ticks).sum();
        body += &format!("End(ticks: {ticks})\n");
        let is_part = to + 1 - from < self.pieces.len();
        Some(Cut { body, tree: last.tree.clone(), span: [first.first, last.last.tick], is_part })
    }
}

/// A game with a watcher reloads once more the text that the studio has sent it.
fn texts(tree: &Tree) -> impl Iterator<Item = &str> {
    model_of(tree).sources.iter().map(Source::text)
}

/// How many of the agent's ticks a line holds.
fn ticks_in(line: &str) -> u64 {
    #[derive(serde::Deserialize)]
    struct Quiet {
        count: u64,
    }
    match line.split_once('(') {
        Some(("Tick", _)) => 1,
        Some(("Quiet", _)) => ron::from_str(line).map_or(0, |Quiet { count }| count),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use ronwood::{Runtime, Spawn, Tasks};

    use super::*;

    #[test]
    fn the_states_of_an_agent_that_gets_no_ticks_do_not_pile_up() {
        let mut runtime = Runtime::new(Tasks::<()>::new());
        let tree = Tree::parse("Tree(root: Idle)", runtime.signatures()).unwrap();
        let agent = runtime.spawn(&tree, Spawn::new()).unwrap();
        let (mut tape, line) = (Tape::default(), format!("State({})\n", " ".repeat(100_000)));
        for _ in 0..2 * KEPT_BYTES / line.len() {
            tape.add(&line, ronwood::tools::agent_ref(&runtime, agent).unwrap(), false);
        }
        assert!(tape.cut(None, true).unwrap().body.len() <= KEPT_BYTES + PIECE_BYTES);
    }
}
