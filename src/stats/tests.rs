//! The expected values were worked out with SciPy 1.17: `wilcoxon`, `gmean` and `bootstrap`.

use super::*;

fn from_differences(differences: &[f64]) -> Vec<Pair> {
    differences.iter().map(|difference| Pair { baseline: 10.1, contender: 10.1 + difference }).collect()
}

/// Many ties, some zeros, and a contender that is a little worse.
fn patterned(count: u64) -> Vec<Pair> {
    let pair = |i: u64| {
        let baseline = (100 + i * 37 % 61) as f64;
        Pair { baseline, contender: baseline + ((i * i * 7 + 3 * i) % 23) as f64 - 9.0 }
    };
    (0..count).map(pair).collect()
}

fn full(pairs: &[Pair]) -> Comparison {
    Comparison::of(pairs, Better::Lower, Rigour::Full)
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, tolerance: f64) {
    assert!((found.unwrap() - expected).abs() <= tolerance, "{found:?} is not {expected}");
}

#[test]
fn few_cases_get_the_exact_p_value_even_with_ties_and_zeros() {
    let plain = from_differences(&[1.5, -0.5, 2.25, 3.0, -1.0, 4.5, 0.75, 5.0, -2.0, 6.5]);
    assert_eq!(full(&plain).p_value, Some(0.064453125));
    let tied = from_differences(&[1.0, 1.0, -1.0, 0.0, 2.0, 2.0, 0.0, 3.0, -2.0, 4.0, 4.0, 1.0]);
    assert_eq!(full(&tied).p_value, Some(0.060546875));
    assert_eq!(full(&from_differences(&[0.0; 70])).p_value, Some(1.0));
}

#[test]
fn many_cases_agree_with_scipy() {
    let comparison = full(&patterned(200));
    assert_near(comparison.p_value, 0.09181960917609869, 1e-12);
    assert_near(comparison.geo_ratio, 1.006885772357736, 1e-12);
    assert_near(comparison.diff_pct, -0.7785100396963041, 1e-12);
}

#[test]
fn intervals_agree_with_scipy_whether_drawn_by_case_by_group_or_estimated() {
    for (count, low, high) in [(200, -1.4709, -0.0973), (9000, -0.8726, -0.6654)] {
        for rigour in [Rigour::Full, Rigour::Estimate] {
            let interval = Comparison::of(&patterned(count), Better::Lower, rigour).interval;
            assert_near(interval.map(|ends| ends.0), low, (high - low) * 0.06);
            assert_near(interval.map(|ends| ends.1), high, (high - low) * 0.06);
        }
    }
}

#[test]
fn holm_scales_each_p_value_by_its_rank_and_keeps_their_order() {
    let mut family =
        [0.04, 0.01, 0.03, 0.5].map(|p| Comparison { p_value: Some(p), ..Comparison::default() });
    correct(&mut family);
    assert_eq!(family.map(|comparison| comparison.p_holm.unwrap()), [0.09, 0.04, 0.09, 0.5]);
}

#[test]
fn positive_means_the_contender_is_better_either_way() {
    let pair = Pair { baseline: 10.0, contender: 11.0 };
    assert_eq!((percent(pair, Better::Lower), percent(pair, Better::Higher)), (Some(-10.0), Some(10.0)));
}

#[test]
fn a_baseline_of_zero_has_no_percentage_but_can_still_be_beaten() {
    let mut comparison =
        Comparison::of(&[Pair { baseline: 0.0, contender: 2.0 }; 9], Better::Higher, Rigour::Full);
    correct([&mut comparison]);
    assert_eq!((comparison.diff_pct, comparison.interval), (None, None));
    assert_eq!(
        (comparison.lead(Better::Higher), comparison.verdict(Better::Higher)),
        (Some(2.0), Verdict::Better)
    );
}

#[test]
fn a_win_needs_both_the_interval_and_the_test() {
    let verdict = |pairs: &[Pair]| {
        let mut comparison = full(pairs);
        correct([&mut comparison]);
        comparison.verdict(Better::Lower)
    };
    assert_eq!(verdict(&patterned(200)), Verdict::Noise);
    assert_eq!(verdict(&patterned(9000)), Verdict::Worse);
    assert_eq!(verdict(&from_differences(&[-1.0; 5])), Verdict::Noise);
    assert_eq!(verdict(&from_differences(&[-1.0; 6])), Verdict::Better);
    assert_eq!(verdict(&from_differences(&[0.0; 6])), Verdict::Equal);
    assert_eq!(verdict(&[]), Verdict::Unknown);
}
