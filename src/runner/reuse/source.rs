//! An earlier run whose trials may be reused, and how its maps, cases and variants match those of a new run.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::input::printable;
use crate::kinds::Kind;
use crate::model::setting::first_difference;
use crate::model::trial::Variant;
use crate::results::{Cases, Flaw, Manifest, MapInfo, Origin, Run, TimingSession, Writer};

pub struct SourceRun {
    /// The folder's path, for messages.
    pub name: String,
    pub run: Run,
    /// The run's cases, or the reason why none of its trials can be trusted.
    cases: Result<Cases, String>,
}

impl SourceRun {
    pub fn open(root: &Path) -> Result<Self> {
        let name = printable(&root.to_string_lossy());
        let read = || {
            let run = Run::open(root)?;
            if let Some(problem) = integrity_problem(&run) {
                return Ok((run, Err(problem)));
            }
            run.index_details()?;
            let cases = Cases::read(&run.folder, &run.manifest)?;
            anyhow::Ok((run, Ok(cases)))
        };
        let (run, cases) = read().with_context(|| format!("cannot reuse {name}"))?;
        Ok(Self { name, run, cases })
    }

    /// This run's cases, or the reason why none of its trials can be reused in the run of `manifest`.
    pub fn cases_for(&self, kind: &dyn Kind, manifest: &Manifest) -> Result<&Cases, String> {
        let own = &self.run.manifest;
        let cases = self.cases.as_ref()?;
        let settings = kind.resolve_settings(own.settings.clone()).unwrap_or_else(|_| own.settings.clone());
        if own.kind != manifest.kind {
            Err(format!("its kind is {}", own.kind))
        } else if own.seed != manifest.seed {
            Err(format!("its seed is {}", own.seed))
        } else if let Some(key) = first_difference(&settings, &manifest.settings) {
            Err(format!("its `{}` differs", printable(key)))
        } else if own.case_columns != manifest.case_columns {
            Err("its case columns differ from those of the new run".into())
        } else {
            Ok(cases)
        }
    }

    /// The indices of this run's maps that have the same content as `map`. An instance may be in any group.
    pub fn same_maps(&self, map: &MapInfo) -> impl Iterator<Item = usize> {
        let own = &self.run.manifest.maps;
        (0..own.len())
            .filter(move |&index| !self.run.manifest.terms.has_maps() || own[index].sha256 == map.sha256)
    }

    /// The indices of this run's variants, grouped by their [setting](Variant::canonical_key). A parameter that was
    /// added after the run counts as having its default value.
    pub fn variants_by_setting(&self, kind: &dyn Kind) -> HashMap<String, Vec<usize>> {
        let mut by_setting = HashMap::<_, Vec<_>>::new();
        for (index, variant) in self.run.manifest.variants.iter().enumerate() {
            if let Ok(params) = kind.resolve_params(&variant.planner, variant.params.clone(), Path::new("")) {
                by_setting
                    .entry(Variant { params, ..variant.clone() }.canonical_key())
                    .or_default()
                    .push(index);
            }
        }
        by_setting
    }

    /// Describes who timed the trials of one session, with map and variant indices converted to those of
    /// `manifest`.
    pub fn origin(&self, session: TimingSession, kind: &dyn Kind, manifest: &Manifest) -> Origin {
        let same_maps: Vec<_> = manifest
            .maps
            .iter()
            .enumerate()
            .filter_map(|(map, info)| Some((map, self.same_maps(info).next()?)))
            .collect();
        let by_setting = self.variants_by_setting(kind);
        let same_variants: Vec<_> = (0..)
            .zip(&manifest.variants)
            .filter_map(|(variant, target_variant)| {
                Some((variant, by_setting.get(&target_variant.canonical_key())?[0]))
            })
            .collect();
        let renumbered = |writer: &Writer| writer.renumbered(&same_maps, &same_variants);
        let writers = self.run.writers().iter().filter(|writer| writer.session() == session);
        Origin {
            folder: self.name.clone(),
            writers: writers.flat_map(Writer::timing_writers).map(renumbered).collect(),
        }
    }
}

/// Why a run's trials cannot be trusted: a file of measurements has been edited or deleted. `None` if they
/// can.
fn integrity_problem(run: &Run) -> Option<String> {
    let edited = run.flaws().into_iter().find_map(|flaw| match flaw {
        Flaw::SourceEdited(name) => Some(format!("its {name} has been edited since the run finished")),
        _ => None,
    });
    edited.or_else(|| run.deleted_source().map(|name| format!("its {name} is missing")))
}
