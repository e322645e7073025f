//! Choosing some of a library's models.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use shapeseek_index::{Criteria, ShapeSet, Snapshot};

use crate::{Address, Error, Format, Library, Model, Result, paths};

/// Tests that a model must all pass. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// A folder or archive that it must be in: a path inside the library, or one that leads into it.
    pub folder: Option<PathBuf>,
    /// Patterns such as `*bolt*` or `parts/*.step`, in either case, for the end of its location.
    /// It must match one of those without a leading `!`, if there are any, and none of those with.
    pub globs: Vec<String>,
    /// Words that its location must all hold, in either case. A part goes by its whole's.
    pub name: Option<String>,
    /// The formats that it may have. With none, it may have any.
    pub formats: Vec<Format>,
    /// The fewest triangles.
    pub min_triangles: Option<u64>,
    /// The most triangles.
    pub max_triangles: Option<u64>,
    /// The least that [`Model::size`] may be, in millimetres.
    pub min_size: Option<f64>,
    /// The most that [`Model::size`] may be, in millimetres.
    pub max_size: Option<f64>,
}

/// A [`Filter`], ready to use.
pub(crate) struct Sieve<'a> {
    filter: &'a Filter,
    folder: PathBuf,
    included: GlobSet,
    excluded: GlobSet,
    words: Vec<String>,
    /// What a model's pose-free size may be.
    radius: RangeInclusive<f64>,
}

const ANY_RADIUS: RangeInclusive<f64> = 0.0..=f64::INFINITY;

impl<'a> Sieve<'a> {
    pub fn new(
        library: &Library,
        filter: &'a Filter,
        radius: Option<RangeInclusive<f64>>,
    ) -> Result<Self> {
        let globs = filter.globs.iter().map(String::as_str);
        let words = filter.name.iter().flat_map(|name| name.split_whitespace());
        Ok(Self {
            filter,
            folder: filter.folder.as_ref().map(|path| inside(library, path)).unwrap_or_default(),
            included: glob_set(globs.clone().filter(|glob| !glob.starts_with('!')))?,
            excluded: glob_set(globs.filter_map(|glob| glob.strip_prefix('!')))?,
            words: words.map(str::to_lowercase).collect(),
            radius: radius.unwrap_or(ANY_RADIUS),
        })
    }

    pub fn passes_all(&self) -> bool {
        *self.filter == Filter::default() && self.radius == ANY_RADIUS
    }

    pub fn passes(&self, model: &Model) -> bool {
        let formats = &self.filter.formats;
        (formats.is_empty() || formats.contains(&model.format))
            && self.triangles().contains(&model.triangles)
            && self.size().contains(&model.size())
            && self.radius.contains(&f64::from(model.signature.spread() as f32))
            && model.location.file.starts_with(&self.folder)
            && self.passes_name(&model.location)
    }

    fn passes_name(&self, location: &Address) -> bool {
        if self.filter.globs.is_empty() && self.words.is_empty() {
            return true;
        }
        let whole = location.whole().to_string();
        let text = if self.words.is_empty() { String::new() } else { whole.to_lowercase() };
        (self.included.is_empty() || self.included.is_match(&whole))
            && !self.excluded.is_match(&whole)
            && self.words.iter().all(|word| text.contains(word))
    }

    /// The longest run of letters and digits that a location is sure to need.
    fn needed_text(&self) -> &str {
        let mut included = self.filter.globs.iter().filter(|glob| !glob.starts_with('!'));
        let only = included.next().filter(|_| included.next().is_none());
        let texts = only.filter(|glob| !glob.contains(['[', '{'])).into_iter().chain(&self.words);
        let runs = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
        runs.max_by_key(|run| run.len()).unwrap_or_default()
    }

    fn size(&self) -> RangeInclusive<f64> {
        self.filter.min_size.unwrap_or(0.0)..=self.filter.max_size.unwrap_or(f64::INFINITY)
    }

    fn triangles(&self) -> RangeInclusive<u64> {
        self.filter.min_triangles.unwrap_or(0)..=self.filter.max_triangles.unwrap_or(u64::MAX)
    }

    /// Visits each model and part that passes, in no set order.
    pub fn visit(
        &self,
        library: &Library,
        snapshot: &Snapshot,
        mut visit: impl FnMut(Model),
    ) -> Result<()> {
        let criteria = Criteria {
            prefix: paths::to_bytes(&self.folder),
            text: self.needed_text().to_owned(),
            formats: self.filter.formats.iter().map(|format| format.name()).collect(),
            size: self.size(),
            triangles: self.triangles(),
            radius: self.radius.clone(),
        };
        let mut result = Ok(());
        snapshot.visit_listings(&criteria, |listing| match library.model_from(listing) {
            Ok(model) if self.passes(&model) => visit(model),
            Ok(_) => {}
            Err(error) => result = Err(error),
        })?;
        result
    }

    /// The shapes of the models and parts that pass.
    pub fn shapes(&self, library: &Library, snapshot: &Snapshot) -> Result<Arc<ShapeSet>> {
        let key = (snapshot.generation(), self.filter.clone(), self.radius.clone());
        library.shared.passing.get_or_make(key, || {
            let by_globs = Filter { globs: self.filter.globs.clone(), ..Filter::default() };
            if *self.filter == by_globs
                && self.radius == ANY_RADIUS
                && self.needed_text().is_empty()
            {
                // SQLite can rule out none, and paths alone are much quicker to go through.
                return Ok(snapshot.shapes_at(|path, member| {
                    let (file, member) = (paths::from_bytes(path).into(), member.map(Into::into));
                    self.passes_name(&Address { file, member, part: None })
                })?);
            }
            let mut shapes = ShapeSet::new();
            self.visit(library, snapshot, |model| shapes.grow_and_insert(model.shape as usize))?;
            Ok(shapes)
        })
    }
}

/// `folder` as a path inside the library.
fn inside(library: &Library, folder: &Path) -> PathBuf {
    if folder.is_relative() && paths::is_external(&paths::to_bytes(folder)) {
        return folder.to_owned();
    }
    let real = crate::home::real_path(folder);
    let is_inside_already = folder.is_relative() && library.root().join(folder).exists();
    let leading_in = real.strip_prefix(library.root()).ok().filter(|_| !is_inside_already);
    leading_in.unwrap_or(folder).components().filter(|part| *part != Component::CurDir).collect()
}

fn glob_set<'a>(globs: impl Iterator<Item = &'a str>) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        // A pattern may begin at the top, after a folder, or at the top of an archive.
        for start in ["", "*/", "*!"] {
            let built = GlobBuilder::new(&format!("{start}{glob}")).case_insensitive(true).build();
            set.add(built.map_err(|error| Error::Invalid(format!("`{glob}`: {}", error.kind())))?);
        }
    }
    set.build().map_err(|error| Error::Invalid(error.to_string()))
}
