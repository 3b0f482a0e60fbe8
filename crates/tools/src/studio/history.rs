//! Undo and redo, as replacements in a text.

/// The oldest steps are dropped once a history holds this much text.
const MOST_BYTES: usize = 64 << 20;

/// What a change is called, and what it belongs with.
#[derive(Clone, Default)]
pub struct Label {
    /// For the user: "Delete Wait".
    pub text: String,
    /// Changes in a row with the same one are undone as one.
    pub merge: Option<String>,
    /// The same in each file that one edit has changed.
    pub group: Option<u64>,
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

struct Step {
    label: Label,
    at: usize,
    /// How many bytes to take out.
    length: usize,
    text: String,
}

impl Step {
    /// The smallest replacement that turns `from` into `to`.
    fn between(from: &str, to: &str, label: Label) -> Self {
        let same = |a: &mut dyn Iterator<Item = (char, char)>| -> usize {
            a.take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum()
        };
        let at = same(&mut from.chars().zip(to.chars()));
        let tail = same(&mut from[at..].chars().rev().zip(to[at..].chars().rev()));
        Self { label, at, length: from.len() - tail - at, text: to[at..to.len() - tail].into() }
    }

    /// Gives the step that takes it back.
    fn apply(self, text: &mut String) -> Self {
        let range = self.at..self.at + self.length;
        let removed = text[range.clone()].into();
        text.replace_range(range, &self.text);
        Self { length: self.text.len(), text: removed, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl History {
    /// Replaces `text` by `new`.
    pub fn change(&mut self, text: &mut String, new: String, label: Label) {
        let merges = |last: &mut Step| label.merge.is_some() && last.label.merge == label.merge;
        if let Some(last) = self.undo.pop_if(merges) {
            last.apply(text);
        }
        if *text != new {
            self.undo.push(Step::between(&new, text, label));
        }
        *text = new;
        self.redo.clear();
        let mut held = 0;
        let too_old = self.undo.iter().rposition(|step| {
            let is_full = held > MOST_BYTES;
            held += step.text.len();
            is_full
        });
        self.undo.drain(..too_old.map_or(0, |last| last + 1));
    }

    /// Keeps the next change from being merged with the last.
    pub fn seal(&mut self) {
        if let Some(last) = self.undo.last_mut() {
            last.label.merge = None;
        }
    }

    pub fn next(&self, direction: Direction) -> Option<&Label> {
        let steps = match direction {
            Direction::Undo => &self.undo,
            Direction::Redo => &self.redo,
        };
        steps.last().map(|step| &step.label)
    }

    /// Takes one step, and gives the bytes that it has written.
    pub fn step(&mut self, text: &mut String, direction: Direction) -> Option<[usize; 2]> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let back = from.pop()?.apply(text);
        let written = [back.at, back.at + back.length];
        to.push(back);
        self.seal();
        Some(written)
    }
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::*;

    #[test]
    fn random_changes_are_undone_and_redone_byte_for_byte() {
        let mut random = Pcg32::new(1, 0);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let (mut history, mut text) = (History::default(), String::new());
        let mut texts = vec![text.clone()];
        for _ in 0..2000 {
            let new: String =
                (0..below(5)).map(|_| ['a', 'é', 'è', '\r', '😀'][below(5)]).collect();
            history.change(&mut text, new, "".into());
            texts.push(text.clone());
        }
        texts.dedup();
        for expected in texts.iter().rev().skip(1) {
            history.step(&mut text, Direction::Undo).unwrap();
            assert_eq!(&text, expected);
        }
        assert!(history.next(Direction::Undo).is_none());
        for expected in &texts[1..] {
            history.step(&mut text, Direction::Redo).unwrap();
            assert_eq!(&text, expected);
        }
    }

    #[test]
    fn changes_that_merge_are_one_step_until_it_is_sealed() {
        let (mut history, mut text) = (History::default(), String::new());
        let typing = || Label { merge: Some("typing".into()), ..Label::default() };
        history.change(&mut text, "a".into(), typing());
        history.change(&mut text, "ab".into(), typing());
        history.seal();
        history.change(&mut text, "abc".into(), typing());
        for expected in ["ab", ""] {
            history.step(&mut text, Direction::Undo);
            assert_eq!(text, expected);
        }
    }
}
