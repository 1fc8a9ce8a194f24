//! `race.json`: the candidates of a tuning, and its rounds.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::algorithms::geometry::Point;
use crate::input::{Settings, printable};
use crate::model::setting;
use crate::model::trial::Variant;
use crate::model::tuning::Tuning;
use crate::results::{Folder, Manifest, files};

/// In trials, candidate `n` is variant `n + 1`, after the baseline. The first candidates are the untuned contenders.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub candidates: Vec<Candidate>,
    /// A round is saved before its first trial, so that a resumed race has the same ones.
    pub rounds: Vec<Round>,
    /// The few candidates that look best so far, the leader first.
    pub favourites: Vec<usize>,
    pub winner: Option<usize>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The variant whose settings it changes.
    pub contender: usize,
    /// By dotted key. Untuned settings have none.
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

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub entrants: Vec<usize>,
    pub cases: usize,
    /// The contenders' trials in it and in all rounds before.
    pub spent: usize,
    /// Of the leader after it, over all that leader's trials. `None` until the round is over.
    pub leading_score: Option<f64>,
}

impl Race {
    /// One that has not begun has only the untuned candidates.
    pub(super) fn read(folder: &Folder, manifest: &Manifest, tuning: &Tuning) -> Result<Self> {
        if !folder.has(files::RACE) && !folder.is_finished() {
            let candidates =
                (1..manifest.variants.len()).map(|contender| Candidate::new(contender, Settings::new()));
            return Ok(Self { candidates: candidates.collect(), ..Self::default() });
        }

        let damaged = || format!("{} is damaged", folder.path(files::RACE).display());
        let mut race: Self = serde_json::from_str(&folder.read_text(files::RACE)?).with_context(damaged)?;
        ensure!(race.is_sound(manifest, tuning), damaged());
        for error in race.candidates.iter_mut().flat_map(|candidate| &mut candidate.standing.error) {
            *error = printable(error);
        }
        Ok(race)
    }

    /// A folder may come from anyone.
    fn is_sound(&self, manifest: &Manifest, tuning: &Tuning) -> bool {
        let contenders = 1..manifest.variants.len();
        let is_sound = |(place, Candidate { contender, values, .. }): (usize, &Candidate)| {
            let is_in_domain = |(key, value): (&String, &Value)| {
                tuning
                    .parameters_of(*contender)
                    .any(|own| own.key == *key && own.domain.share_of(value).is_some())
            };
            match contenders.contains(&(place + 1)) {
                true => *contender == place + 1 && values.is_empty(),
                false => contenders.contains(contender) && values.iter().all(is_in_domain),
            }
        };
        let entrants = self.rounds.iter().flat_map(|round| &round.entrants);
        self.candidates.len() >= contenders.len()
            && self.candidates.iter().enumerate().all(is_sound)
            && self.rounds.iter().all(|round| {
                (1..=tuning.budget).contains(&(round.cases.saturating_mul(round.entrants.len())))
            })
            && entrants
                .chain(&self.favourites)
                .chain(&self.winner)
                .all(|&place| place < self.candidates.len())
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.write_text(files::RACE, &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// The contenders' trials in the rounds that are over.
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

    /// Those of the latest round.
    pub fn entrants(&self) -> &[usize] {
        self.rounds.last().map_or(&[], |round| &round.entrants)
    }

    /// How many trials had been spent at the end of its last round. `None` for the winner.
    pub fn dropped_at(&self, candidate: usize) -> Option<usize> {
        let is_in = self.winner.map_or(self.entrants().contains(&candidate), |winner| winner == candidate);
        self.rounds
            .iter()
            .rfind(|round| !is_in && round.entrants.contains(&candidate))
            .map(|round| round.spent)
    }
}

impl Candidate {
    pub fn new(contender: usize, values: Settings) -> Self {
        Self { contender, values, standing: Standing::default() }
    }

    pub fn untuned<'a>(&self, manifest: &'a Manifest) -> &'a Variant {
        &manifest.variants[self.contender]
    }

    /// Whether tuned or not.
    pub fn value<'a>(&'a self, key: &str, manifest: &'a Manifest) -> Option<&'a Value> {
        self.values.get(key).or_else(|| setting::get(&self.untuned(manifest).params, key))
    }

    /// As names show it.
    pub fn shown(&self, key: &str, manifest: &Manifest) -> String {
        self.value(key, manifest).map(|value| printable(&setting::show(value))).unwrap_or_default()
    }

    /// The keys at which it differs from its untuned settings.
    pub fn changed_keys<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a String> {
        let is_changed = |&(key, value): &(&String, &Value)| {
            !setting::get(&self.untuned(manifest).params, key)
                .is_some_and(|usual| setting::is_same(usual, value))
        };
        self.values.iter().filter(is_changed).map(|(key, _)| key)
    }
}
