//! From `baseline:` and `contenders:` to variants, each with its name and all its parameters.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};

use super::range::too_many;
use super::sweep::{Axis, Block, MAX_VARIANTS};
use super::{dotted_keys, keys, overlap, tuned};
use crate::input::{self, Problem, Settings, Step, Under, typed};
use crate::kinds::{Kind, PlannerInfo};
use crate::model::setting::{get, put, remove, show};
use crate::model::trial::{Role, Variant};
use crate::model::tuning::{Domain, Parameter};
use crate::results::Folder;

pub struct Lineup {
    pub variants: Vec<Variant>,
    pub tuned: Vec<Parameter>,
    pub warnings: Vec<String>,
    /// The two keys as they are frozen, with every default written out.
    pub baseline: Value,
    pub contenders: Settings,
}

impl Lineup {
    pub fn settle(
        kind: &dyn Kind,
        baseline: &Value,
        contenders: &Value,
        repeats: u32,
        file: &Path,
    ) -> Result<Self, Problem> {
        let about = kind.info();
        let base = file.parent().unwrap_or(Path::new(""));
        let context = Context { kind, repeats, base, is_frozen: Folder::holding(file).is_some() };
        let baseline = Entrant::read(&context, about.default_baseline, baseline).under("baseline")?;
        if !matches!(&baseline.blocks[..], [only] if only.0.is_empty()) {
            let advice = "the baseline is one variant; sweep a contender instead";
            return Err(Problem::at("sweep", advice).under("baseline"));
        }

        if baseline.tune.is_some() {
            return Err(Problem::at("tune", "the baseline is one variant; tune a contender instead")
                .under("baseline"));
        }

        let (mut variants, baseline) =
            baseline.expand(baseline.info.name, Role::Baseline, &context).under("baseline")?;

        let declared = by_label(contenders, about.default_contenders).under("contenders")?;
        let mut contenders = Settings::new();
        let mut tuned = Vec::new();
        let mut warnings = Vec::new();
        for (label, written) in &declared {
            let mut add = || {
                input::check_name(label)?;
                let entrant = Entrant::read(&context, label, written)?;
                let count = variants.len() - 1 + entrant.blocks.iter().map(Block::size).sum::<f64>() as usize;
                if count > MAX_VARIANTS {
                    return Err(too_many(count));
                }
                let (more, mut frozen) = entrant.expand(label, Role::Contender, &context)?;
                for (key, domain) in entrant.domains(&more[0], &context).under("tune")? {
                    let doubt = tuned::doubt(&keys::generate(entrant.info.schema), &more[0], &key, &domain);
                    warnings.extend(doubt.map(|doubt| format!("{label}'s `{key}` {doubt}")));
                    frozen["tune"][&key] = domain.written_out();
                    tuned.push(Parameter { contender: variants.len(), key, domain });
                }
                variants.extend(more);
                Ok(frozen)
            };
            contenders.insert(label.clone(), add().under(label.as_str()).under("contenders")?);
        }

        let mut names = HashSet::new();
        if let Some(twin) = variants.iter().find(|variant| !names.insert(&variant.name)) {
            let advice = format!("give this one another label, as in `other: {{use: {}}}`", twin.planner);
            let problem =
                Problem::at(twin.label.as_str(), format!("two variants are named `{}`; {advice}", twin.name));
            return Err(problem.under("contenders"));
        }
        Ok(Self { variants, tuned, warnings, baseline, contenders })
    }
}

/// Contenders that need no parameters may be given as a name or a list of names.
fn by_label(contenders: &Value, default: &str) -> Result<Settings, Problem> {
    match contenders {
        Value::Null => Ok(serde_json::from_str(default).expect("a kind's default contenders are JSON")),
        Value::Object(labelled) => Ok(labelled.clone()),
        names => {
            let names: Vec<String> = typed(names).map_err(|_| {
                Problem::new("expected a label and a colon for each contender, as in `ea: {population: 80}`, with no `-`")
            })?;
            let labelled: Settings = names.iter().map(|name| (name.clone(), Value::Null)).collect();
            if labelled.len() < names.len() {
                Err(Problem::new("a name is given twice; keep one"))
            } else {
                Ok(labelled)
            }
        }
    }
}

struct Context<'a> {
    kind: &'a dyn Kind,
    repeats: u32,
    base: &'a Path,
    /// Whether the experiment is a result folder's.
    is_frozen: bool,
}

/// The baseline or one contender, as declared.
struct Entrant {
    info: PlannerInfo,
    set: Settings,
    blocks: Vec<Block>,
    tune: Option<Value>,
}

impl Entrant {
    fn read(context: &Context, default_planner: &str, written: &Value) -> Result<Self, Problem> {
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
        let blocks = Block::read_all(&sweep, &keys::generate(info.schema)).under("sweep")?;
        let mut set = Settings::new();
        // Plain keys go first, so that a dotted one can add to what they hold.
        for dotted in [false, true] {
            for (key, value) in entries.iter().filter(|(key, _)| key.contains('.') == dotted) {
                if get(&set, key).is_some() {
                    return Err(Problem::at(key.as_str(), "this is given twice; keep one"));
                }
                put(&mut set, key, value.clone());
            }
        }

        let mut entrant = Self { info, set, blocks, tune };
        if let Some(axis) = entrant.always_swept().find(|axis| get(&entrant.set, &axis.key).is_some()) {
            return Err(at_axis(axis, Problem::new("this is both set and swept; keep one of the two")));
        }
        if context.is_frozen {
            entrant.add_newer_parameters();
        }
        Ok(entrant)
    }

    /// One that gives every parameter but the newer ones was written out before those, and means its planner as it was.
    fn add_newer_parameters(&mut self) {
        let former = self.info.former_values();
        let gives = |key: &String| {
            self.set.contains_key(key) || self.always_swept().any(|axis| overlap(&axis.key, key))
        };
        let lacking: Vec<_> = keys::of(self.info.schema).into_iter().filter(|key| !gives(key)).collect();
        if lacking.iter().all(|key| former.contains_key(key)) {
            self.set.extend(former.into_iter().filter(|(key, _)| lacking.contains(key)));
        }
    }

    /// What it tunes. A value that is both set and tuned is the untuned one.
    fn domains(&self, untuned: &Variant, context: &Context) -> Result<Vec<(String, Domain)>, Problem> {
        let Some(written) = &self.tune else { return Ok(Vec::new()) };
        let settle = &|key: &str, value: &Value| {
            let mut settings = self.set.clone();
            put(&mut settings, key, value.clone());
            context.kind.settle_params(self.info.name, settings, context.base)
        };
        tuned::Reader { schema: &keys::generate(self.info.schema), untuned: &untuned.params, settle }
            .read(written)
    }

    /// A value that is set serves the blocks that do not sweep it. For these there is no such block.
    fn always_swept(&self) -> impl Iterator<Item = &Axis> {
        let is_in_all =
            |axis: &&Axis| self.blocks.iter().all(|block| block.0.iter().any(|other| other.key == axis.key));
        self.blocks[0].0.iter().filter(is_in_all)
    }

    /// The variants, and the entrant as it is frozen.
    fn expand(&self, label: &str, role: Role, context: &Context) -> Result<(Vec<Variant>, Value), Problem> {
        let mut variants = Vec::new();
        let mut seen = HashMap::new();
        for block in &self.blocks {
            for values in block.combinations() {
                let params = self.settle(block, &values, context)?;
                let shown = |axis: &Axis| show(get(&params, &axis.key).unwrap_or(&Value::Null));
                let swept: Vec<_> = block.0.iter().map(|axis| (axis.key.clone(), shown(axis))).collect();
                for (axis, (_, value)) in
                    block.0.iter().zip(&swept).filter(|(_, (_, v))| v.parse::<f64>().is_err())
                {
                    input::check_name(value.trim_start_matches(['.', '/']))
                        .map_err(|why| at_axis(axis, why.into()))?;
                }
                let name =
                    swept.iter().fold(label.to_owned(), |name, (key, value)| format!("{name} {key}={value}"));
                if let Some(twin) = seen.insert(json!(params).to_string(), name.clone()) {
                    let why = format!("`{twin}` comes up twice; remove the repeated value or block");
                    return Err(Problem::at("sweep", why));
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

    fn settle(&self, block: &Block, values: &[&Value], context: &Context) -> Result<Settings, Problem> {
        let mut written = self.set.clone();
        block.0.iter().zip(values).for_each(|(axis, &value)| put(&mut written, &axis.key, value.clone()));
        let params =
            context.kind.settle_params(self.info.name, written, context.base).map_err(|problem| {
                let key = dotted_keys(&problem.path);
                match block.0.iter().find(|axis| !key.is_empty() && overlap(&axis.key, &key)) {
                    Some(axis) => at_axis(axis, problem),
                    None => problem,
                }
            })?;

        for axis in &block.0 {
            let takes_a_list = get(&params, &axis.key).is_some_and(Value::is_array);
            if let ([a, b], true) =
                (&axis.values[..], takes_a_list && !axis.values.iter().any(Value::is_array))
            {
                let why = format!(
                    "this could be one value or two; write [[{a}, {b}]], or [[{a}, {a}], [{b}, {b}]]"
                );
                return Err(at_axis(axis, Problem::new(why)));
            }
        }
        Ok(params)
    }

    fn frozen(&self, variants: &[Variant]) -> Value {
        // Each parameter is taken from a variant that does not sweep it, if there is one.
        let mut params = variants[0].params.clone();
        for axis in &self.blocks[0].0 {
            let plain = variants.iter().find(|variant| variant.swept.iter().all(|(key, _)| *key != axis.key));
            remove(&mut params, &axis.key);
            if let Some((plain, value)) = plain.zip(get(&self.set, &axis.key)) {
                put(&mut params, &axis.key, unquoted(value, get(&plain.params, &axis.key)));
            }
        }

        let mut frozen = json!({"use": self.info.name});
        params.into_iter().for_each(|(key, value)| frozen[key] = value);

        let mut rest = variants;
        let mut written_out = |block: &Block| {
            let own = rest.split_off(..block.size() as usize).expect("each combination made a variant");
            block.written_out(|value, key, combination| unquoted(value, get(&own[combination].params, key)))
        };
        match &self.blocks[..] {
            [only] if only.0.is_empty() => {}
            [only] => frozen["sweep"] = written_out(only),
            blocks => frozen["sweep"] = blocks.iter().map(written_out).collect(),
        }
        frozen
    }
}

/// `written`, without the quotes round any text in it that the planner `read` as a number.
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

/// `A*`, `Astar` and `a-star` are all `astar`, and `Theta*` is `theta`.
fn find_planner(kind: &dyn Kind, name: &str) -> Result<PlannerInfo, String> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace('*', "star");
    let planners = kind.planners();
    let is_meant = |info: &PlannerInfo| [plain(info.name), plain(info.name) + "star"].contains(&plain(name));
    let names: Vec<_> = planners.iter().map(|info| info.name).collect();
    planners.iter().copied().find(is_meant).ok_or_else(|| input::unknown("planner", name, &names))
}

fn at_axis(axis: &Axis, problem: Problem) -> Problem {
    Problem { path: [&[Step::from("sweep")], &axis.path[..]].concat(), ..problem }
}
