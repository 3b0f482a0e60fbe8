//! The type of a key, a payload or a parameter, as the fields of a form.

use serde::{Deserialize, Serialize};

use super::values::{data, one_line, quoted};
use crate::editing::elements::{argument, elements, head, string, top};
use crate::editing::text::arguments::value_of;
use crate::editing::text::draft::{Result, parse};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// What [`Type::name`] can be. Only a parameter can have the last.
pub const TYPES: [&str; 8] = ["Bool", "Int", "Float", "Text", "Enum", "Vec3", "Entity", "Place"];

/// A type, with the value that it starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Type {
    /// One of [`TYPES`], unless the file has a mistake. For a list, that of its elements.
    pub name: String,
    /// Whether it is a list.
    pub list: bool,
    /// Whether it is a parameter that can be left out.
    pub optional: bool,
    /// Those of an enum.
    pub variants: Vec<String>,
    /// As it is typed: `8`, `Rex`, `1, 0, 2`. Empty if there is none.
    pub initial: String,
}

fn words(value: &SyntaxNode) -> String {
    string(value).unwrap_or_else(|| one_line(value))
}

impl Type {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn read(value: &SyntaxNode) -> Self {
        let name = head(value).map_or_else(|| one_line(value), |name| name.text().into());
        let inner = argument(value, "type", 0).map(|inner| Self::read(&inner));
        let row = |of: &SyntaxNode| {
            elements(of).map(|it| one_line(&value_of(&it))).collect::<Vec<_>>().join(", ")
        };
        let initial = |position| argument(value, "value", position);
        match (&*name, inner) {
            ("Optional", Some(inner)) => Self { optional: true, ..inner },
            ("List", Some(inner)) => {
                Self { list: true, initial: initial(1).iter().map(row).collect(), ..inner }
            }
            ("Enum", _) => {
                let variants =
                    argument(value, "variants", 0).into_iter().flat_map(|it| elements(&it));
                let variants = variants.map(|variant| words(&variant)).collect();
                Self {
                    variants,
                    initial: initial(1).iter().map(words).collect(),
                    ..Self::named(&name)
                }
            }
            ("Text", _) => {
                Self { initial: initial(0).iter().map(words).collect(), ..Self::named(&name) }
            }
            _ => Self { initial: row(value), ..Self::named(&name) },
        }
    }

    pub(super) fn of(ty: &ronwood::Type) -> Self {
        match ty {
            ronwood::Type::List(element) => Self { list: true, ..Self::of(element) },
            ronwood::Type::Enum(all) | ronwood::Type::EnumWith(all) => {
                let variants = all.names().iter().map(|name| name.as_str().into()).collect();
                Self { variants, ..Self::named("Enum") }
            }
            plain => Self::named(&plain.to_string()),
        }
    }

    /// Without its variants and its value: `List(Enum)`.
    pub(super) fn brief(&self) -> String {
        if self.list { format!("List({})", self.name) } else { self.name.clone() }
    }

    /// Whether a key of the type `other` can be read where this is wanted.
    pub(super) fn accepts(&self, other: &Self) -> bool {
        let fits = match (&*self.name, &*other.name) {
            ("Float", "Int") | ("Place", "Vec3" | "Entity") => true,
            (wanted, found) => wanted == found,
        };
        fits && self.list == other.list
            && self.variants.iter().all(|it| other.variants.contains(it))
    }

    pub(super) fn write(&self) -> Result<String> {
        let Self { name, list, optional, variants, initial } = self;
        if !TYPES.contains(&&**name) {
            return Err(format!("`{name}` is not a type"));
        }
        let mut arguments = Vec::new();
        if name == "Enum" {
            let variants: Vec<_> = variants.iter().map(|variant| quoted(variant)).collect();
            arguments.push(format!("[{}]", variants.join(", ")));
        }
        let call = |name: &str, arguments: Vec<String>| match arguments.is_empty() {
            true => name.into(),
            false => format!("{name}({})", arguments.join(", ")),
        };
        let (name, mut arguments) =
            if *list { ("List", vec![call(name, arguments)]) } else { (&**name, arguments) };
        if !initial.is_empty() {
            let refused = || format!("`{initial}` is not a value of the type {}", self.brief());
            arguments.push(self.initial_value().ok_or_else(refused)?);
        }
        let written = call(name, arguments);
        Ok(if *optional { format!("Optional({written})") } else { written })
    }

    fn initial_value(&self) -> Option<String> {
        let (typed, is_text) = (self.initial.trim(), matches!(&*self.name, "Text" | "Enum"));
        let row = |typed: &str| {
            let row = data(&format!("[{typed}]"))?;
            top(&parse(&row).ok()?).filter(|it| it.kind() == Kind::List).map(|_| row)
        };
        if self.list {
            let typed =
                typed.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(typed);
            let names =
                || typed.split(',').map(|it| quoted(it.trim())).collect::<Vec<_>>().join(", ");
            return row(typed).or_else(|| is_text.then(|| format!("[{}]", names())));
        } else if is_text {
            return Some(quoted(&self.initial));
        }
        let point = typed.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let row = row(point.filter(|_| self.name == "Vec3").unwrap_or(typed))?;
        Some(row[1..row.len() - 1].into())
    }
}
