//! From a step as written to a [`Step`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::read_task::{TaskReader, all};
use super::step::{
    Action, CallVerb, Eventually, ExpectedCall, MessageVerb, Seconds, Step, TICK_LIMIT,
    WrittenCondition,
};
use super::stub::{self, WrittenStub};
use crate::expr::Expr;
use crate::load::TreeScope;
use crate::model::Op;
use crate::signature::{Direction, Signatures};
use crate::source::{Referent, Report, Role, Wanted};
use crate::syntax::{Form, Reader, Syntax};
use crate::value::{Text, Type, Value};
use crate::{Status, Tree};

/// Each step's name and arguments. A `?` marks one that may be left out.
const STEPS: [(&str, &[&str]); 22] = [
    ("Set", &["key", "value"]),
    ("Clear", &["key"]),
    ("Send", &["event", "payload?"]),
    ("Stub", &stub::PARAMETERS),
    ("Finish", &["task", "status", "outputs?"]),
    ("Kill", &["entity"]),
    ("Occupy", &["pool", "element"]),
    ("Vacate", &["pool", "element"]),
    ("Tick", &["count?"]),
    ("Run", &["seconds"]),
    ("RunUntil", &["cond", "within"]),
    ("Expect", &["cond"]),
    ("ExpectRoot", &["status"]),
    ("ExpectCalls", &["calls"]),
    ("ExpectRunning", &["task", "arguments?"]),
    ("ExpectNoStart", &["task"]),
    ("ExpectActive", &["branch"]),
    ("ExpectEmit", &["name", "value?"]),
    ("ExpectEmits", &["names"]),
    ("ExpectTell", &["event", "payload?"]),
    ("ExpectEventually", &Eventually::PARAMETERS),
    ("ExpectFor", &["cond", "seconds"]),
];

/// Reads the steps of one file against its tree.
pub(super) struct StepReader<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    pub scope: TreeScope,
    tree: &'a Tree,
    signatures: &'a Signatures,
    has_map: bool,
    /// The files that have a branch of each name.
    branches: BTreeMap<&'a str, BTreeSet<&'a Path>>,
    /// By the name of a node and its constant name or pool: the types of the values that go with
    /// that. `None` stands for computed names.
    types: BTreeMap<(&'static str, Option<&'a str>), Vec<&'a Type>>,
}

impl<'a, 'r> StepReader<'a, 'r> {
    pub(super) fn new(
        reader: &'a mut Reader<'r>,
        tree: &'a Tree,
        signatures: &'a Signatures,
        has_map: bool,
    ) -> Self {
        let model = tree.model();
        let mut branches = BTreeMap::<_, BTreeSet<_>>::new();
        let mut types = BTreeMap::<_, Vec<_>>::new();
        for (label, source) in &model.branches {
            let file = model.sources[*source as usize].path();
            branches.entry(label.as_str()).or_default().insert(file);
        }
        for node in &model.nodes {
            let (name, ty) = match &node.op {
                Op::Emit { name, value } | Op::Tell { event: name, payload: value, .. } => {
                    (name, value.as_ref().map(Expr::ty))
                }
                Op::Claim { pool, from, .. } if let Type::List(ty) = from.ty() => {
                    (pool, Some(&**ty))
                }
                _ => continue,
            };
            let name = match name.as_constant() {
                Some(Value::Text(name)) => Some(name.as_str()),
                _ => None,
            };
            let types = types.entry((node.op.built_in().name, name)).or_default();
            types.extend(ty.filter(|ty| !types.contains(ty)));
        }
        Self { reader, scope: TreeScope::new(tree), tree, signatures, has_map, branches, types }
    }

    pub(super) fn tasks(&mut self) -> TaskReader<'_, 'r, 'a> {
        TaskReader { reader: self.reader, scope: &self.scope, signatures: self.signatures }
    }

    /// `None` if any step is wrong, once all have been reported.
    pub(super) fn steps(&mut self, list: &Syntax) -> Option<Vec<Step>> {
        let list = self.reader.list(list)?.iter();
        let step = |step: &Syntax| Some(Step { span: step.span, action: self.action(step)? });
        all(list.map(step))
    }

    fn action(&mut self, step: &Syntax) -> Option<Action> {
        let (name, parameters) =
            STEPS[self.reader.choice(step, "step", &STEPS.map(|row| row.0))?];
        let parameter = |name: &&'static str| (name.trim_end_matches('?'), !name.ends_with('?'));
        let parameters: Vec<_> = parameters.iter().map(parameter).collect();
        let bound = self.reader.bind(step, name, &parameters);
        let [first, second, third] = [0, 1, 2].map(|index| bound.get(index).copied().flatten());
        Some(match name {
            "Set" => {
                let key = self.scope.key(self.reader, first?)?;
                let ty = &self.tree.model().keys[key as usize].ty;
                Action::Set { key, value: self.scope.value(self.reader, second?, Some(ty))? }
            }
            "Clear" => Action::Clear { key: self.scope.key(self.reader, first?)? },
            "Send" => self.send(first?, second)?,
            "Stub" => Action::Stub(WrittenStub::read(&mut self.tasks(), &bound)?),
            "Finish" => self.finish(first?, second?, third)?,
            "Kill" => self.kill(step, first?)?,
            "Occupy" | "Vacate" => self.occupy(name == "Occupy", first?, second?)?,
            "Tick" => Action::Tick { count: self.count(first)? },
            "Run" => Action::TaskRun { seconds: self.seconds(first?)? },
            "RunUntil" => {
                let (cond, within) = (self.condition(first?), self.seconds(second?));
                Action::RunUntil { cond: cond?, within: within? }
            }
            "Expect" => Action::Expect { cond: self.condition(first?)? },
            "ExpectRoot" => Action::ExpectRoot { status: self.tasks().status(first?)? },
            "ExpectCalls" => {
                let calls = self.reader.list(first?)?.iter();
                Action::ExpectCalls { calls: all(calls.map(|call| self.call(call)))? }
            }
            "ExpectRunning" => {
                let task = self.tasks().task(first?)?;
                let arguments = self.tasks().ports(task, second, Direction::In)?;
                Action::ExpectRunning { task: task.name().into(), arguments }
            }
            "ExpectNoStart" => {
                Action::ExpectNoStart { task: self.tasks().task(first?)?.name().into() }
            }
            "ExpectActive" => Action::ExpectActive { branch: self.branch(first?)? },
            "ExpectEmit" => self.message((MessageVerb::Emit, "Emit"), first?, second)?,
            "ExpectEmits" => {
                let names = self.reader.list(first?)?.iter();
                Action::ExpectEmits { names: all(names.map(|it| self.emit(it)))? }
            }
            "ExpectEventually" => {
                Action::ExpectEventually(self.eventually(first?, second?, third?)?)
            }
            "ExpectTell" => self.message((MessageVerb::Tell, "Tell"), first?, second)?,
            _ => {
                let (cond, seconds) = (self.condition(first?), self.seconds(second?));
                Action::ExpectFor { cond: cond?, seconds: seconds? }
            }
        })
    }

    fn send(&mut self, event: &Syntax, payload: Option<&Syntax>) -> Option<Action> {
        let (name, model) = (self.reader.text(event)?, self.tree.model());
        let found = self.tree.event(name).map(|event| &model.events[event as usize]);
        let file = found.map_or(self.tree.path(), |found| model.source_of(found.count).path());
        self.reader.mention(event.span, Role::Refer, Referent::Event(file, name));
        let Some(found) = found else {
            let known = model.events.iter().map(|known| known.name.as_str());
            return self.reader.unknown(event.span, "event", name, known);
        };
        let payload = match (found.payload.map(|key| &model.keys[key as usize].ty), payload) {
            (Some(ty), Some(payload)) => Some(self.tasks().argument(payload, ty)?),
            (Some(ty), None) => {
                let message = format!("the event `{name}` needs a payload of type {ty}");
                return self.reader.fail(event.span, message, None);
            }
            (None, Some(payload)) if !payload.positional().is_some_and(<[_]>::is_empty) => {
                let message = format!("the event `{name}` has no payload");
                return self.reader.fail(payload.span, message, None);
            }
            (None, _) => None,
        };
        Some(Action::Send { event: found.name.clone(), payload })
    }

    fn finish(
        &mut self,
        task: &Syntax,
        written: &Syntax,
        outputs: Option<&Syntax>,
    ) -> Option<Action> {
        let mut tasks = self.tasks();
        let (found, status) = (tasks.task(task), tasks.status(written));
        let found = found?;
        let (outputs, status) = (tasks.ports(found, outputs, Direction::Out)?, status?);
        match status {
            _ if found.is_instant() => tasks.never_running(found, task),
            Status::Running => self.reader.expected("`Success` or `Failure`", written),
            _ => Some(Action::Finish { task: found.name().into(), status, outputs }),
        }
    }

    fn kill(&mut self, step: &Syntax, entity: &Syntax) -> Option<Action> {
        if !self.has_map {
            let help = "the tasks that ask who is alive run for real only with `map:` in this file";
            self.reader.warning(step.head(), "`Kill` changes nothing here", Some(help.into()));
        }
        let entity = match entity.form {
            Form::Int(_) => {
                let id = crate::Entity(self.reader.int(entity)?);
                Expr::constant(id.into(), Type::Entity)
            }
            _ => self.scope.value(self.reader, entity, Some(&Type::Entity))?,
        };
        Some(Action::Kill { entity })
    }

    fn occupy(&mut self, is_held: bool, pool: &Syntax, element: &Syntax) -> Option<Action> {
        let name = self.reader.text(pool)?;
        let types = self.types_of("Claim", name);
        let element = match types[..] {
            [] => {
                let known =
                    self.types.keys().filter(|key| key.0 == "Claim").filter_map(|key| key.1);
                return self.reader.unknown(pool.span, "pool", name, known);
            }
            [only] => self.tasks().argument(element, only)?,
            _ => self.value_of_any(&types, element)?,
        };
        let pool = name.into();
        Some(if is_held {
            Action::Occupy { pool, element }
        } else {
            Action::Vacate { pool, element }
        })
    }

    fn message(
        &mut self,
        (verb, node): (MessageVerb, &'static str),
        name: &Syntax,
        value: Option<&Syntax>,
    ) -> Option<Action> {
        let (span, name) = (name.span, self.reader.text(name)?);
        let known = self.types.keys().filter(|key| key.0 == node).filter_map(|key| key.1);
        self.reader.want(span, || Wanted::name("message", name, known));
        if node == "Tell" {
            self.reader.mention(span, Role::Refer, Referent::Told(name));
        }
        let value = match value {
            Some(value) => Some(self.value_of_any(&self.types_of(node, name), value)?),
            None => None,
        };
        Some(Action::ExpectMessage { verb, name: name.into(), value })
    }

    /// The name of something that the tree can emit.
    fn emit(&mut self, written: &Syntax) -> Option<Text> {
        let name = self.reader.text(written)?;
        if [Some(name), None].into_iter().any(|name| self.types.contains_key(&("Emit", name))) {
            return Some(name.into());
        }
        let known = self.types.keys().filter(|key| key.0 == "Emit").filter_map(|key| key.1);
        self.reader.unknown(written.span, "emit", name, known)
    }

    fn types_of(&self, node: &'static str, name: &str) -> Vec<&'a Type> {
        let types = [Some(name), None].into_iter().filter_map(|name| self.types.get(&(node, name)));
        types.flatten().copied().collect()
    }

    /// A bare variant needs a type, and only the tree's nodes can give one.
    fn value_of_any(&mut self, types: &[&Type], value: &Syntax) -> Option<Expr> {
        let mut unheard = Report::default();
        let mut quiet = Reader::new(self.reader.source, &mut unheard);
        let mut hints = types.iter().copied().map(Some).chain([None]);
        match hints.find(|&ty| self.scope.value(&mut quiet, value, ty).is_some()) {
            Some(ty) => self.scope.value(self.reader, value, ty),
            None if types.contains(&&Type::Text) => self.tasks().argument(value, &Type::Text),
            None => self.scope.value(self.reader, value, types.first().copied()),
        }
    }

    fn call(&mut self, call: &Syntax) -> Option<ExpectedCall> {
        let Some((word, task)) = self.reader.text(call)?.trim().split_once(char::is_whitespace)
        else {
            let (written, verbs) = (call.as_text()?, CallVerb::ALL.map(CallVerb::word));
            self.reader.want(call.span, || Wanted::name("call", written, verbs));
            let message = "expected `start`, `success`, `failure` or `halt`, then a task's name";
            return self.reader.fail(call.span, message, Some("as in \"start MoveTo\"".into()));
        };
        let Some(verb) = CallVerb::ALL.into_iter().find(|verb| verb.word() == word) else {
            return self.reader.unknown(call.span, "call", word, CallVerb::ALL.map(CallVerb::word));
        };
        Some(ExpectedCall { verb, task: self.tasks().task_named(task.trim(), call)?.name().into() })
    }

    fn branch(&mut self, branch: &Syntax) -> Option<Text> {
        let name = self.reader.text(branch)?;
        if let Some(files) = self.branches.get(name) {
            for file in files {
                self.reader.mention(branch.span, Role::Refer, Referent::Branch(file, name));
            }
            return Some(name.into());
        }
        self.reader.unknown(branch.span, "branch", name, self.branches.keys().copied())
    }

    pub(super) fn eventually(
        &mut self,
        whenever: &Syntax,
        then: &Syntax,
        within: &Syntax,
    ) -> Option<Eventually> {
        let [whenever, then] = [whenever, then].map(|cond| self.condition(cond));
        let within = self.constant_seconds(within)?;
        Some(Eventually { whenever: whenever?, then: then?, within })
    }

    pub(super) fn condition(&mut self, cond: &Syntax) -> Option<WrittenCondition> {
        let expr = self.scope.value(self.reader, cond, Some(&Type::Bool))?;
        let text = cond.as_text().unwrap_or(self.reader.source.slice(cond.span)).into();
        Some(WrittenCondition { expr, text })
    }

    fn count(&mut self, count: Option<&Syntax>) -> Option<Expr> {
        let Some(count) = count else { return Some(Expr::constant(1.into(), Type::Int)) };
        if matches!(count.form, Form::Int(_)) && self.reader.int::<u64>(count)? > TICK_LIMIT {
            let message = format!("this is more than the limit of {TICK_LIMIT} ticks in a case");
            return self.reader.fail(count.span, message, None);
        }
        if let Form::Float(..) = count.form {
            let help = "`Run(seconds)` ticks for a time".to_owned();
            return self.reader.fail(count.span, "a count of ticks is a whole number", Some(help));
        }
        self.scope.value(self.reader, count, Some(&Type::Int))
    }

    pub(super) fn constant_seconds(&mut self, seconds: &Syntax) -> Option<f64> {
        match self.seconds(seconds)? {
            Seconds::Literal(literal) => Some(literal),
            Seconds::Computed(expr) => match expr.as_constant().and_then(Value::number) {
                Some(constant @ 0.0..) => Some(constant.into()),
                _ => self.reader.expected("a number of seconds", seconds),
            },
        }
    }

    fn seconds(&mut self, seconds: &Syntax) -> Option<Seconds> {
        if !matches!(seconds.form, Form::Int(_) | Form::Float(..)) {
            return self
                .scope
                .value(self.reader, seconds, Some(&Type::Float))
                .map(Seconds::Computed);
        }
        self.tasks().seconds(seconds).map(Seconds::Literal)
    }
}
