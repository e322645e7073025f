//! What a folder holds, found as a refresh finds it but with no index.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use shapeseek_index::Problem;

use crate::bulk::Describer;
use crate::refresh::Walk;
use crate::{Address, Error, Result, Skipped, home, paths};

impl Describer {
    /// The files in `folder` that may hold models, in order, and what could not be looked into.
    pub fn files_in(&self, folder: impl AsRef<Path>) -> Result<(Vec<PathBuf>, Vec<Skipped>)> {
        let (folder, (cancel, count)) = (folder.as_ref(), &Default::default());
        std::fs::read_dir(folder).map_err(Error::at(folder))?;
        let (root, follow_links) = (&home::real_path(folder), self.reader.follow_outside);
        let listing =
            Walk { root, follow_links, cancel, count }.run().map_err(Error::at(folder))?;
        let shown = |path: &[u8]| folder.join(paths::from_bytes(path));
        let mut files: Vec<PathBuf> = listing.files.iter().map(|file| shown(&file.path)).collect();
        files.sort_unstable();
        let skipped = listing.blocked.into_iter().map(|(path, cause)| Skipped {
            path: shown(&path).into(),
            cause,
            is_unsupported: false,
        });
        Ok((files, skipped.collect()))
    }

    /// The models in `folder` and its archives, in order, and what is known to be unreadable.
    pub fn models_in(&self, folder: impl AsRef<Path>) -> Result<(Vec<Address>, Vec<Skipped>)> {
        let ((files, mut skipped), mut models) = (self.files_in(folder)?, Vec::new());
        for file in files {
            self.visit(&file, 0, |met| {
                let path = Address { file: file.clone(), member: met.member, part: None };
                match met.loader.map_err(|failure| failure.problem(None)) {
                    Ok(_) => models.push(path),
                    Err(Problem { cause, is_unsupported, .. }) => {
                        skipped.push(Skipped { path, cause, is_unsupported });
                    }
                }
                ControlFlow::Continue(())
            });
        }
        Ok((models, skipped))
    }
}
