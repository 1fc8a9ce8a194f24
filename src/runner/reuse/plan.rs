//! Matches each trial of a new run (the target) with an equal trial of an earlier run (a source).

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};

use super::columns::Columns;
use super::source::SourceRun;
use crate::model::trial::{Status, Variant};
use crate::results::Record;
use crate::runner::TrialContext;

/// A trial of an earlier run.
#[derive(Clone, Copy)]
pub struct ReusedTrial {
    /// The index of the run in [`ReusePlan::sources`].
    pub source: usize,
    /// The trial's number in that run.
    pub number: usize,
}

pub struct ReusePlan<'a> {
    pub target: &'a TrialContext,
    pub sources: &'a [SourceRun],
    /// By source.
    columns: Vec<Columns>,
    /// By trial number in the target.
    reused_trials: Vec<Option<ReusedTrial>>,
    pub warnings: Vec<String>,
}

impl<'a> ReusePlan<'a> {
    /// Plans the reuse of the trials whose numbers `is_wanted` accepts.
    pub fn new(
        target: &'a TrialContext,
        sources: &'a [SourceRun],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let mut plan = Self {
            target,
            sources,
            columns: vec![Columns::default(); sources.len()],
            reused_trials: vec![None; target.layout.total()],
            warnings: Vec::new(),
        };
        for (source, source_run) in sources.iter().enumerate() {
            if let Err(reason) = plan.add_source(source, &is_wanted) {
                plan.warnings.push(format!("nothing is reused from {}: {reason}", source_run.name));
            }
        }
        plan
    }

    /// Adds the trials that one source can supply. Fails, with the reason, if the source has no trial in
    /// common with the target.
    fn add_source(&mut self, source: usize, is_wanted: impl Fn(usize) -> bool) -> Result<(), String> {
        let (target, source_run) = (self.target, &self.sources[source]);
        let cases = same_cases(target, source_run)?;
        self.columns[source] = Columns::matching(target, &source_run.run.manifest)?;
        let variants = self.same_variants(source)?;

        let trials = &source_run.run.trials;
        for ((map, case), (source_map, source_case)) in cases {
            for &(variant, source_variant) in &variants {
                let source_numbers = source_run.run.layout.repeats(source_map, source_case, source_variant);
                for (number, source_number) in target.layout.repeats(map, case, variant).zip(source_numbers) {
                    let is_complete =
                        trials.status(source_number).is_some_and(|status| status != Status::Error)
                            && trials.times(source_number).is_some();
                    if is_complete && is_wanted(number) {
                        self.reused_trials[number]
                            .get_or_insert(ReusedTrial { source, number: source_number });
                    }
                }
            }
        }
        Ok(())
    }

    /// The variants that both runs have, each as its index in the target and its index in the source.
    fn same_variants(&mut self, source: usize) -> Result<Vec<(usize, usize)>, String> {
        let source_run = &self.sources[source];
        let changed_files = source_run.run.changed_files();
        let by_setting = source_run.variants_by_setting(self.target.kind);
        let source_variants = &source_run.run.manifest.variants;
        let mut pairs = Vec::new();
        let mut rejected = BTreeMap::<String, Vec<&str>>::new();
        for (variant, target_variant) in self.target.manifest.variants.iter().enumerate() {
            let mut matches = by_setting.get(&target_variant.canonical_key()).cloned().unwrap_or_default();
            // If several variants have the same settings, prefer the one with the same name, so that each
            // keeps its own times.
            matches.sort_by_key(|&index| source_variants[index].name != target_variant.name);
            let reason = |&index: &usize| {
                if self.target.planners[variant].time_limit.is_some() {
                    return Some("results under a `time_limit` depend on the machine and its load".into());
                }
                self.missing_measurements(variant, source).or_else(|| {
                    self.program_change(variant, &source_variants[index], source_run, &changed_files)
                })
            };
            match matches.first().and_then(reason) {
                Some(reason) => rejected.entry(reason).or_default().push(&target_variant.name),
                None => pairs.extend(matches.into_iter().map(|index| (variant, index))),
            }
        }
        if pairs.is_empty() && rejected.is_empty() {
            return Err("it has none of these planners with the same parameters".into());
        }

        for (reason, names) in rejected {
            let more = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
            self.warnings
                .push(format!("`{}`{more} cannot be reused from {}: {reason}", names[0], source_run.name));
        }
        Ok(pairs)
    }

    /// What the source did not record, although the target needs it for `variant`. `None` if nothing is missing.
    fn missing_measurements(&self, variant: usize, source: usize) -> Option<String> {
        if self.target.traces(variant) && !self.columns[source].has_traces {
            return Some("that run has no traces of this objective".into());
        }
        let manifest = &self.sources[source].run.manifest;
        let mut declared = self.target.planners[variant].metrics.iter();
        let missing = declared.find(|metric| manifest.metric_named(&metric.name).is_err())?;
        Some(format!("that run has no `{}`", missing.name))
    }

    /// Why the program of `variant` may differ from that of `earlier`, although their settings are equal. `None` if it
    /// is the same, or if the variant runs no program. `changed_files` are those that changed during the earlier run.
    fn program_change(
        &self,
        variant: usize,
        earlier: &Variant,
        source_run: &SourceRun,
        changed_files: &BTreeSet<String>,
    ) -> Option<String> {
        let is_listed = self.target.planners[variant].program.as_ref()?.files.is_some();
        let files = &self.target.manifest.variants[variant].files;
        if source_run.run.manifest.format < 3 {
            return Some("that version of exp did not record all of a program's files".into());
        }
        // A changed file that belongs to no program is an instance, which every variant has run on.
        let variants = &source_run.run.manifest.variants;
        let is_instance = |name: &String| variants.iter().all(|variant| !variant.files.contains_key(name));
        if let Some(name) =
            changed_files.iter().find(|&name| earlier.files.contains_key(name) || is_instance(name))
        {
            return Some(format!("{name} was changed during that run"));
        }
        if earlier.files.is_empty() && !is_listed {
            return Some(
                "the command names no file, so exp cannot check that the program is unchanged; list its files under \
                 `files`, or write `files: []` if it has none"
                    .into(),
            );
        }

        // A source file that has appeared since, such as another planner, was not part of the earlier program. It
        // counts only if the user lists it.
        let added = files.keys().filter(|_| is_listed);
        let changed =
            earlier.files.keys().chain(added).find(|&name| files.get(name) != earlier.files.get(name))?;
        Some(format!("the program's files are not those that the earlier run used: {changed} differs"))
    }

    /// Each reused trial, with its number in the target.
    pub fn reused_trials(&self) -> impl Iterator<Item = (usize, ReusedTrial)> {
        self.reused_trials.iter().enumerate().filter_map(|(number, reused)| Some((number, (*reused)?)))
    }

    /// Removes a variant's trials from the plan, so that they are run again.
    pub fn exclude(&mut self, variant: usize) {
        let layout = &self.target.layout;
        for map in 0..layout.maps() {
            for case in 0..layout.cases(map) {
                self.reused_trials[layout.repeats(map, case, variant)].fill(None);
            }
        }
    }

    /// The record of a reused trial, as the target would have written it to a journal.
    pub fn record(&self, number: usize) -> Result<Record> {
        let reused = self.reused_trials[number].context("the trial is not reused")?;
        let run = &self.sources[reused.source].run;
        let id = self.target.layout.id(number);
        let columns = self.columns[reused.source].in_source.iter();
        Ok(Record {
            id,
            status: run.trials.status(reused.number).context("the trial has not run")?,
            readings: columns.map(|&column| run.trials.value(reused.number, column?)).collect(),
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

/// A map's index, and a case's index on that map.
type Case = (usize, usize);

/// The cases that both runs have, each as its indices in the target and its indices in the source.
fn same_cases(target: &TrialContext, source_run: &SourceRun) -> Result<Vec<(Case, Case)>, String> {
    let source_cases = source_run.cases_for(target.kind, &target.manifest)?;
    let mut pairs = Vec::new();
    for (map, info) in target.manifest.maps.iter().enumerate() {
        for source_map in source_run.same_maps(info) {
            let mut by_identity = HashMap::<Vec<u64>, Vec<usize>>::new();
            for case in 0..source_run.run.layout.cases(source_map) {
                by_identity.entry(source_cases.identity(source_map, case).collect()).or_default().push(case);
            }
            for case in 0..info.cases {
                let Some(matches) = by_identity.get(&Vec::from_iter(target.cases.identity(map, case))) else {
                    continue;
                };
                // If the source has the same case twice, prefer the one with the same index, so that each
                // keeps its own times.
                let index = matches[matches.binary_search(&case).unwrap_or(0)];
                pairs.push(((map, case), (source_map, index)));
            }
        }
    }
    let terms = target.manifest.terms;
    let place = if terms.has_maps() { " on the same maps" } else { "" };
    if pairs.is_empty() { Err(format!("it has none of these {}s{place}", terms.case())) } else { Ok(pairs) }
}
