//! The SVG canvas of a figure. It is as wide as a column of a paper, and grows downwards as content is added.

mod axis;
mod pen;
mod text;

use std::fmt::Write;

pub use axis::{Axis, AxisKind};
use html_escape::encode_quoted_attribute as escaped;
pub use pen::*;
pub use text::{LINE_HEIGHT, text_width, wrapped};

use crate::algorithms::geometry::Point;
use crate::present::wording::elide;

/// The canvas is 85 mm wide. At that size, the letters are nearly 8 points high.
const WIDTH: f64 = 340.0;
const UNITS_PER_MM: f64 = 4.0;

pub const LEFT: f64 = 3.0;
pub const RIGHT: f64 = WIDTH - LEFT;

/// How much wider the title's letters are than the others.
const BOLD_WIDTH_FACTOR: f64 = 1.12;

/// A line with more points than this has a marker on only some.
const MAX_MARKERS: usize = 12;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub struct Svg {
    title: String,
    /// Small print, which goes below everything else.
    notes: Vec<String>,
    height: f64,
    body: String,
}

impl Svg {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), notes: Vec::new(), height: 3.0, body: String::new() }
    }

    /// Makes the canvas taller, and returns the top and the bottom of the new strip.
    pub fn grow(&mut self, height: f64) -> [f64; 2] {
        self.height += height;
        [self.height - height, self.height]
    }

    pub fn caption(&mut self, text: &str) {
        self.lines(LEFT, Anchor::Start, BLACK, &wrapped(text, RIGHT - LEFT));
    }

    pub fn note(&mut self, text: &str) {
        self.notes.push(text.into());
    }

    /// Writes lines of a program's output in a small monospace font. A line that is too long is cut.
    pub fn listing(&mut self, lines: &[String]) {
        const FONT_SIZE: f64 = 7.0;
        // A monospace letter is about 0.6 times as wide as the font's size.
        let columns = ((RIGHT - LEFT) / (0.6 * FONT_SIZE)) as usize;
        self.raw(&format!(r#"<g font-family="monospace" font-size="{FONT_SIZE}">"#));
        for line in lines {
            let [top, _] = self.grow(FONT_SIZE + 2.0);
            // SVG would collapse a run of ordinary spaces.
            let line = elide(line.trim_end(), columns).replace("  ", "\u{a0}\u{a0}");
            self.text(Point::new(LEFT, top + 3.0), Anchor::Start, BLACK, &line);
        }
        self.raw("</g>");
    }

    fn lines(&mut self, x: f64, anchor: Anchor, colour: Rgb, lines: &[String]) {
        for line in lines {
            let [top, _] = self.grow(LINE_HEIGHT);
            self.text(Point::new(x, top + LINE_HEIGHT / 2.0), anchor, colour, line);
        }
    }

    /// Adds markup without escaping it, so `markup` must not contain any text from the user.
    pub fn raw(&mut self, markup: &str) {
        _ = writeln!(self.body, "{markup}");
    }

    /// Writes one line of text. `at.y` is the vertical middle of the letters.
    pub fn text(&mut self, at: Point, anchor: Anchor, colour: Rgb, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let (x, y) = (at.x, at.y + 4.0);
        self.raw(&format!(r#"<text x="{x:.1}" y="{y:.1}"{anchor} fill="{colour}">{}</text>"#, escaped(text)));
    }

    /// Draws a rectangle, given any two opposite corners.
    pub fn rect(&mut self, a: Point, b: Point, colour: Rgb, opacity: f64) {
        self.area(&[a, Point::new(b.x, a.y), b, Point::new(a.x, b.y)], colour, opacity);
    }

    pub fn area(&mut self, corners: &[Point], colour: Rgb, opacity: f64) {
        self.raw(&format!(
            r#"<polygon points="{}" fill="{colour}"{}/>"#,
            points_attribute(corners),
            opacity_attribute(opacity)
        ));
    }

    pub fn dot(&mut self, at: Point, radius: f64, colour: Rgb) {
        self.raw(&format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{colour}"/>"#, at.x, at.y));
    }

    pub fn draw(&mut self, points: &[Point], pen: Pen) {
        let Pen { colour, width, dashes, marker, opacity } = pen;
        let faded = opacity_attribute(opacity);
        if let Some(width) = width {
            let dashes = dashes.map(|dashes| format!(r#" stroke-dasharray="{dashes}""#)).unwrap_or_default();
            self.raw(&format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}{faded}/>"#,
                points_attribute(points)
            ));
        }

        let Some(marker) = marker else { return };
        let stride = if width.is_some() { points.len().div_ceil(MAX_MARKERS).max(1) } else { 1 };
        let mark = |at: &Point| format!("M{:.1} {:.1}{}", at.x, at.y, marker.outline());
        let marks: String = points.iter().rev().step_by(stride).map(mark).collect();
        let fill = if marker.is_filled() { colour.to_string() } else { "none".into() };
        self.raw(&format!(r#"<path d="{marks}" fill="{fill}" stroke="{colour}"{faded}/>"#));
    }

    /// Draws a horizontal interval from `low` to `high`.
    pub fn whisker(&mut self, [low, high]: [f64; 2], y: f64) {
        let corners = [(low, -3.0), (low, 3.0), (low, 0.0), (high, 0.0), (high, 3.0), (high, -3.0)];
        self.draw(&corners.map(|(x, below)| Point::new(x, y + below)), Pen::line(BLACK, 1.0));
    }

    /// Adds a legend. Its entries stand side by side, on as many lines as they need.
    pub fn legend<T: AsRef<str>>(&mut self, entries: impl IntoIterator<Item = (Pen, T)>) {
        const SAMPLE_WIDTH: f64 = 22.0;
        self.grow(3.0);
        let mut x = RIGHT;
        for (pen, meaning) in entries {
            let width = SAMPLE_WIDTH + 4.0 + text_width(meaning.as_ref());
            if x + width > RIGHT {
                x = LEFT;
            } else {
                self.height -= LINE_HEIGHT;
            }

            let at = |share: f64| Point::new(x + SAMPLE_WIDTH * share, self.height + LINE_HEIGHT / 2.0);
            let (ends, middle) = ([at(0.0), at(1.0)], [at(0.5)]);
            self.draw(&ends, Pen { marker: None, ..pen });
            self.draw(&middle, Pen { width: None, ..pen });
            let lines = wrapped(meaning.as_ref(), RIGHT - LEFT - SAMPLE_WIDTH - 4.0);
            self.lines(x + SAMPLE_WIDTH + 4.0, Anchor::Start, BLACK, &lines);
            x += width + 10.0;
        }
    }

    /// Draws vertical grid lines between the two y coordinates in `ends`.
    pub fn x_grid(&mut self, axis: &Axis, ends: [f64; 2]) {
        for (x, _) in axis.ticks() {
            self.draw(&ends.map(|y| Point::new(x, y)), Pen::line(PALE, 0.7));
        }
    }

    /// Adds the x axis, with its ticks and its name, at the bottom of the canvas.
    pub fn x_axis(&mut self, axis: &Axis, name: &str) {
        let [top, _] = self.grow(LINE_HEIGHT + 5.0);
        self.draw(&axis.ends.map(|x| Point::new(x, top)), Pen::line(DIM, 0.8));
        let mut next_free_x = 0.0;
        for (x, label) in axis.ticks() {
            let half = text_width(&label) / 2.0;
            let middle = x.max(half).min(WIDTH - half);
            if middle - half >= next_free_x {
                self.draw(&[top, top + 3.0].map(|y| Point::new(x, y)), Pen::line(DIM, 0.8));
                self.text(Point::new(middle, top + 10.0), Anchor::Middle, BLACK, &label);
                next_free_x = middle + half + 4.0;
            }
        }

        let room = 2.0 * (WIDTH - axis.middle()).min(axis.middle());
        self.lines(axis.middle(), Anchor::Middle, BLACK, &wrapped(name, room));
    }

    /// Draws the y axis with its ticks, its name and horizontal grid lines. Returns the left and right edges of the
    /// plot area.
    pub fn y_axis(&mut self, axis: &Axis, name: &str) -> [f64; 2] {
        let [bottom, top] = axis.ends;
        let names = wrapped(name, bottom - top);
        self.raw(&format!(r#"<g transform="translate({LEFT} {:.1}) rotate(-90)">"#, axis.middle()));
        for (line, name) in names.iter().enumerate() {
            self.text(Point::new(0.0, LINE_HEIGHT * (line as f64 + 0.4)), Anchor::Middle, BLACK, name);
        }
        self.raw("</g>");

        let ticks = axis.ticks();
        let widest = ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let across = [LEFT + LINE_HEIGHT * names.len() as f64 + widest + 7.0, RIGHT];
        for (y, label) in ticks {
            self.draw(&across.map(|x| Point::new(x, y)), Pen::line(PALE, 0.7));
            self.text(Point::new(across[0] - 4.0, y), Anchor::End, BLACK, &label);
        }
        self.draw(&axis.ends.map(|y| Point::new(across[0], y)), Pen::line(DIM, 0.8));
        across
    }

    /// The title and the notes as one paragraph.
    pub fn title_and_notes(&self) -> String {
        format!("{}. {}", self.title, self.notes.join(" "))
    }

    /// The SVG document, with the title above the drawing and the notes below it.
    pub fn finish(mut self) -> String {
        for note in std::mem::take(&mut self.notes) {
            self.grow(3.0);
            self.lines(LEFT, Anchor::Start, DIM, &wrapped(&note, RIGHT - LEFT));
        }
        let drawing = std::mem::take(&mut self.body);
        let drawing_height = std::mem::replace(&mut self.height, 3.0);

        self.raw(r#"<g font-weight="bold">"#);
        self.lines(LEFT, Anchor::Start, BLACK, &wrapped(&self.title, (RIGHT - LEFT) / BOLD_WIDTH_FACTOR));
        let top = self.height + 2.0;
        self.raw(&format!("</g>\n<g transform=\"translate(0 {top})\">\n{drawing}</g>"));
        self.height = top + drawing_height;
        self.finish_bare()
    }

    /// The SVG document with only the drawing.
    pub fn finish_bare(self) -> String {
        let height = self.height.ceil() + 4.0;
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}mm" height="{}mm" viewBox="0 0 {WIDTH} {height}" role="img"
 font-family="Helvetica, Arial, sans-serif" font-size="11" stroke-linejoin="round">
<title>{}</title>
<rect width="100%" height="100%" fill="#fff"/>
{}</svg>
"##,
            WIDTH / UNITS_PER_MM,
            height / UNITS_PER_MM,
            escaped(&self.title),
            self.body
        )
    }
}

fn points_attribute(points: &[Point]) -> String {
    points.iter().map(|at| format!("{:.1},{:.1} ", at.x, at.y)).collect()
}

fn opacity_attribute(opacity: f64) -> String {
    if opacity < 1.0 { format!(r#" opacity="{opacity:.2}""#) } else { String::new() }
}
