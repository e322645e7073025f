//! The arguments of `shapeseek duplicates`, and its course.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use shapeseek::Library;
use shapeseek::duplicates::{Options, html_report};

use super::dismissing::Dismissing;
use super::{groups, spare};
use crate::Context;
use crate::commands::Outcome;
use crate::commands::compare::ToleranceOption;
use crate::library::LibraryOptions;
use crate::output::{check_output, save};
use crate::progress::spinner;

const EXAMPLES: &str = "\
Examples:
  shapeseek duplicates ~/models --report copies.html
  shapeseek duplicates ~/models --spare                   Which files can I delete?
  shapeseek duplicates ~/Downloads --against ~/models     Which of these do I have already?
  shapeseek duplicates ~/models --spare -0 | xargs -0r gio trash
  shapeseek duplicates ~/models --dismiss ~/models/left.stl ~/models/right.stl";

/// Find copies, tell what kind each is, and which files can be deleted
///
/// Each model is verified on its geometry against its group's reference, the file to keep.
/// Nothing is deleted or changed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A folder of models, or an archive
    #[arg(value_hint = clap::ValueHint::DirPath)]
    library: PathBuf,
    /// List the files and whole archives that can be deleted, as all that they hold is elsewhere
    #[arg(long)]
    spare: bool,
    /// Give only their paths, each ended by a zero byte, for xargs -0
    #[arg(long, short = '0', requires = "spare")]
    null: bool,
    /// Find only the models that this other library has too
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceOption,
    /// Find true copies only, leaving out scaled, mirrored and variant models and plates
    #[arg(long)]
    copies_only: bool,
    /// Write one self-contained page with pictures
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: LibraryOptions,
    /// The folder to keep the index of OTHER in [default: one in your data folder]
    #[arg(long, value_name = "PATH", requires = "against", help_heading = "Index")]
    against_index: Option<PathBuf>,
    #[command(flatten)]
    dismissing: Dismissing,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    if arguments.dismissing.is_asked_for() {
        let library = Library::open(&arguments.library, &arguments.options.options())?;
        return arguments.dismissing.run(&library, context).map(|()| Outcome::Done);
    }
    arguments.report.iter().try_for_each(|path| check_output(path, "html"))?;
    let (library, opened) = arguments.options.open(&arguments.library, context)?;
    let (mut against, mut is_all_read) = (None, opened == Outcome::Done);
    if let Some(folder) = &arguments.against {
        let options =
            LibraryOptions { index: arguments.against_index.clone(), ..arguments.options.clone() };
        let (other, opened) = options.open(folder, context)?;
        against = Some(other);
        is_all_read &= opened == Outcome::Done;
    }

    let options = Options {
        tolerance: arguments.tolerance.get(),
        against: against.as_ref(),
        relatives: !arguments.copies_only && !arguments.spare,
        ..Options::default()
    };
    let bar = context.progress("Verifying", 0);
    let found = library.duplicates(&options, |done, total| {
        bar.set_length(total);
        bar.set_position(done);
        ControlFlow::Continue(())
    })?;
    drop(bar);
    found.unread.iter().for_each(|cause| context.warn(format_args!("could not verify {cause}")));

    if let Some(path) = &arguments.report {
        let _drawing = spinner(context, "Drawing the report");
        save(path, html_report(&found, &library, against.as_ref()))?;
    }
    if arguments.spare {
        spare::print(&found, arguments.null, context)?;
    } else {
        groups::print(&found, context)?;
    }
    Ok(if is_all_read && found.unread.is_empty() { Outcome::Done } else { Outcome::SomeUnread })
}
