//! The expensive stage of loading a map: generating it, and drawing its cases or checking those that are
//! listed.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Context;
use serde_json::{Value, json};

use crate::input::{SettingError, Settings, WithKey};
use crate::kinds::Kind;
use crate::maps::{CaseRegion, Content, ListedCases, LoadedMap, MapContext, MapFile, MapSummary};

/// `exp check` generates no map with more cells than this.
const MAX_CELLS_CHECKED: usize = 1024 * 1024;

/// A map with its cases, ready to run.
pub struct PlannedMap {
    pub name: String,
    pub file: MapFile,
    pub stands_in_for: Option<String>,
    pub case_count: usize,
    /// One row of the kind's case columns for each case, concatenated.
    pub cases: Vec<f64>,
    /// The rows of the cases that the map lists beyond `case_count`. They have not been checked.
    pub spare_cases: Vec<f64>,
    pub region: Option<CaseRegion>,
    /// Signs that the map was not read as the user meant.
    pub warnings: Vec<String>,
}

impl PlannedMap {
    /// The path of the map's file within a result folder.
    pub fn saved_path(&self) -> String {
        format!("maps/{}.{}", self.name, self.file.extension)
    }

    /// The map's entry in the experiment that a result folder saves.
    pub(super) fn frozen_entry(&self) -> Value {
        let mut entry = json!({"file": self.saved_path(), "name": self.name, "case_file": "cases.csv", "cases": self.case_count});
        if let Some(real) = &self.stands_in_for {
            entry["stands_in_for"] = json!(real);
        }
        if let Some(region) = &self.region {
            entry["region"] = json!(region.cell);
        }
        if !self.warnings.is_empty() {
            entry["warnings"] = json!(self.warnings);
        }
        entry
    }

    /// The first `count` of the map's random cases.
    pub fn draw_cases(
        &self,
        kind: &dyn Kind,
        settings: &Settings,
        count: usize,
        seed: u64,
    ) -> anyhow::Result<Vec<f64>> {
        let floor = self.region.as_ref().map_or(&self.file, |region| &region.file);
        kind.draw_cases(floor, settings, count, self.file.random_stream(seed))
    }
}

/// A map whose cases have been counted, but not drawn.
pub struct CountedMap {
    /// The key of the list that has the map's entry: `maps` or `test_maps`.
    pub list: &'static str,
    /// The index of the entry in that list.
    pub index: usize,
    /// The kind's own keys in that entry.
    pub entry: Rc<Settings>,
    pub loaded: LoadedMap,
    /// The cases from `case_file`, which replace any that the entry lists.
    pub from_case_file: Option<ListedCases>,
    pub case_count: usize,
}

/// Turns a [`CountedMap`] into a [`PlannedMap`].
pub struct MapPreparer<'a> {
    pub kind: &'a dyn Kind,
    pub settings: &'a Settings,
    pub sources: &'a mut MapContext,
}

impl MapPreparer<'_> {
    pub fn prepare(&mut self, map: CountedMap) -> Result<PlannedMap, SettingError> {
        let (list, index, count) = (map.list, map.index, map.case_count);
        self.with_cases(map, count).under(index).under(list)
    }

    /// Reports the errors that [`prepare`](Self::prepare) would, but skips a map that is expensive to
    /// generate. Returns the map's summary, if it has one.
    pub fn check(&mut self, map: CountedMap) -> Result<Option<MapSummary>, SettingError> {
        if matches!(map.loaded.content, Content::Ungenerated { cells } if cells > MAX_CELLS_CHECKED) {
            let name = &map.loaded.name;
            let warning =
                format!("{name} is too large to generate for a check; `exp run` will check its cells");
            self.sources.warnings.push(warning);
            return Ok(None);
        }

        // Drawing 1 case is enough to show that cases can be drawn.
        let (list, index) = (map.list, map.index);
        self.with_cases(map, 1).map(|planned| MapSummary::of(&planned.file)).under(index).under(list)
    }

    fn with_cases(&mut self, map: CountedMap, to_draw: usize) -> Result<PlannedMap, SettingError> {
        let CountedMap { entry, loaded, from_case_file, case_count, .. } = map;
        let LoadedMap { name, content, stands_in_for, listed, region, warnings } = loaded;
        let (file, listed, region) = match content {
            Content::File(file) => (file, listed, region),
            Content::Ungenerated { .. } => self.generate(&entry)?,
        };

        let (cases, spare_cases) = Default::default();
        let mut map =
            PlannedMap { name, file, stands_in_for, case_count, cases, spare_cases, region, warnings };
        match from_case_file.or(listed) {
            Some(ListedCases { mut rows, .. }) => {
                map.spare_cases =
                    rows.split_off(rows.len().min(case_count * self.kind.info().case_columns.len()));
                let warning = self
                    .kind
                    .check_listed_cases(&map.file, self.settings, &rows)
                    .context(map.name.clone())?;
                map.warnings.extend(warning);
                map.cases = rows;
            }
            None => {
                let drawn = map.draw_cases(self.kind, self.settings, to_draw, self.sources.case_seed);
                map.cases = drawn.context(map.name.clone())?;
            }
        }

        // When a result folder's experiment runs again, a saved warning may arise a second time.
        let mut seen = HashSet::new();
        map.warnings.retain(|warning| seen.insert(warning.clone()));
        self.sources.warnings.extend(map.warnings.iter().map(|warning| format!("{}: {warning}", map.name)));
        Ok(map)
    }

    /// Reads the entry again with generation allowed, so that the kind checks the map as it would check a
    /// file. Returns the map, its listed cases and its region.
    fn generate(
        &mut self,
        entry: &Settings,
    ) -> Result<(MapFile, Option<ListedCases>, Option<CaseRegion>), SettingError> {
        self.sources.may_generate = true;
        match self.kind.read_maps(entry.clone(), self.settings, self.sources)?.pop() {
            Some(LoadedMap { content: Content::File(file), listed, region, .. }) => {
                Ok((file, listed, region))
            }
            _ => unreachable!("a recipe gives one map"),
        }
    }
}
