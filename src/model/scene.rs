//! A picture of a trial, as shapes. Each kind describes its trials this way, and each renderer draws the shapes.

use std::sync::Arc;

use crate::algorithms::geometry::{Point, round6};
use crate::algorithms::grid::Map;
use crate::model::trial::Role;

/// What a shape means; each renderer picks the colour. Where a pixel must show one of two inks, the later
/// one in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Floor,
    /// Floor that costs less than 1, in one of [`CHEAP_SHADES`]. A higher shade costs more.
    Cheap(u8),
    /// Floor that costs more than 1, in one of [`COSTLY_SHADES`].
    Costly(u8),
    /// The edges between a mesh's faces.
    Seam,
    Wall,
    Faint,
    Blue,
    Red,
    Green,
    Yellow,
    Baseline,
    Contender,
    /// Where the baseline's and a contender's routes overlap.
    Shared,
    BaselineWaypoint,
    ContenderWaypoint,
    Start,
    Goal,
}

pub const CHEAP_SHADES: usize = 2;
pub const COSTLY_SHADES: usize = 4;

impl Ink {
    /// The ink for each of the map's [kinds](Map::kinds) of cell. Costs share a shade only if there are too few shades.
    pub fn of_ground(map: &Map) -> Vec<Self> {
        let costs = map.costs();
        let cheap = costs.partition_point(|&cost| cost < 1.0);
        let first_costly = costs.partition_point(|&cost| cost <= 1.0);
        let ink = |index: usize| match index.checked_sub(first_costly) {
            Some(rank) => Self::Costly((rank * COSTLY_SHADES / (costs.len() - first_costly)) as u8),
            None if index < cheap => Self::Cheap((index * CHEAP_SHADES / cheap) as u8),
            None => Self::Floor,
        };
        [Self::Wall].into_iter().chain((0..costs.len()).map(ink)).collect()
    }

    pub fn of(role: Role) -> Self {
        match role {
            Role::Baseline => Self::Baseline,
            Role::Contender => Self::Contender,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// The free cells of a map. A cell is a unit square around its coordinates.
    Cells(Arc<Map>),
    /// Floor made of triangles.
    Faces(Arc<[[Point; 3]]>),
    Block {
        min: Point,
        max: Point,
        ink: Ink,
    },
    Line {
        points: Vec<Point>,
        ink: Ink,
    },
    /// A line with its waypoints marked, which fills the cells that it walks if the scene has cells.
    Route {
        points: Vec<Point>,
        ink: Ink,
    },
    /// A disc, drawn large enough to be seen, with a letter on it.
    Marker {
        at: Point,
        radius: f64,
        ink: Ink,
        letter: Option<char>,
    },
}

/// Lines of text under a heading, such as a program's output. The last lines matter most.
#[derive(Clone, Debug)]
pub struct TextPanel {
    pub heading: String,
    pub ink: Ink,
    pub lines: Vec<String>,
}

/// Shapes on a background of wall, drawn in order.
#[derive(Clone, Debug)]
pub struct Scene {
    pub min: Point,
    pub max: Point,
    pub shapes: Vec<Shape>,
    pub legend: Vec<(Ink, String)>,
    pub caption: String,
    /// Whether it is made of unit squares, which must all be drawn the same size.
    pub is_tiled: bool,
    /// If this is present, the scene is these panels and has no shapes.
    pub text: Option<Vec<TextPanel>>,
}

impl Scene {
    pub fn new(min: Point, max: Point) -> Self {
        Self {
            min,
            max,
            shapes: Vec::new(),
            legend: Vec::new(),
            caption: String::new(),
            is_tiled: false,
            text: None,
        }
    }

    pub fn of_text(panels: Vec<TextPanel>) -> Self {
        let legend = panels.iter().map(|panel| (panel.ink, panel.heading.clone())).collect();
        Self { text: Some(panels), legend, ..Self::new(Point::new(0.0, 0.0), Point::new(1.0, 1.0)) }
    }

    pub fn of_cells(map: Arc<Map>) -> Self {
        let far = Point::new(f64::from(map.width()) - 0.5, f64::from(map.height()) - 0.5);
        let legend = if map.has_costs() { cost_legend(&map) } else { Vec::new() };
        Self {
            shapes: vec![Shape::Cells(map)],
            legend,
            is_tiled: true,
            ..Self::new(Point::new(-0.5, -0.5), far)
        }
    }

    pub fn size(&self) -> Point {
        self.max - self.min
    }

    pub fn has_cells(&self) -> bool {
        matches!(self.shapes.first(), Some(Shape::Cells(_)))
    }

    pub fn mark(&mut self, at: Point, radius: f64, ink: Ink, letter: impl Into<Option<char>>) {
        self.shapes.push(Shape::Marker { at, radius, ink, letter: letter.into() });
    }

    /// Adds an entry to the legend, unless this ink has one.
    pub fn add_legend_entry(&mut self, ink: Ink, meaning: &str) {
        if self.legend.iter().all(|(known, _)| *known != ink) {
            self.legend.push((ink, meaning.into()));
        }
    }
}

fn cost_legend(map: &Map) -> Vec<(Ink, String)> {
    let shaded: Vec<_> = Ink::of_ground(map).into_iter().skip(1).zip(map.costs()).collect();
    // A cost that was computed, and not typed, has endless decimals.
    let short = |cost: f64| if round6(cost) == cost { cost.to_string() } else { format!("{cost:.2}") };
    let entry = |alike: &[(Ink, &f64)]| match alike {
        [(ink, least), .., (_, most)] => (*ink, format!("cost {} to {}", short(**least), short(**most))),
        _ => (alike[0].0, format!("cost {}", short(*alike[0].1))),
    };
    shaded.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}

/// A trial played again, frame by frame.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    pub frames: Vec<Scene>,
    pub curves: Vec<ReplayCurve>,
    /// The trial's detail in this replay. The replay is shown only if that equals the saved detail.
    pub detail: String,
}

/// A figure that changes during a replay, such as the best cost so far.
#[derive(Clone, Debug)]
pub struct ReplayCurve {
    pub name: &'static str,
    /// One value for each frame.
    pub values: Vec<f64>,
}

impl Replay {
    /// A replay with one curve.
    pub fn new(frames: Vec<Scene>, name: &'static str, values: Vec<f64>, detail: String) -> Self {
        Self { frames, curves: vec![ReplayCurve { name, values }], detail }
    }
}

/// Keeps an evenly spaced sample of a sequence whose length is not known in advance.
pub struct Decimator<T> {
    kept: Vec<T>,
    seen: usize,
    stride: usize,
}

impl<T> Decimator<T> {
    const MAX_KEPT: usize = 1024;

    pub fn new() -> Self {
        Self { kept: Vec::new(), seen: 0, stride: 1 }
    }

    /// Offers the next item. `item` is given its index in the sequence, and is called only if the item is kept.
    pub fn offer(&mut self, item: impl FnOnce(usize) -> T) {
        if self.seen.is_multiple_of(self.stride) {
            self.kept.push(item(self.seen));
        }
        self.seen += 1;
        if self.kept.len() > Self::MAX_KEPT {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    pub fn into_vec(self) -> Vec<T> {
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cost_has_its_own_shade_until_they_run_out() {
        let key = |costs: &[f64]| {
            let map = Map::from_fn(costs.len() as u16, 1, |_| true).unwrap();
            cost_legend(&map.with_costs(|cell| costs[usize::from(cell.x)]).unwrap())
        };
        let inks = key(&[8.0, 0.5, 1.0, 3.0]).into_iter().map(|(ink, _)| ink);
        assert!(inks.eq([Ink::Cheap(0), Ink::Floor, Ink::Costly(0), Ink::Costly(2)]));
        let meanings = key(&[2.0, 3.0, 4.0, 5.0, 6.0]).into_iter().map(|(_, meaning)| meaning);
        assert!(meanings.eq(["cost 2 to 3", "cost 4", "cost 5", "cost 6"]));
    }

    #[test]
    fn a_long_sequence_is_thinned_evenly() {
        let mut decimator = Decimator::new();
        (0..5000).for_each(|_| decimator.offer(|index| index));
        assert!(decimator.into_vec().into_iter().eq((0..5000).step_by(8)));
    }
}
