//! Failures: a status, and a message with the cause.

use crate::convert::{c_display, c_enum};
use std::fmt;

c_enum! {
    /// The kind of a failure.
    Status {
        /// An argument was refused.
        InvalidArgument = SBDM_INVALID_ARGUMENT,
        /// An allocation failed.
        OutOfMemory = SBDM_OUT_OF_MEMORY,
        /// The iterations ran out. The last good state stays readable.
        NotConverged = SBDM_NOT_CONVERGED,
        /// The progress closure asked to stop. The last good state stays readable.
        Cancelled = SBDM_CANCELLED,
        /// A computation diverged or overflowed.
        NotFinite = SBDM_NOT_FINITE,
        /// A callback returned an error, or panicked.
        CallbackFailed = SBDM_CALLBACK_FAILED,
        /// This CPU, approximator or fit cannot do what was asked.
        Unsupported = SBDM_UNSUPPORTED,
        /// The handle has not been fitted or solved.
        NotReady = SBDM_NOT_READY,
        /// The operating system refused a request.
        SystemError = SBDM_SYSTEM_ERROR,
        /// The input is well formed, but has no solution.
        Infeasible = SBDM_INFEASIBLE,
        /// A file is truncated, corrupt, of another kind, or from a newer version.
        BadFile = SBDM_BAD_FILE,
    }
}

c_display!(Status, sbdm_status_string);

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    status: Status,
    message: String,
    pub(crate) place: Place,
}

/// Where a failure lies, as far as the library knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Its name in the C call, or empty.
    pub argument: String,
    /// Counting from 0.
    pub row: Option<usize>,
    /// Likewise.
    pub column: Option<usize>,
    /// A file's, as [`std::io::Error::from_raw_os_error`] takes it.
    pub system_error: Option<i32>,
}

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            status,
            message,
            place: Place::default(),
        }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Status::InvalidArgument, message)
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The argument, row and column at fault.
    pub fn place(&self) -> &Place {
        &self.place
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
