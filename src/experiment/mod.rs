//! The experiment file: read, checked and expanded into maps, cases and variants.

mod case_file;
mod keys;
mod maps;
mod overrides;
mod planned;
mod range;
mod recipes;
mod schema;
mod sweep;
mod tuned;
mod variants;

use std::path::Path;

use anyhow::{Result, anyhow};
pub use overrides::Overrides;
pub use planned::PlannedMap;
use planned::{CountedMap, Finisher};
pub use schema::schema;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::algorithms::params::Whole;
use crate::input::{self, Problem, Settings, Step, Under, typed, yaml};
use crate::kinds::{self, Admitted, Kind};
use crate::maps::Sources;
use crate::maps::movingai::Store;
use crate::model::metric::Metric;
use crate::model::objective::Objective;
use crate::model::trial::Variant;
use crate::model::tuning::{MAX_BUDGET, Tuning};

/// In KiB.
const MAX_FILE: u64 = 256;

/// An experiment with nothing left to look up or to go wrong.
pub struct Experiment {
    pub name: String,
    pub kind: &'static dyn Kind,
    pub seed: u64,
    pub timings: usize,
    pub trace: bool,
    /// The kind's own top-level keys.
    pub settings: Settings,
    pub case_seed: u64,
    pub metrics: Vec<Metric>,
    /// Whether any map has terrain costs.
    pub has_costs: bool,
    /// With every default written out.
    pub objective: Value,
    pub maps: Vec<PlannedMap>,
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// With one, the contenders are the untuned settings, and every second case is kept fresh.
    pub tuning: Option<Tuning>,
    /// The experiment file as it is frozen in a result folder.
    pub frozen: String,
    pub warnings: Vec<String>,
}

/// The top-level keys that every kind has.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Declared {
    /// The name of the run; by default, the file's stem.
    name: Option<String>,
    /// What kind of experiment this is; by default, pathfinding.
    kind: Option<String>,
    /// Seeds the planners' randomness.
    seed: u64,
    /// Seeds the choice of cases. It is apart from `seed`, so that reseeded runs still pair up.
    case_seed: u64,
    /// Cases on each map, or `all` for those that a map lists; 100 by default.
    cases: Option<Value>,
    /// Trials on each case for a planner that uses randomness.
    repeats: Option<Whole<1, 50_000_000>>,
    /// How often a short trial is timed; the median counts. 3 by default.
    timings: Option<Whole<1, 99>>,
    /// Record how planners that iterate improve their answers, for `curves.csv`.
    trace: bool,
    /// What the best variant is best at: a metric's name, or `metric`, `penalty` and `limits`.
    objective: Value,
    /// For `exp tune`: the most trials that the contenders get in the race; 1,000 by default.
    budget: Option<Whole<1, MAX_BUDGET>>,
    /// The maps to run on.
    maps: Vec<Value>,
    /// The planner that the contenders are compared with.
    baseline: Value,
    /// The planners to compare, by label.
    contenders: Value,
}

/// What `exp check` tells of an experiment.
pub struct Outline {
    pub name: String,
    pub kind: &'static dyn Kind,
    pub maps: Vec<MapOutline>,
    pub variants: Vec<Variant>,
    pub tuning: Option<Tuning>,
    pub warnings: Vec<String>,
}

pub struct MapOutline {
    pub name: String,
    pub stands_in_for: Option<String>,
    pub case_count: usize,
}

/// An experiment that has been read and counted, before any map is generated or case drawn.
struct Draft {
    name: String,
    kind: &'static dyn Kind,
    seed: u64,
    timings: usize,
    trace: bool,
    settings: Settings,
    metrics: Vec<Metric>,
    has_costs: bool,
    objective: Value,
    maps: Vec<CountedMap>,
    variants: Vec<Variant>,
    tuning: Option<Tuning>,
    /// With a place kept for `maps`.
    frozen: Value,
    sources: Sources,
}

impl Experiment {
    /// Downloads maps if `store` allows it, and changes nothing else.
    pub fn load(file: &Path, overrides: &Overrides, store: Store) -> Result<Self> {
        Draft::load(file, overrides, store, Draft::into_experiment)
    }
}

impl Outline {
    /// Refuses what [`Experiment::load`] would, unless only the cells of a large generated map show it.
    pub fn load(file: &Path, overrides: &Overrides, store: Store) -> Result<Self> {
        Draft::load(file, overrides, store, Draft::into_outline)
    }

    pub fn trials(&self) -> usize {
        let per_case: usize = self.variants.iter().map(|variant| variant.repeats as usize).sum();
        self.maps.iter().map(|map| map.case_count * per_case).sum()
    }
}

impl Draft {
    /// A problem, in the draft or in `finish`, is reported with its place in the file.
    fn load<T>(
        file: &Path,
        overrides: &Overrides,
        store: Store,
        finish: fn(Self) -> Result<T, Problem>,
    ) -> Result<T> {
        let text = input::read_text(file, MAX_FILE)?;
        if let Some(line) = yaml::colour_taken_for_a_comment(&text) {
            return Err(anyhow!(
                "{}:{line}: put quotes round this colour, or YAML takes it for a comment",
                file.display()
            ));
        }
        let mut tree = yaml::parse(&text).map_err(|fault| anyhow!("{}: {fault}", file.display()))?;
        let loaded = overrides.apply(&mut tree).and_then(|()| Self::settle(tree, file, overrides, store));
        loaded.and_then(finish).map_err(|problem| {
            let place = match yaml::line_of(&text, &problem.path) {
                _ if overrides.touches(&problem.path) => " (with --set)".into(),
                Some(line) => format!(":{line}"),
                None => String::new(),
            };
            anyhow!("{}{place}: {problem}", file.display())
        })
    }

    fn settle(tree: Value, file: &Path, overrides: &Overrides, store: Store) -> Result<Self, Problem> {
        let Value::Object(top) = &tree else {
            let found = if tree.is_null() { "the file is empty" } else { "the file holds no keys" };
            return Err(Problem::new(format!("{found}; the shortest experiment is `maps: [my.map]`")));
        };

        let declared: Declared = typed(&tree)?;
        let kind =
            declared.kind.as_deref().map_or(Ok(kinds::all()[0].as_ref()), kinds::named).under("kind")?;
        let own = keys::split(top, &keys::of_type::<Declared>(), &keys::of(|g| kind.settings_schema(g)))?;
        let settings = kind.settle_settings(own)?;
        let name =
            declared.name.unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into());
        input::check_file_name(&name).under("name")?;

        let base = file.parent().unwrap_or(Path::new(""));
        let repeats = declared.repeats.map_or(1, Whole::get) as u32;
        let lineup = variants::Lineup::settle(kind, &declared.baseline, &declared.contenders, repeats, file)?;
        let budget = overrides.budget.or(declared.budget.map(Whole::get));
        let tuning = tuned::settle(budget, lineup.tuned, &lineup.variants)?;
        let trials_per_case: u64 = lineup.variants.iter().map(|variant| u64::from(variant.repeats)).sum();
        let counts = maps::Counts {
            forced: overrides.cases,
            declared: declared.cases.as_ref().map(maps::Count::read).transpose().under("cases")?,
            // A tuning draws each case twice over, and one of its halves has the winner too.
            trials_per_case: if tuning.is_some() { 2 * trials_per_case } else { trials_per_case },
        };

        let seed = overrides.seed.unwrap_or(declared.seed);
        let case_seed = declared.case_seed;
        let mut sources = Sources::new(base, store, case_seed);
        sources.warnings.extend(lineup.warnings);
        let mut maps = maps::count(kind, &declared.maps, &settings, &counts, &mut sources)?;
        if tuning.is_some() {
            maps.iter_mut().try_for_each(tuned::make_room_for_fresh_cases)?;
        }
        if overrides.touches(&["case_seed".into()])
            && declared.maps.iter().any(|map| map.get("case_file").is_some())
        {
            sources.warnings.push("case_seed draws no new cases for a map that has a `case_file`".into());
        }

        let has_costs = sources.has_costs;
        let Admitted { measures, baseline_metrics } =
            kinds::admit_all(kind, &settings, has_costs, &lineup.variants)?;
        let metrics = measures.metrics;
        let objective =
            Objective::read(&declared.objective, &metrics, &measures.default_objective).under("objective")?;
        objective.check_against_baseline(&metrics, baseline_metrics).under("objective")?;
        let objective = objective.written_out(&metrics);

        let timings = declared.timings.map_or(3, Whole::get);
        let trace = declared.trace;
        let iterating: Vec<_> =
            kind.planners().into_iter().filter(|info| info.iterates).map(|info| info.name).collect();
        if trace && !lineup.variants.iter().any(|variant| iterating.contains(&&*variant.planner)) {
            sources.warnings.push("`trace` records nothing, as none of these planners iterates".into());
        }

        let mut frozen = json!({
            "name": name, "kind": kind.info().name, "seed": seed, "case_seed": case_seed,
            "cases": counts.usual(), "repeats": repeats, "timings": timings, "trace": trace,
        });
        settings.iter().for_each(|(key, value)| frozen[key] = value.clone());
        frozen["objective"] = objective.clone();
        tuning.iter().for_each(|tuning| frozen["budget"] = tuning.budget.into());
        frozen["maps"] = Value::Null;
        frozen["baseline"] = lineup.baseline;
        frozen["contenders"] = lineup.contenders.into();
        Ok(Self {
            name,
            kind,
            seed,
            timings,
            trace,
            settings,
            metrics,
            has_costs,
            objective,
            maps,
            variants: lineup.variants,
            tuning,
            frozen,
            sources,
        })
    }

    fn into_experiment(self) -> Result<Experiment, Problem> {
        let Self {
            name,
            kind,
            seed,
            timings,
            trace,
            settings,
            metrics,
            has_costs,
            objective,
            maps: counted,
            variants,
            tuning,
            mut frozen,
            mut sources,
        } = self;
        let mut finisher = Finisher { kind, settings: &settings, sources: &mut sources };
        let mut maps: Vec<_> = counted.into_iter().map(|map| finisher.plan(map)).collect::<Result<_, _>>()?;
        if tuning.is_some() {
            maps.iter_mut().try_for_each(|map| tuned::drop_repeated_cases(map, kind.info().case_columns))?;
        }

        frozen["maps"] = maps.iter().map(PlannedMap::frozen_entry).collect();
        let frozen = yaml::write(&frozen);
        let Sources { case_seed, warnings, .. } = sources;
        Ok(Experiment {
            name,
            kind,
            seed,
            timings,
            trace,
            settings,
            case_seed,
            metrics,
            has_costs,
            objective,
            maps,
            variants,
            tuning,
            frozen,
            warnings,
        })
    }

    fn into_outline(self) -> Result<Outline, Problem> {
        let Self { name, kind, settings, maps: counted, variants, tuning, mut sources, .. } = self;
        let outline = |CountedMap { loaded, case_count, .. }: &CountedMap| MapOutline {
            name: loaded.name.clone(),
            stands_in_for: loaded.stands_in_for.clone(),
            case_count: *case_count,
        };
        let maps = counted.iter().map(outline).collect();

        let mut finisher = Finisher { kind, settings: &settings, sources: &mut sources };
        counted.into_iter().try_for_each(|map| finisher.check(map))?;
        Ok(Outline { name, kind, maps, variants, tuning, warnings: sources.warnings })
    }
}

/// The leading keys of a path, joined by dots.
fn dotted_keys(path: &[Step]) -> String {
    let keys =
        path.iter().map_while(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
    keys.collect::<Vec<_>>().join(".")
}

/// Whether one dotted key is the other, or lies within it.
fn overlap(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b)
}
