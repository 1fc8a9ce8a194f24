//! The format of a journal's line: a CRC-32, and then fields that are separated by tabs.
//!
//! A line that was cut short, zeroed or changed fails its check and is skipped, so its trial simply runs again.

use std::fmt::Write as _;

use crate::model::trial::Status;
use crate::results::{Record, Times, TrialId};

impl Record {
    /// Whether the two records are equal to the precision that is saved, apart from the times in their traces.
    pub fn equals_when_saved(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|record| {
            let mut line = String::new();
            Self { trace: record.trace.without_times(), ..record.clone() }.write_line(&mut line);
            line
        });
        own == others
    }

    pub(super) fn write_line(&self, out: &mut String) {
        let Self { id, status, readings, detail, error, trace, times: Times { wall, cpu } } = self;
        let TrialId { map, case, variant, repeat } = id;
        let mut fields = format!("{map}\t{case}\t{variant}\t{repeat}\t{status}\t{wall}\t{cpu}\t");
        for reading in readings {
            _ = write!(fields, "{} ", reading.unwrap_or(f64::NAN));
        }
        _ = write!(fields, "\t{error}\t{trace}\t{detail}");
        _ = writeln!(out, "{:08x}\t{fields}", crc32fast::hash(fields.as_bytes()));
    }

    /// Parses a line. `None` if it is damaged. The line may end in CRLF, as it does after a copy through
    /// Windows.
    pub(super) fn from_line(line: &[u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?.trim_matches(['\0', '\r', '\n', '\u{feff}']);
        let (checksum, fields) = line.split_once('\t')?;
        if u32::from_str_radix(checksum, 16).ok()? != crc32fast::hash(fields.as_bytes()) {
            return None;
        }

        let mut fields = fields.split('\t');
        let mut index = || fields.next()?.parse().ok();
        let id = TrialId { map: index()?, case: index()?, variant: index()?, repeat: index()? };
        let status = fields.next()?.parse().ok()?;
        let times = Times { wall: fields.next()?.parse().ok()?, cpu: fields.next()?.parse().ok()? };
        let reading = |text: &str| text.parse().ok().map(|value: f64| (!value.is_nan()).then_some(value));
        let readings = fields.next()?.split_terminator(' ').map(reading).collect::<Option<_>>()?;
        let (error, trace, detail) = match (fields.next()?, fields.next()?, fields.next()) {
            (error, trace, Some(detail)) => (error, trace, detail),
            // Formats 1 and 2 have one field, which holds either the error or the trace.
            (error, detail, None) if status == Status::Error => (error, "", detail),
            (trace, detail, None) => ("", trace, detail),
        };
        let trace = trace.parse().ok()?;
        Some(Self { id, status, readings, error: error.into(), trace, detail: detail.into(), times })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::metric::Metric;
    use crate::model::trial::Outcome;

    #[test]
    fn a_line_reads_back_and_any_damage_to_it_is_noticed() {
        let metrics = ["first", "unmeasured", "last"].map(Metric::real);
        let mut outcome =
            Outcome::new(Status::Collides, String::new()).with(&metrics[2], 7.0).with(&metrics[0], 1.5);
        outcome.trace = "40:1.5 add=1/2".parse().unwrap();
        let id = TrialId { map: 1, case: 22, variant: 3, repeat: 4 };
        let record = Record::new(id, outcome, Times { wall: 9, cpu: 8 }, &metrics);
        assert_eq!(record.readings, [Some(1.5), None, Some(7.0)]);

        let mut line = String::new();
        record.write_line(&mut line);
        assert_eq!(Record::from_line(line.as_bytes()), Some(record));
        for offset in 9..line.len() - 1 {
            let mut damaged = line.clone().into_bytes();
            assert_eq!(Record::from_line(&damaged[..offset]), None);
            damaged[offset] ^= 1;
            assert_eq!(Record::from_line(&damaged), None);
        }
    }

    #[test]
    fn a_line_of_an_earlier_format_holds_an_error_or_a_trace_in_one_field() {
        let read = |status: &str, field: &str| {
            let fields = format!("0\t0\t1\t0\t{status}\t9\t8\t\t{field}\t1:2 3:4");
            let line = format!("{:08x}\t{fields}\n", crc32fast::hash(fields.as_bytes()));
            let record = Record::from_line(line.as_bytes()).unwrap();
            [record.error, record.trace.to_string(), record.detail]
        };
        assert_eq!(read("error", "it crashed"), ["it crashed", "", "1:2 3:4"]);
        assert_eq!(read("ok", "40:1.5"), ["", "40:1.5", "1:2 3:4"]);
    }
}
