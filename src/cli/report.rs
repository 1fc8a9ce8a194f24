//! `exp report`: writes the HTML report of one run, or of the diff of two runs.

use anyhow::{Result, ensure};

use super::args::ReportArgs;
use super::exit::Exit;
use super::open::open_pair;
use super::output::{log, print, warn};
use super::query_flags::matching_indices;
use super::slurm;
use crate::analysis::Analysis;
use crate::analysis::diff::Diff;
use crate::input;
use crate::present::report::{of_diff, of_run, outside};
use crate::present::{state_note, wording};
use crate::results::Run;
use crate::tuning::TuningRun;

pub fn report(args: &ReportArgs) -> Result<Exit> {
    let mut runs: Vec<_> = match &args.b {
        Some(b) => open_pair([&args.dir, b])?.into(),
        None => vec![slurm::follow_jobs(Run::open(&args.dir)?)],
    };
    // A report is made to be published.
    let mut hosts = Vec::new();
    for writer in runs.iter_mut().flat_map(|run| &mut run.activity.writers) {
        writer.hide_host(&mut hosts);
    }

    let run = &runs[0];
    let maps = matching_indices(&args.map, |pattern| run.manifest.maps_matching(pattern))?;
    let roots: Vec<_> = [&args.dir].into_iter().chain(&args.b).map(|root| &**root).collect();
    let folder = match &args.out {
        Some(out) => outside(out, &roots)?,
        None => args.dir.join("report"),
    };

    let mut page = if let Some(b) = runs.get(1) {
        let diff = Diff::between([run, b])?;
        warn(&diff.warnings());
        of_diff(&diff, maps.as_deref(), args.bare)?
    } else {
        let mut spec = args.objective.spec(&run.manifest, args.baseline.as_deref())?;
        if let Some(chosen) =
            matching_indices(&args.variant, |pattern| run.manifest.variants_matching(pattern))?
        {
            spec.variants.retain(|variant| *variant == spec.baseline || chosen.contains(variant));
        }
        warn(&wording::flaws(run));
        ensure!(run.trials.done() > 0, "{} has no finished trials to report on yet", args.dir.display());
        warn(state_note(run).map(|note| format!("this run is {note}")).as_slice());
        let tuning = TuningRun::find(&args.dir)?;
        warn(&tuning.as_ref().map(TuningRun::warnings).unwrap_or_default());
        of_run(&Analysis::new(run, spec)?, tuning.as_ref(), maps.as_deref(), args.bare)?
    };

    for (root, run) in roots.iter().zip(&runs) {
        page.hide_paths_of(root, &run.manifest);
    }
    if let Some(note) = &page.left_out {
        log(note);
    }
    print(&format!("{}\n", input::printable(&page.save(&folder)?.to_string_lossy())))?;
    Ok(runs.iter().map(Exit::of).find(|exit| *exit != Exit::Done).unwrap_or(Exit::Done))
}
