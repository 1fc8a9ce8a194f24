//! What is said round a run's tables.

use crate::analysis::{Analysis, Band, Scope};
use crate::present::Document;
use crate::present::wording::{self, count, counted};
use crate::results::live::State;
use crate::results::{Run, Writer};

const ERRORS_SHOWN: usize = 5;
const STAND_INS_SHOWN: usize = 3;

/// What a reader must know of a run that is not finished.
pub fn state_note(run: &Run) -> Option<String> {
    let progress = format!("{} of {}", count(run.trials.done()), counted(run.trials.total(), "trial"));
    match run.state() {
        State::Finished => None,
        State::Queued => {
            let jobs = run
                .activity
                .queued
                .as_ref()
                .map(|submission| submission.numbers(" and "))
                .unwrap_or_default();
            Some(format!("unfinished: queued in Slurm as the jobs {jobs}, at {progress}"))
        }
        State::Running => Some(format!("unfinished: still running, at {progress}")),
        State::Paused => Some(format!("unfinished: paused at {progress}")),
        State::Interrupted => {
            let cause = run.activity.failure().map(|failure| format!(" ({failure})")).unwrap_or_default();
            Some(format!(
                "unfinished: interrupted at {progress}{cause}; carry on with `{}`",
                wording::resume_command(run.folder.root())
            ))
        }
    }
}

/// For a run in which more than a stray trial could not be timed in peace.
pub fn disturbance_note(run: &Run) -> Option<String> {
    let disturbed = Writer::disturbed_among(run.writers());
    let advice = "so times are too long; use fewer --jobs or a quieter machine";
    (disturbed > run.trials.done() / 100)
        .then(|| format!("{} lost the processor, {advice}.", counted(disturbed, "trial")))
}

impl Analysis<'_> {
    pub fn introduction(&self) -> Document {
        let mut document = Document::default();
        let manifest = &self.run.manifest;
        document.heading(format!(
            "{}: {}, against {}",
            manifest.name,
            counted(self.run.trials.done(), "trial"),
            self.baseline_name()
        ));
        document.note(
            "A positive difference means that the contender is better; ~ marks one that is not significant.",
        );
        if self.findings.summary.rows().iter().any(|row| row.comparison.has_few_cases()) {
            document.note(wording::few_cases_note());
        }
        wording::self_reported(manifest)
            .into_iter()
            .chain(disturbance_note(self.run))
            .for_each(|note| document.note(note));

        let stand_ins: Vec<_> =
            manifest.maps.iter().filter_map(|map| Some((&map.name, map.stands_in_for.as_ref()?))).collect();
        for (name, real) in stand_ins.iter().take(STAND_INS_SHOWN) {
            document.note(format!("{name} is a stand-in for {real}."));
        }
        if stand_ins.len() > STAND_INS_SHOWN {
            document.note(format!("{} more are stand-ins.", count(stand_ins.len() - STAND_INS_SHOWN)));
        }
        state_note(self.run).into_iter().for_each(|note| document.note(format!("This run is {note}.")));
        document
    }

    /// The title, and the band if the question has one.
    pub fn heading_of(&self, scope: Scope) -> String {
        let band = self.spec.band.map(|Band { metric, least, most }| {
            let metric = self.run.manifest.metric(metric);
            let [least, most] = [least, most].map(|end| wording::quantity(Some(end), metric));
            format!(", where {}'s {} is {least} to {most}", self.baseline_name(), metric.name)
        });
        self.title(scope) + &band.unwrap_or_default()
    }

    pub fn title(&self, scope: Scope) -> String {
        wording::scope_title(scope, &self.run.manifest, &self.findings.summary)
    }

    /// The baseline's failures must not go unseen.
    pub fn baseline_in(&self, scope: Scope) -> String {
        match self.baseline_failed(scope) {
            0 => format!("against {}", self.baseline_name()),
            failed => format!("against {}, which failed {}", self.baseline_name(), counted(failed, "trial")),
        }
    }

    pub fn list_errors(&self, document: &mut Document) {
        let errors = self.run.trials.errors();
        if !errors.is_empty() {
            document.heading(format!("{} ended in error", counted(errors.len(), "trial")));
            let mut seen = std::collections::HashSet::new();
            for (&number, message) in
                errors.iter().filter(|(_, message)| seen.insert(*message)).take(ERRORS_SHOWN)
            {
                document.note(format!("{}: {message}", wording::trial_name(self.run, number)));
            }
            document.note(format!(
                "Try again with `{} --retry-errors`.",
                wording::resume_command(self.run.folder.root())
            ));
        }
    }

    pub fn add_answer(&self, scope: Scope, document: &mut Document) {
        let objective = self.spec.objective.metric;
        if self.run.state() == State::Finished
            && self.findings.summary.of_baseline(scope, objective).is_none()
        {
            let metric = wording::metric_name(self.run.manifest.metric(objective));
            document.heading(format!(
                "Nothing is ranked, as {} has no {metric} on any case.",
                self.baseline_name()
            ));
        }
        let mut sentences =
            self.answer(scope).map(|answer| answer.sentences()).unwrap_or_default().into_iter();
        sentences.next().into_iter().for_each(|first| document.heading(first));
        sentences.for_each(|sentence| document.note(sentence));
    }
}
