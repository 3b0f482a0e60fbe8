//! "Did you mean ...?"

/// Bounds on the work for one suggestion, so that a file full of mistakes still loads quickly.
const LONGEST_NAME: usize = 64;
const MOST_CANDIDATES: usize = 1000;

/// With more, the difference is a word and not a misspelling: `StopAnimation` and `PlayAnimation`.
const MOST_EDITS: usize = 2;

/// The candidate that `name` is most likely a misspelling of, ignoring letter case. There is none if two
/// are equally likely.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).min(MOST_EDITS);
    let near: Vec<_> = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed * char::MAX_LEN_UTF8)
        .filter_map(|candidate| Some((edits(&name, &candidate.to_lowercase())?, candidate)))
        .filter(|&(edits, _)| edits <= allowed)
        .collect();
    let &(least, best) = near.iter().min()?;
    let is_rival = |&(edits, other): &(usize, &str)| edits == least && other != best;
    (least == 0 || !near.iter().any(is_rival)).then_some(best)
}

/// A wrong first letter counts twice, since it mostly makes another word: `sin` and `min`. Another
/// number is no misspelling at all: `vec2` and `vec3`.
fn edits(name: &str, candidate: &str) -> Option<usize> {
    let [written, wanted] = [name, candidate].map(|it| it.chars().filter(char::is_ascii_digit));
    let has_other_number = written.clone().next().is_some() && written.ne(wanted);
    let first = usize::from(name.chars().next() != candidate.chars().next());
    (!has_other_number).then(|| strsim::osa_distance(name, candidate) + first)
}
