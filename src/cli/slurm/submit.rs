//! `exp submit`: a Slurm job array of shards, and a job after it that finishes the folder.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::sbatch;
use crate::cli::args::SubmitArgs;
use crate::cli::exit::Exit;
use crate::cli::load::default_folder;
use crate::cli::output::{log, print};
use crate::input::shell_word;
use crate::results::Folder;
use crate::results::live::Submission;
use crate::runner::{self, Options};

/// Where Slurm's logs go, within the result folder. They are under `timing/` because they differ from run to run.
const LOG_FOLDER: &str = "timing/slurm";

pub fn submit(args: &SubmitArgs) -> Result<Exit> {
    sbatch::check_options(&args.sbatch_args)?;
    let experiment = args.experiment.load()?;
    runner::check_commands(experiment.kind, &experiment.variants, args.allow_commands)?;
    let found = Command::new("sbatch").arg("--version").output();
    found.context(
        "cannot run sbatch; submit from a Slurm login node, or start each `exp run --shard I/N` ydefaultself",
    )?;

    let root = args.out.clone().unwrap_or_else(|| default_folder(&experiment));
    let name = format!("--job-name=exp-{}", experiment.name);
    let folder = shell_word(&root);
    let options = Options { jobs: 1, allow_commands: args.allow_commands, ..Options::default() };
    args.experiment.create_folder(experiment, &root, true, options)?;
    std::fs::create_dir_all(root.join(LOG_FOLDER))
        .with_context(|| format!("cannot write to {}", root.display()))?;

    let submit_job = |log_name: &str, shard: &str, overrides: &[String]| {
        let defaults = [name.clone(), format!("--output={LOG_FOLDER}/{log_name}.log")];
        let options =
            defaults.into_iter().chain(args.sbatch_args.iter().cloned()).chain(overrides.iter().cloned());
        sbatch::submit(&root, options, &script(&root, shard, args.allow_commands)?)
    };

    let shard = format!(" --shard \"$SLURM_ARRAY_TASK_ID/{}\"", args.shards);
    let throttle = args.at_once.map(|max| format!("%{max}")).unwrap_or_default();
    let time = chrono::Utc::now();
    let array = submit_job("%A-shard-%a", &shard, &[format!("--array=1-{}{throttle}", args.shards)])
        .with_context(|| format!("nothing was submitted; to try again, add `--out {folder}`"))?;

    // Given several clusters, Slurm picks one for each job. A job cannot depend on a job on another cluster, so
    // the finishing job must go to the array's cluster.
    let cluster = array.cluster.filter(|_| sbatch::names_clusters(&args.sbatch_args));
    let array = array.number;
    let mut submission = Submission { jobs: vec![array], cluster, time, folder: root.canonicalize()? };
    submission.save(&Folder::at(&root))?;

    // The finishing job starts however the array ends, because it also runs the trials of any cancelled task.
    let same_cluster = submission.cluster.iter().map(|cluster| format!("--clusters={cluster}"));
    let options: Vec<_> = same_cluster.chain([format!("--dependency=afterany:{array}")]).collect();
    let finish = submit_job("%j-finish", "", &options)
        .with_context(|| {
            format!("job array {array} is submitted, but you must run `exp resume {folder}` after it")
        })?
        .number;
    submission.jobs.push(finish);
    submission.save(&Folder::at(&root))?;

    log(format!(
        "Submitted job array {array}, and job {finish} to finish the folder. Follow them with `exp watch {folder}`."
    ));
    print(&format!("{}\n", root.display())).map(|()| Exit::Done)
}

/// The batch script of a job. `shard` is the `--shard` argument, or is empty for the finishing job.
fn script(root: &Path, shard: &str, allow_commands: bool) -> Result<String> {
    let quoted = |path: &Path| {
        let text = path.to_str().with_context(|| format!("the path {} is not UTF-8", path.display()))?;
        anyhow::Ok(shlex::try_quote(text)?.into_owned())
    };

    let exp = quoted(&std::env::current_exe()?)?;
    let root = quoted(&std::path::absolute(root)?)?;
    let allow = if allow_commands { " --allow-commands" } else { "" };
    Ok(format!(
        "#!/bin/sh\nexec {exp} resume {root} --plain --jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"{shard}{allow}\n"
    ))
}
