//! A task's `State` in snapshots and in the hash.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;

use ronwood::{
    Context, Entity, ErrorKind, Output, Progress, Runtime, Signature, Snapshot, Spawn, Task, Tasks,
    Tree,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::kennel::DT;

trait State:
    Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<S: Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static>
    State for S
{
}

/// Takes its state from the game as it starts, and gives it back on each update.
struct Hold;

impl<S: State> Task<S> for Hold {
    type State = S;

    fn start(&self, state: &mut S, _: &mut Context<'_>, game: &mut S) -> Progress {
        state.clone_from(game);
        Progress::Running
    }

    fn update(&self, state: &mut S, _: &mut Context<'_>, game: &mut S) -> Progress {
        game.clone_from(state);
        Progress::Running
    }
}

fn holding<S: State>(mut state: S) -> Runtime<S> {
    let mut tasks = Tasks::new();
    tasks.lasting(Signature::new("Hold"), Hold);
    let mut runtime = Runtime::new(tasks);
    runtime
        .spawn(&Tree::parse("Tree(root: Hold)", runtime.signatures()).unwrap(), Spawn::new())
        .unwrap();
    runtime.tick(DT, &mut state).unwrap();
    runtime
}

#[track_caller]
fn comes_back<S: State>(state: &S) {
    let mut runtime = holding(state.clone());
    let saved = serde_json::to_string(&runtime.snapshot().unwrap()).unwrap();
    let kept = runtime.restore(&serde_json::from_str::<Snapshot>(&saved).unwrap(), &[]).unwrap();
    assert!(kept[0].stopped().is_empty(), "{state:?}");
    let mut held = S::default();
    runtime.tick(DT, &mut held).unwrap();
    assert_eq!(held, *state);
}

#[track_caller]
fn saved_and_told_apart<S: State, const N: usize>(states: [S; N]) {
    states.iter().for_each(comes_back);
    let hashes = states.clone().map(|state| holding(state).state_hash());
    assert_eq!(hashes, states.map(|state| holding(state).try_state_hash().unwrap()));
    assert!((1..N).all(|at| !hashes[..at].contains(&hashes[at])));
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Goal {
    #[default]
    None,
    Who(Entity),
    Spot([f32; 3]),
    Many(Vec<u64>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t")]
enum Order {
    #[default]
    Rest,
    Chase {
        whom: Entity,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Search {
    #[serde(rename = "steps left")]
    steps: u8,
    nearest: f32,
    visited: BTreeMap<(i32, i32), bool>,
    goal: Goal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    order: Order,
}

#[test]
fn ordinary_serde_types_are_saved_and_hashed() {
    saved_and_told_apart([0, 5, u128::MAX]);
    saved_and_told_apart([0, i128::MIN]);
    saved_and_told_apart([None, Some(None), Some(Some(1_u8))]);
    let who = Goal::Who(Entity(5));
    saved_and_told_apart([
        Goal::None,
        who.clone(),
        Goal::Spot([1.0, 2.5, 3.0]),
        Goal::Many(vec![5]),
    ]);
    saved_and_told_apart([Order::Rest, Order::Chase { whom: Entity(1) }]);
    saved_and_told_apart([Flat::default(), Flat { order: Order::Chase { whom: Entity(1) } }]);
    let far =
        Search { steps: 2, nearest: f32::INFINITY, visited: [((1, 2), true)].into(), goal: who };
    saved_and_told_apart([Search::default(), Search { steps: 2, ..Search::default() }, far]);
    let map = |factor| (0..50).map(|key| (key, key * factor)).collect::<HashMap<u16, u16>>();
    assert_eq!(holding(map(7)).state_hash(), holding(map(7)).state_hash());
    saved_and_told_apart([map(7), map(8)]);
    saved_and_told_apart([vec![1, 2], vec![2, 1]]);
    comes_back(&(0..50).collect::<HashSet<u8>>());
}

/// Refuses to be serialized.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Socket {
    #[default]
    Closed,
    #[serde(skip)]
    Open(u8),
}

/// A whole number reads back as the first variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Amount {
    Float(f32),
    Int(i64),
    Who(Entity),
}

#[test]
fn a_state_that_cannot_be_saved_is_an_error_that_names_its_task() {
    let start = "<tree>:1:12: cannot save the state of task `Hold`: ";
    let changes = [
        holding(Some(Amount::Int(1))).snapshot(),
        holding(Some(Amount::Who(Entity(1)))).snapshot(),
        holding((5_u128, Some(()))).snapshot(),
    ];
    for change in changes {
        assert_eq!(change.unwrap_err().message(), format!("{start}it reads back as another value"));
    }
    assert_ne!(
        holding((5_u128, Some(()))).state_hash(),
        holding((5_u128, None::<()>)).state_hash()
    );

    let mut runtime = holding(Socket::Open(1));
    for error in [runtime.snapshot().unwrap_err(), runtime.try_state_hash().unwrap_err()] {
        assert!(
            error.kind() == ErrorKind::WrongType && error.message().starts_with(start),
            "{error}"
        );
    }
    assert_ne!(runtime.state_hash(), holding(Socket::Open(2)).state_hash());
    let outputs: Vec<_> = runtime.drain().collect();
    assert!(
        matches!(&outputs[..], [Output::Problem { error, .. }] if error.message().starts_with(start))
    );
}
