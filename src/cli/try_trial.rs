//! `exp try`: runs one trial in the foreground beside the baseline's, and saves no result folder.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::TryArgs;
use super::exit::Exit;
use super::output::{log, print, warn};
use super::picture::print_scene;
use crate::input::{printable, shell_word};
use crate::kinds::SavedTrial;
use crate::model::metric::Metric;
use crate::model::trial::{BASELINE, Outcome, Status, Variant};
use crate::present::Document;
use crate::present::wording::{counted, listed, metric_name, quantity};
use crate::programs;
use crate::results::{Manifest, Record, Times, TrialId};
use crate::runner::{self, UnsavedRun};

/// A trial that has been run.
struct Tried<'a> {
    id: TrialId,
    variant: &'a Variant,
    outcome: Outcome,
    times: Times,
}

pub fn try_trial(args: &TryArgs) -> Result<Exit> {
    ensure!(args.experiment.reuse.is_empty(), "`exp try` always runs its trial; leave out --reuse");
    let run = UnsavedRun::new(args.experiment.load_any()?)?;
    let manifest = &run.context.manifest;
    let id = args.trial(manifest)?;
    let variants = [BASELINE, id.variant].map(|variant| manifest.variants[variant].clone());
    runner::check_commands(run.context.kind, &variants, args.allow_commands)?;
    ensure!(
        args.save_input.is_none() || run.context.planners[id.variant].program.is_some(),
        "`{}` is not a program, so it is sent no input; leave out --save-input, or choose another --variant",
        manifest.variants[id.variant].name
    );

    let map = run.open(id.map)?;
    let input_file = args.save_input.as_deref().map(create_input_file).transpose()?;
    programs::pass_stderr_through();
    let run_trial = |id: TrialId| {
        let (outcome, times) = map.run(id);
        Tried { id, variant: &manifest.variants[id.variant], outcome, times }
    };
    let mut trials = Vec::new();
    if id.variant != BASELINE {
        let repeat = id.repeat.min(manifest.variants[BASELINE].repeats as usize - 1);
        trials.push(run_trial(TrialId { variant: BASELINE, repeat, ..id }));
    }
    programs::save_input_to(input_file);
    trials.push(run_trial(id));
    programs::save_input_to(None);

    let scene = map.scene(id, &trials.iter().map(Tried::to_saved).collect::<Vec<_>>())?;
    let text = describe(manifest, &trials, &scene.caption).to_text();
    print_scene(&scene, text.lines().count() + 3, args.display)?;
    print(&format!("\n{text}"))?;
    for Tried { variant, outcome, .. } in &trials {
        warn(
            &outcome
                .warnings
                .iter()
                .map(|warning| format!("`{}` {warning}", variant.label))
                .collect::<Vec<_>>(),
        );
    }
    if let Some(path) = &args.save_input {
        report_input_file(path)?;
    }
    Ok(if trials.iter().any(|trial| trial.outcome.status == Status::Error) {
        Exit::Unfinished
    } else {
        Exit::Done
    })
}

impl TryArgs {
    /// The trial that the flags choose.
    fn trial(&self, manifest: &Manifest) -> Result<TrialId> {
        let first_contender = (BASELINE + 1).min(manifest.variants.len() - 1);
        let variant =
            self.variant.as_deref().map_or(Ok(first_contender), |name| manifest.variant_named(name))?;
        let map = match self.map.as_deref().map(|name| manifest.maps_matching(name)).transpose()?.as_deref() {
            None => 0,
            Some(&[only]) => only,
            Some(several) => {
                let names: Vec<_> =
                    several.iter().take(3).map(|&map| manifest.maps[map].name.clone()).collect();
                bail!("--map matches several, such as {}; give more of the name", listed(&names))
            }
        };

        let (map_info, variant_info) = (&manifest.maps[map], &manifest.variants[variant]);
        ensure!(
            self.case < map_info.cases,
            "{} has {}, counted from 0; choose a --case up to {}",
            map_info.name,
            counted(map_info.cases, manifest.terms.case()),
            map_info.cases - 1
        );
        ensure!(
            self.repeat < variant_info.repeats as usize,
            "`{}` has {}, counted from 0; choose a --repeat up to {}",
            variant_info.name,
            counted(variant_info.repeats as usize, "repeat"),
            variant_info.repeats - 1
        );
        Ok(TrialId { map, case: self.case, variant, repeat: self.repeat })
    }
}

impl Tried<'_> {
    fn to_saved(&self) -> SavedTrial {
        SavedTrial {
            role: self.variant.role,
            name: self.variant.label.clone(),
            detail: self.outcome.detail.clone(),
        }
    }

    /// Why the trial failed, and how its answer improved.
    fn remarks(&self, manifest: &Manifest) -> impl Iterator<Item = String> {
        let Outcome { error, reason, trace, .. } = &self.outcome;
        let trace = if manifest.counts_evaluations() { &trace.without_times() } else { trace };
        let curve = trace.steps().last().map(|last| {
            let points = counted(trace.steps().len(), "point");
            let end = if manifest.counts_evaluations() {
                counted(last.evaluations as usize, "evaluation")
            } else {
                quantity(last.time_ns.map(|time| time as f64), &Metric::TIME)
            };
            format!("its convergence curve has {points}, and ends at {end}")
        });
        let remarks =
            [error.clone(), reason.clone()].into_iter().filter(|text| !text.is_empty()).chain(curve);
        remarks.map(|remark| format!("{}: {remark}", self.variant.name))
    }
}

/// A table with a column for each trial, and the remarks on them. `trials` ends with the trial that was asked for.
fn describe(manifest: &Manifest, trials: &[Tried], caption: &str) -> Document {
    let id = trials[trials.len() - 1].id;
    let record = |trial: &Tried| Record::new(trial.id, trial.outcome.clone(), trial.times, &manifest.metrics);
    let records: Vec<_> = trials.iter().map(record).collect();

    let statuses =
        ["status".into()].into_iter().chain(records.iter().map(|record| record.status.to_string()));
    let mut rows = vec![statuses.collect()];
    for metric in manifest.all_metrics() {
        let info = manifest.metric(metric);
        let values =
            || records.iter().map(|record| record.value(metric).filter(|_| record.status != Status::Error));
        if values().any(|value| value.is_some()) {
            rows.push(
                [metric_name(info)].into_iter().chain(values().map(|value| quantity(value, info))).collect(),
            );
        }
    }

    let mut document = Document::default();
    document.heading(format!("{}, {} {}", manifest.maps[id.map].title(), manifest.terms.case(), id.case));
    let header: Vec<_> = [""].into_iter().chain(trials.iter().map(|trial| &*trial.variant.name)).collect();
    document.table(&header, 1, rows);
    document.notes(trials.iter().flat_map(|trial| trial.remarks(manifest)));
    // A scene of a failure has the reason as its caption, and the remarks already give that.
    if !caption.is_empty() && trials.iter().all(|trial| trial.outcome.reason.is_empty()) {
        document.note(printable(caption));
    }
    document.note("Each time is that of one first call, with no warm-up.");
    document
}

fn create_input_file(path: &Path) -> Result<File> {
    ensure!(!path.exists(), "{} already exists; remove it, or choose another --save-input", path.display());
    File::create_new(path).with_context(|| format!("cannot write {}", path.display()))
}

fn report_input_file(path: &Path) -> Result<()> {
    if path.metadata()?.len() > 0 {
        log(format!("Wrote the program's input to {}.", shell_word(path)));
        return Ok(());
    }
    warn(&[format!("the program was sent nothing, so {} is not written", shell_word(path))]);
    Ok(fs::remove_file(path)?)
}
