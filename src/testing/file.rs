//! Loading a test file.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{CaseRun, Observer};
use super::failure::CaseFailure;
use super::game::TestGame;
use super::input::{Input, read_inputs};
use super::known_tasks::{KnownTasks, Loader};
use super::property::{Property, read_properties};
use super::read_step::StepReader;
use super::read_task::{all, nanos};
use super::step::{Action, Step};
use crate::error::{Error, Result};
use crate::expr::{Expr, KeyId};
use crate::load::is_identifier;
use crate::map::Map;
use crate::source::{Diagnostic, Referent, Report, Role, Source, Span};
use crate::syntax::{NamedValue, Reader, Syntax};
use crate::value::Type;
use crate::{Signatures, Tasks, Tree};

pub(super) const DEFAULT_DT: f64 = 0.1;

/// The seconds that a file's own `dt` may be.
const FILE_DT: RangeInclusive<f64> = 0.001..=86_400.0;

/// A test file that has been checked against its tree.
pub struct TestFile {
    pub(super) source: Source,
    pub(super) tree: Tree,
    pub(super) signatures: Arc<Signatures>,
    pub(super) map: Option<Arc<Map>>,
    pub(super) map_path: Option<PathBuf>,
    /// Where `with` and `setup` are written, if they are.
    pub(super) preamble: Vec<(&'static str, Span)>,
    /// In seconds, for a search and for the cases that give none.
    pub(super) dt: f64,
    pub(super) inputs: Vec<Input>,
    pub(super) properties: Vec<Property>,
    /// The initial values that `with:` gives.
    pub(super) with: Vec<(KeyId, Expr)>,
    pub(super) setup: Vec<Step>,
    pub(super) cases: Vec<Case>,
    warnings: Vec<Diagnostic>,
}

pub(super) struct Case {
    pub name: String,
    /// In seconds.
    pub dt: f64,
    pub seed: u64,
    pub steps: Vec<Step>,
}

impl TestFile {
    /// Reads the file, its tree and its map.
    pub fn load(path: &Path, tasks: &KnownTasks) -> Result<Self> {
        let source = Source::read(path)?;
        Self::check(&source, &Syntax::parse(&source)?, tasks, Report::default())
    }

    /// As [`TestFile::load`], for a file that has been parsed. `report` may hold errors already.
    pub fn check(
        source: &Source,
        syntax: &Syntax,
        loader: &dyn Loader,
        mut report: Report,
    ) -> Result<Self> {
        let file = read(&mut Reader::new(source, &mut report), syntax, loader);
        let warnings = report.finish()?;
        // A reader that answers `None` has reported an error, so `finish` has already returned.
        file.map(|file| Self { warnings, ..file }).ok_or_else(|| Error::invalid(Vec::new()))
    }

    /// The file, by the path that it was loaded with.
    #[cfg(feature = "unstable-tools")]
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// What is suspect in the file, its tree and its map.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The names of the cases. Other methods take an index into these.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// The names of the properties.
    #[cfg(feature = "unstable-tools")]
    pub fn properties(&self) -> impl ExactSizeIterator<Item = &str> {
        self.properties.iter().map(|property| property.name.as_str())
    }

    /// Whether it has `inputs` or `properties`.
    #[cfg(feature = "unstable-tools")]
    pub fn is_explorable(&self) -> bool {
        !self.inputs.is_empty() || !self.properties.is_empty()
    }

    pub(super) fn tasks(&self) -> Tasks<TestGame> {
        TestGame::tasks(&self.tree, self.map.is_some())
    }

    /// Runs a case and records it, up to its failure if it has one.
    #[cfg(feature = "unstable-tools")]
    pub fn record(&self, case: usize, trace: &Path) -> Result<Option<CaseFailure>> {
        let observer: Observer<'_> = &mut |_, _| {};
        let mut run = CaseRun::new(self, case, observer)?;
        run.runtime.record(run.id, trace)?;
        let failure = run.run();
        run.runtime.stop_recording(run.id)?;
        Ok(failure)
    }

    /// Runs a case, and gives its failure if it has one.
    pub fn run_watched(&self, case: usize, observer: Observer<'_>) -> Result<Option<CaseFailure>> {
        Ok(CaseRun::new(self, case, observer)?.run())
    }
}

fn read(reader: &mut Reader<'_>, file: &Syntax, loader: &dyn Loader) -> Option<TestFile> {
    reader.version(file).then_some(())?;
    let is_explorable = ["inputs", "properties"].into_iter().any(|name| file.field(name).is_some());
    let names = ["tree", "cases", "map", "with", "setup", "version", "dt", "inputs", "properties"];
    let fields = names.map(|name| (name, name == "tree" || name == "cases" && !is_explorable));
    let [tree, cases, map, with, setup, _, dt, inputs, properties] =
        reader.record(file, "Tests", fields)?;
    let preamble = [("with", with), ("setup", setup)].into_iter();
    let preamble = preamble.filter_map(|(name, value)| Some((name, value?.span))).collect();

    let mut map_path = None;
    let map = map.map(|map| {
        load_named(reader, loader, map, |path| loader.map(map_path.insert(path.to_owned())))
    });
    let (tree, known) = load_named(reader, loader, tree?, |path| {
        let known = loader.tasks(path)?;
        Ok((loader.tree(path, &known)?, known))
    })?;
    let map_warnings = map.iter().flatten().flat_map(Map::warnings);
    tree.warnings().iter().chain(map_warnings).for_each(|found| reader.report.add(found.clone()));

    let source = reader.source.clone();
    let mut steps = StepReader::new(reader, &tree, &known, map.is_some());
    let with = with.map(|with| read_with(&mut steps, &tree, with)).unwrap_or_default();
    let setup = setup.map_or(Some(Vec::new()), |setup| steps.steps(setup));
    for step in setup.iter().flatten().filter(|_| is_explorable) {
        // A search does not watch it, so it would fail the cases that are found for other causes.
        if matches!(step.action, Action::ExpectEventually(_)) {
            let message = "a file that is explored cannot have `ExpectEventually` in `setup`";
            let help = "make it an `Eventually` in `properties`, or move it into the cases";
            steps.reader.error(step.span, message, Some(help.into()));
        }
    }
    let dt = dt.and_then(|dt| read_dt(&mut steps, dt)).unwrap_or(DEFAULT_DT);
    let inputs = inputs.map_or(Some(Vec::new()), |it| read_inputs(&mut steps, &tree, it));
    let properties =
        properties.map_or(Some(Vec::new()), |it| read_properties(&mut steps, it, nanos(dt)));
    let entries = cases.map(|cases| steps.reader.entries(cases, "case")).unwrap_or_default();
    let is_empty = entries.is_empty()
        && inputs.as_ref().is_some_and(Vec::is_empty)
        && properties.as_ref().is_some_and(Vec::is_empty);
    if steps.reader.report.errors() == 0 && is_empty {
        steps.reader.warning(
            cases.map_or(file.head(), |it| it.span),
            "this file has no case",
            None,
        );
    }
    let setup_expects = setup.as_deref().is_none_or(expects);
    let cases = all(entries.into_iter().map(|case| read_case(&mut steps, case, dt, setup_expects)));
    Some(TestFile {
        source,
        tree,
        signatures: known,
        map: map.flatten().map(Arc::new),
        map_path,
        preamble,
        dt,
        inputs: inputs?,
        properties: properties?,
        with,
        setup: setup?,
        cases: cases?,
        warnings: Vec::new(),
    })
}

fn read_dt(steps: &mut StepReader<'_, '_>, dt: &Syntax) -> Option<f64> {
    let seconds = steps.constant_seconds(dt)?;
    let message = format!("a file's `dt` is from {} to {} s", FILE_DT.start(), FILE_DT.end());
    if FILE_DT.contains(&seconds) {
        Some(seconds)
    } else {
        steps.reader.fail(dt.span, message, None)
    }
}

/// Loads the file that a string names. An error without a place of its own is put at the string.
fn load_named<T>(
    reader: &mut Reader<'_>,
    loader: &dyn Loader,
    name: &Syntax,
    load: impl FnOnce(&Path) -> Result<T>,
) -> Option<T> {
    let path = loader.links().beside(reader.source.path(), reader.text(name)?);
    reader.mention(name.span, Role::Refer, Referent::File(&path));
    let report = |error: Error| match error.diagnostics() {
        [] => reader.error(name.span, error.message(), None),
        found => found.iter().for_each(|found| reader.report.add(found.clone())),
    };
    load(&path).map_err(report).ok()
}

fn expects(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.action.is_expectation())
}

fn read_case(
    reader: &mut StepReader<'_, '_>,
    case: NamedValue<'_>,
    usual_dt: f64,
    expected: bool,
) -> Option<Case> {
    let fields = [("steps", true), ("dt", false), ("seed", false)];
    let [steps, dt, seed] = reader.reader.record(case.value, "Case", fields)?;
    let dt = dt.map_or(Some(usual_dt), |dt| reader.constant_seconds(dt));
    let seed = seed.map_or(Some(0), |seed| reader.reader.int(seed));
    let steps = reader.steps(steps?)?;
    if !expected && !expects(&steps) {
        let message = format!("the case `{}` has no expectation", case.name);
        let help = "add a step such as `Expect`, `ExpectCalls` or `ExpectRoot`";
        return reader.reader.fail(case.span, message, Some(help.into()));
    }
    Some(Case { name: case.name.into(), dt: dt?, seed: seed?, steps })
}

/// Gives the params their initial values, and their second names.
fn read_with(steps: &mut StepReader<'_, '_>, tree: &Tree, with: &Syntax) -> Vec<(KeyId, Expr)> {
    let keys = &tree.model().keys;
    let params = params(tree);
    let mut values = Vec::new();
    for NamedValue { name, span, value } in steps.reader.entries(with, "param") {
        let param = params.get(name).map(String::as_str);
        if param == Some("Node") {
            steps.reader.mention(span, Role::Refer, Referent::Branch(tree.path(), name));
            let help =
                "here it succeeds at once: to give it a node, test a tree that calls this one";
            let message = format!("a test cannot give the `Node` parameter `{name}`");
            steps.reader.error(span, message, Some(help.into()));
            continue;
        }
        steps.reader.mention(span, Role::Refer, Referent::Key(tree.path(), name));
        let Some((is_input, key)) = param.map(|kind| kind == "In").zip(tree.key(name)) else {
            let known = params.keys().map(String::as_str);
            steps.reader.unknown::<()>(span, "param", name, known);
            continue;
        };
        let ty = &keys[key as usize].ty;
        let is_known = |word: &str| {
            let is_variant = matches!(ty, Type::Enum(all) if all.index_of(word).is_some());
            is_variant || ["true", "false", "self"].contains(&word) || tree.key(word).is_some()
        };
        // As in a `Subtree`, the string for a `Text` input is the text itself.
        let word =
            value.as_text().filter(|text| is_identifier(text) && !(is_input && *ty == Type::Text));
        match word {
            Some(word) if word == name => {
                steps.reader.mention(value.span, Role::Refer, Referent::Key(tree.path(), name));
            }
            Some(word) if !is_known(word) => {
                let alias = Referent::Key(steps.reader.source.path(), word);
                steps.reader.mention(value.span, Role::Declare, alias);
                steps.scope.alias(word, key);
            }
            _ => values.extend(steps.tasks().argument(value, ty).map(|value| (key, value))),
        }
    }
    values
}

/// The name of each of a tree's `params`, and its kind. In a loaded tree they are keys like any
/// other.
fn params(tree: &Tree) -> BTreeMap<String, String> {
    let source = &tree.model().sources[0];
    let mut unheard = Report::default();
    let file = Syntax::parse(source).ok();
    let list = file.as_ref().and_then(|file| file.field("params"));
    let list = list.and_then(|list| Reader::new(source, &mut unheard).list(list));
    let param = |port: &Syntax| {
        let name = port.field("name").or_else(|| port.positional()?.first())?;
        Some((name.as_text()?.into(), port.name()?.into()))
    };
    list.unwrap_or_default().iter().filter_map(param).collect()
}
