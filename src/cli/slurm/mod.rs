//! Running an experiment on a Slurm cluster.

mod queue;
mod sbatch;
mod submit;

pub use queue::{cancel, follow_jobs, is_in_queue};
pub use submit::submit;
