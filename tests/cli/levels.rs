//! Levels in each supported file format, and the scenario files next to them.

use std::fs;

use crate::sandbox::{Sandbox, number, project};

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

/// The rows of a map that the run in `r` has saved.
fn saved_rows(sandbox: &Sandbox, map: &str) -> Vec<String> {
    let text = sandbox.read(&format!("r/maps/{map}.map"));
    text.lines().skip_while(|&line| line != "map").skip(1).map(String::from).collect()
}

fn free_cells(sandbox: &Sandbox, map: &str) -> usize {
    saved_rows(sandbox, map).concat().chars().filter(|&letter| letter != '@').count()
}

#[test]
fn levels_from_the_field_have_their_true_walls_and_repeat_without_their_files() {
    for (folder, map, free, length) in [
        ("small-letters", "hall", 7, 6),
        ("tile-export", "yard", 13, 8),
        ("tile-range", "yard", 13, 8),
        ("tiled-json", "yard", 13, 8),
        ("tiled-objects", "yard", 13, 8),
        ("tiled-property", "yard", 13, 8),
        ("ldtk", "yard", 13, 8),
        ("inf-sheet", "field", 12, 6),
        ("jpeg", "plan", 832, 71),
    ] {
        let sandbox = field(folder);
        assert_eq!(lengths(&sandbox, "experiment.yaml"), [format!("{length}.000000")], "{folder}");
        assert_eq!(free_cells(&sandbox, map), free, "{folder}");
        sandbox.shell(&format!("rm {map}.*; \"$EXP\" run r/experiment.yaml --out again")).exits(0);
        sandbox.assert_same("r", "again");
    }
}

#[test]
fn a_sheet_of_costs_is_warned_of_until_terrain_says_what_it_is() {
    let sandbox = field("cost-sheet");
    sandbox.exp("check experiment.yaml").exits(0).says("terrain: {0: blocked, 1: free}");
    lengths(&sandbox, "experiment.yaml --set maps.0.terrain=costs");
    assert_eq!(free_cells(&sandbox, "field"), 20);
    sandbox.exp("maps show field.csv --terrain costs").exits(0).says("20 free cells");
    sandbox.exp("maps show field.csv").exits(2).says("terrain: {3: ...}").says("--terrain");

    assert_eq!(results(&field("inf-sheet"), "experiment.yaml", "grid_cost"), ["6.000000"]);
}

#[test]
fn tiles_are_placed_where_tiled_draws_them() {
    let sandbox = field("tiled-placement");
    lengths(&sandbox, "experiment.yaml");
    assert_eq!(["offset", "bigtile", "void", "iso"].map(|map| free_cells(&sandbox, map)), [12, 6, 25, 14]);
    assert_eq!(saved_rows(&sandbox, "offset"), ["..@.."; 3]);
    sandbox.exp("check experiment.yaml").exits(0).says("note: offset: the tileset `t.tsx` is missing");
}

#[test]
fn unexplored_space_is_a_wall_but_one_grey_pixel_of_a_drawing_is_not() {
    let sandbox = field("ros-modes");
    lengths(&sandbox, "experiment.yaml");
    let rows = ["alpha", "scale", "saved", "bare"].map(|map| saved_rows(&sandbox, map).concat());
    assert_eq!(rows, ["..@.@..", "......@", "@@@...@", "@@@...@"]);

    assert_eq!(results(&field("soft-edges"), "experiment.yaml", "status"), ["ok"]);
}

#[test]
fn random_cases_come_from_the_region_and_the_map_stays_whole() {
    let sandbox = field("outside-track");
    let is_on_track = |x: f64, y: f64| {
        let is_within = |low, high| (low..=high).contains(&x) && (low..=high).contains(&y);
        is_within(10.0, 19.0) && !is_within(12.0, 17.0)
    };
    for (kind, count) in [("pathfinding", 100), ("navmesh", 20)] {
        sandbox.write(
            "e.yaml",
            format!("{{kind: {kind}, cases: {count}, maps: [{{file: track.txt, region: [10, 10]}}]}}"),
        );
        results(&sandbox, if kind == "navmesh" { "e.yaml" } else { "experiment.yaml" }, "status");
        let cases = sandbox.table("r/cases.csv");
        assert_eq!(cases.len(), count);
        for (case, end) in cases.iter().flat_map(|case| [(case, "start"), (case, "goal")]) {
            assert!(
                is_on_track(number(case, &format!("{end}_x")), number(case, &format!("{end}_y"))),
                "{case:?}"
            );
        }
        assert_eq!(free_cells(&sandbox, "track"), 836);
    }

    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
    sandbox.exp("maps show track.txt --region 10,10").exits(0).says("64 free cells in 1 region");
    sandbox
        .exp("check e.yaml --set maps.0.region.0=9")
        .exits(2)
        .says("region: track: (9, 10) is a blocked cell");
    sandbox.exp("check e.yaml --set maps.0.pairs=[0,0,1,1]").exits(2).says("this is for random cases");
}

#[test]
fn an_agent_with_a_radius_takes_the_door_that_it_fits() {
    let sandbox = field("agent-size");
    assert_eq!(lengths(&sandbox, "experiment.yaml"), ["14.000000"]);
    assert_eq!(lengths(&sandbox, "experiment.yaml --set maps.0.agent_radius=0"), ["6.000000"]);
    sandbox.exp("check experiment.yaml --set maps.0.agent_radius=2").exits(2).says("too near a wall");
    sandbox.exp("maps show doors.txt --agent-radius 9").exits(2).says("fits nowhere");

    sandbox.write("e.yaml", "maps: [{generate: {style: empty, size: 8}, agent_radius: 2, region: [3, 3]}]");
    sandbox.exp("check e.yaml").exits(0).says("25.0%");
}

#[test]
fn a_mesh_on_its_side_is_refused_until_up_is_given() {
    let sandbox = field("up-axis");
    sandbox.exp("check experiment.yaml").exits(2).says("`up: z`");
    let lengths = |file: &str, up: char, pairs: &str| {
        let entry = format!("{{file: {file}, up: {up}, pairs: {pairs}}}");
        sandbox.write("e.yaml", sandbox.read("experiment.yaml").replace("z-up.obj", &entry));
        sandbox.edit("e.yaml", |text| text + "baseline: {use: navmesh, search: polyanya}\n");
        results(&sandbox, "e.yaml", "line_length")
    };
    // These two files are mirror images, because one has y and z exchanged. The same points have opposite y.
    let with_y_up = lengths("y-up.obj", 'y', "[[1, -1, 19, -19], [1, -19, 17, -3]]");
    let y_up_mesh = sandbox.read("r/maps/y-up.obj");
    assert_eq!(lengths("z-up.obj", 'z', "[[1, 1, 19, 19], [1, 19, 17, 3]]"), with_y_up);

    // A 3D editor rotates the mesh instead, which gives exactly the same map.
    sandbox.shell(r#"awk '$1 == "v" { $3 = -$3 } 1' z-up.obj > rotated.obj"#).exits(0);
    assert_eq!(lengths("rotated.obj", 'z', "[[1, -1, 19, -19], [1, -19, 17, -3]]"), with_y_up);
    assert_eq!(sandbox.read("r/maps/rotated.obj"), y_up_mesh);

    sandbox.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox.exp("check experiment.yaml --set maps.0=flat.obj").exits(2).says("`up: z`");
    sandbox.write("e.yaml", "maps: [{generate: {style: empty}, up: z}]");
    sandbox.exp("check e.yaml").exits(2).says("up: this is for a mesh");
}

#[test]
fn each_level_of_a_project_is_a_map_with_its_own_name() {
    let sandbox = field("ldtk");
    let mut project: serde_json::Value = serde_json::from_str(&sandbox.read("yard.ldtk")).unwrap();
    let mut cellar = project["levels"][0].clone();
    cellar["identifier"] = "Cellar".into();
    project["levels"].as_array_mut().unwrap().push(cellar);
    sandbox.write("yard.ldtk", project.to_string());

    assert_eq!(results(&sandbox, "experiment.yaml", "map"), ["yard-Cellar", "yard-Yard"]);
    assert_eq!(results(&sandbox, "experiment.yaml --set maps.0.level=Cellar", "map"), ["yard-Cellar"]);
    sandbox
        .exp("maps show yard.ldtk --walls Walls")
        .exits(0)
        .says("level Yard: 5 x 3")
        .says("level Cellar: 5 x 3");
}

#[test]
fn check_and_run_give_each_maps_size_free_share_and_regions() {
    let sandbox = field("outside-track");
    let listed = sandbox.exp("check experiment.yaml").exits(0).out;
    let row = listed.lines().find(|line| line.contains("track")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["track", "100", "30", "x", "30", "92.9%", "3"]);
    sandbox
        .exp("run experiment.yaml --out r")
        .exits(0)
        .says("track: 30 x 30, 836 free cells in 3 regions (92.9% free)");
}

#[test]
fn a_warning_about_a_map_is_saved_and_repeated_wherever_the_results_are_shown() {
    let sandbox = field("cost-sheet");
    sandbox.write("twin.csv", sandbox.read("field.csv"));
    sandbox.edit("experiment.yaml", |text| text.replace("field.csv", "'*.csv'"));
    let warning = "field and 1 other map: the sheet looks inverted";
    sandbox.exp("run experiment.yaml --out r").exits(0).says("twin: the sheet looks inverted");
    sandbox.shell("rm *.csv; \"$EXP\" run r/experiment.yaml --out again").exits(0).says("looks inverted");
    sandbox.assert_same("r", "again");

    assert!(sandbox.exp("show r").exits(0).out.contains(warning));
    assert!(sandbox.exp("show r --format csv").exits(0).err.contains(warning));
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains(warning));
}

#[test]
fn other_blocks_a_tile_that_lies_on_a_named_floor_and_a_column_of_row_numbers_is_refused() {
    let sandbox = Sandbox::with("maps: [{file: l.tmx, terrain: {1: free, other: blocked}}]");
    let layers =
        ["1,1,1,1", "0,0,3,0"].map(|tiles| format!(r#"<layer><data encoding="csv">{tiles}</data></layer>"#));
    sandbox.write(
        "l.tmx",
        format!(r#"<map width="4" height="1" tilewidth="8" tileheight="8">{}</map>"#, layers.concat()),
    );
    sandbox.exp("run e.yaml --out r --cases 1").exits(0);
    assert!(sandbox.read("r/maps/l.map").contains("..@."));

    sandbox.write("l.csv", "0,1\n1,1\n2,1\n3,1\n4,1\n");
    sandbox.exp("maps show l.csv --terrain costs").exits(2).says("numbers the rows");
}
