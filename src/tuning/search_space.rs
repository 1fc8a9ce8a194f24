//! Between candidates, which have values, and the places by which the strategy knows them.

use std::path::Path;

use anyhow::Result;

use super::optimizer::{Axis, UnitPoint};
use super::{Candidate, TuningRun};
use crate::kinds::Kind;
use crate::model::setting;
use crate::model::trial::Variant;
use crate::model::tuning::Parameter;
use crate::results::Manifest;

/// By contender, its tuned parameters. Then comes an empty space for each, for untuned settings outside the ranges.
pub struct SearchSpaces(Vec<Vec<Parameter>>);

impl SearchSpaces {
    pub fn of(run: &TuningRun) -> Self {
        let contenders = 1..run.manifest.variants.len();
        let tuned =
            contenders.clone().map(|contender| run.tuning.parameters_of(contender).cloned().collect());
        Self(tuned.chain(contenders.map(|_| Vec::new())).collect())
    }

    pub fn axes(&self) -> Vec<Vec<Axis>> {
        let axis = |Parameter { domain, .. }: &Parameter| match domain.is_ordered() {
            true => Axis::Ordered,
            false => Axis::Choice(domain.landmarks().len()),
        };
        self.0.iter().map(|parameters| parameters.iter().map(axis).collect()).collect()
    }

    pub fn place_of(&self, candidate: &Candidate, manifest: &Manifest) -> UnitPoint {
        let space = candidate.contender - 1;
        let share =
            |Parameter { key, domain, .. }: &Parameter| domain.share_of(candidate.value(key, manifest)?);
        match self.0[space].iter().map(share).collect() {
            Some(at) => UnitPoint { space, at },
            None => UnitPoint { space: space + self.0.len() / 2, at: Vec::new() },
        }
    }

    pub fn candidate_at(&self, place: &UnitPoint) -> Candidate {
        let value = |(Parameter { key, domain, .. }, &share): (&Parameter, &f64)| {
            (key.clone(), domain.value_at(share))
        };
        Candidate::new(place.space + 1, self.0[place.space].iter().zip(&place.at).map(value).collect())
    }
}

/// Fails on values that the planner will not have together.
pub fn variant_of(
    candidate: &Candidate,
    label: String,
    kind: &dyn Kind,
    manifest: &Manifest,
) -> Result<Variant> {
    let mut variant = Variant { name: label.clone(), label, ..candidate.untuned(manifest).clone() };
    candidate.values.iter().for_each(|(key, value)| setting::put(&mut variant.params, key, value.clone()));
    variant.params = kind.settle_params(&variant.planner, variant.params, Path::new(""))?;
    Ok(variant)
}
