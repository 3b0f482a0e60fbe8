//! What a form needs to know of an argument, apart from its value.

use std::collections::BTreeMap;

use ronwood::Direction;
use ronwood::tools::{Takes, port_type, relative};
use serde::Serialize;

use super::declarations::{self, Declaration, NODE, Section};
use super::types::{TYPES, Type};
use super::values::Input;
use super::written::{Holds, Origin, Parameter, Reader, Written};
use crate::FileKind;
use crate::editing::elements::string;
use crate::reference::takes_text;

/// One field of a node's form. Many nodes share it.
#[derive(Clone, Debug, Serialize)]
pub struct Form {
    /// What it takes, in a word or two.
    pub r#type: String,
    /// What it means.
    pub doc: String,
    /// Whether every call must give it.
    pub required: bool,
    /// Only a port of a task or a subtree has one.
    pub direction: Option<String>,
    /// What is typed in it.
    pub input: Input,
    /// What it is when it is left out.
    pub default: Option<String>,
    /// Some of what would do.
    pub choices: Vec<String>,
}

/// What is typed for a parameter.
pub(super) fn input(parameter: &Parameter<'_>) -> Input {
    let of_port = |is_in: bool, ty: &Type| match is_in {
        true if ty.brief() == "Text" => Input::Text,
        true => Input::Expression,
        false => Input::Key,
    };
    match &parameter.origin {
        Origin::Table(parameter) => match parameter.takes {
            Takes::Text | Takes::Template => Input::Text,
            Takes::Key => Input::Key,
            Takes::Name => Input::Name,
            _ => Input::Expression,
        },
        Origin::Port(port) => {
            of_port(port.direction() == Direction::In, &Type::of(port.value_type()))
        }
        Origin::Subtree(it) => {
            of_port(it.direction.as_deref() == Some("In"), &it.r#type.clone().unwrap_or_default())
        }
        Origin::Unknown => Input::Expression,
    }
}

/// What is typed for a case or a score.
pub(super) fn label_input(holds: Holds) -> Input {
    if holds == Holds::Cases { Input::Name } else { Input::Expression }
}

/// The names that a file's nodes can use.
pub(super) struct Names {
    /// With the parameters that are values.
    keys: Vec<Declaration>,
    /// With the parameters that are nodes.
    pub branches: Vec<Declaration>,
    /// The project's other trees, as this file would write their paths.
    pub trees: Vec<String>,
}

impl Names {
    pub fn of(Reader { project, path, .. }: &Reader<'_>) -> Self {
        let all = |section| declarations::all(project, path, section);
        let (mut branches, mut keys): (Vec<_>, Vec<_>) =
            all(Section::Params).into_iter().partition(|it| it.direction.as_deref() == Some(NODE));
        branches.extend(all(Section::Branches));
        keys.extend(all(Section::Keys));
        let trees =
            project.files().filter(|&(other, kind)| kind == FileKind::Tree && other != *path);
        Self { keys, branches, trees: trees.map(|(other, _)| relative(path, other)).collect() }
    }

    /// The key that a node's argument names, if it is no more than that name.
    fn key(&self, argument: Option<&Parameter<'_>>) -> Option<&Declaration> {
        let name = string(&argument?.value()?)?;
        self.keys.iter().find(|key| key.name == name.trim())
    }

    /// The cases that a node has to choose from, if they are known.
    pub fn cases(&self, node: &Written<'_>) -> Vec<String> {
        let ty = self.key(node.taking(Takes::Any)).and_then(|key| key.r#type.as_ref());
        ty.map(constants).unwrap_or_default()
    }

    fn choices(&self, input: Input, wanted: Option<&Type>) -> Vec<String> {
        let fits = |key: &&Declaration| match (input, wanted.zip(key.r#type.as_ref())) {
            (Input::Key, _) if key.direction.as_deref() == Some("In") => false,
            (Input::Key, Some((port, key))) if port.variants.is_empty() => {
                key.accepts(port) || key.brief() == port.brief()
            }
            (_, Some((wanted, key))) => wanted.accepts(key),
            (_, None) => true,
        };
        let keys = self.keys.iter().filter(fits).map(|key| key.name.clone());
        match input {
            Input::Expression => wanted.into_iter().flat_map(constants).chain(keys).collect(),
            Input::Key => keys.collect(),
            Input::Text | Input::Name => Vec::new(),
        }
    }
}

/// All the values of a type that has few.
fn constants(ty: &Type) -> Vec<String> {
    match &*ty.brief() {
        "Bool" => vec!["true".into(), "false".into()],
        "Enum" => ty.variants.clone(),
        _ => Vec::new(),
    }
}

/// The forms of one file, by name.
pub(super) struct Forms {
    pub names: Names,
    pub all: BTreeMap<String, Form>,
}

impl Forms {
    /// The name of the form for one of a node's arguments.
    pub fn of(&mut self, node: &Written<'_>, parameter: &Parameter<'_>) -> String {
        let is_of_key = matches!(
            parameter.takes(),
            Some(Takes::KeyValue | Takes::KeyNumber | Takes::KeyElement)
        );
        let key = self.names.key(node.taking(Takes::Key)).filter(|_| is_of_key);
        let context = match parameter.origin {
            Origin::Subtree(_) => node.target().map(|(file, _)| file),
            Origin::Unknown => Some("?".into()),
            _ => key.map(|key| key.name.clone()),
        };
        let name = format!("{}.{} {}", node.name, parameter.name, context.unwrap_or_default());
        if !self.all.contains_key(&name) {
            let form = self.form(node, parameter, key.and_then(|key| key.r#type.clone()));
            self.all.insert(name.clone(), form);
        }
        name
    }

    /// The name of the form for the case or the score of a child in `slot`.
    pub fn of_label(&mut self, parent: &Written<'_>, slot: &Parameter<'_>) -> String {
        let (input, cases) = (label_input(slot.holds), self.names.cases(parent));
        let name = format!("{}.{} {cases:?}", parent.name, slot.name);
        self.all.entry(name.clone()).or_insert_with(|| {
            let (r#type, choices) = match input {
                Input::Name => ("case", cases),
                _ => ("Float", self.names.choices(input, Some(&Type::named("Float")))),
            };
            let doc = format!(
                "Its {} in the `{}` above it.",
                slot.holds.label().unwrap_or_default(),
                parent.name
            );
            Form {
                r#type: r#type.into(),
                doc,
                required: true,
                direction: None,
                input,
                default: None,
                choices,
            }
        });
        name
    }

    fn form(&self, node: &Written<'_>, parameter: &Parameter<'_>, key: Option<Type>) -> Form {
        let (input, required) = (input(parameter), parameter.required);
        let (r#type, doc, direction, default, choices) = Default::default();
        let mut form = Form { r#type, doc, required, direction, input, default, choices };
        let of_key = |key: &str| format!("the key `{key}`");
        let wanted = match &parameter.origin {
            Origin::Table(it) => {
                let key =
                    key.map(|key| Type { list: key.list && it.takes != Takes::KeyElement, ..key });
                form.r#type = key.as_ref().map_or(takes_text(it).into(), Type::brief);
                form.doc = it.doc.into();
                let is_plain = TYPES.contains(&&*form.r#type);
                key.or_else(|| is_plain.then(|| Type::named(&form.r#type)))
            }
            Origin::Port(port) => {
                (form.r#type, form.doc) = (port_type(port), port.doc().into());
                form.direction = Some(format!("{:?}", port.direction()));
                let value = port.default_value().map(ToString::to_string);
                form.default = port.default_key().map(of_key).or(value);
                Some(Type::of(port.value_type()))
            }
            Origin::Subtree(it) => {
                (form.r#type, form.doc) = (it.written.clone(), it.doc.clone().unwrap_or_default());
                form.direction = it.direction.clone();
                let value =
                    it.r#type.as_ref().map(|it| it.initial.clone()).filter(|it| !it.is_empty());
                form.default = it.key.as_deref().map(of_key).or(value);
                it.r#type.clone()
            }
            Origin::Unknown => None,
        };
        let takes_a_file =
            node.built_in.is_some_and(|it| it.parameters.iter().any(|it| it.takes == Takes::With));
        form.choices = match input {
            Input::Name if takes_a_file => self.names.trees.clone(),
            Input::Name => self.names.branches.iter().map(|branch| branch.name.clone()).collect(),
            _ => self.names.choices(input, wanted.as_ref()),
        };
        form
    }
}
