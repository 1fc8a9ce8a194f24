//! Estimates how much faster or slower the machine was for one set of trials than for another.
//!
//! The standard errors below are fractions of a time. `docs/reference/timing.md` has the false alarms that they give.

use std::collections::BTreeSet;

use crate::results::{Calibration, WorkloadTimings, Writer};
use crate::stats::Drift;

/// The standard error that no calibration removes. Any two processes differ, for example in their memory layout.
const BETWEEN_PROCESSES: f64 = 0.03;

/// A machine stays slow or fast for many consecutive readings, so the standard error of their mean is about this many
/// times that of independent readings.
const AUTOCORRELATION_FACTOR: f64 = 5.0;

/// The standard error with which one planner's drift predicts another's, on a machine whose speed varies.
const BETWEEN_PLANNERS: f64 = 0.05;

/// The standard error of a drift that calibration cannot measure, because a run has no readings, or because the
/// processor or the number of jobs differs.
const UNMEASURED: f64 = 0.2;

/// The conditions under which some trials were timed.
#[derive(Default)]
pub struct Conditions<'a> {
    calibration: Calibration,
    /// Whether any of the trials were timed by a version of exp that did not calibrate.
    lacks_calibration: bool,
    /// Each processor and number of jobs that was used.
    machines: BTreeSet<(&'a str, usize)>,
}

impl<'a> Conditions<'a> {
    /// The conditions of the trials that `writers` ran or copied on `maps`.
    pub fn of(writers: impl IntoIterator<Item = &'a Writer>, maps: &[usize]) -> Self {
        let mut conditions = Self::default();
        for writer in writers.into_iter().flat_map(Writer::timing_writers) {
            conditions.lacks_calibration |= writer.reference.is_none();
            for &calibration in maps.iter().filter_map(|map| writer.reference.as_ref()?.get(map)) {
                conditions.calibration.pool(calibration);
                conditions.machines.insert((&writer.cpu, writer.jobs));
            }
        }
        conditions
    }

    /// The drift from these conditions to `other`, according to the calibration workloads.
    pub fn drift_to(&self, other: &Self) -> Drift {
        let Some([branchy, dense]) = self.workload_drifts(other) else {
            return Drift { factor: 1.0, error: UNMEASURED };
        };

        // A planner may drift like either workload. With this error, each is 2 standard errors from their mean.
        let disagreement = (dense.factor / branchy.factor).ln() / 4.0;
        let readings = AUTOCORRELATION_FACTOR * branchy.error.midpoint(dense.error);
        let machines = if self.machines == other.machines { 0.0 } else { UNMEASURED };
        Drift {
            factor: (branchy.factor * dense.factor).sqrt(),
            error: [BETWEEN_PROCESSES, disagreement, readings, machines].into_iter().fold(0.0, f64::hypot),
        }
    }

    /// A more precise drift, given the change in the times of a `control`: a planner that did the same work in both.
    ///
    /// The control takes the place of the branchy workload, because it was timed in the same way as other planners, at
    /// the same moments and on the same map. `None` if calibration alone is as precise, or if the control's time
    /// changed by more than drift can explain.
    pub fn drift_with_control(&self, other: &Self, control: Drift) -> Option<Drift> {
        let [_, dense] = self.workload_drifts(other).filter(|_| self.machines == other.machines)?;
        let calibrated = self.drift_to(other);
        let is_unchanged =
            (control.factor / calibrated.factor).ln().abs() < 2.0 * calibrated.error.hypot(control.error);
        let error = [BETWEEN_PLANNERS, dense.error, control.error / 2.0].into_iter().fold(0.0, f64::hypot);
        (is_unchanged && error < calibrated.error)
            .then(|| Drift { factor: (control.factor * dense.factor).sqrt(), error })
    }

    /// The drifts of the branchy and the dense workload. `None` if either side lacks readings.
    fn workload_drifts(&self, other: &Self) -> Option<[Drift; 2]> {
        if self.lacks_calibration || other.lacks_calibration {
            return None;
        }
        let (before, after) = (self.calibration, other.calibration);
        Some([workload_drift(before.branchy, after.branchy)?, workload_drift(before.dense, after.dense)?])
    }
}

/// The ratio of one workload's mean times, with the standard error that independent readings would have.
fn workload_drift(before: WorkloadTimings, after: WorkloadTimings) -> Option<Drift> {
    let (before_mean, before_error) = before.mean_and_relative_error()?;
    let (after_mean, after_error) = after.mean_and_relative_error()?;
    Some(Drift { factor: after_mean / before_mean, error: before_error.hypot(after_error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEADY: &[[u64; 2]] = &[[100, 100]; 2];

    /// A writer with these readings of the two workloads on each map.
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

    /// The factor and the error of the drift from a steady run, in thousandths.
    fn drift(writers: &[Writer], maps: &[usize]) -> [f64; 2] {
        let steady = writer(&[STEADY; 4]);
        let Drift { factor, error } =
            Conditions::of([&steady], maps).drift_to(&Conditions::of(writers, maps));
        [factor, error].map(|value| (value * 1000.0).round())
    }

    #[test]
    fn each_map_has_its_own_factor_whose_error_grows_if_the_workloads_disagree_or_vary() {
        let run = [writer(&[STEADY, &[[120, 120]; 2], &[[100, 144]; 2], &[[96, 96], [104, 104]]])];
        assert_eq!(drift(&run, &[0]), [1000.0, 30.0]);
        assert_eq!(drift(&run, &[1]), [1200.0, 30.0]);
        assert_eq!(drift(&run, &[2]), [1200.0, 96.0]);
        assert_eq!(drift(&run, &[3]), [1000.0, 202.0]);
        assert_eq!(drift(&run, &[0, 1])[0], 1100.0);
    }

    #[test]
    fn writers_count_by_their_readings_and_one_that_only_wrote_the_tables_not_at_all() {
        assert_eq!(drift(&[writer(&[&[[100, 100]; 3]]), writer(&[&[[140, 140]]])], &[0])[0], 1100.0);
        assert_eq!(drift(&[writer(&[STEADY]), Writer { jobs: 64, ..writer(&[]) }], &[0]), [1000.0, 30.0]);
    }

    #[test]
    fn a_control_is_used_only_on_an_unsteady_machine_and_only_if_drift_explains_its_change() {
        let [steady, unsteady] = [STEADY, &[[96, 96], [104, 104]]].map(|readings| writer(&[readings]));
        let factor = |after: &Writer, factor| {
            let drift = Conditions::of([&steady], &[0])
                .drift_with_control(&Conditions::of([after], &[0]), Drift { factor, error: 0.0 });
            drift.map(|drift| (drift.factor * 1000.0).round())
        };
        assert_eq!(factor(&unsteady, 1.21), Some(1100.0));
        assert_eq!([factor(&unsteady, 2.0), factor(&unsteady, 0.5), factor(&steady, 1.01)], [None; 3]);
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
