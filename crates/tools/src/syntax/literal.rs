//! The values of single tokens.

use ronwood::Error;
use ronwood::tools::{Arguments, CallSyntax, Form, Name, Source, Span, Syntax};

/// The value of a word, a number or a closed string. The commonest spellings are read here, and
/// the game's reader decides the rest. An error's span counts from the start of the token.
pub(super) fn value(source: &Source, span: Span) -> Result<Form, Error> {
    let token = source.slice(span);
    let is_plain_name = token.starts_with(|c: char| c.is_ascii_alphabetic())
        && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !["true", "false", "inf", "NaN"].iter().any(|word| token.starts_with(word));
    if is_plain_name {
        let name = Name { text: token.into(), span };
        let arguments = Arguments::Positional(Box::default());
        return Ok(Form::Call(Box::new(CallSyntax { name, arguments })));
    }
    if token.starts_with('"') && !token.contains('\\') {
        return Ok(Form::Text(token[1..token.len() - 1].into()));
    }
    let mut form = Syntax::parse(&Source::new("", token))?.form;
    if let Form::Call(call) = &mut form {
        call.name.span = span;
    }
    Ok(form)
}

/// The word at `span` as the name of a call or a field.
pub(super) fn name(source: &Source, span: Span) -> Name {
    let word = source.slice(span);
    Name { text: word.strip_prefix("r#").unwrap_or(word).into(), span }
}
