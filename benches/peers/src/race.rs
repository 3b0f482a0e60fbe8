//! The workloads that every runtime runs.

use crate::checksums;
use crate::contenders::{ASLEEP, BONSAI, CROWD, Entry, LISTS, MATCH, RONWOOD, TRAVERSE};
use crate::report::{Figures, Outcome, Target};
use crate::timing::{interleave, time};
use crate::workloads::{Contender, asleep, crowd, traverse};

struct Runner {
    name: &'static str,
    contender: Box<dyn Contender>,
    /// One for every tick so far.
    checksums: Vec<u64>,
}

impl Runner {
    fn new(&(name, build): &Entry, ticks: u64) -> Self {
        let mut runner = Self { name, contender: build(), checksums: Vec::new() };
        (0..ticks).for_each(|_| runner.tick());
        runner
    }

    fn tick(&mut self) {
        self.checksums.push(self.contender.tick(self.checksums.len() as u64));
    }
}

fn compare(runners: &[Runner]) -> Result<(), String> {
    checksums::compare(runners.iter().map(|runner| (runner.name, &runner.checksums[..])))
}

/// Nanoseconds for each of a tick's `units`, over samples of `ticks` ticks.
fn race(entries: &[Entry], settled: u64, ticks: usize, units: usize) -> Result<Figures, String> {
    let mut runners: Vec<_> = entries.iter().map(|entry| Runner::new(entry, settled)).collect();
    let medians = interleave(&mut runners, |runner| {
        runner.checksums.reserve(2 * ticks);
        time(ticks, || runner.tick()) / units as f64
    });
    compare(&runners)?;
    Ok(Figures::new(runners.iter().map(|runner| runner.name), medians))
}

fn lead_over_peers(figures: &Figures) -> Option<Target> {
    let peers = figures.iter().filter(|(name, _)| ![RONWOOD, MATCH, LISTS].contains(name));
    let (name, fastest) = peers.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let what = format!("times as fast as the fastest peer, {name}");
    Some(Target::none(what, fastest / figures.get(RONWOOD)?))
}

pub fn traverse() -> Result<Outcome, String> {
    let figures = race(TRAVERSE, traverse::SETTLED, 1000, traverse::AGENTS * traverse::NODES)?;
    let targets = lead_over_peers(&figures).into_iter().collect();
    Ok(Outcome { unit: "ns for each node", figures, targets })
}

pub fn crowd() -> Result<Outcome, String> {
    let figures = race(CROWD, crowd::SETTLED, 50, crowd::AGENTS)?;
    let reactive = figures.ratio(BONSAI, RONWOOD);
    let plain = figures.ratio(RONWOOD, MATCH);
    let targets = [
        reactive.map(|lead| Target::none("times as fast as bonsai-bt's reactive nodes", lead)),
        lead_over_peers(&figures),
        plain.map(|cost| Target::at_most("times the time of the match", cost, 2.0)),
    ];
    Ok(Outcome {
        unit: "ns for each agent",
        figures,
        targets: targets.into_iter().flatten().collect(),
    })
}

pub fn asleep() -> Result<Outcome, String> {
    let figures = race(ASLEEP, asleep::SETTLED, 50, asleep::AGENTS)?;
    let targets = lead_over_peers(&figures).into_iter().collect();
    Ok(Outcome { unit: "ns for each agent", figures, targets })
}

pub fn memory() -> Result<Outcome, String> {
    // The script of writes is built at its first use, and is no runtime's memory.
    crowd::writes(0);
    let mut runners = Vec::with_capacity(CROWD.len());
    let weigh = |entry| {
        let heap = allocation_counter::measure(|| runners.push(Runner::new(entry, crowd::SETTLED)));
        heap.bytes_current as f64 / crowd::AGENTS as f64
    };
    let figures = Figures::new(CROWD.iter().map(|entry| entry.0), CROWD.iter().map(weigh));
    compare(&runners)?;
    let ours = figures.get(RONWOOD).map(|bytes| Target::at_most("bytes", bytes, 160.0));
    Ok(Outcome { unit: "bytes for each agent", figures, targets: ours.into_iter().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ours, but it makes the writes of tick 29 again in place of those of tick 30.
    struct Forgetful(crowd::Ronwood);

    impl Contender for Forgetful {
        fn tick(&mut self, tick: u64) -> u64 {
            self.0.tick(if tick == 30 { 29 } else { tick })
        }
    }

    #[test]
    fn a_runtime_that_misses_one_tick_of_writes_fails_the_run() {
        let forgetful: Entry = ("forgetful", || Box::new(Forgetful(crowd::Ronwood::new())));
        let error = race(&[CROWD[0], forgetful], crowd::SETTLED, 1, 1).err().unwrap();
        assert!(error.contains("differ on tick 30") && error.contains("forgetful"), "{error}");
    }

    #[test]
    fn every_runtime_does_the_same_work() {
        for (entries, ticks) in [(TRAVERSE, 20), (CROWD, 5), (ASLEEP, 5)] {
            let runners: Vec<_> = entries.iter().map(|entry| Runner::new(entry, ticks)).collect();
            assert_eq!(compare(&runners), Ok(()));
            let checksums = &runners[0].checksums;
            assert!(checksums.iter().any(|&sum| sum != checksums[0]), "the checksum shows nothing");
        }
    }

    #[test]
    fn each_write_switches_a_branch_and_half_the_crowd_stays_in_the_last() {
        let mut alerts: Vec<_> = (0..crowd::AGENTS).map(|agent| crowd::keys(agent)[0]).collect();
        for tick in 0..450 {
            assert_eq!(crowd::writes(tick).len(), crowd::AGENTS / 100);
            for write in crowd::writes(tick) {
                assert_ne!(std::mem::replace(&mut alerts[write.agent], write.alert), write.alert);
            }
            assert_eq!(alerts.iter().filter(|&&alert| alert == 0).count(), crowd::AGENTS / 2);
        }
    }
}
