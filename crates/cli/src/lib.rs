//! The shapeseek command, as a function that the binary and the Python package both call.

mod commands;
mod context;
mod library;
mod output;
mod progress;

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;

use clap::Parser;

use commands::{Command, Outcome};
use context::Context;
use output::Format;

const EXAMPLES: &str = "\
Examples:
  shapeseek search chair.stl my-models/     Find the models most like chair.stl
  shapeseek duplicates my-models/           Find copies, whatever their name or format
  shapeseek duplicates my-models/ --spare   List the files and archives that can be deleted
  shapeseek compare old.step new.stl        Tell how two models differ
  shapeseek serve my-models/                Browse and search in a web browser

Exit status: 0 done; 1 done, but some files could not be read; 2 nothing could be done.";

/// Searches 3D models by shape, whatever their name, format, pose or meshing.
#[derive(Parser)]
#[command(name = "shapeseek", bin_name = "shapeseek", version, after_help = EXAMPLES)]
#[command(max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print results: json is one object a line, and csv is safe to open in a spreadsheet
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "General")]
    format: Format,
    /// How many threads to work on [default: one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<NonZeroUsize>,
    /// Show no progress or notes, only results, warnings and errors
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

/// Runs the command line `args`, whose first item is the program's name, and gives its exit status.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { Outcome::Failed } else { Outcome::Done } as u8;
        }
    };
    if let Some(threads) = arguments.threads {
        // This fails only where a host program has started the pool already, and that pool will do.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
    }
    let context = Context { format: arguments.format, quiet: arguments.quiet };
    let outcome = arguments.command.run(&context).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Outcome::Done;
        }
        context.error(format_args!("{error:#}"));
        Outcome::Failed
    });
    outcome as u8
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn arguments_do_not_clash() {
        super::Arguments::command().debug_assert();
    }
}
