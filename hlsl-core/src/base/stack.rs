//! Threads whose stacks are large enough for any input within the limits, whatever the caller's is.

use std::sync::{Mutex, PoisonError};
use std::thread;

use super::limits::STACK_BYTES;
use crate::base::lists::CollectVec;

/// Runs `work` on such a stack. An `Err` is its panic.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> thread::Result<T> {
    on_all_cores(vec![work], |work| work()).pop().expect("one job has one result")
}

/// Runs `work` on each job, in order of starting, and gives the results in that order.
pub fn on_all_cores<J: Send, T: Send>(
    jobs: Vec<J>,
    work: impl Fn(J) -> T + Sync,
) -> Vec<thread::Result<T>> {
    let count = jobs.len();
    let mut results = (0..count).map(|_| None).collect_vec();
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    run_workers(count, &|| {
        while let Some((job, result)) = next() {
            *result = Some(catching(|| work(job)));
        }
    });
    results.into_iter().flatten().collect_vec()
}

fn run_workers(most: usize, worker: &(dyn Fn() + Sync)) {
    let cores = if most > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    thread::scope(|scope| {
        let start = || thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        if (0..cores.min(most)).filter(|_| start().is_ok()).count() == 0 {
            // The platform has no threads, or no room for the stack.
            worker();
        }
    });
}

pub fn catching<T>(work: impl FnOnce() -> T) -> thread::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    fn descend(levels: usize) -> usize {
        let frame = black_box([1u8; 1 << 16]);
        if levels == 0 { 0 } else { descend(levels - 1) + black_box(&frame)[levels] as usize }
    }

    #[test]
    fn it_is_far_larger_than_a_test_thread() {
        assert_eq!(on_large_stack(|| descend(512)).unwrap(), 512);
    }

    #[test]
    fn a_panic_comes_back() {
        let panic = on_large_stack(|| panic!("deep")).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"deep"));
    }
}
