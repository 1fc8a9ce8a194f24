//! One process's share of a run's cases.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Shard `index` of `count`, counted from 1. Cases are assigned round-robin, each with all its trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: std::num::NonZeroUsize,
}

impl Shard {
    pub fn has_case(self, number: usize) -> bool {
        number % self.count + 1 == self.index
    }

    /// Whether any case belongs to both shards. That is so if their indices are equal modulo the greatest
    /// common divisor of their counts.
    pub fn overlaps(self, other: Self) -> bool {
        let mut gcd = self.count.get();
        let mut remainder = other.count.get();
        while remainder != 0 {
            (gcd, remainder) = (remainder, gcd % remainder);
        }
        self.index % gcd == other.index % gcd
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }));
        let is_valid = |shard: &Self| (1..=shard.count.get()).contains(&shard.index);
        shard.filter(is_valid).ok_or("write I/N with I from 1 to N, as in 1/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_overlap_exactly_when_they_share_a_case() {
        let shards: Vec<Shard> =
            (1..7).flat_map(|n| (1..=n).map(move |i| format!("{i}/{n}").parse().unwrap())).collect();
        for (a, b) in shards.iter().flat_map(|a| shards.iter().map(move |b| (*a, *b))) {
            assert_eq!(a.overlaps(b), (0..60).any(|case| a.has_case(case) && b.has_case(case)), "{a} {b}");
        }
        assert!(["0/4", "5/4", "1/0", "1"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
