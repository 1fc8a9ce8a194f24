//! The drift within one result folder, if some of its times were reused from other runs. Drift is the difference in
//! measured time that comes from the machine's speed in each timing session, and not from the planners.

use std::collections::BTreeMap;

use super::Conditions;
use crate::analysis::{Sample, Scorer};
use crate::model::metric::MetricId;
use crate::model::trial::Status;
use crate::results::TimingSession;
use crate::stats::{self, Design, Drift, Effect, Evidence, Pair, PairedSample};

impl<'a> Sample<'a> {
    /// A scorer for all the run's variants, which allows for the drift between reused times.
    pub fn scorer(self) -> Scorer<'a> {
        let Self { run, spec, .. } = self;
        let results = |variant, metric| self.results(variant, metric);
        Scorer::new(
            &spec.objective,
            &run.manifest.metrics,
            spec.baseline,
            run.manifest.variants.len(),
            results,
        )
        .with_time_drift(move |reference, variant| self.drift(MetricId::Time, &[reference], &[variant]))
    }

    /// Whether the values of `metric` come from more than one timing session.
    pub fn mixes_runs(self, metric: MetricId) -> bool {
        self.run.manifest.metric(metric).is_time() && self.run.trials.have_reused()
    }

    /// Whether `metric` is a time, and any of these variants has a time that an earlier run measured.
    pub fn has_reused_times(self, metric: MetricId, variants: &[usize]) -> bool {
        self.mixes_runs(metric)
            && self.session_shares(variants).into_keys().any(|session| session != TimingSession::OWN)
    }

    /// The drift between the times of `variants` and those of the `reference` variants.
    ///
    /// Drift cancels out as far as both sides were timed in the same sessions. For example, if a run only adds cases to
    /// an earlier one, every variant has the same share of its time in each session, and no drift is left.
    pub fn drift(self, metric: MetricId, reference: &[usize], variants: &[usize]) -> Drift {
        if !self.mixes_runs(metric) {
            return Drift::NONE;
        }

        // For each session: its share of the time of `variants`, minus its share of the time of `reference`.
        let mut surplus = self.session_shares(variants);
        for (session, share) in self.session_shares(reference) {
            *surplus.entry(session).or_default() -= share;
        }

        let maps: Vec<_> = self.scope.maps(&self.run.manifest).collect();
        let conditions = |sign: f64| {
            let has_sign = |session| surplus.get(&session).is_some_and(|share| share * sign > 0.0);
            Conditions::of(self.run.writers().iter().filter(|writer| has_sign(writer.session())), &maps)
        };
        let whole = conditions(-1.0).drift_to(&conditions(1.0));
        let unmatched: f64 = surplus.values().map(|share| share.max(0.0)).sum();
        Drift { factor: whole.factor.powf(unmatched), error: whole.error * unmatched }
    }

    /// The share of these variants' total time that was measured in each session.
    fn session_shares(self, variants: &[usize]) -> BTreeMap<TimingSession, f64> {
        let (layout, trials) = (&self.run.layout, &self.run.trials);
        let numbers = self.cases().flat_map(|(map, case)| {
            variants.iter().flat_map(move |&variant| layout.repeats(map, case, variant))
        });
        let mut times = BTreeMap::<TimingSession, f64>::new();
        for number in numbers.filter(|&number| trials.status(number) == Some(Status::Ok)) {
            *times.entry(trials.session(number)).or_default() +=
                trials.value(number, MetricId::Time).unwrap_or(0.0);
        }

        let total = times.values().sum::<f64>().max(1.0);
        times.into_iter().map(|(session, time)| (session, time / total)).collect()
    }

    /// Widens the intervals of one parameter's `effect` on time by the drift's standard error. `design` has the times of
    /// the `swept` variants, which must already be corrected by the drift's factor.
    pub fn allow_for_drift(self, effect: &mut Effect, design: &Design, swept: &[usize]) {
        let [parameter] = effect.parameters[..] else { return };
        let all: Vec<_> = (0..swept.len()).collect();
        let mean = |indices: &[usize], case: usize| {
            stats::mean(indices.iter().filter_map(|&index| design.values[index][case]))
        };
        let compare = |reference: &[usize], value: &dyn Fn(usize) -> Option<f64>, indices: &[usize]| {
            let pair = |case| Some(Pair { baseline: value(case)?, contender: mean(indices, case)? });
            let pairs: Vec<_> = (0..design.baseline.len()).filter_map(pair).collect();
            let variants: Vec<_> = indices.iter().map(|&index| swept[index]).collect();
            let error = self.drift(MetricId::Time, reference, &variants).error;
            PairedSample { pairs, better: design.better, drift: Drift { error, ..Drift::NONE } }
        };

        let mut tests = Vec::new();
        for (value, level) in effect.levels.iter_mut().enumerate() {
            let indices: Vec<_> =
                all.iter().copied().filter(|&index| design.levels[parameter][index] == value).collect();
            *level = compare(&[self.spec.baseline], &|case| Some(design.baseline[case]), &indices).compare(1);
            tests.push(compare(swept, &|case| mean(&all, case), &indices));
        }

        let family = stats::family_size(&tests);
        if effect.evidence == Evidence::Real && !tests.iter().any(|test| test.is_significant(family)) {
            effect.evidence = Evidence::Noise;
        }
    }
}
