//! A map. One that loads reads the same when it is saved, before and after an edit.
//! A Tiled map's template and tileset follow it, each after a form feed.
#![no_main]

use std::hint::black_box;
use std::path::Path;

use ronwood::map::Map;
use ronwood_fuzz::{folder, show, shown};

fn edit(map: &mut Map, choice: usize) {
    let point = [1.5, -0.0, 1e9];
    let corners = [[0.0, 0.0], [4.0, 0.0], [0.25, 3.0]];
    let name = map.tracks().first().map_or("new", |track| track.name()).to_owned();
    match choice % 4 {
        0 => {
            map.remove_rebirth(0);
            map.remove_floor(0);
            map.remove_blocked(0);
            map.remove_track(&name);
        }
        1 => drop(shown(map.set_rebirth(0, point))),
        2 => drop(map.track_mut(&name).and_then(|mut track| track.remove(0))),
        _ => drop(shown(map.add_track("a<&\"é").and_then(|mut track| track.add(point)))),
    }
    if let Some(mut track) = map.track_mut(&name) {
        shown(track.insert(0, point));
        shown(track.set(1, point));
    }
    if choice & 4 == 0 {
        shown(map.add_rebirth(point));
        shown(map.add_floor(&corners));
        shown(map.add_blocked(&corners));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let read = |path: &Path| {
        let part = |index| input.split(|&byte| byte == b'\x0c').nth(index).unwrap_or_default();
        Ok(Vec::from(match path.extension().and_then(|ending| ending.to_str()) {
            Some("tx") => part(1),
            Some("tsx") => part(2),
            _ if input.starts_with(b"<map") => part(0),
            _ => input,
        }))
    };
    let Some(mut map) = shown(Map::load_from("map.xml", read)) else { return };
    show(map.warnings());
    black_box(map.random_rebirth(0.999));
    for track in map.tracks() {
        black_box(track.closest([0.0; 3]).and_then(|id| track.next(id)));
    }
    for outline in map.floors().iter().chain(map.blocked()) {
        let [x, z] = outline.points()[0];
        assert!(outline.contains([x, 0.0, z]));
    }
    assert_eq!(Map::parse(&map.to_string()).unwrap(), map);
    let may_be_tiled = input.windows(4).any(|bytes| bytes == b"<map");
    // NUL may belong to UTF-16, and ESC to ISO-2022-JP.
    if !may_be_tiled && input.is_ascii() && !input.contains(&0) && !input.contains(&0x1b) {
        assert_eq!(map.to_string().as_bytes(), input);
    }
    edit(&mut map, input.len());
    if map == Map::new() {
        return;
    }
    assert_eq!(Map::parse(&map.to_string()).unwrap(), map);
    // Saving waits for the disk. Only the encoding differs from the above.
    if !input.is_ascii() || input.len().is_multiple_of(16) {
        let path = folder::path("saved.xml");
        if shown(map.save(&path)).is_some() {
            assert_eq!(Map::load(&path).unwrap(), map);
        }
    }
});
