//! Converts between candidates, which have parameter values, and the points in the unit cube that the
//! optimizer uses.

use std::path::Path;

use anyhow::Result;

use super::optimizer::{Axis, UnitPoint};
use super::{Candidate, TuningRun};
use crate::kinds::Kind;
use crate::model::setting;
use crate::model::trial::Variant;
use crate::model::tuning::Parameter;
use crate::results::Manifest;

/// The tuned parameters of each contender, followed by one empty space for each contender. The empty space
/// holds the contender's untuned settings if they lie outside the tuned ranges.
pub struct SearchSpaces(Vec<Vec<Parameter>>);

impl SearchSpaces {
    pub fn of(run: &TuningRun) -> Self {
        let contenders = 1..run.manifest.variants.len();
        let tuned =
            contenders.clone().map(|contender| run.tuning.parameters_of(contender).cloned().collect());
        Self(tuned.chain(contenders.map(|_| Vec::new())).collect())
    }

    pub fn axes(&self) -> Vec<Vec<Axis>> {
        let axis = |Parameter { domain, .. }: &Parameter| {
            if domain.is_ordered() { Axis::Ordered } else { Axis::Categorical(domain.landmarks().len()) }
        };
        self.0.iter().map(|parameters| parameters.iter().map(axis).collect()).collect()
    }

    pub fn point_of(&self, candidate: &Candidate, manifest: &Manifest) -> UnitPoint {
        let space = candidate.contender - 1;
        let coordinate =
            |Parameter { key, domain, .. }: &Parameter| domain.share_of(candidate.value(key, manifest)?);
        match self.0[space].iter().map(coordinate).collect() {
            Some(coordinates) => UnitPoint { space, coordinates },
            None => UnitPoint { space: space + self.0.len() / 2, coordinates: Vec::new() },
        }
    }

    pub fn candidate_at(&self, point: &UnitPoint) -> Candidate {
        let value = |(Parameter { key, domain, .. }, &coordinate): (&Parameter, &f64)| {
            (key.clone(), domain.value_at(coordinate))
        };
        Candidate::new(
            point.space + 1,
            self.0[point.space].iter().zip(&point.coordinates).map(value).collect(),
        )
    }
}

/// The variant that runs a candidate's settings. Fails if the planner rejects that combination of values.
pub fn variant_of(
    candidate: &Candidate,
    label: String,
    kind: &dyn Kind,
    manifest: &Manifest,
) -> Result<Variant> {
    let mut variant = Variant { name: label.clone(), label, ..candidate.untuned(manifest).clone() };
    for (key, value) in &candidate.values {
        setting::put(&mut variant.params, key, value.clone());
    }
    variant.params = kind.resolve_params(&variant.planner, variant.params, Path::new(""))?;
    Ok(variant)
}
