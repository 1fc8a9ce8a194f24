//! `use: command`: a user's program that exchanges JSON lines with exp. It receives a map, and then one case at a time.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::protocol::{self, MapMessage, Reply};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::input::{SettingError, Settings, WithKey};
use crate::kinds::Call;
use crate::kinds::pathfinding::metrics::own_metric;
use crate::kinds::pathfinding::planner::{Counters, Plan, Planner, Precomputed, Task};
use crate::model::metric::{Better, Metric};
use crate::programs::{
    Pipe, Program, Timeout, check_command, check_reported_time, default_timeout, record_input,
    resolve_directory,
};

/// The number of programs, one per variant, that a worker keeps running between trials.
const MAX_SESSIONS: usize = 16;

/// Your own program, which exchanges JSON lines with exp. It runs only with `--allow-commands`.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The program and its arguments. They are not passed through a shell.
    command: Vec<String>,
    /// The program's working directory. The default is the folder of the experiment file.
    #[serde(default)]
    directory: String,
    /// Globs of the program's files, within `directory`. They are watched for edits, and copied into the result folder.
    /// Without this, exp watches the source files beside and below a named script, and copies nothing.
    #[serde(default)]
    files: Option<Vec<String>>,
    /// How long exp waits for one reply, in seconds. Any `time_limit` is added to this.
    #[serde(default = "default_timeout")]
    timeout: Timeout,
    /// Parameters that are passed to the program unchanged. Sweep them as `params.NAME`.
    #[serde(default)]
    params: Settings,
    /// Take each trial's time from the `time_ns` of its reply, and mark it as self-reported.
    #[serde(default)]
    self_timed: bool,
    /// The metrics that replies contain under `metrics`. For each name, say whether `lower` or `higher` is better.
    #[serde(default)]
    metrics: BTreeMap<String, Better>,
}

/// A running program, the variant that it serves, and the ID of the map that it last received.
struct Session {
    planner: Command,
    program: Pipe,
    map: Option<u64>,
}

thread_local! {
    /// This worker's programs, with the most recently used first.
    static SESSIONS: RefCell<VecDeque<Session>> = RefCell::default();
}

impl Command {
    /// Checks the parameters, and normalises `directory`.
    pub fn validate(&mut self, base: &Path) -> Result<(), SettingError> {
        check_command(&self.command, self.timeout)?;
        self.directory = resolve_directory(&self.directory, base)?;
        for (name, &better) in &self.metrics {
            own_metric(name, better).under(name.as_str()).under("metrics")?;
        }
        Ok(())
    }

    /// Converts a reply into a plan. `measured` is how long exp waited for the reply.
    fn plan_from_reply(&self, reply: Reply, measured: Duration) -> Result<Plan> {
        let Reply { waypoints, expansions, evaluations, repairs, mut others } = reply;
        let mut plan = Plan::from(waypoints.into_path());
        plan.counters = Counters { expansions, evaluations, repairs };
        if let Some(Value::Object(metrics)) = others.remove("metrics") {
            for (name, value) in metrics.into_iter().filter(|(_, value)| !value.is_null()) {
                if self.metrics.contains_key(&name) {
                    let value =
                        value.as_f64().with_context(|| format!("the program's `{name}` is not a number"))?;
                    plan.readings.push((name.into(), value));
                } else {
                    others.insert(name, value);
                }
            }
        }

        if let Some(trace) = others.remove("trace") {
            plan.trace = protocol::trace_points(trace).context(
                r#"the program's `trace` is not a list such as [{"evaluations": 40, "waypoints": [[0, 0], [9, 4]]}]"#,
            )?;
        }

        if self.self_timed {
            let claim =
                others.remove("time_ns").and_then(|claim| claim.as_f64()).filter(|&claim| claim >= 0.0);
            let claim = claim.context("the reply has no `time_ns` of 0 or more, which `self_timed` needs")?;
            check_reported_time(claim as u64, measured)?;
            plan.claimed_ns = Some((claim as u64).max(1));
        }

        others.remove("error");
        let warning = |key: String| match &*key {
            "time_ns" => "replies with `time_ns`, which is used only with `self_timed: true`".into(),
            _ => format!(
                "replies with `{key:.40}`, which is ignored; to record a metric, declare it under `metrics` in the experiment, and put it under `metrics` in the reply"
            ),
        };
        plan.warnings = others.into_keys().map(warning).collect();
        Ok(plan)
    }

    /// Sends `message` to the program that `load` moved to the front, and parses the reply with `read`.
    /// A program that replies with `error` keeps running. After any other failure the program is killed, and the
    /// next trial restarts it.
    fn request<T>(
        &self,
        message: &str,
        time_limit: Option<Duration>,
        read: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        let mut session =
            SESSIONS.with_borrow_mut(VecDeque::pop_front).context("the program is not running")?;
        record_input(message).context("cannot save the program's input")?;
        let timeout = Duration::from_secs_f64(self.timeout.get()) + time_limit.unwrap_or_default();
        let line = session.program.exchange(message, timeout)?;
        let reply: Value = serde_json::from_str(&line)
            .with_context(|| format!("the program printed `{:.80}`, which is not JSON; print everything else to standard error, and do not print NaN", line.trim()))?;
        if let Some(error) = reply.get("error").filter(|error| !error.is_null()) {
            SESSIONS.with_borrow_mut(|sessions| sessions.push_front(session));
            bail!("the program reported {}", error.as_str().map_or_else(|| error.to_string(), String::from));
        }

        let answer =
            read(reply).with_context(|| format!("the program's reply `{:.80}` is wrong", line.trim()))?;
        SESSIONS.with_borrow_mut(|sessions| sessions.push_front(session));
        Ok(answer)
    }

    fn is_running(&self) -> bool {
        SESSIONS.with_borrow(|sessions| sessions.iter().any(|session| session.planner == *self))
    }

    /// Moves the program to the front of this worker's sessions, starts it if necessary, and makes sure that it has
    /// the map. Returns whether the map had to be sent.
    fn load(&self, grid: &Grid, map_id: u64) -> Result<bool> {
        let existing = SESSIONS.with_borrow_mut(|sessions| {
            let position = sessions.iter().position(|session| session.planner == *self);
            let existing = position.and_then(|position| sessions.remove(position));
            sessions.truncate(MAX_SESSIONS);
            existing
        });

        let session = match existing {
            Some(session) => session,
            None => Session {
                program: Pipe::start(&self.command, Path::new(&self.directory))?,
                planner: self.clone(),
                map: None,
            },
        };

        let has_map = session.map == Some(map_id);
        SESSIONS.with_borrow_mut(|sessions| sessions.push_front(Session { map: None, ..session }));
        if !has_map {
            self.request(
                &serde_json::to_string(&MapMessage::new(grid, &self.params, self.self_timed))?,
                None,
                |reply| {
                    ensure!(reply["ready"] == true, r#"expected {{"ready": true}}"#);
                    Ok(())
                },
            )?;
        }
        SESSIONS.with_borrow_mut(|sessions| sessions[0].map = Some(map_id));
        Ok(!has_map)
    }
}

/// A case for a program that has just started, so that lazy imports and compilation happen off the clock. It is an
/// upcoming case of median length, in reverse. A case that will be timed is avoided, because the program might
/// cache its answer.
fn warm_up_case(cases: &[(Cell, Cell)]) -> Option<(Cell, Cell)> {
    let timed: HashSet<_> = cases.iter().collect();
    let mut reversed = cases.iter().map(|&(start, goal)| (goal, start));
    let mut untimed: Vec<_> = reversed.clone().filter(|case| !timed.contains(case)).collect();
    untimed.sort_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
    untimed.get(untimed.len() / 2).copied().or_else(|| reversed.next_back())
}

impl Planner for Command {
    fn metrics(&self) -> Vec<Metric> {
        self.metrics.iter().flat_map(|(name, &better)| own_metric(name, better)).collect()
    }

    fn program(&self) -> Option<Program> {
        let directory = self.directory.clone().into();
        Some(Program {
            words: self.command.clone(),
            directory,
            files: self.files.clone(),
            is_self_timed: self.self_timed,
            is_piped: true,
        })
    }

    fn before_trial(&self, grid: &Grid, map_id: u64, cases: &[(Cell, Cell)], call: Call) -> Result<bool> {
        let was_running = self.is_running();
        let has_loaded = self.load(grid, map_id)?;
        if !was_running && let Some(case) = warm_up_case(cases) {
            // A failure here belongs to no trial. If it ends the program, the next copy goes without a warm-up.
            let task = Task::new(case, Call { seed: 0, ..call }, Precomputed::NONE);
            _ = self.request(&protocol::case_message(task), call.time_limit, |_| Ok(()));
            self.load(grid, map_id)?;
        }
        Ok(has_loaded)
    }

    fn plan(&self, _: &mut Searcher, task: Task) -> Result<Plan> {
        let message = protocol::case_message(task);
        let started = Instant::now();
        let reply = self.request(&message, task.call.time_limit, |reply| Ok(Reply::deserialize(reply)?))?;
        self.plan_from_reply(reply, started.elapsed())
    }
}
