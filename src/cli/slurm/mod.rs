//! Running an experiment on a Slurm cluster.

mod queue;
mod sbatch;
mod submit;

pub use queue::{cancel, follow_jobs};
pub use submit::submit;
