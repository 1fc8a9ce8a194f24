//! Turns the way a program ended, and what it printed, into the trial's outcome.

use super::settings::GAP;
use super::transcript;
use super::trial::{Finished, Trial};
use crate::model::metric::Metric;
use crate::model::trial::{Outcome, Status};
use crate::programs::Ending;

pub fn outcome(trial: &Trial, finished: Finished) -> Outcome {
    let mut outcome = match status(trial, &finished) {
        Ok(status) => with_values(Outcome::new(status, String::new()), trial, &finished),
        Err(why) => Outcome::error(&format!("{why}; {}", transcript::quote_end(&finished.output))),
    };

    let Finished { usage, trace, output, .. } = finished;
    let wall_ns = usage.wall.as_nanos() as u64;
    outcome.trace = trace;
    outcome.detail = transcript::to_detail(&output);
    outcome.claimed_ns = Some(wall_ns);
    outcome
        .with(&Metric::CPU_TIME, usage.cpu.as_nanos() as f64)
        .with(&Metric::PEAK_MEMORY, usage.peak_memory as f64)
}

/// The trial's status, or the reason why it is an error.
fn status(trial: &Trial, finished: &Finished) -> Result<Status, String> {
    match finished.usage.ending {
        Ending::TimedOut => return Ok(Status::Timeout),
        Ending::OutOfMemory => return Ok(Status::OutOfMemory),
        Ending::Killed(signal) => {
            let name =
                signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from);
            return Err(format!("the program was killed by {name}"));
        }
        Ending::Exited(code) if trial.settings.ok_exit.iter().all(|ok| ok.get() != code as usize) => {
            return Err(format!("the program exited with status {code}, which is not in `ok_exit`"));
        }
        Ending::Exited(_) => {}
    }

    for ((name, source), value) in trial.settings.metrics.iter().zip(&finished.values) {
        let why = match value {
            Some(Ok(_)) => continue,
            Some(Err(why)) => why.to_string(),
            None if source.pattern.is_some() => "no line matches its pattern".into(),
            None => "no line is a JSON object, and the metric has no `pattern`".into(),
        };
        return Err(format!("the program gave no `{}`: {why}", name.0));
    }
    Ok(Status::Ok)
}

/// Adds the values that the output has. A program that was stopped may have printed some.
fn with_values(mut outcome: Outcome, trial: &Trial, finished: &Finished) -> Outcome {
    for (metric, value) in trial.settings.declared_metrics().iter().zip(&finished.values) {
        if let Some(&Ok(value)) = value.as_ref() {
            let gap = trial.gap(&metric.name, metric.better, value);
            outcome = outcome.with_reported(metric, Some(value)).with_reported(&GAP, gap);
        }
    }
    outcome
}
