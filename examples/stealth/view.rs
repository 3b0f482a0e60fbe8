//! Drawing.

use macroquad::prelude::*;
use ronwood::map::Outline;

use super::grid::SIZE;
use super::world::{Body, EXIT, HALF_CONE, Kind, SIGHT, World};

pub const WINDOW: (i32, i32) = (1000, 720);
/// In pixels, at the sides and at the top and bottom.
const MARGIN: Vec2 = vec2(20.0, 48.0);

const WALL: Color = Color::from_hex(0x14161c);
const FLOOR: Color = Color::from_hex(0x353a47);
const HELP: &str = "WASD: move   Space: whistle   C: throw a coin   Left click: rally   \
                    Right click: charge   T: save traces   R: restart";

/// Pixels a metre.
fn scale() -> f32 {
    ((vec2(screen_width(), screen_height()) - MARGIN * 2.0) / SIZE).min_element().max(1.0)
}

fn screen(point: Vec2) -> Vec2 {
    MARGIN + point * scale()
}

/// Where the mouse is in the level.
pub fn pointer() -> Vec2 {
    (Vec2::from(mouse_position()) - MARGIN) / scale()
}

pub fn draw(world: &World, notice: &str, error: Option<&str>) {
    clear_background(WALL);
    world.map.floors().iter().for_each(|floor| fill(floor, FLOOR));
    world.map.blocked().iter().for_each(|zone| fill(zone, WALL));
    circle(EXIT, 1.0, DARKGREEN);
    label("EXIT", EXIT + vec2(0.0, 0.15));
    for guard in world.bodies.iter().filter(|body| body.kind == Kind::Guard && body.is_alive()) {
        cone(world, guard);
    }
    for &(at, time) in &world.noises {
        let (at, age) = (screen(at), world.time - time);
        draw_poly_lines(at.x, at.y, 40, (0.5 + age * 8.0) * scale(), 0.0, 2.0, LIGHTGRAY);
    }
    world.shots.iter().for_each(|&([from, to], _)| line(from, to, RED));
    world.bodies.iter().rev().for_each(body);

    draw_text(notice, MARGIN.x, 34.0, 32.0, WHITE);
    draw_text(HELP, MARGIN.x, screen_height() - 20.0, 16.0, LIGHTGRAY);
    if let Some(error) = error {
        panel(error);
    }
}

/// A frame around the level, so that a game that a debugger holds does not look hung.
pub fn draw_hold(tick: u64) {
    let text = format!("Held by the debugger at tick {tick}");
    let left = screen_width() - MARGIN.x - measure_text(&text, None, 24, 1.0).width;
    draw_rectangle(left - 12.0, 0.0, screen_width(), MARGIN.y - 6.0, GOLD);
    draw_rectangle_lines(0.0, 0.0, screen_width(), screen_height(), 8.0, GOLD);
    draw_text(&text, left, 28.0, 24.0, BLACK);
}

fn body(body: &Body) {
    let colour = match body.kind {
        _ if !body.is_alive() => return circle(body.at, 0.3, GRAY),
        Kind::Player => SKYBLUE,
        Kind::Guard => ORANGE,
        Kind::Zombie => GREEN,
    };
    circle(body.at, 0.35, colour);
    line(body.at, body.at + body.gaze() * 0.6, colour);
    label(if body.kind == Kind::Player { "You" } else { &body.state }, body.at - vec2(0.0, 0.6));
}

fn cone(world: &World, guard: &Body) {
    let colour = match guard.state.as_str() {
        "Idle" | "Patrol" => YELLOW,
        "Investigate" | "Search" => ORANGE,
        _ => RED,
    };
    let rim = (-16..=16).map(|ray| {
        let direction = Vec2::from_angle(HALF_CONE * ray as f32 / 16.0).rotate(guard.gaze());
        world.grid.cast(guard.at, guard.at + direction * SIGHT)
    });
    fan(guard.at, rim, colour.with_alpha(0.2));
}

/// The stock maps' outlines are convex.
fn fill(outline: &Outline, colour: Color) {
    fan(outline.points()[0].into(), outline.points().iter().map(|&point| point.into()), colour);
}

fn fan(hub: Vec2, rim: impl Iterator<Item = Vec2>, colour: Color) {
    for pair in rim.map(screen).collect::<Vec<_>>().windows(2) {
        draw_triangle(screen(hub), pair[0], pair[1], colour);
    }
}

fn circle(at: Vec2, radius: f32, colour: Color) {
    draw_circle(screen(at).x, screen(at).y, radius * scale(), colour);
}

fn line(from: Vec2, to: Vec2, colour: Color) {
    let (from, to) = (screen(from), screen(to));
    draw_line(from.x, from.y, to.x, to.y, 3.0, colour);
}

fn label(text: &str, at: Vec2) {
    let at = (screen(at) - vec2(measure_text(text, None, 16, 1.0).width / 2.0, 0.0)).round();
    draw_text(text, at.x, at.y, 16.0, WHITE);
}

/// The start of an error, over the level. The terminal has all of it.
fn panel(error: &str) {
    let lines: Vec<_> = error.lines().take(16).collect();
    let (width, height) = (screen_width() - MARGIN.x * 2.0, lines.len() as f32 * 18.0 + 16.0);
    draw_rectangle(MARGIN.x, MARGIN.y, width, height, Color::from_rgba(90, 12, 20, 235));
    for (row, text) in lines.into_iter().enumerate() {
        draw_text(text, MARGIN.x + 10.0, MARGIN.y + 21.0 + row as f32 * 18.0, 16.0, WHITE);
    }
}
