//! Converts between candidates, which have parameter values, and the points in the unit cube that the
//! optimizer uses.

use anyhow::{Context, Result};

use super::optimizer::{Axis, UnitPoint};
use super::{Candidate, TuningRun};
use crate::experiment::candidate_params;
use crate::input::Settings;
use crate::kinds::Kind;
use crate::model::trial::Variant;
use crate::model::tuning::{Parameter, inactive_keys};
use crate::results::Manifest;

/// The coordinate of an inactive parameter. With one fixed value, that parameter makes no two points differ.
const INACTIVE: f64 = 0.5;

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
            if domain.is_ordered() {
                Axis::Ordered
            } else {
                Axis::Categorical(domain.ends_or_choices().len())
            }
        };
        self.0.iter().map(|parameters| parameters.iter().map(axis).collect()).collect()
    }

    pub fn point_of(&self, candidate: &Candidate, manifest: &Manifest) -> UnitPoint {
        let space = candidate.contender - 1;
        let inactive = inactive_keys(self.0[space].iter(), |key| candidate.value(key, manifest));
        let coordinate = |Parameter { key, domain, .. }: &Parameter| {
            if inactive.contains(&key.as_str()) {
                return Some(INACTIVE);
            }
            domain.to_unit_interval(candidate.value(key, manifest)?)
        };
        match self.0[space].iter().map(coordinate).collect() {
            Some(coordinates) => UnitPoint { space, coordinates },
            None => UnitPoint { space: space + self.0.len() / 2, coordinates: Vec::new() },
        }
    }

    pub fn candidate_at(&self, point: &UnitPoint) -> Candidate {
        let value = |(Parameter { key, domain, .. }, &coordinate): (&Parameter, &f64)| {
            (key.clone(), domain.value_at(coordinate))
        };
        let parameters = &self.0[point.space];
        let mut values: Settings = parameters.iter().zip(&point.coordinates).map(value).collect();
        for key in inactive_keys(parameters.iter(), |key| values.get(key)) {
            values.shift_remove(key);
        }
        Candidate::new(point.space + 1, values)
    }

    /// The point with its inactive parameters at their fixed coordinate. `None` if its settings break a rule.
    pub fn constrain(&self, mut point: UnitPoint, kind: &dyn Kind, manifest: &Manifest) -> Option<UnitPoint> {
        let candidate = self.candidate_at(&point);
        variant_of(&candidate, String::new(), kind, manifest).ok()?;
        for (parameter, coordinate) in self.0[point.space].iter().zip(&mut point.coordinates) {
            if !candidate.values.contains_key(&parameter.key) {
                *coordinate = INACTIVE;
            }
        }
        Some(point)
    }
}

/// The variant that runs a candidate's settings. Fails if they break a rule under `require`, or one of the planner's.
pub fn variant_of(
    candidate: &Candidate,
    label: String,
    kind: &dyn Kind,
    manifest: &Manifest,
) -> Result<Variant> {
    let tuning = manifest.tuning.as_ref().context("the run is not a tuning")?;
    let params = candidate_params(kind, tuning, &manifest.variants, candidate.contender, &candidate.values)?;
    Ok(Variant { name: label.clone(), label, params, ..candidate.untuned(manifest).clone() })
}
