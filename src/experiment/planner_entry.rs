//! The entry of one planner, under `baseline:` or `contenders:`, and its expansion into variants.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::dotted_key::{self, overlap};
use super::sweep::{Axis, Block, ParameterEntry};
use super::tune_settings::DomainReader;
use super::{requirements, schema_keys};
use crate::input::{self, PathSegment, SettingError, Settings, WithKey, typed};
use crate::kinds::{Kind, PlannerInfo};
use crate::model::requirement::Requirement;
use crate::model::setting::{get, put, remove, show};
use crate::model::time_limit::{TIME_LIMIT, TimeLimit};
use crate::model::trial::{Role, Variant};
use crate::model::tuning::{Parameter, inactive_keys};

/// The settings of an experiment that apply to all its planners.
pub struct Context<'a> {
    pub kind: &'a dyn Kind,
    pub repeats: u32,
    /// The default for each planner that takes a time limit.
    pub time_limit: Option<TimeLimit>,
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
    pub requirements: Vec<Requirement>,
}

/// What an entry stands for.
pub struct Expansion {
    pub variants: Vec<Variant>,
    /// The entry as a result folder saves it.
    pub frozen: Value,
    /// For each combination of swept values that the planner's own rules forbid, the reason.
    pub conflicts: Vec<String>,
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
            None if !kind.has_built_in_planners() => kind.planners()[0],
            None => find_planner(kind, default_planner)
                .map_err(|why| format!("{why} (a label of your own needs `use:` under it)"))?,
        };

        for key in ["sweep", "tune"].into_iter().filter(|_| info.takes_time_limit()) {
            if entries.get(key).is_some_and(|written| written[TIME_LIMIT].get("from").is_some()) {
                let why = "a range cannot have units; list the times, as in [500us, 1ms, 2ms]";
                return Err(SettingError::at(TIME_LIMIT, why)).under(key);
            }
        }

        let tune = entries.shift_remove("tune");
        let requirements =
            requirements::read(&entries.shift_remove("require").unwrap_or_default()).under("require")?;
        let sweep = entries.shift_remove("sweep").unwrap_or_default();
        let blocks = Block::read_all(&sweep, &schema_keys::generate(|generator| info.schema(generator)))
            .under("sweep")?;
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

        let mut entry = Self { info, fixed, blocks, tune, requirements };
        if let Some(axis) = entry.always_swept().find(|axis| get(&entry.fixed, &axis.key).is_some()) {
            return Err(at_axis(axis, SettingError::new("this is both set and swept; keep one of the two")));
        }
        let lacks_limit = info.takes_time_limit() && !entry.always_swept().any(|axis| axis.key == TIME_LIMIT);
        if let Some(limit) = context.time_limit.filter(|_| lacks_limit) {
            entry.fixed.entry(TIME_LIMIT).or_insert(json!(limit));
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

    /// Whether the entry sets, sweeps or tunes the parameter at a dotted key.
    pub fn mentions(&self, key: &str) -> bool {
        let mut tuned = self.tune.iter().filter_map(Value::as_object).flat_map(ParameterEntry::all);
        get(&self.fixed, key).is_some()
            || self.blocks.iter().flat_map(|block| &block.axes).any(|axis| overlap(&axis.key, key))
            || tuned.any(|entry| overlap(&entry.key, key))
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
        let mut missing = schema_keys::of(|generator| self.info.schema(generator));
        // `time_limit` is saved only if it is set.
        missing.retain(|key| !is_given(key) && key != TIME_LIMIT);
        if missing.iter().all(|key| former.contains_key(key)) {
            self.fixed.extend(former.into_iter().filter(|(key, _)| missing.contains(key)));
        }
    }

    /// The tuned parameters of the contender whose first variant has the index `contender`. If a parameter is also
    /// set, that value is its untuned setting.
    pub fn tuned_parameters(
        &self,
        contender: usize,
        context: &Context,
    ) -> Result<Vec<Parameter>, SettingError> {
        let Some(written) = &self.tune else { return Ok(Vec::new()) };
        let untuned = &self.first_params(context)?;
        let params_with = &|key: &str, value: &Value| {
            let mut settings = self.fixed.clone();
            put(&mut settings, key, value.clone());
            context.kind.resolve_params(self.info.name, settings, context.base)
        };
        let schema = &schema_keys::generate(|generator| self.info.schema(generator));
        DomainReader { contender, schema, untuned, params_with }.read(written).under("tune")
    }

    /// Removes from the untuned settings the `tuned` parameters that are inactive in them, and returns their keys.
    pub fn remove_inactive<'a>(
        &mut self,
        tuned: &'a [Parameter],
        context: &Context,
    ) -> Result<Vec<&'a str>, SettingError> {
        if tuned.is_empty() {
            return Ok(Vec::new());
        }
        let untuned = self.first_params(context)?;
        let inactive = inactive_keys(tuned.iter(), |key| get(&untuned, key));
        for key in &inactive {
            remove(&mut self.fixed, key);
        }
        Ok(inactive)
    }

    /// The parameters of the first combination. An entry that sweeps nothing has no other.
    fn first_params(&self, context: &Context) -> Result<Settings, SettingError> {
        let block = &self.blocks[0];
        self.params_for(block, &Vec::from_iter(block.axes.iter().map(|axis| &axis.values[0])), context)
    }

    /// The parameters that every block sweeps. A fixed value for one of them would never be used.
    fn always_swept(&self) -> impl Iterator<Item = &Axis> {
        let is_in_all = |axis: &&Axis| {
            self.blocks.iter().all(|block| block.axes.iter().any(|other| other.key == axis.key))
        };
        self.blocks[0].axes.iter().filter(is_in_all)
    }

    /// Makes a variant of each combination that keeps the rules. No rule applies to an `inactive` parameter.
    pub fn expand(
        &self,
        label: &str,
        role: Role,
        inactive: &[&str],
        context: &Context,
    ) -> Result<Expansion, SettingError> {
        let mut variants: Vec<Variant> = Vec::new();
        let mut conflicts = Vec::new();
        // The parameters of each combination, unless the planner refuses them.
        let mut all_params = Vec::new();
        let mut seen = HashMap::new();
        for block in &self.blocks {
            let variants_before = variants.len();
            let mut first_refusal = None;
            for values in block.combinations() {
                let params = self.params_for(block, &values, context);
                all_params.push(params.as_ref().ok().cloned());
                let allowed = match params {
                    Ok(params) => requirements::check(&self.requirements, &params, inactive).map(|()| params),
                    Err(problem) if problem.is_conflict => {
                        conflicts.push(problem.message.clone());
                        Err(problem)
                    }
                    Err(problem) => return Err(problem),
                };
                let variant = match allowed {
                    Ok(params) => self.variant(label, role, block, params, context)?,
                    Err(refusal) => {
                        first_refusal.get_or_insert(refusal);
                        continue;
                    }
                };
                if let Some(duplicate) = seen.insert(json!(variant.params).to_string(), variant.name.clone())
                {
                    let why = format!(
                        "`{duplicate}` occurs twice in the sweep; remove the repeated value or block"
                    );
                    return Err(SettingError::at("sweep", why));
                }
                variants.push(variant);
            }
            if let Some(refusal) = first_refusal.filter(|_| variants.len() == variants_before) {
                return Err(self.nothing_left(refusal));
            }
        }

        let frozen = self.frozen(&variants, &all_params);
        Ok(Expansion { variants, frozen, conflicts })
    }

    /// The error for a block whose every combination breaks a rule. `refusal` is about the first of them.
    fn nothing_left(&self, mut refusal: SettingError) -> SettingError {
        refusal.message += if refusal.is_conflict {
            ""
        } else if self.is_swept() {
            ", and no other combination keeps the rules; sweep other values"
        } else if self.is_tuned() {
            "; the untuned settings must keep the rule too, so set other values outside `tune`"
        } else {
            "; change the settings or the rule"
        };
        refusal
    }

    /// The variant that has these `params`, named after the values that `block` sweeps.
    fn variant(
        &self,
        label: &str,
        role: Role,
        block: &Block,
        params: Settings,
        context: &Context,
    ) -> Result<Variant, SettingError> {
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
        // A tuning may turn on the randomness that the untuned settings lack.
        let tunes_randomness = self
            .info
            .random_parameter
            .zip(self.tune.as_ref())
            .is_some_and(|(key, tune)| tune.get(key).is_some());
        let is_random = self.info.uses_seed(&params) || tunes_randomness;
        Ok(Variant {
            name,
            label: label.into(),
            role,
            planner: self.info.name.into(),
            repeats: if is_random { context.repeats } else { 1 },
            swept,
            params,
            files: Default::default(),
            self_timed: false,
            locations: Default::default(),
        })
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
    fn frozen(&self, variants: &[Variant], all_params: &[Option<Settings>]) -> Value {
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

        // A time limit changes some defaults, so in a sweep of the limit they may differ between variants.
        params.retain(|key, value| {
            let is_shared = |variant: &Variant| variant.params.get(key) == Some(&*value);
            let is_swept =
                self.blocks.iter().flat_map(|block| &block.axes).any(|axis| overlap(&axis.key, key));
            is_swept || self.fixed.contains_key(key) || variants.iter().all(is_shared)
        });

        let mut frozen = json!({"use": self.info.name});
        for (key, value) in params {
            frozen[key] = value;
        }

        let mut rest = all_params;
        let mut block_to_value = |block: &Block| {
            let own = rest.split_off(..block.size() as usize).expect("each combination has an entry");
            block.to_value(|value, key, combination| {
                unquoted(value, own[combination].as_ref().and_then(|params| get(params, key)))
            })
        };
        match &self.blocks[..] {
            [only] if only.axes.is_empty() => {}
            [only] => frozen["sweep"] = block_to_value(only),
            blocks => frozen["sweep"] = blocks.iter().map(block_to_value).collect(),
        }
        if !self.requirements.is_empty() {
            frozen["require"] = json!(self.requirements);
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
