//! The acquisition function, which says how promising any settings are.
//!
//! One Gaussian process models the quality q(x), and one for each limit j models its usage u_j(x). The
//! acquisition function is the quality with a penalty for exceeding each limit's threshold t_j:
//!
//! a(x) = q(x) − `LIMIT_PENALTY` · Σ max(0, u_j(x) − t_j)
//!
//! Candidates are ranked by a(x) with the posterior means. New candidates are proposed by maximising a(x)
//! with randomly perturbed means, which approximates Thompson sampling.
//!
//! The best settings usually lie on a limit. So the search goes right up to each limit, and only the choice of the
//! winner keeps a safety margin.

use std::ops::Range;

use super::gaussian_process::{GaussianProcess, Observation, PosteriorMean};
use super::point::{Axis, UnitPoint};
use crate::algorithms::random::Rng;

/// The weight of the penalty for exceeding a limit.
const LIMIT_PENALTY: f64 = 10.0;

/// The models use only this many of the latest rounds, because fitting takes cubic time. Only a race that has been
/// carried on several times has more.
const MAX_MODELLED_ROUNDS: usize = 60;

/// How close to a limit a point may be without a penalty.
#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    None,
    /// The standard error of the leader's usage.
    StdError,
}

/// The results of one round.
#[derive(Clone)]
pub struct RoundResult {
    /// How many of the round's cases the baseline solved.
    pub cases: usize,
    pub entrants: Vec<EntrantResult>,
    pub pooled: PooledUsage,
}

/// What some candidates used of each limit in the [`recent_rounds`], with all their trials pooled.
#[derive(Clone)]
pub struct PooledUsage {
    pub candidates: Vec<usize>,
    pub limit_utilisations: Vec<Option<f64>>,
}

/// One candidate's results in one round.
#[derive(Clone)]
pub struct EntrantResult {
    pub candidate: usize,
    /// How much better the candidate was than the baseline. The unit may differ between rounds, but not
    /// within one.
    pub score: f64,
    /// For each limit, the share of it that the candidate used. A share over 1 breaks the limit.
    pub limit_utilisations: Vec<Option<f64>>,
}

/// The later half of `rounds` rounds.
pub fn recent_rounds(rounds: usize) -> Range<usize> {
    rounds / 2..rounds
}

/// The models from which the acquisition function is built.
pub struct Acquisition {
    results: Vec<RoundResult>,
    quality: GaussianProcess,
    limits: Vec<LimitModel>,
}

/// The model of one limit.
struct LimitModel {
    usage: GaussianProcess,
    /// t_j: the highest predicted usage that counts as within the limit. `None` until the limit is first
    /// broken.
    threshold: Option<f64>,
    /// The standard error of the leader's predicted usage.
    std_error: f64,
}

/// The acquisition function for one estimate of each model: its posterior mean, or a perturbed mean.
pub struct PosteriorDraw<'a> {
    quality: PosteriorMean<'a>,
    /// u_j and t_j, for each limit that has a threshold.
    limits: Vec<(PosteriorMean<'a>, f64)>,
}

impl PosteriorDraw<'_> {
    /// a(x).
    pub fn at(&self, point: &UnitPoint) -> f64 {
        let excess: f64 =
            self.limits.iter().map(|(usage, threshold)| (usage.at(point) - threshold).max(0.0)).sum();
        self.quality.at(point) - LIMIT_PENALTY * excess
    }
}

/// Compresses a usage for modelling. Usages differ by orders of magnitude and may be 0, so this uses asinh
/// and not a logarithm.
fn compress(usage: f64) -> f64 {
    libm::asinh(4.0 * usage)
}

impl Acquisition {
    pub fn new(spaces: &[Vec<Axis>], limits: usize) -> Self {
        let limits = (0..limits)
            .map(|_| LimitModel { usage: GaussianProcess::new(spaces), threshold: None, std_error: 0.0 })
            .collect();
        Self { results: Vec::new(), quality: GaussianProcess::new(spaces), limits }
    }

    /// Adds a round's results, and fits the models again. `points` holds each candidate's point.
    pub fn update(&mut self, points: &[UnitPoint], result: RoundResult) {
        self.results.push(result);
        self.fit_quality(points);
        for limit in 0..self.limits.len() {
            self.fit_limit(limit, points);
        }
    }

    fn recent_entrants(&self) -> impl Iterator<Item = (&RoundResult, &EntrantResult)> {
        let results = self.results[recent_rounds(self.results.len())].iter();
        results.flat_map(|result| result.entrants.iter().map(move |entrant| (result, entrant)))
    }

    /// Fits q = −ln(1 + regret / median regret), where an entrant's regret is how far it was behind the best
    /// of its round. The logarithm stops one failure with 100 times the usual regret from hiding the small
    /// differences among good candidates.
    fn fit_quality(&mut self, points: &[UnitPoint]) {
        let regret = |result: &RoundResult, entrant: &EntrantResult| {
            result.entrants.iter().map(|other| other.score - entrant.score).fold(0.0, f64::max)
        };
        let mut regrets: Vec<_> =
            self.recent_entrants().map(|(result, entrant)| regret(result, entrant)).collect();
        regrets.retain(|&regret| regret > 0.0);
        regrets.sort_by(f64::total_cmp);
        let median_regret = regrets.get(regrets.len() / 2).map_or(1.0, |median| *median);
        let observations =
            self.observations(|result, entrant| Some(-libm::log1p(regret(result, entrant) / median_regret)));
        self.quality.fit(points, &observations);
    }

    /// Fits one limit's usage, and sets its threshold.
    ///
    /// A round has few cases and usually misses the rare, expensive ones, so the model is biased. The
    /// threshold is corrected by the difference between the predicted and the observed pooled usage.
    fn fit_limit(&mut self, limit: usize, points: &[UnitPoint]) {
        let last = &self.results[self.results.len() - 1];
        let pooled = last.pooled.limit_utilisations[limit];
        let exceeds = |usage: Option<f64>| usage.is_some_and(|usage| usage > 1.0);
        let is_broken =
            exceeds(pooled) || last.entrants.iter().any(|entrant| exceeds(entrant.limit_utilisations[limit]));
        if self.limits[limit].threshold.is_none() && !is_broken {
            return;
        }

        let observations = self.observations(|_, entrant| entrant.limit_utilisations[limit].map(compress));
        self.limits[limit].usage.fit(points, &observations);
        let model = &self.limits[limit].usage;
        let posterior = model.posterior_mean();
        let (mut sum, mut cases) = (0.0, 0.0);
        let is_pooled = |entrant: &EntrantResult| last.pooled.candidates.contains(&entrant.candidate);
        for (result, entrant) in self.recent_entrants().filter(|(_, entrant)| is_pooled(entrant)) {
            sum += libm::sinh(posterior.at(&points[entrant.candidate])) * result.cases as f64;
            cases += result.cases as f64;
        }
        let bias = pooled.map_or(0.0, |pooled| libm::asinh(sum / f64::max(cases, 1.0)) - compress(pooled));
        self.limits[limit].std_error =
            last.entrants.first().map_or(0.0, |leader| model.std_error(&points[leader.candidate], None));
        self.limits[limit].threshold = Some(compress(1.0) + bias);
    }

    /// One observation for each entrant of each round for which `value` gives a number.
    fn observations(&self, value: impl Fn(&RoundResult, &EntrantResult) -> Option<f64>) -> Vec<Observation> {
        let mut observations = Vec::new();
        let first_round = self.results.len().saturating_sub(MAX_MODELLED_ROUNDS);
        for (round, result) in self.results.iter().enumerate().skip(first_round) {
            for entrant in &result.entrants {
                let (candidate, cases) = (entrant.candidate, result.cases);
                if let Some(value) = value(result, entrant) {
                    observations.push(Observation { candidate, round, cases, value });
                }
            }
        }
        observations
    }

    /// The acquisition function with the posterior means.
    pub fn mean_function(&self, margin: Margin) -> PosteriorDraw<'_> {
        self.function_from(margin, GaussianProcess::posterior_mean)
    }

    /// The acquisition function with randomly perturbed means.
    pub fn perturbed_function(&self, rng: &mut Rng) -> PosteriorDraw<'_> {
        self.function_from(Margin::None, |model| model.perturbed_mean(rng))
    }

    fn function_from<'a>(
        &'a self,
        margin: Margin,
        mut estimate: impl FnMut(&'a GaussianProcess) -> PosteriorMean<'a>,
    ) -> PosteriorDraw<'a> {
        let quality = estimate(&self.quality);
        let limits = self.limits.iter().filter_map(|limit| {
            let threshold = limit.threshold? - if margin == Margin::StdError { limit.std_error } else { 0.0 };
            Some((estimate(&limit.usage), threshold))
        });
        PosteriorDraw { quality, limits: limits.collect() }
    }

    /// The standard error of the difference in quality between two points.
    pub fn std_error_of_difference(&self, a: &UnitPoint, b: &UnitPoint) -> f64 {
        self.quality.std_error(a, Some(b))
    }
}
