//! How much faster or slower the machine was for one set of trials than for another, and how sure that is.

use std::collections::BTreeSet;

use crate::results::{Calibration, WorkloadTimings, Writer};
use crate::stats::Drift;

/// The standard error that is left however well the reference is measured: each process lies differently in
/// memory, and meets other neighbours.
const BETWEEN_PROCESSES: f64 = 0.03;

/// A neighbour stays for a streak of readings, so their mean is this many times less sure than it seems.
const STREAKINESS: f64 = 2.0;

/// The standard error of what the reference cannot tell: all the drift where there is no reference, and how a
/// planner takes to another processor or number of jobs.
const UNMEASURED: f64 = 0.2;

/// What some trials were timed under.
#[derive(Default)]
pub struct Conditions<'a> {
    calibration: Calibration,
    /// Whether any were timed without a reference.
    has_gaps: bool,
    /// Each processor and number of jobs.
    machines: BTreeSet<(&'a str, usize)>,
}

impl<'a> Conditions<'a> {
    /// Of the trials that `writers` ran or copied on `maps`. They may be a whole run's writers, or only some.
    pub fn of(writers: impl IntoIterator<Item = &'a Writer>, maps: &[usize]) -> Self {
        let mut conditions = Self::default();
        for writer in writers.into_iter().flat_map(Writer::timing_writers) {
            conditions.has_gaps |= writer.reference.is_none();
            for &calibration in maps.iter().filter_map(|map| writer.reference.as_ref()?.get(map)) {
                conditions.calibration.pool(calibration);
                conditions.machines.insert((&writer.cpu, writer.jobs));
            }
        }
        conditions
    }

    /// For times taken under `other`, against a baseline taken under these.
    pub fn drift_to(&self, other: &Self) -> Drift {
        let both = change(self.calibration.branchy, other.calibration.branchy)
            .zip(change(self.calibration.dense, other.calibration.dense));
        let Some((branchy, dense)) = both.filter(|_| !self.has_gaps && !other.has_gaps) else {
            return Drift { factor: 1.0, error: UNMEASURED };
        };

        // A planner drifts like one workload, like the other, or in between. Two errors reach either end.
        let disagreement = (dense.factor / branchy.factor).ln() / 4.0;
        let unlike = if self.machines == other.machines { 0.0 } else { UNMEASURED };
        let errors = [BETWEEN_PROCESSES, disagreement, branchy.error.midpoint(dense.error), unlike];
        Drift {
            factor: (branchy.factor * dense.factor).sqrt(),
            error: errors.into_iter().fold(0.0, f64::hypot),
        }
    }
}

/// The drift of one workload.
fn change(before: WorkloadTimings, after: WorkloadTimings) -> Option<Drift> {
    let (before_mean, before_error) = before.mean_and_relative_error()?;
    let (after_mean, after_error) = after.mean_and_relative_error()?;
    Some(Drift { factor: after_mean / before_mean, error: STREAKINESS * before_error.hypot(after_error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEADY: &[[u64; 2]] = &[[100, 100]; 2];

    /// With these readings of the two workloads on each map.
    fn writer(maps: &[&[[u64; 2]]]) -> Writer {
        let calibration = |readings: &&[[u64; 2]]| {
            let mut calibration = Calibration::default();
            readings.iter().for_each(|&[branchy, dense]| calibration.pool(Calibration::of(branchy, dense)));
            calibration
        };
        Writer {
            reference: Some(maps.iter().map(calibration).enumerate().collect()),
            ..Writer::for_this_process(1, None)
        }
    }

    /// The factor and the error in thousandths, from a steady run.
    fn drift(writers: &[Writer], maps: &[usize]) -> [f64; 2] {
        let steady = writer(&[STEADY; 4]);
        let Drift { factor, error } =
            Conditions::of([&steady], maps).drift_to(&Conditions::of(writers, maps));
        [factor, error].map(|value| (value * 1000.0).round())
    }

    #[test]
    fn each_map_has_its_own_factor_which_is_less_sure_if_the_workloads_disagree_or_waver() {
        let run = [writer(&[STEADY, &[[120, 120]; 2], &[[100, 144]; 2], &[[96, 96], [104, 104]]])];
        assert_eq!(drift(&run, &[0]), [1000.0, 30.0]);
        assert_eq!(drift(&run, &[1]), [1200.0, 30.0]);
        assert_eq!(drift(&run, &[2]), [1200.0, 96.0]);
        assert_eq!(drift(&run, &[3]), [1000.0, 85.0]);
        assert_eq!(drift(&run, &[0, 1])[0], 1100.0);
    }

    #[test]
    fn writers_count_by_their_readings_and_one_that_only_wrote_the_tables_not_at_all() {
        assert_eq!(drift(&[writer(&[&[[100, 100]; 3]]), writer(&[&[[140, 140]]])], &[0])[0], 1100.0);
        assert_eq!(drift(&[writer(&[STEADY]), Writer { jobs: 64, ..writer(&[]) }], &[0]), [1000.0, 30.0]);
    }

    #[test]
    fn what_was_not_measured_gets_a_wide_allowance() {
        let old = Writer { reference: None, ..writer(&[]) };
        assert_eq!(drift(&[old, writer(&[&[[200, 200]; 2]])], &[0]), [1000.0, 200.0]);
        for readings in [&[[0, 0]; 2][..], &[[200, 200]], &[]] {
            assert_eq!(drift(&[writer(&[readings])], &[0]), [1000.0, 200.0]);
        }
        assert_eq!(drift(&[Writer { jobs: 2, ..writer(&[STEADY]) }], &[0]), [1000.0, 202.0]);
    }
}
