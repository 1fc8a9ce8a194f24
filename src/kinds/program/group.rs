//! A group of instances, which takes the place of a map. A result folder saves only the list of its files.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::best_known::BestKnown;
use super::settings::ProgramSettings;
use crate::input::{self, SettingError, WithKey, printable};
use crate::maps::{self, ListedCases, LoadedMap, MapContext, MapFile};
use crate::model::parallel::in_parallel;
use crate::programs::{hash_file, resolve_directory};

const MAX_INSTANCES: usize = 100_000;
const MAX_LIST_KIB: u64 = 64 << 10;

/// The extension of a saved list. It tells the list from an instance that is itself JSON.
const EXTENSION: &str = "instances.json";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupEntry {
    /// A glob, a folder or one file. Each file is an instance. Without this key, the cases are seeds.
    file: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// The metric that the best known values are values of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_known_metric: Option<String>,
    /// Empty if the cases are seeds.
    pub instances: Vec<Instance>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// The file's path from the folder of the experiment file.
    pub name: String,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_known: Option<f64>,
}

impl Group {
    pub fn load(
        entry: GroupEntry,
        settings: &ProgramSettings,
        sources: &MapContext,
    ) -> Result<LoadedMap, SettingError> {
        let (name, mut group) = match &entry.file {
            None => ("seeds".into(), Self::default()),
            Some(list) if list.ends_with(&format!(".{EXTENSION}")) => {
                let text = input::read_text(&sources.path(list), MAX_LIST_KIB).under("file")?;
                (name_for(list.trim_end_matches(EXTENSION)), maps::json::parse(&text).under("file")?)
            }
            Some(pattern) => (name_for(pattern), Self::find(pattern, sources).under("file")?),
        };
        if let Some(table) = settings.best_known.as_ref().filter(|_| group.best_known_metric.is_none()) {
            group.add_best_known(&sources.path(table), settings, sources).context("`best_known`")?;
        }

        let rows: Vec<_> = group.ids().concat();
        let listed = (!rows.is_empty()).then_some(ListedCases { rows, all_by_default: true });
        let text = serde_json::to_string_pretty(&group).map_err(SettingError::new)? + "\n";
        Ok(LoadedMap { listed, ..LoadedMap::new(name, MapFile::new(EXTENSION, text)) })
    }

    /// For each instance, the two numbers that stand for it in `cases.csv`: 48 bits of a hash of everything that its
    /// results depend on. So an instance keeps its seeds and its results when others join its group. The folders in its
    /// name count only if an earlier instance has the same file name and content.
    pub fn ids(&self) -> Vec<[f64; 2]> {
        let mut seen = HashSet::new();
        let mut ids = Vec::new();
        for Instance { name, sha256, best_known } in &self.instances {
            let file_name = name.rsplit('/').next().unwrap_or(name);
            let name = if seen.insert((file_name, sha256)) { file_name } else { &format!("/{name}") };
            let hash = Sha256::digest(
                serde_json::json!([name, sha256, self.best_known_metric, best_known]).to_string(),
            );
            ids.push([0, 3].map(|first| {
                f64::from(u32::from_be_bytes([0, hash[first], hash[first + 1], hash[first + 2]]))
            }));
        }
        ids
    }

    fn find(pattern: &str, sources: &MapContext) -> Result<Self> {
        let mut paths = sources.files(pattern)?;
        if let [folder] = &paths[..]
            && folder.is_dir()
        {
            let entries =
                fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
            paths = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
            paths.sort();
        }
        // As in a shell, a hidden file such as `.DS_Store` matches only a pattern that begins with a dot.
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        paths.retain(|path| !is_hidden(path) || is_hidden(Path::new(pattern)));
        ensure!(!paths.is_empty(), "{} holds no files", sources.path(pattern).display());
        ensure!(
            paths.len() <= MAX_INSTANCES,
            "this has more than the limit of 100,000 instances; split it into groups"
        );

        let instance = |path: &PathBuf| {
            let sha256 = hash_file(path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(Instance { name: instance_name(path, &sources.program_base)?, sha256, best_known: None })
        };
        Ok(Self {
            best_known_metric: None,
            instances: in_parallel(&paths, instance).into_iter().collect::<Result<_>>()?,
        })
    }

    fn add_best_known(
        &mut self,
        table_path: &Path,
        settings: &ProgramSettings,
        sources: &MapContext,
    ) -> Result<()> {
        ensure!(!self.instances.is_empty(), "the experiment has no `instances` to look up");
        let metrics: Vec<_> = settings.metrics.keys().map(|name| name.0.as_str()).collect();
        let table = BestKnown::read(table_path, &metrics)?;
        let named = |wanted: &String| metrics.iter().find(|name| name.eq_ignore_ascii_case(wanted));
        let metric = match (table.heading.iter().chain(&sources.objective).find_map(named), &metrics[..]) {
            (Some(&metric), _) | (None, &[metric]) => metric,
            (None, []) => bail!("there is no value to compare with the table; declare one under `metrics`"),
            (None, [first, ..]) => bail!(
                "the table could be for any of the metrics; name one in its first line, as in `instance,{first}`"
            ),
        };
        self.best_known_metric = Some(metric.into());

        for instance in &mut self.instances {
            let missing = || {
                format!(
                    "{} has no value for {}; add a row for it",
                    table_path.display(),
                    printable(&instance.name)
                )
            };
            instance.best_known = Some(table.of(&instance.name).with_context(missing)?);
        }
        Ok(())
    }
}

/// The path of an instance from `base`, in a form that no program takes for an option and no spreadsheet for a formula.
fn instance_name(path: &Path, base: &Path) -> Result<String> {
    let path = std::path::absolute(path)?;
    let is_below = |relative: &&Path| !relative.components().any(|part| part == Component::ParentDir);
    let relative = match (path.strip_prefix(base).ok().filter(is_below), path.parent().zip(path.file_name()))
    {
        (Some(relative), _) => relative.into(),
        (None, Some((folder, file))) => {
            Path::new(&resolve_directory(&folder.to_string_lossy(), base)?).join(file)
        }
        (None, None) => path.clone(),
    };
    let name = relative
        .to_str()
        .with_context(|| format!("the name {} is not UTF-8; rename the file", path.display()))?;
    let name = name.trim_start_matches("./");
    Ok(if name.starts_with(|c: char| c.is_alphanumeric() || "./_".contains(c)) {
        name.into()
    } else {
        format!("./{name}")
    })
}

/// The default name of a group: `easy` for `cnf/easy/*.cnf`, `uf50` for `cnf/uf50-*.cnf`, and `a280` for `a280.tsp`.
fn name_for(pattern: &str) -> String {
    let literal = match pattern.split_once(['*', '?', '[']) {
        Some((prefix, _)) => prefix.into(),
        None => Path::new(pattern).with_extension("").to_string_lossy().into_owned(),
    };
    let mut parts = literal
        .rsplit('/')
        .chain(pattern.rsplit('.'))
        .map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
    parts.find(|part| !part.is_empty()).unwrap_or("instances").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_named_after_the_last_plain_part_of_its_pattern() {
        let patterns =
            ["cnf/easy/*.cnf", "cnf/uf50-*.cnf", "../hard/", "a280.tsp", "*.cnf", "big/**/*.gz", "*"];
        assert_eq!(patterns.map(name_for), ["easy", "uf50", "hard", "a280", "cnf", "big", "instances"]);
    }
}
