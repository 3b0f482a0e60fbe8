use std::fs;

use ronwood::ErrorKind;
use ronwood::map::Map;

use crate::cost::assert_linear;

const ANNOTATED: &str = r#"<?xml version="1.0"?>
<!-- The keep -->
<Level author="tools">
  <Rebirth x="1" y="0" z="2" team="red"/> <!-- by the gate -->
  <Waypoint pos="5,0,5"/>
  <Light colour="amber">Text &amp; <![CDATA[<more>]]></Light>
  <Track name="wall">
    <Waypoint pos="(1, 0, 1)" wait="3"><Note/></Waypoint>
    <!-- the tower -->
    <Waypoint pos="2 0 2"/>
  </Track>
  <Waypoint pos="6 0 6" wait="1"/>
  <Track name="spare"/>
</Level>
"#;

#[test]
fn a_map_that_was_not_edited_is_saved_as_it_was_written() {
    for text in [ANNOTATED.to_owned(), ANNOTATED.replace('\n', "\r\n")] {
        assert_eq!(Map::from_bytes("a.xml", text.as_bytes()).unwrap().to_string(), text);
    }
}

#[test]
fn an_edit_changes_only_its_own_part_of_the_file() {
    let mut map = Map::parse(ANNOTATED).unwrap();
    map.set_rebirth(0, [1.5, 0.0, -2.0]).unwrap();
    map.add_rebirth([9.0, 0.0, 9.0]).unwrap();
    let mut wall = map.track_mut("wall").unwrap();
    wall.set(0, [3.0, 0.0, 3.0]).unwrap();
    wall.remove(1).unwrap();
    wall.insert(0, [0.0; 3]).unwrap();
    map.track_mut("spare").unwrap().add([7.0; 3]).unwrap();
    map.add_track("<R&D>").unwrap().add([8.0; 3]).unwrap();
    map.add_floor(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]]).unwrap();
    let expected = r#"<?xml version="1.0"?>
<!-- The keep -->
<Level author="tools">
  <Rebirth x="1.5" y="0" z="-2" team="red"/> <!-- by the gate -->
  <Rebirth pos="9 0 9"/>
  <Waypoint pos="5,0,5"/>
  <Light colour="amber">Text &amp; <![CDATA[<more>]]></Light>
  <Track name="wall">
    <Waypoint pos="0 0 0"/>
    <Waypoint pos="3 0 3" wait="3"><Note/></Waypoint>
    <!-- the tower -->
  </Track>
  <Waypoint pos="6 0 6" wait="1"/>
  <Track name="spare">
    <Waypoint pos="7 7 7"/>
  </Track>
  <Track name="&lt;R&amp;D&gt;">
    <Waypoint pos="8 8 8"/>
  </Track>
  <Floor points="0 0, 4 0, 4 3"/>
</Level>
"#;
    assert_eq!(map.to_string(), expected);
}

fn edited(text: &str, edit: impl FnOnce(&mut Map)) -> String {
    let mut map = Map::parse(text).unwrap();
    edit(&mut map);
    map.to_string()
}

#[test]
fn numbers_that_relied_on_a_decimal_comma_are_written_anew_when_the_last_one_goes() {
    let text = r#"<L><Rebirth pos="0,5 0 0"/><Rebirth x="1,250" y="0" z="8"/>
        <Floor points="0 0; 2,500 0; 2 2"/><Waypoint pos="(1;0;1)"/></L>"#;
    let expected = r#"<L><Rebirth x="1.25" y="0" z="8"/>
        <Floor points="0 0, 2.5 0, 2 2"/><Waypoint pos="(1;0;1)"/></L>"#;
    assert_eq!(edited(text, |map| assert!(map.remove_rebirth(0).is_some())), expected);
    let moved = edited(text, |map| map.set_rebirth(0, [0.0; 3]).unwrap());
    assert_eq!(moved, expected.replace("<L>", r#"<L><Rebirth pos="0 0 0"/>"#));
    assert!(edited(text, |map| assert!(map.remove_floor(0).is_some())).contains("1,250"));
}

#[test]
fn what_was_inside_a_removed_track_keeps_its_namespaces() {
    let text = r#"<L><Track name="a" xmlns:ed='urn:ed' xmlns:no="urn:no"><Waypoint ed:pos="0 0 0"/><ed:Note/><Door/></Track><Track/></L>"#;
    let expected = "<L><ed:Note xmlns:ed='urn:ed'/><Door/><Track/></L>";
    assert_eq!(edited(text, |map| assert!(map.remove_track("a"))), expected);
}

#[test]
fn a_waypoint_that_moves_to_keep_the_order_of_the_tracks_keeps_its_namespaces() {
    let text = r#"<L><Waypoint pos="0 0 0"/><Track name="b"/><G xmlns:ed="urn:ed"><Waypoint pos="1 0 1" ed:id="2"/></G></L>"#;
    let saved = edited(text, |map| assert!(map.track_mut("default").unwrap().remove(0).is_some()));
    let moved = r#"<Waypoint xmlns:ed="urn:ed" pos="1 0 1" ed:id="2"/>"#;
    assert_eq!(saved, format!("<L>\n  {moved}<Track name=\"b\"/><G xmlns:ed=\"urn:ed\"></G></L>"));
}

#[test]
fn each_line_keeps_its_own_end_and_a_new_line_ends_like_its_neighbour() {
    let text = "\u{feff}<L>\r\n<Rebirth pos='0 0 0'/> \n<Rebirth pos='1 0 1'/>\r<Track/>\n</L>\r\n";
    let saved = edited(text, |map| {
        map.remove_rebirth(0);
        map.add_rebirth([2.0; 3]).unwrap();
    });
    let rebirths = "<Rebirth pos='1 0 1'/>\r<Rebirth pos=\"2 2 2\"/>\r";
    assert_eq!(saved, format!("\u{feff}<L>\r\n{rebirths}<Track/>\n</L>\r\n"));
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Map::from_bytes("a.xml", &wide).unwrap().to_string(), text);
}

#[test]
fn a_declaration_is_corrected_only_if_the_bytes_change_anyway() {
    let text = "<?xml version='1.0' encoding='US-ASCII'?><L><Track/></L>";
    let mut map = Map::from_bytes("a.xml", text.as_bytes()).unwrap();
    assert_eq!(map.to_string(), text);
    map.add_track("é").unwrap();
    assert!(map.to_string().contains("encoding='UTF-8'"));
}

#[test]
fn a_text_that_would_be_misread_is_not_saved() {
    // In UTF-8, a NUL as the second character makes the file look like UTF-16.
    let wide: Vec<_> = " \0<L><Track/></L>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keep.xml");
    let error = Map::from_bytes("a.xml", &wide).unwrap().save(&path).unwrap_err();
    assert!(error.message().contains("it would not load") && !path.exists(), "{error}");
}

/// `edit` is called once with the number of each track, on a map with as many rebirth points.
fn assert_edits_are_linear(edit: fn(&mut Map, usize)) {
    assert_linear(1000, |count, meter| {
        let mut map = Map::new();
        for number in 0..count {
            map.add_track(&number.to_string()).unwrap();
            map.add_rebirth([0.0; 3]).unwrap();
        }
        meter.measure(|| (0..count).for_each(|number| edit(&mut map, number)));
    });
}

#[test]
fn inserting_the_first_waypoint_has_a_constant_cost() {
    assert_edits_are_linear(|map, _| map.track_mut("0").unwrap().insert(0, [0.0; 3]).unwrap());
}

#[test]
fn removing_the_first_rebirth_point_has_a_constant_cost() {
    assert_edits_are_linear(|map, _| assert!(map.remove_rebirth(0).is_some()));
}

#[test]
fn removing_the_first_track_has_a_constant_cost() {
    assert_edits_are_linear(|map, number| assert!(map.remove_track(&number.to_string())));
}

#[test]
fn removing_the_last_track_has_a_constant_cost() {
    assert_edits_are_linear(|map, _| {
        assert!(map.remove_track(&(map.tracks().len() - 1).to_string()));
    });
}

#[test]
fn saving_a_map_whose_tracks_were_removed_has_a_linear_cost() {
    assert_linear(500, |count, meter| {
        let track = |number| format!("<Track name='{number}'><Waypoint pos='0 0 0'/></Track>");
        let text = format!("<L>{}</L>", (0..count).map(track).collect::<String>());
        let mut map = Map::from_bytes("a.xml", text.as_bytes()).unwrap();
        (0..count).for_each(|number| assert!(map.remove_track(&number.to_string())));
        assert_eq!(meter.measure(|| map.to_string()), "<L></L>");
    });
}

/// A list is a slice, so its entries have moved exactly when the address of the last has changed.
#[test]
fn edits_at_the_front_of_a_list_move_its_entries_only_now_and_then() {
    const COUNT: usize = 2000;
    fn moves<T>(map: &mut Map, list: fn(&Map) -> &[T], edit: impl Fn(&mut Map, usize)) -> usize {
        let step = |number| {
            let end = list(map).as_ptr_range().end;
            edit(map, number);
            if list(map).as_ptr_range().end == end { 0 } else { list(map).len() }
        };
        (0..COUNT).map(step).sum()
    }

    let mut map = Map::new();
    for number in 0..COUNT {
        map.add_track(&number.to_string()).unwrap();
        map.add_rebirth([0.0; 3]).unwrap();
    }
    let insert = |map: &mut Map, _| map.track_mut("0").unwrap().insert(0, [0.0; 3]).unwrap();
    let counts = [
        moves(&mut map, |map| map.tracks()[0].waypoints(), insert),
        moves(&mut map, Map::rebirths, |map, _| assert!(map.remove_rebirth(0).is_some())),
        moves(&mut map, Map::tracks, |map, number| assert!(map.remove_track(&number.to_string()))),
    ];
    assert!(counts.iter().all(|&count| count < 4 * COUNT), "{counts:?}");
}

#[test]
fn a_file_in_another_encoding_is_saved_as_utf8_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("château fort.xml");
    let text = r#"<?xml version="1.0" encoding="ISO-8859-1"?><L><!-- é --><Track name="é"/></L>"#;
    fs::write(&path, text.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
    let mut map = Map::load(&path).unwrap();
    map.add_track("東").unwrap();
    map.save(&path).unwrap();
    assert_eq!(Map::load(&path).unwrap(), map);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.starts_with(r#"<?xml version="1.0" encoding="UTF-8"?><L><!-- é -->"#), "{saved}");
}

#[test]
fn a_new_map_is_written_plainly_and_new_elements_join_the_namespace_of_the_root() {
    let mut map = Map::new();
    map.add_rebirth([2.0, 0.0, 3.0]).unwrap();
    assert_eq!(map.to_string(), "<Logic>\n  <Rebirth pos=\"2 0 3\"/>\n</Logic>\n");
    let mut map = Map::parse(r#"<m:L xmlns:m="urn:m"><m:Track/></m:L>"#).unwrap();
    map.add_rebirth([0.0; 3]).unwrap();
    assert!(map.to_string().contains("<m:Rebirth "));
}

#[test]
fn a_map_that_would_not_load_is_not_saved_over_one_that_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keep.xml");
    fs::write(&path, ANNOTATED).unwrap();
    assert_eq!(Map::new().save(&path).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(fs::read_to_string(&path).unwrap(), ANNOTATED);
    let lost = Map::load(&path).unwrap().save(folder.path().join("no/such.xml"));
    assert_eq!(lost.unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn an_edit_that_no_file_could_hold_is_refused_and_changes_nothing() {
    let mut map = Map::parse(ANNOTATED).unwrap();
    assert!(map.add_rebirth([f32::NAN, 0.0, 0.0]).is_err());
    assert!(map.set_rebirth(1, [0.0; 3]).is_err());
    assert!(["wall", "", "a\nb", "\u{ffff}"].iter().all(|name| map.add_track(name).is_err()));
    assert!(map.add_floor(&[[0.0; 2]; 2]).is_err());
    assert!(map.add_blocked(&[[f32::INFINITY; 2]; 3]).is_err());
    assert!(map.track_mut("wall").unwrap().insert(3, [0.0; 3]).is_err());
    assert!(map.remove_floor(0).is_none() && !map.remove_track("moat"));
    assert_eq!(map.to_string(), ANNOTATED);
}
