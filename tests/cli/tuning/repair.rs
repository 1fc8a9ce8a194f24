//! `exp resume` on a tuning that had errors, or whose files were deleted or edited.

use std::fs;

use super::{TUNED, assert_same_tuning, tuned, with_program};
use crate::sandbox::{Said, Sandbox, wait_until};

/// A sandbox with a tuning in `clean`, and a program that has errors on some cases while `$FLAKY` is set.
fn with_flaky_program() -> Sandbox {
    let sandbox = with_program("x");
    let error = r#"if [ "$FLAKY" ] && [ $((seed % 5 == 0 && x < 22)) = 1 ]; then echo '{"error": "no licence"}'; continue; fi"#;
    sandbox.edit("planner.sh", |script| script.replace("\n  echo \"{", &format!("\n  {error}\n  echo \"{{")));
    sandbox.exp("tune e.yaml --budget 200 --out clean --allow-commands").exits(0);
    sandbox
}

const FLAKY_TUNING: &str = "tune e.yaml --budget 200 --out r --allow-commands";
const RETRY: &str = "resume r --retry-errors --allow-commands";

#[test]
fn retrying_errors_gives_the_tuning_that_never_had_them() {
    let sandbox = with_flaky_program();
    Said::by(sandbox.command(FLAKY_TUNING).env("FLAKY", "1")).says("no licence").says("--retry-errors");
    assert_ne!(sandbox.read("r/candidates.csv"), sandbox.read("clean/candidates.csv"));

    // A retry that meets the same errors, and is killed, leaves journals with trials of discarded candidates.
    let retry = crate::sandbox::Process(
        sandbox
            .command(&format!("{RETRY} --jobs 1"))
            .env("FLAKY", "1")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    wait_until("the race goes on", || sandbox.journalled("r") > 40);
    retry.kill();

    sandbox.exp(RETRY).exits(0);
    assert_same_tuning(&sandbox, "clean", "r");
}

#[test]
fn an_edited_race_is_warned_of_and_nothing_is_built_on_it() {
    let sandbox = with_flaky_program();
    Said::by(sandbox.command(FLAKY_TUNING).env("FLAKY", "1"));
    assert!(!sandbox.exp("show r").err.contains("edited"));
    sandbox.edit("r/race.json", |race| race.replacen("\"failed\": 0", "\"failed\": 1", 1));

    fs::remove_dir_all(sandbox.path("r/confirm")).unwrap();
    for command in
        ["resume r --allow-commands", "show r", "show r --format json", "show r --best", "report r"]
    {
        sandbox.exp(command).says("race.json has been edited");
    }
    assert!(sandbox.read("r/report/index.html").contains("race.json has been edited"));
    sandbox.exp(RETRY).exits(2).says("restore the original");
    sandbox.exp("tune e.yaml --budget 300 --reuse r --allow-commands").exits(2).says("restore the original");
}

#[test]
fn resume_rebuilds_what_was_deleted() {
    let (sandbox, _) = tuned(TUNED, "--cases 10 --budget 60");
    sandbox.shell("cp -r r whole").exits(0);
    for name in
        ["best.yaml", "confirm", "undone", "confirm r/undone r/changes.csv r/candidates.csv r/best.yaml"]
    {
        sandbox.shell(&format!("rm -r r/{name}")).exits(0);
        if name != "best.yaml" {
            sandbox.exp("show r").exits(3).says("folder is missing");
        }
        sandbox.exp("resume r").exits(0);
        assert_same_tuning(&sandbox, "whole", "r");
    }
}
