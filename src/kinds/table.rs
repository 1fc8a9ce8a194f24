//! A line in a kind's table of planners: a name, and the way from written parameters to a planner.

use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::{Problem, Settings, typed};

#[derive(Clone, Copy)]
pub struct PlannerInfo {
    pub name: &'static str,
    /// Whether it uses its seed, and so is repeated.
    pub is_random: bool,
    /// Whether it improves an answer step by step, and so can be traced.
    pub iterates: bool,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// As JSON, the parameters that are newer than the planner, each with the value at which it is as it was.
    former: &'static str,
}

impl PlannerInfo {
    /// What a result folder means by having no value for a parameter.
    pub fn former_values(&self) -> Settings {
        serde_json::from_str(self.former).expect("former values are JSON")
    }
}

/// Takes parameters as written and the folder that paths in them start from. Gives the planner, and the
/// parameters with every default filled in.
type Build<P> = Box<dyn Fn(&Value, &Path) -> Result<(P, Settings), Problem> + Send + Sync>;

pub struct PlannerEntry<P> {
    pub(super) info: PlannerInfo,
    pub(super) build: Build<P>,
}

impl<P: 'static> PlannerEntry<P> {
    pub fn new<T>(name: &'static str, make: impl Fn(T) -> P + Send + Sync + 'static) -> Self
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        Self::checked(name, make, |_, _| Ok(()))
    }

    /// For parameters with rules that their types cannot hold. `settle` may also complete them.
    pub fn checked<T>(
        name: &'static str,
        make: impl Fn(T) -> P + Send + Sync + 'static,
        settle: fn(&mut T, &Path) -> Result<(), Problem>,
    ) -> Self
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let build = move |written: &Value, base: &Path| {
            let mut params = typed(written)?;
            settle(&mut params, base)?;
            let filled = written_out(&params)?;
            Ok((make(params), filled))
        };

        let info =
            PlannerInfo { name, is_random: false, iterates: false, schema: T::json_schema, former: "{}" };
        Self { info, build: Box::new(build) }
    }

    pub fn random(mut self) -> Self {
        self.info.is_random = true;
        self
    }

    pub fn formerly(mut self, values: &'static str) -> Self {
        self.info.former = values;
        self
    }

    pub fn iterating(mut self) -> Self {
        self.info.iterates = true;
        self
    }
}

pub(super) fn written_out(params: &impl Serialize) -> Result<Settings, Problem> {
    match serde_json::to_value(params) {
        Ok(Value::Object(settings)) => Ok(settings),
        _ => Err(Problem::new("the planner's parameters must be a struct with named fields of plain values")),
    }
}
