//! What `exp report` shows, what it does to its folder, and how large it lets that grow.

use crate::sandbox::{Row, SMALL, Sandbox, files, finished, number};
use crate::terminal::Terminal;

fn two_maps() -> Sandbox {
    finished("{cases: 3, maps: [keep-80.map, caves-48.map], contenders: [jps]}")
}

fn listing(sandbox: &Sandbox) -> String {
    sandbox.shell("ls -A r/report").out
}

/// The data of the first figure in `folder` whose name ends with `ending`.
fn data(sandbox: &Sandbox, folder: &str, ending: &str) -> Vec<Row> {
    let path = sandbox.shell(&format!("ls {folder}/*{ending}.csv")).exits(0).out;
    sandbox.table(path.lines().next().unwrap())
}

fn assert_small(sandbox: &Sandbox) {
    let report = files(&sandbox.path("r/report"), "");
    let bytes: usize = report.values().map(Vec::len).sum();
    assert!(report.len() < 300 && bytes < 10_000_000, "{} files, {bytes} bytes", report.len());
}

#[test]
fn only_its_own_files_are_removed() {
    let sandbox = two_maps();
    sandbox.exp("report r").exits(0);
    for name in ["2024-final.svg", "01-mine.svg", "01-mine.csv", "mine.tex", ".exp-tmpAb12Cd"] {
        sandbox.write(&format!("r/report/{name}"), "mine");
    }

    sandbox.exp("report r --map 'caves*'").exits(0);
    let left = listing(&sandbox);
    assert!(left.contains("2024-final.svg") && left.contains("01-mine.svg") && left.contains("caves"));
    assert!(left.contains("01-mine.csv") && left.contains("mine.tex"));
    assert!(!left.contains("keep-80") && !left.contains(".exp-tmp"), "{left}");
}

#[test]
fn a_report_without_its_record_is_left_as_it_is() {
    let sandbox = two_maps();
    sandbox.exp("report r").exits(0);
    sandbox.shell("rm r/report/.exp-files").exits(0);
    let before = files(&sandbox.path("r/report"), "");
    sandbox.exp("report r --map 'caves*'").exits(2).says("is in the way").says("--out");
    assert!(files(&sandbox.path("r/report"), "") == before);
}

#[test]
fn a_page_of_the_users_own_is_not_written_over() {
    let sandbox = two_maps();
    sandbox.write("r/report/index.html", "mine");
    sandbox.exp("report r").exits(2).says("index.html is in the way");
    assert_eq!((&*listing(&sandbox), &*sandbox.read("r/report/index.html")), ("index.html\n", "mine"));
}

#[test]
fn neither_a_link_nor_a_fifo_nor_the_record_leads_out_of_the_report() {
    let sandbox = two_maps();
    sandbox.exp("report r").exits(0);
    sandbox.write("outside/mine.svg", "mine.svg\n");
    let before = files(&sandbox.path("outside"), "");
    let changes = [
        r#"printf '%s\n' ../../outside/mine.svg "$O/mine.svg" out/mine.svg >> .exp-files; ln -s "$O" out"#,
        r#"for f in * .exp-files; do ln -sf "$O/mine.svg" $f; done; ln -s "$O" .exp-tmpX"#,
        "for f in * .exp-files; do rm $f; mkfifo $f; done",
        r#"cd ..; rm -r report; ln -s "$O" report"#,
    ];
    for change in changes {
        sandbox.shell(&format!("O=$PWD/outside; rm -rf d; cp -r r d; cd d/report; {change}")).exits(0);
        sandbox.exp("report d").exits(0);
        assert_eq!(files(&sandbox.path("outside"), ""), before, "{change}");
        assert_eq!(sandbox.read("d/report/index.html"), sandbox.read("r/report/index.html"));
    }

    sandbox.shell("rm d/experiment.yaml; mkfifo d/experiment.yaml").exits(0);
    sandbox.exp("report d").exits(2).says("d/experiment.yaml").says("plain file");
}

#[test]
fn a_report_of_many_maps_says_what_it_leaves_out_and_gives_it_when_asked() {
    let map = |n| format!("{{generate: {{style: random, size: 12, seed: {n}}}, name: m{n}}}");
    let maps = (0..40).map(map).collect::<Vec<_>>().join(", ");
    let sandbox = finished(&format!(
        "{{cases: 2, repeats: 2, maps: [{maps}], contenders: {{ea: {{generations: 5}}}}}}"
    ));
    let page = || sandbox.read("r/report/index.html");
    sandbox.exp("report r").exits(0).says("of 40 maps").says("--map");
    assert_small(&sandbox);
    assert!(
        page().contains("of 40 maps") && page().contains("m0: how the routes") && !page().contains("m39: ")
    );

    sandbox.exp("report r --map m39 --map 'm2?'").exits(0).says("11 of 40 maps");
    assert!(
        page().contains("m39: worst case")
            && page().contains("m39: how the routes")
            && !page().contains("m0: ")
    );
    assert!(!sandbox.exp("report r --map '*'").exits(0).err.contains("leaves out"));
    assert_eq!(listing(&sandbox).matches("worst.svg").count(), 40);
    sandbox.exp("report r --map m399").exits(2).says("did you mean `m39`");
}

#[test]
fn long_routes_through_a_fine_maze_make_a_small_report() {
    let maze = "{generate: {style: maze, size: 1024, corridor: 2}}";
    let sandbox = finished(&format!(
        "{{cases: 3, timings: 1, maps: [{maze}], contenders: {{a: jps, b: jps, c: jps, d: jps}}}}"
    ));
    sandbox.exp("report r").exits(0);
    assert_small(&sandbox);
    assert_eq!(listing(&sandbox).matches("worst.svg").count(), 4);
}

#[test]
fn a_report_stands_alone_and_keeps_names_as_text() {
    let name = r#""<script>alert(1)</script> & \"|\" ]]>""#;
    let sandbox = finished(
        &SMALL
            .replace("ea: {", &format!("{name}: {{use: ea, "))
            .replace("keep-80.map", "{file: keep-80.map, name: '<img src=x>'}"),
    );
    sandbox.write("r/report/mine.svg", "<svg/>");
    assert_eq!(sandbox.exp("report r").exits(0).out, "r/report/index.html\n");
    let files = sandbox.shell("ls r/report").out;
    for kind in [
        "bars-time",
        "effects-grid-length",
        "solved-by-time",
        "time-by-length",
        "sweep-grid-length",
        "cases-time",
        "time-against",
        "front",
        "best",
        "median",
        "worst",
        "mine",
    ] {
        assert!(files.contains(kind), "{kind}");
    }

    for file in files.lines().filter(|file| file.ends_with(".svg")) {
        let svg = sandbox.read(&format!("r/report/{file}"));
        assert!(
            roxmltree::Document::parse(&svg)
                .unwrap()
                .descendants()
                .all(|node| !["script", "img"].contains(&node.tag_name().name()))
        );
    }

    let page = sandbox.read("r/report/index.html").replace("http://www.w3.org/2000/svg", "");
    assert!(
        page.contains("&lt;script&gt;")
            && ["<script", "<img", "<link", "http"].iter().all(|tag| !page.contains(tag))
    );
    assert!(!sandbox.exp("show r --format markdown").out.contains("<script"));
}

#[test]
fn a_report_opens_with_the_answer_and_a_dozen_figures_that_each_have_their_data() {
    let sandbox = finished(&format!("{SMALL}trace: true\n"));
    sandbox.exp("report r").exits(0);
    let page = sandbox.read("r/report/index.html");
    let unfolded = page.split("<details>").next().unwrap();
    assert!(page.split("<figure>").next().unwrap().contains("beats astar in grid length, over all maps"));
    assert!((10..=14).contains(&unfolded.matches("<figure>").count()));

    for name in listing(&sandbox).lines().filter_map(|file| file.strip_suffix(".svg")) {
        assert!(sandbox.read(&format!("r/report/{name}.svg")).contains(r#"width="85mm""#), "{name}");
        assert!(!sandbox.table(&format!("r/report/{name}.csv")).is_empty(), "{name}");
    }
    for (figure, table) in [("effects-grid-length", "effects"), ("convergence", "curves")] {
        let saved = sandbox.table(&format!("r/{table}.csv"));
        assert!(data(&sandbox, "r/report", figure).iter().all(|row| saved.contains(row)), "{figure}");
    }
}

#[test]
fn the_main_table_is_there_as_latex_with_its_names_as_text() {
    let sandbox = finished("{cases: 3, maps: [keep-80.map], contenders: {'a_b & 50%': jps}}");
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/table.tex").contains(r" & a\_b \& 50\% & "));
}

#[test]
fn the_worst_case_is_one_that_failed() {
    let sandbox = finished("{cases: 20, maps: keep-80.map, contenders: {ea: {generations: 5}}}");
    sandbox.exp("report r").exits(0);
    let [best, worst] = ["best", "worst"].map(|pick| data(&sandbox, "r/report", pick).remove(0));
    assert!(number(&best, "grid_length") > 0.0 && number(&worst, "baseline_grid_length") > 0.0);
    assert_eq!(worst["grid_length"], "");
}

#[test]
fn the_report_and_the_dashboard_agree_on_the_worst_case() {
    let sandbox = finished("{cases: 20, repeats: 3, maps: keep-80.map, contenders: {ea: {generations: 5}}}");
    sandbox.exp("report r").exits(0);
    let worst = &data(&sandbox, "r/report", "worst")[0]["case"];
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("finished").press("2s").shows("worst first").shows(&format!("case {worst} of keep-80"));
}

#[test]
fn only_figures_of_time_carry_the_caution_on_self_reported_times() {
    let sandbox = finished("{cases: 3, maps: [{file: keep-80.map, name: daytime}], contenders: [theta]}");
    sandbox.edit("r/manifest.json", |text| {
        let mut manifest: serde_json::Value = serde_json::from_str(&text).unwrap();
        manifest["variants"][1]["self_timed"] = true.into();
        manifest.to_string()
    });
    sandbox.exp("report r").exits(0);
    let has_caution =
        |figure| sandbox.shell(&format!("cat r/report/*{figure}.svg")).exits(0).out.contains("self-reported");
    assert_eq!(["bars-time", "solved-by-time", "bars-grid-length"].map(has_caution), [true, true, false]);
}

#[test]
fn variants_and_slices_that_are_left_out_are_counted() {
    let sweep = "{population: [4, 6], elitism_ratio: [0.25, 0.5], generations: {from: 1, to: 10, step: 1}}";
    let sandbox =
        finished(&format!("{{cases: 4, maps: caves-48.map, contenders: {{ea: {{sweep: {sweep}}}}}}}"));
    sandbox.exp("report r").exits(0);
    let page = sandbox.read("r/report/index.html");
    assert!(page.contains("11 more variants are only in table.tex") && page.contains("for 1 of 40 variants"));
    assert_eq!(sandbox.read("r/report/table.tex").matches("& ea &").count(), 40);

    let drawn = sandbox.shell("cat r/report/*sweep-grid-length.csv | grep -c ,grid_length,").out;
    let missing = 40 - drawn.trim().parse::<usize>().unwrap();
    assert_eq!(page.contains(&format!("heat maps leave out {missing} of 40")), missing > 0);
}

fn two_runs() -> Sandbox {
    let sandbox = finished(SMALL);
    sandbox.exp("run e.yaml --out s --set contenders.ea.generations=3").exits(0);
    sandbox
}

#[test]
fn the_diff_of_two_runs_is_a_page_with_the_figures_of_exp_diff() {
    let sandbox = two_runs();
    sandbox.exp("report r s --out d").exits(0).says("d/index.html");
    let page = sandbox.read("d/index.html");
    assert!(["The outcomes differ", "generations", "in A and in B"].iter().all(|words| page.contains(words)));

    let printed = crate::sandbox::rows(&sandbox.exp("diff r s --format csv").out);
    let pooled = printed.iter().filter(|row| row["map"] == "(all)" && row["metric"] == "line_length");
    let figures = |row: &Row| ["cases", "failed_after", "diff_pct"].map(|column| number(row, column));
    let drawn = data(&sandbox, "d", "all-maps-bars-line-length");
    assert_eq!(drawn.iter().map(figures).collect::<Vec<_>>(), pooled.map(figures).collect::<Vec<_>>());
}

#[test]
fn a_diff_is_written_neither_into_its_runs_nor_over_the_users_files() {
    let sandbox = two_runs();
    sandbox.write("mine/index.html", "mine");
    sandbox.shell("ln -s s link; ln -s mine to-mine").exits(0);
    let before = files(&sandbox.path(""), "");

    sandbox.exp("report r s").exits(2).says("--out");
    sandbox.exp("report r s --out d --baseline ea").exits(2).says("--baseline");
    for out in ["r", "s/report", "link/new/deeper", "new/../r/x"] {
        sandbox.exp(&format!("report r s --out {out}")).exits(2).says("within the result folder");
    }
    for out in ["mine", "to-mine"] {
        sandbox.exp(&format!("report r s --out {out}")).exits(2).says("index.html is in the way");
    }
    assert!(files(&sandbox.path(""), "") == before);
}
