//! The terminal's renderer of scenes. A character cell is two square pixels, one above the other.

use crossterm::style::Stylize;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::prelude::IntoCrossterm;
use ratatui::style::{Color, Style};

use super::text_panels;
use super::theme::{BOLD, Theme};
use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, Map, walk};
use crate::model::scene::{Ink, Scene, Shape};

/// Which part of a scene is in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// At 0 the whole scene fits. Each step up doubles the scale.
    zoom: u8,
    /// The point in the middle of the screen, as fractions of the scene's width and height.
    centre: Point,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 0, centre: Point::new(0.5, 0.5) }
    }
}

impl Camera {
    pub fn magnification(self) -> f64 {
        f64::from(1 << self.zoom)
    }

    /// Zooms in or out. The first step in from the whole scene centres on the middle of its last route.
    pub fn zoom(&mut self, steps: i8, scene: Option<&Scene>) {
        if self.zoom == 0
            && let Some(scene) = scene
        {
            let middle = |shape: &Shape| match shape {
                Shape::Route { points, .. } => points.get(points.len() / 2).map(|&at| at - scene.min),
                _ => None,
            };
            let fraction = |at: Point| Point::new(at.x / scene.size().x, at.y / scene.size().y);
            self.centre = scene.shapes.iter().rev().find_map(middle).map_or(self.centre, fraction);
        }
        self.zoom = self.zoom.saturating_add_signed(steps).min(10);
    }

    pub fn pan(&mut self, right: i8, down: i8) {
        let moved = self.centre + Point::new(right.into(), down.into()) * (0.2 / self.magnification());
        self.centre = Point::new(moved.x.clamp(0.0, 1.0), moved.y.clamp(0.0, 1.0));
    }
}

struct Canvas {
    width: usize,
    height: usize,
    /// Pixels per unit of the scene.
    scale: f64,
    /// Where the scene's (0, 0) falls, in pixels.
    origin: Point,
    /// The ink of each pixel, row by row. A pixel outside the scene is `None`.
    pixels: Vec<Option<Ink>>,
    letters: Vec<(Point, char, Ink)>,
    is_tiled: bool,
}

/// Draws as much of `scene` as `camera` sees.
pub fn paint(scene: &Scene, camera: Camera, theme: Theme, area: Rect, buffer: &mut Buffer) {
    if let Some(panels) = &scene.text {
        // The camera starts in the middle, which shows the end of the text.
        return text_panels::paint(panels, (1.0 - 2.0 * camera.centre.y).max(0.0), theme, area, buffer);
    }
    let canvas = Canvas::of(scene, camera, theme, area);
    for (position, index) in area.positions().zip(0..) {
        let top = index / canvas.width * 2 * canvas.width + index % canvas.width;
        let upper = canvas.pixels[top];
        let lower = canvas.pixels[top + canvas.width];
        let cell = &mut buffer[position];
        let colour = |ink: Option<Ink>| ink.map_or(Color::Reset, |ink| theme.colour(ink));
        match upper.max(lower) {
            None => continue,
            Some(ink) if !theme.draws_pixels() => cell.set_char(theme.glyph(ink)).set_fg(theme.colour(ink)),
            Some(_) if upper == lower => cell.set_bg(colour(upper)),
            Some(_) if upper.is_none() => cell.set_char('▄').set_fg(colour(lower)),
            Some(_) => cell.set_char('▀').set_fg(colour(upper)).set_bg(colour(lower)),
        };
    }

    for &(at, letter, ink) in &canvas.letters {
        let style = if theme.draws_pixels() {
            Style::new().fg(Color::Indexed(16)).bg(theme.colour(ink))
        } else {
            theme.style(ink)
        };
        buffer[(area.x + at.x as u16, area.y + (at.y / 2.0) as u16)]
            .set_char(letter)
            .set_style(style.patch(BOLD));
    }
}

/// Draws the whole of `scene` in at most `columns` and `rows`, followed by its legend, as text to print.
pub fn picture_as_text(scene: &Scene, (columns, rows): (u16, u16), theme: Theme) -> String {
    if let Some(panels) = &scene.text {
        return text_panels::to_text(panels);
    }
    let scale = fitting_scale(scene, theme, Rect::new(0, 0, columns, rows)).min(4.0);
    let size = scene.size() * scale;
    let mut buffer =
        Buffer::empty(Rect::new(0, 0, size.x.ceil().max(1.0) as u16, (size.y / 2.0).ceil().max(1.0) as u16));
    paint(scene, Camera::default(), theme, buffer.area, &mut buffer);
    theme.downgrade(&mut buffer);
    let mut text = String::new();
    let mut legend = Buffer::empty(Rect::new(0, 0, columns, 1));
    let entries = scene.legend.iter().flat_map(|(ink, meaning)| theme.legend_entry(*ink, meaning));
    legend.set_line(0, 0, &entries.collect(), columns);
    theme.downgrade(&mut legend);
    let legend =
        legend.content.iter().rposition(|cell| cell.symbol() != " ").map(|last| &legend.content[..=last]);
    for line in buffer.content.chunks(buffer.area.width.into()).chain(legend) {
        for run in line.chunk_by(|a, b| (a.fg, a.bg) == (b.fg, b.bg)) {
            let symbols: String = run.iter().map(|cell| cell.symbol()).collect();
            text += &match (run[0].fg, run[0].bg) {
                (Color::Reset, Color::Reset) => symbols,
                (fg, bg) => symbols.with(fg.into_crossterm()).on(bg.into_crossterm()).to_string(),
            };
        }
        text.push('\n');
    }
    theme.convert_colour_codes(text)
}

fn fitting_scale(scene: &Scene, theme: Theme, area: Rect) -> f64 {
    snap_scale(
        (f64::from(area.width) / scene.size().x).min(f64::from(area.height) * 2.0 / scene.size().y),
        scene,
        theme,
    )
}

/// Rounds `scale` down so that all tiles have the same size. A tile that is drawn with a glyph or a letter must be
/// a whole number of lines high, which is an even number of pixels.
fn snap_scale(scale: f64, scene: &Scene, theme: Theme) -> f64 {
    if !scene.is_tiled || scale < 1.0 {
        return scale;
    }
    let needs_whole_lines = !scene.has_cells() || !theme.draws_pixels();
    if needs_whole_lines && scale >= 2.0 { (scale / 2.0).floor() * 2.0 } else { scale.floor() }
}

impl Canvas {
    fn of(scene: &Scene, camera: Camera, theme: Theme, area: Rect) -> Self {
        let (width, height) = (usize::from(area.width), usize::from(area.height) * 2);
        let scale = snap_scale(fitting_scale(scene, theme, area) * camera.magnification(), scene, theme);
        let offset = |room: usize, size: f64, centre: f64| match room as f64 - size * scale {
            spare @ 0.0.. => spare / 2.0,
            overflow => (room as f64 / 2.0 - centre * size * scale).clamp(overflow.min(0.0), 0.0),
        };

        let corner = Point::new(
            offset(width, scene.size().x, camera.centre.x).floor(),
            (offset(height, scene.size().y, camera.centre.y) / 2.0).floor() * 2.0,
        );
        let origin = corner - scene.min * scale;
        let mut canvas = Self {
            width,
            height,
            scale,
            origin,
            pixels: vec![None; width * height],
            letters: Vec::new(),
            is_tiled: scene.is_tiled,
        };
        canvas.fill(scene.min, scene.max, |_, _| Some(Ink::Wall));
        for shape in &scene.shapes {
            canvas.draw(shape, scene.has_cells());
        }
        canvas
    }

    fn draw(&mut self, shape: &Shape, has_cells: bool) {
        match shape {
            Shape::Cells(map) => self.draw_cells(map),
            Shape::Faces(faces) => self.draw_faces(faces),
            Shape::Block { min, max, ink } => self.fill(*min, *max, |_, _| Some(*ink)),
            Shape::Line { points, ink } => {
                for ends in points.windows(2) {
                    self.line(ends[0], ends[1], *ink);
                }
            }
            Shape::Route { points, ink } => self.draw_route(points, *ink, has_cells),
            &Shape::Marker { at, radius, ink, letter } => {
                let reach = Point::new(radius, radius);
                self.fill(
                    at - reach,
                    at + reach,
                    |old, point| if point.distance(at) <= radius { Some(ink) } else { old },
                );
                if let Some(index) = self.pixel_index(self.project(at)) {
                    self.pixels[index] = Some(ink);
                    // If a tile is less than a line high, its letter would hide the next tile.
                    let has_room = has_cells || !self.is_tiled || self.scale >= 2.0;
                    if has_room && let Some(letter) = letter {
                        self.letters.push((self.project(at), letter, ink));
                    }
                }
            }
        }
    }

    /// Draws a grid map. A pixel that covers many cells samples a few of them, and is grey if they mix floor and
    /// wall.
    fn draw_cells(&mut self, map: &Map) {
        let span = self.scale.recip();
        let far = Point::new(map.width().into(), map.height().into());
        let side = if span < 1.6 { 1 } else { span.ceil().min(4.0) as u32 };
        let offset = |step: u32| ((f64::from(step) + 0.5) / f64::from(side) - 0.5) * span;
        let ground = Ink::of_ground(map);
        self.fill(Point::new(-0.5, -0.5), far - Point::new(0.5, 0.5), |_, centre| {
            let cells = (0..side * side)
                .map(|n| nearest_cell(centre + Point::new(offset(n % side), offset(n / side))));
            let mut kinds: Vec<_> =
                cells.filter(|&cell| map.is_free(cell)).map(|cell| map.kinds()[map.index(cell)]).collect();
            kinds.sort_unstable();
            let quantile = |one_in: usize| ground[usize::from(kinds[kinds.len() / one_in])];
            Some(match kinds.len() as f64 / f64::from(side * side) {
                // Cheap ground is often a road, which is too narrow to fill most of a pixel, so 1 sample in 8 is
                // enough.
                0.7.. if matches!(quantile(8), Ink::Cheap(_)) => quantile(8),
                0.7.. => quantile(2),
                0.3.. => Ink::Seam,
                _ => Ink::Wall,
            })
        });
    }

    fn draw_faces(&mut self, faces: &[[Point; 3]]) {
        let mut area = 0.0;
        for &[a, b, c] in faces {
            let min = Point::new(a.x.min(b.x).min(c.x), a.y.min(b.y).min(c.y));
            let max = Point::new(a.x.max(b.x).max(c.x), a.y.max(b.y).max(c.y));
            let turn = (b - a).cross(c - a);
            let is_inside = |at: Point| {
                [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(at - p) * turn >= 0.0)
            };
            self.fill(min, max, |old, at| if is_inside(at) { Some(Ink::Floor) } else { old });
            area += turn.abs() / 2.0;
        }

        // Edges are drawn only on large faces. They would cover a face that has only a few pixels.
        if area * self.scale * self.scale > 60.0 * faces.len() as f64 {
            for &[a, b, c] in faces {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    self.line(from, to, Ink::Seam);
                }
            }
        }
    }

    fn draw_route(&mut self, points: &[Point], ink: Ink, has_cells: bool) {
        let fills_cells = has_cells && self.scale >= 1.0;
        let half = Point::new(0.5, 0.5);
        let waypoint = if ink == Ink::Baseline { Ink::BaselineWaypoint } else { Ink::ContenderWaypoint };
        for ends in points.windows(2) {
            if fills_cells {
                for at in walk(nearest_cell(ends[0]), nearest_cell(ends[1])).map(Point::from) {
                    self.fill(at - half, at + half, |old, _| blend(old, ink));
                }
            } else {
                self.line(ends[0], ends[1], ink);
            }
        }

        // Waypoints are marked only if they are far enough apart not to hide the line.
        if fills_cells || crate::algorithms::geometry::length(points) * self.scale > 4.0 * points.len() as f64
        {
            for &at in points {
                self.line(at, at, waypoint);
                if fills_cells {
                    self.fill(at - half, at + half, |old, _| blend(old, waypoint));
                }
            }
        }
    }

    /// Converts a point of the scene to pixel coordinates.
    fn project(&self, at: Point) -> Point {
        self.origin + at * self.scale
    }

    fn pixel_index(&self, pixel: Point) -> Option<usize> {
        let is_inside =
            (0.0..self.width as f64).contains(&pixel.x) && (0.0..self.height as f64).contains(&pixel.y);
        is_inside.then(|| pixel.y as usize * self.width + pixel.x as usize)
    }

    /// Sets each pixel whose centre lies in a box. `ink` is given the pixel's old ink and its position in the
    /// scene.
    fn fill(&mut self, min: Point, max: Point, ink: impl Fn(Option<Ink>, Point) -> Option<Ink>) {
        let (min, max) = (self.project(min), self.project(max));
        for y in min.y.round() as usize..(max.y.round() as usize).min(self.height) {
            for x in min.x.round() as usize..(max.x.round() as usize).min(self.width) {
                let centre = (Point::new(x as f64 + 0.5, y as f64 + 0.5) - self.origin) * self.scale.recip();
                let pixel = &mut self.pixels[y * self.width + x];
                *pixel = ink(*pixel, centre);
            }
        }
    }

    fn line(&mut self, from: Point, to: Point, ink: Ink) {
        let (from, to) = (self.project(from), self.project(to));
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs()).ceil().clamp(1.0, 1e5);
        for step in 0..=steps as u32 {
            if let Some(index) = self.pixel_index(from.lerp(to, f64::from(step) / steps)) {
                self.pixels[index] = blend(self.pixels[index], ink);
            }
        }
    }
}

fn nearest_cell(at: Point) -> Cell {
    Cell::new(at.x.round() as u16, at.y.round() as u16)
}

/// The ink of a pixel after `new` is drawn over `old`.
fn blend(old: Option<Ink>, new: Ink) -> Option<Ink> {
    match (old, new) {
        (Some(Ink::Baseline), Ink::Contender) | (Some(Ink::Contender), Ink::Baseline) => Some(Ink::Shared),
        _ => old.max(Some(new)),
    }
}
