//! The commands that work on experiment files, and the loading that `run` and `submit` share with them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::args::{Online, Source};
use super::output::warn;
use super::{Exit, print, say};
use crate::experiment::{Experiment, Outline, Overrides};
use crate::input::shell_word;
use crate::maps::movingai::{Network, Store};
use crate::present::Document;
use crate::present::wording::{count, counted};
use crate::results::Folder;
use crate::runner::{self, Options, Reuse, Reused};

const EXAMPLES: [(&str, Dir); 2] = [
    ("experiments", include_dir!("$CARGO_MANIFEST_DIR/experiments")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
];

const PYTHON_EXAMPLE: [(&str, &[u8]); 2] = [
    ("examples/own-planner.yaml", include_bytes!("../../examples/own-planner.yaml")),
    ("examples/planner.py", include_bytes!("../../examples/planner.py")),
];

impl Online {
    /// `otherwise` holds unless the user has said to stay offline.
    pub fn store(self, otherwise: Network) -> Store {
        Store::from_environment(if self.offline { Network::Offline } else { otherwise })
    }
}

impl Source {
    /// An experiment that is frozen in a result folder reads its maps and cases from there.
    fn check_folder(&self) -> Result<()> {
        Folder::holding(&self.file).map_or(Ok(()), |folder| folder.check())
    }

    fn overrides(&self) -> Overrides {
        Overrides { seed: self.seed, cases: self.cases, budget: None, set: self.set.clone() }
    }

    /// An ordinary experiment.
    pub fn load(&self) -> Result<Experiment> {
        let experiment = self.load_with(self.overrides())?;
        let file = shell_word(&self.file);
        ensure!(experiment.tuning.is_none(), "{file} has settings to tune; use `exp tune {file}`");
        Ok(experiment)
    }

    pub fn load_to_tune(&self, budget: Option<usize>) -> Result<Experiment> {
        let experiment = self.load_with(Overrides { budget, ..self.overrides() })?;
        ensure!(
            experiment.tuning.is_some(),
            "{} has nothing to tune; give a contender ranges, as in `tune: {{population: {{from: 4, to: 200}}}}`, or use `exp run`",
            shell_word(&self.file)
        );
        Ok(experiment)
    }

    fn load_with(&self, overrides: Overrides) -> Result<Experiment> {
        self.check_folder()?;
        let experiment = Experiment::load(&self.file, &overrides, self.online.store(Network::Allowed))?;
        warn(&experiment.warnings);
        Ok(experiment)
    }

    /// Makes the result folder, with the trials in it that can be reused.
    pub fn freeze(&self, experiment: Experiment, root: &Path, shared: bool, options: Options) -> Result<()> {
        // First, so that a mistyped folder leaves no run behind.
        let reuse = Reuse::open(&self.reuse)?;
        let is_tuning = experiment.tuning.is_some();
        runner::freeze(experiment, root, shared)?;
        if !self.reuse.is_empty() && is_tuning {
            crate::tuning::save_reuse_sources(&Folder::at(root), &self.reuse)?;
            say("The runs to reuse will serve the confirmation; the race runs all its own trials.");
        } else if !self.reuse.is_empty() {
            say("Rechecking a sample of the trials to reuse.");
            let Reused { trials, warnings } = reuse.copy_into(root, options)?;
            warn(&warnings);
            say(format!("Reused {}.", counted(trials, "trial")));
        }
        Ok(())
    }

    /// How many trials a run would reuse.
    fn count_reused(&self) -> Result<usize> {
        let reuse = Reuse::open(&self.reuse)?;
        let experiment = Experiment::load(&self.file, &self.overrides(), self.online.store(Network::Later))?;
        let Reused { trials, warnings } = reuse.foresee(experiment)?;
        warn(&warnings);
        Ok(trials)
    }
}

/// `results/NAME-YYYYMMDD-HHMMSS`, with a number after it if that is taken.
pub fn default_folder(experiment: &Experiment) -> PathBuf {
    let stem = format!("{}-{}", experiment.name, chrono::Local::now().format("%Y%m%d-%H%M%S"));
    let mut folders = [stem.clone()]
        .into_iter()
        .chain((2..).map(|n| format!("{stem}-{n}")))
        .map(|name| Path::new("results").join(name));
    folders.find(|folder| !folder.exists()).expect("the numbers never run out")
}

pub fn check(source: &Source) -> Result<Exit> {
    source.check_folder()?;
    let experiment = Outline::load(&source.file, &source.overrides(), source.online.store(Network::Later))?;
    warn(&experiment.warnings);
    if let Err(refusal) = runner::check_commands(experiment.kind, &experiment.variants, false) {
        warn(&[refusal.to_string()]);
    }

    let mut document = Document::default();
    document.heading(counted(experiment.maps.len(), "map"));
    let maps = experiment.maps.iter().map(|map| {
        let mark =
            map.stands_in_for.as_ref().map(|real| format!(" (stand-in for {real})")).unwrap_or_default();
        vec![map.name.clone() + &mark, count(map.case_count)]
    });
    document.table(&["map", "cases"], 1, maps);
    document.heading(counted(experiment.variants.len(), "variant"));
    let variants = experiment.variants.iter().map(|variant| {
        vec![
            variant.name.clone(),
            variant.role.as_str().into(),
            variant.planner.clone(),
            variant.repeats.to_string(),
        ]
    });
    document.table(&["variant", "role", "planner", "repeats"], 3, variants);
    if let Some(tuning) = &experiment.tuning {
        super::tuning::outline(&experiment, tuning, &mut document);
        return print(&document.to_text()).map(|()| Exit::Done);
    }
    document.heading(format!(
        "{} ({}): {}",
        experiment.name,
        experiment.kind.info().name,
        counted(experiment.trials(), "trial")
    ));
    if !source.reuse.is_empty() {
        let reused = source.count_reused()?;
        let rest = experiment.trials().saturating_sub(reused);
        document.heading(format!("{} would be reused, and {} run", counted(reused, "trial"), count(rest)));
    }
    print(&document.to_text()).map(|()| Exit::Done)
}

pub fn init(root: &Path) -> Result<Exit> {
    let in_folders = EXAMPLES.iter().flat_map(|(folder, examples)| {
        examples.files().map(move |file| (root.join(folder).join(file.path()), file.contents()))
    });
    for (path, contents) in
        in_folders.chain(PYTHON_EXAMPLE.map(|(name, contents)| (root.join(name), contents)))
    {
        if path.symlink_metadata().is_ok() {
            say(format!("kept {}, which is there already", path.display()));
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(root))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
        print(&format!("{}\n", shell_word(&path)))?;
    }
    say(format!("Now try: exp run {}", shell_word(&root.join("experiments/baldursgate.yaml"))));
    Ok(Exit::Done)
}
