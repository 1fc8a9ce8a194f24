//! The settings with which a tuning's candidate runs, and the check that a tuning has any candidates.

use std::path::Path;

use rand::RngExt;

use super::requirements;
use crate::algorithms::random;
use crate::input::{SettingError, Settings};
use crate::kinds::Kind;
use crate::model::setting;
use crate::model::trial::Variant;
use crate::model::tuning::{Parameter, Tuning, inactive_keys};

/// A tuning is refused if none of this many random settings keeps the rules.
const SAMPLE_SIZE: usize = 5000;

/// All the parameters of the variant at index `contender`, once it is given the tuned `values`. An inactive
/// parameter is left out, so it has the planner's default or no value.
///
/// Fails if the settings break a rule under `require`, or one of the planner's own.
pub fn candidate_params(
    kind: &dyn Kind,
    tuning: &Tuning,
    variants: &[Variant],
    contender: usize,
    values: &Settings,
) -> Result<Settings, SettingError> {
    let untuned = &variants[contender];
    let mut params = untuned.params.clone();
    for (key, value) in values {
        setting::put(&mut params, key, value.clone());
    }
    let inactive = inactive_keys(tuning.parameters_of(contender), |key| setting::get(&params, key));
    for key in &inactive {
        setting::remove(&mut params, key);
    }
    requirements::check(tuning.requirements_of(contender), &params, &inactive)?;
    kind.resolve_params(&untuned.planner, params, Path::new(""))
}

/// Fails if the rules leave a contender next to nothing of its ranges.
pub fn check_some_are_allowed(
    kind: &dyn Kind,
    tuning: &Tuning,
    variants: &[Variant],
    contender: usize,
) -> Result<(), SettingError> {
    let rng = &mut random::seeded(0);
    let mut try_random_values = || {
        let draw = |Parameter { key, domain, .. }: &Parameter| (key.clone(), domain.value_at(rng.random()));
        candidate_params(
            kind,
            tuning,
            variants,
            contender,
            &tuning.parameters_of(contender).map(draw).collect(),
        )
    };
    let Err(example) = try_random_values() else { return Ok(()) };
    if (1..SAMPLE_SIZE).any(|_| try_random_values().is_ok()) {
        return Ok(());
    }
    let advice = "none of 5,000 random settings from these ranges keeps the rules, so change the ranges";
    Err(SettingError::at("tune", format!("{advice}; for example, {}", example.message)))
}
