//! Gaussian process regression: predicts a result, such as a score, at settings that have or have not been tried.
//!
//! # Notation
//!
//! The notation follows Rasmussen and Williams, *Gaussian Processes for Machine Learning*, chapter 2.
//!
//! | Symbol | Meaning | In the code |
//! |---|---|---|
//! | x | A candidate's settings, as a point in a unit cube | `UnitPoint` |
//! | y | The observations, standardised to mean 0 and variance 1 | `targets` |
//! | f | The unknown function, with the prior f ~ GP(0, k) | |
//! | k | The kernel, k(x, x') = Σ θ_c k_c(x, x'), a sum over components c | `kernel` |
//! | θ_c | The variance of component c; these are the hyperparameters | `variances` |
//! | K | The covariance matrix of y, including the round effect and the noise | |
//! | K⁻¹ | Its inverse | `precision` |
//! | α | K⁻¹ y | `alpha` |
//! | k* | The kernel between a test point x* and each observation's point | `k_star` |
//!
//! The posterior of f(x*) has the mean k*ᵀ α and the variance k(x*, x*) − k*ᵀ K⁻¹ k*.
//!
//! # Model
//!
//! An observation is f(x), plus a random effect of its round, plus noise. The round effect is the difficulty of
//! the round's cases. The noise variance is inversely proportional to the number of cases.
//!
//! Points in different search spaces are independent. Within a space, with d_i the distance along parameter i,
//! the kernel has these components. The first two are rational quadratic kernels.
//!
//! | Component | k_c(x, x') |
//! |---|---|
//! | The main effect of each parameter i | 1 / (1 + 2 d_i²) |
//! | The interaction of all parameters | 1 / (1 + Σ w_i d_i²), where w is `relevances` |
//! | The mean of the space | 1 |
//! | The candidate's own effect | 1 if x = x', and otherwise 0 |
//!
//! So the estimate for a candidate with only 3 cases also draws on the hundreds of cases of nearby candidates.

use std::ops::Range;

use super::matrix::{Matrix, dot, inverse, multiply};
use super::point::{Axis, UnitPoint, approximate_normal};
use crate::algorithms::random::Rng;

/// One candidate's result in one round.
#[derive(Clone, Copy)]
pub struct Observation {
    pub candidate: usize,
    pub round: usize,
    /// How many cases `value` is based on.
    pub cases: usize,
    pub value: f64,
}

// The indices of the components in `GaussianProcess::variances`.
const NOISE: usize = 0;
const ROUND_EFFECT: usize = 1;
const CANDIDATE_EFFECT: usize = 2;
const SPACE_MEAN: usize = 3;
const INTERACTION: usize = 4;
/// The main effects come last, one for each parameter of each space.
const FIRST_MAIN_EFFECT: usize = 5;

/// Σ w_i in each space.
const TOTAL_RELEVANCE: f64 = 6.0;

/// The prior value of each variance counts as much as this many observations.
const PRIOR_WEIGHT: f64 = 0.5;
/// The same for the main effects. A race has little evidence about each, and a weak but real effect must not be
/// estimated as none.
const MAIN_EFFECT_PRIOR_WEIGHT: f64 = 3.0;

#[derive(Clone)]
pub struct GaussianProcess {
    spaces: Vec<Vec<Axis>>,
    /// θ, by component.
    variances: Vec<f64>,
    /// w, by space and parameter. Each is proportional to an inverse squared length scale.
    relevances: Vec<Vec<f64>>,
    /// Each candidate's point.
    points: Vec<UnitPoint>,
    /// The observations, with their values standardised by `mean` and `std_dev`.
    observations: Vec<Observation>,
    mean: f64,
    std_dev: f64,
    /// K⁻¹.
    precision: Matrix,
}

/// The posterior mean of f, as a function that can be evaluated at any point.
pub struct PosteriorMean<'a> {
    model: &'a GaussianProcess,
    /// α, summed over the observations of each candidate.
    weights: Vec<f64>,
}

impl GaussianProcess {
    /// A model with no observations.
    pub fn new(spaces: &[Vec<Axis>]) -> Self {
        let mut model = Self {
            spaces: spaces.into(),
            variances: Vec::new(),
            relevances: Vec::new(),
            points: Vec::new(),
            observations: Vec::new(),
            mean: 0.0,
            std_dev: 1.0,
            precision: Vec::new(),
        };
        model.set_variances(model.prior_variances());
        model
    }

    /// The initial θ. The estimate of θ is shrunk towards it while there are few observations.
    fn prior_variances(&self) -> Vec<f64> {
        let mut variances = vec![0.0; FIRST_MAIN_EFFECT];
        variances[NOISE] = 0.5;
        variances[ROUND_EFFECT] = 0.3;
        variances[CANDIDATE_EFFECT] = 0.02;
        variances[SPACE_MEAN] = 1.0;
        variances[INTERACTION] = 0.5;
        for axes in &self.spaces {
            variances.extend(axes.iter().map(|_| 1.0 / axes.len() as f64));
        }
        variances
    }

    /// Sets θ, and derives w from it: a parameter with a large main effect is likely to interact with others too.
    fn set_variances(&mut self, variances: Vec<f64>) {
        self.variances = variances;
        let relevances = |space| {
            let std_devs: Vec<_> =
                self.variances[self.main_effects(space)].iter().map(|variance| variance.sqrt()).collect();
            let sum: f64 = std_devs.iter().sum();
            std_devs.iter().map(|std_dev| TOTAL_RELEVANCE * std_dev / sum).collect()
        };
        self.relevances = (0..self.spaces.len()).map(relevances).collect();
    }

    /// The component indices of one space's main effects.
    fn main_effects(&self, space: usize) -> Range<usize> {
        let first = FIRST_MAIN_EFFECT + self.spaces[..space].iter().map(Vec::len).sum::<usize>();
        first..first + self.spaces[space].len()
    }

    /// Calls `each` with c and k_c(a, b), for every component c that the two points share.
    fn kernel_components(&self, a: &UnitPoint, b: &UnitPoint, mut each: impl FnMut(usize, f64)) {
        if a.space != b.space {
            return;
        }
        let mut weighted_sum = 0.0;
        let axes = self.spaces[a.space].iter().zip(&self.relevances[a.space]).zip(self.main_effects(a.space));
        for (((axis, relevance), main_effect), (a, b)) in axes.zip(a.coordinates.iter().zip(&b.coordinates)) {
            let squared_distance = axis.squared_distance(*a, *b);
            weighted_sum += relevance * squared_distance;
            each(main_effect, 1.0 / (1.0 + 2.0 * squared_distance));
        }
        each(INTERACTION, 1.0 / (1.0 + weighted_sum));
        each(SPACE_MEAN, 1.0);
        each(CANDIDATE_EFFECT, f64::from(weighted_sum == 0.0));
    }

    /// k(a, b).
    fn kernel(&self, a: &UnitPoint, b: &UnitPoint) -> f64 {
        let mut sum = 0.0;
        self.kernel_components(a, b, |component, correlation| sum += self.variances[component] * correlation);
        sum
    }

    /// Fits the model to all observations so far, and updates θ by one step. `points` holds each candidate's point.
    pub fn fit(&mut self, points: &[UnitPoint], observations: &[Observation]) {
        if observations.is_empty() {
            return;
        }
        let count = observations.len() as f64;
        let values = || observations.iter().map(|observation| observation.value);
        let mean = values().sum::<f64>() / count;
        let sum_of_squares: f64 = values().map(|value| (value - mean) * (value - mean)).sum();
        let std_dev = (sum_of_squares / count).sqrt().max(1e-9);
        let standardise = |&observation: &Observation| Observation {
            value: (observation.value - mean) / std_dev,
            ..observation
        };
        self.observations = observations.iter().map(standardise).collect();
        self.mean = mean;
        self.std_dev = std_dev;
        self.points = points.into();

        self.update_precision();
        self.update_variances();
        self.update_precision();
    }

    /// An observation's noise variance, relative to that of the first observation.
    fn relative_noise(&self, observation: &Observation) -> f64 {
        self.observations[0].cases as f64 / observation.cases as f64
    }

    /// Builds the lower triangle of K, and inverts K.
    fn update_precision(&mut self) {
        let row = |(index, a): (usize, &Observation)| {
            let covariance = |b: &Observation| {
                self.kernel(&self.points[a.candidate], &self.points[b.candidate])
                    + f64::from(a.round == b.round) * self.variances[ROUND_EFFECT]
            };
            let mut row: Vec<_> = self.observations[..=index].iter().map(covariance).collect();
            row[index] += self.variances[NOISE] * self.relative_noise(a);
            row
        };
        self.precision = inverse(&self.observations.iter().enumerate().map(row).collect());
    }

    /// One step of MacKay's fixed-point iteration towards the θ that maximises the marginal likelihood.
    ///
    /// With K_c = ∂K/∂θ_c and λ the weight of the prior, the step is
    /// θ_c ← (θ_c² αᵀ K_c α + λ prior_c) / (θ_c tr(K⁻¹ K_c) + λ).
    fn update_variances(&mut self) {
        let alpha = multiply(&self.precision, &self.targets());
        // αᵀ K_c α and tr(K⁻¹ K_c), by component.
        let mut quadratic_forms = vec![0.0; self.variances.len()];
        let mut traces = vec![0.0; self.variances.len()];
        for (row, a) in self.observations.iter().enumerate() {
            for (column, b) in self.observations[..=row].iter().enumerate() {
                // The matrices are symmetric, so an entry below the diagonal counts twice.
                let multiplicity = if row == column { 1.0 } else { 2.0 };
                let alpha_product = multiplicity * alpha[row] * alpha[column];
                let precision = multiplicity * self.precision[row][column];
                let mut add = |component: usize, entry: f64| {
                    quadratic_forms[component] += alpha_product * entry;
                    traces[component] += precision * entry;
                };
                self.kernel_components(&self.points[a.candidate], &self.points[b.candidate], &mut add);
                add(ROUND_EFFECT, f64::from(a.round == b.round));
                add(NOISE, f64::from(row == column) * self.relative_noise(a));
            }
        }

        let priors = self.prior_variances();
        let updated = |(component, variance): (usize, &f64)| {
            let weight = if component >= FIRST_MAIN_EFFECT { MAIN_EFFECT_PRIOR_WEIGHT } else { PRIOR_WEIGHT };
            (variance * variance * quadratic_forms[component].max(0.0) + weight * priors[component])
                / (variance * traces[component].max(0.0) + weight)
        };
        self.set_variances(self.variances.iter().enumerate().map(updated).collect());
    }

    /// y.
    fn targets(&self) -> Vec<f64> {
        self.observations.iter().map(|observation| observation.value).collect()
    }

    pub fn posterior_mean(&self) -> PosteriorMean<'_> {
        self.posterior_mean_given(&self.targets())
    }

    /// The posterior mean after new random noise is added to y.
    ///
    /// This is a cheap substitute for a sample from the posterior. It varies less than a true sample, especially
    /// far from the observations.
    pub fn perturbed_mean(&self, rng: &mut Rng) -> PosteriorMean<'_> {
        let perturb = |observation: &Observation| {
            let noise_variance = self.variances[NOISE] * self.relative_noise(observation);
            observation.value + approximate_normal(rng) * noise_variance.sqrt()
        };
        self.posterior_mean_given(&self.observations.iter().map(perturb).collect::<Vec<_>>())
    }

    fn posterior_mean_given(&self, targets: &[f64]) -> PosteriorMean<'_> {
        let mut weights = vec![0.0; self.points.len()];
        for (observation, alpha) in self.observations.iter().zip(multiply(&self.precision, targets)) {
            weights[observation.candidate] += alpha;
        }
        PosteriorMean { model: self, weights }
    }

    /// The standard error (the posterior standard deviation) of f(point) or, given `other`, of
    /// f(point) − f(other). It is in the original unit of the observations.
    pub fn std_error(&self, point: &UnitPoint, other: Option<&UnitPoint>) -> f64 {
        let covariance_with =
            |x: &UnitPoint| self.kernel(point, x) - other.map_or(0.0, |other| self.kernel(other, x));
        let k_star: Vec<_> = self
            .observations
            .iter()
            .map(|observation| covariance_with(&self.points[observation.candidate]))
            .collect();
        let prior_variance = covariance_with(point) - other.map_or(0.0, covariance_with);
        let posterior_variance = prior_variance - dot(&k_star, &multiply(&self.precision, &k_star));
        posterior_variance.max(0.0).sqrt() * self.std_dev
    }
}

impl PosteriorMean<'_> {
    /// k*ᵀ α, converted to the original unit of the observations.
    pub fn at(&self, point: &UnitPoint) -> f64 {
        let Self { model, weights } = self;
        let terms = model.points.iter().zip(weights).map(|(x, weight)| weight * model.kernel(point, x));
        model.mean + model.std_dev * terms.sum::<f64>()
    }
}
