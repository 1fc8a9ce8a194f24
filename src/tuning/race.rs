//! `race.json`: the candidates of a tuning, and its rounds.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::algorithms::geometry::Point;
use crate::input::{Settings, printable};
use crate::model::setting;
use crate::model::trial::Variant;
use crate::model::tuning::{Tuning, inactive_keys};
use crate::results::{Folder, Manifest, files};

/// The saved state of a race. Candidate `n` has the variant index `n + 1` in trials, because the baseline is
/// variant 0. The first candidates are the untuned contenders.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub candidates: Vec<Candidate>,
    /// The rounds so far. Each is saved before its first trial, so that a resumed race has the same rounds.
    pub rounds: Vec<Round>,
    /// The few candidates that look best so far, the leader first.
    pub favourites: Vec<usize>,
    pub winner: Option<usize>,
    /// How many of the rounds come from an earlier tuning, which this one carries on.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub inherited_rounds: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// One set of parameter values that the race tries.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The index of the untuned variant that the candidate is derived from.
    pub contender: usize,
    /// The tuned values, by dotted key. An inactive parameter has none, and nor do the untuned settings.
    pub values: Settings,
    pub standing: Standing,
}

/// How a candidate has done, over all its trials.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub trials: usize,
    pub failed: usize,
    pub score: Option<f64>,
    pub within_limits: bool,
    /// The message of its first trial that ended in `error`.
    pub error: Option<String>,
}

/// One round, in which a few candidates run on the same cases.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The indices of the candidates in the round.
    pub entrants: Vec<usize>,
    pub cases: usize,
    /// How many trials of the budget this round and all earlier rounds use.
    pub spent: usize,
    /// The score, over all its trials, of the candidate that leads after this round. `None` until the round
    /// is over.
    pub leading_score: Option<f64>,
}

impl Race {
    /// Reads `race.json`. A race that has not begun has only the untuned candidates.
    pub(super) fn read(folder: &Folder, manifest: &Manifest, tuning: &Tuning) -> Result<Self> {
        if !folder.has(files::RACE) && !folder.is_finished() {
            ensure!(
                tuning.splits.is_empty(),
                "{} lacks the race that it carries on; run its `exp tune` command again",
                folder.root().display()
            );
            let candidates =
                (1..manifest.variants.len()).map(|contender| Candidate::new(contender, Settings::new()));
            return Ok(Self { candidates: candidates.collect(), ..Self::default() });
        }

        let damaged = || format!("{} is damaged", folder.path(files::RACE).display());
        let mut race: Self = serde_json::from_str(&folder.read_text(files::RACE)?).with_context(damaged)?;
        ensure!(race.is_valid(manifest, tuning), damaged());
        for error in race.candidates.iter_mut().flat_map(|candidate| &mut candidate.standing.error) {
            *error = printable(error);
        }
        Ok(race)
    }

    /// Whether all indices and values are in range. The folder may come from an untrusted source.
    fn is_valid(&self, manifest: &Manifest, tuning: &Tuning) -> bool {
        let contenders = 1..manifest.variants.len();
        let is_valid = |(index, Candidate { contender, values, .. }): (usize, &Candidate)| {
            let is_in_domain = |(key, value): (&String, &Value)| {
                tuning.parameters_of(*contender).any(|parameter| {
                    parameter.key == *key && parameter.domain.to_unit_interval(value).is_some()
                })
            };
            let is_untuned = contenders.contains(&(index + 1));
            if is_untuned {
                *contender == index + 1 && values.is_empty()
            } else {
                contenders.contains(contender) && values.iter().all(is_in_domain)
            }
        };
        let entrants = self.rounds.iter().flat_map(|round| &round.entrants);
        self.candidates.len() >= contenders.len()
            && self.inherited_rounds <= self.rounds.len()
            && self.candidates.iter().enumerate().all(is_valid)
            && self.rounds.iter().all(|round| {
                (1..=tuning.budget).contains(&(round.cases.saturating_mul(round.entrants.len())))
            })
            && entrants
                .chain(&self.favourites)
                .chain(&self.winner)
                .all(|&index| index < self.candidates.len())
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.write_text(files::RACE, &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// Takes the race back to when the last of its first `count` rounds had just begun.
    pub(super) fn keep_rounds(&mut self, count: usize) {
        self.rounds.truncate(count);
        let untuned = self.candidates.iter().take_while(|candidate| candidate.values.is_empty()).count();
        let entrants = self.rounds.iter().flat_map(|round| &round.entrants);
        self.candidates.truncate(entrants.map(|entrant| entrant + 1).fold(untuned, usize::max));
        for candidate in &mut self.candidates {
            candidate.standing = Standing::default();
        }
        if let Some(last) = self.rounds.last_mut() {
            last.leading_score = None;
        }
        self.favourites.clear();
        self.winner = None;
        self.inherited_rounds = self.inherited_rounds.min(count);
    }

    /// How many trials of the budget the completed rounds have used.
    pub fn spent(&self) -> usize {
        let is_over = |round: &&Round| self.winner.is_some() || round.leading_score.is_some();
        self.rounds.iter().rfind(is_over).map_or(0, |round| round.spent)
    }

    /// The leader's score against the trials spent.
    pub fn progress(&self) -> Vec<Point> {
        self.rounds
            .iter()
            .filter_map(|round| Some(Point::new(round.spent as f64, round.leading_score?)))
            .collect()
    }

    pub fn leader(&self) -> Option<usize> {
        self.winner.or(self.favourites.first().copied())
    }

    /// The candidates in the latest round.
    pub fn entrants(&self) -> &[usize] {
        self.rounds.last().map_or(&[], |round| &round.entrants)
    }

    /// How many trials had been spent at the end of a candidate's last round. `None` for the winner, and for
    /// a candidate that is still in the race.
    pub fn dropped_at(&self, candidate: usize) -> Option<usize> {
        let is_still_in =
            self.winner.map_or(self.entrants().contains(&candidate), |winner| winner == candidate);
        if is_still_in {
            return None;
        }
        self.rounds.iter().rfind(|round| round.entrants.contains(&candidate)).map(|round| round.spent)
    }
}

impl Candidate {
    pub fn new(contender: usize, values: Settings) -> Self {
        Self { contender, values, standing: Standing::default() }
    }

    /// The variant that this candidate is derived from.
    pub fn untuned<'a>(&self, manifest: &'a Manifest) -> &'a Variant {
        &manifest.variants[self.contender]
    }

    /// A parameter's value: the tuned value if there is one, and otherwise the untuned value. `None` if the
    /// parameter is inactive.
    pub fn value<'a>(&'a self, key: &str, manifest: &'a Manifest) -> Option<&'a Value> {
        let value_of =
            |key: &str| self.values.get(key).or_else(|| setting::get(&self.untuned(manifest).params, key));
        let parameters = manifest.tuning.iter().flat_map(|tuning| tuning.parameters_of(self.contender));
        value_of(key).filter(|_| !inactive_keys(parameters, value_of).contains(&key))
    }

    /// A parameter's value as text, formatted as in variants' names.
    pub fn shown(&self, key: &str, manifest: &Manifest) -> String {
        self.value(key, manifest).map(|value| printable(&setting::show(value))).unwrap_or_default()
    }

    /// The keys whose values differ from the untuned settings.
    pub fn changed_keys<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a String> {
        let is_changed = |&(key, value): &(&String, &Value)| {
            !setting::get(&self.untuned(manifest).params, key)
                .is_some_and(|untuned| setting::is_same(untuned, value))
        };
        self.values.iter().filter(is_changed).map(|(key, _)| key)
    }
}
