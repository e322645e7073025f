//! Opening a folder of labelled models, and showing the work on it.

use std::convert::Infallible;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use shapeseek::bulk::Describer;
use shapeseek::{Address, Options};
use shapeseek_eval::{ClassFile, Collection, Error, Models, Observer, OutsideMatrix, Sets};
use shapeseek_formats::Reader;

use crate::Context;
use crate::commands::Outcome;
use crate::output::count;

/// How many of the ids that have no file are named.
const NAMED: usize = 10;

/// Which models are scored, and under which classes.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Models")]
pub struct LabelledOptions {
    /// Take classes from this file, where id 12 is m12.* or 12.* [default: top-level sub-folders]
    #[arg(long, value_name = "FILE.cla")]
    pub classes: Option<PathBuf>,
    /// Take as queries only the models in sub-folders of this name, at any depth
    #[arg(long, value_name = "NAME", requires = "folder")]
    queries: Option<String>,
    /// Rank the models in sub-folders of this name [default: the queries rank one another]
    #[arg(long, value_name = "NAME", requires = "folder")]
    gallery: Option<String>,
    /// Turn every model at random first
    #[arg(long, value_name = "SEED")]
    turn: Option<u64>,
    /// Follow links and references that lead out of the folder
    #[arg(long)]
    follow_links: bool,
    // Scoring takes whole models and uses no index. These are accepted so that a script can pass
    // the same options to every command.
    #[arg(long = "no-parts", hide = true)]
    _no_parts: bool,
    #[arg(long = "index", hide = true)]
    _index: Option<PathBuf>,
}

/// `NAME=FILE`, or a file named by its stem.
#[derive(Clone)]
pub struct NamedPath {
    pub name: String,
    pub path: PathBuf,
}

impl FromStr for NamedPath {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let whole = Path::new(text);
        Ok(match text.split_once('=').filter(|_| !whole.exists()) {
            Some((name, path)) => Self { name: name.into(), path: path.into() },
            None => Self {
                name: whole.file_stem().unwrap_or_default().to_string_lossy().into(),
                path: whole.into(),
            },
        })
    }
}

/// A labelled folder, and the count of its files that could not be read.
pub struct Labelled<'a> {
    /// With the models that a class file lists and no file holds.
    pub collection: Collection,
    reader: Reader,
    turn: Option<u64>,
    context: &'a Context,
    bar: ProgressBar,
    unread: AtomicU64,
}

impl<'a> Labelled<'a> {
    /// Lists and labels the models in `folder`. Without one, there are only the class file's ids.
    pub fn open(
        folder: Option<&Path>,
        options: &LabelledOptions,
        context: &'a Context,
    ) -> Result<Self> {
        let classes = options.classes.as_ref().map(ClassFile::read).transpose()?;
        let follow_links = options.follow_links;
        let describer = Describer::new(&Options { follow_links, ..Options::default() });
        let (files, skipped) =
            folder.map(|it| describer.models_in(it)).transpose()?.unwrap_or_default();
        skipped.iter().for_each(|file| context.warn(format_args!("skipped {file}")));

        let root = folder.unwrap_or(Path::new(""));
        let sets = Sets { queries: options.queries.clone(), gallery: options.gallery.clone() };
        let collection = match &classes {
            Some(classes) => Collection::by_class_file(root, &files, classes, &sets),
            None => Collection::by_folder(root, &files, &sets),
        };
        if folder.is_some() {
            ensure!(!files.is_empty(), "{}: no models", root.display());
            tell_of_gaps(&collection, &files, options, context)?;
        }
        if let Some(namesakes @ [[taken, other], ..]) =
            classes.map(|_| collection.namesakes(&files)).as_deref()
        {
            let how_many = count(namesakes.len() as u64, "file");
            context.warn(format_args!(
                "left out {how_many} whose id another file has, such as {other} for {taken}"
            ));
        }
        Ok(Self {
            collection,
            reader: Reader {
                root: folder.map(Path::to_owned),
                follow_outside: follow_links,
                ..Reader::default()
            },
            turn: options.turn,
            context,
            bar: context.progress("", 0),
            unread: AtomicU64::new(
                skipped.iter().filter(|file| !file.is_unsupported).count() as u64
            ),
        })
    }

    /// Reads other programs' matrices, and leaves out the models that any of them lacks.
    pub fn read_outside(&mut self, files: &[NamedPath]) -> Result<Vec<(String, OutsideMatrix)>> {
        let read = |file: &NamedPath| {
            Ok((file.name.clone(), OutsideMatrix::read(&file.path, &self.collection)?))
        };
        let matrices = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        for (name, matrix) in &matrices {
            let before = self.collection.present().members().count();
            self.collection.retain(|member| matrix.covers(member));
            let lost = before - self.collection.present().members().count();
            if lost > 0 {
                self.context.warn(format_args!(
                    "left out {} that {name} lacks",
                    count(lost as u64, "model")
                ));
            }
        }
        Ok(matrices)
    }

    pub fn models(&self) -> Result<Models<'_>> {
        match Models::new(&self.collection, self.reader.clone(), self) {
            Err(error @ Error::OneClass(_)) => {
                bail!("{error}: give --classes, or a sub-folder for each class")
            }
            models => Ok(models?.turned(self.turn)),
        }
    }

    /// Clears the progress bar.
    pub fn finish(self) -> Outcome {
        Outcome::with_unread(self.unread.into_inner())
    }
}

impl Observer for Labelled<'_> {
    fn begin(&self, doing: &str, steps: usize) {
        self.bar.reset();
        self.bar.set_length(steps as u64);
        self.bar.set_message(doing.to_owned());
    }

    fn step(&self) {
        self.bar.inc(1);
    }

    fn skipped(&self, why: &dyn Display) {
        self.unread.fetch_add(1, Relaxed);
        self.bar.suspend(|| self.context.warn(format_args!("skipped {why}")));
    }
}

/// Tells of listed models that have no file, and of files that have no class.
fn tell_of_gaps(
    collection: &Collection,
    files: &[Address],
    options: &LabelledOptions,
    context: &Context,
) -> Result<()> {
    for (set, members) in
        [(&options.queries, &collection.queries[..]), (&options.gallery, collection.ranked())]
    {
        if let (Some(name), []) = (set, members) {
            bail!("no labelled model is in a sub-folder named {name}");
        }
    }
    let absent: Vec<_> =
        collection.members().filter(|m| m.address.is_none()).map(|m| &*m.id).collect();
    let present = collection.members().count() - absent.len();
    match &options.classes {
        Some(classes) if present == 0 => {
            bail!("{}: none of its models is in the folder", classes.display())
        }
        None if present == 0 => {
            bail!("no model has a class: give --classes, or a sub-folder for each class")
        }
        Some(_) if !absent.is_empty() => {
            let (named, more) =
                if absent.len() > NAMED { (&absent[..NAMED], ", …") } else { (&absent[..], "") };
            let how_many = count(absent.len() as u64, "listed model");
            context.note(format_args!("No file for {how_many}: {}{more}", named.join(", ")));
        }
        None if present < files.len() && options.queries.is_none() => {
            let loose = count((files.len() - present) as u64, "model");
            context.note(format_args!("Left out {loose} in no class's sub-folder"));
        }
        _ => {}
    }
    Ok(())
}
