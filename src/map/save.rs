//! Saving a map, unless that would lose something.

use std::path::Path;

use super::decode::starts_as_tiled;
use super::{LIMIT, Map, write};
use crate::error::{Error, ErrorKind, Result};
use crate::files::replace_file;
use crate::source::Source;

impl Map {
    /// Writes the map as UTF-8. Whatever was loaded and not edited stays as it was written,
    /// comments, line ends and unknown elements and attributes included. A map from Tiled is
    /// written as a new XML map, with its properties as attributes.
    ///
    /// # Errors
    /// If the file cannot be written, or would not load as this map, as when that is empty or too
    /// large. If it is a Tiled map, or a property from Tiled cannot be an attribute. The old file
    /// is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let refuse = |kind, cause: &str| {
            Err(Error::new(kind, format!("cannot save {}: {cause}", path.display())))
        };
        if self.is_empty() {
            return refuse(ErrorKind::Usage, "the map is empty, and such a file does not load");
        }
        if self.would_replace_tiled(path) {
            let cause = "only Tiled writes Tiled maps; save this one as a new .xml file";
            return refuse(ErrorKind::Usage, cause);
        }
        let (text, left_out) = write::write(self);
        if let Some(name) = left_out {
            let cause = format!("the property {name} cannot be an attribute, and would be lost");
            return refuse(ErrorKind::Format, &cause);
        }
        if text.len() > LIMIT << 20 {
            return refuse(ErrorKind::Limit, &format!("it is over the limit of {LIMIT} MiB"));
        }
        match Self::from_bytes(path, text.as_bytes()) {
            Ok(loaded) if loaded == *self => {}
            Ok(_) => return refuse(ErrorKind::Format, "it would load as another map"),
            Err(error) => {
                let cause = format!("it would not load: {}", error.message());
                return refuse(ErrorKind::Format, &cause);
            }
        }
        replace_file(path, |out| out.write_all(text.as_bytes()))
    }

    fn would_replace_tiled(&self, path: &Path) -> bool {
        let is_tmx = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tmx"));
        // Our elements inside Tiled's root make an XML map, whose saving keeps all the rest.
        let keeps_tiles = !self.is_from_tiled && starts_as_tiled(self.source.text().as_bytes());
        let holds_tiles = || Source::read_bytes(path, 1).is_ok_and(|old| starts_as_tiled(&old));
        self.is_from_tiled && is_tmx || !keeps_tiles && path.is_file() && holds_tiles()
    }
}
