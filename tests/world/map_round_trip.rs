//! Random maps in random spellings, edited at random. What is saved loads as the edited map, and
//! is well-formed to an independent, namespace-aware reader.

use std::collections::BTreeMap;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use ronwood::map::Map;

const NAMES: [&str; 5] = ["default", "wall", "R&D", "'é\"", " <b> "];

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn point<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.pick(&[0.0, -0.0, 1.0, -7.0, 1.25, 0.1, 1e-30, f32::MAX]))
    }
}

/// Writes a well-formed map. Each element that is not a map's own has a number, `n`.
struct Author<'a> {
    dice: &'a mut Dice,
    text: String,
    line_ends: &'static [&'static str],
    uses_commas: bool,
    unused_names: Vec<&'static str>,
}

impl Author<'_> {
    fn document(dice: &mut Dice) -> String {
        let line_ends = dice.pick(&[&["\n"][..], &["\r\n"], &["\r"], &["\n", "\r\n", "\r"], &[""]]);
        let text = dice.pick(&["", "\u{feff}"]).to_owned()
            + dice.pick(&["", "<?xml version='1.0'?>", "<?xml version='1.0' encoding='utf-8'?>"]);
        let (uses_commas, unused_names) = (dice.below(2) == 0, NAMES[1..].to_vec());
        let mut author = Author { dice, text, line_ends, uses_commas, unused_names };
        let root = author.dice.pick(&["Logic", "m:Logic"]);
        author.text += &format!("<{root} xmlns:m='urn:m'>");
        author.children(0, false, false);
        let clear = if uses_commas { "0,5" } else { "0.5" };
        author.text += &format!("<Rebirth pos='{clear} 0 0'/></{root}>");
        author.gap();
        author.text
    }

    fn gap(&mut self) {
        self.text += self.dice.pick(&["", "", "", " ", " <!-- <Track> -->", "<?tool x?>"]);
        if self.dice.below(4) > 0 {
            self.text += self.dice.pick(self.line_ends);
            self.text += self.dice.pick(&["", "  ", "\t"]);
        }
    }

    /// `has_ed` is whether the prefix `ed` is declared.
    fn children(&mut self, depth: usize, has_ed: bool, in_track: bool) {
        for _ in 0..self.dice.below(8 - 2 * depth) {
            self.gap();
            self.text += self.dice.pick(&["", "", "", "", "]]", "&amp;", "<![CDATA[<Floor>]]>"]);
            self.element(depth, has_ed, in_track);
            self.text += self.dice.pick(&["", "", "", ">"]);
        }
        self.gap();
    }

    fn element(&mut self, depth: usize, has_ed: bool, in_track: bool) {
        let mut attributes = String::new();
        let declares = self.dice.below(3) == 0;
        if declares {
            attributes += &format!(" xmlns:ed='urn:ed{}'", self.dice.below(3));
        }
        attributes += self.dice.pick(&["", "", "", " xmlns='urn:plain'", " xmlns=\"\""]);
        let has_ed = has_ed || declares;
        let prefix = self.dice.pick(&["", "", "m:", if has_ed { "ed:" } else { "" }]);
        if has_ed && self.dice.below(2) == 0 {
            attributes += " ed:id='7'";
        }
        let kinds = ["Rebirth", "Waypoint", "WAYPOINT", "floor", "Blocked", "Track", "Track", "G"];
        let mut kind = self.dice.pick(&kinds);
        if kind == "Track" && (in_track || self.unused_names.is_empty()) {
            kind = "G";
        }
        attributes += self.dice.pick(self.line_ends);
        attributes += &match kind {
            "G" => format!(" n='{}'", self.text.len()),
            "Track" => {
                let name = self.unused_names.swap_remove(self.dice.below(self.unused_names.len()));
                let name = name.replace('&', "&amp;").replace('<', "&#60;").replace('"', "&quot;");
                format!(" name=\"{name}\"")
            }
            "floor" | "Blocked" => {
                let points = [(); 3].map(|()| format!("{} {}", self.number(), self.number()));
                format!(" points='{}'", points.join("; "))
            }
            _ => self.position(),
        };
        self.text += &format!("<{prefix}{kind}{attributes}");
        if self.dice.below(4) == 0 {
            self.text += self.dice.pick(&["/>", " />"]);
            return;
        }
        self.text += ">";
        if matches!(kind, "G" | "Track") && depth < 3 {
            self.children(depth + 1, has_ed, in_track || kind == "Track");
        } else if has_ed {
            self.text += &format!("<ed:Inner n='{}'><Plain/></ed:Inner>", self.text.len());
        }
        self.text += &format!("</{prefix}{kind}>");
    }

    fn position(&mut self) -> String {
        let [x, y, z] = [(); 3].map(|()| self.number());
        match self.dice.below(4) {
            0 => format!(" pos='{x} {y} {z}'"),
            1 => format!(" POS=\"({x}; {y}; {z})\""),
            2 => format!(" z='{z}' x='{x}' m:y='{y}'"),
            _ => format!(" pos='{x};{y};{z}' x='{x}'"),
        }
    }

    fn number(&mut self) -> String {
        let number = match self.dice.below(40) {
            0 => "0.25",
            _ => self.dice.pick(&["0", "3", "-12", "4f", "1.250", "-17.125", "2e1"]),
        };
        if self.uses_commas { number.replace('.', ",") } else { number.into() }
    }
}

/// What a map holds, in plain lists.
#[derive(Debug, PartialEq)]
struct Lists {
    rebirths: Vec<[f32; 3]>,
    tracks: Vec<(String, Vec<[f32; 3]>)>,
    outlines: [Vec<Vec<[f32; 2]>>; 2],
}

impl Lists {
    fn of(map: &Map) -> Self {
        let tracks = map.tracks().iter().map(|it| (it.name().into(), it.waypoints().into()));
        let outlines = [map.floors(), map.blocked()]
            .map(|list| list.iter().map(|outline| outline.points().into()).collect());
        Self { rebirths: map.rebirths().into(), tracks: tracks.collect(), outlines }
    }
}

/// Makes one edit to both.
fn edit(dice: &mut Dice, map: &mut Map, lists: &mut Lists) {
    let (point, corners) = (dice.point(), [dice.point(), dice.point(), dice.point()]);
    let (choice, seed) = (dice.below(16), dice.below(1000));
    let within = |len: usize| (len > 0).then(|| seed % len);
    let name = NAMES[dice.below(NAMES.len() + 2).saturating_sub(2)];
    let [floors, blocked] = &mut lists.outlines;
    match (choice, lists.tracks.iter().position(|(other, _)| other == name)) {
        (0, _) => lists.rebirths.insert(map.add_rebirth(point).unwrap(), point),
        (1, _) if let Some(id) = within(lists.rebirths.len()) => {
            map.set_rebirth(id, point).unwrap();
            lists.rebirths[id] = point;
        }
        (2 | 3, _) if let Some(id) = within(lists.rebirths.len()) => {
            assert_eq!(map.remove_rebirth(id), Some(lists.rebirths.remove(id)));
        }
        (4, _) => floors.insert(map.add_floor(&corners).unwrap(), corners.into()),
        (5, _) => blocked.insert(map.add_blocked(&corners).unwrap(), corners.into()),
        (6, _) if let Some(id) = within(floors.len()) => {
            assert_eq!(map.remove_floor(id).unwrap().points(), floors.remove(id));
        }
        (7, _) if let Some(id) = within(blocked.len()) => {
            assert_eq!(map.remove_blocked(id).unwrap().points(), blocked.remove(id));
        }
        (_, None) => lists.tracks.push((map.add_track(name).unwrap().name().into(), Vec::new())),
        (8 | 9, Some(id)) => assert!(map.remove_track(&lists.tracks.remove(id).0)),
        (_, Some(id)) => {
            let (mut track, waypoints) = (map.track_mut(name).unwrap(), &mut lists.tracks[id].1);
            match (choice, within(waypoints.len())) {
                (10, _) | (_, None) => waypoints.insert(track.add(point).unwrap(), point),
                (11, Some(id)) => {
                    track.insert(id, point).unwrap();
                    waypoints.insert(id, point);
                }
                (12, Some(id)) => {
                    track.set(id, point).unwrap();
                    waypoints[id] = point;
                }
                (13, Some(id)) => assert_eq!(track.remove(id), Some(waypoints.remove(id))),
                _ => assert_eq!(track.remove(0), Some(waypoints.remove(0))),
            }
        }
    }
}

/// For each numbered element, the namespaces of it, its attributes and its first child.
fn namespaces(text: &str) -> BTreeMap<String, Vec<String>> {
    let document = roxmltree::Document::parse(text).unwrap_or_else(|why| panic!("{why}\n{text}"));
    let numbered = document.descendants().filter_map(|node| {
        let number = format!("{} {}", node.tag_name().name(), node.attribute("n")?);
        let plain = node.children().filter(|child| child.tag_name().name() == "Plain");
        let elements = plain.chain([node]).map(|element| element.tag_name().namespace());
        let all = elements.chain(node.attributes().map(|attribute| attribute.namespace()));
        Some((number, all.map(|namespace| namespace.unwrap_or("").to_owned()).collect()))
    });
    numbered.collect()
}

#[test]
fn any_edits_to_any_map_save_as_well_formed_xml_that_loads_as_the_edited_map() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..400 {
        let mut dice = Dice(Pcg32::new(seed, 1));
        let text = Author::document(&mut dice);
        let bytes = match seed % 4 {
            0 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.clone().into_bytes(),
        };
        let mut map = Map::from_bytes("a.xml", &bytes).unwrap_or_else(|why| panic!("{why}"));
        assert_eq!(map.to_string(), text, "seed {seed}");
        let (mut lists, before) = (Lists::of(&map), namespaces(&text));
        for _ in 0..4 {
            (0..5).for_each(|_| edit(&mut dice, &mut map, &mut lists));
            if map == Map::new() {
                continue;
            }
            let saved = map.to_string();
            let story = format!("seed {seed}:\n{text}\nwas saved as\n{saved}");
            let loaded = Map::parse(&saved).unwrap_or_else(|why| panic!("{why}\n{story}"));
            assert_eq!((&Lists::of(&map), &Lists::of(&loaded)), (&lists, &lists), "{story}");

            // An `Inner` goes when its point is removed.
            let (after, mut expected) = (namespaces(&saved), before.clone());
            expected.retain(|name, _| name.starts_with('G') || after.contains_key(name));
            assert_eq!(after, expected, "{story}");
            assert_eq!(saved.matches("<!--").count(), text.matches("<!--").count(), "{story}");
            assert_eq!(saved.starts_with('\u{feff}'), text.starts_with('\u{feff}'), "{story}");
            let has_lf = |text: &str| text.replace("\r\n", "").contains('\n');
            assert!(has_lf(&text) || !text.contains('\r') || !has_lf(&saved), "{story}");
        }
        // Saving waits for the disk.
        if seed % 40 == 0 && map != Map::new() {
            let path = folder.path().join("a.xml");
            map.save(&path).unwrap();
            assert_eq!(Lists::of(&Map::load(&path).unwrap()), lists, "seed {seed}");
        }
    }
}
