//! Writes the experiment files that follow a tuning's race. They are derived from the tuning's own
//! `experiment.yaml`.

use std::ops::Range;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::experiment::{TEST_MAPS, read_as_maps, write_experiment};
use crate::input::{Settings, yaml};
use crate::model::trial::Variant;

/// An experiment with the tuning's maps, rules, baseline and objective, but other contenders. The tuning's test maps
/// follow its other maps.
pub struct FollowUpExperiment(Value);

impl FollowUpExperiment {
    pub fn new(frozen: &str, contenders: &[Variant]) -> Result<Self> {
        let mut tree = yaml::parse(frozen).unwrap_or_default();
        read_as_maps(&mut tree);
        let mut root = tree.as_object().cloned().context("the folder's experiment cannot be read")?;
        root.shift_remove("budget");
        if let (Some(Value::Array(test_maps)), Some(Value::Array(maps))) =
            (root.shift_remove(TEST_MAPS), root.get_mut("maps"))
        {
            maps.extend(test_maps);
        }
        root.insert(
            "contenders".into(),
            contenders.iter().map(|variant| (&variant.label, entry_of(variant))).collect(),
        );
        Ok(Self(root.into()))
    }

    fn maps(&mut self) -> impl Iterator<Item = &mut Settings> {
        self.0["maps"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    }

    /// The YAML of an experiment on only the maps with these indices, which reads its cases from `cases.csv`.
    /// `counts` gives the number of cases of each of those maps.
    pub fn on_listed_cases(mut self, maps: Range<usize>, counts: impl Iterator<Item = usize>) -> String {
        self.0["maps"] = maps.map(|map| self.0["maps"][map].clone()).collect();
        for (map, count) in self.maps().zip(counts) {
            map.insert("cases".into(), count.into());
        }
        write_experiment(self.0)
    }

    /// The YAML of an experiment that draws new cases with `case_seed`.
    pub fn on_drawn_cases(mut self, case_seed: u64) -> String {
        for map in self.maps() {
            map.retain(|key, _| !["cases", "case_file"].contains(&key.as_str()));
        }
        self.0["case_seed"] = case_seed.into();
        write_experiment(self.0)
    }
}

/// One variant as an entry of `contenders:`, with every parameter written out.
pub fn contender_as_yaml(label: &str, variant: &Variant) -> String {
    yaml::write(&json!({label: entry_of(variant)}))
}

fn entry_of(variant: &Variant) -> Value {
    [("use".into(), json!(variant.planner))].into_iter().chain(variant.params.clone()).collect()
}
