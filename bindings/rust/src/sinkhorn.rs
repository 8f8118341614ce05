//! Entropic optimal transport.

use crate::convert::{Convert, Report};
use crate::matrix::{optional_input, optional_output};
use crate::{
    ffi, Context, Error, Matrix, MatrixMut, Result, Side, SinkhornOptions, SinkhornResult, Status,
    Weights,
};
use std::ptr::null_mut;

/// Minimises ⟨P, C⟩ + ε KL(P | a⊗b), which gives P_ij = a_i b_j exp((f_i + g_j − C_ij)/ε).
///
/// After [`Status::NotConverged`] or [`Status::Cancelled`], the last iterate is readable.
#[derive(Debug)]
pub struct Sinkhorn {
    raw: *mut ffi::sinkhorn_t,
}

// SAFETY: a handle belongs to no thread.
unsafe impl Send for Sinkhorn {}
// SAFETY: `&self` makes only calls that take the handle as const.
unsafe impl Sync for Sinkhorn {}

impl Sinkhorn {
    /// A solver with no solution yet.
    pub fn new(context: &mut Context) -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: the context is live.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_create(context, &mut raw)
        })?;
        Ok(Self { raw })
    }

    /// Solves between two clouds of points, with C_ij = |x_i − y_j|². It copies the problem.
    pub fn solve_points(
        &mut self,
        context: &mut Context,
        source: Matrix,
        target: Matrix,
        weights: Weights,
        epsilon: f64,
        options: &SinkhornOptions,
    ) -> Result<()> {
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        context.call(None, |context| unsafe {
            options.with_raw(|options| {
                ffi::sinkhorn_solve_points(
                    context,
                    self.raw,
                    source.raw(),
                    target.raw(),
                    optional_input(&weights.source),
                    optional_input(&weights.target),
                    epsilon,
                    options,
                )
            })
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
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        context.call(None, |context| unsafe {
            options.with_raw(|options| {
                ffi::sinkhorn_solve_cost(
                    context,
                    self.raw,
                    cost.raw(),
                    optional_input(&weights.source),
                    optional_input(&weights.target),
                    epsilon,
                    options,
                )
            })
        })
    }

    /// The cost, objective and error of the last solve.
    pub fn result(&self, context: &mut Context) -> Result<SinkhornResult> {
        SinkhornResult::filled_by(|result| {
            // SAFETY: the result has its size set.
            context.call(None, |context| unsafe {
                ffi::sinkhorn_result(context, self.raw, result)
            })
        })
    }

    /// Writes f or g, one value for each point of that side.
    pub fn potential(&self, context: &mut Context, side: Side, potential: MatrixMut) -> Result<()> {
        // SAFETY: the view borrows its slice.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_potential(context, self.raw, side.to_raw(), potential.raw())
        })
    }

    /// Writes as many rows of P as `rows` has, from `first_row` on.
    pub fn plan(&self, context: &mut Context, first_row: usize, rows: MatrixMut) -> Result<()> {
        // SAFETY: the view borrows its slice.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_plan(context, self.raw, first_row.to_raw(), rows.raw())
        })
    }

    /// Writes P·values for the source, or Pᵀ·values for the target.
    pub fn apply(
        &self,
        context: &mut Context,
        side: Side,
        values: Matrix,
        result: MatrixMut,
    ) -> Result<()> {
        // SAFETY: the views borrow their slices.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_apply(context, self.raw, side.to_raw(), values.raw(), result.raw())
        })
    }

    /// Draws `count` independent pairs of a source and a target index from the plan.
    pub fn draw_pairs(
        &self,
        context: &mut Context,
        seed: u64,
        count: usize,
    ) -> Result<Vec<(usize, usize)>> {
        let (mut sources, mut targets) = (index_buffer(count)?, index_buffer(count)?);
        // SAFETY: each buffer has `count` places.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_draw_pairs(
                context,
                self.raw,
                seed,
                count.to_raw(),
                sources.as_mut_ptr(),
                targets.as_mut_ptr(),
            )
        })?;
        let indices = |raw: Vec<i64>| raw.into_iter().map(usize::from_raw);
        Ok(indices(sources).zip(indices(targets)).collect())
    }

    /// Writes the objective's gradient in one side's points and weights. If the problem is
    /// balanced, the one in the weights is defined up to a constant.
    pub fn gradient(
        &self,
        context: &mut Context,
        side: Side,
        in_points: Option<MatrixMut>,
        in_weights: Option<MatrixMut>,
    ) -> Result<()> {
        let (in_points, in_weights) = (optional_output(&in_points), optional_output(&in_weights));
        // SAFETY: the views borrow their slices.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_gradient(context, self.raw, side.to_raw(), in_points, in_weights)
        })
    }

    /// OT(a, b) − ½ OT(a, a) − ½ OT(b, b), after a solve between points. It solves each side
    /// against itself once, and keeps that, which is why it needs the solver alone.
    pub fn divergence(&mut self, context: &mut Context) -> Result<f64> {
        let mut divergence = 0.0;
        // SAFETY: the handle is ours alone.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_divergence(context, self.raw, &mut divergence)
        })?;
        Ok(divergence)
    }

    /// As [`gradient`](Self::gradient), for the divergence at fixed ε.
    pub fn divergence_gradient(
        &mut self,
        context: &mut Context,
        side: Side,
        in_points: Option<MatrixMut>,
        in_weights: Option<MatrixMut>,
    ) -> Result<()> {
        let (in_points, in_weights) = (optional_output(&in_points), optional_output(&in_weights));
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        context.call(None, |context| unsafe {
            ffi::sinkhorn_divergence_gradient(
                context,
                self.raw,
                side.to_raw(),
                in_points,
                in_weights,
            )
        })
    }
}

fn index_buffer(count: usize) -> Result<Vec<i64>> {
    let mut buffer = Vec::new();
    buffer
        .try_reserve_exact(count)
        .map_err(|_| Error::new(Status::OutOfMemory, format!("no room for {count} pairs")))?;
    buffer.resize(count, 0);
    Ok(buffer)
}

impl Drop for Sinkhorn {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { ffi::sinkhorn_destroy(self.raw) }
    }
}
