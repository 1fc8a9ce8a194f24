//! `exp submit`, against stand-ins for Slurm's commands. `scripts/slurm-test.sh` uses the real ones.

use crate::sandbox::{SMALL, Said, Sandbox};

/// Jobs are numbered from 40, and are in the queue for as long as their scripts are in `jobs/`.
fn with_slurm() -> Sandbox {
    let sandbox = Sandbox::with(SMALL);
    let commands = [
        (
            "sbatch",
            r#"[ $1 = --version -o -n "$SBATCH_WAIT" ] && exit; n=4$(ls jobs | wc -l); cat > jobs/$n; echo "$n;far"; echo Welcome"#,
        ),
        ("squeue", r#"[ "$SQUEUE_PARTITION$SQUEUE_STATES" ] || ls jobs"#),
        ("scancel", r#"for n; do :; done; [ "$SCANCEL_PARTITION" ] || rm jobs/$n"#),
    ];
    for (name, script) in commands {
        sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\necho {name} \"$@\" >> calls\n{script}\n"));
    }
    sandbox.shell("mkdir jobs; chmod +x bin/*").exits(0);
    sandbox
}

fn exp(sandbox: &Sandbox, arguments: &str) -> Said {
    sandbox.shell(&format!("SBATCH_WAIT=1 PATH=$PWD/bin:$PATH \"$EXP\" {arguments}"))
}

#[test]
fn submit_hands_sbatch_scripts_that_make_the_folder() {
    let sandbox = with_slurm();
    sandbox.exp("run e.yaml --out whole").exits(0);
    Said::by(sandbox.command("submit e.yaml --shards 2").env("PATH", "/nowhere"))
        .exits(2)
        .says("cannot run sbatch");

    let folder = "it's $(touch oops) %a";
    let submit = format!(
        "submit e.yaml --shards 2 --at-once 1 --out {} -- --time=5",
        shlex::try_quote(folder).unwrap()
    );
    exp(&sandbox, &submit).exits(0).says("job array 40");
    let calls = sandbox.read("calls");
    assert!(
        calls.contains("--time=5 --array=1-2%1\n") && calls.contains("--time=5 --dependency=afterany:40\n"),
        "{calls}"
    );

    // The second task never runs, as if it had been cancelled.
    sandbox.shell("SLURM_ARRAY_TASK_ID=1 sh jobs/40 && sh jobs/41").exits(0);
    sandbox.assert_same("whole", folder);
    assert!(!sandbox.path("oops").exists());
}

#[test]
fn a_run_is_queued_for_as_long_as_slurm_has_its_jobs() {
    let sandbox = with_slurm();
    exp(&sandbox, "submit e.yaml --shards 2 --out r").exits(0);
    sandbox.shell("SLURM_ARRAY_TASK_ID=1 sh jobs/40").exits(0);
    let shown = exp(&sandbox, "show r").exits(3).says("queued in Slurm as the jobs 40 and 41, at 108 of");
    assert!(!shown.out.contains("exp resume"));
    crate::terminal::Terminal::run(&sandbox, "PATH=$PWD/bin:$PATH exec \"$EXP\" watch r")
        .shows("queued")
        .shows("40 and 41");
    Said::by(sandbox.command("show r").env("PATH", "/nowhere")).exits(3).says("queued");

    sandbox.shell("rm jobs/*").exits(0);
    exp(&sandbox, "show r").exits(3).says("interrupted").says("exp resume r");
}

#[test]
fn stop_cancels_the_last_job_first_on_its_own_cluster_and_never_for_a_copy() {
    let sandbox = with_slurm();
    exp(&sandbox, "submit e.yaml --shards 2 --out r -- -M near,far").exits(0);
    assert!(sandbox.read("calls").contains("-M near,far --clusters=far --dependency=afterany:40"));

    sandbox.shell("cp -r r copy").exits(0);
    exp(&sandbox, "stop copy").exits(0).says("not running");
    Said::by(sandbox.command("stop r").env("PATH", "/nowhere"))
        .exits(2)
        .says("cannot cancel the Slurm jobs 40 and 41");
    assert!(!sandbox.read("calls").contains("scancel"));

    exp(&sandbox, "stop r").exits(0).says("Cancelled the Slurm jobs 40 and 41");
    let calls = sandbox.read("calls");
    let cancels: Vec<_> = calls.lines().filter(|call| call.starts_with("scancel")).collect();
    assert_eq!(cancels, ["scancel --clusters=far 41", "scancel --clusters=far 40"]);
    exp(&sandbox, "show r").exits(3).says("interrupted");
}

#[test]
fn the_users_own_slurm_filters_hide_no_job() {
    let sandbox = with_slurm();
    exp(&sandbox, "submit e.yaml --shards 2 --out r").exits(0);
    let filtered = |arguments: &str| {
        let filters = "SQUEUE_PARTITION=gpu SQUEUE_STATES=R SCANCEL_PARTITION=gpu";
        sandbox.shell(&format!("{filters} PATH=$PWD/bin:$PATH \"$EXP\" {arguments}"))
    };
    filtered("show r").exits(3).says("queued in Slurm");
    filtered("stop r").exits(0).says("Cancelled");
    assert!(!sandbox.path("jobs/40").exists() && !sandbox.path("jobs/41").exists());
}

#[test]
fn options_that_would_hide_a_job_number_or_block_are_refused_by_name_before_anything_is_made() {
    let sandbox = with_slurm();
    for (option, name) in [("-Q", "--quiet"), ("--wait", "--wait"), ("--array=1-9", "--at-once")] {
        exp(&sandbox, &format!("submit e.yaml --shards 2 --out r -- {option}")).exits(2).says(name);
    }
    assert!(!sandbox.path("r").exists() && !sandbox.path("calls").exists());
}
