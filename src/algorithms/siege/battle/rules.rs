//! The rules of the game, which are the same for every variant, and the layout of one case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::algorithms::navmesh::{Sampler, Spot};
use crate::algorithms::params::{Ratio, Real, Whole};
use crate::algorithms::random::Rng;
use crate::algorithms::siege::Cannon;

/// The rules of the game. Distances are in map units, and times in ticks.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The number of waves. Each wave has one agent from each of the 3 spawn points.
    pub waves: Whole<1, 100>,
    /// Ticks from one wave to the next.
    pub wave_ticks: Whole<1, 10_000>,
    /// The game ends after this many ticks, even if agents are still in play.
    pub max_ticks: Whole<1, 20_000>,
    /// An agent has reached the base when it is within this distance and in line of sight.
    pub base_radius: Real<0, 1000>,
    pub agent: AgentRules,
    pub defender: DefenderRules,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AgentRules {
    pub health: Whole<1, 1_000_000>,
    pub speed: Real<0, 1000>,
    pub damage: Whole<0, 1_000_000>,
    /// Ticks from one shot to the next.
    pub reload: Whole<1, 10_000>,
    pub shot_speed: Real<0, 1000>,
    pub gravity: Real<0, 1000>,
    /// A shot damages the defender if it lands within this distance and in line of sight.
    pub blast_radius: Real<0, 1000>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DefenderRules {
    pub health: Whole<1, 1_000_000>,
    pub speed: Real<0, 1000>,
    pub damage: Whole<0, 1_000_000>,
    /// Ticks from one shot to the next.
    pub reload: Whole<1, 10_000>,
    /// The defender shoots at the nearest agent that is within this distance and in line of sight.
    pub range: Real<0, 1_000_000>,
    /// The probability that a shot hits.
    pub accuracy: Ratio,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            waves: Whole::of(3),
            wave_ticks: Whole::of(60),
            max_ticks: Whole::of(5000),
            base_radius: Real::of(1.0),
            agent: AgentRules::default(),
            defender: DefenderRules::default(),
        }
    }
}

impl Default for AgentRules {
    fn default() -> Self {
        Self {
            health: Whole::of(30),
            speed: Real::of(0.4),
            damage: Whole::of(10),
            reload: Whole::of(10),
            shot_speed: Real::of(1.5),
            gravity: Real::of(0.1),
            blast_radius: Real::of(1.5),
        }
    }
}

impl Default for DefenderRules {
    fn default() -> Self {
        Self {
            health: Whole::of(100),
            speed: Real::of(0.15),
            damage: Whole::of(10),
            reload: Whole::of(5),
            range: Real::of(14.0),
            accuracy: Ratio::of(0.7),
        }
    }
}

impl AgentRules {
    pub fn cannon(&self) -> Cannon {
        Cannon { speed: self.shot_speed.get(), gravity: self.gravity.get() }
    }
}

/// The base, spawn points and patrol points of one game. All are connected.
#[derive(Clone, Copy)]
pub struct Layout {
    pub base: Spot,
    pub spawns: [Spot; 3],
    /// The patrol points. The defender starts at the first and visits them in a loop.
    pub patrol: [Spot; 3],
}

impl Layout {
    /// Draws a random layout. The base can be anywhere. Each spawn point is the farthest from the base of 4
    /// random spots, and each patrol point is the nearest of 32, so the layout scales with the map.
    pub fn random(sampler: &Sampler, rng: &mut Rng) -> Option<Self> {
        let base = sampler.anywhere(rng)?;
        let mut best_of = |count, sign: f64| {
            let score = |spot: &Spot| sign * spot.at().distance(base.at());
            let spots = (0..count).filter_map(|_| sampler.connected_to(base, rng));
            spots.max_by(|a, b| score(a).total_cmp(&score(b)))
        };

        let spawns = [best_of(4, 1.0)?, best_of(4, 1.0)?, best_of(4, 1.0)?];
        Some(Self { base, spawns, patrol: [best_of(32, -1.0)?, best_of(32, -1.0)?, best_of(32, -1.0)?] })
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        [self.base].into_iter().chain(self.spawns).chain(self.patrol)
    }
}
