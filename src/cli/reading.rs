//! The commands that only read result folders: `diff` and `report`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::args::{DiffArgs, Format, ReportArgs};
use super::output::warn;
use super::query_flags::matching;
use crate::analysis::AnalysisSpec;
use crate::model::parallel::in_parallel;
use crate::present::report::{of_diff, of_run, outside};
use crate::present::{Document, Room, Show, Slice, state_note, wording};
use crate::results::Run;
use crate::results::live::State;
use crate::tuning::TuningRun;

use super::{Exit, print, say, slurm};
use crate::analysis::Analysis;
use crate::analysis::diff::{Diff, Gate};
use crate::input::{self, shell_word};

/// What is left on the screen after a run: its figures, and where it is.
pub fn sum_up(run: &Run) -> Result<Exit> {
    answer(run, AnalysisSpec::of(&run.manifest)?)
}

/// As [`sum_up`], for any question.
pub fn answer(run: &Run, spec: AnalysisSpec) -> Result<Exit> {
    warn(&wording::flaws(run));
    let analysis = &Analysis::new(run, spec)?;
    let document = Show { analysis, slice: Slice::default() }.to_document(Room::Screen);
    close(document, run.folder.root(), run.state()).map(|()| Exit::of(run))
}

/// Prints a document, where its folder is, and what to do next.
pub fn close(mut document: Document, root: &Path, state: State) -> Result<()> {
    let folder = shell_word(root);
    document.heading(format!("Results: {folder}"));
    print(&document.to_text())?;
    say(match state {
        State::Queued | State::Running | State::Paused => {
            format!("The run goes on. See `exp watch {folder}`, or end it with `exp stop {folder}`.")
        }
        State::Interrupted => format!("The finished trials are saved. Carry on with `exp resume {folder}`."),
        State::Finished => {
            format!("For more, see `exp show {folder} --metric all`; for figures, `exp report {folder}`.")
        }
    });
    Ok(())
}

pub fn open_both(roots: [&Path; 2]) -> Result<[Run; 2]> {
    let open = |root: &&Path| {
        Run::open(root).map(slurm::follow_jobs).and_then(|run| run.index_details().map(|()| run))
    };
    let mut runs = in_parallel(&roots, open).into_iter();
    let (a, b) = runs.next().zip(runs.next()).expect("there are two");
    Ok([a?, b?])
}

pub fn diff(args: &DiffArgs) -> Result<Exit> {
    let runs = open_both([&args.a, &args.b])?;
    let diff = Diff::between(runs.each_ref())?;
    warn(&diff.warnings());
    let gate = args.fail_on_regression.map(|percent| Gate { percent, with_time: args.with_time });
    // A gate that cannot be applied fails only after the diff is printed, which shows why.
    let findings = gate.map(|gate| diff.check(gate)).transpose();
    let found = findings.iter().flatten().next().map(|findings| diff.regression_lines(findings));
    let mut document = diff.to_document();
    if let Some(found) = &found {
        document.note(if found.is_empty() { "No regression." } else { "Regression:" });
        found.iter().for_each(|line| document.note(line));
    }
    print(&match args.format {
        Format::Table => document.to_text(),
        Format::Markdown => document.to_markdown(),
        Format::Latex => document.to_latex(),
        Format::Csv => {
            warn(&diff.unpaired_lines());
            warn(diff.self_reported().as_slice());
            found.into_iter().flatten().for_each(|line| say(format!("regression: {line}")));
            diff.to_csv()?
        }
        Format::Json => {
            let mut json = diff.to_json();
            json["regressions"] = serde_json::json!(found);
            format!("{json:#}\n")
        }
    })?;

    let findings = findings?;
    findings.iter().for_each(|findings| warn(&diff.doubt_lines(findings)));
    let passes = findings.map_or(diff.is_same(), |findings| findings.regressions.is_empty());
    Ok(if passes { Exit::Done } else { Exit::Different })
}

pub fn report(args: &ReportArgs) -> Result<Exit> {
    let runs = match &args.b {
        Some(b) => open_both([&args.dir, b])?.into(),
        None => vec![slurm::follow_jobs(Run::open(&args.dir)?)],
    };
    let run = &runs[0];
    let maps = matching(&args.map, |pattern| run.manifest.maps_matching(pattern))?;
    let roots: Vec<_> = [&args.dir].into_iter().chain(&args.b).map(|root| &**root).collect();
    let folder = args.out.as_ref().map_or_else(|| Ok(args.dir.join("report")), |out| outside(out, &roots))?;

    let page = if let Some(b) = runs.get(1) {
        let diff = Diff::between([run, b])?;
        warn(&diff.warnings());
        of_diff(&diff, maps.as_deref())?
    } else {
        let spec = args.objective.spec(&run.manifest, args.baseline.as_deref())?;
        warn(&wording::flaws(run));
        ensure!(run.trials.done() > 0, "{} has no finished trials to report on yet", args.dir.display());
        warn(state_note(run).map(|note| format!("this run is {note}")).as_slice());
        of_run(&Analysis::new(run, spec)?, TuningRun::find(&args.dir)?.as_ref(), maps.as_deref())?
    };

    page.left_out.iter().for_each(say);
    print(&format!("{}\n", input::printable(&page.save(&folder)?.to_string_lossy())))?;
    Ok(runs.iter().map(Exit::of).find(|exit| !matches!(exit, Exit::Done)).unwrap_or(Exit::Done))
}
