//! Replays an evolutionary planner from its seed, with one frame for each sampled generation.

use super::planner::{Planner, Task};
use crate::algorithms::evolve::{Hooks, Individual, Statistics};
use crate::algorithms::geometry::write_route;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::kinds::routes::{draw_routes, to_points};
use crate::model::scene::{Decimator, Ink, Replay, ReplayCurve, Scene, Shape};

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
        scene.add_legend_entry(Ink::Contender, "best");
        scene.add_legend_entry(Ink::Faint, "population");
        draw_routes(&mut scene, &[], task.start.into(), task.goal.into());
        scene
    };

    // Both decimators are offered every generation, so they keep the same ones.
    let (mut frames, mut statistics) = (Decimator::new(), Decimator::new());
    let on_generation = &mut |ranked: &[Individual<Cell>], _| {
        frames.offer(|generation| {
            let others =
                &mut ranked.iter().step_by(ranked.len().div_ceil(MAX_DRAWN_PATHS)).map(|other| &other.genome);
            frame(&ranked[0].genome, others, format!("generation {generation}"))
        });
    };
    let mut last = None;
    let on_statistics = &mut |generation: &Statistics| {
        statistics.offer(|_| generation.clone());
        last = Some(generation.clone());
    };
    let hooks = Hooks {
        on_generation: Some(on_generation),
        on_statistics: Some(on_statistics),
        ..Hooks::within(task.call.budget())
    };
    let path = planner.evolve(&mut Searcher::new(grid), task, hooks)?.path?;

    let mut frames = frames.into_vec();
    frames.push(frame(&path, &mut [].into_iter(), "the answer".into()));
    let statistics: Vec<_> = statistics.into_vec().into_iter().chain(last).collect();
    let curve = |name, figure: fn(&Statistics) -> f64| ReplayCurve {
        name,
        values: statistics.iter().map(figure).collect(),
    };
    let mut curves = vec![
        curve("best cost", |generation| generation.best_cost),
        curve("mean cost", |generation| generation.mean_cost),
        curve("diversity", |generation| generation.diversity),
    ];
    // A planner that finds its answer without evolving has no generations.
    curves.retain(|curve| !curve.values.is_empty());
    Some(Replay { frames, curves, detail: write_route(&to_points(&path)) })
}
