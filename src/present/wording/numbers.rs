//! Formats counts, amounts and percentages.

use crate::model::metric::Metric;

/// The text for a figure that does not exist.
pub const NONE: &str = "-";

/// For example `12,345`.
pub fn count(number: usize) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// For example `1 case` or `2 cases`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// For example `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// For example `2:05` or `1:02:05`.
pub fn clock(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        short @ ..3600 => format!("{}:{:02}", short / 60, short % 60),
        long => format!("{}:{:02}:{:02}", long / 3600, long / 60 % 60, long % 60),
    }
}

/// For example `grid length`.
pub fn metric_name(metric: &Metric) -> String {
    metric.name.replace('_', " ")
}

/// A number with at least 2 significant digits, such as `1235`, `12.35` or `4.00e-7`.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 | 0.1..1000.0 => format!("{value:.2}"),
        ..0.001 => format!("{value:.2e}"),
        ..0.1 => format!("{value:.4}"),
        _ => format!("{value:.0}"),
    }
}

/// A mean or a single value, with its unit if it has one.
pub fn quantity(value: Option<f64>, metric: &Metric) -> String {
    let Some(value) = value else { return NONE.into() };
    let Some(units) = metric.unit.of_resource() else { return number(value) };
    let (unit, size) = units.fitting(value);
    format!(
        "{:.*} {unit}",
        usize::from(value < 100.0 * size) + usize::from(value < 10.0 * size),
        value / size
    )
}

/// A variant's mean on one case, or `failed` if it solved no repeat.
pub fn quantity_or_failed(mean: Option<f64>, metric: &Metric) -> String {
    if mean.is_some() { quantity(mean, metric) } else { "failed".into() }
}

/// A percentage with its sign. It has enough decimals that a small difference does not look like 0.
pub fn percent(value: f64) -> String {
    match value.abs() {
        0.0 => "0%".into(),
        ..0.005 => format!("{value:+.4}%"),
        ..0.995 | 99.5..99.995 => format!("{value:+.2}%"),
        ..99.5 => format!("{value:+.1}%"),
        _ => format!("{value:+.0}%"),
    }
}

pub fn probability(p: Option<f64>) -> String {
    match p {
        None => NONE.into(),
        Some(..0.001) => "<0.001".into(),
        Some(p) => format!("{p:.3}"),
    }
}

pub fn ratio(ratio: Option<f64>) -> String {
    ratio.map_or(NONE.into(), |ratio| format!("{ratio:.*}", if ratio < 10.0 { 4 } else { 1 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_given_units() {
        assert_eq!([count(0), count(1234567), clock(3725.0)], ["0", "1,234,567", "1:02:05"]);
        assert_eq!(
            [950.0, 2500.0, 3.21e7].map(|ns| quantity(Some(ns), &Metric::TIME)),
            ["950 ns", "2.50 us", "32.1 ms"]
        );
        assert_eq!(
            [1234.56, 12.346, 0.0123, 4e-7, 0.0].map(number),
            ["1235", "12.35", "0.0123", "4.00e-7", "0.00"]
        );
    }
}
