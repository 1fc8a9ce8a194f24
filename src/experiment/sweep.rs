//! Sweeps: lists of values for parameters, and every combination of them.

use serde_json::Value;

use super::dotted_key::overlap;
use super::range::{Range, too_many_variants};
use super::schema_keys;
use crate::input::{PathSegment, SettingError, Settings, WithKey, typed};

pub const MAX_VARIANTS: usize = 10_000;

/// One parameter under `sweep` or `tune`, whether its key is dotted or nested.
pub struct ParameterEntry<'a> {
    /// The parameter's dotted key.
    pub key: String,
    /// A single value, a list of values, or a range.
    pub written: &'a Value,
    /// The keys as the file has them, for errors.
    path: Vec<PathSegment>,
}

impl<'a> ParameterEntry<'a> {
    /// Flattens nested groups of parameters into a list.
    pub fn all(entries: &'a Settings) -> Vec<Self> {
        let flatten = |(name, written): (&String, &'a Value)| match written {
            Value::Object(group) if is_group(name, group) => {
                let within = |Self { key, written, path }| Self {
                    key: format!("{name}.{key}"),
                    written,
                    path: [vec![name.as_str().into()], path].concat(),
                };
                Self::all(group).into_iter().map(within).collect()
            }
            _ => vec![Self { key: name.clone(), written, path: vec![name.as_str().into()] }],
        };
        entries.iter().flat_map(flatten).collect()
    }

    /// The parameter's values without their `when`. For `{values: [1, 2]}`, that is the list.
    pub fn list_or_range(&self) -> Result<Value, SettingError> {
        let Some(mut entry) = self.written.as_object().cloned() else { return Ok(self.written.clone()) };
        entry.shift_remove("when");
        let Some(values) = entry.shift_remove("values") else { return Ok(entry.into()) };
        match entry.keys().next() {
            Some(key) => {
                Err(SettingError::at(key.as_str(), "only `when` can go with `values`; remove this key"))
            }
            None if !values.is_array() => Err(SettingError::at("values", "expected a list, as in [1, 2]")),
            None => Ok(values),
        }
    }

    /// Adds this parameter's path to the front of the problem's.
    pub fn locate(&self, problem: SettingError) -> SettingError {
        SettingError { path: [&self.path[..], &problem.path].concat(), ..problem }
    }
}

/// Whether the mapping under the key `name` holds parameters, and is not the range or the `values` of one. A
/// program may have a parameter that is itself called `values`.
fn is_group(name: &str, mapping: &Settings) -> bool {
    let is_range = Range::IDENTIFYING_KEYS.iter().any(|&key| mapping.contains_key(key));
    let is_choice = mapping.contains_key("values") && name != "params";
    !is_range && !is_choice
}

/// One swept parameter.
pub struct Axis {
    pub key: String,
    pub values: Vec<Value>,
    /// The parameter's path below `sweep`, for errors.
    pub path: Vec<PathSegment>,
}

/// A set of axes. A sweep is the union of its blocks' combinations.
pub struct Block {
    pub axes: Vec<Axis>,
}

impl Block {
    /// Reads the blocks of a `sweep:`, given the planner's `schema`. If nothing is swept, there is 1 empty
    /// block.
    pub fn read_all(sweep: &Value, schema: &Value) -> Result<Vec<Self>, SettingError> {
        let Some(blocks) = sweep.as_array().filter(|blocks| !blocks.is_empty()) else {
            return Ok(vec![Self::read(sweep, schema, Vec::new())?]);
        };

        let mut read_blocks = Vec::new();
        let mut variants = 0.0;
        for (index, written) in blocks.iter().enumerate() {
            let block = Self::read(written, schema, vec![PathSegment::Index(index)]).under(index)?;
            variants += block.size();
            if variants > MAX_VARIANTS as f64 {
                return Err(too_many_variants(format!("at least {variants}")));
            }
            read_blocks.push(block);
        }
        Ok(read_blocks)
    }

    fn read(written: &Value, schema: &Value, path: Vec<PathSegment>) -> Result<Self, SettingError> {
        let mut block = Self { axes: Vec::new() };
        match written {
            Value::Object(entries) => {
                for parameter in ParameterEntry::all(entries) {
                    block.add(&parameter, schema, &path).map_err(|problem| parameter.locate(problem))?;
                }
            }
            Value::Null => {}
            _ => {
                return Err(SettingError::new(
                    "expected parameters with lists of values, as in `population: [20, 40]`",
                ));
            }
        }
        if block.size() > MAX_VARIANTS as f64 { Err(too_many_variants(block.size())) } else { Ok(block) }
    }

    fn add(
        &mut self,
        parameter: &ParameterEntry,
        schema: &Value,
        path: &[PathSegment],
    ) -> Result<(), SettingError> {
        if parameter.written.get("when").is_some() {
            let advice =
                "this is for `tune`; to sweep a parameter only with some others, write a list of blocks";
            return Err(SettingError::at("when", advice));
        }
        let values = match parameter.list_or_range()? {
            Value::Array(values) => values,
            range @ Value::Object(_) => {
                typed::<Range>(&range)?.values(schema_keys::is_integer(schema, &parameter.key))?
            }
            single => vec![single],
        };
        if values.is_empty() {
            return Err(SettingError::new("the list is empty; give it a value, or remove it"));
        }
        if let Some(other) = self.axes.iter().find(|other| overlap(&other.key, &parameter.key)) {
            return Err(SettingError::new(format!("`{}` is swept here already", other.key)));
        }
        self.axes.push(Axis { key: parameter.key.clone(), values, path: [path, &parameter.path].concat() });
        // Stop early when the block is far over the limit, because reading many more ranges would be slow.
        if self.size() > 1e18 { Err(too_many_variants(format!("at least {}", self.size()))) } else { Ok(()) }
    }

    /// The number of combinations. It is a float because it can overflow an integer before it is checked.
    pub fn size(&self) -> f64 {
        self.axes.iter().map(|axis| axis.values.len() as f64).product()
    }

    /// For each combination, every axis's value. The last axis changes fastest.
    pub fn combinations(&self) -> impl Iterator<Item = Vec<&Value>> {
        (0..self.size() as usize).map(|number| {
            let mut stride = self.size() as usize;
            let mut values = Vec::new();
            for axis in &self.axes {
                stride /= axis.values.len();
                values.push(&axis.values[number / stride % axis.values.len()]);
            }
            values
        })
    }

    /// The block as a setting, with every range expanded to a list. `write` converts each value, and also
    /// receives the value's key and the index of the first combination that has the value.
    pub fn to_value(&self, write: impl Fn(&Value, &str, usize) -> Value) -> Value {
        let mut stride = self.size() as usize;
        let written = |axis: &Axis| {
            stride /= axis.values.len();
            let values = axis.values.iter().enumerate().map(|(n, value)| write(value, &axis.key, n * stride));
            (axis.key.clone(), values.collect::<Value>())
        };
        self.axes.iter().map(written).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn combinations(sweep: Value) -> Value {
        json!(
            Block::read_all(&sweep, &Value::Null)
                .unwrap()
                .iter()
                .flat_map(Block::combinations)
                .collect::<Vec<_>>()
        )
    }

    #[test]
    fn steps_are_exact_decimals_and_stop_at_the_end() {
        assert_eq!(
            combinations(json!({"a": {"from": 0.1, "to": 0.35, "step": 0.1}})),
            json!([[0.1], [0.2], [0.3]])
        );
        assert_eq!(combinations(json!({"a": {"from": 3, "to": 1, "step": -2}})), json!([[3], [1]]));
    }

    #[test]
    fn a_block_is_every_combination_and_a_list_is_a_union() {
        let sweep = json!([{"a": [1, 2], "b": {"c": [3, 4]}}, {"a": 5}]);
        assert_eq!(combinations(sweep), json!([[1, 3], [1, 4], [2, 3], [2, 4], [5]]));
    }
}
