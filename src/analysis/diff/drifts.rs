//! The change in the machine's speed from run A to run B, which each variant's times are corrected for.

use super::pairing::{Both, MapPair, Pairing, Side};
use crate::analysis::drift::Conditions;
use crate::model::trial::BASELINE;
use crate::stats::{Drift, Pair};

#[derive(Clone, Copy)]
pub struct Drifts {
    /// From the calibration workloads alone.
    baseline: Drift,
    /// This also uses the baseline's times, if the baseline can serve as a control.
    contenders: Drift,
}

impl Drifts {
    pub fn on(pairing: &Pairing, maps: &[MapPair]) -> Self {
        let [a, b] = Side::BOTH.map(|side| {
            let own_maps: Vec<_> = maps.iter().map(|map| side.of(map.maps)).collect();
            Conditions::of(side.of(pairing.runs).writers(), &own_maps)
        });
        let calibrated = a.drift_to(&b);
        let controlled =
            baseline_as_control(pairing, maps).and_then(|control| a.drift_with_control(&b, control));
        Self { baseline: calibrated, contenders: controlled.unwrap_or(calibrated) }
    }

    pub fn of(self, variant: Both) -> Drift {
        if variant == [BASELINE; 2] { self.baseline } else { self.contenders }
    }
}

/// The change in the baseline's times. `None` unless the baseline did the same work in both runs, and exp timed it
/// side by side with the contenders.
fn baseline_as_control(pairing: &Pairing, maps: &[MapPair]) -> Option<Drift> {
    let [a, b] = pairing.runs.map(|run| &run.manifest.variants[BASELINE]);
    let is_same_planner = (a.canonical_key(), &a.files) == (b.canonical_key(), &b.files) && !a.self_timed;
    let has_reused = pairing.runs.iter().any(|run| run.trials.have_reused());
    if !is_same_planner || has_reused || maps.iter().any(|map| map.is_edited) {
        return None;
    }

    let mut times = Vec::new();
    for map in maps {
        for &case in &map.cases {
            let trials = pairing.shared_trials(map, case, [BASELINE; 2]);
            for &shared in &pairing.metrics {
                match pairing.means(trials.clone(), shared) {
                    [Some(baseline), Some(contender)] if shared.metric.is_time() => {
                        times.push(Pair { baseline, contender })
                    }
                    [before, after] if before != after => return None,
                    _ => {}
                }
            }
        }
    }
    Drift::of_times(&times)
}
