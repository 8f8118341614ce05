//! Safe bindings to libsbdm: generative modelling and transport on vector data.
//!
//! | Handle | C type | What it is |
//! | --- | --- | --- |
//! | [`Model`] | `sbdm_model_t` | a diffusion model of a table of vectors |
//! | [`Plan`] | `dfm_plan_t` | a bridge from one population to another, or through many |
//! | [`Posterior`] | `sbdm_posterior_t` | a simulator's parameters, given its outputs |
//! | [`Sinkhorn`] | `sinkhorn_t` | entropic optimal transport |
//! | [`Mixture`] | `sbdm_mixture_t` | a Gaussian mixture, with an exact score |
//!
//! Every call that can fail takes a [`Context`], and returns an [`Error`] with the cause. Inputs
//! are [`Matrix`] views, with a point in each row. An [`Output`] is either a [`MatrixMut`] to fill,
//! or asks for a new [`Array`]. The C headers are the full reference for each call and option.
//!
//! Threads may share a handle, but not a context:
//!
//! ```compile_fail,E0277
//! fn share<T: Sync>() {}
//! share::<sbdm::Context>();
//! ```

#![deny(missing_docs, unsafe_op_in_unsafe_fn)]
#![deny(clippy::undocumented_unsafe_blocks)]
// Each call keeps the arguments of its C function, so that the headers document both.
#![allow(clippy::too_many_arguments)]

mod allocator;
mod approximator;
mod array;
mod context;
mod convert;
mod error;
mod ffi;
mod files;
mod guard;
mod langevin;
mod matrix;
mod metrics;
mod mixture;
mod model;
mod noise;
mod output;
mod plan;
mod posterior;
mod process;
mod sampler;
mod sinkhorn;
mod table;
mod training;

pub use approximator::*;
pub use array::Array;
pub use context::*;
pub use error::*;
pub use files::*;
pub use guard::CallbackResult;
pub use langevin::*;
pub use matrix::{Element, Matrix, MatrixMut, Order};
pub use metrics::*;
pub use mixture::*;
pub use model::*;
pub use noise::*;
pub use output::*;
pub use plan::*;
pub use posterior::*;
pub use process::*;
pub use sampler::*;
pub use sinkhorn::*;
pub use table::*;
pub use training::*;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct ManualPage;
