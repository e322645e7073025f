//! The files that a model refers to.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Reader;
use crate::address::path_from_bytes;
use crate::archive::Shelf;
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::names::{escape, folded, unescape};

/// Where a model lies, and so where its references are looked up.
pub(crate) enum Home {
    /// Bytes that came alone.
    Nowhere,
    Disk(PathBuf),
    /// An archive, and the model's printed name in it.
    Archive(Arc<Shelf>, String),
}

type Fetched = Result<Arc<Bytes>>;

/// Fetches each of a model's references once, so that what is hashed is what is read.
pub(crate) struct Siblings {
    pub reader: Reader,
    home: Home,
    fetched: Mutex<BTreeMap<Vec<u8>, Fetched>>,
}

impl Siblings {
    pub fn new(reader: &Reader, home: Home) -> Self {
        Self { reader: reader.clone(), home, fetched: Mutex::default() }
    }

    /// The file at `reference`, a path from the model's folder.
    pub fn fetch(&self, reference: &[u8]) -> Fetched {
        let mut fetched = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        let fetch = || self.read(&with_slashes(reference));
        fetched.entry(reference.to_owned()).or_insert_with(fetch).clone()
    }

    /// Adds all that has been fetched to `hasher`, and returns where it was sought on disk.
    pub fn cover(&self, hasher: &mut blake3::Hasher) -> Vec<PathBuf> {
        let fetched = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        for bytes in fetched.values() {
            hasher.update(bytes.as_ref().map_or([0; 32], |b| blake3::hash(b).into()).as_slice());
        }
        let Home::Disk(model) = &self.home else { return Vec::new() };
        let references = fetched.keys().filter(|reference| !is_url(reference));
        let mut paths: Vec<_> = references.map(|r| path_beside(model, &with_slashes(r))).collect();
        paths.retain(|path| self.may_reach(model, path));
        paths
    }

    fn read(&self, reference: &[u8]) -> Fetched {
        let shown = escape(&reference[..reference.len().min(200)]);
        let lacking = |why: &str| Cause::Lacking(format!("it refers to `{shown}`, {why}"));
        if is_url(reference) {
            return Err(Cause::Unsupported(format!(
                "it refers to `{shown}`, and URLs are not followed"
            )));
        }
        let outcome = match &self.home {
            Home::Nowhere => return Err(lacking("which did not come with it: zip them together")),
            Home::Disk(model) => {
                let path = path_beside(model, reference);
                if !self.may_reach(model, &path) {
                    return Err(lacking("which is outside the library, and is not followed"));
                }
                self.reader.read_regular_file(&path).map(Arc::new)
            }
            Home::Archive(shelf, model) => {
                let outside = || lacking("which is outside the archive, and is not followed");
                let found = shelf.fetch(&member_beside(model, reference).ok_or_else(outside)?);
                found.and_then(|bytes| bytes.ok_or_else(|| lacking("which is missing")))
            }
        };
        outcome.map_err(|cause| match cause {
            Cause::Io { kind: std::io::ErrorKind::NotFound, .. } | Cause::NoSuchModel(_) => {
                lacking("which is missing")
            }
            Cause::Io { message, .. } => lacking(&format!("which cannot be read: {message}")),
            other => other,
        })
    }

    /// Links are resolved first, so neither they nor `..` lead out.
    fn may_reach(&self, model: &Path, path: &Path) -> bool {
        let root = self.reader.root.clone().unwrap_or_else(|| folder_of(model).to_owned());
        self.reader.follow_outside
            || root
                .canonicalize()
                .is_ok_and(|root| resolved(path).is_some_and(|p| p.starts_with(root)))
    }
}

/// The real path of the part of `path` that exists, if the rest only leads down from there.
fn resolved(path: &Path) -> Option<PathBuf> {
    let (found, real) =
        path.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)))?;
    let mut rest = path.strip_prefix(found).ok()?.components();
    rest.all(|component| matches!(component, Component::Normal(_))).then_some(real)
}

fn folder_of(model: &Path) -> &Path {
    model.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Files made on Windows or macOS often spell their references in another case or Unicode form.
fn path_beside(model: &Path, reference: &[u8]) -> PathBuf {
    let (folder, reference) = (folder_of(model), path_from_bytes(reference.to_owned()));
    let key = |name: &OsStr| folded(&escape(name.as_encoded_bytes()));
    reference.iter().fold(folder.to_owned(), |folder, name| {
        let respelt = || {
            let (wanted, entries) = (key(name), folder.read_dir().ok()?.flatten());
            entries.filter(|entry| key(&entry.file_name()) == wanted).map(|e| e.path()).min()
        };
        let path = folder.join(name);
        if path.exists() { path } else { respelt().unwrap_or(path) }
    })
}

fn member_beside(model: &str, reference: &[u8]) -> Option<Vec<u8>> {
    let model = unescape(model.as_bytes());
    let mut components: Vec<_> = model.split(|&byte| byte == b'/').collect();
    components.pop();
    for component in reference.split(|&byte| byte == b'/') {
        match component {
            b".." => _ = components.pop()?,
            b"" | b"." => {}
            name => components.push(name),
        }
    }
    Some(components.join(&b'/'))
}

fn with_slashes(reference: &[u8]) -> Vec<u8> {
    reference.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
}

/// Two leading slashes name a host too.
fn is_url(reference: &[u8]) -> bool {
    let reference = with_slashes(reference);
    reference.starts_with(b"//") || memchr::memmem::find(&reference, b"://").is_some()
}
