//! A value that is computed again only when its key changes.

pub struct Cached<K, V> {
    key: Option<K>,
    pub value: V,
}

impl<K: PartialEq, V> Cached<K, V> {
    /// The value is `placeholder` until the first update.
    pub fn new(placeholder: V) -> Self {
        Self { key: None, value: placeholder }
    }

    /// Calls `compute` if `key` differs from the last key, and returns whether it did.
    pub fn update(&mut self, key: K, compute: impl FnOnce() -> V) -> bool {
        let is_stale = self.key.as_ref() != Some(&key);
        if is_stale {
            *self = Self { key: Some(key), value: compute() };
        }
        is_stale
    }
}
