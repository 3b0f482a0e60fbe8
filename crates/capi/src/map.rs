//! Loading and querying maps.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use ronwood::map::{Map, Outline, Track};

use crate::arguments::{OutParam, array, text};
use crate::diagnostic::{Diagnostics, rw_diagnostic};
use crate::error::{
    CallError, RW_ERROR_ARGUMENT, RW_ERROR_UNKNOWN_NAME, Result, catch_errors, rw_result,
};
use crate::handles::HandleKind;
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

pub(crate) struct LoadedMap {
    pub map: Map,
    counts: rw_map_counts,
    track_names: Vec<CString>,
    warnings: Diagnostics,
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
        Self { id: MAPS.add(LoadedMap { map, counts, track_names, warnings }) }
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

fn corners<'a>(outlines: &'a [Outline], what: &str, index: usize) -> Result<&'a [[f32; 2]]> {
    outlines.get(index).map(Outline::points).ok_or_else(|| missing(what, index))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_load(path: *const c_char, map: *mut rw_map) -> rw_result {
    // SAFETY: the contract.
    catch_errors(|| unsafe {
        OutParam::new(map, "map")?.put(rw_map::new(Map::load(text(path, "path")?)?))
    })
}

/// Reads a map from the game's asset store. `path` only names it in messages.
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
        let position = <[f32; 3]>::from(position);
        if !position.iter().all(|axis| axis.is_finite()) {
            return Err(CallError::new(RW_ERROR_ARGUMENT, "`position` is not finite"));
        }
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
        put_points(corners(map.get()?.map.floors(), "floor", index)?, points, count)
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
        put_points(corners(map.get()?.map.blocked(), "blocked zone", index)?, points, count)
    })
}
