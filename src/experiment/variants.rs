//! Expanding `baseline:` and `contenders:` into variants, each with its name and all its parameters.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::locations::locate_programs;
use super::planner_entry::{Context, Expansion, PlannerEntry};
use super::range::too_many_variants;
use super::sweep::MAX_VARIANTS;
use super::{placeholders, requirements, schema_keys, tune_settings};
use crate::input::{self, SettingError, Settings, WithKey, typed};
use crate::kinds::Kind;
use crate::model::requirement::Requirement;
use crate::model::time_limit::{TIME_LIMIT, TimeLimit};
use crate::model::trial::{BASELINE, Role, Variant};
use crate::model::tuning::Parameter;
use crate::results::Folder;

/// The name of a baseline that is a command.
const BASELINE_NAME: &str = "baseline";

/// All the variants of an experiment.
#[derive(Default)]
pub struct VariantSet {
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// The tuned parameters of all the contenders.
    pub tuned: Vec<Parameter>,
    /// The rules of the tuned contenders, each with the index of its untuned variant.
    pub requirements: Vec<(usize, Requirement)>,
    pub warnings: Vec<String>,
    /// `baseline:` as a result folder saves it, with every default written out.
    pub baseline: Value,
    /// `contenders:` in the same form.
    pub contenders: Settings,
}

impl VariantSet {
    pub fn read(
        kind: &dyn Kind,
        baseline: &Value,
        contenders: &Value,
        repeats: u32,
        time_limit: Option<TimeLimit>,
        file: &Path,
    ) -> Result<Self, SettingError> {
        let kind_info = kind.info();
        let (locations, warnings) = locate_programs(file)?;
        let base = &locations.base;
        let context = Context {
            kind,
            repeats,
            time_limit,
            base,
            is_frozen: Folder::of_experiment_file(file).is_some(),
        };
        let mut set = Self { warnings, ..Self::default() };
        let has_baseline = kind.has_built_in_planners() || !baseline.is_null();
        if has_baseline {
            set.add_baseline(baseline, &context).under("baseline")?;
        }
        for (label, written) in &by_label(contenders, kind_info.default_contenders).under("contenders")? {
            set.add_contender(label, written, &context).under(label.as_str()).under("contenders")?;
        }
        if !has_baseline {
            set.use_first_as_baseline()?;
        }
        set.check_names_are_unique().under("contenders")?;
        if let Some(limit) = time_limit {
            set.check_time_limit_applies(kind, limit).under(TIME_LIMIT)?;
        }
        for variant in &mut set.variants {
            variant.locations = locations.clone();
        }
        Ok(set)
    }

    fn add_baseline(&mut self, written: &Value, context: &Context) -> Result<(), SettingError> {
        let kind = context.kind;
        let entry = PlannerEntry::read(context, kind.info().default_baseline, written)?;
        if entry.is_swept() {
            return Err(SettingError::at("sweep", "the baseline is one variant; sweep a contender instead"));
        }
        if entry.is_tuned() {
            return Err(SettingError::at("tune", "the baseline is one variant; tune a contender instead"));
        }

        let name = if kind.has_built_in_planners() { entry.info.name } else { BASELINE_NAME };
        let Expansion { variants, frozen, .. } = entry.expand(name, Role::Baseline, &[], context)?;
        placeholders::check_parameters(kind, &variants, |key| entry.mentions(key))?;
        requirements::check_keys(&entry.requirements, &variants, &[])?;
        (self.variants, self.baseline) = (variants, frozen);
        Ok(())
    }

    /// Makes the first variant the baseline. A tuning gets a copy, because its untuned settings must also race.
    fn use_first_as_baseline(&mut self) -> Result<(), SettingError> {
        let Some(first) = self.variants.first() else {
            return Err(SettingError::new(
                r#"name a program, as in `baseline: {command: [solver, "{instance}"]}`"#,
            ));
        };
        if !self.tuned.is_empty() {
            self.baseline = first.params.clone().into();
            self.variants.insert(
                BASELINE,
                Variant { name: BASELINE_NAME.into(), label: BASELINE_NAME.into(), ..first.clone() },
            );
        }
        self.variants[BASELINE].role = Role::Baseline;
        Ok(())
    }

    fn add_contender(&mut self, label: &str, written: &Value, context: &Context) -> Result<(), SettingError> {
        input::check_name(label)?;
        let mut entry = PlannerEntry::read(context, label, written)?;
        let earlier = self.variants.iter().filter(|variant| variant.role == Role::Contender).count();
        let count = earlier + entry.variant_count();
        if count > MAX_VARIANTS {
            return Err(too_many_variants(count));
        }

        let contender = BASELINE + 1 + earlier;
        let tuned = entry.tuned_parameters(contender, context)?;
        let inactive = entry.remove_inactive(&tuned, context)?;
        let Expansion { variants, mut frozen, conflicts } =
            entry.expand(label, Role::Contender, &inactive, context)?;
        placeholders::check_parameters(context.kind, &variants, |key| entry.mentions(key))?;
        requirements::check_keys(&entry.requirements, &variants, &tuned)?;
        if let Some(first) = conflicts.first() {
            self.warnings.push(format!(
                "{label}'s sweep leaves out {} of its {} combinations, which the planner refuses; in the first, {first}",
                conflicts.len(),
                entry.variant_count()
            ));
        }

        let schema = schema_keys::generate(|generator| entry.info.schema(generator));
        for parameter in &tuned {
            if let Some(warning) = tune_settings::warning(&schema, &variants[0], parameter) {
                self.warnings.push(format!("{label}'s `{}` {warning}", parameter.key));
            }
            frozen["tune"][&parameter.key] = parameter.written_out();
        }
        if entry.is_tuned() {
            self.requirements.extend(entry.requirements.into_iter().map(|rule| (contender, rule)));
        }
        self.tuned.extend(tuned);
        self.variants.extend(variants);
        self.contenders.insert(label.into(), frozen);
        Ok(())
    }

    fn check_time_limit_applies(&self, kind: &dyn Kind, limit: TimeLimit) -> Result<(), SettingError> {
        if self.variants.iter().any(|variant| variant.time_limit() == Some(limit.0)) {
            return Ok(());
        }
        let is_used = |planner: &str| self.variants.iter().any(|variant| variant.planner == planner);
        Err(SettingError::new(
            if kind.planners().iter().any(|info| info.takes_time_limit() && is_used(info.name)) {
                "each planner that iterates has its own `time_limit`, so this one has no effect; change theirs instead"
            } else if kind.has_built_in_planners() {
                "none of these planners iterates, so none can stop early; remove this key"
            } else {
                "exp cannot ask a program for its best answer so far; to end a slow program, use `timeout`"
            },
        ))
    }

    fn check_names_are_unique(&self) -> Result<(), SettingError> {
        let mut names = HashSet::new();
        if let Some(duplicate) = self.variants.iter().find(|variant| !names.insert(&variant.name)) {
            let advice =
                format!("give this one another label, as in `other: {{use: {}}}`", duplicate.planner);
            let message = format!("two variants are named `{}`; {advice}", duplicate.name);
            return Err(SettingError::at(duplicate.label.as_str(), message));
        }
        Ok(())
    }
}

/// `contenders:` as a mapping by label. Contenders that need no parameters may also be a name or a list of
/// names.
fn by_label(contenders: &Value, default: &str) -> Result<Settings, SettingError> {
    match contenders {
        Value::Null => Ok(serde_json::from_str(default).expect("a kind's default contenders are JSON")),
        Value::Object(labelled) => Ok(labelled.clone()),
        names => {
            let names: Vec<String> = typed(names).map_err(|_| {
                SettingError::new("expected a label and a colon for each contender, as in `ea: {population: 80}`, with no `-`")
            })?;
            let labelled: Settings = names.iter().map(|name| (name.clone(), Value::Null)).collect();
            if labelled.len() < names.len() {
                Err(SettingError::new("a name is given twice; keep one"))
            } else {
                Ok(labelled)
            }
        }
    }
}
