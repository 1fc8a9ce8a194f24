//! Performance profiles: one variant's results as curves over time, case length and map size.

use super::{Sample, Scope};
use crate::algorithms::geometry::Point;
use crate::model::metric::MetricId;
use crate::model::trial::Status;
use crate::stats;

const MAX_STEPS: usize = 100;
const MAX_BANDS: usize = 12;
const MIN_CASES_PER_BAND: usize = 5;

/// For each time in nanoseconds, the percentage of the trials that were solved within it. If any trial
/// failed, the curve ends below 100.
pub fn solved_within(sample: Sample, variant: usize) -> Vec<Point> {
    let trials = &sample.run.trials;
    let numbers = sample.cases().flat_map(|(map, case)| sample.run.layout.repeats(map, case, variant));
    let done: Vec<_> = numbers.filter(|&number| trials.status(number).is_some()).collect();
    let solved = done.iter().filter(|&&number| trials.status(number) == Some(Status::Ok));
    let mut times: Vec<_> = solved.filter_map(|&number| trials.value(number, MetricId::Time)).collect();
    times.sort_unstable_by(f64::total_cmp);

    let steps = times.len().min(MAX_STEPS);
    let point = |step: usize| {
        let index = step * (times.len() - 1) / (steps - 1).max(1);
        Point::new(times[index], (index + 1) as f64 / done.len() as f64 * 100.0)
    };
    (0..steps).map(point).collect()
}

/// Splits the cases into bands by the baseline's value of `length`. Each band gives one point: x is its mean
/// length, and y is the variant's mean of `metric`.
pub fn by_length(sample: Sample, variant: usize, metric: MetricId, length: MetricId) -> Vec<Point> {
    let value =
        |((map, case), length)| Some(Point::new(length, sample.run.case_mean(map, case, variant, metric)?));
    let mut points: Vec<_> = sample.solved_by_baseline(length).filter_map(value).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));

    let bands = (points.len() / MIN_CASES_PER_BAND).clamp(2, MAX_BANDS);
    points.chunks(points.len().div_ceil(bands).max(1)).filter_map(centroid).collect()
}

/// The mean of `metric` on the maps of each size. `sizes` has each map's index and its size.
pub fn by_map_size(sample: Sample, variant: usize, metric: MetricId, sizes: &[(usize, f64)]) -> Vec<Point> {
    let on_map = |&(map, size): &(usize, f64)| {
        let cases = Sample { scope: Scope::Map(map), ..sample }.cases();
        Some(Point::new(
            size,
            stats::mean(cases.filter_map(|(map, case)| sample.run.case_mean(map, case, variant, metric)))?,
        ))
    };
    let mut points: Vec<_> = sizes.iter().filter_map(on_map).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    points.chunk_by(|a, b| a.x == b.x).filter_map(centroid).collect()
}

fn centroid(points: &[Point]) -> Option<Point> {
    let mean = |coordinate: fn(&Point) -> f64| stats::mean(points.iter().map(coordinate));
    Some(Point::new(mean(|point| point.x)?, mean(|point| point.y)?))
}
