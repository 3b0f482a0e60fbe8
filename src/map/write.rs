//! From a map to text: the loaded text, patched where the map has been edited.

use quick_xml::escape::escape;

use super::lines::LineEnds;
use super::list::Filler;
use super::namespaces::{self, Declarations};
use super::numbers::{Commas, quote};
use super::patch::{Patch, STEP};
use super::placed::{Element, Origin, Placed};
use super::read::ElementKind;
use super::tag::{KnownAttribute, NAMES, XmlTag};
use super::track::Written;
use super::{Map, Outline, Properties, Track};
use crate::source::Span;

/// The text, and the name of a property that had to be left out of it, if there is one.
pub(super) fn write(map: &Map) -> (String, Option<String>) {
    if map.is_from_tiled {
        return write(&unplaced(map));
    }
    let text = map.source.text();
    let mut writer = MapWriter {
        text,
        patch: Patch::new(text),
        left_out: None,
        prefix: XmlTag::at(text, map.root.open).prefix(),
        keeps_decimal_comma: map.rebirths.keeps_decimal_comma()
            || map.floors.keeps_decimal_comma()
            || map.blocked.keeps_decimal_comma()
            || map.tracks.iter().any(|track| track.contents.waypoints.keeps_decimal_comma()),
    };
    let mut lines = writer.list(ElementKind::Rebirth, &map.rebirths);
    for track in &map.removed_tracks {
        writer.remove_track(track);
    }
    for (id, track) in map.tracks.iter().enumerate() {
        match track.contents.written {
            Written::Nowhere => lines.extend(writer.new_track(track)),
            Written::As(element) => {
                let waypoints = writer.list(ElementKind::Waypoint, &track.contents.waypoints);
                writer.patch.append(element, &waypoints);
            }
            Written::Loose { first } => writer.loose_track(track, first, map.tracks.get(id + 1)),
        }
    }
    lines.extend(writer.list(ElementKind::Floor, &map.floors));
    lines.extend(writer.list(ElementKind::Blocked, &map.blocked));
    let mut patch = writer.patch;
    patch.append(map.root, &lines);
    if let Some(label) = map.encoding.filter(|&at| !text[at.range()].eq_ignore_ascii_case("utf-8"))
        && !(map.was_utf8 && patch.is_empty())
    {
        patch.replace(label, "UTF-8".into());
    }
    (patch.apply((0..text.len()).into(), &map.line_ends), writer.left_out)
}

/// An empty map to which all of `map` has been added.
fn unplaced(map: &Map) -> Map {
    let mut copy = Map::new();
    copy.rebirths = map.rebirths.unplaced();
    (copy.floors, copy.blocked) = (map.floors.unplaced(), map.blocked.unplaced());
    for track in map.tracks() {
        let id = copy.push_track(track.name(), Written::Nowhere);
        copy.tracks[id].contents.waypoints = track.contents.waypoints.unplaced();
        copy.tracks[id].contents.properties = track.contents.properties.clone();
    }
    copy
}

/// Whether a property would load again as it is, from an attribute.
fn fits_attribute(name: &str, value: &str) -> bool {
    let is_name = name.starts_with(|c| unicode_ident::is_xid_start(c) || c == '_')
        && name.chars().all(|c| unicode_ident::is_xid_continue(c) || matches!(c, '-' | '.'));
    // Only a track's `name` is ours, and that is never a property.
    let is_ours = name != "name" && NAMES.iter().any(|ours| ours.eq_ignore_ascii_case(name));
    let is_foreign = |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}');
    is_name && !is_ours && name != "xmlns" && !value.contains(is_foreign)
}

/// What a list holds: something that one attribute can say.
trait MapEntry: Filler {
    const ATTRIBUTE: &str;

    fn text(&self) -> String;

    /// New values for all the attributes that the entry was read from.
    fn values(&self, known: KnownAttribute<'_>) -> Vec<(Span, String)>;
}

impl MapEntry for [f32; 3] {
    const ATTRIBUTE: &str = "pos";

    fn text(&self) -> String {
        let [x, y, z] = self;
        format!("{x} {y} {z}")
    }

    fn values(&self, known: KnownAttribute<'_>) -> Vec<(Span, String)> {
        let axes = known.xyz.into_iter().zip(self);
        let axes = axes.filter_map(|(axis, number)| Some((axis?.value, number.to_string())));
        axes.chain(known.pos.map(|pos| (pos.value, self.text()))).collect()
    }
}

impl MapEntry for Outline {
    const ATTRIBUTE: &str = "points";

    fn text(&self) -> String {
        let points: Vec<_> = self.points.iter().map(|[x, z]| format!("{x} {z}")).collect();
        points.join(", ")
    }

    fn values(&self, known: KnownAttribute<'_>) -> Vec<(Span, String)> {
        Vec::from_iter(known.points.map(|points| (points.value, self.text())))
    }
}

struct MapWriter<'a> {
    text: &'a str,
    patch: Patch<'a>,
    /// The root's namespace prefix, which new elements take too.
    prefix: &'a str,
    /// Without one, a number such as `1,250` does not load, and has to be written anew.
    keeps_decimal_comma: bool,
    left_out: Option<String>,
}

impl MapWriter<'_> {
    /// Patches the entries that were loaded, and puts new ones beside them. If none that was
    /// loaded is left, returns the lines of the new ones for the caller to place.
    fn list<T: MapEntry>(&mut self, kind: ElementKind, list: &Placed<T>) -> Vec<String> {
        list.removed().iter().for_each(|element| self.patch.remove(element.whole()));
        self.entries(kind, list.entries(), None)
    }

    /// New entries at the start go after `last`, if there is one.
    fn entries<'e, T: MapEntry + 'e>(
        &mut self,
        kind: ElementKind,
        entries: impl Iterator<Item = (&'e T, Option<Origin>, &'e Properties)>,
        mut last: Option<Element>,
    ) -> Vec<String> {
        let mut waiting = Vec::new();
        for (value, origin, properties) in entries {
            let Some(origin) = origin else {
                waiting.push(self.line(kind, value, properties));
                continue;
            };
            self.update(value, origin);
            match last.replace(origin.element) {
                Some(previous) => self.patch.after(previous, &waiting),
                None => self.patch.before(origin.element, &waiting),
            }
            waiting.clear();
        }
        if let Some(last) = last {
            self.patch.after(last, &std::mem::take(&mut waiting));
        }
        waiting
    }

    fn line<T: MapEntry>(&mut self, kind: ElementKind, value: &T, own: &Properties) -> String {
        let own = self.attributes(own);
        format!(r#"<{}{} {}="{}"{own}/>"#, self.prefix, kind.name(), T::ATTRIBUTE, value.text())
    }

    fn attributes(&mut self, properties: &Properties) -> String {
        let mut text = String::new();
        for (name, value) in properties.iter() {
            if fits_attribute(name, value) {
                // A reader takes these for spaces unless they are references.
                let value = escape(value).replace('\n', "&#10;").replace('\r', "&#13;");
                text += &format!(r#" {name}="{}""#, value.replace('\t', "&#9;"));
            } else {
                self.left_out.get_or_insert_with(|| quote(name));
            }
        }
        text
    }

    /// Writes an entry's numbers anew, unless they still read as its value.
    fn update<T: MapEntry>(&mut self, value: &T, Origin { element, commas, edited }: Origin) {
        if (edited || commas == Commas::Ambiguous && !self.keeps_decimal_comma)
            && let Ok(known) = XmlTag::at(self.text, element.open).known()
        {
            value.values(known).into_iter().for_each(|(at, new)| self.patch.replace(at, new));
        }
    }

    fn new_track(&mut self, track: &Track) -> Vec<String> {
        let (prefix, name) = (self.prefix, escape(track.name()));
        let own = self.attributes(&track.contents.properties);
        let mut lines = vec![format!(r#"<{prefix}Track name="{name}"{own}>"#)];
        for (position, _, own) in track.contents.waypoints.entries() {
            lines.push(format!("{STEP}{}", self.line(ElementKind::Waypoint, position, own)));
        }
        lines.push(format!("</{prefix}Track>"));
        lines
    }

    /// A track's order is that of its first waypoint. If edits have taken away all that came
    /// before the `next` track, the waypoint that is now the first goes where `first` was.
    fn loose_track(&mut self, track: &Track, first: Element, next: Option<&Track>) {
        let waypoints = &track.contents.waypoints;
        let limit = next.and_then(|next| next.contents.written.start()).unwrap_or(u32::MAX);
        if waypoints.kept().next().is_some_and(|kept| kept.open.start < limit) {
            self.list(ElementKind::Waypoint, waypoints);
            return;
        }
        waypoints.removed().iter().for_each(|element| self.patch.remove(element.whole()));
        let mut entries = waypoints.entries().peekable();
        if track.is_empty() {
            let lines = self.new_track(track);
            self.patch.after(first, &lines);
        } else if let Some((position, Some(origin), _)) = entries.next_if(|entry| entry.1.is_some())
        {
            self.patch.remove(origin.element.whole());
            self.patch.after(first, &[self.moved(position, origin, first)]);
        }
        self.entries(ElementKind::Waypoint, entries, Some(first));
    }

    /// A waypoint's text for a place beside `sibling`.
    fn moved(&self, position: &[f32; 3], origin: Origin, sibling: Element) -> String {
        let mut writer = MapWriter { patch: Patch::new(self.text), left_out: None, ..*self };
        writer.update(position, origin);
        let around = |element| Declarations::around(self.text, element);
        writer.declare(origin.element, &around(origin.element).lacking_in(&around(sibling)));
        writer.patch.apply(origin.element.whole(), &LineEnds::default())
    }

    /// Leaves whatever else was between the track's tags.
    fn remove_track(&mut self, track: &Track) {
        let waypoints = &track.contents.waypoints;
        for waypoint in waypoints.kept().chain(waypoints.removed().iter().copied()) {
            self.patch.remove(waypoint.whole());
        }
        let Written::As(element) = track.contents.written else { return };
        self.patch.remove(element.open);
        if element.close.start != element.close.end {
            self.patch.remove(element.close);
            let lost = Declarations::on(self.text, element.open);
            for child in namespaces::children(self.text, element) {
                self.declare(child, &lost);
            }
        }
    }

    /// Gives an element those that it needs of the declarations that it no longer inherits.
    fn declare(&mut self, element: Element, lost: &Declarations<'_>) {
        let name = XmlTag::at(self.text, element.open).name_span();
        self.patch.insert(name.end as usize, lost.needed_by(self.text, element));
    }
}
