//! The movement rule and the fitness, which are the same for every planner.

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::planner::{DEFAULT_STRETCH, Planner, Rule};
use crate::algorithms::grid::{Corners, CostError, Fitness, Grid, Map};
use crate::algorithms::params::Real;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Whether a diagonal step may pass the corner of a blocked cell. This applies to every planner.
    corner_cutting: bool,
    /// The number of neighbours that a step may go to: 8, or 4 for no diagonal steps.
    // The default is not saved, so the settings match those in folders that were written without this key.
    #[serde(skip_serializing_if = "Moves::is_eight")]
    #[schemars(with = "u8", extend("enum" = [4, 8]))]
    moves: Moves,
    /// Prices for turning and for walking near walls. They add the metrics `fitness` and `clearance`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitness: Option<Fitness>,
    /// A route counts in `good_routes` only if it is at most this many times as long as the shortest; 1.15 by default.
    /// The `via` planner keeps within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    stretch: Option<Real<1, 10>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "u8")]
enum Moves {
    Four = 4,
    #[default]
    Eight = 8,
}

impl Moves {
    fn is_eight(&self) -> bool {
        *self == Self::Eight
    }
}

impl TryFrom<f64> for Moves {
    type Error = &'static str;

    fn try_from(count: f64) -> Result<Self, Self::Error> {
        match count {
            4.0 => Ok(Self::Four),
            8.0 => Ok(Self::Eight),
            _ => Err("write 8, or 4 for no diagonal steps"),
        }
    }
}

impl From<Moves> for u8 {
    fn from(moves: Moves) -> Self {
        moves as u8
    }
}

impl Rules {
    pub fn stretch(&self) -> f64 {
        self.stretch.map_or(DEFAULT_STRETCH, Real::get)
    }

    pub fn is_four_way(&self) -> bool {
        self.moves == Moves::Four
    }

    /// Whether corners may be cut. They never are with 4-way movement, which has no diagonal steps.
    pub fn corners(&self) -> Corners {
        if self.corner_cutting && !self.is_four_way() { Corners::Cut } else { Corners::Solid }
    }

    /// Prepares a map. This fails only if the map has costs of its own, and the margin takes them out of range.
    pub fn grid(&self, map: Map) -> Result<Grid> {
        let grid = if self.is_four_way() { Grid::four_way(map) } else { Grid::new(map, self.corners()) };
        let Some(fitness) = self.fitness else { return Ok(grid) };
        grid.with_fitness(fitness).map_err(|error| match error {
            CostError::OutOfRange(cost) => anyhow!(
                "`fitness` raises a terrain cost near a wall to {cost:.1}, and the limit is 100; lower `fitness.wall` or that cost"
            ),
            CostError::TooMany => anyhow!(
                "the terrain and the margin of `fitness` give more than 255 different costs; lower `fitness.margin`, or use fewer terrain costs"
            ),
        })
    }

    /// Whether `fitness` makes the cells near walls cost more.
    pub fn has_margin(&self) -> bool {
        self.fitness.is_some_and(|fitness| fitness.has_margin())
    }

    /// Describes the first of the experiment's rules that `planner` does not support.
    pub fn unsupported_by(&self, planner: &dyn Planner, has_costs: bool) -> Option<&'static str> {
        let rule = self.active(has_costs).find(|&rule| !planner.supports(rule))?;
        Some(if rule == Rule::Costs && !has_costs {
            "the costs of `fitness.wall`"
        } else {
            rule.description()
        })
    }

    /// The rules that apply to the experiment, and that each of its planners must support.
    pub fn active(&self, has_costs: bool) -> impl Iterator<Item = Rule> {
        let cuts = self.corners() == Corners::Cut;
        let rules = [
            (Rule::CornerCutting, cuts),
            (Rule::FourWay, self.is_four_way()),
            (Rule::Costs, has_costs || self.has_margin()),
        ];
        rules.into_iter().filter(|&(_, is_active)| is_active).map(|(rule, _)| rule)
    }
}
