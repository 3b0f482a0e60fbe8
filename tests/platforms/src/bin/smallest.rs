//! The least that a game links: it loads a tree from memory, ticks an agent and shows errors.

use std::hint::black_box;
use std::time::Duration;

use ronwood::{Error, Runtime, Signature, Spawn, Tasks, Tree};

const DOG: &str = r#"Tree(blackboard: {"sees_cat": Bool}, root: When("sees_cat", Bark(2)))"#;

fn main() -> Result<(), Error> {
    let mut bark = Signature::new("Bark");
    let volume = bark.input::<f32>("volume");
    let mut tasks = Tasks::<f32>::new();
    tasks.instant(bark, move |cx, noise| *noise += cx.get(volume));

    let mut runtime = Runtime::new(tasks);
    let tree = Tree::load_from("dog.ron", runtime.signatures(), |_| Ok(black_box(DOG).into()))?;
    let dog = runtime.spawn(&tree, Spawn::new())?;

    let mut noise = 0.0;
    runtime.set(dog, "sees_cat", true)?;
    runtime.tick(Duration::from_millis(100), &mut noise)?;
    assert_eq!(noise, 2.0);
    Ok(())
}
