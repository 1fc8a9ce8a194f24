//! `exp maps`: fetches, lists, draws and generates maps.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use super::args::{DisplayFlags, GenerateArgs, LevelFlags, MapsCommand};
use super::map_summary;
use super::output::{log, note, print, warn};
use super::picture::print_scene;
use crate::algorithms::grid::Map;
use crate::algorithms::grid::generate::Recipe;
use crate::input::{self, printable, yaml};
use crate::maps::level::{self, Level, LevelOptions, Terrain, TerrainRequired};
use crate::maps::movingai::{Existing, MapCache, Network, Part, SETS};
use crate::maps::{MapSummary, floor};
use crate::model::scene::Scene;
use crate::present::Document;
use crate::present::wording::{count, counted};

pub fn dispatch(command: MapsCommand) -> Result<()> {
    match command {
        MapsCommand::Fetch { set, network } => {
            set.iter().try_for_each(|set| fetch(set, network.store(Network::Allowed)))
        }
        MapsCommand::List { set } => list(set.as_deref(), &MapCache::from_environment(Network::Offline)),
        MapsCommand::Show { map, level, network, display } => {
            show(&map, &level, network.store(Network::Allowed), display)
        }
        MapsCommand::Generate(args) => generate(&args),
    }
}

fn fetch(set: &str, mut store: MapCache) -> Result<()> {
    let maps = store.fetch(set, Part::Maps, Existing::Replace).with_context(|| {
        if SETS.contains(&set) { format!("cannot fetch {set}") } else { input::unknown("set", set, &SETS) }
    })?;

    let scenarios = store.fetch(set, Part::Scenarios, Existing::Replace).unwrap_or_else(|error| {
        warn(&[format!("the maps of {set} were fetched, but no scenarios: {error:#}")]);
        0
    });

    let folder = store.folder.join(set);
    print(&format!("{}: {}, {}\n", folder.display(), counted(maps, "map"), counted(scenarios, "scenario")))
}

fn list(set: Option<&str>, store: &MapCache) -> Result<()> {
    let names =
        |set: &str| store.names(set, Part::Maps).into_iter().map(|name| printable(&name)).collect::<Vec<_>>();
    if let Some(set) = set {
        ensure!(
            !names(set).is_empty(),
            "no maps of {set} are in {}; get them with `exp maps fetch {set}`",
            store.folder.display()
        );
        return print(&names(set).iter().map(|name| format!("{set}/{name}\n")).collect::<String>());
    }

    let row = |set: &String| {
        let names = names(set);
        let more = if names.len() > 4 { ", ..." } else { "" };
        let preview = if names.is_empty() {
            "not fetched".into()
        } else {
            names[..names.len().min(4)].join(", ") + more
        };
        let missing = match store.missing(set) {
            Some(missing) => count(missing.len()),
            None if names.is_empty() => "all".into(),
            None => "unknown".into(),
        };
        vec![
            printable(set),
            preview,
            count(names.len()),
            count(store.names(set, Part::Scenarios).len()),
            missing,
        ]
    };

    let mut document = Document::default();
    document.heading(format!("Moving AI sets in {}", store.folder.display()));
    document.table(&["set", "here", "maps", "scenarios", "missing"], 2, store.sets().iter().map(row));
    print(&document.to_text())
}

/// Draws the map that `argument` names, which is either a file or a Moving AI map as `SET/NAME`.
fn show(argument: &str, flags: &LevelFlags, mut store: MapCache, display: DisplayFlags) -> Result<()> {
    let path = match MapCache::split(argument) {
        Ok((set, name))
            if !PathBuf::from(argument).exists() && store.sets().iter().any(|known| known == set) =>
        {
            let names = store.find(set, &glob::Pattern::escape(name))?;
            store.path(set, &names[0])
        }
        _ => PathBuf::from(argument),
    };

    let terrain: Terrain =
        flags.terrain.as_deref().map(parse_yaml).transpose().context("--terrain")?.unwrap_or_default();
    let parse_cell = |text: &str| parse_yaml::<Vec<usize>>(&format!("[{}]", text.trim_matches(['[', ']'])));
    let region = flags.region.as_deref().map(parse_cell).transpose().context("--region")?;
    let levels = read_levels(&path, &terrain, flags)?;
    warn(terrain.unused().as_slice());
    for Level { map, name, warnings, notes } in levels {
        let title = printable(&name.map_or(argument.into(), |level| format!("{argument}, level {level}")));
        let about_map =
            |lines: Vec<String>| Vec::from_iter(lines.iter().map(|line| format!("{title}: {line}")));
        warn(&about_map(warnings));
        note(&about_map(notes));

        let mut map = floor::for_agent(map, flags.agent_radius).with_context(|| title.clone())?;
        if let Some(position) = &region {
            map = floor::region_around(&map, position).with_context(|| format!("{title}: --region"))?;
        }
        draw(map, &title, display)?;
    }
    Ok(())
}

fn draw(map: Map, title: &str, display: DisplayFlags) -> Result<()> {
    let description = map_summary::sentence(&MapSummary::of_grid(&map));
    let other_lines = 3 + usize::from(map.has_costs());
    print_scene(&Scene::of_cells(Arc::new(map)), other_lines, display)?;
    print(&format!("{title}: {description}\n"))
}

fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(input::typed(&yaml::parse(text).map_err(anyhow::Error::msg)?)?)
}

fn read_levels(path: &Path, terrain: &Terrain, flags: &LevelFlags) -> Result<Vec<Level>> {
    let LevelFlags { walls, wall_property, level: levels, .. } = flags;
    let options = LevelOptions { terrain, walls, wall_property: wall_property.as_deref(), levels };
    level::read(path, options).map_err(|error| {
        let Some(TerrainRequired(message)) = error.downcast_ref() else { return error };
        let spellings = [
            ("`walls", "--walls LAYER"),
            ("`wall_property", "--wall-property NAME"),
            ("`terrain", "--terrain '{...}'"),
        ];
        let needed: Vec<_> =
            spellings.iter().filter(|(key, _)| message.contains(key)).map(|(_, flag)| *flag).collect();
        anyhow!("{error:#}. On the command line, write {}", needed.join(" or "))
    })
}

fn generate(args: &GenerateArgs) -> Result<()> {
    let recipe: Recipe = input::typed(&serde_json::to_value(args)?)?;
    let text = recipe.generate().map_err(anyhow::Error::msg)?.to_string();
    let Some(path) = &args.out else { return print(&text) };
    ensure!(!path.exists(), "{} already exists; remove it, or choose another --out", path.display());
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    log(format!("Wrote the map. View it with `exp maps show {}`.", input::shell_word(path)));
    Ok(())
}
