//! An entry in a kind's table of planners: a name, and a function that builds the planner from its parameters.

use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::{SettingError, Settings, typed};

#[derive(Clone, Copy)]
pub struct PlannerInfo {
    pub name: &'static str,
    /// Whether the planner uses its seed whatever its parameters are.
    is_random: bool,
    /// A parameter that makes the planner use its seed when it is above 0.
    pub random_parameter: Option<&'static str>,
    /// Whether the planner improves its answer step by step. Only such a planner can be traced.
    pub iterates: bool,
    /// Whether the user wrote the planner in Rust.
    pub is_users_own: bool,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// A JSON object of the parameters that were added after the planner's first release. Each has the value that
    /// gives the planner's earlier behaviour.
    former: &'static str,
}

impl PlannerInfo {
    /// Whether the planner uses its seed with these parameters. Only then are its trials repeated.
    pub fn uses_seed(&self, params: &Settings) -> bool {
        self.is_random
            || self
                .random_parameter
                .and_then(|key| params.get(key)?.as_f64())
                .is_some_and(|value| value > 0.0)
    }

    /// The values to assume for parameters that an older result folder does not record.
    pub fn former_values(&self) -> Settings {
        serde_json::from_str(self.former).expect("former values are JSON")
    }
}

/// Builds a planner from the parameters that the user wrote, and the folder that relative paths start from. Also
/// returns the parameters with every default filled in.
type Build<P> = Box<dyn Fn(&Value, &Path) -> Result<(P, Settings), SettingError> + Send + Sync>;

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

    /// Like [`new`](Self::new), for parameters with rules that their types cannot express. `validate` checks those
    /// rules, and may also normalise the parameters.
    pub fn checked<T>(
        name: &'static str,
        make: impl Fn(T) -> P + Send + Sync + 'static,
        validate: fn(&mut T, &Path) -> Result<(), SettingError>,
    ) -> Self
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let build = move |written: &Value, base: &Path| {
            let mut params = typed(written)?;
            validate(&mut params, base)?;
            let filled = to_settings(&params)?;
            Ok((make(params), filled))
        };

        let info = PlannerInfo {
            name,
            is_random: false,
            random_parameter: None,
            iterates: false,
            is_users_own: false,
            schema: T::json_schema,
            former: "{}",
        };
        Self { info, build: Box::new(build) }
    }

    /// Declares that the planner uses its seed.
    pub fn random(mut self) -> Self {
        self.info.is_random = true;
        self
    }

    /// Declares that the planner uses its seed when `parameter` is above 0.
    pub fn random_with(mut self, parameter: &'static str) -> Self {
        self.info.random_parameter = Some(parameter);
        self
    }

    /// Sets [`PlannerInfo::former_values`], as a JSON object.
    pub fn with_former_values(mut self, values: &'static str) -> Self {
        self.info.former = values;
        self
    }

    pub fn users_own(mut self) -> Self {
        self.info.is_users_own = true;
        self
    }

    /// Declares that the planner improves its answer step by step.
    pub fn iterating(mut self) -> Self {
        self.info.iterates = true;
        self
    }
}

/// Serialises typed parameters, including those that have their default values.
pub(super) fn to_settings(params: &impl Serialize) -> Result<Settings, SettingError> {
    match serde_json::to_value(params) {
        Ok(Value::Object(settings)) => Ok(settings),
        _ => Err(SettingError::new(
            "the planner's parameters must be a struct with named fields of plain values",
        )),
    }
}
