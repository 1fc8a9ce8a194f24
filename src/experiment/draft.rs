//! The first stage of loading an experiment: reading the file, checking its settings and counting its cases.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};

use super::case_count::{CaseCount, CaseCounts};
use super::overrides::Overrides;
use super::planned_map::CountedMap;
use super::top_level::TopLevel;
use super::variants::VariantSet;
use super::{held_out, map_keys, maps, over_repeats, placeholders, schema_keys, tune_settings};
use crate::algorithms::params::Whole;
use crate::input::{self, SettingError, Settings, WithKey, typed, yaml};
use crate::kinds::{self, ExperimentMeasures, Kind};
use crate::maps::MapContext;
use crate::maps::movingai::MapCache;
use crate::model::metric::Metric;
use crate::model::objective::Objective;
use crate::model::trial::{BASELINE, Variant};
use crate::model::tuning::Tuning;

const MAX_FILE_KIB: u64 = 256;
const MAX_DESCRIPTION_CHARS: usize = 1000;
const DEFAULT_TIMINGS: usize = 3;

/// An experiment that has been read and counted, before any map is generated or case drawn.
pub struct Draft {
    pub name: String,
    pub description: Option<String>,
    pub kind: &'static dyn Kind,
    pub seed: u64,
    pub timings: usize,
    pub trace: bool,
    pub settings: Settings,
    pub metrics: Vec<Metric>,
    pub objective: Value,
    pub maps: Vec<CountedMap>,
    pub variants: Vec<Variant>,
    pub tuning: Option<Tuning>,
    /// The experiment as a result folder saves it. `maps` is still null, which reserves its position among
    /// the keys.
    pub frozen: Value,
    pub sources: MapContext,
}

impl Draft {
    /// Reads the draft in `file` and passes it to `finish`. An error from either stage gets the file's name
    /// and line.
    pub fn load<T>(
        file: &Path,
        overrides: &Overrides,
        store: MapCache,
        finish: fn(Self) -> Result<T, SettingError>,
    ) -> Result<T> {
        let text = input::read_text(file, MAX_FILE_KIB)?;
        if let Some(line) = yaml::line_of_unquoted_colour(&text) {
            bail!("{}:{line}: put quotes around this colour, or YAML reads it as a comment", file.display());
        }
        let mut tree = yaml::parse(&text).map_err(|error| anyhow!("{}: {error}", file.display()))?;
        if map_keys::has_instances(&tree)
            && let Some((line, number)) = yaml::respelt_number_under(&text, "command")
        {
            bail!(
                "{}:{line}: put quotes around {number}, so that the program gets it as it is written",
                file.display()
            );
        }
        let loaded =
            overrides.apply(&mut tree).and_then(|()| Self::from_tree(tree.clone(), file, overrides, store));
        loaded.and_then(finish).map_err(|problem| {
            let problem = map_keys::as_written(problem, &tree);
            let location = if overrides.sets(&problem.path) {
                " (with --set)".into()
            } else {
                yaml::line_of(&text, &problem.path).map(|line| format!(":{line}")).unwrap_or_default()
            };
            anyhow!("{}{location}: {problem}", file.display())
        })
    }

    fn from_tree(
        mut tree: Value,
        file: &Path,
        overrides: &Overrides,
        store: MapCache,
    ) -> Result<Self, SettingError> {
        map_keys::read_as_maps(&mut tree);
        let Value::Object(top) = &tree else {
            let found = if tree.is_null() { "the file is empty" } else { "the file contains no keys" };
            return Err(SettingError::new(format!("{found}; the shortest experiment is `maps: [my.map]`")));
        };

        let mut declared: TopLevel = typed(&tree)?;
        let kind = match &declared.kind {
            Some(name) => kinds::named(name).under("kind")?,
            None => kinds::all()[0].as_ref(),
        };
        if declared.kind.is_none() && top.contains_key("instances") {
            return Err(SettingError::at("instances", "this key needs `kind: program`; add that"));
        }
        let kind_keys = schema_keys::of(|generator| kind.settings_schema(generator));
        let own = schema_keys::kind_entries(
            top,
            &map_keys::with_written_names(schema_keys::of_type::<TopLevel>(), kind, top),
            &kind_keys,
        )?;
        let settings = kind.resolve_settings(own)?;
        let name =
            declared.name.unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into());
        input::check_file_name(&name).under("name")?;
        let description = overrides.description.as_deref().or(declared.description.as_deref());
        let description = one_line(description.unwrap_or_default()).under("description")?;

        let base = file.parent().unwrap_or(Path::new(""));
        let repeats = declared.repeats.map_or(1, Whole::get) as u32;
        let baseline = if declared.baseline.is_null() {
            &kind.default_baseline_entry(&settings)?
        } else {
            &declared.baseline
        };
        let variant_set =
            VariantSet::read(kind, baseline, &declared.contenders, repeats, declared.time_limit, file)?;
        let budget = overrides.budget.or(declared.budget.map(Whole::get));
        let mut tuning = tune_settings::check_tuning(
            kind,
            budget,
            variant_set.tuned,
            variant_set.requirements,
            &variant_set.variants,
        )?;
        let has_test_maps = !declared.test_maps.is_empty();
        if has_test_maps && tuning.is_none() {
            let why = "this is for tuning, and no contender has `tune:`; list these maps under `maps`";
            return Err(SettingError::at(held_out::TEST_MAPS, why));
        }
        let trials_per_case: u64 =
            variant_set.variants.iter().map(|variant| u64::from(variant.repeats)).sum();
        let counts = CaseCounts {
            from_command_line: overrides.cases,
            top_level: declared.cases.as_ref().map(CaseCount::read).transpose().under("cases")?,
            // A tuning draws twice as many cases, because it holds out half of them to confirm the winner.
            trials_per_case: if tuning.is_some() { 2 * trials_per_case } else { trials_per_case },
        };

        let seed = overrides.seed.unwrap_or(declared.seed);
        let case_seed = declared.case_seed;
        let mut sources = MapContext::new(base, store, case_seed);
        sources.warnings.extend(variant_set.warnings);
        sources.objective =
            declared.objective.get("metric").unwrap_or(&declared.objective).as_str().map(String::from);
        sources.program_base = variant_set.variants[BASELINE].locations.base.clone();
        if declared.maps.is_empty() && !kind.terms().has_maps() {
            // The cases of a group without files are seeds.
            declared.maps.push(json!({}));
        }
        let mut maps =
            maps::read_all(kind, [&declared.maps, &declared.test_maps], &settings, &counts, &mut sources)?;
        if let Some(tuning) = &mut tuning {
            held_out::plan(tuning, &mut maps, has_test_maps, kind.terms())?;
        }
        let has_instances = !kind.terms().has_maps() && maps.iter().any(|map| map.loaded.listed.is_some());
        sources.warnings.extend(placeholders::check_instance(kind, &variant_set.variants, has_instances)?);
        if overrides.sets(&["case_seed".into()])
            && declared.maps.iter().any(|map| map.get("case_file").is_some())
        {
            sources.warnings.push("case_seed draws no new cases for a map that has a `case_file`".into());
        }

        let ExperimentMeasures { measures, baseline_metrics } =
            kinds::validate_variants(kind, &settings, sources.has_costs, &variant_set.variants)?;
        let metrics = over_repeats::metrics_for(&declared.objective, &measures, repeats)?;
        if let Some(tuning) = tuning.as_mut().filter(|_| metrics.iter().any(|metric| metric.over_repeats)) {
            tune_settings::fit_budget_to_repeats(tuning, budget, variant_set.variants.len() - 1, repeats)?;
        }
        let objective =
            Objective::read(&declared.objective, &metrics, &measures.default_objective).under("objective")?;
        objective.check_against_baseline(&metrics, baseline_metrics).under("objective")?;
        let objective = objective.written_out(&metrics);

        let timings = declared.timings.map_or(DEFAULT_TIMINGS, Whole::get);
        let trace = declared.trace;
        if trace && (measures.traceable.is_empty() || !any_variant_iterates(kind, &variant_set.variants)) {
            let why = if kind.has_built_in_planners() {
                "none of these planners iterates"
            } else {
                "there are no `metrics`"
            };
            sources.warnings.push(format!("`trace` records nothing, because {why}"));
        }

        let mut frozen = json!({
            "name": name, "kind": kind.info().name, "seed": seed, "case_seed": case_seed,
            "cases": counts.default_count(), "repeats": repeats, "timings": timings, "trace": trace,
        });
        if let (Some(description), Some(keys)) = (&description, frozen.as_object_mut()) {
            keys.shift_insert(1, "description".into(), description.as_str().into());
        }
        if has_instances
            && overrides.cases.is_none()
            && !matches!(counts.top_level, Some(CaseCount::Exactly(_)))
        {
            frozen["cases"] = "all".into();
        }
        for (key, value) in &settings {
            frozen[key] = value.clone();
        }
        frozen["objective"] = objective.clone();
        if let Some(tuning) = &tuning {
            frozen["budget"] = tuning.budget.into();
        }
        frozen["maps"] = Value::Null;
        if has_test_maps {
            frozen[held_out::TEST_MAPS] = Value::Null;
        }
        frozen["baseline"] = variant_set.baseline;
        frozen["contenders"] = variant_set.contenders.into();
        Ok(Self {
            name,
            description,
            kind,
            seed,
            timings,
            trace,
            settings,
            metrics,
            objective,
            maps,
            variants: variant_set.variants,
            tuning,
            frozen,
            sources,
        })
    }
}

/// A description as one line of printable text. `None` if it is blank.
fn one_line(description: &str) -> Result<Option<String>, String> {
    let line = input::printable(description).split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > MAX_DESCRIPTION_CHARS {
        return Err("it is longer than the limit of 1,000 characters; shorten it".into());
    }
    Ok((!line.is_empty()).then_some(line))
}

fn any_variant_iterates(kind: &dyn Kind, variants: &[Variant]) -> bool {
    let is_used = |planner: &str| variants.iter().any(|variant| variant.planner == planner);
    kind.planners().iter().any(|info| info.iterates && is_used(info.name))
}
