//! The entry point for `cargo fuzz`. Other builds do not include this file.

use std::fs;
use std::path::Path;

use crate::algorithms::grid::{Map, scenario};
use crate::experiment::{Experiment, Overrides};
use crate::input::typed;
use crate::maps::level::{self, LevelOptions, Terrain};
use crate::maps::movingai::{MapCache, Network};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..@.\n....\n";

/// Levels that read the file `linked` as a tileset, as a template, and as a separate level.
const LINKING_LEVELS: [(&str, &str); 3] = [
    (
        "tileset.tmx",
        r#"<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="linked"/>
           <layer name="Walls"><data encoding="csv">1,0</data></layer></map>"#,
    ),
    (
        "template.tmx",
        r#"<map width="2" height="1" tilewidth="8" tileheight="8">
           <objectgroup name="Walls"><object template="linked"/></objectgroup></map>"#,
    ),
    (
        "project.ldtk",
        r#"{"defs": {"layers": []}, "levels": [{"identifier": "A", "externalRelPath": "linked"}]}"#,
    ),
];

/// Reads `bytes` as each kind of file that users write. A reader may return an error, but must not panic.
pub fn read(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(map) = text.parse::<Map>() {
        assert_eq!(map.to_string().parse::<Map>().ok(), Some(map));
    }
    _ = scenario::parse(&text, &MAP.parse().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let load = |experiment: &[u8]| {
        let path = folder.path().join("e.yaml");
        fs::write(&path, experiment).unwrap();
        let overrides = Overrides { cases: Some(2), ..Overrides::default() };
        _ = Experiment::load(&path, &overrides, MapCache::from_environment(Network::Offline));
    };
    fs::write(folder.path().join("m.map"), MAP).unwrap();
    if stays_in_its_folder(bytes) {
        load(bytes);
    }

    read_levels(bytes, folder.path());

    let mesh = if bytes.starts_with(b"ply") { "m.ply" } else { "m.obj" };
    fs::write(folder.path().join(mesh), bytes).unwrap();
    for up in ["y", "z"] {
        load(format!("{{kind: navmesh, maps: [{{file: {mesh}, up: {up}}}]}}").as_bytes());
    }
}

/// Whether `bytes` cannot name a file outside the scratch folder. Experiments and some levels contain paths to
/// read.
fn stays_in_its_folder(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| b"/\\~".contains(byte))
}

/// Reads `bytes` in each level format. A map that loads must survive a round trip through the `.map` format.
fn read_levels(bytes: &[u8], folder: &Path) {
    let terrain: Terrain = typed(&serde_json::json!({"other": 2})).unwrap();
    let ranges: Terrain = typed(&serde_json::json!({"2..9": 3, "other": "blocked"})).unwrap();
    let costs: Terrain = typed(&serde_json::json!("costs")).unwrap();
    let plain = LevelOptions { terrain: &terrain, walls: &[], wall_property: None, levels: &[] };
    let by_layer = LevelOptions { walls: &["Walls".into()], ..plain };
    let by_property = LevelOptions { wall_property: Some("collides"), ..plain };

    // A picture's format is found from its content, so `l.png` is a JPEG too. Likewise, `l.tmx` may be JSON.
    let mut readings = vec![("l.txt", plain), ("l.png", plain)];
    readings.extend([&terrain, &ranges, &costs].map(|terrain| ("l.csv", LevelOptions { terrain, ..plain })));
    if stays_in_its_folder(bytes) {
        readings.push(("l.yaml", plain));
    }
    if links_no_file(bytes) {
        readings.extend([
            ("l.tmx", by_layer),
            ("l.tmx", by_property),
            ("l.ldtk", by_layer),
            ("l.ldtkl", by_layer),
        ]);
        fs::write(folder.join("linked"), bytes).unwrap();
        for (file, text) in LINKING_LEVELS {
            fs::write(folder.join(file), text).unwrap();
            for options in [by_layer, by_property] {
                _ = level::read(&folder.join(file), options);
            }
        }
    }

    fs::write(folder.join("m.pgm"), b"P5 3 1 255 \x00\xcd\xfe").unwrap();
    for (file, options) in readings {
        fs::write(folder.join(file), bytes).unwrap();
        for level in level::read(&folder.join(file), options).into_iter().flatten() {
            assert_eq!(level.map.to_string().parse::<Map>().ok(), Some(level.map));
        }
    }
}

/// Whether a Tiled map or an LDtk project has no key that names another file. XML needs slashes, so
/// [`stays_in_its_folder`] would rule out every TMX file. A JSON escape or UTF-16 could hide such a key.
fn links_no_file(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    !["source", "template", "externalRelPath", "\\u", "\0"].iter().any(|word| text.contains(word))
}
