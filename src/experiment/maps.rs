//! Reading `maps:` into named maps, each with its number of cases.

use std::collections::HashMap;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::case_count::{CaseCount, CaseCounts, too_many_trials};
use super::case_file::CaseFiles;
use super::held_out::TEST_MAPS;
use super::planned_map::CountedMap;
use super::recipes::Combination;
use super::schema_keys;
use crate::input::{self, SettingError, Settings, WithKey, typed};
use crate::kinds::Kind;
use crate::maps::{Content, ListedCases, LoadedMap, MapContext};
use crate::model::trial::{ALL_MAPS, MAX_TRIALS};

/// The limit on all the maps that one entry generates, which is 16 of the largest size.
const MAX_GENERATED_CELLS: usize = 1 << 30;

/// The keys of a map that every kind has.
#[derive(Deserialize, JsonSchema)]
pub struct CommonEntry {
    /// The map's name in results; by default, the name of its file without the extension.
    name: Option<String>,
    /// The number of cases on this map, or `all` for every case that it lists.
    cases: Option<Value>,
    /// Take this map's cases from the `cases.csv` of a result folder.
    case_file: Option<String>,
    /// The name of the map that this map stands in for. exp writes this key in a result folder's experiment.
    stands_in_for: Option<String>,
    /// Warnings about how the map's original file was read. exp writes this key in a result folder's experiment.
    #[serde(default)]
    warnings: Vec<String>,
}

/// Reads the entries of `maps:` and then of `test_maps:`. No map is generated and no case is drawn yet, so an experiment with too many
/// trials is rejected quickly.
pub fn read_all(
    kind: &dyn Kind,
    [entries, test_entries]: [&[Value]; 2],
    settings: &Settings,
    counts: &CaseCounts,
    sources: &mut MapContext,
) -> Result<Vec<CountedMap>, SettingError> {
    if entries.is_empty() {
        return Err(SettingError::at(
            "maps",
            format!("name at least one map, as in `maps: [{}]`", kind.info().example_map),
        ));
    }

    let mut reader = EntryReader {
        kind,
        settings,
        counts,
        sources,
        case_files: CaseFiles::default(),
        names: HashMap::new(),
        trials: 0.0,
        list: "maps",
    };

    let mut counted = Vec::new();
    for (list, entries) in [("maps", entries), (TEST_MAPS, test_entries)] {
        reader.list = list;
        for (index, entry) in entries.iter().enumerate() {
            counted.extend(reader.read(index, entry).under(index).under(list)?);
        }
    }
    Ok(counted)
}

struct EntryReader<'a> {
    kind: &'a dyn Kind,
    settings: &'a Settings,
    counts: &'a CaseCounts,
    sources: &'a mut MapContext,
    case_files: CaseFiles,
    /// The map names so far, and whether each map is a stand-in. The names are in lower case, because some
    /// file systems ignore case.
    names: HashMap<String, bool>,
    /// The number of trials on the maps so far.
    trials: f64,
    /// The key of the list that is being read.
    list: &'static str,
}

impl EntryReader<'_> {
    fn read(&mut self, index: usize, written: &Value) -> Result<Vec<CountedMap>, SettingError> {
        let entry = if written.is_string() { json!({"file": written}) } else { written.clone() };
        let common: CommonEntry = typed(&entry)?;
        let own_keys = schema_keys::of(|generator| self.kind.entry_schema(generator));
        let own =
            schema_keys::kind_entries(&typed(&entry)?, &schema_keys::of_type::<CommonEntry>(), &own_keys)?;

        let mut counted = Vec::new();
        for combination in Combination::expand(own)? {
            counted.extend(self.read_combination(index, &common, &combination)?);
        }

        let cells = |map: &CountedMap| match map.loaded.content {
            Content::Ungenerated { cells } => cells,
            Content::File(_) => 0,
        };
        if counted.iter().map(cells).sum::<usize>() > MAX_GENERATED_CELLS {
            let why =
                "these maps have more cells than the limit for one entry, which is 16 maps of 8,192 x 8,192";
            return Err(SettingError::at("generate", format!("{why}; list fewer or smaller ones")));
        }
        Ok(counted)
    }

    fn read_combination(
        &mut self,
        index: usize,
        common: &CommonEntry,
        combination: &Combination,
    ) -> Result<Vec<CountedMap>, SettingError> {
        let own = Rc::new(combination.entry.clone());
        let own_count = common.cases.as_ref().map(CaseCount::read).transpose().under("cases")?;
        let loaded_maps = self.kind.read_maps(Settings::clone(&own), self.settings, self.sources)?;
        if common.name.is_some() && loaded_maps.len() > 1 {
            return Err(SettingError::at(
                "name",
                format!(
                    "{} maps match this entry, so they cannot share one name; remove `name`",
                    loaded_maps.len()
                ),
            ));
        }

        let columns = self.kind.info().case_columns;
        let mut counted = Vec::new();
        for mut loaded in loaded_maps {
            if loaded.stands_in_for.is_none() {
                loaded.name = combination.name(common.name.as_deref(), &loaded.name);
            }
            loaded.stands_in_for = loaded.stands_in_for.or(common.stands_in_for.clone());
            loaded.warnings.splice(..0, common.warnings.iter().cloned());
            if !self.register_name(&loaded).under("name")? {
                continue;
            }

            let take =
                |written: &String| self.case_files.take(&self.sources.path(written), columns, &loaded.name);
            let rows = common.case_file.as_ref().map(take).transpose().under("case_file")?;
            let from_case_file = rows.map(|rows| ListedCases { rows, all_by_default: true });
            let listed = from_case_file.as_ref().or(loaded.listed.as_ref());
            let count =
                self.counts.for_map(&loaded, listed, own_count, columns.len(), &mut self.sources.warnings)?;
            self.trials += count as f64 * self.counts.trials_per_case as f64;
            if self.trials > MAX_TRIALS as f64 {
                return Err(too_many_trials(self.trials));
            }
            counted.push(CountedMap {
                list: self.list,
                index,
                entry: own.clone(),
                loaded,
                from_case_file,
                case_count: count as usize,
            });
        }
        Ok(counted)
    }

    /// Checks and records the map's name. Returns false for a stand-in that is already in use, because a
    /// stand-in runs only once, however many maps it replaces.
    fn register_name(&mut self, loaded: &LoadedMap) -> Result<bool, String> {
        let name = &loaded.name;
        let is_stand_in = loaded.stands_in_for.is_some();
        input::check_file_name(name).map_err(|why| why + " with `name:`")?;
        if let Some(real) = &loaded.stands_in_for {
            input::check_name(real)?;
        }
        if name == ALL_MAPS {
            return Err(format!(
                "the name `{name}` is reserved for the row that covers all maps; choose another"
            ));
        }
        match self.names.insert(name.to_lowercase(), is_stand_in) {
            None => Ok(true),
            Some(true) if is_stand_in => Ok(false),
            Some(_) => Err(format!(
                "two {}s are named `{name}`; tell them apart with `name:`",
                self.kind.terms().map()
            )),
        }
    }
}
