//! The metrics of a path, and of the search that found it.

use crate::kinds::Measures;
use crate::model::metric::{Better, Metric, Unit};

pub const GRID_LENGTH: Metric = Metric::real("grid_length").in_unit(Unit::MapUnits);
pub const LINE_LENGTH: Metric = Metric::real("line_length").in_unit(Unit::MapUnits);
pub const GRID_COST: Metric = Metric::real("grid_cost").headline().in_unit(Unit::Cost);
pub const LINE_COST: Metric = Metric::real("line_cost").headline().in_unit(Unit::Cost);
pub const FITNESS: Metric = Metric::real("fitness").headline().in_unit(Unit::Cost);
pub const CLEARANCE: Metric = Metric::real("clearance").higher_is_better().headline();
pub const TURNS: Metric = Metric::count("turns");
pub const TURN_DEGREES: Metric = Metric::real("turn_degrees").in_unit(Unit::Degrees);
pub const EXPANSIONS: Metric = Metric::count("expansions");
pub const EVALUATIONS: Metric = Metric::EVALUATIONS;
pub const REPAIRS: Metric = Metric::count("repairs");
const GOOD_ROUTES: Metric = Metric::count("good_routes").higher_is_better().headline().over_repeats();

const WITHOUT_COSTS: &[Metric] =
    &[GRID_LENGTH.headline(), LINE_LENGTH.headline(), TURNS, TURN_DEGREES, EXPANSIONS, EVALUATIONS, REPAIRS];

const WITH_COSTS: &[Metric] =
    &[GRID_LENGTH, LINE_LENGTH, TURNS, TURN_DEGREES, EXPANSIONS, EVALUATIONS, REPAIRS, GRID_COST, LINE_COST];

/// The kind's metrics. If any map has terrain costs, quality is measured by cost instead of length.
///
/// The default objective compares like with like. A baseline that keeps to grid steps is compared along the cells
/// walked, because any planner could beat its staircase with straight lines.
pub fn measures(has_costs: bool, baseline_is_any_angle: bool) -> Measures {
    let objective = match (has_costs, baseline_is_any_angle) {
        (false, false) => GRID_LENGTH,
        (false, true) => LINE_LENGTH,
        (true, false) => GRID_COST,
        (true, true) => LINE_COST,
    };
    Measures::new(if has_costs { WITH_COSTS } else { WITHOUT_COSTS }, &objective)
        .with_length(&GRID_LENGTH)
        .with_over_repeats(&[GOOD_ROUTES])
        .with_equal_without_costs(&[[GRID_COST, GRID_LENGTH], [LINE_COST, LINE_LENGTH]])
        .with_traceable(&[GRID_LENGTH, LINE_LENGTH, GRID_COST, LINE_COST, TURNS, TURN_DEGREES])
}

/// The kind's metrics in an experiment that has the key `fitness`. Elsewhere, a planner may give its own metrics
/// the names `fitness` and `clearance`.
pub fn fitness_measures() -> Measures {
    let mut measures = measures(true, true);
    // The fitness takes the place of the costs as the main measure of quality.
    for metric in &mut measures.metrics {
        metric.headline = false;
    }
    for metric in [FITNESS, CLEARANCE] {
        measures.traceable.push(metric.name.to_string());
        measures.metrics.push(metric);
    }
    // The margin gives costs even to a map that has none of its own.
    measures.equal_without_costs.clear();
    Measures { default_objective: FITNESS.name.to_string(), ..measures }
}

/// A warning if `metric` follows straight lines and the baseline's paths are grid steps. Such paths are as long in
/// straight lines as on the grid, so this also recognises a user's own baseline.
pub fn caution(
    metric: &Metric,
    baseline: &str,
    baseline_mean: &dyn Fn(&str) -> Option<f64>,
) -> Option<String> {
    let keeps_to_grid_steps = |line: &Metric, grid: &Metric| {
        Some((baseline_mean(&line.name)? / baseline_mean(&grid.name)? - 1.0).abs() < 1e-6)
    };
    if *metric == FITNESS {
        // With `moves: 4`, a smoothed path keeps to grid steps too. All its turns are right angles.
        let mean_turn = baseline_mean(&TURN_DEGREES.name)? / baseline_mean(&TURNS.name)?;
        return (keeps_to_grid_steps(&LINE_LENGTH, &GRID_LENGTH)? && mean_turn < 89.0).then(|| {
            format!(
                "{baseline} keeps to grid steps, and smoothing alone removes most of the turns of such paths. For a fair \
                 comparison, give the baseline `smooth: true`."
            )
        });
    }

    let (line, grid) = [(LINE_LENGTH, GRID_LENGTH), (LINE_COST, GRID_COST)]
        .into_iter()
        .find(|(line, _)| line.name == metric.name)?;
    keeps_to_grid_steps(&line, &grid)?.then(|| {
        format!(
            "{baseline} keeps to grid steps, and smoothing alone shortens such paths by about 4%. For a fair comparison, \
             use {}, or give the baseline `smooth: true`.",
            grid.name
        )
    })
}

/// The built-in metrics that a planner counts itself.
pub const COUNTERS: [Metric; 3] = [EXPANSIONS, EVALUATIONS, REPAIRS];

/// Creates a metric that a planner declares, after checking its name.
pub fn own_metric(name: &str, better: Better) -> Result<Metric, String> {
    // `--by length` means the case's length.
    Metric::check_own_name(name, WITH_COSTS.iter().map(|metric| &*metric.name).chain(["length"]))?;
    Ok(Metric { name: name.to_owned().into(), better, ..Metric::real("") })
}
