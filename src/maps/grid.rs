//! Entries of `maps:` that name grid maps, and the start and goal cases on them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::level::{self, Terrain};
use super::{Content, ListedCases, LoadedMap, MapFile, Sources, scenarios};
use crate::algorithms::grid::generate::Recipe;
use crate::algorithms::grid::scenario::{self, Query};
use crate::algorithms::grid::{Cell, Corners, Map, Regions};
use crate::algorithms::random::Rng;
use crate::input::{Problem, Under, typed};
use crate::maps::movingai::{Network, Store};

/// A start, a goal and the published length between them, as a row of `cases.csv`.
pub type CaseRow = [f64; 5];

/// How a row of numbers holds an empty cell.
const EMPTY: f64 = f64::NAN;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridEntry {
    /// A path or a glob, relative to the experiment file. A grid map is a .map, .txt, .csv, .png, .pgm or .tmx
    /// file, or the .yaml of a ROS map.
    pub file: Option<String>,
    /// A Moving AI benchmark map, as `SET/NAME` or `SET/*`.
    movingai: Option<String>,
    /// A map file to use, with a warning, when the Moving AI map cannot be had.
    stand_in: Option<String>,
    /// A map made from a seed.
    generate: Option<Recipe>,
    /// What each letter, number, colour or tile ID costs, or `blocked`, as in {S: 3, "#2060c0": 8}. `other`
    /// stands for all that have no other meaning.
    #[serde(default)]
    terrain: Terrain,
    /// The layer of a Tiled map whose tiles are walls, or a list of such layers.
    #[serde(default)]
    #[schemars(with = "Value", extend("type" = ["string", "array"], "items" = {"type": "string"}))]
    walls: Vec<String>,
    /// Take cases from the scenario files at this path or glob; `true` means those beside the map.
    scenario: Option<Value>,
    /// Cases written out as [start x, start y, goal x, goal y].
    pairs: Option<Value>,
}

impl GridEntry {
    pub fn read(&self, sources: &mut Sources) -> Result<Vec<LoadedMap>, Problem> {
        self.read_with(sources, |path, sources| self.read_file(path, sources))
    }

    /// For a kind that takes other files as well as grid maps. `read_file` is given each match of `file`.
    pub fn read_with(
        &self,
        sources: &mut Sources,
        read_file: impl Fn(&Path, &mut Sources) -> Result<LoadedMap, Problem>,
    ) -> Result<Vec<LoadedMap>, Problem> {
        if self.stand_in.is_some() && self.movingai.is_none() {
            return Err(Problem::at("stand_in", "only a `movingai` map can have a stand-in"));
        }
        if self.wants_scenario() && self.pairs.is_some() {
            return Err(Problem::at("pairs", "give either `scenario` or `pairs`, not both"));
        }
        let loaded_maps = match (&self.file, &self.movingai, &self.generate) {
            (Some(written), None, None) => {
                let files = sources.files(written).under("file")?;
                files.iter().map(|path| read_file(path, sources)).collect::<Result<_, _>>()?
            }
            (None, Some(entry), None) => self.read_movingai(entry, sources)?,
            (None, None, Some(recipe)) => vec![self.read_recipe(recipe, sources)?],
            _ => return Err(Problem::new("a map needs exactly one of `file`, `movingai` and `generate`")),
        };

        let is_mesh = |loaded: &LoadedMap| loaded.file().is_some_and(|file| file.extension != "map");
        if self.generate.is_some() || loaded_maps.iter().any(is_mesh) {
            self.refuse_level_keys()?;
        }
        sources.warnings.extend(self.terrain.unused().filter(|_| !loaded_maps.is_empty()));
        Ok(loaded_maps)
    }

    fn refuse_level_keys(&self) -> Result<(), Problem> {
        let advice = "this is for a grid map that is read from a file; remove it";
        match (self.terrain.is_empty(), self.walls.is_empty()) {
            (true, true) => Ok(()),
            (false, _) => Err(Problem::at("terrain", advice)),
            (_, false) => Err(Problem::at("walls", advice)),
        }
    }

    pub fn wants_scenario(&self) -> bool {
        self.scenario.as_ref().is_some_and(|value| typed(value).unwrap_or(true))
    }

    /// The rows of `pairs`, in which a single pair needs no brackets round it.
    pub fn pairs(&self) -> Result<Option<Vec<[f64; 4]>>, Problem> {
        let Some(written) = &self.pairs else { return Ok(None) };
        let pairs: Vec<Vec<crate::algorithms::params::Real<-1_000_000_000, 1_000_000_000>>> =
            if written[0].is_number() || written[0].is_string() {
                typed(written).map(|pair| vec![pair])
            } else {
                typed(written)
            }?;
        let row = |(index, pair): (usize, Vec<crate::algorithms::params::Real<_, _>>)| match pair[..] {
            [a, b, c, d] => Ok([a, b, c, d].map(|n| n.get())),
            _ => Err(Problem::at(index, "a pair is four numbers: [start x, start y, goal x, goal y]")),
        };
        pairs.into_iter().enumerate().map(row).collect::<Result<_, _>>().map(Some)
    }

    pub fn read_file(&self, path: &Path, sources: &mut Sources) -> Result<LoadedMap, Problem> {
        let map = self.read_map(path, sources)?;
        let file = frozen(&map);
        let listed = self.listed_cases(&map, Some(&file), Some(path), sources)?;
        Ok(LoadedMap { listed, ..LoadedMap::from_path(path, file) })
    }

    fn read_map(&self, path: &Path, sources: &mut Sources) -> Result<Map> {
        let map = level::read(path, &self.terrain, &self.walls, &mut sources.warnings)?;
        sources.has_costs |= map.has_costs();
        Ok(map)
    }

    fn read_recipe(&self, recipe: &Recipe, sources: &mut Sources) -> Result<LoadedMap, Problem> {
        recipe.check().map_err(Problem::new).under("generate")?;
        sources.has_costs |= recipe.has_costs();
        if sources.may_generate {
            let map = recipe.generate().map_err(Problem::new)?;
            let file = frozen(&map);
            let listed = self.listed_cases(&map, Some(&file), None, sources)?;
            return Ok(LoadedMap { listed, ..LoadedMap::new(recipe.name(), file) });
        }

        // On an empty map of the same size, listed cases can be counted, and must lie within its edges.
        let lists_cases = self.pairs.is_some() || self.wants_scenario();
        let listed =
            if lists_cases { self.listed_cases(&recipe.blank(), None, None, sources)? } else { None };
        let content = Content::Ungenerated { cells: recipe.cells() };
        Ok(LoadedMap { name: recipe.name(), content, stands_in_for: None, listed })
    }

    fn read_movingai(&self, entry: &str, sources: &mut Sources) -> Result<Vec<LoadedMap>, Problem> {
        let (set, pattern) = Store::split(entry).under("movingai")?;
        let found = sources.store.make_whole(set, pattern).and_then(|doubt| {
            sources.warnings.extend(doubt);
            sources.store.find(set, pattern)
        });
        let names = match found {
            Ok(names) => names,
            Err(why) => return self.make_do(&format!("{set}/{pattern}"), why, sources),
        };

        let mut loaded_maps = Vec::new();
        for name in names {
            if self.wants_published_scenario(sources) {
                sources.store.find_scenarios(set, &name).under("scenario")?;
            }
            let loaded = self.read_file(&sources.store.path(set, &name), sources)?;
            loaded_maps.push(LoadedMap { name: format!("{set}-{name}"), ..loaded });
        }
        Ok(loaded_maps)
    }

    /// What happens when the real map is missing. A stand-in always gets random cases.
    fn make_do(
        &self,
        real: &str,
        why: anyhow::Error,
        sources: &mut Sources,
    ) -> Result<Vec<LoadedMap>, Problem> {
        let Some(stand_in) = &self.stand_in else {
            if sources.store.network != Network::Later {
                return Err(Problem::at("movingai", why));
            }
            sources.warnings.push(format!("{real} is not checked or counted: {why}"));
            return Ok(Vec::new());
        };

        let path = sources.path(stand_in);
        let loaded = LoadedMap::from_path(&path, frozen(&self.read_map(&path, sources).under("stand_in")?));
        if real.replace('/', "-") == loaded.name || real.ends_with(&format!("/{}", loaded.name)) {
            return Err(Problem::at(
                "stand_in",
                "a stand-in must not be named like the real map; rename its file",
            ));
        }
        sources.warnings.push(format!("{} is a stand-in for {real}, as {why}", loaded.name));
        Ok(vec![LoadedMap { stands_in_for: Some(real.into()), ..loaded }])
    }

    fn listed_cases(
        &self,
        map: &Map,
        file: Option<&MapFile>,
        path: Option<&Path>,
        sources: &Sources,
    ) -> Result<Option<ListedCases>, Problem> {
        if let Some(pairs) = self.pairs().under("pairs")? {
            let row = |(index, pair): (usize, &[f64; 4])| free_pair(map, pair).under(index).under("pairs");
            let rows: Vec<_> = pairs.iter().enumerate().map(row).collect::<Result<_, _>>()?;
            return Ok(Some(ListedCases { rows: rows.concat(), all_by_default: true }));
        }

        if !self.wants_scenario() {
            return Ok(None);
        }

        let paths = self.scenario_files(path, sources).under("scenario")?;
        let queries = scenarios::read(&paths, map).under("scenario")?;
        let spread = match file {
            Some(file) => scenario::spread(queries, &mut file.random_stream(sources.case_seed)),
            None => queries,
        };
        // The published lengths are for the map as it was published.
        let length = |query: &Query| (self.terrain.is_empty() && !map.has_costs()).then_some(query.length);
        let rows = spread.iter().flat_map(|query| row(query.start, query.goal, length(query))).collect();
        Ok(Some(ListedCases { rows, all_by_default: false }))
    }

    /// The path or glob in `scenario`. `None` for `true`.
    fn scenario_glob(&self) -> Result<Option<String>, Problem> {
        self.scenario.as_ref().filter(|written| typed::<bool>(written).is_err()).map(typed).transpose()
    }

    /// For a Moving AI map, a bare name or glob that finds none of the user's files is one among its set's.
    fn wants_published_scenario(&self, sources: &Sources) -> bool {
        let is_own =
            |glob: String| glob.contains('/') || sources.files(&glob).is_ok_and(|found| found[0].exists());
        self.movingai.is_some()
            && self.wants_scenario()
            && self.scenario_glob().is_ok_and(|glob| !glob.is_some_and(is_own))
    }

    fn scenario_files(&self, map: Option<&Path>, sources: &Sources) -> Result<Vec<PathBuf>, Problem> {
        let Some(glob) = self.scenario_glob()? else {
            let map = map.ok_or(Problem::new("a generated map has no scenario; name a file"))?;
            return Ok(scenarios::beside(map)?);
        };

        let matches = match map.and_then(Path::parent).filter(|_| self.wants_published_scenario(sources)) {
            Some(set) => super::sources::files_in(set, &glob)?,
            None => sources.files(&glob)?,
        };
        Ok(scenarios::meant_for(map, matches)?)
    }
}

fn frozen(map: &Map) -> MapFile {
    MapFile::new("map", map.to_string())
}

fn row(start: Cell, goal: Cell, length: Option<f64>) -> CaseRow {
    [start.x.into(), start.y.into(), goal.x.into(), goal.y.into(), length.unwrap_or(EMPTY)]
}

pub fn reference_length(row: &[f64]) -> Option<f64> {
    row.last().copied().filter(|length| !length.is_nan())
}

pub fn forget_reference_lengths(cases: &mut ListedCases) {
    let rows: &mut [CaseRow] = cases.rows.as_chunks_mut().0;
    rows.iter_mut().for_each(|[.., length]| *length = EMPTY);
}

fn free_pair(map: &Map, pair: &[f64; 4]) -> Result<CaseRow> {
    let (start, goal) = ends(map, pair)?;
    for end in [start, goal] {
        ensure!(map.is_free(end), "{end} is a blocked cell; x is the column, and (0, 0) is the top left");
    }
    Ok(row(start, goal, None))
}

/// The start and the goal in the first four numbers of `row`.
pub fn ends(map: &Map, row: &[f64]) -> Result<(Cell, Cell)> {
    let cell = |x: f64, y: f64| {
        let cell = Cell::new(x as u16, y as u16);
        let fits = (f64::from(cell.x), f64::from(cell.y)) == (x, y) && map.contains(cell);
        fits.then_some(cell)
            .ok_or_else(|| anyhow!("({x}, {y}) is no cell of this {} x {} map", map.width(), map.height()))
    };
    Ok((cell(row[0], row[1])?, cell(row[2], row[3])?))
}

/// Random connected cases. They are drawn as if corners were solid wherever that gives any, so that runs
/// under the two movement rules have the same cases.
pub fn draw_cases(map: &Map, corners: Corners, count: usize, rng: Rng) -> Result<Vec<f64>> {
    for corners in [Corners::Solid, corners] {
        if let Some(pairs) = Regions::new(map, corners).random_pairs(rng.clone()) {
            return Ok(pairs.take(count).flat_map(|(start, goal)| row(start, goal, None)).collect());
        }
    }
    Err(anyhow!("it has no two free cells that are connected, so no case can be drawn"))
}
