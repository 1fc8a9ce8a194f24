//! The chosen variant against the baseline, case by case.

use super::view::View;
use crate::analysis::Sample;
use crate::model::metric::Metric;
use crate::model::trial::BASELINE;
use crate::results::Run;
use crate::stats::Pair;

/// The baseline's and the variant's mean on one case; `None` where there is no solved trial.
pub struct CaseRow {
    pub case: (usize, usize),
    pub values: [Option<f64>; 2],
}

impl CaseRow {
    /// The cases that the chosen variant and the baseline have both run, in the chosen order.
    pub fn list(run: &Run, view: &View) -> Vec<Self> {
        let row = |(map, case)| {
            let values =
                [BASELINE, view.variant].map(|variant| run.case_mean(map, case, variant, view.metric));
            Self { case: (map, case), values }
        };
        let cases = view.scope.cases(&run.manifest).filter(|&case| both_have_run(run, case, view.variant));
        let mut rows: Vec<_> = cases.map(row).collect();
        if view.worst_first {
            let metric = run.manifest.metric(view.metric);
            rows.sort_by(|a, b| a.standing(metric).total_cmp(&b.standing(metric)));
        }
        rows
    }

    /// Lower is worse for the contender, and a failure of its own is worst of all.
    fn standing(&self, metric: &Metric) -> f64 {
        match self.values {
            [Some(baseline), Some(contender)] => Pair { baseline, contender }.standing(metric.better),
            [Some(_), None] => f64::NEG_INFINITY,
            [None, _] => f64::INFINITY,
        }
    }
}

/// The chosen variant's gain on each case, by the objective's metric.
#[derive(Default)]
pub struct Differences {
    /// From the worst.
    pub sorted: Vec<f64>,
    /// They are in the metric's own unit if the baseline is zero on some case.
    pub are_percentages: bool,
}

impl Differences {
    pub fn of(sample: Sample, variant: usize) -> Self {
        let metric = sample.spec.objective.metric;
        let better = sample.run.manifest.metric(metric).better;
        let pairs: Vec<_> = sample.pairs(variant, metric).collect();
        let are_percentages = pairs.iter().all(|pair| pair.baseline != 0.0 || pair.is_tie());

        let difference = |pair: &Pair| if are_percentages { pair.gain(better) } else { pair.lead(better) };
        let mut sorted: Vec<_> = pairs.iter().map(difference).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Self { sorted, are_percentages }
    }
}

/// Whether both the baseline and `variant` have a trial on a case.
pub fn both_have_run(run: &Run, (map, case): (usize, usize), variant: usize) -> bool {
    let has_run =
        |variant| run.layout.repeats(map, case, variant).any(|number| run.trials.status(number).is_some());
    has_run(BASELINE) && has_run(variant)
}
