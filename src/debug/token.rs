//! The user's own token. It is in a file, so that it is the same when the game starts again.

use crate::error::{Error, ErrorKind, Result};

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(super) fn own_token() -> Result<String> {
    use std::io::{self, Write};

    let home = std::env::home_dir().ok_or_else(no_home)?;
    let path = home.join(".ronwood-token");
    let make = || -> io::Result<()> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(io::Error::other)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(&home)?;
        writeln!(file, "{:032x}", u128::from_le_bytes(random))?;
        // The game and the studio may start together. Then both take the first one's.
        file.persist_noclobber(&path)
            .map(drop)
            .or_else(|it| path.exists().then_some(()).ok_or(it.error))
    };
    if !path.exists() {
        make().map_err(|cause| Error::io("write", &path, &cause))?;
    }
    Ok(crate::source::Source::read(&path)?.text().trim().into())
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(super) fn own_token() -> Result<String> {
    Err(no_home())
}

fn no_home() -> Error {
    let message =
        "there is no home folder for the debug port's token: begin its address with `TOKEN@`";
    Error::new(ErrorKind::Io, message)
}
