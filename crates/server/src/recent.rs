//! A small cache that forgets what was used longest ago.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

const MOST_ENTRIES: usize = 64;

pub(crate) struct Recent<Key, Value> {
    /// The latest first.
    entries: Mutex<VecDeque<(Key, Arc<Value>)>>,
    /// The memory that it may hold. The latest two stay even if they are larger, as a comparison needs.
    most_bytes: usize,
    bytes_of: fn(&Value) -> usize,
}

impl<Key: PartialEq, Value> Recent<Key, Value> {
    pub fn new(most_bytes: usize, bytes_of: fn(&Value) -> usize) -> Self {
        Self { entries: Mutex::default(), most_bytes, bytes_of }
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let mut entries = self.entries.lock();
        let at = entries.iter().position(|(known, _)| known == key)?;
        let (key, value) = entries.remove(at)?;
        entries.push_front((key, value.clone()));
        Some(value)
    }

    /// The value under `key`, made if need be. Others may use the cache meanwhile.
    pub fn get_or_make<E>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Arc<Value>, E> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        let mut entries = self.entries.lock();
        entries.retain(|(known, _)| *known != key);
        entries.push_front((key, value.clone()));
        let mut bytes = 0;
        let fitting = entries.iter().take_while(|(_, value)| {
            bytes += (self.bytes_of)(value);
            bytes <= self.most_bytes
        });
        let kept = fitting.count().clamp(2, MOST_ENTRIES);
        entries.truncate(kept);
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_goes_first_and_the_latest_two_always_stay() {
        let recent = Recent::new(10, |&size: &usize| size);
        let put = |key, size| drop(recent.get_or_make(key, || Ok::<_, ()>(size)));
        let held = || ['a', 'b', 'c', 'd'].map(|key| recent.get(&key).is_some());
        put('a', 4);
        put('b', 4);
        recent.get(&'a');
        put('c', 4);
        assert_eq!(held(), [true, false, true, false]);
        put('d', 99);
        assert_eq!(held(), [false, false, true, true]);
    }
}
