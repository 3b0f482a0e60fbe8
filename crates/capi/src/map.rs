//! Loading and querying maps.

use std::collections::HashMap;
use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ronwood::map::{Item, Map, Outline, Properties, Track};

use crate::arguments::{OutParam, array, out_of_range, text};
use crate::diagnostic::{Diagnostics, rw_diagnostic};
use crate::error::{
    CallError, RW_ERROR_ARGUMENT, RW_ERROR_UNKNOWN_NAME, Result, catch_errors, rw_result,
};
use crate::handles::HandleKind;
use crate::store::{reader, rw_read_fn};
use crate::strings::StringStore;
use crate::value::rw_vec3;

/// A level's rebirth points, tracks and outlines. It never changes. Whatever its functions point
/// to lasts until `rw_map_destroy`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_map {
    pub id: u64,
}

/// A corner of an outline, seen from above.
#[repr(C)]
pub struct rw_corner {
    pub x: f32,
    pub z: f32,
}

/// How many of each thing a map has.
#[repr(C)]
pub struct rw_map_counts {
    pub tracks: usize,
    pub floors: usize,
    pub blocked: usize,
}

/// What an `rw_item` is.
pub type rw_item_kind = i32;
pub const RW_ITEM_REBIRTH: rw_item_kind = 0;
pub const RW_ITEM_TRACK: rw_item_kind = 1;
pub const RW_ITEM_WAYPOINT: rw_item_kind = 2;
pub const RW_ITEM_FLOOR: rw_item_kind = 3;
pub const RW_ITEM_BLOCKED: rw_item_kind = 4;

/// A point, a track or a zone of a map.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct rw_item {
    pub kind: rw_item_kind,
    /// Its index among those of its kind. For a waypoint, its id.
    pub index: usize,
    /// For a waypoint, the index of its track.
    pub track: usize,
}

/// One of the game's own attributes on an XML element, or a Tiled object's custom property.
#[repr(C)]
pub struct rw_property {
    pub name: *const c_char,
    /// As the file has it, whatever its type.
    pub value: *const c_char,
}

/// The properties that have been asked for, as C reads them.
#[derive(Default)]
struct PropertyLists {
    lists: HashMap<rw_item, Vec<rw_property>>,
    strings: StringStore,
}

// SAFETY: the pointers in `lists` point into `strings`, which moves with them and only grows.
unsafe impl Send for PropertyLists {}

pub(crate) struct LoadedMap {
    pub map: Map,
    counts: rw_map_counts,
    track_names: Vec<CString>,
    warnings: Diagnostics,
    properties: Mutex<PropertyLists>,
}

static MAPS: HandleKind<LoadedMap> = HandleKind::new("rw_map");

impl rw_map {
    fn new(map: Map) -> Self {
        let counts = rw_map_counts {
            tracks: map.tracks().len(),
            floors: map.floors().len(),
            blocked: map.blocked().len(),
        };
        // XML cannot hold a NUL.
        let name = |track: &Track| CString::new(track.name()).unwrap_or_default();
        let track_names = map.tracks().iter().map(name).collect();
        let warnings = Diagnostics::new(map.warnings());
        let properties = Mutex::default();
        Self { id: MAPS.add(LoadedMap { map, counts, track_names, warnings, properties }) }
    }

    pub(crate) fn get(self) -> Result<Arc<LoadedMap>> {
        MAPS.get(self.id)
    }
}

impl LoadedMap {
    fn track(&self, name: &str) -> Result<&Track> {
        let unknown =
            || CallError::new(RW_ERROR_UNKNOWN_NAME, format!("the map has no track `{name}`"));
        self.map.track(name).ok_or_else(unknown)
    }

    fn properties(&self, rw_item { kind, index, track }: rw_item) -> Result<&Properties> {
        let name = |index: usize| {
            self.map.tracks().get(index).map(Track::name).ok_or_else(|| missing("track", index))
        };
        let (what, item) = match kind {
            RW_ITEM_REBIRTH => ("rebirth point", Item::Rebirth(index)),
            RW_ITEM_TRACK => ("track", Item::Track(name(index)?)),
            RW_ITEM_WAYPOINT => ("waypoint", Item::Waypoint(name(track)?, index)),
            RW_ITEM_FLOOR => ("floor", Item::Floor(index)),
            RW_ITEM_BLOCKED => ("blocked zone", Item::Blocked(index)),
            _ => return Err(out_of_range("item.kind", kind, "rw_item_kind")),
        };
        self.map.properties(item).ok_or_else(|| missing(what, index))
    }
}

fn missing(what: &str, index: usize) -> CallError {
    CallError::new(RW_ERROR_ARGUMENT, format!("there is no {what} {index}"))
}

/// Points C at the map's own numbers.
///
/// # Safety
///
/// The contract, and `T` is `N` floats.
unsafe fn put_points<T, const N: usize>(
    all: &[[f32; N]],
    points: *mut *const T,
    count: *mut usize,
) -> Result {
    // SAFETY: the contract.
    let (points, count) =
        unsafe { (OutParam::new(points, "points")?, OutParam::new(count, "count")?) };
    points.put(all.as_ptr().cast()).and(count.put(all.len()))
}

fn outline<'a>(outlines: &'a [Outline], what: &str, index: usize) -> Result<&'a Outline> {
    outlines.get(index).ok_or_else(|| missing(what, index))
}

fn finite(position: rw_vec3) -> Result<[f32; 3]> {
    let position = <[f32; 3]>::from(position);
    match position.iter().all(|axis| axis.is_finite()) {
        true => Ok(position),
        false => Err(CallError::new(RW_ERROR_ARGUMENT, "`position` is not finite")),
    }
}

/// Loads an XML map, or a Tiled map with the templates and tilesets that it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_load(path: *const c_char, map: *mut rw_map) -> rw_result {
    // SAFETY: the contract.
    catch_errors(|| unsafe {
        OutParam::new(map, "map")?.put(rw_map::new(Map::load(text(path, "path")?)?))
    })
}

/// As `rw_map_load`, and asks `read` once for each file. `user` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_load_from(
    path: *const c_char,
    read: rw_read_fn,
    user: *mut c_void,
    map: *mut rw_map,
) -> rw_result {
    // SAFETY: the contract. The path is copied, since the callback may reuse its memory.
    catch_errors(|| unsafe {
        let (path, map) = (text(path, "path")?.to_owned(), OutParam::new(map, "map")?);
        map.put(rw_map::new(Map::load_from(path, reader(read, user)?)?))
    })
}

/// Reads a map that needs no other file. `path` only names it in messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_from_bytes(
    path: *const c_char,
    data: *const c_void,
    size: usize,
    map: *mut rw_map,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (path, bytes, map) = unsafe {
            (
                text(path, "path")?,
                array(data.cast::<u8>(), size, "data")?,
                OutParam::new(map, "map")?,
            )
        };
        map.put(rw_map::new(Map::from_bytes(path, bytes)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rw_map_destroy(map: rw_map) -> rw_result {
    catch_errors(|| MAPS.remove(map.id))
}

/// Gives one of a map's warnings, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_warning(
    map: rw_map,
    index: usize,
    warning: *mut *const rw_diagnostic,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        unsafe { OutParam::new(warning, "warning") }?.put(map.get()?.warnings.get(index))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_count(map: rw_map, counts: *mut *const rw_map_counts) -> rw_result {
    // SAFETY: the contract.
    catch_errors(|| unsafe { OutParam::new(counts, "counts") }?.put(&raw const map.get()?.counts))
}

/// The points where players and enemies respawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_rebirths(
    map: rw_map,
    points: *mut *const rw_vec3,
    count: *mut usize,
) -> rw_result {
    // SAFETY: the contract, and an `rw_vec3` is three floats.
    catch_errors(|| unsafe { put_points(map.get()?.map.rebirths(), points, count) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_track_name(
    map: rw_map,
    index: usize,
    name: *mut *const c_char,
) -> rw_result {
    catch_errors(|| {
        let found = map.get()?.track_names.get(index).map(|name| name.as_ptr());
        // SAFETY: the contract.
        unsafe { OutParam::new(name, "name") }?.put(found.ok_or_else(|| missing("track", index))?)
    })
}

/// A track's waypoints. An id is an index here, and the first follows the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_waypoints(
    map: rw_map,
    track: *const c_char,
    points: *mut *const rw_vec3,
    count: *mut usize,
) -> rw_result {
    // SAFETY: the contract, and an `rw_vec3` is three floats.
    catch_errors(|| unsafe {
        put_points(map.get()?.track(text(track, "track")?)?.waypoints(), points, count)
    })
}

/// The id of the waypoint that is closest in a straight line: the lowest on a tie.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_closest_waypoint(
    map: rw_map,
    track: *const c_char,
    position: rw_vec3,
    id: *mut usize,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (name, id) = unsafe { (text(track, "track")?, OutParam::new(id, "id")?) };
        let position = finite(position)?;
        let empty =
            || CallError::new(RW_ERROR_ARGUMENT, format!("track `{name}` has no waypoints"));
        id.put(map.get()?.track(name)?.closest(position).ok_or_else(empty)?)
    })
}

/// The outline of a room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_floor(
    map: rw_map,
    index: usize,
    points: *mut *const rw_corner,
    count: *mut usize,
) -> rw_result {
    // SAFETY: the contract, and an `rw_corner` is two floats.
    catch_errors(|| unsafe {
        put_points(outline(map.get()?.map.floors(), "floor", index)?.points(), points, count)
    })
}

/// The outline of a zone that nobody can enter or see through.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_blocked(
    map: rw_map,
    index: usize,
    points: *mut *const rw_corner,
    count: *mut usize,
) -> rw_result {
    // SAFETY: the contract, and an `rw_corner` is two floats.
    catch_errors(|| unsafe {
        put_points(
            outline(map.get()?.map.blocked(), "blocked zone", index)?.points(),
            points,
            count,
        )
    })
}

/// Whether a floor or a blocked zone holds `position`, whatever its height. The edge is inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_contains(
    map: rw_map,
    zone: rw_item,
    position: rw_vec3,
    contains: *mut bool,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (contains, loaded) = (unsafe { OutParam::new(contains, "contains") }?, map.get()?);
        let outline = match zone.kind {
            RW_ITEM_FLOOR => outline(loaded.map.floors(), "floor", zone.index)?,
            RW_ITEM_BLOCKED => outline(loaded.map.blocked(), "blocked zone", zone.index)?,
            _ => {
                let message = "`zone.kind` must be RW_ITEM_FLOOR or RW_ITEM_BLOCKED";
                return Err(CallError::new(RW_ERROR_ARGUMENT, message));
            }
        };
        contains.put(outline.contains(finite(position)?))
    })
}

/// The game's own attributes or properties on an item, sorted by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_properties(
    map: rw_map,
    item: rw_item,
    properties: *mut *const rw_property,
    count: *mut usize,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (properties, count) =
            unsafe { (OutParam::new(properties, "properties")?, OutParam::new(count, "count")?) };
        let loaded = map.get()?;
        let own = loaded.properties(item)?;
        let mut kept = loaded.properties.lock().unwrap_or_else(PoisonError::into_inner);
        let PropertyLists { lists, strings } = &mut *kept;
        let convert =
            |(name, value)| rw_property { name: strings.add(name), value: strings.add(value) };
        let track = if item.kind == RW_ITEM_WAYPOINT { item.track } else { 0 };
        let list = lists.entry(rw_item { track, ..item });
        let list = list.or_insert_with(|| own.iter().map(convert).collect());
        properties.put(list.as_ptr()).and(count.put(list.len()))
    })
}
