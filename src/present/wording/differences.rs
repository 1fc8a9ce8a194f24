//! Differences and verdicts. Each is said one way, wherever it is shown.

use super::numbers::{NONE, count, counted, percent};
use crate::analysis::{Scope, Summary};
use crate::model::metric::Metric;
use crate::results::Manifest;
use crate::stats::{Comparison, Interval, Verdict};

/// A difference in time as a multiple, and which way it goes: `3.1x` and `slower`.
fn multiple(diff_pct: f64, metric: &Metric) -> Option<(String, &'static str)> {
    let ratio = 1.0 - diff_pct / 100.0;
    let times = ratio.max(ratio.recip());
    let decimals = usize::from(times < 9.95) + usize::from(times < 1.05);
    (metric.is_time() && ratio > 0.0 && ratio != 1.0)
        .then(|| (format!("{times:.decimals$}x"), metric.word(ratio < 1.0)))
}

/// As in `3.1x slower`, for a difference in time of 1.5x or more, which is hard to picture as a percentage.
fn factor(diff_pct: f64, metric: &Metric) -> Option<String> {
    let is_large = diff_pct <= -50.0 || diff_pct >= 100.0 / 3.0;
    multiple(diff_pct, metric).filter(|_| is_large).map(|(times, word)| format!("{times} {word}"))
}

/// A percentage difference, as in `-8.1%` or `3.1x slower`.
pub fn change(diff_pct: f64, metric: &Metric) -> String {
    factor(diff_pct, metric).unwrap_or_else(|| percent(diff_pct))
}

/// As [`change`], with a word in place of the sign: `8.1% longer`.
pub fn change_in_words(diff_pct: f64, metric: &Metric) -> String {
    let size = percent(diff_pct.abs()).replace('+', "");
    factor(diff_pct, metric).unwrap_or_else(|| format!("{size} {}", metric.word(diff_pct > 0.0)))
}

/// The contender's gain. A `~` marks one that is not significant.
pub fn difference(comparison: &Comparison, metric: &Metric) -> String {
    marked(
        comparison,
        |gain| if comparison.is_relative() { change(gain, metric) } else { format!("{gain:+.2}") },
    )
}

/// As [`difference`], with a word in place of the sign.
pub fn in_words(comparison: &Comparison, metric: &Metric) -> String {
    marked(comparison, |gain| gain_in_words(gain, comparison, metric))
}

fn gain_in_words(gain: f64, comparison: &Comparison, metric: &Metric) -> String {
    if comparison.is_relative() {
        change_in_words(gain, metric)
    } else {
        format!("{:.2} {}", gain.abs(), metric.word(gain > 0.0))
    }
}

fn marked(comparison: &Comparison, figure: impl FnOnce(f64) -> String) -> String {
    let Some(gain) = comparison.gain else { return NONE.into() };
    match comparison.verdict() {
        Verdict::Equal => "same".into(),
        Verdict::Noise => format!("~ {}", figure(gain)),
        _ => figure(gain),
    }
}

/// The joint interval, which is the only one that may stand beside a verdict. It is in the terms of its figure.
pub fn interval(comparison: &Comparison, metric: &Metric) -> String {
    let Some(Interval { low, high }) = comparison.joint else { return NONE.into() };
    let Some(diff_pct) = comparison.diff_pct() else { return format!("{low:+.2} to {high:+.2}") };
    let (near, far) = if diff_pct > 0.0 { (low, high) } else { (high, low) };
    match (factor(diff_pct, metric), multiple(near, metric), multiple(far, metric)) {
        (None, ..) => format!("{} to {}", change(low, metric), change(high, metric)),
        (_, Some((near, word)), Some((far, same))) if word == same => format!("{near} to {far} {word}"),
        _ => format!("{} to {}", change(near, metric), change(far, metric)),
    }
}

/// As in `shorter on 70% of cases, 6.0% longer on average`, where the mean and most cases point opposite ways.
pub fn skew(comparison: &Comparison, metric: &Metric) -> Option<String> {
    let gain = comparison.gain?;
    let share = comparison.dissent()? * 100 / comparison.cases;
    Some(format!(
        "{} on {share}% of cases, {} on average",
        metric.word(gain < 0.0),
        gain_in_words(gain, comparison, metric)
    ))
}

/// As in `23:0:177`.
pub fn won_tied_lost(comparison: &Comparison) -> String {
    [comparison.won, comparison.tied, comparison.lost].map(count).join(":")
}

/// The number of cases, with the caution that a small one deserves.
pub fn cases(comparison: &Comparison) -> String {
    count(comparison.cases) + &caution(comparison)
}

/// As [`cases`], as in `12 cases (few cases)`.
pub fn counted_cases(comparison: &Comparison) -> String {
    counted(comparison.cases, "case") + &caution(comparison)
}

pub fn caution(comparison: &Comparison) -> String {
    if comparison.has_few_cases() { " (few cases)".into() } else { String::new() }
}

/// As in `all maps`, which also says so if the figures over them still lack some.
pub fn scope_title(scope: Scope, manifest: &Manifest, summary: &Summary) -> String {
    let maps = manifest.maps.len();
    match summary.coverage {
        _ if scope != Scope::AllMaps => scope.title(manifest),
        coverage if coverage.begun < maps => {
            scope.title(manifest).replacen("all", &format!("only {} of {maps}", coverage.begun), 1)
        }
        coverage if coverage.complete < maps => {
            format!("{}, {} of {maps} complete", scope.title(manifest), coverage.complete)
        }
        _ => scope.title(manifest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Pair;

    const TIME: &Metric = &Metric::TIME;

    fn compared(pairs: &[(f64, f64)]) -> Comparison {
        let pairs: Vec<_> = pairs.iter().map(|&(baseline, contender)| Pair { baseline, contender }).collect();
        Comparison::of(&pairs, TIME.better)
    }

    #[test]
    fn a_large_difference_in_time_is_a_factor_and_nothing_else() {
        assert_eq!(difference(&compared(&[(10.0, 592.4); 9]), TIME), "59x slower");
        assert_eq!(difference(&compared(&[(120.0, 10.0); 9]), TIME), "12x faster");
        assert_eq!(difference(&compared(&[(10.0, 9.0); 9]), TIME), "+10.0%");
        assert_eq!(in_words(&compared(&[(10.0, 11.0); 9]), TIME), "10.0% slower");
    }

    #[test]
    fn an_interval_is_in_the_terms_of_its_figure_and_shows_which_side_of_zero_it_ends_on() {
        let read = |gain, low, high| {
            let mut comparison = compared(&[(1.0, 1.0)]);
            comparison.gain = Some(gain);
            comparison.joint = Some(Interval { low, high });
            interval(&comparison, TIME)
        };
        assert_eq!(read(-180.0, -340.0, -30.0), "1.3x to 4.4x slower");
        assert_eq!(read(50.0, 20.0 / 1.2, 75.0), "1.2x to 4.0x faster");
        assert_eq!(read(-70.0, -200.0, 50.0), "2.0x faster to 3.0x slower");
        assert_eq!(read(-70.0, -200.0, 0.0), "0% to 3.0x slower");
        assert_eq!(read(-40.0, -900.0, -0.001), "10x slower to -0.0010%");
    }

    #[test]
    fn noise_ties_and_a_zero_baseline_each_read_as_what_they_are() {
        let read = |pairs: &[(f64, f64)]| difference(&compared(pairs), &Metric::count("turns"));
        assert_eq!(read(&[(10.0, 12.0), (10.0, 7.0)]), "~ +5.0%");
        assert_eq!([read(&[(3.0, 3.0)]), read(&[(0.0, 2.0); 9]), read(&[])], ["same", "-2.00", NONE]);
    }

    #[test]
    fn a_mean_that_goes_against_most_cases_is_said_in_words() {
        let length = &Metric::real("length").in_unit(crate::model::metric::Unit::MapUnits);
        let skewed = compared(&[[(100.0, 99.0); 7].as_slice(), &[(100.0, 122.3); 3]].concat());
        assert_eq!(skew(&skewed, length).unwrap(), "shorter on 70% of cases, 6.0% longer on average");
        assert_eq!(skew(&compared(&[(100.0, 99.0); 7]), length), None);
    }
}
