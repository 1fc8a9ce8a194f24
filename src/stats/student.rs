//! Quantiles of Student's t distribution.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, SQRT_2};

/// Up to this many degrees of freedom the distribution is summed exactly.
const MAX_EXACT: usize = 60;

/// The two-sided critical value: |t| exceeds it with probability `alpha`.
pub fn quantile(alpha: f64, freedom: usize) -> f64 {
    if freedom <= MAX_EXACT {
        let angle = bisect(FRAC_PI_2, |angle| probability_within(angle, freedom) < 1.0 - alpha);
        return (freedom as f64).sqrt() * libm::tan(angle);
    }

    // Cornish and Fisher's expansion about the normal quantile.
    let z = normal_quantile(alpha);
    let square = z * z;
    let terms = [
        (square + 1.0) / 4.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |rest, term| (rest + term) / freedom as f64))
}

/// The two-sided critical value of the standard normal distribution.
pub fn normal_quantile(alpha: f64) -> f64 {
    bisect(40.0, |z| libm::erfc(z / SQRT_2) > alpha)
}

/// The probability that |t| is below `sqrt(freedom) * tan(angle)`.
fn probability_within(angle: f64, freedom: usize) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { FRAC_2_PI * (angle + sine * sum) } else { sine * sum }
}

/// Finds by bisection the number from 0 to `max` at which `is_too_small` stops holding.
pub(super) fn bisect(max: f64, is_too_small: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, max);
    for _ in 0..44 {
        let middle = (low + high) / 2.0;
        *(if is_too_small(middle) { &mut low } else { &mut high }) = middle;
    }
    high
}
