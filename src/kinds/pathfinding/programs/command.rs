//! `use: command`: a user's program that exchanges JSON lines with exp. It receives a map, and then one case at a time.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::algorithms::grid::{Cell, Corners, Grid};
use crate::algorithms::params::Whole;
use crate::algorithms::search::Searcher;
use crate::input::{SettingError, Settings, WithKey};
use crate::kinds::pathfinding::metrics::own_metric;
use crate::kinds::pathfinding::planner::{Counters, Plan, Planner, Task};
use crate::model::metric::{Better, Metric};
use crate::programs::{
    Pipe, Program, Timeout, check_command, check_reported_time, default_timeout, resolve_directory,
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
    /// The time limit for one reply, in seconds.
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

#[derive(Deserialize)]
struct Reply {
    /// `null` means that there is no path. A missing key is an error.
    #[serde(deserialize_with = "Option::deserialize")]
    waypoints: Option<Vec<[Whole<0, 65535>; 2]>>,
    expansions: Option<u64>,
    evaluations: Option<u64>,
    repairs: Option<u64>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "map")]
struct MapMessage<'a> {
    width: u16,
    height: u16,
    rows: Vec<String>,
    corner_cutting: bool,
    moves: u8,
    /// The cost of each cell, row by row.
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<Vec<f64>>>,
    params: &'a Settings,
}

impl<'a> MapMessage<'a> {
    fn new(grid: &Grid, params: &'a Settings) -> Self {
        let map = grid.map();
        let rows = || (0..map.height()).map(|y| (0..map.width()).map(move |x| Cell::new(x, y)));
        let letter = |cell| if map.is_free(cell) { '.' } else { '@' };
        Self {
            width: map.width(),
            height: map.height(),
            rows: rows().map(|row| row.map(letter).collect()).collect(),
            corner_cutting: grid.corners() == Corners::Cut,
            moves: if grid.is_four_way() { 4 } else { 8 },
            costs: map
                .has_costs()
                .then(|| rows().map(|row| row.map(|cell| map.cost(cell)).collect()).collect()),
            params,
        }
    }
}

impl Command {
    /// Checks the parameters, and makes `directory` absolute.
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
        let mut plan = Plan::from(waypoints.map(|points| {
            points.into_iter().map(|[x, y]| Cell::new(x.get() as u16, y.get() as u16)).collect()
        }));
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

    /// Sends `message` to the program that `before_trial` moved to the front, and parses the reply with `read`.
    /// A program that replies with `error` keeps running. After any other failure the program is killed, and the
    /// next trial restarts it.
    fn request<T>(&self, message: &str, read: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        let mut session =
            SESSIONS.with_borrow_mut(VecDeque::pop_front).context("the program is not running")?;
        let line = session.program.exchange(message, Duration::from_secs_f64(self.timeout.get()))?;
        let reply: Value = serde_json::from_str(&line)
            .with_context(|| format!("the program printed `{:.80}`, which is not JSON; print everything else to standard error, and do not print NaN", line.trim()))?;
        if let Some(error) = reply.get("error").filter(|error| !error.is_null()) {
            SESSIONS.with_borrow_mut(|sessions| sessions.push_front(session));
            bail!("the program reported {error}");
        }

        let answer =
            read(reply).with_context(|| format!("the program's reply `{:.80}` is wrong", line.trim()))?;
        SESSIONS.with_borrow_mut(|sessions| sessions.push_front(session));
        Ok(answer)
    }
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
            is_self_timed: self.self_timed,
            is_piped: true,
        })
    }

    fn before_trial(&self, grid: &Grid, map_id: u64) -> Result<bool> {
        let existing = SESSIONS.with_borrow_mut(|sessions| {
            sessions.truncate(MAX_SESSIONS);
            sessions.remove(sessions.iter().position(|session| session.planner == *self)?)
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
            self.request(&serde_json::to_string(&MapMessage::new(grid, &self.params))?, |reply| {
                ensure!(reply["ready"] == true, r#"expected {{"ready": true}}"#);
                Ok(())
            })?;
        }
        SESSIONS.with_borrow_mut(|sessions| sessions[0].map = Some(map_id));
        Ok(!has_map)
    }

    fn plan(&self, _: &mut Searcher, Task { start, goal, seed, .. }: Task) -> Result<Plan> {
        // The seed is cut to 32 bits, which every language's JSON numbers and random generators can hold.
        let message = json!({"type": "case", "start": [start.x, start.y], "goal": [goal.x, goal.y], "seed": seed >> 32});
        let started = Instant::now();
        let reply = self.request(&message.to_string(), |reply| Ok(Reply::deserialize(reply)?))?;
        self.plan_from_reply(reply, started.elapsed())
    }
}
