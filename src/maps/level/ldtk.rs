//! A project of the LDtk editor. Each of its levels is a map, whose cells are those of an IntGrid layer.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::builder::{MapBuilder, check_size};
use super::files::{LinkedFiles, parse_json};
use super::options::{Level, LevelOptions};
use super::terrain::{Symbol, TerrainRequired};
use crate::algorithms::grid::Ground;
use crate::input::{self, printable};

const MAX_LEVELS: usize = 10_000;

/// The most layers or values that a message lists.
const MAX_LISTED: usize = 20;

#[derive(Deserialize)]
struct Project {
    #[serde(default)]
    defs: Definitions,
    levels: Vec<ProjectLevel>,
    /// With the option "Multi-worlds", the levels are here instead.
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    #[serde(default)]
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    #[serde(default)]
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<ProjectLevel>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProjectLevel {
    identifier: String,
    /// The topmost layer comes first. There are none here if the level is saved in a file of its own.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: u64,
    #[serde(rename = "__cHei")]
    height: u64,
    #[serde(rename = "__gridSize", default)]
    cell_size: u64,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: i64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: i64,
    #[serde(rename = "intGridCsv")]
    values: Option<Vec<GridValue>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
struct GridValue(u32);

const EMPTY: GridValue = GridValue(0);

impl Symbol for GridValue {
    const NOUN: &str = "value";
    const EXAMPLE: &str = "2";

    fn from_key(key: &str) -> Option<Self> {
        key.parse().ok().map(Self)
    }

    fn key(self) -> String {
        self.0.to_string()
    }

    fn number(self) -> Option<f64> {
        Some(self.0.into())
    }
}

/// Whether the text of a `.json` file is an LDtk project.
pub fn is_project(text: &str) -> bool {
    text.contains("\"jsonVersion\"")
}

pub fn read_project(text: &str, path: &Path, options: LevelOptions) -> Result<Vec<Level>> {
    let project: Project = parse_json(text, "LDtk")?;
    let levels = project.named_levels();
    ensure!(!levels.is_empty(), "the project has no levels");
    ensure!(levels.len() <= MAX_LEVELS, "the project has more than the limit of 10,000 levels");

    let is_named = |(name, level): &(String, &ProjectLevel), wanted: &String| {
        name == wanted || level.identifier == *wanted
    };
    if let Some(unknown) =
        options.levels.iter().find(|&name| !levels.iter().any(|level| is_named(level, name)))
    {
        let names: Vec<_> = levels.iter().map(|(name, _)| name.as_str()).collect();
        bail!(input::unknown("level", unknown, &names));
    }

    let mut files = LinkedFiles::default();
    let mut read = |level: &ProjectLevel| match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(file)) => {
            let level = parse_json(&files.read(&path.with_file_name("").join(file))?, "LDtk")?;
            read_level(&level, &project.defs, options)
        }
        _ => read_level(level, &project.defs, options),
    };
    let is_wanted =
        |level: &&_| options.levels.is_empty() || options.levels.iter().any(|name| is_named(level, name));
    let read_named = |(name, level): &(String, &ProjectLevel)| {
        let level = read(level).with_context(|| format!("level `{name:.80}`"))?;
        Ok(Level { name: (levels.len() > 1).then(|| name.clone()), ..level })
    };
    levels.iter().filter(is_wanted).map(read_named).collect()
}

/// Reads a level that a project has saved in a file of its own.
pub fn read_level_file(text: &str, options: LevelOptions) -> Result<Level> {
    read_level(&parse_json(text, "LDtk")?, &Definitions::default(), options)
}

impl Project {
    /// Every level with its name. If there are several worlds, the name is like `Caves-Level_0`.
    fn named_levels(&self) -> Vec<(String, &ProjectLevel)> {
        let mut named: Vec<_> =
            self.levels.iter().map(|level| (printable(&level.identifier), level)).collect();
        for world in &self.worlds {
            let prefix =
                if self.worlds.len() > 1 { format!("{:.200}-", world.identifier) } else { String::new() };
            named.extend(
                world.levels.iter().map(|level| (printable(&format!("{prefix}{}", level.identifier)), level)),
            );
        }
        named
    }
}

fn read_level(level: &ProjectLevel, definitions: &Definitions, options: LevelOptions) -> Result<Level> {
    let layers = wall_layers(level, options)?;
    let tables: Vec<_> = layers.iter().map(|layer| layer.table()).collect::<Result<_>>()?;
    ensure!(
        layers.iter().all(|layer| layer.grid() == layers[0].grid()),
        "the layers in `walls` have different grid sizes or offsets; name only one of them"
    );

    // One number may have different names in two layers, so names are accepted only for a single layer.
    let definition =
        definitions.layers.iter().find(|layer| layers.len() == 1 && layer.identifier == layers[0].name);
    let names = definition.map_or(&[][..], |layer| &layer.int_grid_values);
    let value_named = |key: &str| {
        let named = names.iter().find(|value| value.identifier.as_deref() == Some(key));
        GridValue::from_key(key).or(named.map(|named| GridValue(named.value)))
    };
    let lookup = options.terrain.lookup_with(value_named)?;
    let has_other = lookup.other().is_some();
    let zero = lookup.default_for_zero();
    let default_ground = |value| match value {
        EMPTY => Some(zero),
        _ => (!has_other).then_some(Ground::Blocked),
    };

    // A wall in any layer takes precedence, and then the topmost value.
    let mut unnamed = BTreeSet::new();
    let mut merge_cell = |index: usize| {
        let mut merged = EMPTY;
        for value in tables.iter().rev().map(|table| table[index]).filter(|&value| value != EMPTY) {
            lookup.mark_used(value);
            if !has_other && !lookup.contains(value) && unnamed.len() < MAX_LISTED {
                unnamed.insert(value);
            }
            if merged == EMPTY || lookup.ground(merged, default_ground(merged)) != Some(Ground::Blocked) {
                merged = value;
            }
        }
        merged
    };
    let merged: Vec<_> = (0..tables[0].len()).map(&mut merge_cell).collect();

    let mut builder = MapBuilder::new(lookup, default_ground);
    builder.extend(merged)?;
    let map = builder.build(layers[0].width as usize, "0 is free and any other value is a wall")?;
    Ok(Level {
        warnings: Vec::from_iter(default_walls_warning(&unnamed, names, !options.terrain.is_empty())),
        ..map.into()
    })
}

/// The IntGrid layers that `walls` names, topmost first. With `terrain`, a level's only such layer needs no name.
fn wall_layers<'a>(level: &'a ProjectLevel, options: LevelOptions) -> Result<Vec<&'a Layer>> {
    let mut layers: Vec<_> =
        level.layer_instances.iter().flatten().filter(|layer| layer.kind == "IntGrid").collect();
    ensure!(!layers.is_empty(), "the level has no IntGrid layer; add one in LDtk, and paint the walls in it");

    let names: Vec<_> =
        layers.iter().take(MAX_LISTED).map(|layer| format!("`{:.80}`", printable(&layer.name))).collect();
    let listed = format!("the IntGrid layers are {}", names.join(", "));
    if options.walls.is_empty() {
        ensure!(
            layers.len() == 1 && !options.terrain.is_empty(),
            TerrainRequired(format!("{listed}; say which holds the walls with `walls: LAYER`"))
        );
        return Ok(layers);
    }

    if let Some(wall) = options.walls.iter().find(|&wall| layers.iter().all(|layer| layer.name != *wall)) {
        return Err(anyhow!("{listed}, but `walls` names `{:.80}`", printable(wall)));
    }
    layers.retain(|layer| options.walls.contains(&layer.name));
    Ok(layers)
}

impl Layer {
    /// The layer's values, row by row.
    fn table(&self) -> Result<&[GridValue]> {
        check_size(self.width, self.height)?;
        let values =
            self.values.as_ref().context("the project is too old; save it with LDtk 0.8 or later")?;
        ensure!(
            values.len() as u64 == self.width * self.height,
            "the layer `{:.80}` has {} values for its {} x {} cells",
            printable(&self.name),
            values.len(),
            self.width,
            self.height
        );
        Ok(values)
    }

    /// Everything that decides where the layer's cells are.
    fn grid(&self) -> impl PartialEq {
        (self.width, self.height, self.cell_size, self.offset_x, self.offset_y)
    }
}

/// A warning about the values that are walls by default, because some may be water or ladders. A single such value is
/// suspect only if `terrain` names others.
fn default_walls_warning(
    values: &BTreeSet<GridValue>,
    names: &[ValueDefinition],
    has_terrain: bool,
) -> Option<String> {
    let describe = |&GridValue(value): &GridValue| match names
        .iter()
        .find(|named| named.value == value)
        .and_then(|named| named.identifier.as_ref())
    {
        Some(name) => format!("{value} ({:.40})", printable(name)),
        None => value.to_string(),
    };
    let listed: Vec<_> = values.iter().map(describe).collect();
    let subject = match &listed[..] {
        [] => return None,
        [_] if !has_terrain => return None,
        [only] => format!("the value {only} is read as a wall; say in `terrain` whether it is"),
        _ => format!(
            "the values {} are all read as walls; say in `terrain` whether each is",
            listed.join(", ")
        ),
    };
    Some(format!("{subject} `free`, `blocked` or a cost"))
}
