//! Entries of `maps:` that name grid maps, and the start and goal cases on them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::level::{self, Level, LevelOptions, Terrain};
use super::{CaseRegion, Content, ListedCases, LoadedMap, MapContext, MapFile, floor, scenarios};
use crate::algorithms::grid::generate::Recipe;
use crate::algorithms::grid::scenario::{self, Query};
use crate::algorithms::grid::{Cell, Corners, Map, Regions};
use crate::algorithms::navmesh::Up;
use crate::algorithms::params::{Real, Whole};
use crate::algorithms::random::Rng;
use crate::input::{SettingError, WithKey, typed};
use crate::maps::movingai::{MapCache, Network};

/// A row of `cases.csv`: start x, start y, goal x, goal y, and the published length of the shortest path.
pub type CaseRow = [f64; 5];

/// Stands in a [`CaseRow`] when the case has no published length.
const NO_LENGTH: f64 = f64::NAN;

type Coordinate = Real<-1_000_000_000, 1_000_000_000>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridEntry {
    /// A path or a glob, relative to the experiment file. A grid map is a .map, .txt, .csv, .png, .pgm, .jpg,
    /// .tmx, .tmj or .ldtk file, or the .yaml of a ROS map.
    pub file: Option<String>,
    /// A Moving AI benchmark map, as `SET/NAME` or `SET/*`.
    movingai: Option<String>,
    /// A map file to use, with a warning, when the Moving AI map is not available.
    stand_in: Option<String>,
    /// A map generated from a seed.
    generate: Option<Recipe>,
    /// What each letter, number, colour or tile ID costs, or `blocked`, as in {S: 3, "54..83": blocked}. The key
    /// `other` applies to every one that is not listed and has no default meaning. The word `costs` makes each
    /// number in a spreadsheet its own cost.
    #[serde(default)]
    terrain: Terrain,
    /// The layer of a Tiled map or an LDtk project that holds the walls, or a list of such layers.
    #[serde(default)]
    #[schemars(with = "Value", extend("type" = ["string", "array"], "items" = {"type": "string"}))]
    walls: Vec<String>,
    /// The property that is true for the tiles of a Tiled map that are walls, such as `collides`.
    wall_property: Option<String>,
    /// The level to take from an LDtk project, or a list of levels. By default, each level is a map.
    #[serde(default)]
    #[schemars(with = "Value", extend("type" = ["string", "array"], "items" = {"type": "string"}))]
    level: Vec<String>,
    /// The axis of a mesh file that points up. By default, it is y in an .obj file and z in a .ply file.
    pub up: Option<Up>,
    /// Blocks each cell whose centre is within this many cells of a wall's centre, or of a cell beyond the edge.
    agent_radius: Option<Real<0, 8192>>,
    /// Random cases come only from the region that has this cell, given as [x, y].
    region: Option<Vec<Whole<0, 8191>>>,
    /// Take cases from the scenario files at this path or glob; `true` uses the scenario files next to the
    /// map.
    scenario: Option<Value>,
    /// Cases written out as [start x, start y, goal x, goal y].
    pairs: Option<Value>,
}

impl GridEntry {
    /// Reads the maps that this entry names.
    pub fn read(&self, sources: &mut MapContext) -> Result<Vec<LoadedMap>, SettingError> {
        self.read_with(sources, |path, sources| self.read_file(path, sources))
    }

    /// Like [`read`](Self::read), for a kind that also accepts other formats. It calls `read_file` on each
    /// file that matches `file`.
    pub fn read_with(
        &self,
        sources: &mut MapContext,
        read_file: impl Fn(&Path, &mut MapContext) -> Result<Vec<LoadedMap>, SettingError>,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        if self.stand_in.is_some() && self.movingai.is_none() {
            return Err(SettingError::at("stand_in", "only a `movingai` map can have a stand-in"));
        }
        if self.wants_scenario() && self.pairs.is_some() {
            return Err(SettingError::at("pairs", "give either `scenario` or `pairs`, not both"));
        }
        if self.region.is_some() && (self.wants_scenario() || self.pairs.is_some()) {
            return Err(SettingError::at(
                "region",
                "this is for random cases, but the entry lists its cases; remove it",
            ));
        }
        let mut loaded_maps = match (&self.file, &self.movingai, &self.generate) {
            (Some(written), None, None) => {
                let files = sources.files(written).under("file")?;
                let maps: Vec<_> =
                    files.iter().map(|path| read_file(path, sources)).collect::<Result<_, _>>()?;
                maps.into_iter().flatten().collect()
            }
            (None, Some(entry), None) => self.read_movingai(entry, sources)?,
            (None, None, Some(recipe)) => vec![self.read_recipe(recipe, sources)?],
            _ => {
                return Err(SettingError::new(
                    "a map needs exactly one of `file`, `movingai` and `generate`",
                ));
            }
        };

        let is_mesh = |loaded: &LoadedMap| loaded.file().is_some_and(|file| file.extension != "map");
        self.reject_idle_keys(loaded_maps.iter().any(is_mesh))?;
        if let Some(first) = loaded_maps.first_mut() {
            first.warnings.extend(self.terrain.unused());
        }
        Ok(loaded_maps)
    }

    fn level_options(&self) -> LevelOptions<'_> {
        LevelOptions {
            terrain: &self.terrain,
            walls: &self.walls,
            wall_property: self.wall_property.as_deref(),
            levels: &self.level,
        }
    }

    /// Rejects the keys that have no effect on this entry's maps.
    fn reject_idle_keys(&self, has_mesh: bool) -> Result<(), SettingError> {
        if let Some(key) = self.level_options().given_keys().next()
            && (has_mesh || self.generate.is_some())
        {
            return Err(SettingError::at(key, "this is for a grid map that is read from a file; remove it"));
        }
        if has_mesh && self.agent_radius.is_some() {
            return Err(SettingError::at(
                "agent_radius",
                "this is for a grid map; on a mesh, give the planner a `radius`",
            ));
        }
        if has_mesh && self.region.is_some() {
            return Err(SettingError::at("region", "this is for a grid map; on a mesh, use `pairs`"));
        }
        if !has_mesh && self.up.is_some() {
            return Err(SettingError::at("up", "this is for a mesh in an .obj or .ply file; remove it"));
        }
        Ok(())
    }

    /// Whether `scenario` is `true`, a path or a glob.
    pub fn wants_scenario(&self) -> bool {
        self.scenario.as_ref().is_some_and(|value| typed(value).unwrap_or(true))
    }

    /// The rows of `pairs`. A single pair may be written without the outer brackets.
    pub fn pairs(&self) -> Result<Option<Vec<[f64; 4]>>, SettingError> {
        let Some(written) = &self.pairs else { return Ok(None) };
        let is_single_pair = written[0].is_number() || written[0].is_string();
        let pairs: Vec<Vec<Coordinate>> =
            if is_single_pair { vec![typed(written)?] } else { typed(written)? };
        let row = |(index, pair): (usize, Vec<Coordinate>)| match pair[..] {
            [a, b, c, d] => Ok([a, b, c, d].map(|n| n.get())),
            _ => Err(SettingError::at(index, "a pair is 4 numbers: [start x, start y, goal x, goal y]")),
        };
        pairs.into_iter().enumerate().map(row).collect::<Result<_, _>>().map(Some)
    }

    /// Reads the grid maps in one file, and the cases that this entry lists for them.
    pub fn read_file(&self, path: &Path, sources: &mut MapContext) -> Result<Vec<LoadedMap>, SettingError> {
        let mut loaded_maps = Vec::new();
        for level in level::read(path, self.level_options())? {
            let (map, loaded) = self.load_level(level, path, sources)?;
            loaded_maps.push(self.with_cases(loaded, &map, Some(path), sources)?);
        }
        Ok(loaded_maps)
    }

    /// Fits a level to the agent, and names it after its file. The result has no cases yet.
    fn load_level(
        &self,
        level: Level,
        path: &Path,
        sources: &mut MapContext,
    ) -> Result<(Map, LoadedMap), SettingError> {
        let Level { map, name, warnings, notes } = level;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.map_or_else(|| stem.to_string(), |level| format!("{stem}-{level}"));
        let map = self.fit_agent(map, &name)?;
        sources.has_costs |= map.has_costs();
        sources.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
        let loaded = LoadedMap { warnings, ..LoadedMap::new(name, to_map_file(&map)) };
        Ok((map, loaded))
    }

    fn fit_agent(&self, map: Map, name: &str) -> Result<Map, SettingError> {
        let fitted = floor::for_agent(map, self.agent_radius.map(|radius| radius.get()));
        fitted.with_context(|| name.to_owned()).under("agent_radius")
    }

    /// Adds the cases that this entry lists, or the region that random cases come from.
    fn with_cases(
        &self,
        loaded: LoadedMap,
        map: &Map,
        path: Option<&Path>,
        sources: &MapContext,
    ) -> Result<LoadedMap, SettingError> {
        let region_around = |position: &Vec<Whole<0, 8191>>| {
            let cell: Vec<_> = position.iter().map(|n| n.get()).collect();
            anyhow::Ok(CaseRegion { file: to_map_file(&floor::region_around(map, &cell)?), cell })
        };
        let region = self.region.as_ref().map(region_around).transpose();
        let region = region.with_context(|| loaded.name.clone()).under("region")?;
        let listed = self.listed_cases(map, loaded.file(), path, sources)?;
        Ok(LoadedMap { listed, region, ..loaded })
    }

    fn read_recipe(&self, recipe: &Recipe, sources: &mut MapContext) -> Result<LoadedMap, SettingError> {
        recipe.check().map_err(SettingError::new).under("generate")?;
        sources.has_costs |= recipe.has_costs();
        if sources.may_generate {
            let map = self.fit_agent(recipe.generate().map_err(SettingError::new)?, &recipe.name())?;
            return self.with_cases(LoadedMap::new(recipe.name(), to_map_file(&map)), &map, None, sources);
        }

        // An empty map of the same size is enough to count the listed cases and to check their bounds.
        let lists_cases = self.pairs.is_some() || self.wants_scenario();
        let listed =
            if lists_cases { self.listed_cases(&recipe.blank(), None, None, sources)? } else { None };
        let content = Content::Ungenerated { cells: recipe.cells() };
        Ok(LoadedMap { listed, ..LoadedMap::with_content(recipe.name(), content) })
    }

    fn read_movingai(&self, entry: &str, sources: &mut MapContext) -> Result<Vec<LoadedMap>, SettingError> {
        let (set, pattern) = MapCache::split(entry).under("movingai")?;
        let found = sources.store.ensure_complete(set, pattern).and_then(|warning| {
            sources.warnings.extend(warning);
            sources.store.find(set, pattern)
        });
        let names = match found {
            Ok(names) => names,
            Err(why) => return self.read_stand_in(&format!("{set}/{pattern}"), why, sources),
        };

        let mut loaded_maps = Vec::new();
        for name in names {
            if self.wants_published_scenario(sources) {
                sources.store.ensure_scenarios(set, &name).under("scenario")?;
            }
            for loaded in self.read_file(&sources.store.path(set, &name), sources)? {
                loaded_maps.push(LoadedMap { name: format!("{set}-{name}"), ..loaded });
            }
        }
        Ok(loaded_maps)
    }

    /// Falls back on the stand-in when the `real` map is not available. A stand-in always gets random cases.
    fn read_stand_in(
        &self,
        real: &str,
        why: anyhow::Error,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        let Some(stand_in) = &self.stand_in else {
            if sources.store.network != Network::Deferred {
                return Err(SettingError::at("movingai", why));
            }
            sources.warnings.push(format!("{real} is not checked or counted: {why}"));
            return Ok(Vec::new());
        };

        let path = sources.path(stand_in);
        let Ok([level]) = <[_; 1]>::try_from(level::read(&path, self.level_options()).under("stand_in")?)
        else {
            return Err(SettingError::at(
                "stand_in",
                "a stand-in must be one map, but this file has several levels",
            ));
        };
        let (_, loaded) = self.load_level(level, &path, sources)?;
        if real.replace('/', "-") == loaded.name || real.ends_with(&format!("/{}", loaded.name)) {
            return Err(SettingError::at(
                "stand_in",
                "a stand-in must not have the name of the real map; rename its file",
            ));
        }
        sources.warnings.push(format!("{} is a stand-in for {real}, because {why}", loaded.name));
        Ok(vec![LoadedMap { stands_in_for: Some(real.into()), ..loaded }])
    }

    /// The cases in `pairs` or `scenario`, if the entry has either. `file` is `None` for a map that is not
    /// yet generated, and `path` is `None` for any generated map.
    fn listed_cases(
        &self,
        map: &Map,
        file: Option<&MapFile>,
        path: Option<&Path>,
        sources: &MapContext,
    ) -> Result<Option<ListedCases>, SettingError> {
        if let Some(pairs) = self.pairs().under("pairs")? {
            let blocked = if self.agent_radius.is_some() {
                "blocked, or too near a wall for `agent_radius`"
            } else {
                "a blocked cell"
            };
            let row = |(index, pair): (usize, &[f64; 4])| {
                case_from_pair(map, pair, blocked).under(index).under("pairs")
            };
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
        // A published length no longer holds once terrain or the agent's size has changed the map.
        let is_unchanged = self.terrain.is_empty() && !map.has_costs() && self.agent_radius.is_none();
        let length = |query: &Query| is_unchanged.then_some(query.length);
        let rows = spread.iter().flat_map(|query| row(query.start, query.goal, length(query))).collect();
        Ok(Some(ListedCases { rows, all_by_default: false }))
    }

    /// The path or glob in `scenario`, or `None` if `scenario` is a boolean or absent.
    fn scenario_glob(&self) -> Result<Option<String>, SettingError> {
        self.scenario.as_ref().filter(|written| typed::<bool>(written).is_err()).map(typed).transpose()
    }

    /// Whether the scenarios come from the map's Moving AI set. They do for `scenario: true`, and for a name
    /// or glob that has no folder and matches none of the user's own files.
    fn wants_published_scenario(&self, sources: &MapContext) -> bool {
        if self.movingai.is_none() || !self.wants_scenario() {
            return false;
        }
        match self.scenario_glob() {
            Ok(None) => true,
            Ok(Some(glob)) => {
                !glob.contains('/') && !sources.files(&glob).is_ok_and(|found| found[0].exists())
            }
            Err(_) => false,
        }
    }

    fn scenario_files(&self, map: Option<&Path>, sources: &MapContext) -> Result<Vec<PathBuf>, SettingError> {
        let Some(glob) = self.scenario_glob()? else {
            let map = map.ok_or(SettingError::new(
                "a generated map has no scenario file of its own; give the path of one",
            ))?;
            return Ok(scenarios::find_for_map(map)?);
        };

        let matches = match map.and_then(Path::parent).filter(|_| self.wants_published_scenario(sources)) {
            Some(set) => super::sources::files_in(set, &glob)?,
            None => sources.files(&glob)?,
        };
        Ok(scenarios::select_for_map(map, matches)?)
    }
}

/// The map as a `.map` file, which is how a result folder saves it.
fn to_map_file(map: &Map) -> MapFile {
    MapFile::new("map", map.to_string())
}

fn row(start: Cell, goal: Cell, length: Option<f64>) -> CaseRow {
    [start.x.into(), start.y.into(), goal.x.into(), goal.y.into(), length.unwrap_or(NO_LENGTH)]
}

/// The published length in a [`CaseRow`], if it has one.
pub fn reference_length(row: &[f64]) -> Option<f64> {
    row.last().copied().filter(|length| !length.is_nan())
}

/// Removes the published length from every case.
pub fn clear_reference_lengths(cases: &mut ListedCases) {
    let rows: &mut [CaseRow] = cases.rows.as_chunks_mut().0;
    for [.., length] in rows {
        *length = NO_LENGTH;
    }
}

/// The case for one row of `pairs`, whose start and goal must be free cells. The error says that a cell is
/// `blocked`, in those words.
fn case_from_pair(map: &Map, pair: &[f64; 4], blocked: &str) -> Result<CaseRow> {
    let (start, goal) = ends(map, pair)?;
    for end in [start, goal] {
        ensure!(map.is_free(end), "{end} is {blocked}; x is the column, and (0, 0) is the top left");
    }
    Ok(row(start, goal, None))
}

/// The start and the goal in the first 4 numbers of `row`.
pub fn ends(map: &Map, row: &[f64]) -> Result<(Cell, Cell)> {
    let cell = |x: f64, y: f64| {
        let cell = Cell::new(x as u16, y as u16);
        let fits = (f64::from(cell.x), f64::from(cell.y)) == (x, y) && map.contains(cell);
        ensure!(fits, "({x}, {y}) is not a cell of this {} x {} map", map.width(), map.height());
        Ok(cell)
    };
    Ok((cell(row[0], row[1])?, cell(row[2], row[3])?))
}

/// Draws `count` random cases whose start and goal are connected.
///
/// The cases are drawn as if corners were solid, unless that leaves no connected cells. Runs with and without
/// corner cutting therefore get the same cases.
pub fn draw_cases(map: &Map, corners: Corners, count: usize, rng: Rng) -> Result<Vec<f64>> {
    for corners in [Corners::Solid, corners] {
        if let Some(pairs) = Regions::new(map, corners).random_pairs(rng.clone()) {
            return Ok(pairs.take(count).flat_map(|(start, goal)| row(start, goal, None)).collect());
        }
    }
    Err(anyhow!("the map has no two free cells that are connected, so no case can be drawn"))
}
