//! The JSON messages that exp exchanges with a `use: command` program.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::algorithms::grid::{Cell, Corners, Grid};
use crate::algorithms::params::Whole;
use crate::input::Settings;
use crate::kinds::pathfinding::planner::{Task, TracePoint};

#[derive(Serialize)]
#[serde(tag = "type", rename = "map")]
pub struct MapMessage<'a> {
    width: u16,
    height: u16,
    rows: Vec<String>,
    corner_cutting: bool,
    moves: u8,
    /// The cost of each cell, row by row.
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<Vec<f64>>>,
    /// The cost of each degree of turning.
    #[serde(skip_serializing_if = "Option::is_none")]
    turning: Option<f64>,
    params: &'a Settings,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    self_timed: bool,
}

impl<'a> MapMessage<'a> {
    pub fn new(grid: &Grid, params: &'a Settings, self_timed: bool) -> Self {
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
            turning: grid.prices_turns().then(|| grid.turning_weight()),
            params,
            self_timed,
        }
    }
}

pub fn case_message(Task { start, goal, call, trace, .. }: Task) -> String {
    // The seed is cut to 32 bits, which every language's JSON numbers and random generators can hold.
    let mut message = json!({"type": "case", "start": [start.x, start.y], "goal": [goal.x, goal.y], "seed": call.seed >> 32});
    if let Some(limit) = call.time_limit {
        message["time_limit_ns"] = (limit.as_nanos() as u64).into();
    }
    if trace {
        message["trace"] = true.into();
    }
    message.to_string()
}

/// A path. Both `null` and `[]` mean that there is none.
#[derive(Deserialize)]
pub struct Waypoints(Option<Vec<[Whole<0, 65535>; 2]>>);

impl Waypoints {
    pub fn into_path(self) -> Option<Vec<Cell>> {
        let points = self.0.filter(|points| !points.is_empty())?;
        Some(points.into_iter().map(|[x, y]| Cell::new(x.get() as u16, y.get() as u16)).collect())
    }
}

/// The reply to a case.
#[derive(Deserialize)]
pub struct Reply {
    pub waypoints: Waypoints,
    pub expansions: Option<u64>,
    pub evaluations: Option<u64>,
    pub repairs: Option<u64>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct ReplyPoint {
    evaluations: u64,
    time_ns: Option<f64>,
    waypoints: Waypoints,
}

/// Parses the `trace` of a reply.
pub fn trace_points(trace: Value) -> Result<Vec<TracePoint>> {
    let point = |ReplyPoint { evaluations, time_ns, waypoints }| {
        ensure!(time_ns.is_none_or(|time| time >= 0.0), "a `time_ns` is negative");
        let time = time_ns.map(|time| Duration::from_nanos(time as u64));
        Ok(TracePoint { evaluations, time, path: waypoints.into_path() })
    };
    Option::<Vec<ReplyPoint>>::deserialize(trace)?.into_iter().flatten().map(point).collect()
}
