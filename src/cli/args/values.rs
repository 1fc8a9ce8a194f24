//! Parsers for the values of flags. Each error says what to write instead.

use crate::model::trial::MAX_TRIALS;

pub fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    pair.map(|(key, value)| (key.trim().into(), value.into()))
        .ok_or("write KEY=VALUE, as in contenders.ea.population=80")
}

pub fn parse_limit(text: &str) -> Result<(String, String), &'static str> {
    parse_assignment(text).map_err(|_| "write KEY=VALUE, as in time=5x")
}

pub fn parse_case_count(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().filter(|count| (1..=MAX_TRIALS).contains(count));
    count.ok_or("write a whole number from 1 to the limit of 50 million trials")
}

pub fn parse_non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("write a number that is not negative, as in 0.5")
}

pub fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    parse_non_negative(text.strip_suffix('%').unwrap_or(text))
}
