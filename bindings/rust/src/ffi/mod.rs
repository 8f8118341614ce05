//! The C interface, under its own names. A struct's `Default` has its `size`, and is otherwise 0.

// tests/coverage.rs holds the safe layer to using all of it, with reasons for what it leaves.
#![allow(non_camel_case_types, dead_code)]

#[rustfmt::skip]
mod functions;
#[cfg(test)]
#[rustfmt::skip]
mod layout;
#[rustfmt::skip]
mod types;

pub use functions::*;
pub use types::*;
