//! What the commands print of a tuning.

use std::time::Duration;

use anyhow::Result;

use super::args::ObjectiveFlags;
use super::interrupt::Interrupt;
use super::output::{complain, warn};
use super::progress::LogThrottle;
use super::reading::close;
use super::{Exit, say};
use crate::analysis::Analysis;
use crate::experiment::Outline;
use crate::input::shell_word;
use crate::model::setting;
use crate::model::tuning::{Domain, Parameter, Tuning};
use crate::present::wording::{self, counted, fit};
use crate::present::{Document, Room, Show, Slice};
use crate::results::live::State;
use crate::runner::Options;
use crate::tuning::TuningRun;

/// For `exp check`.
pub fn outline(experiment: &Outline, tuning: &Tuning, document: &mut Document) {
    let row = |Parameter { contender, key, domain }: &Parameter| {
        let untuned = &experiment.variants[*contender];
        let values: Vec<_> = domain.landmarks().iter().map(setting::show).collect();
        let values = match domain {
            Domain::Range(span) => {
                let notes = [(span.is_whole, ", whole"), (span.is_log, ", log")];
                values.join(" to ") + &notes.map(|(holds, note)| if holds { note } else { "" }).concat()
            }
            Domain::Choice(_) => fit(&values.join(", "), 48),
        };
        vec![untuned.label.clone(), key.clone(), untuned.value_of(key).unwrap_or_default(), values]
    };
    document.heading(format!("{} to tune", counted(tuning.parameters.len(), "parameter")));
    document.table(&["contender", "parameter", "untuned", "range"], 4, tuning.parameters.iter().map(row));

    let fresh: usize = experiment.maps.iter().map(|map| map.case_count / 2).sum();
    document.heading(format!(
        "{} ({}): `exp tune` races for up to {}, and confirms on {} that it keeps fresh",
        experiment.name,
        experiment.kind.info().name,
        counted(tuning.budget, "trial"),
        counted(fresh, "case")
    ));
}

/// In the foreground, with plain lines of progress.
pub fn run_plainly(mut run: TuningRun, options: Options) -> Result<Exit> {
    let interrupt = Interrupt::catch()?;
    if let Some(running) = crate::tuning::start(run.folder.root(), options)? {
        warn(&running.warnings);
        let folder = shell_word(run.folder.root());
        say(format!(
            "Tuning with {} in {folder}, {} at a time.",
            counted(run.tuning.budget, "trial"),
            options.jobs
        ));
        let mut throttle = LogThrottle::new();
        let ending = interrupt.attend(&running, || {
            if throttle.is_due() && run.refresh().is_ok() {
                say(run.progress_in_words());
            }
        });
        ending.err().iter().for_each(complain);
    }

    let exit = sum_up(&TuningRun::open(run.folder.root())?, &ObjectiveFlags::default())?;
    Ok(if interrupt.has_come() && exit != Exit::Done { Exit::Interrupted } else { exit })
}

/// `exp watch` with no terminal.
pub fn follow(mut run: TuningRun, flags: &ObjectiveFlags) -> Result<Exit> {
    let mut throttle = LogThrottle::new();
    while run.activity.is_live() {
        std::thread::sleep(Duration::from_millis(250));
        run.refresh()?;
        if throttle.is_due() {
            say(run.progress_in_words());
        }
    }
    sum_up(&run, flags)
}

/// What is left on the screen: the figures on the fresh cases, and the conclusion.
pub fn sum_up(run: &TuningRun, flags: &ObjectiveFlags) -> Result<Exit> {
    let mut document = Document::default();
    if let Some(confirm) = run.confirm.as_ref().filter(|confirm| confirm.state() == State::Finished) {
        warn(&wording::flaws(confirm));
        let analysis = &Analysis::new(confirm, flags.spec(&confirm.manifest, None)?)?;
        document = Show { analysis, slice: Slice::default() }.to_document(Room::Screen);
    }
    document.blocks.extend(run.to_document()?.blocks);
    close(document, run.folder.root(), run.state()).map(|()| Exit::of_tuning(run))
}
