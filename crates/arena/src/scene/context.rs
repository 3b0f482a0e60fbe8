//! What the later parts of a scene are checked against.

use ronwood::map::Map;

use crate::config::BulletKind;
use crate::level::Level;

#[derive(Clone, Copy)]
pub(super) struct SceneContext<'a> {
    pub map: Option<&'a Map>,
    /// `None` if the map did not load. Then nothing is checked against it.
    pub level: Option<&'a Level>,
    pub bullets: &'a [BulletKind],
}
