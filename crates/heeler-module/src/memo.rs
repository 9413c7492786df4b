use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use heeler_fs::Traced;
use parking_lot::Mutex;

/// Computes each answer once. Threads that ask for the same one wait for the first.
///
/// Under a [ledger](heeler_fs::Ledger), an answer is computed again once a file that it read has changed.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Traced<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.lock().get(key)?.get()?.current().cloned()
    }

    pub fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = {
            let mut cells = self.0.lock();
            let cell = cells.entry(key).or_default();
            if cell.get().is_some_and(|known| !known.trace.holds()) {
                *cell = Arc::default();
            }
            Arc::clone(cell)
        };
        cell.get_or_init(|| Traced::of(compute)).used().clone()
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }

    pub fn forget(&self, key: &K) {
        self.0.lock().remove(key);
    }
}
