//! Expression strings, by precedence climbing. A run of operators of one precedence is one flat
//! term, so only real nesting takes stack.

use super::lex::{StringOffsets, Token, TokenKind};
use super::{Ast, Shape, Usage};
use crate::expr::{Arithmetic, Comparison};
use crate::load::limits::EXPRESSION_LEVELS;
use crate::source::Span;
use crate::syntax::Reader;
use crate::value::Value;

pub(super) struct Parser<'a, 'r> {
    reader: &'a mut Reader<'r>,
    usage: &'a mut Usage,
    text: &'a str,
    offsets: &'a StringOffsets,
    next: Token<'a>,
    /// The end of the token before `next`.
    end: usize,
    /// How many brackets and prefix operators are open.
    nesting: usize,
}

/// An expression and its height.
type Parsed = Option<(Ast, usize)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

fn operator(mark: &str) -> Option<(u8, Operator)> {
    Some(match mark {
        "||" => (1, Operator::Or),
        "&&" => (2, Operator::And),
        "==" => (3, Operator::Compare(Comparison::Equal)),
        "!=" => (3, Operator::Compare(Comparison::NotEqual)),
        "<" => (3, Operator::Compare(Comparison::Less)),
        "<=" => (3, Operator::Compare(Comparison::LessOrEqual)),
        ">" => (3, Operator::Compare(Comparison::Greater)),
        ">=" => (3, Operator::Compare(Comparison::GreaterOrEqual)),
        "+" => (4, Operator::Arithmetic(Arithmetic::Add)),
        "-" => (4, Operator::Arithmetic(Arithmetic::Subtract)),
        "*" => (5, Operator::Arithmetic(Arithmetic::Multiply)),
        "/" => (5, Operator::Arithmetic(Arithmetic::Divide)),
        "%" => (5, Operator::Arithmetic(Arithmetic::Remainder)),
        _ => return None,
    })
}

impl<'a, 'r> Parser<'a, 'r> {
    /// Parses `text[from..]`, where `text` is the contents of a string, or a start of them.
    pub(super) fn parse(
        reader: &'a mut Reader<'r>,
        usage: &'a mut Usage,
        offsets: &'a StringOffsets,
        text: &'a str,
        from: usize,
    ) -> Option<Ast> {
        let next = Token::at(text, from);
        let mut parser = Self { reader, usage, text, offsets, next, end: from, nesting: 0 };
        let (ast, _) = parser.binary(0)?;
        if parser.next.kind == TokenKind::End {
            Some(ast)
        } else {
            parser.unexpected("an operator")
        }
    }

    fn advance(&mut self) -> Token<'a> {
        self.end = self.next.end();
        std::mem::replace(&mut self.next, Token::at(self.text, self.end))
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = self.next.text == mark;
        if found {
            self.advance();
        }
        found
    }

    fn span(&self, token: Token<'_>) -> Span {
        self.offsets.span(token.start..token.end())
    }

    /// A term from `start` to the last token, whose tallest operand is `below` high.
    fn term(&mut self, start: usize, below: usize, shape: Shape) -> Parsed {
        let span = self.offsets.span(start..self.end);
        self.usage.spend(self.reader, span)?;
        EXPRESSION_LEVELS.check(below + 1, self.reader, span)?;
        Some((Ast { span, shape }, below + 1))
    }

    fn binary(&mut self, above: u8) -> Parsed {
        let start = self.next.start;
        let (mut left, mut height) = self.unary()?;
        while let Some((level, _)) = operator(self.next.text).filter(|&(level, _)| level > above) {
            let mut rest = Vec::new();
            while let Some((_, op)) = operator(self.next.text).filter(|found| found.0 == level) {
                if matches!(op, Operator::Compare(_)) && !rest.is_empty() {
                    return self.fail("comparisons cannot be chained", "write `a < b && b < c`");
                }
                self.advance();
                let (operand, tall) = self.binary(level)?;
                height = height.max(tall);
                rest.push((op, operand));
            }
            (left, height) = self.term(start, height, chain(left, rest))?;
        }
        Some((left, height))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.nesting += 1;
        let span = self.span(self.next);
        EXPRESSION_LEVELS.check(self.nesting, self.reader, span)?;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn unary(&mut self) -> Parsed {
        let Token { start, text: mark, .. } = self.next;
        if self.take("!") || self.take("-") {
            // The sign belongs to the number, or the least Int could not be written.
            if mark == "-" && self.next.kind == TokenKind::Number {
                return self.number(start, -1);
            }
            let (operand, height) = self.nested(Self::unary)?;
            let wrap = if mark == "!" { Shape::Not } else { Shape::Negate };
            return self.term(start, height, wrap(Box::new(operand)));
        }
        let (mut ast, mut height) = self.primary()?;
        loop {
            if self.next.text == "[" {
                let opener = self.advance();
                let (index, tall) = self.nested(|parser| parser.binary(0))?;
                self.close(opener, "]")?;
                let shape = Shape::Index(Box::new([ast, index]));
                (ast, height) = self.term(start, height.max(tall), shape)?;
                continue;
            }
            if !self.take(".") {
                return Some((ast, height));
            }
            let Some(axis) = ["x", "y", "z"].iter().position(|axis| self.take(axis)) else {
                return self.fail(
                    "expected `x`, `y` or `z`",
                    "only a Vec3 has parts; call a function as `len(list)`",
                );
            };
            (ast, height) = self.term(start, height, Shape::Axis(Box::new(ast), axis))?;
        }
    }

    fn primary(&mut self) -> Parsed {
        let token = self.next;
        let shape = match (token.kind, token.text) {
            (TokenKind::Number, _) => return self.number(token.start, 1),
            (_, "(") => {
                self.advance();
                let inner = self.nested(|parser| parser.binary(0))?;
                return self.close(token, ")").map(|()| inner);
            }
            (_, "[") => return self.nested(|parser| parser.sequence(token, "]")),
            (TokenKind::Text, _) => Shape::Literal(token.unquoted().into()),
            (TokenKind::Word, "true" | "false") => {
                Shape::Literal(Value::Bool(token.text == "true"))
            }
            (TokenKind::Word, name) => Shape::Name(name.into()),
            _ => return self.unexpected("a value"),
        };
        self.advance();
        if token.kind == TokenKind::Word && self.next.text == "(" {
            return self.nested(|parser| parser.sequence(token, ")"));
        }
        self.term(token.start, 0, shape)
    }

    /// A list, or the arguments of the function `first`.
    fn sequence(&mut self, first: Token<'a>, closer: &str) -> Parsed {
        let opener = self.advance();
        let (mut items, mut height) = (Vec::new(), 0);
        while self.next.text != closer && self.next.kind != TokenKind::End {
            let (item, tall) = self.binary(0)?;
            height = height.max(tall);
            items.push(item);
            if !self.take(",") {
                break;
            }
        }
        self.close(opener, closer)?;
        let shape =
            if closer == "]" { Shape::List(items) } else { Shape::Call(first.text.into(), items) };
        self.term(first.start, height, shape)
    }

    fn close(&mut self, opener: Token<'_>, closer: &str) -> Option<()> {
        if self.next.kind == TokenKind::End {
            let message = format!("this `{}` is never closed", opener.text);
            return self.reader.fail(self.span(opener), message, None);
        }
        if self.take(closer) { Some(()) } else { self.unexpected(&format!("`{closer}`")) }
    }

    fn number(&mut self, start: usize, sign: i8) -> Parsed {
        let digits = self.next.text.replace('_', "");
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)];
        let radix =
            radix.iter().find_map(|&(mark, radix)| Some((digits.strip_prefix(mark)?, radix)));
        let (whole, radix) = radix.unwrap_or((&digits, 10));
        let shape = match (i128::from_str_radix(whole, radix), digits.parse::<f32>()) {
            (Ok(number), _) => Shape::Whole(number * i128::from(sign)),
            (_, Ok(number)) if number.is_finite() => {
                Shape::Literal((number * f32::from(sign)).into())
            }
            (_, Ok(_)) => return self.fail("this number is too large", "a Float has 32 bits"),
            _ => {
                return self
                    .fail("this is not a number", "write it as 2, 2.5 or 1e3, with no unit");
            }
        };
        self.advance();
        self.term(start, 0, shape)
    }

    fn fail<T>(&mut self, message: &str, help: &str) -> Option<T> {
        self.reader.fail(self.span(self.next), message, Some(help.into()))
    }

    fn unexpected<T>(&mut self, wanted: &str) -> Option<T> {
        let help = match (self.next.kind, self.next.text) {
            (TokenKind::OpenText, _) => {
                return self.fail("this text is never closed", "end it with `'`");
            }
            (_, "=") => "compare with `==`; only `Set` writes a key",
            (_, "&" | "and" | "AND") => "write `&&`",
            (_, "|" | "or" | "OR") => "write `||`",
            (_, "\"" | "“" | "‘" | "’") => {
                "text in an expression goes in single quotes: 'text'"
            }
            (_, "^") => "write `pow(base, power)`",
            (_, "?") => "write `if(cond, a, b)`",
            (_, "{" | "$" | "@") => "a key is read by its bare name",
            (_, ",") => "a point in an expression is `vec3(x, y, z)`, and a fraction is `1.5`",
            _ if self.text[..self.end].ends_with("not") => "write `!` for `not`",
            (TokenKind::Word, _) => {
                "this string is an expression: text in it goes in single quotes"
            }
            _ => "",
        };
        let message = match self.next.kind {
            TokenKind::End if self.text.trim().is_empty() => "the expression is empty".into(),
            TokenKind::End => format!("expected {wanted}, but the expression ends"),
            _ => format!("expected {wanted}, found `{}`", self.next.text),
        };
        self.reader.fail(self.span(self.next), message, (!help.is_empty()).then(|| help.into()))
    }
}

/// `rest` is not empty, and its operators have one precedence.
fn chain(first: Ast, mut rest: Vec<(Operator, Ast)>) -> Shape {
    let all = |first, rest: Vec<(_, Ast)>| {
        std::iter::once(first).chain(rest.into_iter().map(|(_, ast)| ast)).collect()
    };
    match rest[0].0 {
        Operator::Or => Shape::Any(all(first, rest)),
        Operator::And => Shape::All(all(first, rest)),
        Operator::Compare(op) => Shape::Compare(op, Box::new([first, rest.remove(0).1])),
        Operator::Arithmetic(_) => {
            let step =
                |(op, ast)| if let Operator::Arithmetic(op) = op { Some((op, ast)) } else { None };
            Shape::Arithmetic(Box::new(first), rest.into_iter().filter_map(step).collect())
        }
    }
}
