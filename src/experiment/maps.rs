//! From `maps:` to named maps, each with its number of cases.

use std::collections::HashMap;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::case_file::CaseFiles;
use super::keys;
use super::planned::CountedMap;
use super::recipes::Choice;
use crate::input::{self, Problem, Settings, Under, typed};
use crate::kinds::Kind;
use crate::maps::{Content, ListedCases, LoadedMap, Sources};
use crate::model::trial::{ALL_MAPS, MAX_TRIALS};

const USUAL_CASES: u64 = 100;

/// Among the maps that one entry generates: sixteen of the largest.
const MOST_CELLS: usize = 1 << 30;

/// The keys of a map that every kind has.
#[derive(Deserialize, JsonSchema)]
pub struct CommonEntry {
    /// The map's name in results; by default, its file's stem.
    name: Option<String>,
    /// Cases on this map, or `all` for those that it lists.
    cases: Option<Value>,
    /// Take this map's cases from the `cases.csv` of a result folder.
    case_file: Option<String>,
    /// Marks the map as a stand-in for this one, as a result folder's experiment does.
    stands_in_for: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Count {
    All,
    Exactly(u64),
}

impl Count {
    pub fn read(written: &Value) -> Result<Self, Problem> {
        match typed::<f64>(written).ok() {
            _ if written.as_str().is_some_and(|word| word.eq_ignore_ascii_case("all")) => Ok(Self::All),
            Some(count) if count > MAX_TRIALS as f64 => Err(too_many_trials(count)),
            _ => Ok(Self::Exactly(
                typed::<crate::algorithms::params::Whole<1, 50_000_000>>(written)?.get() as u64
            )),
        }
    }
}

pub struct Counts {
    /// From the command line.
    pub forced: Option<u64>,
    /// From the top of the file.
    pub declared: Option<Count>,
    pub trials_per_case: u64,
}

impl Counts {
    /// The count for a map that has none of its own and lists no cases.
    pub fn usual(&self) -> u64 {
        match (self.forced, self.declared) {
            (Some(count), _) | (_, Some(Count::Exactly(count))) => count,
            _ => USUAL_CASES,
        }
    }

    fn of(
        &self,
        loaded: &LoadedMap,
        listed: Option<&ListedCases>,
        own: Option<Count>,
        width: usize,
        warnings: &mut Vec<String>,
    ) -> Result<u64, Problem> {
        let asked = self.forced.map(Count::Exactly).or(own);
        let Some(listed) = listed else {
            return match asked.or(self.declared) {
                Some(Count::Exactly(count)) => Ok(count),
                Some(Count::All) if loaded.stands_in_for.is_none() => Err(Problem::at(
                    "cases",
                    "`all` is for a map that lists its cases; give this one a number",
                )),
                _ => Ok(self.usual()),
            };
        };

        let there = (listed.rows.len() / width) as u64;
        if there == 0 {
            return Err(Problem::new(format!("no cases are listed for {}", loaded.name)));
        }
        if matches!(asked, Some(Count::Exactly(count)) if count > there) {
            warnings.push(format!("{} lists only {there} cases, so it gets no more", loaded.name));
        }
        Ok(match asked.or(self.declared) {
            Some(Count::Exactly(count)) => count.min(there),
            None if !listed.all_by_default => USUAL_CASES.min(there),
            _ => there,
        })
    }
}

fn too_many_trials(count: f64) -> Problem {
    let advice = "use fewer cases, repeats or variants";
    Problem::new(format!("this makes at least {count} trials, past the limit of 50 million; {advice}"))
}

/// Generates no map and draws no case, so that too many trials are refused at once.
pub fn count(
    kind: &dyn Kind,
    entries: &[Value],
    settings: &Settings,
    counts: &Counts,
    sources: &mut Sources,
) -> Result<Vec<CountedMap>, Problem> {
    if entries.is_empty() {
        return Err(Problem::at(
            "maps",
            format!("name at least one map, as in `maps: [{}]`", kind.info().example_map),
        ));
    }

    let mut reader = Reader {
        kind,
        settings,
        counts,
        sources,
        case_files: CaseFiles::default(),
        names: HashMap::new(),
        trials: 0.0,
    };

    let mut counted = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        counted.extend(reader.read(index, entry).under(index).under("maps")?);
    }
    Ok(counted)
}

struct Reader<'a> {
    kind: &'a dyn Kind,
    settings: &'a Settings,
    counts: &'a Counts,
    sources: &'a mut Sources,
    case_files: CaseFiles,
    /// The names so far, in lower case as some file systems ignore it, and whether each is a stand-in's.
    names: HashMap<String, bool>,
    trials: f64,
}

impl Reader<'_> {
    fn read(&mut self, index: usize, written: &Value) -> Result<Vec<CountedMap>, Problem> {
        let entry = if written.is_string() { json!({"file": written}) } else { written.clone() };
        let common: CommonEntry = typed(&entry)?;
        let own_keys = keys::of(|generator| self.kind.entry_schema(generator));
        let own = keys::split(&typed(&entry)?, &keys::of_type::<CommonEntry>(), &own_keys)?;

        let mut counted = Vec::new();
        for choice in Choice::all(own)? {
            counted.extend(self.read_choice(index, &common, &choice)?);
        }

        let cells = |map: &CountedMap| match map.loaded.content {
            Content::Ungenerated { cells } => cells,
            Content::File(_) => 0,
        };
        if counted.iter().map(cells).sum::<usize>() > MOST_CELLS {
            let why =
                "these maps have more cells than the limit for one entry, which is 16 maps of 8,192 x 8,192";
            return Err(Problem::at("generate", format!("{why}; list fewer or smaller ones")));
        }
        Ok(counted)
    }

    fn read_choice(
        &mut self,
        index: usize,
        common: &CommonEntry,
        choice: &Choice,
    ) -> Result<Vec<CountedMap>, Problem> {
        let own = Rc::new(choice.entry.clone());
        let own_count = common.cases.as_ref().map(Count::read).transpose().under("cases")?;
        let loaded_maps = self.kind.read_maps(Settings::clone(&own), self.settings, self.sources)?;
        if common.name.is_some() && loaded_maps.len() > 1 {
            return Err(Problem::at(
                "name",
                format!("one name cannot serve the {} maps that match", loaded_maps.len()),
            ));
        }

        let columns = self.kind.info().case_columns;
        let mut counted = Vec::new();
        for mut loaded in loaded_maps {
            if loaded.stands_in_for.is_none() {
                loaded.name = choice.name(common.name.as_deref(), &loaded.name);
            }
            loaded.stands_in_for = loaded.stands_in_for.or(common.stands_in_for.clone());
            if !self.admit_name(&loaded).under("name")? {
                continue;
            }

            let take =
                |written: &String| self.case_files.take(&self.sources.path(written), columns, &loaded.name);
            let rows = common.case_file.as_ref().map(take).transpose().under("case_file")?;
            let from_case_file = rows.map(|rows| ListedCases { rows, all_by_default: true });
            let listed = from_case_file.as_ref().or(loaded.listed.as_ref());
            let count =
                self.counts.of(&loaded, listed, own_count, columns.len(), &mut self.sources.warnings)?;
            self.trials += count as f64 * self.counts.trials_per_case as f64;
            if self.trials > MAX_TRIALS as f64 {
                return Err(too_many_trials(self.trials));
            }
            counted.push(CountedMap {
                index,
                entry: own.clone(),
                loaded,
                from_case_file,
                case_count: count as usize,
            });
        }
        Ok(counted)
    }

    /// False for a stand-in that is in use already: it is run once, however many maps it replaces.
    fn admit_name(&mut self, loaded: &LoadedMap) -> Result<bool, String> {
        let name = &loaded.name;
        let is_stand_in = loaded.stands_in_for.is_some();
        input::check_file_name(name).map_err(|why| why + " with `name:`")?;
        loaded.stands_in_for.as_deref().map_or(Ok(()), input::check_name)?;
        match self.names.insert(name.to_lowercase(), is_stand_in) {
            _ if name == ALL_MAPS => {
                Err(format!("`{name}` is kept for the row over all maps; choose another"))
            }
            None => Ok(true),
            Some(true) if is_stand_in => Ok(false),
            Some(_) => Err(format!("two maps are named `{name}`; tell them apart with `name:`")),
        }
    }
}
