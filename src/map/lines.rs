//! What a [`Source`](crate::source::Source) drops from a text, and saving puts back: the
//! byte-order mark and each line's own end.

#[derive(Clone, Default)]
pub(super) struct LineEnds {
    mark: String,
    ends: Vec<LineEnd>,
}

#[derive(Clone, Copy)]
enum LineEnd {
    Lf,
    CrLf,
    Cr,
}

impl LineEnds {
    pub fn of(text: &str) -> Self {
        let mark = text[..text.len() - text.trim_start_matches('\u{feff}').len()].to_owned();
        let ends = text.match_indices(['\r', '\n']).filter_map(|(at, found)| match found {
            "\r" if text[at..].starts_with("\r\n") => Some(LineEnd::CrLf),
            "\r" => Some(LineEnd::Cr),
            _ => (!text[..at].ends_with('\r')).then_some(LineEnd::Lf),
        });
        Self { mark, ends: ends.collect() }
    }

    pub fn writer(&self) -> LineWriter<'_> {
        LineWriter { text: self.mark.clone(), ends: &self.ends, line: 0, begun_on: 0 }
    }
}

/// Takes the old text in pieces, with new text between them, all with `\n` line ends. Each line
/// ends like the old line that it begins on, so a new line ends like its neighbour.
pub(super) struct LineWriter<'a> {
    pub text: String,
    ends: &'a [LineEnd],
    /// The line of the old text that has been reached.
    line: usize,
    /// The line of the old text on which the unfinished line began.
    begun_on: usize,
}

impl LineWriter<'_> {
    pub fn keep(&mut self, old: &str) {
        self.write(old, true);
    }

    pub fn skip(&mut self, old: &str) {
        self.line += old.matches('\n').count();
    }

    pub fn add(&mut self, new: &str) {
        self.write(new, false);
    }

    fn write(&mut self, text: &str, is_old: bool) {
        let mut lines = text.split('\n');
        self.text.extend(lines.next());
        for line in lines {
            self.text += match self.ends.get(self.begun_on).or(self.ends.last()) {
                Some(LineEnd::Lf) | None => "\n",
                Some(LineEnd::CrLf) => "\r\n",
                Some(LineEnd::Cr) => "\r",
            };
            self.text += line;
            if is_old {
                self.line += 1;
                self.begun_on = self.line;
            }
        }
    }
}
