//! Gathers a map's templates and tilesets, and has the `tiled` crate read them all.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::limits::{self, Budget};
use super::reduce::{Reduced, Root, reduce};
use crate::error::{Error, Result};
use crate::map::OtherFiles;
use crate::map::decode::decode;
use crate::map::tag::Fault;
use crate::source::{Report, Source, Span};

/// Stands in for a tileset that is not needed, or cannot be read.
const NO_TILES: &str = r#"<tileset tilewidth="0" tileheight="0" tilecount="0" columns="0"/>"#;

/// `None` if an error was reported. Every report is placed in the map, at the first use of a file.
pub(super) fn parse(
    map: &Source,
    others: OtherFiles<'_>,
    report: &mut Report,
) -> Option<(tiled::Map, Reduced)> {
    let (files, numbers, paths, budget) = Default::default();
    let mut gathering = Gathering { map, others, files, numbers, paths, budget };
    let reduced = gathering.reduce(map, Root::Map, report);
    if report.errors() == 0
        && let Err((span, message)) = gathering.follow(&reduced, None, report)
    {
        report.error(map, span, message, None);
    }
    if report.errors() > 0 {
        return None;
    }
    let text = |path: &Path| {
        let number = path.to_str().and_then(|name| name.parse::<usize>().ok());
        let text = number.map_or(&*reduced.text, |number| {
            gathering.files[number].reduced.as_ref().map_or(NO_TILES, |file| &file.text)
        });
        io::Result::Ok(text.as_bytes())
    };
    let parsed = tiled::Loader::with_reader(text).load_tmx_map("map");
    let fail = |error| report.error(map, Span::default(), format!("{error}"), None);
    Some((parsed.map_err(fail).ok()?, reduced))
}

struct File {
    path: PathBuf,
    root: Root,
    is_tried: bool,
    reduced: Option<Reduced>,
}

struct Gathering<'a, 'r> {
    map: &'a Source,
    others: OtherFiles<'r>,
    /// By their numbers.
    files: Vec<File>,
    numbers: HashMap<(Root, PathBuf), usize>,
    /// How many paths have been resolved.
    paths: usize,
    budget: Budget,
}

impl Gathering<'_, '_> {
    fn reduce(&mut self, source: &Source, root: Root, report: &mut Report) -> Reduced {
        let mut seen = HashMap::new();
        let mut number = |root, written: &str| {
            if let Some(&number) = seen.get(&(root, written.to_owned())) {
                return Ok(number);
            }
            self.paths += 1;
            limits::files(self.paths)?;
            let path = self.others.links.beside(source.path(), written);
            let number = *self.numbers.entry((root, path.clone())).or_insert(self.files.len());
            if number == self.files.len() {
                self.files.push(File { path, root, is_tried: false, reduced: None });
            }
            seen.insert((root, written.to_owned()), number);
            Ok(number)
        };
        reduce(source, root, &mut self.budget, report, &mut number)
    }

    /// Reads the files that `from` needs. `used_at` is the place in the map of a template's use.
    fn follow(
        &mut self,
        from: &Reduced,
        used_at: Option<Span>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        for (number, at) in from.used_tilesets() {
            self.gather(number, used_at.unwrap_or(at), report)?;
        }
        for &(number, at) in &from.templates {
            self.gather(number, at, report)?;
            if let Some(Reduced { elements, text, .. }) = &self.files[number].reduced {
                self.budget.spend(*elements, text.len()).map_err(|message| (at, message))?;
            }
        }
        Ok(())
    }

    fn gather(&mut self, number: usize, at: Span, report: &mut Report) -> Result<(), Fault> {
        let File { path, root, is_tried, .. } = &mut self.files[number];
        if std::mem::replace(is_tried, true) {
            return Ok(());
        }
        let (path, root) = (path.clone(), *root);
        let read = self.read(&path, root);
        self.budget.spend(0, 0).map_err(|message| (at, message))?;
        match read {
            Ok(reduced) => {
                self.follow(&reduced, Some(at), report)?;
                self.files[number].reduced = Some(reduced);
            }
            Err(error) => {
                let message = format!("this {} does not load: {}", root.name(), error.message());
                if root == Root::Template {
                    report.error(self.map, at, message, None);
                } else {
                    let help = "objects are read without their tiles' classes, properties and \
                                alignment";
                    report.warning(self.map, at, message, Some(help.into()));
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path, root: Root) -> Result<Reduced> {
        let bytes = (self.others.read)(path).map_err(|cause| Error::io("read", path, &cause))?;
        // `gather` reports a budget that is spent.
        if self.budget.spend(0, bytes.len()).is_err() {
            return Ok(Reduced::default());
        }
        let mut report = Report::default();
        let reduced = self.reduce(&Source::new(path, &decode(path, &bytes)?), root, &mut report);
        report.finish().map(|_| reduced)
    }
}
