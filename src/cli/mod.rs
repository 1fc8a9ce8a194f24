//! The command line. It parses the arguments, calls the layers below, and turns their results into output and an
//! exit status.

mod args;
mod check;
mod detached;
mod diff;
mod exit;
mod foreground;
#[cfg(fuzzing)]
pub mod fuzz;
mod init;
mod interrupt;
mod launch;
mod list;
mod load;
mod map_summary;
mod maps;
mod open;
mod output;
mod picture;
mod progress;
mod query_flags;
mod report;
mod run;
mod show;
mod side_by_side;
mod slurm;
mod stop;
mod summary;
mod try_trial;
mod viewer;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use args::Command;
use clap::{CommandFactory, Parser};
use exit::Exit;
use output::print;

use crate::kinds::{self, OwnPlanner};

/// Runs the `exp` program with its built-in planners.
pub fn main() -> ExitCode {
    main_with([])
}

/// Runs the `exp` program with `own_planners` added to the built-in planners.
///
/// Call this first in `main`, because the program starts itself again to detach a run, to submit one to Slurm, or to
/// measure a user's program.
pub fn main_with(own_planners: impl IntoIterator<Item = OwnPlanner>) -> ExitCode {
    if let Some(exit) = crate::programs::serve_if_launcher() {
        return exit;
    }
    let exit =
        kinds::register(own_planners).and_then(|()| dispatch(Command::parse())).unwrap_or_else(|error| {
            output::log_error(&error);
            Exit::BadInput
        });
    crate::programs::end_all_programs();
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    // SIGXFSZ would kill exp when a file reaches the size limit. With a handler, the write fails with an error that
    // exp can report, as it does for a full disk.
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    match command {
        Command::Run(args) => run::run(&args),
        Command::Tune { run, budget } => run::tune(&run, budget),
        Command::Try(args) => try_trial::try_trial(&args),
        Command::Resume(args) => run::resume(&args),
        Command::Stop { dir } => stop::stop(&dir),
        Command::Submit(args) => slurm::submit(&args),
        Command::Check(args) => check::check(&args),
        Command::Init { dir } => init::init(&dir),
        Command::Watch { dir: Some(a), b: Some(b), display, .. } => watch::watch_diff([&a, &b], display),
        Command::Watch { dir, objective, display, .. } => watch::watch(dir, &objective, display),
        Command::List(args) => list::list(&args),
        Command::Show(args) if args.others.is_empty() => show::show(&args),
        Command::Show(args) => side_by_side::show(&args),
        Command::Diff(args) => diff::diff(&args),
        Command::Report(args) => report::report(&args),
        Command::Maps(command) => maps::dispatch(command).map(|()| Exit::Done),
        Command::Schema => print(&format!("{:#}\n", crate::experiment::schema())).map(|()| Exit::Done),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "exp", &mut script);
            print(&String::from_utf8(script)?).map(|()| Exit::Done)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_an_example() {
        let mut commands = vec![Command::command()];
        commands[0].clone().debug_assert();
        while let Some(command) = commands.pop() {
            let example = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(example.starts_with("Example:") && example.contains(command.get_name()), "{command}");
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
