//! From a map to text: the loaded text, patched where the map has been edited.

use quick_xml::escape::escape;

use super::lines::LineEnds;
use super::list::Filler;
use super::namespaces::{self, Declarations};
use super::numbers::Commas;
use super::patch::{Patch, STEP};
use super::placed::{Element, Origin, Placed};
use super::read::ElementKind;
use super::tag::{KnownAttribute, XmlTag};
use super::track::Written;
use super::{Map, Outline, Track};
use crate::source::Span;

pub(super) fn write(map: &Map) -> String {
    let text = map.source.text();
    let mut writer = MapWriter {
        text,
        patch: Patch::new(text),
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
    patch.apply((0..text.len()).into(), &map.line_ends)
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
        entries: impl Iterator<Item = (&'e T, Option<Origin>)>,
        mut last: Option<Element>,
    ) -> Vec<String> {
        let mut waiting = Vec::new();
        for (value, origin) in entries {
            let Some(origin) = origin else {
                waiting.push(self.line(kind, value));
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

    fn line<T: MapEntry>(&self, kind: ElementKind, value: &T) -> String {
        format!(r#"<{}{} {}="{}"/>"#, self.prefix, kind.name(), T::ATTRIBUTE, value.text())
    }

    /// Writes an entry's numbers anew, unless they still read as its value.
    fn update<T: MapEntry>(&mut self, value: &T, Origin { element, commas, edited }: Origin) {
        if (edited || commas == Commas::Ambiguous && !self.keeps_decimal_comma)
            && let Ok(known) = XmlTag::at(self.text, element.open).known()
        {
            value.values(known).into_iter().for_each(|(at, new)| self.patch.replace(at, new));
        }
    }

    fn new_track(&self, track: &Track) -> Vec<String> {
        let (prefix, name) = (self.prefix, escape(track.name()));
        let waypoint = |position| format!("{STEP}{}", self.line(ElementKind::Waypoint, position));
        let mut lines = vec![format!(r#"<{prefix}Track name="{name}">"#)];
        lines.extend(track.waypoints().iter().map(waypoint));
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
            self.patch.after(first, &self.new_track(track));
        } else if let Some((position, Some(origin))) = entries.next_if(|entry| entry.1.is_some()) {
            self.patch.remove(origin.element.whole());
            self.patch.after(first, &[self.moved(position, origin, first)]);
        }
        self.entries(ElementKind::Waypoint, entries, Some(first));
    }

    /// A waypoint's text for a place beside `sibling`.
    fn moved(&self, position: &[f32; 3], origin: Origin, sibling: Element) -> String {
        let mut writer = MapWriter { patch: Patch::new(self.text), ..*self };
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
