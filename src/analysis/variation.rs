//! How much a variant's routes on one case differ from repeat to repeat.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Scope;
use crate::algorithms::geometry::{self, Point};
use crate::algorithms::variety::count_different;
use crate::kinds::Detail;
use crate::model::trial::Status;
use crate::results::Run;
use crate::results::{Cell, Column, TableRow};
use crate::stats::mean;

/// Two routes are compared at this many points, evenly spaced along each.
const SAMPLES: usize = 32;

/// At most this many repeats are compared, because the number of pairs grows quadratically.
const MAX_COMPARED: usize = 50;

/// One variant's variation on one map, averaged over the cases that it solved.
#[derive(Clone, Serialize, Deserialize)]
pub struct VariationRow {
    pub map: usize,
    pub variant: usize,
    pub cases: usize,
    pub variation: Variation,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Variation {
    /// The number of routes that a player could tell apart.
    pub visible_routes: f64,
    /// The number of routes that differ in at least one corner.
    pub distinct_routes: f64,
    /// The mean distance between two repeats' routes, measured between points that are the same fraction of
    /// the way along each route.
    pub mean_distance: f64,
    pub turns: f64,
    pub turn_degrees: f64,
}

impl TableRow for VariationRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(&run.maps[row.map].name)),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("cases", |row, _| Cell::Count(row.cases)),
        ("repeats", |row, run| Cell::Count(run.variants[row.variant].repeats as usize)),
        ("distinct_routes", |row, _| Cell::Amount(Some(row.variation.distinct_routes))),
        ("mean_distance", |row, _| Cell::Amount(Some(row.variation.mean_distance))),
        ("turns", |row, _| Cell::Amount(Some(row.variation.turns))),
        ("turn_degrees", |row, _| Cell::Amount(Some(row.variation.turn_degrees))),
        ("visible_routes", |row, _| Cell::Amount(Some(row.variation.visible_routes))),
    ];
}

impl VariationRow {
    /// Empty unless the run has routes and repeats.
    pub fn all(run: &Run) -> Result<Vec<Self>> {
        let manifest = &run.manifest;
        let has_routes = manifest.kind().is_ok_and(|kind| kind.info().detail == Detail::Route);
        if !has_routes || manifest.variants.iter().all(|variant| variant.repeats == 1) {
            return Ok(Vec::new());
        }

        let groups = (0..manifest.maps.len())
            .flat_map(|map| (0..manifest.variants.len()).map(move |variant| (map, variant)));
        groups.filter_map(|(map, variant)| Self::of(run, map, variant).transpose()).collect()
    }

    fn of(run: &Run, map: usize, variant: usize) -> Result<Option<Self>> {
        let mut by_case = Vec::new();
        for (map, case) in Scope::Map(map).cases(&run.manifest) {
            let solved =
                run.layout.repeats(map, case, variant).filter(|&n| run.trials.status(n) == Some(Status::Ok));
            let route =
                |number| run.detail(number).map(|text| geometry::corners(&geometry::read_route(&text)));
            let mut routes = solved.map(route).collect::<Result<Vec<_>>>()?;
            routes.retain(|route| !route.is_empty());
            if !routes.is_empty() {
                by_case.push(Variation::of(&routes));
            }
        }

        let mean_of = |figure: fn(&Variation) -> f64| mean(by_case.iter().map(figure)).unwrap_or_default();
        let variation = Variation {
            visible_routes: mean_of(|case| case.visible_routes),
            distinct_routes: mean_of(|case| case.distinct_routes),
            mean_distance: mean_of(|case| case.mean_distance),
            turns: mean_of(|case| case.turns),
            turn_degrees: mean_of(|case| case.turn_degrees),
        };
        Ok((!by_case.is_empty()).then_some(Self { map, variant, cases: by_case.len(), variation }))
    }
}

impl Variation {
    /// The variation among the routes of one case.
    fn of(routes: &[Vec<Point>]) -> Self {
        let bits =
            |route: &Vec<Point>| route.iter().map(|p| (p.x.to_bits(), p.y.to_bits())).collect::<Vec<_>>();
        let compared = &routes[..routes.len().min(MAX_COMPARED)];
        let samples: Vec<_> = compared.iter().map(|route| sample(route)).collect();
        let pairs =
            samples.iter().enumerate().flat_map(|(index, a)| samples[..index].iter().map(move |b| (a, b)));
        let gaps = pairs.flat_map(|(a, b)| a.iter().zip(b).map(|(a, b)| a.distance(*b)));
        let shortest = compared.iter().map(|route| geometry::length(route)).fold(f64::MAX, f64::min);
        let turning: Vec<_> = routes.iter().map(|route| geometry::turning(route)).collect();
        Self {
            visible_routes: count_different(compared.iter().map(Vec::as_slice), shortest) as f64,
            distinct_routes: routes.iter().map(bits).collect::<HashSet<_>>().len() as f64,
            mean_distance: mean(gaps).unwrap_or_default(),
            turns: mean(turning.iter().map(|&(turns, _)| turns as f64)).unwrap_or_default(),
            turn_degrees: mean(turning.iter().map(|&(_, degrees)| degrees)).unwrap_or_default(),
        }
    }
}

fn sample(route: &[Point]) -> [Point; SAMPLES] {
    let spacing = geometry::length(route) / SAMPLES as f64;
    let mut at = route[0];
    let mut ahead = &route[1..];
    std::array::from_fn(|index| {
        let mut left = if index == 0 { spacing / 2.0 } else { spacing };
        while let Some((&corner, rest)) = ahead.split_first() {
            let distance = at.distance(corner);
            at = at.towards(corner, left);
            if distance > left {
                break;
            }
            left -= distance;
            ahead = rest;
        }
        at
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variation(routes: &[&str]) -> Variation {
        Variation::of(&routes.iter().map(|route| geometry::read_route(route)).collect::<Vec<_>>())
    }

    #[test]
    fn two_ways_round_a_square_are_half_its_diagonal_apart() {
        let two = variation(&["0:0 8:0 8:8", "0:0 0:8 8:8"]);
        assert_eq!(
            [two.visible_routes, two.distinct_routes, two.turns, two.turn_degrees],
            [2.0, 2.0, 1.0, 90.0]
        );
        assert!((two.mean_distance - 32_f64.sqrt()).abs() < 1e-9);

        let one = variation(&["0:0 8:0 8:8"; 2]);
        assert_eq!([one.visible_routes, one.distinct_routes, one.mean_distance], [1.0, 1.0, 0.0]);
        assert_eq!(variation(&["3:3"; 2]).visible_routes, 1.0);
    }

    #[test]
    fn routes_that_differ_by_a_cell_or_by_a_sliver_of_their_length_are_one_to_the_eye() {
        let short = variation(&["0:0 10:5 20:0", "0:0 10:6 20:0", "0:0 11:4 20:0", "0:0 10:-5 20:0"]);
        assert_eq!([short.visible_routes, short.distinct_routes], [2.0, 4.0]);
        assert_eq!(variation(&["0:0 400:0", "0:0 200:10 400:0", "0:0 200:40 400:0"]).visible_routes, 2.0);
    }
}
