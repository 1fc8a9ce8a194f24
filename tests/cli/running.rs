//! `exp run`, and the promises that a result folder keeps.

use crate::sandbox::{SMALL, Sandbox, number};

#[test]
fn a_folder_has_every_file_with_its_columns() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.exp("run e.yaml --out r").exits(0).says("216/216 trials").says("Results: r");
    let headers = [
        ("variants.csv", "variant,role,planner,elitism_ratio,population\n"),
        ("cases.csv", "map,case,start_x,start_y,goal_x,goal_y,reference_length\n"),
        (
            "trials.csv",
            "map,case,variant,repeat,status,grid_length,line_length,turns,turn_degrees,expansions,evaluations,repairs,error\n",
        ),
        ("paths.csv", "map,case,variant,repeat,waypoints\n"),
        ("summary.csv", "map,variant,metric,cases,failed,baseline_mean,mean,diff_pct,ci_low,ci_high,"),
        ("timing/trials.csv", "map,case,variant,repeat,wall_ns,cpu_ns,reused\n"),
        ("timing/summary.csv", "map,variant,metric,cases,failed,baseline_mean,mean,diff_pct,ci_low,ci_high,"),
    ];
    headers
        .iter()
        .for_each(|(file, header)| assert!(sandbox.read(&format!("r/{file}")).starts_with(header), "{file}"));
    assert_eq!(sandbox.read("r/maps/keep-80.map"), sandbox.read("keep-80.map"));
    assert!(
        sandbox.read("r/experiment.yaml").contains("collision_penalty: 1000") && sandbox.is_finished("r")
    );
}

#[test]
fn the_bytes_do_not_depend_on_jobs_and_a_copied_folder_repeats_its_run() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.exp("run e.yaml --jobs 1 --out a").exits(0);
    sandbox.exp("run e.yaml --jobs 3 --out b").exits(0);
    sandbox.assert_same("a", "b");
    sandbox.shell("mkdir far && mv b 'far/moved é' && rm *.map").exits(0);
    sandbox.exp("run 'far/moved é/experiment.yaml' --out c").exits(0);
    sandbox.assert_same("a", "c");
}

#[test]
fn a_trial_does_not_depend_on_which_others_ran() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.write("few.yaml", "{cases: 5, maps: [caves-48.map], contenders: {ea: {generations: 30, sweep: {elitism_ratio: [0.5], population: [20]}}}}");
    sandbox.exp("run e.yaml --out all").exits(0);
    sandbox.exp("run few.yaml --out few").exits(0);
    for table in ["cases.csv", "trials.csv", "paths.csv"] {
        let all = sandbox.table(&format!("all/{table}"));
        assert!(sandbox.table(&format!("few/{table}")).iter().all(|row| all.contains(row)), "{table}");
    }
}

#[test]
fn the_seed_changes_the_paths_and_not_the_cases() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.exp("run e.yaml --out b --seed 1").exits(0);
    assert_eq!(sandbox.read("a/cases.csv"), sandbox.read("b/cases.csv"));
    assert_ne!(sandbox.read("a/paths.csv"), sandbox.read("b/paths.csv"));
}

#[test]
fn a_percentage_is_over_cases_that_both_solved_with_repeats_averaged_first() {
    let sandbox =
        Sandbox::with("{cases: 30, repeats: 3, maps: [keep-80.map], contenders: {ea: {generations: 20}}}");
    sandbox.exp("run e.yaml --out r").exits(0);
    let trials = sandbox.table("r/trials.csv");
    let summary = &sandbox.table("r/summary.csv")[0];
    let mut cases = 0.0;
    let mut baseline = 0.0;
    let mut contender = 0.0;
    for case in trials.chunks(4) {
        let solved: Vec<_> = case[1..]
            .iter()
            .filter(|row| row["status"] == "ok")
            .map(|row| number(row, "grid_length"))
            .collect();
        if !solved.is_empty() {
            cases += 1.0;
            baseline += number(&case[0], "grid_length");
            contender += solved.iter().sum::<f64>() / solved.len() as f64;
        }
    }

    let failed = trials.iter().filter(|row| row["status"] == "collides").count() as f64;
    assert!(failed > 0.0 && (number(summary, "failed"), number(summary, "cases")) == (failed, cases));
    assert!((number(summary, "diff_pct") - (baseline - contender) / baseline * 100.0).abs() < 1e-3);
}

#[test]
fn a_folder_that_holds_anything_is_never_written_over() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.write("mine/notes.txt", "precious");
    sandbox.exp("run e.yaml --out mine").exits(2).says("not empty");
    sandbox.exp("run e.yaml --out mine/notes.txt/r").exits(2).says("cannot put the results");
    assert_eq!(sandbox.shell("ls -A mine; cat mine/*").out, "notes.txt\nprecious");
    sandbox.exp("run e.yaml --cases 1 --out r").exits(0);
    sandbox.exp("run e.yaml --cases 1 --out r").exits(2).says("exp resume");
}

#[test]
fn a_stand_in_is_used_loudly_and_under_its_own_name() {
    let sandbox = Sandbox::with("{cases: 3, maps: [{movingai: bg512/AR0700SR, stand_in: keep-80.map}]}");
    sandbox.exp("run e.yaml --out r").exits(0).says("exp maps fetch bg512").says("keep-80 (stand-in)");
    assert!(
        !sandbox.read("r/trials.csv").contains("AR0700SR")
            && sandbox.read("r/manifest.json").contains(r#""stand_in": true"#)
    );
    sandbox.write("bare.yaml", "maps: [{movingai: bg512/AR0700SR}]");
    sandbox.exp("run bare.yaml").exits(2).says("exp maps fetch bg512");
    sandbox.write("cache/bg512/AR0700SR.map", sandbox.read("caves-48.map"));
    assert!(!sandbox.exp("run e.yaml --out real").exits(0).says("bg512-AR0700SR").out.contains("stand-in"));
}

#[test]
fn odd_cases_are_results_and_not_errors() {
    let sandbox = Sandbox::with(
        "{maps: [{file: m.map, pairs: [[0, 0, 0, 0], [0, 0, 2, 0]]}], contenders: [ea, memetic, jps, theta]}",
    );
    sandbox.write("m.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    sandbox.exp("run e.yaml --out r").exits(0).says("1 cannot be solved");
    let statuses: Vec<_> = sandbox.table("r/trials.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, [["ok"; 5], ["no_path"; 5]].concat());
    assert_eq!(sandbox.table("r/summary.csv")[0]["diff_pct"], "");
    sandbox.exp("report r").exits(0);
    assert_eq!(sandbox.shell("grep -rlE 'NaN|\\binf\\b' r").out, "");
    sandbox.exp("run e.yaml --set maps=m.map").exits(2).says("no two free cells");
}

#[test]
fn check_counts_the_trials_and_writes_nothing() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.exp("check e.yaml").exits(0).says("ea elitism_ratio=0.5 population=20").says("216 trials");
    sandbox.exp("check e.yaml --cases 1 --set contenders.ea.sweep.population=[5]").exits(0).says("10 trials");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn generated_maps_follow_their_seed_and_can_be_shown() {
    let sandbox = Sandbox::with(SMALL);
    assert_eq!(
        sandbox.exp("maps generate rooms --size 80 --seed 1").exits(0).out,
        sandbox.read("keep-80.map")
    );
    sandbox.exp("maps generate maze --width 30 --height 9 --out m.map").exits(0);
    sandbox.exp("maps generate maze --out m.map").exits(2).says("already exists");
    sandbox.exp("maps generate maze --size 9000").exits(2).says("8192");
    sandbox.exp("maps show m.map --ascii").exits(0).says("########").says("30 x 9").says("in 1 region");
}
