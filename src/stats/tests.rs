//! The expected values were worked out with SciPy 1.17: `wilcoxon`, `gmean`, `t`, `bootstrap` and `brentq`.

use rand::RngExt;

use super::*;
use crate::algorithms::random;
use crate::model::metric::Better;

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
    in_family(pairs, 1)
}

fn in_family(pairs: &[Pair], family: usize) -> Comparison {
    let sample = PairedSample::new(pairs.into(), Better::Lower);
    Comparison { typical: sample.typical_case(), ..sample.compare(family) }
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, tolerance: f64) {
    assert!((found.unwrap() - expected).abs() <= tolerance, "{found:?} is not {expected}");
}

#[test]
fn few_cases_get_the_exact_p_value_even_with_ties_and_zeros() {
    let plain = from_differences(&[1.5, -0.5, 2.25, 3.0, -1.0, 4.5, 0.75, 5.0, -2.0, 6.5]);
    assert_eq!(full(&plain).typical.unwrap().p_value, 0.064453125);
    let tied = from_differences(&[1.0, 1.0, -1.0, 0.0, 2.0, 2.0, 0.0, 3.0, -2.0, 4.0, 4.0, 1.0]);
    assert_eq!(full(&tied).typical.unwrap().p_value, 0.060546875);
    assert_eq!(full(&from_differences(&[0.0; 70])).typical.unwrap().p_value, 1.0);
}

#[test]
fn many_cases_agree_with_scipy() {
    let comparison = full(&patterned(200));
    assert_near(comparison.typical.map(|typical| typical.p_value), 0.09181960917609869, 1e-12);
    assert_near(comparison.typical.unwrap().geo_ratio, 1.006885772357736, 1e-12);
    assert_near(comparison.diff_pct(), -0.7785100396963041, 1e-12);
}

#[test]
fn quantiles_of_t_agree_with_scipy() {
    let known = [
        (0.05, 1, 12.706205),
        (0.05, 2, 4.302653),
        (0.05, 9, 2.262157),
        (0.001, 30, 3.645959),
        (0.05, 61, 1.999624),
        (5e-06, 99, 4.829126),
        (0.05, 1000000, 1.959966),
    ];
    for (risk, freedom, expected) in known {
        assert_near(Some(student::quantile(risk, freedom)), expected, expected * 1e-4);
    }
}

#[test]
fn with_many_cases_intervals_agree_with_a_bootstrap() {
    for (count, low, high) in [(200, -1.4709, -0.0973), (9000, -0.8726, -0.6654)] {
        let interval = full(&patterned(count)).interval;
        assert_near(interval.map(|interval| interval.low), low, (high - low) * 0.03);
        assert_near(interval.map(|interval| interval.high), high, (high - low) * 0.03);
    }
}

#[test]
fn holm_scales_each_p_value_by_its_rank_and_keeps_their_order() {
    let mut family = [0.04, 0.01, 0.03, 0.5].map(|p| TypicalCase { geo_ratio: None, p_value: p, p_holm: p });
    correct_by_holm(&mut family);
    assert_eq!(family.map(|typical| typical.p_holm), [0.09, 0.04, 0.09, 0.5]);
}

#[test]
fn positive_means_the_contender_is_better_either_way_and_below_zero_too() {
    let pair = Pair { baseline: 10.0, contender: 11.0 };
    assert_eq!((pair.percent(Better::Lower), pair.percent(Better::Higher)), (Some(-10.0), Some(10.0)));
    assert_eq!(Pair { baseline: -10.0, contender: -9.0 }.percent(Better::Higher), Some(10.0));
}

#[test]
fn a_baseline_of_zero_has_no_percentage_but_can_still_be_beaten() {
    let pairs = [1.0, 2.0, 3.0].repeat(3).into_iter().map(|contender| Pair { baseline: 0.0, contender });
    let comparison = Comparison::of(&pairs.collect::<Vec<_>>(), Better::Higher);
    assert_eq!(
        (comparison.diff_pct(), comparison.gain, comparison.verdict()),
        (None, Some(2.0), Verdict::Better)
    );
    let Interval { low, high } = comparison.joint.unwrap();
    assert!(1.0 < low && low < 1.5 && (low + high - 4.0).abs() < 1e-4, "{low} to {high}");
}

#[test]
fn a_handful_of_differences_among_ties_is_never_a_verdict() {
    let verdict = |differing: usize, cases: usize| {
        let differences: Vec<_> = (0..cases).map(|case| if case < differing { -1.0 } else { 0.0 }).collect();
        full(&from_differences(&differences)).verdict()
    };
    assert_eq!(
        [verdict(0, 0), verdict(0, 1), verdict(0, 100)],
        [Verdict::Unknown, Verdict::Equal, Verdict::Equal]
    );
    for differing in 1..=5 {
        assert_eq!(
            [verdict(differing, differing), verdict(differing, 100), verdict(differing, 9000)],
            [Verdict::Noise; 3]
        );
    }
    assert_eq!([verdict(6, 6), verdict(8, 100)], [Verdict::Better; 2]);
}

#[test]
fn a_verdict_follows_the_mean_even_when_most_cases_go_the_other_way() {
    let differences: Vec<_> = (0..200).map(|case| if case < 177 { 0.1 } else { -5.0 }).collect();
    let comparison = full(&from_differences(&differences));
    assert_eq!((comparison.won, comparison.tied, comparison.lost), (23, 0, 177));
    assert_eq!((comparison.verdict(), comparison.opposing_majority()), (Verdict::Better, Some(177)));
}

#[test]
fn a_large_factor_is_seen_on_ten_uneven_cases_in_a_large_family() {
    let times = [1.0, 1.2, 1.5, 2.0, 2.2, 2.5, 3.0, 4.0, 9.0, 30.0].into_iter().zip(0..);
    let pairs: Vec<_> = times
        .map(|(baseline, case)| Pair { baseline, contender: 400.0 + f64::from(case % 3) * 30.0 })
        .collect();
    assert_eq!(in_family(&pairs, 30).verdict(), Verdict::Worse);
}

#[test]
fn a_large_gain_is_seen_although_the_few_events_that_are_left_are_very_skewed() {
    let hits = |case: usize| Pair {
        baseline: f64::from(case.is_multiple_of(6)),
        contender: f64::from(case % 50 == 1),
    };
    assert_eq!(full(&(0..200).map(hits).collect::<Vec<_>>()).verdict(), Verdict::Better);
}

#[test]
fn intervals_are_finite_nested_and_round_the_gain_and_turn_with_the_metric() {
    for seed in 0..2000 {
        let rng = &mut random::seeded(seed);
        let sparsity = rng.random::<f64>();
        let cases = rng.random_range(2..40);
        let mut value =
            || if random::chance(rng, sparsity) { 0.0 } else { libm::exp(rng.random::<f64>() * 6.0) };
        let pairs: Vec<_> = (0..cases).map(|_| Pair { baseline: value(), contender: value() }).collect();

        let found = in_family(&pairs, 12);
        let Comparison { gain: Some(gain), interval: Some(own), joint: Some(joint), .. } = found else {
            panic!()
        };
        let ends = [f64::MIN, joint.low, own.low, gain, own.high, joint.high, f64::MAX];
        assert!(ends.is_sorted_by(|a, b| *a <= b + 1e-4), "{ends:?} of {pairs:?}");

        let is_significant = matches!(found.verdict(), Verdict::Better | Verdict::Worse);
        assert_eq!(PairedSample::new(pairs.clone(), Better::Lower).is_significant(12), is_significant);
        if found.is_relative() {
            assert!(joint.high <= 100.0, "a length cannot shrink by more than all of it");
        }

        let mirrored = Comparison::of(&pairs, Better::Higher).interval.unwrap();
        assert_eq!((mirrored.low, mirrored.high), (-own.high, -own.low));
    }
}

#[test]
fn drift_is_taken_out_of_the_gain_and_its_error_does_not_shrink_with_more_cases() {
    let pairs = [Pair { baseline: 100.0, contender: 110.0 }; 5000];
    let compared = |factor, error| {
        PairedSample { pairs: pairs.into(), better: Better::Lower, drift: Drift { factor, error } }.compare(1)
    };
    assert_eq!((compared(1.1, 0.0).mean, compared(1.1, 0.0).verdict()), (Some(110.0), Verdict::Equal));
    assert_eq!(
        [compared(1.0, 0.02).verdict(), compared(1.0, 0.06).verdict()],
        [Verdict::Worse, Verdict::Noise]
    );
}

#[test]
fn intervals_agree_with_an_independent_empirical_likelihood() {
    let mut pairs = patterned(40);
    pairs[7].contender *= 3.0;
    let found = in_family(&pairs, 12);
    for (interval, [low, high]) in [(found.interval, [-57.8767, 2.0403]), (found.joint, [-215.6380, 8.5011])]
    {
        assert_near(interval.map(|interval| interval.low), low, 2e-4);
        assert_near(interval.map(|interval| interval.high), high, 2e-4);
    }
}

#[test]
fn a_contender_that_never_wins_is_worse_however_its_losses_are_spread() {
    for seed in 0..500 {
        let rng = &mut random::seeded(seed);
        let losses = rng.random_range(6..40);
        let loss = |case| if case < losses { libm::exp(rng.random_range(-8.0..9.0)) } else { 0.0 };
        let found = in_family(&from_differences(&(0..100).map(loss).collect::<Vec<_>>()), 1000);
        assert_eq!(found.verdict(), Verdict::Worse, "{found:?}");
    }
}

#[test]
fn an_interval_does_not_depend_on_the_unit_of_the_values() {
    let scaled = |factor: f64| {
        let scale =
            |pair: Pair| Pair { baseline: pair.baseline * factor, contender: pair.contender * factor };
        let found = full(&patterned(100).into_iter().map(scale).collect::<Vec<_>>());
        (found.interval, found.won, found.lost, found.typical.map(|typical| (typical.p_value * 1e9).round()))
    };
    assert_eq!(scaled(2_f64.powi(-40)), scaled(1.0));
}

#[test]
fn drift_multiplies_so_even_a_large_error_cannot_hide_a_far_larger_loss() {
    let pairs = [Pair { baseline: 1.0, contender: 100.0 }; 50];
    let drift = Drift { factor: 1.0, error: 0.6 };
    let found = PairedSample { pairs: pairs.into(), better: Better::Lower, drift }.compare(1);
    // The ratio of 100 is uncertain by a factor of exp(1.96 * 0.6), which is 3.24.
    assert_near(found.joint.map(|joint| 1.0 - joint.high / 100.0), 30.85, 0.01);
    assert_near(found.joint.map(|joint| 1.0 - joint.low / 100.0), 324.13, 0.01);
}
