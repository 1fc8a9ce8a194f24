//! Levels in each supported file format, and the scenario files next to them.

use std::fs;

use crate::sandbox::{Sandbox, project};

/// A sandbox with the files of a folder in `tests/field`.
fn field(folder: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    for file in project("tests/field").join(folder).read_dir().unwrap().flatten() {
        fs::copy(file.path(), sandbox.path(file.file_name().to_str().unwrap())).unwrap();
    }
    sandbox
}

/// A column of the baseline's trials in a new run, sorted.
fn results(sandbox: &Sandbox, arguments: &str, column: &str) -> Vec<String> {
    _ = fs::remove_dir_all(sandbox.path("r"));
    let said = sandbox.exp(&format!("run {arguments} --out r")).exits(0);
    assert!(!said.err.contains("warning"), "{}", said.err);
    let trials = sandbox.table("r/trials.csv");
    let of_baseline = trials.iter().filter(|trial| trial["variant"] == trials[0]["variant"]);
    let mut values: Vec<_> = of_baseline.map(|trial| trial[column].clone()).collect();
    values.sort();
    values
}

fn lengths(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    results(sandbox, arguments, "grid_length")
}

#[test]
fn a_warehouses_delivery_points_are_free() {
    assert_eq!(lengths(&field("warehouse"), "experiment.yaml"), ["4.000000"]);
}

#[test]
fn one_level_in_six_formats_is_one_map_and_repeats_without_its_files() {
    let sandbox = field("levels");
    assert_eq!(lengths(&sandbox, "experiment.yaml"), ["19.414214"; 6]);
    for name in ["octile", "text", "sheet", "picture", "robot", "tiled"] {
        assert_eq!(sandbox.read(&format!("r/maps/{name}.map")), sandbox.read("level.map"), "{name}");
    }

    sandbox.shell("rm level.* robot.*; \"$EXP\" run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
}

#[test]
fn maps_show_draws_every_format_alike() {
    let sandbox = field("levels");
    let picture = |map: &str| {
        let shown = sandbox.exp(&format!("maps show {map}")).exits(0).says("7 x 5, 25 free cells").out;
        shown.trim_end().rsplit_once('\n').unwrap().0.to_owned()
    };
    for map in ["level.txt", "level.csv", "level.png", "robot.yaml", "level.tmx --walls Walls"] {
        assert_eq!(picture(map), picture("level.map"), "{map}");
    }
    assert_eq!(picture("level.tmx --terrain '{2: blocked}'"), picture("level.map"));
    sandbox.exp("maps show level.tmx").exits(2).says("`Ground`, `Walls`").says("--walls LAYER");
}

#[test]
fn the_kinds_that_make_a_mesh_of_a_grid_take_levels_too() {
    let sandbox = field("levels");
    for kind in ["navmesh", "siege"] {
        sandbox.write(
            "e.yaml",
            format!("{{kind: {kind}, cases: 1, maps: [{{file: level.tmx, walls: Walls}}]}}"),
        );
        sandbox.exp(&format!("run e.yaml --out {kind}")).exits(0);
        assert_eq!(sandbox.read(&format!("{kind}/maps/level.map")), sandbox.read("level.map"));
    }

    sandbox.write("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    sandbox.exp("check e.yaml --set maps.0.file=floor.obj").exits(2).says("walls: this is for a grid map");
}

#[test]
fn a_mistake_in_terrain_is_reported_at_its_line() {
    let sandbox = field("levels");
    sandbox.write("e.yaml", "maps:\n  - file: level.txt\n    terrain:\n      S: 500\n");
    sandbox.exp("check e.yaml").exits(2).says("e.yaml:4: maps[0].terrain.S").says("0.1 to 100");
    sandbox.exp("check e.yaml --set maps.0.terrain.S=5").exits(0).says("`S`, which no cell has");
    sandbox.write("e.yaml", "maps: [{generate: {style: empty, size: 8}, terrain: {S: 2}}]");
    sandbox.exp("check e.yaml").exits(2).says("terrain: this is for a grid map that is read from a file");
}

#[test]
fn true_finds_the_scenarios_of_the_multi_agent_benchmarks_and_no_other_maps() {
    let sandbox = field("mapf-scenarios");
    let all = ["1.414214", "3.000000", "4.000000"];
    sandbox.write("yard-4-4-4-random-1.scen", "not a scenario");
    assert_eq!(lengths(&sandbox, "experiment.yaml"), all);

    sandbox.shell("mkdir scen-even; mv yard-4-4-random-2.scen scen-even/yard-4-4-even-12.scen").exits(0);
    assert_eq!(lengths(&sandbox, "experiment.yaml"), all);

    sandbox.shell("mv scen-even/* yard-4-4.map.scen").exits(0);
    assert_eq!(lengths(&sandbox, "experiment.yaml"), ["4.000000"]);
    sandbox.shell("rm *.scen; \"$EXP\" check experiment.yaml").exits(2).says("yard-4-4-random-1.scen");
}

#[test]
fn a_glob_of_scenarios_gives_each_map_its_own() {
    let sandbox = field("mapf-scenarios");
    sandbox.write("e.yaml", "{maps: [{file: '*-4-4.map', scenario: '*.scen'}], contenders: [jps]}");
    assert_eq!(lengths(&sandbox, "e.yaml").len(), 3);

    sandbox.write("open-4-4.map", sandbox.read("yard-4-4.map").replace('@', "."));
    sandbox.write("mine.scen", "version 1\n0\tmaps/open-4-4.map\t4\t4\t1\t0\t1\t2\t2\n");
    assert_eq!(results(&sandbox, "e.yaml", "map"), ["open-4-4", "yard-4-4", "yard-4-4", "yard-4-4"]);

    sandbox.write("third-4-4.map", sandbox.read("yard-4-4.map"));
    sandbox.exp("check e.yaml").exits(2).says("none for this one");
}
