//! Telling which of our formats a file is in, and whether it is ours at all.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ronwood::Error;
use ronwood::map::Map;
use ronwood::tools::{
    Form, Source, Syntax, TASKS_FILE, find_built_in, has_ending, is_test, is_trace, nearest,
};

/// The formats of Ronwood's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// `Tree(...)`.
    Tree,
    /// A `Tree(...)` with declarations and no `root`, for trees to include.
    Part,
    /// `Tasks({...})`.
    Tasks,
    /// `Tests(...)`.
    Tests,
    /// `Scene(...)`.
    Scene,
    /// A level.
    Map,
    /// A recording.
    Trace,
}

const NAMES: [(&str, FileKind); 4] = [
    ("Tree", FileKind::Tree),
    ("Tasks", FileKind::Tasks),
    ("Tests", FileKind::Tests),
    ("Scene", FileKind::Scene),
];

/// Elements that make an XML file a map, wherever they are in it.
const MAP_ELEMENTS: [&str; 6] = ["logic", "rebirth", "waypoint", "track", "floor", "blocked"];

/// How much of an XML file is searched for them.
const SEARCHED_BYTES: usize = 1 << 20;

impl FileKind {
    /// Whether a file in a folder is worth opening.
    pub fn may_be_ours(path: &Path) -> bool {
        [".ron", ".xml", ".tmx"].into_iter().any(|ending| has_ending(path, ending))
    }

    /// For a file that the user named, which must be read as something.
    pub fn of_named(path: &Path) -> Self {
        if has_ending(path, ".xml") || has_ending(path, ".tmx") {
            return Self::Map;
        }
        let by_shape = || Source::read(path).map_or(Self::Tree, |source| tree_or_part(&source));
        Self::of(path).unwrap_or_else(by_shape)
    }

    /// `None` only if the file is clearly something else, so that a damaged one is never missed.
    pub fn of(path: &Path) -> Option<Self> {
        Self::by_name(path).or_else(|| {
            if has_ending(path, ".xml") {
                let mut head = Vec::new();
                let read = File::open(path)
                    .and_then(|file| file.take(SEARCHED_BYTES as u64).read_to_end(&mut head));
                (read.is_err() || may_be_map(&head)).then_some(Self::Map)
            } else if has_ending(path, ".tmx") {
                if path.is_file() { of_tiled(Map::load(path)) } else { Some(Self::Map) }
            } else if !path.is_file() {
                // A pipe can be read only once, and that is for the loader to do.
                Some(Self::Tree)
            } else {
                Source::read(path).map_or(Some(Self::Tree), |source| of_ron(&source))
            }
        })
    }

    /// As [`FileKind::of`], for a file whose contents are at hand.
    pub fn of_contents(path: &Path, contents: &[u8]) -> Option<Self> {
        // Tiled's templates and tilesets are checked through the maps that use them.
        if has_ending(path, ".tx") || has_ending(path, ".tsx") {
            return None;
        }
        Self::by_name(path).or_else(|| match has_ending(path, ".xml") {
            true => may_be_map(contents).then_some(Self::Map),
            false if has_ending(path, ".tmx") => of_tiled(Map::from_bytes(path, contents)),
            false => Source::decode_ron(path, Ok(contents.into()))
                .map_or(Some(Self::Tree), |text| of_ron(&Source::new(path, &text))),
        })
    }

    fn by_name(path: &Path) -> Option<Self> {
        if is_trace(path) {
            Some(Self::Trace)
        } else if is_test(path) {
            Some(Self::Tests)
        } else {
            path.file_name().is_some_and(|name| name == TASKS_FILE).then_some(Self::Tasks)
        }
    }
}

/// A game's Tiled maps with nothing marked, such as its menus, are not ours. Nor are its
/// translation memories, which also end in `.tmx`.
fn of_tiled(loaded: Result<Map, Error>) -> Option<FileKind> {
    (!loaded.is_err_and(|error| Map::is_unmarked(&error))).then_some(FileKind::Map)
}

fn of_ron(source: &Source) -> Option<FileKind> {
    format_of(source).map(|kind| if kind == FileKind::Tree { tree_or_part(source) } else { kind })
}

fn tree_or_part(source: &Source) -> FileKind {
    const DECLARATIONS: [&str; 5] = ["blackboard", "shared", "events", "branches", "include"];
    let file = Syntax::parse(source);
    let has = |field: &str| match &file {
        Ok(file) => file.field(field).is_some(),
        // In half-typed text, the word outside a comment is all there is to go by.
        Err(_) => {
            source.text().lines().any(|it| it.split("//").take(1).any(|it| it.contains(field)))
        }
    };
    let is_part = !has("root") && !has("params") && DECLARATIONS.into_iter().any(has);
    if is_part { FileKind::Part } else { FileKind::Tree }
}

/// A part counts as a tree here.
fn format_of(source: &Source) -> Option<FileKind> {
    let named = |name: &str| NAMES.iter().find(|known| known.0 == name).map(|known| known.1);
    let like = |name: &str| named(nearest(name, NAMES.map(|known| known.0))?);
    let opening = opening(source.text());
    let name = leading_name(opening);
    if let Some(kind) = named(name) {
        return Some(kind);
    }
    if find_built_in(name).is_some() {
        return Some(FileKind::Tree);
    }
    let Ok(file) = Syntax::parse(source) else {
        let is_unnamed = !opening[name.len()..].trim_start().starts_with('(') || name.is_empty();
        return match opening.chars().next() {
            // `<<` begins the marker of a merge conflict.
            Some('<') if !opening.starts_with("<<") => Some(FileKind::Map),
            Some('[' | '{') => None,
            _ if is_unnamed && opening.contains("actors") => Some(FileKind::Scene),
            _ => like(name).or(is_unnamed.then_some(FileKind::Tree)),
        };
    };
    let has = |field| file.field(field).is_some();
    if has("blackboard") || file.field("root").is_some_and(|root| root.name().is_some()) {
        Some(FileKind::Tree)
    } else if ["cases", "inputs", "properties"].into_iter().any(has) && has("tree") {
        Some(FileKind::Tests)
    } else if has("map") && (has("actors") || has("mode")) {
        Some(FileKind::Scene)
    } else if has_shape_of_tasks(&file) && opening.contains("Task(") {
        Some(FileKind::Tasks)
    } else {
        like(name)
    }
}

/// `Tasks(...)`, `(tasks: ...)` or `({...})`.
fn has_shape_of_tasks(file: &Syntax) -> bool {
    const OTHERS: [&str; 6] = ["cases", "root", "branches", "params", "actors", "mode"];
    let has = |field: &str| file.field(field).is_some();
    match (file.name(), file.positional()) {
        (Some(name), _) => name == "Tasks",
        (None, Some([only])) => matches!(only.form, Form::Map(_)),
        (None, _) => has("tasks") && !OTHERS.into_iter().any(has),
    }
}

/// The name that the file's value begins with. It may be empty.
pub(crate) fn leading_name(text: &str) -> &str {
    opening(text).split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Whether a file that begins with `name` is ours, whatever follows.
pub(crate) fn is_our_name(name: &str) -> bool {
    nearest(name, NAMES.map(|known| known.0)).is_some() || find_built_in(name).is_some()
}

/// Whether `name` is exactly that of one of our formats.
pub(crate) fn is_format_name(name: &str) -> bool {
    NAMES.iter().any(|known| known.0 == name)
}

/// Whether a file's value has fields, and none is like one that marks a file or a node of ours.
pub(crate) fn has_other_fields(file: &Syntax) -> bool {
    const OURS: &str = "root blackboard shared events branches params include child children \
                        tree cases inputs properties tasks actors map mode seconds script";
    let is_ours = |field: &str| OURS.split(' ').any(|ours| nearest(field, [ours]).is_some());
    !file.fields().is_empty() && !file.fields().iter().any(|(field, _)| is_ours(&field.text))
}

/// Whether damaged text has one of the fields that mark a tree or a scene.
pub(crate) fn has_our_field(text: &str) -> bool {
    let names_node = |(at, field): (usize, &str)| {
        find_built_in(leading_name(&text[at + field.len()..])).is_some()
    };
    text.contains("blackboard:")
        || text.contains("actors:") && (text.contains("Bot(") || text.contains("Player("))
        || text.match_indices("root:").take(16).any(names_node)
}

/// Whether XML has got as far as an element.
pub(crate) fn has_element(contents: &[u8]) -> bool {
    let bytes = || contents.iter().filter(|&&byte| byte != 0);
    bytes().zip(bytes().skip(1)).any(|(&open, next)| open == b'<' && next.is_ascii_alphabetic())
}

/// The text from its first value on.
fn opening(text: &str) -> &str {
    let mut text = text.trim_start_matches('\u{feff}');
    loop {
        text = text.trim_start();
        let skipped = [("//", "\n"), ("/*", "*/"), ("#!", "]")];
        let Some((_, end)) = skipped.iter().find(|(start, _)| text.starts_with(start)) else {
            return text;
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

fn may_be_map(contents: &[u8]) -> bool {
    // Our names are ASCII, which without its zero bytes is the same in every encoding we read.
    let bytes: Vec<_> =
        contents.iter().copied().take(SEARCHED_BYTES).filter(|&byte| byte != 0).collect();
    let text = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
    let tags = text.split('<').skip(1).filter(|tag| tag.starts_with(char::is_alphabetic));
    let mut tags = tags.map(|tag| tag.split('>').next().unwrap_or_default()).peekable();
    tags.peek().is_none() || tags.any(is_map_element)
}

/// Other formats have a `track` or a `floor` too, so those count only with what ours would hold.
fn is_map_element(tag: &str) -> bool {
    let name = tag.split(|c: char| c.is_whitespace() || c == '/').next().unwrap_or_default();
    match nearest(name.rsplit(':').next().unwrap_or(name), MAP_ELEMENTS) {
        Some("logic") => name.ends_with("logic"),
        Some("floor" | "blocked") => tag.contains("points"),
        Some("rebirth" | "waypoint") => !name.ends_with('s') || tag.contains("pos"),
        _ => false,
    }
}
