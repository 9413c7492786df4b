//! Work that mostly waits for child processes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The result for each of `items`, with at most `limit` of them at work at once.
pub(crate) fn map_at_once<'a, T: Sync, R: Send + Sync>(
    limit: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let drain = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            results[index].get_or_init(|| work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..limit.min(items.len()) {
            // This thread does whatever a helper that cannot start would have done.
            _ = thread::Builder::new()
                .stack_size(heeler_eval::STACK_BYTES)
                .spawn_scoped(scope, drain);
        }
        drain();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
