//! An entry in a kind's table of planners: a name, and a function that builds the planner from its parameters.

use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::input::{SettingError, Settings, WithKey, typed};
use crate::model::time_limit::{TIME_LIMIT, TimeLimit};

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
    /// The schema of the planner's own parameters.
    own_schema: fn(&mut SchemaGenerator) -> Schema,
    /// Present if the planner takes `time_limit`. It is a JSON object of the defaults that a time limit changes.
    defaults_under_time_limit: Option<&'static str>,
    /// A JSON object of the parameters that were added after the planner's first release. Each has the value that
    /// gives the planner's earlier behaviour.
    former: &'static str,
}

impl PlannerInfo {
    pub fn takes_time_limit(&self) -> bool {
        self.defaults_under_time_limit.is_some()
    }

    /// The schema of all the planner's parameters.
    pub fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = (self.own_schema)(generator);
        if self.takes_time_limit() {
            let mut limit = Option::<TimeLimit>::json_schema(generator);
            limit.insert("default".into(), Value::Null);
            schema.ensure_object().entry("properties").or_insert(json!({}))[TIME_LIMIT] = limit.to_value();
        }
        schema
    }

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

/// Like [`PlannerEntry::build`], for the planner's own parameters.
type Build<P> = Box<dyn Fn(&Value, &Path) -> Result<(P, Settings), SettingError> + Send + Sync>;

pub struct PlannerEntry<P> {
    pub(super) info: PlannerInfo,
    build_own: Build<P>,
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
            own_schema: T::json_schema,
            defaults_under_time_limit: None,
            former: "{}",
        };
        Self { info, build_own: Box::new(build) }
    }

    /// Builds a planner from the parameters that the user wrote, and the folder that relative paths start from. Also
    /// returns the parameters with every default filled in. `time_limit` is among them only if it is set.
    pub(super) fn build(&self, mut written: Settings, base: &Path) -> Result<(P, Settings), SettingError> {
        let mut time_limit = None::<TimeLimit>;
        if let Some(defaults) = self.info.defaults_under_time_limit {
            time_limit = typed(&written.shift_remove(TIME_LIMIT).unwrap_or_default()).under(TIME_LIMIT)?;
            if time_limit.is_some() {
                let defaults: Settings = serde_json::from_str(defaults).expect("the defaults are JSON");
                written = defaults.into_iter().chain(written).collect();
            }
        }

        let (planner, mut filled_in) = (self.build_own)(&Value::Object(written), base)?;
        filled_in.extend(time_limit.map(|limit| (TIME_LIMIT.into(), json!(limit))));
        Ok((planner, filled_in))
    }

    /// Declares that the planner obeys [`Call::time_limit`](super::Call::time_limit), and gives it that parameter.
    /// Under a time limit, `defaults` replace the planner's usual ones, so that it does not stop before its time is up.
    pub fn with_time_limit(mut self, defaults: &'static str) -> Self {
        self.info.defaults_under_time_limit = Some(defaults);
        self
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
