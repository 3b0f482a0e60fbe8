//! Writes the seeds that are no file of the repository: traces and snapshots.

use std::error::Error;
use std::fs;

use ronwood::Spawn;
use ronwood_fuzz::game::{self, Game};
use ronwood_fuzz::saves::{HANDMADE, VERSIONS};
use ronwood_fuzz::{folder, repository};

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = repository("fuzz/corpus");
    let (handmade, random) = VERSIONS.split_at(HANDMADE.len());
    let handmade = handmade.iter().flat_map(|versions| std::iter::repeat_n(versions, 9));
    for (index, versions) in handmade.chain(random).enumerate() {
        let (tree, mut runtime, mut game) = (&versions[0], game::runtime(), Game::new(index));
        let agent = runtime.spawn(tree, Spawn::new())?;
        let gone = runtime.spawn(tree, Spawn::new().interval(2))?;
        runtime.spawn(tree, Spawn::new().group(index as u64 % 2))?;
        game.play(&mut runtime, index % 4);
        let trace = corpus.join(format!("trace/{index}"));
        runtime.record(agent, &trace)?;
        game.play(&mut runtime, 6);
        runtime.stop_recording(agent)?;
        runtime.despawn(gone, &mut game)?;
        if index % 3 == 1 && index >= 9 * HANDMADE.len() {
            let today = repository("tests/conformance/random").join(tree.path());
            let parts = [fs::read(&trace)?, fs::read(today)?];
            fs::write(trace, parts.join(&folder::SEPARATOR))?;
        }

        let whole = index % 2 == 0;
        let snapshot = if whole { runtime.snapshot() } else { runtime.snapshot_agent(agent) }?;
        let write =
            |format, bytes| fs::write(corpus.join(format!("snapshot/{index}.{format}")), bytes);
        write("postcard", postcard::to_stdvec(&snapshot)?)?;
        match index % 3 {
            0 => write("ron", ron::to_string(&snapshot)?.into_bytes())?,
            1 => write("json", serde_json::to_vec(&snapshot)?)?,
            _ => {}
        }
    }
    Ok(())
}
