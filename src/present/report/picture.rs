//! The SVG renderer of scenes.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::svg::{Anchor, BASELINE, BLACK, CONTENDER, LEFT, Marker, Pen, RIGHT, Rgb, Svg};
use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, Map};
use crate::model::scene::{Ink, Scene, Shape, TextPanel};
use crate::present::palette;

const SIDE: f64 = RIGHT - LEFT;

/// A map with more cells than this along a side is sampled, to keep the file small.
const MAX_CELLS_PER_SIDE: u16 = 512;

/// A picture that would exceed these limits is drawn more coarsely. They keep it to about 300 KB on any grid map.
const MAX_FLOOR_BYTES: usize = 160_000;
const MAX_ROUTE_POINTS: usize = 8000;

/// A route with more waypoints than this is drawn without a dot on each.
const MAX_DOTS: usize = 500;

/// A text panel shows only this many of its last lines.
const MAX_TEXT_LINES: usize = 15;

/// A mesh with more faces than this is left out if the scene also has a grid map to show.
const MAX_FACES_OVER_CELLS: usize = 10_000;

/// The baseline's route is wide enough to show beneath a contender's, so the two differ even without colour.
const BASELINE_ROUTE: Pen = Pen::line(BASELINE, 4.0);
const BASELINE_TRAIL: Pen = Pen::line(BASELINE, 2.5);
const ROUTE_WIDTH: f64 = 1.5;

fn colour(ink: Ink) -> Rgb {
    Rgb(match ink {
        Ink::Floor => [0xf4, 0xf2, 0xee],
        Ink::Cheap(shade) => palette::CHEAP[usize::from(shade)].rgb(),
        Ink::Costly(shade) => palette::COSTLY[usize::from(shade)].rgb(),
        Ink::Seam => [0xcf, 0xcc, 0xc6],
        Ink::Wall => palette::WALL.rgb(),
        Ink::Faint => [0xe8, 0xa9, 0xa0],
        Ink::Blue => [0x4a, 0x90, 0xd9],
        Ink::Red => [0xe0, 0x64, 0x5c],
        Ink::Green => [0x5c, 0xb8, 0x5c],
        Ink::Yellow | Ink::Start => [0xf0, 0xc4, 0x19],
        Ink::Baseline | Ink::BaselineWaypoint => return BASELINE,
        Ink::Contender | Ink::ContenderWaypoint => return CONTENDER,
        Ink::Shared => palette::SHARED.rgb(),
        Ink::Goal => [0xd7, 0x7b, 0xe8],
    })
}

/// How an ink looks in the legend.
fn legend_pen(ink: Ink, has_routes: bool) -> Pen {
    match ink {
        Ink::Baseline if has_routes => BASELINE_ROUTE,
        Ink::Contender if has_routes => Pen::line(CONTENDER, ROUTE_WIDTH).marked(Marker::Disc),
        _ => Pen::patch(colour(ink)),
    }
}

/// Draws a scene, with a title above it and a note below it.
pub fn scene(scene: &Scene, title: &str, note: &str) -> Svg {
    if let Some(panels) = &scene.text {
        return text_panels(panels, title, format!("{} {note}", scene.caption).trim());
    }
    let scale = SIDE / scene.size().x.max(scene.size().y);
    let mut svg = Svg::new(title);
    let [top, _] = svg.grow(scene.size().y * scale + 2.0);
    let at = |point: Point| Point::new(LEFT, top) + (point - scene.min) * scale;
    let trace = |points: &[Point]| points.iter().map(|&point| at(point)).collect::<Vec<_>>();
    svg.rect(at(scene.min), at(scene.max), colour(Ink::Wall), 1.0);
    let routes = scene.shapes.iter().filter(|shape| matches!(shape, Shape::Route { .. })).count();
    let is_crowded = routes > 2;
    let has_cells = scene.shapes.iter().any(|shape| matches!(shape, Shape::Cells(_)));
    let gap = min_point_gap(scene, 1.0 / scale);
    let route = |points: &[Point]| trace(&thinned(points, gap));
    // Consecutive routes are drawn in reverse order, which puts the baseline's wide line beneath the others.
    let mut shapes: Vec<_> = scene.shapes.iter().collect();
    for routes in shapes.chunk_by_mut(|a, b| matches!((a, b), (Shape::Route { .. }, Shape::Route { .. }))) {
        routes.reverse();
    }
    for shape in shapes {
        match shape {
            Shape::Cells(map) => {
                let corner = at(scene.min);
                let (stride, layers) = floor_layers(map);
                let transform =
                    format!("translate({} {}) scale({:.6})", corner.x, corner.y, scale * f64::from(stride));
                for (ink, outline) in layers {
                    svg.raw(&format!(
                        r#"<path transform="{transform}" fill="{}" d="{outline}"/>"#,
                        colour(ink)
                    ));
                }
            }
            Shape::Faces(faces) if has_cells && faces.len() > MAX_FACES_OVER_CELLS => {}
            Shape::Faces(faces) => {
                let face = |face: &[Point; 3]| {
                    trace(face).iter().fold("M".to_owned(), |d, p| d + &format!("{:.1} {:.1} ", p.x, p.y))
                        + "z"
                };
                let fill = colour(Ink::Floor);
                let seam = colour(Ink::Seam);
                let outline = faces.iter().map(face).collect::<String>();
                svg.raw(&format!(
                    r#"<path fill="{fill}" stroke="{seam}" stroke-width="0.4" d="{outline}"/>"#
                ));
            }
            Shape::Block { min, max, ink } => svg.rect(at(*min), at(*max), colour(*ink), 1.0),
            Shape::Line { points, ink: Ink::Baseline } => svg.draw(&trace(points), BASELINE_TRAIL),
            Shape::Line { points, ink } => svg.draw(&trace(points), Pen::line(colour(*ink), 1.2).faded(0.8)),
            Shape::Route { points, ink: Ink::Baseline } => svg.draw(&route(points), BASELINE_ROUTE),
            Shape::Route { points, ink } if is_crowded => {
                svg.draw(&route(points), Pen::line(colour(*ink), 1.2).faded(0.6))
            }
            Shape::Route { points, ink } => {
                svg.draw(&route(points), Pen::line(colour(*ink), ROUTE_WIDTH));
                if points.len() <= MAX_DOTS {
                    svg.draw(&trace(points), Pen::dots(colour(*ink), Marker::Disc));
                }
            }
            Shape::Marker { at: centre, radius, ink, letter } => {
                svg.dot(
                    at(*centre),
                    (radius * scale).max(if letter.is_some() { 7.0 } else { 2.0 }),
                    colour(*ink),
                );
                if let Some(letter) = letter {
                    svg.text(at(*centre), Anchor::Middle, BLACK, &letter.to_string());
                }
            }
        }
    }

    let legend = scene.legend.iter().filter(|(ink, _)| *ink != Ink::Shared);
    svg.legend(legend.map(|(ink, meaning)| (legend_pen(*ink, routes > 0), meaning)));
    let size =
        (routes > 0).then(|| format!(" The map is {:.0} by {:.0} units.", scene.size().x, scene.size().y));
    svg.note(&format!("{note}{}", size.unwrap_or_default()));
    svg
}

/// Draws the last lines of each panel under its heading.
fn text_panels(panels: &[TextPanel], title: &str, note: &str) -> Svg {
    let mut svg = Svg::new(title);
    for panel in panels {
        svg.legend([(Pen::patch(colour(panel.ink)), &panel.heading)]);
        svg.listing(&panel.lines[panel.lines.len().saturating_sub(MAX_TEXT_LINES)..]);
    }
    svg.note(note);
    svg
}

/// The smallest gap between drawn points that keeps the routes within [`MAX_ROUTE_POINTS`]. It is 0 if all points
/// fit.
fn min_point_gap(scene: &Scene, pixel: f64) -> f64 {
    let fits = |&gap: &f64| {
        let length = |shape: &Shape| {
            if let Shape::Route { points, .. } = shape { thinned(points, gap).len() } else { 0 }
        };
        scene.shapes.iter().map(length).sum::<usize>() <= MAX_ROUTE_POINTS
    };
    let mut gaps =
        [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 16.0, 32.0].into_iter().map(|pixels| pixels * pixel);
    gaps.find(fits).unwrap_or(64.0 * pixel)
}

/// Keeps both ends of a route, and each point that is at least `gap` from the last point kept.
fn thinned(points: &[Point], gap: f64) -> Vec<Point> {
    let Some((&end, before)) = points.split_last() else { return Vec::new() };
    let mut kept = before.to_vec();
    kept.dedup_by(|point, last_kept| point.distance(*last_kept) < gap);
    kept.push(end);
    kept
}

/// Samples the map at the smallest stride that stays within [`MAX_FLOOR_BYTES`]. Returns that stride and an SVG
/// path for each layer: first the whole floor, and then each shade of ground.
fn floor_layers(map: &Map) -> (u16, Vec<(Ink, String)>) {
    let ground = Ink::of_ground(map);
    let mut shades: Vec<_> = ground[1..].iter().copied().filter(|&ink| ink != Ink::Floor).collect();
    shades.dedup();
    let layers = |stride: u16| {
        let shade = |&ink: &Ink| {
            (ink, floor(map, stride, |cell| ground[usize::from(map.kinds()[map.index(cell)])] == ink))
        };
        let all = (Ink::Floor, floor(map, stride, |_| true));
        (stride, [all].into_iter().chain(shades.iter().map(shade)).collect::<Vec<_>>())
    };

    let finest = map.width().max(map.height()).div_ceil(MAX_CELLS_PER_SIDE);
    let is_small = |(_, layers): &(u16, Vec<(Ink, String)>)| {
        layers.iter().map(|(_, path)| path.len()).sum::<usize>() <= MAX_FLOOR_BYTES
    };
    (1..).map(|times| layers(finest * times)).find(is_small).expect("a coarse enough floor is one cell")
}

/// An SVG path of rectangles over the free cells that `is_drawn` accepts, sampling every `stride`th cell. Each
/// rectangle is as tall as possible.
fn floor(map: &Map, stride: u16, is_drawn: impl Fn(Cell) -> bool) -> String {
    let mut path = String::new();
    let mut open = BTreeMap::new();
    // The row past the last has no free cells, and so closes every rectangle.
    for y in 0..=map.height().div_ceil(stride) {
        let is_free = |x: &u16| {
            let cell = Cell::new(x * stride, y * stride);
            map.is_free(cell) && is_drawn(cell)
        };
        let columns: Vec<_> = (0..map.width().div_ceil(stride)).filter(is_free).collect();
        let runs = columns.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run.len()));
        let continued = runs.map(|run| (run, open.remove(&run).unwrap_or(y))).collect();
        for ((x, width), top) in std::mem::replace(&mut open, continued) {
            _ = write!(path, "M{x} {top}h{width}v{}h-{width}z", y - top);
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_runs_of_floor_are_one_rectangle() {
        let map = Map::from_fn(4, 3, |cell| cell.x < 2 || (cell.x, cell.y) == (3, 1)).unwrap();
        assert_eq!(floor(&map, 1, |_| true), "M3 1h1v1h-1zM0 0h2v3h-2z");
    }

    #[test]
    fn a_thinned_route_keeps_its_ends_and_its_shape() {
        let points = [0.0, 0.4, 0.8, 1.2, 5.0, 5.1].map(|x| Point::new(x, 0.0));
        assert_eq!(thinned(&points, 1.0), [points[0], points[3], points[4], points[5]]);
        assert_eq!(thinned(&points, 0.0), points);
    }
}
