//! What goes into a paper: the table of variants by maps, LaTeX tables and bare figures.

use crate::sandbox::{Sandbox, finished, number, rows};

const SIX_MAPS: &str = "
cases: 20
maps: [{generate: {style: random, size: 32, seed: [1, 2, 3, 4, 5, 6]}}]
contenders: {jps: {}, greedy: {}, weighted: {use: astar, weight: 1.5}}
";

fn report_file(sandbox: &Sandbox, pattern: &str) -> String {
    sandbox.shell(&format!("cat r/report/{pattern}")).exits(0).out
}

#[test]
fn the_standard_deviation_and_a12_follow_from_the_trials() {
    let sandbox = finished("{cases: 30, maps: keep-80.map, contenders: greedy}");
    let lengths: Vec<_> =
        sandbox.table("r/trials.csv").iter().map(|row| number(row, "grid_length")).collect();
    let [astar, greedy]: [Vec<_>; 2] = [0, 1].map(|first| lengths.iter().skip(first).step_by(2).collect());
    let row = &sandbox.table("r/summary.csv")[0];

    let variance = greedy.iter().map(|&length| (length - number(row, "mean")).powi(2)).sum::<f64>() / 29.0;
    assert!((number(row, "sd") - variance.sqrt()).abs() < 1e-5);
    let count = |holds: fn(&f64, &f64) -> bool| {
        greedy.iter().map(|own| astar.iter().filter(|other| holds(own, other)).count()).sum::<usize>() as f64
    };
    assert!((number(row, "a12") - (count(f64::lt) + count(f64::eq) / 2.0) / 900.0).abs() < 1e-6);
}

#[test]
fn the_table_by_maps_has_the_best_in_bold_and_mean_ranks_in_every_format() {
    let sandbox = finished(SIX_MAPS);
    let cells = rows(&sandbox.exp("show r --by map --format csv").exits(0).out);
    assert_eq!(cells.len(), 6 * 4);
    for cell in &cells {
        let is_optimal = ["astar", "jps"].contains(&&*cell["variant"]);
        assert_eq!(
            (cell["best"] == "true", number(cell, "mean_rank") == 1.5),
            (is_optimal, is_optimal),
            "{cell:?}"
        );
    }

    let best = format!("{:.2} ± {:.2}?", number(&cells[0], "mean"), number(&cells[0], "sd"));
    let show = |format: &str| sandbox.exp(&format!("show r --by map --format {format}")).exits(0);
    show("table").says(&format!("* {best}")).says("(-)").says("mean rank").says("Friedman's test");
    show("markdown").says(&format!("**{best}**"));
    show("latex").says(&format!(r"{{\bfseries\boldmath {}}}", best.replace('±', r"$\pm$")));

    // Every map ranks the variants 1.5, 1.5, 3 and 4, for which scipy.stats.friedmanchisquare gives these figures.
    let test = &show("json").json()["by_map"][0]["friedman"];
    assert!((test["statistic"].as_f64().unwrap() - 18.0).abs() < 1e-9, "{test}");
    assert!((test["p_value"].as_f64().unwrap() - 0.0004398496528388286).abs() < 1e-12, "{test}");
    assert!(!sandbox.exp("show r --by map --map '*seed*[1-4]*'").exits(0).out.contains("mean rank"));

    sandbox.exp("report r").exits(0);
    assert!(report_file(&sandbox, "*critical-difference.svg").contains("critical difference: 1.91"));
    assert!(report_file(&sandbox, "by-map.tex").contains("mean rank"));
}

#[test]
fn a_latex_table_has_no_words_in_its_columns_of_numbers() {
    let sandbox =
        finished("{cases: 10, maps: keep-80.map, contenders: {ea: {generations: 1}, subgoals: {}}}");
    sandbox.exp("report r").exits(0);
    let flags = ["", "--metric all", "--stat p95", "--by map --metric time"];
    let shown = flags.map(|flags| sandbox.exp(&format!("show r --format latex {flags}")).exits(0).out);
    for latex in shown.iter().chain([&report_file(&sandbox, "table.tex")]) {
        for table in latex.split(r"\begin{tabular}{").skip(1) {
            let text_columns = table.chars().take_while(|&letter| letter == 'l').count();
            let body = table.split_once(r"\midrule").unwrap().1.split_once(r"\bottomrule").unwrap().0;
            for cell in body.lines().flat_map(|line| line.split(" & ").skip(text_columns)) {
                let mut words = cell.split_whitespace().flat_map(|word| word.split(['$', '{', '}']));
                assert!(
                    words.all(|word| word.starts_with('\\') || !word.contains(char::is_alphabetic)),
                    "{cell}"
                );
            }
        }
    }
    assert!(shown[0].contains(r"time (ratio) & grid\_length (\% longer)"), "{}", shown[0]);
}

#[test]
fn a_report_draws_only_the_chosen_variants_and_can_leave_out_titles_and_notes() {
    let sandbox = finished(SIX_MAPS);
    sandbox.exp("report r --variant 'gree*' --bare").exits(0);
    let bars = report_file(&sandbox, "01-*.svg");
    let svg = roxmltree::Document::parse(&bars).unwrap();
    let texts = svg.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
    let text = texts.collect::<Vec<_>>().join(" ");
    assert!(text.contains("greedy") && text.contains("astar") && !text.contains("jps"), "{text}");
    assert!(!text.contains("all maps") && !text.contains("Whiskers"), "{text}");
    assert!(report_file(&sandbox, "index.html").contains("Whiskers are joint 95% intervals"));
}
