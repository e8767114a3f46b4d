//! A stack that is large enough for any input within the limits, whatever the caller's is.

use std::thread;

use super::limits::STACK_BYTES;

/// Runs `work` on that stack. An `Err` is its panic.
pub fn on_large_stack<T: Send>(work: impl Fn() -> T + Sync) -> thread::Result<T> {
    // Starting a thread is a fifth of the time that a process takes over a small shader.
    #[cfg(all(feature = "switch-stack", target_os = "linux", target_arch = "x86_64"))]
    if let Ok(stack) = corosensei::stack::DefaultStack::new(STACK_BYTES) {
        return corosensei::on_stack(stack, || catching(&work));
    }
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
            Ok(thread) => thread.join(),
            // The platform has no threads, or no room for the stack.
            Err(_) => catching(&work),
        }
    })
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
