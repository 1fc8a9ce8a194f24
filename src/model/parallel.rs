//! A parallel map, for reading and analysing large runs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// More threads than this would mostly wait for memory, and would slow down other users of a cluster's login
/// node.
const MAX_THREADS: usize = 8;

/// Calls `work` on each of `items`, on several threads. The results are in the order of the items.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work_through_items = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };

    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(items.len());
    let mut results = thread::scope(|scope| {
        // If the system refuses more threads, this thread does all the work.
        let others: Vec<_> = (1..threads)
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work_through_items).ok())
            .collect();
        let mut results = work_through_items();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
