//! What is measured of a path and of the planner that found it.

use crate::kinds::Measures;
use crate::model::metric::{Better, Metric, Unit};

pub const GRID_LENGTH: Metric = Metric::real("grid_length").in_unit(Unit::MapUnits);
pub const LINE_LENGTH: Metric = Metric::real("line_length").in_unit(Unit::MapUnits);
pub const GRID_COST: Metric = Metric::real("grid_cost").headline().in_unit(Unit::Cost);
pub const LINE_COST: Metric = Metric::real("line_cost").headline().in_unit(Unit::Cost);
pub const TURNS: Metric = Metric::count("turns");
pub const TURN_DEGREES: Metric = Metric::real("turn_degrees").in_unit(Unit::Degrees);
pub const EXPANSIONS: Metric = Metric::count("expansions");
pub const EVALUATIONS: Metric = Metric::count("evaluations");
pub const REPAIRS: Metric = Metric::count("repairs");

const PLAIN: &[Metric] =
    &[GRID_LENGTH.headline(), LINE_LENGTH.headline(), TURNS, TURN_DEGREES, EXPANSIONS, EVALUATIONS, REPAIRS];

const WITH_COSTS: &[Metric] =
    &[GRID_LENGTH, LINE_LENGTH, TURNS, TURN_DEGREES, EXPANSIONS, EVALUATIONS, REPAIRS, GRID_COST, LINE_COST];

/// On maps with terrain, costs take the place of lengths as the measures of quality.
pub fn measures(has_costs: bool) -> Measures {
    let (metrics, objective) = if has_costs { (WITH_COSTS, LINE_COST) } else { (PLAIN, LINE_LENGTH) };
    Measures::new(metrics, &objective).with_length(&GRID_LENGTH).with_trace(&objective)
}

/// Those of the above that a planner counts itself.
pub const COUNTERS: [Metric; 3] = [EXPANSIONS, EVALUATIONS, REPAIRS];

/// The other columns of `trials.csv`, and the words that flags and limits take beside metrics.
const TAKEN: [&str; 10] =
    ["map", "case", "variant", "repeat", "status", "error", "time", "failed", "length", "all"];

/// A metric that a planner declares.
pub fn own_metric(name: &str, better: Better) -> Result<Metric, String> {
    let is_plain = name.len() <= 40
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_plain {
        return Err(
            "a metric's name is a letter, and then up to 39 letters, digits or `_`, as in `open_peak`".into(),
        );
    }

    let mut taken = WITH_COSTS.iter().map(|metric| &*metric.name).chain(TAKEN);
    if taken.any(|taken| taken.eq_ignore_ascii_case(name)) {
        return Err(format!(
            "exp has a `{name}` of its own, which needs no declaring; give yours another name"
        ));
    }
    Ok(Metric { name: name.to_owned().into(), better, ..Metric::real("") })
}
