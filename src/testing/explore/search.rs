//! The search, in rounds whose batches can run on any threads.
//!
//! The runs of a round see only what earlier rounds found, and batches are merged in order. So the
//! number of threads changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::corpus::{Corpus, Entry, Novelty};
use super::features::{self, FeatureSet, Features, Rank};
use super::generate::Generator;
use super::player::{Checked, Fault, Player, State};
use super::random::Random;
use super::script::{Move, Script};
use super::survey::Survey;
use crate::engine::EngineEvent;
use crate::error::Result;
use crate::model::NodeId;
use crate::testing::file::TestFile;

/// The runs in a batch, and the most batches in a round.
const BATCH: u64 = 16;
const MOST_BATCHES: u64 = 64;

/// The most faults that are kept, beside broken properties.
const MOST_NOTICES: usize = 20;

/// How a search chooses what to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// It goes on from checkpoints, and tries the tree's constants and timers.
    #[default]
    Guided,
    /// Every run starts anew, and knows only the inputs' types and ranges. For comparison.
    Random,
}

/// A search for what breaks a test file's properties.
pub struct Search<'a> {
    pub(super) survey: Survey<'a>,
    /// After `setup`, with the seed 0.
    pub(super) start: Arc<State>,
    pub(super) corpus: Corpus,
    /// The shortest script so far for each fault.
    pub(super) faults: BTreeMap<Fault, Script>,
    pub(super) checked: Checked,
    free: Vec<NodeId>,
    seed: u64,
    strategy: Strategy,
    runs: u64,
    ticks: u64,
}

/// What some runs found.
#[derive(Default)]
pub struct Batch {
    entries: Vec<Novelty>,
    seen: FeatureSet,
    checked: Checked,
    faults: BTreeMap<Fault, Script>,
    runs: u64,
    ticks: u64,
}

impl<'a> Search<'a> {
    /// Runs the file's `setup`, which is an error if it fails.
    pub fn new(file: &'a TestFile, seed: u64, strategy: Strategy) -> Result<Self> {
        let survey = Survey::new(file);
        let (mut corpus, model) = (Corpus::new(&survey), file.tree.model());
        let start = State::start(&survey, 0, &mut |_, observations| {
            for observation in observations {
                if let EngineEvent::Started { node } = observation.event {
                    corpus.see(Rank::Reached, features::started(node));
                }
            }
        })?;
        let mut free = survey.stand_ins.clone();
        free.retain(|&node| {
            let task = &model.nodes[node as usize].name;
            !start.game.stubs.iter().any(|stub| stub.task == *task && stub.when.is_empty())
        });
        let (faults, checked) = Default::default();
        Ok(Self { survey, start, corpus, faults, checked, free, seed, strategy, runs: 0, ticks: 0 })
    }

    /// How many runs have been merged.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// How many ticks those played, without the ones that they skipped.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How many properties have been broken.
    pub fn broken(&self) -> usize {
        self.faults.range(..Fault::Problem).count()
    }

    /// The batches of the next round, none of which goes past `most_runs`. Run them all before
    /// merging any, and merge them in order.
    pub fn next_round(&self, most_runs: u64) -> Vec<Range<u64>> {
        // Early rounds find the most, so they are short.
        let batches = (self.runs / BATCH / 8).clamp(1, MOST_BATCHES);
        let starts = (0..batches).map(|batch| self.runs + batch * BATCH);
        starts.filter(|&start| start < most_runs).map(|it| it..most_runs.min(it + BATCH)).collect()
    }

    /// Plays a batch, or as much of it as comes before `should_stop` answers true.
    pub fn run(&self, runs: Range<u64>, should_stop: &dyn Fn() -> bool) -> Result<Batch> {
        let mut player = Player::new(&self.survey, &self.start, should_stop)?;
        let (mut batch, mut features) = (Batch::default(), Features::default());
        for run in runs.take_while(|_| !should_stop()) {
            let mut random = Random::new(self.seed, run);
            features.begin_run();
            let after_tick =
                &mut |player: &mut Player<'_>| self.note(player, &mut features, &mut batch);
            self.begin(&mut player, &mut random, after_tick)?;
            let (fixed, free) = (&self.start.game.stubs, &*self.free);
            let is_guided = self.strategy == Strategy::Guided;
            Generator { random, player: &mut player, after_tick, fixed, free, is_guided }.run();
            batch.runs += 1;
        }
        Ok(Batch { ticks: player.ticks_played, checked: player.checked, ..batch })
    }

    /// Takes in what a batch found.
    pub fn merge(&mut self, batch: Batch) {
        self.runs += batch.runs;
        self.ticks += batch.ticks;
        self.checked.any_tick |= batch.checked.any_tick;
        self.checked.applied.extend(batch.checked.applied);
        batch.entries.into_iter().for_each(|novelty| self.corpus.offer(novelty));
        for (fault, script) in batch.faults {
            if self.is_wanted(fault, script.moves.len()) {
                self.faults.insert(fault, script);
            }
        }
    }

    /// Searches on this thread, until every property is broken, `most_runs` have been played or
    /// `should_stop` answers true.
    pub(crate) fn run_to(&mut self, most_runs: u64, should_stop: &dyn Fn() -> bool) -> Result<()> {
        while self.runs < most_runs
            && self.broken() < self.survey.file.properties.len()
            && !should_stop()
        {
            let round = self.next_round(most_runs).into_iter();
            let batches: Result<Vec<_>> = round.map(|runs| self.run(runs, should_stop)).collect();
            batches?.into_iter().for_each(|batch| self.merge(batch));
        }
        Ok(())
    }

    fn is_wanted(&self, fault: Fault, moves: usize) -> bool {
        match self.faults.get(&fault) {
            Some(known) => moves < known.moves.len(),
            None => fault < Fault::Problem || self.faults.len() - self.broken() < MOST_NOTICES,
        }
    }

    /// Takes the player to where a run begins.
    fn begin<'p>(
        &self,
        player: &mut Player<'p>,
        random: &mut Random,
        after_tick: &mut dyn FnMut(&mut Player<'p>),
    ) -> Result<()> {
        let Some(entry) = random.percent(90).then(|| self.corpus.choose(random)).flatten() else {
            let seed = (self.survey.has_chance && random.percent(75)).then(|| random.magnitude(20));
            // An expectation in `setup` may hold for some seeds only.
            let start = seed.and_then(|seed| State::start(&self.survey, seed, &mut |_, _| {}).ok());
            return player.go_to(start.as_ref().unwrap_or(&self.start));
        };
        match entry.state.trail.moves.split_last() {
            // One tick earlier, the next inputs meet whatever made the entry new.
            Some((Move::Tick(count), moves)) if random.percent(15) => {
                player.go_to(&entry.origin)?;
                let last = Move::Tick(count - 1);
                moves.iter().chain([&last]).for_each(|next| player.play(next, after_tick));
                Ok(())
            }
            _ => player.go_to(&entry.state),
        }
    }

    fn note(&self, player: &mut Player<'_>, features: &mut Features, batch: &mut Batch) {
        for &fault in &player.faults {
            let length = player.length();
            let is_shorter =
                batch.faults.get(&fault).is_none_or(|known| length < known.moves.len());
            if is_shorter && self.is_wanted(fault, length) {
                batch.faults.insert(fault, player.script());
            }
        }
        if self.strategy == Strategy::Random {
            return;
        }
        let mut new = Vec::new();
        features.of_tick(player, &mut |rank, feature| {
            let is_new = !self.corpus.has_seen(rank, feature) && batch.seen.insert(feature);
            new.extend(is_new.then_some((rank, feature)));
            is_new
        });
        if new.is_empty() {
            return;
        }
        // No case can go on past a problem.
        let origin = player.origin.clone();
        let state = player.save().ok().filter(|_| !player.faults.contains(&Fault::Problem));
        batch
            .entries
            .push(Novelty { entry: state.map(|state| Entry { state, origin }), features: new });
    }
}
