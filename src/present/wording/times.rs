//! What qualifies a planner's times: whose word they are, and the preparation that they leave out.

use super::numbers::{NONE, count, listed, quantity};
use crate::analysis::{Payoff, PreparationCost};
use crate::model::metric::Metric;
use crate::model::trial::Variant;
use crate::results::Manifest;

pub const SELF_REPORTED: &str = "self-reported";

/// As in `Times are self-reported for a and b.` A label stands for all its variants.
pub fn self_reported(manifest: &Manifest) -> Option<String> {
    let names = |variants: &[Variant]| match variants.iter().all(|variant| variant.self_timed) {
        true => vec![variants[0].label.clone()],
        false => variants.iter().filter(|one| one.self_timed).map(|one| one.name.clone()).collect(),
    };
    let names: Vec<_> = manifest.variants.chunk_by(|a, b| a.label == b.label).flat_map(names).collect();
    (!names.is_empty()).then(|| format!("Times are {SELF_REPORTED} for {}.", listed(&names)))
}

impl PreparationCost {
    pub fn time_in_words(&self) -> String {
        quantity(Some(self.wall_ns), &Metric::TIME)
    }

    pub fn memory_in_words(&self) -> String {
        match self.bytes {
            None => NONE.into(),
            Some(bytes @ 1e6..) => format!("{:.1} MB", bytes / 1e6),
            Some(bytes) => format!("{:.0} kB", (bytes / 1e3).ceil()),
        }
    }

    pub fn payoff_in_words(&self) -> String {
        match self.payoff {
            None => NONE.into(),
            Some(Payoff::After(0)) => "at once".into(),
            Some(Payoff::After(1)) => "after 1 query".into(),
            Some(Payoff::After(queries)) => format!("after {} queries", count(queries as usize)),
            Some(Payoff::Never) => "never".into(),
            Some(Payoff::Unclear) => "unclear".into(),
        }
    }

    /// As in `prepares a map in 80 ms (3.1 MB); it pays off after 900 queries`.
    pub fn in_words(&self) -> String {
        let memory = self.bytes.map(|_| format!(" ({})", self.memory_in_words())).unwrap_or_default();
        let payoff = match self.payoff {
            None | Some(Payoff::Unclear) => String::new(),
            Some(Payoff::Never) => "; it never pays off".into(),
            Some(Payoff::After(_)) => format!("; it pays off {}", self.payoff_in_words()),
        };
        format!("prepares a map in {}{memory}{payoff}", self.time_in_words())
    }
}
