//! `exp tune --reuse DIR`: begins a tuning with the rounds of an earlier one.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Candidate, TuningRun, fresh_cases, race_table};
use crate::experiment::{Experiment, candidate_params};
use crate::input::{printable, shell_word};
use crate::model::hash::sha256;
use crate::model::objective::Objective;
use crate::model::setting::first_difference;
use crate::model::setting::show;
use crate::model::time_limit::TIME_LIMIT;
use crate::model::trial::Variant;
use crate::model::tuning::{Parameter, Tuning};
use crate::results::{Folder, Manifest, files};
use crate::runner;

/// A tuning must add at least this many trials to the one that it carries on.
const MIN_NEW_TRIALS: usize = 50;

/// A tuning whose race is over, and which a new tuning carries on.
pub struct EarlierTuning(TuningRun);

impl EarlierTuning {
    /// Finds the tuning among the folders to reuse, if there is one, and prepares `experiment` to carry it on.
    pub fn carry_on(roots: &[PathBuf], experiment: &mut Experiment) -> Result<Option<Self>> {
        let Some(tuning) = experiment.tuning.clone() else { return Ok(None) };
        let mut found = roots.iter().filter_map(|root| TuningRun::find(root).transpose());
        let Some(run) = found.next().transpose()? else { return Ok(None) };
        ensure!(
            found.next().transpose()?.is_none(),
            "only one tuning can be carried on; give --reuse just one"
        );

        let mut earlier = Self(run);
        let context = format!("cannot carry on the tuning in {}", shell_word(earlier.0.folder.root()));
        earlier.check_is_usable(experiment, &tuning).context(context.clone())?;
        earlier.check_is_same_problem(experiment, &tuning).map_err(|why| {
            anyhow!("{context}: {why:#}; undo that change, or leave out --reuse to race from the start")
        })?;
        let splits = fresh_cases::add(experiment, &tuning, &earlier.0).context(context)?;
        experiment.tuning = Some(Tuning { splits, ..tuning });
        earlier.0.trials.refresh(&earlier.0.folder, &earlier.0.manifest)?;
        Ok(Some(earlier))
    }

    /// How many trials of the new budget the earlier race has used.
    pub fn spent(&self) -> usize {
        self.0.race.spent()
    }

    /// Copies the race into the folder of the new tuning.
    pub fn copy_into(&self, folder: &Folder) -> Result<()> {
        race_table::write(folder, &Manifest::read(folder)?, self.0.trials.records())?;
        let mut race = self.0.race.clone();
        race.winner = None;
        race.inherited_rounds = race.rounds.len();
        race.write(folder)
    }

    fn check_is_usable(&self, experiment: &Experiment, tuning: &Tuning) -> Result<()> {
        let TuningRun { folder, race, manifest, .. } = &self.0;
        ensure!(
            race.winner.is_some(),
            "its race is unfinished; run `exp resume {}`",
            shell_word(folder.root())
        );
        self.0.check_race_is_intact()?;
        ensure!(
            manifest.variants.iter().all(|variant| variant.time_limit().is_none())
                && tuning.parameters.iter().all(|parameter| parameter.key != TIME_LIMIT),
            "results under a `time_limit` depend on the machine and its load; leave out --reuse"
        );
        let objective = Objective::read(&experiment.objective, &experiment.metrics, "")?;
        ensure!(folder.has(files::RACE_TRIALS), "its {} is missing", files::RACE_TRIALS);
        ensure!(
            !objective.involves_time()
                || (manifest.objective()?.involves_time() && folder.has(files::RACE_TIMES)),
            "it has no times of its race, and this objective needs them; leave out --reuse"
        );
        ensure!(
            tuning.budget >= self.spent() + MIN_NEW_TRIALS,
            "its {} trials count towards the budget, so give a --budget of at least {}",
            self.spent(),
            self.spent() + MIN_NEW_TRIALS
        );
        Ok(())
    }

    /// Checks that the earlier trials are trials of `experiment`. The objective, the ranges and the test maps may
    /// differ.
    fn check_is_same_problem(&self, experiment: &Experiment, tuning: &Tuning) -> Result<()> {
        let TuningRun { manifest, race, tuning: earlier, .. } = &self.0;
        let kind = experiment.kind;
        ensure!(manifest.kind == kind.info().name, "its kind is {}", manifest.kind);
        ensure!(manifest.seed == experiment.seed, "its seed is {}", manifest.seed);
        if let Some(key) =
            first_difference(&kind.resolve_settings(manifest.settings.clone())?, &experiment.settings)
        {
            bail!("its `{}` differs", printable(key));
        }

        let [earlier_maps, _] = earlier.map_groups(manifest.maps.len());
        let [maps, _] = tuning.map_groups(experiment.maps.len());
        let earlier_maps = manifest.maps[earlier_maps].iter().map(|map| (&map.name, map.sha256.clone()));
        let maps = experiment.maps[maps].iter().map(|map| (&map.name, sha256(&map.file.text)));
        ensure!(earlier_maps.eq(maps), "it raced on other maps");
        let metrics = experiment.metrics.iter().map(|metric| &metric.name);
        ensure!(metrics.eq(manifest.metrics.iter().map(|metric| &metric.name)), "it has other metrics");

        ensure!(manifest.variants.len() == experiment.variants.len(), "it has other contenders");
        for (before, now) in manifest.variants.iter().zip(&experiment.variants) {
            let params = kind.resolve_params(&before.planner, before.params.clone(), "".as_ref());
            let params = params.ok().filter(|_| before.planner == now.planner);
            let params = params.with_context(|| format!("its `{}` is another planner", before.label))?;
            if let Some(key) = first_difference(&params, &now.params) {
                bail!(
                    "its `{}` has other settings outside `tune`, such as `{}`",
                    before.label,
                    printable(key)
                );
            }
            ensure!(
                before.repeats == now.repeats || !manifest.has_metrics_over_repeats(),
                "it has other `repeats`"
            );
        }
        let mut variants = experiment.variants.clone();
        runner::record_programs(kind, &mut variants)?;
        let was_edited = !self.0.folder.changed_files().is_empty();
        // A source file that has appeared since was not part of the program that raced.
        let has_same_files = |(before, now): (&Variant, &Variant)| {
            before.files.iter().all(|(name, hash)| now.files.get(name) == Some(hash))
        };
        ensure!(
            !was_edited && manifest.variants.iter().zip(&variants).all(has_same_files),
            "a file of the program has changed since its race began"
        );

        let is_still_tuned = |before: &Parameter| {
            tuning.parameters_of(before.contender).any(|now| now.key == before.key && now.when == before.when)
        };
        ensure!(
            earlier.parameters.len() == tuning.parameters.len()
                && earlier.parameters.iter().all(is_still_tuned),
            "it tuned other parameters, or had other conditions on them"
        );
        race.candidates.iter().try_for_each(|candidate| check_is_allowed(candidate, experiment, tuning))
    }
}

/// Checks that `experiment` could have had this candidate.
fn check_is_allowed(candidate: &Candidate, experiment: &Experiment, tuning: &Tuning) -> Result<()> {
    for Parameter { key, domain, .. } in tuning.parameters_of(candidate.contender) {
        if let Some(value) =
            candidate.values.get(key).filter(|value| domain.to_unit_interval(value).is_none())
        {
            bail!("it tried {key}={}, which is now outside the range", printable(&show(value)));
        }
    }
    candidate_params(experiment.kind, tuning, &experiment.variants, candidate.contender, &candidate.values)
        .map_err(|problem| anyhow!("it tried settings that now break a rule, since {}", problem.message))?;
    Ok(())
}
