//! The things that are measured in a trial.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The most that a run may have, besides time.
pub const MAX_METRICS: usize = 64;

/// One of a run's metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MetricId {
    /// What the runner measures, for every kind. It differs from run to run.
    Time,
    /// One that the kind judges a trial by, as its place among the columns of `trials.csv`.
    Judged(usize),
}

impl MetricId {
    /// Time, and then each of the `judged` metrics.
    pub fn all(judged: &[Metric]) -> Vec<Self> {
        [Self::Time].into_iter().chain((0..judged.len()).map(Self::Judged)).collect()
    }

    /// `line length` will do for `line_length`, as that is how screens spell it.
    pub fn named(name: &str, judged: &[Metric]) -> Result<Self, String> {
        let ids = Self::all(judged);
        let names: Vec<_> = ids.iter().map(|id| &*id.among(judged).name).collect();
        let found = ids.iter().find(|id| id.among(judged).name.eq_ignore_ascii_case(&name.replace(' ', "_")));
        found.copied().ok_or_else(|| crate::input::unknown("metric", name, &names))
    }

    pub fn among(self, judged: &[Metric]) -> &Metric {
        match self {
            Self::Time => const { &Metric::TIME },
            Self::Judged(column) => &judged[column],
        }
    }
}

/// One figure for a metric's values over the cases.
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

    /// The fewest cases that support it. With fewer, over 5% of samples have no case beyond the true percentile.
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

/// Something that is measured in each trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub name: Cow<'static, str>,
    pub better: Better,
    pub decimals: u8,
    /// A measure of quality: it gets bars on the overview, and can count as a regression.
    pub headline: bool,
    /// These are not saved, and come from the kind again when a folder is read.
    #[serde(skip)]
    pub words: Comparatives,
}

/// How to say that a value is less than another, and that it is more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparatives {
    pub less: &'static str,
    pub more: &'static str,
}

impl Comparatives {
    const PLAIN: Self = Self { less: "lower", more: "higher" };
}

impl Default for Comparatives {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Metric {
    /// Wall-clock nanoseconds, which the runner measures for every kind.
    pub const TIME: Self = Self::count("time").worded("faster", "slower");

    pub const fn count(name: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            better: Better::Lower,
            decimals: 0,
            headline: false,
            words: Comparatives::PLAIN,
        }
    }

    pub const fn real(name: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            better: Better::Lower,
            decimals: 6,
            headline: false,
            words: Comparatives::PLAIN,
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

    pub const fn worded(mut self, less: &'static str, more: &'static str) -> Self {
        self.words = Comparatives { less, more };
        self
    }

    /// The word for a value that is better than another, or else for one that is worse.
    pub fn word(&self, is_better: bool) -> &'static str {
        if is_better == (self.better == Better::Lower) { self.words.less } else { self.words.more }
    }

    pub fn is_time(&self) -> bool {
        self.name == Self::TIME.name
    }
}
