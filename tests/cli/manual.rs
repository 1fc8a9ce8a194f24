//! What the project ships and what its manual shows must work.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{Said, Sandbox, project};
use crate::terminal::Terminal;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(project(folder)).unwrap().flatten().map(|entry| entry.path());
    all.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// Every Markdown file: those at the top of the repository, and the manual's pages.
fn pages() -> Vec<PathBuf> {
    let patterns = ["*.md", "docs/**/*.md"];
    let root = glob::Pattern::escape(project("").to_str().unwrap());
    let found = patterns.iter().flat_map(|pattern| glob::glob(&format!("{root}/{pattern}")).unwrap());
    found.map(Result::unwrap).collect()
}

/// The text of a Markdown file without its fenced code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives a page's headings. For example, "## What's new" gets `whats-new`.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The links in a page that lead to no file, or to no heading in their file. Web addresses are not checked.
fn broken_links(page: &Path) -> Vec<String> {
    let resolves = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|found| found == anchor))
    };
    let text = prose(page);
    let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    links.filter(|link| !link.starts_with("http") && !resolves(link)).map(String::from).collect()
}

fn initialised() -> Sandbox {
    let sandbox = Sandbox::with("");
    sandbox.exp("init").exits(0).says("exp run");
    sandbox
}

/// `exp check` downloads nothing, and when it is not offline it passes over maps that a run would fetch.
fn check(sandbox: &Sandbox, file: &str) -> Said {
    Said::by(
        sandbox
            .command(&format!("check {file}"))
            .env("EXP_OFFLINE", "0")
            .env("EXP_MAP_URL", "file:///nowhere"),
    )
}

/// The 3 of "frame 3 of 40".
fn frame_shown(screen: &str) -> Option<usize> {
    screen.split_once("frame ")?.1.split_once(" of ")?.0.parse().ok()
}

#[test]
fn every_shipped_experiment_runs_resumes_diffs_reports_and_can_be_watched() {
    let sandbox = initialised();
    for file in files("experiments", "yaml") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        check(&sandbox, &format!("experiments/{name}.yaml")).exits(0);
        if name == "thesis" {
            sandbox.exp("run experiments/thesis.yaml").exits(2).says("exp maps fetch");
            continue;
        }
        if name == "tune" {
            sandbox.exp("tune experiments/tune.yaml --cases 2 --budget 60").exits(0).says("best.yaml");
            continue;
        }

        if name == "operators" {
            // Its results depend on the clock, so they do not repeat.
            sandbox.exp("run experiments/operators.yaml --cases 2").exits(0).says("depend on the machine");
            continue;
        }
        if name == "tsp" {
            // It needs Python, and has its own test.
            continue;
        }

        let run = format!("run experiments/{name}.yaml --cases 2 --set timings=1");
        sandbox.exp(&format!("{run} --jobs 1 --out {name}")).exits(0);
        sandbox.exp(&format!("{run} --jobs 2 --out {name}-b --shard 2/2")).exits(0);
        sandbox.exp(&format!("resume {name}-b")).exits(0);
        sandbox.assert_same(name, &format!("{name}-b"));
        sandbox.exp(&format!("run {name}/experiment.yaml --out {name}-c")).exits(0);
        sandbox.assert_same(name, &format!("{name}-c"));
        sandbox.exp(&format!("diff {name} {name}-b")).exits(0);
        sandbox.exp(&format!("report {name}")).exits(0);
        assert!(sandbox.read(&format!("{name}/report/index.html")).contains("worst case"), "{name}");

        let mut terminal = Terminal::exp(&sandbox, &format!("watch {name}"));
        terminal.shows("finished").press("3").shows("r replay").hides("No picture");
        match name {
            // A search has no steps to show.
            "planners" => _ = terminal.press("/jps\rr").shows("nothing to replay"),
            "quick" | "terrain" => _ = terminal.press("/ea\rr").shows("frame "),
            "variation" => _ = terminal.press("/ea\rr").shows("diversity"),
            "memetic" | "natural" => _ = terminal.press("/memetic\rr").shows("frame "),
            _ => {
                _ = terminal
                    .press("r")
                    .until("a replay that plays", |screen| frame_shown(&screen.contents()) > Some(1))
            }
        }
    }
}

#[test]
fn every_complete_experiment_in_the_docs_is_valid() {
    let sandbox = initialised();
    let mut checked = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```").filter_map(|block| block.strip_prefix("yaml\n"));
        for block in blocks.filter(|block| block.lines().any(|line| line.starts_with("maps:"))) {
            sandbox.write("experiments/doc.yaml", block);
            check(&sandbox, "experiments/doc.yaml").exits(0);
            checked += 1;
        }
    }
    assert!(checked >= 5);
}

#[test]
fn every_relative_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let pages = pages();
    assert!(pages.iter().any(|page| page.ends_with("docs/guides/dashboard.md")));
    for page in pages {
        let broken = broken_links(&page);
        assert!(broken.is_empty(), "{broken:?} in {}", page.display());
    }
}

#[test]
fn a_link_to_a_missing_file_or_heading_is_found() {
    let sandbox = Sandbox::with("");
    sandbox.write("other.md", "## What's `new`\n```sh\n# comment\n```\n");
    sandbox.write(
        "page.md",
        "# Top\n[a](#top) [b](other.md#whats-new) [c](gone.md) [d](#gone) [e](other.md#comment)",
    );
    assert_eq!(broken_links(&sandbox.path("page.md")), ["gone.md", "#gone", "other.md#comment"]);
}

#[test]
fn init_keeps_what_the_user_has_changed() {
    let sandbox = initialised();
    sandbox.write("experiments/quick.yaml", "mine");
    sandbox.exp("init").exits(0).says("kept");
    assert_eq!(sandbox.read("experiments/quick.yaml"), "mine");
}

/// This also pins the random streams: the same seed must go on giving the same paths.
#[test]
fn the_example_runs_open_differ_in_one_parameter_and_can_be_repeated() {
    let sandbox = Sandbox::with("");
    for example in ["example-a", "example-b"] {
        std::os::unix::fs::symlink(project("results").join(example), sandbox.path(example)).unwrap();
        sandbox.exp(&format!("show {example}")).exits(0);
        sandbox.exp(&format!("run {example}/experiment.yaml --out {example}-again")).exits(0);
        sandbox.exp(&format!("diff {example} {example}-again")).exits(0);
    }

    let diff = sandbox.exp("diff example-a example-b --format json").exits(1).json();
    assert_eq!(diff["setup"].as_array().unwrap().len(), 1);
}

#[test]
fn the_schema_knows_the_planners_parameters_and_completions_know_the_flags() {
    let sandbox = Sandbox::with("");
    assert_eq!(
        sandbox.exp("schema").exits(0).says("mutation_weights.correct").json()["allOf"][0]["then"]["required"]
            [0],
        "maps"
    );
    sandbox.exp("completions zsh").exits(0).says("--fail-on-regression");
}
