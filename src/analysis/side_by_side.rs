//! Sets the variants of several runs side by side, on the cases that all the runs have.
//!
//! The runs are merged into one, which is then analysed like any other. Its baseline and its objective are those of
//! the first run.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::diff::Pairing;
use super::run_settings::{Keep, keep_differences};
use super::{Analysis, AnalysisSpec, DetailLevel, Findings, RunSetting, Scope};
use crate::model::trial::{BASELINE, MAX_TRIALS, Role, Variant};
use crate::results::{Manifest, MapInfo, MergeSource, Run};

pub struct SideBySide<'a> {
    pub members: Vec<Member<'a>>,
    /// Its variants are named after their runs, as in `B: ea`.
    pub merged: Run,
}

/// One of the runs, and what was left out of it.
pub struct Member<'a> {
    pub run: &'a Run,
    /// `A`, `B` and so on.
    pub letter: String,
    /// The settings in which any of the runs differ.
    pub settings: Vec<RunSetting>,
    /// The maps on which no case is shared.
    pub omitted_maps: Vec<usize>,
    /// How many cases on the other maps are not shared.
    pub omitted_cases: usize,
    /// The names of the metrics that the first run does not have.
    pub omitted_metrics: Vec<&'a str>,
    /// Whether the baseline is left out, because it has the same settings and results as the first run's.
    pub has_duplicate_baseline: bool,
}

impl<'a> SideBySide<'a> {
    pub fn of(runs: &'a [Run]) -> Result<Self> {
        let first = &runs[0];
        for (index, run) in runs.iter().enumerate() {
            let (a, b) = (&first.manifest.kind, &run.manifest.kind);
            ensure!(
                a == b,
                "A is a run of {a} and {} of {b}; only runs of one kind can be compared",
                letter(index)
            );
        }

        let mut sources = shared_cases(runs)?;
        for index in 1..sources.len() {
            if has_same_baseline(&sources[0], &sources[index]) {
                sources[index].variants.remove(BASELINE);
            }
        }
        let manifest = merged_manifest(&sources);
        let cases: u64 = manifest.maps.iter().map(|map| map.cases as u64).sum();
        let per_case: u64 = manifest.variants.iter().map(|variant| u64::from(variant.repeats)).sum();
        ensure!(
            cases * per_case <= MAX_TRIALS,
            "together the runs have more than the limit of 50 million trials"
        );

        let member = |(index, source)| Member::of(index, source, &first.manifest);
        let mut members: Vec<_> = sources.iter().enumerate().map(member).collect();
        keep_differences(
            &mut members.iter_mut().map(|member| &mut member.settings).collect::<Vec<_>>(),
            Keep::All,
        );
        Ok(Self { members, merged: Run::merged(manifest, &sources) })
    }

    /// Fails if a run does not measure the objective's metric.
    pub fn analysis(&self, spec: AnalysisSpec) -> Result<Analysis<'_>> {
        let (run, manifest) = (&self.merged, &self.merged.manifest);
        let objective = &manifest.metric(spec.objective.metric).name;
        for member in &self.members {
            ensure!(
                member.run.manifest.metric_named(objective).is_ok(),
                "{} does not measure `{objective}`; choose a metric that every run has with --objective",
                member.letter
            );
        }
        let findings =
            Findings::part(run, &spec, &Scope::every(manifest), &manifest.all_metrics(), DetailLevel::Full);
        Ok(Analysis { run, spec, findings })
    }
}

impl<'a> Member<'a> {
    fn of(index: usize, source: &MergeSource<'a>, first: &Manifest) -> Self {
        let run = source.run;
        let is_shared = |map: &usize| source.maps.iter().any(|(shared, _)| shared == map);
        let metrics = run.manifest.metrics.iter().map(|metric| &*metric.name);
        Self {
            run,
            letter: letter(index),
            settings: RunSetting::all(&run.manifest),
            omitted_maps: (0..run.layout.maps()).filter(|map| !is_shared(map)).collect(),
            omitted_cases: source.maps.iter().map(|(map, cases)| run.layout.cases(*map) - cases.len()).sum(),
            omitted_metrics: metrics.filter(|name| first.metric_named(name).is_err()).collect(),
            has_duplicate_baseline: source.variants.first() != Some(&BASELINE),
        }
    }
}

/// `A` to `Z`, and then `A2`, `B2` and so on.
fn letter(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{letter}{}", index / 26 + 1) }
}

/// For each run, the cases on which every run has done all its trials. An edited map counts as another map.
fn shared_cases(runs: &[Run]) -> Result<Vec<MergeSource<'_>>> {
    // One table per run, from a (map, case) of the first run to the matching (map, case) of that run.
    let mut partners = Vec::new();
    for run in runs {
        let pairing = Pairing::of([&runs[0], run])?;
        let mut complete = HashMap::new();
        for pair in pairing.maps.iter().filter(|pair| !pair.is_edited || !run.manifest.terms.has_maps()) {
            let [first_map, map] = pair.maps;
            for &[first_case, case] in &pair.cases {
                if run.layout.trials_of(map, case).all(|number| run.trials.status(number).is_some()) {
                    complete.insert((first_map, first_case), (map, case));
                }
            }
        }
        partners.push(complete);
    }

    let is_shared = |key: &(usize, usize)| partners.iter().all(|complete| complete.contains_key(key));
    let shared: Vec<_> = Scope::AllMaps.cases(&runs[0].manifest).filter(is_shared).collect();
    if shared.is_empty() {
        let disjoint = (1..runs.len()).find(|&index| partners[index].is_empty());
        let who = disjoint.map_or("the runs".into(), |index| {
            format!("{} and {}", runs[0].folder.root().display(), runs[index].folder.root().display())
        });
        let terms = runs[0].manifest.terms;
        anyhow::ensure!(terms.has_maps(), "{who} have no finished {} in common", terms.case());
        anyhow::bail!(
            "{who} have no finished case in common; runs share cases if they have the same maps and `case_seed`, or \
             the same `case_file`. For a map that was edited, use `exp diff`. Each tuning is confirmed on its own cases, so \
             to compare two winners, put the output of `exp show DIR --best` for both into one experiment"
        );
    }

    let mut sources = Vec::new();
    for (run, partners) in runs.iter().zip(&partners) {
        let on_map = |keys: &[(usize, usize)]| {
            (partners[&keys[0]].0, keys.iter().map(|key| partners[key].1).collect())
        };
        let maps = shared.chunk_by(|a, b| a.0 == b.0).map(on_map).collect();
        sources.push(MergeSource { run, maps, variants: (0..run.manifest.variants.len()).collect() });
    }
    Ok(sources)
}

/// Whether two runs' baselines have the same settings, and the same results on every shared case.
fn has_same_baseline(a: &MergeSource, b: &MergeSource) -> bool {
    let setting = |source: &MergeSource| source.run.manifest.variants[BASELINE].canonical_key();
    let agrees = |metric| {
        let Ok(in_b) = b.run.manifest.metric_named(&a.run.manifest.metric(metric).name) else { return true };
        let values = |source: &MergeSource, metric| {
            let cases =
                source.maps.iter().flat_map(|(map, cases)| cases.iter().map(move |&case| (*map, case)));
            cases.map(|(map, case)| source.run.case_mean(map, case, BASELINE, metric)).collect::<Vec<_>>()
        };
        values(a, metric) == values(b, in_b)
    };
    setting(a) == setting(b) && a.run.manifest.judged_metrics().all(agrees)
}

fn merged_manifest(sources: &[MergeSource]) -> Manifest {
    let first = &sources[0].run.manifest;
    let mut variants = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        for variant in source.variants.iter().map(|&variant| &source.run.manifest.variants[variant]) {
            variants.push(Variant {
                name: format!("{}: {}", letter(index), variant.name),
                label: format!("{}: {}", letter(index), variant.label),
                role: if variants.is_empty() { Role::Baseline } else { Role::Contender },
                ..variant.clone()
            });
        }
    }
    let map = |(map, cases): &(usize, Vec<usize>)| MapInfo { cases: cases.len(), ..first.maps[*map].clone() };
    Manifest {
        name: format!("{} runs", sources.len()),
        description: None,
        trace: false,
        is_merged: true,
        maps: sources[0].maps.iter().map(map).collect(),
        variants,
        ..first.clone()
    }
}
