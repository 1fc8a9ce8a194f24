//! The cases and maps that a tuning keeps out of its race, to confirm the winner on them.

use std::collections::HashSet;

use super::planned_map::{CountedMap, PlannedMap};
use crate::algorithms::geometry::round6;
use crate::input::SettingError;
use crate::model::terms::Terms;
use crate::model::trial::CaseColumn;
use crate::model::tuning::Tuning;

pub const TEST_MAPS: &str = "test_maps";

/// Counts the test maps, which come last in `maps`. Doubles the number of cases on each other map whose cases are
/// drawn at random, because the race uses only half of them.
pub fn plan(
    tuning: &mut Tuning,
    maps: &mut [CountedMap],
    has_test_maps: bool,
    terms: Terms,
) -> Result<(), SettingError> {
    for map in maps {
        if map.list == TEST_MAPS {
            tuning.test_maps += 1;
            continue;
        }
        if map.from_case_file.is_none() && map.loaded.listed.is_none() {
            map.case_count *= 2;
        }
        check_count(&map.loaded.name, map.case_count, terms)?;
    }
    if has_test_maps && tuning.test_maps == 0 {
        let why = "these maps are missing, and the race uses their stand-ins; get them with `exp maps fetch`";
        return Err(SettingError::at(TEST_MAPS, why));
    }
    Ok(())
}

/// Makes sure that the race sees nothing that is held out: removes duplicate cases, and refuses a test map that is
/// also raced on. An instance is the same case in any group, so it is raced on at most once, and never if it is a test.
pub fn separate(
    tuning: &Tuning,
    maps: &mut [PlannedMap],
    columns: &[CaseColumn],
    terms: Terms,
) -> Result<(), SettingError> {
    let (raced_maps, test_maps) = maps.split_at_mut(maps.len() - tuning.test_maps);
    let mut seen = HashSet::new();
    if !terms.has_maps() {
        seen.extend(
            test_maps
                .iter()
                .flat_map(|map| map.cases.chunks(columns.len()))
                .map(|row| case_identity(row, columns)),
        );
    }
    for map in raced_maps {
        if let Some(twin) = test_maps.iter().find(|test_map| test_map.file.text == map.file.text) {
            let why = format!(
                "{} is the same {} as {}, which the race uses; remove one",
                twin.name,
                terms.map(),
                map.name
            );
            return Err(SettingError::at(TEST_MAPS, why));
        }
        if terms.has_maps() {
            seen.clear();
        }
        let is_new = |row: &&[f64]| seen.insert(case_identity(row, columns));
        map.cases = map.cases.chunks(columns.len()).filter(is_new).flatten().copied().collect();
        map.case_count = map.cases.len() / columns.len();
        check_count(&map.name, map.case_count, terms)?;
    }
    Ok(())
}

/// A value that is equal for two rows if they are the same case.
pub fn case_identity(row: &[f64], columns: &[CaseColumn]) -> Vec<u64> {
    let defining = row.iter().zip(columns).filter(|(_, column)| column.defines_case);
    defining.map(|(&value, _)| round6(value).to_bits()).collect()
}

fn check_count(map: &str, cases: usize, terms: Terms) -> Result<(), SettingError> {
    if cases < 2 {
        let message = format!(
            "{map} {}",
            terms.reword("has only one case, but tuning holds out half of the cases; give the map more")
        );
        return Err(SettingError::at("maps", message));
    }
    Ok(())
}
