//! The command line.

mod check;
mod logging;
mod serve;

use crate::bots;
use crate::config::Options;
use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// A room server for real-time games. With no command, it serves.
#[derive(Parser)]
#[command(name = "madang", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve players
    Serve(Box<Options>),
    /// Read the config and data files, say what was understood, and exit 1 on a fault
    Check(Box<Options>),
    /// Put load on a server, and check and time what it sends
    Bots(bots::Options),
}

/// Runs the `madang` program on this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(Box::new(cli.serve))) {
        Command::Serve(options) => serve::run(*options),
        Command::Check(options) => check::run(*options),
        Command::Bots(options) => bots::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
