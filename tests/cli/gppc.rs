//! `use: gppc`, with a stand-in entry that walks straight.

use crate::sandbox::{Sandbox, number, wait_until};

/// Like the start kit, it saves each time at once and the paths only at the end. It does `MISCHIEF` when the goal's
/// x is 2.
const ENTRY: &str = r#"
[ "$GPPC_REDIRECT_OUTPUT" ] && grep -q '^type octile' "$2" || exit 9
echo "$1" >> "$HOME/calls"
if [ "$1" = -pre ]; then printf 12345 > index_data/mine; exit; fi
[ -s index_data/mine ] || exit 8
echo map,scen,experiment_id,time_cost > result.csv
tail -n +2 "$3" > cases
while read bucket map width height sx sy gx gy length; do
  path="2 $sx $sy $gx $gy" time=70
  if [ $gx = 2 ]; then MISCHIEF; fi
  echo "$map,$3,0,$time" >> result.csv
  echo "$sx $sy $gx $gy valid $path 1.0" >> buffered
done < cases
mv buffered run.stdout
"#;

fn with_entry(mischief: &str) -> Sandbox {
    let sandbox = Sandbox::with(
        "maps: [{file: row.txt, pairs: [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 2, 0], [3, 0, 3, 0], [0, 0, 5, 0]]}]
contenders: {entry: {use: gppc, command: [sh, entry.sh], timeout: 2}}",
    );
    sandbox.write("row.txt", "....#.");
    sandbox.write("entry.sh", "rm -f buffered".to_owned() + &ENTRY.replace("MISCHIEF", mischief));
    sandbox
}

fn statuses(sandbox: &Sandbox) -> Vec<String> {
    let trials = sandbox.table("r/trials.csv").into_iter().filter(|trial| trial["variant"] == "entry");
    trials.map(|trial| trial["status"].clone()).collect()
}

#[test]
fn an_entry_prepares_once_answers_in_one_batch_and_has_every_path_checked() {
    let sandbox = with_entry(":");
    sandbox.exp("run e.yaml").exits(2).says("--allow-commands");
    sandbox.exp("run e.yaml --out r --allow-commands").exits(0).says("self-reported for entry");
    assert_eq!(sandbox.read("calls"), "-pre\n-check\n");
    assert_eq!(statuses(&sandbox), ["ok", "ok", "ok", "ok", "collides"]);

    let times = sandbox.table("r/timing/trials.csv");
    assert!(times.iter().filter(|row| row["variant"] == "entry").all(|row| row["wall_ns"] == "70"));
    let preparation = &sandbox.table("r/timing/preparation.csv")[0];
    assert!(
        preparation["variant"] == "entry"
            && preparation["bytes"] == "5"
            && number(preparation, "wall_ns") > 0.0
    );
}

#[test]
fn a_crash_a_time_out_or_a_false_claim_costs_only_its_case() {
    let mischiefs = [
        ("echo 'out of cheese' >&2; exit 7", "out of cheese"),
        ("sleep 100", "timed out"),
        ("time=99000000000", "claims a longer time"),
        ("path='2 0 0 -1 0'", "does not lead"),
        ("path=garbage", "one path for each case"),
    ];
    for (mischief, message) in mischiefs {
        let sandbox = with_entry(mischief);
        sandbox.exp("run e.yaml --out r --allow-commands").exits(3).says(message);
        assert_eq!(statuses(&sandbox), ["ok", "ok", "error", "ok", "collides"], "{mischief}");
    }
}

#[test]
fn a_path_that_goes_nowhere_is_right_only_where_start_is_goal() {
    for path in ["0", "1 $sx $sy"] {
        let sandbox = with_entry(":");
        sandbox.edit("entry.sh", |entry| entry.replace("2 $sx $sy $gx $gy", path));
        sandbox.exp("run e.yaml --out r --allow-commands").exits(0);
        assert_eq!(statuses(&sandbox), ["no_path", "no_path", "no_path", "ok", "no_path"]);
    }
}

#[test]
fn rules_that_the_competition_lacks_are_refused() {
    let sandbox = with_entry(":");
    for (setting, rule) in [
        ("corner_cutting=true", "corner_cutting"),
        ("moves=4", "moves"),
        ("maps=[{generate: {style: terrain}}]", "costs"),
    ] {
        sandbox.exp(&format!("check e.yaml --set '{setting}'")).exits(2).says("`gppc` cannot").says(rule);
    }
}

#[test]
fn a_killed_run_leaves_no_entry_and_no_scratch_folder_behind() {
    let sandbox = with_entry(r#"touch "$HOME/stuck"; sleep 100"#);
    sandbox.write("scratch/.keep", "");
    let mut command =
        sandbox.command("run e.yaml --out r --allow-commands --set contenders.entry.timeout=100");
    let mut process = command.env("TMPDIR", sandbox.path("scratch")).spawn().unwrap();
    wait_until("the entry is at work", || sandbox.path("stuck").exists());
    process.kill().and_then(|()| process.wait()).unwrap();
    wait_until("all has gone", || {
        sandbox.processes().is_empty() && sandbox.path("scratch").read_dir().unwrap().count() == 1
    });
}

#[test]
fn an_entry_that_fails_while_it_loads_is_started_once_and_its_standard_error_is_kept() {
    let sandbox = with_entry(":");
    sandbox.edit("entry.sh", |entry| entry.replace("[ -s index_data/mine ] ||", "echo 'bad index' >&2;"));
    sandbox.exp("run e.yaml --out r --allow-commands --jobs 1").exits(3).says("| bad index");
    assert_eq!(statuses(&sandbox), ["error"; 5]);
    assert_eq!(sandbox.read("calls"), "-pre\n-check\n");
}

#[test]
#[ignore = "needs python3"]
fn a_python_entrys_loading_is_preparation_and_its_any_angle_paths_fail() {
    let sandbox = crate::own_planner::field("gppc-any-angle");
    sandbox.exp("run experiment.yaml --out r --allow-commands").exits(0).says("no row, column");
    assert!(number(&sandbox.table("r/timing/preparation.csv")[0], "wall_ns") >= 3e9);

    let expected = sandbox.table("r/cases.csv").into_iter().map(|case| {
        let distance =
            |axis| (number(&case, &format!("start_{axis}")) - number(&case, &format!("goal_{axis}"))).abs();
        let [dx, dy] = ["x", "y"].map(distance);
        if dx == 0.0 || dy == 0.0 || dx == dy { "ok" } else { "collides" }
    });
    assert_eq!(statuses(&sandbox), expected.collect::<Vec<_>>());
    assert!(["ok", "collides"].iter().all(|&status| statuses(&sandbox).contains(&status.into())));
}
