//! `exp show` and `exp report`, on sound folders and on damaged ones.

use crate::sandbox::{SMALL, finished, number, rows};
use crate::terminal::Terminal;

#[test]
fn every_format_gives_the_figures_of_the_tables() {
    let sandbox = finished(SMALL);
    let saved = [sandbox.table("r/summary.csv"), sandbox.table("r/timing/summary.csv")].concat();
    let shown = rows(&sandbox.exp("show r --format csv").exits(0).out);
    assert!(shown.len() == saved.len() && saved.iter().all(|row| shown.contains(row)));
    assert_eq!(
        sandbox.exp("show r --format json").json()["summary"][1]["diff_pct"],
        number(&saved[0], "diff_pct")
    );
    let mean = format!("{:.2}", number(&saved[0], "mean"));
    sandbox.exp("show r --metric all").says(&mean).says("all maps: line_length").says("distinct_routes");
    sandbox.exp("show r --format markdown").says(&format!("| {mean} |"));
    sandbox.exp("show r --metric turn").exits(2).says("did you mean `turns`");
}

#[test]
fn any_variant_can_be_the_baseline() {
    let sandbox = finished("{cases: 20, maps: [keep-80.map], contenders: [theta]}");
    let [usual, turned] = ["", "--baseline theta"]
        .map(|flag| rows(&sandbox.exp(&format!("show r --format csv --metric line_length {flag}")).out));
    assert_eq!((&*turned[0]["variant"], &turned[0]["mean"]), ("astar", &usual[0]["baseline_mean"]));
    assert!(number(&usual[0], "diff_pct") > 0.0 && number(&turned[0], "diff_pct") < 0.0);
    sandbox.exp("show r --baseline thetta").exits(2).says("did you mean `theta`");
    sandbox.exp("report r --baseline theta").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("line length against theta"));
}

#[test]
fn the_baselines_failures_are_shown_wherever_a_percentage_is() {
    let sandbox =
        finished("{cases: 20, maps: keep-80.map, baseline: {use: ea, generations: 5}, contenders: jps}");
    let failed = sandbox.table("r/trials.csv").iter().filter(|row| row["status"] != "ok").count();
    assert_eq!(sandbox.exp("show r --format json").json()["summary"][0]["baseline_failed"], failed);
    sandbox.exp("show r").says(&format!("against ea, which failed {failed} trials"));
    sandbox
        .shell("\"$EXP\" report r && cat r/report/*bars-time.svg")
        .says(&format!("which failed {failed} trials"));
    Terminal::exp(&sandbox, "watch r").shows(&format!("the baseline failed {failed}"));
}

#[test]
fn show_and_the_dashboard_sort_the_baseline_among_the_contenders() {
    let sandbox = finished("{cases: 20, maps: keep-80.map, contenders: [greedy, theta]}");
    let order = |text: &str| -> Vec<String> {
        let names = text.lines().filter_map(|line| {
            let line = line.replace(['│', '▸', '*'], " ");
            let mut words = line.split_whitespace();
            words.next()?.parse::<usize>().ok().and(words.next().map(String::from))
        });
        names.filter(|name| ["astar", "greedy", "theta"].contains(&name.as_str())).collect()
    };
    let shown = order(&sandbox.exp("show r --sort line_length").exits(0).out);
    assert_eq!(shown, ["theta", "astar", "greedy"]);

    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("finished").press("sss").shows("best line length first");
    terminal.until("the same order", |screen| order(&screen.contents()) == shown);
}

#[test]
fn a_search_has_one_route_and_an_evolution_several() {
    let sandbox = finished("{cases: 6, repeats: 20, maps: [caves-48.map]}");
    let [astar, ea] = sandbox.table("r/variation.csv").try_into().unwrap();
    assert_eq!([number(&astar, "distinct_routes"), number(&astar, "mean_distance")], [1.0, 0.0]);
    assert!(number(&ea, "distinct_routes") > 2.0 && number(&ea, "mean_distance") > 0.0);
}

#[test]
fn tables_that_a_spreadsheet_has_saved_again_still_open() {
    let sandbox = finished(SMALL);
    sandbox.shell("cp -r r saved").exits(0);
    for table in sandbox.shell("find saved -name '*.csv'").out.lines() {
        sandbox
            .edit(table, |text| format!("\u{feff}{}", text.replace('\n', "\r\n").replace(".000000,", ",")));
    }
    assert_eq!(sandbox.exp("show saved").exits(0).out, sandbox.exp("show r").out);
    sandbox.exp("diff r saved").exits(0);
}

#[test]
fn a_damaged_folder_gets_a_message_that_names_the_file_and_the_cause() {
    let sandbox = finished(SMALL);
    let damages = [
        ("rm -r d", "there is no folder d"),
        ("rm d/manifest.json", "it has no manifest.json"),
        ("truncate -s 99 d/manifest.json", "d/manifest.json is damaged"),
        ("sed -i 's/\"format\": 3/\"format\": 4/' d/manifest.json", "install a newer exp"),
        ("sed -i 's|maps/keep|../../keep|' d/manifest.json", "outside maps/"),
        ("rm d/trials.csv", "cannot read d/trials.csv"),
        ("sed -i 5d d/trials.csv", "d/trials.csv is damaged: it lacks the rows of 1 trials"),
        ("sed -i 2s/,ok,/,fine,/ d/trials.csv", "`fine` is not a valid status"),
        ("sed -i 's/,/;/g' d/trials.csv", "separated by commas"),
        ("sed -i 2d d/cases.csv", "d/cases.csv is damaged"),
        ("rm d/maps/keep-80.map", "cannot read d/maps/keep-80.map"),
    ];
    for (damage, message) in damages {
        sandbox.shell(&format!("rm -rf d; cp -r r d; {damage}; \"$EXP\" report d")).exits(2).says(message);
    }
}
