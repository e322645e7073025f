//! The files of a 3MF package.

use percent_encoding::percent_decode;

use crate::allowance::Allowance;
use crate::archive::Zip;
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::names::escape;
use crate::text::decoded;
use crate::xml;

pub(super) struct Package<'a> {
    pub zip: Zip,
    pub allowance: &'a Allowance,
}

impl Package<'_> {
    /// The number of the file at `path`, which is a URI from the package's root.
    pub fn find(&self, path: &[u8]) -> Option<usize> {
        let path = path.strip_prefix(b"/").unwrap_or(path);
        let unescaped = || percent_decode(path).collect::<Vec<_>>();
        self.zip.position(path).or_else(|| self.zip.position(&unescaped()))
    }

    pub fn require(&self, path: &[u8]) -> Result<usize> {
        let missing = || Cause::malformed(format!("the package lacks `{}`", escape(path)));
        self.find(path).ok_or_else(missing)
    }

    /// A file's text, as UTF-8 unless it is in some 8-bit encoding.
    pub fn text(&self, file: usize) -> Result<Bytes> {
        let bytes = self.zip.read(file, self.allowance)?;
        Ok(if matches!(bytes[..], [0xFE | 0xFF, ..]) {
            decoded(&bytes).into_owned().into()
        } else {
            bytes
        })
    }

    pub fn text_at(&self, path: &str) -> Result<Option<Bytes>> {
        self.find(path.as_bytes()).map(|file| self.text(file)).transpose()
    }

    /// The path of the model file that holds the build.
    pub fn root_path(&self) -> Result<Vec<u8>> {
        let target = self.text_at("_rels/.rels")?.and_then(|relations| {
            let root = xml::parse(&relations, |_| false).ok()?;
            let mut all = root.all("Relationship");
            let path = all.find(|r| r.attribute("Type").ends_with(b"/3dmodel"))?.label("Target");
            self.find(path.as_bytes()).map(|_| path)
        });
        Ok(target.unwrap_or_else(|| "/3D/3dmodel.model".to_owned()).into_bytes())
    }
}
