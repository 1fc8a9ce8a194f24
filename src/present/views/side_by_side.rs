//! What a reader must know about runs that are set side by side: which is which, and what was left out.

use serde_json::{Value, json};

use super::notes;
use super::run_list::{settings_as_json, settings_in_full};
use crate::analysis::{Member, SideBySide};
use crate::input::{printable, shell_word};
use crate::model::setting::first_difference;
use crate::present::Document;
use crate::present::wording::{self, counted, listed};

/// A note names at most this many maps.
const MAX_NAMED_MAPS: usize = 5;

impl SideBySide<'_> {
    /// Says which run is which, and what was left out.
    pub fn preface(&self) -> Document {
        let mut document = Document::default();
        let cases = self.merged.manifest.maps.iter().map(|map| map.cases).sum();
        let runs = counted(self.members.len(), "run");
        document.heading(format!(
            "{runs} side by side, on the {} that they share",
            counted(cases, self.merged.manifest.terms.case())
        ));
        document.notes(self.legend());
        document.notes(self.omissions());
        document.notes(self.different_tasks().map(|caution| format!("Caution: {caution}.")));
        document
    }

    /// A line for each run, such as `B is results/b: more mutation [ea.mutation_rate=0.9]`.
    pub fn legend(&self) -> Vec<String> {
        let line = |member: &Member| {
            let mut line = format!("{} is {}", member.letter, shell_word(member.run.folder.root()));
            if let Some(description) = &member.run.manifest.description {
                line += &format!(": {description}");
            }
            if !member.settings.is_empty() {
                line += &format!(" [{}]", settings_in_full(&member.settings));
            }
            line
        };
        self.members.iter().map(line).collect()
    }

    /// A sentence about each thing that was left out. Runs that lost the same thing share a sentence.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::<(String, Vec<String>)>::new();
        for member in &self.members {
            for what in self.omitted_from(member) {
                match omissions.iter_mut().find(|(known, _)| *known == what) {
                    Some((_, letters)) => letters.push(member.letter.clone()),
                    None => omissions.push((what, vec![member.letter.clone()])),
                }
            }
        }
        if omissions.is_empty() {
            return vec!["Nothing was left out.".into()];
        }
        omissions.iter().map(|(what, letters)| format!("Left out of {}: {what}.", listed(letters))).collect()
    }

    fn omitted_from(&self, member: &Member) -> Vec<String> {
        let mut omitted = Vec::new();
        if !member.omitted_maps.is_empty() {
            let maps = member.omitted_maps.iter().take(MAX_NAMED_MAPS);
            let mut names: Vec<_> = maps.map(|&map| member.run.manifest.maps[map].title()).collect();
            if member.omitted_maps.len() > MAX_NAMED_MAPS {
                names.push(counted(
                    member.omitted_maps.len() - MAX_NAMED_MAPS,
                    &member.run.manifest.terms.reword("more map"),
                ));
            }
            omitted.push(format!(
                "{}, which another run lacks, or has in a different version or with different {}",
                listed(&names),
                member.run.manifest.terms.cases()
            ));
        }
        if member.omitted_cases > 0 {
            omitted.push(format!(
                "{} that not every run has done",
                counted(member.omitted_cases, member.run.manifest.terms.case())
            ));
        }
        if !member.omitted_metrics.is_empty() {
            omitted
                .push(format!("{}, which A does not measure", printable(&member.omitted_metrics.join(", "))));
        }
        if member.has_duplicate_baseline {
            omitted.push(format!(
                "the baseline, which has the same results as {}",
                self.merged.manifest.variants[0].name
            ));
        }
        omitted
    }

    /// The reasons to doubt the comparison.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Member { run, letter, .. } in &self.members {
            warnings.extend(wording::flaws(run));
            warnings.extend(notes::state_note(run).map(|note| format!("{letter} is {note}")));
            if !run.trials.errors().is_empty() {
                let trials = counted(run.trials.errors().len(), "trial");
                warnings.push(format!("in {letter}, {trials} ended in error; each counts as a failure"));
            }
        }
        warnings.extend(self.different_tasks());
        warnings
    }

    /// A caution for each run that differs from the first in a setting such as `moves`, which changes the task.
    fn different_tasks(&self) -> impl Iterator<Item = String> {
        let first = &self.merged.manifest.settings;
        self.members.iter().filter_map(move |Member { run, letter, .. }| {
            let key = first_difference(first, &run.manifest.settings)?;
            Some(format!(
                "{letter} and A differ in `{}`, so their variants did not have the same task",
                printable(key)
            ))
        })
    }

    /// Adds the runs and the omissions to the merged run's JSON.
    pub fn add_to_json(&self, json: &mut Value) {
        let run = |member: &Member| {
            json!({
                "letter": member.letter,
                "folder": member.run.folder.root().to_string_lossy(),
                "description": member.run.manifest.description,
                "settings": settings_as_json(&member.settings),
                "left_out": self.omitted_from(member),
            })
        };
        json["finished"] = self.members.iter().all(|member| notes::state_note(member.run).is_none()).into();
        json["errors"] =
            self.members.iter().map(|member| member.run.trials.errors().len()).sum::<usize>().into();
        json["warnings"] = self.warnings().into();
        json["runs"] = self.members.iter().map(run).collect();
    }
}
