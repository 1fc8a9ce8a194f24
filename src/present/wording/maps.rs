//! Words about a run's maps.

use super::numbers::counted;
use crate::input::printable;
use crate::results::Manifest;

/// At most this many distinct warnings are shown. The rest are only counted.
const MAX_WARNINGS: usize = 5;

/// The warnings that the maps got when they were read. Maps with the same warning share a line.
pub fn map_warnings(manifest: &Manifest) -> Vec<String> {
    let mut groups: Vec<(&String, Vec<&String>)> = Vec::new();
    let mut left_out = 0;
    for map in &manifest.maps {
        for warning in &map.warnings {
            match groups.iter().position(|&(known, _)| known == warning) {
                Some(index) => groups[index].1.push(&map.name),
                None if groups.len() < MAX_WARNINGS => groups.push((warning, vec![&map.name])),
                None => left_out += 1,
            }
        }
    }

    let line = |(warning, maps): &(&String, Vec<&String>)| {
        let others = if maps.len() > 1 {
            format!(" and {}", counted(maps.len() - 1, "other map"))
        } else {
            String::new()
        };
        format!("{}{others}: {:.1000}", maps[0], printable(warning))
    };
    let rest = (left_out > 0)
        .then(|| format!("{} has {} about maps", Manifest::FILE, counted(left_out, "more warning")));
    groups.iter().map(line).chain(rest).collect()
}
