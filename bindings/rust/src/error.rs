//! Failures: a status, and a message with the cause.

use crate::convert::{c_enum, Convert};
use crate::ffi;
use std::ffi::CStr;
use std::fmt;

c_enum! {
    /// The kind of a failure.
    Status {
        /// An argument was refused.
        InvalidArgument = 1,
        /// An allocation failed.
        OutOfMemory = 2,
        /// The iterations ran out. The last good state stays readable.
        NotConverged = 3,
        /// The progress closure asked to stop. The last good state stays readable.
        Cancelled = 4,
        /// A computation diverged or overflowed.
        NotFinite = 5,
        /// An approximator returned an error, or any callback panicked.
        CallbackFailed = 6,
        /// This CPU, approximator or fit cannot do what was asked.
        Unsupported = 7,
        /// The handle has not been fitted or solved.
        NotReady = 8,
        /// The operating system refused a request.
        SystemError = 9,
        /// The input is well formed, but has no solution.
        Infeasible = 10,
        /// A file is truncated, corrupt, of another kind, or from a newer version.
        BadFile = 11,
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the string is static.
        let words = unsafe { CStr::from_ptr(ffi::sbdm_status_string(self.to_raw())) };
        formatter.write_str(&words.to_string_lossy())
    }
}

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    status: Status,
    message: String,
}

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { status, message }
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.status, self.message)
    }
}

impl std::error::Error for Error {}
