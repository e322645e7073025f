//! Visiting the files in an archive, and in the archives within it.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::container::{Entry, Unpack};
use super::naming::for_each_named;
use super::{Archive, Input, Shelf};
use crate::address::is_mark;
use crate::allowance::Allowance;
use crate::bytes::Bytes;
use crate::error::{Cause, Result, without_panic};
use crate::limits::check;
use crate::siblings::Home;
use crate::{Address, Error, Kind, Reader, Source};

/// A file met in an archive. Unless it is loaded, it is passed over as cheaply as can be.
pub struct Member<'a> {
    /// Its address.
    pub address: Address,
    /// [`Kind::Model`] or [`Kind::Unreadable`], or from [`Reader::walk_files`] any but an archive.
    pub kind: Kind,
    /// Its size once unpacked, as the archive states it.
    pub size: u64,
    pub(crate) take: &'a mut dyn FnMut() -> Result<Unpack>,
    pub(crate) reader: &'a Reader,
    pub(crate) home: Home,
}

/// A member that is out of its archive's way, so that any thread can finish unpacking it.
pub struct Packed {
    address: Address,
    unpack: Unpack,
    reader: Reader,
    home: Home,
}

impl Member<'_> {
    /// Unpacks it into memory.
    pub fn load(self) -> Result<Source, Error> {
        self.take()?.load()
    }

    /// Does only the work that must be done in the archive's order, which for a zip is none.
    pub fn take(self) -> Result<Packed, Error> {
        let Self { address, take, reader, home, .. } = self;
        let unpack = without_panic(take).map_err(|cause| cause.in_model(&address))?;
        Ok(Packed { address, unpack, reader: reader.clone(), home })
    }

    /// Its bytes as they went into the archive, whatever they are.
    pub fn bytes(self) -> Result<Vec<u8>, Error> {
        let Packed { address, unpack, .. } = self.take()?;
        without_panic(unpack).map(|bytes| bytes.to_vec()).map_err(|cause| cause.in_model(&address))
    }
}

impl Packed {
    /// Unpacks it into memory.
    pub fn load(self) -> Result<Source, Error> {
        let Self { address, unpack, reader, home } = self;
        without_panic(|| Source::new(&reader, address.clone(), unpack()?, home))
            .map_err(|cause| cause.in_model(&address))
    }
}

pub(crate) struct Walk<'a> {
    pub reader: &'a Reader,
    pub allowance: &'a Arc<Allowance>,
    pub visit: &'a mut dyn FnMut(Result<Member<'_>, Error>) -> ControlFlow<()>,
}

impl Walk<'_> {
    /// Visits the files in `archive`, which is at `address` and inside `depth` others.
    ///
    /// A damaged member or inner archive is reported to the visitor, and the walk goes on.
    pub fn run(
        &mut self,
        archive: &Archive,
        address: &Address,
        depth: usize,
    ) -> Result<ControlFlow<()>> {
        check(depth as u64 + 1, self.reader.limits.archive_depth as u64, "levels of archive")?;
        let shelf = Arc::new(Shelf::new(archive.clone(), self.allowance.clone()));
        let mut flow = Ok(ControlFlow::Continue(()));
        for_each_named(archive, self.allowance, &mut |name, entry| {
            flow = self.take(&shelf, address, name, entry, depth);
            flow.clone().unwrap_or(ControlFlow::Break(()))
        })?;
        flow
    }

    fn take(
        &mut self,
        shelf: &Arc<Shelf>,
        outer: &Address,
        name: &str,
        entry: Entry,
        depth: usize,
    ) -> Result<ControlFlow<()>> {
        let (kind, size, reader) = (Kind::of_member(name), entry.size, self.reader);
        let address = outer.with_member(name);
        if kind != Kind::Archive {
            let (take, home) = (entry.take, Home::Archive(shelf.clone(), name.to_owned()));
            return Ok((self.visit)(Ok(Member { address, kind, size, take, reader, home })));
        }
        let inner = entry.read().and_then(open_inner);
        match inner.and_then(|inner| self.run(&inner, &address, depth + 1)) {
            Err(cause) if !self.allowance.is_spent() => {
                Ok((self.visit)(Err(cause.in_model(&address))))
            }
            flow => flow,
        }
    }
}

/// The bytes of the file at `path`, through any nested archives, and where they lay.
pub(crate) fn find(
    mut archive: Archive,
    mut path: &str,
    allowance: Arc<Allowance>,
) -> Result<(Bytes, Home)> {
    loop {
        let mark = path.match_indices('!').map(|(at, _)| at).find(|&at| is_mark(path, at));
        let wanted = &path[..mark.unwrap_or(path.len())];
        let mut found = None;
        for_each_named(&archive, &allowance, &mut |name, entry| {
            found = (name == wanted).then(|| entry.read());
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let bytes = found.ok_or(Cause::NoSuchModel("no such file in the archive".to_owned()))??;
        let Some(mark) = mark else {
            return Ok((
                bytes,
                Home::Archive(Arc::new(Shelf::new(archive, allowance)), path.to_owned()),
            ));
        };
        (archive, path) = (open_inner(bytes)?, &path[mark + 1..]);
    }
}

fn open_inner(bytes: Bytes) -> Result<Archive> {
    Archive::open(Input::memory(Arc::new(bytes)), Kind::Archive)?.ok_or_else(Cause::not_an_archive)
}
