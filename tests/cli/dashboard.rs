//! The dashboard, in a pseudo-terminal.

use std::time::Duration;

use rustix::process::Signal;

use crate::sandbox::{BRIEF, ENDLESS, SMALL, Sandbox, finished, number, wait_until};
use crate::terminal::*;

const QUIET: Duration = Duration::from_millis(600);

fn has_colour(screen: &vt100::Screen, colour: u8) -> bool {
    let mut cells = (0..40).flat_map(|row| (0..120).filter_map(move |column| screen.cell(row, column)));
    cells.any(|cell| cell.bgcolor() == vt100::Color::Idx(colour))
}

#[test]
fn a_run_shows_bars_and_a_coloured_map_then_stays_and_sums_up() {
    let sandbox = Sandbox::with(SMALL);
    let mut terminal = Terminal::exp(&sandbox, "run e.yaml --out r");
    terminal.shows("finished").shows("astar wins").shows("x slower").shows("▆│");
    terminal.until("floor and walls", |screen| has_colour(screen, 253) && has_colour(screen, 238));
    terminal.listen(QUIET);
    assert_eq!(terminal.listen_for(QUIET), 0, "an idle dashboard sends nothing");
    terminal.press("q").exits(0).shows("grid_length").shows("Results: r");
}

#[test]
fn closing_the_terminal_leaves_a_finished_folder_and_no_process() {
    for prelude in ["", "trap '' HUP;"] {
        let sandbox = Sandbox::with(ENDLESS);
        let mut terminal = Terminal::run(
            &sandbox,
            &format!("{prelude} exec \"$EXP\" run e.yaml --cases 150 --jobs 1 --out r"),
        );
        // The run is paused, so that it is sure to be unfinished when the terminal closes.
        terminal.shows("running").press(" ").shows("paused");
        terminal.hang_up().exit_code();
        Terminal::exp(&sandbox, "watch r").shows("paused").press(" ").hides("paused").press(CTRL_C).exits(0);
        wait_until("the run is finished and gone", || {
            sandbox.is_finished("r") && sandbox.processes().is_empty()
        });
        assert_eq!(sandbox.table("r/trials.csv").len(), 300);
    }
}

#[test]
fn a_second_viewer_follows_pauses_and_leaves_a_live_run() {
    let sandbox = Sandbox::with(ENDLESS);
    let mut first = Terminal::exp(&sandbox, "run e.yaml --jobs 1 --out r");
    first.shows("running");
    let mut second = Terminal::exp(&sandbox, "watch r");
    second.shows("/s ").shows("estimates so far").press(" ").shows("paused");
    first.shows("paused");
    while second.listen(QUIET * 3) > 0 {}
    let held = sandbox.journalled("r");
    second.shows(&format!(" {held}/200,000")).press(" ").shows("running").hides(&format!(" {held}/200,000"));
    second
        .press("q")
        .shows("still going")
        .press("z")
        .hides("still going")
        .press(CTRL_C)
        .exits(0)
        .shows("The run continues");
    first.press(CTRL_C).exits(130).shows("exp resume r");
    wait_until("the runner has gone", || sandbox.processes().is_empty());
    Terminal::exp(&sandbox, "watch r").shows("interrupted").shows("exp resume r").press("q").exits(0);
}

#[test]
fn leaving_a_live_run_keeps_it_or_stops_it_as_asked() {
    let sandbox = Sandbox::with(ENDLESS);
    Terminal::exp(&sandbox, "run e.yaml --jobs 1 --out r")
        .shows("running")
        .press("q")
        .shows("keep it running")
        .press("k")
        .exits(3);
    Terminal::exp(&sandbox, "watch r")
        .shows("running")
        .press("q")
        .shows("stop it")
        .press("s")
        .exits(0)
        .shows("exp resume r");
    Terminal::exp(&sandbox, "resume r --jobs 1").shows("running").signal(Signal::TERM).exits(130);
    wait_until("the runner has gone", || sandbox.processes().is_empty());
}

#[test]
fn a_killed_runner_shows_as_interrupted() {
    let sandbox = Sandbox::with(ENDLESS);
    let runner = sandbox.spawn("run e.yaml --jobs 1 --out r");
    wait_until("a trial is in", || sandbox.journalled("r") > 0);
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("running");
    runner.kill();
    terminal.shows("interrupted").shows("To continue, run: exp resume r").press(" ").shows("only a live run");
}

#[test]
fn an_error_shows_while_the_run_goes_on() {
    let sandbox = Sandbox::with(&ENDLESS.replace("ea:", "mine: {use: command, command: ['false']}, ea:"));
    let mut terminal = Terminal::exp(&sandbox, "run e.yaml --jobs 1 --out r --allow-commands");
    terminal.shows("(e lists them): the program ended").shows("running").press("e").shows("--retry-errors");
}

#[test]
fn the_keys_of_the_lists_do_what_the_help_says() {
    let sandbox = finished(
        &SMALL.replace("population: [10, 20]", "population: [4, 150], crossover_rate: [0.2, 0.5, 1]"),
    );
    let terminal = &mut Terminal::exp(&sandbox, "watch r");
    terminal.shows("variant 1 of 12").press("?").shows("Keys").shows("Ctrl-C").press("z").hides("Keys");
    terminal.press("e").shows("No trial has ended in error").press("z").hides("No trial");
    for (key, number_in_list) in [(DOWN, 2), (UP, 1), (PAGE_DOWN, 11), (END, 12), (PAGE_UP, 2), (HOME, 1)] {
        terminal.press(key).shows(&format!("variant {number_in_list} of 12"));
    }

    for (key, map) in
        [(RIGHT, "keep-80"), ("]", "caves-48"), (LEFT, "keep-80"), ("[", "all maps"), ("]", "keep-80")]
    {
        terminal.press(key).shows(&format!("◂ {map} ▸"));
    }
    terminal.press("s").shows("best time first").press("s").shows("best grid length first");
    let summary = sandbox.table("r/summary.csv");
    let rows = summary.iter().filter(|row| row["map"] == "keep-80" && row["metric"] == "grid_length");
    let reliable = rows.filter(|row| number(row, "success_pct") >= 90.0);
    let best = reliable.min_by(|a, b| number(b, "diff_pct").total_cmp(&number(a, "diff_pct"))).unwrap();
    terminal.shows(&format!("ea {:.1}% longer", -number(best, "diff_pct")));

    terminal.press("4").shows("unbeaten").shows(" →");
    terminal.listen(QUIET);
    let first_axes = terminal.screen().contents();
    terminal.press("x").until("other axes", |screen| screen.contents() != first_axes);
    terminal
        .shows("grid length of ea")
        .press("m")
        .shows("line length of ea")
        .press("m")
        .shows("turns of ea")
        .press("\r")
        .shows("turns by case");
    terminal.press(HOME).shows("case 0 of").press(RIGHT).shows("case 1 of").press(END).shows("case 11 of");
    terminal
        .press(LEFT)
        .shows("case 10 of")
        .press("s")
        .shows("by case, worst first")
        .press("s")
        .hides(", worst first");
    terminal.press(RIGHT).press("\r").shows("keep-80, case 1, repeat 0");
    terminal.press("\t").shows("unbeaten").press("2").shows("by case").press("1").shows("variant 1 of 12");
    terminal.press("\x1b").exits(0);
}

#[test]
fn the_keys_of_the_map_do_what_the_help_says() {
    let sandbox = finished(SMALL);
    let terminal = &mut Terminal::exp(&sandbox, "watch r --colours none");
    terminal.shows("finished").press("]3").shows("keep-80, case 11, repeat 0").press(LEFT).shows("case 10,");
    terminal.press("n").shows("repeat 1").press("o").shows("all 2 repeats").press("o").shows("repeat 1");
    let whole = terminal.screen().contents();
    terminal.press("++").shows("zoom 4x").press("+").shows("zoom 8x").press("-").shows("zoom 4x");
    // From the top left corner, there is room to pan right and down.
    terminal.press(&"hk".repeat(25)).listen(QUIET);
    let corner = terminal.screen().contents();
    for (there, back) in [("l", "h"), ("j", "k")] {
        terminal.press(&there.repeat(6)).until("another view", |screen| screen.contents() != corner);
        terminal.press(&back.repeat(6)).until("the corner", |screen| screen.contents() == corner);
    }
    terminal.press("0").until("the whole map", |screen| screen.contents() == whole);
    terminal.press("r").shows("population").shows("frame 32 of 32").shows("the answer");
    terminal
        .press(",,")
        .shows("generation 29")
        .press(".")
        .shows("generation 30")
        .press("r")
        .hides("frame 31");
}

#[test]
fn a_replay_that_ends_elsewhere_is_not_shown() {
    let sandbox = finished(SMALL);
    sandbox.edit("r/paths.csv", |paths| paths.replace(':', ":1"));
    Terminal::exp(&sandbox, "watch r")
        .shows("finished")
        .press("3r")
        .shows("does not end as the saved trial did")
        .hides("frame");
}

#[test]
fn with_ascii_and_no_colour_paths_differ_by_glyph() {
    let sandbox = finished(SMALL);
    let mut terminal = Terminal::run(&sandbox, "NO_COLOR=1 exec \"$EXP\" watch r --ascii");
    terminal
        .shows("astar wins")
        .press("2")
        .shows("by case")
        .press("s\r")
        .shows("o astar")
        .shows("x ea")
        .shows("oo")
        .shows("xx");
    terminal.press("r").shows("frame 3").press("4").shows("unbeaten").press("?").shows("Keys");
    let sent = String::from_utf8(terminal.bytes).unwrap();
    assert!(sent.is_ascii() && !sent.contains("38;5;") && !sent.contains("48;5;"));
}

#[test]
fn the_first_screen_names_the_winner_and_the_parameter_that_matters() {
    let sandbox = finished(
        "{cases: 60, maps: [keep-80.map], baseline: {use: astar, weight: 5}, objective: grid_length,
          contenders: {astar: {sweep: {weight: [1, 4], smooth: [false]}}}}",
    );
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("finished").resize(80, 24);
    terminal.shows("Best grid length").shows("astar weight=1").shows("Matters most for grid length: weight");
}

#[test]
fn a_filter_keeps_the_variants_that_match() {
    let sandbox = finished(SMALL);
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("variant 1 of 4").press("/population=20\r").shows("of 2 matching /population=20");
    terminal.press("/\x1b").shows("of 4, by rank").press("q").exits(0);
}

#[test]
fn curves_show_convergence_only_for_a_traced_run() {
    let sandbox = finished(SMALL);
    sandbox.exp("run e.yaml --set trace=true --out traced").exits(0);
    Terminal::exp(&sandbox, "watch r")
        .shows("finished")
        .press("5")
        .shows("trace: true")
        .hides("by evaluations");
    let mut terminal = Terminal::exp(&sandbox, "watch traced");
    terminal.shows("finished").press("5").shows("by evaluations").shows("solved within a time");
    terminal.shows("by path length").press("x").shows("by map size");
}

#[test]
fn two_folders_are_browsed_as_a_diff() {
    let sandbox = finished(SMALL);
    sandbox.exp("run e.yaml --set contenders.ea.generations=2 --out brief").exits(0);
    let mut terminal = Terminal::exp(&sandbox, "watch r brief --colours none");
    terminal.shows("generations: 30 → 2").shows("B against A");
    terminal.press("2").shows("changed most").press("\r").shows("o A").shows("x B").shows("oo").shows("xx");
    terminal.press("q").exits(0);
}

#[test]
fn a_plainer_terminal_is_sent_only_what_it_knows() {
    let sandbox = finished(SMALL);
    let sent = |script: &str| {
        let mut terminal = Terminal::run(&sandbox, script);
        terminal.shows("finished").press("2").shows("by case").press("3").shows("repeat 0");
        terminal.press("4").shows("unbeaten").press("5").shows("solved within");
        String::from_utf8(terminal.bytes).unwrap()
    };
    assert!(sent("LC_ALL=C exec \"$EXP\" watch r").is_ascii());
    let basic = sent("exec \"$EXP\" watch r --colours 16");
    assert!(!basic.contains("8;5;") && !basic.contains("8;2;") && basic.contains("[33"));
}

#[test]
fn without_a_folder_a_run_is_picked_from_results() {
    let sandbox = Sandbox::with(BRIEF);
    Terminal::exp(&sandbox, "watch").exits(2).shows("no runs in ./results");
    for name in ["older", "newer"] {
        sandbox.exp(&format!("run e.yaml --cases 2 --set name={name}")).exits(0);
    }
    Terminal::exp(&sandbox, "watch")
        .shows("▸ newer-")
        .press(DOWN)
        .shows("▸ older-")
        .press("\r")
        .shows("exp  older")
        .press("q")
        .exits(0);
}

#[test]
fn every_screen_draws_at_every_small_size_with_long_and_foreign_names() {
    let long = "迷路のような長い名前 Ωμέγα é".repeat(3);
    let sandbox = finished(&format!(
        "{{name: {long}, cases: 5, repeats: 2, trace: true, maps: [{{file: caves-48.map, name: {long}}}, keep-80.map],
          contenders: {{{long}: {{use: ea, sweep: {{population: [2, 9], generations: [1, 5]}}}}}}}}"
    ));
    sandbox.exp("run e.yaml --seed 1 --out other").exits(0);
    sandbox.shell("mkdir results && cp -r r results/迷路").exits(0);
    let screens = [
        ("r", "1", "variant 1"),
        ("r", "2", "by case"),
        ("r", "3", "start"),
        ("r", "3r", "the answer"),
        ("r", "4", "unbeaten"),
        ("r", "5", "solved within"),
        ("r", "/pop", "/pop"),
        ("r other", "", "B against A"),
        ("r other", "2", "changed most"),
        ("r other", "3", "case "),
    ];
    let others = [("r", "?", "Keys"), ("r", "e", "No trial"), ("", "", "Pick a run")];
    // A dashboard draws at most 10 frames a second, so the sizes are divided among many dashboards that run at
    // once.
    std::thread::scope(|scope| {
        for ((folder, keys, sign), first_height) in
            screens.into_iter().chain(others).flat_map(|screen| (0..8).map(move |n| (screen, n)))
        {
            let sandbox = &sandbox;
            scope.spawn(move || {
                let mut terminal = Terminal::exp(sandbox, &format!("watch {folder}"));
                terminal
                    .shows(if folder.contains(' ') {
                        "exp diff"
                    } else if folder.is_empty() {
                        "done"
                    } else {
                        "finished"
                    })
                    .press(keys)
                    .shows(sign);
                for rows in [first_height, first_height + 8] {
                    for columns in 0..=40 {
                        terminal.resize(columns, rows);
                    }
                }
                terminal.resize(120, 40);
                terminal.shows(sign).press(CTRL_C).exits(0);
            });
        }
    });
}
