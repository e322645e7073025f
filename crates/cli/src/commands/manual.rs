//! `shapeseek completions` and `shapeseek man`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::CommandFactory;

use super::Outcome;
use crate::Arguments;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(shapeseek completions bash)
  shapeseek completions fish > ~/.config/fish/completions/shapeseek.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  shapeseek man | man -l -
  shapeseek man ~/.local/share/man/man1";

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command into a folder
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct Man {
    /// The folder to write the pages in
    folder: Option<PathBuf>,
}

pub fn completions(Completions { shell }: Completions) -> Result<Outcome> {
    // The generator panics if a write fails, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "shapeseek", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}

pub fn man(Man { folder }: Man) -> Result<Outcome> {
    match folder {
        None => clap_mangen::Man::new(Arguments::command()).render(&mut io::stdout())?,
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
            .with_context(|| folder.display().to_string())?,
    }
    Ok(Outcome::Done)
}
