//! The entry of one planner, under `baseline:` or `contenders:`, and its expansion into variants.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::dotted_key::{self, overlap};
use super::schema_keys;
use super::sweep::{Axis, Block};
use super::tune_settings::DomainReader;
use crate::input::{self, PathSegment, SettingError, Settings, WithKey, typed};
use crate::kinds::{Kind, PlannerInfo};
use crate::model::setting::{get, put, remove, show};
use crate::model::trial::{Role, Variant};
use crate::model::tuning::Domain;

/// The settings of an experiment that apply to all its planners.
pub struct Context<'a> {
    pub kind: &'a dyn Kind,
    pub repeats: u32,
    /// The folder of the experiment file.
    pub base: &'a Path,
    /// Whether the experiment file is the one that a result folder saved.
    pub is_frozen: bool,
}

/// The baseline or one contender, as the file declares it.
pub struct PlannerEntry {
    pub info: PlannerInfo,
    /// The parameters that are set to a single value.
    fixed: Settings,
    /// The blocks of `sweep`. There is always at least 1.
    blocks: Vec<Block>,
    tune: Option<Value>,
}

impl PlannerEntry {
    /// Reads an entry. Its planner is `default_planner` unless the entry has `use`.
    pub fn read(context: &Context, default_planner: &str, written: &Value) -> Result<Self, SettingError> {
        let kind = context.kind;
        let mut entries = match written {
            Value::String(planner) => Settings::from_iter([("use".into(), json!(planner))]),
            Value::Null => Settings::new(),
            _ => typed(written)?,
        };

        let info = match entries.shift_remove("use") {
            Some(planner) => {
                typed::<String>(&planner).and_then(|name| Ok(find_planner(kind, &name)?)).under("use")?
            }
            None => find_planner(kind, default_planner)
                .map_err(|why| format!("{why} (a label of your own needs `use:` under it)"))?,
        };

        let tune = entries.shift_remove("tune");
        let sweep = entries.shift_remove("sweep").unwrap_or_default();
        let blocks = Block::read_all(&sweep, &schema_keys::generate(info.schema)).under("sweep")?;
        let mut fixed = Settings::new();
        // Plain keys go first, so that a dotted one can add to the mappings that they set.
        for dotted in [false, true] {
            for (key, value) in entries.iter().filter(|(key, _)| key.contains('.') == dotted) {
                if get(&fixed, key).is_some() {
                    return Err(SettingError::at(key.as_str(), "this is given twice; keep one"));
                }
                put(&mut fixed, key, value.clone());
            }
        }

        let mut entry = Self { info, fixed, blocks, tune };
        if let Some(axis) = entry.always_swept().find(|axis| get(&entry.fixed, &axis.key).is_some()) {
            return Err(at_axis(axis, SettingError::new("this is both set and swept; keep one of the two")));
        }
        if context.is_frozen {
            entry.add_newer_parameters();
        }
        Ok(entry)
    }

    pub fn is_swept(&self) -> bool {
        !matches!(&self.blocks[..], [only] if only.axes.is_empty())
    }

    pub fn is_tuned(&self) -> bool {
        self.tune.is_some()
    }

    pub fn variant_count(&self) -> usize {
        self.blocks.iter().map(Block::size).sum::<f64>() as usize
    }

    /// Makes an entry that an older release saved behave as it did then.
    ///
    /// A saved entry lists every parameter. If it lacks only parameters that were added later, each of those
    /// gets the value that reproduces the planner's former behaviour, and not today's default.
    fn add_newer_parameters(&mut self) {
        let former = self.info.former_values();
        let is_given = |key: &String| {
            self.fixed.contains_key(key) || self.always_swept().any(|axis| overlap(&axis.key, key))
        };
        let missing: Vec<_> =
            schema_keys::of(self.info.schema).into_iter().filter(|key| !is_given(key)).collect();
        if missing.iter().all(|key| former.contains_key(key)) {
            self.fixed.extend(former.into_iter().filter(|(key, _)| missing.contains(key)));
        }
    }

    /// The domain of each tuned parameter. If a parameter is also set, that value is its untuned setting.
    pub fn domains(
        &self,
        untuned: &Variant,
        context: &Context,
    ) -> Result<Vec<(String, Domain)>, SettingError> {
        let Some(written) = &self.tune else { return Ok(Vec::new()) };
        let params_with = &|key: &str, value: &Value| {
            let mut settings = self.fixed.clone();
            put(&mut settings, key, value.clone());
            context.kind.resolve_params(self.info.name, settings, context.base)
        };
        DomainReader {
            schema: &schema_keys::generate(self.info.schema),
            untuned: &untuned.params,
            params_with,
        }
        .read(written)
    }

    /// The parameters that every block sweeps. A fixed value for one of them would never be used.
    fn always_swept(&self) -> impl Iterator<Item = &Axis> {
        let is_in_all = |axis: &&Axis| {
            self.blocks.iter().all(|block| block.axes.iter().any(|other| other.key == axis.key))
        };
        self.blocks[0].axes.iter().filter(is_in_all)
    }

    /// Returns the variants, and the entry as a result folder saves it.
    pub fn expand(
        &self,
        label: &str,
        role: Role,
        context: &Context,
    ) -> Result<(Vec<Variant>, Value), SettingError> {
        let mut variants = Vec::new();
        let mut seen = HashMap::new();
        for block in &self.blocks {
            for values in block.combinations() {
                let params = self.params_for(block, &values, context)?;
                let shown = |axis: &Axis| show(get(&params, &axis.key).unwrap_or(&Value::Null));
                let swept: Vec<_> = block.axes.iter().map(|axis| (axis.key.clone(), shown(axis))).collect();
                let mut name = label.to_owned();
                for (axis, (key, value)) in block.axes.iter().zip(&swept) {
                    if value.parse::<f64>().is_err() {
                        input::check_name(value.trim_start_matches(['.', '/']))
                            .map_err(|why| at_axis(axis, why.into()))?;
                    }
                    name += &format!(" {key}={value}");
                }
                if let Some(duplicate) = seen.insert(json!(params).to_string(), name.clone()) {
                    let why = format!(
                        "`{duplicate}` occurs twice in the sweep; remove the repeated value or block"
                    );
                    return Err(SettingError::at("sweep", why));
                }
                let planner = self.info.name.into();
                let repeats = if self.info.is_random { context.repeats } else { 1 };
                variants.push(Variant {
                    name,
                    label: label.into(),
                    role,
                    planner,
                    repeats,
                    swept,
                    params,
                    files: Default::default(),
                    self_timed: false,
                });
            }
        }

        let frozen = self.frozen(&variants);
        Ok((variants, frozen))
    }

    /// Checks one combination of a block's values, and returns all the parameters, including defaults.
    fn params_for(
        &self,
        block: &Block,
        values: &[&Value],
        context: &Context,
    ) -> Result<Settings, SettingError> {
        let mut written = self.fixed.clone();
        for (axis, &value) in block.axes.iter().zip(values) {
            put(&mut written, &axis.key, value.clone());
        }
        let params =
            context.kind.resolve_params(self.info.name, written, context.base).map_err(|problem| {
                let key = dotted_key::from_path(&problem.path);
                match block.axes.iter().find(|axis| !key.is_empty() && overlap(&axis.key, &key)) {
                    Some(axis) => at_axis(axis, problem),
                    None => problem,
                }
            })?;

        // For a parameter that is itself a pair, sweeping `[2, 5]` is ambiguous.
        for axis in &block.axes {
            let takes_a_list = get(&params, &axis.key).is_some_and(Value::is_array);
            if let [a, b] = &axis.values[..]
                && takes_a_list
                && !a.is_array()
                && !b.is_array()
            {
                let why = format!(
                    "this could be one value or two; write [[{a}, {b}]], or [[{a}, {a}], [{b}, {b}]]"
                );
                return Err(at_axis(axis, SettingError::new(why)));
            }
        }
        Ok(params)
    }

    /// The entry with every default and every range written out.
    fn frozen(&self, variants: &[Variant]) -> Value {
        // Each parameter is taken from a variant that does not sweep it, if there is one.
        let mut params = variants[0].params.clone();
        for axis in &self.blocks[0].axes {
            let unswept =
                variants.iter().find(|variant| variant.swept.iter().all(|(key, _)| *key != axis.key));
            remove(&mut params, &axis.key);
            if let Some((unswept, value)) = unswept.zip(get(&self.fixed, &axis.key)) {
                put(&mut params, &axis.key, unquoted(value, get(&unswept.params, &axis.key)));
            }
        }

        let mut frozen = json!({"use": self.info.name});
        for (key, value) in params {
            frozen[key] = value;
        }

        let mut rest = variants;
        let mut block_to_value = |block: &Block| {
            let own = rest.split_off(..block.size() as usize).expect("each combination made a variant");
            block.to_value(|value, key, combination| unquoted(value, get(&own[combination].params, key)))
        };
        match &self.blocks[..] {
            [only] if only.axes.is_empty() => {}
            [only] => frozen["sweep"] = block_to_value(only),
            blocks => frozen["sweep"] = blocks.iter().map(block_to_value).collect(),
        }
        frozen
    }
}

/// Copies `written`, replacing each quoted number with an unquoted one wherever the planner `read` it as a
/// number.
fn unquoted(written: &Value, read: Option<&Value>) -> Value {
    match (written, read) {
        (Value::String(text), Some(Value::Number(_))) => {
            input::number_in(text).map_or(written.clone(), Value::Number)
        }
        (Value::String(_), Some(Value::Array(items))) => unquoted(written, items.first()),
        (Value::Array(items), Some(read)) => {
            items.iter().enumerate().map(|(index, item)| unquoted(item, read.get(index))).collect()
        }
        (Value::Object(entries), Some(read)) => {
            entries.iter().map(|(key, value)| (key.clone(), unquoted(value, read.get(key)))).collect()
        }
        _ => written.clone(),
    }
}

/// Finds a planner by any common spelling: `A*`, `Astar` and `a-star` all mean `astar`, and `Theta*` means
/// `theta`.
fn find_planner(kind: &dyn Kind, name: &str) -> Result<PlannerInfo, String> {
    let normalize = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace('*', "star");
    let planners = kind.planners();
    let is_match =
        |info: &PlannerInfo| [normalize(info.name), normalize(info.name) + "star"].contains(&normalize(name));
    let names: Vec<_> = planners.iter().map(|info| info.name).collect();
    planners.iter().copied().find(is_match).ok_or_else(|| input::unknown("planner", name, &names))
}

/// Makes `problem` point at a swept parameter.
fn at_axis(axis: &Axis, problem: SettingError) -> SettingError {
    SettingError { path: [&[PathSegment::from("sweep")], &axis.path[..]].concat(), ..problem }
}
