//! The names by which the files of an archive are known.

use std::ops::ControlFlow;

use super::Archive;
use super::container::Entry;
use crate::address::is_mark;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::names::{UniqueNames, escape};

/// Visits each file with its name as printed, which no other file of the archive has.
pub(super) fn for_each_named(
    archive: &Archive,
    allowance: &Allowance,
    visit: &mut dyn FnMut(&str, Entry) -> ControlFlow<()>,
) -> Result<()> {
    let (mut names, mut counted) = (UniqueNames::default(), Ok(()));
    archive.for_each(allowance, &mut |entry| {
        counted = allowance.count_entry();
        if counted.is_err() {
            return ControlFlow::Break(());
        }
        let name = printed_name(entry.name);
        let file_name = name.rfind('/').map_or(0, |slash| slash + 1);
        let ending = name[file_name..].find('.').map_or(name.len(), |dot| file_name + dot);
        visit(&names.claim(&name[..ending], &name[ending..]), entry)
    })?;
    counted
}

/// A stored path with `/` between its folders, and nothing in it that would split an address.
pub(super) fn printed_name(stored: &[u8]) -> String {
    let components = stored.split(|byte| matches!(byte, b'/' | b'\\'));
    let components: Vec<_> = components.filter(|name| !matches!(name, [] | [b'.'])).collect();
    let mut name = escape(&components.join(&b'/'));
    // Each test scans the name, so an absurd number of marks is not followed to the end.
    let marks: Vec<_> = memchr::memchr2_iter(b'!', b'#', name.as_bytes()).rev().take(64).collect();
    for at in marks {
        if is_mark(&name, at) {
            name.replace_range(at..=at, &format!("\\x{:02X}", name.as_bytes()[at]));
        }
    }
    name
}
