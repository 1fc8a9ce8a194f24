//! The entry point for `cargo fuzz`. Other builds do not include this file.

use std::fs;
use std::path::Path;

use crate::algorithms::grid::{Map, scenario};
use crate::experiment::{Experiment, Overrides};
use crate::input::typed;
use crate::maps::level::{self, Terrain};
use crate::maps::movingai::{MapCache, Network};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..@.\n....\n";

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
    load(format!("{{kind: navmesh, maps: [{mesh}]}}").as_bytes());
}

/// Whether `bytes` cannot name a file outside the scratch folder. Experiments and ROS maps contain paths to
/// read.
fn stays_in_its_folder(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| b"/\\~".contains(byte))
}

/// Reads `bytes` in each level format. A map that loads must survive a round trip through the `.map` format.
fn read_levels(bytes: &[u8], folder: &Path) {
    let terrain: Terrain = typed(&serde_json::json!({"other": 2})).unwrap();
    fs::write(folder.join("m.pgm"), b"P5 3 1 255 \x00\xcd\xfe").unwrap();
    for file in ["l.txt", "l.csv", "l.png", "l.tmx", "l.yaml"] {
        if file == "l.yaml" && !stays_in_its_folder(bytes) {
            continue;
        }
        let walls = if file == "l.tmx" { vec!["Walls".into()] } else { Vec::new() };
        fs::write(folder.join(file), bytes).unwrap();
        if let Ok(map) = level::read(&folder.join(file), &terrain, &walls, &mut Vec::new()) {
            assert_eq!(map.to_string().parse::<Map>().ok(), Some(map));
        }
    }
}
