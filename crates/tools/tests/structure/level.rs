//! The shapes of a map, and their edits.

use ronwood::map::Map;
use ronwood_tools::structure::level::{self, Change};
use serde_json::{Value, json};

use crate::samples::{Dice, cases};

const MAP: &str = "\u{feff}<?xml version='1.0' encoding='windows-1252'?>\r
<Logic>\r
  <!-- café -->\r
  <Floor name='hall' points='0,0 9,0 9,9'/>\r
  <Track NAME='a' speed='2'>\r
    <Waypoint x='1.50' y='0' z='0.1' wait='3'/>\r
    <Waypoint pos='2 0 2'/> <!-- gate -->\r
  </Track>\r
  <Prop/>\r
  <Rebirth pos='(1, 0, 1)' team='red'/>\r
</Logic>\r\n";

fn apply(text: &str, changes: Value) -> Result<String, String> {
    level::apply(text, &serde_json::from_value::<Vec<Change>>(changes).unwrap())
}

fn shapes(text: &str) -> Vec<level::Shape> {
    level::shapes(&Map::parse(text).unwrap(), text)
}

#[test]
fn a_shape_has_its_name_its_numbers_as_written_and_its_tags() {
    let all = shapes(MAP);
    assert_eq!(all.iter().map(|shape| &*shape.name).collect::<Vec<_>>(), ["hall", "a", ""]);
    assert_eq!(all[1].points, [[1.5, 0.0, 0.1], [2.0, 0.0, 2.0]]);
    assert_eq!(all[2].properties, [("team".into(), "red".into())]);
    let [start, end] = all[1].ranges[1];
    assert_eq!(&MAP[start..end], "<Waypoint pos='2 0 2'/>");
}

#[test]
fn an_edit_changes_only_its_own_text() {
    assert_eq!(apply(MAP, json!([])).unwrap(), MAP);
    for (change, old, new) in [
        (
            json!({"op": "move", "kind": "rebirth", "id": 0, "at": 0, "points": [[2.5, 0, 1]]}),
            "(1, 0, 1)",
            "2.5 0 1",
        ),
        (
            json!({"op": "move", "kind": "track", "id": 0, "at": 0, "points": [[1.5, 0, 0.1], [3, 0, 2]]}),
            "2 0 2",
            "3 0 2",
        ),
        (
            json!({"op": "insert_point", "kind": "floor", "id": 0, "at": 3, "point": [0, 0, 9]}),
            "0,0 9,0 9,9",
            "0 0, 9 0, 9 9, 0 9",
        ),
        (
            json!({"op": "remove_point", "kind": "track", "id": 0, "at": 0}),
            "    <Waypoint x='1.50' y='0' z='0.1' wait='3'/>\r\n",
            "",
        ),
        (json!({"op": "rename", "id": 0, "name": "b'/><"}), "'a'", "'b&apos;/&gt;&lt;'"),
        (
            json!({"op": "add", "kind": "rebirth", "points": [[4, 0, 4]]}),
            "</Logic>",
            "  <Rebirth pos=\"4 0 4\"/>\r\n</Logic>",
        ),
    ] {
        assert_eq!(apply(MAP, json!([change])).unwrap(), MAP.replace(old, new));
    }
}

#[test]
fn a_track_without_a_name_or_a_tag_can_be_given_one() {
    let rename = json!([{"op": "rename", "id": 0, "name": "b"}]);
    assert_eq!(apply("<L><Track/></L>", rename.clone()).unwrap(), "<L><Track name=\"b\"/></L>");
    let renamed = apply("<L>\n  <Waypoint pos='1 0 1' wait='3'/>\n</L>", rename).unwrap();
    let track = "<Track name=\"b\">\n    <Waypoint pos=\"1 0 1\" wait=\"3\"/>\n  </Track>";
    assert_eq!(renamed, format!("<L>\n  {track}\n</L>"));
}

#[test]
fn an_edit_that_would_not_load_is_refused() {
    let remove = |kind| json!({"op": "remove", "kind": kind, "id": 0});
    for (changes, cause) in [
        (json!([remove("floor"), remove("track"), remove("rebirth")]), "cannot be empty"),
        (json!([remove("blocked")]), "no longer"),
        (json!([{"op": "remove_point", "kind": "floor", "id": 0, "at": 0}]), "three points"),
        (
            json!([{"op": "move", "kind": "rebirth", "id": 0, "at": 0, "points": [[1e60, 0, 0]]}]),
            "not finite",
        ),
        (
            json!([{"op": "move", "kind": "track", "id": 0, "at": usize::MAX, "points": [[0, 0, 0]]}]),
            "no longer",
        ),
        (
            json!([{"op": "add", "kind": "track", "name": "b", "points": []}, {"op": "rename", "id": 0, "name": "b"}]),
            "already",
        ),
        (json!([{"op": "rename", "id": 0, "name": ""}]), "empty"),
    ] {
        let error = apply(MAP, changes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(apply("<Logic>", json!([])).unwrap_err().contains("mend"));
}

#[test]
fn random_edits_keep_all_that_is_not_a_shape() {
    let mut made = 0;
    for seed in 0..cases(40) {
        let (dice, mut text) = (&mut Dice::new(seed), MAP.to_owned());
        for _ in 0..30 {
            let kind = ["rebirth", "track", "floor", "blocked"][dice.below(4)];
            let (id, at, name) = (dice.below(2), dice.below(3), format!("t{}", dice.below(9)));
            let mut point = || [dice.below(99) as f64 / 10.0, 0.0, dice.below(9) as f64];
            let points: Vec<_> =
                (0..if kind == "rebirth" { 1 } else { 3 }).map(|_| point()).collect();
            let change = match dice.below(6) {
                0 => json!({"op": "add", "kind": kind, "name": name, "points": points}),
                1 => json!({"op": "remove", "kind": kind, "id": id}),
                2 => json!({"op": "move", "kind": kind, "id": id, "at": at, "points": [points[0]]}),
                3 => {
                    json!({"op": "insert_point", "kind": kind, "id": id, "at": at, "point": points[0]})
                }
                4 => json!({"op": "remove_point", "kind": kind, "id": id, "at": at}),
                _ => json!({"op": "rename", "id": id, "name": name}),
            };
            let Ok(new) = apply(&text, json!([change])) else { continue };
            for kept in
                ["\u{feff}<?xml version='1.0' encoding='windows-1252'?>", "café", "gate", "<Prop/>"]
            {
                assert!(new.contains(kept), "seed {seed}: {change} lost {kept}");
            }
            assert!(!new.replace("\r\n", "").contains('\n'), "seed {seed}: {new:?}");
            if matches!(change["op"].as_str(), Some("move" | "insert_point")) {
                let of_kind =
                    shapes(&new).into_iter().filter(|shape| json!(shape.kind) == kind).nth(id);
                assert_eq!(of_kind.unwrap().points[at], points[0], "seed {seed}: {change}");
            }
            (text, made) = (new, made + 1);
        }
    }
    assert!(made > cases(40) * 8, "only {made} edits were made");
}
