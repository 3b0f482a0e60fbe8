use std::time::Duration;

use ronwood::tools::debug::{Message, NodeEvent, Request, Scope, Trigger, WATCH_LIMIT};
use ronwood::{Entity, Spawn, Value};

use super::breakpoints::node;
use super::rig::{PATH, Rig, load, replayed};
use crate::dice::Dice;
use crate::kennel::{DT, Yard};

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool, "dug": Int, "bones": List(Int)},
    events: {"Call": On(run: Bark)},
    root: Priority([
        When("cat", Nap),
        Forever(Sequence([Wait(0.7), Dig(ticks: 2, dug: "dug"), Push("bones", "dug")])),
    ]),
)"#;

#[test]
fn attaching_in_mid_run_gives_the_flight_recorders_past_if_there_is_one() {
    for (has_recorder, ticks) in [(false, 12), (true, 32)] {
        let mut yard = Yard::of(load(DOG));
        if has_recorder {
            yard.runtime.record_last(yard.dog, Duration::from_secs(60)).unwrap();
        }
        yard.tick(20);
        let (dog, mut rig) = (yard.dog, Rig::of(yard));
        rig.watch(dog);
        rig.frames(12);
        let trace = rig.trace(dog);
        assert_eq!((replayed(&trace).ticks(), trace.matches("\nState(").count()), (ticks, 1));
    }
}

#[test]
fn a_trace_ends_with_its_agent_or_its_watch() {
    let mut rig = Rig::new(DOG);
    let (first, second) = (rig.yard.dog, rig.spawn());
    [first, second].into_iter().for_each(|agent| rig.watch(agent));
    rig.frames(9);
    rig.yard.runtime.despawn(first, &mut rig.yard.game).unwrap();
    rig.say(&Request::Unwatch { agent: second });
    rig.frames(9);
    let length = rig.traces[&second][0].len();
    rig.frames(30);
    assert!(replayed(&rig.trace(first)).is_complete());
    assert_eq!(rig.trace(second).len(), length);
    assert!(
        rig.ask(&Request::Watch { id: 1, agent: first }).unwrap_err().contains("does not exist")
    );
}

#[test]
fn there_is_a_limit_to_the_watched_agents() {
    let mut rig = Rig::new(DOG);
    for _ in 0..WATCH_LIMIT {
        let agent = rig.spawn();
        rig.watch(agent);
    }
    let refusal = rig.ask(&Request::Watch { id: 1, agent: rig.yard.dog });
    assert_eq!(refusal.unwrap_err(), "the limit is 64 watched agents");
}

#[test]
fn the_group_and_the_holders_are_sent_as_they_change() {
    let mut rig = Rig::new(r#"Tree(root: Claim(pool: "bed", from: "[7]", child: Wait(1)))"#);
    let spawn = |rig: &mut Rig, entity| {
        rig.yard
            .runtime
            .spawn(&rig.yard.tree, Spawn::new().entity(Entity(entity)).group(3))
            .unwrap()
    };
    let (_, second) = (spawn(&mut rig, 1), spawn(&mut rig, 2));
    rig.watch(second);
    rig.frames(5);
    let sent = rig.messages.iter().filter_map(|it| match it {
        Message::Group { tick, group, holders, .. } => {
            Some((*tick, *group, holders.iter().map(|it| (it.1.clone(), it.2)).collect()))
        }
        _ => None,
    });
    assert_eq!(
        sent.collect::<Vec<_>>(),
        [(0, 3, vec![]), (1, 3, vec![(Value::Int(7), Entity(1))])]
    );
}

/// One thing that a game may do between two frames.
fn disturb(yard: &mut Yard, dice: &mut Dice, saved: &mut Option<ronwood::Checkpoint>) {
    let Yard { runtime, game, dog, tree } = yard;
    // Most are refused while the dog is despawned.
    drop(match dice.below(30) {
        0..3 => runtime.set(*dog, "cat", dice.below(2) == 0),
        3 => runtime.send(*dog, "Call", ()),
        4 => runtime.reset(*dog, game),
        5 | 6 => runtime.checkpoint().map(|it| *saved = Some(it)),
        7 | 8 => saved.iter().try_for_each(|it| runtime.rollback(it)),
        9 => runtime.set_interval(*dog, 1 + dice.below(3) as u16),
        10 => runtime.set_time_scale(*dog, [0.0, 0.5, 1.0, 1.0][dice.below(4)]),
        11 if saved.is_some() => runtime.despawn(*dog, game),
        12 => runtime.reload_agent(*dog, &load(&DOG.replace("0.7", "0.3")), game).map(drop),
        13 => runtime.reload_agent(*dog, tree, game).map(drop),
        14 => runtime.observe(*dog, dice.below(2) == 0),
        _ => Ok(()),
    });
}

#[test]
fn a_debugger_changes_neither_the_state_nor_the_games_recording_and_its_traces_replay() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..60 {
        let (mut plain, mut rig) = (Yard::of(load(DOG)), Rig::new(DOG));
        let (dog, path) = (plain.dog, |side| folder.path().join(format!("{side}.trace.ron")));
        for (side, yard) in [&mut plain, &mut rig.yard].into_iter().enumerate() {
            match seed % 3 {
                0 => yard.runtime.record(dog, path(side)).unwrap(),
                1 => yard.runtime.record_last(dog, Duration::from_secs(60)).unwrap(),
                _ => {}
            }
        }
        let [mut own, mut first, mut second] = [!seed, seed, seed].map(Dice::new);
        let mut saved = [None, None];
        let scope = || Scope::Tree(PATH.into());
        let breakpoints = [
            (scope(), node(&[DOG], "Dig", NodeEvent::Starts)),
            (scope(), Trigger::Key("bones".into())),
        ];
        for _ in 0..120 {
            match own.below(20) {
                0 | 1 => rig.say(&Request::Watch { id: 2, agent: dog }),
                2 => rig.say(&Request::Unwatch { agent: dog }),
                3 => drop(rig.break_on(&breakpoints[..own.below(3)])),
                _ => {}
            }
            rig.serve();
            disturb(&mut plain, &mut first, &mut saved[0]);
            disturb(&mut rig.yard, &mut second, &mut saved[1]);
            for yard in [&mut plain, &mut rig.yard] {
                yard.runtime.tick(DT, &mut yard.game).unwrap();
            }
            let seen = |yard: &mut Yard| {
                let observed: Vec<_> =
                    yard.runtime.observations().map(|it| it.to_string()).collect();
                (yard.runtime.state_hash(), yard.tick(0), yard.runtime.drain().count(), observed)
            };
            assert_eq!(seen(&mut plain), seen(&mut rig.yard), "seed {seed}");
        }
        rig.serve();
        let traces = &rig.traces.get(&dog).map_or(&[][..], |it| it);
        traces.iter().for_each(|trace| _ = replayed(trace));

        let recorded = [&mut plain, &mut rig.yard].into_iter().enumerate().map(|(side, yard)| {
            let ended = match seed % 3 {
                0 => yard.runtime.stop_recording(dog),
                _ => yard.runtime.dump(dog, path(side)),
            };
            let trace = ended.ok().map(|()| std::fs::read_to_string(path(side)).unwrap())?;
            // Quiet ticks may be split over more lines.
            let lines = trace.lines().filter(|line| !line.starts_with("Quiet")).map(String::from);
            Some((replayed(&trace).ticks(), lines.collect::<Vec<_>>()))
        });
        let recorded: Vec<_> = recorded.collect();
        assert_eq!(recorded[0], recorded[1], "seed {seed}");
    }
}
