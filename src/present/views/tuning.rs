//! The tables and sentences of a tuning. They show the race while it lasts, and then only the results on the fresh
//! cases.

use anyhow::Result;
use serde_json::{Value, json};

use crate::input::shell_word;
use crate::model::metric::Metric;
use crate::model::objective::Objective;
use crate::model::terms::Terms;
use crate::model::trial::BASELINE;
use crate::present::Document;
use crate::present::wording::{
    self, DifferenceColumn, NONE, Notation, breach_in_words, count, counted, limits_in_words, metric_name,
};
use crate::results::TableRow;
use crate::results::live::State;
use crate::stats::{Comparison, Verdict};
use crate::tuning::{Confirmed, Improvement, ParameterChange, Performance, Phase, TuningRun};

/// The title of the chart of the race's progress.
pub const PROGRESS_TITLE: &str = "The leader's score, by trials run";

pub const RACE_SCORES_CAUTION: &str = "Scores in the race come from different cases, and favour lucky candidates. \
                                       Only the fresh cases give the result.";

/// How one candidate stands in the race.
pub struct CandidateRow {
    pub name: String,
    pub trials: usize,
    /// The score as text, or `new` before the candidate's first trial.
    pub score: String,
    pub breaks_limit: bool,
    pub is_leader: bool,
}

impl Phase {
    pub fn in_words(self, terms: Terms) -> &'static str {
        match self {
            Self::Racing => "racing",
            Self::Confirming => "confirming",
            Self::Testing if terms.has_maps() => "confirming on the test maps",
            Self::Testing => "confirming on the test instances",
            Self::Undoing => "undoing changes",
        }
    }
}

impl TuningRun {
    /// The row of the candidate at `index`. Its name, such as `ea #12`, has its number in `candidates.csv`.
    pub fn candidate_row(&self, index: usize, objective: &Objective) -> CandidateRow {
        let candidate = &self.race.candidates[index];
        let standing = &candidate.standing;
        let untuned = if candidate.values.is_empty() { " (untuned)" } else { "" };
        CandidateRow {
            name: format!("{} #{}{untuned}", candidate.untuned(&self.manifest).label, index + 1),
            trials: standing.trials,
            score: if standing.trials == 0 {
                "new".into()
            } else {
                self.score_in_words(standing.score, objective)
            },
            breaks_limit: standing.trials > 0 && !standing.within_limits,
            is_leader: self.race.leader() == Some(index),
        }
    }

    pub fn score_in_words(&self, score: Option<f64>, objective: &Objective) -> String {
        score.map_or(NONE.into(), |score| wording::change(score, self.manifest.metric(objective.metric)))
    }

    /// For example `racing, 240/1,000 trials, 61 candidates`.
    pub fn progress_in_words(&self) -> String {
        let (phase, done, total) = self.progress();
        let mut words =
            format!("{}, {}/{} trials", phase.in_words(self.manifest.terms), count(done), count(total));
        if phase == Phase::Racing {
            words += &format!(", {}", counted(self.race.candidates.len(), "candidate"));
        }
        words + if self.state() == State::Paused { ", paused" } else { "" }
    }

    /// How far an unfinished tuning has come. `None` for a finished one.
    pub fn state_note(&self) -> Option<String> {
        let resume = wording::resume_command(self.folder.root());
        if let Some(name) = self.deleted_follow_up() {
            return Some(format!("This tuning's {name}/ folder is missing; `{resume}` runs it again."));
        }
        let progress = self.progress_in_words();
        match self.state() {
            State::Finished => None,
            State::Interrupted => {
                let cause =
                    self.activity.failure().map(|failure| format!(" ({failure})")).unwrap_or_default();
                Some(format!(
                    "This tuning was interrupted while {progress}{cause}; continue with `{resume}`."
                ))
            }
            _ => Some(format!("This tuning is unfinished: {progress}.")),
        }
    }

    /// The first error of the race, and how many candidates had one.
    pub fn error_note(&self) -> Option<String> {
        let errors = || self.race.candidates.iter().filter_map(|candidate| candidate.standing.error.as_ref());
        let first = errors().next()?.trim_end_matches('.');
        Some(format!(
            "{} had a trial end in error, which counts as a failure: {first}. If the cause was temporary, race again \
             from there with `exp resume {} --retry-errors`.",
            counted(errors().count(), "candidate"),
            shell_word(self.folder.root())
        ))
    }

    /// A sentence for each of the tuning's own files that has been edited.
    pub fn warnings(&self) -> Vec<String> {
        self.flaws().iter().map(|flaw| wording::flaw(flaw, self.folder.root())).collect()
    }

    /// The conclusion and the table of changes. Until the winner is confirmed, it is the state of the race instead.
    pub fn to_document(&self, notation: Notation) -> Result<Document> {
        let objective = &self.manifest.objective()?;
        let Some(confirmed) = self.confirmed()? else { return Ok(self.standings(objective)) };
        let mut document = self.conclusion(&confirmed, objective);
        document.append(self.changes_table(&confirmed, objective, notation));
        Ok(document)
    }

    fn standings(&self, objective: &Objective) -> Document {
        let mut document = Document::default();
        document.heading(format!("{}: the race so far", self.manifest.name));
        document.notes(self.state_note());
        document.notes(self.error_note());
        document.notes(super::notes::mixed_programs(self.folder.changed_files(), self.folder.root()));
        if !self.race.favourites.is_empty() {
            let cells = |&index: &usize| {
                let row = self.candidate_row(index, objective);
                let limits = if row.breaks_limit { "broken" } else { "kept" };
                vec![row.name, limits.into(), count(row.trials), row.score]
            };
            document.table(
                &["favourite", "limits", "trials", "score"],
                2,
                self.race.favourites.iter().map(cells),
            );
            document.note(RACE_SCORES_CAUTION);
        }
        document
    }

    /// The gain from each parameter that the tuning changed. Empty if it changed none.
    pub fn changes_table(
        &self,
        confirmed: &Confirmed,
        objective: &Objective,
        notation: Notation,
    ) -> Document {
        let mut document = Document::default();
        let metric = self.manifest.metric(objective.metric);
        let Some(cases) = confirmed.changes.iter().map(|change| change.gain.cases).max() else {
            return document;
        };
        let keeps_limits = confirmed.on_raced_maps.as_ref().unwrap_or(&confirmed.result).breach.is_none();
        let is_relative = confirmed.changes.iter().all(|change| change.gain.is_relative());
        let differences = DifferenceColumn { notation, metric, is_relative };
        let row = |ParameterChange { key, untuned, tuned, gain, breach }: &ParameterChange| {
            let is_needed = breach.is_some() && keeps_limits;
            let key = format!("{key}{}", if is_needed { " *" } else { "" });
            vec![
                key,
                untuned.clone(),
                tuned.clone(),
                differences.difference(gain),
                differences.interval(gain),
            ]
        };
        document.heading(format!(
            "The gain in {} from each change, measured by undoing only that change, on {}{}",
            metric_name(metric),
            counted(cases, &self.manifest.terms.reword("fresh case")),
            self.manifest.terms.reword(if confirmed.on_raced_maps.is_some() {
                " of the race's maps"
            } else {
                ""
            })
        ));
        document.table(
            &["parameter", "untuned", "tuned", &differences.heading("with the change"), "95% interval"],
            1,
            confirmed.changes.iter().map(row),
        );
        for ParameterChange { key, breach, .. } in confirmed.changes.iter().filter(|_| keeps_limits) {
            let in_words = breach.map(|breach| wording::breach_in_words(breach, &self.manifest));
            document
                .notes(in_words.map(|words| format!("* Without the change to {key}, the winner {words}.")));
        }
        document
    }

    /// A heading that says whether tuning helped, and a few sentences that support it.
    pub fn conclusion(&self, confirmed: &Confirmed, objective: &Objective) -> Document {
        let metric = self.manifest.metric(objective.metric);
        let label = &confirmed.winner.untuned(&self.manifest).label;
        let baseline = &self.manifest.variants[BASELINE].name;
        let mut document = Document::default();
        let on_raced_maps = confirmed.on_raced_maps.as_ref().filter(|raced| raced.improvement.is_some());
        let heading = headline(&confirmed.result, label, metric, self.manifest.terms);
        document.heading(if on_raced_maps.is_some() {
            on_maps(&self.manifest.terms.reword("the test maps"), &heading)
        } else {
            heading
        });

        let cases = format!(
            "{}{}",
            counted(confirmed.result.score.cases, &self.manifest.terms.reword("fresh case")),
            self.manifest.terms.reword(&wording::caution(&confirmed.result.score))
        );
        let score = wording::difference(&confirmed.result.score, metric);
        document.note(match &confirmed.result.improvement {
            _ if confirmed.result.score.cases == 0 => {
                format!("{baseline} solved none of the fresh {}, so nothing has a score.", self.manifest.terms.cases())
            }
            Some(improvement) => format!(
                "Against {baseline} on {cases}, with failures penalised: tuned is {score}, and untuned is {}.",
                wording::difference(&improvement.untuned_score, metric)
            ),
            None => format!("Against {baseline} on {cases}, with failures penalised: {score}."),
        });
        document.notes(confirmed.result.improvement.as_ref().and_then(sources_of_gain));
        if self.race.candidates.iter().all(|candidate| candidate.values.is_empty()) {
            document.note(
                "No other values were tried, because the planner refused every combination. Check the ranges.",
            );
        }
        document.notes(self.limits_note(confirmed, objective));
        document.notes(on_raced_maps.map(|raced| {
            on_maps(
                &self.manifest.terms.reword("the race's maps"),
                &headline(raced, label, metric, self.manifest.terms),
            )
        }));
        document.notes(self.carry_on_note());
        document.notes(self.error_note());
        document.notes(self.state_note());
        document.note(format!(
            "The race tried {} in {}. The winner's settings are in {}.",
            counted(self.race.candidates.len(), "candidate"),
            counted(self.race.spent(), "trial"),
            shell_word(&self.best_file())
        ));
        document
    }

    /// What the tuning took over from an earlier one. `None` if it began from nothing.
    fn carry_on_note(&self) -> Option<String> {
        let inherited = self.race.rounds[..self.race.inherited_rounds].last()?.spent;
        let repeated = self.tuning.splits.iter().filter(|split| split.is_repeated).count();
        let cases = match repeated {
            0 => "No earlier tuning saw the fresh cases.".into(),
            _ => format!(
                "On {} that had too few cases left, the earlier confirmation used the same fresh cases.",
                counted(repeated, "map")
            ),
        };
        Some(format!(
            "The race's first {} come from an earlier tuning. {}",
            counted(inherited, "trial"),
            self.manifest.terms.reword(&cases)
        ))
    }

    fn limits_note(&self, confirmed: &Confirmed, objective: &Objective) -> Option<String> {
        if confirmed.result.score.cases == 0 {
            return None;
        }
        let Some(breach) = confirmed.result.breach else {
            let limits = limits_in_words(objective, &self.manifest)?;
            let untuned =
                confirmed.result.untuned_breach.map(|breach| breach_in_words(breach, &self.manifest));
            let untuned = untuned.map(|breach| format!("; the untuned variant {breach}")).unwrap_or_default();
            return Some(format!(
                "The winner keeps within {limits} on the fresh {}{untuned}.",
                self.manifest.terms.cases()
            ));
        };
        let standing = &confirmed.winner.standing;
        let advice = if standing.error.is_some() {
            "Fix its errors first"
        } else if standing.within_limits {
            "It kept the limits in the race; tune with a tighter limit, or a larger budget"
        } else {
            "No finalist kept the limits in the race either; loosen them, or widen the ranges"
        };
        Some(format!(
            "On the fresh {} the winner {}. {advice}.",
            self.manifest.terms.cases(),
            breach_in_words(breach, &self.manifest)
        ))
    }

    pub fn to_json(&self) -> Result<Value> {
        let mut json = json!({
            "finished": self.state() == State::Finished,
            "budget": self.tuning.budget,
            "trials": self.race.spent(),
            "candidates": self.race.candidates.len(),
            "winner": null,
        });
        if let Some(confirmed) = self.confirmed()? {
            let mut winner = performance_to_json(&confirmed.result);
            winner["contender"] = json!(confirmed.winner.untuned(&self.manifest).label);
            winner["values"] = json!(confirmed.winner.values);
            winner["changes"] =
                confirmed.changes.iter().map(|change| change.to_json(&self.manifest)).collect();
            winner["on_raced_maps"] = confirmed.on_raced_maps.as_ref().map(performance_to_json).into();
            json["winner"] = winner;
        }
        Ok(json)
    }
}

fn headline(result: &Performance, label: &str, metric: &Metric, terms: Terms) -> String {
    let breaks_limit = result.breach.is_some() && result.score.cases > 0;
    let warning = if breaks_limit { " The winner breaks a limit." } else { "" };
    let Some(Improvement { gain, untuned_tally, tuned_tally, .. }) = &result.improvement else {
        return format!("Tuning found no gain: the untuned {label} won the race.{warning}");
    };
    let figure = match gain.verdict() {
        Verdict::Equal | Verdict::Unknown => format!("{} is the same", metric_name(metric)),
        _ => format!(
            "{} {} ({}){}",
            metric_name(metric),
            wording::difference(gain, metric),
            wording::interval(gain, metric),
            if untuned_tally.failed + tuned_tally.failed > 0 { ", with failures penalised" } else { "" }
        ),
    };
    if gain.verdict() == Verdict::Better {
        format!("The tuned {label} is better than untuned: {figure}.{warning}")
    } else if result.breach.is_none() && result.untuned_breach.is_some() {
        format!("The tuned {label} keeps the limits, but is otherwise no better than untuned: {figure}.")
    } else {
        format!(
            "Tuning found no gain: on fresh {} the tuned {label} is no better than untuned; {figure}.{warning}",
            terms.cases()
        )
    }
}

/// Puts the maps that a sentence is about in front of it.
fn on_maps(maps: &str, sentence: &str) -> String {
    let (first, rest) = sentence.split_at(1);
    format!("On {maps}, {}{rest}", first.to_lowercase())
}

fn performance_to_json(performance: &Performance) -> Value {
    let Performance { score, improvement, breach, .. } = performance;
    let gain = improvement.as_ref().map(|improvement| &improvement.gain);
    json!({
        "score": score.gain,
        "untuned_score": improvement.as_ref().map_or(score, |improvement| &improvement.untuned_score).gain,
        "verdict": gain.map_or(Verdict::Equal, Comparison::verdict),
        "within_limits": breach.is_none(),
        "gain": gain.and_then(|gain| gain.gain),
        "gain_from_failures": improvement.as_ref().and_then(|improvement| improvement.gain_from_failures),
        "few_cases": score.has_few_cases(),
    })
}

/// How much of a tuning's gain comes from fewer failures, and how much from better answers. `None` unless the gain is
/// significant.
fn sources_of_gain(improvement: &Improvement) -> Option<String> {
    let Improvement { gain, gain_from_failures, untuned_tally, tuned_tally, .. } = improvement;
    let total = gain.gain.filter(|_| gain.verdict() == Verdict::Better)?;
    if untuned_tally.failed + tuned_tally.failed == 0 {
        return Some("All of the gain comes from better answers: neither failed a trial.".into());
    }
    let source = match (gain_from_failures.as_ref()? / total * 100.0).round() {
        100.0.. => "All of the gain comes from fewer failures".into(),
        ..=0.0 => "All of the gain comes from better answers".into(),
        share => format!(
            "{share}% of the gain comes from fewer failures, and {}% from better answers",
            100.0 - share
        ),
    };
    Some(format!(
        "{source}. Untuned failed {} of {}, and tuned failed {}.",
        count(untuned_tally.failed),
        counted(untuned_tally.trials, "trial"),
        count(tuned_tally.failed)
    ))
}
