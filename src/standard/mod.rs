//! The standard tasks, and the traits through which they reach a game.
//!
//! A game implements the trait of each ability that it has, and adds that ability's tasks with
//! one call. [`Tasks::add_standard`] adds them all.
//!
//! | Call | Trait | Tasks |
//! |---|---|---|
//! | [`add_basics`](Tasks::add_basics) | none | `SetTaskToWait` |
//! | [`add_level`](Tasks::add_level) | [`Level`] | `ClosestWaypoint`, `NextWaypoint`, `RandomRebirth` |
//! | [`add_life`](Tasks::add_life) | [`Life`] | `CheckPerceivedEnemies` |
//! | [`add_positions`](Tasks::add_positions) | [`Positions`] | `PositionOf` |
//! | [`add_navigation`](Tasks::add_navigation) | [`Navigation`] | `GetChargeLocation`, `RandomPointNear` |
//! | [`add_mover`](Tasks::add_mover) | [`Mover`] | `MoveTo` |
//! | [`add_turner`](Tasks::add_turner) | [`Turner`] | `FaceTowards`, `LookAround` |
//! | [`add_animator`](Tasks::add_animator) | [`Animator`] | `PlayAnimation`, `PlayAnimationToEnd` |
//! | [`add_shooter`](Tasks::add_shooter) | [`Shooter`] | `Shoot` |
//! | [`add_fighter`](Tasks::add_fighter) | [`Fighter`] | `Attack` |
//!
//! # Lasting requests
//!
//! Walking, turning, animating and striking take time. Each has one method, which is first called
//! with a request whose `is_new` is true, and answers with a [`Progress`](crate::Progress):
//!
//! - `Success` or `Failure` ends the task.
//! - `Running` asks to be called again on the next tick, and `Sleep` after some time.
//! - `Park` lets the agent sleep. The game keeps the request's ticket, and later passes it to
//!   [`Runtime::finish`](crate::Runtime::finish), or to [`Runtime::wake`](crate::Runtime::wake)
//!   to be called again.
//!
//! Whatever it answered, the method may be called again on any tick. With `is_new` false it only
//! says how things stand. With `is_new` true the request takes the place of the last one, under
//! the same ticket. If the task ends for any reason but the game's own answer, the ability's
//! `stop_` method is called once.

mod abilities;
mod animation;
mod combat;
mod enemies;
mod moving;
mod places;
mod points;
mod requests;
mod turning;
mod waypoints;

use crate::{Game, Signature, Signatures, Tasks};
use animation::{PlayAnimation, PlayAnimationToEnd};
use combat::{Attack, Shoot};
use enemies::{CheckPerceivedEnemies, SetTaskToWait};
use moving::MoveTo;
use points::{GetChargeLocation, PositionOf, RandomPointNear};
use turning::{FaceTowards, LookAround};
use waypoints::{ClosestWaypoint, NextWaypoint, RandomRebirth};

pub use abilities::{
    Animator, Fighter, Level, Life, Mover, Navigation, Positions, Shooter, Turner,
};
pub use requests::{Animation, Move, Shot, Strike, Sweep, Turn};

/// One table makes both the methods that add the tasks and the list of their signatures, so the
/// tools and a game cannot come to disagree. Each task has `declare`, which gives its signature
/// and its ports; an instant one has `run`, and a lasting one implements `Task`.
macro_rules! abilities {
    ($(
        $(#[$doc:meta])*
        $add:ident $(for $ability:ident)?: instant [$($instant:ident),*], lasting [$($lasting:ident),*];
    )+) => {
        impl<G: Game + ?Sized> Tasks<G> {$(
            $(#[$doc])*
            pub fn $add(&mut self) -> &mut Self
            $(where for<'a> G::Frame<'a>: $ability)?
            {
                $(
                    let (signature, task) = $instant::declare();
                    self.instant(signature, move |cx, game| task.run(cx, game));
                )*
                $(
                    let (signature, task) = $lasting::declare();
                    self.lasting(signature, task);
                )*
                self
            }
        )+}

        impl Signatures {
            /// The [standard tasks](crate::standard), for checking a tree without a game.
            pub fn standard() -> Self {
                let mut all = Self::new();
                $(
                    $(all.extend([instant($instant::declare().0)]);)*
                    $(all.extend([$lasting::declare().0]);)*
                )+
                all
            }
        }
    };
}

abilities! {
    /// Adds `SetTaskToWait`, the standard task that needs nothing of the game.
    add_basics: instant [SetTaskToWait], lasting [];
    /// Adds `ClosestWaypoint`, `NextWaypoint` and `RandomRebirth`.
    add_level for Level: instant [ClosestWaypoint, NextWaypoint, RandomRebirth], lasting [];
    /// Adds `CheckPerceivedEnemies`.
    add_life for Life: instant [CheckPerceivedEnemies], lasting [];
    /// Adds `PositionOf`.
    add_positions for Positions: instant [PositionOf], lasting [];
    /// Adds `GetChargeLocation` and `RandomPointNear`.
    add_navigation for Navigation: instant [GetChargeLocation, RandomPointNear], lasting [];
    /// Adds `MoveTo`.
    add_mover for Mover: instant [], lasting [MoveTo];
    /// Adds `FaceTowards` and `LookAround`.
    add_turner for Turner: instant [], lasting [FaceTowards, LookAround];
    /// Adds `PlayAnimation` and `PlayAnimationToEnd`.
    add_animator for Animator: instant [PlayAnimation], lasting [PlayAnimationToEnd];
    /// Adds `Shoot`.
    add_shooter for Shooter: instant [Shoot], lasting [];
    /// Adds `Attack`.
    add_fighter for Fighter: instant [], lasting [Attack];
}

impl<G: Game + ?Sized> Tasks<G> {
    /// Adds every [standard task](crate::standard), for a game that has every ability.
    pub fn add_standard(&mut self) -> &mut Self
    where
        for<'a> G::Frame<'a>: Level + Navigation + Mover + Turner + Animator + Shooter + Fighter,
    {
        self.add_basics().add_level().add_life().add_positions().add_navigation();
        self.add_mover().add_turner().add_animator().add_shooter().add_fighter()
    }
}

fn instant(mut signature: Signature) -> Signature {
    signature.instant = true;
    signature
}
