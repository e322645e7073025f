//! Names as they are printed: on one line, in UTF-8, and never two alike.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// Spells control characters, and bytes that are not UTF-8, as `\xNN`.
pub(crate) fn escape(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    let spell = |text: &mut String, bytes: &[u8]| {
        bytes.iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
    };
    for chunk in name.utf8_chunks() {
        let valid = chunk.valid();
        for (at, character) in valid.char_indices() {
            let rest = &valid.as_bytes()[at..];
            if character.is_control() || (cfg!(unix) && escaped_byte(rest).is_some()) {
                spell(&mut text, &rest[..character.len_utf8()]);
            } else {
                text.push(character);
            }
        }
        spell(&mut text, chunk.invalid());
    }
    text
}

/// Undoes [`escape`].
pub(crate) fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut name = Vec::with_capacity(text.len());
    while let [first, ..] = text {
        let (byte, length) = escaped_byte(text).map_or((*first, 1), |byte| (byte, 4));
        name.push(byte);
        text = &text[length..];
    }
    name
}

fn escaped_byte(text: &[u8]) -> Option<u8> {
    let [b'\\', b'x', high, low, ..] = *text else { return None };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// What the spellings of a name have in common, where Windows or macOS takes them for one file.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfd().collect() }
}

/// Hands out names, numbering those that it has handed out before.
#[derive(Default)]
pub(crate) struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    /// `stem` and `ending` joined, with ` (2)`, ` (3)` and so on between them for repeats.
    pub fn claim(&mut self, stem: &str, ending: &str) -> String {
        let plain = format!("{stem}{ending}");
        let (mut name, mut number) = (plain.clone(), self.0.get(&plain).copied().unwrap_or(1));
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{stem} ({number}){ending}");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(plain, number);
        name
    }
}
