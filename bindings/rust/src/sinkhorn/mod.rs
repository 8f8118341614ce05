//! Entropic optimal transport: the solver and its solves.

mod align;
mod cost;
mod grid;
mod many;
mod options;
mod solution;

pub use align::*;
pub use cost::*;
pub use grid::*;
pub use many::*;
pub use options::*;
pub use solution::*;

use crate::context::call;
use crate::guard::Guard;
use crate::matrix::View;
use crate::{ffi, Context, Matrix, Result};
use std::ptr::null_mut;
use std::sync::Arc;

/// Minimises ⟨P, C⟩ + ε KL(P | a⊗b), which gives P_ij = a_i b_j exp((f_i + g_j − C_ij)/ε).
///
/// After [`NotConverged`](crate::Status::NotConverged) or [`Cancelled`](crate::Status::Cancelled),
/// the last iterate is readable.
#[derive(Debug)]
pub struct Sinkhorn {
    raw: *mut ffi::sinkhorn_t,
    // That of the last solve that succeeded, and any since, as a failed one may leave either.
    costs: Vec<Cost>,
}

// SAFETY: a handle belongs to no thread, and costs are Send.
unsafe impl Send for Sinkhorn {}
// SAFETY: `&self` makes only calls that take the handle as const, and costs are Sync.
unsafe impl Sync for Sinkhorn {}

impl Sinkhorn {
    /// A solver with no solution yet.
    pub fn new(context: &mut Context) -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: the context is live.
        unsafe { call!(context, sinkhorn_create(&mut raw)) }?;
        Ok(Self {
            raw,
            costs: Vec::new(),
        })
    }

    /// Solves between two clouds of points, at the options' cost. It copies the problem.
    pub fn solve_points(
        &mut self,
        context: &mut Context,
        source: Matrix,
        target: Matrix,
        weights: Weights,
        epsilon: f64,
        options: &SinkhornOptions,
    ) -> Result<()> {
        let (a, b) = (weights.source.raw(), weights.target.raw());
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        self.solve(context, options, |context, solver, options| unsafe {
            ffi::sinkhorn_solve_points(
                context,
                solver,
                source.raw(),
                target.raw(),
                a,
                b,
                epsilon,
                options,
            )
        })
    }

    /// The same for a matrix with a row for each source point. Costs may be negative or +∞.
    pub fn solve_cost(
        &mut self,
        context: &mut Context,
        cost: Matrix,
        weights: Weights,
        epsilon: f64,
        options: &SinkhornOptions,
    ) -> Result<()> {
        let (a, b) = (weights.source.raw(), weights.target.raw());
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        self.solve(context, options, |context, solver, options| unsafe {
            ffi::sinkhorn_solve_cost(context, solver, cost.raw(), a, b, epsilon, options)
        })
    }

    /// The same between two histograms, with a weight for each cell of the grid.
    pub fn solve_grid(
        &mut self,
        context: &mut Context,
        grid: &[Axis],
        weights: Weights,
        epsilon: f64,
        options: &SinkhornOptions,
    ) -> Result<()> {
        let (grid, a, b) = (raw_grid(grid)?, weights.source.raw(), weights.target.raw());
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        self.solve(context, options, |context, solver, options| unsafe {
            ffi::sinkhorn_solve_grid(context, solver, &grid, a, b, epsilon, options)
        })
    }

    /// Keeps the options' cost alive for as long as the solution may borrow it.
    fn solve(
        &mut self,
        context: &mut Context,
        options: &SinkhornOptions,
        solve: impl FnOnce(
            *mut ffi::sbdm_context_t,
            *mut ffi::sinkhorn_t,
            &ffi::sinkhorn_options_t,
        ) -> ffi::sbdm_status_t,
    ) -> Result<()> {
        self.keep_cost(options);
        options.with_raw(|options| {
            context.call(self.guards(), |context| solve(context, self.raw, options))
        })?;
        self.costs = options.cost.iter().cloned().collect();
        Ok(())
    }

    fn keep_cost(&mut self, options: &SinkhornOptions) {
        if let Some(cost) = &options.cost {
            if !self
                .costs
                .iter()
                .any(|kept| Arc::ptr_eq(&kept.guard, &cost.guard))
            {
                self.costs.push(cost.clone());
            }
        }
    }

    fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.costs.iter().map(|cost| &*cost.guard)
    }
}

impl Drop for Sinkhorn {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and the costs are dropped afterwards.
        unsafe { ffi::sinkhorn_destroy(self.raw) }
    }
}
