//! Sweeps: lists of values for parameters, and every combination of them.

use serde_json::Value;

use super::range::{Range, too_many};
use super::{keys, overlap};
use crate::input::{Problem, Settings, Step, Under, typed};

pub const MAX_VARIANTS: usize = 10_000;

/// One parameter under `sweep` or `tune`, whether its key is dotted or nested.
pub struct Leaf<'a> {
    pub key: String,
    /// A mapping here is a range.
    pub written: &'a Value,
    path: Vec<Step>,
}

impl<'a> Leaf<'a> {
    pub fn all(entries: &'a Settings) -> Vec<Self> {
        let leaves = |(name, written): (&String, &'a Value)| match written {
            Value::Object(group) if !Range::MARKS.iter().any(|&end| group.contains_key(end)) => {
                let within = |Self { key, written, path }| Self {
                    key: format!("{name}.{key}"),
                    written,
                    path: [vec![name.as_str().into()], path].concat(),
                };
                Self::all(group).into_iter().map(within).collect()
            }
            _ => vec![Self { key: name.clone(), written, path: vec![name.as_str().into()] }],
        };
        entries.iter().flat_map(leaves).collect()
    }

    pub fn blame(&self, problem: Problem) -> Problem {
        Problem { path: [&self.path[..], &problem.path].concat(), ..problem }
    }
}

/// One swept parameter.
pub struct Axis {
    pub key: String,
    pub values: Vec<Value>,
    /// Where it stands under `sweep`, for errors.
    pub path: Vec<Step>,
}

/// A set of axes. A sweep is the union of its blocks' combinations.
pub struct Block(pub Vec<Axis>);

impl Block {
    /// The blocks of a `sweep:`; a single empty one when nothing is swept. `schema` is the planner's.
    pub fn read_all(sweep: &Value, schema: &Value) -> Result<Vec<Self>, Problem> {
        let Some(blocks) = sweep.as_array().filter(|blocks| !blocks.is_empty()) else {
            return Ok(vec![Self::read(sweep, schema, Vec::new())?]);
        };

        let mut room = MAX_VARIANTS as f64;
        let read = |(index, block)| {
            let block = Self::read(block, schema, vec![Step::Index(index)]).under(index)?;
            room -= block.size();
            if room < 0.0 { Err(too_many("more")) } else { Ok(block) }
        };
        blocks.iter().enumerate().map(read).collect()
    }

    fn read(written: &Value, schema: &Value, path: Vec<Step>) -> Result<Self, Problem> {
        let mut block = Self(Vec::new());
        match written {
            Value::Object(entries) => {
                for leaf in Leaf::all(entries) {
                    block.add(&leaf, schema, &path).map_err(|problem| leaf.blame(problem))?;
                }
            }
            Value::Null => {}
            _ => {
                return Err(Problem::new(
                    "expected parameters with lists of values, as in `population: [20, 40]`",
                ));
            }
        }
        if block.size() > MAX_VARIANTS as f64 { Err(too_many(block.size())) } else { Ok(block) }
    }

    fn add(&mut self, leaf: &Leaf, schema: &Value, path: &[Step]) -> Result<(), Problem> {
        let values = match leaf.written {
            Value::Array(values) => values.clone(),
            Value::Object(_) => typed::<Range>(leaf.written)?.values(keys::is_whole(schema, &leaf.key))?,
            single => vec![single.clone()],
        };
        if values.is_empty() {
            return Err(Problem::new("the list is empty; give it a value, or remove it"));
        }
        if let Some(other) = self.0.iter().find(|other| overlap(&other.key, &leaf.key)) {
            return Err(Problem::new(format!("`{}` is swept here already", other.key)));
        }
        self.0.push(Axis { key: leaf.key.clone(), values, path: [path, &leaf.path].concat() });
        // Dozens of axes are past the limit whatever follows, and would take long to read.
        if self.size() > 1e18 { Err(too_many("more")) } else { Ok(()) }
    }

    pub fn size(&self) -> f64 {
        self.0.iter().map(|axis| axis.values.len() as f64).product()
    }

    /// For each combination, every axis's value. The last axis changes fastest.
    pub fn combinations(&self) -> impl Iterator<Item = Vec<&Value>> {
        (0..self.size() as usize).map(|number| {
            let mut stride = self.size() as usize;
            let value_on = |axis: &'_ Axis, stride: &mut usize| {
                *stride /= axis.values.len();
                number / *stride % axis.values.len()
            };
            self.0.iter().map(|axis| &axis.values[value_on(axis, &mut stride)]).collect()
        })
    }

    /// With every range written out. `write` is given each value with its key, and the number of the
    /// first combination that has it.
    pub fn written_out(&self, write: impl Fn(&Value, &str, usize) -> Value) -> Value {
        let mut stride = self.size() as usize;
        let written = |axis: &Axis| {
            stride /= axis.values.len();
            let values = axis.values.iter().enumerate().map(|(n, value)| write(value, &axis.key, n * stride));
            (axis.key.clone(), values.collect::<Value>())
        };
        self.0.iter().map(written).collect()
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
