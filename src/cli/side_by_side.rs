//! `exp show A B C`: prints the variants of several runs side by side.

use anyhow::{Result, ensure};

use super::args::{Format, ShowArgs};
use super::exit::Exit;
use super::output::{log, warn};
use super::show::print_analysis;
use super::slurm;
use crate::analysis::SideBySide;
use crate::model::parallel::in_parallel;
use crate::results::Run;

const MAX_RUNS: usize = 200;

pub fn show(args: &ShowArgs) -> Result<Exit> {
    let roots: Vec<_> = [&args.dir].into_iter().chain(&args.others).collect();
    ensure!(
        roots.len() <= MAX_RUNS,
        "at most {MAX_RUNS} runs can be set side by side; `exp list` takes any number"
    );
    let runs = in_parallel(&roots, |root| Run::open(root).map(slurm::follow_jobs));
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;

    let side_by_side = SideBySide::of(&runs)?;
    warn(&side_by_side.warnings());
    if args.best || args.format == Format::Csv {
        for line in side_by_side.legend().into_iter().chain(side_by_side.omissions()) {
            log(line);
        }
    }
    let analysis = side_by_side.analysis(args.spec(&side_by_side.merged.manifest)?)?;
    print_analysis(&analysis, args, side_by_side.preface(), |json| side_by_side.add_to_json(json))?;
    Ok(runs.iter().map(Exit::of).find(|&exit| exit != Exit::Done).unwrap_or(Exit::Done))
}
