//! The Moving AI benchmark sets: finding them in the local cache, and downloading those that are missing.

mod archive;
mod http;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use archive::Existing;
use archive::StagedFiles;
use http::env_var;

use crate::input;
use crate::maps::scenarios::{self, SERIES};

/// A file in each set's folder that lists all the maps of the set, one per line.
const MAP_LIST: &str = "exp-maps.txt";

const MAX_LIST_KIB: u64 = 16 * 1024;

/// The names of the published sets.
pub const SETS: [&str; 11] =
    ["bgmaps", "bg512", "dao", "da2", "sc1", "wc3maps512", "street", "maze", "room", "random", "mapf"];

/// The maps and the scenarios of a set are downloaded separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Maps,
    Scenarios,
}

impl Part {
    fn suffix(self) -> &'static str {
        match self {
            Self::Maps => ".map",
            Self::Scenarios => ".scen",
        }
    }

    /// The zip files that contain this part of `set`. For example, `map` stands for `SET-map.zip`.
    fn zip_names(self, set: &str) -> Vec<String> {
        match (self, set) {
            (Self::Maps, _) => vec!["map".into()],
            (Self::Scenarios, "mapf") => SERIES.map(|series| format!("scen-{series}")).into(),
            (Self::Scenarios, _) => vec!["scen".into()],
        }
    }
}

/// Whether a [`MapCache`] may download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    Allowed,
    Offline,
    /// For `exp check`, which downloads nothing, although `exp run` later will.
    Deferred,
}

/// The local cache of sets, laid out as `SET/NAME.map`, with the scenarios beside the maps.
pub struct MapCache {
    pub folder: PathBuf,
    pub network: Network,
    url: String,
    /// The outcome of each download so far, so that none is attempted twice.
    outcomes: HashMap<(String, Part), Result<usize, String>>,
}

impl MapCache {
    /// Takes the folder from `EXP_MAP_DIR` and the server from `EXP_MAP_URL`, where those are set.
    pub fn from_environment(network: Network) -> Self {
        let cache = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("exp").join("movingai");
        let folder = env_var("EXP_MAP_DIR").map_or_else(cache, |dir| input::resolve("".as_ref(), &dir));
        let url = env_var("EXP_MAP_URL").unwrap_or_else(|| "https://movingai.com/benchmarks".into());
        Self { folder, network, url: url.trim_end_matches('/').into(), outcomes: HashMap::new() }
    }

    /// Splits `SET/NAME`, in which the name may be a glob.
    pub fn split(entry: &str) -> Result<(&str, &str)> {
        let (set, name) = entry
            .split_once('/')
            .filter(|(_, name)| !name.is_empty() && !name.contains('/'))
            .ok_or_else(|| {
            anyhow!("expected a set and a map, as in `bg512/AR0700SR` or `bg512/*`, but found {entry:?}")
        })?;
        check_set_name(set)?;
        Ok((set, name.strip_suffix(".map").unwrap_or(name)))
    }

    pub fn path(&self, set: &str, name: &str) -> PathBuf {
        self.folder.join(set).join(format!("{name}{}", Part::Maps.suffix()))
    }

    /// The published sets, and any other folder in the cache that contains maps.
    pub fn sets(&self) -> Vec<String> {
        let folders = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut others: Vec<_> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        others.retain(|set| !SETS.contains(&set.as_str()) && !self.names(set, Part::Maps).is_empty());
        others.sort();
        SETS.map(String::from).into_iter().chain(others).collect()
    }

    /// The sorted names, without extensions, of the cached files of one part of a set.
    pub fn names(&self, set: &str, part: Part) -> Vec<String> {
        let files = std::fs::read_dir(self.folder.join(set)).into_iter().flatten().flatten();
        let name = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_suffix(part.suffix())?.to_owned())
        };

        let mut names: Vec<_> = files.filter_map(name).collect();
        // On foreign file systems, macOS stores each file's metadata in a second file named `._NAME`.
        names.retain(|name| !name.starts_with("._"));
        names.sort();
        names
    }

    /// The maps of `set` that are not in the cache, or `None` if the set has no list of its maps.
    pub fn missing(&self, set: &str) -> Option<Vec<String>> {
        let list = input::read_text(&self.folder.join(set).join(MAP_LIST), MAX_LIST_KIB).ok()?;
        let names = list.lines().filter_map(|line| line.trim().strip_suffix(Part::Maps.suffix()));
        Some(names.filter(|name| !self.path(set, name).exists()).map(String::from).collect())
    }

    /// Downloads `set`, unless its list of maps shows that every map matching the glob `pattern` is already cached.
    /// Does nothing if `pattern` is a plain name.
    ///
    /// If the download fails, this returns an error when maps are known to be missing. It returns a warning when
    /// some maps match, but the set has no list to check them against.
    pub fn ensure_complete(&mut self, set: &str, pattern: &str) -> Result<Option<String>> {
        let glob = glob::Pattern::new(pattern)?;
        let count = |names: Vec<String>| names.iter().filter(|name| glob.matches(name)).count();
        let missing = self.missing(set).map(count);
        if missing == Some(0) || !pattern.contains(['*', '?', '[']) {
            return Ok(None);
        }

        let Err(why) = self.fetch(set, Part::Maps, Existing::Keep) else { return Ok(None) };
        let folder = self.folder.join(set);
        match (missing, count(self.names(set, Part::Maps))) {
            (Some(missing), cached) => bail!(
                "{} contains only {cached} of the {} maps of {set}/{pattern} ({why:#}). To get the rest, run \
                 `exp maps fetch {set}` online, or name the maps that you want",
                folder.display(),
                cached + missing
            ),
            (None, 0) => Ok(None),
            (None, cached) => Ok(Some(format!(
                "{set}/{pattern} matches {cached} of the maps in {}, which may not be the whole set ({why:#}). Run \
                 `exp maps fetch {set}` online. If the set is already complete, run `ls *.map > {MAP_LIST}` in that \
                 folder instead",
                folder.display()
            ))),
        }
    }

    /// The maps in `set` that match `pattern`. If there are none, the set is downloaded first.
    pub fn find(&mut self, set: &str, pattern: &str) -> Result<Vec<String>> {
        let glob = glob::Pattern::new(pattern)?;
        let matches = |store: &Self| {
            store.names(set, Part::Maps).into_iter().filter(|name| glob.matches(name)).collect::<Vec<_>>()
        };
        if matches(self).is_empty() {
            let missing = format!("there is no {}", self.path(set, pattern).display());
            self.fetch(set, Part::Maps, Existing::Keep)
                .map_err(|why| download_failed(set, &missing, &why))?;
        }

        let found = matches(self);
        let names = self.names(set, Part::Maps);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        ensure!(!found.is_empty(), "in {set}: {}", input::unknown("map", pattern, &names));
        Ok(found)
    }

    /// Downloads the scenarios of `set`, unless the map `name` already has some.
    pub fn ensure_scenarios(&mut self, set: &str, name: &str) -> Result<()> {
        let Err(missing) = scenarios::find_for_map(&self.path(set, name)) else { return Ok(()) };
        let fetched = self.fetch(set, Part::Scenarios, Existing::Keep);
        fetched.map(drop).map_err(|why| download_failed(set, &missing.to_string(), &why))
    }

    /// Downloads one part of a set, and returns the number of files in it.
    pub fn fetch(&mut self, set: &str, part: Part, existing: Existing) -> Result<usize> {
        check_set_name(set)?;
        match self.network {
            Network::Offline => bail!("exp is offline"),
            Network::Deferred => bail!("`exp run` will try to download it"),
            Network::Allowed => {}
        }

        let key = (set.to_owned(), part);
        if !self.outcomes.contains_key(&key) {
            let outcome = self.download(set, part, existing).map_err(|error| format!("{error:#}"));
            self.outcomes.insert(key.clone(), outcome);
        }
        self.outcomes[&key].clone().map_err(anyhow::Error::msg)
    }

    fn download(&self, set: &str, part: Part, existing: Existing) -> Result<usize> {
        // Nothing is installed until every zip file has arrived. Otherwise a later run could mistake half of
        // the scenarios for all of them.
        let mut archives = Vec::new();
        for zip in part.zip_names(set) {
            let url = format!("{}/{set}/{set}-{zip}.zip", self.url);
            let staged = StagedFiles::fetch(&url, &self.folder.join(set), part.suffix());
            archives.push(staged.with_context(|| format!("downloading {url} failed"))?);
        }

        let cannot_install = || format!("cannot move the files of {set} into {}", self.folder.display());
        for staged in &archives {
            // The list is written first, so that the set is known to be incomplete if exp is killed midway.
            if part == Part::Maps {
                staged.write_list(MAP_LIST).with_context(cannot_install)?;
            }
            staged.install(existing).with_context(cannot_install)?;
        }
        Ok(archives.iter().map(|staged| staged.names.len()).sum())
    }
}

fn download_failed(set: &str, missing: &str, why: &anyhow::Error) -> anyhow::Error {
    anyhow!(
        "{missing} ({why:#}). To get it, run `exp maps fetch {set}` online, or set EXP_MAP_DIR to a folder that \
         has it"
    )
}

/// Rejects a set name that is not safe in a path or URL. The set need not be a published one.
fn check_set_name(set: &str) -> Result<()> {
    let is_plain = !set.is_empty() && set.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    ensure!(is_plain, "{}", input::unknown("set", set, &SETS));
    Ok(())
}
