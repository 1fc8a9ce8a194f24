//! Compares a contender with a baseline on one metric, and defines the rule that gives every verdict.

use serde::{Deserialize, Serialize};

use super::effect_size::a12;
use super::interval::GainEstimator;
use super::{Drift, Interval, Pair, TypicalCase};
use crate::model::metric::Better;

/// A sample with fewer cases than this may lack the rare cases that dominate a mean.
pub const FEW_CASES: usize = 50;

/// The values that one comparison is made from.
#[derive(Clone)]
pub struct PairedSample {
    /// The values as measured, not corrected for drift.
    pub pairs: Vec<Pair>,
    pub better: Better,
    pub drift: Drift,
}

/// The result of a comparison. A statistic that cannot be computed is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub cases: usize,
    /// The two means are as measured. All other statistics are corrected for drift.
    pub baseline_mean: Option<f64>,
    pub mean: Option<f64>,
    /// Positive if the contender is better. It is in percent of the baseline's mean or, if that mean is 0, in the
    /// metric's own unit.
    pub gain: Option<f64>,
    /// The 95% confidence interval of the gain.
    pub interval: Option<Interval>,
    /// The simultaneous confidence interval, widened by Bonferroni's correction. With 95% confidence, all the
    /// intervals of a family of comparisons contain their true gains.
    pub joint: Option<Interval>,
    /// The numbers of cases on which the contender is better, equal and worse.
    pub won: usize,
    pub tied: usize,
    pub lost: usize,
    /// Present only on request, because it is slow to compute and does not affect the verdict.
    pub typical: Option<TypicalCase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    /// The means are equal.
    Equal,
    /// The difference is not significant: the joint interval includes 0.
    Noise,
    /// No case was solved by both.
    Unknown,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Equal => "equal",
            Self::Noise => "noise",
            Self::Unknown => "unknown",
        }
    }
}

impl PairedSample {
    /// A sample of values from a single run, which therefore have no drift.
    pub fn new(pairs: Vec<Pair>, better: Better) -> Self {
        Self { pairs, better, drift: Drift::NONE }
    }

    /// Whether any case is not a tie.
    pub fn differs(&self) -> bool {
        self.corrected().any(|pair| !pair.is_tie())
    }

    /// Makes the comparison. `family` is the number of comparisons that its joint interval is corrected for.
    /// See [`family_size`].
    pub fn compare(&self, family: usize) -> Comparison {
        let Some(means) = Pair::of_means(self.pairs.iter().copied()) else { return Comparison::default() };
        let cases = self.pairs.len();
        let tied = self.corrected().filter(|pair| pair.is_tie()).count();
        let won = self.corrected().filter(|pair| !pair.is_tie() && pair.lead(self.better) > 0.0).count();

        let estimator = GainEstimator::new(&self.pairs, self.better, self.drift);
        let interval = estimator.as_ref().map(|estimator| estimator.interval(1));
        let joint = if family > 1 { estimator.map(|estimator| estimator.interval(family)) } else { interval };
        Comparison {
            cases,
            baseline_mean: Some(means.baseline),
            mean: Some(means.contender),
            gain: Some(self.drift.taken_out_of(means).gain(self.better)),
            interval,
            joint,
            won,
            tied,
            lost: cases - won - tied,
            typical: None,
        }
    }

    /// Whether [`compare`](Self::compare) would give the verdict "better" or "worse".
    pub fn is_significant(&self, family: usize) -> bool {
        let estimator = GainEstimator::new(&self.pairs, self.better, self.drift);
        estimator.is_some_and(|estimator| estimator.excludes_zero(family))
    }

    pub fn typical_case(&self) -> Option<TypicalCase> {
        TypicalCase::of(&self.corrected().collect::<Vec<_>>())
    }

    /// See [`a12`].
    pub fn a12(&self) -> Option<f64> {
        a12(self.corrected(), self.better)
    }

    fn corrected(&self) -> impl Iterator<Item = Pair> {
        self.pairs.iter().map(|&pair| self.drift.taken_out_of(pair))
    }
}

/// The number of comparisons that Bonferroni's correction must allow for. A comparison in which every case is a tie
/// cannot give a wrong verdict, and so is not counted.
pub fn family_size<'a>(samples: impl IntoIterator<Item = &'a PairedSample>) -> usize {
    samples.into_iter().filter(|sample| sample.differs()).count().max(1)
}

/// Compares all `samples` as one family, so that their joint intervals have 95% simultaneous coverage.
pub fn compare_jointly(samples: &[PairedSample]) -> Vec<Comparison> {
    let family = family_size(samples);
    samples.iter().map(|sample| sample.compare(family)).collect()
}

impl Comparison {
    /// A single comparison with no correction, so that its joint interval equals its ordinary interval.
    #[cfg(test)]
    pub fn of(pairs: &[Pair], better: Better) -> Self {
        PairedSample::new(pairs.into(), better).compare(1)
    }

    /// A difference is significant exactly when the joint interval excludes 0.
    pub fn verdict(&self) -> Verdict {
        match (self.gain, self.joint) {
            (None, _) => Verdict::Unknown,
            (_, Some(joint)) if joint.low > 0.0 => Verdict::Better,
            (_, Some(joint)) if joint.high < 0.0 => Verdict::Worse,
            (Some(0.0), _) => Verdict::Equal,
            _ => Verdict::Noise,
        }
    }

    /// Whether the gain and its intervals are percentages.
    pub fn is_relative(&self) -> bool {
        self.baseline_mean.is_some_and(|mean| mean != 0.0)
    }

    pub fn diff_pct(&self) -> Option<f64> {
        self.gain.filter(|_| self.is_relative())
    }

    pub fn interval_pct(&self) -> Option<Interval> {
        self.interval.filter(|_| self.is_relative())
    }

    pub fn joint_pct(&self) -> Option<Interval> {
        self.joint.filter(|_| self.is_relative())
    }

    pub fn has_few_cases(&self) -> bool {
        (1..FEW_CASES).contains(&self.cases)
    }

    /// The number of cases that contradict the mean, such as the cases lost when the mean gain is positive.
    /// `None` unless they are the majority.
    pub fn opposing_majority(&self) -> Option<usize> {
        let against = match self.gain? {
            0.0 => 0,
            ..0.0 => self.won,
            _ => self.lost,
        };
        (2 * against > self.cases).then_some(against)
    }
}
