//! A cursor over lines and words. Lines end in CR, LF or both, and bytes need not be UTF-8.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::number;
use crate::error::{Cause, Place, Result, out_of_range};
use crate::names::escape;

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (units, unit_from): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xFF, 0xFE, units @ ..] => (units, u16::from_le_bytes),
        [0xFE, 0xFF, units @ ..] => (units, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => return text.into(),
    };
    let units: Vec<_> = units.as_chunks().0.iter().map(|&unit| unit_from(unit)).collect();
    String::from_utf16_lossy(&units).into_bytes().into()
}

#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    /// The file, from its start to the end of what this cursor may read.
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at >= self.bytes.len()
    }

    /// The next byte. The end of the text reads as the end of a line.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.bytes.get(self.at).copied().unwrap_or(b'\n')
    }

    /// Skips spaces and tabs, and a line end that a backslash cancels.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                b' ' | b'\t' => self.at += 1,
                b'\\' => match continuation(self.rest()) {
                    0 => return,
                    length => self.at += length,
                },
                _ => return,
            }
        }
    }

    /// Skips blanks, line ends and other control bytes.
    #[inline(always)]
    pub fn skip_space(&mut self) {
        while self.bytes.get(self.at).is_some_and(|&byte| byte <= b' ') {
            self.at += 1;
        }
    }

    /// Skips the bytes in `range`, which lies below 128, eight at a time.
    #[inline(always)]
    pub fn skip_run(&mut self, range: RangeInclusive<u8>) {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        while let Some(&bytes) = self.rest().first_chunk() {
            let word = u64::from_le_bytes(bytes);
            // Borrows and carries only spoil bytes after the first that is outside.
            let below = word.wrapping_sub(ONES * u64::from(*range.start()));
            let above = word.wrapping_add(ONES * u64::from(0x7F - range.end()));
            let run = ((below | above | word) & (ONES * 0x80)).trailing_zeros() as usize / 8;
            self.at += run;
            if run < 8 {
                return;
            }
        }
        self.at += self.rest().iter().take_while(|byte| range.contains(byte)).count();
    }

    /// Moves to the next word that is not in a `#` comment, and tells whether there is one.
    #[inline(always)]
    pub fn skip_to_content(&mut self) -> bool {
        loop {
            self.skip_space();
            if self.peek() != b'#' {
                return !self.is_done();
            }
            self.rest_of_line();
        }
    }

    /// Skips blanks, and tells whether the line holds no more than a comment.
    #[inline(always)]
    pub fn at_line_end(&mut self) -> bool {
        self.skip_blanks();
        matches!(self.peek(), 0..b' ' | b'#')
    }

    /// Takes all up to the line's end.
    #[inline(always)]
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        if matches!(self.peek(), b'\n' | b'\r') {
            return &[];
        }
        let rest = self.rest();
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.at += line.len();
        line
    }

    /// The next word on this line, which is empty at the line's end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_blanks();
        let rest = self.rest();
        let word = &rest[..rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    /// Takes `keyword`, in either case, if it comes next.
    #[inline(always)]
    pub fn take(&mut self, keyword: &[u8]) -> bool {
        let next = self.rest().get(..keyword.len());
        let found = next.is_some_and(|next| next == keyword || next.eq_ignore_ascii_case(keyword));
        self.at += if found { keyword.len() } else { 0 };
        found
    }

    /// The next number on this line.
    #[inline(always)]
    pub fn float(&mut self) -> Result<f64> {
        self.skip_blanks();
        let (value, length) = match number::plain_float(self.rest()) {
            Some((value, length, ..=b' ')) => (value, length),
            _ => number::any_float(self.rest()).ok_or_else(|| self.expected("a number"))?,
        };
        self.at += length;
        Ok(value)
    }

    /// The next three numbers on this line.
    #[inline(always)]
    pub fn point(&mut self) -> Result<DVec3> {
        Ok(DVec3::new(self.float()?, self.float()?, self.float()?))
    }

    /// The next `N` numbers, on any lines.
    #[inline]
    pub fn floats<const N: usize>(&mut self) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            self.skip_space();
            *number = self.float()?;
        }
        Ok(numbers)
    }

    /// The digits that come next, whatever follows them.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<u64> {
        let (value, length) = number::unsigned(self.rest())?;
        self.at += length;
        Some(value)
    }

    /// The next whole number on this line, which an error calls `what`.
    #[inline(always)]
    pub fn unsigned(&mut self, what: &str) -> Result<usize> {
        self.skip_blanks();
        let start = *self;
        match self.digits() {
            Some(value) if self.peek() <= b' ' => Ok(value as usize),
            _ => {
                let whole = |(value, _): &(f64, _)| *value >= 0.0 && value.fract() == 0.0;
                let found = number::any_float(start.rest()).filter(whole);
                let (value, length) = found.ok_or_else(|| start.expected(what))?;
                self.at = start.at + length;
                Ok(value as usize)
            }
        }
    }

    /// The next number on this line, as an index below `vertices`.
    #[inline(always)]
    pub fn index(&mut self, vertices: usize) -> Result<u32> {
        match self.unsigned("a vertex index")? {
            index if index < vertices => Ok(index as u32),
            index => Err(self.error(out_of_range(index as i64, vertices))),
        }
    }

    #[cold]
    pub fn error(self, what: impl Display) -> Cause {
        let before = &self.bytes[..self.at.min(self.bytes.len())];
        let count = |end| memchr::memchr_iter(end, before).count();
        Cause::malformed_at(what, Place::Line(1 + count(b'\n').max(count(b'\r'))))
    }

    /// The error for finding something else than `what` here.
    #[cold]
    pub fn expected(mut self, what: &str) -> Cause {
        let word = self.word();
        let found = escape(&word[..word.len().min(24)]);
        if self.rest().trim_ascii().is_empty() && word.len() < 2 {
            self.error(format_args!("cut short where {what} is due"))
        } else if word.is_empty() {
            self.error(format_args!("the line ends where {what} is due"))
        } else if word.contains(&b',') {
            self.error(format_args!("`{found}` has commas that are not plainly decimal commas"))
        } else {
            self.error(format_args!("found `{found}` where {what} is due"))
        }
    }
}

/// The length of the backslash and line end that `text` starts with, or 0.
#[cold]
fn continuation(text: &[u8]) -> usize {
    let blanks = text[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match text[1 + blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\r' | b'\n', ..] => blanks + 2,
        _ => 0,
    }
}
