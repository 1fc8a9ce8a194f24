//! Movement planned by best-first search over the tank's future states.
//!
//! Each step of a plan holds one action for a few ticks. The search expands the `beam` cheapest open states
//! at a time, until the cheapest is `depth` steps ahead. The tank then performs only the first action of that
//! plan, and plans again (a receding horizon).
//!
//! The search cannot see bullets. For each wave it assumes two virtual bullets, one aimed head-on and one
//! leading, and each counts for half the damage.

mod forecast;
mod params;
mod state;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forecast::Forecast;
pub use params::Params;
use rustc_hash::FxHashSet;
use state::{Action, Key, State};

use super::{Drive, Field, Mover, Observation};

/// An entry of the open list. The cheapest state comes first. Ties go to the deeper state, and then the
/// older.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OpenEntry {
    /// The state's cost in millionths, as an integer so that it can be ordered.
    cost: i64,
    depth: Reverse<usize>,
    /// The index into `states`.
    index: usize,
}

pub struct StateSearch<'a> {
    params: &'a Params,
    forecast: Forecast,
    action: Action,
    /// The tick on which the current action has been held for a whole step.
    step_ends: u32,
    expanded: u64,
    // These three are cleared for each plan. They are fields only so that their allocations are reused.
    states: Vec<State>,
    open: BinaryHeap<Reverse<OpenEntry>>,
    seen: FxHashSet<Key>,
}

impl<'a> StateSearch<'a> {
    pub fn new(params: &'a Params) -> Self {
        Self {
            params,
            forecast: Forecast::default(),
            action: Action::Nothing,
            step_ends: 0,
            expanded: 0,
            states: Vec::new(),
            open: BinaryHeap::new(),
            seen: FxHashSet::default(),
        }
    }

    /// Searches from the current state, and returns the first action of the best plan.
    fn plan(&mut self, observation: &Observation) -> Action {
        let depth = self.params.depth.get();
        let beam = self.params.beam.get();
        self.forecast.predict(observation, depth * self.params.ticks_per_step.get());
        self.states.clear();
        self.open.clear();
        self.seen.clear();
        let mut batch =
            vec![State { tank: *observation.own, spent: 0, depth: 0, first_action: Action::Nothing }];
        let mut budget = self.params.max_states.get();
        loop {
            for state in batch.drain(..) {
                self.expand(state, observation.field);
                budget -= 1;
            }
            // A state at full depth is not expanded. It returns to the open list, because it may become the
            // best.
            let mut finished = Vec::new();
            while batch.len() < budget && batch.len() + finished.len() < beam {
                let Some(Reverse(entry)) = self.open.pop() else { break };
                let state = self.states[entry.index];
                if state.depth < depth {
                    batch.push(state);
                } else if batch.is_empty() {
                    return state.first_action;
                } else {
                    finished.push(Reverse(entry));
                }
            }
            self.open.extend(finished);
            if batch.is_empty() {
                let open = self.open.iter().map(|Reverse(entry)| entry);
                let deepest = open.min_by_key(|entry| (entry.depth, entry.cost, entry.index));
                return deepest.map_or(Action::Nothing, |entry| self.states[entry.index].first_action);
            }
        }
    }

    fn expand(&mut self, parent: State, field: Field) {
        self.expanded += 1;
        let ticks_per_step = self.params.ticks_per_step.get();
        let ticks = parent.depth * ticks_per_step..(parent.depth + 1) * ticks_per_step;
        let enemy = self.forecast.enemy_after(ticks.end - 1);
        for action in Action::ALL {
            let first_action = if parent.depth == 0 { action } else { parent.first_action };
            let mut state = State { depth: parent.depth + 1, first_action, ..parent };
            for tick in ticks.clone() {
                let drive = action.drive(&state.tank);
                self.forecast.simulate_tick(tick, &mut state.tank, &mut state.spent, drive, field);
            }
            if self.seen.insert(state.key()) {
                let cost = (state.cost(&self.params.weights, enemy, field) * 1e6) as i64;
                let entry = OpenEntry { cost, depth: Reverse(state.depth), index: self.states.len() };
                self.open.push(Reverse(entry));
                self.states.push(state);
            }
        }
    }
}

impl Mover for StateSearch<'_> {
    fn drive(&mut self, observation: &Observation) -> Drive {
        self.forecast.observe(observation);
        // A new wave invalidates the current plan, so plan again at once.
        if observation.time >= self.step_ends || observation.new_wave.is_some() {
            self.action = self.plan(observation);
            self.step_ends = observation.time + self.params.ticks_per_step.get() as u32;
        }
        self.action.drive(observation.own)
    }

    fn states_expanded(&self) -> u64 {
        self.expanded
    }
}
