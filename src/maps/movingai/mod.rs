//! The Moving AI benchmark sets: where they are kept, and how they get there.

mod download;
mod transfer;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use download::Existing;
use download::Unpacked;
use transfer::variable;

use crate::input;
use crate::maps::scenarios::{self, SERIES};

/// In a set's folder: the file names of all its maps, one on each line.
const LIST: &str = "exp-maps.txt";

/// In KiB.
const MAX_LIST: u64 = 16 * 1024;

pub const SETS: [&str; 11] =
    ["bgmaps", "bg512", "dao", "da2", "sc1", "wc3maps512", "street", "maze", "room", "random", "mapf"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Maps,
    Scenarios,
}

impl Part {
    fn ending(self) -> &'static str {
        match self {
            Self::Maps => ".map",
            Self::Scenarios => ".scen",
        }
    }

    /// What the zip files that hold this part of `set` are called, after the set's name.
    fn zips(self, set: &str) -> Vec<String> {
        match (self, set) {
            (Self::Maps, _) => vec!["map".into()],
            (Self::Scenarios, "mapf") => SERIES.map(|series| format!("scen-{series}")).into(),
            (Self::Scenarios, _) => vec!["scen".into()],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    Allowed,
    Offline,
    /// Only checking: a run would download, but this must not.
    Later,
}

/// The folder of sets, laid out as `SET/NAME.map`, with the scenarios beside the maps.
pub struct Store {
    pub folder: PathBuf,
    pub network: Network,
    url: String,
    /// How each download went, so that none is tried twice.
    tried: HashMap<(String, Part), Result<usize, String>>,
}

impl Store {
    /// Follows `EXP_MAP_DIR` and `EXP_MAP_URL`.
    pub fn from_environment(network: Network) -> Self {
        let cache = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("exp").join("movingai");
        let folder = variable("EXP_MAP_DIR").map_or_else(cache, |dir| input::resolve("".as_ref(), &dir));
        let url = variable("EXP_MAP_URL").unwrap_or_else(|| "https://movingai.com/benchmarks".into());
        Self { folder, network, url: url.trim_end_matches('/').into(), tried: HashMap::new() }
    }

    /// Splits `SET/NAME`, in which the name may be a glob.
    pub fn split(entry: &str) -> Result<(&str, &str)> {
        let (set, name) = entry
            .split_once('/')
            .filter(|(_, name)| !name.is_empty() && !name.contains('/'))
            .ok_or_else(|| {
            anyhow!("expected a set and a map, as in `bg512/AR0700SR` or `bg512/*`, but found {entry:?}")
        })?;
        check_set(set)?;
        Ok((set, name.strip_suffix(".map").unwrap_or(name)))
    }

    pub fn path(&self, set: &str, name: &str) -> PathBuf {
        self.folder.join(set).join(format!("{name}{}", Part::Maps.ending()))
    }

    /// The published sets, and any other folder here that holds maps.
    pub fn sets(&self) -> Vec<String> {
        let folders = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut others: Vec<_> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        others.retain(|set| !SETS.contains(&set.as_str()) && !self.names(set, Part::Maps).is_empty());
        others.sort();
        SETS.map(String::from).into_iter().chain(others).collect()
    }

    /// The names of the files of one part of a set that are here, sorted.
    pub fn names(&self, set: &str, part: Part) -> Vec<String> {
        let files = std::fs::read_dir(self.folder.join(set)).into_iter().flatten().flatten();
        let name = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_suffix(part.ending())?.to_owned())
        };

        let mut names: Vec<_> = files.filter_map(name).collect();
        // macOS leaves a hidden twin of each file on other systems' disks.
        names.retain(|name| !name.starts_with("._"));
        names.sort();
        names
    }

    /// The maps of `set` that are not here. `None` when there is no list to tell by.
    pub fn missing(&self, set: &str) -> Option<Vec<String>> {
        let list = input::read_text(&self.folder.join(set).join(LIST), MAX_LIST).ok()?;
        let names = list.lines().filter_map(|line| line.trim().strip_suffix(Part::Maps.ending()));
        Some(names.filter(|name| !self.path(set, name).exists()).map(String::from).collect())
    }

    /// Sees to it that a glob finds all that it should in `set`, downloading the set unless that is certain.
    /// Fails if maps are known to be missing, and gives a warning if nobody can tell.
    pub fn make_whole(&mut self, set: &str, pattern: &str) -> Result<Option<String>> {
        let glob = glob::Pattern::new(pattern)?;
        let count = |names: Vec<String>| names.iter().filter(|name| glob.matches(name)).count();
        let missing = self.missing(set).map(count);
        if missing == Some(0) || !pattern.contains(['*', '?', '[']) {
            return Ok(None);
        }

        let Err(why) = self.fetch(set, Part::Maps, Existing::Keep) else { return Ok(None) };
        let folder = self.folder.join(set);
        match (missing, count(self.names(set, Part::Maps))) {
            (Some(missing), here) => bail!(
                "{} holds only {here} of the {} maps of {set}/{pattern} ({why:#}). To get the rest, run \
                 `exp maps fetch {set}` online, or name the maps that you want",
                folder.display(),
                here + missing
            ),
            (None, 0) => Ok(None),
            (None, here) => Ok(Some(format!(
                "{set}/{pattern} matches {here} in {}, which may not be the whole set ({why:#}). Run \
                 `exp maps fetch {set}` online or, if it is whole, `ls *.map > {LIST}` in that folder",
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
            self.fetch(set, Part::Maps, Existing::Keep).map_err(|why| not_fetched(set, &missing, &why))?;
        }

        let found = matches(self);
        let names = self.names(set, Part::Maps);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        ensure!(!found.is_empty(), "in {set}: {}", input::unknown("map", pattern, &names));
        Ok(found)
    }

    /// Downloads the scenarios of `set`, unless the map called `name` has some.
    pub fn find_scenarios(&mut self, set: &str, name: &str) -> Result<()> {
        let Err(missing) = scenarios::beside(&self.path(set, name)) else { return Ok(()) };
        let fetched = self.fetch(set, Part::Scenarios, Existing::Keep);
        fetched.map(drop).map_err(|why| not_fetched(set, &missing.to_string(), &why))
    }

    /// Downloads one part of a set, and gives the number of files in it.
    pub fn fetch(&mut self, set: &str, part: Part, existing: Existing) -> Result<usize> {
        check_set(set)?;
        match self.network {
            Network::Offline => bail!("exp is offline"),
            Network::Later => bail!("`exp run` will try to download it"),
            Network::Allowed => {}
        }

        let download = || {
            let fetch = |zip: &String| {
                let url = format!("{}/{set}/{set}-{zip}.zip", self.url);
                Unpacked::fetch(&url, &self.folder.join(set), part.ending())
                    .with_context(|| format!("downloading {url} failed"))
            };
            // All or nothing, or a run would take half of the scenarios for the whole.
            let zips: Vec<_> = part.zips(set).iter().map(fetch).collect::<Result<_>>()?;
            let put_in_place = |unpacked: &Unpacked| {
                // The list goes first, so that a set is known to be partial if exp is killed after it.
                if part == Part::Maps {
                    unpacked.list_in(LIST)?;
                }
                unpacked.put_in_place(existing)
            };
            zips.iter().try_for_each(put_in_place).with_context(|| format!("cannot put {set} in place"))?;
            anyhow::Ok(zips.iter().map(|unpacked| unpacked.names.len()).sum())
        };

        let outcome =
            self.tried.entry((set.into(), part)).or_insert_with(|| download().map_err(|e| format!("{e:#}")));
        outcome.clone().map_err(anyhow::Error::msg)
    }
}

fn not_fetched(set: &str, missing: &str, why: &anyhow::Error) -> anyhow::Error {
    anyhow!(
        "{missing} ({why:#}). To get it, run `exp maps fetch {set}` online, or set EXP_MAP_DIR to a folder that \
         has it"
    )
}

fn check_set(set: &str) -> Result<()> {
    let is_plain = !set.is_empty() && set.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    ensure!(is_plain, "{}", input::unknown("set", set, &SETS));
    Ok(())
}
