//! Stops panics before they reach C, and keeps a callback's failure for the call that ran it.

use crate::convert::Convert;
use crate::{ffi, Error, Status};
use std::any::Any;
use std::ffi::c_void;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a callback returns. An error or a panic ends the running call with
/// [`Status::CallbackFailed`](crate::Status::CallbackFailed), and its text is in the message.
pub type CallbackResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What the library's `user` and instance pointers point to.
pub struct Guarded<T> {
    pub value: T,
    pub guard: Arc<Guard>,
}

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self {
            value,
            guard: Arc::default(),
        }
    }

    pub fn user(&self) -> *mut c_void {
        self as *const Self as *mut c_void
    }

    /// Runs `body` on the value behind `user`, which must point to a live `Self`.
    pub unsafe fn run(
        user: *const c_void,
        name: &str,
        body: impl FnOnce(&T) -> CallbackResult,
    ) -> ffi::sbdm_status_t {
        // SAFETY: the caller's promise.
        let Self { value, guard } = unsafe { &*user.cast::<Self>() };
        guard.run(name, || body(value))
    }
}

/// The latest failure of some callbacks. It has a lock, as they may run on the library's threads.
#[derive(Debug, Default)]
pub struct Guard(Mutex<Option<String>>);

impl Guard {
    pub fn run(&self, name: &str, body: impl FnOnce() -> CallbackResult) -> ffi::sbdm_status_t {
        // Showing and dropping an error run the user's code too.
        let shown = || body().map_err(|error| error.to_string());
        let message = match catch_unwind(AssertUnwindSafe(shown)) {
            Ok(Ok(())) => return ffi::SBDM_OK,
            Ok(Err(error)) => format!("{name} failed: {error}"),
            Err(payload) => format!("{name} panicked: {}", describe(payload)),
        };
        *self.failure() = Some(message);
        Status::CallbackFailed.to_raw()
    }

    pub fn take_error(&self) -> Option<Error> {
        let message = self.failure().take()?;
        Some(Error::new(Status::CallbackFailed, message))
    }

    fn failure(&self) -> MutexGuard<'_, Option<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn describe(payload: Box<dyn Any + Send>) -> String {
    if let Some(text) = payload.downcast_ref::<&str>() {
        text.to_string()
    } else if let Some(text) = payload.downcast_ref::<String>() {
        text.clone()
    } else {
        // Its Drop could panic again, and so could that of the next payload.
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
        "no message".into()
    }
}
