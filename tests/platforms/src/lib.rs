//! One program that must print the same on every platform: see `.ci/platforms`.

mod assets;
mod loading;
mod play;
mod system;
mod world;

pub use play::Play;
pub use world::World;

/// Runs every check, and gives what `pins.txt` holds.
///
/// # Panics
///
/// If a check fails.
pub fn report() -> Result<String, ronwood::Error> {
    system::check()?;
    loading::check()?;
    play::pins()
}
