//! Maps from Tiled.

use std::{fs, io};

use ronwood::map::{Item, Map};
use ronwood::{Error, ErrorKind};

use crate::cost::assert_linear;
use crate::map_properties::listed;

const START: &str = r#"<object type="Rebirth" x="20" y="30"><point/></object>"#;

/// A map with tiles of 10 pixels, whose `body` starts on line 2.
fn tmx(body: &str) -> String {
    format!("<map orientation=\"orthogonal\" tilewidth=\"10\" tileheight=\"10\">\n{body}\n</map>")
}

fn layer(objects: &str) -> String {
    format!(r#"<objectgroup name="things">{objects}</objectgroup>"#)
}

fn objects(objects: &str) -> Result<Map, Error> {
    Map::parse(&tmx(&layer(objects)))
}

fn with_files(body: &str, files: &[(&str, &str)]) -> Result<Map, Error> {
    Map::load_from("maps/a.tmx", |path| match files.iter().find(|file| path == file.0) {
        _ if path == "maps/a.tmx" => Ok(tmx(body).into()),
        Some(file) => Ok(file.1.into()),
        None => Err(io::ErrorKind::NotFound.into()),
    })
}

#[track_caller]
fn assert_refused(result: Result<Map, Error>, expected: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(expected), "{expected:?} is not in {:?}", error.message());
}

fn counts(map: &Map) -> [usize; 4] {
    [map.rebirths().len(), map.tracks().len(), map.floors().len(), map.blocked().len()]
}

#[test]
fn marked_objects_give_the_same_map_as_xml() {
    let map = objects(
        r#"<object class="Rebirth" x="25" y="-30" visible="0"><point/></object>
        <object type="rebirth " x="10" y="10"/>
        <object type="Track" name="forêt" x="10" y="10"><polyline points="0,0  20,0 20,5 0,0"/></object>
        <object type="Track"><polygon points="0,0 10,0 10,10"/></object>
        <object type="Floor" x="10" y="20" width="30" height="40"/>
        <object type="Blocked" x="10" y="0"><polygon points="0,0 10,0 0,10"/></object>
        <object type="Lamp"><ellipse/></object>"#,
    );
    let xml = r#"<L><Rebirth pos="2.5 0 -3"/><Rebirth pos="1 0 1"/>
        <Track name="forêt"><Waypoint pos="1 0 1"/><Waypoint pos="3 0 1"/><Waypoint pos="3 0 1.5"/></Track>
        <Track><Waypoint pos="0 0 0"/><Waypoint pos="1 0 0"/><Waypoint pos="1 0 1"/></Track>
        <Floor points="1 2, 4 2, 4 6, 1 6"/><Blocked points="1 0, 2 0, 1 1"/></L>"#;
    assert_eq!(map.as_ref().unwrap(), &Map::parse(xml).unwrap());
    assert!(map.unwrap().warnings().is_empty());
}

#[test]
fn an_objects_class_comes_before_its_layers_class_and_that_before_its_layers_name() {
    let marked = |layer: &str, object: &str| {
        let body = format!(
            r#"<group name="Floor"><objectgroup {layer}><object {object} width="5" height="5"/>
            </objectgroup></group>"#
        );
        Map::parse(&tmx(&body)).ok().map(|map| counts(&map))
    };
    let (floor, blocked) = (Some([0, 0, 1, 0]), Some([0, 0, 0, 1]));
    assert_eq!(marked("", r#"type="Floor" class="Blocked""#), blocked);
    assert_eq!(marked("", r#"type="Floor" class="""#), floor);
    assert_eq!(marked(r#"class="Blocked""#, r#"type="Floor""#), floor);
    assert_eq!(marked(r#"class="Blocked" name="Floor""#, ""), blocked);
    assert_eq!(marked(r#"class="Walls" name="BLOCKED""#, r#"type="Crate""#), blocked);
    assert_eq!(marked("", ""), None);
}

#[test]
fn offsets_add_up_and_rotation_is_clockwise_about_the_origin() {
    let body = r#"<group offsetx="100"><group offsety="200" visible="0">
        <objectgroup name="Floor" offsetx="-10" offsety="10" parallaxx="2">
        <object x="10" y="10" width="40" height="20" rotation="-270"/>
        <object rotation="30"><polygon points="0,0 20,0 0,20"/></object></objectgroup></group></group>"#;
    let map = Map::parse(&tmx(body)).unwrap();
    assert_eq!(map.floors()[0].points(), [[10.0, 22.0], [10.0, 26.0], [8.0, 26.0], [8.0, 22.0]]);
    assert_eq!(map.floors()[1].points(), [[9.0, 21.0], [10.732051, 22.0], [8.0, 22.73205]]);
}

#[test]
fn a_tile_is_one_metre_in_every_orientation() {
    let at = |orientation: &str, layer: &str, object: &str| {
        let text = format!(
            r#"<map orientation="{orientation}" tilewidth="64" tileheight="32" infinite="1">
            <objectgroup {layer}><object type="Track" x="64" y="32" {object}>
            <polyline points="0,0 64,0"/></object></objectgroup></map>"#
        );
        let flat =
            |map: Map| Vec::from_iter(map.tracks()[0].waypoints().iter().map(|at| [at[0], at[2]]));
        Map::parse(&text).map(flat)
    };
    assert_eq!(at("orthogonal", "", "").unwrap(), [[1.0, 1.0], [2.0, 1.0]]);
    assert_eq!(at("orthogonal", "", r#"rotation="90""#).unwrap(), [[1.0, 1.0], [1.0, 3.0]]);
    assert_eq!(at("staggered", "", "").unwrap(), [[1.0, 1.0], [2.0, 1.0]]);
    assert_eq!(at("hexagonal", "", "").unwrap(), [[1.0, 0.5], [2.0, 0.5]]);
    assert_eq!(at("isometric", "", "").unwrap(), [[2.0, 1.0], [4.0, 1.0]]);
    // On the screen, one tile to the right is a step along x and a step back along z.
    assert_eq!(at("isometric", r#"offsetx="64""#, "").unwrap(), [[3.0, 0.0], [5.0, 0.0]]);
    assert_eq!(at("isometric", "", r#"rotation="90""#).unwrap(), [[2.0, 1.0], [3.5, 3.5]]);
    assert!(at("oblique", "", "").unwrap_err().message().contains("hexagonal, found `oblique`"));
}

#[test]
fn a_property_of_the_map_sets_the_scale() {
    let scaled = |name: &str, value: &str| {
        let property = format!(r#"<property name="{name}" type="float" value="{value}"/>"#);
        Map::parse(&tmx(&format!("<properties>{property}</properties>{}", layer(START))))
    };
    assert_eq!(scaled("metres_per_tile", "0.1").unwrap().rebirths(), [[0.2, 0.0, 0.3]]);
    assert_eq!(scaled("metres_per_tile", "1,5").unwrap().rebirths(), [[3.0, 0.0, 4.5]]);
    for bad in ["0", "-1", "inf", "", "two", "1,250"] {
        assert_refused(scaled("metres_per_tile", bad), ":2:29: `metres_per_tile` must be");
    }
    assert_refused(scaled("metres_per_tile", "3e38"), "not a finite");
    let slip = scaled("meters_per_tile", "2").unwrap();
    assert_eq!(slip.warnings()[0].help(), Some("did you mean `metres_per_tile`?"));
}

#[test]
fn an_object_has_what_its_template_has_unless_it_says_otherwise() {
    let template = r#"<template><object name="crate" type="Blocked" width="10" height="20"><properties>
        <property name="a" value="1"/><property name="b" value="2"/></properties></object></template>"#;
    let body = layer(
        r#"<object template="../kit/crate.tx" x="10"/>
        <object template="..\kit\crate.tx" class="Floor" name="lid" width="30">
        <properties><property name="b" value=""/></properties></object>"#,
    );
    let mut asked = Vec::new();
    let map = Map::load_from("maps/./a.tmx", |path| {
        asked.push(path.to_owned());
        Ok(if path.ends_with("a.tmx") { tmx(&body).into() } else { template.into() })
    });
    let map = map.unwrap();
    assert_eq!(asked, ["maps/a.tmx", "kit/crate.tx"].map(std::path::Path::new));
    assert_eq!(
        [&map.blocked()[0], &map.floors()[0]].map(|it| it.points()[2]),
        [[2.0, 2.0], [3.0, 2.0]]
    );
    assert_eq!(listed(&map, Item::Blocked(0)), ["a=1", "b=2", "name=crate"]);
    assert_eq!(listed(&map, Item::Floor(0)), ["a=1", "b=", "name=lid"]);
}

#[test]
fn a_template_that_does_not_load_is_an_error_at_its_use() {
    let body = layer(r#"<object template="t.tx"/>"#);
    assert_refused(with_files(&body, &[]), "a.tmx:2:46: this template does not load: cannot read");
    assert_refused(Map::parse(&tmx(&body)), "`load_from`");
    for (template, cause) in [
        ("<template><object>", "t.tx:1:11: the file ends"),
        ("<template/>", "no object"),
        (r#"{"type": "template"}"#, "Tiled's XML format"),
        ("<tileset/>", "expected one <template>"),
        (r#"<template><object template="t.tx"/></template>"#, "cannot refer to another"),
    ] {
        assert_refused(with_files(&body, &[("maps/t.tx", template)]), cause);
    }
    #[cfg(unix)]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.tmx");
        fs::write(&path, tmx(&body)).unwrap();
        assert!(
            std::process::Command::new("mkfifo")
                .arg(path.with_file_name("t.tx"))
                .status()
                .unwrap()
                .success()
        );
        assert_refused(Map::load(path), "not a plain file");
    }
}

#[test]
fn the_order_of_tilesets_does_not_matter() {
    let tile = |class| format!(r#"<tile id="1" type="{class}"/></tileset>"#);
    let (low, high) =
        (r#"<tileset firstgid="1" source="a.tsx"/>"#, r#"<tileset firstgid="20" source="b.tsx"/>"#);
    let embedded = &*format!(r#"<tileset firstgid="10">{}"#, tile("Floor"));
    let [a, b] = ["Rebirth", "Blocked"].map(|class| format!("<tileset>{}", tile(class)));
    let shown = [2, 11, 21].map(|gid| format!(r#"<object gid="{gid}" width="10" height="10"/>"#));
    let things = &*layer(&shown.concat());
    for parts in [
        [low, embedded, high, things],
        [high, embedded, low, things],
        [embedded, high, low, things],
        [high, low, embedded, things],
        [low, things, high, embedded],
    ] {
        let map = with_files(&parts.concat(), &[("maps/a.tsx", &a), ("maps/b.tsx", &b)]).unwrap();
        assert_eq!(counts(&map), [1, 0, 1, 1], "{parts:?}");
    }
}

#[test]
fn a_tile_object_has_its_tiles_class_properties_and_alignment() {
    let body = format!(
        r#"<tileset firstgid="1" source="unused.tsx"/><tileset firstgid="5" source="t.tsx"/>{}"#,
        layer(
            r#"<object gid="2147483654" x="100" y="100" width="40" height="20"/>
            <object gid="6" type="Rebirth" x="100" y="100"/>"#
        )
    );
    let load = |attributes: &str, inside: &str| {
        let tileset = format!(
            r#"<tileset tilewidth="20" tileheight="20" {attributes}>{inside}<image source="lost.png"/>
            <tile id="1" type="Blocked"><properties><property name="hard" value="yes"/></properties>
            <objectgroup><object template="lost.tx"/></objectgroup></tile></tileset>"#
        );
        with_files(&body, &[("maps/t.tsx", &tileset)]).unwrap()
    };
    let map = load("", "");
    assert_eq!(map.blocked()[0].points(), [[10.0, 8.0], [14.0, 8.0], [14.0, 10.0], [10.0, 10.0]]);
    assert_eq!(map.rebirths(), [[11.0, 0.0, 9.0]]);
    assert_eq!(listed(&map, Item::Blocked(0)), ["hard=yes"]);
    assert!(map.warnings().is_empty());
    assert_eq!(load(r#"objectalignment="center""#, "").blocked()[0].points()[0], [8.0, 9.0]);
    assert_eq!(load("", r#"<tileoffset x="5" y="5"/>"#).blocked()[0].points()[0], [11.0, 8.5]);

    let without = with_files(&body, &[]).unwrap();
    assert_eq!(counts(&without), [1, 0, 0, 0]);
    assert!(matches!(without.warnings(), [only] if only.message().contains("t.tsx")));
    assert_refused(objects(r#"<object gid="3"/>"#), "no tileset before this object has the tile 3");
}

#[test]
fn custom_properties_are_text_as_the_file_has_them() {
    let body = r#"<objectgroup name="Rebirth"><object name="gate" type="Door"><properties>
        <property name="big" type="int" value="12345678901"/><property name="tint" type="color" value=""/>
        <property name="note">a &amp; b
<![CDATA[<c>]]></property><property name="loot" type="list"><item value="key"/><item type="int" value="3"/></property>
        <property name="stats" type="class"><properties><property name="speed" type="float" value="0.10"/>
        </properties></property></properties></object></objectgroup>"#;
    let expected = "big=12345678901|class=Door|loot.0=key|loot.1=3|name=gate|note=a & b\n<c>|stats.speed=0.10|tint=";
    assert_eq!(listed(&Map::parse(&tmx(body)).unwrap(), Item::Rebirth(0)).join("|"), expected);
}

#[test]
fn an_objects_list_replaces_its_tiles_whole() {
    let loot = |items: &str| {
        format!(r#"<properties><property name="loot" type="list">{items}</property></properties>"#)
    };
    let (many, one) = (loot(r#"<item value="a"/><item value="b"/>"#), loot(r#"<item value="c"/>"#));
    let tileset = format!(r#"<tileset><tile id="0" type="Rebirth">{many}</tile></tileset>"#);
    let map = Map::parse(&tmx(&(tileset + &layer(&format!(r#"<object gid="1">{one}</object>"#)))));
    assert_eq!(listed(&map.unwrap(), Item::Rebirth(0)), ["loot.0=c"]);
}

#[test]
fn a_class_near_ours_is_a_slip_only_on_a_shape_that_ours_takes() {
    let warnings = |shape: &str| {
        let map = objects(&format!(r#"{START}<object type="Truck">{shape}</object>"#));
        map.unwrap().warnings().len()
    };
    assert_eq!(["<point/>", r#"<polyline points="0,0 1,1"/>"#].map(warnings), [0, 1]);
}

#[test]
fn a_wrong_shape_is_an_error_under_its_own_class_and_a_warning_under_its_layers() {
    let pond = r#"<object id="7" name="pond" type="Blocked"><ellipse/></object>"#;
    let expected =
        ":2:28: object 7 (`pond`, in the layer `things`) cannot be a Blocked: its shape is ellipse";
    assert_refused(objects(pond), expected);
    let body = format!(
        r#"<objectgroup name="Floor"><object id="2"><text>Hi</text></object>{START}</objectgroup>"#
    );
    let map = Map::parse(&tmx(&body)).unwrap();
    assert_eq!(counts(&map), [1, 0, 0, 0]);
    assert!(
        map.warnings()[0]
            .message()
            .starts_with("object 2 (in the layer `Floor`) cannot be a Floor")
    );
}

#[test]
fn a_mistake_has_its_place_and_cause() {
    let track = r#"<object type="Track"><polyline points="0,0 1,1"/></object>"#;
    for (text, expected) in [
        (r#"<object x="NaN"/>"#, ":2:39: `x` must be a finite number, found `NaN`"),
        (r#"<object id="-1"/>"#, "`id` must be a whole number"),
        (r#"<object><polygon points="0,0 1"/></object>"#, "`points` must be points such as"),
        ("<object><polygon/></object>", "needs `points`"),
        (
            r#"<object type="Floor"><polygon points="0,0 1,1 0,0"/></object>"#,
            "at least three points",
        ),
        (&track.repeat(2), "already a track named `default`, on line 2"),
        (&track.replace("type", r#"name="a&#10;b" type"#), "control characters"),
        ("<object>", "`object` from line 2 is not closed"),
    ] {
        assert_refused(objects(text), expected);
    }
    assert_refused(Map::parse(r#"<map tilewidth="0" tileheight="8"/>"#), "`tilewidth` must be");
    assert_refused(Map::parse(r#"{"type": "map"}"#), "save the map as .tmx");
    assert_eq!(objects(r#"<object x="a"/><object y="b"/>"#).unwrap_err().diagnostics().len(), 2);
}

#[test]
fn a_map_with_nothing_marked_says_what_it_has_and_how_to_mark_it() {
    let things =
        layer(r#"<object type="Spawn"/><object type="Spawn"/><object width="1" height="1"/>"#);
    let error = Map::parse(&tmx(&format!("<layer/>{things}"))).unwrap_err();
    let expected = "it has 1 tile layer and 3 objects; only objects are read
  1 rectangle with no class in the layer `things`
  2 points of class `Spawn` in the layer `things`
in Tiled, give a point the class `Rebirth`";
    assert!(error.diagnostics()[0].help().unwrap().starts_with(expected), "{error}");
}

#[test]
fn a_file_with_our_elements_in_tileds_root_is_an_xml_map() {
    let text = tmx(&format!(r#"<Rebirth pos="7 0 7"/>{}"#, layer(START)));
    let map = Map::parse(&text).unwrap();
    assert_eq!((map.rebirths(), map.to_string()), (&[[7.0, 0.0, 7.0]][..], text));
}

#[test]
fn tile_data_and_the_sizes_that_a_file_claims_cost_nothing() {
    let body = r#"<tileset firstgid="1" tilewidth="1" tileheight="1" tilecount="4294967295" margin="9">
        <image source="lost.png" width="1" height="1"/></tileset>
        <layer width="4294967295" height="4294967295"><data encoding="base64" compression="zstd">!</data></layer>"#;
    let map = Map::parse(&tmx(&format!("{body}{}", layer(START)))).unwrap();
    assert_eq!(map.rebirths(), [[2.0, 0.0, 3.0]]);
}

#[test]
fn a_map_past_a_limit_is_refused() {
    let nested = |depth| {
        Map::parse(&tmx(&("<group>".repeat(depth) + &layer(START) + &"</group>".repeat(depth))))
    };
    assert_eq!(counts(&nested(60).unwrap()), [1, 0, 0, 0]);
    assert_refused(nested(61), "limit of 64 levels");
    assert_refused(nested(50_000), "limit of 64 levels");
    assert_refused(Map::parse(&tmx(&"<tileset/>".repeat(257))), "limit of 256 tilesets");
    let many: String = (0..4097).map(|n| format!(r#"<object template="{n}.tx"/>"#)).collect();
    assert_refused(objects(&many), "limit of 4096 paths");

    let large = format!(r#"<property name="a" value="{}"/>"#, "a".repeat(1 << 18));
    let uses = layer(&r#"<object template="t.tx"/>"#.repeat(1001));
    for (properties, limit) in [(&large, "64 MiB"), (&"<property/>".repeat(1000), "1000000")] {
        let template =
            format!("<template><object><properties>{properties}</properties></object></template>");
        assert_refused(
            with_files(&uses, &[("maps/t.tx", &template)]),
            &format!("limit of {limit}"),
        );
    }
    let tile = format!(
        r#"<tileset><tile id="0" type="Rebirth"><properties>{large}</properties></tile></tileset>"#
    );
    let shown = layer(&r#"<object gid="1"/>"#.repeat(1000));
    assert_refused(Map::parse(&tmx(&(tile + &shown))), "limit of 64 MiB");
}

#[test]
fn a_tiled_map_loads_in_linear_time() {
    assert_linear(500, |size, meter| {
        let object =
            |n| format!(r#"<object template="t.tx" name="{n}"/><object type="Kind {n}"/>"#);
        let body = layer(&(0..size).map(object).collect::<String>());
        let template =
            r#"<template><object type="Track"><polyline points="0,0 1,1"/></object></template>"#;
        let map = meter.measure(|| with_files(&body, &[("maps/t.tx", template)]));
        assert_eq!(map.unwrap().tracks().len(), size);
    });
}

#[test]
fn no_damage_to_a_map_or_its_files_causes_a_panic() {
    let seed =
        |ending| fs::read(format!("{}/fuzz/seeds/tiled.{ending}", env!("CARGO_MANIFEST_DIR")));
    let endings = ["tmx", "tx", "tsx"];
    let whole = endings.map(|ending| seed(ending).unwrap());
    let load = |files: &[Vec<u8>; 3]| {
        Map::load_from("a.tmx", |path| {
            let index =
                endings.iter().position(|&it| path.extension().is_some_and(|own| own == it));
            index.map(|index| files[index].clone()).ok_or(io::ErrorKind::NotFound.into())
        })
    };
    assert_eq!(counts(&load(&whole).unwrap()), [1, 1, 1, 1]);
    for (file, at) in (0..3).flat_map(|file| (0..whole[file].len()).map(move |at| (file, at))) {
        let mut files = whole.clone();
        files[file][at] = b"<\"9/&-> "[at % 8];
        match load(&files) {
            Ok(map) => assert_eq!(Map::parse(&map.to_string()).unwrap(), map),
            Err(error) => assert!(error.to_string().contains("a.tmx:"), "{error}"),
        }
    }
}

#[test]
fn a_tiled_map_is_never_saved_over_and_can_be_saved_as_xml() {
    let folder = tempfile::tempdir().unwrap();
    let [tmx_file, renamed, new_tmx, xml] =
        ["a.tmx", "renamed.xml", "new.tmx", "a.xml"].map(|name| folder.path().join(name));
    let own = r#"<properties><property name="a.b" value="1&#10;&lt;&quot;&#9;"/></properties>"#;
    let text = tmx(&layer(&format!(
        r#"{START}<object type="Floor" name="hall" width="5" height="5">{own}</object>
        <object type="Track"><polyline points="0,0 5,5"/>{own}</object>"#
    )));
    [&tmx_file, &renamed].iter().for_each(|path| fs::write(path, &text).unwrap());
    let mut map = Map::load(&tmx_file).unwrap();
    map.set_rebirth(0, [9.0; 3]).unwrap();
    map.track_mut("default").unwrap().remove(0);
    let ours = Map::parse(r#"<L><Rebirth pos="0 0 0"/></L>"#).unwrap();
    for (map, path) in [(&map, &tmx_file), (&map, &renamed), (&map, &new_tmx), (&ours, &tmx_file)] {
        assert_eq!(map.save(path).unwrap_err().kind(), ErrorKind::Usage);
    }
    assert_eq!([&tmx_file, &renamed].map(|path| fs::read_to_string(path).unwrap()), [&*text; 2]);

    map.save(&xml).unwrap();
    let saved = Map::load(&xml).unwrap();
    assert_eq!(saved, map);
    assert_eq!(listed(&saved, Item::Floor(0)), ["a.b=1\n<\"\t", "name=hall"]);
    assert_eq!(listed(&saved, Item::Track("default")), ["a.b=1\n<\"\t"]);
    for name in ["hit points", "X", "xmlns"] {
        let error = Map::parse(&text.replace("a.b", name)).unwrap().save(&xml).unwrap_err();
        assert!(error.message().contains(&format!("`{name}` cannot be an attribute")), "{error}");
    }
}

#[test]
fn the_stock_tiled_map_loads_with_its_template() {
    let map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/maps/warehouse.tmx")).unwrap();
    assert_eq!(counts(&map), [2, 2, 2, 4]);
    assert_eq!(listed(&map, Item::Blocked(2)), ["breakable=true", "name=crate"]);
    assert!(map.warnings().is_empty() && map.blocked()[2].contains([7.0, 0.0, 8.0]));
}
