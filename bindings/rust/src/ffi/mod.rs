//! The C interface, under its own names.

#![allow(non_camel_case_types)]

mod functions;
#[cfg(test)]
mod layout;
mod types;

pub use functions::*;
pub use types::*;
