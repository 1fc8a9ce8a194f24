//! The command line: from arguments to the layers below, and from their answers to an exit status.

mod args;
mod detached;
mod exit;
mod experiments;
#[cfg(fuzzing)]
pub mod fuzz;
mod interrupt;
mod maps;
mod output;
mod plain;
mod progress;
mod query_flags;
mod reading;
mod running;
mod show;
mod slurm;
mod stop;
mod tuning;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use args::Command;
use clap::{CommandFactory, Parser};
use exit::Exit;
use output::{print, say};

use crate::kinds::{self, OwnPlanner};

/// The whole of the `exp` program.
pub fn main() -> ExitCode {
    main_with([])
}

/// Runs the whole of the `exp` program, which knows `own_planners` besides its own. Call it first thing in
/// `main`: to detach a run or to submit one to Slurm, the program starts itself again.
pub fn main_with(own_planners: impl IntoIterator<Item = OwnPlanner>) -> ExitCode {
    let exit =
        kinds::register(own_planners).and_then(|()| dispatch(Command::parse())).unwrap_or_else(|error| {
            output::complain(&error);
            Exit::BadInput
        });
    crate::programs::end_all_programs();
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    // With this caught, a limit on file size is an error that can be explained, like a full disk.
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    match command {
        Command::Run(args) => running::run(&args),
        Command::Tune { run, budget } => running::tune(&run, budget),
        Command::Resume(args) => running::resume(&args),
        Command::Stop { dir } => stop::stop(&dir),
        Command::Submit(args) => slurm::submit(&args),
        Command::Check(source) => experiments::check(&source),
        Command::Init { dir } => experiments::init(&dir),
        Command::Watch { dir: Some(a), b: Some(b), display, .. } => watch::watch_diff([&a, &b], display),
        Command::Watch { dir, objective, display, .. } => watch::watch(dir, &objective, display),
        Command::Show(args) => show::show(&args),
        Command::Diff(args) => reading::diff(&args),
        Command::Report(args) => reading::report(&args),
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
