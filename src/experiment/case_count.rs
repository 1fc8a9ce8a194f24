//! Deciding how many cases each map gets.

use serde_json::Value;

use crate::algorithms::params::Whole;
use crate::input::{SettingError, typed};
use crate::maps::{ListedCases, LoadedMap};
use crate::model::trial::MAX_TRIALS;

const DEFAULT_CASES: u64 = 100;

/// The value of a `cases` setting.
#[derive(Clone, Copy)]
pub enum CaseCount {
    All,
    Exactly(u64),
}

impl CaseCount {
    pub fn read(written: &Value) -> Result<Self, SettingError> {
        if written.as_str().is_some_and(|word| word.eq_ignore_ascii_case("all")) {
            return Ok(Self::All);
        }
        if let Ok(count) = typed::<f64>(written)
            && count > MAX_TRIALS as f64
        {
            return Err(too_many_trials(count));
        }
        Ok(Self::Exactly(typed::<Whole<1, 50_000_000>>(written)?.get() as u64))
    }
}

/// The settings that apply to the number of cases on every map.
pub struct CaseCounts {
    /// `--cases`, which overrides every count in the file.
    pub from_command_line: Option<u64>,
    /// The top-level `cases`, which a map's own `cases` overrides.
    pub top_level: Option<CaseCount>,
    pub trials_per_case: u64,
}

impl CaseCounts {
    /// The count for a map that has none of its own and lists no cases.
    pub fn default_count(&self) -> u64 {
        match (self.from_command_line, self.top_level) {
            (Some(count), _) | (_, Some(CaseCount::Exactly(count))) => count,
            _ => DEFAULT_CASES,
        }
    }

    /// The number of cases on one map. `own` is the map's own `cases`, and `columns` is the length of a
    /// case's row.
    pub fn for_map(
        &self,
        loaded: &LoadedMap,
        listed: Option<&ListedCases>,
        own: Option<CaseCount>,
        columns: usize,
        warnings: &mut Vec<String>,
    ) -> Result<u64, SettingError> {
        let requested = self.from_command_line.map(CaseCount::Exactly).or(own);
        let Some(listed) = listed else {
            return match requested.or(self.top_level) {
                Some(CaseCount::Exactly(count)) => Ok(count),
                Some(CaseCount::All) if loaded.stands_in_for.is_none() => Err(SettingError::at(
                    "cases",
                    "`all` is for a map that lists its cases; give this one a number",
                )),
                _ => Ok(self.default_count()),
            };
        };

        let available = (listed.rows.len() / columns) as u64;
        if available == 0 {
            return Err(SettingError::new(format!("no cases are listed for {}", loaded.name)));
        }
        if matches!(requested, Some(CaseCount::Exactly(count)) if count > available) {
            warnings.push(format!("{} lists only {available} cases, so only those are used", loaded.name));
        }
        Ok(match requested.or(self.top_level) {
            Some(CaseCount::Exactly(count)) => count.min(available),
            None if !listed.all_by_default => DEFAULT_CASES.min(available),
            _ => available,
        })
    }
}

pub fn too_many_trials(count: f64) -> SettingError {
    let advice = "use fewer cases, repeats or variants";
    SettingError::new(format!("this makes at least {count} trials, over the limit of 50 million; {advice}"))
}
