//! Which trial of which earlier run stands for each trial of a new one.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use super::source::SourceRun;
use crate::model::trial::{Status, Variant};
use crate::results::Record;
use crate::runner::TrialContext;

/// A trial of an earlier run.
#[derive(Clone, Copy)]
pub struct ReusedTrial {
    pub source: usize,
    pub number: usize,
}

pub struct Plan<'a> {
    pub target: &'a TrialContext,
    pub sources: &'a [SourceRun],
    /// By trial.
    reused_trials: Vec<Option<ReusedTrial>>,
    pub warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    /// For the trials whose numbers `is_wanted` accepts.
    pub fn new(
        target: &'a TrialContext,
        sources: &'a [SourceRun],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let mut plan =
            Self { target, sources, reused_trials: vec![None; target.layout.total()], warnings: Vec::new() };
        for (source, earlier) in sources.iter().enumerate() {
            if let Err(why) = plan.borrow_from(source, &is_wanted) {
                plan.warnings.push(format!("nothing is reused from {}: {why}", earlier.name));
            }
        }
        plan
    }

    /// Fails, with the reason, if the two runs have no trial in common.
    fn borrow_from(&mut self, source: usize, is_wanted: impl Fn(usize) -> bool) -> Result<(), String> {
        let (target, earlier) = (self.target, &self.sources[source]);
        let cases = same_cases(target, earlier)?;
        let variants = self.same_variants(earlier)?;

        let trials = &earlier.run.trials;
        for ((map, case), (its_map, its_case)) in cases {
            for &(variant, its_variant) in &variants {
                let its_numbers = earlier.run.layout.repeats(its_map, its_case, its_variant);
                for (number, its_number) in target.layout.repeats(map, case, variant).zip(its_numbers) {
                    let is_whole = trials.status(its_number).is_some_and(|status| status != Status::Error)
                        && trials.times(its_number).is_some()
                        && (!target.traces(variant) || trials.trace(its_number).is_some());
                    if is_whole && is_wanted(number) {
                        self.reused_trials[number].get_or_insert(ReusedTrial { source, number: its_number });
                    }
                }
            }
        }
        Ok(())
    }

    /// Each as its place in the target and in the earlier run.
    fn same_variants(&mut self, earlier: &SourceRun) -> Result<Vec<(usize, usize)>, String> {
        let by_setting = earlier.variants_by_setting(self.target.kind);
        let its_variants = &earlier.run.manifest.variants;
        let mut pairs = Vec::new();
        let mut refused = BTreeMap::<&str, Vec<&str>>::new();
        for (variant, own) in self.target.manifest.variants.iter().enumerate() {
            let mut twins = by_setting.get(&own.setting()).cloned().unwrap_or_default();
            // Of several with one setting, each keeps its own times.
            twins.sort_by_key(|&twin| its_variants[twin].name != own.name);
            match twins.first().and_then(|&twin| self.objection(variant, &its_variants[twin], earlier)) {
                Some(why) => refused.entry(why).or_default().push(&own.name),
                None => pairs.extend(twins.into_iter().map(|twin| (variant, twin))),
            }
        }
        if pairs.is_empty() && refused.is_empty() {
            return Err("it has none of these planners with the same parameters".into());
        }

        for (why, names) in refused {
            let more = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
            self.warnings.push(format!("`{}`{more} cannot be reused from {}: {why}", names[0], earlier.name));
        }
        Ok(pairs)
    }

    /// Why `twin`, which has the same setting, cannot stand for a variant.
    fn objection(&self, variant: usize, twin: &Variant, earlier: &SourceRun) -> Option<&'static str> {
        let files = &self.target.manifest.variants[variant].files;
        if self.target.planners[variant].program.is_none() {
            (self.target.traces(variant) && !earlier.run.manifest.trace).then_some("that run has no traces")
        } else if !earlier.run.changed_files().is_empty() {
            Some("a program was changed during that run")
        } else if files.is_empty() {
            Some("the command names no file by which to tell that it is the same program")
        } else {
            (*files != twin.files).then_some("the program's files are not those that it recorded")
        }
    }

    /// Each with the number of the trial that it stands for.
    pub fn reused_trials(&self) -> impl Iterator<Item = (usize, ReusedTrial)> {
        self.reused_trials.iter().enumerate().filter_map(|(number, reused)| Some((number, (*reused)?)))
    }

    /// Has a variant run afresh.
    pub fn forget(&mut self, variant: usize) {
        let layout = &self.target.layout;
        for map in 0..layout.maps() {
            (0..layout.cases(map))
                .for_each(|case| self.reused_trials[layout.repeats(map, case, variant)].fill(None));
        }
    }

    /// A borrowed trial, as the target would have put it in a journal.
    pub fn record(&self, number: usize) -> Result<Record> {
        let reused = self.reused_trials[number].context("the trial is not reused")?;
        let run = &self.sources[reused.source].run;
        let id = self.target.layout.id(number);
        let reading = |name| Ok(run.trials.value(reused.number, run.manifest.metric_named(name)?));
        Ok(Record {
            id,
            status: run.trials.status(reused.number).context("the trial has not run")?,
            readings: self
                .target
                .manifest
                .metrics
                .iter()
                .map(|metric| reading(&metric.name))
                .collect::<Result<_>>()?,
            detail: run.detail(reused.number)?,
            error: String::new(),
            trace: run
                .trials
                .trace(reused.number)
                .filter(|_| self.target.traces(id.variant))
                .cloned()
                .unwrap_or_default(),
            times: run.trials.times(reused.number).context("the trial has no times")?,
        })
    }
}

/// A map, and a case's number there.
type Case = (usize, usize);

/// Each as it is in the target and in the earlier run.
fn same_cases(target: &TrialContext, earlier: &SourceRun) -> Result<Vec<(Case, Case)>, String> {
    let its_cases = earlier.cases_for(target.kind, &target.manifest)?;
    let mut pairs = Vec::new();
    for (map, info) in target.manifest.maps.iter().enumerate() {
        for its_map in earlier.maps_like(info) {
            let mut by_identity = HashMap::<Vec<u64>, Vec<usize>>::new();
            for case in 0..earlier.run.layout.cases(its_map) {
                by_identity.entry(its_cases.identity(its_map, case).collect()).or_default().push(case);
            }
            for case in 0..info.cases {
                let Some(twins) = by_identity.get(&Vec::from_iter(target.cases.identity(map, case))) else {
                    continue;
                };
                // A case that comes up twice keeps the times that it had under its own number.
                let twin = twins[twins.binary_search(&case).unwrap_or(0)];
                pairs.push(((map, case), (its_map, twin)));
            }
        }
    }
    if pairs.is_empty() { Err("it has none of these cases on the same maps".into()) } else { Ok(pairs) }
}
