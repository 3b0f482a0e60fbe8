//! The calls that need files, threads, a clock or chance. Wasm has none of them.

use std::path::Path;
use std::time::Duration;

use ronwood::{Context, Error, ErrorKind, Output, Progress, Runtime, Signature, Signatures, Spawn};
use ronwood::{Task, Tasks, Tree, Watcher};
use serde::{Deserialize, Serialize};

use crate::assets;

const TICK: Duration = Duration::from_millis(100);

pub fn check() -> Result<(), Error> {
    if cfg!(target_family = "wasm") {
        // Each call is an error, and the runtime goes on.
        for (call, result) in file_calls(Path::new("/saves"))? {
            assert_eq!(result.map_err(|error| error.kind()), Err(ErrorKind::Io), "{call}");
        }
    } else {
        let folder = std::env::temp_dir().join(format!("ronwood-{}", std::process::id()));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("nap.ron"), NAP).unwrap();
        // The second round replaces the files of the first.
        let results = [file_calls(&folder)?, file_calls(&folder)?];
        std::fs::remove_dir_all(&folder).unwrap();
        results.into_iter().flatten().try_for_each(|(_, result)| result)?;
    }
    threads_agree()?;
    an_unsaved_state_has_no_hash()
}

const NAP: &str = "Tree(root: Wait(1, 0.5))";

type Call = (&'static str, Result<(), Error>);

fn file_calls(folder: &Path) -> Result<[Call; 12], Error> {
    let file = |name| folder.join(name);
    let mut runtime = Runtime::<()>::new(Tasks::new());
    let tree = Tree::load_from(file("nap.ron"), runtime.signatures(), |_| Ok(NAP.into()))?;
    let (streamed, dumped) =
        (runtime.spawn(&tree, Spawn::new())?, runtime.spawn(&tree, Spawn::new())?);
    let mut watcher = Watcher::new()?;
    let watch = watcher.watch(&tree);
    let record = runtime.record(streamed, file("stream.trace.ron"));
    runtime.record_last(dumped, Duration::from_secs(1))?;
    runtime.tick(TICK, &mut ())?;
    runtime.stop_recording(streamed)?;
    assert!(watcher.reload(&mut runtime, &mut ()).is_empty());
    Ok([
        ("Watcher::watch", watch),
        ("record", record),
        ("dump", runtime.dump(dumped, file("dump.trace.ron"))),
        ("dump to a bare name", bare_name(&mut runtime, dumped)),
        ("replay", ronwood::replay(file("stream.trace.ron")).map(drop)),
        ("Tree::load", Tree::load(file("nap.ron"), runtime.signatures()).map(drop)),
        ("Signatures::save", Signatures::standard().save(file("tasks.ron"))),
        ("Signatures::load", Signatures::load(file("tasks.ron")).map(drop)),
        ("Map::save", assets::map()?.save(file("yard.xml"))),
        ("Map::load", ronwood::map::Map::load(file("yard.xml")).map(drop)),
        ("testing::run", ronwood::testing::run(folder)),
        ("testing::run_with", ronwood::testing::run_with(folder, runtime.signatures())),
    ])
}

/// A path without a folder gets further on wasm, since there is no folder to create first.
fn bare_name(runtime: &mut Runtime<()>, agent: ronwood::AgentId) -> Result<(), Error> {
    if cfg!(target_family = "wasm") { runtime.dump(agent, "dump.trace.ron") } else { Ok(()) }
}

fn threads_agree() -> Result<(), Error> {
    let hash = |frames: &mut [()]| {
        let mut runtime = Runtime::<()>::new(Tasks::new());
        let tree = Tree::parse(NAP, runtime.signatures())?;
        (0..500).try_for_each(|_| runtime.spawn(&tree, Spawn::new()).map(drop))?;
        (0..20).try_for_each(|_| runtime.tick_parallel(TICK, frames))?;
        runtime.try_state_hash()
    };
    assert_eq!(hash(&mut [(); 4])?, hash(&mut [()])?);
    Ok(())
}

fn an_unsaved_state_has_no_hash() -> Result<(), Error> {
    #[derive(Clone, Default, Serialize, Deserialize)]
    enum Handle {
        #[default]
        #[serde(skip)]
        Open,
        Closed,
    }

    struct Hold;

    impl Task<()> for Hold {
        type State = (Handle, u8);

        fn update(&self, _: &mut Self::State, _: &mut Context<'_>, (): &mut ()) -> Progress {
            Progress::Park
        }
    }

    let mut tasks = Tasks::<()>::new();
    tasks.lasting(Signature::new("Hold"), Hold);
    let mut runtime = Runtime::new(tasks);
    runtime.spawn(&Tree::parse("Tree(root: Hold)", runtime.signatures())?, Spawn::new())?;
    runtime.tick(TICK, &mut ())?;
    assert_ne!(runtime.state_hash(), runtime.state_hash());
    assert!(matches!(runtime.drain().next(), Some(Output::Problem { .. })));
    Ok(())
}
