//! Test files made of another's tree and `setup`, and of cases that a search found.

use std::path::Path;
use std::sync::Arc;

use super::failure::FoundCase;
use super::file::TestFile;
use super::known_tasks::Loader;
use crate::Tree;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::signature::Signatures;
use crate::source::{Links, Report, Source};
use crate::syntax::Syntax;

impl TestFile {
    /// The text of a file at `path` that has this one's tree, map, `with` and `setup`, and `cases`.
    #[cfg(feature = "unstable-tools")]
    pub fn text_with_cases(&self, path: &Path, cases: &[&FoundCase]) -> String {
        self.text(cases, |named| crate::source::relative(path, named))
    }

    /// This file with `case` for its only one. It reads nothing from the disk.
    pub fn with_case(&self, case: &FoundCase) -> Result<Self> {
        let source = Source::new(self.source.path(), &self.text(&[case], |_| "loaded".into()));
        Self::check(&source, &Syntax::parse(&source)?, &Loaded(self), Report::default())
    }

    fn text(&self, cases: &[&FoundCase], name: impl Fn(&Path) -> String) -> String {
        let mut text = format!("Tests(\n    tree: {:?},\n", name(self.tree.path()));
        if let Some(map) = &self.map_path {
            text += &format!("    map: {:?},\n", name(map));
        }
        for (field, value) in &self.preamble {
            text += &format!("    {field}: {},\n", self.source.slice(*value));
        }
        text += "    cases: {\n";
        for case in cases {
            text += &format!("        {:?}: {},\n", case.property, case.indented("        "));
        }
        text + "    },\n)\n"
    }
}

/// Answers with what a file has loaded, whatever the path.
struct Loaded<'a>(&'a TestFile);

impl Loader for Loaded<'_> {
    fn links(&self) -> Links {
        Links::Ignore
    }

    fn tasks(&self, _: &Path) -> Result<Arc<Signatures>> {
        Ok(self.0.signatures.clone())
    }

    fn tree(&self, _: &Path, _: &Signatures) -> Result<Tree> {
        Ok(self.0.tree.clone())
    }

    fn map(&self, _: &Path) -> Result<Map> {
        self.0.map.as_deref().cloned().ok_or_else(|| Error::invalid(Vec::new()))
    }
}
