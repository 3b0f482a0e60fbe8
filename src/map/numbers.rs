//! Points as people and tools write them. The difficulty is the comma, which separates numbers
//! for some and is the decimal mark for others.

use super::Outline;
use super::tag::Fault;
use crate::source::Span;

/// What the commas inside some numbers show. Of several, the greatest holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Commas {
    #[default]
    None,
    /// As in `1,250`, which reads only if another number has a `Decimal` one.
    Ambiguous,
    /// It can only be a decimal mark.
    Decimal,
}

/// Reads the numbers of one file, and keeps what they show about its use of commas.
#[derive(Default)]
pub(super) struct Numbers {
    /// Some comma can only be a decimal mark.
    decimal_commas: bool,
    /// The first value such as `1,250`, whose comma could also set off thousands.
    doubt: Option<Fault>,
    recent: Commas,
}

impl Numbers {
    pub fn scalar(&mut self, text: &str, at: Span) -> Result<f32, Fault> {
        self.number(text.trim(), at)
    }

    pub fn position(&mut self, text: &str, at: Span) -> Result<[f32; 3], Fault> {
        let fields = split(text).map_err(|message| (at, message.to_owned()))?;
        let &[x, y, z] = fields.as_slice() else {
            for field in fields.iter().take(8) {
                self.number(field, at)?;
            }
            let mut message = format!("expected three numbers, x y z, found {}", fields.len());
            if let Some(field) = fields.iter().find(|field| field.contains(',')) {
                message += &format!(": the comma in {} reads as a decimal mark", quote(field));
            } else if fields.len() > 3 && text.contains(',') {
                message += ": if a comma is a decimal mark, put spaces between the numbers";
            }
            return Err((at, message));
        };
        Ok([self.number(x, at)?, self.number(y, at)?, self.number(z, at)?])
    }

    pub fn outline(&mut self, text: &str, at: Span) -> Result<Vec<[f32; 2]>, Fault> {
        let fields = pairs(text.trim()).map_err(|message| (at, message))?;
        if fields.len() < Outline::FEWEST_POINTS {
            let message = format!("an outline needs at least three points, found {}", fields.len());
            return Err((at, message));
        }
        fields.into_iter().map(|[x, z]| Ok([self.number(x, at)?, self.number(z, at)?])).collect()
    }

    /// The commas of the numbers that were read since the last call.
    pub fn take_commas(&mut self) -> Commas {
        std::mem::take(&mut self.recent)
    }

    /// What the whole file has left ambiguous.
    pub fn finish(self) -> Option<Fault> {
        self.doubt.filter(|_| !self.decimal_commas)
    }

    fn number(&mut self, field: &str, at: Span) -> Result<f32, Fault> {
        let bare = field.strip_suffix(['f', 'F']).unwrap_or(field);
        let parsed = field.parse().or_else(|_| bare.replace(',', ".").replace('−', "-").parse());
        let number: f32 = parsed.map_err(|_| (at, format!("{} is not a number", quote(field))))?;
        if !number.is_finite() {
            return Err((at, format!("{} is not a finite 32-bit number", quote(field))));
        }
        if let Some((whole, fraction)) = bare.trim_start_matches(['+', '-', '−']).split_once(',')
        {
            let could_be_thousands = (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && fraction.len() == 3
                && fraction.bytes().all(|byte| byte.is_ascii_digit());
            let commas = if could_be_thousands { Commas::Ambiguous } else { Commas::Decimal };
            self.recent = self.recent.max(commas);
            if !could_be_thousands {
                self.decimal_commas = true;
            } else if self.doubt.is_none() {
                let (small, large) = (bare.replace(',', "."), bare.replace(',', ""));
                let message =
                    format!("`{field}` could mean {small} or {large}: write one of those");
                self.doubt = Some((at, message));
            }
        }
        Ok(number)
    }
}

/// Splits one point into its numbers. A comma that is left in a field is a decimal mark.
fn split(text: &str) -> Result<Vec<&str>, &'static str> {
    let text = unwrap(text.trim()).trim();
    let text = text.strip_suffix([',', ';']).unwrap_or(text);
    let is_gap = |c: char| c.is_whitespace() || c == ';';
    if text.is_empty() {
        return Ok(Vec::new());
    }
    if text.split([',', ';']).any(|between| between.trim().is_empty()) {
        return Err("a number is missing beside a separator");
    }
    let only_commas = !text.contains(';') && text.split(',').all(|c| !c.trim().contains(is_gap));
    if only_commas && (text.contains('.') || !text.contains(is_gap)) {
        return Ok(text.split(',').map(str::trim).collect());
    }
    let words = text.split(is_gap).map(|word| word.trim_matches(','));
    let fields: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if text.contains('.') && fields.iter().any(|field| field.contains(',')) {
        return Err("with `.` as the decimal mark, a comma between digits is ambiguous here: \
                    use one decimal mark and one kind of separator");
    }
    Ok(fields)
}

/// Takes off one pair of brackets that encloses everything.
fn unwrap(text: &str) -> &str {
    let inner = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find_map(inner).unwrap_or(text)
}

/// Splits an outline into points by the first separator that leaves two numbers in every one.
fn pairs(text: &str) -> Result<Vec<[&str; 2]>, String> {
    fn read<'a>(points: impl Iterator<Item = &'a str>) -> Result<Vec<[&'a str; 2]>, &'a str> {
        let pair = |point: &'a str| {
            let fields = split(point).map_err(|_| point)?;
            fields.try_into().map_err(|_| point)
        };
        points.map(str::trim).filter(|point| !point.is_empty()).map(pair).collect()
    }

    const BRACKETS: [char; 4] = ['(', ')', '[', ']'];
    let text = Some(unwrap(text)).filter(|inner| !inner.contains(BRACKETS)).unwrap_or(text);
    let found = if text.contains(BRACKETS) {
        read(text.split(BRACKETS).filter(|between| !matches!(between.trim(), "," | ";")))
    } else {
        // It is the likeliest separator's complaint that helps the author.
        read(text.split(if text.contains(';') { ";" } else { ", " })).or_else(|bad| {
            let others = read(text.split(", ")).or_else(|_| read(text.split(',')));
            others.or_else(|_| read(text.split_whitespace())).map_err(|_| bad)
        })
    };
    found.map_err(|bad| {
        format!("expected points of two numbers, as in `0 0, 4 0, 4 3`, found {}", quote(bad))
    })
}

/// Text from the file as a message shows it: escaped, and not at any length.
pub(super) fn quote(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(40)];
    format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "..." } else { "" })
}
