//! Replays an evolutionary planner from its seed, with one frame for each sampled generation.

use super::planner::{Planner, Task};
use crate::algorithms::geometry::write_route;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::kinds::routes::{draw_routes, to_points};
use crate::model::scene::{Ink, Replay, Sampler, Scene, Shape};

/// The number of paths from the population that a frame may show. More would hide the map.
const MAX_DRAWN_PATHS: usize = 40;

/// Draws each frame on a new scene from `background`. Returns `None` if the planner does not evolve or finds no path.
pub fn evolution(
    grid: &Grid,
    background: impl Fn() -> Scene,
    planner: &dyn Planner,
    task: Task,
) -> Option<Replay> {
    let frame = |best: &[Cell], others: &mut dyn Iterator<Item = &Vec<Cell>>, caption: String| {
        let mut scene = Scene { caption, ..background() };
        scene.shapes.extend(others.map(|path| Shape::Line { points: to_points(path), ink: Ink::Faint }));
        scene.shapes.push(Shape::Route { points: to_points(best), ink: Ink::Contender });
        scene.explain(Ink::Contender, "best");
        scene.explain(Ink::Faint, "population");
        draw_routes(&mut scene, &[], task.start.into(), task.goal.into());
        scene
    };

    let mut sampler = Sampler::new();
    let mut min_cost = f64::INFINITY;
    let evolved = planner.evolve(&mut Searcher::new(grid), task, &mut |ranked, _| {
        min_cost = min_cost.min(ranked[0].cost);
        sampler.offer(|generation| {
            let others =
                &mut ranked.iter().step_by(ranked.len().div_ceil(MAX_DRAWN_PATHS)).map(|other| &other.genome);
            let caption = format!("generation {generation}, cost {:.1}", ranked[0].cost);
            (frame(&ranked[0].genome, others, caption), ranked[0].cost)
        });
    })?;

    let path = evolved.path?;
    let mut frames = sampler.into_vec();
    let cost = if frames.is_empty() { grid.path_cost(&path) } else { min_cost };
    frames.push((frame(&path, &mut [].into_iter(), format!("the answer, cost {cost:.1}")), cost));
    let (frames, curve) = frames.into_iter().unzip();
    Some(Replay { frames, curve, curve_name: "cost", detail: write_route(&to_points(&path)) })
}
