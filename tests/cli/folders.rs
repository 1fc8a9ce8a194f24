//! Result folders that come from someone else, have been edited, or lie on a shared file system.

use crate::sandbox::{SMALL, Sandbox, rows, wait_until};
use crate::terminal::Terminal;

/// `whole` is finished, and `half` has half of its trials in a journal.
fn two_states() -> Sandbox {
    let sandbox = Sandbox::with(SMALL);
    sandbox.exp("run e.yaml --out whole").exits(0);
    sandbox.exp("run e.yaml --out half --shard 1/2").exits(0);
    sandbox
}

/// Leaves `d` as a copy of `folder` after `change`.
fn changed(sandbox: &Sandbox, folder: &str, change: &str) {
    sandbox.shell(&format!("rm -rf d && cp -r {folder} d && cd d && {change}")).exits(0);
}

#[test]
fn no_command_follows_a_link_or_opens_a_pipe_inside_a_folder() {
    let sandbox = two_states();
    sandbox.write("outside/trials.csv", "mine");
    let traps = [
        ("half", "ln -s ../outside timing", "d/timing is a symbolic link"),
        ("half", "rm -r live && ln -s ../outside live", "d/live is a symbolic link"),
        ("half", "ln -s /dev/zero live/a.journal", "a.journal is a symbolic link"),
        ("half", "mkfifo live/a.heartbeat", "a.heartbeat is not a plain file"),
        ("half", "mkdir timing && ln -s ../../outside timing/slurm", "slurm is a symbolic link"),
        ("half", "rm manifest.json && mkfifo manifest.json", "manifest.json is not a plain file"),
        ("whole", "rm paths.csv && mkfifo paths.csv", "paths.csv is not a plain file"),
        ("whole", "ln -sf ../../keep-80.map maps/keep-80.map", "keep-80.map is a symbolic link"),
        ("whole", "ln -sf ../outside/trials.csv summary.csv", "summary.csv is a symbolic link"),
    ];
    let commands = [
        "resume d",
        "show d",
        "watch d",
        "report d",
        "diff whole d",
        "stop d",
        "run d/experiment.yaml",
        "run e.yaml --out d --shard 2/2",
    ];
    for (folder, trap, message) in traps {
        changed(&sandbox, folder, trap);
        commands.iter().for_each(|command| _ = sandbox.exp(command).exits(2).says(message));
    }
    assert_eq!(sandbox.shell("ls outside; cat outside/*").out, "trials.csv\nmine");

    sandbox.shell("ln -s half link && ln -s ../outside half/my-notes").exits(0);
    sandbox.exp("resume link").exits(0);
}

#[test]
fn a_journal_is_read_with_any_line_ends_and_its_damaged_lines_are_counted() {
    let sandbox = two_states();
    changed(&sandbox, "half", r"sed -i 's/$/\r/' live/*.journal");
    sandbox.exp("resume d").exits(0).says("Running 108 trials");
    sandbox.assert_same("whole", "d");

    changed(&sandbox, "half", "sed -i '2,4s/$/1/' live/*.journal");
    sandbox.exp("show d").exits(3).says("3 of the lines in d/live/").says("do not match their checksums");
    sandbox.exp("resume d").exits(0).says("3 of the lines").says("Running 111 trials");
    sandbox.assert_same("whole", "d");
}

#[test]
fn an_edit_is_warned_of_by_every_reader_and_changed_line_ends_are_none() {
    let sandbox = two_states();
    changed(&sandbox, "whole", r"find . -type f | xargs sed -i 's/$/\r/'");
    assert_eq!(sandbox.exp("show d").exits(0).err, "");

    for (file, edit) in [
        ("trials.csv", "2s/,ok,/,ok,1/"),
        ("experiment.yaml", "s/seed: 0/seed: 1/"),
        ("timing/trials.csv", "2s/$/0/"),
    ] {
        changed(&sandbox, "whole", &format!("sed -i '{edit}' {file} && rm summary.csv"));
        let warning = format!("d/{file} has been edited");
        for command in ["resume d", "show d", "report d", "diff whole d"] {
            sandbox.exp(command).says(&warning);
        }
        Terminal::exp(&sandbox, "watch d").shows(&warning);
    }
}

#[test]
fn a_deleted_file_costs_only_what_it_held() {
    let sandbox = two_states();
    let figures =
        |folder: &str| sandbox.exp(&format!("show {folder} --format csv --metric line_length")).exits(0).out;
    for loss in [
        "summary.csv variants.csv variation.csv timing/summary.csv",
        "timing summary.csv",
        "timing/run.json",
        "paths.csv",
    ] {
        changed(&sandbox, "whole", &format!("rm -r {loss}"));
        assert_eq!(figures("d"), figures("whole"));
        sandbox.exp("diff whole d").exits(0);
        Terminal::exp(&sandbox, "watch d")
            .shows("grid length")
            .press("234")
            .shows("population")
            .press("q")
            .exits(0);
        sandbox.exp("resume d").exits(0);
        if loss != "paths.csv" {
            sandbox.assert_same("whole", "d");
        }
        sandbox.exp("report d").exits(0);
    }

    changed(&sandbox, "whole", "rm -r timing");
    let times = rows(&sandbox.exp("show d --format csv --metric time").says("there are no times").out);
    assert!(times.iter().all(|row| row["verdict"] == "unknown" && row["mean"].is_empty()));
    sandbox.exp("diff whole d --fail-on-regression 5 --with-time").exits(2).says("time cannot be checked");
}

#[test]
fn leftovers_neither_unfinish_a_run_nor_stay() {
    let sandbox = two_states();
    changed(&sandbox, "whole", "mkdir live timing/.exp-tmp-1 && touch .exp-tmpA timing/.exp-tmp-1/a.journal");
    sandbox.exp("show d").exits(0);
    sandbox.exp("resume d").exits(0).says("finished already");
    assert_eq!(sandbox.shell("find d -name '.exp*' -o -name live").out, "");

    // What NFS makes of a file that is removed while it is open, and will not let go.
    changed(&sandbox, "whole", "mkdir live && touch live/.nfs0001");
    sandbox.exp("show d").exits(0);
}

#[test]
fn readers_survive_a_run_that_finishes_or_starts_again_under_them() {
    let sandbox = Sandbox::with(
        &SMALL
            .replace("repeats: 2", "repeats: 6")
            .replace("ea: {", "broken: {use: command, command: ['false']}\n  ea: {"),
    );
    for round in 0..6 {
        let folder = format!("r{round}");
        sandbox.exp(&format!("run e.yaml --out {folder} --shard 1/2 --allow-commands")).exits(3);
        let resume = format!("\"$EXP\" resume {folder} --retry-errors --allow-commands -j 1");
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| sandbox.shell(&format!("{resume}; {resume}")).exits(3));
            while !writer.is_finished() {
                sandbox.exp(&format!("show {folder}")).exits(3);
                let gate = sandbox.exp(&format!("diff {folder} {folder} --fail-on-regression 0"));
                let code = if gate.out.contains("No verdict") { 3 } else { 0 };
                gate.exits(code);
            }
        });
    }
}

#[test]
fn a_large_run_is_shown_from_its_kept_findings_unless_a_table_has_been_edited() {
    let sandbox = Sandbox::with(
        "{cases: 50000, timings: 1, maps: [{generate: {style: random, size: 8}}], contenders: greedy}",
    );
    sandbox.exp("run e.yaml --out r").exits(0);
    let kept = sandbox.exp("show r --format json").exits(0).out;
    Terminal::exp(&sandbox, "watch r").shows("50,000 cases").shows("case 49999");

    changed(&sandbox, "r", "rm timing/findings.json");
    assert_eq!(sandbox.exp("show d --format json").exits(0).out, kept);

    changed(&sandbox, "r", "sed -i 3s/,ok,/,collides,/ trials.csv");
    assert_eq!(sandbox.exp("show d --format json").says("has been edited").json()["summary"][0]["failed"], 1);
}

/// bindfs keeps a file that is removed while open under a hidden name, as NFS does.
#[test]
#[ignore = "needs bindfs and FUSE"]
fn a_run_finishes_on_a_shared_file_system_even_with_a_journal_held_open() {
    struct Mount<'a>(&'a Sandbox);
    impl Drop for Mount<'_> {
        fn drop(&mut self) {
            self.0.shell("fusermount -uz shared");
        }
    }

    let sandbox = two_states();
    sandbox.shell("mkdir disk shared && bindfs \"$PWD/disk\" \"$PWD/shared\"").exits(0);
    let _mount = Mount(&sandbox);
    sandbox.exp("run e.yaml --out shared/r").exits(0);
    sandbox.assert_same("whole", "shared/r");
    assert_eq!(sandbox.shell("find disk -name '.*'").out, "");

    sandbox.exp("run e.yaml --out shared/held --shard 1/2").exits(0);
    let viewer = std::fs::File::open(&sandbox.live_files("shared/held", "journal")[0]).unwrap();
    sandbox.exp("resume shared/held").exits(0);
    sandbox.assert_same("whole", "shared/held");
    drop(viewer);
    wait_until("the last leftover has gone", || {
        sandbox.exp("resume shared/held").exits(0);
        sandbox.shell("find disk -name '.*'").out.is_empty()
    });
}
