//! RON values as expressions, and the text of `Log`.

use super::lex::{StringOffsets, Token, TokenKind};
use super::parse::Parser;
use super::{Ast, Compiler, Hint, Shape, text_constant};
use crate::load::names::is_identifier;
use crate::load::{declare, find_built_in, limits};
use crate::model::LogPart;
use crate::source::{Referent, Role};
use crate::syntax::{Form, Syntax, is_word};
use crate::value::{Type, Value};

impl Compiler<'_, '_> {
    pub(super) fn literal(&mut self, syntax: &Syntax, hint: Hint<'_>) -> Ast {
        let Form::List(items) = &syntax.form else { return self.scalar(syntax, hint) };
        if limits::ELEMENTS.check(items.len(), self.reader, syntax.span).is_none() {
            return self.leaf(syntax, None);
        }
        let element = hint.element();
        let items = items.iter().map(|item| match (element, item.as_text()) {
            (Hint::Type(Type::Text), Some(text)) => {
                self.leaf(item, Some(Shape::Literal(text.into())))
            }
            // With no type to go by, a string may as well be text as an expression.
            (Hint::Lost, Some(_)) => self.leaf(item, None),
            _ => self.scalar(item, element),
        });
        let shape = Shape::List(items.collect());
        self.leaf(syntax, Some(shape))
    }

    fn leaf(&mut self, syntax: &Syntax, shape: Option<Shape>) -> Ast {
        let shape = self.usage.spend(self.reader, syntax.span).and(shape);
        Ast { span: syntax.span, shape: shape.unwrap_or(Shape::Broken) }
    }

    fn scalar(&mut self, syntax: &Syntax, hint: Hint<'_>) -> Ast {
        let variants = if let Hint::Type(Type::Enum(all)) = hint { Some(all) } else { None };
        let shape = match (&syntax.form, syntax.name()) {
            (&Form::Bool(value), _) => Some(Shape::Literal(value.into())),
            (&Form::Int(number), _) => Some(Shape::Whole(number)),
            (Form::Float(..), _) => {
                self.reader.f32(syntax).map(|number| Shape::Literal(number.into()))
            }
            // It may be a variant of a key whose declaration is missing.
            _ if self.names.is_partial
                && matches!(hint, Hint::Lost)
                && (syntax.as_text().is_some() || syntax.as_word().is_some()) =>
            {
                self.mention_keys_in(syntax);
                None
            }
            // A variant that no expression can spell is still good as the whole string.
            (Form::Text(text), _)
                if !is_identifier(text)
                    && variants.is_some_and(|all| all.index_of(text).is_some()) =>
            {
                Some(Shape::Name(text.clone()))
            }
            (Form::Text(_), _) => return self.string(syntax),
            (_, Some("Expr")) => match self.reader.arguments(syntax, "Expr", [("text", true)]) {
                [Some(string)] => return self.string(string),
                _ => None,
            },
            (_, Some("Entity")) => {
                declare::entity(self.reader, syntax).map(|id| Shape::Literal(id.into()))
            }
            (Form::Tuple(_), _) | (_, Some("Vec3")) => self.point(syntax),
            (Form::List(_), _) => self.reader.fail(syntax.span, "a list cannot hold lists", None),
            _ => match syntax.as_word() {
                Some(word) if variants.is_some_and(|all| all.index_of(word).is_some()) => {
                    Some(Shape::Name(word.into()))
                }
                word => {
                    let help = word.filter(|word| find_built_in(word).is_none());
                    let help = help.map(|word| match word.to_lowercase().parse::<bool>() {
                        Ok(meant) => format!("write `{meant}`"),
                        Err(_) => format!("a key, a variant or text goes in quotes: \"{word}\""),
                    });
                    let message = format!("expected a value, found {}", syntax.describe());
                    self.reader.fail(syntax.head(), message, help)
                }
            },
        };
        self.leaf(syntax, shape)
    }

    fn point(&mut self, syntax: &Syntax) -> Option<Shape> {
        let Some(parts @ [_, _, _]) = syntax.positional() else {
            return self.reader.expected("a point, `(x, y, z)`", syntax);
        };
        let parts = parts.iter().map(|part| match (&part.form, part.name()) {
            (Form::Tuple(_), _) | (_, Some("Vec3")) => {
                let shape = self.reader.expected("a number", part);
                self.leaf(part, shape)
            }
            _ => self.scalar(part, Hint::Any),
        });
        Some(Shape::Call("vec3".into(), parts.collect()))
    }

    fn string(&mut self, syntax: &Syntax) -> Ast {
        let parsed = self.reader.text(syntax).and_then(|text| {
            self.reader.mention(syntax.span, Role::Refer, Referent::Expression);
            let offsets = StringOffsets::of(self.reader.source, syntax.span);
            self.parse(&offsets, text, 0)
        });
        parsed.unwrap_or(Ast { span: syntax.span, shape: Shape::Broken })
    }

    /// As [`Parser::parse`]. If that fails, the keys in the text are mentioned all the same.
    fn parse(&mut self, offsets: &StringOffsets, text: &str, from: usize) -> Option<Ast> {
        let parsed = Parser::parse(self.reader, self.usage, offsets, text, from);
        if parsed.is_none() {
            self.mention_keys(offsets, text, from);
        }
        parsed
    }

    /// Mentions the keys in the strings that are given to an unknown node.
    pub(in crate::load) fn mention_keys_of_unknown(&mut self, node: &Syntax) {
        let named = node.fields().iter().map(|(_, value)| value);
        node.positional()
            .into_iter()
            .flatten()
            .chain(named)
            .for_each(|it| self.mention_keys_in(it));
    }

    fn mention_keys_in(&mut self, argument: &Syntax) {
        if let Some(text) = argument.as_text() {
            self.mention_keys(&StringOffsets::of(self.reader.source, argument.span), text, 0);
        }
    }

    /// Mentions each word of an expression that is the name of a key, without parsing it.
    fn mention_keys(&mut self, offsets: &StringOffsets, text: &str, from: usize) {
        let (mut before, mut token) = ("", Token::at(text, from));
        while token.kind != TokenKind::End && self.reader.report.listener.is_some() {
            let next = Token::at(text, token.end());
            let is_name = token.kind == TokenKind::Word && before != "." && next.text != "(";
            if is_name && let Some(key) = self.lookup(token.text) {
                let span = offsets.span(token.start..token.end());
                self.mention_key(span, Role::Read, token.text, Some(key));
            }
            (before, token) = (token.text, next);
        }
    }

    /// The text of a `Log`. `{key}` shows a key, `{{key}}` is `{key}`, and any other brace is text.
    pub(in crate::load) fn template(&mut self, syntax: &Syntax) -> Option<Vec<LogPart>> {
        let Some(text) = syntax.as_text() else {
            return Some(vec![LogPart::Text(self.value(syntax, Hint::Type(&Type::Text))?)]);
        };
        self.warn_if_key(syntax.span, text, || format!("write \"{{{text}}}\" to show the key"));
        let offsets = StringOffsets::of(self.reader.source, syntax.span);
        let plain = |text: &str| Some(LogPart::Text(text_constant(text)));
        let (mut parts, mut done) = (Vec::new(), 0);
        for (open, _) in text.match_indices('{') {
            let inside = &text[open + 1..];
            let close = open + 1 + inside.find(|c| !is_word(c) && c != '.').unwrap_or(inside.len());
            let name = text[open + 1..close].split('.').next().unwrap_or_default();
            if !text[close..].starts_with('}') || !is_identifier(name) {
                continue;
            }
            self.usage.spend(self.reader, syntax.span)?;
            if text[done..open].ends_with('{') && text[close..].starts_with("}}") {
                parts.push(plain(&format!("{}{}", &text[done..open], &text[open + 1..=close])));
                done = close + 2;
                continue;
            }
            if done < open {
                parts.push(plain(&text[done..open]));
            }
            let ast = self.parse(&offsets, &text[..close], open + 1);
            parts.push(ast.and_then(|ast| self.check(&ast, Hint::Any)).map(LogPart::Shown));
            done = close + 1;
        }
        if done < text.len() || parts.is_empty() {
            parts.push(plain(&text[done..]));
        }
        parts.into_iter().collect()
    }
}

impl Hint<'_> {
    pub(super) fn element(self) -> Self {
        match self {
            Self::Type(Type::List(element)) => Self::Type(element),
            Self::Type(_) => Self::Any,
            other => other,
        }
    }
}

/// The type of a literal that is not a variant or a list.
pub(super) fn type_of(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Float(_) => Type::Float,
        Value::Entity(_) => Type::Entity,
        _ => Type::Text,
    }
}
