//! What is read from a solution.

use crate::array::buffer;
use crate::context::call;
use crate::convert::{Convert, Report};
use crate::matrix::View;
use crate::{
    AnyRows, Array, Context, Matrix, MatrixMut, Output, Result, Side, Sinkhorn, SinkhornResult,
};

/// One entry of a transport plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// Its row.
    pub source: usize,
    /// Its column.
    pub target: usize,
    /// What goes from the one to the other.
    pub mass: f64,
}

impl SinkhornResult {
    fn count(&self, side: Side) -> usize {
        match side {
            Side::Source => self.source_count,
            Side::Target => self.target_count,
        }
    }
}

impl Sinkhorn {
    /// The cost, objective and error of the last solve.
    pub fn result(&self, context: &mut Context) -> Result<SinkhornResult> {
        // SAFETY: the result has its size set.
        SinkhornResult::filled_by(|result| unsafe {
            call!(context, sinkhorn_result(self.raw, result))
        })
    }

    /// f or g: one value for each point of that side.
    pub fn potential<O: Output>(
        &self,
        context: &mut Context,
        side: Side,
        potential: O,
    ) -> Result<O::Filled> {
        // SAFETY: the view borrows its slice.
        potential.fill((self.result(context)?.count(side), 1), |potential| unsafe {
            call!(
                context,
                sinkhorn_potential(self.raw, side as i32, potential.raw()),
                self.guards()
            )
        })
    }

    /// Rows of P, from `first_row` on.
    pub fn plan<O: Output<AnyRows>>(
        &self,
        context: &mut Context,
        first_row: usize,
        rows: O,
    ) -> Result<O::Filled> {
        let columns = self.result(context)?.target_count;
        // SAFETY: the view borrows its slice.
        rows.fill(AnyRows { columns }, |rows| unsafe {
            call!(
                context,
                sinkhorn_plan(self.raw, first_row.to_raw(), rows.raw()),
                self.guards()
            )
        })
    }

    /// The entries of P that hold at least `share` of their row, by row and then by column. Outside
    /// the exact limit, a share of 0 lists nearly every pair.
    pub fn entries(&self, context: &mut Context, share: f64) -> Result<Vec<Entry>> {
        // That is room for an exact plan, which then takes one pass. Any other may take two.
        let result = self.result(context)?;
        let mut capacity = result.source_count + result.target_count;
        loop {
            let (mut sources, mut targets) = (buffer(capacity, 1)?, buffer(capacity, 1)?);
            let (mut masses, mut count) = (buffer(capacity, 1)?, 0);
            // SAFETY: each buffer has that capacity.
            unsafe {
                call!(
                    context,
                    sinkhorn_entries(
                        self.raw,
                        share,
                        capacity.to_raw(),
                        sources.as_mut_ptr(),
                        targets.as_mut_ptr(),
                        masses.as_mut_ptr(),
                        &mut count
                    ),
                    self.guards()
                )
            }?;
            let count = usize::from_raw(count);
            if count <= capacity {
                let entry = |i: usize| Entry {
                    source: usize::from_raw(sources[i]),
                    target: usize::from_raw(targets[i]),
                    mass: masses[i],
                };
                return Ok((0..count).map(entry).collect());
            }
            capacity = count;
        }
    }

    /// A row for each point of `side`, with the `per_point` partners that get most from it, best
    /// first. Where there are no more, they are `None`. `shares` gets their shares of its mass.
    pub fn best_partners(
        &self,
        context: &mut Context,
        side: Side,
        per_point: usize,
        shares: Option<MatrixMut>,
    ) -> Result<Array<Option<usize>>> {
        // SAFETY: there is room for the partners, and the view borrows its slice.
        partners(
            self.result(context)?.count(side),
            per_point,
            |partners| unsafe {
                call!(
                    context,
                    sinkhorn_best_partners(
                        self.raw,
                        side as i32,
                        per_point.to_raw(),
                        partners,
                        shares.raw()
                    ),
                    self.guards()
                )
            },
        )
    }

    /// The same, with independent draws. A point with no partner at finite cost gets `None`.
    pub fn draw_partners(
        &self,
        context: &mut Context,
        side: Side,
        seed: u64,
        per_point: usize,
    ) -> Result<Array<Option<usize>>> {
        // SAFETY: there is room for the partners.
        partners(
            self.result(context)?.count(side),
            per_point,
            |partners| unsafe {
                call!(
                    context,
                    sinkhorn_draw_partners(
                        self.raw,
                        side as i32,
                        seed,
                        per_point.to_raw(),
                        partners
                    ),
                    self.guards()
                )
            },
        )
    }

    /// Draws `count` independent pairs of a source and a target index from the plan.
    pub fn draw_pairs(
        &self,
        context: &mut Context,
        seed: u64,
        count: usize,
    ) -> Result<Vec<(usize, usize)>> {
        let (mut sources, mut targets) = (buffer(count, 1)?, buffer(count, 1)?);
        // SAFETY: each buffer has `count` places.
        unsafe {
            call!(
                context,
                sinkhorn_draw_pairs(
                    self.raw,
                    seed,
                    count.to_raw(),
                    sources.as_mut_ptr(),
                    targets.as_mut_ptr()
                ),
                self.guards()
            )
        }?;
        let indices = |raw: Vec<i64>| raw.into_iter().map(usize::from_raw);
        Ok(indices(sources).zip(indices(targets)).collect())
    }

    /// P·values for the source, or Pᵀ·values for the target.
    pub fn apply<O: Output>(
        &self,
        context: &mut Context,
        side: Side,
        values: Matrix,
        result: O,
    ) -> Result<O::Filled> {
        // SAFETY: the views borrow their slices.
        result.fill(
            (self.result(context)?.count(side), values.columns()),
            |result| unsafe {
                call!(
                    context,
                    sinkhorn_apply(self.raw, side as i32, values.raw(), result.raw()),
                    self.guards()
                )
            },
        )
    }

    /// The barycentric map: the mean of each point's partners. `points` are taken as weightless
    /// members of `side`, and `None` is the side's own. `potential` gets theirs.
    pub fn extend<O: Output>(
        &self,
        context: &mut Context,
        side: Side,
        points: Option<Matrix>,
        mapped: O,
        potential: Option<MatrixMut>,
    ) -> Result<O::Filled> {
        let result = self.result(context)?;
        let rows = points.map_or(result.count(side), |points| points.rows());
        // SAFETY: the views borrow their slices.
        mapped.fill((rows, result.columns), |mapped| unsafe {
            call!(
                context,
                sinkhorn_extend(
                    self.raw,
                    side as i32,
                    points.raw(),
                    potential.raw(),
                    mapped.raw()
                ),
                self.guards()
            )
        })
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
        // SAFETY: the views borrow their slices.
        unsafe {
            call!(
                context,
                sinkhorn_gradient(self.raw, side as i32, in_points.raw(), in_weights.raw()),
                self.guards()
            )
        }
    }

    /// OT(a, b) − ½ OT(a, a) − ½ OT(b, b), after a solve between points. It solves each side
    /// against itself once, and keeps that, which is why it needs the solver alone.
    pub fn divergence(&mut self, context: &mut Context) -> Result<f64> {
        let mut divergence = 0.0;
        // SAFETY: the handle is ours alone.
        unsafe {
            call!(
                context,
                sinkhorn_divergence(self.raw, &mut divergence),
                self.guards()
            )
        }?;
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
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        unsafe {
            call!(
                context,
                sinkhorn_divergence_gradient(
                    self.raw,
                    side as i32,
                    in_points.raw(),
                    in_weights.raw()
                ),
                self.guards()
            )
        }
    }
}

/// Has `write` fill `points × per_point` indices, of which −1 is none.
fn partners(
    points: usize,
    per_point: usize,
    write: impl FnOnce(*mut i64) -> Result<()>,
) -> Result<Array<Option<usize>>> {
    let mut indices = buffer(points, per_point)?;
    write(indices.as_mut_ptr())?;
    let found = indices.into_iter().map(|index| index.try_into().ok());
    Array::new(found.collect(), points, per_point)
}
