//! Formats differences and verdicts, in the same way for every front end.

use super::numbers::{NONE, count, counted, number, percent};
use crate::analysis::{Scope, Summary};
use crate::model::metric::Metric;
use crate::results::Manifest;
use crate::stats::{Comparison, Interval, Verdict};

/// A difference in time as a multiple, such as `3.1x`. `None` for any other metric.
fn multiple(diff_pct: f64, metric: &Metric) -> Option<String> {
    let ratio = 1.0 - diff_pct / 100.0;
    let times = ratio.max(ratio.recip());
    let decimals = usize::from(times < 9.95) + usize::from(times < 1.05);
    (metric.is_time() && ratio > 0.0 && ratio != 1.0).then(|| format!("{times:.decimals$}x"))
}

/// Whether `metric` is a time and the two sides differ by 1.5x or more, which is hard to picture as a percentage.
fn needs_multiple(diff_pct: f64, metric: &Metric) -> bool {
    metric.is_time() && (diff_pct <= -50.0 || diff_pct >= 100.0 / 3.0)
}

/// The size of a difference without its direction: `8.1%` or `3.1x`.
fn size(diff_pct: f64, metric: &Metric) -> String {
    let multiple = multiple(diff_pct, metric).filter(|_| needs_multiple(diff_pct, metric));
    multiple.unwrap_or_else(|| percent(diff_pct.abs()).replace('+', ""))
}

/// A percentage difference, as in `8.1% longer` or `3.1x slower`.
pub fn change(diff_pct: f64, metric: &Metric) -> String {
    with_direction(size(diff_pct, metric), diff_pct, metric)
}

/// The same as [`change`] for a narrow space, with a sign in place of the word: `-8.1%`.
pub fn signed_change(diff_pct: f64, metric: &Metric) -> String {
    if needs_multiple(diff_pct, metric) { change(diff_pct, metric) } else { percent(diff_pct) }
}

fn with_direction(size: String, gain: f64, metric: &Metric) -> String {
    if gain == 0.0 { size } else { format!("{size} {}", metric.word(gain > 0.0)) }
}

/// The contender's gain, such as `8.1% longer`. A `~` marks one that is not significant.
pub fn difference(comparison: &Comparison, metric: &Metric) -> String {
    marked(comparison, |gain| gain_in_words(gain, comparison.is_relative(), metric))
}

/// The same as [`difference`] for a narrow space, with a sign in place of the word.
pub fn signed_difference(comparison: &Comparison, metric: &Metric) -> String {
    marked(comparison, |gain| {
        if comparison.is_relative() {
            signed_change(gain, metric)
        } else {
            format!("{}{}", if gain > 0.0 { "+" } else { "" }, number(gain))
        }
    })
}

/// A gain that is a percentage or, against a baseline of 0, is in the metric's own unit.
pub(super) fn gain_in_words(gain: f64, is_relative: bool, metric: &Metric) -> String {
    if is_relative { change(gain, metric) } else { with_direction(number(gain.abs()), gain, metric) }
}

fn marked(comparison: &Comparison, figure: impl FnOnce(f64) -> String) -> String {
    let Some(gain) = comparison.gain else { return NONE.into() };
    match comparison.verdict() {
        Verdict::Equal => "same".into(),
        Verdict::Noise => format!("~ {}", figure(gain)),
        _ => figure(gain),
    }
}

/// The joint interval, such as `3.1% to 5.2% longer`. Only the joint interval may be shown beside a verdict.
pub fn interval(comparison: &Comparison, metric: &Metric) -> String {
    let joint = comparison.joint.filter(|joint| joint.low != 0.0 || joint.high != 0.0);
    joint.map_or(NONE.into(), |joint| range(joint, comparison, metric))
}

/// A range of gains around that of `comparison`, and in the same form: percentages, or multiples for time.
pub fn range(Interval { low, high }: Interval, comparison: &Comparison, metric: &Metric) -> String {
    let gain = comparison.gain.unwrap_or_default();
    let size = |end: f64| {
        if !comparison.is_relative() {
            return number(end.abs());
        }
        multiple(end, metric).filter(|_| needs_multiple(gain, metric)).unwrap_or_else(|| size(end, metric))
    };
    let (near, far) = if gain > 0.0 { (low, high) } else { (high, low) };
    let start =
        if near * far < 0.0 || far == 0.0 { with_direction(size(near), near, metric) } else { size(near) };
    format!("{start} to {}", with_direction(size(far), far, metric))
}

/// Words for a mean that points the opposite way from most cases, such as `shorter on 70% of cases, 6.0% longer on
/// average`. `None` if the two agree.
pub fn skew(comparison: &Comparison, metric: &Metric) -> Option<String> {
    let gain = comparison.gain?;
    let share = comparison.opposing_majority()? * 100 / comparison.cases;
    Some(format!(
        "{} on {share}% of cases, {} on average",
        metric.word(gain < 0.0),
        gain_in_words(gain, comparison.is_relative(), metric)
    ))
}

/// For example `23:0:177`.
pub fn won_tied_lost(comparison: &Comparison) -> String {
    [comparison.won, comparison.tied, comparison.lost].map(count).join(":")
}

/// The number of cases, with a caution if it is small.
pub fn cases(comparison: &Comparison) -> String {
    count(comparison.cases) + &caution(comparison)
}

/// The same as [`cases`], with the noun: `12 cases (few cases)`.
pub fn counted_cases(comparison: &Comparison) -> String {
    counted(comparison.cases, "case") + &caution(comparison)
}

/// The text ` (few cases)` if the comparison has few cases, and otherwise nothing.
pub fn caution(comparison: &Comparison) -> String {
    if comparison.has_few_cases() { " (few cases)".into() } else { String::new() }
}

/// The name of a scope, such as `all maps`. While a run lacks some maps, the name says how many it has.
pub fn scope_title(scope: Scope, manifest: &Manifest, summary: &Summary) -> String {
    let maps = manifest.maps.len();
    if let Some(started) = maps_started(scope, manifest, summary) {
        started
    } else if scope == Scope::AllMaps && summary.coverage.complete < maps {
        format!("{}, {} of {maps} complete", scope.title(manifest), summary.coverage.complete)
    } else {
        scope.title(manifest)
    }
}

/// For example `1 of 4 maps started`. `None` unless `scope` is all maps and some of them have no trial yet.
pub(super) fn maps_started(scope: Scope, manifest: &Manifest, summary: &Summary) -> Option<String> {
    let (started, maps) = (summary.coverage.started, manifest.maps.len());
    let stand_ins = if manifest.maps.iter().any(|map| map.stand_in) { ", with stand-ins" } else { "" };
    (scope == Scope::AllMaps && started < maps)
        .then(|| manifest.terms.reword(&format!("{started} of {maps} maps started{stand_ins}")))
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
        assert_eq!(difference(&compared(&[(10.0, 9.0); 9]), TIME), "10.0% faster");
        assert_eq!(signed_difference(&compared(&[(10.0, 11.0); 9]), TIME), "-10.0%");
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
        assert_eq!(read(-40.0, -900.0, -0.001), "0.0010% to 10x slower");
    }

    #[test]
    fn noise_ties_and_a_zero_baseline_each_read_as_what_they_are() {
        let read = |pairs: &[(f64, f64)]| difference(&compared(pairs), &Metric::count("turns"));
        assert_eq!(read(&[(10.0, 12.0), (10.0, 7.0)]), "~ 5.0% lower");
        assert_eq!([read(&[(3.0, 3.0)]), read(&[(0.0, 2.0); 9]), read(&[])], ["same", "2.00 higher", NONE]);
    }

    #[test]
    fn a_mean_that_goes_against_most_cases_is_said_in_words() {
        let length = &Metric::real("length").in_unit(crate::model::metric::Unit::MapUnits);
        let skewed = compared(&[[(100.0, 99.0); 7].as_slice(), &[(100.0, 122.3); 3]].concat());
        assert_eq!(skew(&skewed, length).unwrap(), "shorter on 70% of cases, 6.0% longer on average");
        assert_eq!(skew(&compared(&[(100.0, 99.0); 7]), length), None);
    }
}
