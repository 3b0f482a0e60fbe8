use ronwood::ErrorKind;
use ronwood::map::Map;

const CLEAN: &str = r#"<Logic>
  <Rebirth pos="2 0 3"/>
  <Track name="forêt">
    <Waypoint pos="10 0 4"/>
    <Waypoint pos="18 0 4"/>
  </Track>
  <Floor points="0 0, 30 0, 30 20, 0 20"/>
  <Blocked points="8 8, 12 8, 12 12, 8 12"/>
</Logic>
"#;

fn within(body: &str) -> Result<Map, ronwood::Error> {
    Map::parse(&format!("<Logic>\n{body}\n</Logic>"))
}

#[track_caller]
fn assert_refused(result: Result<Map, ronwood::Error>, expected: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(expected), "{expected:?} is not in {:?}", error.message());
}

#[test]
fn a_map_gives_its_lists_in_the_order_of_the_file() {
    let map = Map::parse(CLEAN).unwrap();
    assert_eq!(map.rebirths(), [[2.0, 0.0, 3.0]]);
    assert_eq!(map.track("forêt").unwrap().waypoints(), [[10.0, 0.0, 4.0], [18.0, 0.0, 4.0]]);
    assert_eq!(map.floors()[0].points(), [[0.0, 0.0], [30.0, 0.0], [30.0, 20.0], [0.0, 20.0]]);
    assert_eq!(map.blocked()[0].points()[2], [12.0, 12.0]);
    assert!(map.warnings().is_empty());
}

#[test]
fn waypoints_outside_any_track_form_the_default_one() {
    let map = within(r#"<Waypoint pos="1 0 0"/><Track name="a"/><Waypoint pos="2 0 0"/>"#).unwrap();
    let tracks: Vec<_> = map.tracks().iter().map(|track| (track.name(), track.len())).collect();
    assert_eq!(tracks, [("default", 2), ("a", 0)]);
}

#[test]
fn a_track_finds_the_closest_waypoint_and_wraps() {
    let map = Map::parse(CLEAN).unwrap();
    let track = &map.tracks()[0];
    assert_eq!([13.0, 14.0, 15.0].map(|x| track.closest([x, 0.0, 0.0])), [0, 0, 1].map(Some));
    assert_eq!([0, 1, 2, usize::MAX].map(|id| track.next(id)), [Some(1), Some(0), None, None]);
    assert_eq!(track.position(2), None);
}

#[test]
fn empty_lists_answer_none() {
    let map = within(r#"<Track name="a"/>"#).unwrap();
    let track = &map.tracks()[0];
    assert_eq!((track.closest([0.0; 3]), track.next(0), track.position(0)), (None, None, None));
    assert_eq!(map.random_rebirth(0.5), None);
}

#[test]
fn every_rebirth_point_has_an_equal_share_and_no_number_is_out_of_range() {
    let map =
        within(r#"<Rebirth pos="0 0 0"/><Rebirth pos="1 0 0"/><Rebirth pos="2 0 0"/>"#).unwrap();
    let pick = |unit| map.random_rebirth(unit).unwrap()[0] as usize;
    let mut counts = [0; 3];
    (0..300).for_each(|step| counts[pick((step as f32 + 0.5) / 300.0)] += 1);
    assert_eq!(counts, [100; 3]);
    assert_eq!([-1.0, f32::NAN, 1.0, f32::INFINITY].map(pick), [0, 0, 2, 2]);
}

#[test]
fn every_way_of_writing_a_position_reads_alike() {
    let forms = [
        "1.5 0 -200",
        "1.5,0,-200",
        "1.5, 0, -200",
        "1.5;0;-200",
        "(1.5, 0, -200)",
        "[1.5 0 -200]",
        "1.5f 0F -200.0f",
        "15e-1 0 -2E2",
        "1,5 0 -200,0",
        "1,5;0;-200",
        "1,5, 0, -200",
        "(1,5; 0; -200)",
        " +1.5\t.0\n-200. ",
        "1.5 , 0 ,-200",
        "1.5,0, -200",
        "1.5;0;-200;",
        "1.5\u{a0}0\u{a0}−200",
        "1,500 0,000 -200,000",
        "1.5&#32;0&#10;-200",
    ];
    let attributes = forms.map(|form| format!(r#"pos="{form}""#));
    let others = [r#"Z="-200" x='1,5' y=" 0f ""#, r#"pos="1.5 0 -200" x="1.5""#];
    for written in attributes.iter().map(String::as_str).chain(others) {
        let map = within(&format!("<Rebirth {written}/>")).unwrap();
        assert_eq!(map.rebirths(), [[1.5, 0.0, -200.0]], "{written}");
    }
}

#[test]
fn every_way_of_writing_an_outline_reads_alike() {
    for form in [
        "0 0, 4.5 0, 4 3",
        "0 0,4.5 0,4 3",
        "0,0 4.5,0 4,3",
        "0 0; 4,5 0; 4 3",
        "0,0;4.5,0;4,3",
        "(0, 0), (4.5, 0), (4, 3)",
        "0 0, 4,5 0, 4 3",
        "\n 0 0,\n 4,5 0,\n 4 3,\n",
        "0;0, 4,5;0, 4;3",
        "0,0, 4.5,0, 4,3",
        "[[0, 0], [4.5f, 0], [4, 3]]",
        "(0 0, 4.5 0, 4 3)",
        "0;0 4,5;0 4;3",
    ] {
        let map = within(&format!(r#"<Floor points="{form}"/>"#)).unwrap();
        assert_eq!(map.floors()[0].points(), [[0.0, 0.0], [4.5, 0.0], [4.0, 3.0]], "{form}");
    }
}

#[test]
fn names_may_have_any_case_or_a_namespace_and_sit_in_unknown_elements() {
    let clean = Map::parse(CLEAN).unwrap();
    let shouted = CLEAN.to_uppercase().replace("FORÊT", "forêt");
    let prefixed = CLEAN.replace('<', "<x:").replace("<x:/", "</x:").replace(" pos", " x:pos");
    let prefixed = prefixed.replace("<x:Rebirth", r#"<x:Rebirth xmlns:x="urn:level""#);
    let tool = CLEAN.replace("<Track", r#"<Track editor:name="layer 1""#);
    let grouped =
        CLEAN.replace("<Logic>", "<Track><Layer>").replace("</Logic>", "</Layer></Track>");
    for text in [shouted, prefixed, tool, grouped] {
        assert_eq!(Map::parse(&text).unwrap(), clean, "{text}");
    }
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let declared = |label: &str| format!("<?xml version='1.0' encoding='{label}'?>\n{CLEAN}");
    let latin = |label| declared(label).chars().map(|c| c as u8).collect::<Vec<_>>();
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 10] = [
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        wide(&format!("\u{feff}{}", declared("UTF-16")), u16::to_le_bytes),
        wide(&format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        wide(CLEAN, u16::to_le_bytes),
        latin("ISO-8859-1"),
        latin("windows-1252"),
        latin("latin-1"),
        declared("utf-16").into(),
    ];
    for (index, bytes) in files.iter().enumerate() {
        assert_eq!(Map::from_bytes("a.xml", bytes).unwrap(), Map::parse(CLEAN).unwrap(), "{index}");
    }
    assert_refused(
        Map::from_bytes("a.xml", &latin("UTF-8")),
        "a.xml:4:19: the file is not valid UTF-8",
    );
    assert_refused(Map::from_bytes("a.xml", &latin("klingon")), "a.xml:1:31: unknown encoding");
    assert_refused(Map::from_bytes("a.xml", b"\xff\xfe\0\0<\0\0\0"), "UTF-32");
}

#[test]
fn a_bad_or_ambiguous_position_is_refused_with_its_place_and_cause() {
    for (form, cause) in [
        ("1 2", "expected three numbers, x y z, found 2"),
        ("1 2 3 4", "expected three numbers, x y z, found 4"),
        ("", "expected three numbers, x y z, found 0"),
        ("1,5 2", "expected three numbers, x y z, found 2: the comma in `1,5` reads as a decimal"),
        ("1,5,0,2,5", "expected three numbers, x y z, found 5: if a comma is a decimal mark"),
        ("1,,2,3", "a number is missing"),
        ("1.5 0 2,5", "with `.` as the decimal mark"),
        ("1,250 0 2", "`1,250` could mean 1.250 or 1250"),
        ("NaN 0 0", "`NaN` is not a finite"),
        ("0 inf 0", "`inf` is not a finite"),
        ("0 0 1e39", "`1e39` is not a finite"),
        ("1 two 3", "`two` is not a number"),
    ] {
        assert_refused(within(&format!(r#"<Rebirth pos="{form}"/>"#)), &format!(":2:15: {cause}"));
    }
}

#[test]
fn other_mistakes_are_refused_with_their_place_and_cause() {
    for (body, cause) in [
        ("<Waypoint/>", "2:1: this Waypoint has no position"),
        (r#"<Rebirth x="1" z="2"/>"#, "2:1: this Rebirth has no `y`"),
        (r#"<Rebirth pos="1 0 2" x="3"/>"#, "2:1: `pos` and `x`, `y`, `z` disagree"),
        (r#"<Rebirth pos="1 0 2" POS="1 0 2"/>"#, "2:22: `pos` is given twice"),
        ("<Rebirth pos=1/>", "2:14: an attribute's value needs straight quotes"),
        (
            "<Track name='a'/>\n<Track name='a'/>",
            "3:1: there is already a track named `a`, on line 2",
        ),
        ("<Track/>\n<Waypoint pos='0 0 0'/>", "3:1: there is already a track named `default`"),
        ("<Track><Track/></Track>", "2:9: a Track cannot be inside a Track"),
        ("<Floor/>", "2:1: a Floor needs `points"),
        ("<Floor points='0 0, 1 1'/>", "2:16: an outline needs at least three points"),
        ("<Floor points='0 0 0, 1 0 0, 1 0 1'/>", "2:16: expected points of two numbers"),
        ("<Light/>", "1:1: this is not a map"),
        ("<Rebirth pos='0 0 0'>", "3:1: `Rebirth` from line 2 is not closed before `Logic` is"),
        ("<Rebirth pos='0 0 0'\n<Rebirth pos='1 0 0'/>", "3:1: a tag starts before the last"),
        ("</Logic><Logic>", "2:10: a second root element"),
    ] {
        assert_refused(within(body), cause);
    }
    assert_refused(Map::parse(""), "1:1: this is not a map");
    assert_refused(Map::parse("{}"), "1:1: expected XML");
}

#[test]
fn one_load_reports_every_mistake() {
    let error = within("<Rebirth/>\n<Rebirth pos='1'/>\n<Blocked/>").unwrap_err();
    assert_eq!(error.diagnostics().iter().map(|found| found.line()).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn an_element_one_letter_off_gets_a_warning_and_others_do_not() {
    let map = within("<Rebirth pos='0 0 0'/><Door/>\n<waypont pos='1 0 0'/>").unwrap();
    let [warning] = map.warnings() else { panic!("{:?}", map.warnings()) };
    assert_eq!((warning.line(), warning.help()), (3, Some("did you mean `Waypoint`?")));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    for (end, _) in CLEAN.trim_end().char_indices() {
        assert_eq!(Map::parse(&CLEAN[..end]).unwrap_err().kind(), ErrorKind::Invalid, "{end}");
    }
}

#[test]
fn a_damaged_file_is_refused_with_a_place_or_loads_and_can_be_edited() {
    let clean = format!("<?xml version='1.0' encoding='latin1'?><!-- a -->{CLEAN}");
    for (at, old) in clean.char_indices() {
        for new in ["", "<", ">", "/", "?", "\"", "&", ":", " ", "é", "\0"] {
            let text = format!("{}{new}{}", &clean[..at], &clean[at + old.len_utf8()..]);
            match Map::parse(&text) {
                Err(error) => assert!(error.to_string().contains("<map>:"), "{error}"),
                Ok(mut map) => {
                    map.add_track("new").unwrap().add([1.0; 3]).unwrap();
                    assert_eq!(Map::parse(&map.to_string()).unwrap(), map, "{text}");
                }
            }
        }
    }
}

#[test]
fn entities_are_never_expanded() {
    let doctype = r#"<!DOCTYPE Logic [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>"#;
    let load = |body: &str| Map::parse(&format!("{doctype}<Logic>{body}</Logic>"));
    assert_eq!(load("&b;<Track name='R&amp;D'/>").unwrap().tracks()[0].name(), "R&D");
    assert_refused(load("<Track name='&b;'/>"), "other entities are not expanded");
}

#[test]
fn an_entity_that_may_hold_elements_gets_a_warning_at_its_place() {
    for (declarations, expected) in [
        (r#"<!ENTITY e "<Waypoint pos='5 0 5'/>">"#, true),
        (r#"<!ENTITY e '&#60;Waypoint pos="5 0 5"/>'>"#, true),
        (r#"<!ENTITY a "<Waypoint/>"><!ENTITY e "x &a;">"#, true),
        (r#"<!ENTITY e "&#38;a;"><!ENTITY a "<Waypoint/>">"#, true),
        (r#"<!-- <!ENTITY e "text"> --><!ENTITY e "<Waypoint/>">"#, true),
        (r#"<!ENTITY e SYSTEM "gate.xml">"#, true),
        (r#"<!ENTITY % all SYSTEM "all.dtd"> %all;"#, true),
        (r#"<!ENTITY e "R&amp;D &lt; &#169;">"#, false),
        (r#"<!ENTITY a 'text'><!ENTITY e "&a;&a;">"#, false),
    ] {
        let text = format!("<!DOCTYPE L [{declarations}]>\n<L><Track>&e;&lt;&#60;</Track></L>");
        let map = Map::parse(&text).unwrap();
        let places: Vec<_> = map.warnings().iter().map(|it| (it.line(), it.column())).collect();
        assert_eq!(places, Vec::from_iter(expected.then_some((2, 11))), "{text}");
        assert!(map.warnings().iter().all(|it| it.message().starts_with("`&e;` is not expanded")));
    }
    assert!(within("<Track/>&nbsp;").unwrap().warnings().is_empty());
}

#[test]
fn loose_waypoints_under_different_parents_get_one_warning() {
    let route = "<Route><Waypoint pos='1 0 1'/><Waypoint pos='2 0 2'/></Route>\n";
    assert!(within(route).unwrap().warnings().is_empty());
    let map = within(&route.repeat(3)).unwrap();
    let [warning] = map.warnings() else { panic!("{:?}", map.warnings()) };
    assert_eq!((warning.line(), warning.column(), map.tracks()[0].len()), (3, 8, 6));
    assert!(warning.message().contains("joins those of the `Route` on line 2"), "{warning}");
    assert!(within(&format!("<Track>{route}{route}</Track>")).unwrap().warnings().is_empty());
}

#[test]
fn deep_nesting_needs_no_stack() {
    let body = format!("{}<Rebirth pos='1 2 3'/>{}", "<g>".repeat(50_000), "</g>".repeat(50_000));
    assert_eq!(within(&body).unwrap().rebirths(), [[1.0, 2.0, 3.0]]);
}

#[test]
fn a_file_over_the_limit_or_a_missing_one_is_refused_by_name() {
    let error = Map::from_bytes("big.xml", &vec![b' '; (64 << 20) + 1]).unwrap_err();
    assert_eq!(error.message(), "big.xml: the file is larger than the limit of 64 MiB");
    assert_refused(Map::load("no/such.xml"), "cannot read no/such.xml");
}
