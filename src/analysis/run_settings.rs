//! A run's settings as a flat list, and the settings that tell several runs apart.

use std::collections::HashMap;

use serde_json::Value;

use crate::input::{Settings, printable};
use crate::model::setting;
use crate::model::time_limit::TIME_LIMIT;
use crate::model::trial::Variant;
use crate::results::Manifest;

/// One setting, as text.
#[derive(Clone, Debug, PartialEq)]
pub struct RunSetting {
    /// The label of the planner that the setting belongs to. It is empty for a setting of the whole run.
    pub planner: String,
    pub key: String,
    pub value: String,
    /// Whether a run that lacks this setting has its default, and so differs from a run that has it.
    is_optional: bool,
}

impl RunSetting {
    /// For example `ea.population` or `seed`.
    pub fn full_key(&self) -> String {
        if self.planner.is_empty() { self.key.clone() } else { format!("{}.{}", self.planner, self.key) }
    }

    /// Every setting of a run. Those that say most about a run come first.
    pub(super) fn all(manifest: &Manifest) -> Vec<Self> {
        let planners: Vec<_> =
            manifest.variants.chunk_by(|a, b| a.label == b.label && a.role == b.role).collect();
        let mut list = SettingList::default();
        list.add("", "kind", &manifest.kind);
        list.add("", "contenders", &distinct(planners[1..].iter().map(|variants| variants[0].label.clone())));
        list.add("", "baseline", &manifest.variants[0].label);
        for variants in planners {
            list.add_planner(variants);
        }
        if let Some(tuning) = &manifest.tuning {
            for parameter in &tuning.parameters {
                let label = &manifest.variants[parameter.contender].label;
                list.replace(label, &parameter.key, &setting::show(&parameter.written_out()));
            }
            list.add("", "budget", &tuning.budget.to_string());
        }

        list.add("", "maps", &distinct(manifest.maps.iter().map(|map| map.name.clone())));
        list.add("", "cases", &distinct(manifest.maps.iter().map(|map| map.cases.to_string())));
        let first_of_kind = list.0.len();
        list.add_tree("", "", &manifest.settings);
        list.0[first_of_kind..].iter_mut().for_each(|setting| setting.is_optional = true);
        if let Ok(objective) = manifest.objective() {
            list.add("", "objective", &manifest.metric(objective.metric).name);
            let limits = objective
                .limits
                .iter()
                .map(|limit| format!("{}:{}", limit.key(&manifest.metrics), limit.bound(&manifest.metrics)));
            list.add("", "limits", &distinct(limits));
            list.add("", "penalty", &objective.penalty.to_string());
        }
        list.add("", "seed", &manifest.seed.to_string());
        list.add("", "case_seed", &manifest.case_seed.to_string());
        list.add("", "timings", &manifest.timings.to_string());
        list.add("", "trace", &manifest.trace.to_string());
        for map in &manifest.maps {
            list.add("", &format!("maps/{}", map.name), &short_hash(&map.sha256));
        }
        list.0
    }
}

/// Which of a run's settings to keep, among those in which some runs differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    All,
    /// Leaves out a value that more runs have than any other. So if 28 runs have `seed: 0`, only the other runs
    /// show their seed.
    Unusual,
}

/// Removes the settings that do not tell `runs` apart. A setting is compared only among the runs that have it, unless it
/// is optional.
pub(super) fn keep_differences(runs: &mut [&mut Vec<RunSetting>], keep: Keep) {
    let mut counts = HashMap::<(&str, &str), HashMap<&str, usize>>::new();
    for setting in runs.iter().flat_map(|settings| settings.iter()) {
        *counts.entry((&setting.planner, &setting.key)).or_default().entry(&setting.value).or_default() += 1;
    }
    for setting in runs.iter().flat_map(|settings| settings.iter()).filter(|setting| setting.is_optional) {
        let values = counts.entry((&setting.planner, &setting.key)).or_default();
        let lacking = runs.len().saturating_sub(values.values().sum());
        if lacking > 0 {
            values.insert("", lacking);
        }
    }
    counts.retain(|_, values| values.len() > 1);
    if keep == Keep::Unusual {
        for values in counts.values_mut() {
            let most = values.values().copied().max();
            if values.values().filter(|&&count| Some(count) == most).count() == 1 {
                values.retain(|_, count| Some(*count) != most);
            }
        }
    }

    let is_kept = |setting: &&RunSetting| {
        counts
            .get(&(&*setting.planner, &*setting.key))
            .is_some_and(|values| values.contains_key(&*setting.value))
    };
    let kept: Vec<Vec<_>> =
        runs.iter().map(|settings| settings.iter().filter(is_kept).cloned().collect()).collect();
    for (settings, kept) in runs.iter_mut().zip(kept) {
        **settings = kept;
    }
}

#[derive(Default)]
struct SettingList(Vec<RunSetting>);

impl SettingList {
    fn add(&mut self, planner: &str, key: &str, value: &str) {
        self.0.push(RunSetting {
            planner: planner.into(),
            key: printable(key),
            value: printable(value),
            is_optional: false,
        });
    }

    fn replace(&mut self, planner: &str, key: &str, value: &str) {
        self.0.retain(|setting| (&*setting.planner, &*setting.key) != (planner, key));
        self.add(planner, key, value);
    }

    /// Adds each value in `tree` under its dotted key.
    fn add_tree(&mut self, planner: &str, prefix: &str, tree: &Settings) {
        for (key, value) in tree {
            match value {
                Value::Object(inner) => self.add_tree(planner, &format!("{prefix}{key}."), inner),
                _ => self.add(planner, &format!("{prefix}{key}"), &setting::show(value)),
            }
        }
    }

    /// Adds the settings of one planner's variants. A swept parameter has all its values.
    fn add_planner(&mut self, variants: &[Variant]) {
        let first = &variants[0];
        self.add(&first.label, "use", &first.planner);
        self.add_tree(&first.label, "", &first.params);
        if !first.params.contains_key(TIME_LIMIT) {
            self.add(&first.label, TIME_LIMIT, "none");
        }
        for key in Variant::swept_keys(variants) {
            self.replace(
                &first.label,
                key,
                &distinct(variants.iter().filter_map(|variant| variant.value_of(key))),
            );
        }
        self.add(&first.label, "repeats", &first.repeats.to_string());
        for (file, sha256) in &first.files {
            self.add(&first.label, file, &short_hash(sha256));
        }
    }
}

/// The different values in order, as in `20,40,80`. `none` if there are no values.
fn distinct(values: impl Iterator<Item = String>) -> String {
    let mut seen = std::collections::HashSet::new();
    let values: Vec<_> = values.filter(|value| seen.insert(value.clone())).collect();
    if values.is_empty() { "none".into() } else { values.join(",") }
}

fn short_hash(sha256: &str) -> String {
    format!("#{sha256:.7}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values that are kept, if each run has this one setting. An empty value means that the run lacks it.
    fn kept(values: &[&str], keep: Keep) -> Vec<String> {
        let settings = |value: &&str| {
            let setting = RunSetting {
                planner: "ea".into(),
                key: "size".into(),
                value: value.to_string(),
                is_optional: false,
            };
            if value.is_empty() { Vec::new() } else { vec![setting] }
        };
        let mut runs: Vec<_> = values.iter().map(settings).collect();
        keep_differences(&mut runs.iter_mut().collect::<Vec<_>>(), keep);
        runs.into_iter().map(|settings| settings.into_iter().map(|setting| setting.value).collect()).collect()
    }

    #[test]
    fn a_value_is_shown_unless_it_is_the_only_one_or_the_most_common_one() {
        assert_eq!(kept(&["1", "1", "2", "3"], Keep::Unusual), ["", "", "2", "3"]);
        assert_eq!(kept(&["1", "1", "2", "3"], Keep::All), ["1", "1", "2", "3"]);
        assert_eq!(kept(&["1", "2"], Keep::Unusual), ["1", "2"]);
        assert_eq!(kept(&["1", "", ""], Keep::All), ["", "", ""]);
    }
}
