//! Runs the program once, and collects what it printed.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::command::{Command, Invocation, TrialValues};
use super::scanner::{Scanner, Source, TracedMetric};
use super::settings::{GAP, ProgramSettings};
use super::transcript::Transcript;
use crate::input::shorten_path;
use crate::model::metric::{Better, Metric};
use crate::model::trace::{Step, Trace};
use crate::programs::{Launch, Launcher, ScratchFolder, Stream, Usage, record_input, record_stderr};

/// One command on one case.
pub struct Trial<'a> {
    pub settings: &'a ProgramSettings,
    pub command: &'a Command,
    pub instance: Option<&'a str>,
    /// The name of a metric, and its best known value on the instance.
    pub best_known: Option<(&'a str, f64)>,
    pub traced: Option<&'a Metric>,
}

/// A program that has ended.
pub struct Finished {
    pub usage: Usage,
    /// The value of each declared metric. `None` if no line of the output matched the metric's source.
    pub values: Vec<Option<Result<f64>>>,
    /// The values of the traced metric. Each step has a time, and its count of evaluations is 0.
    pub trace: Trace,
    /// The end of the output.
    pub output: String,
}

impl Trial<'_> {
    pub fn run(&self, seed: u64, launcher: &mut Launcher) -> Result<Finished> {
        let scratch =
            self.command.needs_scratch_folder().then(|| ScratchFolder::new("exp-trial-")).transpose()?;
        let values =
            TrialValues { instance: self.instance, seed, tmp: scratch.as_ref().map(ScratchFolder::path) };
        let invocation = self.command.invocation(&values);
        record_input(&shell_line(&invocation))?;
        let program = self.command.program();
        let Invocation { words, env, stdin } = invocation;
        let launch = Launch {
            words,
            directory: program.directory.clone(),
            env,
            stdin,
            timeout: self.settings.timeout.0,
            memory_limit: self.settings.memory_limit.map(|limit| limit.0),
        };

        let sources = self.sources();
        let traces = <[RefCell<Trace>; 2]>::default();
        let mut scanners =
            traces.each_ref().map(|trace| Scanner::new(&sources, self.traced_metric(&sources, trace)));
        let mut transcript = Transcript::default();
        let started = Instant::now();
        let usage = launcher.run(&launch, |stream, chunk| {
            scanners[stream as usize].push(chunk, started.elapsed());
            transcript.push(stream, chunk);
            if let Stream::Stderr = stream {
                record_stderr(chunk);
            }
        })?;

        // The two streams have no common order, so standard error counts only where standard output has nothing.
        let [in_stdout, in_stderr] = scanners.map(Scanner::finish);
        let values = in_stdout.into_iter().zip(in_stderr).map(|(first, second)| first.or(second)).collect();
        let trace =
            traces.into_iter().map(RefCell::into_inner).find(|trace| !trace.is_empty()).unwrap_or_default();

        // The output may reach a report, so it must not reveal where the user's files are.
        let mut output = transcript.to_text();
        let folders =
            [(scratch.as_ref().map(ScratchFolder::path), "{tmp}"), (Some(&*self.command.base), ".")];
        for (folder, short) in
            folders.into_iter().filter_map(|(folder, short)| Some((folder?.to_str()?, short)))
        {
            output = shorten_path(&output, folder, short);
        }
        Ok(Finished { usage, values, trace, output: program.without_private_paths(&output) })
    }

    fn sources(&self) -> Vec<Source<'_>> {
        let metrics = self.settings.metrics.iter();
        metrics
            .map(|(name, source)| source.pattern.as_ref().map_or(Source::JsonKey(&name.0), Source::Pattern))
            .collect()
    }

    /// Adds each value of the traced metric to `trace`. `None` if nothing is traced.
    fn traced_metric<'a>(
        &'a self,
        sources: &[Source<'a>],
        trace: &'a RefCell<Trace>,
    ) -> Option<TracedMetric<'a>> {
        let is_gap = *self.traced? == GAP;
        let printed = if is_gap { self.best_known?.0 } else { &self.traced?.name };
        let (index, (_, source)) =
            self.settings.metrics.iter().enumerate().find(|(_, (name, _))| name.0 == printed)?;
        let on_value = move |at: Duration, value| {
            let value = if is_gap { self.gap(printed, source.better, value) } else { Some(value) };
            trace.borrow_mut().push(Step { evaluations: 0, value, time_ns: Some(at.as_nanos() as u64) });
        };
        Some(TracedMetric { source: sources[index], on_value: Box::new(on_value) })
    }

    /// How much worse `value` is than the best known one, in percent. If the best known value is 0, a difference of 1
    /// counts as 100%. `None` if the best known values are not those of `metric`.
    pub fn gap(&self, metric: &str, better: Better, value: f64) -> Option<f64> {
        let (_, best) =
            self.best_known.filter(|&(name, _)| name == metric && self.settings.best_known.is_some())?;
        let excess = if better == Better::Lower { value - best } else { best - value };
        Some(100.0 * excess / if best == 0.0 { 1.0 } else { best.abs() })
    }
}

/// The command as a shell would read it, so that the user can run the trial alone.
fn shell_line(Invocation { words, env, stdin }: &Invocation) -> String {
    let quoted = |word: &String| shlex::try_quote(word).unwrap_or_default().into_owned();
    let variables = env.iter().map(|(name, value)| format!("{}={}", quoted(name), quoted(value)));
    let redirection = stdin.iter().map(|file| format!("< {}", quoted(file)));
    variables.chain(words.iter().map(quoted)).chain(redirection).collect::<Vec<_>>().join(" ")
}
