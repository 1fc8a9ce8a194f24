//! Times and amounts of memory as users write them, such as `30s` and `2 GB`.

use std::time::Duration;

use crate::algorithms::geometry::round6;

/// The units of one quantity, from the smallest to the largest, each with its size.
pub struct Units {
    written: &'static [(&'static str, f64)],
    /// Other spellings that are read, but never written.
    aliases: &'static [(&'static str, f64)],
}

const KIB: f64 = 1024.0;

/// In nanoseconds.
pub const TIME: Units = Units {
    written: &[("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9)],
    aliases: &[("µs", 1e3), ("μs", 1e3), ("sec", 1e9), ("m", 60e9), ("min", 60e9), ("h", 3600e9)],
};

/// In bytes. As for Slurm and Java, `2G` is 2 GiB.
pub const MEMORY: Units = Units {
    written: &[("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9)],
    aliases: &[
        ("KiB", KIB),
        ("K", KIB),
        ("MiB", KIB * KIB),
        ("M", KIB * KIB),
        ("GiB", KIB * KIB * KIB),
        ("G", KIB * KIB * KIB),
    ],
};

impl Units {
    /// Reads a positive number with its unit, in upper or lower case.
    pub fn read(&self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase();
        let amount = |&(unit, size): &(&str, f64)| {
            Some(text.strip_suffix(&unit.to_lowercase())?.trim().parse::<f64>().ok()? * size)
        };
        self.written
            .iter()
            .chain(self.aliases)
            .find_map(amount)
            .filter(|&amount| amount.is_finite() && amount > 0.0)
    }

    /// The largest unit that `amount` has at least one of, and that unit's size.
    pub fn fitting(&self, amount: f64) -> (&'static str, f64) {
        *self.written.iter().rfind(|(_, size)| amount >= *size).unwrap_or(&self.written[0])
    }

    /// For example `2.5ms`.
    pub fn write(&self, amount: f64) -> String {
        let (unit, size) = self.fitting(amount);
        format!("{}{unit}", round6(amount / size))
    }
}

/// Reads a time with its unit, such as `2ms`, to the nearest nanosecond.
pub fn read_duration(text: &str) -> Option<Duration> {
    TIME.read(text).map(|nanoseconds| Duration::from_nanos(nanoseconds.round() as u64))
}

pub fn write_duration(duration: Duration) -> String {
    TIME.write(duration.as_nanos() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_with_any_usual_unit_and_never_without_one() {
        assert_eq!(
            ["30s", "1.5 MS", "2min", "1h"].map(|text| TIME.read(text)),
            [30e9, 1.5e6, 120e9, 3600e9].map(Some)
        );
        assert_eq!(["2GB", "1 kib", "1M"].map(|text| MEMORY.read(text)), [2e9, 1024.0, 1048576.0].map(Some));
        assert_eq!(["30", "0s", "-1s", "infs", "1,5s", "s"].map(|text| TIME.read(text)), [None; 6]);
        assert_eq!([TIME.write(120e9), MEMORY.write(1048576.0)], ["120s", "1.048576MB"]);
    }
}
