//! Just enough XML for 3MF and COLLADA: a tree of slices into the file.
//!
//! Nothing is copied or decoded until asked for, the bulk of a file is not even split into tags,
//! and names in any 8-bit encoding pass. Entities that a file defines are never expanded.

use memchr::memmem;

use crate::error::Result;
use crate::limits::check;
use crate::names::escape;
use crate::text::Text;

/// Above the deepest scene that the limits allow by default.
const MOST_DEPTH: usize = 400;

pub(crate) struct Element<'a> {
    /// Without its namespace prefix.
    pub name: &'a [u8],
    attributes: Text<'a>,
    /// All between its start and end tags.
    pub content: Text<'a>,
    pub children: Vec<Element<'a>>,
}

pub(crate) enum Tag<'a> {
    /// With the name as written.
    Start(Element<'a>, &'a [u8]),
    Empty(Element<'a>),
    /// With the place of its `<`.
    End(&'a [u8], usize),
}

/// The root element. Those that `is_bulk` names get no children, and must not nest in their like.
pub(crate) fn parse(bytes: &[u8], is_bulk: fn(&[u8]) -> bool) -> Result<Element<'_>> {
    let mut text = Text::new(bytes);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let finished = match next_tag(&mut text)?.ok_or_else(|| text.expected("an XML tag"))? {
            Tag::Start(element, written) => {
                check(open.len() as u64, MOST_DEPTH as u64, "levels of nesting")?;
                if is_bulk(element.name) {
                    text.at += find_end(text.rest(), written).unwrap_or(text.rest().len());
                }
                open.push(element);
                continue;
            }
            Tag::Empty(element) => element,
            Tag::End(name, at) => {
                let unopened = || text.error(format_args!("`</{}>` closes nothing", escape(name)));
                let mut element = open.pop_if(|last| last.name == name).ok_or_else(unopened)?;
                element.content.bytes = &bytes[..at];
                element
            }
        };
        match open.last_mut() {
            Some(parent) => parent.children.push(finished),
            None => return Ok(finished),
        }
    }
}

fn find_end(text: &[u8], name: &[u8]) -> Option<usize> {
    let end_tag = [b"</", name].concat();
    let is_whole = |at: &usize| matches!(text.get(at + end_tag.len()), Some(b'>' | 0..=b' '));
    memmem::find_iter(text, &end_tag).find(is_whole)
}

/// Passes over text, comments and declarations to the next tag, and takes it.
pub(crate) fn next_tag<'a>(text: &mut Text<'a>) -> Result<Option<Tag<'a>>> {
    loop {
        let Some(found) = memchr::memchr(b'<', text.rest()) else {
            text.at = text.bytes.len();
            return Ok(None);
        };
        text.at += found;
        let ending: &[u8] = match text.rest() {
            [_, b'!', b'-', b'-', ..] => b"-->",
            [_, b'!', b'[', ..] => b"]]>",
            [_, b'!' | b'?', ..] => b">",
            _ => return read_tag(text).map(Some),
        };
        text.at += memmem::find(text.rest(), ending).unwrap_or(text.rest().len());
    }
}

fn read_tag<'a>(text: &mut Text<'a>) -> Result<Tag<'a>> {
    let (start, is_end) = (text.at, text.rest().starts_with(b"</"));
    text.at += 1 + usize::from(is_end);
    let length = text.rest().iter().take_while(|b| !matches!(b, 0..=b' ' | b'/' | b'>')).count();
    let written = &text.rest()[..length];
    text.at += length;
    let first_attribute = text.at;
    while text.peek() != b'>' {
        let rest = text.rest();
        let skipped = memchr::memchr3(b'>', b'"', b'\'', rest).and_then(|at| match rest[at] {
            b'>' => Some(at),
            quote => Some(at + 2 + memchr::memchr(quote, &rest[at + 1..])?),
        });
        text.at += skipped.ok_or_else(|| text.error("cut short inside an XML tag"))?;
    }
    let attributes = Text { bytes: &text.bytes[..text.at], at: first_attribute };
    text.at += 1;
    let (name, content) = (local(written), Text { bytes: &text.bytes[..text.at], at: text.at });
    let element = Element { name, attributes, content, children: Vec::new() };
    Ok(match attributes.rest().last() {
        _ if is_end => Tag::End(name, start),
        Some(b'/') => Tag::Empty(element),
        _ => Tag::Start(element, written),
    })
}

fn local(name: &[u8]) -> &[u8] {
    name.iter().rposition(|&byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

impl<'a> Element<'a> {
    /// The value of the attribute called `name`, whatever its prefix, as a text to parse.
    pub fn value(&self, name: &str) -> Option<Text<'a>> {
        let mut text = self.attributes;
        loop {
            let rest = text.rest();
            let open = rest.iter().position(|byte| matches!(byte, b'"' | b'\''))?;
            let length = memchr::memchr(rest[open], &rest[open + 1..])?;
            let at = text.at + open + 1;
            let key = rest[..open].trim_ascii().strip_suffix(b"=").unwrap_or(b"").trim_ascii();
            if local(key) == name.as_bytes() && !key.starts_with(b"xmlns:") {
                let mut value = Text { bytes: &text.bytes[..at + length], at };
                value.skip_space();
                return Some(value);
            }
            text.at = at + length + 1;
        }
    }

    /// The bytes of an attribute, which are empty if it is missing.
    pub fn attribute(&self, name: &str) -> &'a [u8] {
        self.value(name).map_or(&[], |value| value.rest())
    }

    /// An attribute that must be there.
    pub fn required(&self, name: &str) -> Result<Text<'a>> {
        let lacking = || self.error(format_args!("`<{}>` lacks `{name}`", escape(self.name)));
        self.value(name).ok_or_else(lacking)
    }

    /// An attribute that must be a whole number.
    pub fn unsigned(&self, name: &str) -> Result<usize> {
        self.required(name)?.unsigned("a whole number")
    }

    /// An attribute as text for people, with XML's own entities resolved.
    pub fn label(&self, name: &str) -> String {
        let written = String::from_utf8_lossy(self.attribute(name));
        let mut pieces = written.split('&');
        let mut label = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
                Some((character, rest)) => {
                    label.extend([character].into_iter().chain(rest.chars()))
                }
                None => label.extend(["&", piece]),
            }
        }
        label
    }

    pub fn all<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Self> {
        self.children.iter().filter(move |child| child.name == name.as_bytes())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name.as_bytes())
    }

    #[cold]
    pub fn error(&self, what: impl std::fmt::Display) -> crate::Cause {
        self.attributes.error(what)
    }
}

fn entity(name: &str) -> Option<char> {
    match name.as_bytes() {
        b"amp" => Some('&'),
        b"lt" => Some('<'),
        b"gt" => Some('>'),
        b"quot" => Some('"'),
        b"apos" => Some('\''),
        [b'#', b'x', ..] => char::from_u32(u32::from_str_radix(&name[2..], 16).ok()?),
        [b'#', ..] => char::from_u32(name[1..].parse().ok()?),
        _ => None,
    }
}
