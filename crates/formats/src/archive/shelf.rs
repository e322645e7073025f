//! Fetching the files that models refer to, from archives that can only be read from the start.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Archive;
use super::naming::{for_each_named, printed_name};
use crate::allowance::Allowance;
use crate::bytes::Bytes;
use crate::error::Result;
use crate::names::folded;

/// How much is kept of the like files before, and after, the one that was asked for.
const BYTES_BEHIND: u64 = 64 << 20;
const BYTES_AHEAD: u64 = 192 << 20;

/// An archive, with those of its files that its models are likely to ask for next.
pub(crate) struct Shelf {
    archive: Archive,
    /// That of the file on disk.
    pub allowance: Arc<Allowance>,
    kept: Mutex<Kept>,
    /// A zip needs only these, since any of its files can be read at once.
    positions: OnceLock<FxHashMap<String, usize>>,
}

#[derive(Default)]
struct Kept {
    files: FxHashMap<String, Arc<Bytes>>,
    /// Every name, under its folded form, once a pass has reached the end.
    names: Option<FxHashMap<String, Vec<String>>>,
    passes: usize,
}

impl Shelf {
    pub(super) fn new(archive: Archive, allowance: Arc<Allowance>) -> Self {
        Self { archive, allowance, kept: Mutex::default(), positions: OnceLock::new() }
    }

    /// The file called `name`, or failing that one called so in another case or Unicode form.
    pub fn fetch(&self, name: &[u8]) -> Result<Option<Arc<Bytes>>> {
        let name = printed_name(name);
        if let Archive::Zip(zip) = &self.archive {
            let positions = self.positions.get_or_init(|| zip.positions());
            let read = |&index| zip.read(index, &self.fresh_allowance()).map(Arc::new);
            let position = positions.get(&name).or_else(|| positions.get(&folded(&name)));
            return position.map(read).transpose();
        }
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.names.is_none()
            && let Some(bytes) = self.get(&name, &mut kept)?
        {
            return Ok(Some(bytes));
        }
        let alike = kept.names.as_ref().and_then(|names| names.get(&folded(&name)));
        match alike.and_then(|alike| alike.iter().find(|&one| *one == name).or(alike.first())) {
            Some(stored) => self.get(&stored.clone(), &mut kept),
            None => Ok(None),
        }
    }

    /// A walk has paid for the archive once already.
    fn fresh_allowance(&self) -> Allowance {
        Allowance::new(&self.allowance.limits, self.archive.size())
    }

    /// Unless `wanted` is kept, makes a pass for it and for its neighbours with the same extension.
    fn get(&self, wanted: &str, kept: &mut Kept) -> Result<Option<Arc<Bytes>>> {
        if let Some(bytes) = kept.files.get(wanted) {
            return Ok(Some(bytes.clone()));
        }
        let Kept { files, passes, .. } = kept;
        files.clear();
        // One model alone often needs just one file, and should not wait for any after it.
        let mut room_ahead = if *passes == 0 { 0 } else { BYTES_AHEAD };
        *passes += 1;
        let extension = |name: &str| name.rsplit('.').next().map(str::to_ascii_lowercase);
        let (mut behind, mut bytes_behind) = (VecDeque::new(), 0);
        let (mut found, mut names) = (None, Some(FxHashMap::<_, Vec<_>>::default()));
        let passed = for_each_named(&self.archive, &self.fresh_allowance(), &mut |name, entry| {
            let (size, is_like) = (entry.size, extension(name) == extension(wanted));
            if found.is_some() && (room_ahead == 0 || (is_like && size > room_ahead)) {
                names = None;
                return ControlFlow::Break(());
            } else if let Some(names) = &mut names {
                names.entry(folded(name)).or_default().push(name.to_owned());
            }
            if name == wanted {
                found = Some(entry.read().map(Arc::new));
            } else if is_like
                && (found.is_some() || size <= BYTES_BEHIND)
                && let Ok(bytes) = entry.read()
            {
                files.insert(name.to_owned(), Arc::new(bytes));
                if found.is_some() {
                    room_ahead -= size;
                } else {
                    behind.push_back((name.to_owned(), size));
                    bytes_behind += size;
                }
            }
            while let Some((oldest, size)) = behind.pop_front_if(|_| bytes_behind > BYTES_BEHIND) {
                files.remove(&oldest);
                bytes_behind -= size;
            }
            ControlFlow::Continue(())
        });
        if passed.is_ok() && names.is_some() {
            kept.names = names;
        }
        let bytes = found.map_or_else(|| passed.map(|()| None), |read| read.map(Some))?;
        kept.files.extend(bytes.clone().map(|bytes| (wanted.to_owned(), bytes)));
        Ok(bytes)
    }
}
