use glam::{Vec2, vec2};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Level;
use crate::random::seeded;

fn rectangle(x0: f32, y0: f32, x1: f32, y1: f32) -> Vec<Vec2> {
    vec![vec2(x0, y0), vec2(x1, y0), vec2(x1, y1), vec2(x0, y1)]
}

fn room_with_pillar() -> Level {
    Level::new(&[rectangle(0.0, 0.0, 30.0, 20.0)], &[rectangle(8.0, 8.0, 12.0, 12.0)]).unwrap()
}

/// The length of the way, having checked that it goes through no wall.
fn walk(level: &Level, from: Vec2, to: Vec2) -> Option<f32> {
    let (mut at, mut length) = (from, 0.0);
    for corner in level.path(from, to)?.into_iter().rev() {
        assert!(level.is_clear(at, corner) && level.is_open(corner), "{at} to {corner}");
        (at, length) = (corner, length + at.distance(corner));
    }
    Some(length)
}

#[test]
fn a_path_goes_around_a_blocked_zone_and_sight_does_not() {
    let level = room_with_pillar();
    let (west, east) = (vec2(2.0, 10.0), vec2(18.0, 10.0));
    assert!((16.6..17.2).contains(&walk(&level, west, east).unwrap()));
    assert_eq!(level.first_wall(west, east), Some(0.375));
    assert!(level.is_clear(west, vec2(18.0, 1.0)));
}

#[test]
fn sight_does_not_slip_through_a_corner() {
    assert!(!room_with_pillar().is_clear(vec2(6.0, 6.0), vec2(14.0, 14.0)));
}

#[test]
fn a_point_on_or_by_a_wall_has_a_walkable_point_and_one_inside_has_none() {
    let level = room_with_pillar();
    for point in [vec2(0.0, 0.0), vec2(30.0, 20.0), vec2(7.9, 10.0), vec2(12.0, 10.0)] {
        assert!(level.is_open(level.walkable_point(point).unwrap().point), "{point}");
    }
    for point in [vec2(8.1, 10.0), vec2(10.0, 10.0), vec2(-0.1, 5.0), vec2(3e38, -3e38)] {
        assert!(level.walkable_point(point).is_none(), "{point}");
    }
}

#[test]
fn floors_that_touch_are_one_and_floors_apart_have_no_way_between() {
    let mut clockwise = rectangle(10.0, 2.0, 20.0, 4.0);
    clockwise.reverse();
    let floors = [rectangle(0.0, 0.0, 10.0, 10.0), clockwise, rectangle(21.0, 0.0, 30.0, 10.0)];
    let level = Level::new(&floors, &[]).unwrap();
    assert!(walk(&level, vec2(1.0, 9.0), vec2(19.0, 3.0)).is_some());
    assert!(walk(&level, vec2(1.0, 9.0), vec2(25.0, 3.0)).is_none());
}

#[test]
fn a_random_point_is_within_the_radius_and_can_be_reached() {
    let wall = rectangle(14.0, -1.0, 15.0, 21.0);
    let level = Level::new(&[rectangle(0.0, 0.0, 30.0, 20.0)], &[wall]).unwrap();
    let (centre, mut rng) = (level.walkable_point(vec2(13.0, 10.0)).unwrap(), seeded(1));
    for radius in [0.0, 5.0, 3e38] {
        for _ in 0..50 {
            let point = level.scatter(centre, radius, &mut rng);
            assert!(point.x < 14.0 && point.distance(centre.point) <= radius);
            assert_eq!(point == centre.point, radius == 0.0);
        }
    }
}

#[test]
fn outlines_past_a_limit_or_without_room_are_refused_by_name() {
    let refusal = |floor: Vec<Vec2>| Level::new(&[floor], &[]).err().unwrap();
    assert!(refusal(rectangle(0.0, 0.0, 1e9, 10.0)).contains("limit of 10000 m"));
    assert!(refusal(vec![Vec2::ZERO; 20_001]).contains("limit of 20000 corners"));
    assert!(refusal(rectangle(0.0, 0.0, 10.0, 0.1)).contains("wide enough"));
    assert!(refusal(vec![Vec2::ONE; 3]).contains("wide enough"));
    let mut rng = seeded(0);
    let scribble = (0..2000).map(|_| vec2(rng.random(), rng.random()) * 100.0);
    assert!(refusal(scribble.collect()).contains("limit of 10000 times"));
}

/// Whole-metre corners make outlines touch, repeat and run along each other.
fn check_odd_levels(seeds: std::ops::Range<u64>) {
    let (mut walked, mut pinched) = (0, 0);
    for seed in seeds.clone() {
        let mut rng = seeded(seed);
        let origin = Vec2::splat([0.0, -15.0, 9000.0][rng.random_range::<usize, _>(0..3)]);
        let whole = seed % 2 == 0;
        let mut outlines = |most: usize| -> Vec<Vec<Vec2>> {
            let outline = |rng: &mut Pcg32| {
                let corners = (0..rng.random_range::<usize, _>(0..8))
                    .map(|_| vec2(rng.random(), rng.random()) * 30.0);
                corners
                    .map(|at| origin + if whole { (at / 3.0).round() * 3.0 } else { at })
                    .collect()
            };
            (0..=rng.random_range::<usize, _>(0..most)).map(|_| outline(&mut rng)).collect()
        };
        let Ok(level) = Level::new(&outlines(6), &outlines(4)) else { continue };
        for _ in 0..60 {
            let mut walkable_point =
                || level.walkable_point(origin + vec2(rng.random(), rng.random()) * 30.0);
            let (Some(from), Some(to)) = (walkable_point(), walkable_point()) else { continue };
            let is_clear = level.first_wall(from.point, to.point).is_none();
            assert_eq!(level.is_clear(from.point, to.point), is_clear, "seed {seed}");
            let length = walk(&level, from.point, to.point);
            assert!(length.is_none() || from.region == to.region, "seed {seed}");
            pinched += u64::from(length.is_none() && from.region == to.region);
            walked += u64::from(length.is_some());
        }
    }
    // Very rarely a region narrows to a point, which nobody can pass.
    assert!(
        walked > seeds.end - seeds.start && pinched <= walked / 20_000,
        "{pinched} of {walked}"
    );
}

#[test]
fn odd_outlines_give_a_clear_way_between_any_two_points_of_a_region() {
    check_odd_levels(0..150);
}

#[test]
#[ignore = "slow: run with --release"]
fn many_more_odd_outlines_do_too() {
    check_odd_levels(150..20_000);
}
