//! Empirical likelihood for a ratio of two means (A. Owen, "Empirical Likelihood", 2001).
//!
//! Each case `i` has a numerator `x_i` and a denominator `w_i`, which is never negative. For a candidate ratio `r`,
//! the residuals are `g_i = x_i - r w_i`. The method asks how unevenly the cases must be weighted for the residuals
//! to average 0. Its test statistic is
//!
//! ```text
//! 2 * sum(ln(1 + lambda g_i)),  where the Lagrange multiplier lambda solves  sum(g_i / (1 + lambda g_i)) = 0
//! ```
//!
//! The statistic is 0 at the sample's own ratio, and grows without bound towards the least and the greatest
//! `x_i / w_i`. A confidence interval is the set of ratios at which the statistic is below a threshold, so it never
//! leaves the range of the data.

/// Both uses of Newton's method converge in a few steps. This limit ends them if rounding errors prevent
/// convergence.
const MAX_ITERATIONS: usize = 200;

/// One case.
#[derive(Clone, Copy)]
pub struct Observation {
    pub numerator: f64,
    pub denominator: f64,
}

pub struct RatioLikelihood {
    observations: Vec<Observation>,
    /// The ratio of the two means.
    pub estimate: f64,
    /// The standard error of the estimate, to first order.
    std_error: f64,
    /// The kurtosis of the residuals at the estimate. It is 3 for a normal distribution, and large if a few
    /// cases dominate.
    pub kurtosis: f64,
}

/// The statistic at one ratio, and its derivative with respect to the ratio.
struct Statistic {
    value: f64,
    slope: f64,
}

impl RatioLikelihood {
    /// The denominators must have a positive sum.
    pub fn new(observations: Vec<Observation>) -> Self {
        let denominator: f64 = observations.iter().map(|case| case.denominator).sum();
        let estimate = observations.iter().map(|case| case.numerator).sum::<f64>() / denominator;
        let (mut squares, mut fourth_powers) = (0.0, 0.0);
        for case in &observations {
            let square = case.residual(estimate).powi(2);
            squares += square;
            fourth_powers += square * square;
        }
        let kurtosis = observations.len() as f64 * fourth_powers / (squares * squares);
        Self { observations, estimate, std_error: squares.sqrt() / denominator, kurtosis }
    }

    /// Whether the statistic at `ratio` is above `threshold` squared.
    pub fn rejects(&self, ratio: f64, threshold: f64) -> bool {
        self.statistic(ratio).is_none_or(|statistic| statistic.value > threshold * threshold)
    }

    /// The distance from the estimate to the interval's upper end for a `direction` of 1, or to its lower end for -1.
    /// At that end, the statistic equals `threshold` squared.
    pub fn margin(&self, direction: f64, threshold: f64) -> f64 {
        // If every case has the same ratio, the interval is a point, and the search below would never converge.
        if self.std_error == 0.0 {
            return 0.0;
        }
        // Newton's method on the statistic's square root, which is nearly linear in the margin. The end stays
        // bracketed between a margin that is inside the interval and one that is outside.
        let (mut inside, mut outside) = (0.0, f64::INFINITY);
        let mut margin = threshold * self.std_error;
        for _ in 0..MAX_ITERATIONS {
            let mut next = f64::NAN;
            match self.statistic(self.estimate + direction * margin) {
                Some(Statistic { value, slope }) => {
                    let root = value.max(0.0).sqrt();
                    *(if root < threshold { &mut inside } else { &mut outside }) = margin;
                    if (root - threshold).abs() <= 1e-6 * threshold {
                        return margin;
                    }
                    next = margin + (threshold - root) * 2.0 * root / (direction * slope);
                }
                None => outside = margin,
            }
            if outside - inside <= 1e-9 * self.std_error {
                break;
            }
            let fallback = if outside.is_finite() { inside.midpoint(outside) } else { 2.0 * margin };
            margin = if inside < next && next < outside { next } else { fallback };
        }
        inside
    }

    /// `None` if no weighting of the cases gives `ratio`, so that the statistic is infinite.
    fn statistic(&self, ratio: f64) -> Option<Statistic> {
        let (mut least, mut greatest, mut sum, mut squares) = (0.0_f64, 0.0_f64, 0.0, 0.0);
        for case in &self.observations {
            let residual = case.residual(ratio);
            least = least.min(residual);
            greatest = greatest.max(residual);
            sum += residual;
            squares += residual * residual;
        }
        if least == 0.0 || greatest == 0.0 {
            return (least == greatest).then_some(Statistic { value: 0.0, slope: 0.0 });
        }

        // Newton's method for the multiplier, within the bracket where every case's weight is positive.
        let (mut low, mut high) = (-1.0 / greatest, -1.0 / least);
        let mut next = sum / squares;
        let mut statistic = None;
        for _ in 0..MAX_ITERATIONS {
            let multiplier = if low < next && next < high { next } else { low.midpoint(high) };
            let sums = self.sums(ratio, multiplier);
            // By how much one more step would raise the statistic.
            let remaining = sums.gradient * sums.gradient / sums.curvature;
            next = multiplier + sums.gradient / sums.curvature;
            statistic = Some(Statistic {
                value: 2.0 * sums.logs + remaining,
                slope: -2.0 * next * sums.denominators,
            });
            if remaining < 1e-5 {
                break;
            }
            *(if sums.gradient > 0.0 { &mut low } else { &mut high }) = multiplier;
        }
        statistic
    }

    fn sums(&self, ratio: f64, multiplier: f64) -> Sums {
        let mut sums = Sums::default();
        // Logarithms are slow, so multiply 16 terms at a time and take one logarithm of the product.
        for chunk in self.observations.chunks(16) {
            let mut product = 1.0;
            for case in chunk {
                let residual = case.residual(ratio);
                let term = 1.0 + multiplier * residual;
                let weight = 1.0 / term;
                product *= term;
                sums.gradient += residual * weight;
                sums.curvature += (residual * weight).powi(2);
                sums.denominators += case.denominator * weight;
            }
            sums.logs += libm::log(product);
        }
        sums
    }
}

impl Observation {
    fn residual(self, ratio: f64) -> f64 {
        self.numerator - ratio * self.denominator
    }
}

/// Sums over the cases, for one ratio and one multiplier. Each field's comment gives the term that it sums,
/// where `t = 1 + lambda g`.
#[derive(Default)]
struct Sums {
    /// `ln(t)`
    logs: f64,
    /// `g / t`
    gradient: f64,
    /// `(g / t)^2`
    curvature: f64,
    /// `w / t`
    denominators: f64,
}
