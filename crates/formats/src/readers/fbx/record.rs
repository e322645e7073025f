//! The tree of records that both encodings of FBX hold.

use super::{binary, text};
use crate::allowance::Allowance;
use crate::binary::Binary;
use crate::error::{Cause, Result};
use crate::text::Text;

/// The deepest record that is needed is a property of a template, at the fifth level.
pub(super) const DEPTH: usize = 5;

pub(super) struct Record<'a> {
    pub name: &'a [u8],
    pub values: Values<'a>,
    pub children: Vec<Record<'a>>,
}

/// A record's values, still as they are written.
pub(super) enum Values<'a> {
    Binary(Binary<'a>),
    Text(Text<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value<'a> {
    Whole(i64),
    Real(f64),
    Bytes(&'a [u8]),
}

/// Whether a record bears on the shape. Others are skipped, with all that is below them.
pub(super) fn is_needed(name: &[u8]) -> bool {
    matches!(
        name,
        b"GlobalSettings"
            | b"Definitions"
            | b"ObjectType"
            | b"PropertyTemplate"
            | b"Objects"
            | b"Model"
            | b"Geometry"
            | b"Properties70"
            | b"Properties60"
            | b"P"
            | b"Property"
            | b"Vertices"
            | b"PolygonVertexIndex"
            | b"a"
            | b"Connections"
            | b"C"
            | b"Connect"
    )
}

impl<'a> Record<'a> {
    /// The whole file, as the children of a nameless record.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let children = match bytes.starts_with(binary::MAGIC) {
            true => binary::parse(bytes)?,
            false => text::parse(bytes)?,
        };
        Ok(Self { name: &[], values: Values::Text(Text::new(&[])), children })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name.as_bytes())
    }

    /// Its single values, as far as they can be read.
    pub fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let mut rest = match &self.values {
            Values::Binary(file) => Values::Binary(file.clone()),
            Values::Text(text) => Values::Text(*text),
        };
        std::iter::from_fn(move || match &mut rest {
            Values::Binary(file) => binary::next_value(file).ok(),
            Values::Text(text) => text::next_value(text),
        })
    }

    /// All its numbers, whether they are one array or many single values.
    pub fn numbers<T>(&self, allowance: &Allowance, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        match &self.child("a").unwrap_or(self).values {
            Values::Binary(file) => binary::numbers(file.clone(), allowance, convert),
            Values::Text(text) => text::numbers(*text, convert),
        }
    }

    #[cold]
    pub fn error(&self, what: impl std::fmt::Display) -> Cause {
        match &self.values {
            Values::Binary(file) => file.error(what),
            Values::Text(text) => text.error(what),
        }
    }
}

impl<'a> Value<'a> {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            Self::Bytes(_) => None,
        }
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}
