//! Drawing code for the kinds that plan a route from a start to a goal.

use super::SavedTrial;
use crate::algorithms::geometry::{Point, read_route};
use crate::algorithms::grid::Cell;
use crate::model::scene::{Ink, Scene, Shape};
use crate::model::trial::Role;

/// Converts a path of grid cells into points.
pub fn to_points(path: &[Cell]) -> Vec<Point> {
    path.iter().map(|&cell| cell.into()).collect()
}

/// Draws the routes of `trials` with the baseline's on top, marks the start and the goal, and fills in the legend.
pub fn draw_routes(scene: &mut Scene, trials: &[SavedTrial], start: Point, goal: Point) {
    for trial in trials.iter().rev() {
        scene.shapes.push(Shape::Route { points: read_route(&trial.detail), ink: Ink::of(trial.role) });
    }
    for trial in trials {
        scene.add_legend_entry(Ink::of(trial.role), &trial.name);
    }
    if [Role::Baseline, Role::Contender].iter().all(|&role| trials.iter().any(|trial| trial.role == role)) {
        scene.add_legend_entry(Ink::Shared, "both");
    }

    for (at, ink, letter, meaning) in [(start, Ink::Start, 'S', "start"), (goal, Ink::Goal, 'G', "goal")] {
        scene.mark(at, if scene.has_cells() { 0.5 } else { 0.0 }, ink, letter);
        scene.add_legend_entry(ink, meaning);
    }
}
