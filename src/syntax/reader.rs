//! Picking a format's parts out of a [`Syntax`], with an error for each that does not fit.

use std::collections::HashMap;

use super::{Form, Syntax};
use crate::source::{Mention, Referent, Report, Role, Source, Span, Wanted, nearest};

/// A file and the report on it. A method that answers `None` has reported why, so its caller goes
/// on to the next part and adds nothing.
pub struct Reader<'a> {
    /// The file that the values come from.
    pub source: &'a Source,
    /// Where errors go.
    pub report: &'a mut Report,
}

/// One `"name": value` of a map.
#[derive(Clone, Copy, Debug)]
pub struct NamedValue<'s> {
    /// The key.
    pub name: &'s str,
    /// Where the key is.
    pub span: Span,
    /// Its value.
    pub value: &'s Syntax,
}

/// What a missing argument counts as for a probe.
static FILLER: Syntax = Syntax { span: Span { start: 0, end: 0 }, form: Form::Bool(false) };

/// The help for a name that is not among `candidates`, if one of them is close.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(name, candidates).map(|near| format!("did you mean `{near}`?"))
}

/// `a`, `b`, `c`, cut short if there are many.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 32;
    let show = |(index, name)| if index < MOST { format!("`{name}`") } else { "...".into() };
    names.into_iter().take(MOST + 1).enumerate().map(show).collect::<Vec<_>>().join(", ")
}

impl<'a> Reader<'a> {
    /// A reader of `source`.
    pub fn new(source: &'a Source, report: &'a mut Report) -> Self {
        Self { source, report }
    }

    /// Whether the report takes no more errors, so that there is no point in looking for help.
    pub fn is_full(&self) -> bool {
        self.report.errors() >= Report::LIMIT
    }

    /// Adds an error.
    pub fn error(&mut self, span: Span, message: impl Into<String>, help: Option<String>) {
        self.report.error(self.source, span, message, help);
    }

    /// Adds a warning.
    pub fn warning(&mut self, span: Span, message: impl Into<String>, help: Option<String>) {
        self.report.warning(self.source, span, message, help);
    }

    /// Tells the report's listener of a name that is written at `span`.
    pub fn mention(&mut self, span: Span, role: Role, referent: Referent<'_>) {
        self.tell(span, role, referent, false);
    }

    /// As [`Reader::mention`], for a name that is only implied by what is at `span`.
    pub fn imply(&mut self, span: Span, role: Role, referent: Referent<'_>) {
        self.tell(span, role, referent, true);
    }

    fn tell(&mut self, span: Span, role: Role, referent: Referent<'_>, is_implied: bool) {
        if let Some(listener) = &mut self.report.listener {
            listener(Mention { source: self.source, span, referent, role, is_implied });
        }
    }

    /// Tells the report's probe what may be written at `span`, if that is where it asks.
    pub(crate) fn want(&mut self, span: Span, wanted: impl FnOnce() -> Wanted) {
        if cfg!(feature = "unstable-tools")
            && let Some(probe) = &self.report.probe
            && (span.start..span.end).contains(&probe.offset)
            && probe.path == self.source.path()
        {
            probe.answers.borrow_mut().push((span, wanted()));
        }
    }

    /// Adds an error and answers `None`.
    pub fn fail<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) -> Option<T> {
        self.error(span, message, help);
        None
    }

    /// Reports "expected `what`, found ..." and answers `None`.
    pub fn expected<T>(&mut self, what: &str, found: &Syntax) -> Option<T> {
        self.want(found.head(), || Wanted::Form(what.into()));
        self.fail(found.head(), format!("expected {what}, found {}", found.describe()), None)
    }

    /// Reports "unknown `what` `name`", with the nearest candidate or else all of them, and
    /// answers `None`.
    pub fn unknown<'n, T>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str, IntoIter: Clone>,
    ) -> Option<T> {
        if self.is_full() {
            return None;
        }
        let candidates = candidates.into_iter();
        self.want(span, || Wanted::name(what, name, candidates.clone()));
        let help = did_you_mean(name, candidates.clone()).or_else(|| {
            let all = listed(candidates);
            (!all.is_empty()).then(|| format!("expected one of {all}"))
        });
        self.fail(span, format!("unknown {what} `{name}`"), help)
    }

    /// `true` or `false`.
    pub fn bool(&mut self, value: &Syntax) -> Option<bool> {
        match value.form {
            Form::Bool(value) => Some(value),
            _ => self.expected("`true` or `false`", value),
        }
    }

    /// A whole number that fits `T`.
    pub fn int<T: TryFrom<i128>>(&mut self, value: &Syntax) -> Option<T> {
        let Form::Int(number) = value.form else {
            return self.expected("a whole number", value);
        };
        T::try_from(number).ok().or_else(|| {
            let fault = if number < 0 { "cannot be negative here" } else { "is too large" };
            self.fail(value.span, format!("the number {number} {fault}"), None)
        })
    }

    /// A finite number, whole or not.
    pub fn f64(&mut self, value: &Syntax) -> Option<f64> {
        match value.form {
            Form::Int(number) => Some(number as f64),
            Form::Float(number, _) if number.is_finite() => Some(number),
            _ => self.expected("a finite number", value),
        }
    }

    /// A finite number, whole or not.
    pub fn f32(&mut self, value: &Syntax) -> Option<f32> {
        match value.form {
            Form::Int(number) => Some(number as f32),
            Form::Float(_, number) if number.is_finite() => Some(number),
            Form::Float(number, _) if number.is_finite() => {
                self.fail(value.span, "this number is too large for a 32-bit Float", None)
            }
            _ => self.expected("a finite number", value),
        }
    }

    /// `(x, y, z)` or `Vec3(x, y, z)`.
    pub fn vec3(&mut self, value: &Syntax) -> Option<[f32; 3]> {
        match (value.name(), value.positional()) {
            (None | Some("Vec3"), Some([x, y, z])) => {
                let [x, y, z] = [x, y, z].map(|part| self.f32(part));
                Some([x?, y?, z?])
            }
            _ => self.expected("a point, `(x, y, z)`", value),
        }
    }

    /// A string.
    pub fn text<'s>(&mut self, value: &'s Syntax) -> Option<&'s str> {
        value.as_text().or_else(|| {
            let help = value.as_word().map(|word| format!("write it in quotes: \"{word}\""));
            self.fail(value.head(), format!("expected a string, found {}", value.describe()), help)
        })
    }

    /// `[a, b]`.
    pub fn list<'s>(&mut self, value: &'s Syntax) -> Option<&'s [Syntax]> {
        match &value.form {
            Form::List(items) => Some(items),
            _ => self.expected("a list, `[...]`", value),
        }
    }

    /// `{key: value}`, with keys of any kind.
    pub fn map<'s>(&mut self, value: &'s Syntax) -> Option<&'s [(Syntax, Syntax)]> {
        match &value.form {
            Form::Map(entries) => Some(entries),
            _ => self.expected("a map, `{\"name\": ...}`", value),
        }
    }

    /// The entries of a map from strings, in order. A name that comes again is reported as
    /// "`what` `name` is declared twice", and left out.
    pub fn entries<'s>(&mut self, value: &'s Syntax, what: &str) -> Vec<NamedValue<'s>> {
        let mut seen = HashMap::new();
        let mut entries = Vec::new();
        for (key, value) in self.map(value).unwrap_or_default() {
            // A name that lacks its quotes is still taken, so that its uses are not errors too.
            let Some(name) = self.text(key).or(key.as_word()) else { continue };
            match *seen.entry(name).or_insert(key.span) {
                first if first == key.span => {
                    entries.push(NamedValue { name, span: key.span, value })
                }
                first => self.twice(key.span, first, what, name),
            }
        }
        entries
    }

    /// Reports "`what` `name` is declared twice".
    pub fn twice(&mut self, again: Span, first: Span, what: &str, name: &str) {
        let help = format!("the first is on line {}", self.source.line(first.start).0);
        self.error(again, format!("{what} `{name}` is declared twice"), Some(help));
    }

    /// The index in `names` of the name of `Name` or `Name(...)`. `what` is a noun: "step".
    pub fn choice(&mut self, value: &Syntax, what: &str, names: &[&str]) -> Option<usize> {
        let Some(name) = value.name() else {
            return self.expected(&format!("one of {}", listed(names.iter().copied())), value);
        };
        let found = names.iter().position(|known| *known == name);
        found.or_else(|| self.unknown(value.head(), what, name, names.iter().copied()))
    }

    /// The arguments of `Name(...)` or `(...)`, where RON lets the name be left out. See
    /// [`Reader::bind`].
    pub fn record<'s, const N: usize>(
        &mut self,
        value: &'s Syntax,
        name: &str,
        parameters: [(&str, bool); N],
    ) -> Option<[Option<&'s Syntax>; N]> {
        let is_call = matches!(value.form, Form::Call(_) | Form::Tuple(_));
        if !is_call || value.name().is_some_and(|written| written != name) {
            return self.expected(&format!("`{name}(...)`"), value);
        }
        Some(self.arguments(value, name, parameters))
    }

    /// [`Reader::bind`] for a fixed list: `let [key, value] = reader.arguments(...)`.
    pub fn arguments<'s, const N: usize>(
        &mut self,
        call: &'s Syntax,
        owner: &str,
        parameters: [(&str, bool); N],
    ) -> [Option<&'s Syntax>; N] {
        let bound = self.bind(call, owner, &parameters);
        std::array::from_fn(|index| bound[index])
    }

    /// Matches a call's arguments, by name or by position, to `parameters`: each a name and
    /// whether it is required. Reports those that are missing, repeated or unknown. An optional
    /// one that is `None` counts as left out.
    pub fn bind<'s>(
        &mut self,
        call: &'s Syntax,
        owner: &str,
        parameters: &[(&str, bool)],
    ) -> Vec<Option<&'s Syntax>> {
        self.want(call.span, || Wanted::arguments(owner, parameters));
        let named = call.fields().iter();
        let named =
            named.map(|(name, value)| NamedValue { name: &name.text, span: name.span, value });
        self.bind_parts(
            call.head(),
            call.positional().unwrap_or_default(),
            named,
            owner,
            parameters,
        )
    }

    /// [`Reader::bind`] for arguments that are not a call's own, such as the entries of a map.
    /// A missing one is reported `at`.
    pub fn bind_parts<'s>(
        &mut self,
        at: Span,
        positional: &'s [Syntax],
        named: impl IntoIterator<Item = NamedValue<'s>>,
        owner: &str,
        parameters: &[(&str, bool)],
    ) -> Vec<Option<&'s Syntax>> {
        let names = || parameters.iter().map(|&(name, _)| name);
        let takes = || match parameters {
            [] => format!("`{owner}` takes no arguments"),
            _ => format!("`{owner}` takes {}", listed(names())),
        };
        let mut bound = vec![None; parameters.len()];
        bound.iter_mut().zip(positional).for_each(|(slot, value)| *slot = Some(value));
        if let Some(extra) = positional.get(parameters.len()) {
            self.error(extra.head(), format!("too many arguments for `{owner}`"), Some(takes()));
        }
        let mut unknown = Vec::new();
        for entry @ NamedValue { name, span, value } in named {
            match names().position(|known| known == name) {
                Some(index) if bound[index].is_none() => bound[index] = Some(value),
                Some(_) => self.error(span, format!("`{name}` is given twice"), None),
                None if unknown.len() < Report::LIMIT => unknown.push(entry),
                None => {}
            }
        }
        // A misspelt name is one mistake, not an unknown argument and a missing one.
        let mut excused = 0;
        unknown.truncate(Report::LIMIT - self.report.errors());
        for NamedValue { name, span, value } in unknown {
            self.want(span, || Wanted::name("argument", name, names()));
            let near = nearest(name, names());
            let help = near.map_or_else(takes, |near| format!("did you mean `{near}`?"));
            self.error(span, format!("`{owner}` has no argument `{name}`"), Some(help));
            match names().position(|known| Some(known) == near) {
                Some(index) => bound[index] = bound[index].or(Some(value)),
                None => excused += 1,
            }
        }
        let mut missing = Vec::new();
        for (slot, &(name, required)) in bound.iter_mut().zip(parameters) {
            match slot {
                None if required && self.report.probe.is_some() => *slot = Some(&FILLER),
                None if required => missing.push(name),
                Some(value) if !required && value.is_none() => *slot = None,
                _ => {}
            }
        }
        if missing.len() > excused {
            let message = format!("`{owner}` is missing {}", listed(missing));
            self.error(at, message, Some(takes()));
        }
        bound
    }

    /// Whether this release reads the file, going by its `version` field. Call it first: a newer
    /// file's other fields are not mistakes.
    pub fn version(&mut self, file: &Syntax) -> bool {
        let Some(value) = file.field("version").filter(|value| !value.is_none()) else {
            return true;
        };
        match self.int::<i128>(value) {
            Some(version @ 2..) => {
                let message =
                    format!("this file is version {version}, and this release reads version 1");
                self.error(
                    value.span,
                    message,
                    Some("a newer release of Ronwood is needed".into()),
                );
                return false;
            }
            Some(..=0) => self.error(value.span, "the first version is 1", None),
            _ => {}
        }
        true
    }
}
