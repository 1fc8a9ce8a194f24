//! Opening result folders for the commands that read them.

use std::path::Path;

use anyhow::Result;

use super::slurm;
use crate::analysis::AnalysisSpec;
use crate::model::parallel::in_parallel;
use crate::results::{Manifest, Run};

/// Opens a run, with the analysis spec that `make_spec` builds from its manifest. If that is the experiment's own
/// spec, cached findings are used where possible, so that the trials need not be read.
pub fn open_run(
    root: &Path,
    make_spec: impl FnOnce(&Manifest) -> Result<AnalysisSpec>,
) -> Result<(Run, AnalysisSpec)> {
    let manifest = Manifest::of_result(root)?.1;
    let spec = make_spec(&manifest)?;
    let run = if spec == AnalysisSpec::of(&manifest)? {
        crate::analysis::open_with_cached_findings(root)?
    } else {
        Run::open(root)?
    };
    Ok((slurm::follow_jobs(run), spec))
}

/// Opens two runs in parallel, ready to be diffed.
pub fn open_pair(roots: [&Path; 2]) -> Result<[Run; 2]> {
    let open = |root: &&Path| {
        Run::open(root).map(slurm::follow_jobs).and_then(|run| run.index_details().map(|()| run))
    };
    let mut runs = in_parallel(&roots, open).into_iter();
    let (a, b) = runs.next().zip(runs.next()).expect("there are two roots");
    Ok([a?, b?])
}
