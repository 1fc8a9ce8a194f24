//! `--reuse`: a run is extended, or runs are merged, and the folder is as a fresh run's.

use std::fs;

use crate::sandbox::{Row, SMALL, Sandbox, finished, project, rows};

/// Runs `arguments` with and without reusing `folders`, into `reusing` and `fresh`. Gives all that the first said.
#[track_caller]
fn reuses(sandbox: &Sandbox, arguments: &str, folders: &str, trials: usize) -> String {
    ["fresh", "reusing"].into_iter().for_each(|folder| _ = fs::remove_dir_all(sandbox.path(folder)));
    sandbox.exp(&format!("run {arguments} --out fresh")).exits(0);
    let reuse: String = folders.split(' ').map(|folder| format!(" --reuse {folder}")).collect();
    let said = sandbox.exp(&format!("run {arguments} --out reusing{reuse}")).exits(0);
    sandbox.assert_same("fresh", "reusing");
    assert_eq!(reused(sandbox, "reusing").len(), trials, "{}", said.err);
    said.err
}

fn reused(sandbox: &Sandbox, folder: &str) -> Vec<Row> {
    sandbox
        .table(&format!("{folder}/timing/trials.csv"))
        .into_iter()
        .filter(|row| row["reused"] != "0")
        .collect()
}

#[test]
fn more_values_cases_and_repeats_run_only_what_is_new() {
    let sandbox = finished(&format!("trace: true{SMALL}"));
    let more = "e.yaml --cases 15 --set repeats=3 --set contenders.ea.sweep.population=[5,10,20]";
    sandbox.exp(&format!("check {more} --reuse r")).exits(0).says("216 trials would be reused").says("354");
    assert!(reuses(&sandbox, more, "r", 216).contains("Running 354 trials"));

    let times = |rows: Vec<Row>| rows.into_iter().map(|row| row["wall_ns"].clone()).collect::<Vec<_>>();
    assert_eq!(times(reused(&sandbox, "reusing")), times(sandbox.table("r/timing/trials.csv")));
    fs::remove_dir_all(sandbox.path("r")).unwrap();
    sandbox.exp("report reusing").exits(0);
}

#[test]
fn runs_are_merged_whatever_their_names_and_order_and_a_merged_run_can_be_reused() {
    let sandbox =
        finished("{cases: 5, maps: [{file: keep-80.map, name: other}], contenders: {x: theta, y: jps}}");
    sandbox.write("e.yaml", "{cases: 5, maps: [caves-48.map], contenders: [jps, theta]}");
    sandbox.exp("run e.yaml --out s").exits(0);
    sandbox.write("e.yaml", "{cases: 5, maps: [caves-48.map, keep-80.map], contenders: [jps, theta]}");
    reuses(&sandbox, "e.yaml", "r s", 30);

    fs::rename(sandbox.path("reusing"), sandbox.path("merged")).unwrap();
    reuses(&sandbox, "e.yaml", "merged", 30);
    let marks = reused(&sandbox, "reusing");
    assert_eq!(
        marks.chunk_by(|a, b| a["reused"] == b["reused"]).map(<[_]>::len).collect::<Vec<_>>(),
        [15, 15]
    );
}

#[test]
fn what_was_run_otherwise_is_not_reused_and_the_reason_is_given() {
    let sandbox = finished("{cases: 4, maps: [keep-80.map], contenders: {ea: {generations: 5}}}");
    for (change, trials, why) in [
        ("--seed 1", 0, "its seed is 0"),
        ("--set corner_cutting=true", 0, "its `corner_cutting` differs"),
        ("--set case_seed=1", 0, "none of these cases"),
        ("--set trace=true", 4, "no traces"),
        ("--set contenders.ea.generations=6", 4, "Reused 4 trials"),
    ] {
        assert!(reuses(&sandbox, &format!("e.yaml {change}"), "r", trials).contains(why), "{change}");
    }

    sandbox.exp("run e.yaml --out never --reuse nowhere").exits(2).says("cannot reuse nowhere");
    assert!(!sandbox.path("never").exists());
}

#[test]
fn an_edited_folder_gives_nothing_and_without_checksums_the_sample_finds_the_variant() {
    let sandbox = finished("{cases: 4, maps: [keep-80.map], contenders: [jps]}");
    sandbox.edit("r/trials.csv", |text| text.replace(",jps,0,ok,", ",jps,0,ok,1"));
    assert!(reuses(&sandbox, "e.yaml", "r", 0).contains("trials.csv has been edited"));

    fs::remove_file(sandbox.path("r/checksums.csv")).unwrap();
    assert!(reuses(&sandbox, "e.yaml", "r", 4).contains("`jps` is run again"));

    fs::remove_dir_all(sandbox.path("r/timing")).unwrap();
    assert!(reuses(&sandbox, "e.yaml", "r", 0).contains("timing/trials.csv is missing"));
}

#[test]
fn released_folders_of_each_kind_and_unfinished_ones_are_reused() {
    let sandbox = Sandbox::with("");
    let released = project("tests/released/format-1");
    sandbox.shell(&format!("cp -R '{}'/* .", released.display())).exits(0);
    for kind in ["pathfinding", "navmesh", "siege", "towers", "duel"] {
        let trials = sandbox.table(&format!("{kind}/trials.csv")).len();
        reuses(&sandbox, &format!("{kind}/experiment.yaml"), kind, trials);
    }
    reuses(&sandbox, "pathfinding/experiment.yaml", "unfinished", sandbox.journalled("unfinished"));
}

#[test]
fn shards_each_take_their_own_share() {
    let sandbox = finished(SMALL);
    sandbox.exp("run e.yaml --out s --shard 1/2 --reuse r").exits(0).says("Reused 108 trials");
    sandbox.exp("run e.yaml --out s --shard 1/2 --reuse r").exits(0).says("Reused 0 trials");
    sandbox.exp("resume s").exits(0);
    sandbox.assert_same("r", "s");
    assert_eq!(reused(&sandbox, "s").len(), 108);
}

#[test]
fn a_program_is_reused_only_while_its_files_are_the_same_and_an_error_never_is() {
    let sandbox = Sandbox::with(
        "maps: [{generate: {style: empty, size: 5}, pairs: [[0, 0, 1, 0], [0, 0, 2, 0], [0, 0, 3, 0]]}]
contenders: {mine: {use: command, command: [sh, planner.sh]}}",
    );
    let script = r#"read map; echo '{"ready": true}'
while read case; do
  x=${case#*goal\":?}; x=${x%%,*}
  [ $x = 2 ] && [ ! -e mended ] && exit 1
  echo "{\"waypoints\": [[0, 0], [$x, 0]]}"
done
"#;
    sandbox.write("planner.sh", script);
    sandbox.exp("run e.yaml --out r --allow-commands").exits(3);
    sandbox.write("mended", "");
    sandbox.exp("run e.yaml --reuse r").exits(2).says("--allow-commands");
    reuses(&sandbox, "e.yaml --allow-commands", "r", 5);

    sandbox.write("planner.sh", format!("{script}# changed"));
    assert!(reuses(&sandbox, "e.yaml --allow-commands", "r", 3).contains("files are not those"));

    sandbox.exp("resume r --retry-errors --allow-commands --allow-changed-files").exits(0);
    sandbox.write("planner.sh", script);
    assert!(reuses(&sandbox, "e.yaml --allow-commands", "r", 3).contains("changed during that run"));
}

#[test]
fn a_planner_with_its_own_metric_or_a_map_with_terrain_can_be_added_and_removed() {
    let sandbox =
        finished("{cases: 4, trace: true, maps: [keep-80.map], contenders: {ea: {generations: 5}}}");
    sandbox.write("none.sh", r#"while read line; do echo '{"ready": true, "waypoints": null}'; done"#);
    let mine = "contenders.mine={use: command, command: [sh, none.sh], metrics: {peak: lower}}";
    reuses(&sandbox, &format!("e.yaml --allow-commands --set '{mine}'"), "r", 8);

    reuses(&sandbox, "e.yaml --set 'maps=[keep-80.map, {generate: {style: terrain, size: 20}}]'", "r", 8);
    fs::rename(sandbox.path("fresh"), sandbox.path("terrain")).unwrap();
    reuses(&sandbox, "e.yaml", "terrain", 8);
}

#[test]
fn a_gap_between_times_of_two_runs_is_less_sure_than_the_same_gap_within_one() {
    let sandbox = finished(
        "{cases: 40, maps: [keep-80.map], contenders: {astar2: {use: astar, sweep: {weight: [2]}}}}",
    );
    sandbox
        .exp("run e.yaml --out s --reuse r --set objective=time --set contenders.astar2.sweep.weight=[2,3]")
        .exits(0);

    // The heavier weight is 1% quicker than the lighter on every case, and that 1% quicker than the baseline.
    let mut times = "map,case,variant,repeat,wall_ns,cpu_ns,reused\n".to_owned();
    for (place, row) in sandbox.table("s/timing/trials.csv").iter().enumerate() {
        let wall = 100_000 + place - 1000 * (place % 3);
        times += &format!("keep-80,{},{},0,{wall},{wall},{}\n", row["case"], row["variant"], row["reused"]);
    }
    sandbox.write("s/timing/trials.csv", times);

    let shown = sandbox.exp("show s --metric time --format json").exits(0).json();
    for table in ["summary", "effects"] {
        let width = |row: usize| {
            let [low, high] = ["ci_low", "ci_high"].map(|end| shown[table][row][end].as_f64().unwrap());
            high - low
        };
        assert!(width(0) < 0.5 && width(1) > 5.0, "{}", shown[table]);
    }
}

#[test]
fn a_diff_finds_no_change_in_times_that_were_reused() {
    let sandbox = finished("{cases: 20, maps: keep-80.map, contenders: jps}");
    sandbox.exp("run e.yaml --cases 30 --reuse r --out more").exits(0);
    let table = rows(&sandbox.exp("diff r more --format csv").out);
    let times: Vec<_> =
        table.iter().filter(|row| row["metric"] == "time").map(|row| &row["verdict"]).collect();
    assert_eq!(times, ["equal"; 2]);
}
