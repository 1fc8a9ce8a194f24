//! The things that are measured in a trial.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::units::{self, Units};

/// The most metrics that a run may have, not counting time.
pub const MAX_METRICS: usize = 64;

/// Names that a user's metric may not have: the other columns of `trials.csv`, and the keywords that flags and limits
/// accept where they also accept a metric.
const RESERVED_NAMES: [&str; 9] =
    ["map", "case", "variant", "repeat", "status", "error", "time", "failed", "all"];

/// One of a run's metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MetricId {
    /// Wall-clock time, which the runner measures for every kind. It differs from run to run.
    Time,
    /// A metric that the kind measures when it judges an answer, by its index among the metrics of `trials.csv`.
    Judged(usize),
    /// A resource other than wall-clock time, by its index among the run's metrics. It also differs from run to run.
    Resource(usize),
}

impl MetricId {
    /// Time, and then each of the `judged` metrics.
    pub fn all(judged: &[Metric]) -> Vec<Self> {
        let id = |index: usize| {
            if judged[index].is_resource() { Self::Resource(index) } else { Self::Judged(index) }
        };
        [Self::Time].into_iter().chain((0..judged.len()).map(id)).collect()
    }

    /// Whether the metric depends on the machine. The files about such a metric are kept under `timing/`.
    pub fn is_resource(self) -> bool {
        !matches!(self, Self::Judged(_))
    }

    /// Finds a metric by name. `line length` is accepted for `line_length`, because screens spell it that way.
    pub fn named(name: &str, judged: &[Metric]) -> Result<Self, String> {
        let ids = Self::all(judged);
        let names: Vec<_> = ids.iter().map(|id| &*id.among(judged).name).collect();
        let found = ids.iter().find(|id| id.among(judged).name.eq_ignore_ascii_case(&name.replace(' ', "_")));
        found.copied().ok_or_else(|| crate::input::unknown("metric", name, &names))
    }

    /// The metric that this id stands for, in a run whose other metrics are `judged`.
    pub fn among(self, judged: &[Metric]) -> &Metric {
        match self {
            Self::Time => const { &Metric::TIME },
            Self::Judged(column) | Self::Resource(column) => &judged[column],
        }
    }
}

/// A statistic that sums up a metric's values over the cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stat {
    #[default]
    Mean,
    P50,
    P95,
    P99,
    Max,
}

impl Stat {
    pub const ALL: [Self; 5] = [Self::Mean, Self::P50, Self::P95, Self::P99, Self::Max];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::P50 => "p50",
            Self::P95 => "p95",
            Self::P99 => "p99",
            Self::Max => "max",
        }
    }

    /// The fewest cases from which this statistic can be estimated. With fewer, over 5% of samples have no case
    /// beyond the true percentile.
    pub fn least_cases(self) -> usize {
        match self {
            Self::Mean | Self::Max => 1,
            Self::P50 => 6,
            Self::P95 => 60,
            Self::P99 => 300,
        }
    }
}

impl std::str::FromStr for Stat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|stat| stat.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!(
                "unknown figure `{:.40}`; the choices are {}",
                crate::input::printable(name),
                Self::ALL.map(Self::name).join(", ")
            )
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
}

/// What a metric's values are amounts of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A count, or any other number that the metric's name explains.
    #[default]
    None,
    Nanoseconds,
    /// An amount of memory.
    Bytes,
    /// A distance on the map. A grid's cell is 1 wide.
    MapUnits,
    /// A distance multiplied by the cost of the terrain.
    Cost,
    Degrees,
}

impl Unit {
    /// The units in which users write and read a resource. `None` for any other metric.
    pub fn of_resource(self) -> Option<&'static Units> {
        match self {
            Self::Nanoseconds => Some(&units::TIME),
            Self::Bytes => Some(&units::MEMORY),
            _ => None,
        }
    }

    /// The words for a value that is less than another, and for one that is more.
    fn comparatives(self) -> (&'static str, &'static str) {
        match self {
            Self::Nanoseconds => ("faster", "slower"),
            Self::Bytes => ("smaller", "larger"),
            Self::MapUnits => ("shorter", "longer"),
            Self::Cost => ("cheaper", "costlier"),
            Self::None | Self::Degrees => ("lower", "higher"),
        }
    }
}

/// Something that is measured in each trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub name: Cow<'static, str>,
    pub better: Better,
    /// How many decimals `trials.csv` gives its values.
    pub decimals: u8,
    /// Whether it measures the quality of an answer. Such a metric is shown by default, and the regression gate
    /// checks it.
    pub headline: bool,
    #[serde(default)]
    pub unit: Unit,
    /// Whether it is measured once on all of a variant's repeats of a case, and not on each trial. Every solved
    /// repeat then holds that one value, so the mean over the repeats is the value of the case.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub over_repeats: bool,
    /// Whether a value is the percentage by which an answer is worse than the best possible one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_gap: bool,
}

impl Metric {
    /// Wall-clock time, which the runner measures for every kind.
    pub const TIME: Self = Self::count("time").in_unit(Unit::Nanoseconds);

    /// The CPU time of a user's program.
    pub const CPU_TIME: Self = Self::count("cpu_time").in_unit(Unit::Nanoseconds);

    /// The most memory that a user's program had at once.
    pub const PEAK_MEMORY: Self = Self::count("peak_memory").in_unit(Unit::Bytes);

    /// How many candidate answers a planner evaluated.
    pub const EVALUATIONS: Self = Self::count("evaluations");

    /// Checks the name of a metric that a user declares. `built_in` are the names that the kind has taken.
    pub fn check_own_name<'a>(name: &str, built_in: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
        let is_valid = name.len() <= 40
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_valid {
            return Err(
                "a metric's name must be a letter followed by up to 39 letters, digits or `_`, as in `open_peak`".into(),
            );
        }
        if built_in.into_iter().chain(RESERVED_NAMES).any(|reserved| reserved.eq_ignore_ascii_case(name)) {
            return Err(format!(
                "the name `{name}` is built into exp and does not need to be declared; give your own metric another name"
            ));
        }
        Ok(())
    }

    /// A metric of whole numbers, where lower is better.
    pub const fn count(name: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            better: Better::Lower,
            decimals: 0,
            headline: false,
            unit: Unit::None,
            over_repeats: false,
            is_gap: false,
        }
    }

    /// A metric of real numbers, where lower is better.
    pub const fn real(name: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            better: Better::Lower,
            decimals: 6,
            headline: false,
            unit: Unit::None,
            over_repeats: false,
            is_gap: false,
        }
    }

    pub const fn higher_is_better(mut self) -> Self {
        self.better = Better::Higher;
        self
    }

    pub const fn headline(mut self) -> Self {
        self.headline = true;
        self
    }

    pub const fn over_repeats(mut self) -> Self {
        self.over_repeats = true;
        self
    }

    pub const fn gap(mut self) -> Self {
        self.is_gap = true;
        self
    }

    pub const fn in_unit(mut self, unit: Unit) -> Self {
        self.unit = unit;
        self
    }

    /// The comparative for a better value, such as "shorter", or for a worse one, such as "longer".
    pub fn word(&self, is_better: bool) -> &'static str {
        let (less, more) = self.unit.comparatives();
        if is_better == (self.better == Better::Lower) { less } else { more }
    }

    /// Whether this is time or memory.
    pub fn is_resource(&self) -> bool {
        self.unit.of_resource().is_some()
    }

    pub fn is_time(&self) -> bool {
        self.unit == Unit::Nanoseconds
    }
}
