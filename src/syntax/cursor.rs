//! A look at the text just ahead of ron's parser, which tells neither where it is nor what comes
//! next. The cursor only measures: ron decides what is valid.

/// A place in RON text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The whole text.
    pub text: &'a str,
    /// A byte offset in it.
    pub at: usize,
}

/// RON's own white space, which leaves out the non-breaking kinds.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Outside ASCII this takes in combining marks, and leaves out spaces, quotes and dashes.
pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}')
}

/// Takes in all that RON allows in a name, which is more than an expression does.
pub(super) fn is_in_name(c: char) -> bool {
    is_word(c) || unicode_ident::is_xid_continue(c)
}

impl<'a> Cursor<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past white space and comments, and gives the character there. It stops at a comment
    /// that is never closed.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte.is_ascii_graphic() && byte != b'/' => Some(byte.into()),
            _ => self.peek_past_blanks(),
        }
    }

    fn peek_past_blanks(&mut self) -> Option<char> {
        while self.take_blank() {}
        self.rest().chars().next()
    }

    /// Moves past one comment or one run of white space, if that comes next.
    pub fn take_blank(&mut self) -> bool {
        match self.rest().as_bytes() {
            [b'/', b'/', ..] => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
            [b'/', b'*', ..] if let Some(length) = self.block_comment() => self.at += length,
            _ => return !self.take_while(is_space).is_empty(),
        }
        true
    }

    fn block_comment(&self) -> Option<usize> {
        let bytes = self.rest().as_bytes();
        let (mut at, mut depth) = (2, 1_usize);
        while depth > 0 {
            match bytes.get(at..at + 2)? {
                b"/*" => (at, depth) = (at + 2, depth + 1),
                b"*/" => (at, depth) = (at + 2, depth - 1),
                _ => at += 1,
            }
        }
        Some(at)
    }

    /// Moves past `mark` if it comes next.
    pub(super) fn take(&mut self, mark: char) -> bool {
        let found = self.peek() == Some(mark);
        self.at += if found { mark.len_utf8() } else { 0 };
        found
    }

    pub(super) fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !test(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Moves past an identifier or a number.
    pub fn take_word(&mut self) -> &'a str {
        self.at += if self.rest().starts_with("r#") { 2 } else { 0 };
        self.take_while(|c| is_in_name(c) || matches!(c, '.' | '+' | '-'))
    }

    /// Whether a string, raw or not, comes next.
    pub fn at_string(&self) -> bool {
        let rest = self.rest();
        rest.strip_prefix('r').map_or(rest, |raw| raw.trim_start_matches('#')).starts_with('"')
    }

    /// Whether `b'a'`, `b"a"` or `br"a"` comes next.
    pub(super) fn at_bytes(&self) -> bool {
        let after = Cursor { at: self.at + 1, ..*self };
        self.rest().starts_with('b') && (after.at_string() || after.rest().starts_with('\''))
    }

    /// Moves past a string that ron has accepted.
    pub(super) fn take_string(&mut self) {
        if self.take('r') {
            let end = format!("\"{}", self.take_while(|c| c == '#'));
            self.at += 1;
            self.at += self.rest().find(&end).map_or(0, |at| at + end.len());
            return;
        }
        let bytes = self.text.as_bytes();
        self.at += 1;
        while bytes.get(self.at).is_some_and(|&byte| byte != b'"') {
            self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
        }
        self.at = (self.at + 1).min(bytes.len());
    }

    /// Whether `name:` comes next.
    pub(super) fn at_field(mut self) -> bool {
        self.peek().is_some_and(|c| is_in_name(c) && !c.is_ascii_digit())
            && !self.take_word().is_empty()
            && self.take(':')
    }
}
