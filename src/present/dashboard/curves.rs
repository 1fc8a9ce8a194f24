//! The lines of the Curves tab, for the baseline and the chosen variants.

use crate::algorithms::geometry::Point;
use crate::analysis::{Sample, profiles};
use crate::model::metric::MetricId;

/// What a metric is drawn against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Against {
    /// The baseline's value of this metric.
    Length(MetricId),
    MapSize,
}

pub struct Curves {
    pub variant: usize,
    pub solved_within: Vec<Point>,
    pub growth: Vec<Point>,
}

impl Curves {
    /// `map_sizes` are needed only against [`Against::MapSize`].
    pub fn of(
        sample: Sample,
        variant: usize,
        metric: MetricId,
        against: Against,
        map_sizes: &[(usize, f64)],
    ) -> Self {
        let growth = match against {
            Against::Length(length) => profiles::by_length(sample, variant, metric, length),
            Against::MapSize => profiles::by_map_size(sample, variant, metric, map_sizes),
        };
        Self { variant, solved_within: profiles::solved_within(sample, variant), growth }
    }
}
