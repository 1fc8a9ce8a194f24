//! The movement rule, which is the same for every planner.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::planner::Rule;
use crate::algorithms::grid::{Corners, Grid, Map};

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
    pub fn is_four_way(&self) -> bool {
        self.moves == Moves::Four
    }

    /// Whether corners may be cut. They never are with 4-way movement, which has no diagonal steps.
    pub fn corners(&self) -> Corners {
        if self.corner_cutting && !self.is_four_way() { Corners::Cut } else { Corners::Solid }
    }

    pub fn grid(&self, map: Map) -> Grid {
        if self.is_four_way() { Grid::four_way(map) } else { Grid::new(map, self.corners()) }
    }

    /// The rules that apply to the experiment, and that each of its planners must support.
    pub fn active(&self, has_costs: bool) -> impl Iterator<Item = Rule> {
        let cuts = self.corners() == Corners::Cut;
        let rules =
            [(Rule::CornerCutting, cuts), (Rule::FourWay, self.is_four_way()), (Rule::Costs, has_costs)];
        rules.into_iter().filter(|&(_, is_active)| is_active).map(|(rule, _)| rule)
    }
}
