//! The game's own attributes in an XML map, and asking a zone about a point.

use ronwood::map::{Item, Map};

/// `name=value` for each property of an item.
pub fn listed(map: &Map, item: Item<'_>) -> Vec<String> {
    map.properties(item).unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect()
}

#[test]
fn every_item_has_the_attributes_that_ronwood_does_not_read() {
    let map = Map::parse(
        r#"<!DOCTYPE L [<!ENTITY boss "Ogre">]><L>
        <Rebirth team="a &amp; b" X="1" y="0" z="2" name="gate" xmlns:ed="urn:ed" ed:id="7"/>
        <Track name="wall" pace="slow"><Waypoint pos="0 0 0" who="&boss;"/></Track>
        <Floor points="0 0, 1 0, 1 1" y="3"/><Blocked points="0 0, 1 0, 1 1"/></L>"#,
    )
    .unwrap();
    assert_eq!(listed(&map, Item::Rebirth(0)), ["ed:id=7", "name=gate", "team=a & b"]);
    assert_eq!(listed(&map, Item::Track("wall")), ["pace=slow"]);
    assert_eq!(listed(&map, Item::Waypoint("wall", 0)), ["who=&boss;"]);
    assert_eq!(listed(&map, Item::Floor(0)), ["y=3"]);
    assert!(listed(&map, Item::Blocked(0)).is_empty());
    let own = map.properties(Item::Rebirth(0)).unwrap();
    assert_eq!(["name", "Name", "X"].map(|name| own.get(name)), [Some("gate"), None, None]);
    for absent in [Item::Rebirth(1), Item::Track("a"), Item::Waypoint("wall", 1), Item::Floor(9)] {
        assert_eq!(map.properties(absent), None);
    }
}

#[test]
fn properties_follow_their_points_through_edits() {
    let text = r#"<L><Waypoint pos="0 0 0" n="0"/><Waypoint pos="1 0 0" n="1"/></L>"#;
    let mut map = Map::parse(text).unwrap();
    let mut track = map.track_mut("default").unwrap();
    track.set(1, [5.0; 3]).unwrap();
    track.insert(1, [6.0; 3]).unwrap();
    track.remove(0);
    for map in [&map, &Map::parse(&map.to_string()).unwrap()] {
        assert_eq!(
            [0, 1].map(|id| listed(map, Item::Waypoint("default", id)).concat()),
            ["", "n=1"]
        );
    }
}

#[test]
fn a_zone_contains_its_inside_and_its_edges_wound_either_way() {
    let mut corners = [[0, 0], [6, 0], [6, 6], [4, 6], [4, 2], [2, 2], [2, 6], [0, 6]];
    for _ in 0..2 {
        corners.reverse();
        let mut map = Map::new();
        map.add_floor(&corners.map(|corner| corner.map(|at| at as f32))).unwrap();
        for (x, z) in (-1..8).flat_map(|x| (-1..8).map(move |z| (x, z))) {
            let expected = (0..=6).contains(&x) && (0..=6).contains(&z) && !(x == 3 && z > 2);
            assert_eq!(map.floors()[0].contains([x as f32, 50.0, z as f32]), expected, "{x} {z}");
        }
        for far in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
            let zone = &map.floors()[0];
            assert!(!zone.contains([far, 0.0, 1.0]) && !zone.contains([1.0, 0.0, far]), "{far}");
        }
    }
}

#[test]
fn a_zone_that_crosses_itself_contains_all_that_it_winds_around() {
    let star = Map::parse(r#"<L><Blocked points="0 10, 6 -8, -9 3, 9 3, -6 -8"/></L>"#).unwrap();
    assert!(star.blocked()[0].contains([0.0; 3]));
    assert!(!star.blocked()[0].contains([0.0, 0.0, -7.0]));
}
