//! The main effects and interactions of a sweep's parameters, as in the analysis of a factorial design.
//!
//! A parameter's main effect is what it does to a metric, averaged over the other parameters. A level is one of a
//! parameter's values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Comparison, Pair, PairedSample, mean};
use crate::model::metric::Better;

/// Two parameters are confounded if their Cramér's V is above this. V is 0 for a sweep of every combination,
/// and 1 if the value of one parameter determines that of the other.
const MAX_ASSOCIATION: f64 = 0.25;

/// An interaction is reported only if it explains at least this share of the variance.
const MIN_INTERACTION_SHARE: f64 = 0.1;

/// A sweep, and what it measured.
pub struct Design<'a> {
    /// For each parameter and then each variant, the index of the variant's level.
    pub levels: &'a [Vec<usize>],
    /// The baseline's value on each case.
    pub baseline: &'a [f64],
    /// Each variant's value on each case.
    pub values: &'a [CaseValues],
    pub better: Better,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    /// One parameter for a main effect, or two for an interaction.
    pub parameters: Vec<usize>,
    /// The share of the variance among the variants' gains that it explains. `None` if the gains do not vary, or if
    /// the parameter is confounded.
    pub share: Option<f64>,
    pub evidence: Evidence,
    /// For each level of a main effect, the average of that level's variants, compared with the baseline.
    pub levels: Vec<Comparison>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The effect is significant.
    Real,
    /// No level differs significantly from the average of all levels.
    Noise,
    /// The parameter is confounded with another, so the sweep cannot separate their effects.
    Unbalanced,
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::Noise => "noise",
            Self::Unbalanced => "unbalanced",
        }
    }
}

/// A value for each case, or `None` where there is none.
type CaseValues = Vec<Option<f64>>;

/// An effect, and its contrasts. The effect is significant if any contrast is.
struct Hypothesis {
    effect: Effect,
    contrasts: Vec<PairedSample>,
}

impl Design<'_> {
    /// Each parameter's main effect, in order, and then the interactions that are large and significant.
    pub fn effects(&self) -> Vec<Effect> {
        let gains: Vec<_> = self.values.iter().map(|values| self.gain(values)).collect();
        let grand_mean = self.average(0..self.values.len());
        let parameters = 0..self.levels.len();
        let level_means: Vec<Vec<_>> = parameters
            .clone()
            .map(|parameter| self.group_means(&[parameter]).into_values().collect())
            .collect();

        let mut hypotheses = Vec::new();
        for (parameter, means) in level_means.iter().enumerate() {
            let levels = means.iter().map(|mean| self.against_baseline(mean)).collect();
            let mut effect =
                Effect { parameters: vec![parameter], share: None, evidence: Evidence::Unbalanced, levels };
            let mut contrasts = Vec::new();
            if parameters.clone().all(|other| other == parameter || !self.are_confounded(parameter, other)) {
                effect.share = self.share(&[parameter], &gains);
                effect.evidence = Evidence::Noise;
                contrasts = means.iter().map(|mean| self.contrast(&grand_mean, mean)).collect();
            }
            hypotheses.push(Hypothesis { effect, contrasts });
        }

        for (a, b) in parameters.flat_map(|b| (0..b).map(move |a| (a, b))) {
            let main_shares = hypotheses[a].effect.share.zip(hypotheses[b].effect.share);
            let share = main_shares.zip(self.share(&[a, b], &gains)).map(|((a, b), both)| both - a - b);
            if share.is_some_and(|share| share >= MIN_INTERACTION_SHARE) {
                // Compares each combination of levels with what the two main effects alone would predict.
                let contrast = |(levels, mean): (Vec<usize>, CaseValues)| {
                    let parts =
                        level_means[a][levels[0]].iter().zip(&level_means[b][levels[1]]).zip(&grand_mean);
                    let additive = parts.map(|((&a, &b), &grand_mean)| Some(a? + b? - grand_mean?)).collect();
                    self.contrast(&additive, &mean)
                };
                let effect =
                    Effect { parameters: vec![a, b], share, evidence: Evidence::Noise, levels: Vec::new() };
                let contrasts = self.group_means(&[a, b]).into_iter().map(contrast).collect();
                hypotheses.push(Hypothesis { effect, contrasts });
            }
        }
        tested(hypotheses)
    }

    /// The variants, grouped by their levels of these parameters.
    fn groups(&self, parameters: &[usize]) -> BTreeMap<Vec<usize>, Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for variant in 0..self.values.len() {
            let levels = parameters.iter().map(|&parameter| self.levels[parameter][variant]).collect();
            groups.entry(levels).or_default().push(variant);
        }
        groups
    }

    fn group_means(&self, parameters: &[usize]) -> BTreeMap<Vec<usize>, CaseValues> {
        let groups = self.groups(parameters).into_iter();
        groups.map(|(levels, variants)| (levels, self.average(variants.into_iter()))).collect()
    }

    fn average(&self, variants: impl Iterator<Item = usize> + Clone) -> CaseValues {
        (0..self.baseline.len())
            .map(|case| mean(variants.clone().filter_map(|variant| self.values[variant][case])))
            .collect()
    }

    fn pairs_with_baseline(&self, values: &CaseValues) -> impl Iterator<Item = Pair> {
        self.baseline
            .iter()
            .zip(values)
            .filter_map(|(&baseline, &value)| Some(Pair { baseline, contender: value? }))
    }

    fn against_baseline(&self, values: &CaseValues) -> Comparison {
        PairedSample::new(self.pairs_with_baseline(values).collect(), self.better).compare(1)
    }

    fn gain(&self, values: &CaseValues) -> Option<f64> {
        Pair::of_means(self.pairs_with_baseline(values)).map(|means| means.gain(self.better))
    }

    fn contrast(&self, reference: &CaseValues, values: &CaseValues) -> PairedSample {
        PairedSample::new(Pair::zip(reference, values), self.better)
    }

    /// The share of the variance among `gains` that lies between the groups of these parameters.
    fn share(&self, parameters: &[usize], gains: &[Option<f64>]) -> Option<f64> {
        let grand_mean = mean(gains.iter().flatten().copied())?;
        let total: f64 = gains.iter().flatten().map(|gain| (gain - grand_mean).powi(2)).sum();
        let between = |variants: &Vec<usize>| {
            let known = || variants.iter().filter_map(|&variant| gains[variant]);
            Some(known().count() as f64 * (mean(known())? - grand_mean).powi(2))
        };
        (total > 1e-12).then(|| self.groups(parameters).values().filter_map(between).sum::<f64>() / total)
    }

    /// Whether the levels of two parameters are associated, as measured by Cramér's V.
    fn are_confounded(&self, a: usize, b: usize) -> bool {
        let counts = |parameter| {
            self.groups(&[parameter]).into_values().map(|variants| variants.len() as f64).collect::<Vec<_>>()
        };
        let (of_a, of_b) = (counts(a), counts(b));
        let term = |(levels, variants): (Vec<usize>, Vec<usize>)| {
            (variants.len() as f64).powi(2) / (of_a[levels[0]] * of_b[levels[1]])
        };
        let phi_squared = self.groups(&[a, b]).into_iter().map(term).sum::<f64>() - 1.0;
        phi_squared / (of_a.len().min(of_b.len()) - 1) as f64 > MAX_ASSOCIATION.powi(2)
    }
}

/// Tests each effect for significance. All contrasts are corrected as one family, so pure noise gives a
/// significant effect in at most 5% of sweeps. An interaction that is not significant is left out.
fn tested(hypotheses: Vec<Hypothesis>) -> Vec<Effect> {
    let family = super::family_size(hypotheses.iter().flat_map(|hypothesis| &hypothesis.contrasts));
    let mut effects = Vec::new();
    for Hypothesis { mut effect, contrasts } in hypotheses {
        if contrasts.iter().any(|contrast| contrast.is_significant(family)) {
            effect.evidence = Evidence::Real;
        }
        if effect.parameters.len() == 1 || effect.evidence == Evidence::Real {
            effects.push(effect);
        }
    }
    effects
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::algorithms::random;

    /// Three parameters with 2, 2 and 3 values.
    fn grid() -> Vec<[usize; 3]> {
        (0..12).map(|variant| [variant / 6, variant / 3 % 2, variant % 3]).collect()
    }

    /// `loss` is the share by which a variant is truly longer, before skewed noise.
    fn effects(variants: &[[usize; 3]], seed: u64, loss: impl Fn([f64; 3]) -> f64) -> Vec<Effect> {
        let rng = &mut random::seeded(seed);
        let baseline: Vec<f64> = (0..100).map(|_| rng.random_range(20.0..400.0)).collect();
        let mut values = |levels: &[usize; 3]| -> CaseValues {
            let factor = 1.0 + loss(levels.map(|level| level as f64));
            baseline.iter().map(|size| Some(size * (factor + 0.3 * rng.random::<f64>().powi(8)))).collect()
        };
        let values: Vec<_> = variants.iter().map(&mut values).collect();
        let levels: Vec<_> =
            (0..3).map(|parameter| variants.iter().map(|levels| levels[parameter]).collect()).collect();
        Design { levels: &levels, baseline: &baseline, values: &values, better: Better::Lower }.effects()
    }

    #[test]
    fn planted_effects_are_found_in_order_with_their_sizes() {
        let mut idle_called_real = 0;
        for seed in 0..100 {
            let [large, idle, small] =
                effects(&grid(), seed, |[a, _, c]| 0.12 * a + 0.03 * c).try_into().unwrap();
            assert_eq!([large.evidence, small.evidence], [Evidence::Real; 2]);
            idle_called_real += usize::from(idle.evidence == Evidence::Real);
            // The true shares are 6/7 and 1/7.
            assert!(
                (large.share.unwrap() - 0.857).abs() < 0.08 && (small.share.unwrap() - 0.143).abs() < 0.08
            );
            assert!((large.levels[0].gain.unwrap() - large.levels[1].gain.unwrap() - 12.0).abs() < 1.5);
        }
        assert!(idle_called_real <= 5, "{idle_called_real}");
    }

    #[test]
    fn pure_noise_seldom_shows_any_effect() {
        let finds_any = |&seed: &u64| {
            effects(&grid(), seed, |_| 0.0).iter().any(|effect| effect.evidence == Evidence::Real)
        };
        let false_alarms = (0..1000).filter(finds_any).count();
        println!("some effect in {false_alarms} of 1,000 sweeps of pure noise");
        assert!(false_alarms <= 60);
    }

    #[test]
    fn two_parameters_that_matter_only_together_are_an_interaction() {
        let found = effects(&grid(), 0, |[a, b, _]| if a == b { 0.2 } else { 0.0 });
        assert_eq!((found.len(), &found[3].parameters), (4, &vec![0, 1]));
        assert!(found[3].share.unwrap() > 0.95);
    }

    #[test]
    fn values_that_are_paired_up_cannot_be_told_apart_but_a_missing_corner_is_no_matter() {
        let evidence = |variants: &[[usize; 3]]| -> Vec<_> {
            effects(variants, 0, |[a, _, c]| 0.1 * (a + c)).iter().map(|effect| effect.evidence).collect()
        };
        let paired: Vec<_> = grid().into_iter().filter(|[a, b, _]| a == b).collect();
        assert_eq!(evidence(&paired), [Evidence::Unbalanced, Evidence::Unbalanced, Evidence::Real]);
        assert!(!evidence(&grid()[1..]).contains(&Evidence::Unbalanced));
    }
}
