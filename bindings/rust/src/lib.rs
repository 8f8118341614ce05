//! Safe bindings to libsbdm: generative modelling and transport on vector data.
//!
//! | Handle | C type | What it is |
//! | --- | --- | --- |
//! | [`Model`] | `sbdm_model_t` | a diffusion model of a table of vectors |
//! | [`Plan`] | `dfm_plan_t` | a bridge from one population to another |
//! | [`Sinkhorn`] | `sinkhorn_t` | entropic optimal transport |
//!
//! Every call that can fail takes a [`Context`], and returns an [`Error`] with the cause. Arrays
//! are [`Matrix`] and [`MatrixMut`] views, with a point in each row. The C headers are the full
//! reference for each call and option.
//!
//! Threads may share a handle, but not a context:
//!
//! ```compile_fail,E0277
//! fn share<T: Sync>() {}
//! share::<sbdm::Context>();
//! ```

#![deny(missing_docs, unsafe_op_in_unsafe_fn)]
#![deny(clippy::undocumented_unsafe_blocks)]

mod approximator;
mod class;
mod context;
mod convert;
mod error;
mod ffi;
mod files;
mod guard;
mod matrix;
mod model;
mod model_options;
mod plan;
mod plan_options;
mod sinkhorn;
mod sinkhorn_options;
mod table;
mod training;

pub use approximator::{Approximator, Batch, CallbackResult, Shape, Targets, Trainable};
pub use class::ApproximatorClass;
pub use context::{Context, ContextOptions, Isa, Progress, Stage, SEED_NEXT};
pub use error::{Error, Result, Status};
pub use matrix::{Element, Matrix, MatrixMut};
pub use model::Model;
pub use model_options::{
    Domain, FlowOptions, Form, Grid, Keep, ModelOptions, SampleOptions, Scaling, Scheme, TimeDraw,
};
pub use plan::Plan;
pub use plan_options::{
    Coupling, Direction, PlanMethod, PlanOptions, PlanReport, Round, RoundReport, TransportOptions,
};
pub use sinkhorn::Sinkhorn;
pub use sinkhorn_options::{Side, SinkhornMethod, SinkhornOptions, SinkhornResult, Weights};
pub use table::{Column, ColumnKind, ColumnReport, Quality, Rows};
pub use training::{Activation, NetworkOptions, Optimizer, Stop, TrainingOptions, TrainingReport};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct ManualPage;
