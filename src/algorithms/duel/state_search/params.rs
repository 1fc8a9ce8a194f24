//! The state search's parameters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::algorithms::params::{Real, Whole};

/// Plans the tank's movement by best-first search over future states.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The number of actions in a plan.
    pub depth: Whole<1, 100>,
    /// The number of open states that are expanded at a time.
    pub beam: Whole<1, 10_000>,
    /// The number of ticks for which each action is held.
    pub ticks_per_step: Whole<1, 100>,
    /// The limit on states expanded for one plan. At the limit, the best of the deepest states is used.
    pub max_states: Whole<1, 100_000>,
    /// The weights of the terms in a state's cost.
    pub weights: Weights,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            depth: Whole::of(8),
            beam: Whole::of(8),
            ticks_per_step: Whole::of(4),
            max_states: Whole::of(1000),
            weights: Weights::default(),
        }
    }
}

/// The weights of the terms in a state's cost. Every term except `energy` is squared.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    /// The cost of each point of energy lost.
    pub energy: Real<0, 1_000_000>,
    /// The cost of pointing straight at the enemy or away from it, instead of being side-on.
    pub side_on: Real<0, 1_000_000>,
    /// The cost of being 250 pixels nearer to or farther from the enemy than the ideal distance of 500.
    pub distance: Real<0, 1_000_000>,
    /// The cost of being in a corner of the field instead of at its centre.
    pub centre: Real<0, 1_000_000>,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            energy: Real::of(100.0),
            side_on: Real::of(4.0),
            distance: Real::of(3.0),
            centre: Real::of(2.0),
        }
    }
}
