//! The ordinary experiments that follow a tuning's race, written from its frozen file.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::input::{Settings, yaml};
use crate::model::trial::Variant;

/// The same maps, rules, baseline and objective, with other contenders.
pub struct FollowUpExperiment(Value);

impl FollowUpExperiment {
    pub fn new(frozen: &str, contenders: &[Variant]) -> Result<Self> {
        let tree = yaml::parse(frozen).ok().and_then(|tree| tree.as_object().cloned());
        let mut top = tree.context("the folder's experiment cannot be read")?;
        top.shift_remove("budget");
        top.insert("contenders".into(), contenders.iter().map(|one| (&one.label, entry_of(one))).collect());
        Ok(Self(top.into()))
    }

    fn maps(&mut self) -> impl Iterator<Item = &mut Settings> {
        self.0["maps"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    }

    /// On so many cases of each map, which are listed beside it.
    pub fn on_listed_cases(mut self, counts: impl Iterator<Item = usize>) -> String {
        self.maps().zip(counts).for_each(|(map, count)| _ = map.insert("cases".into(), count.into()));
        yaml::write(&self.0)
    }

    pub fn on_drawn_cases(mut self, case_seed: u64) -> String {
        self.maps().for_each(|map| map.retain(|key, _| !["cases", "case_file"].contains(&key.as_str())));
        self.0["case_seed"] = case_seed.into();
        yaml::write(&self.0)
    }
}

/// One variant as an entry of `contenders:`, with every parameter written out.
pub fn contender_as_yaml(label: &str, variant: &Variant) -> String {
    yaml::write(&json!({label: entry_of(variant)}))
}

fn entry_of(variant: &Variant) -> Value {
    [("use".into(), json!(variant.planner))].into_iter().chain(variant.params.clone()).collect()
}
