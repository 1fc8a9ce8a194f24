//! New held-out cases for a tuning that carries on an earlier one.
//!
//! A user may carry on because of what the earlier confirmation showed, so its cases are no longer a fair test. Each
//! map keeps all its earlier cases, at the same indices, and gets new ones after them. So the folder also records
//! which cases a third tuning must avoid.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::TuningRun;
use crate::experiment::{Experiment, PlannedMap, case_identity};
use crate::model::hash::sha256;
use crate::model::tuning::{CaseSplit, Tuning};
use crate::results::Cases;

/// Replaces the cases of each map that `earlier` has too, and returns how every map's cases are now used.
pub fn add(experiment: &mut Experiment, tuning: &Tuning, earlier: &TuningRun) -> Result<Vec<CaseSplit>> {
    let columns = experiment.kind.info().case_columns;
    let identity = |row: &[f64]| case_identity(row, columns);
    let earlier_cases = Cases::read(&earlier.folder, &earlier.manifest)?;
    let earlier_splits = earlier.splits();
    let [raced_maps, earlier_test_maps] = earlier.tuning.map_groups(earlier_splits.len());
    let counts: Vec<_> = experiment.maps.iter().map(|map| map.case_count).collect();

    let mut splits = Vec::new();
    for index in 0..counts.len() {
        let (map, split) = (&experiment.maps[index], tuning.split(index, &counts));
        let hash = sha256(&map.file.text);
        let same_test_map =
            earlier_test_maps.clone().find(|&other| earlier.manifest.maps[other].sha256 == hash);
        let Some(earlier_map) = Some(index).filter(|index| raced_maps.contains(index)).or(same_test_map)
        else {
            splits.push(split);
            continue;
        };
        let (earlier_split, earlier_count) =
            (earlier_splits[earlier_map], earlier.manifest.maps[earlier_map].cases);
        let mut rows: Vec<_> = (0..earlier_count).map(|case| earlier_cases.row(earlier_map, case)).collect();
        let mut pairs = rows[..earlier_split.raced_below].iter().zip(map.cases.chunks(columns.len()));
        ensure!(
            pairs.all(|(before, now)| identity(before) == identity(now)),
            "it raced on other cases of {}; undo that change, or leave out --reuse to race from the start",
            map.name
        );

        let wanted = split.held_out(map.case_count).count();
        let supply = all_cases(experiment, map, 2 * (earlier_count + wanted))?;
        let mut seen: HashSet<_> = rows.iter().map(|row| identity(row)).collect();
        let fresh: Vec<_> =
            supply.chunks(columns.len()).filter(|row| seen.insert(identity(row))).take(wanted).collect();
        // A handful of new cases would be a worse test than the earlier held-out cases, which no race has used.
        if 2 * fresh.len() >= wanted {
            rows.extend(fresh);
            splits.push(CaseSplit { held_out_from: earlier_count, is_repeated: false, ..earlier_split });
        } else {
            splits.push(CaseSplit { is_repeated: true, ..earlier_split });
        }
        let map = &mut experiment.maps[index];
        (map.case_count, map.cases) = (rows.len(), rows.concat());
    }
    Ok(splits)
}

/// Up to `count` cases of the sequence that the map's own cases come from: its random draws, or else its list.
fn all_cases(experiment: &Experiment, map: &PlannedMap, count: usize) -> Result<Vec<f64>> {
    let Experiment { kind, settings, case_seed, .. } = experiment;
    let columns = kind.info().case_columns;
    // A result folder's experiment lists its cases even if they were drawn at random. So the only way to know whether
    // they were drawn is to draw again and compare the first case.
    let is_same_sequence =
        |drawn: &Vec<f64>| case_identity(drawn, columns) == case_identity(&map.cases, columns);
    let drawn = map.draw_cases(*kind, settings, count, *case_seed);
    if let Some(drawn) = drawn.ok().filter(is_same_sequence) {
        return Ok(drawn);
    }
    let listed: Vec<_> =
        map.cases.iter().chain(&map.spare_cases).take(count * columns.len()).copied().collect();
    kind.check_listed_cases(&map.file, settings, &listed).context(map.name.clone())?;
    Ok(listed)
}
